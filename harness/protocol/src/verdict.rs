//! How a check ends.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Crash, Reproducer};

/// How directly real LLVM vouches for an agreement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Strength {
    /// It gave the answer.
    Upstream,
    /// It gave the answer for an equivalent standard form.
    Lowered,
    /// It only agreed with itself: the implementation does not know something in the case.
    #[serde(rename = "self")]
    Itself,
}

impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Upstream => "upstream",
            Self::Lowered => "lowered",
            Self::Itself => "self",
        })
    }
}

/// Any end of a check but agreement.
#[derive(Debug)]
pub enum Stop {
    /// Both sides refused, for reasons that cannot be told to be the same.
    BothRejected,
    /// Nothing was compared, for this reason.
    Skipped(String),
    /// Something is wrong on one side.
    Finding(Box<Finding>),
    /// A side could not be started, or does not speak the protocol: the job cannot go on.
    Broken(String),
}

/// One of the two sides of a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// What is under test.
    Implementation,
    /// Real LLVM.
    Oracle,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Implementation => "implementation",
            Self::Oracle => "oracle",
        })
    }
}

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The sides gave different answers.
    Divergence,
    /// A side died, panicked or passed its memory limit.
    Crash,
    /// A side did not answer in time.
    Hang,
    /// A side's answer is wrong whatever the other side says.
    Invalid,
}

/// A case's symptom.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// What sort of thing went wrong.
    pub kind: Kind,
    /// The side at fault, where that is certain.
    pub culprit: Option<Role>,
    /// The side that refuses the input, if only one does.
    pub refuser: Option<Role>,
    /// What stays the same while the case is reduced: no positions and no values.
    pub signature: String,
    /// One sentence for a person, with the positions and values.
    pub summary: String,
    /// The oracle's own words, or those of a side that died.
    pub message: String,
    /// What the implementation and the oracle answered at the point of difference.
    pub sides: Option<[String; 2]>,
    /// The symptom, if a side died.
    pub crash: Option<Box<Crash>>,
    /// Whether the check itself has seen the oracle show it in a fresh process.
    pub is_confirmed: bool,
    /// What the case shows once the trigger of this finding is repaired. This is known only if that is.
    pub behind: Option<Box<Finding>>,
    /// How to see it without bitparity.
    pub reproducer: Reproducer,
}

impl Finding {
    /// One that blames neither side.
    pub fn new(kind: Kind, signature: impl Into<String>, summary: String) -> Self {
        Self {
            kind,
            culprit: None,
            refuser: None,
            signature: signature.into(),
            summary,
            message: String::new(),
            sides: None,
            crash: None,
            behind: None,
            is_confirmed: false,
            reproducer: Reproducer::default(),
        }
    }

    /// One in which the sides differ.
    pub fn divergence(signature: impl Into<String>, summary: String) -> Self {
        Self::new(Kind::Divergence, signature, summary)
    }

    /// Names the side at fault.
    pub fn blame(self, culprit: Role) -> Self {
        Self { culprit: Some(culprit), ..self }
    }

    /// Names the only side that refuses the input.
    pub fn refused_by(self, refuser: Role) -> Self {
        Self { refuser: Some(refuser), ..self }
    }

    /// Adds a side's own words.
    pub fn message(self, message: impl Into<String>) -> Self {
        Self { message: message.into(), ..self }
    }

    /// Adds both answers.
    pub fn sides(self, implementation: impl ToString, oracle: impl ToString) -> Self {
        Self { sides: Some([implementation.to_string(), oracle.to_string()]), ..self }
    }
}

impl From<Finding> for Stop {
    fn from(finding: Finding) -> Self {
        Self::Finding(Box::new(finding))
    }
}

impl Stop {
    /// Adds how the case ends once the trigger of this finding is repaired.
    pub fn before<T>(mut self, repaired: Result<T, Self>) -> Self {
        match (&mut self, repaired) {
            (Self::Finding(finding), Err(Self::Finding(mut behind))) => {
                behind.summary.insert_str(0, "once a known fault's trigger is repaired, ");
                finding.behind = Some(behind);
            }
            (_, Err(broken @ Self::Broken(_))) => return broken,
            _ => {}
        }
        self
    }

    /// Whether it is a finding for which the oracle is surely at fault.
    pub fn blames_oracle(&self) -> bool {
        matches!(self, Self::Finding(finding) if finding.culprit == Some(Role::Oracle))
    }

    /// Gives a finding the files that it lacks, and the recipes if it has nothing of its own.
    pub fn reproduced_by(mut self, reproducer: impl FnOnce() -> Reproducer) -> Self {
        if let Self::Finding(finding) = &mut self {
            let (mut own, Reproducer { files, recipes }) =
                (std::mem::take(&mut finding.reproducer), reproducer());
            if own == Reproducer::default() {
                own.recipes = recipes;
            }
            finding.reproducer =
                files.into_iter().fold(own, |own, (name, file)| own.with(name, file));
        }
        self
    }
}
