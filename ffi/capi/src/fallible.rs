//! LLVM's `Error` and `Expected`. C++ returns them through memory because they have destructors;
//! their padding makes Rust expect the same.

use crate::abi::{Error, Expected, Ref};
use crate::api::{self, Api};

/// # Safety
///
/// `error` is an `LLVMErrorRef`, and is not used again.
unsafe fn words(api: &Api, error: Ref) -> String {
    // SAFETY: the caller's promise.
    unsafe {
        let message = (api.error_message)(error);
        let words = api::copy(message);
        (api.dispose_error_message)(message);
        words.trim().into()
    }
}

impl Error {
    /// # Safety
    ///
    /// A function of this LLVM has returned it.
    pub(crate) unsafe fn take(self, api: &Api) -> Result<(), String> {
        match self.payload.map_addr(|address| address & !1) {
            error if error.is_null() => Ok(()),
            // SAFETY: the caller's promise.
            error => Err(unsafe { words(api, error) }),
        }
    }
}

impl<T> Expected<T> {
    /// # Safety
    ///
    /// A function of this LLVM has returned it.
    pub(crate) unsafe fn take(self, api: &Api) -> Result<T, String> {
        // SAFETY: the caller's promise.
        unsafe {
            match self.flags.assume_init() & 1 {
                0 => Ok(self.value.assume_init()),
                _ => Err(words(api, self.value.as_ptr().cast::<Ref>().read())),
            }
        }
    }
}
