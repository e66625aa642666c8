//! The parts of LLVM that are measured, and which functions belong to each.
//!
//! A linker keeps the functions of a source file together. So a few whose names or files tell their
//! component mark runs of addresses, and the nameless ones in those runs belong to it too.

use bitparity_image::{Binding, Function};

pub(crate) struct Component {
    pub(crate) name: &'static str,
    /// Its source files, without `.cpp`.
    files: &'static str,
    /// Its classes and functions in LLVM's namespace, and those of the C API.
    marks: &'static str,
}

pub(crate) const COMPONENTS: [Component; 4] = [
    Component {
        name: "reader",
        files: "BitcodeAnalyzer BitReader BitcodeReader BitstreamReader MetadataLoader ValueList",
        marks: "BitcodeAnalyzer LLVMParseBitcode LLVMParseBitcodeInContext LLVMGetBitcodeModule2 \
            errorToErrorCodeAndEmitErrors BitcodeModule getBitcodeFileContents parseBitcodeFile \
            getModuleSummaryIndexForFile MetadataLoader BitcodeReaderValueList BitstreamCursor",
    },
    Component {
        name: "writer",
        files: "BitWriter BitcodeWriter BitcodeWriterPass ValueEnumerator",
        marks: "LLVMWriteBitcodeToFile LLVMWriteBitcodeToMemoryBuffer BitcodeWriter \
            WriteBitcodeToFile embedBitcodeInModule BitcodeWriterPass ValueEnumerator",
    },
    Component {
        name: "verifier",
        files: "Verifier",
        marks: "verifyFunction verifyModule VerifierSupport TBAAVerifier VerifierAnalysis \
            VerifierPass createVerifierPass initializeVerifierLegacyPassPass",
    },
    Component {
        name: "parser",
        files: "AsmParserContext LLLexer LLParser Parser",
        marks: "AsmParserContext LLLexer LLParser parseAssemblyInto parseAssembly \
            parseTypeAtBeginning parseDIExpressionBodyAtBeginning",
    },
];

/// A run does not go on past more exported functions than this that are not marks.
const MAX_STRANGERS: usize = 24;

/// What a function's symbol says of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    /// It is of the component with this index.
    Of(usize),
    /// It is of another source file, or has run before any breakpoint is set.
    Foreign,
    /// It is exported, and not among the marks.
    Stranger,
    /// Nothing, or it has no symbol.
    Silent,
}

impl Sign {
    pub(crate) fn of(function: &Function<'_>, is_stripped: bool) -> Self {
        let find = |list: fn(&Component) -> &str, word: &str| {
            COMPONENTS.iter().position(|one| list(one).split(' ').any(|listed| listed == word))
        };
        let marked = || find(|one| one.marks, outermost(function.name)).map(Self::Of);
        match function.binding {
            _ if function.name.starts_with("_GLOBAL__") => Self::Foreign,
            Binding::File(file) => {
                find(|one| one.files, file.trim_end_matches(".cpp")).map_or(Self::Foreign, Self::Of)
            }
            Binding::Global => marked().unwrap_or(Self::Stranger),
            // An inline function may lie among another file's, and a stripped library does not show it.
            Binding::Other if is_stripped => Self::Silent,
            Binding::Other => marked().unwrap_or(Self::Silent),
        }
    }
}

/// The first name inside `llvm::` of a mangled name; any other name whole.
fn outermost(name: &str) -> &str {
    let inside = name.strip_prefix("_ZN4llvm").or_else(|| name.strip_prefix("_ZNK4llvm"));
    let first = inside.and_then(|inside| {
        let (length, rest) = inside.split_at(inside.find(|c: char| !c.is_ascii_digit())?);
        rest.get(..length.parse().ok()?)
    });
    first.unwrap_or(name)
}

/// The component of each function, given their signs in the order of their addresses.
pub(crate) fn owners(signs: &[Sign], is_stripped: bool) -> Vec<Option<usize>> {
    let mut owners = vec![None; signs.len()];
    for (at, &sign) in signs.iter().enumerate() {
        let Sign::Of(component) = sign else { continue };
        let (after, mut strangers) = (&signs[at + 1..], 0);
        let gap = after.iter().position(|&next| {
            strangers += usize::from(next == Sign::Stranger);
            strangers > MAX_STRANGERS || matches!(next, Sign::Of(_) | Sign::Foreign)
        });
        let followers = match gap {
            Some(gap) if after[gap] == sign => gap,
            // A file's own functions follow its last exported one, and here they have no symbols.
            _ if is_stripped => after.iter().take_while(|&&next| next == Sign::Silent).count(),
            _ => 0,
        };
        owners[at..=at + followers].fill(Some(component));
    }
    owners
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A digit is a mark, `f` foreign, `x` a stranger and `.` silent; in the result `-` is nobody's.
    fn owned(signs: &str, is_stripped: bool) -> String {
        let sign = |c: char| match c {
            'f' => Sign::Foreign,
            'x' => Sign::Stranger,
            '.' => Sign::Silent,
            digit => Sign::Of(digit as usize - '0' as usize),
        };
        let owners = owners(&signs.chars().map(sign).collect::<Vec<_>>(), is_stripped);
        owners.iter().map(|owner| owner.map_or("-".into(), |one| one.to_string())).collect()
    }

    #[test]
    fn a_run_goes_from_mark_to_mark_and_stops_at_other_code() {
        assert_eq!(owned("x.0.x0..1.x.", true), "--00000011--");
        assert_eq!(owned(".0.x0..f.0.1", false), "-0000----0-1");
        let far = "x".repeat(MAX_STRANGERS + 1);
        assert_eq!(owned(&format!("2{far}2"), true), format!("2{}2", far.replace('x', "-")));
    }

    #[test]
    fn a_mark_is_a_whole_name() {
        let sign =
            |name, binding| Sign::of(&Function { name, address: 0, size: 1, binding }, false);
        assert_eq!(sign("_ZNK4llvm7LLLexer5ErrorEv", Binding::Global), Sign::Of(3));
        assert_eq!(sign("_ZN4llvm19MachineVerifierPass3runEv", Binding::Global), Sign::Stranger);
        assert_eq!(sign("_ZL5checkv", Binding::File("Verifier.cpp")), Sign::Of(2));
        assert_eq!(sign("_ZL5checkv", Binding::File("MachineVerifier.cpp")), Sign::Foreign);
    }
}
