//! What stands at the top level of a text.

use super::state::Parser;
use crate::module::{ConstantKind, Module};
use crate::release::Rule;
use crate::structured::{Field, Value};
use crate::text::error::{Lines, Parsed, at, broken, placed};
use crate::text::lex::Token;
use crate::{Error, Place, Release, Text, Type, target_info, verify};

/// Reads the text that a release prints, and checks its symbols and the types of its operands.
/// [`verify`](crate::verify()) checks the rest. `name` is its `source_filename` unless it gives one.
///
/// Nothing is upgraded, so what only earlier releases print is an error. So is a summary.
pub fn parse(text: &str, name: impl Into<Text>, release: Release) -> Result<Module, Error> {
    let mut module = Module::new(release);
    module.source_filename = name.into();
    Parser::new(text, &mut module).and_then(|mut parser| parser.entities()).map_err(|error| {
        let (line, column) = Lines::new(text).at(error.0);
        Error::from(error.1).near(|| Place::Text { line, column })
    })?;
    verify::basics(&module).map(|()| module)
}

impl Parser<'_> {
    fn entities(&mut self) -> Parsed<()> {
        self.header()?;
        loop {
            let start = self.start();
            match self.lexer().token.clone() {
                Token::End => return self.finish(),
                Token::Name(name) => self.syntax.definition(&mut self.module.types, name).map(drop),
                Token::Global(name) => self.global(name),
                Token::Comdat(name) => self.comdat_definition(name),
                Token::Metadata(name) => self.named_metadata(name),
                Token::Word("!") => self.node_definition(),
                Token::Word("declare" | "define") => self.function(),
                Token::Word("attributes") => self.group_definition(),
                Token::Word("module") => self.assembly(),
                Token::Word("type") => self.target_fields(),
                Token::Word("uselistorder" | "uselistorder_bb") => self.use_list_order(),
                Token::Word("^") => {
                    Err(broken(start, "not-modelled", "a summary for LTO is not modelled"))
                }
                Token::Word("target" | "source_filename") => {
                    Err(self.lexer().unexpected("`target` and `source_filename` only at the top"))
                }
                _ => Err(self
                    .lexer()
                    .unexpected("a type, a global, a function, attributes or metadata")),
            }?;
        }
    }

    fn assigned_string(&mut self) -> Parsed<Text> {
        self.lexer().expect("`=`")?;
        self.lexer().quoted()
    }

    /// The file's name, the triple and the data layout stand before all else.
    fn header(&mut self) -> Parsed<()> {
        let mut layout_start = 0;
        loop {
            if self.lexer().eat("source_filename")? {
                self.module.source_filename = self.assigned_string()?;
            } else if !self.lexer().eat("target")? {
                break;
            } else if self.lexer().eat("triple")? {
                self.module.triple = self.assigned_string()?;
            } else {
                self.lexer().expect("`datalayout`")?;
                layout_start = self.start();
                self.module.data_layout = self.assigned_string()?;
            }
        }
        self.syntax.layout = self.module.layout().map_err(placed(layout_start))?;
        Ok(())
    }

    fn assembly(&mut self) -> Parsed<()> {
        self.lexer().advance()?;
        self.lexer().expect("`asm`")?;
        loop {
            let line = self.lexer().quoted()?;
            let is_line = self.release().has(Rule::AssemblyInLines);
            let all = &mut self.module.assembly.0;
            all.extend(line.0);
            all.extend((is_line || all.last().is_some_and(|&last| last != b'\n')).then_some(b'\n'));
            if !is_line || !matches!(self.lexer().token, Token::String(_)) {
                return Ok(());
            }
        }
    }

    /// `type target("name") { layout: type i32, canBeGlobal: i1 true }`, from D150371. A comma may
    /// follow the last field.
    fn target_fields(&mut self) -> Parsed<()> {
        self.lexer().advance()?;
        let (start, ty, mut fields) =
            (self.start(), self.syntax.target(&mut self.module.types)?, Vec::new());
        self.lexer().expect("`{`")?;
        while !self.lexer().eat("}")? {
            let key =
                if let Token::Label(key) = self.lexer().token { Some(key.into()) } else { None };
            let key = self.lexer().require(key, "the key of a field, and a colon")?;
            let value = if self.lexer().eat("type")? {
                Value::Type(self.ty()?)
            } else {
                self.integer_field()?
            };
            fields.push(Field { key, value });
            if !self.lexer().is("}") {
                self.lexer().expect("`,`")?;
            }
        }
        let stored =
            target_info::stored(&fields, self.module.common.void).map_err(placed(start))?;
        self.module.types.declare(ty, stored).map(drop).map_err(|error| at(start, error))
    }

    fn integer_field(&mut self) -> Parsed<Value> {
        let (start, constant) = (self.start(), self.typed_constant()?);
        let constant = &self.module.constants[constant];
        let (bits, mut words) = match (&self.module.types[constant.ty], &constant.kind) {
            (&Type::Integer(bits), ConstantKind::Zero) => (bits, Vec::new()),
            (&Type::Integer(bits), ConstantKind::Bits(words)) => (bits, words.to_vec()),
            _ => {
                return Err(broken(
                    start,
                    "target-field",
                    "a field's value is `type` and a type, or an integer",
                ));
            }
        };
        words.resize(bits.div_ceil(64) as usize, 0);
        self.spend(start, size_of_val(&words[..])).map(|()| Value::Integer { bits, words })
    }
}
