//! Target extension types: layout type, parameter checks and properties, in one table by release.

use std::fmt::{self, Write};
use std::ops::RangeInclusive;

use crate::bounds::MAX_WIDTH;
use crate::release::{MAIN, span};
use crate::spelling::Quoted;
use crate::{Release, Text, Type, TypeId};

/// Something that a target extension type may be allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Property {
    /// `zeroinitializer` is a value of it.
    ZeroInit,
    /// A global variable may have it.
    Global,
    /// It may be allocated on the stack. Releases before 20 do not have this property, and allow
    /// that for every sized type.
    Local,
    /// It may be the element of a vector.
    VectorElement,
    /// It is restricted as `token` is.
    TokenLike,
}

impl Property {
    /// All of them, in LLVM's order.
    pub const ALL: &[Self] =
        &[Self::ZeroInit, Self::Global, Self::Local, Self::VectorElement, Self::TokenLike];

    /// LLVM's name for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::ZeroInit => "HasZeroInit",
            Self::Global => "CanBeGlobal",
            Self::Local => "CanBeLocal",
            Self::VectorElement => "CanBeVectorElement",
            Self::TokenLike => "IsTokenLike",
        }
    }
}

/// The properties of one target extension type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Properties(&'static [Property]);

impl Properties {
    /// The two that D150371 stores.
    pub(crate) fn stored(can_be_global: bool, has_zero_init: bool) -> Self {
        let both = &[Property::ZeroInit, Property::Global];
        Self(&both[usize::from(!has_zero_init)..1 + usize::from(can_be_global)])
    }

    /// Whether `property` is among them.
    pub fn has(self, property: Property) -> bool {
        self.0.contains(&property)
    }

    /// Each of them, in LLVM's order.
    pub fn iter(self) -> impl Iterator<Item = Property> {
        self.0.iter().copied()
    }
}

impl fmt::Display for Properties {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.iter().map(Property::name).collect();
        f.write_str(&if names.is_empty() { "none".into() } else { names.join(", ") })
    }
}

/// Why a target extension type that LLVM accepts has no layout type. LLVM itself goes on, with
/// whatever it reads out of bounds or gets by overflow.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParameterError {
    /// A parameter that the layout depends on is not there.
    #[error("target type {} lacks its {parameter} parameter", Quoted(name))]
    Missing {
        /// The type's name.
        name: Text,
        /// What the parameter means.
        parameter: &'static str,
    },
    /// The parameters describe no valid type.
    #[error("target type {} has no layout: {why}", Quoted(name))]
    Invalid {
        /// The type's name.
        name: Text,
        /// What is wrong with them.
        why: &'static str,
    },
}

/// How the layout type is made.
#[derive(Clone, Copy)]
enum Shape {
    Unsized,
    Pointer,
    Integer(u32),
    /// A count, the width of the elements, and whether it is scalable.
    Vector(u32, u32, bool),
    Padding,
    Explicit,
    Tuple,
}

/// How many type parameters LLVM insists on, and how few and how many integers.
type Counts = Option<(usize, usize, usize)>;

struct Row {
    /// A name, or a prefix and `*`.
    pattern: &'static str,
    majors: RangeInclusive<u32>,
    shape: Shape,
    properties: &'static [Property],
    counts: Counts,
}

const fn row(
    pattern: &'static str,
    majors: RangeInclusive<u32>,
    shape: Shape,
    properties: &'static [Property],
    counts: Counts,
) -> Row {
    Row { pattern, majors, shape, properties, counts }
}

/// The first row that matches decides. A type that matches none is unsized and has no property.
static TABLE: &[Row] = {
    use Property::{Global as G, Local as L, TokenLike as T, VectorElement as V, ZeroInit as Z};
    use Shape::{Explicit, Integer, Padding, Pointer, Tuple, Unsized, Vector};
    &[
        row("spirv.Image", 18..=19, Pointer, &[G], None),
        row("spirv.Image", 20..=MAIN, Pointer, &[G, L], None),
        row("spirv.SignedImage", 21..=MAIN, Pointer, &[G, L], None),
        row("spirv.Type", 21..=MAIN, Explicit, &[G, L], None),
        row("spirv.IntegralConstant", 21..=MAIN, Unsized, &[], None),
        row("spirv.Literal", 21..=MAIN, Unsized, &[], None),
        row("spirv.Padding", 22..=MAIN, Padding, &[G], None),
        row("spirv.*", 16..=19, Pointer, &[Z, G], None),
        row("spirv.*", 20..=MAIN, Pointer, &[Z, G, L], None),
        row("dx.Padding", 22..=MAIN, Padding, &[G], None),
        row("dx.*", 20..=21, Pointer, &[G, L], None),
        row("dx.*", 22..=MAIN, Pointer, &[G, L, T], None),
        row("wasm.funcref", 23..=MAIN, Pointer, &[Z, G, L], None),
        row("wasm.externref", 23..=MAIN, Pointer, &[Z, G, L], None),
        row("aarch64.svcount", 17..=17, Vector(16, 1, true), &[], None),
        row("aarch64.svcount", 18..=19, Vector(16, 1, true), &[Z], None),
        row("aarch64.svcount", 20..=MAIN, Vector(16, 1, true), &[Z, L], Some((0, 0, 0))),
        row("riscv.vector.tuple", 20..=MAIN, Tuple, &[Z, L], Some((1, 1, 1))),
        row("amdgcn.named.barrier", 20..=23, Vector(4, 32, false), &[G], Some((0, 1, 1))),
        row("amdgcn.named.barrier", MAIN..=MAIN, Integer(8), &[G], Some((0, 1, 1))),
        row("amdgpu.stridemark", 23..=MAIN, Unsized, &[T], Some((0, 0, 1))),
        row("llvm.test.vectorelement", 21..=MAIN, Integer(32), &[L, V], None),
    ]
};

fn find(name: &[u8], release: Release) -> Option<&'static Row> {
    TABLE.iter().find(|row| {
        release.within(&row.majors)
            && row
                .pattern
                .strip_suffix('*')
                .map_or(row.pattern.as_bytes() == name, |p| name.starts_with(p.as_bytes()))
    })
}

/// The properties of every target extension type with this name.
pub fn properties(name: &[u8], release: Release) -> Properties {
    Properties(find(name, release).map_or(&[], |row| row.properties))
}

/// The error is what the type takes.
pub(crate) fn check_counts(
    name: &[u8],
    types: usize,
    integers: usize,
    release: Release,
) -> Result<(), String> {
    match find(name, release).and_then(|row| row.counts) {
        Some(counts @ (exact, few, many))
            if types != exact || integers < few || integers > many =>
        {
            Err(describe(counts))
        }
        _ => Ok(()),
    }
}

fn describe((types, few, many): (usize, usize, usize)) -> String {
    let count = |count, noun| match count {
        0 => format!("no {noun}s"),
        1 => format!("one {noun}"),
        _ => format!("{count} {noun}s"),
    };
    let at_most = if few < many { "at most " } else { "" };
    format!("{} and {at_most}{}", count(types, "type"), count(many, "integer"))
}

/// Where a layout type is made.
pub(crate) trait Table: std::ops::Index<TypeId, Output = Type> {
    /// The id of a type that is known to be valid.
    fn make(&mut self, ty: Type) -> TypeId;
}

pub(crate) fn layout_type<T: Table>(
    table: &mut T,
    release: Release,
    name: &[u8],
    types: &[TypeId],
    integers: &[u32],
) -> Result<TypeId, ParameterError> {
    let invalid = |why| ParameterError::Invalid { name: name.into(), why };
    let integer = |at: usize, parameter| {
        let missing = || ParameterError::Missing { name: name.into(), parameter };
        integers.get(at).copied().ok_or_else(missing)
    };
    let make = T::make;
    let vector = |table: &mut T, count, width, scalable| {
        let element = make(table, Type::Integer(width));
        Type::Vector { count, element, scalable }
    };
    let array = |table: &mut T, count, width| {
        let element = make(table, Type::Integer(width));
        Type::Array { count, element }
    };
    let ty = match find(name, release).map_or(Shape::Unsized, |row| row.shape) {
        Shape::Unsized => Type::Void,
        Shape::Pointer => Type::Pointer(0),
        Shape::Integer(width) => Type::Integer(width),
        Shape::Vector(count, width, scalable) => vector(table, count, width, scalable),
        Shape::Padding => array(table, integer(0, "size")?.into(), 8),
        // The size is in bytes, but the alignment is taken as a width in bits.
        Shape::Explicit => match (integer(1, "size")?, integer(2, "alignment")?) {
            (0, _) | (_, 0) => Type::Integer(32),
            (_, width) if width > MAX_WIDTH => {
                return Err(invalid("its alignment is wider than any integer type"));
            }
            (size, width) => array(table, u64::from(size) * 8 / u64::from(width), width),
        },
        Shape::Tuple => {
            let Some(&Type::Vector { count, scalable: true, .. }) =
                types.first().map(|&field| &table[field])
            else {
                return Err(invalid("its type parameter is not a scalable vector"));
            };
            // Each field takes at least one vector register, of 8 bytes for each unit of vscale.
            match count.max(8).checked_mul(integer(0, "field count")?) {
                None => return Err(invalid("it has more elements than a vector can")),
                Some(0) => return Err(invalid("it has no fields")),
                Some(count) => vector(table, count, 8, true),
            }
        }
    };
    Ok(make(table, ty))
}

/// One well-formed type for each name in the table.
pub(crate) fn examples() -> Vec<String> {
    let example = |row: &Row| {
        let parameters = match (row.shape, row.counts) {
            (Shape::Padding, _) => ", 1",
            (Shape::Explicit, _) => ", 0, 4, 32",
            (Shape::Tuple, _) => ", <vscale x 8 x i8>, 2",
            (_, Some((_, 1, _))) => ", 0",
            _ => "",
        };
        format!("target(\"{}\"{parameters})", row.pattern.replace('*', "Any"))
    };
    let mut examples: Vec<_> = TABLE.iter().map(example).collect();
    examples.dedup();
    examples
}

/// The table, in Markdown.
pub fn markdown() -> String {
    let mut text = String::from(
        "| Name | Releases | Layout type | Properties | Parameters that LLVM insists on |\n\
         |---|---|---|---|---|\n",
    );
    for Row { pattern, majors, shape, properties, counts } in TABLE {
        let layout = match *shape {
            Shape::Unsized => "none".into(),
            Shape::Pointer => "`ptr`".into(),
            Shape::Integer(width) => format!("`i{width}`"),
            Shape::Vector(count, width, true) => format!("`<vscale x {count} x i{width}>`"),
            Shape::Vector(count, width, false) => format!("`<{count} x i{width}>`"),
            Shape::Padding => "`[N x i8]`, for the integer N".into(),
            Shape::Explicit => {
                "`[S*8/A x iA]`, for the second and third integers S and A; `i32` if either is 0"
                    .into()
            }
            Shape::Tuple => {
                "`<vscale x max(N,8)*F x i8>`, for the type `<vscale x N x T>` and the integer F"
                    .to_owned()
            }
        };
        let (releases, properties) = (span(majors), Properties(properties));
        let counts = counts.map(describe).unwrap_or_default();
        let _ = writeln!(text, "| `{pattern}` | {releases} | {layout} | {properties} | {counts} |");
    }
    text
}
