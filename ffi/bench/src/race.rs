use std::time::Duration;

use crate::outcome::Outcome;

type Contender<'a> = &'a dyn Fn() -> Outcome<Duration>;

const ROUNDS: usize = 25;

/// Each contender's best time. They take turns, so that they meet the same noise.
pub(crate) fn race<const N: usize>(contenders: [Contender<'_>; N]) -> [Outcome<Duration>; N] {
    let mut best = contenders.map(|run| run());
    for _ in 1..ROUNDS {
        for (best, run) in best.iter_mut().zip(contenders) {
            if let &mut Ok(so_far) = best {
                *best = run().map(|time| time.min(so_far));
            }
        }
    }
    best
}
