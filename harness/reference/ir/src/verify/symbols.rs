//! What LLVM's parser and verifier ask of the symbols of a module.

use std::collections::{HashMap, HashSet};

use super::context::require;
use crate::module::{DllStorage, Global, GlobalKind, Linkage, Module, Slot, Visibility};
use crate::records::context::MAX_CONVENTION;
use crate::release::Rule;
use crate::target_types::Property;
use crate::{DataLayout, Error, LayoutError, Layouts, Position, Type, TypeId};

/// The calling conventions that return nothing: `spir_kernel`, `amdgpu_kernel` and, from 17,
/// `amdgpu_cs_chain` and its preserving form.
const RETURN_VOID: &[(u16, u32)] = &[(76, 16), (91, 16), (104, 17), (105, 17)];
/// AMDGPU's shaders. These and the above take no `...`, and nothing on the stack.
const SHADERS: &[u16] = &[87, 88, 89, 90, 93];
/// The others that take no `...`: `fastcc`, `coldcc`, the PTX pair and `intel_ocl_bicc`.
const NOT_VARIADIC: &[u16] = &[8, 9, 71, 72, 77];
/// It may take values on the stack, but no `sret`.
const SPIR_KERNEL: u16 = 76;
/// `x86_intrcc`, whose first parameter needs an attribute.
const X86_INTERRUPT: u16 = 83;
/// `amdgpu_gfx_whole_wave`, and its first release.
const WHOLE_WAVE: (u16, u32) = (124, 22);

pub(super) struct Verifier<'a> {
    module: &'a Module,
    data_layout: &'a DataLayout,
    layouts: Layouts<'a>,
    names: HashSet<&'a [u8]>,
    held: HashMap<TypeId, Held>,
}

/// What a type is, or holds in its arrays and structs.
#[derive(Clone, Copy, Default)]
struct Held {
    scalable: bool,
    non_global: bool,
}

impl<'a> Verifier<'a> {
    pub(super) fn new(module: &'a Module, data_layout: &'a DataLayout) -> Self {
        let layouts = Layouts::new(&module.types, data_layout);
        Self { module, data_layout, layouts, names: HashSet::new(), held: HashMap::new() }
    }

    /// The first rule that a symbol breaks.
    pub(super) fn check(&mut self, global: &'a Global) -> Result<(), Error> {
        match global.kind {
            GlobalKind::Variable => self.variable(global),
            GlobalKind::Function => self.function(global),
            GlobalKind::Alias | GlobalKind::IFunc => self.symbol(global),
        }
    }

    fn symbol(&mut self, symbol: &'a Global) -> Result<(), Error> {
        let (Global { name, linkage, visibility, dll_storage, .. }, is_declaration) =
            (symbol, symbol.is_declaration());
        require(!name.contains(&0), "name", "a name cannot have a zero byte")?;
        require(name.is_empty() || self.names.insert(name), "redefined", "it is defined twice")?;
        let is_external = matches!(linkage, Linkage::External | Linkage::ExternWeak);
        require(
            !is_declaration || is_external,
            "declaration-linkage",
            "a declaration must be external or extern_weak",
        )?;
        let is_plain = *visibility == Visibility::Default && *dll_storage == DllStorage::Default;
        require(
            !symbol.is_local() || is_plain,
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

    fn variable(&mut self, symbol: &'a Global) -> Result<(), Error> {
        let (types, release) = (&self.module.types, self.module.types.release());
        let ty = &types[symbol.ty];
        if !Position::Pointee.admits(ty, release) || matches!(ty, Type::Function { .. }) {
            let message = format!("a variable cannot be a `{}`", types.brief(symbol.ty));
            return Err(Error::new("variable-type", message));
        }
        self.symbol(symbol)?;
        let is_array = matches!(ty, Type::Array { .. });
        let appends = symbol.linkage == Linkage::Appending;
        require(!appends || is_array, "appending", "only an array can be appending")?;
        if let Some(initializer) = symbol.value {
            let sizeless = matches!(self.layouts.of(symbol.ty), Err(LayoutError::Unsized { .. }));
            require(
                !sizeless || !release.has(Rule::SizedInitializers),
                "unsized-initializer",
                "an initializer must have a size",
            )?;
            let is_zero = self.module.constants[initializer].kind.is_zero();
            require(
                symbol.linkage != Linkage::Common || (is_zero && !symbol.constant),
                "common",
                "a common variable must be zero, and not constant",
            )?;
        }
        let address_bits = self.data_layout.pointer(self.module.address_space(symbol)).index_bits;
        let held = self.held(symbol.ty);
        require(!held.scalable, "scalable-variable", "a variable cannot hold a scalable type")?;
        let looks = release.has(Rule::NestedGlobalTargetTypes) || matches!(ty, Type::Target { .. });
        require(
            !(looks && held.non_global),
            "target-variable",
            "its target extension type cannot be global",
        )?;
        if !release.has(Rule::VariablesFit) || address_bits >= 64 {
            return Ok(());
        }
        match self.layouts.of(symbol.ty) {
            // LLVM goes by a size that has wrapped around, or by a parameter that is not there.
            Err(why @ (LayoutError::Overflow { .. } | LayoutError::Parameter(_))) => {
                Err(Error::new("no-size", why))
            }
            layout => require(
                !layout.is_ok_and(|layout| layout.alloc_bytes >> address_bits != 0),
                "variable-size",
                "it is too large for its address space",
            ),
        }
    }

    fn held(&mut self, id: TypeId) -> Held {
        if let Some(&held) = self.held.get(&id) {
            return held;
        }
        let types = &self.module.types;
        let held = match &types[id] {
            _ if types.is_endless(id) => Held::default(),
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

    fn function(&mut self, symbol: &'a Global) -> Result<(), Error> {
        let (types, convention) = (&self.module.types, &symbol.convention);
        let Type::Function { result, parameters, variadic } = &types[symbol.ty] else {
            let message = format!("a function cannot be a `{}`", types.brief(symbol.ty));
            return Err(Error::new("function-type", message));
        };
        self.symbol(symbol)?;
        let is_definable =
            !matches!(symbol.linkage, Linkage::ExternWeak | Linkage::Appending | Linkage::Common);
        require(
            symbol.is_declaration() || is_definable,
            "definition-linkage",
            "a function with a body cannot have this linkage",
        )?;

        let slots = (0..).map(Slot::Parameter).zip(parameters);
        for (slot, &ty) in [(Slot::Result, result)].into_iter().chain(slots) {
            let has = |word| self.module.attributes.find(symbol.attributes, slot, word).is_some();
            let fits = matches!(types[ty], Type::Integer(_) | Type::Byte(_))
                || !(has("zeroext") || has("signext"));
            require(fits, "attribute-type", "only an integer can be `zeroext` or `signext`")?;
        }

        let release = types.release();
        let is_kernel =
            RETURN_VOID.iter().any(|&(kind, from)| kind == *convention && release.reaches(from));
        let is_for_device = is_kernel || SHADERS.contains(convention);
        let stack = self.data_layout.address_space("A").map(Type::Pointer);
        let is_unfit = |(index, &ty): (u32, &TypeId)| {
            let has = |word| {
                self.module
                    .attributes
                    .find(symbol.attributes, Slot::Parameter(index), word)
                    .is_some()
            };
            let is_on_stack = || {
                ["byval", "inalloca", "preallocated"].into_iter().any(has)
                    || (has("byref") && Some(&types[ty]) == stack.as_ref())
            };
            has("sret") || (*convention != SPIR_KERNEL && is_on_stack())
        };
        let conventions = [
            (
                is_for_device && (0..).zip(parameters).any(is_unfit),
                "this calling convention takes no `sret`, and nothing on the stack",
            ),
            (*convention > MAX_CONVENTION, "a calling convention must be at most 1023"),
            (is_kernel && types[*result] != Type::Void, "this calling convention returns void"),
            (
                *variadic && (is_for_device || NOT_VARIADIC.contains(convention)),
                "this calling convention takes no `...`",
            ),
            (
                *convention == X86_INTERRUPT
                    && !parameters.is_empty()
                    && self
                        .module
                        .attributes
                        .find(symbol.attributes, Slot::Parameter(0), "byval")
                        .is_none(),
                "x86_intrcc needs a byval parameter, or none",
            ),
            (
                *convention == WHOLE_WAVE.0
                    && release.reaches(WHOLE_WAVE.1)
                    && (*variadic
                        || parameters
                            .first()
                            .is_none_or(|&first| types[first] != Type::Integer(1))),
                "this calling convention takes an i1 first, and no `...`",
            ),
        ];
        conventions.iter().try_for_each(|(broken, why)| require(!broken, "convention", why))?;

        for &part in parameters.iter().chain([result]).filter(|_| !symbol.is_reserved()) {
            let token_like = types.properties(part).is_some_and(|all| all.has(Property::TokenLike));
            if token_like || matches!(types[part], Type::Token | Type::Metadata | Type::X86Amx) {
                let message = format!("only an intrinsic takes or returns `{}`", types.brief(part));
                return Err(Error::new("intrinsic-only", message));
            }
        }
        Ok(())
    }
}
