//! The answers that LLVM's C API can give, written once over a table of functions.
//!
//! The table is filled from a libLLVM that is opened at run time, or by a program that links one.
//! Two LLVMs cannot share a process, and LLVM may end its process on any question, so each runs
//! in a worker of its own. Nothing here may call the reference.

#![allow(unsafe_code)]

mod abi;
mod api;
mod assertions;
mod context;
mod early;
mod fallible;
mod file;
mod hidden;
mod intrinsic;
mod layout;
mod module;
mod program;
mod reasons;
mod targets;
mod tools;
mod trace;
mod types;

use std::ffi::c_void;
use std::path::Path;

use api::Api;
pub use api::Symbol;
use bitparity_cases::facts::{DATA_LAYOUTS, REVISION};
use bitparity_cases::layout::{Answer, DEFAULT_LAYOUT, Layout, MEASURE, MLIR};
use bitparity_cases::{intrinsic as intrinsics, module as modules, schema};
use bitparity_image::Loaded;
use bitparity_protocol::{FACTS, Facts, ON_REQUEST, Service, unless_declined};
use hidden::Hidden;
pub use layout::Built;
pub use trace::{print_stack, trace_crashes};

/// One LLVM, which stays loaded until the process ends.
#[derive(Clone, Copy)]
pub struct Llvm {
    api: &'static Api,
    /// The folder of its programs, if the build has told.
    tools: Option<&'static str>,
}

impl Llvm {
    /// Opens a libLLVM. This runs the library's code, as starting a program would.
    pub fn open(path: &Path) -> Result<Self, String> {
        let failed = |why: &dyn std::fmt::Display| format!("{}: {why}", path.display());
        // SAFETY: the user named this library in order to run it, and it is never unloaded.
        let library = unsafe { libloading::Library::new(path) }.map_err(|e| e.to_string())?;
        let library: &'static _ = Box::leak(Box::new(library));
        let exported = |name: &str| {
            // SAFETY: only the address is taken here.
            unsafe { library.get::<*const c_void>(name.as_bytes()) }.ok().map(|found| *found)
        };
        let hidden = exported("LLVMGetVersion").is_none().then(|| Hidden::read(path, exported));
        let hidden = hidden.flatten().map(Hidden::addresses).unwrap_or_default();
        let find =
            |symbol: Symbol<'_>| hidden.get(symbol.name).copied().or_else(|| exported(symbol.name));
        // SAFETY: a symbol of one of these names, in a library that has them all, is LLVM's.
        unsafe { Self::from_symbols(find) }.map_err(|why| failed(&why))
    }

    /// An LLVM whose functions `find` gives. The error says that it is none.
    ///
    /// # Safety
    ///
    /// Each address is that of the function asked for, and stays valid for ever.
    pub unsafe fn from_symbols(
        find: impl Fn(Symbol<'_>) -> Option<*const c_void>,
    ) -> Result<Self, String> {
        // SAFETY: the caller's promise.
        let api = Box::leak(Box::new(unsafe { Api::fill(&find) }?));
        // SAFETY: the same.
        unsafe { targets::register(api, &find) };
        Ok(Self { api, tools: None })
    }

    /// The same, with the folder that its programs were in when it was linked.
    #[must_use]
    pub fn built_with(self, tools: &'static str) -> Self {
        Self { tools: Some(tools), ..self }
    }

    /// The version that the library itself gives.
    pub fn version(self) -> String {
        let [mut major, mut minor, mut patch] = [0; 3];
        // SAFETY: the three pointers are valid for writes.
        unsafe { (self.api.version)(&mut major, &mut minor, &mut patch) };
        format!("{major}.{minor}.{patch}")
    }

    /// The library that it is in, or this program.
    fn loaded(self) -> Option<Loaded> {
        Loaded::containing(self.api.version as usize)
    }

    /// From now on, marks the blocks of it that run on a meter's board. Call
    /// [`trace_crashes`] first, if at all.
    pub fn cover(self, board: &Path) -> Result<(), String> {
        bitparity_coverage::arm(&self.loaded().ok_or("the loader does not know its file")?, board)
    }

    /// A side of this name that says what it is, and answers nothing.
    pub fn described(self, name: &str) -> Service {
        let mut service = Service::new(name, &self.version());
        let loaded = self.loaded();
        service.description.assertions = loaded.as_ref().is_some_and(assertions::are_in);
        service.description.library = loaded.as_ref().map(|one| one.path().display().to_string());
        let major = service.description.major().to_string();
        let beside = || Some(tools::folder(loaded.as_ref()?.path(), &major)?.display().to_string());
        service.description.tools =
            self.tools.filter(|tools| Path::new(tools).is_dir()).map(Into::into).or_else(beside);
        service
    }

    /// A side of this name that answers all that the C API can.
    pub fn oracle(self, name: &str) -> Service {
        let mut service = self
            .described(name)
            .on(MEASURE, move |case| comparable(self.measure(case, |_, _| {})))
            .on(DEFAULT_LAYOUT, move |triple| Ok(targets::data_layout(self.api, triple).into()));
        // Making a machine for each target takes longer than all the rest of a worker's start.
        let layouts = move || {
            let mut facts = Facts::default();
            facts.set(
                DATA_LAYOUTS,
                &unless_declined(|| targets::data_layouts(self.api)).unwrap_or_default(),
            );
            facts
        };
        let needy =
            [MEASURE.key, modules::WRITE.key, schema::PRODUCE.key, intrinsics::INSTANTIATE.key];
        service.description.facts.set(ON_REQUEST, &needy.map(|key| key.target.into()).into());
        // MLIR has no view of its own on modules and intrinsics.
        if name == MLIR {
            return service.on(FACTS, move |_| Ok(layouts()));
        }
        let revision = unless_declined(|| module::revision(self.api, &self.version()));
        service.description.facts.set(REVISION, &revision.unwrap_or_default());
        // It judges this target through the questions of others, and answers none of its own.
        service.description.targets.insert(schema::PRODUCE.key.target.into(), Vec::new());
        let service = service
            .on(modules::WRITE, move |input| module::write(self.api, &input.source))
            .on(modules::READ, move |file| Ok(module::read(self.api, file).into()));
        let service = file::serve(program::serve(service, self.api), self.api);
        intrinsic::serve(service, self.api, layouts)
    }

    /// Answers a `layout` case. If its data layout is valid, `more` may add to the answer while
    /// LLVM's objects are alive.
    pub fn measure(self, case: &Layout, more: impl FnOnce(Built<'_>, &mut Answer)) -> Answer {
        layout::measure(self.api, case, more)
    }
}

/// The oracle of a libLLVM 14, which only reads and verifies modules. None for any other library.
pub fn early_oracle(name: &str, path: &Path) -> Option<Service> {
    // SAFETY: the user named this library in order to run it, and it is never unloaded.
    let library: &'static _ = Box::leak(Box::new(unsafe { libloading::Library::new(path) }.ok()?));
    // SAFETY: a symbol of one of these names, in a library that has them all, is LLVM's.
    unsafe {
        early::oracle(name, |name| {
            library.get::<*const c_void>(name.as_bytes()).ok().map(|found| *found)
        })
    }
}

/// Outside a module, LLVM prints a struct that has a number for a name by its address.
fn comparable(answer: Answer) -> Result<Answer, String> {
    match answer.text.as_ref().and_then(|text| text.accepted()) {
        Some(text) if text.contains("%\"type 0x") => Err("a numbered struct has no text".into()),
        _ => Ok(answer),
    }
}
