//! Asks libLLVM about one intrinsic, one declaration, or one type at one place.

use std::ffi::c_uint;
use std::marker::PhantomData;

use bitparity_cases::intrinsic::{
    DANGLING, Declaration, Identified, Instance, Instantiated, Placed, Placement, spell,
};
use bitparity_model::intrinsics::Usage;
use bitparity_model::types::Type;
use bitparity_protocol::{Outcome, Rejection, announce};

use super::catalog::{Catalog, base_name};
use super::reasons;
use super::small_vector::filled;
use crate::abi::Ref;
use crate::api::Api;
use crate::context::{Context, ModuleRef, TypeRef};

const INVALID: &str = "the release lacks one of the types";
const INCOMPLETE: &str = "the case lacks a type, or a name in `llvm.`";
/// `TargetExtType::IsTokenLike`.
const TOKEN_LIKE: c_uint = 1 << 4;

/// A function of a module of a live context.
#[derive(Clone, Copy)]
struct FunctionRef<'c>(Ref, PhantomData<&'c Context>);

impl Context {
    fn build_all(&self, types: &[Type]) -> Result<Vec<TypeRef<'_>>, String> {
        let mut built = Vec::with_capacity(types.len());
        for ty in types {
            built.push(self.build(ty, &built).map_err(|_| INVALID)?);
        }
        Ok(built)
    }

    fn functions<'c>(&'c self, module: ModuleRef<'c>) -> impl Iterator<Item = FunctionRef<'c>> {
        let some = |raw: Ref| (!raw.is_null()).then_some(FunctionRef(raw, PhantomData));
        // SAFETY: the module is alive.
        let first = unsafe { (self.api.first_function)(module.0) };
        // SAFETY: so is each of its functions.
        let next = |at: Ref| unsafe { (self.api.next_function)(at) };
        std::iter::successors(some(first), move |at| some(next(at.0)))
    }

    /// The module of a case as the API would make it: the function is parsed under another name
    /// and then renamed, so the parser neither corrects nor upgrades it.
    fn as_made(&self, case: &Declaration) -> Result<(ModuleRef<'_>, FunctionRef<'_>), String> {
        if !case.is_whole() {
            return Err(INCOMPLETE.into());
        }
        let module = self.parse(&spell::declaration(case, "subject")).map_err(|_| INVALID)?;
        let function = self.functions(module).next().ok_or(INCOMPLETE)?;
        // SAFETY: the function is alive, and LLVM copies the name.
        unsafe {
            (self.api.set_value_name)(function.0, case.name.as_ptr().cast(), case.name.len())
        };
        Ok((module, function))
    }

    /// A function's name, its intrinsic's id or 0, and its type as text.
    fn inspect(&self, function: FunctionRef<'_>) -> (String, c_uint, String) {
        let mut len = 0;
        // SAFETY: the function is alive, and so is its name, which has `len` bytes.
        unsafe {
            let name = (self.api.value_name)(function.0, &mut len);
            let name = String::from_utf8_lossy(std::slice::from_raw_parts(name.cast(), len));
            let ty = self.print(self.own((self.api.value_type)(function.0)));
            (name.into(), (self.api.intrinsic_id)(function.0), ty)
        }
    }

    /// The overload types of a function that is an intrinsic, if its type matches.
    fn overloads(&self, function: FunctionRef<'_>) -> Result<Option<Vec<Ref>>, String> {
        let api = self.api;
        // SAFETY: the function is alive, and either call appends types to the vector.
        let (matches, overloads) = unsafe {
            filled(|vector| match (api.intrinsic_signature, api.is_signature_valid) {
                (Some(matches), _) => Ok(matches(function.0, vector)),
                (_, Some(matches)) => Ok(matches(function.0, vector, (api.null_stream)())),
                _ => Err("it has no function that matches a signature"),
            })
        };
        Ok(matches?.then_some(overloads))
    }

    /// # Safety
    ///
    /// `id` is that of an intrinsic, and `overloads` are types of this context.
    unsafe fn mangled(&self, module: ModuleRef<'_>, id: c_uint, overloads: &[Ref]) -> String {
        let (api, mut len) = (self.api, 0);
        // SAFETY: the caller's promise; the name is ours to free.
        unsafe {
            api.take((api.intrinsic_name)(
                module.0,
                id,
                overloads.as_ptr(),
                overloads.len(),
                &mut len,
            ))
        }
    }
}

pub(super) fn instantiate(
    api: &'static Api,
    catalog: &Catalog,
    case: &Instance,
) -> Result<Outcome<Instantiated>, String> {
    let id = catalog.id(&case.intrinsic).filter(|_| case.is_whole()).ok_or(INCOMPLETE)?;
    let context = Context::new(api);
    let (module, types) = (context.empty_module(), context.build_all(&case.types)?);
    let overloads: Vec<Ref> = case.overloads.iter().map(|id| types[id.index()].0).collect();
    // SAFETY: the id is an intrinsic's, and the types are alive. Whether they suit the intrinsic
    // is the question: where they do not, LLVM may end this worker.
    Ok(unsafe {
        let ty = (api.intrinsic_type)(context.raw, id, overloads.as_ptr(), overloads.len());
        if ty.is_null() {
            return Ok(Outcome::Rejected(Rejection::new(Some("overloads"), "it gives no type")));
        }
        let signature = context.print(context.own(ty));
        Outcome::Accepted(Instantiated { name: context.mangled(module, id, &overloads), signature })
    })
}

pub(super) fn identify(
    api: &'static Api,
    case: &Declaration,
) -> Result<Option<Identified>, String> {
    let context = Context::new(api);
    let (module, function) = context.as_made(case)?;
    let (_, id @ 1.., _) = context.inspect(function) else { return Ok(None) };
    let overloads = context.overloads(function)?;
    // SAFETY: the id and the types are LLVM's own answers.
    let (intrinsic, name) = unsafe {
        (base_name(api, id).into(), overloads.map(|types| context.mangled(module, id, &types)))
    };
    let mismatch = || Rejection::new(Some("signature"), "its type does not match");
    Ok(Some(Identified { intrinsic, name: name.ok_or_else(mismatch).into() }))
}

pub(super) fn verify(api: &'static Api, case: &Declaration) -> Result<Outcome<String>, String> {
    let made = Context::new(api);
    let (module, function) = made.as_made(case)?;
    let (name, id @ 1.., ty) = made.inspect(function) else {
        return Err("the function is no intrinsic".into());
    };
    let matches = made.overloads(function)?.is_some();
    let what = match (matches, case.usage) {
        (false, _) => "an intrinsic of the wrong type",
        (true, Usage::Called) => "a call of the right type to an intrinsic",
        (true, Usage::Miscalled) => "a call of the wrong type to an intrinsic",
        (true, _) => "an intrinsic that is not called",
    };
    let verdict = |context: &Context, module, name| {
        announce(&format!("verifying {what}"));
        let verdict = context.verify(module).map(|()| name);
        verdict.map_err(|words| reasons::of_declaration(&words, matches)).into()
    };
    if !case.parsed {
        return Ok(verdict(&made, module, name));
    }

    announce(match (matches, case.usage) {
        (false, _) => "parsing an intrinsic of the wrong type",
        (true, Usage::Miscalled) => "parsing a call of the wrong type to an intrinsic",
        (true, _) if name.contains(".neon.bfdot") => "parsing a bfdot of the right type",
        (true, _) if name.contains(".sve.ld") => "parsing a load of SVE of the right type",
        (true, _) => "parsing an intrinsic of the right type",
    });
    let parser = Context::new(api);
    let module = match parser.parse(&spell::declaration(case, &case.name)) {
        Ok(module) => module,
        Err(words) => return Ok(Outcome::Rejected(reasons::of_declaration(&words, matches))),
    };
    // SAFETY: the function is alive.
    let is_unused = |function: FunctionRef<'_>| unsafe { (api.first_use)(function.0) }.is_null();
    let lost_its_use = parser.functions(module).all(is_unused);
    if lost_its_use && case.usage == Usage::AddressTaken {
        // The global points to a function that was freed, so the module cannot even be dropped.
        std::mem::forget(parser);
        let words = "the parser freed the function, and left its address in the module";
        return Ok(Outcome::Rejected(Rejection::new(Some(DANGLING), words)));
    }
    // A call is lost if the parser strips it as debug information.
    let lost_its_call = lost_its_use && matches!(case.usage, Usage::Called | Usage::Miscalled);
    let functions = parser.functions(module).map(|function| parser.inspect(function));
    match &functions.filter(|(name, ..)| name != "caller").collect::<Vec<_>>()[..] {
        // Only an upgrade renames a function whose type does not match.
        [(new_name, same_id, same_type)]
            if (*same_id, same_type) == (id, &ty)
                && !lost_its_call
                && (matches || *new_name == name) =>
        {
            Ok(verdict(&parser, module, new_name.clone()))
        }
        _ => Err("the parser upgrades the intrinsic".into()),
    }
}

pub(super) fn place(api: &'static Api, case: &Placement) -> Result<Placed, String> {
    let (context, for_parser) = (Context::new(api), Context::new(api));
    let ty = *context.build_all(&case.types)?.last().ok_or(INCOMPLETE)?;
    let is_target = matches!(case.types.last(), Some(Type::Target { .. }));
    // SAFETY: it is a live target extension type.
    let token_like = is_target && unsafe { (api.has_property)(ty.0, TOKEN_LIKE) };
    let verdict = for_parser.parse(&spell::placement(case)).and_then(|m| for_parser.verify(m));
    let verdict = verdict.map_err(|words| reasons::of_placement(&words));
    Ok(Placed { token_like, verdict: verdict.into() })
}
