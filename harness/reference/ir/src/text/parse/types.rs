//! Types and their definitions.

use foldhash::{HashMap, HashSet};

use super::numbers::number_after_parameter;
use crate::release::Rule;
use crate::spelling::{KEYWORDS, Sigil};
use crate::text::error::{Lines, Located, ParseError, ParseErrorKind, Parsed, at};
use crate::text::lex::{Lexer, Token};
use crate::types::deeper;
use crate::{DataLayout, Name, Position, Type, TypeError, TypeId, Types};

impl Types {
    /// Reads any number of definitions such as `%pair = type { i8, i32 }`, then a type. With no
    /// type after them, the result is the last one defined. Structs that the table already has may
    /// be used by name. After an error the table is as it was.
    ///
    /// Typed pointers such as `i8*` are read as `ptr`. The data layout gives `addrspace("A")` and
    /// its like their numbers.
    pub fn parse(&mut self, text: &str, data_layout: &DataLayout) -> Result<TypeId, ParseError> {
        Ok(self.read(text, data_layout, true)?.expect("there is a definition or a type"))
    }

    /// Reads definitions and nothing else, as they stand at the top of a module.
    pub fn define(&mut self, text: &str, data_layout: &DataLayout) -> Result<(), ParseError> {
        self.read(text, data_layout, false).map(drop)
    }

    fn read(
        &mut self,
        text: &str,
        layout: &DataLayout,
        then_a_type: bool,
    ) -> Result<Option<TypeId>, ParseError> {
        let count = self.iter().len();
        let mut read = || {
            let (mut syntax, mut last) = (Syntax::new(text, layout.clone(), self)?, None);
            while let Token::Name(name) = &syntax.lexer.token
                && syntax.lexer.next_is("=")
            {
                last = Some(syntax.definition(self, name.clone())?);
            }
            if then_a_type && (last.is_none() || syntax.lexer.token != Token::End) {
                last = Some(syntax.any_type(self)?);
            }
            match syntax.lexer.token {
                Token::End => syntax.finish(self).map(|()| last),
                _ if then_a_type => Err(syntax.lexer.unexpected("the end of the type")),
                _ => Err(syntax.lexer.unexpected("a definition such as `%name = type { i8 }`")),
            }
        };
        read().map_err(|error| {
            self.truncate(count);
            let ((line, column), kind) = (Lines::new(text).at(error.0), error.1);
            ParseError { line, column, kind }
        })
    }
}

/// A text, and the names of types in it.
pub(super) struct Syntax<'a> {
    pub(super) lexer: Lexer<'a>,
    pub(super) layout: DataLayout,
    /// How deep the thing at hand is nested.
    pub(super) depth: usize,
    /// The structs that have been named and not yet defined, with the byte of the first use.
    awaited: HashMap<Name, usize>,
    /// Those that have been defined since, with the same.
    completed: Vec<(TypeId, usize)>,
    defined: HashSet<Name>,
    /// The names for types that are no structs.
    aliases: HashMap<Name, TypeId>,
}

fn about(offset: usize, kind: fn(String) -> ParseErrorKind, name: &Name) -> Located {
    at(offset, kind(Sigil('%', name).to_string()))
}

impl<'a> Syntax<'a> {
    pub(super) fn new(text: &'a str, layout: DataLayout, types: &Types) -> Parsed<Self> {
        let (awaited, completed, defined, aliases) = Default::default();
        Ok(Self {
            lexer: Lexer::new(text, types.release())?,
            layout,
            depth: 0,
            awaited,
            completed,
            defined,
            aliases,
        })
    }

    /// Each struct that was named has been defined, and none contains itself.
    pub(super) fn finish(&self, types: &mut Types) -> Parsed<()> {
        if let Some((name, &offset)) = self.awaited.iter().min_by_key(|&(_, offset)| offset) {
            return Err(about(offset, ParseErrorKind::Undefined, name));
        }
        let Some(&(_, first)) = self.completed.first() else { return Ok(()) };
        types.seal().map_err(|error| at(first, error))?;
        match self.completed.iter().rfind(|&&(id, _)| types.is_endless(id)) {
            Some(&(_, offset)) if types.release().has(Rule::RecursiveStructs) => {
                Err(at(offset, ParseErrorKind::NotModelled("a struct that contains itself")))
            }
            Some(&(id, offset)) => Err(at(offset, ParseErrorKind::Recursive(types.brief(id)))),
            None => Ok(()),
        }
    }

    pub(super) fn definition(&mut self, types: &mut Types, name: Name) -> Parsed<TypeId> {
        let start = self.lexer.start;
        self.lexer.advance()?;
        self.lexer.expect("`=`")?;
        self.lexer.expect("`type`")?;
        if self.defined.contains(&name) {
            return Err(about(start, ParseErrorKind::Redefined, &name));
        }
        let ty = if self.lexer.eat("opaque")? {
            Type::Opaque(name.clone())
        } else if self.lexer.is("{") || (self.lexer.is("<") && self.lexer.next_is("{")) {
            self.record(types, Some(name.clone()))?
        } else {
            return self.alias(types, name);
        };
        self.defined.insert(name.clone());
        let (Some(first_use), Some(id)) = (self.awaited.remove(&name), types.named(&name)) else {
            return types.intern(ty).map_err(|error| at(start, error));
        };
        types.validate(&ty).map_err(|error| at(start, error))?;
        types.complete(id, ty);
        self.completed.push((id, first_use));
        Ok(id)
    }

    fn alias(&mut self, types: &mut Types, name: Name) -> Parsed<TypeId> {
        let start = self.lexer.start;
        let id = if self.lexer.is("<") {
            // LLVM reads no suffix after a vector here.
            let vector = self.vector(types)?;
            types.intern(vector).map_err(|error| at(start, error))?
        } else if self.lexer.is("void") && !self.lexer.next_is("(") {
            return Err(self.lexer.unexpected("a type other than void"));
        } else {
            self.any_type(types)?
        };
        if let Some(&first_use) = self.awaited.get(&name) {
            return Err(about(first_use, ParseErrorKind::UsedEarly, &name));
        }
        // LLVM reads a second name for a struct, and forgets it.
        if types[id].name().is_none() {
            self.defined.insert(name.clone());
            self.aliases.insert(name, id);
        }
        Ok(id)
    }

    /// Goes one level down. The caller sets the depth back to what this gives.
    pub(super) fn descend(&mut self) -> Parsed<usize> {
        let deeper = deeper(self.depth).map_err(|error| at(self.lexer.start, error))?;
        Ok(std::mem::replace(&mut self.depth, deeper))
    }

    pub(super) fn any_type(&mut self, types: &mut Types) -> Parsed<TypeId> {
        let (start, is_ptr, outer) = (self.lexer.start, self.lexer.is("ptr"), self.descend()?);
        let mut ty = self.first(types)?;
        if is_ptr && self.lexer.is("*") {
            return Err(self.lexer.unexpected("no `*` after `ptr`"));
        }
        if !is_ptr || self.lexer.is("(") {
            while let Some(whole) = self.suffix(types, ty, start)? {
                ty = types.intern(whole).map_err(|error| at(start, error))?;
            }
        }
        self.depth = outer;
        Ok(ty)
    }

    /// A type without its suffixes.
    fn first(&mut self, types: &mut Types) -> Parsed<TypeId> {
        let start = self.lexer.start;
        let ty = match &self.lexer.token {
            Token::Word("<") if !self.lexer.next_is("{") => self.vector(types)?,
            Token::Word("<" | "{") => self.record(types, None)?,
            Token::Word("[") => {
                self.lexer.advance()?;
                self.elements(types, "`]`")
                    .map(|(count, element)| Type::Array { count, element })?
            }
            Token::Word("target") => self.target(types)?,
            Token::Word("ptr") => {
                self.lexer.advance()?;
                Type::Pointer(self.address_space()?.unwrap_or(0))
            }
            Token::Name(name) => {
                let id =
                    self.aliases.get(name).copied().or_else(|| types.named(name)).unwrap_or_else(
                        || {
                            self.awaited.insert(name.clone(), start);
                            types.simple(Type::Opaque(name.clone()))
                        },
                    );
                return self.lexer.advance().map(|_| id);
            }
            _ => self.lexer.require(one_word(self.lexer.word()), "a type")?,
        };
        types.intern(ty).map_err(|error| at(start, error))
    }

    /// `(parameters)`, `*` or `addrspace(N)*`.
    fn suffix(&mut self, types: &mut Types, before: TypeId, start: usize) -> Parsed<Option<Type>> {
        if self.lexer.eat("(")? {
            let (mut parameters, mut variadic, mut next) = (Vec::new(), false, 0);
            while !variadic && self.lexer.has_item(parameters.is_empty(), "`)`")? {
                variadic = self.lexer.eat("...")?;
                if variadic {
                    self.lexer.expect("`)`")?
                } else {
                    parameters.push(self.any_type(types)?);
                    // LLVM reads these as a function's own, and then refuses only names.
                    let number = match self.lexer.token {
                        Token::Name(Name::Number(number)) => Some(number),
                        _ => None,
                    };
                    let (start, is_first) = (self.lexer.start, parameters.len() == 1);
                    next = number_after_parameter(start, number, is_first, next, types.release())?;
                    self.lexer.take(number)?;
                }
            }
            return Ok(Some(Type::Function { result: before, parameters, variadic }));
        }
        let space = self.address_space()?;
        if space.is_none() && !self.lexer.is("*") {
            return Ok(None);
        }
        self.lexer.expect("`*`")?;
        types.check(before, Position::Pointee).map_err(|error| at(start, error))?;
        Ok(Some(Type::Pointer(space.unwrap_or(0))))
    }

    pub(super) fn address_space(&mut self) -> Parsed<Option<u32>> {
        if !self.lexer.eat("addrspace")? {
            return Ok(None);
        }
        self.lexer.expect("`(`")?;
        let space = if let Token::String(name) = &self.lexer.token {
            let space = self.layout.address_space(&name.lossy());
            self.lexer.require(space, "\"A\", \"G\", \"P\" or a name that the data layout gives")?
        } else {
            self.lexer.number("an address space")?
        };
        self.lexer.expect("`)`").map(|()| Some(space))
    }

    fn vector(&mut self, types: &mut Types) -> Parsed<Type> {
        self.lexer.expect("`<`")?;
        let (start, scalable) = (self.lexer.start, self.lexer.eat("vscale")?);
        if scalable {
            self.lexer.expect("`x`")?;
        }
        let (count, element) = self.elements(types, "`>`")?;
        let count = u32::try_from(count).map_err(|_| at(start, TypeError::VectorCount))?;
        Ok(Type::Vector { count, element, scalable })
    }

    fn elements(&mut self, types: &mut Types, close: &'static str) -> Parsed<(u64, TypeId)> {
        let count = self.lexer.number("a count below 2^64")?;
        self.lexer.expect("`x`")?;
        let element = self.any_type(types)?;
        self.lexer.expect(close).map(|()| (count, element))
    }

    fn record(&mut self, types: &mut Types, name: Option<Name>) -> Parsed<Type> {
        let (packed, mut fields) = (self.lexer.eat("<")?, Vec::new());
        self.lexer.expect("`{`")?;
        while self.lexer.has_item(fields.is_empty(), "`}`")? {
            fields.push(self.any_type(types)?);
        }
        if packed {
            self.lexer.expect("`>`")?;
        }
        Ok(Type::Struct { name, fields, packed })
    }

    pub(super) fn target(&mut self, table: &mut Types) -> Parsed<Type> {
        self.lexer.expect("`target`")?;
        self.lexer.expect("`(`")?;
        let (name, mut types, mut integers) = (self.lexer.quoted()?, Vec::new(), Vec::new());
        while self.lexer.has_item(false, "`)`")? {
            if integers.is_empty() && !matches!(self.lexer.token, Token::Number(_)) {
                types.push(self.any_type(table)?);
            } else {
                integers.push(self.lexer.number("an integer below 2^32")?);
            }
        }
        Ok(Type::Target { name, types, integers })
    }
}

fn one_word(word: &str) -> Option<Type> {
    // A width that is too large for a number is still a width, and is refused as one.
    let width = |letter| {
        let digits = word.strip_prefix(letter).filter(|digits: &&str| !digits.is_empty())?;
        digits.bytes().all(|b| b.is_ascii_digit()).then(|| digits.parse().unwrap_or(u32::MAX))
    };
    (width('i').map(Type::Integer))
        .or_else(|| width('b').map(Type::Byte))
        .or_else(|| KEYWORDS.iter().find(|(name, _)| *name == word).map(|(_, ty)| ty.clone()))
}
