//! The enumerations of an image type, packed in one word.

use std::fmt;

use spirv::{Dim, ImageFormat};

/// Whether an image holds depths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Depth {
    /// It does not.
    NoDepth,
    /// It does.
    IsDepth,
    /// That is not said.
    DepthUnknown,
}

/// Whether an image is used with a sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SamplerUse {
    /// That is known only at run time.
    SamplerUnknown,
    /// It is.
    NeedSampler,
    /// It is not.
    NoSampler,
}

pub(super) const DEPTHS: [Depth; 3] = [Depth::NoDepth, Depth::IsDepth, Depth::DepthUnknown];
pub(super) const SAMPLER_USES: [SamplerUse; 3] =
    [SamplerUse::SamplerUnknown, SamplerUse::NeedSampler, SamplerUse::NoSampler];

/// The widths of the fields, in the order of `OpTypeImage`'s operands. MLIR once gave the
/// dimension 3 bits; `TileImageDataEXT` needs 13.
const WIDTHS: [u32; 6] = [16, 2, 1, 1, 2, 10];
const _: () = assert!((Dim::DimTileImageDataEXT as u32) < 1 << WIDTHS[0]);
const _: () = assert!((ImageFormat::R64i as u32) < 1 << WIDTHS[5]);

/// All of an image type but its sampled type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Image(u32);

impl Image {
    /// Packs them.
    pub fn new(
        dim: Dim,
        depth: Depth,
        arrayed: bool,
        multisampled: bool,
        sampler_use: SamplerUse,
        format: ImageFormat,
    ) -> Self {
        let fields = [
            dim as u32,
            depth as u32,
            arrayed.into(),
            multisampled.into(),
            sampler_use as u32,
            format as u32,
        ];
        Self(fields.iter().zip(WIDTHS).rev().fold(0, |word, (field, width)| word << width | field))
    }

    /// The operands of `OpTypeImage` that follow the sampled type.
    pub(super) fn fields(self) -> [u32; 6] {
        let mut rest = self.0;
        WIDTHS.map(|width| {
            let field = rest & ((1 << width) - 1);
            rest >>= width;
            field
        })
    }

    /// Its dimension.
    pub fn dim(self) -> Dim {
        Dim::from_u32(self.fields()[0]).expect("`new` packed one")
    }

    /// Whether it holds depths.
    pub fn depth(self) -> Depth {
        DEPTHS[self.fields()[1] as usize]
    }

    /// Whether it is an array of layers.
    pub fn is_arrayed(self) -> bool {
        self.fields()[2] == 1
    }

    /// Whether it has several samples for each texel.
    pub fn is_multisampled(self) -> bool {
        self.fields()[3] == 1
    }

    /// Whether it is used with a sampler.
    pub fn sampler_use(self) -> SamplerUse {
        SAMPLER_USES[self.fields()[4] as usize]
    }

    /// The format of its texels.
    pub fn format(self) -> ImageFormat {
        ImageFormat::from_u32(self.fields()[5]).expect("`new` packed one")
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({self})")
    }
}
