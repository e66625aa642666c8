//! Standard output and standard error. Text from files and workers is made printable here.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use bitparity_engine::coverage::{Component, Coverage};
use bitparity_engine::summary::Summary;
use bitparity_engine::text::{counted, one_line};
use bitparity_engine::{Error, Result, files, report};
use bitparity_inspect::container::Opened;
use bitparity_protocol::Kind;
use serde::Serialize;
use tabwriter::TabWriter;

/// A reader that has stopped reading, as `head` does, is no error.
pub(crate) fn written<T>(result: io::Result<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(None),
        Err(error) => Err(Error(format!("standard output: {error}"))),
    }
}

/// What a piece of a line means. It shows as colour on a terminal, unless `NO_COLOR` is set.
#[derive(Clone, Copy)]
pub(crate) enum Tone {
    Plain,
    Good,
    Warning,
    Bad,
}

impl Tone {
    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Good => AnsiColor::Green.on_default().bold(),
            Self::Warning => AnsiColor::Yellow.on_default().bold(),
            Self::Bad => AnsiColor::Red.on_default().bold(),
        }
    }
}

fn write_line(mut out: impl RawStream, pieces: &[(Tone, &dyn Display)]) -> io::Result<()> {
    let has_colour = AutoStream::choice(&out) != ColorChoice::Never;
    let paint = |(tone, text): &(Tone, &dyn Display)| {
        let style = if has_colour { tone.style() } else { Style::new() };
        format!("{style}{}{style:#}", one_line(&text.to_string()))
    };
    writeln!(out, "{}", pieces.iter().map(paint).collect::<String>())
}

/// One line, made of pieces that each have a tone.
pub(crate) fn toned(pieces: &[(Tone, &dyn Display)]) -> Result<()> {
    written(write_line(io::stdout(), pieces)).map(drop)
}

/// One line, whatever the text holds.
pub(crate) fn line(text: impl Display) -> Result<()> {
    written(writeln!(io::stdout(), "{}", one_line(&text.to_string()))).map(drop)
}

pub(crate) fn json(value: &impl Serialize) -> Result<()> {
    let text = serde_json::to_string(value).expect("results are plain data");
    written(writeln!(io::stdout(), "{text}")).map(drop)
}

/// Writes a file whole or not at all; `-` is standard output.
pub(crate) fn file(path: &Path, contents: &[u8]) -> Result<()> {
    if path != Path::new("-") {
        return files::write(path, contents);
    }
    let mut out = io::stdout().lock();
    written(out.write_all(contents).and_then(|()| out.flush())).map(drop)
}

/// Reports what is wrong with an input, and gives the exit code for that.
pub(crate) fn invalid(path: &Path, why: impl Display) -> u8 {
    error(&Error::at(path)(why));
    1
}

/// Reports what in an input was not opened, and gives the exit code for that.
pub(crate) fn unopened(path: &Path, opened: &Opened<'_>) -> u8 {
    for what in &opened.unopened {
        error(&Error::at(path)(format_args!("not examined: {what}")));
    }
    if opened.unopened.is_empty() { 0 } else { 2 }
}

/// Rows of cells, in columns.
pub(crate) fn table(rows: impl IntoIterator<Item = Vec<String>>) -> Result<()> {
    let mut out = TabWriter::new(io::stdout()).padding(2).minwidth(0);
    let print = move || {
        for row in rows {
            let cells: Vec<_> = row.iter().map(|cell| one_line(&cell.replace('\n', " "))).collect();
            writeln!(out, "{}", cells.join("\t"))?;
        }
        out.flush()
    };
    written(print()).map(drop)
}

pub(crate) fn error(error: &dyn Display) {
    remark(Tone::Bad, "error: ", &error.to_string());
}

pub(crate) fn note(note: &str) {
    remark(Tone::Warning, "note: ", note);
}

pub(crate) fn progress(text: &str) {
    remark(Tone::Plain, "progress: ", text);
}

/// Further lines are indented, so that none can pass for a remark of its own.
fn remark(tone: Tone, mut label: &str, text: &str) {
    for line in text.split('\n') {
        // There is nowhere left to report a failure of standard error.
        let _ = write_line(io::stderr(), &[(tone, &label), (Tone::Plain, &line)]);
        label = "  ";
    }
}

/// Prints a summary's problems, and gives its exit code.
pub(crate) fn exit_code(summary: &Summary) -> u8 {
    summary.problems.iter().for_each(|problem| error(&problem.message));
    summary.exit_code()
}

/// How much of a summary is printed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// The counts, and the new findings.
    Brief,
    /// Also the known faults that were met, and the reasons for skips.
    Known,
    /// Also the functions of LLVM that were never reached.
    Full,
}

/// Prints a summary for a person.
pub(crate) fn show(summary: &Summary, detail: Detail) -> Result<()> {
    let verbose = detail != Detail::Brief;
    let heading = report::COLUMNS.map(String::from).to_vec();
    table(
        [heading].into_iter().chain(summary.targets.iter().map(|row| report::cells(row).to_vec())),
    )?;
    report::remarks(summary).iter().try_for_each(line)?;
    // They are the reason if a job has compared nothing.
    if verbose || summary.exit_code() == 2 {
        report::gaps(summary).iter().try_for_each(line)?;
    }
    show_coverage(&summary.coverage, detail == Detail::Full)?;
    for found in summary.findings.iter().filter(|found| verbose || !found.known) {
        let (tone, status) =
            if found.known { (Tone::Warning, "known") } else { (Tone::Bad, "NEW") };
        let mut affects = found.affects.clone();
        affects.sort();
        let about =
            format!(" {} ({}; {})", found.id, counted(found.cases, "case"), affects.join(", "));
        line("")?;
        toned(&[(tone, &status), (Tone::Plain, &about)])?;
        line(format_args!("  {}", found.summary))?;
        if !found.known {
            if found.kind == Kind::Crash {
                line(format_args!("  {}", found.signature))?;
            }
            found
                .message
                .lines()
                .take(4)
                .try_for_each(|words| line(format_args!("  | {words}")))?;
            let input =
                found.input.as_ref().map(|input| format!(", from {input}")).unwrap_or_default();
            line(format_args!("  {}{input}", found.path))?;
        }
    }
    let tone = [Tone::Good, Tone::Bad, Tone::Warning][usize::from(summary.exit_code())];
    line("")?;
    toned(&[(tone, &report::headline(summary))])
}

/// Only if `verbose` does it name the functions that were never reached.
fn show_coverage(all: &[Coverage], verbose: bool) -> Result<()> {
    let Some(first) = all.first() else { return Ok(()) };
    for Coverage { oracle, components, .. } in all.iter().filter(|_| verbose) {
        for Component { name, unreached_functions, unreached_without_name, .. } in components {
            line("")?;
            line(format_args!("never reached in the {name} of {oracle}:"))?;
            unreached_functions.iter().try_for_each(|name| line(format_args!("  {name}")))?;
            if *unreached_without_name > 0 {
                line(format_args!("  {unreached_without_name} that the library does not name"))?;
            }
        }
    }
    let row = |label: &str, coverage: &Coverage, cell: fn(&Component) -> String| {
        [label.into()].into_iter().chain(coverage.components.iter().map(cell)).collect()
    };
    let heading = row("blocks reached", first, |component| component.name.clone());
    line("")?;
    table(
        [heading].into_iter().chain(all.iter().map(|one| row(&one.oracle, one, Component::share))),
    )
}
