//! A fresh `LLVMContext` for each question, and handles that cannot outlive it.

use std::ffi::CStr;
use std::marker::PhantomData;
use std::ptr;

use crate::abi::Ref;
use crate::api::Api;

pub(crate) struct Context {
    pub(crate) api: &'static Api,
    pub(crate) raw: Ref,
}

/// A type of a live context.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct TypeRef<'c>(pub(crate) Ref, PhantomData<&'c Context>);

/// A module, which its context owns and frees.
#[derive(Clone, Copy)]
pub(crate) struct ModuleRef<'c>(pub(crate) Ref, PhantomData<&'c Context>);

impl Context {
    pub(crate) fn new(api: &'static Api) -> Self {
        // SAFETY: neither call needs more than the context that the first makes.
        unsafe {
            let raw = (api.create_context)();
            // LLVM 16 would go back to typed pointers at the first `*` in a text.
            api.set_opaque_pointers.inspect(|set| set(raw, 1));
            Self { api, raw }
        }
    }

    /// # Safety
    ///
    /// `raw` is a type of this context.
    pub(crate) unsafe fn own(&self, raw: Ref) -> TypeRef<'_> {
        TypeRef(raw, PhantomData)
    }

    /// # Safety
    ///
    /// `raw` is a module of this context.
    pub(crate) unsafe fn own_module(&self, raw: Ref) -> ModuleRef<'_> {
        ModuleRef(raw, PhantomData)
    }

    /// Runs LLVM's parser. The error is its message, without the place and the quoted line.
    pub(crate) fn parse(&self, text: &str) -> Result<ModuleRef<'_>, String> {
        self.parse_any(text.as_bytes())
    }

    /// The parser hands bitcode to the reader.
    fn parse_any(&self, input: &[u8]) -> Result<ModuleRef<'_>, String> {
        let (api, mut module, mut message) = (self.api, ptr::null_mut(), ptr::null_mut());
        // SAFETY: the buffer is a copy of `input`, which only the older parser takes over, and either
        // sets the module or the message.
        let message = unsafe {
            let buffer = (api.create_buffer)(input.as_ptr().cast(), input.len(), c"".as_ptr());
            let failed = match api.parse_borrowed {
                Some(parse) => {
                    let failed = parse(self.raw, buffer, &mut module, &mut message);
                    (api.dispose_buffer)(buffer);
                    failed
                }
                None => (api.parse_ir)(self.raw, buffer, &mut module, &mut message),
            };
            if failed == 0 {
                return Ok(ModuleRef(module, PhantomData));
            }
            api.take(message)
        };
        let line = message.lines().next().unwrap_or_default();
        Err(line.split_once("error: ").map_or(line, |(_, words)| words).into())
    }

    pub(crate) fn empty_module(&self) -> ModuleRef<'_> {
        // SAFETY: the context is alive, and copies the name.
        ModuleRef(unsafe { (self.api.create_module)(c"".as_ptr(), self.raw) }, PhantomData)
    }

    /// Runs LLVM's bitcode reader on a file of one module.
    pub(crate) fn read(&self, file: &[u8]) -> Result<ModuleRef<'_>, String> {
        let Some(parse_bitcode) = self.api.parse_bitcode else {
            let is_bitcode =
                [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"].iter().any(|magic| file.starts_with(*magic));
            return if is_bitcode {
                self.parse_any(file)
            } else {
                Err("file doesn't start with bitcode header".into())
            };
        };
        let (mut module, mut message) = (ptr::null_mut(), ptr::null_mut());
        // SAFETY: the reader sets either the module or the message, and has no more use for the
        // buffer when it returns.
        unsafe {
            let buffer = (self.api.create_buffer)(file.as_ptr().cast(), file.len(), c"".as_ptr());
            let failed = parse_bitcode(self.raw, buffer, &mut module, &mut message);
            (self.api.dispose_buffer)(buffer);
            if failed == 0 {
                Ok(ModuleRef(module, PhantomData))
            } else {
                Err(self.api.take(message))
            }
        }
    }

    /// Runs LLVM's verifier. The error is all that it says.
    pub(crate) fn verify(&self, module: ModuleRef<'_>) -> Result<(), String> {
        const RETURN_STATUS: u32 = 2;
        let mut message = ptr::null_mut();
        // SAFETY: the module is alive, and the message is always set.
        unsafe {
            let failed = (self.api.verify_module)(module.0, RETURN_STATUS, &mut message);
            let words = self.api.take(message);
            if failed == 0 { Ok(()) } else { Err(words.trim().into()) }
        }
    }

    pub(crate) fn named(&self, name: &CStr) -> Option<TypeRef<'_>> {
        // SAFETY: the context is alive, and gives one of its own types or null.
        unsafe {
            let raw = (self.api.type_by_name)(self.raw, name.as_ptr());
            (!raw.is_null()).then(|| self.own(raw))
        }
    }

    pub(crate) fn print(&self, ty: TypeRef<'_>) -> String {
        // SAFETY: the type is alive, and the string is ours to free.
        unsafe { self.api.take((self.api.print_type)(ty.0)) }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: every handle borrows `self`, so none is left.
        unsafe { (self.api.dispose_context)(self.raw) };
    }
}
