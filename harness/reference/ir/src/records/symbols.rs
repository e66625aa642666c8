//! The records of variables, functions, aliases and ifuncs. From LLVM 5 on each starts with the offset
//! and the length of its name. Releases have only ever added fields at the end.

use Field::*;

use crate::codes::module as code;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Type,
    /// Whether it is constant; whether its type is its value's, and not a pointer; its address space.
    VariableBits,
    Initializer,
    /// An aliasee or a resolver.
    Target,
    Linkage,
    Alignment,
    PreferredAlignment,
    Section,
    Visibility,
    ThreadLocal,
    UnnamedAddr,
    ExternallyInitialized,
    DllStorage,
    Comdat,
    Attributes,
    DsoLocal,
    PartitionOffset,
    PartitionLength,
    Sanitizers,
    CodeModel,
    Convention,
    IsDeclaration,
    Collector,
    Prologue,
    Prefix,
    Personality,
    AddressSpace,
}

pub(crate) struct Layout {
    pub(crate) code: u32,
    pub(crate) what: &'static str,
    /// How many fields a reader insists on.
    pub(crate) least: usize,
    /// Runs of fields, each with its first release.
    runs: &'static [(u32, &'static [Field])],
}

impl Layout {
    /// Each with its first release.
    pub(crate) fn fields(&self) -> impl Iterator<Item = (Field, u32)> {
        self.runs
            .iter()
            .flat_map(|&(first, fields)| fields.iter().map(move |&field| (field, first)))
    }

    /// Where a field stands, after the name.
    pub(crate) fn position(&self, field: Field) -> Option<usize> {
        self.fields().position(|(own, _)| own == field)
    }

    pub(crate) fn of(code: u32) -> Option<&'static Self> {
        [&VARIABLE, &FUNCTION, &ALIAS, &OLD_ALIAS, &IFUNC]
            .into_iter()
            .find(|layout| layout.code == code)
    }
}

/// The record ends after `least` fields if the others are 0.
pub(crate) static VARIABLE: Layout = Layout {
    code: code::GLOBALVAR,
    what: "a variable",
    least: 6,
    runs: &[
        (16, &[Type, VariableBits, Initializer, Linkage, Alignment, Section]),
        (16, &[Visibility, ThreadLocal, UnnamedAddr, ExternallyInitialized, DllStorage, Comdat]),
        (16, &[Attributes, DsoLocal, PartitionOffset, PartitionLength, Sanitizers]),
        (18, &[CodeModel]),
    ],
};

pub(crate) static FUNCTION: Layout = Layout {
    code: code::FUNCTION,
    what: "a function",
    least: 8,
    runs: &[
        (
            16,
            &[Type, Convention, IsDeclaration, Linkage, Attributes, Alignment, Section, Visibility],
        ),
        (16, &[Collector, UnnamedAddr, Prologue, DllStorage, Comdat, Prefix, Personality]),
        (16, &[DsoLocal, AddressSpace, PartitionOffset, PartitionLength]),
        (23, &[PreferredAlignment]),
    ],
};

pub(crate) static ALIAS: Layout = Layout {
    code: code::ALIAS,
    what: "an alias",
    least: 4,
    runs: &[
        (
            16,
            &[
                Type,
                AddressSpace,
                Target,
                Linkage,
                Visibility,
                DllStorage,
                ThreadLocal,
                UnnamedAddr,
            ],
        ),
        (16, &[DsoLocal, PartitionOffset, PartitionLength]),
    ],
};

/// Up to LLVM 3.7. Its type is a pointer.
pub(crate) static OLD_ALIAS: Layout = Layout {
    code: code::ALIAS_OLD,
    what: "an alias",
    least: 3,
    runs: &[(16, &[Type, Target, Linkage, Visibility, DllStorage, ThreadLocal, UnnamedAddr])],
};

pub(crate) static IFUNC: Layout = Layout {
    code: code::IFUNC,
    what: "an ifunc",
    least: 4,
    runs: &[(
        16,
        &[
            Type,
            AddressSpace,
            Target,
            Linkage,
            Visibility,
            DsoLocal,
            PartitionOffset,
            PartitionLength,
        ],
    )],
};

/// The words for a comdat's selection kind and for a code model, from 1; and for each bit of a
/// variable's sanitizers.
pub(crate) const SELECTIONS: [&str; 5] =
    ["any", "exactmatch", "largest", "nodeduplicate", "samesize"];
pub(crate) const CODE_MODELS: [&str; 5] = ["tiny", "small", "kernel", "medium", "large"];
pub(crate) const SANITIZERS: [&str; 4] =
    ["no_sanitize_address", "no_sanitize_hwaddress", "sanitize_memtag", "sanitize_address_dyninit"];
