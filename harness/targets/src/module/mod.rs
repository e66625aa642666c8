//! Do both sides write the same file for this module, and read the same module back?
//!
//! What the implementation read must be the case's own module, or else one from which LLVM writes the
//! same file.

mod beyond;
mod buildable;
mod calls;
mod case;
pub(crate) mod compare;
pub(crate) mod contrast;
pub(crate) mod faults;
pub(crate) mod generate;
mod reached;
mod same;
pub(crate) mod shrink;
pub(crate) mod spell;
mod table;

use bitparity_model::Bytes;
use bitparity_model::module::Module;
use bitparity_protocol::file::{LOAD, Loaded, PRINT};
use bitparity_protocol::{
    Due, Finding, Key, Kind, Outcome, Rejection, Reproducer, Role, Step, Stop, Strength,
};
pub use buildable::Buildable;
pub use calls::{READ, SOURCE_FILENAME, Source, ToWrite, WRITE};
pub(crate) use case::Case;
pub use compare::{Difference, Matcher};
use reached::Feature;
pub(crate) use spell::reproducer;

use crate::program::calls::{self as program, EXACT};
use crate::target::Question;
use crate::{Features, Sides, Target, plain, target};

/// The target.
pub const TARGET: Target = Target {
    name: "module",
    question: "Do both write the same file for this module, and read the same module back?",
    component: "IR",
    is_quick: true,
    features: reached::FEATURES,
    generate: |u, facts| Box::new(generate::case(u, facts)),
    parse: target::parse::<Case>,
};

impl Question for Case {
    // A reading may have its tables in any order.
    const EXPORTED: &'static [Key] = &[WRITE.key];

    fn check(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<Strength, Stop> {
        sides.is_plain = match self {
            Self::Module(module) => plain::module(module),
            Self::Text(text) => plain::module_text(text),
            // Symbols may share their names, and only many can pass the limit on that.
            Self::Types(table) => table.symbols.len() < 32,
        };
        let source = match self {
            Self::Module(module) => Source::Module(module.clone()),
            Self::Text(text) => Source::Text(text.clone()),
            Self::Types(table) => return table.check(sides, reached),
        };
        let input = ToWrite { source, revision: sides.revision()? };
        write_and_read(&input, sides, reached)
            .map_err(|stop| {
                match faults::repaired(&input.source).filter(|_| stop.blames_oracle()) {
                    Some(source) => {
                        let repaired = ToWrite { source, revision: input.revision.clone() };
                        let behind = write_and_read(&repaired, sides, &mut Features::default());
                        stop.before(
                            behind.map_err(|stop| {
                                stop.reproduced_by(|| reproducer(&repaired.source))
                            }),
                        )
                    }
                    None => stop,
                }
            })
            .map_err(|stop| stop.reproduced_by(|| reproducer(&input.source)))?;
        Ok(Strength::Upstream)
    }

    fn contrast(&self, sides: &mut Sides<'_>) -> Result<(), Stop> {
        match self {
            Self::Module(module) => contrast::written(Source::Module(module.clone()), sides),
            Self::Text(text) => contrast::written(Source::Text(text.clone()), sides),
            Self::Types(table) => contrast::read(&table.file(), sides),
        }
    }

    fn shrink(&self) -> impl Iterator<Item = Self> {
        let smaller: Box<dyn Iterator<Item = Self>> = match self {
            Self::Module(module) => Box::new(shrink::smaller_modules(module).map(Self::Module)),
            Self::Text(text) => {
                Box::new(crate::layout::shrink::smaller_texts(text).map(Self::Text))
            }
            Self::Types(table) => Box::new(table.smaller().map(Self::Types)),
        };
        smaller
    }
}

fn write_and_read(
    input: &ToWrite,
    sides: &mut Sides<'_>,
    reached: &mut Features,
) -> Result<(), Stop> {
    let has_bodies = matches!(&input.source, Source::Module(module) if module.functions.iter().any(|f| f.defined));
    let side = sides.implementation.description();
    let (writes, reads) = (side.answers(WRITE.key) && !has_bodies, side.answers(READ.key));
    if !writes && !reads {
        return Err(Stop::Skipped("implementation: no consume for module".into()));
    }
    let ours = match writes.then(|| sides.ask(Role::Implementation, WRITE, input)).transpose() {
        // LLVM must still read what it writes.
        Err(skip @ Stop::Skipped(_)) if !faults::is_tempted(&input.source) => {
            if let Outcome::Accepted(file) = sides.ask(Role::Oracle, WRITE, input)? {
                load(sides, &file)?;
            }
            return Err(skip);
        }
        ours => ours?,
    };
    if !writes && faults::is_tempted(&input.source) {
        return Err(Stop::Skipped(
            "the implementation does not parse a text that LLVM may misread".into(),
        ));
    }
    let theirs = written(sides, input, ours.as_ref().and_then(Outcome::accepted));
    let theirs = theirs.map_err(|stop| faults::death(ours.as_ref(), stop))?;
    let file = match (ours, theirs) {
        // The `layout` target has these faults: LLVM's sizes overflow, or use missing parameters.
        (Some(Outcome::Rejected(ours)), Outcome::Accepted(_))
            if ours.kind() == "no-size" && faults::may_lack_size(&input.source) =>
        {
            return Err(Stop::Skipped("LLVM writes a size for a type that has none".into()));
        }
        (None, Outcome::Rejected(_)) => {
            return Err(Stop::Skipped("LLVM writes no file to read".into()));
        }
        (None, Outcome::Accepted(file)) => file,
        (Some(ours), theirs) => match faults::outcomes(&input.source, ours, theirs)? {
            Err(kind) => {
                reached.hit_named(reached::FEATURES, "reject", &kind);
                return Ok(());
            }
            Ok((ours, theirs)) if ours != theirs => {
                if sides.implementation.description().has(EXACT)
                    || !mean_the_same(sides, [&ours, &theirs])?
                {
                    return Err(compare::files(sides, ours, theirs));
                }
                theirs
            }
            Ok((ours, _)) => {
                load(sides, &ours)?;
                reached.hit(match input.source {
                    Source::Module(_) => Feature::SameBytes,
                    _ => Feature::SameBytesFromText,
                });
                ours
            }
        },
    };
    if reads {
        let module = read(sides, &file)?;
        match &input.source {
            Source::Module(given) if same::is_given(&module, given) => {}
            Source::Text(_) if holds_more(sides, &file)? => {
                match sides.ask(Role::Oracle, READ, &file)? {
                    Outcome::Accepted(theirs) => compare::readings(&module, &theirs)?,
                    Outcome::Rejected(_) => load(sides, &file)?,
                }
            }
            _ => write_again(sides, module, file.clone())?,
        }
        reached.hit(if has_bodies { Feature::ReadWithBodies } else { Feature::Read });
    }
    if let Source::Module(module) = &input.source {
        reached::count(module, &file, reached);
    }
    Ok(())
}

/// LLVM's file. If that is not `ours`, it is the one that no earlier case has had a part in.
pub(crate) fn written(
    sides: &mut Sides<'_>,
    input: &ToWrite,
    ours: Option<&Bytes>,
) -> Result<Outcome<Bytes>, Stop> {
    let theirs = sides.ask(Role::Oracle, WRITE, input)?;
    let differs = ours.zip(theirs.accepted()).is_some_and(|(ours, theirs)| ours != theirs);
    if differs && sides.forget_triples() {
        sides.ask(Role::Oracle, WRITE, input)
    } else {
        Ok(theirs)
    }
}

/// Whether LLVM reads both files as one program.
fn mean_the_same(sides: &mut Sides<'_>, files: [&Bytes; 2]) -> Result<bool, Stop> {
    let mut read = |file| match sides.ask(Role::Oracle, program::READ, file) {
        Err(broken @ Stop::Broken(_)) => Err(broken),
        answer => Ok(answer.ok().as_ref().and_then(Outcome::accepted).cloned()),
    };
    Ok(read(files[0])?.zip(read(files[1])?).is_some_and(|(ours, theirs)| ours == theirs))
}

/// LLVM cannot make such a file again from a reading, so only its types and symbols are compared.
fn holds_more(sides: &mut Sides<'_>, file: &Bytes) -> Result<bool, Stop> {
    Ok(sides.ask(Role::Oracle, PRINT, file)?.is_ok_and(|texts| beyond::holds_more(&texts.concat())))
}

/// LLVM must read and verify a file that both sides wrote.
pub(crate) fn load(sides: &mut Sides<'_>, file: &Bytes) -> Result<(), Stop> {
    let (verb, words) = match sides.ask(Role::Oracle, LOAD, file)? {
        Loaded::Verified => return Ok(()),
        Loaded::Unverified(words) => ("verify", words),
        Loaded::Unreadable(words) => ("read", words),
    };
    let gist = words.split(['\n', '(', ':']).next().unwrap_or_default().trim();
    let summary = format!("LLVM does not {verb} the file that it wrote: {gist}");
    let finding =
        Finding::new(Kind::Invalid, summary.clone(), summary).blame(Role::Oracle).message(words);
    let write = Step(Due::Setup, "llvm-as input.ll -o llvm.bc");
    let reproducer = Reproducer::by([&[write, Step(Due::Success, "opt -S llvm.bc")]]);
    Err(Finding { reproducer, ..finding }.into())
}

fn misread(what: &str, why: &str) -> Stop {
    let summary = format!("the implementation {what}: {why}");
    Finding::divergence(format!("implementation {what}"), summary).into()
}

fn read(sides: &mut Sides<'_>, file: &Bytes) -> Result<Module, Stop> {
    match sides.ask(Role::Implementation, READ, file)? {
        Outcome::Accepted(module) => Ok(module),
        Outcome::Rejected(why) => {
            load(sides, file)?;
            Err(misread(&format!("refuses LLVM's file ({})", why.kind()), &why.message))
        }
    }
}

/// LLVM must write `file` again for the module that was read from it.
fn write_again(sides: &mut Sides<'_>, module: Module, file: Bytes) -> Result<(), Stop> {
    let unbuildable = |why: String| misread("reads a module that LLVM cannot build", &why);
    let mut write =
        |source| match sides.ask(Role::Oracle, WRITE, &ToWrite { source, revision: String::new() })
        {
            Ok(Outcome::Accepted(file)) => Ok(file),
            Ok(Outcome::Rejected(Rejection { message: why, .. })) | Err(Stop::Skipped(why)) => {
                Err(unbuildable(why))
            }
            Err(stop) => Err(stop),
        };
    let again = write(Source::Module(module.try_into().map_err(unbuildable)?))?;
    // LLVM 23 has two zeros of a vector type, which it writes alike and reads as one.
    if again == file || write(Source::File(again.clone()))? == write(Source::File(file.clone()))? {
        return Ok(());
    }
    let mut stop = compare::files(sides, again, file);
    if let Stop::Finding(finding) = &mut stop {
        finding.signature.insert_str(0, "read and written again by LLVM, ");
        finding
            .summary
            .insert_str(0, "once the implementation has read it and LLVM written that, ");
    }
    Err(stop)
}
