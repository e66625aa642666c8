//! `spirv-val`, as the library of SPIRV-Tools, opened at run time.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::path::{Path, PathBuf};
use std::{env, ptr};

use bitparity_cases::spirv::{Rules, Validation};
use libloading::Library;

const LIBRARY: &str = "libSPIRV-Tools-shared.so";

/// Older validators reject valid modules that use recent extensions.
const OLDEST_YEAR: u32 = 2026;

/// `SPV_ENV_UNIVERSAL_1_6` and `SPV_ENV_VULKAN_1_3`.
const ENVIRONMENTS: [c_int; 2] = [24, 25];

type Ref = *mut c_void;

#[repr(C)]
struct Binary {
    words: *const u32,
    count: usize,
}

#[repr(C)]
struct Diagnostic {
    position: [usize; 3],
    error: *const c_char,
}

/// Like the library, its contexts and options are never freed.
pub(super) struct Validator {
    validate: unsafe extern "C" fn(Ref, Ref, *const Binary, *mut *mut Diagnostic) -> c_int,
    destroy: unsafe extern "C" fn(*mut Diagnostic),
    /// The context and the options of each [`Rules`], in their order.
    settings: [(Ref, Ref); 4],
    /// What frees a context, and what frees options.
    free: [unsafe extern "C" fn(Ref); 2],
}

/// LeakSanitizer would otherwise fail every fuzzing run at its end.
impl Drop for Validator {
    fn drop(&mut self) {
        for (context, options) in self.settings {
            // SAFETY: `open` made both, and the library is never unloaded.
            unsafe {
                self.free[0](context);
                self.free[1](options);
            }
        }
    }
}

/// `$BITPARITY_SPIRV_TOOLS` alone if it is set; else what `scripts/install-llvm` installs, then
/// whatever the loader finds.
fn places() -> Vec<PathBuf> {
    if let Some(library) = env::var_os("BITPARITY_SPIRV_TOOLS") {
        return vec![library.into()];
    }
    let in_home = || Some(Path::new(&env::var_os("HOME")?).join(".local/share/bitparity"));
    let tools = env::var_os("BITPARITY_TOOLS").map(PathBuf::from).or_else(in_home);
    let installed = tools.map(|tools| tools.join("spirv-tools/lib").join(LIBRARY));
    installed.into_iter().filter(|path| path.exists()).chain([LIBRARY.into()]).collect()
}

impl Validator {
    pub(super) fn find() -> Result<Self, String> {
        let mut failures = Vec::new();
        for place in places() {
            // SAFETY: a library of this name is SPIRV-Tools.
            match unsafe { Self::open(&place) } {
                Ok(validator) => return Ok(validator),
                Err(why) => failures.push(why.to_string()),
            }
        }
        Err(format!("there is no current SPIR-V validator ({})", failures.join("; ")))
    }

    /// # Safety
    ///
    /// If the library has these functions, they are those of `libspirv.h`.
    unsafe fn open(path: &Path) -> Result<Self, Box<dyn std::error::Error>> {
        // SAFETY: the caller's promise; the library is never unloaded.
        unsafe {
            let library = std::mem::ManuallyDrop::new(Library::new(path)?);
            let version =
                library.get::<extern "C" fn() -> *const c_char>(b"spvSoftwareVersionString")?;
            let version = CStr::from_ptr(version()).to_string_lossy();
            let year = version
                .trim_start_matches('v')
                .split('.')
                .next()
                .and_then(|year| year.parse().ok());
            if year.is_none_or(|year: u32| year < OLDEST_YEAR) {
                return Err(
                    format!("{} is {version}, from before {OLDEST_YEAR}", path.display()).into()
                );
            }
            type Set = unsafe extern "C" fn(Ref, bool);
            let context = library.get::<extern "C" fn(c_int) -> Ref>(b"spvContextCreate")?;
            let options = library.get::<extern "C" fn() -> Ref>(b"spvValidatorOptionsCreate")?;
            let set_scalar = library.get::<Set>(b"spvValidatorOptionsSetScalarBlockLayout")?;
            let set_relaxed = library.get::<Set>(b"spvValidatorOptionsSetRelaxLogicalPointer")?;
            let set_names = library.get::<Set>(b"spvValidatorOptionsSetFriendlyNames")?;
            let all =
                [Rules::Universal, Rules::Vulkan, Rules::VulkanScalar, Rules::VulkanScalarRelaxed];
            let settings = all.map(|rules| {
                let options = options();
                set_scalar(
                    options,
                    matches!(rules, Rules::VulkanScalar | Rules::VulkanScalarRelaxed),
                );
                set_relaxed(options, rules == Rules::VulkanScalarRelaxed);
                set_names(options, false);
                (context(ENVIRONMENTS[usize::from(rules != Rules::Universal)]), options)
            });
            let (validate, destroy) =
                (library.get(b"spvValidateWithOptions")?, library.get(b"spvDiagnosticDestroy")?);
            let free =
                [*library.get(b"spvContextDestroy")?, *library.get(b"spvValidatorOptionsDestroy")?];
            Ok(Self { validate: *validate, destroy: *destroy, settings, free })
        }
    }

    pub(super) fn complaint(&self, input: &Validation) -> Option<String> {
        let (words, []) = input.module.as_chunks::<4>() else {
            return Some("The module is no whole number of words.".into());
        };
        let words: Vec<u32> = words.iter().copied().map(u32::from_le_bytes).collect();
        let (context, options) = self.settings[input.rules as usize];
        let mut diagnostic = ptr::null_mut();
        // SAFETY: the words outlive the call, and a diagnostic is ours to read and free.
        unsafe {
            let binary = Binary { words: words.as_ptr(), count: words.len() };
            let result = (self.validate)(context, options, &binary, &mut diagnostic);
            let words = diagnostic
                .as_ref()
                .map(|said| CStr::from_ptr(said.error).to_string_lossy().trim().to_owned());
            (self.destroy)(diagnostic);
            (result != 0).then(|| {
                words.unwrap_or_else(|| format!("The validator fails with code {result}."))
            })
        }
    }
}
