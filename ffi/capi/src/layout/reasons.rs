//! Sorts LLVM's messages into the target's kinds of reason. A message that is not listed has no
//! kind, and so agrees with nothing.

use bitparity_cases::protocol::Rejection;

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
    ("syntax", &["expected", "ptr* is invalid", "invalid symbolic addrspace", "name invalid"]),
];

fn classify(kinds: Kinds, words: String) -> Rejection {
    let lower = words.to_lowercase();
    let found = kinds.iter().find(|(_, phrases)| phrases.iter().any(|&p| lower.contains(p)));
    Rejection::new(found.map(|(kind, _)| *kind), words)
}

pub(super) fn of_data_layout(words: String) -> Rejection {
    classify(DATA_LAYOUT, words)
}

pub(super) fn of_text(words: String) -> Rejection {
    classify(TEXT, words)
}
