//! Answers the `layout` target.

mod sizes;

use std::ffi::{CString, c_void};

use bitparity_cases::layout::{Answer, Layout, SUBJECT, Traits};
use bitparity_protocol::{Outcome, Rejection};

use crate::abi::Ref;
use crate::api::{Api, ShimTraits};
use crate::context::{Context, TypeRef};
use crate::reasons;

/// The C API has no query for the specifiers `A`, `G` and `P`, but the parser knows them.
const SPACES: &str =
    r#"%".spaces" = type { ptr addrspace("A"), ptr addrspace("G"), ptr addrspace("P") }"#;

/// LLVM's objects for one case.
#[non_exhaustive]
pub struct Built<'a> {
    /// An `LLVMTargetDataRef`.
    pub data_layout: *mut c_void,
    /// An `LLVMTypeRef` for each valid type of the case's table.
    pub types: &'a [*mut c_void],
}

pub(crate) fn measure(
    api: &'static Api,
    case: &Layout,
    more: impl FnOnce(Built<'_>, &mut Answer),
) -> Answer {
    let context = Context::new(api);
    // `LLVMCreateTargetData` would abort on a bad string.
    let module = match context.parse(&(case.header() + SPACES)) {
        Ok(module) => module,
        Err(words) => return Answer::new(Outcome::Rejected(reasons::of_data_layout(words))),
    };
    // SAFETY: the module is alive, and keeps its layout for as long as the context lives.
    let (data_layout, traits) = unsafe {
        let data_layout = (api.module_data_layout)(module.0);
        (data_layout, traits(&context, data_layout))
    };
    let mut answer = Answer::new(Outcome::Accepted(traits));
    let mut built: Vec<TypeRef<'_>> = Vec::with_capacity(case.types.len());
    for ty in case.types.iter() {
        match context.build(ty, &built) {
            Ok(raw) => {
                built.push(raw);
                // SAFETY: the layout is alive, and `raw` was built from `ty`.
                let measured =
                    unsafe { sizes::measure(&context, data_layout, ty, raw, &answer.types) };
                answer.types.push(Outcome::Accepted(measured));
            }
            Err(rejection) => {
                answer.types.push(Outcome::Rejected(rejection));
                break;
            }
        }
    }
    answer.text = case.text.as_ref().map(|text| read(api, case, text).into());
    let types: Vec<Ref> = built.iter().map(|ty| ty.0).collect();
    more(Built { data_layout, types: &types }, &mut answer);
    answer
}

/// # Safety
///
/// `data_layout` is that of a live module of `context`, which has [`SPACES`].
unsafe fn traits(context: &Context, data_layout: Ref) -> Traits {
    let api = context.api;
    let spaces = context.named(c".spaces").expect("it has just been parsed");
    // SAFETY: the caller's promise; the struct has three fields, all pointers.
    unsafe {
        let more = api.shim_traits.map(|fill| {
            let mut traits = ShimTraits::default();
            fill(data_layout, &mut traits);
            traits
        });
        Traits {
            big_endian: (api.byte_order)(data_layout) == 0,
            address_spaces: [0, 1, 2].map(|at| (api.address_space)((api.field_type)(spaces.0, at))),
            widest_native: (api.widest_native)(data_layout),
            stack_align: more.as_ref().map(|more| more.stack_align),
            function_align: more.as_ref().map(|more| more.function_align),
            follows_function: more.as_ref().map(|more| more.follows_function),
            mangling: more.map(|more| more.mangling.into()),
        }
    }
}

/// Parses a case's text, in a context of its own so that no name of the table is taken.
fn read(api: &'static Api, case: &Layout, text: &str) -> Result<String, Rejection> {
    let context = Context::new(api);
    context.parse(&(case.header() + text)).map_err(reasons::of_text)?;
    let subject = context.named(&CString::new(SUBJECT).expect("it has no zero byte"));
    let undefined = || Rejection::new(Some("undefined"), format!("there is no struct %{SUBJECT}"));
    subject.map(|ty| context.print(ty)).ok_or_else(undefined)
}
