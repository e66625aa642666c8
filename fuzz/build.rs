//! Lets a fuzz target find its libLLVM where the system's loader would not look. The honggfuzz
//! package uses this script too.

fn main() {
    println!("cargo::rerun-if-env-changed=DEP_BITPARITY_SHIM_LIBDIR");
    if let Ok(dir) = std::env::var("DEP_BITPARITY_SHIM_LIBDIR") {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{dir}");
    }
}
