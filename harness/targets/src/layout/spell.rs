//! A naive printer of types, for generated texts and for reproducers. It is kept apart from the
//! reference's on purpose, and its output is never compared with anything.

use std::fmt::Write;

use bitparity_model::types::{Name, Type, TypeId};

/// A string with every doubtful byte escaped, so that it is one word.
pub(crate) fn quoted(text: impl AsRef<[u8]>) -> String {
    let mut quoted = String::from('"');
    for &byte in text.as_ref() {
        if byte.is_ascii_graphic() && !b"\"\\".contains(&byte) {
            quoted.push(byte.into());
        } else {
            let _ = write!(quoted, "\\{byte:02x}");
        }
    }
    quoted + "\""
}

fn percent(name: &Name) -> String {
    match name {
        Name::Number(number) => format!("%{number}"),
        Name::Text(text) => {
            let bare = text.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'.')
                && !text.first().is_some_and(u8::is_ascii_digit);
            format!("%{}", if bare { text.lossy().into() } else { quoted(text) })
        }
    }
}

/// A type where it is used, with a space between any two tokens.
pub(crate) fn used(types: &[Type], id: TypeId) -> String {
    let ty = &types[id.index()];
    ty.name().map_or_else(|| body(types, ty), percent)
}

fn body(types: &[Type], ty: &Type) -> String {
    let mut parts: Vec<String> = ty.parts().map(|part| used(types, part)).collect();
    match ty {
        Type::Integer(bits) => format!("i{bits}"),
        Type::Byte(bits) => format!("b{bits}"),
        Type::Pointer(0) => "ptr".into(),
        Type::Pointer(space) => format!("ptr addrspace ( {space} )"),
        Type::Vector { count, scalable: false, .. } => format!("< {count} x {} >", parts[0]),
        Type::Vector { count, .. } => format!("< vscale x {count} x {} >", parts[0]),
        Type::Array { count, .. } => format!("[ {count} x {} ]", parts[0]),
        Type::Struct { packed: false, .. } => format!("{{ {} }}", parts.join(" , ")),
        Type::Struct { .. } => format!("< {{ {} }} >", parts.join(" , ")),
        Type::Opaque(_) => "opaque".into(),
        Type::Function { variadic, .. } => {
            parts.extend(variadic.then(|| "...".into()));
            format!("{} ( {} )", parts[0], parts[1..].join(" , "))
        }
        Type::Target { name, integers, .. } => {
            parts.insert(0, quoted(name));
            parts.extend(integers.iter().map(u32::to_string));
            format!("target ( {} )", parts.join(" , "))
        }
        _ => ty.kind().into(),
    }
}

/// The definition of each named struct.
pub(crate) fn definitions(types: &[Type]) -> impl Iterator<Item = String> {
    types
        .iter()
        .filter_map(|ty| Some(format!("{} = type {}", percent(ty.name()?), body(types, ty))))
}

/// Takes out the spaces that no person would write.
pub(crate) fn tidy(text: &str) -> String {
    let spaced = ["< ", " >", "[ ", " ]", "( ", " )", " ,", "target (", "addrspace ("];
    spaced.iter().fold(text.into(), |text: String, sign| text.replace(sign, &sign.replace(' ', "")))
}
