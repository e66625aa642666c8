//! The files and commands with which the tools of LLVM and of SPIR-V show a case.

use bitparity_protocol::Due::{Setup, Success, Survival, Verdict};
use bitparity_protocol::{Finding, Kind, Outcome, Reproducer, Step};

use super::calls::{Answer, Spirv};
use super::dialect::{Ask, Dialect};
use super::rules::Rules;
use crate::recipes::NOT_WRONG;

/// Both modules are cut down to the lines that have a word of `words.txt`, and their ids are masked.
const SAME_INSTRUCTIONS: [Step; 2] = [
    Step(
        Setup,
        "for name in expected output; do spirv-dis --raw-id --no-indent $name.spv | grep -w -F -f words.txt | \
         sed -E 's/%[0-9]+/%/g' | sort >$name.txt; done",
    ),
    Step(Success, "diff expected.txt output.txt"),
];

fn validate(rules: Rules) -> Step {
    Step(
        Success,
        match rules {
            Rules::Universal => "spirv-val output.spv",
            Rules::Vulkan => "spirv-val --target-env vulkan1.3 output.spv",
            Rules::VulkanScalar => {
                "spirv-val --target-env vulkan1.3 --scalar-block-layout output.spv"
            }
            Rules::VulkanScalarRelaxed => {
                "spirv-val --target-env vulkan1.3 --scalar-block-layout --relax-logical-pointer output.spv"
            }
        },
    )
}

/// The input, and the commands that make `output.spv` of it.
fn compilation(case: &Spirv) -> (Reproducer, Vec<&'static str>, Rules) {
    let files = Reproducer::default();
    match case {
        Spirv::Unit(unit) if unit.extensions.is_empty() => (
            files.with("input.ll", unit.text()),
            vec!["llc -O0 -filetype=obj input.ll -o output.spv"],
            unit.rules(),
        ),
        Spirv::Unit(unit) => (
            files
                .with("input.ll", unit.text())
                .with("options", format!("-spirv-ext={}\n", unit.extension_list())),
            vec!["llc -O0 @options -filetype=obj input.ll -o output.spv"],
            unit.rules(),
        ),
        Spirv::Dialect(dialect) if dialect.ask == Ask::LayOut => (
            files.with("input.mlir", dialect.module(&[Dialect::buffer(&dialect.types[0])])),
            vec![
                "mlir-opt --decorate-spirv-composite-type-layout input.mlir -o laid-out.mlir",
                "sed -n '/^  spirv.module/,/^  }/p' laid-out.mlir | tee module.mlir",
                "mlir-translate --no-implicit-module --serialize-spirv module.mlir -o output.spv",
            ],
            dialect.rules(),
        ),
        Spirv::Dialect(dialect) => (
            files.with("input.mlir", dialect.module(&dialect.types)),
            vec!["mlir-translate --no-implicit-module --serialize-spirv input.mlir -o output.spv"],
            dialect.rules(),
        ),
    }
}

/// For a finding in the module that a case is lowered to. `ours` is the other side's answer.
pub(super) fn of_module(case: &Spirv, ours: &Answer, finding: &Finding) -> Reproducer {
    let (mut reproducer, commands, rules) = compilation(case);
    let due = if finding.refuser.is_some() { Verdict } else { Survival };
    let mut recipe: Vec<_> = commands.into_iter().map(|command| Step(due, command)).collect();
    match ours.module.as_ref().and_then(Outcome::accepted) {
        _ if finding.refuser.is_some() || finding.kind == Kind::Crash => {}
        // The message is the validator's.
        _ if !finding.message.is_empty() => recipe.push(validate(rules)),
        Some(module) => {
            reproducer =
                reproducer.with("expected.spv", &module[..]).with("words.txt", words(finding));
            recipe.extend(SAME_INSTRUCTIONS);
        }
        None => {}
    }
    Reproducer { recipes: vec![recipe], ..reproducer }
}

/// The opcodes, capabilities and decorations that a finding names, one on each line.
fn words(finding: &Finding) -> String {
    let names = |text: &str| {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let is_name =
            |word: &&str| word.starts_with(char::is_uppercase) && !["LLVM", "MLIR"].contains(word);
        words
            .filter(is_name)
            .map(|word| {
                if word.starts_with("Op") {
                    format!("{word}\n")
                } else {
                    format!("{word}\nOp{word}\n")
                }
            })
            .collect::<String>()
    };
    Some(names(&finding.summary))
        .filter(|found| !found.is_empty())
        .unwrap_or_else(|| finding.sides.iter().flatten().map(|side| names(side)).collect())
}

/// For a finding in how MLIR parses and prints types. `wrong` is its text for the first that differs.
pub(super) fn of_types(dialect: &Dialect, wrong: Option<&str>) -> Reproducer {
    let reproducer = match wrong {
        Some(wrong) => {
            Reproducer::by([&[Step(Survival, "mlir-opt input.mlir -o output.txt"), NOT_WRONG]])
                .with("wrong.txt", format!("{wrong}\n"))
        }
        None => Reproducer::by([&[Step(Verdict, "mlir-opt input.mlir")]]),
    };
    reproducer.with("input.mlir", format!("func.func private @f({})\n", dialect.types.join(", ")))
}
