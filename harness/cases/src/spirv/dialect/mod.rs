//! Types of MLIR's SPIR-V dialect: how they print, which are the same, how they are laid out, and
//! what they serialize to.

mod doubtful;
mod faults;
mod generate;
mod text;

use faults::MLIR;
pub(super) use generate::generate;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::verdict::{self, gist, incomplete};
use super::{Answer, LOWER, Printed, Rules, Spirv, reached, spell};
use crate::layout::Outcome;
use crate::shrink::{edited, shorter};
use crate::{Features, Finding, Kind, Reproducer, Role, Sides, Stop};
use reached::Feature;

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

    fn rules(&self) -> Rules {
        if self.ask == Ask::LayOut { Rules::Vulkan } else { Rules::Universal }
    }

    fn is_well_formed(&self) -> bool {
        match self.ask {
            Ask::Print => !self.types.is_empty(),
            Ask::Serialize | Ask::SerializeKernel => {
                !self.types.is_empty() && self.types.iter().all(|ty| ty.starts_with("!spirv.ptr<"))
            }
            Ask::LayOut => matches!(&self.types[..], [ty] if ty.starts_with("!spirv.struct<")),
        }
    }

    pub(super) fn deserialize_checked<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Self, D::Error> {
        let why = "`print` takes types, `serialize` and `serialize_kernel` pointers, and `lay_out` one struct";
        Some(Self::deserialize(from)?)
            .filter(Self::is_well_formed)
            .ok_or_else(|| D::Error::custom(why))
    }

    pub(super) fn check(
        &self,
        [ours, theirs]: [&Answer; 2],
        sides: &mut Sides<'_>,
        features: &mut Features,
    ) -> Result<(), Stop> {
        let all_read = match self.compare_types(ours, theirs, features) {
            Err(Stop::Finding(finding)) => return Err(self.misread(sides, theirs, *finding)),
            other => other?,
        };
        if !all_read || self.ask == Ask::Print {
            return Ok(());
        }
        let our_module = verdict::vetted(sides, ours, self.rules())?;
        let (their_module, symptom) = verdict::observed(sides, theirs, self.rules())?;
        let module = match our_module {
            Ok(module) => module,
            Err(rejection) => {
                reached::count_rejection("mlir", rejection, features);
                return MLIR.refused(self, rejection, symptom);
            }
        };
        MLIR.produced(self, &module, their_module, symptom)?;
        if ours.laid_out != theirs.laid_out {
            let [ours, theirs] =
                [ours, theirs].map(|side| side.laid_out.clone().unwrap_or_default());
            let summary = "the modules are the same, but not the texts of the laid-out type".into();
            return Err(Finding::divergence("the laid-out text differs", summary)
                .sides(ours, theirs)
                .into());
        }
        reached::count_module("mlir", &module, features);
        features.hit_if(Feature::LaidOut, self.ask == Ask::LayOut);
        Ok(())
    }

    /// Returns whether both sides accept every type.
    fn compare_types(
        &self,
        ours: &Answer,
        theirs: &Answer,
        features: &mut Features,
    ) -> Result<bool, Stop> {
        let shown = |outcome: &Outcome<Printed>| match outcome {
            Outcome::Accepted(Printed { text, same_as }) => {
                format!("{text}, the same as type {same_as}")
            }
            Outcome::Rejected(rejection) => rejection.message.clone(),
        };
        for at in 0..self.types.len() {
            let our = ours.types.get(at).ok_or_else(|| incomplete(Role::Implementation))?;
            let their = theirs.types.get(at).ok_or_else(|| match &theirs.died {
                Some(death) => verdict::Symptom::Died(death).unexplained().into(),
                None => incomplete(Role::Oracle),
            })?;
            let signature = match (our, their) {
                (Outcome::Accepted(our), Outcome::Accepted(their)) if our == their => {
                    features.hit(Feature::Printed);
                    features.hit_if(Feature::Uniqued, our.same_as < at);
                    features.hit_if(Feature::Recursive, text::refers_to_itself(&our.text));
                    continue;
                }
                (Outcome::Rejected(our), Outcome::Rejected(their)) if our.same_kind(their) => {
                    reached::count_rejection("mlir", our, features);
                    return Ok(false);
                }
                (Outcome::Rejected(_), Outcome::Rejected(_)) => return Err(Stop::BothRejected),
                (Outcome::Accepted(our), Outcome::Accepted(their)) if our.text == their.text => {
                    "the uniquing differs".into()
                }
                (Outcome::Accepted(_), Outcome::Accepted(_)) => "the printed text differs".into(),
                (Outcome::Rejected(our), _) => {
                    format!("only the implementation rejects a text: {}", our.kind())
                }
                (_, Outcome::Rejected(their)) => {
                    format!("only the oracle rejects a text: {}", gist(&their.message))
                }
            };
            let summary = format!("type {at}: {signature}");
            return Err(Finding::divergence(signature, summary)
                .sides(shown(our), shown(their))
                .into());
        }
        Ok(true)
    }

    /// Names the finding if MLIR has silently read exactly the types of one of its misreadings.
    fn misread(&self, sides: &mut Sides<'_>, theirs: &Answer, finding: Finding) -> Stop {
        for (name, misread) in faults::MISREADINGS {
            let types: Vec<_> = self.types.iter().map(|ty| misread(ty)).collect();
            if types == self.types {
                continue;
            }
            let other = Spirv::Dialect(Self { types, ask: Ask::Print });
            match sides.ask(Role::Implementation, LOWER, &other) {
                Ok(ours) if self.compare_types(&ours, theirs, &mut Features::default()).is_ok() => {
                    let summary = format!("MLIR {name}, with no diagnostic");
                    return MLIR.named(name, Finding { kind: Kind::Invalid, summary, ..finding });
                }
                Ok(_) => {}
                Err(stop) => return stop,
            }
        }
        finding.into()
    }

    pub(super) fn reproducer(&self) -> Reproducer {
        let serialize = "mlir-translate --no-implicit-module --serialize-spirv input.mlir -o output.spv || exit";
        let (input, mut commands) = match self.ask {
            Ask::Print => (
                format!("func.func private @f({})\n", self.types.join(", ")),
                vec!["mlir-opt input.mlir"],
            ),
            Ask::Serialize | Ask::SerializeKernel => (self.module(&self.types), vec![serialize]),
            Ask::LayOut => (
                self.module(&[Self::buffer(&self.types[0])]),
                vec![
                    "mlir-opt --decorate-spirv-composite-type-layout input.mlir -o laid-out.mlir || exit",
                    "sed -n '/^  spirv.module/,/^  }/p' laid-out.mlir | tee module.mlir",
                    "mlir-translate --no-implicit-module --serialize-spirv module.mlir -o output.spv || exit",
                ],
            ),
        };
        if self.ask != Ask::Print {
            commands.extend(spell::judging(self.rules()));
        }
        Reproducer { files: vec![("input.mlir", input.into_bytes())], commands }
    }

    pub(super) fn smaller(&self) -> impl Iterator<Item = Self> {
        let printed = (self.ask != Ask::Print).then(|| Self { ask: Ask::Print, ..self.clone() });
        let fewer = shorter(&self.types).map(|types| Self { types, ..*self });
        let simpler = self.types.iter().enumerate().flat_map(move |(at, ty)| {
            text::shorter(ty).into_iter().map(move |ty| edited(self, |case| case.types[at] = ty))
        });
        printed.into_iter().chain(fewer).chain(simpler).filter(Self::is_well_formed)
    }
}
