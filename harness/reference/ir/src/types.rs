//! Interned types, and the rules for which types may be made of which.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Index;

use crate::bounds::{MAX_ADDRESS_SPACE, MAX_WIDTH};
use crate::limits::DEPTH;
use crate::release::Rule;
use crate::spelling::Quoted;
use crate::target_types::{ParameterError, Properties, Property};
use crate::{Name, Release, Type, TypeId, target_types};

/// The valid types of one release. Equal types have equal ids, and a type's parts come before it.
///
/// Every method that takes a [`TypeId`], except [`intern`](Self::intern), panics on one that this
/// table did not give.
#[derive(Clone, Debug)]
pub struct Types {
    release: Release,
    entries: Vec<Entry>,
    ids: BTreeMap<Type, TypeId>,
    names: BTreeMap<Name, TypeId>,
}

#[derive(Clone, Debug)]
struct Entry {
    ty: Type,
    depth: usize,
    /// For a target extension type, the type that stands in for it in memory.
    layout_type: Option<Result<TypeId, ParameterError>>,
    /// The properties that a module gives a target extension type which the release does not know.
    declared: Option<Properties>,
}

/// The three fields of a target extension type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stored {
    pub(crate) layout: TypeId,
    pub(crate) can_be_global: bool,
    pub(crate) has_zero_init: bool,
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
        name: String,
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
        Self { release, entries: Vec::new(), ids: BTreeMap::new(), names: BTreeMap::new() }
    }

    /// The release whose rules it follows.
    pub fn release(&self) -> Release {
        self.release
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (TypeId, &Type)> {
        (0..).map(TypeId).zip(self.entries.iter().map(|entry| &entry.ty))
    }

    /// The id of `ty`, which is added if it is new and valid.
    pub fn intern(&mut self, ty: Type) -> Result<TypeId, TypeError> {
        if let Some(&id) = self.ids.get(&ty) {
            return Ok(id);
        }
        let mut deepest = 0;
        for part in ty.parts() {
            let entry = self.entries.get(part.index()).ok_or(TypeError::NoSuchPart(part))?;
            deepest = deepest.max(entry.depth);
        }
        let depth = deeper(deepest)?;
        self.validate(&ty)?;
        let layout_type = match &ty {
            Type::Target { name, types, integers } => {
                Some(target_types::layout_type(self, self.release, name, types, integers))
            }
            _ => None,
        };
        let id = TypeId(self.entries.len() as u32);
        self.names.extend(ty.name().map(|name| (name.clone(), id)));
        self.ids.insert(ty.clone(), id);
        self.entries.push(Entry { ty, depth, layout_type, declared: None });
        Ok(id)
    }

    /// Interns a target extension type with the fields that a module stores for it (D150371). They
    /// must be those that it has already, unless it is new and the release says nothing of it.
    pub(crate) fn declare(&mut self, ty: Type, stored: Stored) -> Result<TypeId, TypeError> {
        let is_new = !self.ids.contains_key(&ty);
        let id = self.intern(ty)?;
        let own = self.stored(id)?;
        if own == stored {
            return Ok(id);
        }
        if !is_new || self[own.layout] != Type::Void || own.can_be_global || own.has_zero_init {
            return Err(self.conflict(id, stored, own));
        }
        let depth = deeper(self.entries[stored.layout.index()].depth)?;
        let entry = &mut self.entries[id.index()];
        entry.depth = entry.depth.max(depth);
        entry.layout_type = Some(Ok(stored.layout));
        entry.declared = Some(Properties::stored(stored.can_be_global, stored.has_zero_init));
        Ok(id)
    }

    /// The fields that D150371 stores for a target extension type.
    pub(crate) fn stored(&self, id: TypeId) -> Result<Stored, TypeError> {
        let properties = self.properties(id).unwrap_or_default();
        Ok(Stored {
            layout: self.layout_type(id)?,
            can_be_global: properties.has(Property::Global),
            has_zero_init: properties.has(Property::ZeroInit),
        })
    }

    /// Whether its fields are a module's and not the release's.
    pub(crate) fn is_declared(&self, id: TypeId) -> bool {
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

    fn validate(&self, ty: &Type) -> Result<(), TypeError> {
        let needs = |rule: Rule, what| match self.release.has(rule) {
            true => Ok(()),
            false => Err(TypeError::NotInRelease { what, releases: rule.releases() }),
        };
        let width = |bits| (1..=MAX_WIDTH).contains(bits).then_some(()).ok_or(TypeError::Width);
        let all = |parts: &[TypeId], at| parts.iter().try_for_each(|&part| self.check(part, at));
        if let Some(taken) = ty.name().and_then(|name| self.named(name)) {
            return Err(TypeError::NameTaken(self.brief(taken)));
        }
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
        self.intern(ty).expect("every number has been checked")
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

/// The same for the nodes of a text, where a name and its definition are two but make one level.
pub(crate) fn deeper_node(depth: usize) -> Result<usize, TypeError> {
    if depth <= 2 * DEPTH { Ok(depth + 1) } else { Err(TypeError::TooDeep) }
}
