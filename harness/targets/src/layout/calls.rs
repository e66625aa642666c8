//! The questions of the target.

use bitparity_protocol::{Call, Outcome, Verb};

use super::answer::Answer;
use super::case::Layout;

/// Builds and measures the types of a case.
pub const MEASURE: Call<Layout, Answer> = Call::compact(Verb::Produce, "layout");

/// Gives the default data layout of a triple. It is no part of the target: `bitparity layout`
/// asks it.
pub const DEFAULT_LAYOUT: Call<String, Outcome<String>> =
    Call::compact(Verb::Produce, "triple-layout");
