//! What a type holds, and how much room it takes.

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Contents {
    pub(super) struct_depth: u32,
    pub(super) boolean: bool,
    pub(super) bfloat: bool,
    /// An image, a sampler or their like.
    pub(super) opaque: bool,
    pub(super) block: bool,
    pub(super) runtime_array: bool,
    pub(super) logical_pointer: bool,
    pub(super) physical_pointer: bool,
    pub(super) cooperative_matrix: bool,
    pub(super) lacks_null: bool,
    /// An offset or a stride.
    pub(super) explicit_layout: bool,
    /// The room that it takes by its offsets and strides; none if they are missing or break even
    /// the scalar rules, which are the most lenient.
    pub(super) extent: Option<Extent>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub(super) bytes: u64,
    pub(super) align: u64,
}
