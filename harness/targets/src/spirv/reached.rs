//! The features that an agreed case reached. Those of modules are read from the module itself.

use bitparity_model::types::Type;
use bitparity_protocol::Rejection;
use spirv::{Decoration, Op};

use super::binary::Canonical;
use super::{Constant, Triple, Unit};
use crate::Features;
use crate::features::features;

features! {
    Spirv32 = "llvm.spirv32",
    Spirv64 = "llvm.spirv64",
    Vulkan = "llvm.vulkan",
    NoExtension = "llvm.no-extension",
    UnusedExtension = "llvm.unused-extension",
    Widened = "llvm.widened-integer",
    Resource = "llvm.resource",
    Address = "llvm.address",
    Printed = "mlir.printed",
    Uniqued = "mlir.uniqued",
    LaidOut = "mlir.laid-out",
    Recursive = "mlir.recursive";
    "llvm.TypeVoid", "llvm.TypeBool", "llvm.TypeInt", "llvm.TypeFloat", "llvm.TypeVector",
    "llvm.TypeMatrix", "llvm.TypeImage", "llvm.TypeSampler", "llvm.TypeSampledImage",
    "llvm.TypeArray", "llvm.TypeRuntimeArray", "llvm.TypeStruct", "llvm.TypeOpaque",
    "llvm.TypePointer", "llvm.TypeFunction", "llvm.TypeEvent", "llvm.TypeDeviceEvent",
    "llvm.TypeReserveId", "llvm.TypeQueue", "llvm.TypePipe",
    "llvm.TypeCooperativeMatrixKHR",
    "llvm.Undef", "llvm.ConstantTrue", "llvm.ConstantFalse", "llvm.ConstantNull",
    "llvm.ConstantSampler", "llvm.ConstantFunctionPointerINTEL",
    "constant.TypeInt", "constant.TypeFloat", "constant.TypeVector", "constant.TypeArray",
    "constant.TypeStruct",
    "llvm.Variable", "llvm.FunctionParameter", "llvm.FunctionCall",
    "llvm.LinkageAttributes", "llvm.Constant", "llvm.Alignment", "llvm.CPacked",
    "llvm.FuncParamAttr", "llvm.Block", "llvm.Offset", "llvm.ArrayStride", "llvm.NonWritable",
    "llvm.Binding",
    "spirv.Image", "spirv.SignedImage", "spirv.SampledImage", "spirv.VulkanBuffer", "spirv.Layout",
    "spirv.Padding", "spirv.PushConstant", "spirv.Type", "spirv.Literal", "spirv.IntegralConstant",
    "spirv.$TypedPointerType",
    "extension.SPV_ALTERA_arbitrary_precision_integers", "extension.SPV_INTEL_int4",
    "extension.SPV_KHR_bfloat16", "extension.SPV_KHR_cooperative_matrix",
    "extension.SPV_INTEL_function_pointers", "extension.SPV_KHR_linkonce_odr",
    "extension.SPV_INTEL_usm_storage_classes",
    "llvm-rejects.integer-width", "llvm-rejects.runtime-array", "llvm-rejects.address-space",
    "llvm-rejects.extension", "llvm-rejects.variadic", "llvm-rejects.no-such-type",
    "mlir.TypeBool", "mlir.TypeInt", "mlir.TypeFloat", "mlir.TypeVector", "mlir.TypeMatrix",
    "mlir.TypeImage", "mlir.TypeSampledImage", "mlir.TypeArray", "mlir.TypeRuntimeArray",
    "mlir.TypeStruct", "mlir.TypePointer", "mlir.TypeForwardPointer", "mlir.TypeCooperativeMatrixKHR",
    "mlir.Block", "mlir.Offset", "mlir.ArrayStride", "mlir.MatrixStride", "mlir.NonWritable",
    "mlir-rejects.syntax", "mlir-rejects.number", "mlir-rejects.integer-width",
    "mlir-rejects.vector-length", "mlir-rejects.matrix", "mlir-rejects.sampled-image",
    "mlir-rejects.struct-name", "mlir-rejects.layout",
}

pub(super) fn count_rejection(group: &str, rejection: &Rejection, features: &mut Features) {
    features.hit_named(FEATURES, &format!("{group}-rejects"), rejection.kind());
}

pub(super) fn count_module(group: &str, module: &Canonical, features: &mut Features) {
    for node in module.nodes() {
        let Some(definition) = &node.definition else { continue };
        if matches!(definition.op, Op::Constant | Op::ConstantComposite) {
            let ty = module.type_of(definition).filter(|_| group == "llvm");
            ty.iter().for_each(|op| features.hit_named(FEATURES, "constant", &format!("{op:?}")));
        } else {
            features.hit_named(FEATURES, group, &format!("{:?}", definition.op));
        }
        for note in &node.notes {
            let decoration = note.literal(usize::from(note.op == Op::MemberDecorate));
            let name = match (note.op, decoration.and_then(Decoration::from_u32)) {
                (Op::Decorate | Op::MemberDecorate, Some(decoration)) => format!("{decoration:?}"),
                (op, _) => format!("{op:?}"),
            };
            features.hit_named(FEATURES, group, &name);
        }
    }
}

pub(super) fn count_unit(
    unit: &Unit,
    agreed: &Result<Canonical, &Rejection>,
    features: &mut Features,
) {
    let module = match agreed {
        Ok(module) => module,
        Err(rejection) => return count_rejection("llvm", rejection, features),
    };
    count_module("llvm", module, features);
    features.hit(match unit.triple {
        Triple::Spirv32 => Feature::Spirv32,
        Triple::Spirv64 => Feature::Spirv64,
        Triple::Vulkan => Feature::Vulkan,
    });
    features.hit_if(Feature::NoExtension, unit.extensions.is_empty());
    features.hit_if(Feature::UnusedExtension, unit.extensions.len() > module.extensions.len());
    features.hit_if(Feature::Resource, !unit.resources.is_empty());
    features
        .hit_if(Feature::Address, unit.constants().any(|(_, c)| matches!(c, Constant::Global(_))));
    module.extensions.iter().for_each(|name| features.hit_named(FEATURES, "extension", name));
    for ty in unit.types.iter() {
        match ty {
            Type::Integer(bits) => features
                .hit_if(Feature::Widened, !bits.is_power_of_two() && module.extensions.is_empty()),
            Type::Target { name, .. } => {
                features.hit_named(FEATURES, "spirv", name.lossy().trim_start_matches("spirv."))
            }
            _ => {}
        }
    }
}
