//! Offsets and strides by the rules of Vulkan's "Offset and Stride Assignment".

use std::collections::HashMap;

use spirv::{Decoration, StorageClass};

use super::{Decorated, Member, Type, TypeId, Types};
use crate::Rule;
use crate::error::{Result, ensure};

/// Which alignment a buffer's members have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rules {
    /// The base alignment, GLSL's `std430`: a vector is aligned as 2 or 4 of its components.
    Base,
    /// The scalar alignment: everything is aligned as its widest scalar.
    Scalar,
}

#[derive(Clone, Copy)]
struct Placed {
    ty: TypeId,
    /// None if it ends in a runtime array.
    bytes: Option<u64>,
    align: u32,
}

impl Types {
    /// The same type with the least offsets and strides that `rules` allow, in place of any that it
    /// had. A matrix is column-major unless its member says `RowMajor`.
    pub fn lay_out(&mut self, id: TypeId, rules: Rules) -> Result<TypeId> {
        Ok(Placing { types: self, rules, known: HashMap::new() }.place(id, false)?.ty)
    }
}

struct Placing<'t> {
    types: &'t mut Types,
    rules: Rules,
    known: HashMap<(TypeId, bool), Placed>,
}

/// The offset or stride at which something of this alignment can follow `before`.
fn after(before: Placed, align: u32) -> Result<u32> {
    let bytes = before
        .bytes
        .ok_or_else(|| Rule::RuntimeArray.error("nothing can follow a runtime array"))?;
    let next = bytes.checked_next_multiple_of(align.into()).and_then(|next| next.try_into().ok());
    next.ok_or_else(|| Rule::Limit.error("an offset or a stride does not fit 32 bits"))
}

impl Placing<'_> {
    fn place(&mut self, id: TypeId, row_major: bool) -> Result<Placed> {
        if let Some(&placed) = self.known.get(&(id, row_major)) {
            return Ok(placed);
        }
        let placed =
            self.work_out(id, row_major).map_err(|error| error.at(|| self.types.brief(id)))?;
        self.known.insert((id, row_major), placed);
        Ok(placed)
    }

    fn work_out(&mut self, id: TypeId, row_major: bool) -> Result<Placed> {
        let plain = |bytes: u32, align| Ok(Placed { ty: id, bytes: Some(bytes.into()), align });
        match self.types[id].clone() {
            Type::Integer(bits @ (8 | 16 | 32 | 64), _) | Type::Float(bits @ (16 | 32 | 64)) => {
                plain(bits / 8, bits / 8)
            }
            Type::Bfloat => plain(2, 2),
            Type::Pointer(_, StorageClass::PhysicalStorageBuffer) => plain(8, 8),
            Type::Vector { count: count @ 2..=4, element } => {
                let component = self.place(element, false)?.align;
                plain(component * count, self.vector_align(component, count))
            }
            Type::Matrix { .. } => {
                let (stride, count, align) = self.matrix(id, row_major)?.expect("it is one");
                plain(stride * count, align)
            }
            Type::Array { count, element, .. } => {
                let element = self.place(element, row_major)?;
                let stride = after(element, element.align)?;
                ensure!(stride > 0, Layout, "an array's elements must take room");
                let bytes = count.map(|count| u64::from(stride) * u64::from(count));
                let ty = self.types.intern(Type::Array {
                    count,
                    element: element.ty,
                    stride: Some(stride),
                })?;
                Ok(Placed { ty, bytes, align: element.align })
            }
            Type::Struct { name: None, members, decorations } => {
                self.structure(members, decorations)
            }
            Type::Struct { .. } => {
                Err(Rule::StructName.error("a named struct keeps the body that it has"))
            }
            _ => Err(Rule::Layout.error("it has no place in a buffer")),
        }
    }

    fn vector_align(&self, component: u32, count: u32) -> u32 {
        if self.rules == Rules::Base { component * count.next_power_of_two() } else { component }
    }

    /// For a matrix, or an array of them: the stride, number and alignment of its columns or rows.
    fn matrix(&mut self, mut id: TypeId, row_major: bool) -> Result<Option<(u32, u32, u32)>> {
        while let Type::Array { element, .. } = self.types[id] {
            id = element;
        }
        let Type::Matrix { count: columns, column } = self.types[id] else { return Ok(None) };
        let Type::Vector { count: rows, element } = self.types[column] else { return Ok(None) };
        let (length, count) = if row_major { (columns, rows) } else { (rows, columns) };
        let component = self.place(element, false)?.align;
        let align = self.vector_align(component, length);
        Ok(Some(((component * length).next_multiple_of(align), count, align)))
    }

    fn structure(
        &mut self,
        mut members: Vec<Member>,
        decorations: Vec<Decorated>,
    ) -> Result<Placed> {
        let mut whole = Placed { ty: TypeId(0), bytes: Some(0), align: 1 };
        for member in &mut members {
            let row_major = member.decorations.contains(&(Decoration::RowMajor, None));
            let placed = self.place(member.ty, row_major)?;
            if let Some((stride, ..)) = self.matrix(member.ty, row_major)? {
                member.decorations.retain(|(one, _)| {
                    !matches!(one, Decoration::MatrixStride | Decoration::ColMajor)
                });
                member.decorations.push((Decoration::MatrixStride, Some(stride)));
                member.decorations.extend((!row_major).then_some((Decoration::ColMajor, None)));
            }
            let offset = after(whole, placed.align)?;
            (member.ty, member.offset) = (placed.ty, Some(offset));
            whole.bytes = placed.bytes.map(|bytes| bytes.saturating_add(offset.into()));
            whole.align = whole.align.max(placed.align);
        }
        let bytes = whole
            .bytes
            .map(|bytes| bytes.checked_next_multiple_of(whole.align.into()).unwrap_or(bytes));
        let ty = self.types.intern(Type::Struct { name: None, members, decorations })?;
        Ok(Placed { ty, bytes, ..whole })
    }
}
