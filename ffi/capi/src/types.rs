//! Builds types through LLVM's API. The API checks nothing by itself, so LLVM's own predicates
//! are asked first, as its parser and bitcode reader ask them.

use std::ffi::{CString, c_int, c_uint};

use bitparity_model::types::{Name, Type};
use bitparity_protocol::Rejection;

use crate::abi::Ref;
use crate::context::{Context, TypeRef};

type Predicate = unsafe extern "C-unwind" fn(Ref) -> bool;

impl Context {
    /// Builds an entry of a [`Table`](bitparity_cases::layout::Table), whose numbers are all in
    /// the API's ranges. `earlier` are the entries before it.
    pub(crate) fn build<'c>(
        &'c self,
        ty: &Type,
        earlier: &[TypeRef<'c>],
    ) -> Result<TypeRef<'c>, Rejection> {
        let (api, context) = (self.api, self.raw);
        let parts: Vec<Ref> = ty.parts().map(|part| earlier[part.index()].0).collect();
        let absent = |what| {
            Rejection::new(Some("not-in-release"), format!("the C API has no function for {what}"))
        };
        let check = |parts: &[Ref], valid: Predicate, kind| {
            // SAFETY: the parts are live types.
            match parts.iter().all(|&part| unsafe { valid(part) }) {
                true => Ok(()),
                false => Err(Rejection::new(Some(kind), format!("invalid {kind} type"))),
            }
        };
        let count = parts.len() as c_uint;
        // SAFETY: the context and the parts are alive, each part has passed LLVM's check for its
        // place, and each list comes with its length.
        unsafe {
            Ok(self.own(match ty {
                Type::Void => (api.void_type)(context),
                Type::Label => (api.label_type)(context),
                Type::Metadata => (api.metadata_type)(context),
                Type::Token => (api.token_type)(context),
                Type::Half => (api.half_type)(context),
                Type::Bfloat => (api.bfloat_type)(context),
                Type::Float => (api.float_type)(context),
                Type::Double => (api.double_type)(context),
                Type::X86Fp80 => (api.x86_fp80_type)(context),
                Type::Fp128 => (api.fp128_type)(context),
                Type::PpcFp128 => (api.ppc_fp128_type)(context),
                Type::X86Amx => (api.x86_amx_type)(context),
                Type::X86Mmx => api.x86_mmx_type.ok_or_else(|| absent("x86_mmx"))?(context),
                Type::Integer(bits) => (api.integer_type)(context, *bits),
                Type::Byte(bits) => api.byte_type.ok_or_else(|| absent("bytes"))?(context, *bits),
                Type::Pointer(space) => (api.pointer_type)(context, *space),
                Type::Vector { count, scalable, .. } => {
                    check(&parts, api.valid_in_vector, "vector-element")?;
                    let make = if *scalable { api.scalable_vector_type } else { api.vector_type };
                    make(parts[0], *count)
                }
                Type::Array { count, .. } => {
                    check(&parts, api.valid_in_array, "array-element")?;
                    (api.array_type)(parts[0], *count)
                }
                Type::Struct { name, packed, .. } => {
                    check(&parts, api.valid_in_struct, "field")?;
                    let packed = c_int::from(*packed);
                    if let Some(name) = name {
                        let named = self.opaque(name);
                        (api.set_body)(named, parts.as_ptr(), count, packed);
                        named
                    } else {
                        (api.struct_type)(context, parts.as_ptr(), count, packed)
                    }
                }
                Type::Opaque(name) => self.opaque(name),
                Type::Function { variadic, .. } => {
                    check(&parts[..1], api.valid_result, "result")?;
                    check(&parts[1..], api.valid_parameter, "parameter")?;
                    (api.function_type)(
                        parts[0],
                        parts[1..].as_ptr(),
                        count - 1,
                        (*variadic).into(),
                    )
                }
                Type::Target { name, integers, .. } => self.target(name, &parts, integers)?,
            }))
        }
    }

    fn opaque(&self, name: &Name) -> Ref {
        let name = match name {
            Name::Text(text) => c_string(text),
            Name::Number(_) => CString::default(),
        };
        // SAFETY: the context is alive, and copies the name.
        unsafe { (self.api.named_struct)(self.raw, name.as_ptr()) }
    }

    /// # Safety
    ///
    /// `types` are types of this context.
    unsafe fn target(&self, name: &[u8], types: &[Ref], ints: &[u32]) -> Result<Ref, Rejection> {
        let api = self.api;
        // SAFETY: the caller's promise; LLVM copies the name and both lists, and an error is ours
        // to consume.
        unsafe {
            let Some(checked) = api.checked_target_type else {
                return Ok((api.target_type)(
                    self.raw,
                    c_string(name).as_ptr(),
                    types.as_ptr(),
                    types.len() as c_uint,
                    ints.as_ptr(),
                    ints.len() as c_uint,
                ));
            };
            let result = checked(self.raw, name.into(), types.into(), ints.into());
            result.take(api).map_err(|words| Rejection::new(Some("target-parameters"), words))
        }
    }
}

fn c_string(name: &[u8]) -> CString {
    CString::new(name).expect("a table's names have no zero byte")
}
