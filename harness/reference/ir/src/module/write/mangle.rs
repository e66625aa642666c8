//! The names that symbols have in an object file, and COFF's linker options for them.

use bitparity_model::module::{DllStorage, Function, Linkage, Symbol, Visibility};

use crate::data_layout::Mangling;
use crate::module::interned::at_symbol;
use crate::module::triple::Triple;
use crate::module::{Error, Interned};
use crate::{Layouts, Type, TypeId};

const STDCALL: u32 = 64;
const FASTCALL: u32 = 65;
const VECTORCALL: u32 = 80;

pub(super) struct Mangler<'a> {
    interned: &'a Interned,
    layouts: Layouts<'a>,
    mangling: Option<Mangling>,
    unnamed: u32,
}

impl<'a> Mangler<'a> {
    pub(super) fn new(interned: &'a Interned) -> Self {
        let layouts = Layouts::new(&interned.types, &interned.data_layout);
        Self { interned, layouts, mangling: interned.data_layout.mangling(), unnamed: 0 }
    }

    /// The alloc size of a type that the symbol at `index` needs.
    pub(super) fn size(&mut self, ty: TypeId, index: usize, symbol: &Symbol) -> Result<u64, Error> {
        let no_size = |why: &dyn std::fmt::Display| {
            let message = format!("the symbol table needs a fixed size, but {why}");
            at_symbol(index, symbol, Error::new("no-size", message))
        };
        match self.layouts.of(ty) {
            Ok(layout) if layout.scalable => Err(no_size(&"the type is scalable")),
            Ok(layout) => Ok(layout.alloc_bytes),
            Err(error) => Err(no_size(&error)),
        }
    }

    fn global_prefix(&self) -> &'static str {
        if matches!(self.mangling, Some(Mangling::MachO | Mangling::CoffX86)) { "_" } else { "" }
    }

    /// Symbols with no name are numbered in the order in which they are asked for.
    pub(super) fn name(
        &mut self,
        index: usize,
        symbol: &Symbol,
        function: Option<&Function>,
    ) -> Result<String, Error> {
        let private = match self.mangling {
            _ if symbol.linkage != Linkage::Private => "",
            None => "",
            Some(Mangling::Elf | Mangling::Coff) => ".L",
            Some(Mangling::Goff) if self.interned.types.release().major() == Some(16) => "@",
            Some(Mangling::Goff) => "L#",
            Some(Mangling::Mips) => "$",
            Some(Mangling::MachO | Mangling::CoffX86) => "L",
            Some(Mangling::Xcoff) => "L..",
        };
        let (name, global) = (symbol.name.as_str(), self.global_prefix());
        let is_coff = matches!(self.mangling, Some(Mangling::Coff | Mangling::CoffX86));
        if name.is_empty() {
            self.unnamed += 1;
            return Ok(format!("{private}{global}__unnamed_{}", self.unnamed));
        } else if let Some(verbatim) = name.strip_prefix('\u{1}') {
            return Ok(verbatim.into());
        } else if is_coff && name.starts_with('?') {
            return Ok(format!("{private}{name}"));
        }
        let is_x86 = self.mangling == Some(Mangling::CoffX86);
        let (prefix, infix) = match function.map(|function| function.calling_convention) {
            Some(VECTORCALL) => ("", "@"),
            Some(FASTCALL) if is_x86 => ("@", ""),
            Some(STDCALL) if is_x86 => (global, ""),
            _ => return Ok(format!("{private}{global}{name}")),
        };
        let mut mangled = format!("{private}{prefix}{name}{infix}");
        if let Type::Function { parameters, variadic, .. } = &self.interned.types[symbol.ty]
            && (!variadic || parameters.is_empty())
        {
            let slot = self.interned.data_layout.pointer(0).bits.div_ceil(8).into();
            // LLVM adds up in 32 bits.
            let mut bytes = 0_u32;
            for &parameter in parameters {
                let size = self.size(parameter, index, symbol)?;
                bytes = bytes.wrapping_add(size.next_multiple_of(slot) as u32);
            }
            mangled += &format!("@{bytes}");
        }
        Ok(mangled)
    }

    /// What the linker is told of a defined variable.
    pub(super) fn coff_options(
        &mut self,
        index: usize,
        symbol: &Symbol,
        triple: &Triple<'_>,
    ) -> Result<String, Error> {
        let (option, kind) = match (symbol.dll_storage, symbol.visibility) {
            (DllStorage::Export, _) if triple.is_msvc() => ("/EXPORT", ",DATA"),
            (DllStorage::Export, _) => ("-export", ",data"),
            (_, Visibility::Hidden) if triple.is_gnu_windows() => ("-exclude-symbols", ""),
            _ => return Ok(String::new()),
        };
        let signs = if self.interned.types.release().major() == Some(16) { "_@" } else { "_@#" };
        let is_bare = |c: char| c.is_ascii_alphanumeric() || signs.contains(c);
        let quote = if symbol.name.chars().all(is_bare) { "" } else { "\"" };
        let mangled = self.name(index, symbol, None)?;
        let bare = mangled.strip_prefix(self.global_prefix()).filter(|_| triple.is_gnu_windows());
        Ok(format!(" {option}:{quote}{}{quote}{kind}", bare.unwrap_or(&mangled)))
    }
}
