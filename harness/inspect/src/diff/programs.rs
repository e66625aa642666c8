//! Compares the programs in two bitstreams.
//!
//! The reference reads a file as it is, while LLVM upgrades old intrinsics, attributes and metadata. So
//! where valid files of two producers differ, both are compared again as one LLVM has read them.

use bitparity_ir::bitcode::{self, Contents, ReadOptions};
use bitparity_ir::codes::MAGIC;
use bitparity_ir::compare::{self, Line};
use bitparity_ir::lto::{Object, Role};
use bitparity_ir::module::Module;
use bitparity_ir::{Error, Release};
use bitparity_model::Bytes;
use bitparity_protocol::Implementation;
use bitparity_protocol::file::{READINGS, REWRITE};

use super::change::{Change, Kind, Shown};
use super::parts::named;
use crate::container::Part;
use crate::listing::offsets_in;
use crate::listing::walk::Walker;
use crate::locate::answer;
use crate::names::shown;

/// Starts an LLVM of this release or a later one, if there is one.
pub type Upgrader<'a> = dyn FnMut(Release) -> Option<Box<dyn Implementation>> + 'a;

/// How programs are compared, and what a user should know of that afterwards.
pub struct Programs<'a> {
    /// None if no LLVM is to be asked.
    pub upgrader: Option<&'a mut Upgrader<'a>>,
    /// Each says what was left out, or was compared in another way.
    pub notes: Vec<String>,
}

type Modules = Vec<Contents>;

const UNREAD: &str = "does not read as a program, so records are compared";

/// None for a stream that holds no program.
fn read(file: &[u8]) -> Option<Result<Modules, Error>> {
    let is_ir = Walker::new(file, bitcode::Dialect::ExtArray).ok()?.frame().magic == MAGIC;
    let is_whole = || Object::read(file).units.iter().all(|unit| unit.role == Role::Program);
    (is_ir && is_whole()).then(|| bitcode::read(file, ReadOptions::default()))
}

impl Programs<'_> {
    fn note(&mut self, note: String) {
        self.notes.extend((!self.notes.contains(&note)).then_some(note));
    }

    /// False if the two are not both programs.
    pub(super) fn compare(
        &mut self,
        parts: [&Part<'_>; 2],
        name: &str,
        report: &mut dyn FnMut(Change),
    ) -> Result<bool, String> {
        // LLVM follows an offset to a body, where the reference takes the bodies in order.
        for (side, part) in parts.into_iter().enumerate() {
            let offsets = offsets_in(&part.bytes, bitcode::Dialect::ExtArray).unwrap_or_default();
            if let Some(wrong) = offsets.iter().find(|one| one.is_followed && !one.is_right) {
                let bit = part.start * 8 + wrong.bit;
                self.note(format!(
                    "{} {UNREAD}: the offset at bit {bit} is wrong",
                    named(side, name)
                ));
                return Ok(false);
            }
        }
        let is_too_old = |part: &&Part<'_>| {
            let outcome = bitcode::read(&part.bytes, ReadOptions::default());
            outcome.is_err_and(|error| error.is_beyond_scope())
        };
        let Some(mut modules) = self.both(parts, name) else {
            let refusal = self.notes.pop_if(|note| note.contains(UNREAD));
            let is_done = parts.iter().any(is_too_old)
                && self.upgraded(parts, name, Release::OLDEST, report)?;
            self.notes.extend(refusal.filter(|_| !is_done));
            return Ok(is_done);
        };
        let producers = modules.each_ref().map(|all| all[0].producer.clone());
        if producers[0] != producers[1] && self.upgrader.is_some() {
            let (newest, mut differs) =
                (modules.iter().flatten().map(|one| one.module.release()).max(), false);
            changes(modules, &mut |_, _| differs = true)?;
            if !differs || self.upgraded(parts, name, newest.unwrap_or_default(), report)? {
                return Ok(true);
            }
            modules = self.both(parts, name).expect("they have been read before");
        }
        let mut differs = false;
        changes(modules, &mut |_, change| {
            differs = true;
            report(placed(change, parts, name, |_, line| line.origin.bit()));
        })?;
        if differs && producers[0] != producers[1] {
            let [old, new] = producers.map(|producer| shown(producer.as_bytes()));
            self.note(format!(
                "\"{old}\" and \"{new}\" have written these, and no LLVM has upgraded both, so an old spelling may show as a change"
            ));
        }
        Ok(true)
    }

    fn both(&mut self, parts: [&Part<'_>; 2], name: &str) -> Option<[Modules; 2]> {
        let mut one = |side: usize| match read(&parts[side].bytes)? {
            Ok(modules) => {
                for (what, _) in modules.iter().filter_map(|one| one.passed_over.as_ref()) {
                    self.note(format!(
                        "{what} is no part of the program, and is compared only without --meaning"
                    ));
                }
                Some(modules)
            }
            Err(error) => {
                self.note(format!("{} {UNREAD}: {error}", named(side, name)));
                None
            }
        };
        Some([one(0)?, one(1)?])
    }

    /// False if no LLVM takes both as they are. What it drops from both would hide a difference.
    fn upgraded(
        &mut self,
        parts: [&Part<'_>; 2],
        name: &str,
        newest: Release,
        report: &mut dyn FnMut(Change),
    ) -> Result<bool, String> {
        let Some(mut llvm) = self.upgrader.as_mut().and_then(|start| start(newest)) else {
            return Ok(false);
        };
        let version = llvm.description().version.clone();
        let release = Release::of_version(&version).map_err(|error| error.to_string())?;
        let (mut modules, mut finders) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
        for (side, part) in parts.into_iter().enumerate() {
            let file = &Bytes::from(&*part.bytes);
            let is_quiet = answer(READINGS, &mut *llvm, file)?
                .is_ok_and(|all| all.iter().all(|one| one.warnings.is_empty()));
            let is_kept =
                is_quiet && bitcode::examine(file, release).iter().all(Error::is_beyond_scope);
            let (true, Ok(rewritten)) = (is_kept, answer(REWRITE, &mut *llvm, file)?) else {
                return Ok(false);
            };
            let own = bitcode::read(file, ReadOptions::default())
                .or_else(|_| bitcode::read(file, ReadOptions::symbols(release)));
            let Some(own) = own.ok().filter(|own| own.len() == rewritten.len()) else {
                return Ok(false);
            };
            for (own, rewritten) in own.iter().zip(rewritten) {
                let Some(Ok(mut again)) = read(&rewritten) else { return Ok(false) };
                again[0].module.assembly = own.module.assembly.clone();
                finders[side].push(Line::finder(&own.module));
                modules[side].push(again.swap_remove(0));
            }
        }
        self.note(format!(
            "two producers have written these, so both are compared as LLVM {version} reads them"
        ));
        changes(modules, &mut |index, change| {
            report(placed(change, parts, name, |side, line| finders[side].get(index)?(line).bit()))
        })?;
        Ok(true)
    }
}

/// Pairs the modules of two files in order. One with no twin is held against an empty one.
fn changes(
    modules: [Modules; 2],
    each: &mut dyn FnMut(usize, compare::Change),
) -> Result<(), String> {
    let count = modules[0].len().max(modules[1].len());
    let mut modules = modules.map(Vec::into_iter);
    (0..count).try_for_each(|index| {
        let pair = modules.each_mut().map(|all| {
            all.next().map_or_else(|| Module::new(Release::default()), |one| one.module)
        });
        compare::programs(pair, &mut |change| each(index, change))
            .map_err(|error| error.to_string())
    })
}

fn placed(
    change: compare::Change,
    parts: [&Part<'_>; 2],
    name: &str,
    bit: impl Fn(usize, &Line) -> Option<u64>,
) -> Change {
    let shown = [0, 1].map(|side| {
        let line = change.lines[side].as_ref()?;
        Some(Shown {
            bit: parts[side].start * 8 + bit(side, line).unwrap_or(0),
            entry: line.text.clone(),
        })
    });
    Change { subject: change.subject, ..Change::new(Kind::Meaning, name, shown) }
}
