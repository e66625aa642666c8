//! A small module of LLVM's, as plain data. Its globals are named `g0` on, its resources `r0` on,
//! and its functions `f0` on.

use bitparity_model::types::{Type, TypeId};
use serde::{Deserialize, Serialize};

use super::rules::Rules;
use crate::layout::Table;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A case for LLVM's back end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unit {
    /// What it is compiled for.
    pub triple: Triple,
    /// The extensions that it may use, by their names.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extensions: Vec<String>,
    /// The types that the rest names.
    #[serde(default, skip_serializing_if = "is_default")]
    pub types: Table,
    /// Its global variables.
    #[serde(default, skip_serializing_if = "is_default")]
    pub globals: Vec<Global>,
    /// The types of buffers that are bound in set 0, each at its place in this list. In LLVM's
    /// text a function `keepN` returns each, or it would be dropped; such functions are not compared.
    #[serde(default, skip_serializing_if = "is_default")]
    pub resources: Vec<TypeId>,
    /// Its functions. A declaration that nothing uses is no part of the module.
    #[serde(default, skip_serializing_if = "is_default")]
    pub functions: Vec<Function>,
}

/// One of the back end's targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Triple {
    /// Kernels with 32-bit pointers.
    Spirv32,
    /// Kernels with 64-bit pointers.
    Spirv64,
    /// Compute shaders.
    Vulkan,
}

impl Triple {
    /// As LLVM writes it.
    pub fn text(self) -> &'static str {
        match self {
            Self::Spirv32 => "spirv32-unknown-unknown",
            Self::Spirv64 => "spirv64-unknown-unknown",
            Self::Vulkan => "spirv1.6-unknown-vulkan1.3-compute",
        }
    }
}

/// LLVM's word for a linkage; `hidden` is external linkage with that visibility.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Linkage {
    #[default]
    External,
    Internal,
    Private,
    Hidden,
    Weak,
    LinkonceOdr,
    AvailableExternally,
}

impl Linkage {
    /// Whether no other module sees it.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Internal | Self::Private | Self::Hidden)
    }
}

/// A constant, less its type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Constant {
    /// `zeroinitializer`.
    Null,
    /// `undef`.
    Undef,
    /// `poison`.
    Poison,
    /// An integer, or the bits of a float.
    Bits(u64),
    /// The elements of a vector, an array or a struct.
    Aggregate(Vec<Constant>),
    /// The address of the global at this place.
    Global(usize),
    /// The address of the function at this place.
    Function(usize),
}

/// A global variable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Global {
    /// What it holds.
    pub ty: TypeId,
    /// Its address space.
    pub space: u32,
    /// None for a declaration, which is external or hidden. It names only earlier globals.
    #[serde(default, skip_serializing_if = "is_default")]
    pub initializer: Option<Constant>,
    /// Its linkage.
    #[serde(default, skip_serializing_if = "is_default")]
    pub linkage: Linkage,
    /// Whether it is `constant`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub constant: bool,
    /// Its alignment in bytes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub align: Option<u32>,
}

impl Global {
    pub(super) fn plain(ty: TypeId, space: u32, initializer: Option<Constant>) -> Self {
        Self { ty, space, initializer, linkage: Linkage::External, constant: false, align: None }
    }
}

/// A function of one block.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Function {
    /// Whether it is a kernel, or a compute shader of one thread.
    #[serde(skip_serializing_if = "is_default")]
    pub entry: bool,
    /// Whether it has no body.
    #[serde(skip_serializing_if = "is_default")]
    pub declared: bool,
    /// Its linkage.
    #[serde(skip_serializing_if = "is_default")]
    pub linkage: Linkage,
    /// What it takes.
    #[serde(skip_serializing_if = "is_default")]
    pub parameters: Vec<Parameter>,
    /// Whether `...` follows.
    #[serde(skip_serializing_if = "is_default")]
    pub variadic: bool,
    /// What it does before it returns.
    #[serde(skip_serializing_if = "is_default")]
    pub steps: Vec<Step>,
    /// What it returns; none for `void`.
    #[serde(skip_serializing_if = "is_default")]
    pub result: Option<Value>,
}

/// A parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    /// Its type.
    pub ty: TypeId,
    /// For a `ptr`, the type in its attribute `byref`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pointee: Option<TypeId>,
    /// Whether that attribute is `byval` instead.
    #[serde(default, skip_serializing_if = "is_default")]
    pub byval: bool,
}

/// A constant with its type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Value {
    /// Its type.
    pub ty: TypeId,
    /// The constant.
    pub value: Constant,
}

/// An instruction whose result is not used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// A call of the function at this place.
    Call(usize, Vec<Constant>),
    /// `__translate_sampler_initializer` of OpenCL's bits for a sampler.
    Sampler(u32),
}

impl Constant {
    pub(super) fn holds_address(&self) -> bool {
        self.nested().iter().any(|part| matches!(part, Self::Global(_) | Self::Function(_)))
    }

    /// It and all that it holds.
    pub(super) fn nested(&self) -> Vec<&Self> {
        let (mut all, mut next) = (vec![self], 0);
        while let Some(&constant) = all.get(next) {
            if let Self::Aggregate(parts) = constant {
                all.extend(parts);
            }
            next += 1;
        }
        all
    }
}

/// The type of an aggregate's element.
pub(super) fn element(ty: &Type, at: usize) -> Option<TypeId> {
    match ty {
        Type::Struct { fields, .. } => fields.get(at).copied(),
        Type::Vector { element, scalable: false, .. } | Type::Array { element, .. } => {
            Some(*element)
        }
        _ => None,
    }
}

pub(super) fn holds(types: &[Type], id: TypeId, test: &dyn Fn(&Type) -> bool) -> bool {
    let ty = &types[id.index()];
    test(ty) || ty.parts().any(|part| holds(types, part, test))
}

/// The width of an integer, or of a float of at most 64 bits.
pub(super) fn bits(ty: &Type) -> Option<u32> {
    match ty {
        Type::Integer(bits) => Some(*bits),
        Type::Half | Type::Bfloat => Some(16),
        Type::Float => Some(32),
        Type::Double => Some(64),
        _ => None,
    }
}

impl Unit {
    /// A unit for the same target, with nothing but an empty function.
    pub(super) fn least(&self) -> Self {
        let (types, globals, resources) = Default::default();
        let functions =
            vec![Function { entry: self.triple == Triple::Vulkan, ..Function::default() }];
        Self { types, globals, resources, functions, ..self.clone() }
    }

    pub(super) fn ty(&self, id: TypeId) -> &Type {
        &self.types[id.index()]
    }

    /// Whether `test` holds for a type or for any part of it.
    pub(super) fn holds(&self, id: TypeId, test: &dyn Fn(&Type) -> bool) -> bool {
        holds(&self.types, id, test)
    }

    pub(super) fn allows(&self, extension: &str) -> bool {
        self.extensions.iter().any(|name| name == extension)
    }

    /// The address space of its functions: with function pointers, that of `CodeSectionINTEL`.
    pub(super) fn code_space(&self) -> u32 {
        let has_pointer = self
            .constants()
            .any(|(_, top)| top.nested().iter().any(|c| matches!(c, Constant::Function(_))));
        if has_pointer { 9 } else { 0 }
    }

    /// Every initializer, result and argument, with its type.
    pub(super) fn constants(&self) -> impl Iterator<Item = (TypeId, &Constant)> {
        let initializers =
            self.globals.iter().filter_map(|g| Some((g.ty, g.initializer.as_ref()?)));
        let results = self.functions.iter().flat_map(|f| &f.result).map(|r| (r.ty, &r.value));
        let arguments = self.calls().flat_map(|(callee, arguments)| {
            self.functions[callee].parameters.iter().map(|parameter| parameter.ty).zip(arguments)
        });
        initializers.chain(results).chain(arguments)
    }

    pub(super) fn calls(&self) -> impl Iterator<Item = (usize, &[Constant])> {
        self.functions.iter().flat_map(|function| &function.steps).filter_map(|step| match step {
            Step::Call(callee, arguments) => Some((*callee, &arguments[..])),
            Step::Sampler(_) => None,
        })
    }

    /// For each function, whether it is part of the module: defined, called or pointed to.
    pub fn used_functions(&self) -> Vec<bool> {
        let mut used: Vec<_> = self.functions.iter().map(|function| !function.declared).collect();
        self.calls().for_each(|(callee, _)| used[callee] = true);
        for constant in self.constants().flat_map(|(_, top)| top.nested()) {
            if let Constant::Function(at) = constant {
                used[*at] = true;
            }
        }
        used
    }

    /// Vulkan takes no library, so a shader that has linkage is held to the specification alone.
    pub(super) fn rules(&self) -> Rules {
        let is_closed = self.globals.iter().all(|global| global.linkage.is_local())
            && self.functions.iter().all(|f| f.entry || !f.declared && f.linkage.is_local())
            && self.functions.iter().any(|function| function.entry);
        match self.triple == Triple::Vulkan && is_closed {
            true if self.resources.is_empty() => Rules::VulkanScalar,
            true => Rules::VulkanScalarRelaxed,
            false => Rules::Universal,
        }
    }

    /// Every place that names a type of the table.
    pub(super) fn type_slots(&mut self) -> impl Iterator<Item = &mut TypeId> {
        let of_functions = self.functions.iter_mut().flat_map(|function| {
            let parameters = function
                .parameters
                .iter_mut()
                .flat_map(|p| [&mut p.ty].into_iter().chain(&mut p.pointee));
            parameters.chain(function.result.iter_mut().map(|result| &mut result.ty))
        });
        self.globals
            .iter_mut()
            .map(|global| &mut global.ty)
            .chain(&mut self.resources)
            .chain(of_functions)
    }
}
