//! The cases that a user's own bitstreams stand for, when someone's program is tested on them.

use bitparity_cases::decode::{self, Decode};
use bitparity_cases::{Case, Target};
use bitparity_engine::corpus::{Content, Entry};
use bitparity_inspect::container::{self, Input, Part};
use bitparity_ir::bitcode::{self, ReadOptions};

/// One for its records, and one more if it is a module.
pub(crate) fn cases(part: &Part<'_>) -> Vec<(&'static Target, Box<dyn Case>)> {
    let records = (&decode::TARGET, Box::new(Decode::of_bytes(&part.bytes)) as _);
    let is_module = bitcode::read(&part.bytes, ReadOptions::symbols(Default::default())).is_ok();
    [records]
        .into_iter()
        .chain(bitparity_cases::of_file(".bc", &part.bytes).filter(|_| is_module))
        .collect()
}

/// A file that holds bitstreams gives the cases of each. Any other stays what it is.
pub(crate) fn entries(entry: Entry, bytes: &[u8]) -> Vec<Entry> {
    if matches!(entry.content, Content::Case(_) | Content::Entropy(..)) {
        return vec![entry];
    }
    let input = Input::from(bytes.to_vec()).at(&entry.path);
    let contents: Vec<_> = match container::open_if_related(&input) {
        Ok(opened) if opened.is_empty() => return vec![entry],
        Ok(opened) => {
            let given = opened
                .parts
                .iter()
                .flat_map(cases)
                .map(|(target, case)| Content::Given(target, case));
            given.chain(opened.unopened.iter().cloned().map(Content::Unopened)).collect()
        }
        Err(why) => vec![Content::Unopened(why)],
    };
    contents.into_iter().map(|content| Entry { path: entry.path.clone(), content }).collect()
}
