//! Does a whole program survive being written, read, printed and parsed, on both sides?

pub(crate) mod calls;
mod case;
mod contrast;
mod faults;
mod judge;
mod mistake;
mod pattern;
mod reached;
mod steps;
mod text;
mod triggers;

use arbitrary::Unstructured;
use bitparity_protocol::{Finding, Key, Outcome, Role, Stop, Strength};
use bitparity_smith::{Config, RELEASES};
pub use calls::{EXACT, JUDGE, READ, RESPELL, Source, THIN, ToThin, ToWrite, WRITE, Written};
use case::Case;
use mistake::Mistake;
use reached::Feature;
pub use text::bare;

use crate::draw::Draw;
use crate::target::Question;
use crate::{Facts, Features, NOT_INSTALLED, NOT_LINKED, Sides, Target, recipes, target};

/// The target.
pub const TARGET: Target = Target {
    name: "program",
    question: "Do both write, read and print this whole program alike, and does LLVM keep it?",
    component: "IR",
    is_quick: false,
    features: reached::FEATURES,
    generate: |u, facts| Box::new(generate(u, facts)),
    parse: target::parse::<Case>,
};

/// The case for a user's file, if its name says that it is a program.
pub(crate) fn of_file(name: &str, bytes: &[u8]) -> Option<Box<dyn crate::Case>> {
    let given = Case { given: true, thin: true, ..Case::default() };
    Some(Box::new(match &*name.rsplit_once('.')?.1.to_ascii_lowercase() {
        "bc" => Case { file: Some(bytes.into()), ..given },
        "ll" => {
            let text =
                bare(bitparity_protocol::text(bytes).as_deref().map_or(bytes, str::as_bytes));
            // As LLVM's tools do, this gives the source a name, which a later line may replace.
            given.with(format!("source_filename = \"input.ll\"\n{text}"))
        }
        _ => return None,
    }))
}

fn generate(u: &mut Unstructured<'_>, facts: &Facts) -> Case {
    let (own, first) = (facts.major.clamp(*RELEASES.start(), *RELEASES.end()), *RELEASES.start());
    let is_tempted = u.one_in(24);
    let earlier = (own > first && u.one_in(32)).then(|| u.range(first, own - 1));
    let thin = u.one_in(8) && !facts.lacks_streams;
    let mut config = Config::new(earlier.unwrap_or(own));
    if !is_tempted {
        config.releases = earlier.unwrap_or(own)..=own;
    }
    let text = bitparity_smith::generate(u, &config);
    let left_out = [earlier.is_none().then_some(steps::UPGRADES), (!thin).then_some(steps::THINS)];
    let left_out: Vec<_> = left_out.into_iter().flatten().collect();
    let text = if is_tempted { text } else { triggers::avoided(text, &left_out) };
    let mistake = (earlier.is_none() && !is_tempted)
        .then(|| Mistake::draw(&text, own, !facts.lacks_streams))
        .flatten();
    Case { text, earlier, thin, mistake, ..Case::default() }
}

impl Question for Case {
    const EXPORTED: &'static [Key] = &[WRITE.key, READ.key];

    fn check(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<Strength, Stop> {
        let Some(file) = &self.file else {
            let upgraded =
                self.given.then(|| steps::with_upgraded_layout(sides, &self.text)).flatten();
            let upgraded = upgraded.map(|text| self.with(text));
            let case = upgraded.as_ref().unwrap_or(self);
            let verdict =
                case.check_once(sides, reached).or_else(|stop| case.explained(sides, stop));
            return verdict.map_err(|stop| case.reproduced(stop));
        };
        match steps::read(sides, file) {
            Ok(Outcome::Accepted(text)) => {
                // An exact reader prints what the file says, and LLVM what it has made of that.
                let side = sides.implementation.description();
                if side.answers(READ.key) && !side.has(EXACT) {
                    let own = Written { file: file.clone(), printed: text.clone() };
                    judge::reader(sides, &own, false)?;
                }
                Question::check(&self.with(text), sides, reached)
            }
            Ok(Outcome::Rejected(_)) => Err(Stop::Skipped("LLVM refuses the file".into())),
            Err(stop) => Err(stop.reproduced_by(|| recipes::of_bitcode(file))),
        }
    }

    fn contrast(&self, sides: &mut Sides<'_>) -> Result<(), Stop> {
        contrast::programs(self, sides).map_err(|stop| self.reproduced(stop))
    }

    fn weight(&self) -> u64 {
        1 + self.text.len() as u64 / 1000
    }

    fn shrink(&self) -> impl Iterator<Item = Self> {
        Question::shrink_from(self, 0).map(|(_, case)| case)
    }

    fn shrink_from(&self, place: usize) -> impl Iterator<Item = (usize, Self)> {
        let mut fewer_steps =
            vec![Self { thin: false, ..self.clone() }, Self { earlier: None, ..self.clone() }];
        let mistakes =
            [None].into_iter().chain(self.mistake.iter().flat_map(Mistake::smaller).map(Some));
        fewer_steps.extend(
            mistakes.filter(|_| place == 0).map(|mistake| Self { mistake, ..self.clone() }),
        );
        // Without its source's name, a summary meets a known fault that LLVM's tools would not show.
        let names_source = |text: &str| self.thin && text.contains("source_filename");
        let texts = bitparity_smith::smaller(&self.text, place)
            .filter(move |(_, text)| names_source(text) == names_source(&self.text))
            .map(|(at, text)| (at, Self { is_doubtful: true, ..self.with(text) }));
        fewer_steps
            .into_iter()
            .filter(move |case| case != self)
            .map(move |case| (place, case))
            .chain(texts)
    }
}

impl Case {
    /// A finding gets the name of a known fault if the case has its trigger and shows its symptom. The
    /// case is then checked again without that trigger.
    fn explained(&self, sides: &mut Sides<'_>, stop: Stop) -> Result<Strength, Stop> {
        let Stop::Finding(finding) = stop else { return Err(stop) };
        // The trigger of one fault may stand beside the cause of another.
        for (name, text) in triggers::causes(&finding, &self.text) {
            let repaired = self.with(text);
            match repaired.check_once(sides, &mut Features::default()) {
                Err(Stop::Finding(same)) if same.signature == finding.signature => continue,
                Err(Stop::Skipped(why)) if !why.starts_with("implementation") => {}
                Err(Stop::BothRejected) => {}
                Err(Stop::Finding(other))
                    if self.is_doubtful && other.signature.starts_with(steps::REFUSES) => {}
                verdict => {
                    let verdict = verdict.or_else(|stop| repaired.explained(sides, stop));
                    let named = Finding {
                        signature: format!("LLVM {name}"),
                        ..finding.blame(Role::Oracle)
                    };
                    return Err(
                        Stop::from(named).before(verdict.map_err(|stop| repaired.reproduced(stop)))
                    );
                }
            }
            return Err(Stop::Skipped(
                "without the trigger of a known fault, nothing is compared".into(),
            ));
        }
        Err(Stop::Finding(finding))
    }

    fn check_once(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<Strength, Stop> {
        let verdict = self.take_steps(sides, reached);
        if triggers::damages_memory(&self.text) {
            sides.oracle.refresh();
        }
        verdict
    }

    fn take_steps(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<Strength, Stop> {
        let mut input = ToWrite { text: self.text.clone(), revision: sides.revision()? };
        let write = |sides: &mut Sides<'_>, input: &_| {
            steps::or_refused(sides.ask(Role::Oracle, WRITE, input))
        };
        let refused = || Stop::Skipped("LLVM refuses the program".into());
        let doubt = self.is_doubtful.then(|| steps::broken(sides, &self.text)).flatten();
        let mut own = match doubt
            .map_or_else(|| write(sides, &input), |why| Ok(Outcome::Rejected(why)))?
        {
            Outcome::Accepted(own) => own,
            Outcome::Rejected(why) if !self.given && self.earlier.is_none() => {
                return Err(judge::refused(sides, &input, why));
            }
            Outcome::Rejected(_) => {
                return self.upgrades(sides, &input, None, reached)?.map_or(Err(refused()), Err);
            }
        };
        steps::round_trips(sides, &own)?;
        let thin = if self.thin { steps::thinned(sides, &own)? } else { None };
        let absent = self.upgrades(sides, &input, Some(&own.printed), reached)?;
        // LLVM upgrades and folds what it parses. An implementation need only take what it prints.
        if self.given || self.earlier.is_some() {
            input.text = own.printed;
            own = write(sides, &input)?.accepted().cloned().ok_or_else(refused)?;
        }
        let is_exact = sides.implementation.description().has(EXACT);
        match judge::implementation(sides, &input, &own, thin.as_ref(), reached) {
            Err(stop) if self.given && is_exact && judge::is_unknown(&stop) => {
                return Ok(Strength::Itself);
            }
            verdict => verdict?,
        }
        reached::count(&own.printed, reached);
        self.mistake
            .iter()
            .try_for_each(|mistake| mistake.check(sides, &self.text, &own, reached))?;
        if self.thin && thin.is_none() && !self.given {
            return Err(Stop::Skipped(NOT_LINKED.into()));
        }
        absent.map_or(Ok(Strength::Upstream), Err)
    }

    /// Gives a skip if the earlier release that the case names is not installed.
    fn upgrades(
        &self,
        sides: &mut Sides<'_>,
        input: &ToWrite,
        own: Option<&str>,
        reached: &mut Features,
    ) -> Result<Option<Stop>, Stop> {
        let is_asked =
            |&release: &u32| self.earlier == Some(release) || (self.given && own.is_some());
        for release in (*RELEASES.start()..sides.oracle_major()).filter(is_asked) {
            match steps::earlier_file(sides, release, input)? {
                Some(Some(written)) => {
                    steps::upgrade(sides, release, &written, own, self.given)?;
                    reached.hit(Feature::Upgraded);
                }
                None if sides.releases.is_none() && !self.given => {
                    return Ok(Some(Stop::Skipped("a fuzzer starts no second release".into())));
                }
                None if !self.given => {
                    return Ok(Some(Stop::Skipped(format!("LLVM {release} {NOT_INSTALLED}"))));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn reproduced(&self, stop: Stop) -> Stop {
        stop.reproduced_by(|| recipes::of_text(&*self.text))
    }
}
