//! The modelled subset of a module's text.
//!
//! Types and symbols may be used before their definitions, so the text is first read into a tree,
//! whose type ids are nodes and whose constants are [`Spelled`]. Names are looked up afterwards.

mod constants;
mod numbers;
mod spelled;
mod symbols;
mod words;

use std::cell::Cell;
use std::collections::BTreeMap;

use spelled::Spelled;

use super::error::{Located, ParseErrorKind, at, line_and_column};
use super::lex::Token;
use super::parse::{Declaration, Node, Parsed, Parser};
use super::resolve;
use crate::limits::INTEGER_BYTES;
use crate::module::{Error, Interned, Module, Place, TargetInfo, Value};
use crate::{DataLayout, Name, Release, TypeId, Types};

/// Words that start something which is not modelled.
const BEYOND: &[(&str, &str)] = &[
    ("define", "a function's body"),
    ("attributes", "an attribute"),
    ("module", "inline assembly"),
    ("uselistorder", "the order of a use list"),
    ("uselistorder_bb", "the order of a use list"),
    ("!", "metadata"),
    ("$", "a comdat"),
    ("^", "a summary"),
];

struct ModuleParser<'a> {
    parser: Parser<'a>,
    module: Module,
    /// The byte at which each variable starts, and each function.
    starts: [Vec<usize>; 2],
    addresses: BTreeMap<Name, Value>,
    /// The least number that the next symbol with no name may have.
    next_number: u64,
    /// In the order of the module's table of constants.
    constants: Vec<Spelled>,
    /// How many more bytes its integers may take.
    integer_bytes: Cell<usize>,
}

/// A module's text as a plain module.
pub(crate) fn module(text: &str, name: &str, release: Release) -> Result<Module, Error> {
    let place = |offset| {
        let (line, column) = line_and_column(text, offset);
        Place::Text { line, column }
    };
    let located = |error: Located| Error::from(error.1).at(place(error.0));
    let (module, starts) = read(text, name, release).map_err(located)?;
    let checked = Interned::new(&module, release).and_then(|_| crate::module::check_names(&module));
    checked.map(|()| module).map_err(|error| match *error.place() {
        Place::Symbol(index) => error.at(place(starts[index])),
        _ => error,
    })
}

fn read(text: &str, name: &str, release: Release) -> Parsed<(Module, Vec<usize>)> {
    let mut reader = ModuleParser {
        parser: Parser::new(text, DataLayout::new(release), release)?,
        module: Module::default(),
        starts: Default::default(),
        addresses: BTreeMap::new(),
        next_number: 0,
        constants: Vec::new(),
        integer_bytes: Cell::new(INTEGER_BYTES + 4 * text.len()),
    };
    reader.module.source_filename = name.into();
    reader.header()?;
    while reader.parser.lexer.token != Token::End {
        reader.entity()?;
    }
    let mut types = Types::new(release);
    let (ids, _) = resolve::resolve(&reader.parser.tree, &mut types)?;
    reader.finish(&types, &ids)
}

impl ModuleParser<'_> {
    fn string(&mut self) -> Parsed<String> {
        let Token::String(text) = self.parser.lexer.token.clone() else {
            return Err(self.parser.lexer.unexpected("a string in double quotes"));
        };
        self.parser.lexer.advance()?;
        Ok(text)
    }

    fn assigned_string(&mut self) -> Parsed<String> {
        self.parser.expect("`=`")?;
        self.string()
    }

    /// The file's name, the triple and the data layout stand before all else.
    fn header(&mut self) -> Parsed<()> {
        let mut layout_start = 0;
        loop {
            if self.parser.lexer.eat("source_filename")? {
                self.module.source_filename = self.assigned_string()?;
            } else if !self.parser.lexer.eat("target")? {
                break;
            } else if self.parser.lexer.eat("triple")? {
                self.module.triple = self.assigned_string()?;
            } else {
                self.parser.expect("`datalayout`")?;
                layout_start = self.parser.lexer.start;
                self.module.datalayout = self.assigned_string()?;
            }
        }
        let layout = DataLayout::parse(&self.module.datalayout, self.parser.release);
        self.parser.layout = layout.map_err(|why| broken(layout_start, "data-layout", why))?;
        Ok(())
    }

    fn entity(&mut self) -> Parsed<()> {
        match self.parser.lexer.token.clone() {
            Token::Name(name) => self.parser.definition(name),
            Token::Global(name) => self.variable(name),
            Token::Word("declare") => self.function(),
            Token::Word("type") => self.target_fields(),
            Token::Word("target" | "source_filename") => {
                Err(self.parser.lexer.unexpected("`target` and `source_filename` only at the top"))
            }
            _ => Err(self.beyond(BEYOND, "a type, a variable or `declare`")),
        }
    }

    /// The error for the token at hand: that it is not modelled, if it is in `known`.
    fn beyond(&self, known: &[(&str, &'static str)], expected: &'static str) -> Located {
        let lexer = &self.parser.lexer;
        match known.iter().find(|(word, _)| lexer.token == Token::Word(word)) {
            Some((_, what)) => at(lexer.start, ParseErrorKind::NotModelled(what)),
            None => lexer.unexpected(expected),
        }
    }

    /// `type target("name") { layout: type i32, canBeGlobal: i1 true }`, from D150371.
    fn target_fields(&mut self) -> Parsed<()> {
        self.parser.lexer.advance()?;
        let start = self.parser.lexer.start;
        let ty = self.parser.target()?;
        let fields = self.fields()?;
        self.parser.add_root(start, Node::Declared(Declaration { ty, fields }));
        Ok(())
    }

    /// Turns nodes into types, and spelled constants into values.
    fn finish(mut self, types: &Types, ids: &[TypeId]) -> Parsed<(Module, Vec<usize>)> {
        let mut module = std::mem::take(&mut self.module);
        module.symbols_mut().for_each(|symbol| symbol.ty = ids[symbol.ty.index()]);
        let constants = self.constants.iter().map(|spelled| self.constant_of(spelled, types, ids));
        module.constants = constants.collect::<Parsed<_>>()?;
        module.types = types.iter().map(|(_, ty)| ty.clone()).collect();
        for (of, _) in types.iter().filter(|&(id, _)| types.is_declared(id)) {
            let stored = types.stored(of).expect("it was declared with a layout type");
            module.target_infos.push(TargetInfo {
                of,
                layout: stored.layout,
                can_be_global: stored.can_be_global,
                has_zero_init: stored.has_zero_init,
            });
        }
        Ok((module, self.starts.concat()))
    }
}

fn broken(offset: usize, rule: &'static str, message: impl ToString) -> Located {
    at(offset, ParseErrorKind::Module(Error::new(rule, message)))
}

impl From<ParseErrorKind> for Error {
    fn from(kind: ParseErrorKind) -> Self {
        let rule = match kind {
            ParseErrorKind::Module(error) => return error,
            ParseErrorKind::Type(error) => return error.into(),
            ParseErrorKind::Syntax { .. } => "syntax",
            ParseErrorKind::Undefined(_) => "undefined",
            ParseErrorKind::Redefined(_) => "redefined",
            ParseErrorKind::UsedEarly(_) => "used-early",
            ParseErrorKind::Recursive(_) => "recursive",
            ParseErrorKind::NotModelled(_) => "not-modelled",
        };
        Self::new(rule, kind)
    }
}
