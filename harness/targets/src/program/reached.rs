//! The features of the target.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::Features;
use crate::features::features;

features! {
    SameBytes = "written.same-bytes",
    SameMeaning = "written.same-meaning",
    Read = "read",
    ReadThin = "read.thin",
    Upgraded = "written.earlier",
    TextMistake = "mistake.in-text",
    RecordMistake = "mistake.in-record",
    NearMiss = "mistake.near-miss",
    HarmlessMistake = "mistake.harmless";
    "instruction.ret", "instruction.br", "instruction.switch", "instruction.indirectbr",
    "instruction.invoke", "instruction.callbr", "instruction.resume", "instruction.unreachable",
    "instruction.cleanupret", "instruction.catchret", "instruction.catchswitch",
    "instruction.catchpad", "instruction.cleanuppad", "instruction.landingpad", "instruction.fneg",
    "instruction.freeze", "instruction.add", "instruction.sub", "instruction.mul",
    "instruction.udiv", "instruction.sdiv", "instruction.urem", "instruction.srem",
    "instruction.shl", "instruction.lshr", "instruction.ashr", "instruction.and", "instruction.or",
    "instruction.xor", "instruction.fadd", "instruction.fsub", "instruction.fmul",
    "instruction.fdiv", "instruction.frem", "instruction.trunc", "instruction.zext",
    "instruction.sext", "instruction.fptoui", "instruction.fptosi", "instruction.uitofp",
    "instruction.sitofp", "instruction.fptrunc", "instruction.fpext", "instruction.ptrtoint",
    "instruction.ptrtoaddr", "instruction.inttoptr", "instruction.bitcast",
    "instruction.addrspacecast", "instruction.icmp", "instruction.fcmp", "instruction.select",
    "instruction.phi", "instruction.va_arg", "instruction.extractelement",
    "instruction.insertelement", "instruction.shufflevector", "instruction.extractvalue",
    "instruction.insertvalue", "instruction.alloca", "instruction.getelementptr",
    "instruction.load", "instruction.store", "instruction.fence", "instruction.cmpxchg",
    "instruction.atomicrmw", "instruction.call", "instruction.tail", "instruction.musttail",
    "instruction.notail", "instruction.dbg_value", "instruction.dbg_declare",
    "instruction.dbg_assign", "instruction.dbg_label", "node.DIAssignID", "node.DILocation",
    "node.GenericDINode", "node.DISubrange", "node.DIGenericSubrange", "node.DIEnumerator",
    "node.DIBasicType", "node.DIFixedPointType", "node.DIStringType", "node.DIDerivedType",
    "node.DISubrangeType", "node.DICompositeType", "node.DISubroutineType", "node.DIFile",
    "node.DICompileUnit", "node.DISubprogram", "node.DILexicalBlock", "node.DILexicalBlockFile",
    "node.DINamespace", "node.DICommonBlock", "node.DIMacro", "node.DIMacroFile", "node.DIModule",
    "node.DITemplateTypeParameter", "node.DITemplateValueParameter", "node.DIGlobalVariable",
    "node.DILocalVariable", "node.DILabel", "node.DIGlobalVariableExpression",
    "node.DIObjCProperty", "node.DIImportedEntity", "holds.alias", "holds.ifunc", "holds.comdat",
    "holds.assembly", "holds.blockaddress", "holds.ptrauth", "holds.bundle", "holds.target-type",
    "holds.scalable", "holds.coroutine", "holds.statepoint", "holds.convergence",
    "holds.preallocated", "holds.debug-intrinsic",
}

/// The text of each of the last features, in their order.
const HELD: [&str; 14] = [
    " alias ",
    " ifunc ",
    "= comdat ",
    " asm ",
    "blockaddress(",
    "ptrauth (",
    " [ \"",
    "target(\"",
    "<vscale x ",
    "@llvm.coro.",
    "gc.statepoint",
    ".convergence.",
    "call.preallocated",
    "@llvm.dbg.",
];

/// `printed` is LLVM's text of the program.
pub(super) fn count(printed: &str, reached: &mut Features) {
    static WORDS: LazyLock<HashMap<&str, usize>> = LazyLock::new(|| {
        let word =
            |name: &'static str| name.strip_prefix("instruction.").or(name.strip_prefix("node."));
        FEATURES.iter().zip(0..).filter_map(|(name, index)| Some((word(name)?, index))).collect()
    });
    for line in printed.lines().filter(|line| line.starts_with([' ', '!'])).map(str::trim_start) {
        let rest = line
            .split_once(" = ")
            .filter(|_| line.starts_with(['%', '!']))
            .map_or(line, |(_, rest)| rest);
        let word = rest
            .trim_start_matches("distinct ")
            .trim_start_matches(['!', '#'])
            .split([' ', '(', ','])
            .next();
        word.and_then(|word| WORDS.get(word)).into_iter().for_each(|&feature| reached.hit(feature));
    }
    for (words, feature) in HELD.iter().zip(FEATURES.len() - HELD.len()..) {
        if printed.contains(words) {
            reached.hit(feature);
        }
    }
}
