//! What has been read of a module's text so far.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::locals::Locals;
use super::types::Syntax;
use super::uniquer::Definition;
use crate::limits::INTEGER_BYTES;
use crate::module::{
    Attribute, AttributesId, BlockId, ComdatId, GlobalId, InstructionId, MetadataId, Module, Origin,
};
use crate::text::error::{Lines, Located, Parsed, at, broken};
use crate::text::lex::Lexer;
use crate::{DataLayout, Name, Release, Text, Type, TypeId};

/// An id, and the byte of its first use until it is defined.
pub(super) type Named<I> = (I, Option<usize>);

/// The attributes of a function or a call whose own set takes in groups that come later.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Grouped {
    pub(super) own: Vec<Attribute>,
    pub(super) groups: Vec<u32>,
    /// Those of its result and its parameters.
    pub(super) others: Option<AttributesId>,
}

#[derive(Default)]
pub(super) struct Names {
    pub(super) globals: HashMap<Name, Named<GlobalId>>,
    /// The least number that the next global with no name may have.
    pub(super) next_number: u64,
    pub(super) comdats: HashMap<Text, Named<ComdatId>>,
    pub(super) nodes: HashMap<u32, Named<MetadataId>>,
    /// In the order of the text.
    pub(super) definitions: Vec<Definition>,
    pub(super) strings: HashMap<Text, MetadataId>,
    pub(super) named_metadata: HashMap<Text, usize>,
    /// The indexes of the kinds of metadata, of the tags of bundles, and of the scopes.
    pub(super) listed: [HashMap<Text, u32>; 3],
    pub(super) groups: HashMap<u32, Vec<Attribute>>,
    pub(super) grouped: IndexSet<Grouped, RandomState>,
    /// A global or one of its calls, and its index among those.
    pub(super) group_users: Vec<(GlobalId, Option<InstructionId>, usize)>,
    /// The blocks of each function that has been read.
    pub(super) blocks: HashMap<GlobalId, HashMap<Name, BlockId>>,
    /// Those that a `blockaddress` has named in one that has not, each with the byte of that.
    pub(super) promised: HashMap<GlobalId, IndexMap<Name, usize, RandomState>>,
}

#[derive(Clone, Copy)]
pub(super) enum Listed {
    MetadataKind,
    BundleTag,
    SyncScope,
}

pub(super) struct Parser<'a> {
    pub(super) syntax: Syntax<'a>,
    pub(super) module: &'a mut Module,
    pub(super) names: Names,
    pub(super) locals: Option<Locals>,
    lines: Lines<'a>,
    /// How many more bytes its integers and splats may take.
    integer_bytes: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str, module: &'a mut Module) -> Parsed<Self> {
        Ok(Self {
            syntax: Syntax::new(text, DataLayout::new(module.release()), &module.types)?,
            module,
            names: Names::default(),
            locals: None,
            lines: Lines::new(text),
            integer_bytes: INTEGER_BYTES + 4 * text.len(),
        })
    }

    pub(super) fn lexer(&mut self) -> &mut Lexer<'a> {
        &mut self.syntax.lexer
    }

    /// The byte at which the token at hand starts.
    pub(super) fn start(&self) -> usize {
        self.syntax.lexer.start
    }

    pub(super) fn origin(&mut self) -> Origin {
        let (line, column) = self.lines.at(self.start());
        Origin::of_text(line, column)
    }

    pub(super) fn release(&self) -> Release {
        self.module.release()
    }

    pub(super) fn ty(&mut self) -> Parsed<TypeId> {
        self.syntax.any_type(&mut self.module.types)
    }

    pub(super) fn intern(&mut self, ty: Type, start: usize) -> Parsed<TypeId> {
        self.module.types.intern(ty).map_err(|error| at(start, error))
    }

    /// A pointer into the address space that the text gives here, or else into the program's.
    pub(super) fn code_pointer(&mut self) -> Parsed<TypeId> {
        let (start, program) = (self.start(), self.syntax.layout.address_space("P").unwrap_or(0));
        let space = self.syntax.address_space()?.unwrap_or(program);
        self.intern(Type::Pointer(space), start)
    }

    /// The index of a name in one of the module's lists, to which it is added if it is new.
    pub(super) fn listed(&mut self, list: Listed, name: Text) -> u32 {
        let names = match list {
            Listed::MetadataKind => &mut self.module.metadata_kinds,
            Listed::BundleTag => &mut self.module.bundle_tags,
            Listed::SyncScope => &mut self.module.sync_scopes,
        };
        let known = &mut self.names.listed[list as usize];
        known.extend(names.iter().cloned().zip(0..).take(if known.is_empty() {
            usize::MAX
        } else {
            0
        }));
        *known.entry(name).or_insert_with_key(|name| {
            names.push(name.clone());
            names.len() as u32 - 1
        })
    }

    pub(super) fn spend(&mut self, start: usize, bytes: usize) -> Parsed<()> {
        self.integer_bytes = self.integer_bytes.checked_sub(bytes).ok_or_else(|| {
            broken(
                start,
                "limit",
                format!("the integers up to here take more than {} MiB", INTEGER_BYTES >> 20),
            )
        })?;
        Ok(())
    }

    /// The error for something that another release has.
    #[cold]
    pub(super) fn foreign(&self, start: usize, what: impl std::fmt::Display) -> Located {
        broken(
            start,
            "not-in-release",
            format!("the text of LLVM {} has no {what}", self.release()),
        )
    }
}
