//! The types of MLIR's SPIR-V dialect: uniqued, in its syntax, laid out and serialized.
//!
//! ```
//! use bitparity_spirv::types::{Rules, Types};
//!
//! let mut types = Types::new();
//! let block = types.parse("!spirv.struct<(f32, vector<3xf32>)>")?;
//! let base = types.lay_out(block, Rules::Base)?;
//! assert_eq!(types.display(base).to_string(), "!spirv.struct<(f32 [0], vector<3xf32> [16])>");
//! # Ok::<(), bitparity_spirv::Error>(())
//! ```

mod image;
mod layout;
mod parse;
mod print;
mod scan;
mod serialize;

use std::collections::HashMap;
use std::ops::Index;

pub use image::{Depth, Image, SamplerUse};
pub use layout::Rules;
use spirv::{CooperativeMatrixUse, Decoration, Dim, Scope, StorageClass};

use crate::error::{Result, ensure};
use crate::limits;

/// A place in a table of [`Types`]. Equal types have equal ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(u32);

/// `i`, `si` or `ui`. In a module the first and the last are one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    /// `i`.
    Signless,
    /// `si`.
    Signed,
    /// `ui`.
    Unsigned,
}

/// A decoration, and its operand if it has one.
pub type Decorated = (Decoration, Option<u32>);

/// One member of a struct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    /// Its type.
    pub ty: TypeId,
    /// Its offset in bytes. All members of a struct have one, or none has.
    pub offset: Option<u32>,
    /// Its other decorations.
    pub decorations: Vec<Decorated>,
}

/// One type. MLIR has some that no module can hold, such as a vector of one component.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// An integer of so many bits. One of a single bit is the boolean.
    Integer(u32, Signedness),
    /// `f16`, `f32`, `f64`, `f80` or `f128`.
    Float(u32),
    /// `bf16`.
    Bfloat,
    /// `vector<count x element>`.
    Vector {
        /// The number of components.
        count: u32,
        /// Their type.
        element: TypeId,
    },
    /// `!spirv.matrix`.
    Matrix {
        /// The number of columns.
        count: u32,
        /// Their type.
        column: TypeId,
    },
    /// `!spirv.array`; with no count, `!spirv.rtarray`.
    Array {
        /// The number of elements.
        count: Option<u32>,
        /// Their type.
        element: TypeId,
        /// The distance between them, in bytes.
        stride: Option<u32>,
    },
    /// `!spirv.ptr`.
    Pointer(TypeId, StorageClass),
    /// `!spirv.struct`.
    Struct {
        /// A struct with a name is the only one of that name, and in a text may point to itself.
        name: Option<String>,
        /// Its members.
        members: Vec<Member>,
        /// Its own decorations.
        decorations: Vec<Decorated>,
    },
    /// `!spirv.image`, with its sampled type.
    Image(TypeId, Image),
    /// `!spirv.sampled_image`.
    SampledImage(TypeId),
    /// `!spirv.coopmatrix`.
    CooperativeMatrix {
        /// The number of rows.
        rows: u32,
        /// The number of columns.
        columns: u32,
        /// The type of its components.
        element: TypeId,
        /// The invocations that share it.
        scope: Scope,
        /// Its place in a product.
        role: CooperativeMatrixUse,
    },
}

impl Type {
    /// The types that it is made of, in the order in which they are written.
    pub fn parts(&self) -> impl Iterator<Item = TypeId> {
        let (only, members): (_, &[Member]) = match self {
            Self::Integer(..) | Self::Float(_) | Self::Bfloat => (None, &[]),
            Self::Struct { members, .. } => (None, members),
            Self::Vector { element: part, .. }
            | Self::Matrix { column: part, .. }
            | Self::Array { element: part, .. }
            | Self::Pointer(part, _)
            | Self::Image(part, _)
            | Self::SampledImage(part)
            | Self::CooperativeMatrix { element: part, .. } => (Some(*part), &[]),
        };
        only.into_iter().chain(members.iter().map(|member| member.ty))
    }

    fn is_float(&self) -> bool {
        matches!(self, Self::Float(_) | Self::Bfloat)
    }
}

/// A table of uniqued types. A method that takes an id panics on one that the table did not give.
#[derive(Clone, Debug, Default)]
pub struct Types {
    /// Each type and its depth. That of a named struct is 0 while a text is still defining it.
    entries: Vec<(Type, usize)>,
    ids: HashMap<Type, TypeId>,
    names: HashMap<String, TypeId>,
}

impl Types {
    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    /// The id of `ty`, which is added if it is new and MLIR has it.
    pub fn intern(&mut self, mut ty: Type) -> Result<TypeId> {
        // MLIR keeps the decorations of a named struct in the order in which they were written.
        if let Type::Struct { name: None, members, decorations } = &mut ty {
            let lists = members.iter_mut().map(|member| &mut member.decorations);
            lists
                .chain([decorations])
                .for_each(|list| list.sort_by_key(|(decoration, _)| *decoration));
        }
        if let Some(&id) = self.ids.get(&ty) {
            return Ok(id);
        }
        self.check(&ty)?;
        let deepest = ty.parts().map(|part| self.entries[part.0 as usize].1).max();
        let depth = limits::deeper(deepest.unwrap_or(0))?;
        let id = match &ty {
            Type::Struct { name: Some(name), .. } => {
                let id = self.announce(name);
                ensure!(
                    self.entries[id.0 as usize].1 == 0,
                    StructName,
                    "the struct `{name}` has another body"
                );
                id
            }
            _ => self.push(ty.clone()),
        };
        self.entries[id.0 as usize] = (ty.clone(), depth);
        self.ids.insert(ty, id);
        Ok(id)
    }

    fn push(&mut self, ty: Type) -> TypeId {
        self.entries.push((ty, 0));
        TypeId(self.entries.len() as u32 - 1)
    }

    /// The id of the struct with this name, whether or not it has its body yet.
    fn announce(&mut self, name: &str) -> TypeId {
        if let Some(&id) = self.names.get(name) {
            return id;
        }
        let id = self.push(Type::Struct {
            name: Some(name.into()),
            members: Vec::new(),
            decorations: Vec::new(),
        });
        self.names.insert(name.into(), id);
        id
    }

    fn check(&self, ty: &Type) -> Result<()> {
        match *ty {
            Type::Integer(bits, _) => {
                ensure!(bits < 1 << 24, Number, "an integer has fewer than 2^24 bits")
            }
            Type::Float(bits) => {
                ensure!([16, 32, 64, 80, 128].contains(&bits), Syntax, "there is no `f{bits}`")
            }
            Type::Vector { count, element } => {
                let is_scalar =
                    matches!(self[element], Type::Integer(..)) || self[element].is_float();
                ensure!(is_scalar, Element, "a vector's components must be integers or floats");
                ensure!(count > 0, VectorLength, "a vector has at least one component");
            }
            Type::Matrix { count, column } => {
                ensure!((2..=4).contains(&count), Matrix, "a matrix has 2 to 4 columns");
                let fits = matches!(self[column], Type::Vector { count: 2..=4, element } if self[element].is_float());
                ensure!(fits, Matrix, "a matrix's columns are vectors of 2 to 4 floats");
            }
            Type::Array { count, element, stride } => {
                ensure!(count != Some(0), Number, "an array's length must be more than zero");
                self.check_part(element)?;
                ensure!(stride != Some(0), Number, "a stride must be more than zero");
            }
            Type::Pointer(part, _)
            | Type::Image(part, _)
            | Type::CooperativeMatrix { element: part, .. } => {
                self.check_part(part)?;
            }
            Type::SampledImage(image) => {
                let fits = matches!(self[image], Type::Image(_, image) if !matches!(image.dim(), Dim::DimBuffer | Dim::DimSubpassData));
                ensure!(
                    fits,
                    SampledImage,
                    "only an image that is no buffer or subpass data can be sampled"
                );
            }
            Type::Struct { ref name, ref members, .. } => {
                let is_word = name
                    .as_deref()
                    .is_none_or(|name| !name.is_empty() && scan::word_length(name) == name.len());
                ensure!(is_word, StructName, "a struct's name must be an identifier");
                let placed = members.iter().filter(|member| member.offset.is_some()).count();
                ensure!(
                    placed == 0 || placed == members.len(),
                    Layout,
                    "all members have offsets, or none has"
                );
            }
            Type::Bfloat => {}
        }
        Ok(())
    }

    /// MLIR asks this of every part but a struct's member and a vector's component.
    fn check_part(&self, part: TypeId) -> Result<()> {
        match self[part] {
            Type::Integer(bits, _) => {
                ensure!(
                    [1, 8, 16, 32, 64].contains(&bits),
                    IntegerWidth,
                    "here an integer has 1, 8, 16, 32 or 64 bits"
                );
            }
            Type::Vector { count, .. } => {
                ensure!(count <= 4, VectorLength, "here a vector has at most 4 components")
            }
            _ => {}
        }
        Ok(())
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.entries[id.0 as usize].0
    }
}
