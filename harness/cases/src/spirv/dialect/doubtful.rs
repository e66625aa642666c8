//! Variables at the edge of SPIR-V's rules on what may live in a storage class, or beside what.

use arbitrary::Unstructured;

use crate::draw::Draw;

/// Each has something that some storage class must not hold.
const CONTENTS: &[&str] = &[
    "f32",
    "i1",
    "vector<2xi1>",
    "!spirv.ptr<f32, Private>",
    "!spirv.coopmatrix<2x2xf32, Subgroup, MatrixA>",
    "!spirv.coopmatrix<2x2xbf16, Subgroup, MatrixA>",
];

pub(super) fn variables(u: &mut Unstructured<'_>) -> Vec<String> {
    let mut pointee = u.pick(CONTENTS).to_string();
    let is_matrix = pointee.contains("coopmatrix");
    for _ in 0..u.range(0, 2) {
        pointee = match u.one_in(2) {
            true => format!("!spirv.array<2 x {pointee}>"),
            false => format!("!spirv.struct<({pointee}, i32)>"),
        };
    }
    let class = u.pick(&["Private", "Workgroup", "Input", "Output", "Private"]);
    let mut all = vec![format!("!spirv.ptr<{pointee}, {class}>")];
    // The validator names only one fault, so the first variable must then be sound.
    if class == "Private" && !pointee.contains("ptr") && (is_matrix || u.one_in(2)) {
        let member = format!("f32 [0, {}]", u.pick(&["Coherent", "Volatile", "NonWritable"]));
        all.insert(u.index(2), format!("!spirv.ptr<!spirv.struct<({member})>, StorageBuffer>"));
    }
    all
}
