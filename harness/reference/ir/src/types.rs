//! Interned types, and the rules for which types may be made of which.

use std::fmt;
use std::ops::Index;

use foldhash::HashMap;

use crate::bounds::{MAX_ADDRESS_SPACE, MAX_WIDTH};
use crate::limits::DEPTH;
use crate::release::Rule;
use crate::spelling::Quoted;
use crate::target_types::{ParameterError, Properties, Property};
use crate::{Name, Release, Text, Type, TypeId, target_types};

/// The types of one release. Equal types have equal ids. All are valid, unless they were read from a
/// file: LLVM's reader checks less than its parser does.
///
/// Every method that takes a [`TypeId`], except [`intern`](Self::intern), panics on one that this
/// table did not give.
#[derive(Clone, Debug)]
pub struct Types {
    release: Release,
    entries: Vec<Entry>,
    ids: HashMap<Type, TypeId>,
    names: HashMap<Name, TypeId>,
    typed_pointers: HashMap<(TypeId, u32), TypeId>,
}

/// The depth of a type that has no end.
const ENDLESS: usize = usize::MAX;

#[derive(Clone, Debug)]
struct Entry {
    ty: Type,
    depth: usize,
    /// Whether it is a literal struct whose fields all have one type. Any number of calls may ask.
    is_uniform: bool,
    /// What a typed pointer points to. To all but the printer and old records, it is a `ptr`.
    pointee: Option<TypeId>,
    /// For a target extension type, the type that stands in for it in memory.
    layout_type: Option<Result<TypeId, ParameterError>>,
    /// The properties that a module gives a target extension type which the release does not know.
    declared: Option<Properties>,
}

/// The three fields that D150371 stores for a target extension type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stored {
    /// The type that stands in for it in memory, or `void`.
    pub layout: TypeId,
    /// `canBeGlobal`.
    pub can_be_global: bool,
    /// `hasZeroInit`.
    pub has_zero_init: bool,
}

/// A place where one type is part of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Position {
    /// The element of a vector.
    VectorElement,
    /// The element of an array.
    ArrayElement,
    /// A field of a struct.
    Field,
    /// A parameter of a function.
    Parameter,
    /// The result of a function.
    Result,
    /// What stands before the `*` of a typed pointer.
    Pointee,
}

impl Position {
    pub(crate) fn admits(self, ty: &Type, release: Release) -> bool {
        use Position::{ArrayElement, Field, Parameter, Pointee, VectorElement};
        match ty {
            Type::Void => self == Self::Result,
            Type::Label => self == Parameter && release.has(Rule::LabelParameters),
            Type::Metadata => self == Parameter,
            Type::Token => matches!(self, Parameter | Self::Result),
            Type::Function { .. } => self == Pointee,
            Type::X86Amx => matches!(self, Field | Parameter | Self::Result),
            Type::Opaque(_) if self == Parameter => release.has(Rule::OpaqueParameters),
            Type::Vector { scalable: true, .. } if self == ArrayElement => {
                release.has(Rule::ScalableArrays)
            }
            Type::Target { name, .. } if self == VectorElement => {
                target_types::properties(name, release).has(Property::VectorElement)
            }
            Type::X86Mmx
            | Type::Vector { .. }
            | Type::Array { .. }
            | Type::Struct { .. }
            | Type::Opaque(_) => self != VectorElement,
            _ => true,
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::VectorElement => "the element of a vector",
            Self::ArrayElement => "the element of an array",
            Self::Field => "a field of a struct",
            Self::Parameter => "a parameter of a function",
            Self::Result => "the result of a function",
            Self::Pointee => "pointed to",
        })
    }
}

/// Why a type cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TypeError {
    /// This release has no such kind of type.
    #[error("{what} exists only in LLVM {releases}")]
    NotInRelease {
        /// The kind.
        what: &'static str,
        /// The releases that have it.
        releases: String,
    },
    /// An integer or byte type is too narrow or too wide.
    #[error("a width must be from 1 to {MAX_WIDTH} bits")]
    Width,
    /// An address space is too large.
    #[error("an address space must be at most {MAX_ADDRESS_SPACE}")]
    AddressSpace,
    /// A vector has no elements, or too many.
    #[error("a vector must have from 1 to {} elements", u32::MAX)]
    VectorCount,
    /// A part may not stand where it does.
    #[error("`{part}` cannot be {position}")]
    Part {
        /// The part, as text.
        part: String,
        /// Where it stands.
        position: Position,
    },
    /// A target extension type has a number of parameters that LLVM refuses.
    #[error("target type {} takes {expected}", Quoted(name))]
    Parameters {
        /// Its name.
        name: Text,
        /// What it takes.
        expected: String,
    },
    /// A module stores another layout type for a target extension type than it has.
    #[error("`{ty}` has the wrong layout type: `{stored}` is stored, but it has `{own}`")]
    WrongLayout {
        /// The type, as text.
        ty: String,
        /// The stored layout type.
        stored: String,
        /// That of the release, or of an earlier definition or use.
        own: String,
    },
    /// A module stores other properties for a target extension type than it has.
    #[error("`{ty}` has the wrong properties: stored are {stored}, but it has {own}")]
    WrongProperties {
        /// The type, as text.
        ty: String,
        /// The stored properties.
        stored: Properties,
        /// Those of the release, or of an earlier definition or use.
        own: Properties,
    },
    /// A target extension type has no layout type that could be stored.
    #[error(transparent)]
    NoLayout(#[from] ParameterError),
    /// The name belongs to another struct.
    #[error("`{0}` is already defined as another type")]
    NameTaken(String),
    /// A part's id is not in this table.
    #[error("there is no type {} before this one", .0.0)]
    NoSuchPart(TypeId),
    /// See [`DEPTH`].
    #[error("types nest deeper than the limit of {DEPTH}")]
    TooDeep,
}

impl Types {
    /// An empty table.
    pub fn new(release: Release) -> Self {
        let (entries, ids, names, typed_pointers) = Default::default();
        Self { release, entries, ids, names, typed_pointers }
    }

    /// The release whose rules it follows.
    pub fn release(&self) -> Release {
        self.release
    }

    /// Each type with its id. A part comes before its whole, unless it is a struct that a text or a
    /// file has named before its definition.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (TypeId, &Type)> {
        self.entries.iter().enumerate().map(|(index, entry)| (TypeId(index as u32), &entry.ty))
    }

    /// The id of `ty`, which is added if it is new and valid.
    pub fn intern(&mut self, ty: Type) -> Result<TypeId, TypeError> {
        if let Some(&id) = self.ids.get(&ty) {
            return Ok(id);
        }
        let depth = self.depth_of(&ty)?;
        if let Some(taken) = ty.name().and_then(|name| self.named(name)) {
            return Err(TypeError::NameTaken(self.brief(taken)));
        }
        self.validate(&ty)?;
        Ok(self.add(ty, depth))
    }

    /// As [`intern`](Self::intern), for a type that need not be valid.
    pub(crate) fn admit(&mut self, ty: Type) -> Result<TypeId, TypeError> {
        match self.ids.get(&ty) {
            Some(&id) => Ok(id),
            None => self.depth_of(&ty).map(|depth| self.add(ty, depth)),
        }
    }

    /// The id of a type that has no parts, or those of a type that is there.
    pub(crate) fn simple(&mut self, ty: Type) -> TypeId {
        self.ids.get(&ty).copied().unwrap_or_else(|| self.add(ty, 2))
    }

    fn depth_of(&self, ty: &Type) -> Result<usize, TypeError> {
        let mut deepest = 0;
        for part in ty.parts() {
            let entry = self.entries.get(part.index()).ok_or(TypeError::NoSuchPart(part))?;
            deepest = deepest.max(if entry.depth == ENDLESS { 1 } else { entry.depth });
        }
        deeper(deepest)
    }

    fn add(&mut self, ty: Type, depth: usize) -> TypeId {
        let layout_type = match &ty {
            Type::Target { name, types, integers } => {
                Some(target_types::layout_type(self, self.release, name, types, integers))
            }
            _ => None,
        };
        let id = TypeId(self.entries.len() as u32);
        self.names.extend(ty.name().map(|name| (name.clone(), id)));
        self.ids.insert(ty.clone(), id);
        let is_uniform = matches!(&ty, Type::Struct { name: None, fields, .. } if fields.iter().all(|own| *own == fields[0]));
        self.entries.push(Entry {
            ty,
            depth,
            is_uniform,
            pointee: None,
            layout_type,
            declared: None,
        });
        id
    }

    /// `pointee*`, as files before LLVM 17 may have it.
    pub(crate) fn typed_pointer(
        &mut self,
        pointee: TypeId,
        space: u32,
    ) -> Result<TypeId, TypeError> {
        if let Some(&id) = self.typed_pointers.get(&(pointee, space)) {
            return Ok(id);
        }
        let inner = &self.entries[pointee.index()];
        let depth = deeper(if inner.ty.name().is_some() || inner.depth == ENDLESS {
            1
        } else {
            inner.depth
        })?;
        let (id, ty) = (TypeId(self.entries.len() as u32), Type::Pointer(space));
        self.typed_pointers.insert((pointee, space), id);
        self.entries.push(Entry {
            ty,
            depth,
            is_uniform: false,
            pointee: Some(pointee),
            layout_type: None,
            declared: None,
        });
        Ok(id)
    }

    /// What a typed pointer of an old file points to.
    pub fn pointee(&self, id: TypeId) -> Option<TypeId> {
        self.entries[id.index()].pointee
    }

    /// Gives an opaque struct its final name and body. [`seal`](Self::seal) must follow.
    pub(crate) fn complete(&mut self, id: TypeId, ty: Type) {
        let old = std::mem::replace(&mut self.entries[id.index()].ty, ty.clone());
        self.ids.remove(&old);
        old.name().map(|name| self.names.remove(name));
        self.names.extend(ty.name().map(|name| (name.clone(), id)));
        self.ids.insert(ty, id);
    }

    /// Forgets all but the first `count` types.
    pub(crate) fn truncate(&mut self, count: usize) {
        for Entry { ty, .. } in self.entries.drain(count..) {
            self.ids.remove(&ty);
            ty.name().map(|name| self.names.remove(name));
        }
    }

    /// Works out the depth of each type again, once structs have been completed.
    pub(crate) fn seal(&mut self) -> Result<(), TypeError> {
        let mut depths = vec![0; self.entries.len()];
        let parts = |entry: &'_ Entry| -> Vec<TypeId> {
            let declared = entry.layout_type.clone().and_then(Result::ok);
            entry.ty.parts().chain(declared.filter(|_| entry.declared.is_some())).collect()
        };
        let mut stack: Vec<_> = self.iter().map(|(id, _)| (id, false)).collect();
        while let Some((id, is_leaving)) = stack.pop() {
            let entry = &self.entries[id.index()];
            if is_leaving {
                let deepest = parts(entry).into_iter().map(|part| depths[part.index()]).max();
                depths[id.index()] = match deepest.unwrap_or(0) {
                    ENDLESS => ENDLESS,
                    deepest => deeper(deepest)?,
                };
            } else if depths[id.index()] == 0 {
                depths[id.index()] = ENDLESS;
                stack.push((id, true));
                stack.extend(parts(entry).into_iter().map(|part| (part, false)));
            }
        }
        for (entry, depth) in self.entries.iter_mut().zip(depths) {
            entry.depth = if entry.pointee.is_some() { entry.depth } else { depth };
        }
        Ok(())
    }

    /// Whether it contains a struct that contains itself, as LLVM allows before 20.
    pub fn is_endless(&self, id: TypeId) -> bool {
        let entry = &self.entries[id.index()];
        entry.depth == ENDLESS
            || entry.ty.parts().any(|part| self.entries[part.index()].depth == ENDLESS)
    }

    /// The element of a vector; any other type itself.
    pub fn scalar(&self, id: TypeId) -> TypeId {
        if let Type::Vector { element, .. } = self[id] { element } else { id }
    }

    /// Interns a target extension type with the fields that a module stores for it (D150371). They
    /// must be those that it has already, unless it is new and the release says nothing of it.
    pub fn declare(&mut self, ty: Type, stored: Stored) -> Result<TypeId, TypeError> {
        let is_new = !self.ids.contains_key(&ty);
        let id = self.intern(ty)?;
        let own = self.stored(id)?;
        if own == stored {
            return Ok(id);
        }
        if !is_new || self[own.layout] != Type::Void || own.can_be_global || own.has_zero_init {
            return Err(self.conflict(id, stored, own));
        }
        let depth = deeper(self.entries[stored.layout.index()].depth.min(DEPTH))?;
        let entry = &mut self.entries[id.index()];
        entry.depth = entry.depth.max(depth);
        entry.layout_type = Some(Ok(stored.layout));
        entry.declared = Some(Properties::stored(stored.can_be_global, stored.has_zero_init));
        Ok(id)
    }

    /// The fields that D150371 stores for a target extension type.
    pub fn stored(&self, id: TypeId) -> Result<Stored, TypeError> {
        let properties = self.properties(id).unwrap_or_default();
        Ok(Stored {
            layout: self.layout_type(id)?,
            can_be_global: properties.has(Property::Global),
            has_zero_init: properties.has(Property::ZeroInit),
        })
    }

    /// Whether its fields are a module's and not the release's.
    pub fn is_declared(&self, id: TypeId) -> bool {
        self.entries[id.index()].declared.is_some()
    }

    pub(crate) fn conflict(&self, id: TypeId, stored: Stored, own: Stored) -> TypeError {
        let ty = self.brief(id);
        if stored.layout != own.layout {
            let [stored, own] = [stored, own].map(|fields| self.brief(fields.layout));
            return TypeError::WrongLayout { ty, stored, own };
        }
        let [stored, own] = [stored, own]
            .map(|fields| Properties::stored(fields.can_be_global, fields.has_zero_init));
        TypeError::WrongProperties { ty, stored, own }
    }

    /// The type of every field of a literal struct, if that is one.
    pub(crate) fn only_field_type(&self, id: TypeId) -> Option<TypeId> {
        self[id].parts().next().filter(|_| self.entries[id.index()].is_uniform)
    }

    /// Whether fast-math flags suit it: it is floats, arrays of them, or a struct of one such type.
    pub(crate) fn holds_floats(&self, mut id: TypeId) -> bool {
        id = self.only_field_type(id).unwrap_or(id);
        while let Type::Array { element, .. } = self[id] {
            id = element;
        }
        is_float(&self[self.scalar(id)])
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.entries.shrink_to_fit();
        self.ids.shrink_to_fit();
    }

    /// The identified struct with this name.
    pub fn named(&self, name: &Name) -> Option<TypeId> {
        self.names.get(name).copied()
    }

    /// The type that decides the size and alignment of `id`: for a target extension type its
    /// layout type, which is `void` if it has no size; for any other type, itself.
    pub fn layout_type(&self, id: TypeId) -> Result<TypeId, ParameterError> {
        self.entries[id.index()].layout_type.clone().unwrap_or(Ok(id))
    }

    /// The properties of a target extension type.
    pub fn properties(&self, id: TypeId) -> Option<Properties> {
        match &self[id] {
            Type::Target { name, .. } => (self.entries[id.index()].declared)
                .or_else(|| Some(target_types::properties(name, self.release))),
            _ => None,
        }
    }

    /// Whether `id` may stand at `position`.
    pub fn may_be(&self, id: TypeId, position: Position) -> bool {
        position.admits(&self[id], self.release)
    }

    pub(crate) fn check(&self, part: TypeId, position: Position) -> Result<(), TypeError> {
        match self.may_be(part, position) {
            true => Ok(()),
            false => Err(TypeError::Part { part: self.brief(part), position }),
        }
    }

    pub(crate) fn validate(&self, ty: &Type) -> Result<(), TypeError> {
        let needs = |rule: Rule, what| match self.release.has(rule) {
            true => Ok(()),
            false => Err(TypeError::NotInRelease { what, releases: rule.releases() }),
        };
        let width = |bits| (1..=MAX_WIDTH).contains(bits).then_some(()).ok_or(TypeError::Width);
        let all = |parts: &[TypeId], at| parts.iter().try_for_each(|&part| self.check(part, at));
        match ty {
            Type::X86Mmx => needs(Rule::MmxType, "x86_mmx"),
            Type::Integer(bits) => width(bits),
            Type::Byte(bits) => needs(Rule::ByteTypes, "the byte type").and(width(bits)),
            Type::Pointer(space) if *space > MAX_ADDRESS_SPACE => Err(TypeError::AddressSpace),
            Type::Vector { count: 0, .. } => Err(TypeError::VectorCount),
            Type::Vector { element, .. } => self.check(*element, Position::VectorElement),
            Type::Array { element, .. } => self.check(*element, Position::ArrayElement),
            Type::Struct { fields, .. } => all(fields, Position::Field),
            Type::Function { result, parameters, .. } => {
                self.check(*result, Position::Result).and(all(parameters, Position::Parameter))
            }
            Type::Target { name, types, integers } => {
                target_types::check_counts(name, types.len(), integers.len(), self.release)
                    .map_err(|expected| TypeError::Parameters { name: name.clone(), expected })
            }
            _ => Ok(()),
        }
    }
}

impl target_types::Table for Types {
    fn make(&mut self, ty: Type) -> TypeId {
        self.simple(ty)
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.entries[id.index()].ty
    }
}

/// The depth one level below `depth`, where the outside is 0.
pub(crate) fn deeper(depth: usize) -> Result<usize, TypeError> {
    if depth < DEPTH { Ok(depth + 1) } else { Err(TypeError::TooDeep) }
}

/// The width of an integer, a byte or a float.
pub fn scalar_bits(ty: &Type) -> Option<u32> {
    Some(match ty {
        Type::Integer(bits) | Type::Byte(bits) => *bits,
        Type::Half | Type::Bfloat => 16,
        Type::Float => 32,
        Type::Double => 64,
        Type::X86Fp80 => 80,
        Type::Fp128 | Type::PpcFp128 => 128,
        _ => return None,
    })
}

pub(crate) fn is_float(ty: &Type) -> bool {
    !matches!(ty, Type::Integer(_) | Type::Byte(_)) && scalar_bits(ty).is_some()
}
