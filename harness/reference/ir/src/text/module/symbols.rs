//! Variables and function declarations.

use super::words::{ATTRIBUTES, CONVENTIONS, NOT_VARIABLES, PROPERTIES};
use super::{ModuleParser, broken};
use crate::module::{
    DllStorage, Function, Linkage, Symbol, TlsModel, UnnamedAddr, Value, Variable, Visibility,
    check_alignment,
};
use crate::release::Rule;
use crate::spelling::Sigil;
use crate::text::error::{ParseErrorKind, at};
use crate::text::lex::Token;
use crate::text::parse::{Node, Parsed};
use crate::{Name, Type};

impl ModuleParser<'_> {
    /// Passes over one of `choices` if it is at hand.
    fn one_of<T: Copy>(&mut self, choices: &[T], word: fn(T) -> &'static str) -> Parsed<Option<T>> {
        let lexer = &mut self.parser.lexer;
        let found =
            choices.iter().copied().find(|&choice| lexer.token == Token::Word(word(choice)));
        found.map(|found| lexer.advance().map(|_| found)).transpose()
    }

    /// The words that both kinds of symbol start with, and whether a linkage is among them.
    fn leading_words(&mut self) -> Parsed<(Symbol, bool)> {
        let mut symbol = Symbol::default();
        let linkage = self.one_of(Linkage::ALL, Linkage::keyword)?;
        symbol.linkage = linkage.unwrap_or_default();
        let preemption = self.one_of(&["dso_local", "dso_preemptable"], |word| word)?;
        symbol.dso_local = preemption == Some("dso_local");
        symbol.visibility = self.one_of(Visibility::ALL, Visibility::keyword)?.unwrap_or_default();
        symbol.dll_storage =
            self.one_of(&DllStorage::ALL[1..], DllStorage::keyword)?.unwrap_or_default();
        Ok((symbol, linkage.is_some()))
    }

    fn unnamed_addr(&mut self) -> Parsed<UnnamedAddr> {
        Ok(self.one_of(&UnnamedAddr::ALL[1..], UnnamedAddr::keyword)?.unwrap_or_default())
    }

    /// The number that is due after `number`, which stands where `next` was due.
    fn number_after(&self, start: usize, sigil: char, number: u32, next: u64) -> Parsed<u64> {
        let (number, may_skip) = (u64::from(number), self.parser.release.has(Rule::SkippedNumbers));
        if number < next || (number > next && !may_skip) {
            return Err(broken(start, "numbering", format!("the next number is {sigil}{next}")));
        }
        Ok(number + 1)
    }

    /// Records whose address `name` is, and gives the symbol's own name.
    fn define(&mut self, start: usize, name: Name, address: Value) -> Parsed<String> {
        if let Name::Number(number) = name {
            self.next_number = self.number_after(start, '@', number, self.next_number)?;
        }
        if self.addresses.insert(name.clone(), address).is_some() {
            return Err(at(start, ParseErrorKind::Redefined(Sigil('@', &name).to_string())));
        }
        Ok(if let Name::Text(text) = name { text } else { String::new() })
    }

    fn refuse_attributes(&self) -> Parsed<()> {
        match self.parser.lexer.token {
            Token::Word(word) if !ATTRIBUTES.split(' ').any(|known| known == word) => Ok(()),
            Token::Word(_) | Token::String(_) => {
                Err(at(self.parser.lexer.start, ParseErrorKind::NotModelled("an attribute")))
            }
            _ => Ok(()),
        }
    }

    /// It is checked at once, since a later one may take its place.
    fn alignment(&mut self) -> Parsed<Option<u64>> {
        let (start, bytes) =
            (self.parser.lexer.start, self.parser.number("an alignment in bytes")?);
        check_alignment(bytes).map_err(|error| at(start, ParseErrorKind::Module(error)))?;
        Ok(Some(bytes))
    }

    pub(super) fn variable(&mut self, name: Name) -> Parsed<()> {
        let start = self.parser.lexer.start;
        self.parser.lexer.advance()?;
        self.parser.expect("`=`")?;
        let (mut symbol, has_linkage) = self.leading_words()?;
        let mut variable = Variable::default();
        if self.parser.lexer.eat("thread_local")? {
            variable.thread_local = Some(TlsModel::GeneralDynamic);
            if self.parser.lexer.eat("(")? {
                let model = self.one_of(&TlsModel::ALL[1..], TlsModel::keyword)?;
                let expected = "`localdynamic`, `initialexec` or `localexec`";
                variable.thread_local =
                    Some(model.ok_or_else(|| self.parser.lexer.unexpected(expected))?);
                self.parser.expect("`)`")?;
            }
        }
        symbol.unnamed_addr = self.unnamed_addr()?;
        symbol.address_space = self.parser.address_space()?.unwrap_or(0);
        variable.externally_initialized = self.parser.lexer.eat("externally_initialized")?;
        let constant = self.one_of(&["constant", "global"], |word| word)?;
        let constant =
            constant.ok_or_else(|| self.beyond(NOT_VARIABLES, "`global` or `constant`"))?;
        variable.constant = constant == "constant";
        symbol.ty = self.parser.root_type()?;
        if !has_linkage || !matches!(symbol.linkage, Linkage::External | Linkage::ExternWeak) {
            variable.initializer = Some(self.constant(symbol.ty, 0)?);
        }
        while self.parser.lexer.eat(",")? {
            if self.parser.lexer.eat("section")? {
                symbol.section = self.string()?;
            } else if self.parser.lexer.eat("align")? {
                symbol.alignment = self.alignment()?;
            } else {
                return Err(self.beyond(PROPERTIES, "`section` or `align`"));
            }
        }
        self.refuse_properties()?;
        symbol.name =
            self.define(start, name, Value::Variable(self.module.variables.len() as u32))?;
        variable.symbol = symbol;
        self.module.variables.push(variable);
        self.starts[0].push(start);
        Ok(())
    }

    fn refuse_properties(&self) -> Parsed<()> {
        match self.beyond(PROPERTIES, "") {
            error if matches!(error.1, ParseErrorKind::NotModelled(_)) => Err(error),
            _ => self.refuse_attributes(),
        }
    }

    fn calling_convention(&mut self) -> Parsed<u32> {
        let (lexer, major) =
            (&mut self.parser.lexer, self.parser.release.major().unwrap_or(u32::MAX));
        let Token::Word(word) = lexer.token else { return Ok(0) };
        if lexer.eat("cc")? {
            return self.parser.number("the number of a calling convention");
        }
        let named = CONVENTIONS.iter().find(|&&(known, _, since)| known == word && major >= since);
        named.map_or(Ok(0), |&(_, number, _)| lexer.advance().map(|_| number))
    }

    pub(super) fn function(&mut self) -> Parsed<()> {
        let start = self.parser.lexer.start;
        self.parser.lexer.advance()?;
        self.refuse_properties()?;
        let (mut symbol, _) = self.leading_words()?;
        let mut function = Function::default();
        function.calling_convention = self.calling_convention()?;
        self.refuse_attributes()?;
        let (type_start, result) = (self.parser.lexer.start, self.parser.any_type()?);
        let Token::Global(name) = self.parser.lexer.token.clone() else {
            return Err(self.parser.lexer.unexpected("the function's name"));
        };
        self.parser.lexer.advance()?;
        let ty = self.signature(result)?;
        symbol.ty = self.parser.add_root(type_start, Node::Type(ty));
        symbol.unnamed_addr = self.unnamed_addr()?;
        let program = self.parser.layout.address_space("P").unwrap_or(0);
        symbol.address_space = self.parser.address_space()?.unwrap_or(program);
        // Before the section, `align` is an attribute. The last of those counts, even over the
        // alignment after the section.
        while self.parser.lexer.eat("align")? {
            let is_enclosed = self.parser.lexer.eat("(")?;
            symbol.alignment = self.alignment()?;
            if is_enclosed {
                self.parser.expect("`)`")?;
            }
        }
        if self.parser.lexer.eat("section")? {
            symbol.section = self.string()?;
            if self.parser.lexer.eat("align")? {
                symbol.alignment = symbol.alignment.or(self.alignment()?);
            }
        }
        self.refuse_properties()?;
        symbol.name =
            self.define(start, name, Value::Function(self.module.functions.len() as u32))?;
        function.symbol = symbol;
        self.module.functions.push(function);
        self.starts[1].push(start);
        Ok(())
    }

    /// A file keeps no names for the parameters of a declaration.
    fn signature(&mut self, result: crate::TypeId) -> Parsed<Type> {
        self.parser.expect("`(`")?;
        let (mut parameters, mut variadic) = (Vec::new(), false);
        let (mut names, mut next_number) = (std::collections::BTreeSet::new(), 0);
        let mut more = self.parser.lexer.token != Token::Word(")");
        while more {
            variadic = self.parser.lexer.eat("...")?;
            if variadic {
                break;
            }
            parameters.push(self.parser.any_type()?);
            self.refuse_attributes()?;
            let lexer = &mut self.parser.lexer;
            match &lexer.token {
                Token::Name(Name::Text(name)) if !names.insert(name.clone()) => {
                    return Err(lexer.unexpected("a name that no earlier parameter has"));
                }
                Token::Name(Name::Text(_)) => drop(lexer.advance()?),
                &Token::Name(Name::Number(number)) => {
                    let start = lexer.start;
                    lexer.advance()?;
                    next_number = self.number_after(start, '%', number, next_number)?;
                }
                _ if parameters.len() == 1
                    && self.parser.release.has(Rule::FirstParameterUncounted) => {}
                _ => next_number += 1,
            }
            more = self.parser.lexer.eat(",")?;
        }
        self.parser.expect("`)`")?;
        Ok(Type::Function { result, parameters, variadic })
    }
}
