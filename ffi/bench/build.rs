//! Compiles LLVM's side as a release build of LLVM would: `g++ -O2`, no assertions.

use bitparity_llvm_config::Llvm;

fn main() {
    println!("cargo::rerun-if-changed=src");
    let llvm = Llvm::find();
    let mut build = llvm.cxx();
    build.compiler("g++").opt_level(2).flag("-DNDEBUG").flag("-fno-exceptions");
    build
        .flag("-fno-access-control")
        .files(["src/llvm.cpp", "src/modules.cpp"])
        .compile("bitparity_bench");
    llvm.link();
    println!("cargo::rustc-link-arg=-Wl,-rpath,{}", llvm.lib_dir());
}
