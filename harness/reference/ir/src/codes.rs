//! The numbers and names of LLVM IR's blocks and records.
//!
//! Each row also has its enumerator in LLVM's `LLVMBitCodes.h`, and a test holds the two together.

/// The first bytes of a stream of LLVM IR.
pub const MAGIC: [u8; 4] = *b"BC\xc0\xde";

/// A kind of block.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// Its id.
    pub id: u32,
    /// Its name, as `llvm-bcanalyzer` has it.
    pub name: &'static str,
    /// Its name in LLVM's header.
    pub enumerator: &'static str,
    /// The records that it may hold.
    pub records: &'static [Record],
}

/// A kind of record.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    /// Its code.
    pub code: u32,
    /// Its name, as `llvm-bcanalyzer` has it where that has one.
    pub name: &'static str,
    /// Its name in LLVM's header.
    pub enumerator: &'static str,
}

impl Block {
    /// The block with this id.
    pub fn of(id: u32) -> Option<&'static Self> {
        BLOCKS.iter().find(|block| block.id == id)
    }

    /// Its record with this code.
    pub fn record(&self, code: u32) -> Option<&'static Record> {
        let found = self.records.binary_search_by_key(&code, |record| record.code);
        found.ok().map(|index| &self.records[index])
    }
}

macro_rules! blocks {
    ($($constant:ident = $id:literal $name:literal $enumerator:literal $records:expr;)*) => {
        /// The ids of blocks.
        pub mod block {
            $(#[doc = concat!("`", $enumerator, "`.")] pub const $constant: u32 = $id;)*
        }

        /// Every block, by id.
        pub static BLOCKS: &[Block] =
            &[$(Block { id: $id, name: $name, enumerator: $enumerator, records: $records }),*];
    };
}

macro_rules! records {
    ($($(#[$doc:meta])* $group:ident $prefix:literal {
        $($constant:ident = $code:literal $(as $name:literal)?),* $(,)?
    })*) => {$(
        $(#[$doc])*
        pub mod $group {
            $(
                #[doc = concat!("`", $prefix, stringify!($constant), "`.")]
                pub const $constant: u32 = $code;
            )*

            pub(super) const ALL: &[super::Record] = &[$(super::Record {
                code: $code,
                name: [$($name,)? stringify!($constant)][0],
                enumerator: concat!($prefix, stringify!($constant)),
            }),*];
        }
    )*};
}

/// The one record of a block that takes its code from those of the metadata.
const fn of_metadata(code: u32) -> [Record; 1] {
    [metadata::ALL[code as usize - 1]]
}

blocks! {
    MODULE = 8 "MODULE_BLOCK" "MODULE_BLOCK_ID" module::ALL;
    ATTRIBUTES = 9 "PARAMATTR_BLOCK" "PARAMATTR_BLOCK_ID" attribute::ALL;
    ATTRIBUTE_GROUPS = 10 "PARAMATTR_GROUP_BLOCK_ID" "PARAMATTR_GROUP_BLOCK_ID" attribute_group::ALL;
    CONSTANTS = 11 "CONSTANTS_BLOCK" "CONSTANTS_BLOCK_ID" constant::ALL;
    FUNCTION = 12 "FUNCTION_BLOCK" "FUNCTION_BLOCK_ID" function::ALL;
    IDENTIFICATION = 13 "IDENTIFICATION_BLOCK_ID" "IDENTIFICATION_BLOCK_ID" identification::ALL;
    VALUE_SYMTAB = 14 "VALUE_SYMTAB" "VALUE_SYMTAB_BLOCK_ID" value_symtab::ALL;
    METADATA = 15 "METADATA_BLOCK" "METADATA_BLOCK_ID" metadata::ALL;
    ATTACHMENTS = 16 "METADATA_ATTACHMENT_BLOCK" "METADATA_ATTACHMENT_ID"
        &of_metadata(metadata::ATTACHMENT);
    TYPES = 17 "TYPE_BLOCK_ID" "TYPE_BLOCK_ID_NEW" ty::ALL;
    USE_LIST = 18 "USELIST_BLOCK_ID" "USELIST_BLOCK_ID" use_list::ALL;
    MODULE_STRTAB = 19 "MODULE_STRTAB_BLOCK" "MODULE_STRTAB_BLOCK_ID" module_strtab::ALL;
    SUMMARY = 20 "GLOBALVAL_SUMMARY_BLOCK" "GLOBALVAL_SUMMARY_BLOCK_ID" summary::ALL;
    BUNDLE_TAGS = 21 "OPERAND_BUNDLE_TAGS_BLOCK" "OPERAND_BUNDLE_TAGS_BLOCK_ID" bundle_tag::ALL;
    METADATA_KINDS = 22 "METADATA_KIND_BLOCK" "METADATA_KIND_BLOCK_ID" &of_metadata(metadata::KIND);
    STRTAB = 23 "STRTAB_BLOCK" "STRTAB_BLOCK_ID" strtab::ALL;
    FULL_LTO_SUMMARY = 24 "FULL_LTO_GLOBALVAL_SUMMARY_BLOCK" "FULL_LTO_GLOBALVAL_SUMMARY_BLOCK_ID"
        summary::ALL;
    SYMTAB = 25 "SYMTAB_BLOCK" "SYMTAB_BLOCK_ID" symtab::ALL;
    SYNC_SCOPES = 26 "SYNC_SCOPE_NAMES_BLOCK" "SYNC_SCOPE_NAMES_BLOCK_ID" sync_scope::ALL;
}

records! {
    /// The records of a module.
    module "MODULE_CODE_" {
        VERSION = 1, TRIPLE = 2, DATALAYOUT = 3, ASM = 4, SECTIONNAME = 5, DEPLIB = 6,
        GLOBALVAR = 7, FUNCTION = 8, ALIAS_OLD = 9, GCNAME = 11, COMDAT = 12, VSTOFFSET = 13,
        ALIAS = 14, METADATA_VALUES_UNUSED = 15, SOURCE_FILENAME = 16, HASH = 17, IFUNC = 18,
        GUIDLIST = 20,
    }
    /// The records of attribute lists.
    attribute "PARAMATTR_CODE_" { ENTRY_OLD = 1 as "ENTRY", ENTRY = 2 }
    /// The records of attribute groups.
    attribute_group "PARAMATTR_GRP_CODE_" { ENTRY = 3 }
    /// The records of constants.
    constant "CST_CODE_" {
        SETTYPE = 1, NULL = 2, UNDEF = 3, INTEGER = 4, WIDE_INTEGER = 5, FLOAT = 6, AGGREGATE = 7,
        STRING = 8, CSTRING = 9, CE_BINOP = 10, CE_CAST = 11, CE_GEP_OLD = 12, CE_SELECT = 13,
        CE_EXTRACTELT = 14, CE_INSERTELT = 15, CE_SHUFFLEVEC = 16, CE_CMP = 17, INLINEASM_OLD = 18,
        CE_SHUFVEC_EX = 19, CE_INBOUNDS_GEP = 20, BLOCKADDRESS = 21, DATA = 22, INLINEASM_OLD2 = 23,
        CE_GEP_WITH_INRANGE_INDEX_OLD = 24, CE_UNOP = 25, POISON = 26, DSO_LOCAL_EQUIVALENT = 27,
        INLINEASM_OLD3 = 28, NO_CFI_VALUE = 29, INLINEASM = 30, CE_GEP_WITH_INRANGE = 31,
        CE_GEP = 32, PTRAUTH = 33, PTRAUTH2 = 34, BYTE = 35, WIDE_BYTE = 36,
    }
    /// The records of a function's body.
    function "FUNC_CODE_" {
        DECLAREBLOCKS = 1, INST_BINOP = 2, INST_CAST = 3, INST_GEP_OLD = 4, INST_SELECT = 5,
        INST_EXTRACTELT = 6, INST_INSERTELT = 7, INST_SHUFFLEVEC = 8, INST_CMP = 9, INST_RET = 10,
        INST_BR = 11, INST_SWITCH = 12, INST_INVOKE = 13, INST_UNREACHABLE = 15, INST_PHI = 16,
        INST_ALLOCA = 19, INST_LOAD = 20, INST_VAARG = 23, INST_STORE_OLD = 24,
        INST_EXTRACTVAL = 26, INST_INSERTVAL = 27, INST_CMP2 = 28, INST_VSELECT = 29,
        INST_INBOUNDS_GEP_OLD = 30, INST_INDIRECTBR = 31, DEBUG_LOC_AGAIN = 33, INST_CALL = 34,
        DEBUG_LOC = 35, INST_FENCE = 36, INST_CMPXCHG_OLD = 37, INST_ATOMICRMW_OLD = 38,
        INST_RESUME = 39, INST_LANDINGPAD_OLD = 40, INST_LOADATOMIC = 41, INST_STOREATOMIC_OLD = 42,
        INST_GEP = 43, INST_STORE = 44, INST_STOREATOMIC = 45, INST_CMPXCHG = 46,
        INST_LANDINGPAD = 47, INST_CLEANUPRET = 48, INST_CATCHRET = 49, INST_CATCHPAD = 50,
        INST_CLEANUPPAD = 51, INST_CATCHSWITCH = 52, OPERAND_BUNDLE = 55, INST_UNOP = 56,
        INST_CALLBR = 57, INST_FREEZE = 58, INST_ATOMICRMW = 59, BLOCKADDR_USERS = 60,
        DEBUG_RECORD_VALUE = 61, DEBUG_RECORD_DECLARE = 62, DEBUG_RECORD_ASSIGN = 63,
        DEBUG_RECORD_VALUE_SIMPLE = 64, DEBUG_RECORD_LABEL = 65, DEBUG_RECORD_DECLARE_VALUE = 66,
    }
    /// The records of the identification block.
    identification "IDENTIFICATION_CODE_" { STRING = 1, EPOCH = 2 }
    /// The records of a value symbol table.
    value_symtab "VST_CODE_" {
        ENTRY = 1, BBENTRY = 2, FNENTRY = 3, COMBINED_ENTRY = 5,
    }
    /// The records of metadata, its kinds and its attachments.
    metadata "METADATA_" {
        STRING_OLD = 1, VALUE = 2, NODE = 3, NAME = 4, DISTINCT_NODE = 5, KIND = 6, LOCATION = 7,
        OLD_NODE = 8, OLD_FN_NODE = 9, NAMED_NODE = 10, ATTACHMENT = 11, GENERIC_DEBUG = 12,
        SUBRANGE = 13, ENUMERATOR = 14, BASIC_TYPE = 15, FILE = 16, DERIVED_TYPE = 17,
        COMPOSITE_TYPE = 18, SUBROUTINE_TYPE = 19, COMPILE_UNIT = 20, SUBPROGRAM = 21,
        LEXICAL_BLOCK = 22, LEXICAL_BLOCK_FILE = 23, NAMESPACE = 24, TEMPLATE_TYPE = 25,
        TEMPLATE_VALUE = 26, GLOBAL_VAR = 27, LOCAL_VAR = 28, EXPRESSION = 29, OBJC_PROPERTY = 30,
        IMPORTED_ENTITY = 31, MODULE = 32, MACRO = 33, MACRO_FILE = 34, STRINGS = 35,
        GLOBAL_DECL_ATTACHMENT = 36, GLOBAL_VAR_EXPR = 37, INDEX_OFFSET = 38, INDEX = 39,
        LABEL = 40, STRING_TYPE = 41, COMMON_BLOCK = 44, GENERIC_SUBRANGE = 45, ARG_LIST = 46,
        ASSIGN_ID = 47, SUBRANGE_TYPE = 48, FIXED_POINT_TYPE = 49,
    }
    /// The records of the type table.
    ty "TYPE_CODE_" {
        NUMENTRY = 1, VOID = 2, FLOAT = 3, DOUBLE = 4, LABEL = 5, OPAQUE = 6, INTEGER = 7,
        POINTER = 8, FUNCTION_OLD = 9, HALF = 10, ARRAY = 11, VECTOR = 12, X86_FP80 = 13,
        FP128 = 14, PPC_FP128 = 15, METADATA = 16, X86_MMX = 17, STRUCT_ANON = 18, STRUCT_NAME = 19,
        STRUCT_NAMED = 20, FUNCTION = 21, TOKEN = 22, BFLOAT = 23, X86_AMX = 24,
        OPAQUE_POINTER = 25, TARGET_TYPE = 26, BYTE = 27,
    }
    /// The records of use-list orders.
    use_list "USELIST_CODE_" {
        DEFAULT = 1 as "USELIST_CODE_DEFAULT", BB = 2 as "USELIST_CODE_BB",
    }
    /// The records of a combined index's list of modules.
    module_strtab "MST_CODE_" { ENTRY = 1, HASH = 2 }
    /// The records of a summary.
    summary "FS_" {
        PERMODULE = 1, PERMODULE_PROFILE = 2, PERMODULE_GLOBALVAR_INIT_REFS = 3, COMBINED = 4,
        COMBINED_PROFILE = 5, COMBINED_GLOBALVAR_INIT_REFS = 6, ALIAS = 7, COMBINED_ALIAS = 8,
        COMBINED_ORIGINAL_NAME = 9, VERSION = 10, TYPE_TESTS = 11, TYPE_TEST_ASSUME_VCALLS = 12,
        TYPE_CHECKED_LOAD_VCALLS = 13, TYPE_TEST_ASSUME_CONST_VCALL = 14,
        TYPE_CHECKED_LOAD_CONST_VCALL = 15, VALUE_GUID = 16, CFI_FUNCTION_DEFS = 17,
        CFI_FUNCTION_DECLS = 18, PERMODULE_RELBF = 19, FLAGS = 20, TYPE_ID = 21,
        TYPE_ID_METADATA = 22, PERMODULE_VTABLE_GLOBALVAR_INIT_REFS = 23, BLOCK_COUNT = 24,
        PARAM_ACCESS = 25, PERMODULE_CALLSITE_INFO = 26, PERMODULE_ALLOC_INFO = 27,
        COMBINED_CALLSITE_INFO = 28, COMBINED_ALLOC_INFO = 29, STACK_IDS = 30,
        ALLOC_CONTEXT_IDS = 31, CONTEXT_RADIX_TREE_ARRAY = 32, COMBINED_ALLOC_INFO_NO_CONTEXT = 33,
    }
    /// The records of operand bundles' tags.
    bundle_tag "OPERAND_BUNDLE_" { TAG = 1 as "OPERAND_BUNDLE_TAG" }
    /// The records of the string table.
    strtab "STRTAB_" { BLOB = 1 }
    /// The records of the symbol table.
    symtab "SYMTAB_" { BLOB = 1 }
    /// The records of synchronization scopes.
    sync_scope "SYNC_SCOPE_" { NAME = 1 }
}

/// D150371's target extension type with fields. LLVM 23 later gave its code to the byte type.
pub const TARGET_TYPE_WITH_FIELDS: u32 = ty::BYTE;

/// The records of a module that each define a value.
pub const SYMBOLS: [u32; 5] =
    [module::GLOBALVAR, module::FUNCTION, module::ALIAS_OLD, module::ALIAS, module::IFUNC];
