//! How LLVM's own tools show a finding.

/// Input files, and commands that may show a finding with them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reproducer {
    /// Names and contents.
    pub files: Vec<(&'static str, Vec<u8>)>,
    /// Each is a list of steps. The first that is seen to show the finding becomes its script.
    pub recipes: Vec<Vec<Step>>,
}

/// One shell command. It is a constant, so nothing from a case can reach a shell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step(pub Due, pub &'static str);

/// How a command should end. If the finding is a crash, every command need only survive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Due {
    /// It only prepares for the next. If it fails, nothing can be told.
    Setup,
    /// The fault shows if it fails.
    Success,
    /// The fault shows unless it ends with an error.
    Refusal,
    /// The fault shows if it crashes or hangs. After an error there is no more to be asked.
    Survival,
    /// It should take the input if the implementation does, and refuse it if that does.
    Verdict,
}

impl Reproducer {
    /// One with these recipes, and no files yet.
    pub fn by<const N: usize>(recipes: [&[Step]; N]) -> Self {
        Self { files: Vec::new(), recipes: recipes.map(Into::into).into() }
    }

    /// Adds a file, unless one has this name.
    #[must_use]
    pub fn with(mut self, name: &'static str, contents: impl Into<Vec<u8>>) -> Self {
        if self.files.iter().all(|(own, _)| *own != name) {
            self.files.push((name, contents.into()));
        }
        self
    }
}
