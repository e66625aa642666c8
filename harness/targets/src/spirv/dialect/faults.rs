//! What is wrong in MLIR's SPIR-V dialect, by cause.

use super::case::{Ask, Dialect};
use super::text::{
    refers_to_itself, replaced, with_cut_lengths, with_short_numbers, with_wrapped_offsets, within,
};
use crate::spirv::verdict::{Fault, Unchecked, Upstream};

pub(super) const MLIR: Upstream<Dialect> =
    Upstream { name: "MLIR", faults: FAULTS, unchecked: UNCHECKED, deduces_needs: false };

const FAULTS: &[Fault<Dialect>] = &[
    Fault {
        name: "declares a type twice for signless and unsigned integers",
        applies: |case| ["xi", "<i"].iter().any(|signless| has(case, signless)) && has(case, "ui"),
        repair: |case| edit(case, |ty| ty.replace("ui", "i")),
        words: &["Duplicate non-aggregate type declarations"],
        differences: &["the oracle has OpTypeVector twice"],
    },
    Fault {
        name: "decorates id 0 for a block that points to itself",
        applies: |case| {
            has(case, "PhysicalStorageBuffer") && case.types.iter().any(|ty| refers_to_itself(ty))
        },
        repair: |case| edit(case, |ty| replaced(ty, is_physical, "i64")),
        words: &["Id is 0"],
        differences: &[],
    },
    // Before the next, which a column of three components would also fit.
    Fault {
        name: "lays out a matrix as scalars, with no stride",
        applies: |case| lays_out(case, "!spirv.matrix<", ""),
        repair: |case| {
            edit(case, |ty| replaced(ty, |ty| ty.starts_with("!spirv.matrix<"), "vector<4xf32>"))
        },
        words: &["using standard layout rules"],
        differences: &[
            "only the implementation has ColMajor on OpTypeStruct",
            "only the implementation has MatrixStride on OpTypeStruct",
            "Offset on OpTypeStruct differs",
            "ArrayStride on OpTypeArray differs",
            "ArrayStride on OpTypeRuntimeArray differs",
        ],
    },
    Fault {
        name: "leaves the padding of three components out of an array's stride",
        applies: |case| {
            lays_out(case, "!spirv.array<", "vector<3x")
                || lays_out(case, "!spirv.rtarray<", "vector<3x")
        },
        repair: |case| edit(case, |ty| ty.replace("vector<3x", "vector<4x")),
        words: &["must satisfy alignment"],
        differences: &[
            "ArrayStride on OpTypeArray differs",
            "ArrayStride on OpTypeRuntimeArray differs",
            "Offset on OpTypeStruct differs",
        ],
    },
    Fault {
        name: "decorates a block once for each storage class that holds it",
        applies: |case| {
            let pointee = |pointer| str::rsplit_once(pointer, ',').map(|(pointee, _)| pointee);
            let pointees: Vec<_> = case.types.iter().map(|ty| pointee(ty)).collect();
            pointees.iter().enumerate().any(|(at, one)| pointees[..at].contains(one))
        },
        repair: |case| case.types.truncate(case.types.len().max(2) - 1),
        words: &["decorated with Block multiple times"],
        differences: &["Block on OpTypeStruct repeats"],
    },
    Fault {
        name: "lays out a physical pointer as a null type",
        applies: |case| lays_out(case, "!spirv.ptr<", "PhysicalStorageBuffer"),
        repair: |case| edit(case, |ty| replaced(ty, is_physical, "i64")),
        words: &["VulkanLayoutUtils", "expected non-function type"],
        differences: &[],
    },
    Fault {
        name: "has no diagnostic for an offset or a stride past 32 bits",
        applies: |case| {
            case.ask == Ask::LayOut
                && case.types[0].split(|c: char| !c.is_ascii_digit()).any(|number| number.len() > 6)
        },
        repair: |case| edit(case, with_short_numbers),
        words: &[],
        differences: &["only the implementation rejects: limit"],
    },
];

const UNCHECKED: &[Unchecked] = &[
    ("float-format", &["used for OpTypeFloat"]),
    ("integer-width", &["used for OpTypeInt"]),
    ("vector-length", &["components"]),
    (
        "variable",
        &[
            "If OpTypeBool is stored",
            "Cooperative matrix types",
            "In Logical addressing, variables",
        ],
    ),
    ("environment", &["banned when using the Vulkan memory model"]),
    ("runtime-array", &["VUID-StandaloneSpirv-OpTypeRuntimeArray-04680", "VulkanLayoutUtils"]),
    ("struct-name", &["VulkanLayoutUtils"]),
    ("limit", &["using standard layout rules"]),
    (
        "layout",
        &[
            "VulkanLayoutUtils",
            "If OpTypeBool is stored",
            "components",
            "used for OpTypeFloat",
            "must be explicitly laid out",
            "both ColMajor and RowMajor",
        ],
    ),
];

/// The text that MLIR reads in this one's place.
type Misreading = fn(&str) -> String;

pub(super) const MISREADINGS: [(&str, Misreading); 2] = [
    ("cuts a length to 32 bits", with_cut_lengths),
    ("takes a negative offset for a large one", with_wrapped_offsets),
];

fn has(case: &Dialect, text: &str) -> bool {
    case.types.iter().any(|ty| ty.contains(text))
}

/// Whether the case lays out a type that starts with `head` and has `part` in it.
fn lays_out(case: &Dialect, head: &str, part: &str) -> bool {
    case.ask == Ask::LayOut && within(&case.types[0], head).any(|ty| ty.contains(part))
}

fn edit(case: &mut Dialect, edit: fn(&str) -> String) {
    case.types.iter_mut().for_each(|ty| *ty = edit(ty));
}

fn is_physical(ty: &str) -> bool {
    ty.starts_with("!spirv.ptr<") && ty.ends_with("PhysicalStorageBuffer>")
}
