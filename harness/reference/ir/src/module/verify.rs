//! What LLVM's parser and verifier ask of global variables and function declarations.

use std::collections::{HashMap, HashSet};

use bitparity_model::module::{
    DllStorage, Function, Linkage, Module, Symbol, Value, Variable, Visibility,
};

use super::interned::{at_symbol, is_local};
use super::{Error, Interned};
use crate::release::Rule;
use crate::target_types::Property;
use crate::{LayoutError, Layouts, Position, Release, Type, TypeId};

const MAX_ALIGNMENT: u64 = 1 << 32;
pub(super) const MAX_CONVENTION: u32 = 1023;

/// The calling conventions that return nothing: `spir_kernel`, `amdgpu_kernel` and, from 18,
/// `amdgpu_cs_chain` and its preserving form.
const RETURN_VOID: &[(u32, u32)] = &[(76, 16), (91, 16), (104, 17), (105, 17)];
/// Those that take no `...`, beside the above: `fastcc`, `coldcc`, the PTX pair, `intel_ocl_bicc`
/// and AMDGPU's shaders.
const NOT_VARIADIC: &[u32] = &[8, 9, 71, 72, 77, 87, 88, 89, 90, 93];
/// `x86_intrcc`, whose first parameter needs an attribute.
const X86_INTERRUPT: u32 = 83;
/// `amdgpu_gfx_whole_wave`, from 22.
const WHOLE_WAVE: u32 = 124;

fn require(holds: bool, rule: &'static str, message: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::new(rule, message)) }
}

pub(crate) fn check_alignment(bytes: u64) -> Result<(), Error> {
    let holds = bytes.is_power_of_two() && bytes <= MAX_ALIGNMENT;
    require(holds, "alignment", "an alignment must be a power of two, and at most 2^32")
}

impl Interned {
    pub(crate) fn new(plain: &Module, release: Release) -> Result<Self, Error> {
        let interned = Self::unverified(plain, release)?;
        module(&interned).map(|()| interned)
    }
}

fn module(interned: &Interned) -> Result<(), Error> {
    let layouts = Layouts::new(&interned.types, &interned.data_layout);
    let mut verifier = Verifier { interned, layouts, names: HashSet::new(), held: HashMap::new() };
    let module = &interned.module;
    for (index, variable) in module.variables.iter().enumerate() {
        verifier.variable(variable).map_err(|error| at_symbol(index, &variable.symbol, error))?;
    }
    for (index, function) in (module.variables.len()..).zip(&module.functions) {
        verifier.function(function).map_err(|error| at_symbol(index, &function.symbol, error))?;
    }
    Ok(())
}

struct Verifier<'a> {
    interned: &'a Interned,
    layouts: Layouts<'a>,
    names: HashSet<&'a str>,
    held: HashMap<TypeId, Held>,
}

/// What a type is, or holds in its arrays and structs.
#[derive(Clone, Copy, Default)]
struct Held {
    scalable: bool,
    non_global: bool,
}

impl<'a> Verifier<'a> {
    fn symbol(&mut self, symbol: &'a Symbol, is_declaration: bool) -> Result<(), Error> {
        let Symbol { name, linkage, visibility, dll_storage, .. } = symbol;
        require(!name.contains('\0'), "name", "a name cannot have a zero byte")?;
        require(name.is_empty() || self.names.insert(name), "redefined", "it is defined twice")?;
        symbol.alignment.map_or(Ok(()), check_alignment)?;
        let is_external = matches!(linkage, Linkage::External | Linkage::ExternWeak);
        require(
            !is_declaration || is_external,
            "declaration-linkage",
            "a declaration must be external or extern_weak",
        )?;
        let is_plain = *visibility == Visibility::Default && *dll_storage == DllStorage::Default;
        require(
            !is_local(symbol) || is_plain,
            "local-linkage",
            "a local symbol has no visibility and no DLL storage class",
        )?;
        let (holds, message) = match dll_storage {
            DllStorage::Default => return Ok(()),
            DllStorage::Export => (*visibility != Visibility::Hidden, "dllexport cannot be hidden"),
            DllStorage::Import if symbol.dso_local || *visibility != Visibility::Default => {
                (false, "dllimport cannot be dso_local, hidden or protected")
            }
            DllStorage::Import => (
                is_declaration || *linkage == Linkage::AvailableExternally,
                "dllimport needs a declaration, or available_externally",
            ),
        };
        require(holds, "dll-storage", message)
    }

    fn variable(&mut self, variable: &'a Variable) -> Result<(), Error> {
        let Variable { symbol, initializer, .. } = variable;
        let (types, release) = (&self.interned.types, self.interned.types.release());
        let ty = &types[symbol.ty];
        if !Position::Pointee.admits(ty, release) || matches!(ty, Type::Function { .. }) {
            let message = format!("a variable cannot be a `{}`", types.brief(symbol.ty));
            return Err(Error::new("variable-type", message));
        }
        self.symbol(symbol, initializer.is_none())?;
        let is_array = matches!(ty, Type::Array { .. });
        let appends = symbol.linkage == Linkage::Appending;
        require(!appends || is_array, "appending", "only an array can be appending")?;
        if let Some(initializer) = initializer {
            let sizeless = matches!(self.layouts.of(symbol.ty), Err(LayoutError::Unsized { .. }));
            require(
                !sizeless || !release.has(Rule::SizedInitializers),
                "unsized-initializer",
                "an initializer must have a size",
            )?;
            let is_zero = self.interned.constants[*initializer].value == Value::Zero;
            require(
                symbol.linkage != Linkage::Common || (is_zero && !variable.constant),
                "common",
                "a common variable must be zero, and not constant",
            )?;
        }
        let held = self.held(symbol.ty);
        require(!held.scalable, "scalable-variable", "a variable cannot hold a scalable type")?;
        let looks = release.has(Rule::NestedGlobalTargetTypes) || matches!(ty, Type::Target { .. });
        require(
            !(looks && held.non_global),
            "target-variable",
            "its target extension type cannot be global",
        )
    }

    fn held(&mut self, id: TypeId) -> Held {
        if let Some(&held) = self.held.get(&id) {
            return held;
        }
        let types = &self.interned.types;
        let held = match &types[id] {
            Type::Vector { scalable, .. } => Held { scalable: *scalable, non_global: false },
            Type::Target { .. } => Held {
                scalable: types.layout_type(id).is_ok_and(|layout| self.held(layout).scalable),
                non_global: !types.properties(id).is_some_and(|all| all.has(Property::Global)),
            },
            ty @ (Type::Array { .. } | Type::Struct { .. }) => {
                let release = types.release();
                ty.parts().fold(Held::default(), |all, part| {
                    let is_seen = match (ty, &types[part]) {
                        (Type::Array { .. }, _) => release.has(Rule::ScalableArrays),
                        (_, Type::Vector { .. } | Type::Struct { .. }) => true,
                        _ => !release.has(Rule::ShallowScalableStructs),
                    };
                    let one = self.held(part);
                    Held {
                        scalable: all.scalable || (one.scalable && is_seen),
                        non_global: all.non_global || one.non_global,
                    }
                })
            }
            _ => Held::default(),
        };
        self.held.insert(id, held);
        held
    }

    fn function(&mut self, function: &'a Function) -> Result<(), Error> {
        let Function { symbol, calling_convention: convention, defined, .. } = function;
        let types = &self.interned.types;
        if *defined {
            return Err(Error::not_modelled("a function's body"));
        }
        let Type::Function { result, parameters, variadic } = &types[symbol.ty] else {
            let message = format!("a function cannot be a `{}`", types.brief(symbol.ty));
            return Err(Error::new("function-type", message));
        };
        self.symbol(symbol, true)?;

        let major = types.release().major().unwrap_or(u32::MAX);
        let is_kernel =
            RETURN_VOID.iter().any(|&(kind, from)| kind == *convention && major >= from);
        let conventions = [
            (*convention > MAX_CONVENTION, "a calling convention must be at most 1023"),
            (is_kernel && types[*result] != Type::Void, "this calling convention returns void"),
            (
                *variadic && (is_kernel || NOT_VARIADIC.contains(convention)),
                "this calling convention takes no `...`",
            ),
            (
                *convention == X86_INTERRUPT && !parameters.is_empty(),
                "x86_intrcc needs a byval parameter, or none",
            ),
            (
                *convention == WHOLE_WAVE
                    && major >= 22
                    && (*variadic
                        || parameters
                            .first()
                            .is_none_or(|&first| types[first] != Type::Integer(1))),
                "this calling convention takes an i1 first, and no `...`",
            ),
        ];
        conventions.iter().try_for_each(|(broken, why)| require(!broken, "convention", why))?;

        for &part in parameters.iter().chain([result]) {
            let token_like = types.properties(part).is_some_and(|all| all.has(Property::TokenLike));
            if token_like || matches!(types[part], Type::Token | Type::Metadata | Type::X86Amx) {
                let message = format!("only an intrinsic takes or returns `{}`", types.brief(part));
                return Err(Error::new("intrinsic-only", message));
            }
        }
        Ok(())
    }
}
