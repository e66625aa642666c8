//! The names of blocks and records: a file's own from its BLOCKINFO, or else those of LLVM IR.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use bitparity_bitstream::{BLOCKINFO, BlockInfo, Place};

/// Blocks 8 and up, each with its records from code 1, as `llvm-bcanalyzer` names them where it
/// does. A code with no name is `-`.
const IR: [(&str, &str); 19] = [
    (
        "MODULE_BLOCK",
        "VERSION TRIPLE DATALAYOUT ASM SECTIONNAME DEPLIB GLOBALVAR FUNCTION ALIAS_OLD - GCNAME \
        COMDAT VSTOFFSET ALIAS METADATA_VALUES_UNUSED SOURCE_FILENAME HASH IFUNC",
    ),
    ("PARAMATTR_BLOCK", "ENTRY ENTRY"),
    ("PARAMATTR_GROUP_BLOCK_ID", "- - ENTRY"),
    (
        "CONSTANTS_BLOCK",
        "SETTYPE NULL UNDEF INTEGER WIDE_INTEGER FLOAT AGGREGATE STRING CSTRING CE_BINOP CE_CAST \
        CE_GEP_OLD CE_SELECT CE_EXTRACTELT CE_INSERTELT CE_SHUFFLEVEC CE_CMP INLINEASM_OLD \
        CE_SHUFVEC_EX CE_INBOUNDS_GEP BLOCKADDRESS DATA INLINEASM_OLD2 \
        CE_GEP_WITH_INRANGE_INDEX_OLD CE_UNOP POISON DSO_LOCAL_EQUIVALENT INLINEASM_OLD3 \
        NO_CFI_VALUE INLINEASM CE_GEP_WITH_INRANGE CE_GEP PTRAUTH PTRAUTH2",
    ),
    (
        "FUNCTION_BLOCK",
        "DECLAREBLOCKS INST_BINOP INST_CAST INST_GEP_OLD INST_SELECT INST_EXTRACTELT \
        INST_INSERTELT INST_SHUFFLEVEC INST_CMP INST_RET INST_BR INST_SWITCH INST_INVOKE - \
        INST_UNREACHABLE INST_PHI - - INST_ALLOCA INST_LOAD - - INST_VAARG INST_STORE_OLD - \
        INST_EXTRACTVAL INST_INSERTVAL INST_CMP2 INST_VSELECT INST_INBOUNDS_GEP_OLD \
        INST_INDIRECTBR - DEBUG_LOC_AGAIN INST_CALL DEBUG_LOC INST_FENCE INST_CMPXCHG_OLD \
        INST_ATOMICRMW_OLD INST_RESUME INST_LANDINGPAD_OLD INST_LOADATOMIC INST_STOREATOMIC_OLD \
        INST_GEP INST_STORE INST_STOREATOMIC INST_CMPXCHG INST_LANDINGPAD INST_CLEANUPRET \
        INST_CATCHRET INST_CATCHPAD INST_CLEANUPPAD INST_CATCHSWITCH - - OPERAND_BUNDLE \
        INST_UNOP INST_CALLBR INST_FREEZE INST_ATOMICRMW BLOCKADDR_USERS DEBUG_RECORD_VALUE \
        DEBUG_RECORD_DECLARE DEBUG_RECORD_ASSIGN DEBUG_RECORD_VALUE_SIMPLE DEBUG_RECORD_LABEL \
        DEBUG_RECORD_DECLARE_VALUE",
    ),
    ("IDENTIFICATION_BLOCK_ID", "STRING EPOCH"),
    ("VALUE_SYMTAB", "ENTRY BBENTRY FNENTRY - COMBINED_ENTRY"),
    (
        "METADATA_BLOCK",
        "STRING_OLD VALUE NODE NAME DISTINCT_NODE KIND LOCATION OLD_NODE OLD_FN_NODE NAMED_NODE \
        ATTACHMENT GENERIC_DEBUG SUBRANGE ENUMERATOR BASIC_TYPE FILE DERIVED_TYPE COMPOSITE_TYPE \
        SUBROUTINE_TYPE COMPILE_UNIT SUBPROGRAM LEXICAL_BLOCK LEXICAL_BLOCK_FILE NAMESPACE \
        TEMPLATE_TYPE TEMPLATE_VALUE GLOBAL_VAR LOCAL_VAR EXPRESSION OBJC_PROPERTY \
        IMPORTED_ENTITY MODULE MACRO MACRO_FILE STRINGS GLOBAL_DECL_ATTACHMENT GLOBAL_VAR_EXPR \
        INDEX_OFFSET INDEX LABEL STRING_TYPE - - COMMON_BLOCK GENERIC_SUBRANGE ARG_LIST \
        ASSIGN_ID SUBRANGE_TYPE FIXED_POINT_TYPE",
    ),
    ("METADATA_ATTACHMENT_BLOCK", "- - - - - - - - - - ATTACHMENT"),
    (
        "TYPE_BLOCK_ID",
        "NUMENTRY VOID FLOAT DOUBLE LABEL OPAQUE INTEGER POINTER FUNCTION_OLD HALF ARRAY VECTOR \
        X86_FP80 FP128 PPC_FP128 METADATA X86_MMX STRUCT_ANON STRUCT_NAME STRUCT_NAMED FUNCTION \
        TOKEN BFLOAT X86_AMX OPAQUE_POINTER TARGET_TYPE BYTE",
    ),
    ("USELIST_BLOCK_ID", "USELIST_CODE_DEFAULT USELIST_CODE_BB"),
    ("MODULE_STRTAB_BLOCK", "ENTRY HASH"),
    ("GLOBALVAL_SUMMARY_BLOCK", SUMMARY),
    ("OPERAND_BUNDLE_TAGS_BLOCK", "OPERAND_BUNDLE_TAG"),
    ("METADATA_KIND_BLOCK", "- - - - - KIND"),
    ("STRTAB_BLOCK", "BLOB"),
    ("FULL_LTO_GLOBALVAL_SUMMARY_BLOCK", SUMMARY),
    ("SYMTAB_BLOCK", "BLOB"),
    ("SYNC_SCOPE_NAMES_BLOCK", "NAME"),
];

const SUMMARY: &str = "PERMODULE PERMODULE_PROFILE PERMODULE_GLOBALVAR_INIT_REFS COMBINED COMBINED_PROFILE \
        COMBINED_GLOBALVAR_INIT_REFS ALIAS COMBINED_ALIAS COMBINED_ORIGINAL_NAME VERSION \
        TYPE_TESTS TYPE_TEST_ASSUME_VCALLS TYPE_CHECKED_LOAD_VCALLS TYPE_TEST_ASSUME_CONST_VCALL \
        TYPE_CHECKED_LOAD_CONST_VCALL VALUE_GUID CFI_FUNCTION_DEFS CFI_FUNCTION_DECLS \
        PERMODULE_RELBF FLAGS TYPE_ID TYPE_ID_METADATA PERMODULE_VTABLE_GLOBALVAR_INIT_REFS \
        BLOCK_COUNT PARAM_ACCESS PERMODULE_CALLSITE_INFO PERMODULE_ALLOC_INFO \
        COMBINED_CALLSITE_INFO COMBINED_ALLOC_INFO STACK_IDS ALLOC_CONTEXT_IDS \
        CONTEXT_RADIX_TREE_ARRAY COMBINED_ALLOC_INFO_NO_CONTEXT";

static RECORDS: LazyLock<[Vec<&str>; IR.len()]> =
    LazyLock::new(|| IR.map(|(_, records)| records.split(' ').collect()));

/// The names in force at one point of a file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    is_ir: bool,
    blocks: BTreeMap<u32, String>,
    records: BTreeMap<(u32, u32), String>,
}

impl Names {
    pub(crate) fn new(magic: [u8; 4]) -> Self {
        Self { is_ir: magic == crate::ir::MAGIC, ..Self::default() }
    }

    /// Takes the names of a BLOCKINFO that has just ended.
    pub(crate) fn learn(&mut self, infos: &BTreeMap<u32, BlockInfo>) {
        let named = infos.iter().filter(|(_, info)| !info.name().is_empty());
        self.blocks = named.map(|(&block, info)| (block, shown(info.name()))).collect();
        let records = infos.iter().flat_map(|(&block, info)| {
            info.record_names().map(move |(code, name)| ((block, code), shown(name)))
        });
        self.records = records.collect();
    }

    fn ir_index(&self, block: u32) -> Option<usize> {
        (block.checked_sub(8).map(|index| index as usize))
            .filter(|&index| self.is_ir && index < IR.len())
    }

    pub(crate) fn block(&self, block: u32) -> Option<&str> {
        let own = self.blocks.get(&block).map(String::as_str);
        own.or((block == BLOCKINFO).then_some("BLOCKINFO"))
            .or_else(|| Some(IR[self.ir_index(block)?].0))
    }

    pub(crate) fn record(&self, block: u32, code: u32) -> Option<&str> {
        self.records.get(&(block, code)).map(String::as_str).or_else(|| {
            let names = match block {
                BLOCKINFO => &["SETBID", "BLOCKNAME", "SETRECORDNAME"][..],
                _ => &RECORDS[self.ir_index(block)?],
            };
            names.get(code.checked_sub(1)? as usize).copied().filter(|&name| name != "-")
        })
    }

    /// A place, with the name of its innermost block.
    pub(crate) fn place(&self, place: &Place) -> String {
        match place.blocks.last().and_then(|&block| self.block(block)) {
            Some(name) => format!("{place} of {name}"),
            None => place.to_string(),
        }
    }
}

/// A name from a file, safe to print and short enough to print on every line.
pub(crate) fn shown(name: &[u8]) -> String {
    name[..name.len().min(80)].escape_ascii().to_string()
}
