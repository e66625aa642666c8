//! The names of the rules that more than one check knows of.

use bitparity_ir::bitcode::DROPPED_DEBUG_INFO;

/// The rule for what holds bitcode, or was asked for, and could not be looked at.
pub const NOT_EXAMINED: &str = "not-examined";

pub(super) const NOT_LINKABLE: &str = "not-linkable";

pub(super) const UNKNOWN: &str = "unknown-intrinsic";

pub(super) const LAYOUT_CHANGE: &str = "layout-change";

pub(super) const MISREAD: &str = "misread";

/// The rules that a user may accept: a release reads the program, but changes it or cannot link it.
pub const ALLOWABLE: [&str; 5] =
    [LAYOUT_CHANGE, UNKNOWN, DROPPED_DEBUG_INFO, MISREAD, NOT_LINKABLE];
