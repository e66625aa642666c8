//! The names and numbers by which a text knows what a function holds.

use std::fmt;

use foldhash::HashMap;

use super::arena::Value;
use super::globals::Global;
use super::whole::Module;
use crate::spelling::Named;

/// What follows the `%` of an argument, a block or an instruction.
#[derive(Clone, Copy)]
pub(crate) enum Local<'m> {
    Named(&'m [u8]),
    Numbered(u32),
}

impl fmt::Display for Local<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => Named(name).fmt(f),
            Self::Numbered(number) => number.fmt(f),
        }
    }
}

pub(crate) type Locals<'m> = HashMap<Value, Local<'m>>;

impl Module {
    /// The names and numbers within a function.
    pub(crate) fn locals_of<'m>(&self, function: &'m Global) -> Locals<'m> {
        let Some(body) = &function.body else { return Locals::default() };
        let mut locals: Locals<'m> =
            body.names().map(|(value, name)| (value, Local::Named(name))).collect();
        let arguments = (0..self.parameters(function.ty).len() as u32).map(Value::Argument);
        let of_blocks = body.layout.iter().flat_map(|&block| {
            let valued = body
                .instructions_of(block)
                .iter()
                .filter(|&&id| body.instructions[id].ty != self.common.void);
            [Value::Block(block)].into_iter().chain(valued.map(|&id| Value::Instruction(id)))
        });
        let mut numbers = 0..;
        for value in arguments.chain(of_blocks) {
            locals.entry(value).or_insert_with(|| Local::Numbered(numbers.next().unwrap_or(0)));
        }
        locals
    }
}
