//! Texts of the dialect's types. As with units, a few cases have one twist.

use arbitrary::Unstructured;
use spirv::ImageFormat;

use super::case::{Ask, Dialect};
use super::doubtful;
use crate::draw::Draw;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Twist {
    /// `i` beside `ui`.
    Signs,
    /// Arrays of three-component vectors, in a layout.
    Triples,
    /// Matrices, in a layout.
    Matrices,
    /// Pointers into physical storage, also to the struct that holds them.
    Pointers,
    /// Lengths up to and past 32 bits.
    Lengths,
    /// One scalar or vector that no module can hold, or not here.
    Leaf,
    /// One struct that is empty, named, or goes on after a runtime array.
    Struct,
    /// One token dropped, doubled or replaced.
    Token,
    /// Variables that may break a rule on what lives where, or beside what.
    Rules,
}

const CLASSES: [&str; 24] = [
    "Private",
    "Workgroup",
    "UniformConstant",
    "Input",
    "Uniform",
    "Output",
    "CrossWorkgroup",
    "Function",
    "Generic",
    "PushConstant",
    "AtomicCounter",
    "Image",
    "StorageBuffer",
    "CallableDataKHR",
    "IncomingCallableDataKHR",
    "RayPayloadKHR",
    "HitAttributeKHR",
    "IncomingRayPayloadKHR",
    "ShaderRecordBufferKHR",
    "PhysicalStorageBuffer",
    "TaskPayloadWorkgroupEXT",
    "CodeSectionINTEL",
    "DeviceOnlyINTEL",
    "HostOnlyINTEL",
];
const MEMBER_DECORATIONS: [&str; 5] =
    ["NonWritable", "NonReadable", "RelaxedPrecision", "Coherent", "Volatile"];

/// A type's text, and a multiple of 32 bytes that it fits in.
type Sized = (String, u64);

struct Generator<'u, 'b> {
    u: &'u mut Unstructured<'b>,
    ask: Ask,
    twist: Option<Twist>,
    /// How this case writes integers that are not signed.
    unsigned: &'static str,
    names: u32,
}

pub(in crate::spirv) fn generate(u: &mut Unstructured<'_>) -> Dialect {
    use Twist::*;
    let ask = u.pick(&[Ask::Serialize, Ask::Print, Ask::LayOut]);
    let ask = if ask == Ask::Serialize && u.one_in(6) { Ask::SerializeKernel } else { ask };
    let twists: &[_] = match ask {
        Ask::Print => &[Token, Token, Token, Leaf, Lengths, Struct],
        Ask::Serialize => &[Signs, Pointers, Leaf, Struct, Rules, Rules, Rules],
        Ask::SerializeKernel => &[Signs],
        Ask::LayOut => &[Triples, Matrices, Pointers, Lengths, Leaf, Struct],
    };
    let (twist, unsigned) = (
        u.one_in(if ask == Ask::Print { 3 } else { 9 }).then(|| u.pick(twists)),
        u.pick(&["i", "ui"]),
    );
    let mut this = Generator { u, ask, twist, unsigned, names: 0 };
    let types = match ask {
        Ask::Print => this.texts(),
        Ask::Serialize => this.variables(),
        Ask::SerializeKernel => vec![this.linked_list()],
        Ask::LayOut => vec![this.block(false)],
    };
    Dialect { types, ask }
}

impl Generator<'_, '_> {
    fn is(&self, twist: Twist) -> bool {
        self.twist == Some(twist)
    }

    /// Whether to use up a twist that comes only once.
    fn spends(&mut self, twist: Twist) -> bool {
        let is_now = self.is(twist) && self.u.one_in(2);
        self.twist.take_if(|_| is_now).is_some()
    }

    fn float(&mut self) -> &'static str {
        self.u.pick(&["f32", "f32", "f16", "f64", "bf16"])
    }

    fn scalar(&mut self) -> String {
        let unsigned = if self.is(Twist::Signs) || self.ask == Ask::Print {
            self.u.pick(&["i", "ui"])
        } else {
            self.unsigned
        };
        let bits = if self.is(Twist::Signs) { 32 } else { self.u.pick(&[32, 8, 16, 64]) };
        match self.u.range(0, 4) {
            0 | 1 => format!("{unsigned}{bits}"),
            2 if self.ask != Ask::SerializeKernel => format!("si{bits}"),
            _ => self.float().into(),
        }
    }

    fn leaf(&mut self, in_array: bool) -> Sized {
        if self.spends(Twist::Leaf) {
            let odd =
                ["i24", "f80", "f128", "i1", "vector<1xf32>", "vector<5xf32>", "vector<8xf32>"];
            return (self.u.pick(&odd).into(), 32);
        }
        let is_laid_out = self.ask == Ask::LayOut;
        let text = match self.u.range(0, 7) {
            _ if self.is(Twist::Pointers) && self.u.one_in(3) => {
                "!spirv.ptr<f32, PhysicalStorageBuffer>".into()
            }
            _ if in_array && self.is(Twist::Triples) => format!("vector<3x{}>", self.scalar()),
            choice
                if choice == 7 && matches!(self.ask, Ask::Print | Ask::Serialize)
                    || choice > 3 && self.is(Twist::Matrices) =>
            {
                let (columns, rows) = (self.u.range(2, 4), self.u.range(2, 4));
                return (
                    format!("!spirv.matrix<{columns} x vector<{rows}x{}>>", self.float()),
                    128,
                );
            }
            0..=3 if !self.is(Twist::Signs) => self.scalar(),
            _ => {
                let count =
                    if in_array && is_laid_out { self.u.pick(&[2, 4]) } else { self.u.range(2, 4) };
                format!(
                    "vector<{}x{}>",
                    if self.is(Twist::Signs) { 2 } else { count },
                    self.scalar()
                )
            }
        };
        (text, 32)
    }

    fn length(&mut self) -> u64 {
        match self.spends(Twist::Lengths) {
            true => self.u.pick(&[0, 1 << 30, (1 << 32) - 1, (1 << 32) + 1, (5 << 32) + 2]),
            false => self.u.boundary(8, 4).max(1),
        }
    }

    /// A type of data; if `placed`, with offsets and strides that leave room.
    fn data(&mut self, depth: u32, placed: bool, in_array: bool) -> Sized {
        match self.u.range(0, if depth == 0 { 0 } else { 3 }) {
            0 | 1 => self.leaf(in_array),
            2 => {
                let (length, (element, bytes)) =
                    (self.length(), self.data(depth - 1, placed, true));
                let stride = if placed { format!(", stride={bytes}") } else { String::new() };
                (
                    format!("!spirv.array<{length} x {element}{stride}>"),
                    bytes * length.clamp(1, 256),
                )
            }
            _ => {
                let members =
                    (0..self.u.range(1, 3)).map(|_| self.data(depth - 1, placed, false)).collect();
                self.structure(members, placed, "")
            }
        }
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("{}{}", self.u.pick(&["s", "_", "a.b$"]), self.names)
    }

    fn structure(&mut self, mut members: Vec<Sized>, placed: bool, name: &str) -> Sized {
        let mut is_named = self.ask != Ask::LayOut && self.u.one_in(4);
        if self.spends(Twist::Struct) {
            match self.u.range(0, 2) {
                0 => members.clear(),
                1 => is_named = true,
                _ => members.insert(
                    0,
                    (format!("!spirv.rtarray<f32{}>", if placed { ", stride=4" } else { "" }), 32),
                ),
            }
        }
        let (mut offset, mut texts) = (0, Vec::new());
        for (text, bytes) in members {
            let mut notes = Vec::from_iter(placed.then(|| offset.to_string()));
            let is_decorated = self.ask != Ask::SerializeKernel && self.u.one_in(5);
            notes.extend(is_decorated.then(|| self.u.pick(&MEMBER_DECORATIONS).into()));
            let innermost = text.trim_start_matches(|c: char| c != '(');
            if placed && innermost.is_empty() && text.contains("!spirv.matrix") {
                notes.extend(
                    ["MatrixStride=32", self.u.pick(&["ColMajor", "RowMajor"])].map(String::from),
                );
            }
            texts.push(if notes.is_empty() {
                text
            } else {
                format!("{text} [{}]", notes.join(", "))
            });
            offset += bytes;
        }
        let name = if name.is_empty() && is_named { self.name() } else { name.into() };
        let comma = if name.is_empty() { "" } else { ", " };
        (format!("!spirv.struct<{name}{comma}({})>", texts.join(", ")), offset.max(32))
    }

    /// The struct of a buffer, which may end in a runtime array.
    fn block(&mut self, placed: bool) -> String {
        let mut members: Vec<_> =
            (0..self.u.range(1, 4)).map(|_| self.data(2, placed, false)).collect();
        if self.u.one_in(4) {
            let (element, bytes) = self.data(1, placed, true);
            let stride = if placed { format!(", stride={bytes}") } else { String::new() };
            members.push((format!("!spirv.rtarray<{element}{stride}>"), 32));
        }
        // A member of its own keeps a block from being the same type as a struct within another.
        members.insert(0, ("vector<2xsi8>".into(), 32));
        self.structure(members, placed, "").0
    }

    /// A struct with a pointer to itself among its members.
    fn recursive(&mut self, class: &str) -> String {
        let (name, mut members) = (self.name(), Vec::new());
        members.extend((0..self.u.range(0, 2)).map(|_| self.leaf(false)));
        let at = self.u.index(members.len() + 1);
        members.insert(at, (format!("!spirv.ptr<!spirv.struct<{name}>, {class}>"), 32));
        self.structure(members, self.ask != Ask::SerializeKernel, &name).0
    }

    fn image(&mut self, sampled: bool) -> String {
        let is_free = self.ask == Ask::Print;
        let dims = ["Dim2D", "Dim1D", "Dim3D", "Cube", "Rect", "Buffer", "SubpassData"];
        let dim =
            self.u.pick(&dims[..if sampled && !(is_free && self.twist.is_some()) { 5 } else { 7 }]);
        let uses = ["NeedSampler", "SamplerUnknown", "NoSampler"];
        let mut sampler = self.u.pick(&uses[..if sampled && !is_free { 2 } else { 3 }]);
        let mut format = ImageFormat::from_u32(self.u.range(0, 41)).unwrap_or(ImageFormat::Unknown);
        if dim == "SubpassData" && !is_free {
            (sampler, format) = ("NoSampler", ImageFormat::Unknown);
        }
        let depth = self.u.pick(&["NoDepth", "IsDepth", "DepthUnknown"]);
        let (arrayed, samples) = (
            self.u.pick(&["NonArrayed", "Arrayed"]),
            self.u.pick(&["SingleSampled", "MultiSampled"]),
        );
        let image = format!(
            "!spirv.image<{}, {dim}, {depth}, {arrayed}, {samples}, {sampler}, {format:?}>",
            self.scalar()
        );
        if sampled { format!("!spirv.sampled_image<{image}>") } else { image }
    }

    fn cooperative_matrix(&mut self) -> String {
        let (rows, columns) = (self.u.range(1, 64), self.u.range(1, 64));
        let scopes = [
            "Subgroup",
            "Workgroup",
            "Device",
            "CrossDevice",
            "Invocation",
            "QueueFamily",
            "ShaderCallKHR",
        ];
        let scope = self.u.pick(&scopes[..if self.ask == Ask::Print { 7 } else { 2 }]);
        let role = self.u.pick(&["MatrixA", "MatrixB", "MatrixAcc"]);
        let element = self.scalar().replace("bf16", "f16");
        format!("!spirv.coopmatrix<{rows}x{columns}x{element}, {scope}, {role}>")
    }

    fn linked_list(&mut self) -> String {
        let class = self.u.pick(&["CrossWorkgroup", "Workgroup", "Generic", "Function"]);
        let pointee =
            if self.u.one_in(4) { self.data(3, false, false).0 } else { self.recursive(class) };
        format!("!spirv.ptr<{pointee}, CrossWorkgroup>")
    }

    fn variables(&mut self) -> Vec<String> {
        if self.is(Twist::Rules) {
            return doubtful::variables(self.u);
        }
        let mut all: Vec<_> = (0..self.u.range(1, 3)).map(|_| self.variable()).collect();
        // These need Vulkan's memory model, which bans some decorations of members.
        if let Some(matrix) = all.iter().position(|ty| ty.contains("coopmatrix")) {
            all = vec![all.swap_remove(matrix)];
        }
        all
    }

    fn variable(&mut self) -> String {
        let (pointee, class) = match self.u.range(0, 9) {
            0..=4 if self.is(Twist::Pointers) => {
                (self.recursive("PhysicalStorageBuffer"), "StorageBuffer")
            }
            0..=2 => (
                self.data(3, false, false).0,
                self.u.pick(&["Private", "Workgroup", "Input", "Output"]),
            ),
            3..=5 => (self.block(true), self.u.pick(&["StorageBuffer", "Uniform", "PushConstant"])),
            6 | 7 => {
                let sampled = self.u.one_in(2);
                (self.image(sampled), "UniformConstant")
            }
            8 => (self.cooperative_matrix(), "Private"),
            _ => (self.u.pick(&["i1", "vector<3xi1>", "!spirv.array<2 x i1>"]).into(), "Private"),
        };
        format!("!spirv.ptr<{pointee}, {class}>")
    }

    /// Several types, of which some are the same one in other words, and some nearly so.
    fn texts(&mut self) -> Vec<String> {
        let mut texts: Vec<String> = Vec::new();
        for _ in 0..self.u.range(1, 4) {
            let (class, flag) = (self.u.pick(&CLASSES), self.u.one_in(2));
            let text = match (self.u.range(0, 9), texts.last()) {
                (0 | 1, Some(last)) => {
                    last.replace(", ", self.u.pick(&[",", " ,  ", ",\n"])).replace(" x ", "x")
                }
                (2, Some(last)) if self.names == 0 => {
                    last.replacen(self.u.pick(&["i32", "f32", "i8"]), "i16", 1)
                }
                (0..=3, _) => self.data(3, flag, false).0,
                (4, _) => self.block(flag).replace(")>", if flag { "), Block>" } else { ")>" }),
                (5, _) => self.recursive(class),
                (6, _) => format!("!spirv.ptr<{}, {class}>", self.data(2, flag, false).0),
                (7 | 8, _) => self.image(flag),
                _ => self.cooperative_matrix(),
            };
            texts.push(text);
        }
        if self.is(Twist::Token) {
            let last = texts.len() - 1;
            texts[last] = doubtful::damaged(self.u, &texts[last]);
        }
        texts
    }
}
