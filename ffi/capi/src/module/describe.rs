//! Says what LLVM holds of a module that it has read. The C API cannot tell `dso_local`, and
//! initializers are only said to be there.

use std::collections::HashMap;
use std::ffi::CStr;
use std::{iter, ptr};

use bitparity_model::Text;
use bitparity_model::module::{
    Constant, ConstantId, DllStorage, Function, Module, Symbol, TlsModel, UnnamedAddr, Value,
    Variable, Visibility,
};
use bitparity_model::types::{Name, Type, TypeId};

use super::common::LINKAGES;
use crate::abi::Ref;
use crate::api;
use crate::context::{Context, ModuleRef};

/// `LLVMTypeKind`.
mod kind {
    pub(super) const INTEGER: u32 = 8;
    pub(super) const FUNCTION: u32 = 9;
    pub(super) const STRUCT: u32 = 10;
    pub(super) const ARRAY: u32 = 11;
    pub(super) const POINTER: u32 = 12;
    pub(super) const VECTOR: u32 = 13;
    pub(super) const SCALABLE_VECTOR: u32 = 17;
    pub(super) const TARGET: u32 = 20;
}

const SIMPLE_KINDS: [(u32, Type); 13] = [
    (0, Type::Void),
    (1, Type::Half),
    (2, Type::Float),
    (3, Type::Double),
    (4, Type::X86Fp80),
    (5, Type::Fp128),
    (6, Type::PpcFp128),
    (7, Type::Label),
    (14, Type::Metadata),
    (15, Type::X86Mmx),
    (16, Type::Token),
    (18, Type::Bfloat),
    (19, Type::X86Amx),
];

struct Describer<'c> {
    context: &'c Context,
    /// Each type that has an id, by id.
    found: Vec<Ref>,
    ids: HashMap<Ref, TypeId>,
}

fn alive(value: Ref) -> Option<Ref> {
    (!value.is_null()).then_some(value)
}

fn list(first: Ref, next: unsafe extern "C-unwind" fn(Ref) -> Ref) -> impl Iterator<Item = Ref> {
    // SAFETY: both callers give a list of a live module, which ends in null.
    iter::successors(alive(first), move |&global| alive(unsafe { next(global) }))
}

pub(super) fn variables(context: &Context, module: ModuleRef<'_>) -> impl Iterator<Item = Ref> {
    // SAFETY: the module is alive.
    list(unsafe { (context.api.first_variable)(module.0) }, context.api.next_variable)
}

pub(crate) fn functions(context: &Context, module: ModuleRef<'_>) -> impl Iterator<Item = Ref> {
    // SAFETY: the module is alive.
    list(unsafe { (context.api.first_function)(module.0) }, context.api.next_function)
}

/// # Safety
///
/// `value` is one of this context.
pub(crate) unsafe fn name(context: &Context, value: Ref) -> Text {
    // SAFETY: the caller's promise.
    unsafe { counted(|length| (context.api.value_name)(value, length)) }
}

pub(super) fn module(context: &Context, module: ModuleRef<'_>) -> Module {
    let (api, mut plain) = (context.api, Module::default());
    let mut describer = Describer { context, found: Vec::new(), ids: HashMap::new() };

    // SAFETY: the module is alive, and each call is for its kind of global.
    unsafe {
        plain.source_filename = counted(|length| (api.source_filename)(module.0, length));
        plain.triple = api::copy((api.triple)(module.0));
        plain.datalayout = api::copy((api.data_layout)(module.0));
        for global in variables(context, module) {
            let mut variable = Variable::default();
            variable.symbol = describer.symbol(global);
            variable.constant = (api.is_constant)(global) != 0;
            variable.initializer = alive((api.initializer)(global)).map(|_| {
                plain.constants.push(Constant { ty: variable.symbol.ty, value: Value::Unmodelled });
                ConstantId(plain.constants.len() as u32 - 1)
            });
            let model = (api.thread_local)(global).checked_sub(1);
            variable.thread_local = model.map(|index| TlsModel::ALL[index as usize]);
            variable.externally_initialized = (api.is_externally_initialized)(global) != 0;
            plain.variables.push(variable);
        }
        for global in functions(context, module) {
            let mut function = Function::default();
            function.symbol = describer.symbol(global);
            function.calling_convention = (api.convention)(global);
            function.defined = (api.is_declaration)(global) == 0;
            plain.functions.push(function);
        }
        while let Some(&next) = describer.found.get(plain.types.len()) {
            plain.types.push(describer.ty(next));
        }
    }
    plain
}

/// # Safety
///
/// `text` gives a string and sets its length.
unsafe fn counted(text: impl FnOnce(&mut usize) -> *const std::ffi::c_char) -> Text {
    let mut length = 0;
    let start = text(&mut length);
    if length == 0 {
        return Text::default();
    }
    // SAFETY: the caller's promise.
    unsafe { std::slice::from_raw_parts(start.cast::<u8>(), length) }.into()
}

impl Describer<'_> {
    fn id(&mut self, ty: Ref) -> TypeId {
        *self.ids.entry(ty).or_insert_with(|| {
            self.found.push(ty);
            TypeId(self.found.len() as u32 - 1)
        })
    }

    /// # Safety
    ///
    /// `global` is a variable or a function of this context.
    unsafe fn symbol(&mut self, global: Ref) -> Symbol {
        let (api, mut symbol) = (self.context.api, Symbol::default());
        // SAFETY: the caller's promise.
        unsafe {
            symbol.name = name(self.context, global);
            symbol.ty = self.id((api.value_type)(global));
            let linkage = LINKAGES.iter().find(|(_, number)| *number == (api.linkage)(global));
            symbol.linkage = linkage.expect("LLVM gives no obsolete linkage").0;
            symbol.visibility = Visibility::ALL[(api.visibility)(global) as usize];
            symbol.dll_storage = DllStorage::ALL[(api.dll_storage)(global) as usize];
            symbol.unnamed_addr = [UnnamedAddr::None, UnnamedAddr::Local, UnnamedAddr::Global]
                [(api.unnamed_addr)(global) as usize];
            symbol.address_space = (api.address_space)((api.type_of)(global));
            symbol.alignment = Some((api.alignment)(global).into()).filter(|&bytes| bytes > 0);
            let section = (api.section)(global);
            symbol.section = if section.is_null() {
                Text::default()
            } else {
                CStr::from_ptr(section).to_bytes().into()
            };
        }
        symbol
    }

    /// # Safety
    ///
    /// `raw` is a type of this context.
    unsafe fn ty(&mut self, raw: Ref) -> Type {
        let api = self.context.api;
        // SAFETY: the caller's promise; each call is for its kind of type, and the list of parts has
        // room for all.
        unsafe {
            let mut parts = vec![ptr::null_mut(); (api.part_count)(raw) as usize];
            (api.parts)(raw, parts.as_mut_ptr());
            let parts: Vec<TypeId> = parts.into_iter().map(|part| self.id(part)).collect();
            // LLVM 16's C API has no other way to the numbers of arrays and target types.
            let text = || self.context.print(self.context.own(raw));
            let number =
                |text: &str| text[1..].split(' ').next().and_then(|word| word.parse().ok());
            let first_number = || number(&text()).expect("a number follows the first sign");
            match (api.type_kind)(raw) {
                kind::INTEGER => Type::Integer(first_number() as u32),
                kind::POINTER => Type::Pointer((api.address_space)(raw)),
                kind::ARRAY => Type::Array { count: first_number(), element: parts[0] },
                own @ (kind::VECTOR | kind::SCALABLE_VECTOR) => Type::Vector {
                    count: (api.vector_count)(raw),
                    element: parts[0],
                    scalable: own == kind::SCALABLE_VECTOR,
                },
                kind::FUNCTION => Type::Function {
                    result: parts[0],
                    parameters: parts[1..].to_vec(),
                    variadic: (api.is_variadic)(raw) != 0,
                },
                kind::STRUCT => {
                    let name = ((api.is_literal)(raw) == 0).then(|| match (api.struct_name)(raw) {
                        name if name.is_null() => Name::Number(self.id(raw).0),
                        name => Name::Text(CStr::from_ptr(name).to_bytes().into()),
                    });
                    match name {
                        Some(name) if (api.is_opaque)(raw) != 0 => Type::Opaque(name),
                        _ => {
                            Type::Struct { name, fields: parts, packed: (api.is_packed)(raw) != 0 }
                        }
                    }
                }
                kind::TARGET => target(&text(), parts),
                own => match SIMPLE_KINDS.iter().find(|(simple, _)| *simple == own) {
                    Some((_, ty)) => ty.clone(),
                    None => Type::Byte(first_number() as u32),
                },
            }
        }
    }
}

/// A string from between the quotes of LLVM's text.
pub(crate) fn unescaped(mut escaped: &str) -> Text {
    let mut name = Vec::new();
    while let Some((plain, after)) = escaped.split_once('\\') {
        let byte = after.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        name.extend(plain.bytes().chain([byte.unwrap_or(b'\\')]));
        escaped = &after[if byte.is_some() { 2 } else { 1 }..];
    }
    name.extend(escaped.bytes());
    name.into()
}

/// From `target("name", types, integers)`.
fn target(text: &str, types: Vec<TypeId>) -> Type {
    let last_first = text.strip_suffix(')').unwrap_or(text).rsplit(", ");
    let mut integers: Vec<u32> = last_first.map_while(|word| word.parse().ok()).collect();
    integers.reverse();
    Type::Target { name: unescaped(text.split('"').nth(1).unwrap_or_default()), types, integers }
}
