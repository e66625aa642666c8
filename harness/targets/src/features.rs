/// The features that one case reached, as indexes into its target's list of names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features([u64; Features::CAPACITY / 64]);

impl Features {
    /// The most features that a target may have.
    pub const CAPACITY: usize = 256;

    pub(crate) fn hit(&mut self, feature: impl Into<usize>) {
        self.hit_if(feature, true);
    }

    pub(crate) fn hit_if(&mut self, feature: impl Into<usize>, reached: bool) {
        let index = feature.into();
        self.0[index / 64] |= u64::from(reached) << (index % 64);
    }

    /// Hits the feature whose name is `group`, a dot and `name`, if there is one.
    pub(crate) fn hit_named(&mut self, names: &[&str], group: &str, name: &str) {
        let length = group.len() + 1 + name.len();
        let is_it = |known: &&str| {
            known.len() == length
                && known.strip_suffix(name).and_then(|rest| rest.strip_suffix('.')) == Some(group)
        };
        if let Some(index) = names.iter().position(is_it) {
            self.hit(index);
        }
    }

    /// The indexes of the features reached, ascending.
    pub fn indexes(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().flat_map(|(at, mut word)| {
            std::iter::from_fn(move || {
                let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
                word &= word - 1;
                Some(at * 64 + bit)
            })
        })
    }
}

/// Declares a target's `Feature` enum, and `FEATURES`, the names in the same order. Names after
/// the semicolon have no variant, and are hit with `Features::hit_named`.
macro_rules! features {
    ($($variant:ident = $name:literal),* $(,)? $(; $($named:literal),* $(,)?)?) => {
        #[derive(Clone, Copy)]
        pub(crate) enum Feature { $($variant),* }

        pub(crate) const FEATURES: &[&str] = &[$($name,)* $($($named),*)?];
        const _: () = assert!(FEATURES.len() <= $crate::Features::CAPACITY);

        impl From<Feature> for usize {
            fn from(feature: Feature) -> usize {
                feature as usize
            }
        }
    };
}
pub(crate) use features;
