//! The records of variables and functions. Releases have only ever added operands at the end, and
//! a name at the start.

use bitparity_bitstream::Place;
use bitparity_model::module::{Constant, ConstantId, Function, Symbol, Value, Variable};

use super::{ModuleReader, lossy};
use crate::Type;
use crate::bounds::MAX_ADDRESS_SPACE;
use crate::codes::{module, value_symtab};
use crate::limits::NAME_SHARING;
use crate::module::Error;
use crate::module::interned::{implies_dso_local, is_local};
use crate::module::numbers::{
    DLL_LINKAGE, DLL_STORAGE, LINKAGE, THREAD_LOCAL, UNNAMED_ADDR, VISIBILITY,
};
use crate::module::verify::MAX_CONVENTION;
use crate::structured::string_at;

/// Where a kind of record has the operands that both kinds have.
struct Shape {
    what: &'static str,
    least: usize,
    linkage: usize,
    alignment: usize,
    section: usize,
    visibility: usize,
    unnamed_addr: usize,
    dll_storage: usize,
    dso_local: usize,
    /// Those that are not modelled, and are 0 where they are not used.
    others: &'static [(usize, &'static str)],
}

const VARIABLE: Shape = Shape {
    what: "variable",
    least: 6,
    linkage: 3,
    alignment: 4,
    section: 5,
    visibility: 6,
    unnamed_addr: 8,
    dll_storage: 10,
    dso_local: 13,
    others: &[
        (11, "a comdat"),
        (15, "a partition"),
        (16, "sanitizer metadata"),
        (17, "a code model"),
    ],
};

const FUNCTION: Shape = Shape {
    what: "function",
    least: 8,
    linkage: 3,
    alignment: 5,
    section: 6,
    visibility: 7,
    unnamed_addr: 9,
    dll_storage: 11,
    dso_local: 15,
    others: &[(10, "prologue data"), (12, "a comdat"), (13, "prefix data"), (18, "a partition")],
};

fn broken(message: impl ToString) -> Error {
    Error::new("global-record", message)
}

impl ModuleReader<'_> {
    /// A symbol without its type and address space, and the operands after its name.
    fn symbol<'o>(
        &mut self,
        shape: &Shape,
        operands: &'o [u64],
        place: &Place,
    ) -> Result<(Symbol, &'o [u64]), Error> {
        let (name, operands) = match (self.version, operands) {
            (2, &[offset, length, ref rest @ ..]) => {
                let name = string_at(self.strings, offset, length).ok_or_else(|| {
                    let table = self.strings.len();
                    broken(format!(
                        "its name is {length} bytes at {offset}, but the strings are {table}"
                    ))
                })?;
                (name, rest)
            }
            _ => (&[][..], operands),
        };
        if operands.len() < shape.least {
            let Shape { what, least, .. } = shape;
            return Err(broken(format!(
                "the record of a {what} needs {least} operands and a name"
            )));
        }
        let section = match operands[shape.section].checked_sub(1) {
            Some(index) => (usize::try_from(index).ok().and_then(|at| self.sections.get(at)))
                .ok_or_else(|| broken(format!("it names section {index}, which has no record")))?,
            None => "",
        };
        *self.budget = self.budget.checked_sub(name.len() + section.len()).ok_or_else(|| {
            let message = format!("its names cover the file more than {NAME_SHARING} times over");
            Error::new("limit", message)
        })?;
        let at = |index: usize| operands.get(index).copied().unwrap_or(0);
        let mut symbol = Symbol::default();
        symbol.name = String::from_utf8_lossy(name).into();
        symbol.section = section.into();
        symbol.linkage = LINKAGE.value(at(shape.linkage));
        symbol.alignment = match at(shape.alignment) {
            0 => None,
            exponent @ ..=33 => Some(1 << (exponent - 1)),
            _ => return Err(Error::new("alignment", "an alignment must be at most 2^32")),
        };
        symbol.unnamed_addr = UNNAMED_ADDR.value(at(shape.unnamed_addr));
        if !is_local(&symbol) {
            symbol.visibility = VISIBILITY.value(at(shape.visibility));
            symbol.dll_storage = match operands.get(shape.dll_storage) {
                Some(&class) => DLL_STORAGE.value(class),
                None => DLL_LINKAGE.value(at(shape.linkage)),
            };
        }
        symbol.dso_local = at(shape.dso_local) == 1 || implies_dso_local(&symbol);
        if let Some((_, what)) = shape.others.iter().find(|&&(index, _)| at(index) != 0) {
            self.pass_over(what, place);
        }
        Ok((symbol, operands))
    }

    /// The id of what a symbol's address points to, in a file from before LLVM 3.7, and its address space.
    fn through_pointer(&mut self, id: u64) -> Result<Option<(u64, u32)>, Error> {
        let ty = self.type_of(id)?;
        let Type::Pointer(space) = self.contents.module.types[ty.index()] else { return Ok(None) };
        let pointee =
            self.pointee(id).ok_or_else(|| broken("its type is `ptr`, which has no pointee"))?;
        Ok(Some((pointee, space)))
    }

    fn add_value(&mut self, id: u64, symbol: &Symbol, value: Value) {
        let ty = self.address_of(id, symbol.address_space);
        self.contents.module.constants.push(Constant { ty, value });
    }

    pub(super) fn variable(&mut self, operands: &[u64], place: &Place) -> Result<(), Error> {
        let (mut symbol, operands) = self.symbol(&VARIABLE, operands, place)?;
        let (at, flags) = (|index: usize| operands.get(index).copied().unwrap_or(0), operands[1]);
        let (id, space) = if flags & 2 != 0 {
            (operands[0], (flags >> 2) as u32 & MAX_ADDRESS_SPACE)
        } else {
            self.through_pointer(operands[0])?.ok_or_else(|| broken("its type is no pointer"))?
        };
        (symbol.ty, symbol.address_space) = (self.type_of(id)?, space);
        self.add_value(id, &symbol, Value::Variable(self.contents.module.variables.len() as u32));
        let mut variable = Variable::default();
        variable.symbol = symbol;
        variable.constant = flags & 1 != 0;
        variable.initializer = (at(2) as u32).checked_sub(1).map(ConstantId);
        variable.thread_local = THREAD_LOCAL.value(at(7));
        variable.externally_initialized = at(9) != 0;
        self.contents.module.variables.push(variable);
        self.places[0].push(place.clone());
        Ok(())
    }

    pub(super) fn function(&mut self, operands: &[u64], place: &Place) -> Result<(), Error> {
        let (mut symbol, operands) = self.symbol(&FUNCTION, operands, place)?;
        let id = self.through_pointer(operands[0])?.map_or(operands[0], |(pointee, _)| pointee);
        symbol.ty = self.type_of(id)?;
        let ty = &self.contents.module.types[symbol.ty.index()];
        if !matches!(ty, Type::Function { .. }) {
            return Err(broken(format!("its type is {}, and not a function's", ty.kind())));
        }
        if operands[1] as u32 > MAX_CONVENTION {
            return Err(broken(format!("a calling convention must be at most {MAX_CONVENTION}")));
        }
        symbol.address_space = match operands.get(16) {
            Some(&space) => space as u32 & MAX_ADDRESS_SPACE,
            None => self.program_space(),
        };
        self.add_value(id, &symbol, Value::Function(self.contents.module.functions.len() as u32));
        let mut function = Function::default();
        function.symbol = symbol;
        function.calling_convention = operands[1] as u32;
        function.defined = operands[2] == 0;
        self.contents.module.functions.push(function);
        self.places[1].push(place.clone());
        Ok(())
    }

    /// An alias or an ifunc takes a number among the values.
    pub(super) fn alias(&mut self, code: u32, operands: &[u64], place: &Place) {
        self.pass_over("an alias or an ifunc", place);
        let ty = self.literal(Type::Pointer(0));
        self.contents.module.constants.push(Constant { ty, value: Value::Unmodelled });
        let linkage = operands.get(if code == module::ALIAS_OLD { 4 } else { 5 });
        if let (2, &[offset, length, ..], Some(&linkage)) = (self.version, operands, linkage)
            && let Some(name) = string_at(self.strings, offset, length)
            && let Some(left) = self.budget.checked_sub(name.len())
        {
            let mut symbol = Symbol::default();
            symbol.name = String::from_utf8_lossy(name).into();
            symbol.linkage = LINKAGE.value(linkage);
            self.contents.aliases.push(symbol);
            *self.budget = left;
        }
    }

    /// Before LLVM 5, names are in the module's value symbol table.
    pub(super) fn name(&mut self, code: u32, operands: &[u64]) {
        let ((value_symtab::ENTRY, [id, name @ ..]) | (value_symtab::FNENTRY, [id, _, name @ ..])) =
            (code, operands)
        else {
            return;
        };
        let module = &mut self.contents.module;
        let symbol = match module.constants.get(*id as usize).map(|constant| &constant.value) {
            Some(&Value::Variable(index)) => &mut module.variables[index as usize].symbol,
            Some(&Value::Function(index)) => &mut module.functions[index as usize].symbol,
            _ => return,
        };
        symbol.name = lossy(name);
    }
}
