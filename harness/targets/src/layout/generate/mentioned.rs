//! What a data layout speaks of, so that the types of its case can meet it.

/// The numbers that a data layout mentions. Types use them too, or few specifiers would matter.
#[derive(Default)]
pub(super) struct Mentioned {
    pub(super) integers: Vec<u32>,
    pub(super) vectors: Vec<u32>,
    pub(super) spaces: Vec<u32>,
}

impl Mentioned {
    pub(super) fn in_layout(layout: &str) -> Self {
        let mut mentioned = Self::default();
        for specifier in layout.split('-') {
            let list = match specifier.chars().next() {
                Some('i') => &mut mentioned.integers,
                Some('v') => &mut mentioned.vectors,
                Some('p' | 'n') => &mut mentioned.spaces,
                _ => continue,
            };
            let first = specifier.split(':').nth(specifier.starts_with("ni").into());
            let digits = first.unwrap_or_default().trim_matches(|c: char| !c.is_ascii_digit());
            list.extend(digits.parse::<u32>().ok().filter(|number| (1..1 << 23).contains(number)));
        }
        mentioned
    }
}
