//! What both kinds of case hold a side to.

use bitparity_model::stream::Stream;
use bitparity_protocol::{Finding, Role, Stop};

use crate::Sides;
use crate::roundtrip::Roundtrip;
use crate::stream::fields::Spelling;

pub(super) fn wrong(signature: &str, details: impl std::fmt::Display) -> Stop {
    Finding::divergence(signature, format!("{signature}: {details}")).into()
}

/// LLVM's writer must give `bytes` for `stream`.
pub(super) fn same_bits(sides: &mut Sides<'_>, stream: Stream, bytes: &[u8]) -> Result<(), Stop> {
    let case = Roundtrip(stream);
    if let Some(why) = Spelling::of(&case.0).invalid {
        return Err(wrong("the entries are no valid stream", why));
    }
    match case.write(sides, Role::Oracle)? {
        theirs if *theirs == *bytes => Ok(()),
        theirs => Err(case.bytes_differ(&Spelling::of(&case.0), bytes.into(), theirs).into()),
    }
}
