//! What LLVM's reader says of a module that it reads all the same.

use std::cell::RefCell;
use std::io::Read;
use std::os::fd::{AsFd, AsRawFd};
use std::{io, thread};

use crate::abi::Ref;
use crate::api::Api;
use crate::context::Context;

/// How much is kept of what it prints.
const MAX_PRINTED: u64 = 4 << 10;

/// Runs `work` in a new context, and gives the warnings that came up there.
pub(crate) fn heard<T>(api: &'static Api, work: impl FnOnce(&Context) -> T) -> (T, Vec<String>) {
    type Heard = (&'static Api, RefCell<Vec<String>>);
    unsafe extern "C" fn hear(diagnostic: Ref, heard: Ref) {
        // SAFETY: LLVM hands back the pointer that it was given, and a live diagnostic.
        unsafe {
            let (api, warnings) = &*heard.cast::<Heard>();
            warnings.borrow_mut().push(api.take((api.diagnostic)(diagnostic)).trim().into());
        }
    }
    let heard: Heard = (api, RefCell::default());
    let context = Context::new(api);
    // SAFETY: `heard` outlives the context.
    unsafe { (api.on_diagnostic)(context.raw, Some(hear), (&raw const heard).cast_mut().cast()) };
    (work(&context), heard.1.take())
}

/// The start of what `work` prints to standard error. The verifier gives its reasons for dropping
/// debug information nowhere else. A crash meanwhile would lose its last words.
pub(super) fn printed(work: impl FnOnce()) -> io::Result<String> {
    let (mut reader, writer) = io::pipe()?;
    let own = io::stderr().as_fd().try_clone_to_owned()?;
    // SAFETY: both descriptors are open.
    let redirect = |to: &dyn AsRawFd| unsafe { libc::dup2(to.as_raw_fd(), libc::STDERR_FILENO) };
    let listener = thread::spawn(move || {
        let mut start = Vec::new();
        reader.by_ref().take(MAX_PRINTED).read_to_end(&mut start)?;
        io::copy(&mut reader, &mut io::sink())?;
        Ok(String::from_utf8_lossy(&start).trim().into())
    });
    redirect(&writer);
    work();
    redirect(&own);
    drop(writer);
    listener.join().expect("it does not panic")
}
