//! How near `check` comes to a flipped bit.

use bitparity_bitstream::{Dialect, Reader};
use bitparity_inspect::check::Severity;
use bitparity_protocol::Implementation;

/// Of the flips that LLVM refuses with an error, where the nearest place is that the first error names.
#[derive(Debug, Default)]
pub(crate) struct Found {
    pub(crate) refused: usize,
    pub(crate) exact: usize,
    /// At the flipped entry, or at one of the next three.
    pub(crate) near: usize,
    pub(crate) earlier: usize,
}

/// Flips seeded bits of a valid module, one at a time, until LLVM has refused `count`. Asserts that
/// the flipped entry is named in 35% of those, it or one of the next three in 80%, and an earlier
/// one in 3% at most.
pub(crate) fn flip_bits(file: &[u8], count: usize, llvm: &mut dyn Implementation) -> Found {
    let mut reader = Reader::new(file, Dialect::Standard).unwrap();
    let mut starts = vec![0, reader.bit()];
    while reader.read().unwrap().is_some() {
        starts.push(reader.bit());
    }
    let entry_of = |bit| starts.partition_point(|&start| start <= bit);
    let (mut random, mut found) = (fastrand::Rng::with_seed(1), Found::default());
    while found.refused < count {
        let (bit, mut flipped) = (random.usize(..file.len() * 8), file.to_vec());
        flipped[bit / 8] ^= 1 << (bit % 8);
        let report = super::checked(&flipped, Some(llvm));
        let errors: Vec<_> =
            report.problems.iter().filter(|one| one.severity == Severity::Error).collect();
        assert!(
            errors.iter().all(|error| error.rule != "readers-disagree"),
            "bit {bit}: {report:?}"
        );
        if report
            .llvm
            .iter()
            .any(|llvm| !llvm.reads && !llvm.message.starts_with("LLVM gave no answer"))
        {
            assert!(!errors.is_empty(), "bit {bit}: {report:?}");
            let from_flip = |at| entry_of(at) as i64 - entry_of(bit as u64) as i64;
            let places = errors[0].related.iter().map(|one| one.bit).chain(errors[0].bit);
            let distance = places.map(from_flip).min_by_key(|&distance| (distance < 0, distance));
            found.refused += 1;
            found.exact += usize::from(distance == Some(0));
            found.near += usize::from(matches!(distance, Some(0..=3)));
            found.earlier += usize::from(matches!(distance, Some(..0)));
        }
    }
    let share = |part: usize| part as f64 * 100.0 / count as f64;
    assert!(
        share(found.exact) >= 35.0 && share(found.near) >= 80.0 && share(found.earlier) <= 3.0,
        "{found:?}"
    );
    found
}
