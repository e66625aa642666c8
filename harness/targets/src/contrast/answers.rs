//! Finds the first difference between two answers of any type.

use bitparity_protocol::{Finding, Outcome, Rejection, Role, Stop};
use serde::Serialize;
use serde_json::Value;

/// How much of a value a sentence shows.
const SHOWN: usize = 200;

/// A finding unless the two are the same. A key of `optional` counts only if both have it.
pub(crate) fn same<A: Serialize>(
    what: &str,
    answers: &[A; 2],
    optional: &[&str],
) -> Result<(), Stop> {
    let [base, other] =
        answers.each_ref().map(|one| serde_json::to_value(one).expect("it is plain data"));
    let mut walk = Walk { optional, keys: vec![what], both_rejected: false };
    walk.values([&base, &other])?;
    if walk.both_rejected { Err(Stop::BothRejected) } else { Ok(()) }
}

/// Both values, or none if both builds refuse alike.
pub(crate) fn verdicts<T>(what: &str, outcomes: [Outcome<T>; 2]) -> Result<Option<[T; 2]>, Stop> {
    match outcomes {
        [Outcome::Accepted(base), Outcome::Accepted(other)] => Ok(Some([base, other])),
        [Outcome::Rejected(base), Outcome::Rejected(other)] if are_alike(&base, &other) => Ok(None),
        [Outcome::Rejected(_), Outcome::Rejected(_)] => Err(Stop::BothRejected),
        [Outcome::Rejected(why), _] => Err(refusal(what, Role::Implementation, why)),
        [_, Outcome::Rejected(why)] => Err(refusal(what, Role::Oracle, why)),
    }
}

fn are_alike(base: &Rejection, other: &Rejection) -> bool {
    base.same_kind(other) || base.message == other.message
}

fn refusal(what: &str, role: Role, why: Rejection) -> Stop {
    let start = format!("{what}: only the {role} refuses it");
    let first = why.message.lines().next().unwrap_or_default();
    let finding =
        Finding::divergence(format!("{start}: {}", why.class()), format!("{start}: {first}"));
    finding.refused_by(role).message(why.message).into()
}

struct Walk<'a> {
    optional: &'a [&'a str],
    /// Those that lead to the values at hand.
    keys: Vec<&'a str>,
    both_rejected: bool,
}

impl<'a> Walk<'a> {
    fn values(&mut self, values: [&'a Value; 2]) -> Result<(), Stop> {
        let rejection = |value: &Value| serde_json::from_value(value.get("rejected")?.clone()).ok();
        match (values, values.map(rejection)) {
            ([base, other], _) if base == other => Ok(()),
            (_, [Some(base), Some(other)]) => {
                self.both_rejected |= !are_alike(&base, &other);
                Ok(())
            }
            (_, [Some(why), None]) => Err(refusal(&self.place(), Role::Implementation, why)),
            (_, [None, Some(why)]) => Err(refusal(&self.place(), Role::Oracle, why)),
            ([Value::Object(base), Value::Object(other)], _) => {
                for key in base.keys().chain(other.keys().filter(|key| !base.contains_key(*key))) {
                    let pair = [base, other].map(|one| one.get(key).unwrap_or(&Value::Null));
                    if !(pair.contains(&&Value::Null) && self.optional.contains(&&**key)) {
                        self.keys.push(key);
                        self.values(pair)?;
                        self.keys.pop();
                    }
                }
                Ok(())
            }
            ([Value::Array(base), Value::Array(other)], _) => (0..base.len().max(other.len()))
                .try_for_each(|at| {
                    self.values([base, other].map(|one| one.get(at).unwrap_or(&Value::Null)))
                }),
            _ => {
                let [base, other] = values.map(|value| match value {
                    Value::Null => "nothing".into(),
                    _ => value.to_string().chars().take(SHOWN).collect::<String>(),
                });
                let summary =
                    format!("{}: {base} in the base, {other} in the other build", self.place());
                Err(Finding::divergence(self.place() + " differs", summary)
                    .sides(base, other)
                    .into())
            }
        }
    }

    fn place(&self) -> String {
        let keys: Vec<_> = self.keys.iter().copied().filter(|&key| key != "accepted").collect();
        keys.join(", ")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn whatever_only_one_answer_has_is_a_difference_unless_it_is_optional() {
        let signature = |answers: [Value; 2]| match same("it", &answers, &["bits"]) {
            Ok(()) => "same".into(),
            Err(Stop::Finding(finding)) => finding.signature,
            Err(stop) => format!("{stop:?}"),
        };
        let refused = |message| json!({"rejected": {"message": message}});
        assert_eq!(signature([json!({"a": [1], "bits": 8}), json!({"a": [1]})]), "same");
        assert_eq!(signature([json!({"bits": 8}), json!({"bits": 9})]), "it, bits differs");
        assert_eq!(signature([json!({}), json!({"a": [1]})]), "it, a differs");
        assert_eq!(signature([json!({"a": [1, 2]}), json!({"a": [1]})]), "it, a differs");
        assert_eq!(signature([refused("no"), refused("never")]), "BothRejected");
        assert_eq!(
            signature([json!({"accepted": 1}), refused("no 7")]),
            "it: only the oracle refuses it: no"
        );
    }
}
