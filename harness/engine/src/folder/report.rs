//! The text of `report.md`.

use std::fmt::{self, Formatter};

use bitparity_protocol::{Due, Finding, Kind, Step};

use super::script::{self, is_death, tools_in};
use super::trial::{Run, Shown};
use crate::extent::Extent;
use crate::known::bare;
use crate::oracles::Oracle;
use crate::stored::{CASE_FILE, Stored};
use crate::text::{fenced, language, markdown};
use crate::{Setup, Subject, trace};

/// Files up to this size are spelled out, so that the report stands alone. A text may be eight times as long.
const INLINE_BYTES: usize = 2048;
/// How many lines of a command's output are shown.
const LINES: usize = 80;
const TITLE_CHARS: usize = 140;

pub(super) struct Report<'a> {
    pub(super) setup: &'a Setup,
    pub(super) stored: &'a Stored,
    pub(super) finding: &'a Finding,
    pub(super) extent: &'a Extent,
    /// The error says why there is no script.
    pub(super) shown: Result<&'a Shown, &'a str>,
    /// What a known fault says of itself.
    pub(super) reason: Option<&'a str>,
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let finding = self.finding;
        let component = self.stored.target.component;
        let project = if self.stored.oracle == "llvm" {
            String::new()
        } else {
            format!("[{}]", self.stored.oracle)
        };
        writeln!(f, "# {}\n", prose(&format!("{project}[{component}] {}", self.title())))?;
        writeln!(f, "{}.\n", prose(&self.sentence()))?;
        self.reason.iter().try_for_each(|reason| writeln!(f, "{}\n", prose(reason)))?;
        self.releases(f)?;
        self.inputs(f)?;
        match self.shown {
            Ok(shown) => self.commands(f, shown)?,
            Err(why) => writeln!(
                f,
                "\n## Commands\n\nThere is no `{}`, since {}.",
                script::FILE,
                markdown(why)
            )?,
        }
        let has_stack = self.shown.is_ok_and(|shown| shown.actual.output.contains("Stack dump"));
        if let Some(crash) = finding.crash.as_ref().filter(|_| !has_stack) {
            let frames =
                crash.frames.iter().enumerate().map(|(at, name)| format!("\n#{at} {name}"));
            write!(
                f,
                "\n## Stack\n\n{}",
                fenced("text", &(crash.to_string() + &frames.collect::<String>()))
            )?;
        }
        writeln!(
            f,
            "\n## In bitparity\n\nThe finding's signature is: {}",
            prose(&finding.signature)
        )?;
        let names = match self.setup.subject {
            Subject::Base(..) => ["The base", "The other build"],
            _ => ["The implementation", "The oracle"],
        };
        for (name, answer) in names.into_iter().zip(finding.sides.iter().flatten()) {
            write!(f, "\n{name}:\n\n{}", fenced("text", answer))?;
        }
        if !finding.message.is_empty() {
            write!(f, "\nThe message:\n\n{}", fenced("text", &finding.message))?;
        }
        let options = self.setup.options_for(&self.extent.affected[0]);
        let replay = shell_words::join(
            ["bitparity", "replay", CASE_FILE]
                .into_iter()
                .chain(options.iter().map(|word| &**word)),
        );
        write!(
            f,
            "\nTo replay the case:\n\n{}\n<details><summary>{CASE_FILE}</summary>\n\n",
            fenced("sh", &replay)
        )?;
        writeln!(f, "{}\n</details>", fenced("json", &self.stored.to_text()))
    }
}

impl Report<'_> {
    /// With the names that LLVM's maintainers know in place of the two roles.
    fn plain(&self, text: &str) -> String {
        let (oracle, other) = (
            self.stored.oracle.to_uppercase(),
            match self.setup.subject {
                Subject::Reference(_) => "an independent implementation",
                _ => "the implementation",
            },
        );
        text.replace("the oracle", &oracle).replace("the implementation", other)
    }

    fn title(&self) -> String {
        let Finding { signature, crash, kind, .. } = self.finding;
        let upstream = self.stored.oracle.to_uppercase();
        let tool = self.shown.ok().and_then(|shown| tools_in(shown.steps.last()?.1).next());
        let who = tool.map_or(upstream.clone(), |tool| format!("`{tool}`"));
        let title = match crash {
            _ if signature.starts_with(&upstream) => bare(self.finding).into(),
            Some(crash) if is_death(self.finding) => {
                let place =
                    crash.frames.first().map(|frame| format!(" in `{frame}`")).unwrap_or_default();
                let said = self.shown.ok().and_then(|shown| trace::assertion(&shown.actual.output));
                // Two of a worker's last words are Rust's.
                let how = match said.or(crash.assertion.as_deref()).unwrap_or(&crash.ending) {
                    words if words.contains("stack overflow") => "stack overflow".into(),
                    words if words.contains("foreign exceptions") => "uncaught exception".into(),
                    words => words.replace("' failed.", "` failed"),
                };
                format!("{who} crashes{place}: {how}")
            }
            _ if is_death(self.finding) && *kind == Kind::Hang => format!("{who} hangs"),
            _ => match signature
                .strip_prefix("oracle: ")
                .filter(|rest| rest.starts_with(char::is_uppercase))
            {
                Some(sentence) => sentence.into(),
                None => self.sentence(),
            },
        };
        match title.char_indices().nth(TITLE_CHARS) {
            Some((end, _)) if title[..end].matches('`').count() % 2 == 1 => {
                format!("{}...`", &title[..end])
            }
            Some((end, _)) => format!("{}...", &title[..end]),
            None => title,
        }
    }

    /// The finding's summary as a sentence of its own.
    fn sentence(&self) -> String {
        let mut text = self.plain(&self.finding.summary);
        text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        text
    }

    fn releases(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Extent { affected, unaffected, not_compared, .. } = self.extent;
        let names = |oracles: &[Oracle]| {
            let mut sorted: Vec<_> = oracles.iter().collect();
            sorted.sort_by_key(|oracle| oracle.major());
            let names: Vec<_> = sorted.iter().map(ToString::to_string).collect();
            if names.is_empty() { "none that was compared".into() } else { names.join(", ") }
        };
        let first = affected.iter().min_by_key(|oracle| oracle.major()).expect("one has found it");
        let before = unaffected
            .iter()
            .filter(|oracle| oracle.major() < first.major())
            .max_by_key(|oracle| oracle.major());
        let first = match before {
            Some(before) if before.major() + 1 == first.major() => {
                format!("{first}; {before} does not have it")
            }
            Some(before) => format!("{first}, or an earlier one after {before}"),
            None => format!("{first}, or an earlier one: none was compared"),
        };
        let reasons: Vec<_> =
            not_compared.iter().map(|(oracle, why)| format!("{oracle} ({why})")).collect();
        writeln!(f, "| | |\n|---|---|")?;
        let rows = [
            ("First release", first),
            ("Affects", names(affected)),
            ("Does not affect", names(unaffected)),
            ("Not compared", reasons.join(", ")),
            ("Compared with", self.setup.subject_name()),
            ("Found by", format!("bitparity {}", env!("CARGO_PKG_VERSION"))),
        ];
        let mut rows = rows.iter().filter(|(_, text)| !text.is_empty());
        rows.try_for_each(|(name, text)| writeln!(f, "| {name} | {} |", markdown(text)))
    }

    fn inputs(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut files: Vec<_> = self.finding.reproducer.files.iter().collect();
        files.retain(|(name, _)| {
            let is_used = |shown: &Shown| shown.steps.iter().any(|step| step.1.contains(name));
            !name.ends_with(".txt") || self.shown.is_ok_and(is_used)
        });
        files.sort_by_key(|(name, _)| language(name).is_none_or(|language| language == "text"));
        if !files.is_empty() {
            writeln!(f, "\n## Input")?;
        }
        files.into_iter().try_for_each(|(name, contents)| {
            let is_plain = |text: &&str| !text.contains(|c: char| c.is_control() && c != '\n');
            let text = str::from_utf8(contents)
                .ok()
                .filter(is_plain)
                .filter(|text| text.len() <= 8 * INLINE_BYTES);
            match (language(name).zip(text), contents.len()) {
                (Some((language, text)), _) => {
                    write!(f, "\n`{name}`:\n\n{}", fenced(language, text))
                }
                (_, 0..=INLINE_BYTES) => {
                    write!(
                        f,
                        "\n`{name}`:\n\n{}",
                        fenced("sh", &format!("printf '{}' > {name}", for_printf(contents)))
                    )
                }
                (_, size) => {
                    writeln!(f, "\n`{name}` has {size} bytes, and lies beside this report.")
                }
            }
        })
    }

    fn commands(
        &self,
        f: &mut Formatter<'_>,
        Shown { steps, actual, expected, .. }: &Shown,
    ) -> fmt::Result {
        let commands: Vec<_> = steps.iter().map(|step| step.1).collect();
        write!(f, "\n## Commands\n\n{}", fenced("sh", &commands.join("\n")))?;
        writeln!(f, "\n`{}` runs them, and exits as `git bisect run` wants.", script::FILE)?;
        let Step(due, command) = steps.last().expect("the fault shows at one");
        let expectation = match (due, command.split(' ').next()) {
            (Due::Refusal, Some("grep")) => "`grep` should not find these words",
            (_, Some("grep")) => "`grep` should find these words",
            (_, Some("diff")) => "`diff` should find no difference",
            (Due::Refusal, _) => "The last command should refuse its input with an error",
            (Due::Survival, _) => {
                "The last command should succeed or give an error, and neither crash nor hang"
            }
            _ => "The last command should succeed",
        };
        writeln!(f, "\n## Expected\n\n{expectation}.")?;
        expected.iter().try_for_each(|run| captured(f, run))?;
        writeln!(f, "\n## Actual")?;
        captured(f, actual)?;
        writeln!(f, "\n{}", markdown(&actual.last_line))
    }
}

fn captured(f: &mut Formatter<'_>, run: &Run) -> fmt::Result {
    let mut lines: Vec<_> =
        run.output.lines().map(|line| format!("{:.400}", line.replace('\t', "  "))).collect();
    if lines.len() > LINES {
        let left_out = LINES * 3 / 4..lines.len() - LINES / 4;
        lines.splice(left_out.clone(), [format!("[{} lines are left out]", left_out.len())]);
    }
    write!(f, "\nWith {}:\n\n{}", markdown(&run.oracle), fenced("console", &lines.join("\n")))
}

/// Text for Markdown in which pairs of backticks keep their meaning. Nothing between those has any.
fn prose(text: &str) -> String {
    let pieces: Vec<_> = text.split('`').collect();
    if pieces.len() % 2 == 0
        || pieces.iter().skip(1).step_by(2).any(|code| code.is_empty())
        || text.contains("``")
    {
        return markdown(text);
    }
    let spelled = pieces.iter().enumerate().map(|(at, piece)| match at % 2 {
        0 => markdown(piece),
        _ => crate::text::one_line(piece),
    });
    spelled.collect::<Vec<_>>().join("`")
}

/// The format string, in single quotes, that makes a POSIX `printf` write `bytes`.
fn for_printf(bytes: &[u8]) -> String {
    let is_text = bytes.iter().all(|byte| byte.is_ascii_graphic() || b" \n".contains(byte));
    let spell = |(at, &byte): (usize, &u8)| match byte {
        b'%' if is_text => "%%".into(),
        _ if is_text && !b"'\\".contains(&byte) && (at, byte) != (0, b'-') => {
            char::from(byte).into()
        }
        _ => format!("\\{byte:03o}"),
    };
    bytes.iter().enumerate().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    #[test]
    fn only_whole_code_spans_stay_markup() {
        assert_eq!(super::prose("a `<b>\n` <c>"), r"a `<b>\n` \<c\>");
        assert_eq!(super::prose("a `<b>"), r"a \`\<b\>");
        assert_eq!(super::prose("`a``<b>`"), r"\`a\`\`\<b\>\`");
    }

    #[test]
    fn a_shell_rebuilds_any_file_from_the_report() {
        for file in [&(0..=255).collect::<Vec<u8>>()[..], b"-n '$(id)' 100% \\n\n`x`"] {
            let command = format!("printf '{}'", super::for_printf(file));
            assert_eq!(Command::new("sh").args(["-c", &command]).output().unwrap().stdout, file);
        }
    }
}
