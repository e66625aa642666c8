//! An LLVM that still has typed pointers, which reads DXIL and Metal as they are. It lacks much of the
//! table of later ones, and answers one question.

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::ptr;

use bitparity_protocol::Service;
use bitparity_protocol::file::{LOAD, Loaded};

use crate::abi::Ref;
use crate::api::{Message, copy};

/// Before 16, only this C++ function gives the version, as `LLVM version 14.0.6`.
const VERSION: &str = "_ZN4llvm16LTOCodeGenerator16getVersionStringEv";
const RETURN_STATUS: c_uint = 2;

#[derive(Clone, Copy)]
struct Table {
    create_context: unsafe extern "C" fn() -> Ref,
    dispose_context: unsafe extern "C" fn(Ref),
    create_buffer: unsafe extern "C" fn(*const c_char, usize, *const c_char) -> Ref,
    dispose_buffer: unsafe extern "C" fn(Ref),
    parse_bitcode: unsafe extern "C" fn(Ref, Ref, *mut Ref, *mut Message) -> c_int,
    verify_module: unsafe extern "C" fn(Ref, c_uint, *mut Message) -> c_int,
    dispose_message: unsafe extern "C" fn(Message),
}

/// The oracle of a library that is LLVM 14. None for any other.
///
/// # Safety
///
/// Each address is that of the function asked for, and stays valid for ever.
pub(crate) unsafe fn oracle(
    name: &str,
    find: impl Fn(&str) -> Option<*const c_void>,
) -> Option<Service> {
    /// # Safety
    ///
    /// `F` is the type of a pointer to that function.
    unsafe fn typed<F>(address: Option<*const c_void>) -> Option<F> {
        // SAFETY: the caller's promise.
        address.map(|address| unsafe { std::mem::transmute_copy(&address) })
    }
    // SAFETY: these are the types that LLVM 14's headers give, and the version is a static string.
    let (version, table) = unsafe {
        let version = typed::<unsafe extern "C" fn() -> *const c_char>(find(VERSION))?;
        let table = Table {
            create_context: typed(find("LLVMContextCreate"))?,
            dispose_context: typed(find("LLVMContextDispose"))?,
            create_buffer: typed(find("LLVMCreateMemoryBufferWithMemoryRangeCopy"))?,
            dispose_buffer: typed(find("LLVMDisposeMemoryBuffer"))?,
            parse_bitcode: typed(find("LLVMParseBitcodeInContext"))?,
            verify_module: typed(find("LLVMVerifyModule"))?,
            dispose_message: typed(find("LLVMDisposeMessage"))?,
        };
        (copy(version()), table)
    };
    let version = version.split([' ', ',']).find(|word| word.starts_with("14."))?;
    Some(Service::new(name, version).on(LOAD, move |file| Ok(table.load(file))))
}

impl Table {
    fn load(&self, file: &[u8]) -> Loaded {
        let (mut module, mut message) = (ptr::null_mut(), ptr::null_mut());
        // SAFETY: the context owns the module. Whichever call fails sets the message, which is ours to free.
        unsafe {
            let context = (self.create_context)();
            let buffer = (self.create_buffer)(file.as_ptr().cast(), file.len(), c"".as_ptr());
            let loaded = if (self.parse_bitcode)(context, buffer, &mut module, &mut message) != 0 {
                Loaded::Unreadable(copy(message))
            } else if (self.verify_module)(module, RETURN_STATUS, &mut message) != 0 {
                Loaded::Unverified(copy(message).trim().into())
            } else {
                Loaded::Verified
            };
            (self.dispose_message)(message);
            (self.dispose_context)(context);
            (self.dispose_buffer)(buffer);
            loaded
        }
    }
}
