//! The two sides of a check, and what it means when one gives no answer.

use bitparity_protocol::{
    self as protocol, Call, Finding, Implementation, Input, Key, Kind, NoAnswer, Role, Stop, Verb,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::facts::REVISION;

/// How the reason ends for skipping a case that needs a release which this machine lacks.
pub const NOT_INSTALLED: &str = "is not installed";
/// The reason for skipping a case that needs more of LLVM than its C API.
pub const NOT_LINKED: &str = "only a linked LLVM takes a file through ThinLTO";

/// Gives the other releases of LLVM that are installed.
pub trait Releases {
    /// The one with this major version, if there is one. The error says why it does not start.
    fn release(&mut self, major: u32) -> Result<Option<&mut dyn Implementation>, String>;
}

/// The two sides of a check.
pub struct Sides<'a> {
    pub(crate) implementation: &'a mut dyn Implementation,
    pub(crate) oracle: &'a mut dyn Implementation,
    /// Set by a check whose case is [plain](crate::plain).
    pub(crate) is_plain: bool,
    /// For a case that needs a second LLVM.
    pub releases: Option<&'a mut dyn Releases>,
    /// Where two builds are compared: what splits their files into records.
    pub reader: Option<&'a mut dyn Implementation>,
}

impl<'a> Sides<'a> {
    /// What is under test and real LLVM, for one case.
    pub fn new(
        implementation: &'a mut dyn Implementation,
        oracle: &'a mut dyn Implementation,
    ) -> Self {
        Self { implementation, oracle, is_plain: false, releases: None, reader: None }
    }

    pub(crate) fn earlier(&mut self, major: u32) -> Result<Option<&mut dyn Implementation>, Stop> {
        self.releases.as_mut().map_or(Ok(None), |all| all.release(major)).map_err(Stop::Broken)
    }

    /// Asks one side. Its death is a finding. A question that it declines is a skip, unless it has
    /// promised to answer.
    pub(crate) fn ask<I: Serialize + 'static, A: DeserializeOwned + 'static>(
        &mut self,
        role: Role,
        call: Call<I, A>,
        input: &I,
    ) -> Result<A, Stop> {
        let side = match role {
            Role::Implementation => &mut *self.implementation,
            Role::Oracle => &mut *self.oracle,
        };
        call.ask(side, input).map_err(|why| match why {
            NoAnswer::Unsupported(why) if role == Role::Implementation && self.owes(call.key) => {
                let Key { verb, target } = call.key;
                let signature = format!("implementation declines a plain case: {verb} {target}");
                let summary = format!("the implementation declines a plain case: {why}");
                Finding::new(Kind::Invalid, signature, summary).blame(role).into()
            }
            why => unanswered(role, call.key, input, why),
        })
    }

    fn owes(&self, key: Key) -> bool {
        let side = self.implementation.description();
        self.is_plain && side.has(protocol::COMPLETE) && side.answers(key)
    }

    /// Asks the oracle. None stands for `likely`.
    pub(crate) fn confirm<I: Serialize + 'static, A: Serialize + DeserializeOwned + 'static>(
        &mut self,
        call: Call<I, A>,
        input: &I,
        likely: &A,
    ) -> Result<Option<A>, Stop> {
        let answer = call.ask_unless(self.oracle, input, likely);
        answer.map_err(|why| unanswered(Role::Oracle, call.key, input, why))
    }

    /// See [`REVISION`].
    pub(crate) fn revision(&self) -> Result<String, Stop> {
        self.oracle.description().facts.get(REVISION).map_err(Stop::Broken)
    }

    pub(crate) fn oracle_major(&self) -> u32 {
        self.oracle.description().major()
    }

    /// LLVM 19 to 21 mark the runtime calls of the first triple for which a process has written a module,
    /// so their bytes depend on earlier cases. This starts such an oracle afresh, and says whether it did.
    pub(crate) fn forget_triples(&mut self) -> bool {
        let remembers = (19..=21).contains(&self.oracle_major());
        if remembers {
            self.oracle.refresh();
        }
        remembers
    }

    /// Whether the oracle can write any stream, and not only modules.
    pub(crate) fn has_streams(&self) -> bool {
        !crate::facts::lacks_streams(self.oracle.description())
    }

    /// Skips the case if it needs an extension that the implementation does not declare.
    pub(crate) fn require(&self, extension: &str, needed: bool) -> Result<(), Stop> {
        if needed && !self.implementation.description().has(extension) {
            return Err(Stop::Skipped(format!("implementation: no {extension}")));
        }
        Ok(())
    }
}

fn unanswered(role: Role, key: Key, input: &dyn Input, why: NoAnswer) -> Stop {
    let (kind, cause, words, crash) = match why {
        NoAnswer::Unsupported(why) => return Stop::Skipped(format!("{role}: {why}")),
        NoAnswer::Broken(why) => {
            let mut request = Vec::new();
            protocol::write_request(key, input, &mut request);
            let request = protocol::excerpt(&request);
            return Stop::Broken(format!("the {role}: {why}\n  request: {request}"));
        }
        NoAnswer::Crashed { cause, words, crash } => (Kind::Crash, cause, words, Some(crash)),
        NoAnswer::Hung { cause, words } => (Kind::Hang, cause, words, None),
    };
    let event = if kind == Kind::Hang { "hung" } else { "crashed" };
    let work =
        if key.verb == Verb::Consume { "reading its input" } else { "working out its answer" };
    let detail = cause.strip_prefix("died").map_or(format!(": {cause}"), Into::into);
    let summary = format!("the {role} {event} while {work}{detail}");
    let finding = Finding::new(kind, format!("{role} {}: {cause}", key.verb), summary);
    Finding { crash, ..finding.blame(role).message(words) }.into()
}
