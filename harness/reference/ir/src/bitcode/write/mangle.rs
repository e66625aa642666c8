//! The names that symbols have in an object file, and COFF's linker options for them.

use foldhash::HashMap;

use crate::data_layout::Mangling;
use crate::limits::DEPTH;
use crate::module::{
    ConstantId, ConstantKind, DllStorage, Global, GlobalKind, Linkage, Module, Opcode, Payload,
    Slot, Visibility,
};
use crate::release::Rule;
use crate::triple::Triple;
use crate::{DataLayout, Error, Layouts, Type, TypeId};

const STDCALL: u16 = 64;
const FASTCALL: u16 = 65;
const VECTORCALL: u16 = 80;

/// The variable, the function or the ifunc that a global is, or that an alias leads into.
pub(super) fn object<'m>(module: &'m Module, global: &'m Global) -> Option<&'m Global> {
    let mut steps = DEPTH;
    base(module, global.address, &mut steps)
}

fn base<'m>(module: &'m Module, id: ConstantId, steps: &mut usize) -> Option<&'m Global> {
    *steps = steps.checked_sub(1)?;
    if let Some(global) = module.global_at(id) {
        return if global.kind == GlobalKind::Alias {
            base(module, global.value?, steps)
        } else {
            Some(global)
        };
    }
    let ConstantKind::Expression(expression) = &module.constants[id].kind else { return None };
    let mut of = |at: usize| base(module, *expression.operands.get(at)?, steps);
    match expression.opcode {
        Opcode::Add => of(0).xor(of(1)),
        Opcode::Sub => of(1).map_or_else(|| of(0), |_| None),
        Opcode::IntToPtr | Opcode::PtrToInt | Opcode::PtrToAddr | Opcode::BitCast => of(0),
        Opcode::AddrSpaceCast | Opcode::GetElementPtr => of(0),
        _ => None,
    }
}

pub(super) struct Mangler<'a> {
    module: &'a Module,
    data_layout: &'a DataLayout,
    layouts: Layouts<'a>,
    /// Symbols with no name are numbered in the order in which they are asked for.
    unnamed: HashMap<ConstantId, usize>,
}

impl<'a> Mangler<'a> {
    pub(super) fn new(module: &'a Module, data_layout: &'a DataLayout) -> Self {
        Self {
            module,
            data_layout,
            layouts: Layouts::new(&module.types, data_layout),
            unnamed: HashMap::default(),
        }
    }

    /// The alloc size of a type that a symbol needs.
    pub(super) fn size(&mut self, ty: TypeId, global: &Global) -> Result<u64, Error> {
        let no_size = |why: &dyn std::fmt::Display| {
            global.blame(Error::new(
                "no-size",
                format!("the symbol table needs a fixed size, but {why}"),
            ))
        };
        match self.layouts.of(ty) {
            Ok(layout) if layout.scalable => Err(no_size(&"the type is scalable")),
            Ok(layout) => Ok(layout.alloc_bytes),
            Err(error) => Err(no_size(&error)),
        }
    }

    fn global_prefix(&self) -> &'static [u8] {
        if matches!(self.data_layout.mangling(), Some(Mangling::MachO | Mangling::CoffX86)) {
            b"_"
        } else {
            b""
        }
    }

    pub(super) fn name(&mut self, global: &Global) -> Result<Vec<u8>, Error> {
        let mangling = self.data_layout.mangling();
        let private: &[u8] = match mangling.filter(|_| global.linkage == Linkage::Private) {
            None => b"",
            Some(Mangling::Elf | Mangling::Coff) => b".L",
            Some(Mangling::Goff) if self.module.release().has(Rule::AtSignForPrivate) => b"@",
            Some(Mangling::Goff) => b"L#",
            Some(Mangling::Mips) => b"$",
            Some(Mangling::MachO | Mangling::CoffX86) => b"L",
            Some(Mangling::Xcoff) => b"L..",
        };
        let (name, usual) = (&global.name[..], self.global_prefix());
        if name.is_empty() {
            let next = self.unnamed.len() + 1;
            let number = self.unnamed.entry(global.address).or_insert(next);
            return Ok([private, usual, format!("__unnamed_{number}").as_bytes()].concat());
        } else if let Some(verbatim) = name.strip_prefix(b"\x01") {
            return Ok(verbatim.into());
        } else if matches!(mangling, Some(Mangling::Coff | Mangling::CoffX86))
            && name.starts_with(b"?")
        {
            return Ok([private, name].concat());
        }
        let is_x86 = mangling == Some(Mangling::CoffX86);
        let function =
            object(self.module, global).filter(|object| object.kind == GlobalKind::Function);
        let (prefix, infix, function): (&[u8], &[u8], _) = match function {
            Some(function) if function.convention == VECTORCALL => (b"", b"@", function),
            Some(function) if function.convention == FASTCALL && is_x86 => (b"@", b"", function),
            Some(function) if function.convention == STDCALL && is_x86 => (usual, b"", function),
            _ => return Ok([private, usual, name].concat()),
        };
        let bytes =
            self.argument_bytes(function)?.map(|bytes| format!("@{bytes}")).unwrap_or_default();
        Ok([private, prefix, name, infix, bytes.as_bytes()].concat())
    }

    /// None for a function with `...` after a parameter.
    fn argument_bytes(&mut self, function: &Global) -> Result<Option<u32>, Error> {
        let (module, slot) = (self.module, self.data_layout.pointer(0).bits.div_ceil(8).into());
        let attribute =
            |index, word| module.attributes.find(function.attributes, Slot::Parameter(index), word);
        let parameters = (0..).zip(module.parameters(function.ty));
        let counted: Vec<_> =
            parameters.filter(|&(index, _)| attribute(index, "sret").is_none()).collect();
        if matches!(module.types[function.ty], Type::Function { variadic: true, .. })
            && !counted.is_empty()
        {
            return Ok(None);
        }
        // LLVM adds up in 32 bits.
        let mut bytes = 0_u32;
        for (index, &own) in counted {
            let copied = ["byval", "inalloca", "preallocated"]
                .into_iter()
                .find_map(|word| attribute(index, word));
            let ty = if let Some(&Payload::Type(ty)) = copied { ty } else { own };
            bytes = bytes.wrapping_add(self.size(ty, function)?.next_multiple_of(slot) as u32);
        }
        Ok(Some(bytes))
    }

    /// What the linker is told of a definition.
    pub(super) fn coff_options(
        &mut self,
        global: &Global,
        triple: &Triple<'_>,
    ) -> Result<Vec<u8>, Error> {
        let (option, data): (&[u8], &[u8]) = match (global.dll_storage, global.visibility) {
            (DllStorage::Export, _) if triple.is_msvc() => (b" /EXPORT:", b",DATA"),
            (DllStorage::Export, _) => (b" -export:", b",data"),
            (_, Visibility::Hidden) if triple.is_gnu_windows() => (b" -exclude-symbols:", b""),
            _ => return Ok(Vec::new()),
        };
        let is_function = matches!(self.module.types[global.ty], Type::Function { .. });
        let signs: &[u8] =
            if self.module.release().has(Rule::BareHashInOptions) { b"_@#" } else { b"_@" };
        let is_bare = |byte: &u8| byte.is_ascii_alphanumeric() || signs.contains(byte);
        let quote: &[u8] = if global.name.iter().all(is_bare) { b"" } else { b"\"" };
        let mangled = self.name(global)?;
        let bare = mangled.strip_prefix(self.global_prefix()).filter(|_| triple.is_gnu_windows());
        Ok([option, quote, bare.unwrap_or(&mangled), quote, if is_function { b"" } else { data }]
            .concat())
    }
}
