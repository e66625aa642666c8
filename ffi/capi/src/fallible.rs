//! LLVM's `Error` and `Expected`. C++ returns them through memory because they have destructors;
//! their padding makes Rust expect the same.

use std::mem::MaybeUninit;

use crate::api::{self, Api, Ref};

#[repr(C)]
pub(crate) struct Error {
    /// Null for success. A build with assertions uses its lowest bit as a flag.
    payload: Ref,
    padding: MaybeUninit<[usize; 2]>,
}

/// `T` takes whole words.
#[repr(C)]
pub(crate) struct Expected<T> {
    /// The value, or an `LLVMErrorRef` in its first word.
    value: MaybeUninit<T>,
    /// Bit 0 says that it is an error. The other bits are not initialized.
    flags: MaybeUninit<u8>,
    padding: MaybeUninit<[usize; 2]>,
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
