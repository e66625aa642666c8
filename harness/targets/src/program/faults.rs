//! What is wrong in LLVM, or is changed on purpose, by cause.

use super::steps::{PARSES, READS, REFUSES, THINS, UPGRADES, WRITES};

pub(super) struct Fault {
    /// What LLVM does.
    pub(super) name: &'static str,
    /// The signature of a finding starts with one of these.
    pub(super) steps: &'static [&'static str],
    /// And then it, or a frame of its crash, has one of these.
    pub(super) symptoms: &'static [&'static str],
    /// A regular expression that the program's text must have.
    pub(super) trigger: &'static str,
    pub(super) repair: Repair,
}

#[derive(Clone, Copy)]
pub(super) enum Repair {
    /// The trigger is replaced.
    By(&'static str),
    /// The lines that have it are removed.
    Lines,
    /// All that has a number gets a name.
    Names,
    /// Each struct that is defined gets a variable.
    Variables,
}

use Repair::{By, Lines, Names, Variables};

const fn fault(
    name: &'static str,
    steps: &'static [&'static str],
    symptoms: &'static [&'static str],
    trigger: &'static str,
    repair: Repair,
) -> Fault {
    Fault { name, steps, symptoms, trigger, repair }
}

/// The first group is all of a target extension type before this parameter.
macro_rules! in_target_type {
    ($parameter:literal) => {
        concat!(r#"(target\("[^"]*",(?:[^)\n]|\((?:[^()\n]|\([^()\n]*\))*\))*?)"#, $parameter)
    };
}

/// A part of a line whose parentheses are matched, to a depth of four.
macro_rules! matched {
    () => {
        matched!(matched!(matched!(matched!(r"[^()\n]*"))))
    };
    ($inner:expr) => {
        concat!(r#"(?:"[^"\n]*"|[^()"\n]|\("#, $inner, r"\))*")
    };
}

/// The first group is all of a `ptrauth` constant before an operand that starts with these words.
macro_rules! in_ptrauth {
    ($words:literal) => {
        concat!(r"(ptrauth \((?:", matched!(), ", )?ptr )", $words, r"\(", matched!(), r"\)")
    };
}

/// The start of a constant expression of a kind that a later release has removed.
macro_rules! removed_expression {
    () => {
        r"\b(mul|shl|lshr|ashr|or|icmp|select|fptoui|fptosi)( [a-z]+)* \("
    };
}

/// A string that is printed raw may end anywhere, so the parser may say anything.
const ANY: &[&str] = &[""];

const LABEL_IN_BUNDLE: &str = r#"(\[ ".*(?:\(|, ))label %(?:"[^"]*"|[-\w.$]+)([,)])"#;

const TWO_FIXED_POINTS: &str = r"= (!DIFixedPointType\((?s:.*?)= !DIFixedPointType\()";

const KEEPS: &[&str] = &[READS, PARSES];
/// Where the implementation is right, a fault may show only beside it.
const WRITES_TOO: &str = "bytes differ";
const READS_TOO: &str = "the implementation reads LLVM's file";
const PRINTS: &[&str] = &[READS, PARSES, READS_TOO];

/// The first so many faults damage the oracle's memory. Their symptoms change with any repair, and
/// may show in a later question.
pub(super) const ERRORS_OF_MEMORY: usize = 4;

#[rustfmt::skip]
pub(super) static FAULTS: &[Fault] = &[
    fault("frees `token none` twice if metadata holds it", &[WRITES, READS, PARSES, THINS, UPGRADES], &["SIG"],
        r"(metadata |^!.*|!\{.*)token none", By("${1}i1 false")),
    fault("ends the key or the value of an attribute at a zero byte", KEEPS, ANY,
        r#"([^:,=\[] |"=)"[^" ]*\\00[^"]*""#, By(r#"$1"z""#)),
    fault("frees a `ptrauth` constant before another that holds it", &[WRITES, READS, PARSES, THINS, UPGRADES], &["SIG"],
        in_ptrauth!("ptrauth "), By("${1}null")),
    fault("does not free a `ptrauth` constant before its operands", &[WRITES, READS, PARSES, THINS, UPGRADES], &["SIG", "Use still stuck around"],
        in_ptrauth!("(?:inttoptr |blockaddress)"), By("${1}null")),
    fault("crashes on printing a name of metadata that starts past ASCII", &[WRITES, READS, PARSES, READS_TOO], ANY,
        r"((?:^| )!)(\\[89A-F])", By("${1}a$2")),

    // The printer and the parser.
    fault("prints the triple unescaped", PRINTS, ANY,
        r#"(triple = )"[^"]*\\(22|5C|\\)[^"]*""#, By(r#"$1"a""#)),
    fault("prints the name of a garbage collector unescaped", PRINTS, ANY,
        r#"( gc )"[^"]*\\(22|5C|\\)[^"]*""#, By(r#"$1"a""#)),
    fault("prints the key of an attribute unescaped", PRINTS, ANY,
        r#"([^:,=\[] )"[^" ]*\\(22|5C|\\)[^"]*""#, By(r#"$1"a""#)),
    fault("prints a numbered struct in a group of attributes as its address", KEEPS, &["a local name"],
        r"preallocated\(.*%[0-9]", Names),
    fault("prints a numbered struct in a target extension type as its address", KEEPS, &["a local name"],
        in_target_type!("%[0-9]+"), By("${1}i8")),
    fault("prints a named struct in a target extension type with its definition", PRINTS, ANY,
        in_target_type!(r#"%(?:"[^"]*"|[-a-zA-Z$._][-\w$.]*)"#), By("${1}i8")),
    fault("prints a node in an operand bundle as its address", KEEPS, &["a number", "expected number"],
        r#"(\[ ".*metadata !)[0-9]+"#, By(r#"$1"a""#)),
    fault("prints nothing for an unknown encoding of `DW_OP_LLVM_convert`", &[PARSES], &["expected unsigned integer"],
        r"(DW_OP_LLVM_convert, [0-9]+, )[0-9]+", By("${1}DW_ATE_signed")),
    fault("prints an unknown calling convention of DWARF as one character", PRINTS, ANY,
        r"cc: [0-9]+", By("cc: DW_CC_normal")),
    fault("leaves out a label's line of 0, which its parser requires", &[PARSES], &["missing required field 'line'"],
        r"(!DILabel\(.*line: )0\b", By("${1}1")),
    fault("leaves out a label's empty name, which its parser requires", &[PARSES], &["missing required field 'name'"],
        r#"(!DILabel\(.*name: )"""#, By(r#"$1"a""#)),
    fault("leaves out a label's absent file, which its parser requires", &[PARSES], &["missing required field 'file'"],
        r"(!DILabel\(.*file: )null", By(r#"$1!DIFile(filename: "a", directory: "")"#)),
    fault("does not print a struct that only a symbol's metadata holds", PRINTS, ANY,
        r"(!\{|value: |operands: ).*%", Variables),
    fault("drops the other fields of a signed pointer's type if its key is 0", &[WRITES_TOO], &["record code 17"],
        r#"(ptrauth_type(?:, (?:[^p]|p[^t])(?:[^,"]|"[^"]*")*)*, )(?:ptrAuthKey: 0, )?(ptrAuth[^K])"#, By("${1}ptrAuthKey: 1, $2")),
    fault("takes the alignment of a signed pointer's type for its key", &[PARSES, WRITES_TOO], &["ptrAuth", "record code 17"],
        r"(ptrauth_type.*), align: [0-9]+", By("$1")),
    fault("prints a size or an offset of 0 as it prints none", &[PARSES], &[" against "],
        r"\b(size|offset): 0\b", By("$1: 1")),
    fault("takes one function for another in a `blockaddress` if one has no name", &[REFUSES, PARSES], &["undefined value", "blockaddress"],
        r"blockaddress\(@[0-9]|(?s:blockaddress\(.* @[0-9]+\(| @[0-9]+\(.*blockaddress\()", Names),
    fault("leaves out a compile unit's language of 0, which its parser requires", &[PARSES], &["missing required field 'language'"],
        r"language: 0\b", By("language: 1")),
    fault("does not parse the address of a block in its own function's head", &[REFUSES, PARSES], &["cannot take blockaddress"],
        r"^(define .*)blockaddress\([^()]*\)", By("${1}null")),
    fault("adds `inbounds` to a step from the address of a block whose function comes later", &[PARSES], &["nothing against inbounds"],
        r"getelementptr (\(i8, ptr blockaddress\([^()]*\), i[0-9]+ 1\))", By("getelementptr inbounds $1")),
    fault("prints an `x86_fp80` without its integer bit", PRINTS, ANY,
        r"(0xK(?:[1-79A-F]...|.[1-9A-F]..|..[1-9A-F].|...[1-9A-F]))[0-7]", By("${1}C")),
    fault("prints a `ppc_fp128` in decimal where that loses bits", PRINTS, ANY,
        r"(0xM[0-9A-F]{16})0*[1-9A-F][0-9A-F]*", By("${1}0000000000000000")),
    fault("does not parse the payload of a `ppc_fp128` NaN", &[PARSES], &["a number against"],
        r"0xM[7F]FF(0*[1-9A-F])", By("0xM3FF$1")),
    fault("has two zeros of a vector of bytes", &[READS, PARSES, WRITES_TOO, READS_TOO], ANY,
        r"([<(](?:[^<>\n]*, )?b[0-9]+) (?:0|zeroinitializer)\b", By("$1 -1")),
    fault("has two zeros of a vector of floats", &[READS, PARSES, WRITES_TOO, READS_TOO], ANY,
        r"<(?:(?:half|bfloat|float|double|x86_fp80|fp128|ppc_fp128) (?:zeroinitializer|0\.0+(?:e[-+]?[0-9]+)?|f?0x[HRKLM]?0+)(?:, )?)+>", By("zeroinitializer")),
    fault("does not parse an empty line of `module asm` that it has printed", &[PARSES], &["a string against", "module against"],
        r#"^(module asm "(?:[^"]*\\0A)?)\\0A"#, By(r"${1}a\0A")),
    fault("takes string types for one that differ only in their lengths or places", &[WRITES_TOO], &["block 15"],
        r"= (!DIStringType\(.*string(?:Length|Location))", By("= distinct $1")),
    fault("takes fixed-point types for one that differ only in their encodings", &[WRITES_TOO], &["block 15"],
        TWO_FIXED_POINTS, By("= distinct $1")),
    fault("takes composite types for one that differ only in their `enumKind`", &[WRITES_TOO], &["block 15"],
        r"= (!DICompositeType\(.*enumKind)", By("= distinct $1")),
    fault("compares the fractions of fixed-point types whatever their widths", &[WRITES, READS, PARSES, THINS, UPGRADES], &["DIFixedPointType::getImpl", "equal bit widths"],
        TWO_FIXED_POINTS, By("= distinct $1")),
    fault("swaps the getter and the setter of a property", KEEPS, &["!DIObjCProperty"],
        r#", [gs]etter: "[^"]*"|[gs]etter: "[^"]*"(, )?"#, By("")),
    fault("drops the fast-math flags of a `phi` that has an attachment", &[WRITES_TOO], &["record code 16"],
        r"= phi (?:(?:fast|nnan|ninf|nsz|arcp|contract|afn|reassoc) )+(.*, !)", By("= phi $1")),

    // The writer and the reader.
    fault("does not read the attribute `hybrid_patchable`", &[READS], &["Unknown attribute kind"],
        r" hybrid_patchable", By(" cold")),
    fault("drops the attribute `align 4294967296`", &[READS], &["align against", "a number against"],
        r"([^,] align) 4294967296", By("$1 8")),
    fault("cuts the `atomGroup` of a location to 32 bits", &[READS], &["atomGroup", "!DILocation", "metadata"],
        r"atomGroup: [0-9]{10,}", By("atomGroup: 7")),
    fault("makes an instruction's distinct location uniqued", &[READS], &["distinct against", "!DILocation against"],
        r"distinct (!DILocation)", By("$1")),
    fault("reads a label among a call's further arguments as another value", &[READS], ANY,
        r#"(\.\.\.\)(?:[^\[\n]|\[[^ ])*, )label %("[^"]*"|[-\w.$]+)([,)])"#, By("${1}i1 false$3")),
    fault("reads a label in an operand bundle as another value", &[READS], ANY,
        LABEL_IN_BUNDLE, By("${1}i1 false$2")),
    fault("gives `nobuiltin` to each call of a `strictfp` function", &[READS], &["nothing against nobuiltin"],
        r" strictfp", By(" cold")),
    fault("crashes on loading functions lazily that take the addresses of each other's blocks", &[THINS], &["materialize", "getLazyModule"],
        r"blockaddress\([^()]*\)", By("null")),
    fault("crashes on the summary of a module whose source has no name", &[THINS], &["getSummary"],
        r#"source_filename = "(\\00[^"]*)?""#, By(r#"source_filename = "a""#)),
    fault("keeps the last two stack ids of a `callsite` for its own use", &[THINS], &["getSummary"],
        r", !((?:callsite|memprof) (?s:.*)^![0-9]+ = !\{(?:i64 -?[0-9]+, )*i64 -[12][,}])", By(", !a.$1")),
    fault("throws on writing an exported symbol for MinGW whose name is only the byte 1", &[WRITES], &["foreign exceptions"],
        r#"@"\\01""#, By(r#"@"\01.only""#)),

    // Assertions.
    fault("asserts that only a terminator names a label", &[WRITES], &["non-terminator"],
        LABEL_IN_BUNDLE, By("${1}i1 false$2")),
    fault("asserts on a flag of a node that is past the last one", &[WRITES], &["Enum value too large"],
        r"flags: 2147483648", By("flags: 0")),
    fault("takes the specification of a composite type for a derived type", &[WRITES, READS, PARSES], &["cast_if_present"],
        r"(, )?specification: ![0-9]+", By("")),

    // Upgrades that hit new files too.
    fault("upgrades `strictfp` on a call to `nobuiltin`", &[READS], &["strictfp against"],
        r" strictfp", By(" cold")),
    fault("upgrades the attribute `no-frame-pointer-elim`", &[READS], &["a string against"],
        r#""no-frame-pointer-elim""#, By(r#""a""#)),
    fault("upgrades the attribute `null-pointer-is-valid`", &[READS], &["a string against"],
        r#""null-pointer-is-valid""#, By(r#""a""#)),
    fault("upgrades the attribute `implicit-section-name`", &[READS], &["a string against"],
        r#""implicit-section-name""#, By(r#""a""#)),
    fault("upgrades the attribute `denormal-fp-math`", &[READS], &["a string against"],
        r#""denormal-fp-math"#, By(r#""a"#)),
    fault("upgrades bit 21 of a subprogram's flags", &[READS], &["!DISubprogram"],
        r"flags: 2097152", By("flags: 0")),

    // What a later release makes of a file.
    fault("reads an earlier `memory` as one that leaves the target's memory alone", &[UPGRADES], &["against target_mem"],
        r" memory\([^)]*\)", By(" nofree")),
    fault("drops the annotations of a derived type from before LLVM 19", &[UPGRADES], &["!DIDerivedType annotations"],
        r#"(!DIDerivedType\(.*), annotations: (?:![0-9]+|!\{\}|!\{!\{(?:[^"}]|"[^"]*")*\}\})"#, By("$1")),
    fault("parses a scalable splat as `poison` that earlier releases write as `undef`", &[UPGRADES], &["poison against undef"],
        r"splat \(([^(),]|\([0-9]+\))+ (poison|(inttoptr|getelementptr|addrspacecast) \(([^()]|\([0-9]+\))* poison([^()]|\([0-9]+\))*\))\)", By("undef")),
    fault("keeps a file's empty source that earlier releases drop", &[UPGRADES], &["source against nothing"],
        r#"source: """#, By(r#"source: "a""#)),
    fault("keeps an empty line of `module asm` that earlier releases drop", &[UPGRADES], &["a string against", "module against"],
        r#"^(module asm "(?:[^"]*\\0A)?)""#, By(r#"${1}a""#)),
    fault("refuses a `catchpad` whose argument is neither a constant nor an `alloca`", &[UPGRADES], &["must be alloca or constant"],
        r"(catchpad within [^\[\n]*)\[.*%.*\]", By("$1[]")),
    fault("treats the types of DirectX as tokens", &[UPGRADES], &["token"],
        r#"target\("dx\."#, By(r#"target("spirv.x"#)),
    fault("refuses a label as an argument", &[UPGRADES], &["Invalid function argument type"],
        r#"((?:call|declare) .*(?:\(|, ))label( %(?:"[^"]*"|[-\w.$]+))?[,)]"#, Lines),
    fault("refuses an opaque struct as an argument", &[UPGRADES], &["Invalid function argument type"],
        r"= type opaque", By("= type {}")),
    fault("refuses a removed kind of expression where no instruction can stand for it", &[UPGRADES], &["unsupported constant expression", "Invalid catchpad", "Invalid record"],
        removed_expression!(), Lines),
    fault("leaves a `phi` two entries for the one edge that it makes for a removed kind of expression", &[UPGRADES], &["PHINode should have one entry"],
        concat!("= phi .*", removed_expression!()), Lines),
    fault("does not upgrade `llvm.coro.end` to the form with no result", &[UPGRADES], &["void value", "incorrect return type", "return type expected void"],
        r"@llvm\.coro\.end\(", Lines),
    fault("asserts on upgrading an `llvm.coro.end` that has a result", &[UPGRADES, WRITES], &["UpgradeIntrinsicCall"],
        r"call i1 @llvm\.coro\.end\(", Lines),
    // These come last, since `null` takes the place of a symbol whose line is removed.
    fault("crashes on the summary of an alias that leads to no symbol", &[THINS], &["buildModuleSummaryIndex"],
        r#"^@(?:"[^"]*"|[-\w.$]+) = [a-z_() ]*alias (?:"[^"\n]*"|[^@"\n])*$"#, Lines),
    fault("takes a null pointer in `callees` for a function when it makes a summary", &[THINS], &["buildModuleSummaryIndex"],
        r", !callees !\{[^}\n]*[r)] null[^}\n]*\}", By("")),
];
