mod compare;
mod draw;
mod facts;
mod library;
pub(super) mod side;

use bitparity_engine::oracles::Oracle;
use bitparity_engine::{Error, Result};
use bitparity_ir::{Layouts, Release};
use clap::Args;
use side::{Side, Source};

use crate::output;

/// Show how types lie in memory, or what differs between two layouts, triples or releases
#[derive(Args)]
#[command(after_help = "Examples:\n  \
    bitparity layout '{ i8, i128 }' --triple x86_64-linux-gnu\n  \
    bitparity layout --triple x86_64-linux-gnu --release 17 --release 18\n  \
    bitparity layout '{ i32, double }' --triple i686-linux-gnu --triple i686-windows-msvc")]
pub(crate) struct Layout {
    /// Types in LLVM's syntax, or definitions such as '%pair = type { i8, i32 }'; `-` reads one a
    /// line from standard input. A comparison needs none
    #[arg(value_name = "TYPE")]
    types: Vec<String>,
    /// A data layout string; give two, or one and a triple, to compare them [default: the empty one]
    #[arg(long, value_name = "STRING")]
    datalayout: Vec<String>,
    /// The default layout of this triple, as the installed LLVM of the release gives it
    #[arg(long)]
    triple: Vec<String>,
    /// The release whose rules apply: 19, 19.1.7 or main; give two to compare them [default: that
    /// of the LLVM that is asked, else 22]
    #[arg(long)]
    release: Vec<Release>,
    /// An LLVM whose own answers to show: a version, a libLLVM or an install prefix; give two to compare them
    #[arg(long, value_name = "LLVM")]
    llvm: Vec<String>,
    /// Print one line of JSON for each type
    #[arg(long)]
    json: bool,
}

impl Layout {
    pub(crate) fn run(self) -> Result<u8> {
        let strings = self.datalayout.iter().map(|text| Source::String(text));
        let sources: Vec<_> =
            strings.chain(self.triple.iter().map(|t| Source::Triple(t))).collect();
        let named = self.libraries()?;
        let count = sources.len().max(self.release.len()).max(named.len());
        if count > 2 {
            return Err(Error(
                "at most two layouts or triples, and two releases or libraries, compare".into(),
            ));
        }
        let texts = crate::types::texts(&self.types)?;
        if count < 2 && texts.is_empty() {
            return Err(Error(
                "give a type, or two layouts, triples or releases to compare".into(),
            ));
        }
        // What is given once holds for both sides.
        let side = |at: usize| {
            let source = sources.get(at).or(sources.first()).unwrap_or(&Source::String(""));
            let release = self.release.get(at).or(self.release.first());
            Side::new(*source, release.copied(), named.get(at).or(named.first()))
        };
        match count {
            2 => compare::compare([side(0)?, side(1)?], &texts, self.json),
            _ => self.show(&side(0)?, &texts),
        }
    }

    /// One that is named twice stands on both sides.
    fn libraries(&self) -> Result<Vec<Oracle>> {
        let mut named = self
            .llvm
            .iter()
            .map(|llvm| side::oracle(None, Some(llvm)))
            .collect::<Result<Vec<_>>>()?;
        if matches!(&named[..], [left, right] if left.description.version == right.description.version)
        {
            named = named.into_iter().map(Oracle::placed).collect();
        }
        Ok(named)
    }

    fn show(&self, side: &Side, texts: &[String]) -> Result<u8> {
        let data_layout = match &side.data_layout {
            Ok(data_layout) => data_layout,
            Err(error) if self.json => {
                texts.iter().try_for_each(|text| output::json(&facts::failed(text, error)))?;
                return Ok(1);
            }
            Err(error) => {
                output::error(error);
                return Ok(1);
            }
        };
        if !self.json {
            output::line(format_args!("LLVM {}, {:?}", side.name(), data_layout.as_str()))?;
        }
        let (types, ids) = side::read(texts, side.release, data_layout);
        let (mut layouts, mut code) = (Layouts::new(&types, data_layout), 0);
        for (text, id) in texts.iter().zip(ids) {
            let facts = side.of_text(text, &id, &types, &mut layouts);
            code |= u8::from(facts.error.is_some() || facts.model.is_some());
            match (id, &facts.error, &facts.model) {
                _ if self.json => output::json(&facts)?,
                (.., Some(model)) => {
                    let rows = [
                        ["type", "the library", "the model"].map(String::from),
                        [facts.text.clone(), facts.beside(model), model.beside(&facts)],
                    ];
                    output::line("").and_then(|()| output::table(rows.map(Vec::from)))?
                }
                (Ok(id), None, _) => draw::draw(&facts, id, &types, &mut layouts)?,
                (_, error, _) => {
                    let error = error.as_deref().unwrap_or_default();
                    output::error(&format_args!("{}: {error}", facts.text));
                }
            }
        }
        Ok(code)
    }
}
