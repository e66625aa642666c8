//! What differs between the files of the releases that can be written.

use crate::Release;

/// What differs between the files of the releases that are written.
pub(super) struct Edition {
    pub(super) major: u32,
    /// The last minor and patch version.
    pub(super) point: (u32, u32),
    /// How many of [`METADATA_KINDS`] and of [`BUNDLE_TAGS`] it has.
    pub(super) kinds: usize,
    pub(super) tags: usize,
    /// Whether the type table still defines an abbreviation for typed pointers.
    pub(super) typed_pointers: bool,
    /// Whether a variable's record ends in a code model.
    pub(super) code_model: bool,
    /// Whether the abbreviation for variables leaves room for the alignments of functions too.
    pub(super) function_alignments: bool,
}

static EDITIONS: [Edition; 3] = [
    Edition {
        major: 16,
        point: (0, 6),
        kinds: 39,
        tags: 9,
        typed_pointers: true,
        code_model: false,
        function_alignments: true,
    },
    Edition {
        major: 19,
        point: (1, 7),
        kinds: 41,
        tags: 10,
        typed_pointers: false,
        code_model: true,
        function_alignments: true,
    },
    Edition {
        major: 22,
        point: (1, 8),
        kinds: 47,
        tags: 12,
        typed_pointers: false,
        code_model: true,
        function_alignments: false,
    },
];

impl Edition {
    pub(super) fn of(release: Release) -> Option<&'static Self> {
        EDITIONS.iter().find(|edition| release.major() == Some(edition.major))
    }
}
