//! The block of a function.

use bitparity_bitstream::{Entry, Reader};

use super::cursor::Cursor;
use super::nodes::{Ids, read_node};
use super::state::{Known, State, missing};
use crate::bitcode::outline::{pass, records, text};
use crate::codes::{block, function as code, metadata, value_symtab};
use crate::module::{
    DebugRecord, DebugRecordKind, GlobalId, Id, InstructionId, Metadata, MetadataTable, NodeKind,
    Origin, Value,
};
use crate::verify::typed;
use crate::{Error, Place};

impl State<'_> {
    pub(super) fn body(&mut self, reader: &mut Reader<'_>) -> Result<(), Error> {
        let surplus = || Error::new("surplus-body", "there are more bodies than defined functions");
        let id = self.tables.bodies.pop_front().ok_or_else(surplus)?;
        if self.tables.version == 0 {
            return Err(Error::not_modelled("a function's body from before LLVM 3.3"));
        }
        self.settle()?;
        self.settle_metadata()?;
        let (values, metadata, mut failed) =
            (self.tables.values.len(), self.tables.metadata.len(), None);
        if let Err(error) = self.entries(reader, id, &mut failed) {
            self.recover(reader, id, error, failed)?;
        }
        self.tables.values.truncate(values);
        self.tables.metadata.truncate(metadata);
        self.tables.zeros.retain(|_, number| *number < values);
        Ok(())
    }

    /// `failed` gets the code of a record that is at fault.
    fn entries(
        &mut self,
        reader: &mut Reader<'_>,
        id: GlobalId,
        failed: &mut Option<u32>,
    ) -> Result<(), Error> {
        self.function.ty = Some(self.module.globals[id].ty);
        let parameters = (0..).zip(self.module.parameters(self.module.globals[id].ty));
        self.tables.values.extend(
            parameters.map(|(index, &ty)| Known { value: Some(Value::Argument(index)), ty }),
        );
        (self.function.block, self.function.last, self.function.last_location) = (0, None, None);

        // Where a further instruction would have been.
        let (mut place, mut after_last, mut was_record) = (reader.place(), reader.bit(), false);
        loop {
            let room = reader.bits_left();
            place.bit = reader.bit();
            after_last = if std::mem::take(&mut was_record) { place.bit } else { after_last };
            let done = match reader.read()? {
                Some(Entry::Record(record)) => {
                    let operands = &mut Cursor::new(record.operands);
                    was_record = true;
                    let done = self.function_record(record.code, operands, place.bit, room);
                    done.map(|()| place.record += 1)
                        .inspect_err(|_| *failed = Some(record.code))
                        .map_err(|error| operands.blame(error))
                }
                Some(Entry::Enter(header)) => self.inner_block(id, header.id, reader),
                Some(Entry::Skipped(_) | Entry::Define { .. }) => Ok(()),
                Some(Entry::End { .. }) | None => break,
            };
            done.map_err(|error| error.near(|| Place::Record(place.clone())))?;
        }
        place.bit = after_last;
        self.end_body().map_err(|error| error.near(|| Place::Record(place)))?;
        let global = &mut self.module.globals[id];
        (global.body, global.has_unread_body) =
            (Some(self.function.body.take_exact().into()), false);
        Ok(())
    }

    fn inner_block(
        &mut self,
        function: GlobalId,
        id: u32,
        reader: &mut Reader<'_>,
    ) -> Result<(), Error> {
        match id {
            block::CONSTANTS => self.constants(reader).and_then(|()| self.settle()),
            block::METADATA => self.metadata(reader),
            block::VALUE_SYMTAB => {
                records(reader, |record, _| self.local_name(record.code, record.operands)).map(drop)
            }
            block::ATTACHMENTS => records(reader, |record, bit| match record.code {
                metadata::ATTACHMENT => self.attach(function, record.operands, Origin::of_bit(bit)),
                _ => Ok(()),
            })
            .map(drop),
            _ => pass(reader),
        }
    }

    #[inline]
    fn function_record(
        &mut self,
        code: u32,
        operands: &mut Cursor<'_>,
        bit: u64,
        room: u64,
    ) -> Result<(), Error> {
        self.is_at(bit);
        match code {
            code::DECLAREBLOCKS => {
                self.strict.iter_mut().for_each(|strict| strict.declaration = bit);
                // Each block needs a record.
                let count = operands.next()?;
                if count > room / 2 || !self.function.body.layout.is_empty() {
                    return Err(Error::new(
                        "block-count",
                        format!("the function cannot have {count} more blocks"),
                    ));
                }
                (0..count).for_each(|_| _ = self.function.body.add_block());
            }
            code::DEBUG_LOC | code::DEBUG_LOC_AGAIN => {
                if code == code::DEBUG_LOC {
                    self.location(operands.rest(), bit)?;
                }
                let last = self.last()?;
                self.function.body.instructions[last].location = self.function.last_location;
            }
            code::OPERAND_BUNDLE => self.bundle(operands, bit)?,
            code::BLOCKADDR_USERS => {
                let users = operands.rest().iter().map(|&number| self.constant(number as u32));
                self.function.body.block_users = users.collect::<Result<_, _>>()?;
            }
            code::DEBUG_RECORD_VALUE_SIMPLE => {
                self.debug_record(DebugRecordKind::Value, true, operands, bit)?
            }
            code::DEBUG_RECORD_VALUE.. if DebugRecordKind::coded(code).is_some() => {
                self.debug_record(
                    DebugRecordKind::coded(code).expect("it is one"),
                    false,
                    operands,
                    bit,
                )?;
            }
            _ => self.instruction(code, operands, bit)?,
        }
        Ok(())
    }

    #[inline]
    fn last(&self) -> Result<InstructionId, Error> {
        self.function
            .last
            .ok_or_else(|| Error::new("function-record", "it comes before any instruction"))
    }

    /// The record is that of a `DILocation` without its header, and its scope may be absent.
    fn location(&mut self, operands: &[u64], bit: u64) -> Result<(), Error> {
        let mut record = [0; 8];
        Cursor::new(operands).take(4)?;
        record[1..].iter_mut().zip(operands).for_each(|(slot, &operand)| *slot = operand);
        let Some(scope) = record[3].checked_sub(1) else {
            self.function.last_location = None;
            return Ok(());
        };
        record[3] = scope;
        let mut ids = Ids { earlier: &self.tables.metadata, base: 0, named: 0 };
        let node = read_node(&mut self.module.metadata, NodeKind::Location, &record, &mut ids)?;
        self.metadata_at(ids.named - 1)?;
        if self.strict.is_some() {
            let table = &self.module.metadata;
            let cells = &table.cells[node.cells.range()][..2];
            let mut named = cells.iter().map(|&cell| MetadataTable::operand(cell));
            if let Some(index) =
                named.position(|id| id.is_some_and(|id| !matches!(table[id], Metadata::Node(_))))
            {
                let message = format!("its {} is no node", ["scope", "`inlinedAt`"][index]);
                return Err(Error::new("metadata-operand", message).in_operand(2 + index));
            }
        }
        self.function.last_location =
            Some(self.module.metadata.push(Metadata::Node(node), Origin::of_bit(bit)));
        Ok(())
    }

    /// The simple form ends in a value, and not in metadata.
    fn debug_record(
        &mut self,
        kind: DebugRecordKind,
        is_simple: bool,
        operands: &mut Cursor<'_>,
        bit: u64,
    ) -> Result<(), Error> {
        let mut record =
            DebugRecord { kind, operands: [Id::new(0); 7], origin: Origin::of_bit(bit) };
        for &place in kind.record_order() {
            let operand = operands.next()?;
            record.operands[place] = if is_simple && place == 0 {
                let (values, number) = (&self.tables.values, self.number_of(operand));
                let value = values.get(number as usize).and_then(|known| known.value);
                let value = value
                    .ok_or_else(|| missing("value-id", "value", number.into(), values.len()))?;
                self.module.metadata.add_value(value)
            } else {
                self.metadata_at(operand)?
            };
        }
        let last = self.last()?;
        self.function.body.add_record(last, record);
        Ok(())
    }

    fn local_name(&mut self, code: u32, operands: &[u64]) -> Result<(), Error> {
        let mut operands = Cursor::new(operands);
        let (number, values) = (operands.next()?, &self.tables.values);
        let value = match code {
            value_symtab::BBENTRY => self.block_at(number)?,
            value_symtab::ENTRY => {
                let value = values.get(number as usize).and_then(|known| known.value);
                value.ok_or_else(|| missing("value-id", "value", number, values.len()))?
            }
            _ => return Ok(()),
        };
        if self.strict.is_some()
            && code == value_symtab::ENTRY
            && operands.all[1..].iter().any(|&byte| byte as u8 == 0)
        {
            return Err(Error::new("name", "a name cannot have a zero byte"));
        }
        if !matches!(value, Value::Constant(_)) && operands.left() > 0 {
            self.function.body.add_name(value, &text(operands.rest()));
        }
        Ok(())
    }

    /// The function's own attachments have no instruction before their pairs.
    fn attach(
        &mut self,
        function: GlobalId,
        operands: &[u64],
        origin: Origin,
    ) -> Result<(), Error> {
        let (instruction, pairs) = operands.split_at(operands.len() % 2);
        let attachments = self.pairs(pairs, |number| self.metadata_at(number))?;
        let body = &mut self.function.body;
        match *instruction {
            [index] if index >= body.instructions.len() as u64 => {
                let error =
                    missing("instruction-id", "instruction", index, body.instructions.len());
                // The writer has most likely lost an instruction, and the verifier can say where.
                match self.strict {
                    Some(_) => self.object(self.module.globals[function].blame(error)),
                    None => return Err(error),
                }
            }
            [index] => {
                body.set_attachments(Id::new(index as usize), &attachments);
                body.attachment_origins
                    .extend(self.strict.is_some().then_some((Id::new(index as usize), origin)));
            }
            _ => {
                body.attachments_origin = origin;
                self.module.globals[function].attachments.extend(attachments);
            }
        }
        Ok(())
    }

    fn end_body(&mut self) -> Result<(), Error> {
        let (function, values) = (&mut self.function, &self.tables.values);
        let (declared, ended) = (function.body.layout.len(), function.block);
        if declared != ended || declared == 0 {
            return Err(Error::new(
                "block-count",
                format!(
                    "the instructions end here, and only {ended} of the {declared} blocks have a terminator"
                ),
            ));
        }
        if !function.bundles.is_empty() {
            return Err(Error::new("function-record", "an operand bundle comes before no call"));
        }
        for forward in function.forward.drain(..) {
            let error = match values.get(forward.number as usize) {
                Some(&Known { value: Some(value), ty })
                    if forward.ty.is_none_or(|said| said == ty) =>
                {
                    function.body.values[forward.at] = value;
                    continue;
                }
                Some(&Known { value, ty }) => {
                    let [said, own] =
                        [forward.ty.unwrap_or(ty), ty].map(|ty| typed(&self.module, ty));
                    let message = format!(
                        "it takes the later value {} for {said}, and that is {own}",
                        forward.number
                    );
                    let place = if let Some(Value::Instruction(id)) = value {
                        function.body.origin(id).place()
                    } else {
                        Place::Module
                    };
                    Error::new("operand-type", message).beside(place, "this defines the value")
                }
                None => missing("value-id", "value", forward.number.into(), values.len()),
            };
            return Err(error.at(Place::Bit(forward.bit)));
        }
        self.settle_metadata()
    }
}
