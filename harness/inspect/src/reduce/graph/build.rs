//! Finds the items of a listing, and what each names.

use std::collections::HashMap;

use bitparity_bitstream::BLOCKINFO;
use bitparity_ir::bitcode::references::{Links, Need, Numbering, Space};
use bitparity_ir::bitcode::strings;
use bitparity_ir::codes::{block, constant, function, metadata, module, ty, value_symtab};

use super::item::{Graph, Id, Item, Link, Sort};
use crate::listing::{Entry, Listing, Record};

/// The blocks whose records go one by one. Any other goes as a whole.
#[rustfmt::skip]
const TABLES: [u32; 9] = [
    block::ATTRIBUTES, block::ATTRIBUTE_GROUPS, block::CONSTANTS, block::VALUE_SYMTAB, block::METADATA,
    block::ATTACHMENTS, block::TYPES, block::BUNDLE_TAGS, block::METADATA_KINDS,
];

/// A constant with more operands than this is worth an `undef` in its place.
const SHORT: usize = 8;

/// A module, or a function's body in it.
#[derive(Default)]
struct Scope {
    item: Id,
    /// How many numbers each space had before it.
    outer: [usize; Space::COUNT],
    /// Each link that is still only a number: its item, its index and that number.
    open: Vec<(Id, usize, u64)>,
    last_instruction: Option<Id>,
    last_terminator: Option<Id>,
    last_location: Option<Id>,
    /// Records that belong to the next instruction or type.
    before: Vec<Id>,
}

#[derive(Default)]
struct Builder {
    graph: Graph,
    numbering: Numbering,
    counted: [Vec<Id>; Space::COUNT],
    numbered: HashMap<(usize, u64), Id>,
    scopes: Vec<Scope>,
    /// The open blocks, and the item of each.
    blocks: Vec<(u32, Id)>,
    set_type: Option<Id>,
}

impl Graph {
    /// `pins` are the lines that must stay.
    pub(crate) fn new(listing: &Listing, pins: &[usize]) -> Self {
        let (mut builder, ends, mut line) = (Builder::default(), listing.ends(), 0);
        while let Some(own) = listing.lines.get(line) {
            let (id, last) = match (&own.entry, builder.blocks.last()) {
                (&Entry::Enter { block, .. }, _) => match builder.enter(line, block) {
                    (id, true) => (id, line),
                    (id, false) => (id, ends[line]),
                },
                (Entry::Record(record), Some(&(block, _))) => {
                    (builder.record(line, block, record), line)
                }
                (entry, Some(_)) if entry.closes_block() => (builder.leave(), line),
                (_, Some(&(_, id))) => (id, line),
                _ => (builder.item(line, Sort::Frame), line),
            };
            line = last + 1;
            builder.graph.of_line.resize(line, id);
        }
        let mut graph = builder.graph;
        graph.pins = pins.iter().map(|&line| graph.of_line[line]).collect();
        graph.pins.iter().for_each(|&id| graph.items[id].has_stub = false);
        graph
    }
}

impl Builder {
    fn item(&mut self, line: usize, sort: Sort) -> Id {
        let (owner, start) = (self.scopes.last().map(|scope| scope.item), self.graph.links.len());
        let (space, ends_block, has_stub, result) = Default::default();
        self.graph.items.push(Item {
            line,
            sort,
            owner,
            space,
            ends_block,
            has_stub,
            result,
            links: start..start,
        });
        self.needs(self.blocks.last().map(|&(_, id)| id).filter(|&id| Some(id) != owner));
        self.graph.items.len() - 1
    }

    fn link(&mut self, link: Link) {
        self.graph.links.push(link);
        self.graph.items.last_mut().expect("it is that of an item").links.end += 1;
    }

    fn needs(&mut self, target: Option<Id>) {
        if target.is_some() {
            self.link(Link { target, need: Need::Needed, operand: None });
        }
    }

    fn define(&mut self, id: Id, space: Space) {
        self.counted[space as usize].push(id);
        match space {
            Space::Instruction => {}
            Space::Block => self.graph.items[id].ends_block = true,
            _ => self.graph.items[id].space = Some(space),
        }
    }

    /// Gives the block's item, and whether its entries have their own.
    fn enter(&mut self, line: usize, id: u32) -> (Id, bool) {
        let outer = self.blocks.last().map(|&(id, _)| id);
        let is_scope =
            matches!((outer, id), (None, block::MODULE) | (Some(block::MODULE), block::FUNCTION));
        let is_table =
            TABLES.contains(&id) && matches!(outer, Some(block::MODULE | block::FUNCTION));
        let item = self.item(
            line,
            match id {
                _ if is_scope => Sort::Body,
                _ if is_table => Sort::Definition,
                BLOCKINFO | block::IDENTIFICATION | block::STRTAB => Sort::Frame,
                block::SYNC_SCOPES => Sort::Setting,
                _ => Sort::Derived,
            },
        );
        self.blocks.extend((is_scope || is_table).then_some((id, item)));
        self.set_type = None;
        if is_scope {
            self.scopes.push(Scope {
                item,
                outer: self.counted.each_ref().map(Vec::len),
                ..Scope::default()
            });
        }
        if is_scope && id == block::FUNCTION {
            let (function, arguments) = self.numbering.enter_body();
            if let Some(&function) =
                function.and_then(|at| self.counted[Space::Value as usize].get(at as usize))
            {
                self.graph.items[item].owner = Some(function);
                self.graph.bodies.insert(function, item);
            }
            for _ in 0..arguments {
                let argument = self.item(line, Sort::Frame);
                self.define(argument, Space::Value);
            }
        }
        (item, is_scope || is_table)
    }

    fn leave(&mut self) -> Id {
        let (block, id) = self.blocks.pop().expect("one is open");
        let Some(scope) = self.scopes.pop_if(|scope| scope.item == id) else { return id };
        for (user, index, number) in scope.open {
            let link = &mut self.graph.links[index];
            let Some((_, space, _)) = link.operand else { continue };
            link.target = match space.is_counted() {
                true => self.counted[space as usize].get(number as usize),
                false => self.numbered.get(&(space as usize, number)),
            }
            .copied();
            if link.need == Need::Owner && link.target.is_some() {
                self.graph.items[user].owner = link.target;
            }
        }
        self.counted.iter_mut().zip(scope.outer).for_each(|(all, count)| all.truncate(count));
        scope
            .last_terminator
            .into_iter()
            .for_each(|last| self.graph.items[last].sort = Sort::Frame);
        match block {
            block::FUNCTION => self.numbering.leave_body(),
            _ => (self.numbering, self.numbered) = Default::default(),
        }
        id
    }

    fn record(&mut self, line: usize, block: u32, record: &Record<'_>) -> Id {
        let Record { code, operands, .. } = record;
        let Links { references, defines, result, strings } =
            self.numbering.record(block, *code, operands);
        let id = self.item(line, sort(block, record, &defines));
        for one in references {
            let scope = self.scopes.last_mut().expect("a table lies in a module");
            scope.open.push((id, self.graph.links.len(), one.number));
            let operand = Some((one.operand as u32, one.space, one.spelling));
            self.link(Link { target: None, need: one.need, operand });
        }
        for &space in &defines {
            match operands.first() {
                _ if space.is_counted() => self.define(id, space),
                number => {
                    self.numbered.extend(number.map(|&number| ((space as usize, number), id)))
                }
            }
        }
        self.graph.names.extend((!strings.is_empty()).then_some((id, strings)));
        let item = &mut self.graph.items[id];
        item.result =
            result.and_then(|ty| self.counted[Space::Type as usize].get(ty as usize)).copied();
        item.has_stub = match block {
            block::CONSTANTS => {
                *code != constant::SETTYPE && (item.links.len() > 1 || operands.len() > SHORT)
            }
            _ if item.ends_block => *code != function::INST_UNREACHABLE,
            _ => item.result.is_some(),
        };
        self.neighbours(id, block, record, &defines);
        if (block, *code) == (block::METADATA, metadata::STRINGS) {
            let split = strings::split(operands, record.blob.as_deref().unwrap_or_default());
            for _ in split.map(|(_, ranges)| ranges).unwrap_or_default() {
                let string = self.item(line, Sort::Definition);
                self.needs(Some(id));
                self.define(string, Space::Metadata);
            }
        }
        id
    }

    /// Ties a record to those that it belongs with only because of where it stands.
    fn neighbours(&mut self, id: Id, block: u32, record: &Record<'_>, defines: &[Space]) {
        let (scope, items) =
            (self.scopes.last_mut().expect("it lies in a module"), &mut self.graph.items);
        let needed = match (block, record.code) {
            (block::CONSTANTS, constant::SETTYPE) => self.set_type.replace(id).and(None),
            (block::CONSTANTS, _) => self.set_type,
            (block::TYPES, ty::NUMENTRY) => {
                items[id].owner = self.blocks.last().map(|&(_, table)| table);
                None
            }
            (block::TYPES, ty::STRUCT_NAME)
            | (block::METADATA, metadata::NAME)
            | (block::FUNCTION, function::OPERAND_BUNDLE) => {
                return scope.before.push(id);
            }
            (block::TYPES, ty::TARGET_TYPE) | (block::METADATA, metadata::NAMED_NODE) => {
                scope.before.last().copied()
            }
            (block::FUNCTION, function::DECLAREBLOCKS | function::BLOCKADDR_USERS) => None,
            (block::FUNCTION, _) if defines.contains(&Space::Instruction) => {
                scope.last_terminator =
                    items[id].ends_block.then_some(id).or(scope.last_terminator);
                scope.last_instruction.replace(id).and(None)
            }
            (block::FUNCTION, code) => {
                items[id].owner = scope.last_instruction.or(items[id].owner);
                scope.last_location =
                    (code == function::DEBUG_LOC).then_some(id).or(scope.last_location);
                scope.last_location.filter(|_| code == function::DEBUG_LOC_AGAIN)
            }
            _ => None,
        };
        scope.before.drain(..).for_each(|earlier| items[earlier].owner = Some(id));
        self.needs(needed);
    }
}

fn sort(block: u32, Record { code, operands, .. }: &Record<'_>, defines: &[Space]) -> Sort {
    match (block, *code) {
        (block::MODULE, module::VERSION)
        | (block::TYPES, ty::NUMENTRY)
        | (block::FUNCTION, function::DECLAREBLOCKS) => Sort::Frame,
        (block::MODULE, module::VSTOFFSET | module::HASH | module::GUIDLIST)
        | (block::METADATA, metadata::INDEX | metadata::INDEX_OFFSET) => Sort::Derived,
        (block::VALUE_SYMTAB, value_symtab::FNENTRY) if operands.len() <= 2 => Sort::Derived,
        (block::CONSTANTS, _) | (block::METADATA, metadata::STRINGS | metadata::NAME) => {
            Sort::Definition
        }
        (block::MODULE, _) if defines == [Space::Value] => Sort::Symbol,
        _ if defines.contains(&Space::Instruction) => Sort::Instruction,
        _ if !defines.is_empty() => Sort::Definition,
        (block::MODULE, _) | (block::METADATA, metadata::NAMED_NODE) => Sort::Setting,
        _ => Sort::Extra,
    }
}
