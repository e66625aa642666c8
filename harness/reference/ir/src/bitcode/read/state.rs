//! What has been read of a module so far.

use std::collections::VecDeque;

use bitparity_bitstream::Dialect;
use bitparity_model::structured::Form;
use foldhash::HashMap;

use super::contents::Depth;
use super::table::Table;
use crate::bitcode::outline;
use crate::module::{
    AttributeSetId, AttributesId, Body, Bundle, Constant, ConstantId, GlobalId, InstructionId,
    MetadataId, Module, Slot, Value,
};
use crate::records::symbols::Field;
use crate::{Error, Text, TypeId};

/// What a value's number stands for. A constant that is made of others has no value until those have.
#[derive(Clone, Copy)]
pub(super) struct Known {
    pub(super) value: Option<Value>,
    pub(super) ty: TypeId,
}

/// A constant whose parts are still numbers of values.
#[derive(Clone)]
pub(super) struct Pending {
    pub(super) number: u32,
    pub(super) constant: Constant,
    pub(super) bit: u64,
    /// The first bit of the SETTYPE before it, in a file that is examined.
    pub(super) set_type: Option<u64>,
    pub(super) is_started: bool,
}

/// An operand that names a value which comes later.
#[derive(Clone, Copy)]
pub(super) struct Forward {
    /// Its place among the instruction's operands, and then among the body's.
    pub(super) at: usize,
    pub(super) number: u32,
    pub(super) ty: Option<TypeId>,
    pub(super) bit: u64,
}

/// The function that is being read. Its lists keep their room from one function to the next.
#[derive(Default)]
pub(super) struct Function {
    pub(super) body: Body,
    /// The index of the block that the next instruction goes into.
    pub(super) block: usize,
    pub(super) last: Option<InstructionId>,
    pub(super) last_location: Option<MetadataId>,
    pub(super) forward: Vec<Forward>,
    /// Those for the next call.
    pub(super) bundles: Vec<Bundle>,
    pub(super) ty: Option<TypeId>,
    /// The type that the record at hand gives its first operand, and where it has that.
    pub(super) said: Option<(TypeId, usize)>,
    /// These four are of the instruction at hand.
    pub(super) operands: Vec<Value>,
    pub(super) types: Vec<TypeId>,
    pub(super) indices: Vec<u32>,
    pub(super) successors: Vec<Value>,
}

/// What is kept while a file is examined.
#[derive(Default)]
pub(super) struct Strict {
    /// The errors that the reader has gone on after.
    pub(super) errors: Vec<Error>,
    /// Whether the file is from before LLVM 16, so that its records may be shorter.
    pub(super) is_early: bool,
    /// The first bit of the record at hand.
    pub(super) bit: u64,
    /// That of the DECLAREBLOCKS of the function at hand, and of the last SETTYPE.
    pub(super) declaration: u64,
    pub(super) set_type: u64,
    /// The first function whose body has an error.
    pub(super) first_failed: Option<GlobalId>,
    /// That of each group of attributes, by its number.
    pub(super) groups: HashMap<u64, u64>,
    /// That of each kind of metadata, likewise.
    pub(super) kinds: HashMap<u64, u64>,
}

pub(super) struct State<'a> {
    pub(super) module: Module,
    pub(super) dialect: Dialect,
    pub(super) depth: Depth,
    /// Whether the file names no producer, as none did before LLVM 3.8.
    pub(super) is_ancient: bool,
    pub(super) strings: &'a [u8],
    /// How many more bytes the names of symbols and of their sections may take.
    pub(super) budget: &'a mut usize,
    pub(super) notes: Notes,
    pub(super) tables: Tables,
    pub(super) function: Function,
    pub(super) strict: Option<Strict>,
}

/// What is told of the file, beside its module.
#[derive(Default)]
pub(super) struct Notes {
    pub(super) form: Form,
    pub(super) signed_char: Option<bool>,
    pub(super) type_bits: Vec<(TypeId, u64)>,
    pub(super) passed_over: Option<(String, u64)>,
}

/// What the numbers in records stand for.
#[derive(Clone, Default)]
pub(super) struct Tables {
    pub(super) version: u64,
    pub(super) types: Table,
    pub(super) sections: Vec<Text>,
    pub(super) collectors: Vec<Text>,
    pub(super) groups: HashMap<u64, (Slot, AttributeSetId)>,
    pub(super) attributes: Vec<Option<AttributesId>>,
    pub(super) values: Vec<Known>,
    /// By ascending number.
    pub(super) pending: Vec<Pending>,
    /// The fields of globals that name a value.
    pub(super) links: Vec<(GlobalId, Field, u32)>,
    /// The vector types whose zero has a number, with that.
    pub(super) zeros: HashMap<TypeId, usize>,
    pub(super) block_addresses: Vec<(ConstantId, u64)>,
    pub(super) metadata: Vec<MetadataId>,
    /// Metadata for a value that comes later, with its number and that of its type.
    pub(super) late_values: Vec<(MetadataId, u32, u64)>,
    pub(super) kinds: HashMap<u64, u32>,
    /// The functions whose bodies are still to come.
    pub(super) bodies: VecDeque<GlobalId>,
    /// The address spaces of the program and of the stack.
    pub(super) spaces: Option<[u32; 2]>,
}

impl State<'_> {
    pub(super) fn pass_over(&mut self, what: impl FnOnce() -> String, bit: u64) {
        self.notes.passed_over.get_or_insert_with(|| (what(), bit));
    }

    /// The text in a record whose writer widens each `char`.
    pub(super) fn text(&mut self, operands: &[u64]) -> Text {
        let wide = operands.iter().find(|&&operand| operand > 127);
        self.notes.signed_char = self.notes.signed_char.or(wide.map(|&operand| operand > 255));
        outline::text(operands)
    }

    pub(super) fn spaces(&mut self) -> [u32; 2] {
        *self.tables.spaces.get_or_insert_with(|| {
            let layout = self.module.layout().ok();
            ["P", "A"].map(|name| {
                layout.as_ref().and_then(|layout| layout.address_space(name)).unwrap_or(0)
            })
        })
    }

    /// The constant with this number.
    pub(super) fn constant(&self, number: u32) -> Result<ConstantId, Error> {
        match self.tables.values.get(number as usize).map(|known| known.value) {
            Some(Some(Value::Constant(id))) => Ok(id),
            Some(_) => Err(Error::new("constant-id", format!("value {number} is no constant"))),
            None => Err(missing("constant-id", "value", number.into(), self.tables.values.len())),
        }
    }
}

/// The error for a number that is past the end of a table.
#[cold]
pub(super) fn missing(rule: &'static str, what: &str, number: u64, count: usize) -> Error {
    Error::new(rule, format!("it names {what} {number}, but there are {count}, numbered from 0"))
}
