//! The abbreviations that BLOCKINFO gives to symbol tables, constants and instructions.

use bitparity_bitstream::Op::{Array, Char6, Fixed, Literal, Vbr};
use bitparity_bitstream::{Abbreviation, BLOCKINFO, Op, Writer};

use crate::codes::{block, constant, function, value_symtab};
use crate::release::MAIN;
use crate::{Error, Release};

const SETBID: u32 = 1;

/// The most operands that a record of a fixed length has here, and the place of one that ends in an array.
const LONGEST: usize = 8;

/// The abbreviations of one block, by the code and the length of their records.
pub(super) struct ByLength([[u8; LONGEST + 1]; 80]);

impl ByLength {
    #[inline]
    pub(super) fn of(&self, code: u32, length: usize) -> Option<u32> {
        let own = &self.0[code as usize];
        Some(own[length.min(LONGEST)].max(own[LONGEST]).into()).filter(|&id| id > 0)
    }
}

pub(super) struct Shared {
    pub(super) constants: ByLength,
    pub(super) instructions: ByLength,
}

/// The ids of those for a name of any bytes, of ASCII, of Char6, and for a block's name of Char6.
pub(super) const NAMES: [u32; 4] = [4, 5, 6, 7];

impl Default for Shared {
    fn default() -> Self {
        let [constants, instructions] = [(); 2].map(|()| ByLength([[0; LONGEST + 1]; 80]));
        Self { constants, instructions }
    }
}

/// The first and the last release that has it, the record's code, and its operands.
type Row<'a> = (u32, u32, u32, &'a [Op]);

fn define(
    out: &mut Writer,
    release: Release,
    id: u32,
    rows: &[Row<'_>],
    table: &mut ByLength,
) -> Result<(), Error> {
    out.record(None, SETBID, &[id.into()], None)?;
    for &(_, _, code, ops) in rows.iter().filter(|row| release.within(&(row.0..=row.1))) {
        let length = if ops.contains(&Array) { LONGEST } else { ops.len() };
        table.0[code as usize][length] =
            out.define(&Abbreviation([&[Literal(code.into())], ops].concat()))? as u8;
    }
    Ok(())
}

pub(super) fn block_info(
    out: &mut Writer,
    release: Release,
    type_bits: u32,
) -> Result<Shared, Error> {
    let (ty, value, mut shared) = (Fixed(type_bits), Vbr(6), Shared::default());
    out.enter_block(BLOCKINFO, 2)?;
    out.record(None, SETBID, &[block::VALUE_SYMTAB.into()], None)?;
    let [entry, of_block] =
        [value_symtab::ENTRY, value_symtab::BBENTRY].map(|code| Literal(code.into()));
    for (code, character) in
        [(Fixed(3), Fixed(8)), (entry, Fixed(7)), (entry, Char6), (of_block, Char6)]
    {
        out.define(&Abbreviation(vec![code, Vbr(8), Array, character]))?;
    }

    let constants: [Row<'_>; 5] = [
        (16, MAIN, constant::SETTYPE, &[ty]),
        (16, MAIN, constant::INTEGER, &[Vbr(8)]),
        (23, MAIN, constant::BYTE, &[Vbr(8)]),
        (16, MAIN, constant::CE_CAST, &[Fixed(4), ty, Vbr(8)]),
        (16, MAIN, constant::NULL, &[]),
    ];
    define(out, release, block::CONSTANTS, &constants, &mut shared.constants)?;

    let (opcode, flags) = (Fixed(4), Fixed(8));
    let instructions: [Row<'_>; 20] = [
        (16, MAIN, function::INST_LOAD, &[value, ty, Vbr(4), Fixed(1)]),
        (21, MAIN, function::INST_STORE, &[value, value, Vbr(4), Fixed(1)]),
        (16, MAIN, function::INST_UNOP, &[value, opcode]),
        (16, MAIN, function::INST_UNOP, &[value, opcode, flags]),
        (16, MAIN, function::INST_BINOP, &[value, value, opcode]),
        (16, MAIN, function::INST_BINOP, &[value, value, opcode, flags]),
        (16, MAIN, function::INST_CAST, &[value, ty, opcode]),
        (18, 22, function::INST_CAST, &[value, ty, opcode, flags]),
        (23, MAIN, function::INST_CAST, &[value, ty, opcode, Fixed(9)]),
        (16, MAIN, function::INST_RET, &[]),
        (16, MAIN, function::INST_RET, &[value]),
        (21, MAIN, function::INST_BR, &[value]),
        (21, MAIN, function::INST_BR, &[value, value, value]),
        (16, MAIN, function::INST_UNREACHABLE, &[]),
        (16, 18, function::INST_GEP, &[Fixed(1), ty, Array, value]),
        (19, MAIN, function::INST_GEP, &[Fixed(3), ty, Array, value]),
        (21, MAIN, function::INST_CMP2, &[value, value, Fixed(6)]),
        (21, MAIN, function::INST_CMP2, &[value, value, Fixed(6), flags]),
        (19, MAIN, function::DEBUG_RECORD_VALUE_SIMPLE, &[Vbr(7), Vbr(7), Vbr(7), value]),
        (
            21,
            MAIN,
            function::DEBUG_LOC,
            &[Vbr(6), Vbr(8), Vbr(6), Vbr(6), Fixed(1), Vbr(6), Vbr(3)],
        ),
    ];
    define(out, release, block::FUNCTION, &instructions, &mut shared.instructions)?;
    out.end_block()?;
    Ok(shared)
}
