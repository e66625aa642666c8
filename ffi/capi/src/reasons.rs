//! Sorts LLVM's messages into each target's kinds of reason. A message that is not listed has no
//! kind, and so agrees with nothing.

use bitparity_protocol::Rejection;

/// A kind, and phrases of the messages that are of it. The first match decides.
type Kinds = &'static [(&'static str, &'static [&'static str])];

const DATA_LAYOUT: Kinds = &[
    ("unknown-specifier", &["unknown specifier"]),
    ("alignment", &["power of 2", "power of two", "byte width multiple", "neither 0 nor"]),
    ("preferred-below-abi", &["cannot be less than the abi"]),
    ("i8-alignment", &["i8 must be"]),
    ("index-too-wide", &["cannot be larger than"]),
    ("address-space-zero", &["address space 0"]),
    ("mangling", &["unknown mangling"]),
    ("name", &["address space name"]),
    (
        "malformed",
        &[
            "malformed",
            "not a number",
            "bit integer",
            "separator",
            "missing",
            "empty",
            "zero",
            "must be >0",
            "size of 0",
            "sized aggregate",
            "mangling specifier",
            "function pointer alignment type",
            "specification flag",
            "only one of",
        ],
    ),
];

const TEXT: Kinds = &[
    ("width", &["bitwidth for"]),
    ("address-space", &["must be a 24-bit integer"]),
    ("vector-count", &["zero element vector", "size too large for vector"]),
    ("vector-element", &["invalid vector element"]),
    ("array-element", &["invalid array element"]),
    ("field", &["invalid element type for struct"]),
    ("parameter", &["invalid type for function argument", "argument can not have void"]),
    ("void", &["void type only allowed"]),
    ("result", &["invalid function return"]),
    ("pointee", &["pointers are invalid", "pointers to void", "pointer to this type"]),
    ("target-parameters", &["target extension type a", "target extension type r"]),
    ("undefined", &["use of undefined type"]),
    ("redefined", &["redefinition of type"]),
    ("recursive", &["is recursive"]),
    ("used-early", &["forward references to non-struct", "may not be recursive"]),
    (
        "syntax",
        &[
            "expected",
            "ptr* is invalid",
            "invalid symbolic addrspace",
            "name invalid",
            "too large for",
            "invalid value number",
            "not allowed in names",
            "unknown global variable property",
            "unknown target property",
        ],
    ),
];

/// What the parser and the verifier say of globals. The parser's words on types follow these.
const MODULE: Kinds = &[
    ("attribute-type", &["applied to incompatible type"]),
    ("variable-size", &["too large to fit into the address space"]),
    (
        "declaration-linkage",
        &[
            "global is external, but",
            "invalid linkage for function decl",
            "may not have common linkage",
            "invalid function linkage",
        ],
    ),
    ("data-layout", &["unknown specifier"]),
    ("local-linkage", &["symbol with local linkage"]),
    ("dll-storage", &["dllimport", "dllexport", "dll-storageclass mismatch"]),
    ("alignment", &["alignment is not a power", "huge alignment"]),
    ("appending", &["appending linkage"]),
    ("common", &["'common' global"]),
    ("unsized-initializer", &["initializer must be sized"]),
    ("scalable-variable", &["cannot contain scalable"]),
    ("target-variable", &["illegal target extension type"]),
    ("variable-type", &["invalid type for global variable"]),
    ("convention", &["calling convention"]),
    ("intrinsic-only", &["but isn't an intrinsic"]),
    ("undefined", &["use of undefined value"]),
    ("redefined", &["redefinition of global", "redefinition of function"]),
    ("numbering", &["expected to be numbered"]),
    (
        "constant-type",
        &[
            "constant must have",
            "constant invalid for type",
            "constant does not have type",
            "type mismatch",
            "null must be a pointer",
            "invalid type for null",
            "invalid type for undef",
            "invalid type for poison",
            "initializer with struct type",
            "of struct initializer",
            "packed'ness",
            "element #",
            "invalid empty array",
            "reference must have pointer type",
            "defined with type",
            "have different types",
            "invalid forward reference",
        ],
    ),
];

/// What the bitcode reader says of a type table. It has one message for all that is wrong with a
/// part of a type.
const TYPE_TABLE: Kinds = &[
    ("type-code", &["invalid value"]),
    ("width", &["bitwidth for"]),
    ("parameter", &["invalid function argument type"]),
    ("vector-count", &["invalid vector length"]),
    ("forward-reference", &["can be forward referenced"]),
    ("type-surplus", &["invalid type table"]),
    ("type-count", &["malformed block"]),
    ("target-record", &["too many type parameters"]),
    ("target-integer", &["integer parameter too large"]),
    ("target-parameters", &["should have"]),
    ("recursive", &["is recursive"]),
    (
        "global-record",
        &["invalid type for value", "missing element type", "invalid id", "calling convention"],
    ),
    ("alignment", &["invalid alignment"]),
    ("constant-id", &["global initializer set"]),
    ("type-record", &[" record", "invalid type"]),
];

pub(crate) fn of_module(words: String) -> Rejection {
    match classify(MODULE, words) {
        Rejection { kind: None, message, .. } => of_text(message),
        known => known,
    }
}

pub(crate) fn of_type_table(words: String) -> Rejection {
    classify(TYPE_TABLE, words)
}

fn classify(kinds: Kinds, words: String) -> Rejection {
    let lower = words.to_lowercase();
    let found = kinds.iter().find(|(_, phrases)| phrases.iter().any(|&p| lower.contains(p)));
    Rejection::new(found.map(|(kind, _)| *kind), words)
}

pub(crate) fn of_data_layout(words: String) -> Rejection {
    classify(DATA_LAYOUT, words)
}

pub(crate) fn of_text(words: String) -> Rejection {
    classify(TEXT, words)
}
