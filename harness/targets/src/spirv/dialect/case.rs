//! A case, and the module that MLIR is given for it.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::spirv::rules::Rules;

/// A case for MLIR.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dialect {
    /// Types in MLIR's syntax, valid or not, which are read into one context.
    pub types: Vec<String>,
    /// What else to do with them.
    pub ask: Ask,
}

/// What a [`Dialect`] asks besides the text and the identity of each type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ask {
    /// Nothing.
    Print,
    /// A library of shaders with a variable `gN` of each type, which is a pointer.
    Serialize,
    /// The same as a library of kernels, in which a struct may point to itself.
    SerializeKernel,
    /// The one type, a struct, laid out by Vulkan's base rules; and a Vulkan module in which that is
    /// the storage buffer `g0`.
    LayOut,
}

const NUMBERS: &str = "Int8, Int16, Int64, Float16, Float64, BFloat16TypeKHR";

const IMAGES: &str = "Image1D, ImageBuffer, ImageCubeArray, ImageRect, InputAttachment, ImageMSArray, \
                      StorageImageMultisample, StorageImageExtendedFormats, Int64ImageEXT";

impl Dialect {
    /// MLIR's module with a variable of each of these pointer types. The serializer is told its
    /// capabilities, so it gets all that a type may need.
    pub fn module(&self, pointers: &[String]) -> String {
        let has = |word| pointers.iter().any(|ty| ty.contains(word));
        let (mut capabilities, mut extensions) = (vec![NUMBERS], vec!["SPV_KHR_bfloat16"]);
        let (mut addressing, mut memory) = ("Logical", "GLSL450");
        if has("PhysicalStorageBuffer") {
            capabilities.push("PhysicalStorageBufferAddresses");
            addressing = "PhysicalStorageBuffer64";
        }
        if has("coopmatrix") {
            capabilities.push("CooperativeMatrixKHR, VulkanMemoryModel");
            extensions.push("SPV_KHR_cooperative_matrix");
            capabilities.extend(has("bf16").then_some("BFloat16CooperativeMatrixKHR"));
            memory = "Vulkan";
        }
        let mut version = "v1.6";
        let (binding, entry) = if self.ask == Ask::LayOut {
            let entry = "  spirv.func @main() \"None\" { spirv.Return }\n  \
                         spirv.EntryPoint \"GLCompute\" @main, @g0\n  \
                         spirv.ExecutionMode @main \"LocalSize\", 1, 1, 1\n";
            capabilities.push("Shader");
            (" bind(0, 0)", entry)
        } else if self.ask == Ask::SerializeKernel {
            (version, addressing, memory) = ("v1.4", "Physical64", "OpenCL");
            capabilities.push("Kernel, Addresses, Linkage, GenericPointer");
            ("", "")
        } else {
            capabilities.extend(["Shader, Linkage", IMAGES]);
            extensions.push("SPV_EXT_shader_image_int64");
            ("", "")
        };
        let variable = |(at, ty)| format!("  spirv.GlobalVariable @g{at}{binding} : {ty}\n");
        format!(
            "spirv.module {addressing} {memory} requires #spirv.vce<{version}, [{}], [{}]> {{\n{}{entry}}}\n",
            capabilities.join(", "),
            extensions.join(", "),
            pointers.iter().enumerate().map(variable).collect::<String>(),
        )
    }

    /// The pointer type of the storage buffer that holds `block`.
    pub fn buffer(block: &str) -> String {
        format!("!spirv.ptr<{block}, StorageBuffer>")
    }

    pub(in crate::spirv) fn rules(&self) -> Rules {
        if self.ask == Ask::LayOut { Rules::Vulkan } else { Rules::Universal }
    }

    pub(super) fn is_well_formed(&self) -> bool {
        match self.ask {
            Ask::Print => !self.types.is_empty(),
            Ask::Serialize | Ask::SerializeKernel => {
                !self.types.is_empty() && self.types.iter().all(|ty| ty.starts_with("!spirv.ptr<"))
            }
            Ask::LayOut => matches!(&self.types[..], [ty] if ty.starts_with("!spirv.struct<")),
        }
    }

    pub(in crate::spirv) fn deserialize_checked<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Self, D::Error> {
        let why = "`print` takes types, `serialize` and `serialize_kernel` pointers, and `lay_out` one struct";
        Some(Self::deserialize(from)?)
            .filter(Self::is_well_formed)
            .ok_or_else(|| D::Error::custom(why))
    }
}
