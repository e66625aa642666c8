//! The records of variables, functions, aliases, ifuncs and comdats.

use super::contents::Depth;
use super::cursor::Cursor;
use super::state::{Known, State, missing};
use crate::bitcode::outline::text;
use crate::bounds::MAX_ADDRESS_SPACE;
use crate::codes::{module as code, value_symtab};
use crate::limits::NAME_SHARING;
use crate::module::{
    Align, Comdat, ConstantKind, DllStorage, GlobalId, GlobalKind, Id, Origin, Value, Visibility,
};
use crate::records::context::MAX_CONVENTION;
use crate::records::numbers::{
    DLL_LINKAGE, DLL_STORAGE, LINKAGE, THREAD_LOCAL, UNNAMED_ADDR, VISIBILITY,
};
use crate::records::symbols::{CODE_MODELS, Field, Layout, SELECTIONS};
use crate::structured::string_at;
use crate::{Error, Text, Type, TypeId};

fn broken(message: impl ToString) -> Error {
    Error::new("global-record", message)
}

/// A record's operands after its name.
struct Fields<'o>(&'static Layout, &'o [u64]);

impl Fields<'_> {
    fn get(&self, field: Field) -> Option<u64> {
        self.1.get(self.0.position(field)?).copied()
    }
}

impl State<'_> {
    fn spend(&mut self, bytes: usize) -> Result<(), Error> {
        *self.budget = self.budget.checked_sub(bytes).ok_or_else(|| {
            Error::new(
                "limit",
                format!("its names cover the file more than {NAME_SHARING} times over"),
            )
        })?;
        Ok(())
    }

    fn string(&mut self, offset: u64, length: u64) -> Result<Text, Error> {
        let name = string_at(self.strings, offset, length).ok_or_else(|| {
            let table = self.strings.len();
            broken(format!("its name is {length} bytes at {offset}, but the strings are {table}"))
        })?;
        self.spend(name.len()).map(|()| name.into())
    }

    /// A record's name, if the string table has that, and its other operands.
    fn named<'o>(&mut self, operands: &'o [u64]) -> Result<(Text, &'o [u64]), Error> {
        match (self.tables.version, operands) {
            (2, &[offset, length, ref rest @ ..]) => Ok((self.string(offset, length)?, rest)),
            _ => Ok((Text::default(), operands)),
        }
    }

    pub(super) fn comdat(&mut self, operands: &[u64]) -> Result<(), Error> {
        let (mut name, operands) = self.named(operands)?;
        let mut operands = Cursor::new(operands);
        let selection =
            Some(operands.next()?).filter(|kind| (1..=SELECTIONS.len() as u64).contains(kind));
        if self.tables.version < 2 {
            let length = operands.next()?;
            name = text(operands.take(length)?);
        }
        self.module.comdats.push(Comdat { name, selection: selection.unwrap_or(1) as u8 });
        Ok(())
    }

    pub(super) fn global(
        &mut self,
        layout: &'static Layout,
        operands: &[u64],
        bit: u64,
    ) -> Result<(), Error> {
        let kind = match layout.code {
            code::GLOBALVAR => GlobalKind::Variable,
            code::FUNCTION => GlobalKind::Function,
            code::IFUNC => GlobalKind::IFunc,
            _ => GlobalKind::Alias,
        };
        let (name, operands) = self.named(operands)?;
        if operands.len() < layout.least {
            let Layout { what, least, .. } = layout;
            return Err(broken(format!("the record of {what} needs {least} operands and a name")));
        }
        let fields = Fields(layout, operands);
        let (ty, pointer) = self.types_of(kind, &fields)?;
        let id = self.module.add_global(kind, name, ty, pointer);
        for ((field, _), &operand) in layout.fields().zip(operands) {
            self.set(id, field, operand, &fields)?;
        }
        let global = &mut self.module.globals[id];
        global.origin = Origin::of_bit(bit);
        if global.is_local() {
            (global.visibility, global.dll_storage) = (Visibility::Default, DllStorage::Default);
        } else if fields.get(Field::DllStorage).is_none() {
            global.dll_storage = DLL_LINKAGE.value(fields.get(Field::Linkage).unwrap_or(0));
        }
        self.tables
            .values
            .push(Known { value: Some(Value::Constant(global.address)), ty: pointer });
        Ok(())
    }

    /// The id of what a symbol's address points to, in a file from before LLVM 3.8, and its address space.
    fn through_pointer(&mut self, id: u64) -> Result<Option<(u64, u32)>, Error> {
        let ty = self.type_of(id)?;
        let Type::Pointer(space) = self.module.types[ty] else { return Ok(None) };
        let pointee =
            self.pointee(id).ok_or_else(|| broken("its type is `ptr`, which has no pointee"))?;
        Ok(Some((pointee, space)))
    }

    /// The type of a global's value, and that of its address.
    fn types_of(
        &mut self,
        kind: GlobalKind,
        fields: &Fields<'_>,
    ) -> Result<(TypeId, TypeId), Error> {
        let (id, given) = (fields.1[0], fields.get(Field::AddressSpace).map(|space| space as u32));
        let (id, space) = match (kind, fields.get(Field::VariableBits), given) {
            (GlobalKind::Function, ..) => {
                let id = self.through_pointer(id)?.map_or(id, |(pointee, _)| pointee);
                (id, given.unwrap_or_else(|| self.spaces()[0]))
            }
            (_, Some(bits), _) if bits & 2 != 0 => (id, (bits >> 2) as u32),
            (_, _, Some(space)) => (id, space),
            _ => self.through_pointer(id)?.ok_or_else(|| broken("its type is no pointer"))?,
        };
        let ty = self.type_of(id)?;
        if kind == GlobalKind::Function && !matches!(self.module.types[ty], Type::Function { .. }) {
            return Err(broken(format!(
                "its type is {}, and not a function's",
                self.module.types[ty].kind()
            )));
        }
        Ok((ty, self.address_of(id, space & MAX_ADDRESS_SPACE)?))
    }

    /// The name with this number, from 1.
    fn listed(&mut self, field: Field, operand: u64) -> Result<Text, Error> {
        let (what, names) = match field {
            Field::Section => ("section", &self.tables.sections),
            _ => ("garbage collector", &self.tables.collectors),
        };
        let Some(index) = operand.checked_sub(1) else { return Ok(Text::default()) };
        let name = names.get(index as usize).cloned();
        let name =
            name.ok_or_else(|| broken(format!("it names {what} {index}, which has no record")))?;
        self.spend(name.len()).map(|()| name)
    }

    fn set(
        &mut self,
        id: GlobalId,
        field: Field,
        operand: u64,
        fields: &Fields<'_>,
    ) -> Result<(), Error> {
        let (global, tables) = (&mut self.module.globals[id], &mut self.tables);
        match field {
            Field::Type | Field::AddressSpace | Field::PartitionOffset => {}
            Field::VariableBits => global.constant = operand & 1 != 0,
            Field::Initializer => {
                tables.links.extend((operand as u32).checked_sub(1).map(|at| (id, field, at)))
            }
            Field::Linkage => global.linkage = LINKAGE.value(operand),
            Field::Alignment => global.alignment = Align::of_operand(operand)?,
            Field::Section => self.module.globals[id].section = self.listed(field, operand)?,
            Field::Visibility => global.visibility = VISIBILITY.value(operand),
            Field::ThreadLocal => global.thread_local = THREAD_LOCAL.value(operand),
            Field::UnnamedAddr => global.unnamed_addr = UNNAMED_ADDR.value(operand),
            Field::ExternallyInitialized => global.externally_initialized = operand != 0,
            Field::DllStorage => global.dll_storage = DLL_STORAGE.value(operand),
            Field::DsoLocal => global.dso_local = operand == 1,
            Field::Convention if operand as u32 > MAX_CONVENTION.into() => {
                return Err(broken(format!(
                    "a calling convention must be at most {MAX_CONVENTION}"
                )));
            }
            Field::Convention => global.convention = operand as u16,
            Field::IsDeclaration if operand != 0 => {}
            Field::IsDeclaration => {
                global.has_unread_body = true;
                tables.bodies.push_back(id);
            }
            _ if self.depth == Depth::Symbols => {}
            Field::Target => tables.links.push((id, field, operand as u32)),
            _ if operand == 0 => {}
            Field::Prologue | Field::Prefix | Field::Personality => {
                tables.links.extend((operand as u32).checked_sub(1).map(|at| (id, field, at)));
            }
            Field::PreferredAlignment => global.preferred_alignment = Align::of_operand(operand)?,
            Field::Comdat if operand > self.module.comdats.len() as u64 => {
                return Err(missing(
                    "global-record",
                    "comdat",
                    operand - 1,
                    self.module.comdats.len(),
                ));
            }
            Field::Comdat => global.comdat = Some(Id::new(operand as usize - 1)),
            Field::Attributes => self.module.globals[id].attributes = self.attributes(operand),
            Field::PartitionLength => {
                let offset = fields.get(Field::PartitionOffset).unwrap_or(0);
                self.module.globals[id].partition = self.string(offset, operand)?;
            }
            Field::Sanitizers => global.sanitizers = operand as u8 & 15,
            Field::CodeModel if operand > CODE_MODELS.len() as u64 => {
                return Err(broken(format!("there is no code model {operand}")));
            }
            Field::CodeModel => global.code_model = operand as u8,
            Field::Collector => self.module.globals[id].collector = self.listed(field, operand)?,
        }
        Ok(())
    }

    /// A value may be named before its record, so this waits for the module's end.
    pub(super) fn link(&mut self) -> Result<(), Error> {
        for (id, field, number) in std::mem::take(&mut self.tables.links) {
            let constant =
                self.constant(number).map_err(|error| self.module.globals[id].blame(error))?;
            let global = &mut self.module.globals[id];
            *match field {
                Field::Prologue => &mut global.prologue,
                Field::Prefix => &mut global.prefix,
                Field::Personality => &mut global.personality,
                _ => &mut global.value,
            } = Some(constant);
        }
        Ok(())
    }

    /// Before LLVM 5, names are in the module's value symbol table.
    pub(super) fn name(&mut self, code: u32, operands: &[u64]) {
        if let (value_symtab::ENTRY, [id, name @ ..]) | (value_symtab::FNENTRY, [id, _, name @ ..]) =
            (code, operands)
            && let Ok(address) = self.constant(*id as u32)
            && let ConstantKind::Address(global) = self.module.constants[address].kind
        {
            self.module.globals[global].name = text(name);
        }
    }
}
