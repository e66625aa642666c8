//! What a module is written for.

use std::collections::BTreeSet;

/// The kind of consumer, which decides the version, the memory model and which types exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Environment {
    /// OpenCL kernels with 32-bit pointers, in SPIR-V 1.4.
    Spirv32,
    /// The same with 64-bit pointers.
    Spirv64,
    /// Vulkan 1.3 shaders, in SPIR-V 1.6.
    Vulkan,
    /// Shaders in SPIR-V 1.6, without the further rules of any client API.
    Shader,
}

impl Environment {
    /// The environment of one of LLVM's triples: `spirv32`, `spirv64`, or `spirv` with the system
    /// `vulkan`. A triple that asks for another version than the environment's has none.
    pub fn of_triple(triple: &str) -> Option<Self> {
        let mut parts = triple.split('-');
        let architecture = parts.next()?;
        let system = parts.find(|part| *part != "unknown");
        match (architecture, system) {
            ("spirv32" | "spirv32v1.4", None) => Some(Self::Spirv32),
            ("spirv64" | "spirv64v1.4", None) => Some(Self::Spirv64),
            ("spirv" | "spirv1.6", Some("vulkan" | "vulkan1.3")) => Some(Self::Vulkan),
            _ => None,
        }
    }

    /// Whether its modules are kernels, not shaders.
    pub fn is_kernel(self) -> bool {
        matches!(self, Self::Spirv32 | Self::Spirv64)
    }

    /// The width of a pointer and of `size_t`.
    pub fn pointer_bits(self) -> u32 {
        if self == Self::Spirv32 { 32 } else { 64 }
    }
}

/// An extension that changes how types, constants or linkage are lowered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Extension {
    /// Integers keep their width.
    ArbitraryPrecisionIntegers,
    /// `i4` keeps its width.
    Int4,
    /// `bfloat`.
    Bfloat16,
    /// Cooperative matrices.
    CooperativeMatrix,
    /// Pointers to functions.
    FunctionPointers,
    /// `linkonce_odr` is kept, not exported.
    LinkOnceOdr,
    /// Address spaces 5 and 6 have storage classes of their own.
    UsmStorageClasses,
    /// Images of 64-bit integers.
    ImageInt64,
}

impl Extension {
    /// Every one.
    pub const ALL: &[Self] = &[
        Self::ArbitraryPrecisionIntegers,
        Self::Int4,
        Self::Bfloat16,
        Self::CooperativeMatrix,
        Self::FunctionPointers,
        Self::LinkOnceOdr,
        Self::UsmStorageClasses,
        Self::ImageInt64,
    ];

    /// Its name in Khronos's registry.
    pub fn name(self) -> &'static str {
        match self {
            Self::ArbitraryPrecisionIntegers => "SPV_ALTERA_arbitrary_precision_integers",
            Self::Int4 => "SPV_INTEL_int4",
            Self::Bfloat16 => "SPV_KHR_bfloat16",
            Self::CooperativeMatrix => "SPV_KHR_cooperative_matrix",
            Self::FunctionPointers => "SPV_INTEL_function_pointers",
            Self::LinkOnceOdr => "SPV_KHR_linkonce_odr",
            Self::UsmStorageClasses => "SPV_INTEL_usm_storage_classes",
            Self::ImageInt64 => "SPV_EXT_shader_image_int64",
        }
    }

    /// The one with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|extension| extension.name() == name)
    }
}

/// An environment, and the extensions that a module may use. It declares only those that it does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    environment: Environment,
    extensions: BTreeSet<Extension>,
}

impl Target {
    /// A target with no extension.
    pub fn new(environment: Environment) -> Self {
        Self { environment, extensions: BTreeSet::new() }
    }

    /// The same with these extensions too.
    #[must_use]
    pub fn with(mut self, extensions: impl IntoIterator<Item = Extension>) -> Self {
        self.extensions.extend(extensions);
        self
    }

    /// Its environment.
    pub fn environment(&self) -> Environment {
        self.environment
    }

    /// Whether a module may use `extension`.
    pub fn allows(&self, extension: Extension) -> bool {
        self.extensions.contains(&extension)
    }
}
