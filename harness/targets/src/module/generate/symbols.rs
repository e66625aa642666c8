//! Variables and functions. Outside a wild case, they break none of the verifier's rules.

use bitparity_model::module::{
    DllStorage, Function, Linkage, Symbol, TlsModel, UnnamedAddr, Value, Variable, Visibility,
};
use bitparity_model::types::{Type, TypeId};

use super::Builder;
use crate::draw::Draw;
use crate::module::buildable::fits;

/// The symbol table marks these as used, for some triples.
const RUNTIME_CALLS: [&str; 7] =
    ["memcpy", "memset", "sinf", "exp2", "__addsf3", "__divdi3", "__stack_chk_fail"];

/// Names that need quotes or escape mangling, and ones that a file has among its other strings.
const NAMES: &[&str] = &[
    "main",
    "\u{1}raw",
    "?cpp@@YAXXZ",
    "a b",
    "größe",
    "_g0",
    "L_g0",
    ".str",
    "__unnamed_1",
    "layout",
    "a.c",
    ".data",
    "22.1.8",
    "__imp_g0",
    "\"",
    "$x",
    "\u{1}",
    "printf",
    "__dso_handle",
    "a@b#",
];

const SECTIONS: &[&str] = &[".data", "__DATA,__const", "llvm.metadata", "größe", "g0", "s"];

impl Builder<'_, '_> {
    pub(super) fn symbols(&mut self) {
        let most = if self.u.one_in(48) { 70 } else { 5 };
        let (variables, functions) = (self.u.range(0, most), self.u.range(0, most / 2));
        for _ in 0..variables {
            let variable = self.variable();
            self.module.variables.push(variable);
        }
        for _ in 0..functions {
            let function = self.function();
            self.module.functions.push(function);
        }
        // Now that every symbol is there, a value may be the address of any.
        for index in 0..self.module.variables.len() {
            let Variable { symbol, initializer, .. } = &self.module.variables[index];
            let (ty, is_common) = (symbol.ty, symbol.linkage == Linkage::Common);
            if initializer.is_some() {
                let is_zero = is_common && !self.breaks_rule();
                let value =
                    if is_zero { self.add_constant(ty, Value::Zero) } else { self.constant(ty) };
                self.module.variables[index].initializer = Some(value);
            }
        }
    }

    fn breaks_rule(&mut self) -> bool {
        self.palette.wild && self.u.one_in(6)
    }

    /// The first of `all`, or now and then any.
    fn seldom<T: Copy>(&mut self, all: &[T]) -> T {
        if self.u.one_in(4) { self.u.pick(all) } else { all[0] }
    }

    fn symbol(&mut self, ty: TypeId, linkages: &[Linkage], is_declaration: bool) -> Symbol {
        let mut symbol = Symbol::default();
        let count = self.module.symbols().count();
        symbol.name = match self.u.range(0, 15) {
            12 => "".into(),
            15 if self.u.one_in(16) => self.u.pick(&RUNTIME_CALLS).into(),
            13..=15 => self.u.pick(NAMES).into(),
            11 if self.u.one_in(4) => {
                self.u.pick(&[&b"g\xff"[..], b"g\xfe", b"\x80", b"g\xc3"]).into()
            }
            _ => format!("g{count}").into(),
        };
        if !symbol.name.is_empty() && self.module.symbols().any(|other| other.name == symbol.name) {
            symbol.name.0.extend(format!(".{count}").bytes());
        }
        symbol.ty = ty;
        let linkages = if self.breaks_rule() { Linkage::ALL } else { linkages };
        symbol.linkage = self.u.pick(linkages);
        symbol.unnamed_addr = self.seldom(UnnamedAddr::ALL);
        symbol.dso_local = self.u.one_in(5);
        if !matches!(symbol.linkage, Linkage::Internal | Linkage::Private) {
            symbol.visibility = self.seldom(Visibility::ALL);
            symbol.dll_storage = self.seldom(DllStorage::ALL);
            let may_import = is_declaration || symbol.linkage == Linkage::AvailableExternally;
            match symbol.dll_storage {
                _ if self.breaks_rule() => {}
                DllStorage::Import if may_import => {
                    (symbol.visibility, symbol.dso_local) = (Visibility::Default, false)
                }
                DllStorage::Default => {}
                _ if symbol.visibility == Visibility::Hidden => {
                    symbol.dll_storage = DllStorage::Default
                }
                _ => symbol.dll_storage = DllStorage::Export,
            }
        }
        symbol.address_space = self.address_space();
        symbol.alignment =
            self.u.one_in(3).then(|| 1 << self.u.pick(&[2, 0, 1, 3, 4, 6, 7, 14, 15, 30, 31, 32]));
        if self.u.one_in(6) {
            symbol.section = self.u.pick(SECTIONS).into();
        }
        symbol
    }

    pub(super) fn address_space(&mut self) -> u32 {
        self.seldom(&[0, 0, 1, 1, 3, 270, 0xff_ffff])
    }

    fn wild_type(&mut self, is_function: bool) -> Option<TypeId> {
        let id =
            (self.wild_types > 0 && self.u.one_in(2)).then(|| self.u.index(self.wild_types))?;
        fits(&self.module.types[id], is_function).then_some(TypeId(id as u32))
    }

    fn variable(&mut self) -> Variable {
        use Linkage::*;
        let mut variable = Variable::default();
        let wild = self.wild_type(false);
        let is_declaration = wild.is_some() || self.u.one_in(5);
        let ty = match wild {
            Some(wild) => wild,
            None if is_declaration && self.u.one_in(4) => self.sizeless(),
            None => self.valued_type(3).0,
        };
        let defined = [
            External,
            Internal,
            Private,
            Weak,
            WeakOdr,
            LinkOnce,
            LinkOnceOdr,
            Common,
            AvailableExternally,
            Appending,
        ];
        let is_array = matches!(self.module.types[ty.index()], Type::Array { .. });
        let linkages = if is_declaration {
            &[External, External, ExternWeak]
        } else {
            &defined[..9 + usize::from(is_array)]
        };
        variable.symbol = self.symbol(ty, linkages, is_declaration);
        variable.constant =
            self.u.one_in(3) && (variable.symbol.linkage != Common || self.breaks_rule());
        variable.initializer = (!is_declaration).then_some(bitparity_model::module::ConstantId(0));
        variable.thread_local = self.u.one_in(8).then(|| self.u.pick(TlsModel::ALL));
        variable.externally_initialized = self.u.one_in(16);
        variable
    }

    fn function(&mut self) -> Function {
        use Linkage::*;
        let mut function = Function::default();
        let ty = self.wild_type(true).unwrap_or_else(|| self.signature());
        function.defined = self.palette.bodies && !self.u.one_in(3);
        let linkages: &[_] = if function.defined {
            &[External, Internal, WeakOdr]
        } else {
            &[External, External, ExternWeak]
        };
        function.symbol = self.symbol(ty, linkages, !function.defined);
        function.calling_convention = match self.u.range(0, 7) {
            // Three are mangled with the size of their parameters. LLVM dies if one has none, and
            // each death costs a new process.
            4 | 5 if !(self.palette.targets || self.palette.wild) || self.u.one_in(16) => {
                self.u.pick(&[64, 65, 80])
            }
            6 => self.u.pick(&[10, 14, 66, 75, 79, 1023]),
            7 if !function.defined => self.u.range(0, 130),
            _ => 0,
        };
        function
    }

    fn signature(&mut self) -> TypeId {
        let part = |builder: &mut Self| match builder.u.range(0, 15) {
            14 if builder.wild_types > 0 => TypeId(builder.u.index(builder.wild_types) as u32),
            15 if builder.palette.targets => builder.any_target(),
            13 if builder.palette.wild => {
                let element = builder.add(Type::Integer(8));
                builder.add(Type::Vector { count: 4, element, scalable: true })
            }
            _ => builder.valued_type(2).0,
        };
        let result = if self.u.one_in(2) { part(self) } else { self.add(Type::Void) };
        let parameters = (0..self.u.range(0, 4)).map(|_| part(self)).collect();
        let variadic = self.u.one_in(6);
        self.add(Type::Function { result, parameters, variadic })
    }
}
