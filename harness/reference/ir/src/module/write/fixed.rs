//! The parts of a file that depend only on the release.

use bitparity_bitstream::Op::{Array, Char6, Fixed, Vbr};
use bitparity_bitstream::{Abbreviation, BLOCKINFO, Op};

use super::{File, Written, widened};
use crate::codes::{
    block, bundle_tag, constant, function, identification, metadata, sync_scope, value_symtab,
};

const METADATA_KINDS: &str = "dbg tbaa prof fpmath range tbaa.struct invariant.load alias.scope \
    noalias nontemporal llvm.mem.parallel_loop_access nonnull dereferenceable \
    dereferenceable_or_null make.implicit unpredictable invariant.group align llvm.loop type \
    section_prefix absolute_symbol associated callees irr_loop llvm.access.group callback \
    llvm.preserve.access.index vcall_visibility noundef annotation nosanitize func_sanitize \
    exclude memprof callsite kcfi_type pcsections DIAssignID coro.outside.frame mmra \
    noalias.addrspace callee_type nofree captures alloc_token implicit.ref";

const BUNDLE_TAGS: &str = "deopt funclet gc-transition cfguardtarget preallocated gc-live \
    clang.arc.attachedcall ptrauth kcfi convergencectrl align deactivation-symbol";

/// The ids that BLOCKINFO gives the abbreviations of constants.
pub(super) const SET_TYPE_ABBREVIATION: u32 = 4;
pub(super) const INTEGER_ABBREVIATION: u32 = 5;

const SETBID: u32 = 1;

impl File<'_> {
    pub(super) fn identification(&mut self) -> Written {
        self.out.enter_block(block::IDENTIFICATION, 5)?;
        let string = self.define(identification::STRING, &[Array, Char6])?;
        self.text(Some(string), identification::STRING, &format!("LLVM{}", self.version))?;
        let epoch = self.define(identification::EPOCH, &[Vbr(6)])?;
        self.record(Some(epoch), identification::EPOCH, &[0])?;
        Ok(self.out.end_block()?)
    }

    pub(super) fn block_info(&mut self) -> Written {
        let (ty, value) = (Fixed(self.numbering.type_bits()), Vbr(6));
        self.out.enter_block(BLOCKINFO, 2)?;
        self.record(None, SETBID, &[block::VALUE_SYMTAB.into()])?;
        self.out.define(&Abbreviation(vec![Fixed(3), Vbr(8), Array, Fixed(8)]))?;
        let (entry, of_block) = (value_symtab::ENTRY, value_symtab::BBENTRY);
        for (code, character) in [(entry, Fixed(7)), (entry, Char6), (of_block, Char6)] {
            self.define(code, &[Vbr(8), Array, character])?;
        }

        self.record(None, SETBID, &[block::CONSTANTS.into()])?;
        self.define(constant::SETTYPE, &[ty])?;
        self.define(constant::INTEGER, &[Vbr(8)])?;
        self.define(constant::CE_CAST, &[Fixed(4), ty, Vbr(8)])?;
        self.define(constant::NULL, &[])?;

        self.record(None, SETBID, &[block::FUNCTION.into()])?;
        let (opcode, flags) = (Fixed(4), Fixed(8));
        let gep_flags = Fixed(if self.edition.major >= 19 { 3 } else { 1 });
        // The first of the three releases that has it, the record's code, and its operands.
        let instructions: [(u32, u32, &[Op]); 18] = [
            (16, function::INST_LOAD, &[value, ty, Vbr(4), Fixed(1)]),
            (22, function::INST_STORE, &[value, value, Vbr(4), Fixed(1)]),
            (16, function::INST_UNOP, &[value, opcode]),
            (16, function::INST_UNOP, &[value, opcode, flags]),
            (16, function::INST_BINOP, &[value, value, opcode]),
            (16, function::INST_BINOP, &[value, value, opcode, flags]),
            (16, function::INST_CAST, &[value, ty, opcode]),
            (19, function::INST_CAST, &[value, ty, opcode, flags]),
            (16, function::INST_RET, &[]),
            (16, function::INST_RET, &[value]),
            (22, function::INST_BR, &[value]),
            (22, function::INST_BR, &[value, value, value]),
            (16, function::INST_UNREACHABLE, &[]),
            (16, function::INST_GEP, &[gep_flags, ty, Array, value]),
            (22, function::INST_CMP2, &[value, value, Fixed(6)]),
            (22, function::INST_CMP2, &[value, value, Fixed(6), flags]),
            (19, function::DEBUG_RECORD_VALUE_SIMPLE, &[Vbr(7), Vbr(7), Vbr(7), value]),
            (22, function::DEBUG_LOC, &[Vbr(6), Vbr(8), Vbr(6), Vbr(6), Fixed(1), Vbr(6), Vbr(3)]),
        ];
        for (since, code, ops) in instructions {
            if self.edition.major >= since {
                self.define(code, ops)?;
            }
        }
        Ok(self.out.end_block()?)
    }

    /// The names that every context is born with.
    pub(super) fn fixed_tables(&mut self) -> Written {
        self.out.enter_block(block::METADATA_KINDS, 3)?;
        for (id, name) in (0..).zip(METADATA_KINDS.split(' ')).take(self.edition.kinds) {
            self.record(None, metadata::KIND, &[vec![id], widened(name.as_bytes())].concat())?;
        }
        self.out.end_block()?;
        self.names(
            (block::BUNDLE_TAGS, bundle_tag::TAG),
            3,
            BUNDLE_TAGS.split(' ').take(self.edition.tags),
        )?;
        self.names((block::SYNC_SCOPES, sync_scope::NAME), 2, ["singlethread", ""].into_iter())
    }

    fn names<'n>(
        &mut self,
        (id, code): (u32, u32),
        width: u32,
        mut names: impl Iterator<Item = &'n str>,
    ) -> Written {
        self.out.enter_block(id, width)?;
        names.try_for_each(|name| self.text(None, code, name))?;
        Ok(self.out.end_block()?)
    }

    /// It would list the function bodies.
    pub(super) fn value_symtab(&mut self) -> Written {
        self.out.enter_block(block::VALUE_SYMTAB, 4)?;
        self.define(value_symtab::FNENTRY, &[Vbr(8), Vbr(8)])?;
        Ok(self.out.end_block()?)
    }
}
