//! The rules that keep the harness honest and portable.

use std::process::Command;

use serde_json::Value;

use crate::sandbox::{BITPARITY, LINKED, Sandbox, in_checkout, list, text};

#[test]
fn generators_and_oracles_cannot_reach_the_reference() {
    let arguments = ["metadata", "--no-deps", "--format-version=1", "--offline"];
    let output =
        Command::new(env!("CARGO")).args(arguments).current_dir(in_checkout("")).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let packages = list(&metadata["packages"]);
    let lies_in = |package: &Value, folder| text(&package["manifest_path"]).contains(folder);
    let reaches_reference = |start: &Value| {
        let mut reached = vec![start];
        for next in 0.. {
            let Some(&package) = reached.get(next) else { break };
            for dependency in list(&package["dependencies"]) {
                let local = packages.iter().find(|package| package["name"] == dependency["name"]);
                reached.extend(local.filter(|package| !reached.contains(package)));
            }
        }
        reached.iter().any(|package| lies_in(package, "/harness/reference/"))
    };
    let is_independent = |package: &&Value| {
        lies_in(package, "/harness/targets/")
            || lies_in(package, "/harness/smith/")
            || lies_in(package, "/ffi/") && !lies_in(package, "/ffi/bench/")
    };
    let independent: Vec<_> = packages.iter().filter(is_independent).collect();
    assert!(independent.len() >= 3);
    for package in independent {
        assert!(!reaches_reference(package), "{}", package["name"]);
    }
    assert!(reaches_reference(
        packages.iter().find(|package| package["name"] == "bitparity").unwrap()
    ));
}

#[test]
fn no_files_need_each_other() {
    let [script, root] = ["harness/cli/tests/circles.py", ""].map(in_checkout);
    let sandbox = Sandbox::new();
    let circles = |folders: &str| {
        sandbox.shell(&format!("python3 '{}' {folders}", script.display())).expect(0).stdout
    };
    let crates = ["harness/*", "harness/reference/*", "ffi/*", "fuzz"];
    assert_eq!(circles(&crates.map(|one| format!("'{}'/{one}/src", root.display())).join(" ")), "");
    sandbox.write("src/lib.rs", "mod a;\nmod b;\npub use b::B;");
    sandbox.write("src/a.rs", "use crate::{B, other::C};\npub struct A(B);");
    sandbox.write("src/b.rs", "pub struct B(super::a::A);");
    assert!(circles("src").contains("a <- b"));
}

#[test]
fn only_the_worker_links_llvm() {
    let links = |program| {
        Sandbox::new().shell(&format!("ldd '{program}'")).expect(0).stdout.contains("libLLVM")
    };
    assert!(links(LINKED));
    assert!(!links(BITPARITY));
}
