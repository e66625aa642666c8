//! What is wrong in LLVM's back end, by cause.

use bitparity_model::types::Type;

use super::generate::ARBITRARY_PRECISION;
use super::triggers::{
    handles, has_byte_constant_and_padding, has_nested_empty_array, has_nested_undefined, has_part,
    images, in_buffer, is_aggregate, is_odd, is_pointer, is_undefined, pointed_to,
    shares_push_constant, signature,
};
use super::verdict::{Fault, RETYPED, Unchecked, Upstream};
use super::{Constant, Global, Linkage, Triple, Unit, repairs};

pub(super) const LLVM: Upstream<Unit> =
    Upstream { name: "LLVM", faults: FAULTS, unchecked: UNCHECKED, deduces_needs: true };

const FAULTS: &[Fault<Unit>] = &[
    Fault {
        name: "drops the capabilities of standard integers beside one of arbitrary precision",
        applies: |unit| unit.allows(ARBITRARY_PRECISION) && unit.types.iter().any(is_odd),
        repair: |unit| unit.extensions.retain(|name| name != ARBITRARY_PRECISION),
        words: &["requires the Int8 capability", "requires the Int16 capability"],
        differences: &[
            "only the implementation has the capability Int8",
            "only the implementation has the capability Int16",
        ],
    },
    Fault {
        name: "omits the capability PipeStorage",
        applies: |unit| {
            unit.triple != Triple::Vulkan && handles(unit, "PipeStorage").next().is_some()
        },
        repair: |unit| repairs::handle(unit, "PipeStorage"),
        words: &["requires one of these capabilities: PipeStorage"],
        differences: &[
            "only the implementation has the capability PipeStorage",
            "only the implementation has the capability Pipes",
        ],
    },
    Fault {
        name: "omits the capability of an extended image format",
        applies: |unit| {
            images(unit).any(|[.., format]| matches!(format, 6..=20 | 25..=29 | 34..=41))
        },
        repair: |unit| repairs::image(unit, |image| image[5] = 0),
        words: &[
            "requires one of these capabilities: StorageImageExtendedFormats",
            "capabilities: Int64ImageEXT",
        ],
        differences: &[
            "only the implementation has the capability StorageImageExtendedFormats",
            "only the implementation has the capability Int64ImageEXT",
            "only the implementation has the extension \"SPV_EXT_shader_image_int64\"",
        ],
    },
    Fault {
        name: "omits the capabilities of a multisampled storage image",
        applies: |unit| images(unit).any(|image| matches!(image, [_, _, _, 1, 2, _])),
        repair: |unit| repairs::image(unit, |image| image[3] = 0),
        words: &["Capability StorageImageMultisample is required"],
        differences: &[
            "only the implementation has the capability StorageImageMultisample",
            "only the implementation has the capability ImageMSArray",
            "only the oracle has the capability ImageMSArray",
        ],
    },
    Fault {
        name: "refuses arrays of cubes and of multisampled images for Vulkan",
        applies: |unit| {
            images(unit).any(|image| matches!(image, [3, _, 1, ..] | [1, _, _, 1, 2, _]))
        },
        repair: |unit| repairs::image(unit, |image| image[2..4].fill(0)),
        words: &["Unable to meet SPIR-V requirements"],
        differences: &[],
    },
    Fault {
        name: "keeps the memory model GLSL450 for a cooperative matrix",
        applies: |unit| handles(unit, "CooperativeMatrixKHR").next().is_some(),
        repair: |unit| repairs::handle(unit, "CooperativeMatrixKHR"),
        words: &["the VulkanMemoryModel capability must also be declared"],
        differences: &[
            "only the implementation has the capability VulkanMemoryModel",
            "OpMemoryModel differs",
        ],
    },
    Fault {
        name: "declares an inline type again beside its own",
        applies: |unit| handles(unit, "Type").next().is_some(),
        repair: |unit| repairs::handle(unit, "Type"),
        words: &["Duplicate non-aggregate type declarations"],
        differences: &[RETYPED],
    },
    Fault {
        name: "drops the value of an 8-bit constant in an inline type that padding follows",
        applies: has_byte_constant_and_padding,
        repair: repairs::padding,
        // Instruction selection reads past the operands of the constant, and may survive that.
        words: &["InstructionSelect", "End of input reached while decoding OpConstant "],
        differences: &["the length of OpConstant differs"],
    },
    Fault {
        name: "takes a whole array for a pointer if it holds an empty one",
        applies: has_nested_empty_array,
        repair: repairs::empty_arrays,
        words: &["is not a composite type"],
        differences: &[
            RETYPED,
            "OpTypeArray against OpTypePointer",
            "the length of OpVariable differs",
        ],
    },
    Fault {
        name: "keeps a vector of one element",
        applies: |unit| unit.types.iter().any(|ty| matches!(ty, Type::Vector { count: 1, .. })),
        repair: repairs::lone_elements,
        words: &[
            "Illegal number of components (1)",
            "is not a composite type",
            "id(<1 x ",
            "Broken function found",
        ],
        differences: &[RETYPED],
    },
    Fault {
        name: "gives an imported variable its initializer",
        applies: |unit| {
            unit.globals.iter().any(|global| global.linkage == Linkage::AvailableExternally)
        },
        repair: |unit| {
            repairs::linkage(unit, |global| global.linkage == Linkage::AvailableExternally)
        },
        words: &["cannot be marked with the Import Linkage Type"],
        differences: &[RETYPED, "the length of OpVariable differs"],
    },
    Fault {
        name: "mistranslates an undefined aggregate within a constant",
        applies: has_nested_undefined,
        repair: repairs::undefined,
        words: &[
            "unable to translate instruction: call llvm.spv.const.composite",
            "OpFunctionCall Argument",
            "No unique definition is found",
            "OpConstantComposite Constituent",
        ],
        differences: &[RETYPED],
    },
    Fault {
        name: "cannot legalize an undefined integer of odd width",
        applies: |unit| {
            has_part(unit, |ty, part| {
                is_undefined(part)
                    && (is_odd(ty) || ty.parts().any(|part| unit.holds(part, &is_odd)))
            })
        },
        repair: repairs::undefined,
        words: &["G_IMPLICIT_DEF"],
        differences: &[],
    },
    Fault {
        name: "crashes on returning or passing a vector of integers of odd width",
        applies: |unit| {
            let is_odd_vector =
                |ty: &Type| matches!(ty, Type::Vector { element, .. } if is_odd(unit.ty(*element)));
            unit.functions.iter().flat_map(signature).any(|ty| is_odd_vector(unit.ty(ty)))
        },
        repair: repairs::odd_widths,
        words: &["IRTranslator"],
        differences: &[],
    },
    Fault {
        name: "puts a specialization constant into OpConstantComposite",
        applies: |unit| {
            unit.constants().any(|(_, c)| matches!(c, Constant::Aggregate(_)) && c.holds_address())
        },
        repair: repairs::addresses,
        words: &["must not have spec constant operands", "OpConstantComposite Constituent"],
        differences: &[RETYPED],
    },
    Fault {
        name: "deduces another type for a packed struct that holds a pointer",
        applies: |unit| {
            let is_packed = |ty: &Type| {
                matches!(ty, Type::Struct { packed: true, .. })
                    && ty.parts().any(|part| unit.holds(part, &is_pointer))
            };
            has_part(unit, |ty, part| is_packed(ty) && matches!(part, Constant::Aggregate(_)))
        },
        repair: repairs::packing,
        words: &["OpConstantComposite Constituent", "does not match OpFunction's return type"],
        differences: &[RETYPED],
    },
    Fault {
        name: "deduces two types for the returned address of a global",
        applies: |unit| {
            let is_doubtful = |global: &Global| {
                global.initializer.as_ref().is_none_or(is_undefined)
                    || unit.holds(global.ty, &is_pointer)
            };
            let mut results = unit.functions.iter().flat_map(|function| &function.result);
            results.any(|result| matches!(result.value, Constant::Global(at) if is_doubtful(&unit.globals[at])))
        },
        repair: repairs::addresses,
        words: &["does not match OpFunction's return type"],
        differences: &[RETYPED],
    },
    Fault {
        name: "crashes on the address of a function that takes or returns an aggregate",
        applies: |unit| pointed_to(unit).flat_map(signature).any(|ty| is_aggregate(unit.ty(ty))),
        repair: repairs::addresses,
        words: &["SPIRV prepare functions"],
        differences: &[],
    },
    Fault {
        name: "gives the address of a function that takes a pointer another type",
        applies: |unit| pointed_to(unit).flat_map(signature).any(|ty| is_pointer(unit.ty(ty))),
        repair: repairs::addresses,
        words: &["does not match the pointer's function type"],
        differences: &[RETYPED, "a function's length differs"],
    },
    Fault {
        name: "does not declare an imported function whose address is taken",
        applies: |unit| pointed_to(unit).any(|function| function.declared),
        repair: repairs::addresses,
        words: &["has not been defined", "have not been defined"],
        // Its parameters are left among another function's.
        differences: &[RETYPED, "only the oracle has a Function", "a function's length differs"],
    },
    Fault {
        name: "makes the struct of a push constant a block wherever it is used",
        applies: shares_push_constant,
        repair: repairs::push_constants,
        words: &["cannot be nested within another Block", "Array containing a Block"],
        differences: &[
            "only the oracle has Block on OpTypeStruct",
            "the implementation has OpTypeStruct twice",
            "the oracle has OpTypeStruct twice",
            "the implementation has OpTypePointer twice",
            "the oracle has OpTypePointer twice",
        ],
    },
    Fault {
        name: "links a push constant by another name",
        applies: |unit| {
            unit.globals.iter().any(|global| global.space == 13 && !global.linkage.is_local())
        },
        repair: |unit| repairs::linkage(unit, |global| global.space == 13),
        words: &[],
        differences: &["LinkageAttributes on OpVariable differs"],
    },
    Fault {
        name: "has no diagnostic for the initializer of a push constant",
        // With a second initializer that may be refused, the refusal could be of that one.
        applies: |unit| {
            let initialized = || unit.globals.iter().filter(|global| global.initializer.is_some());
            let is_plain = |global: &Global| {
                global.space == 10 || global.initializer.as_ref().is_some_and(is_undefined)
            };
            initialized().any(|global| global.space == 13)
                && initialized().all(|global| global.space == 13 || is_plain(global))
        },
        repair: repairs::pushed_initializers,
        words: &[],
        differences: &["only the implementation rejects: initializer"],
    },
    Fault {
        name: "lays out a buffer by the default data layout, not the target's",
        applies: |unit| in_buffer(unit, &|ty| matches!(ty, Type::Integer(33..=64))),
        repair: repairs::wide_integers,
        words: LAYOUT_COMPLAINTS,
        differences: LAYOUT_DIFFERENCES,
    },
    Fault {
        name: "takes an array's stride from the width that its integers had before widening",
        applies: |unit| in_buffer(unit, &is_odd),
        repair: repairs::odd_widths,
        words: LAYOUT_COMPLAINTS,
        differences: LAYOUT_DIFFERENCES,
    },
];

const LAYOUT_COMPLAINTS: &[&str] = &["using scalar layout rules"];
const LAYOUT_DIFFERENCES: &[&str] = &[
    "Offset on OpTypeStruct differs",
    "ArrayStride on OpTypeArray differs",
    "ArrayStride on OpTypeRuntimeArray differs",
];

const OF_IMAGES: &[&str] = &[
    "Operand 8 of TypeImage requires",
    "Operand 9 of TypeImage requires",
    "Capability StorageImageMultisample is required",
    "VUID-StandaloneSpirv-Image-04965",
    "VUID-StandaloneSpirv-OpTypeImage-",
    "Expected Sampled Type to be",
    "Invalid Sampled ",
    "Invalid MS ",
    "Invalid dimensionality operand",
    "Invalid image format operand",
    "Dim SubpassData requires",
    "Sampled image type requires",
    "sampled image dimension must not be Buffer",
];

const OF_VARIABLES: &[&str] = &[
    "If OpTypeBool is stored",
    "VUID-StandaloneSpirv-OpTypeFloat-10370",
    "Cooperative matrix types (or types containing them)",
    "Initializer type must match",
    "initializer are not allowed",
    "is missing Block",
    "storage class cannot be Generic",
    "VUID-StandaloneSpirv-UniformConstant-04655",
    "disallowed initializer & storage class",
    "initializers are limited to OpConstantNull",
    "In Logical addressing, variables",
];

const UNCHECKED: &[Unchecked] = &[
    ("float-format", &["used for OpTypeFloat"]),
    ("vector-length", &["components"]),
    ("element", &["is not a scalar type", "must not contain an invalid opaque type"]),
    ("no-such-type", &["IRTranslator"]),
    ("parameters", &["IRTranslator", "Invalid access qualifier operand", "OpTypeArray Length"]),
    ("matrix", &["Matrix types can only be parameterized"]),
    ("runtime-array", &["VUID-StandaloneSpirv-OpTypeRuntimeArray-04680"]),
    ("function", &["VUID-StandaloneSpirv-None-04633", "VUID-StandaloneSpirv-None-04634"]),
    ("image", OF_IMAGES),
    ("sampled-image", OF_IMAGES),
    ("environment", OF_IMAGES),
    (
        "environment",
        &[
            "Invalid storage class for target environment",
            "of TypePointer requires",
            "Opcode Type",
            "ScopeWorkgroup used without",
            "SPIRV push constant Access",
        ],
    ),
    ("extension", &["capabilities: Int64ImageEXT"]),
    ("layout", LAYOUT_COMPLAINTS),
    ("variable", OF_VARIABLES),
    ("initializer", OF_VARIABLES),
];

/// The unit that LLVM compiles in this one's place, if that is another.
type Misreading = fn(&Unit) -> Option<Unit>;

pub(super) const MISREADINGS: [(&str, Misreading); 3] = [
    ("cuts an array's length to 32 bits", |unit| {
        with_types(unit, |ty| {
            if let Type::Array { count, .. } = ty {
                *count &= u64::from(u32::MAX);
            }
        })
    }),
    ("drops the globals of a module that defines no function", |unit| {
        let is_dropped =
            !unit.globals.is_empty() && unit.functions.is_empty() && unit.resources.is_empty();
        is_dropped.then(|| Unit { globals: Vec::new(), ..unit.clone() })
    }),
    ("has no diagnostic for a scalable vector", |unit| {
        with_types(unit, |ty| {
            if let Type::Vector { scalable, .. } = ty {
                *scalable = false;
            }
        })
    }),
];

fn with_types(unit: &Unit, edit: fn(&mut Type)) -> Option<Unit> {
    let mut other = unit.clone();
    repairs::types(&mut other, edit);
    Some(other).filter(|other| other != unit)
}
