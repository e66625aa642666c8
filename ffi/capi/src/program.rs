//! Answers the `program` target. Each answer has a context of its own, which is disposed of before
//! the answer is given.

use std::ffi::CStr;

use bitparity_cases::program::{READ, RESPELL, WRITE, Written, bare};
use bitparity_protocol::{Outcome, Rejection, Service};

use crate::api::Api;
use crate::context::{Context, ModuleRef};
use crate::file::warnings::heard;
use crate::module;

pub(crate) fn serve(service: Service, api: &'static Api) -> Service {
    service
        .on(WRITE, move |input| {
            let write = |context: &Context, module: ModuleRef<'_>| Written {
                file: module::bytes(context, module),
                printed: print(context, module),
            };
            Ok(verified(api, |context| context.parse(&input.text), write))
        })
        .on(READ, move |file| Ok(verified(api, |context| context.read(file), print)))
        .on(RESPELL, move |text| Ok(verified(api, |context| context.parse(text), print)))
}

/// A warning is a refusal too: it says that the debug information has been dropped.
fn verified<T>(
    api: &'static Api,
    load: impl for<'c> FnOnce(&'c Context) -> Result<ModuleRef<'c>, String>,
    answer: impl FnOnce(&Context, ModuleRef<'_>) -> T,
) -> Outcome<T> {
    let (answer, warnings) = heard(api, |context| {
        let module = load(context).map_err(|words| Rejection::new(None, words))?;
        context.verify(module).map_err(|words| Rejection::new(Some("verifier"), words))?;
        Ok(answer(context, module))
    });
    match warnings.first() {
        Some(warning) if answer.is_ok() => {
            Outcome::Rejected(Rejection::new(Some("warning"), warning))
        }
        _ => answer.into(),
    }
}

fn print(context: &Context, module: ModuleRef<'_>) -> String {
    // SAFETY: the module is alive, and the text is ours to free.
    unsafe {
        let raw = (context.api.module_text)(module.0);
        let text = bare(CStr::from_ptr(raw).to_bytes());
        (context.api.dispose_message)(raw);
        text
    }
}
