//! Constants, and the fields of structured data.

use super::numbers::Number;
use super::spelled::{Form, Spelled};
use super::words::EXPRESSIONS;
use super::{ModuleParser, broken};
use crate::limits::INTEGER_BYTES;
use crate::module::{Constant, ConstantId, Value};
use crate::release::Rule;
use crate::spelling::Sigil;
use crate::structured::Field;
use crate::text::error::{ParseErrorKind, at};
use crate::text::lex::Token;
use crate::text::parse::{Node, Parsed};
use crate::types::deeper;
use crate::{Type, TypeId, Types, structured};

impl ModuleParser<'_> {
    pub(super) fn constant(&mut self, ty: TypeId, depth: usize) -> Parsed<ConstantId> {
        let start = self.parser.lexer.start;
        let depth = deeper(depth).map_err(|error| at(start, error))?;
        let form = match self.parser.lexer.token {
            Token::Word("[") => Form::List("[", self.list("`]`", depth)?),
            Token::Word("{") => Form::List("{", self.list("`}`", depth)?),
            Token::Word("<") if self.parser.lexer.next_is("{") => {
                self.parser.lexer.advance()?;
                let parts = self.list("`}`", depth)?;
                self.parser.expect("`>`")?;
                Form::List("<{", parts)
            }
            Token::Word("<") => Form::List("<", self.list("`>`", depth)?),
            _ => self.scalar()?,
        };
        // LLVM builds a constant as it reads it, and so needs the struct's body by then.
        let takes_opaque = self.parser.release.has(Rule::OpaqueParameters);
        let is_early = |part: &ConstantId| !self.has_body(self.constants[part.index()].ty);
        if !takes_opaque && matches!(&form, Form::List("[", parts) if parts.iter().any(is_early)) {
            return Err(broken(
                start,
                "array-element",
                "a struct must be defined before an array of its values",
            ));
        }
        let form = match form {
            _ if self.has_body(ty) => form,
            // It has no fields as yet, and so all of them are zero.
            Form::List("{", parts) if parts.is_empty() => Form::Plain(Value::Zero),
            Form::Plain(_) if takes_opaque => form,
            _ => {
                return Err(broken(
                    start,
                    "constant-type",
                    "a struct must be defined before a value of it",
                ));
            }
        };
        self.constants.push(Spelled { start, ty, form });
        Ok(ConstantId(self.constants.len() as u32 - 1))
    }

    /// False for a named struct whose definition is still to come.
    fn has_body(&self, ty: TypeId) -> bool {
        match &self.parser.tree.nodes[ty.index()].1 {
            Node::Named(name) => self.parser.tree.definitions.contains_key(name),
            _ => true,
        }
    }

    /// The token at hand opens it.
    fn list(&mut self, close: &'static str, depth: usize) -> Parsed<Vec<ConstantId>> {
        self.parser.lexer.advance()?;
        let mut parts = Vec::new();
        let mut more = self.parser.lexer.token != Token::Word(close.trim_matches('`'));
        while more {
            let ty = self.parser.root_type()?;
            parts.push(self.constant(ty, depth)?);
            more = self.parser.lexer.eat(",")?;
        }
        self.parser.expect(close)?;
        Ok(parts)
    }

    fn scalar(&mut self) -> Parsed<Form> {
        let checks_halves = self.parser.release.has(Rule::CheckedHalfLiterals);
        let lexer = &mut self.parser.lexer;
        let form = match &lexer.token {
            Token::Word("zeroinitializer") => Form::Plain(Value::Zero),
            Token::Word("undef") => Form::Plain(Value::Undef),
            Token::Word("poison") => Form::Plain(Value::Poison),
            Token::Word("null") => Form::Null,
            Token::Word(word @ ("true" | "false")) => Form::Boolean(*word == "true"),
            Token::Global(name) => Form::Address(name.clone()),
            Token::Bytes(bytes) => Form::Plain(Value::String(bytes[..].into())),
            Token::Word(word) if EXPRESSIONS.split(' ').any(|known| known == *word) => {
                return Err(at(lexer.start, ParseErrorKind::NotModelled("a constant expression")));
            }
            _ => match Number::parse(lexer.text_at_hand()) {
                Some(Ok(number)) if number.is_too_wide() && checks_halves => {
                    return Err(lexer.unexpected("a float of at most 16 bits"));
                }
                Some(number) => {
                    Form::Number(number.map_err(|why| broken(lexer.start, "limit", why))?)
                }
                None => return Err(lexer.unexpected("a constant")),
            },
        };
        lexer.advance()?;
        Ok(form)
    }

    /// What only the text can get wrong is checked here, and the rest when the module is interned.
    pub(super) fn constant_of(
        &self,
        spelled: &Spelled,
        types: &Types,
        ids: &[TypeId],
    ) -> Parsed<Constant> {
        let ty = ids[spelled.ty.index()];
        let misfit = |what: &str| {
            let message = format!("{what} is no value of type `{}`", types.brief(ty));
            broken(spelled.start, "constant-type", message)
        };
        let value = match (&spelled.form, &types[ty]) {
            (Form::Plain(_), Type::Opaque(_)) if !types.release().has(Rule::OpaqueParameters) => {
                return Err(misfit("this"));
            }
            (Form::Plain(value), _) => value.clone(),
            (Form::Null, Type::Pointer(_)) => Value::Zero,
            (Form::Null, _) => return Err(misfit("`null`")),
            (&Form::Boolean(truth), Type::Integer(1)) => Value::Bits(vec![truth.into()]),
            (Form::Boolean(_), _) => return Err(misfit("a boolean")),
            (Form::Number(number), ty) => {
                let words = number.bits(ty).map_err(misfit)?;
                self.spend(spelled.start, &words).map(|()| Value::Bits(words))?
            }
            (Form::Address(name), _) => self.addresses.get(name).cloned().ok_or_else(|| {
                at(spelled.start, ParseErrorKind::Undefined(Sigil('@', name).to_string()))
            })?,
            (Form::List("{", parts), Type::Opaque(_)) if parts.is_empty() => Value::Zero,
            (Form::List("[", parts), Type::Array { count: 0, .. }) if parts.is_empty() => {
                // It has no element to take a type from.
                if types.release().has(Rule::EmptyArrayIsPoison) {
                    Value::Poison
                } else {
                    Value::Undef
                }
            }
            (Form::List("[", parts), Type::Array { .. })
            | (Form::List("<", parts), Type::Vector { .. })
            | (Form::List("{", parts), Type::Struct { packed: false, .. })
            | (Form::List("<{", parts), Type::Struct { packed: true, .. }) => {
                Value::Aggregate(parts.clone())
            }
            (Form::List(open, _), _) => return Err(misfit(&format!("a list in `{open}`"))),
        };
        Ok(Constant { ty, value })
    }

    /// `{ key: type T, key: iN value }`, where a comma may follow the last. Types are nodes.
    pub(super) fn fields(&mut self) -> Parsed<Vec<Field>> {
        self.parser.expect("`{`")?;
        let mut fields = Vec::new();
        while !self.parser.lexer.eat("}")? {
            let Token::Word(key) = self.parser.lexer.token else {
                return Err(self.parser.lexer.unexpected("the key of a field"));
            };
            self.parser.lexer.advance()?;
            self.parser.expect("`:`")?;
            let value = match self.parser.lexer.eat("type")? {
                true => structured::Value::Type(self.parser.any_type()?),
                false => self.integer_field()?,
            };
            fields.push(Field { key: key.into(), value });
            if self.parser.lexer.token != Token::Word("}") {
                self.parser.expect("`,`")?;
            }
        }
        Ok(fields)
    }

    fn integer_field(&mut self) -> Parsed<structured::Value> {
        let (start, node) = (self.parser.lexer.start, self.parser.any_type()?);
        let wrong = |why| broken(start, "target-field", why);
        let Node::Type(ty @ Type::Integer(bits @ 1..=crate::bounds::MAX_WIDTH)) =
            &self.parser.tree.nodes[node.index()].1
        else {
            return Err(wrong("a field's value starts with `type`, or with an integer type"));
        };
        let (ty, bits) = (ty.clone(), *bits);
        let mut words = match self.scalar()? {
            Form::Boolean(truth) if bits == 1 => Some(vec![truth.into()]),
            Form::Number(number) => number.bits(&ty).ok(),
            _ => None,
        }
        .ok_or_else(|| wrong("an integer must follow this type"))?;
        words.resize(bits.div_ceil(64) as usize, 0);
        self.spend(start, &words).map(|()| structured::Value::Integer { bits, words })
    }

    fn spend(&self, start: usize, words: &[u64]) -> Parsed<()> {
        let left = self.integer_bytes.get().checked_sub(size_of_val(words));
        left.map(|left| self.integer_bytes.set(left)).ok_or_else(|| {
            let limit = INTEGER_BYTES >> 20;
            broken(start, "limit", format!("the integers up to here take more than {limit} MiB"))
        })
    }
}
