//! Holds one LLVM against another, with no implementation between them.
//!
//! The base takes the implementation's side. Each target puts the same questions to both builds.

mod answers;
mod files;

pub(crate) use answers::{same, verdicts};
use bitparity_protocol::{Call, Finding, Role, Stop};
pub(crate) use files::same_files;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Sides;

/// The base, and the other build.
pub(crate) const ROLES: [Role; 2] = [Role::Implementation, Role::Oracle];

impl Sides<'_> {
    /// The answers of both builds to one question.
    pub(crate) fn both<I: Serialize + 'static, A: DeserializeOwned + 'static>(
        &mut self,
        call: Call<I, A>,
        input: &I,
    ) -> Result<[A; 2], Stop> {
        paired(ROLES.map(|role| self.ask(role, call, input)))
    }

    /// Only the file of the older build is for both to read.
    pub(crate) fn is_base_newer(&self) -> bool {
        self.implementation.description().major() > self.oracle_major()
    }

    /// Both builds must give the same answer.
    pub(crate) fn alike<I: Serialize + 'static, A: Serialize + DeserializeOwned + 'static>(
        &mut self,
        what: &str,
        call: Call<I, A>,
        input: &I,
    ) -> Result<A, Stop> {
        let answers = self.both(call, input)?;
        same(what, &answers, &[])?;
        let [_, other] = answers;
        Ok(other)
    }
}

/// An input that both builds die of is no difference between them, and no evidence either.
pub(crate) fn paired<A>(answers: [Result<A, Stop>; 2]) -> Result<[A; 2], Stop> {
    match answers {
        [Ok(base), Ok(other)] => Ok([base, other]),
        [Err(Stop::Finding(_)), Err(Stop::Finding(_))] => Err(Stop::BothRejected),
        [Err(stop @ Stop::Broken(_)), _] | [_, Err(stop @ Stop::Broken(_))] => Err(stop),
        [Err(stop @ Stop::Skipped(_)), _] | [_, Err(stop)] | [Err(stop), _] => Err(stop),
    }
}

/// The comparisons that both kinds of check share speak of an implementation and an oracle.
pub(crate) fn in_own_words(stop: Stop) -> Stop {
    let renamed =
        |text: &str| text.replace("implementation", "base").replace("oracle", "other build");
    match stop {
        Stop::Skipped(why) => Stop::Skipped(renamed(&why)),
        Stop::Finding(finding) => Finding {
            signature: renamed(&finding.signature),
            summary: renamed(&finding.summary),
            ..*finding
        }
        .into(),
        stop => stop,
    }
}
