//! LLVM's `BitcodeFileContents` and `BitcodeModule`, which its tools and linkers read files through.
//! The C API has neither: it reads only a file of one module, and only the module.

use std::marker::PhantomData;
use std::ptr;

use bitparity_model::Bytes;

use crate::abi::{Buffer, LtoInfo, RawContents, RawModule, Ref};
use crate::api::Api;
use crate::context::{Context, ModuleRef};

/// How a module is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    /// Its metadata where it stands, as by `llvm-dis`.
    Whole,
    /// Its metadata when that is needed, and passed over by its length until then, as by a linker.
    Lazy,
    /// Its metadata node by node through their index, as by ThinLTO for the functions that it imports.
    Imported,
}

/// The modules of a file. Every error here is in LLVM's words.
pub(super) struct File<'f> {
    api: &'static Api,
    raw: RawContents,
    bytes: PhantomData<&'f [u8]>,
}

/// One of them, not yet read.
#[derive(Clone, Copy)]
pub(super) struct Unread<'f>(&'f File<'f>, *mut RawModule);

impl<'f> File<'f> {
    pub(super) fn open(api: &'static Api, bytes: &'f [u8]) -> Result<Self, String> {
        // SAFETY: the result points into `bytes`, which outlive it.
        let raw = unsafe { (api.file_contents)(Buffer(bytes.into(), [][..].into())).take(api) }?;
        let file = Self { api, raw, bytes: PhantomData };
        let is_empty = file.modules().next().is_none();
        if is_empty { Err("the file holds no module".into()) } else { Ok(file) }
    }

    pub(super) fn modules(&self) -> impl Iterator<Item = Unread<'_>> {
        let [first, end, _] = self.raw.modules;
        let count = (end.addr() - first.addr()) / size_of::<RawModule>();
        (0..count).map(move |index| Unread(self, first.wrapping_add(index)))
    }

    /// The symbol table and the strings that LLVM makes from the modules. Unless `afresh`, it makes
    /// none if it would give a linker the file's own.
    pub(super) fn symbol_table(mut self, afresh: bool) -> Result<Option<[Bytes; 2]>, String> {
        if afresh {
            self.raw.table.1 = 0;
        }
        // SAFETY: the contents are alive. A vector that has grown owns memory from `malloc`.
        let [table, strings] = unsafe {
            (self.api.read_symbol_table)(&self.raw).take(self.api)?.made.map(|bytes| {
                (bytes.capacity > 0).then(|| {
                    let copy = Bytes::from(std::slice::from_raw_parts(bytes.first, bytes.length));
                    libc::free(bytes.first.cast());
                    copy
                })
            })
        };
        Ok(table.map(|table| [table, strings.unwrap_or_default()]))
    }
}

impl Drop for File<'_> {
    fn drop(&mut self) {
        // SAFETY: the vector's memory is from `new`, which takes it from `malloc`.
        unsafe { libc::free(self.raw.modules[0].cast()) };
    }
}

impl Unread<'_> {
    /// Reads all of it. After an error the context still holds a reader of the file's bytes.
    pub(super) fn read(self, context: &Context, route: Route) -> Result<ModuleRef<'_>, String> {
        // A `ParserCallbacks` with no callback. C++ passes it by its address.
        let (api, mut callbacks) = (self.0.api, [0_u64; 64]);
        let (is_lazy, is_imported) = (route != Route::Whole, route == Route::Imported);
        // SAFETY: the file and the context are alive, and the context frees the module.
        unsafe {
            let callbacks = callbacks.as_mut_ptr().cast();
            let module = (api.lazy_module)(self.1, context.raw, is_lazy, is_imported, callbacks);
            let module = module.take(api)?;
            (api.materialize_all)(module).take(api)?;
            Ok(context.own_module(module))
        }
    }

    fn info(self) -> Result<LtoInfo, String> {
        // SAFETY: the file is alive.
        unsafe { (self.0.api.lto_info)(self.1).take(self.0.api) }
    }

    pub(super) fn is_for_thin_lto(self) -> Result<bool, String> {
        self.info().map(|info| info.is_thin)
    }

    /// Reads its summary, if it has one, and prints that to nowhere. The summary is never freed,
    /// since no library exports its destructor.
    pub(super) fn read_summary(self) -> Result<(), String> {
        let api = self.0.api;
        if self.info()?.has_summary {
            // SAFETY: the file is alive, and the stream is static.
            unsafe {
                let summary: Ref = (api.summary)(self.1).take(api)?;
                (api.print_summary)(summary, (api.null_stream)(), false);
            }
        }
        Ok(())
    }
}

/// Prints a module to nowhere.
pub(super) fn print(context: &Context, module: ModuleRef<'_>) {
    let api = context.api;
    // SAFETY: the module is alive, and the stream is static.
    unsafe { (api.print_module)(module.0, (api.null_stream)(), ptr::null_mut(), false, false) };
}
