//! Goes on with the next function after an error in a body.

use bitparity_bitstream::{Entry, Reader};

use crate::bitcode::read::state::State;
use crate::codes::block;
use crate::limits::PROBLEMS;
use crate::module::{GlobalId, Opcode};
use crate::{Error, Place};

impl State<'_> {
    /// After an error in a body, goes on at its end. `failed` is the code of the record at fault.
    pub(in crate::bitcode::read) fn recover(
        &mut self,
        reader: &mut Reader<'_>,
        id: GlobalId,
        mut error: Error,
        failed: Option<u32>,
    ) -> Result<(), Error> {
        let declaration = match &self.strict {
            // Metadata that is half read may name what does not exist.
            Some(strict)
                if strict.errors.len() < PROBLEMS
                    && reader.block() != Some(block::METADATA)
                    && error.rule() != "metadata-id"
                    && !error.is_beyond_scope() =>
            {
                strict.declaration
            }
            _ => return Err(self.module.globals[id].blame(error)),
        };
        let ends_block = |code| {
            usize::from(Opcode::of_record(code).is_some_and(|(_, opcode)| opcode.is_terminator()))
        };
        let (mut ends, declared) =
            (self.function.block + failed.map_or(0, ends_block), self.function.body.layout.len());
        while reader.depth() > 1 {
            let is_own = reader.depth() == 2;
            match reader.skim() {
                Ok(Some(Entry::Record(record))) if is_own => ends += ends_block(record.code),
                Ok(Some(_)) => {}
                _ => return Err(self.module.globals[id].blame(error)),
            }
        }
        if matches!(error.rule(), "branch-target" | "block-count") {
            let counts =
                format!("it declares {declared} blocks, and the function has {ends} terminators");
            error = match ends > declared {
                true => Error::new("block-count", counts)
                    .at(Place::Bit(declaration))
                    .beside(error.place().clone(), error.message()),
                false => error.beside(
                    Place::Bit(declaration),
                    format_args!("this declares {declared} blocks"),
                ),
            };
        }
        self.function = Default::default();
        self.tables.pending.clear();
        self.tables.late_values.clear();
        if let Some(strict) = &mut self.strict {
            strict.first_failed.get_or_insert(id);
            strict.errors.push(self.module.globals[id].blame(error));
        }
        Ok(())
    }
}
