//! A module is the same, and has the same errors, however many threads read and verify it.

use std::num::NonZero;

use bitparity_ir::Release;
use bitparity_ir::bitcode::{self, Form, ReadOptions};
use bitparity_ir::text;

use crate::sandbox::{Sandbox, in_checkout, list};

/// Its text and the file that it is written as, or the error.
fn read(file: &[u8], threads: usize) -> Result<(String, Option<Vec<u8>>), String> {
    let options = ReadOptions { threads: NonZero::new(threads), ..ReadOptions::default() };
    let module = &bitcode::read(file, options).map_err(|error| error.to_string())?[0].module;
    let text = text::print(module).map_err(|error| error.to_string())?;
    Ok((text, bitcode::write(module, &module.release().into(), Form::Stock).ok()))
}

#[test]
fn files_of_clang_read_alike_whole_and_with_any_bit_flipped() {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    let source = in_checkout("harness/cli/tests/data/programs/classes.cpp");
    let clang = crate::sandbox::tool_path("clang++");
    sandbox
        .shell(&format!("'{clang}' -std=c++20 -g -O1 -c -emit-llvm '{}' -o a.bc", source.display()))
        .expect(0);
    let file = std::fs::read(sandbox.path("a.bc")).unwrap();
    assert!(read(&file, 1).unwrap().0.matches("define ").count() > 4);
    let mut refused = 0;
    for flips in (0..300).map(|round| usize::from(round > 8)) {
        let mut file = file.clone();
        for bit in std::iter::repeat_with(|| random.usize(file.len() * 4..file.len() * 8))
            .take(flips)
            .collect::<Vec<_>>()
        {
            file[bit / 8] ^= 1 << (bit % 8);
        }
        let alone = read(&file, 1);
        refused += usize::from(alone.is_err());
        assert_eq!(read(&file, random.usize(2..9)), alone);
    }
    assert!((30..270).contains(&refused), "{refused}");
}

#[test]
fn each_error_of_a_large_module_is_found_wherever_it_lies() {
    let function = |index: usize| {
        let adds: String =
            (1..60).map(|at| format!("%v{at} = add i64 %v{}, {}\n", at - 1, index * at)).collect();
        let early = if [0, 1700, 3999].contains(&index) { "%early = add i64 %v9, 1\n" } else { "" };
        format!("define i64 @f{index}(i64 %v0) {{\n{early}{adds}ret i64 %v59\n}}\n")
    };
    let module =
        text::parse(&(0..4000).map(function).collect::<String>(), "", Release::default()).unwrap();
    let file = bitcode::write(&module, &module.release().into(), Form::Stock).unwrap();
    assert!(file.len() > 1 << 20);
    let sandbox = Sandbox::linked_only();
    sandbox.write("large.bc", file);
    let report = sandbox.run("check --no-llvm --json large.bc").expect(1).json();
    let problems = list(&report["problems"]).iter().map(|problem| problem.to_string());
    let named: Vec<_> = problems
        .zip(["f0", "f1700", "f3999", "none"])
        .map(|(problem, name)| problem.contains(name))
        .collect();
    assert_eq!(named, [true; 3], "{report}");
    assert_eq!(
        sandbox.shell("taskset -c 0 $B check --no-llvm --json large.bc").expect(1).json(),
        report
    );
}
