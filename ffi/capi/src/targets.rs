//! The registered targets, and their default data layouts.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CString, c_void};
use std::{iter, ptr};

use bitparity_protocol::Rejection;

use crate::abi::Ref;
use crate::api::{self, Api, Symbol};

/// LLVM's back ends. A library has no list of its own: that is a macro in its headers.
const BACK_ENDS: &str = "AArch64 AMDGPU ARC ARM AVR BPF CSKY DirectX Hexagon Lanai LoongArch M68k \
    MSP430 Mips NVPTX PowerPC RISCV SPIRV Sparc SystemZ VE WebAssembly X86 XCore Xtensa";

/// The targets whose names are not those of their architectures in a triple.
const ARCHITECTURES: [(&str, &str); 4] =
    [("x86", "i686"), ("x86-64", "x86_64"), ("ppc32", "powerpc"), ("ppc32le", "powerpcle")];

/// Triples whose system or ABI changes their architecture's layout.
const SYSTEMS: &str = "x86_64-apple-macosx x86_64-pc-windows-msvc x86_64-unknown-linux-gnux32 \
    i686-unknown-linux-gnu i686-apple-macosx i686-pc-windows-msvc i686-pc-windows-gnu \
    i686-pc-elfiamcu arm64-apple-macosx aarch64-pc-windows-msvc arm64_32-apple-watchos \
    aarch64-unknown-linux-gnu_ilp32 armv7-apple-ios thumbv7k-apple-watchos thumbv7-pc-windows-msvc \
    armv7-unknown-linux-gnueabihf powerpc-ibm-aix powerpc64-ibm-aix powerpc64-unknown-linux-gnu \
    powerpc64le-unknown-linux-gnu mips64-unknown-linux-gnuabin32 s390x-ibm-zos \
    wasm32-unknown-emscripten wasm64-unknown-emscripten spirv64-amd-amdhsa";

/// Registers every back end that the library has.
///
/// # Safety
///
/// Each address that `find` gives is that of the function asked for.
pub(crate) unsafe fn register(api: &Api, find: &dyn Fn(Symbol<'_>) -> Option<*const c_void>) {
    if let Some(register_all) = api.shim_register_targets {
        // SAFETY: it takes nothing, and may be called at any time.
        return unsafe { register_all() };
    }
    for back_end in BACK_ENDS.split(' ') {
        // A symbol table has the symbols of a module's inline assembly too.
        for part in ["TargetInfo", "Target", "TargetMC", "AsmParser"] {
            let name = format!("LLVMInitialize{back_end}{part}");
            if let Some(address) = find(Symbol { name: &name, role: "register" }) {
                // SAFETY: each of these is a `void (void)`.
                unsafe { std::mem::transmute::<*const c_void, extern "C" fn()>(address)() };
            }
        }
    }
}

/// The distinct default layouts, each under the first triple that has it.
pub(crate) fn data_layouts(api: &Api) -> BTreeMap<String, String> {
    let alive = |target: Ref| (!target.is_null()).then_some(target);
    // SAFETY: targets and their names are static, and the list ends in null.
    let names: Vec<String> = unsafe {
        iter::successors(alive((api.first_target)()), |&target| alive((api.next_target)(target)))
            .map(|target| api::copy((api.target_name)(target)))
            .collect()
    };
    let bare = names.iter().map(|name| {
        let renamed = ARCHITECTURES.iter().find(|(target, _)| target == name);
        format!("{}-unknown-unknown", renamed.map_or(&**name, |(_, architecture)| architecture))
    });
    let mut seen = BTreeSet::new();
    bare.chain(SYSTEMS.split(' ').map(String::from))
        .filter_map(|triple| Some((data_layout(api, &triple).ok()?, triple)))
        .filter_map(|(layout, triple)| seen.insert(layout.clone()).then_some((triple, layout)))
        .collect()
}

/// The layout of a target machine with no CPU, features or ABI chosen.
pub(crate) fn data_layout(api: &Api, triple: &str) -> Result<String, Rejection> {
    let refuse = |words: &str| Rejection::new(Some("triple"), words);
    let triple = CString::new(triple).map_err(|_| refuse("a triple has no zero byte"))?;
    let (mut target, mut message, none) = (ptr::null_mut(), ptr::null_mut(), c"".as_ptr());
    // SAFETY: each object is checked before its use and freed after its last.
    unsafe {
        let triple = api.take((api.normalize_triple)(triple.as_ptr()));
        let triple = CString::new(triple).expect("it was a C string");
        if (api.target_of_triple)(triple.as_ptr(), &mut target, &mut message) != 0 {
            return Err(refuse(&api.take(message)));
        }
        let machine = (api.create_machine)(target, triple.as_ptr(), none, none, 0, 0, 0);
        if machine.is_null() {
            return Err(refuse("its target has no code generator"));
        }
        let layout = (api.machine_data_layout)(machine);
        let text = api.take((api.data_layout_text)(layout));
        (api.dispose_data_layout)(layout);
        (api.dispose_machine)(machine);
        Ok(text)
    }
}
