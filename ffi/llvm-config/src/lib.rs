//! Finds the LLVM to compile and link against, for build scripts.
//!
//! `BITPARITY_LLVM` chooses it: a major version, an install prefix or build tree, or the path of
//! an `llvm-config`. The default is LLVM 22.

#![forbid(unsafe_code)]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const DEFAULT_MAJOR: &str = "22";

/// One LLVM, as its `llvm-config` describes it.
pub struct Llvm {
    config: PathBuf,
}

impl Llvm {
    /// Finds the chosen LLVM, or ends the build with the command that installs it.
    pub fn find() -> Self {
        println!("cargo::rerun-if-env-changed=BITPARITY_LLVM");
        let setting = env::var("BITPARITY_LLVM").ok().filter(|setting| !setting.is_empty());
        let setting = setting.as_deref().unwrap_or(DEFAULT_MAJOR);
        let is_version = setting.bytes().all(|byte| byte.is_ascii_digit());
        let candidates = if is_version {
            let mut candidates =
                vec![format!("llvm-config-{setting}").into(), "llvm-config".into()];
            candidates
                .extend(tools().map(|dir| dir.join(format!("llvm-{setting}/bin/llvm-config"))));
            candidates
        } else {
            vec![Path::new(setting).join("bin/llvm-config"), setting.into()]
        };
        let found = candidates.into_iter().map(|config| Self { config }).find(|llvm| {
            let version = llvm.try_query(&["--version"]);
            version.is_some_and(|version| !is_version || version.split('.').next() == Some(setting))
        });
        found.unwrap_or_else(|| {
            fail(&format!(
                "no llvm-config found for LLVM {setting}. Install it with scripts/setup, or with \
                 `apt-get install llvm-{DEFAULT_MAJOR}-dev`; or set BITPARITY_LLVM to a version or \
                 to the absolute path of an LLVM tree; or build with --no-default-features."
            ))
        })
    }

    /// The folder of LLVM's libraries.
    pub fn lib_dir(&self) -> String {
        self.query(&["--libdir"])
    }

    /// The folder of its programs.
    pub fn bin_dir(&self) -> String {
        self.query(&["--bindir"])
    }

    /// How it is linked: its shared library if it has one, or else its static ones.
    fn linkage(&self) -> &'static str {
        if self.try_query(&["--link-shared", "--libs"]).is_some() {
            "--link-shared"
        } else {
            "--link-static"
        }
    }

    /// Its headers and libraries. After a change to any, a program that is not linked again tests the old code.
    fn watched(&self, linkage: &str) -> Vec<PathBuf> {
        let (flags, libraries) = (
            self.query(&["--cppflags"]),
            self.try_query(&[linkage, "--libfiles"]).unwrap_or_default(),
        );
        let includes = flags.split_whitespace().filter_map(|flag| flag.strip_prefix("-I"));
        let headers =
            includes.flat_map(|dir| ["llvm", "llvm-c", "mlir"].map(|own| Path::new(dir).join(own)));
        headers
            .chain(libraries.split_whitespace().map(Into::into))
            .filter(|path| path.exists())
            .collect()
    }

    /// A C++ build against LLVM's headers. They are system headers, so that `-Werror` judges only
    /// our code.
    pub fn cxx(&self) -> cc::Build {
        let mut build = cc::Build::new();
        build.cpp(true).std("c++17").warnings(true).warnings_into_errors(true);
        build.flag("-fno-rtti");
        // Our copies of LLVM's inline functions must not replace those inside the library.
        build.flag("-fvisibility=hidden").flag("-fvisibility-inlines-hidden");
        for flag in self.query(&["--cppflags"]).split_whitespace() {
            match flag.strip_prefix("-I") {
                // To name it again would put it before the C++ library's headers, which then miss C's.
                Some("/usr/include") => &mut build,
                Some(dir) => build.flag("-isystem").flag(dir),
                None => build.flag(flag),
            };
        }
        build
    }

    /// A `clang++` for instrumented builds: this LLVM's own if it has one.
    pub fn clang(&self) -> PathBuf {
        let own = Path::new(&self.bin_dir()).join("clang++");
        let installed = tools().map(|dir| dir.join(format!("llvm-{DEFAULT_MAJOR}/bin/clang++")));
        let on_path = [format!("clang++-{DEFAULT_MAJOR}").into(), "clang++".into()];
        let runs = |path: &PathBuf| Command::new(path).arg("--version").output().is_ok();
        [own].into_iter().chain(on_path).chain(installed).find(runs).unwrap_or_else(|| {
            fail("a fuzzing build needs clang++ to instrument the shim; scripts/setup installs it")
        })
    }

    /// Tells cargo to link this LLVM: its shared library, or else a build tree's static ones.
    pub fn link(&self) {
        println!("cargo::rustc-link-search=native={}", self.lib_dir());
        let linkage = self.linkage();
        for path in self.watched(linkage) {
            println!("cargo::rerun-if-changed={}", path.display());
        }
        let flags = self.try_query(&[linkage, "--libs", "--system-libs"]).unwrap_or_else(|| {
            fail(&format!(
                "the libraries of {} are not all built. Build the target llvm-libraries there, or configure it \
                 with -DLLVM_BUILD_LLVM_DYLIB=ON and build the target LLVM.",
                self.config.display()
            ))
        });
        for flag in flags.split_whitespace() {
            match flag.strip_prefix("-l") {
                Some(name) => println!("cargo::rustc-link-lib={name}"),
                None => {
                    let path = Path::new(flag);
                    if let Some((dir, name)) = path.parent().zip(path.file_name()) {
                        println!("cargo::rustc-link-search=native={}", dir.display());
                        println!("cargo::rustc-link-lib=dylib:+verbatim={}", name.display());
                    }
                }
            }
        }
        if linkage == "--link-static" && self.calls_libffi() {
            println!("cargo::rustc-link-lib=ffi");
        }
    }

    /// Whether it was built with `LLVM_ENABLE_FFI`, as Debian's is. `--system-libs` leaves that library out.
    fn calls_libffi(&self) -> bool {
        let interpreter = fs::read(Path::new(&self.lib_dir()).join("libLLVMInterpreter.a"));
        interpreter.is_ok_and(|archive| String::from_utf8_lossy(&archive).contains("\0ffi_call\0"))
    }

    fn try_query(&self, arguments: &[&str]) -> Option<String> {
        let output = Command::new(&self.config).args(arguments).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    fn query(&self, arguments: &[&str]) -> String {
        self.try_query(arguments).unwrap_or_else(|| {
            fail(&format!("`{} {}` failed", self.config.display(), arguments.join(" ")))
        })
    }
}

/// Where `scripts/setup` puts what it installs without root.
fn tools() -> Option<PathBuf> {
    let in_home = || Some(Path::new(&env::var_os("HOME")?).join(".local/share/bitparity"));
    env::var_os("BITPARITY_TOOLS").map(PathBuf::from).or_else(in_home)
}

fn fail(message: &str) -> ! {
    eprintln!("error: {message}");
    std::process::exit(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_static_library_and_folder_of_headers_is_watched() {
        let tree = tempfile::tempdir().unwrap();
        let files = [
            "src/llvm/IR/Type.h",
            "generated/llvm/Config/config.h",
            "lib/libLLVMCore.a",
            "lib/libLLVMSupport.a",
        ];
        let script = "case $* in --cppflags) echo -I$PWD/src -I$PWD/generated -DX ;; *static*) echo $PWD/lib/* ;; *) exit 1 ;; esac";
        let make = format!(
            "for f in {}; do mkdir -p ${{f%/*}}; : >$f; done; printf '#!/bin/sh\\ncd %s\\n%s' $PWD '{script}' >config; chmod +x config",
            files.join(" ")
        );
        assert!(
            Command::new("sh").args(["-c", &make]).current_dir(&tree).status().unwrap().success()
        );
        let llvm = Llvm { config: tree.path().join("config") };
        let watched = llvm.watched(llvm.linkage());
        let expected = ["src/llvm", "generated/llvm", files[2], files[3]];
        assert_eq!(watched, expected.map(|path| tree.path().canonicalize().unwrap().join(path)));
    }
}
