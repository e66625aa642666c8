//! From tokens to a tree. Names are looked up afterwards, since a struct may be used before its
//! definition.

use std::collections::BTreeMap;

use super::error::{Located, ParseErrorKind, at};
use super::lex::{Lexer, Token};
use crate::spelling::{KEYWORDS, Sigil};
use crate::structured::Field;
use crate::types::deeper;
use crate::{DataLayout, Name, Release, Type, TypeError, TypeId};

/// Here a [`TypeId`] is the index of a node.
pub(super) enum Node {
    Type(Type),
    Named(Name),
    /// `pointee*`, and its address space.
    PointerTo(TypeId, u32),
    Declared(Declaration),
}

/// A target extension type, and the fields that a module gives it.
pub(super) struct Declaration {
    pub(super) ty: Type,
    pub(super) fields: Vec<Field>,
}

#[derive(Default)]
pub(super) struct Tree {
    /// Each node after its parts, with the byte at which it starts.
    pub(super) nodes: Vec<(usize, Node)>,
    pub(super) definitions: BTreeMap<Name, TypeId>,
    /// The types that are no part of another, in order.
    pub(super) roots: Vec<TypeId>,
}

impl Tree {
    /// Whether a definition is that of an identified struct, not a name for some other type.
    pub(super) fn is_struct(&self, definition: TypeId) -> bool {
        matches!(&self.nodes[definition.index()].1, Node::Type(ty) if ty.name().is_some())
    }
}

pub(super) fn tree(
    text: &str,
    layout: &DataLayout,
    release: Release,
    then_a_type: bool,
) -> Result<Tree, Located> {
    let mut parser = Parser::new(text, layout.clone(), release)?;
    while let Token::Name(name) = &parser.lexer.token
        && parser.lexer.next_is("=")
    {
        parser.definition(name.clone())?;
    }
    if then_a_type && (parser.tree.roots.is_empty() || parser.lexer.token != Token::End) {
        parser.root_type()?;
    }
    match parser.lexer.token {
        Token::End => Ok(parser.tree),
        _ if then_a_type => Err(parser.lexer.unexpected("the end of the type")),
        _ => Err(parser.lexer.unexpected("a definition such as `%name = type { i8 }`")),
    }
}

pub(super) struct Parser<'a> {
    pub(super) lexer: Lexer<'a>,
    pub(super) layout: DataLayout,
    pub(super) release: Release,
    pub(super) tree: Tree,
    depth: usize,
}

pub(super) type Parsed<T> = Result<T, Located>;

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str, layout: DataLayout, release: Release) -> Parsed<Self> {
        let lexer = Lexer::new(text, release)?;
        Ok(Self { lexer, layout, release, tree: Tree::default(), depth: 0 })
    }

    pub(super) fn add_root(&mut self, start: usize, node: Node) -> TypeId {
        let root = self.add(start, node);
        self.tree.roots.push(root);
        root
    }

    pub(super) fn root_type(&mut self) -> Parsed<TypeId> {
        self.any_type().inspect(|&root| self.tree.roots.push(root))
    }

    fn add(&mut self, start: usize, node: Node) -> TypeId {
        self.tree.nodes.push((start, node));
        TypeId(self.tree.nodes.len() as u32 - 1)
    }

    /// `quoted` is the word between backticks, as an error shows it.
    pub(super) fn expect(&mut self, quoted: &'static str) -> Parsed<()> {
        match self.lexer.eat(quoted.trim_matches('`'))? {
            true => Ok(()),
            false => Err(self.lexer.unexpected(quoted)),
        }
    }

    pub(super) fn number<N: TryFrom<u128>>(&mut self, expected: &'static str) -> Parsed<N> {
        let number = match self.lexer.token {
            Token::Number(number) => N::try_from(number).ok(),
            _ => None,
        };
        let number = number.ok_or_else(|| self.lexer.unexpected(expected))?;
        self.lexer.advance()?;
        Ok(number)
    }

    pub(super) fn definition(&mut self, name: Name) -> Parsed<()> {
        let start = self.lexer.start;
        self.lexer.advance()?;
        self.expect("`=`")?;
        self.expect("`type`")?;
        if self.tree.definitions.contains_key(&name) {
            return Err(at(start, ParseErrorKind::Redefined(Sigil('%', &name).to_string())));
        }
        let packed = self.lexer.token == Token::Word("<") && self.lexer.next_is("{");
        let node = if self.lexer.eat("opaque")? {
            self.add(start, Node::Type(Type::Opaque(name.clone())))
        } else if packed || self.lexer.token == Token::Word("{") {
            let record = self.record(Some(name.clone()))?;
            self.add(start, Node::Type(record))
        } else if self.lexer.token == Token::Word("<") {
            // LLVM reads no suffix after a vector here.
            let vector = self.vector()?;
            self.add(start, Node::Type(vector))
        } else if self.lexer.token == Token::Word("void") && !self.lexer.next_is("(") {
            return Err(self.lexer.unexpected("a type other than void"));
        } else {
            self.any_type()?
        };
        // LLVM reads a second name for a struct, and forgets it.
        let is_forgotten = matches!(&self.tree.nodes[node.index()].1, Node::Named(other)
            if self.tree.definitions.get(other).is_none_or(|&other| self.tree.is_struct(other)));
        if !is_forgotten {
            self.tree.definitions.insert(name, node);
        }
        self.tree.roots.push(node);
        Ok(())
    }

    pub(super) fn any_type(&mut self) -> Parsed<TypeId> {
        let (start, outer) = (self.lexer.start, self.depth);
        self.depth = deeper(outer).map_err(|error| at(start, error))?;
        let is_ptr = self.lexer.token == Token::Word("ptr");
        let first = self.first()?;
        let mut ty = self.add(start, first);
        if is_ptr && self.lexer.token == Token::Word("*") {
            return Err(self.lexer.unexpected("no `*` after `ptr`"));
        }
        if !is_ptr || self.lexer.token == Token::Word("(") {
            while let Some(node) = self.suffix(ty)? {
                ty = self.add(start, node);
            }
        }
        self.depth = outer;
        Ok(ty)
    }

    /// A type without its suffixes.
    fn first(&mut self) -> Parsed<Node> {
        Ok(Node::Type(match &self.lexer.token {
            Token::Word("<") if !self.lexer.next_is("{") => self.vector()?,
            Token::Word("<" | "{") => self.record(None)?,
            Token::Word("[") => self.array()?,
            Token::Word("target") => self.target()?,
            Token::Word("ptr") => {
                self.lexer.advance()?;
                Type::Pointer(self.address_space()?.unwrap_or(0))
            }
            token => {
                let node = match token {
                    Token::Word(word) => one_word(word).map(Node::Type),
                    Token::Name(name) => Some(Node::Named(name.clone())),
                    _ => None,
                };
                let node = node.ok_or_else(|| self.lexer.unexpected("a type"))?;
                self.lexer.advance()?;
                return Ok(node);
            }
        }))
    }

    /// `(parameters)`, `*` or `addrspace(N)*`.
    fn suffix(&mut self, before: TypeId) -> Parsed<Option<Node>> {
        if self.lexer.eat("(")? {
            return Ok(Some(Node::Type(self.function(before)?)));
        }
        let space = self.address_space()?;
        if space.is_none() && self.lexer.token != Token::Word("*") {
            return Ok(None);
        }
        self.expect("`*`")?;
        Ok(Some(Node::PointerTo(before, space.unwrap_or(0))))
    }

    pub(super) fn address_space(&mut self) -> Parsed<Option<u32>> {
        if !self.lexer.eat("addrspace")? {
            return Ok(None);
        }
        self.expect("`(`")?;
        let space = if let Token::String(name) = &self.lexer.token {
            let expected = "\"A\", \"G\", \"P\" or a name that the data layout gives";
            let space = self.layout.address_space(name);
            let space = space.ok_or_else(|| self.lexer.unexpected(expected))?;
            self.lexer.advance()?;
            space
        } else {
            self.number("an address space")?
        };
        self.expect("`)`")?;
        Ok(Some(space))
    }

    fn vector(&mut self) -> Parsed<Type> {
        self.expect("`<`")?;
        let (start, scalable) = (self.lexer.start, self.lexer.eat("vscale")?);
        if scalable {
            self.expect("`x`")?;
        }
        let (count, element) = self.elements("`>`")?;
        let count = u32::try_from(count).map_err(|_| at(start, TypeError::VectorCount))?;
        Ok(Type::Vector { count, element, scalable })
    }

    fn array(&mut self) -> Parsed<Type> {
        self.expect("`[`")?;
        let (count, element) = self.elements("`]`")?;
        Ok(Type::Array { count, element })
    }

    fn elements(&mut self, close: &'static str) -> Parsed<(u64, TypeId)> {
        let count = self.number("a count below 2^64")?;
        self.expect("`x`")?;
        let element = self.any_type()?;
        self.expect(close)?;
        Ok((count, element))
    }

    fn record(&mut self, name: Option<Name>) -> Parsed<Type> {
        let packed = self.lexer.eat("<")?;
        self.expect("`{`")?;
        let mut fields = Vec::new();
        let mut more = self.lexer.token != Token::Word("}");
        while more {
            fields.push(self.any_type()?);
            more = self.lexer.eat(",")?;
        }
        self.expect("`}`")?;
        if packed {
            self.expect("`>`")?;
        }
        Ok(Type::Struct { name, fields, packed })
    }

    fn function(&mut self, result: TypeId) -> Parsed<Type> {
        let (mut parameters, mut variadic) = (Vec::new(), false);
        let mut more = self.lexer.token != Token::Word(")");
        while more {
            variadic = self.lexer.eat("...")?;
            if !variadic {
                parameters.push(self.any_type()?);
            }
            more = !variadic && self.lexer.eat(",")?;
        }
        self.expect("`)`")?;
        Ok(Type::Function { result, parameters, variadic })
    }

    pub(super) fn target(&mut self) -> Parsed<Type> {
        self.expect("`target`")?;
        self.expect("`(`")?;
        let Token::String(name) = self.lexer.token.clone() else {
            return Err(self.lexer.unexpected("a name in double quotes"));
        };
        self.lexer.advance()?;
        let (mut types, mut integers) = (Vec::new(), Vec::new());
        while self.lexer.eat(",")? {
            if integers.is_empty() && !matches!(self.lexer.token, Token::Number(_)) {
                types.push(self.any_type()?);
            } else {
                integers.push(self.number("an integer below 2^32")?);
            }
        }
        self.expect("`)`")?;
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
