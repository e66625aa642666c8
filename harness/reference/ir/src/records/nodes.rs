//! The nodes of metadata. Each has its fields in the order of its text.

use super::fields::Style::*;
use super::fields::{Field, Style, field};
use crate::codes::metadata as code;
use crate::release::OLDEST;

const TAG: Style = Word("tag");
const FLAGS: Style = Flags("flag");
const ENCODING: Style = Word("encoding");
const LANGUAGE: Style = Word("language");
/// The flag that a subprogram has if its text gives none.
pub(crate) const DEFINITION: u64 = 8;
const VERSIONED: u64 = 1 << 63;
const ALL: u64 = u64::MAX;
/// Of the tags of a derived type, only that of a signed pointer has this bit.
const VENDOR_TAG: u64 = 0x4000;

/// The operation of a `DIExpression` that is a signed constant.
pub(crate) const DW_OP_CONSTS: u64 = 0x11;

/// A layout that records had before LLVM 16: whether a record has it, and the column of each operand
/// after the header. 0 is one that is not kept.
pub(crate) type Older = (fn(&[u64]) -> bool, &'static [u8]);

pub(super) struct Row {
    pub(super) code: u32,
    pub(super) fields: &'static [Field],
    /// The bits of the header that say which layout the record has.
    pub(super) version: u64,
    /// One more, which says that sizes are operands.
    pub(super) sizes_bit: u64,
    pub(super) first: u32,
    pub(super) older: &'static [Older],
}

const fn row(code: u32, version: u64, fields: &'static [Field]) -> Row {
    Row { code, fields, version, sizes_bit: 0, first: OLDEST, older: &[] }
}

impl Row {
    const fn sized(self, sizes_bit: u64) -> Self {
        Self { sizes_bit, ..self }
    }

    const fn since(self, first: u32) -> Self {
        Self { first, ..self }
    }

    const fn older(self, older: &'static [Older]) -> Self {
        Self { older, ..self }
    }
}

macro_rules! nodes {
    ($($name:ident = $word:literal, $row:expr;)*) => {
        /// The kinds of node.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum NodeKind {
            $(#[doc = concat!("`!", $word, "`.")] $name,)*
        }

        pub(super) static ROWS: &[Row] = &[$($row),*];

        impl NodeKind {
            /// All of them.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// Its word in the text, after the `!`.
            pub fn word(self) -> &'static str {
                [$($word),*][self as usize]
            }
        }
    };
}

nodes! {
    Tuple = "{}", row(code::NODE, 0, &[]);
    Expression = "DIExpression", row(code::EXPRESSION, 3 << 1, &[]);
    AssignId = "DIAssignID", row(code::ASSIGN_ID, 0, &[]);
    Location = "DILocation", row(code::LOCATION, 0, &[
        field("line", 1, Unsigned).always(),
        field("column", 2, Unsigned).bits(0, 16),
        field("scope", 3, Scope(0)).always().needed(),
        field("inlinedAt", 4, Operand(1)),
        field("isImplicitCode", 5, Bool),
        field("atomGroup", 6, Unsigned).bits(0, 61).since(21),
        field("atomRank", 7, Unsigned).bits(0, 3).since(21),
    ]);
    Generic = "GenericDINode", row(code::GENERIC_DEBUG, 0, &[
        field("tag", 1, TAG).bits(0, 16).always().given(),
        field("", 2, Unsigned).never(),
        field("header", 0, GenericHeader),
        field("operands", 0, GenericOperands),
    ]);
    Subrange = "DISubrange", row(code::SUBRANGE, 2 << 1, &[
        field("count", 1, Bound(0)).filled(),
        field("count", 32, Signed).always().only(0, 6, false).old(),
        field("lowerBound", 2, Bound(1)),
        field("lowerBound", 33, Rotated).old(),
        field("upperBound", 3, Bound(2)),
        field("stride", 4, Bound(3)),
    ]).older(&[(|record| record[0] >> 1 == 0, &[32, 33]), (|record| record[0] >> 1 == 1, &[1, 33])]);
    GenericSubrange = "DIGenericSubrange", row(code::GENERIC_SUBRANGE, 0, &[
        field("count", 1, ExpressionBound(0)),
        field("lowerBound", 2, ExpressionBound(1)),
        field("upperBound", 3, ExpressionBound(2)),
        field("stride", 4, ExpressionBound(3)),
    ]);
    Enumerator = "DIEnumerator", row(code::ENUMERATOR, 4, &[
        field("", 1, Width(3)).never(),
        field("name", 2, String(0)).always().given(),
        field("value", 3, Words).always().only(0, 4, true).given(),
        field("value", 32, Rotated).always().only(0, 4, false).old(),
        field("isUnsigned", 0, Bool).bits(1, 1),
    ]).older(&[(|record| record[0] & 4 == 0, &[32, 2])]);
    BasicType = "DIBasicType", row(code::BASIC_TYPE, 0, &[
        field("tag", 1, TAG).bits(0, 16).or(0x24),
        field("name", 2, String(2)),
        field("scope", 11, Operand(1)).since(23),
        field("file", 9, Operand(0)).since(23),
        field("line", 10, Unsigned).since(23),
        field("size", 3, Size(3)),
        field("align", 4, Unsigned),
        field("dataSize", 8, Unsigned).since(22),
        field("encoding", 5, ENCODING).bits(0, 8),
        field("num_extra_inhabitants", 7, Unsigned).since(20),
        field("flags", 6, FLAGS),
    ]).sized(2);
    FixedPointType = "DIFixedPointType", row(code::FIXED_POINT_TYPE, 0, &[
        field("tag", 1, TAG).bits(0, 16).or(0x24),
        field("name", 2, String(2)),
        field("scope", 13, Operand(1)).since(23),
        field("file", 11, Operand(0)).since(23),
        field("line", 12, Unsigned).since(23),
        field("size", 3, Size(3)),
        field("align", 4, Unsigned),
        field("encoding", 5, ENCODING).bits(0, 8),
        field("flags", 6, FLAGS),
        field("kind", 7, Listed(&["Binary", "Decimal", "Rational"])).within(0, 2).always(),
        field("factor", 8, Signed).only(7, 2, false),
        field("numerator", 9, Integer).always().only(7, 2, true),
        field("denominator", 10, Integer).always().only(7, 2, true),
    ]).sized(2).since(21);
    StringType = "DIStringType", row(code::STRING_TYPE, 0, &[
        field("tag", 1, TAG).bits(0, 16).or(0x12),
        field("name", 2, String(0)),
        field("stringLength", 3, Operand(2)),
        field("stringLengthExpression", 4, Operand(3)),
        field("stringLocationExpression", 5, Operand(4)),
        field("size", 6, Size(1)),
        field("align", 7, Unsigned),
        field("encoding", 8, ENCODING).bits(0, 8),
    ]).sized(2).older(&[(|record| record.len() == 8, &[1, 2, 3, 4, 6, 7, 8])]);
    DerivedType = "DIDerivedType", row(code::DERIVED_TYPE, 0, &[
        field("tag", 1, TAG).bits(0, 16).always().given(),
        field("name", 2, String(2)),
        field("scope", 5, Operand(1)),
        field("file", 3, Operand(0)),
        field("line", 4, Unsigned),
        field("baseType", 6, Operand(5)).always().given(),
        field("size", 7, Size(3)),
        field("align", 8, Unsigned),
        field("offset", 9, Size(4)),
        field("flags", 10, FLAGS),
        field("extraData", 11, Operand(6)),
        field("dwarfAddressSpace", 12, PlusOne),
        field("annotations", 13, Operand(7)),
        field("ptrAuthKey", 14, Unsigned).bits(0, 4).within(0, 7).since(19),
        field("ptrAuthIsAddressDiscriminated", 14, Bool).bits(4, 1).when(1, VENDOR_TAG).since(19),
        field("ptrAuthExtraDiscriminator", 14, Unsigned).bits(5, 16).since(19),
        field("ptrAuthIsaPointer", 14, Bool).bits(21, 1).when(1, VENDOR_TAG).since(19),
        field("ptrAuthAuthenticatesNullValues", 14, Bool).bits(22, 1).when(1, VENDOR_TAG).since(19),
    ]).sized(2);
    SubrangeType = "DISubrangeType", row(code::SUBRANGE_TYPE, 0, &[
        field("name", 1, String(2)),
        field("scope", 4, Operand(1)),
        field("file", 2, Operand(0)),
        field("line", 3, Unsigned),
        field("size", 5, Size(3)),
        field("align", 6, Unsigned),
        field("flags", 7, FLAGS),
        field("baseType", 8, Operand(4)).always(),
        field("lowerBound", 9, Limit(5)),
        field("upperBound", 10, Limit(6)),
        field("stride", 11, Limit(7)),
        field("bias", 12, Limit(8)),
    ]).sized(2).since(21);
    CompositeType = "DICompositeType", row(code::COMPOSITE_TYPE, 2, &[
        field("tag", 1, TAG).bits(0, 16).always().given(),
        field("name", 2, String(2)),
        field("scope", 5, Operand(1)),
        field("file", 3, Operand(0)),
        field("line", 4, Unsigned),
        field("baseType", 6, Operand(5)),
        field("size", 7, Size(3)),
        field("align", 8, Unsigned),
        field("offset", 9, Size(4)),
        field("num_extra_inhabitants", 22, Unsigned).since(20),
        field("flags", 10, FLAGS),
        field("elements", 11, Operand(6)),
        field("runtimeLang", 12, LANGUAGE).bits(0, 16),
        field("vtableHolder", 13, Operand(7)),
        field("templateParams", 14, Operand(8)),
        field("identifier", 15, String(9)),
        field("discriminator", 16, Operand(10)),
        field("dataLocation", 17, Operand(11)),
        field("associated", 18, Operand(12)),
        field("allocated", 19, Operand(13)),
        field("rank", 20, Bound(14)),
        field("annotations", 21, Operand(15)),
        field("specification", 23, Operand(16)).since(20),
        field("enumKind", 24, Word("enum-kind")).or(0xffff_ffff).within(0, 1).since(21),
        field("bitStride", 25, Operand(17)).since(21),
    ]).sized(4);
    SubroutineType = "DISubroutineType", row(code::SUBROUTINE_TYPE, 2, &[
        field("flags", 1, FLAGS),
        field("cc", 3, Word("convention")).bits(0, 8),
        field("types", 2, Operand(0)).always().given(),
    ]);
    File = "DIFile", row(code::FILE, 0, &[
        field("filename", 1, String(0)).always().given(),
        field("directory", 2, String(1)).always().given(),
        field("checksumkind", 3, Listed(&["", "CSK_MD5", "CSK_SHA1", "CSK_SHA256"])),
        field("checksum", 4, String(2)).when(3, ALL).filled(),
        field("source", 5, LastString(3)),
    ]);
    CompileUnit = "DICompileUnit", row(code::COMPILE_UNIT, 0, &[
        field("language", 1, LANGUAGE).bits(0, 16).always().only(1, VERSIONED, false),
        field("sourceLanguageName", 1, Word("language-name")).bits(0, 16).always().only(1, VERSIONED, true).since(22),
        field("sourceLanguageVersion", 22, Unsigned).since(22),
        field("file", 2, Operand(0)).always().needed(),
        field("producer", 3, String(1)),
        field("isOptimized", 4, Bool).always(),
        field("flags", 5, String(2)),
        field("runtimeVersion", 6, Unsigned).always(),
        field("splitDebugFilename", 7, String(3)),
        field("emissionKind", 8, Listed(&["NoDebug", "FullDebug", "LineTablesOnly", "DebugDirectivesOnly"])).always(),
        field("enums", 9, Operand(4)),
        field("retainedTypes", 10, Operand(5)),
        field("subprograms", 11, Operand(11)).old(),
        field("globals", 12, Operand(6)),
        field("imports", 13, Operand(7)),
        field("macros", 15, Operand(8)),
        field("dwoId", 14, Unsigned).bits(0, 64),
        field("splitDebugInlining", 16, Bool).or(1),
        field("debugInfoForProfiling", 17, Bool),
        field("nameTableKind", 18, Listed(&["Default", "GNU", "None", "Apple"])).within(0, 3).last_word_since(17),
        field("rangesBaseAddress", 19, Bool),
        field("sysroot", 20, String(9)),
        field("sdk", 21, String(10)),
        field("dialect", 23, Word("dialect")).within(1, 2).since(23),
    ]);
    Subprogram = "DISubprogram", row(code::SUBPROGRAM, 6, &[
        field("name", 2, String(2)),
        field("linkageName", 3, String(3)),
        field("scope", 1, Operand(1)).always(),
        field("file", 4, Operand(0)),
        field("line", 5, Unsigned),
        field("type", 6, Operand(4)).needed_from(23),
        field("isLocal", 32, Bool).always().only(0, 4, false).old(),
        field("isDefinition", 33, Bool).always().only(0, 4, false).old(),
        field("scopeLine", 7, Unsigned),
        field("containingType", 8, Operand(8)),
        field("virtuality", 34, Listed(&["", "DW_VIRTUALITY_virtual", "DW_VIRTUALITY_pure_virtual"])).old(),
        field("virtualIndex", 10, Unsigned).when(9, 3),
        field("thisAdjustment", 16, Signed).within(i32::MIN, i32::MAX),
        field("flags", 11, FLAGS),
        field("spFlags", 9, Flags("subprogram-flag")).or(DEFINITION).always().only(0, 4, true),
        field("isOptimized", 35, Bool).always().only(0, 4, false).old(),
        field("function", 36, Operand(13)).old(),
        field("unit", 12, Operand(5)),
        field("templateParams", 13, Operand(9)),
        field("declaration", 14, Operand(6)),
        field("retainedNodes", 15, Operand(7)),
        field("thrownTypes", 17, Operand(10)),
        field("annotations", 18, Operand(11)),
        field("targetFuncName", 19, String(12)),
        field("keyInstructions", 20, Bool).since(21),
    ]).older(&[
        (|record| record[0] & 6 == 2, &[1, 2, 3, 4, 5, 6, 32, 33, 7, 8, 34, 10, 11, 35, 12, 13, 14, 15, 16, 17]),
        (|record| record[0] & 6 == 0 && record.len() > 18, &[1, 2, 3, 4, 5, 6, 32, 33, 7, 8, 34, 10, 11, 35, 36, 13, 14, 15]),
        (|record| record[0] & 6 == 0, &[1, 2, 3, 4, 5, 6, 32, 33, 7, 8, 34, 10, 11, 35, 13, 14, 15]),
    ]);
    LexicalBlock = "DILexicalBlock", row(code::LEXICAL_BLOCK, 0, &[
        field("scope", 1, Operand(1)).always().needed(),
        field("file", 2, Operand(0)),
        field("line", 3, Unsigned),
        field("column", 4, Unsigned).bits(0, 16),
    ]);
    LexicalBlockFile = "DILexicalBlockFile", row(code::LEXICAL_BLOCK_FILE, 0, &[
        field("scope", 1, Operand(1)).always().needed(),
        field("file", 2, Operand(0)),
        field("discriminator", 3, Unsigned).always().given(),
    ]);
    Namespace = "DINamespace", row(code::NAMESPACE, 0, &[
        field("name", 2, String(2)),
        field("scope", 1, Operand(1)).always().given(),
        field("file", 32, Operand(0)).old(),
        field("line", 33, Unsigned).old(),
        field("exportSymbols", 0, Bool).bits(1, 1),
    ]).older(&[(|record| record.len() == 5, &[1, 32, 2, 33])]);
    CommonBlock = "DICommonBlock", row(code::COMMON_BLOCK, 0, &[
        field("scope", 1, Operand(0)).always().given(),
        field("declaration", 2, Operand(1)).always(),
        field("name", 3, String(2)),
        field("file", 4, Operand(3)),
        field("line", 5, Unsigned),
    ]);
    Macro = "DIMacro", row(code::MACRO, 0, &[
        field("type", 1, Word("macro")).bits(0, 8).always().given(),
        field("line", 2, Unsigned),
        field("name", 3, String(0)).given(),
        field("value", 4, String(1)),
    ]);
    MacroFile = "DIMacroFile", row(code::MACRO_FILE, 0, &[
        field("type", 1, Word("macro")).bits(0, 8).or(3).never(),
        field("line", 2, Unsigned),
        field("file", 3, Operand(0)).always().given(),
        field("nodes", 4, Operand(1)),
    ]);
    Module = "DIModule", row(code::MODULE, 0, &[
        field("scope", 2, Operand(1)).always().given(),
        field("name", 3, String(2)).given(),
        field("configMacros", 4, String(3)),
        field("includePath", 5, String(4)),
        field("apinotes", 6, String(5)),
        field("file", 1, Operand(0)),
        field("line", 7, Unsigned),
        field("isDecl", 8, Bool),
    ]).older(&[(|record| record.len() < 8, &[2, 3, 4, 5, 6])]);
    TemplateType = "DITemplateTypeParameter", row(code::TEMPLATE_TYPE, 0, &[
        field("name", 1, String(0)),
        field("type", 2, Operand(1)).always().given(),
        field("defaulted", 3, Bool),
    ]);
    TemplateValue = "DITemplateValueParameter", row(code::TEMPLATE_VALUE, 0, &[
        field("tag", 1, TAG).bits(0, 16).or(0x30),
        field("name", 2, String(0)),
        field("type", 3, Operand(1)),
        field("defaulted", 4, Bool),
        field("value", 5, Operand(2)).always().given(),
    ]).older(&[(|record| record.len() == 5, &[1, 2, 3, 5])]);
    GlobalVariable = "DIGlobalVariable", row(code::GLOBAL_VAR, 2 << 1, &[
        field("name", 2, String(1)).filled(),
        field("linkageName", 3, String(4)),
        field("scope", 1, Operand(0)).always(),
        field("file", 4, Operand(2)),
        field("line", 5, Unsigned),
        field("type", 6, Operand(3)),
        field("isLocal", 7, Bool).always(),
        field("isDefinition", 8, Bool).or(1).always(),
        field("variable", 32, Operand(8)).old(),
        field("declaration", 9, Operand(5)),
        field("templateParams", 10, Operand(6)),
        field("align", 11, Unsigned),
        field("annotations", 12, Operand(7)),
    ]).older(&[(|record| record[0] >> 1 < 2, &[1, 2, 3, 4, 5, 6, 7, 8, 32, 9, 11])]);
    LocalVariable = "DILocalVariable", row(code::LOCAL_VAR, 2, &[
        field("tag", 32, TAG).old(),
        field("name", 2, String(1)),
        field("arg", 6, Unsigned).bits(0, 16),
        field("scope", 1, Operand(0)).always().needed(),
        field("file", 3, Operand(2)),
        field("line", 4, Unsigned),
        field("type", 5, Operand(3)),
        field("flags", 7, FLAGS),
        field("align", 8, Unsigned),
        field("annotations", 9, Operand(4)),
    ]).older(&[(|record| record[0] & 2 == 0 && record.len() > 8, &[32, 1, 2, 3, 4, 5, 6, 7])]);
    Label = "DILabel", row(code::LABEL, 0, &[
        field("scope", 1, Operand(0)).always().needed(),
        field("name", 2, String(1)).given(),
        field("file", 3, Operand(2)).given(),
        field("line", 4, Unsigned).always_from(23).given(),
        field("column", 5, Unsigned).bits(0, 16).since(21),
        field("isArtificial", 0, Bool).bits(1, 1).since(21),
        field("coroSuspendIdx", 6, Unsigned).bits(0, 64).or(ALL).since(21),
    ]);
    GlobalVariableExpression = "DIGlobalVariableExpression", row(code::GLOBAL_VAR_EXPR, 0, &[
        field("var", 1, Operand(0)).given(),
        field("expr", 2, Operand(1)).given(),
    ]);
    ObjCProperty = "DIObjCProperty", row(code::OBJC_PROPERTY, 0, &[
        field("name", 1, String(0)),
        field("file", 2, Operand(1)),
        field("line", 3, Unsigned),
        field("setter", 4, String(3)),
        field("getter", 5, String(2)),
        field("attributes", 6, Unsigned),
        field("type", 7, Operand(4)),
    ]);
    ImportedEntity = "DIImportedEntity", row(code::IMPORTED_ENTITY, 0, &[
        field("tag", 1, TAG).bits(0, 16).always().given(),
        field("name", 5, String(2)),
        field("scope", 2, Operand(0)).always().given(),
        field("entity", 3, Operand(1)),
        field("file", 6, Operand(3)),
        field("line", 4, Unsigned),
        field("elements", 7, Operand(4)),
    ]);
}
