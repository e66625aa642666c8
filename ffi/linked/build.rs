//! Compiles the shim, with LLVM's assertions on, and links LLVM.

use std::env;
use std::path::Path;

use bitparity_llvm_config::Llvm;

fn main() {
    println!("cargo::rerun-if-changed=shim");
    let llvm = Llvm::find();
    let mut build = llvm.cxx();
    // Access control is off so that the shim can hand LLVM's writer an unrolled abbreviation, and
    // see what the cursor made of a definition.
    build.files(["shim/read.cpp", "shim/write.cpp"]).flag("-UNDEBUG").flag("-fno-access-control");
    if env::var_os("CARGO_CFG_FUZZING").is_some() {
        // Give LLVM's header code the coverage that the fuzzer asked of rustc.
        let rustflags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
        build.compiler(llvm.clang()).flag(if rustflags.contains("trace-pc-guard") {
            "-fsanitize-coverage=trace-pc-guard,trace-cmp"
        } else {
            "-fsanitize-coverage=inline-8bit-counters,pc-table"
        });
        if env::var("CARGO_CFG_SANITIZE").is_ok_and(|sanitizers| sanitizers.contains("address")) {
            build.flag("-fsanitize=address").define("BP_SANITIZED", None);
        }
    }
    build.compile("bitparity_shim");
    compile_layout(&llvm);
    llvm.link();
    println!("cargo::rustc-env=BITPARITY_LLVM_BIN={}", llvm.bin_dir());
    // An rpath does not pass up to executables: their build scripts read this instead.
    println!("cargo::metadata=libdir={}", llvm.lib_dir());
    println!("cargo::rustc-link-arg=-Wl,-rpath,{}", llvm.lib_dir());
}

/// These are built without assertions. LLVM's inline sizes must give what the library's own
/// copies give, even where that is wrong, and MLIR's classes change their layout with `NDEBUG`.
fn compile_layout(llvm: &Llvm) {
    let mut build = llvm.cxx();
    // Two specifiers of a data layout have no accessor in every release.
    build.debug(false).file("shim/layout.cpp").define("NDEBUG", None).flag("-fno-access-control");
    build.files(["shim/file.cpp", "shim/spirv.cpp", "shim/thin.cpp"]).compile("bitparity_layout");
    if env::var_os("CARGO_FEATURE_MLIR").is_some() {
        if !Path::new(&llvm.lib_dir()).join("libMLIR.so").exists() {
            eprintln!(
                "error: the feature mlir needs libMLIR.so in {}. Install it with \
                 `scripts/install-llvm mlir`.",
                llvm.lib_dir()
            );
            std::process::exit(1);
        }
        // MLIR knows its types by the addresses of inline statics, which must be the library's.
        let mut build = llvm.cxx();
        build.file("shim/mlir.cpp").define("NDEBUG", None).flag("-fvisibility=default");
        build.file("shim/dialect.cpp").compile("bitparity_mlir");
        println!("cargo::rustc-link-lib=MLIR");
    }
}
