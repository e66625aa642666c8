//! Answers the questions about users' files.

pub(crate) mod bitcode;
mod program;
pub(crate) mod warnings;

use bitcode::{File, Route, Unread};
use bitparity_model::Bytes;
use bitparity_protocol::file::{Answered, Loaded, Misreading, Reading};
use bitparity_protocol::{Service, file};

use crate::api::Api;
use crate::context::{Context, ModuleRef};
use crate::module::describe;
use crate::{api, module};

pub(crate) fn serve(service: Service, api: &'static Api) -> Service {
    service
        .on(file::LOAD, move |bytes| Ok(load(api, bytes)))
        .on(file::READINGS, move |bytes| Ok(each(api, bytes, |unread| hear(api, unread))))
        .on(file::LINK, move |bytes| Ok(each(api, bytes, |unread| link(api, unread)).map(drop)))
        .on(file::SUMMARIES, move |bytes| {
            Ok(each(api, bytes, |unread| unread.read_summary()).map(drop))
        })
        .on(file::SYMBOLS, move |(bytes, afresh)| {
            Ok(File::open(api, bytes).and_then(|file| file.symbol_table(*afresh)))
        })
        .on(file::REWRITE, move |bytes| {
            Ok(each(api, bytes, |unread| whole(api, unread, rewritten)))
        })
        .on(file::PRINT, move |bytes| Ok(each(api, bytes, |unread| whole(api, unread, print))))
        .on(file::COMPARE, move |(bytes, rewritten)| Ok(compare(api, bytes, rewritten)))
}

/// The answer for each module, or the first error.
fn each<T>(
    api: &'static Api,
    bytes: &[u8],
    answer: impl FnMut(Unread<'_>) -> Answered<T>,
) -> Answered<Vec<T>> {
    File::open(api, bytes)?.modules().map(answer).collect()
}

fn whole<T>(
    api: &'static Api,
    unread: Unread<'_>,
    answer: impl FnOnce(&Context, ModuleRef<'_>) -> T,
) -> Answered<T> {
    let context = Context::new(api);
    unread.read(&context, Route::Whole).map(|module| answer(&context, module))
}

fn load(api: &'static Api, bytes: &[u8]) -> Loaded {
    match each(api, bytes, |unread| whole(api, unread, Context::verify)) {
        Ok(verdicts) => {
            verdicts.into_iter().find_map(Result::err).map_or(Loaded::Verified, Loaded::Unverified)
        }
        Err(words) => Loaded::Unreadable(words),
    }
}

/// Reads a module for nothing but LLVM's verdict.
fn pass(api: &'static Api, unread: Unread<'_>, route: Route) -> Answered<()> {
    warnings::heard(api, |context| unread.read(context, route).map(drop)).0
}

fn link(api: &'static Api, unread: Unread<'_>) -> Answered<()> {
    pass(api, unread, Route::Lazy)?;
    if unread.is_for_thin_lto()? { pass(api, unread, Route::Imported) } else { Ok(()) }
}

fn hear(api: &'static Api, unread: Unread<'_>) -> Answered<Reading> {
    let (reading, warnings) = warnings::heard(api, |context| {
        let module = unread.read(context, Route::Whole)?;
        bitcode::print(context, module);
        Answered::Ok(reading(context, module))
    });
    let mut reading = Reading { warnings, ..reading? };
    if !reading.warnings.is_empty() {
        let printed = warnings::printed(|| drop(pass(api, unread, Route::Whole)));
        reading.reasons = printed.unwrap_or_else(|error| format!("its reasons are lost: {error}"));
    }
    Ok(reading)
}

fn reading(context: &Context, module: ModuleRef<'_>) -> Reading {
    let (api, mut reading) = (context.api, Reading::default());
    // SAFETY: the module and its functions are alive.
    unsafe {
        reading.datalayout = api::copy((api.data_layout)(module.0));
        for function in describe::functions(context, module) {
            let name = describe::name(context, function).lossy().into_owned();
            if name.starts_with("llvm.") {
                if (api.intrinsic_id)(function) == 0 && !(api.first_use)(function).is_null() {
                    reading.unknown_intrinsics.push(name.clone());
                }
                reading.intrinsics.push(name);
            }
        }
    }
    reading
}

/// The writer would assemble the module's own assembly for the symbol table, and end the process if
/// that fails. It is no instruction or constant, so it is left out.
fn rewritten(context: &Context, module: ModuleRef<'_>) -> Bytes {
    // SAFETY: the module is alive, and the text is empty.
    unsafe { (context.api.set_assembly)(module.0, c"".as_ptr(), 0) };
    module::bytes(context, module)
}

fn print(context: &Context, module: ModuleRef<'_>) -> String {
    // SAFETY: the module is alive, and the text is ours to free.
    unsafe { context.api.take((context.api.module_text)(module.0)) }
}

fn compare(api: &'static Api, bytes: &[u8], rewritten: &[Bytes]) -> Answered<Vec<Vec<Misreading>>> {
    let mut rewritten = rewritten.iter();
    each(api, bytes, |unread| {
        let other = rewritten.next().ok_or("the file has fewer modules for the other release")?;
        let read = each(api, other, |unread| whole(api, unread, print))?.concat();
        Ok(program::differences(&whole(api, unread, print)?, &read))
    })
}
