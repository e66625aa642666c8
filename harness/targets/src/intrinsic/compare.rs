//! What the checks of this target share.

use std::fmt::Debug;

use bitparity_protocol::{Finding, Kind, Outcome, Rejection, Role, Stop};

/// The two values; or, if both sides reject for the same kind of reason, the oracle's rejection.
///
/// `subject` goes into a signature, and `described` into a summary.
pub(super) fn outcomes<'v, T: Debug>(
    subject: &str,
    described: &dyn Fn() -> String,
    ours: &'v Outcome<T>,
    theirs: &'v Outcome<T>,
) -> Result<Result<[&'v T; 2], &'v Rejection>, Stop> {
    use Outcome::{Accepted, Rejected};
    let (role, rejection) = match (ours, theirs) {
        (Accepted(ours), Accepted(theirs)) => return Ok(Ok([ours, theirs])),
        (Rejected(ours), Rejected(theirs)) if is_same_reason(ours, theirs) => {
            return Ok(Err(theirs));
        }
        (Rejected(_), Rejected(_)) => return Err(Stop::BothRejected),
        (Rejected(rejection), Accepted(_)) => (Role::Implementation, rejection),
        (Accepted(_), Rejected(rejection)) => (Role::Oracle, rejection),
    };
    let said = |outcome: &Outcome<T>| match outcome {
        Accepted(value) => format!("accepts: {value:?}"),
        Rejected(rejection) => format!("rejects: {}", rejection.message),
    };
    let words = &rejection.message;
    let signature = format!("{subject}: only the {role} rejects: {}", rejection.kind());
    let summary = format!("only the {role} rejects {}: {words}", described());
    let finding =
        Finding::divergence(signature, summary).refused_by(role).sides(said(ours), said(theirs));
    Err(finding.message(if role == Role::Oracle { words } else { "" }).into())
}

/// Before 23 the verifier has no words for a wrong number of parameters. It calls a surplus one
/// wrong, and takes missing ones for a matter of `...`.
fn is_same_reason(ours: &Rejection, theirs: &Rejection) -> bool {
    let kinds = (ours.kind(), theirs.kind());
    ours.same_kind(theirs) || matches!(kinds, ("too-many", "parameter") | ("too-few", "variadic"))
}

/// A finding unless the two are equal.
pub(super) fn equal<T: PartialEq + Debug>(
    signature: &str,
    described: &dyn Fn() -> String,
    ours: T,
    theirs: T,
) -> Result<(), Stop> {
    if ours == theirs {
        return Ok(());
    }
    let (ours, theirs) = (format!("{ours:?}"), format!("{theirs:?}"));
    let summary = format!(
        "{signature} of {}: {ours} for the implementation, {theirs} for the oracle",
        described()
    );
    Err(Finding::divergence(signature, summary).sides(ours, theirs).into())
}

/// An answer that is wrong whatever the other side says.
pub(super) fn invalid(culprit: Role, what: &str, summary: String) -> Finding {
    Finding::new(Kind::Invalid, format!("{culprit}: {what}"), summary).blame(culprit)
}
