//! A release and a data layout, from the options.

use std::cell::RefCell;

use bitparity_cases::layout::DEFAULT_LAYOUT;
use bitparity_engine::oracles::{Installed, Oracle};
use bitparity_engine::worker::Limits;
use bitparity_engine::{Error, Result};
use bitparity_ir::{DataLayout, Layouts, ParseError, Release, TypeId, Types};
use bitparity_protocol::{NoAnswer, Outcome};

use super::facts::{self, Facts};
use super::library::Library;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source<'a> {
    String(&'a str),
    Triple(&'a str),
}

pub(super) struct Side {
    /// The triple, or the string in quotes.
    pub(super) source: String,
    pub(super) release: Release,
    /// The error is why the release refuses it.
    pub(super) data_layout: std::result::Result<DataLayout, String>,
    /// The one that the user has named, if it is of this release.
    library: Option<RefCell<Library>>,
}

impl Side {
    pub(super) fn new(
        source: Source,
        release: Option<Release>,
        named: Option<&Oracle>,
    ) -> Result<Self> {
        let needs_llvm = named.is_none() && matches!(source, Source::Triple(_));
        let oracle = needs_llvm.then(|| oracle(release, None)).transpose()?.or(named.cloned());
        let release = match (release, &oracle) {
            (Some(release), _) => release,
            (None, None) => Release::default(),
            (None, Some(oracle)) => Release::of_version(&oracle.description.version)
                .map_err(|error| Error(error.to_string()))?,
        };
        let (source, text) = match (source, &oracle) {
            (Source::Triple(triple), Some(oracle)) => (triple.into(), ask(oracle, triple)?),
            (Source::Triple(text) | Source::String(text), _) => (format!("{text:?}"), text.into()),
        };
        let is_modelled = |oracle: &&Oracle| {
            Release::of_version(&oracle.description.version)
                .is_ok_and(|own| own.major() == release.major())
        };
        let mut library =
            named.filter(is_modelled).map(|oracle| Library::new(oracle, &text)).transpose()?;
        let data_layout = match (
            DataLayout::parse(&text, release),
            library.as_mut().map(Library::refusal),
        ) {
            (Ok(_), Some(Some(why))) => Err(format!(
                "the library refuses the data layout, though the model of LLVM {release} takes it: {why}"
            )),
            (Err(why), Some(None)) => Err(format!(
                "the model of LLVM {release} refuses the data layout, though the library takes it: {why}"
            )),
            (parsed, _) => {
                parsed.map_err(|why| format!("LLVM {release} refuses the data layout: {why}"))
            }
        };
        Ok(Self { source, release, data_layout, library: library.map(RefCell::new) })
    }

    /// Its release, or the label of its library.
    pub(super) fn name(&self) -> String {
        self.library.as_ref().map_or(self.release.to_string(), |library| library.borrow().label())
    }

    /// The facts of a type, on a side that has a data layout.
    pub(super) fn of_type(&self, id: TypeId, types: &Types, layouts: &mut Layouts<'_>) -> Facts {
        let model =
            facts::of_type(id, types, self.data_layout.as_ref().expect("it has one"), layouts);
        match &self.library {
            Some(library) => library.borrow_mut().facts(model, id, types),
            None => model,
        }
    }

    pub(super) fn of_text(
        &self,
        text: &str,
        read: &Read,
        types: &Types,
        layouts: &mut Layouts<'_>,
    ) -> Facts {
        match read {
            Ok(id) => self.of_type(*id, types, layouts),
            Err(error) => facts::failed(text, error),
        }
    }
}

/// The LLVM that was named, else that of the release. For `main` it is the newest.
pub(crate) fn oracle(release: Option<Release>, llvm: Option<&str>) -> Result<Oracle> {
    let of_release = release.map(|release| release.major().map_or("all".into(), |m| m.to_string()));
    let wanted: Vec<String> = llvm.map(String::from).or(of_release).into_iter().collect();
    let oracles = Installed::chosen(&wanted, Some("llvm"))?;
    Ok(oracles.into_iter().rev().max_by_key(Oracle::major).expect("a choice is never empty"))
}

fn ask(oracle: &Oracle, triple: &str) -> Result<String> {
    let mut worker = oracle.start(Limits::default())?;
    let why = match DEFAULT_LAYOUT.ask(&mut worker, &triple.into()) {
        Ok(Outcome::Accepted(layout)) => return Ok(layout),
        Ok(Outcome::Rejected(rejection)) => rejection.message,
        Err(NoAnswer::Unsupported(why) | NoAnswer::Broken(why)) => why,
        Err(NoAnswer::Crashed { cause, .. } | NoAnswer::Hung { cause, .. }) => cause,
    };
    Err(Error(format!("{oracle} has no data layout for the triple {triple:?}: {why}")))
}

/// A type, or why its text is none.
pub(crate) type Read = std::result::Result<TypeId, String>;

/// Reads each text into one table, so that each may use what any other defines.
pub(crate) fn read(texts: &[String], release: Release, layout: &DataLayout) -> (Types, Vec<Read>) {
    let mut types = Types::new(release);
    let definitions: Vec<&str> = (texts.iter().map(String::as_str))
        .filter(|text| text.starts_with('%') && text.contains('='))
        .collect();
    // A fault here is met again below, where the error can name its own text.
    let _ = types.define(&definitions.join("\n"), layout);
    let explain = |error: ParseError| match error {
        ParseError { line: 1, column: 1, kind, .. } => kind.to_string(),
        ParseError { line: 1, column, kind, .. } => format!("column {column}: {kind}"),
        _ => error.to_string(),
    };
    let read = |text: &String| types.parse(text, layout).map_err(explain);
    let ids = texts.iter().map(read).collect();
    (types, ids)
}
