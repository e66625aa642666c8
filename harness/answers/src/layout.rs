//! The reference's answers to the `layout` target.

use bitparity_cases::layout::{Answer, Layout, Measured, SUBJECT, Size, Sizes, TargetType, Traits};
use bitparity_ir::data_layout::{ErrorKind, Mangling};
use bitparity_ir::target_types::ParameterError;
use bitparity_ir::{
    DataLayout, LayoutError, Layouts, ParseErrorKind, Position, Release, Type, TypeError, TypeId,
    Types,
};
use bitparity_protocol::{Outcome, Rejection};

/// An answer, or the limit of the reference that the case is past.
type Within<T> = Result<T, String>;

pub(super) fn measure(case: &Layout, release: Release) -> Within<Answer> {
    let data_layout = match DataLayout::parse(&case.datalayout, release) {
        Ok(data_layout) => data_layout,
        Err(error) => {
            let rejection = Rejection::new(Some(layout_kind(&error.kind)), error);
            return Ok(Answer::new(Outcome::Rejected(rejection)));
        }
    };
    let (mut types, mut ids, mut rejection) = (Types::new(release), Vec::<TypeId>::new(), None);
    for ty in case.types.iter() {
        match types.intern(ty.map_parts(|part| ids[part.index()])) {
            Ok(id) => ids.push(id),
            Err(error) => {
                rejection = Some(Rejection::new(Some(type_kind(&error)?), error));
                break;
            }
        }
    }
    let mut layouts = Layouts::new(&types, &data_layout);
    let measured = ids.iter().map(|&id| measured(&types, &data_layout, &mut layouts, id));
    Ok(Answer {
        types: measured.map(Outcome::Accepted).chain(rejection.map(Outcome::Rejected)).collect(),
        text: case.text.as_ref().map(|text| read(text, &data_layout, release)).transpose()?,
        ..Answer::new(Outcome::Accepted(traits(&data_layout)))
    })
}

fn traits(layout: &DataLayout) -> Traits {
    let function = layout.function_pointer();
    Traits {
        big_endian: layout.is_big_endian(),
        address_spaces: ["A", "G", "P"].map(|name| layout.address_space(name).unwrap_or(0)),
        widest_native: layout.native_widths().iter().copied().max().unwrap_or(0),
        stack_align: Some(layout.stack_alignment().unwrap_or(0)),
        function_align: Some(function.map_or(0, |function| function.alignment)),
        follows_function: Some(function.is_some_and(|function| function.follows_function)),
        mangling: Some(layout.mangling().map_or('-', Mangling::letter)),
    }
}

fn measured(types: &Types, layout: &DataLayout, layouts: &mut Layouts<'_>, id: TypeId) -> Measured {
    let pointer = match types[id] {
        Type::Pointer(space) => Some(layout.pointer(space)),
        _ => None,
    };
    let size = match layouts.of(id) {
        Ok(layout) => Size::Sized(Sizes {
            scalable: layout.scalable,
            bits: Some(layout.bits),
            store_bytes: Some(layout.store_bytes),
            alloc_bytes: Some(layout.alloc_bytes),
            abi_align: layout.abi.bytes,
            pref_align: layout.preferred.bytes,
            offsets: matches!(types[id], Type::Struct { .. }).then(|| layout.offsets.to_vec()),
            index_bits: pointer.map(|pointer| pointer.index_bits),
            unstable: pointer.map(|pointer| pointer.unstable),
            external_state: pointer.map(|pointer| pointer.external_state),
        }),
        Err(LayoutError::Unsized { .. }) => Size::Unsized,
        Err(error) => {
            let kind = match error {
                LayoutError::Parameter(ParameterError::Missing { .. }) => "missing-parameter",
                LayoutError::Parameter(_) => "invalid-parameter",
                _ => "overflow",
            };
            Size::Undefined(Rejection::new(Some(kind), error))
        }
    };
    let target = types.properties(id).map(|properties| TargetType {
        layout: types.layout_type(id).ok().map(|layout| types.display(layout).to_string()),
        properties: properties.iter().map(|property| property.name().into()).collect(),
    });
    Measured { text: types.definition(id).to_string(), size, target }
}

fn read(text: &str, data_layout: &DataLayout, release: Release) -> Within<Outcome<String>> {
    let mut types = Types::new(release);
    if let Err(error) = types.define(text, data_layout) {
        let kind = match &error.kind {
            ParseErrorKind::NotModelled(_) => return Err(error.kind.to_string()),
            // To LLVM's parser, a type that it does not have is a word that it does not know.
            ParseErrorKind::Type(TypeError::NotInRelease { .. }) => "syntax",
            // It refuses `void` before it knows where that stands.
            ParseErrorKind::Type(TypeError::Part { part, position })
                if part == "void" && *position != Position::Pointee =>
            {
                "void"
            }
            ParseErrorKind::Type(error) => type_kind(error)?,
            ParseErrorKind::Undefined(_) => "undefined",
            ParseErrorKind::Redefined(_) => "redefined",
            ParseErrorKind::UsedEarly(_) => "used-early",
            ParseErrorKind::Recursive(_) => "recursive",
            _ => "syntax",
        };
        return Ok(Outcome::Rejected(Rejection::new(Some(kind), error)));
    }
    let undefined = || Rejection::new(Some("undefined"), format!("there is no struct %{SUBJECT}"));
    let subject = types.named(&SUBJECT.into()).ok_or_else(undefined);
    Ok(subject.map(|id| types.definition(id).to_string()).into())
}

fn layout_kind(kind: &ErrorKind) -> &'static str {
    match kind {
        ErrorKind::Unknown => "unknown-specifier",
        ErrorKind::Alignment(_) => "alignment",
        ErrorKind::PreferredBelowAbi => "preferred-below-abi",
        ErrorKind::ByteAlignment => "i8-alignment",
        ErrorKind::IndexTooWide => "index-too-wide",
        ErrorKind::AddressSpaceZero => "address-space-zero",
        ErrorKind::Mangling => "mangling",
        ErrorKind::Name(_) => "name",
        _ => "malformed",
    }
}

fn type_kind(error: &TypeError) -> Within<&'static str> {
    let named = bitparity_ir::Error::from(error.clone());
    if named.is_beyond_scope() { Err(error.to_string()) } else { Ok(named.rule()) }
}
