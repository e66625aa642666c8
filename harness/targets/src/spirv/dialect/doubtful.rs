//! Cases at the edge of the rules: of the grammar, and of what may live in a storage class or beside what.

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
    if u.one_in(12) {
        let member = "!spirv.matrix<2 x vector<2xf32>> [0, MatrixStride=8, ColMajor, RowMajor]";
        return vec![format!("!spirv.ptr<!spirv.struct<({member})>, StorageBuffer>")];
    }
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

/// A text with one token dropped, doubled or replaced.
pub(super) fn damaged(u: &mut Unstructured<'_>, text: &str) -> String {
    let edits = [
        (", ", " "),
        ("[0]", ""),
        ("[32]", ""),
        ("stride=", "stride "),
        ("stride=32", "stride=0"),
        ("stride=32", "stride=0x20"),
        ("stride=32", "stride=4294967296"),
        (" x ", " "),
        ("(", ""),
        ("matrix<2", "matrix<5"),
        ("matrix<3", "matrix<1"),
        ("xf32>>", "xi32>>"),
        ("array<", "list<"),
        ("Arrayed", "Layered"),
        ("Sampler,", "Sampler, R8,"),
        ("Matrix", "Tensor"),
        ("i32", "i032"),
        ("i32", "i0"),
        ("i8", "u8"),
        ("f32", "f31"),
        ("f32", "f032"),
        ("bf16", "bf32"),
        ("[32", "[-32"),
        ("f16", "f16 // a comment\n"),
        (">", "> i8"),
        ("<2", "<02"),
        ("<2", "<0x2"),
        ("<3", "<"),
        ("[0", "[-0"),
        ("[32", "[0x20"),
        ("NonWritable", "Offset=4"),
        ("Block", "Block, Block"),
        ("<!spirv.struct<", "<!spirv.struct<other"),
        ("image<!spirv.image<", "image<!spirv.rtarray<f32>, <"),
    ];
    if u.one_in(8) {
        let (columns, column) = u.pick(&[(1, "2xf32"), (5, "2xf32"), (2, "2xi32"), (4, "4xf16")]);
        return format!("!spirv.matrix<{columns} x vector<{column}>>");
    }
    if u.one_in(8) {
        return format!("!spirv.array<2 x {}>", u.pick(&["i24", "i7", "i128", "ui1"]));
    }
    let fitting: Vec<_> = edits.into_iter().filter(|(old, _)| text.contains(old)).collect();
    if fitting.is_empty() {
        return format!("!spirv.sampled_image<{text}>");
    }
    let (old, new) = u.pick(&fitting);
    text.replacen(old, new, 1)
}
