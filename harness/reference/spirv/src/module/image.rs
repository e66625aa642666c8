//! The rules for image types.

use spirv::{AccessQualifier, Capability, Dim, ImageFormat, Op};

use super::asking::Asking;
use super::{Id, Instruction};
use crate::error::{Result, ensure};
use crate::{Extension, Rule};

/// The operand `Sampled` of an image that is read and written without a sampler.
const STORAGE: u32 = 2;

/// The formats of floats, normalized or not, all come before it.
const FIRST_INTEGER_FORMAT: u32 = ImageFormat::Rgba32i as u32;

impl Asking<'_> {
    pub(super) fn image(&mut self, sampled_type: Id, image: &Instruction) -> Result<()> {
        let module = self.module;
        let literals: Option<Vec<_>> =
            (1..image.operands.len()).map(|at| image.literal(at)).collect();
        let out_of_range = || Rule::Image.error("an operand of the image is out of range");
        let Some(
            &[
                dim,
                0..=2,
                arrayed @ 0..=1,
                multisampled @ 0..=1,
                sampled @ 0..=2,
                format,
                ref access @ ..,
            ],
        ) = literals.as_deref()
        else {
            return Err(out_of_range());
        };
        let dim = Dim::from_u32(dim).ok_or_else(out_of_range)?;
        let format = ImageFormat::from_u32(format).ok_or_else(out_of_range)?;
        let access = match access {
            [] => None,
            &[access] => Some(AccessQualifier::from_u32(access).ok_or_else(out_of_range)?),
            _ => return Err(out_of_range()),
        };
        let (op, bits) = (module[sampled_type].op, module.bit_width(sampled_type));
        let is_scalar = matches!(op, Op::TypeVoid | Op::TypeInt | Op::TypeFloat);
        ensure!(is_scalar, Image, "an image's sampled type must be void, an integer or a float");
        if module.is_vulkan() {
            let is_wide = bits == Some(32) || (op, bits) == (Op::TypeInt, Some(64));
            ensure!(is_wide, Image, "Vulkan samples only 32-bit numbers and 64-bit integers");
            let holds = match format as u32 {
                0 => (op, bits),
                1..FIRST_INTEGER_FORMAT => (Op::TypeFloat, Some(32)),
                _ if matches!(format, ImageFormat::R64i | ImageFormat::R64ui) => {
                    (Op::TypeInt, Some(64))
                }
                _ => (Op::TypeInt, Some(32)),
            };
            ensure!(holds == (op, bits), Image, "the format {format:?} has another sampled type");
            ensure!(sampled != 0, Image, "Vulkan must know whether an image is sampled");
            ensure!(dim != Dim::DimRect, Image, "Vulkan has no image of dimension Rect");
            let is_plain = dim != Dim::DimSubpassData || arrayed == 0;
            ensure!(is_plain, Image, "Vulkan has no arrayed subpass data");
        }
        match access {
            Some(AccessQualifier::ReadWrite) => {
                self.kernel("an access qualifier", Capability::ImageReadWrite)?
            }
            Some(_) => self.kernel("an access qualifier", Capability::ImageBasic)?,
            None if module.is_kernel() => self.capability(Capability::ImageBasic),
            None => {}
        }
        self.shape(dim, arrayed == 1, multisampled == 1, sampled == STORAGE, format)?;
        self.format(format)
    }

    fn shape(
        &mut self,
        dim: Dim,
        arrayed: bool,
        multisampled: bool,
        storage: bool,
        format: ImageFormat,
    ) -> Result<()> {
        use Capability::*;
        let either = |stored, sampled| if storage { stored } else { sampled };
        match dim {
            Dim::Dim1D => self.capability(either(Image1D, Sampled1D)),
            Dim::DimBuffer => self.capability(either(ImageBuffer, SampledBuffer)),
            Dim::Dim2D | Dim::Dim3D => {}
            Dim::DimCube if arrayed => {
                self.shader("a cube", either(ImageCubeArray, SampledCubeArray))?
            }
            Dim::DimCube => self.shader("a cube", Shader)?,
            Dim::DimRect => self.shader("a rectangle", either(ImageRect, SampledRect))?,
            Dim::DimSubpassData => {
                let is_plain = storage && format == ImageFormat::Unknown;
                ensure!(is_plain, Image, "subpass data has no sampler and no format");
                return self.shader("subpass data", InputAttachment);
            }
            Dim::DimTileImageDataEXT => {
                return Err(
                    Rule::Environment.error("tile images are for other stages than compute")
                );
            }
        }
        if multisampled && storage {
            self.shader("a multisampled storage image", StorageImageMultisample)?;
            if arrayed {
                self.capability(ImageMSArray);
            }
        }
        Ok(())
    }

    fn format(&mut self, format: ImageFormat) -> Result<()> {
        use ImageFormat::*;
        let what = &format!("the image format {format:?}");
        match format {
            Unknown => Ok(()),
            Rgba32f | Rgba16f | R32f | Rgba8 | Rgba8Snorm | Rgba32i | Rgba16i | Rgba8i | R32i
            | Rgba32ui | Rgba16ui | Rgba8ui | R32ui => self.shader(what, Capability::Shader),
            R64ui | R64i => {
                self.shader(what, Capability::Int64ImageEXT)?;
                self.extension(what, Extension::ImageInt64)
            }
            _ => self.shader(what, Capability::StorageImageExtendedFormats),
        }
    }

    pub(super) fn sampled_image(&mut self, image: Id) -> Result<()> {
        let image = &self.module[image];
        ensure!(image.op == Op::TypeImage, SampledImage, "only an image can be sampled");
        ensure!(
            image.literal(5) != Some(STORAGE),
            SampledImage,
            "a storage image cannot be sampled"
        );
        // SPIR-V 1.6 took this away.
        let is_buffer = image.literal(1) == Some(Dim::DimBuffer as u32) && !self.module.is_kernel();
        ensure!(!is_buffer, SampledImage, "a buffer cannot be sampled");
        Ok(())
    }
}
