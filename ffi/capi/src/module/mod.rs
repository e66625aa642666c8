//! Answers the `module` target.

mod build;
mod common;
mod constants;
pub(crate) mod describe;
mod hazards;

use bitparity_cases::module::{SOURCE_FILENAME, Source};
use bitparity_model::Bytes;
use bitparity_model::module::Module;
use bitparity_protocol::{Outcome, Rejection, announce};
use common::Failure;

use crate::api::Api;
use crate::context::{Context, ModuleRef};
use crate::reasons;

impl From<Rejection> for Failure {
    fn from(rejection: Rejection) -> Self {
        Self::Rejected(rejection)
    }
}

/// Builds or parses a module, verifies it and writes it, as `llvm-as` does.
pub(crate) fn write(api: &'static Api, source: &Source) -> Result<Outcome<Bytes>, String> {
    let context = Context::new(api);
    let module = match source {
        Source::Module(module) => build::module(&context, module),
        Source::Text(text) => {
            hazards::before_parsing(text)?;
            let module = context.parse(&format!("source_filename = \"{SOURCE_FILENAME}\" {text}"));
            announce("verifies and writes what it parsed");
            module.map_err(|words| reasons::of_module(words).into())
        }
        Source::File(file) => {
            context.read(file).map_err(|words| reasons::of_type_table(words).into())
        }
    };
    let verified = module.and_then(|module| {
        let first_line = |words: String| words.lines().next().unwrap_or_default().into();
        context.verify(module).map_err(|words| reasons::of_module(first_line(words)))?;
        hazards::before_writing(&context, module)?;
        Ok(module)
    });
    match verified {
        Ok(module) => Ok(Outcome::Accepted(bytes(&context, module))),
        Err(Failure::Rejected(rejection)) => Ok(Outcome::Rejected(rejection)),
        Err(Failure::Declined(why)) => Err(why.into()),
    }
}

pub(crate) fn bytes(context: &Context, module: ModuleRef<'_>) -> Bytes {
    let api = context.api;
    // SAFETY: the module is alive, and the buffer is copied before it is freed.
    unsafe {
        let buffer = (api.write_bitcode)(module.0);
        let start = (api.buffer_start)(buffer).cast();
        let bytes = Bytes::from(std::slice::from_raw_parts(start, (api.buffer_size)(buffer)));
        (api.dispose_buffer)(buffer);
        bytes
    }
}

pub(crate) fn read(api: &'static Api, file: &[u8]) -> Result<Module, Rejection> {
    let context = Context::new(api);
    let module = context.read(file).map_err(reasons::of_type_table)?;
    Ok(describe::module(&context, module))
}

/// No function gives it, but it is the last string of an empty module's file.
pub(crate) fn revision(api: &'static Api, version: &str) -> String {
    let context = Context::new(api);
    let file = bytes(&context, context.empty_module());
    let text = String::from_utf8_lossy(&file);
    let after = text.rsplit_once(version).map_or("", |(_, after)| after);
    let after = after.split('\0').next().unwrap_or_default();
    match after.split_once(' ').unwrap_or((after, "")) {
        ("", revision) => revision.into(),
        (suffix, revision) => format!("{suffix} {revision}"),
    }
}
