//! The records of the module block: triple, data layout, sections, variables and functions.

use bitparity_bitstream::Op::{Array, Char6, Fixed, Literal, Vbr};
use bitparity_model::module::{Function, Symbol, Variable};
use indexmap::IndexSet;

use super::numbering::bits_for;
use super::{File, Written, check_names, is_char6, widened};
use crate::codes::module as code;
use crate::module::numbers::{DLL_STORAGE, LINKAGE, THREAD_LOCAL, UNNAMED_ADDR, VISIBILITY};

/// 0 for none, else one more than the logarithm.
fn alignment(symbol: &Symbol) -> u64 {
    symbol.alignment.map_or(0, |bytes| u64::from(bytes.ilog2()) + 1)
}

/// 0 for none, else one more than its place among the sections.
fn section(symbol: &Symbol, sections: &IndexSet<&str>) -> u64 {
    sections.get_index_of(symbol.section.as_str()).map_or(0, |index| index as u64 + 1)
}

impl File<'_> {
    pub(super) fn globals(&mut self) -> Written {
        let module = &self.interned.module;
        check_names(module)?;
        let layout = self.interned.data_layout.as_str();
        for (code, text) in [(code::TRIPLE, module.triple.as_str()), (code::DATALAYOUT, layout)] {
            if !text.is_empty() {
                self.text(None, code, text)?;
            }
        }
        let named = module.symbols().map(|symbol| symbol.section.as_str());
        let sections: IndexSet<&str> = named.filter(|name| !name.is_empty()).collect();
        sections.iter().try_for_each(|name| self.text(None, code::SECTIONNAME, name))?;

        let types = module.variables.iter().map(|variable| self.numbering.ty(variable.symbol.ty));
        let short_form = types.max().map(|last_type| {
            let up_to = |highest| if highest == 0 { Literal(0) } else { Fixed(bits_for(highest)) };
            let counted =
                if self.edition.function_alignments { usize::MAX } else { module.variables.len() };
            let alignments =
                up_to(module.symbols().take(counted).map(alignment).max().unwrap_or(0));
            let (ty, sections) = (Fixed(bits_for(last_type)), up_to(sections.len() as u64));
            let ops = [Vbr(8), Vbr(8), ty, Vbr(6), Vbr(6), Fixed(5), alignments, sections];
            self.define(code::GLOBALVAR, &ops)
        });
        let short_form = short_form.transpose()?;

        let name = widened(module.source_filename.as_bytes());
        let seven_or_eight = Fixed(if module.source_filename.is_ascii() { 7 } else { 8 });
        let character = if name.iter().all(is_char6) { Char6 } else { seven_or_eight };
        let abbreviation = self.define(code::SOURCE_FILENAME, &[Array, character])?;
        self.record(Some(abbreviation), code::SOURCE_FILENAME, &name)?;

        module.variables.iter().try_for_each(|one| self.variable(one, &sections, short_form))?;
        module.functions.iter().try_for_each(|one| self.function(one, &sections))
    }

    fn variable(
        &mut self,
        variable: &Variable,
        sections: &IndexSet<&str>,
        short_form: Option<u32>,
    ) -> Written {
        let symbol = &variable.symbol;
        let mut operands = self.strings.add(&symbol.name).to_vec();
        operands.extend([
            self.numbering.ty(symbol.ty),
            // Bit 1 says that the type is the value's and not a pointer to it.
            u64::from(symbol.address_space) << 2 | 2 | u64::from(variable.constant),
            variable.initializer.map_or(0, |id| self.numbering.value(id) + 1),
            LINKAGE.of(symbol.linkage),
            alignment(symbol),
            section(symbol, sections),
        ]);
        let (comdat, attributes) = (0, 0);
        let rest = [
            VISIBILITY.of(symbol.visibility),
            THREAD_LOCAL.of(variable.thread_local),
            UNNAMED_ADDR.of(symbol.unnamed_addr),
            variable.externally_initialized.into(),
            DLL_STORAGE.of(symbol.dll_storage),
            comdat,
            attributes,
            symbol.dso_local.into(),
        ];
        if rest == [0; 8] {
            return self.record(short_form, code::GLOBALVAR, &operands);
        }
        let (partition, sanitizers) = (self.strings.add(""), [0]);
        operands.extend(rest.into_iter().chain(partition).chain(sanitizers));
        operands.extend(self.edition.code_model.then_some(0));
        self.record(None, code::GLOBALVAR, &operands)
    }

    fn function(&mut self, function: &Function, sections: &IndexSet<&str>) -> Written {
        let symbol = &function.symbol;
        let [attributes, collector, prologue, comdat, prefix, personality] = [0; 6];
        let is_declaration = 1;
        let mut operands = self.strings.add(&symbol.name).to_vec();
        operands.extend([
            self.numbering.ty(symbol.ty),
            function.calling_convention.into(),
            is_declaration,
            LINKAGE.of(symbol.linkage),
            attributes,
            alignment(symbol),
            section(symbol, sections),
            VISIBILITY.of(symbol.visibility),
            collector,
            UNNAMED_ADDR.of(symbol.unnamed_addr),
            prologue,
            DLL_STORAGE.of(symbol.dll_storage),
            comdat,
            prefix,
            personality,
            symbol.dso_local.into(),
            symbol.address_space.into(),
        ]);
        let partition = self.strings.add("");
        operands.extend(partition);
        self.record(None, code::FUNCTION, &operands)
    }
}
