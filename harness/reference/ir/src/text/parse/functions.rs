//! The head of a function.

use foldhash::HashSet;

use super::locals::Locals;
use super::numbers::number_after_parameter;
use super::state::{Grouped, Parser};
use crate::module::{Align, AttributeSetId, GlobalId, GlobalKind, Slot};
use crate::records::context::{CONVENTIONS, MAX_CONVENTION};
use crate::records::symbols::{FUNCTION, Field};
use crate::text::error::{Parsed, broken, placed};
use crate::text::lex::Token;
use crate::{Name, Type, TypeId};

#[derive(Default)]
struct Parameters {
    types: Vec<TypeId>,
    names: Vec<Name>,
    variadic: bool,
    next_number: u64,
}

impl Parser<'_> {
    pub(super) fn convention(&mut self) -> Parsed<u16> {
        let (start, release, word) = (self.start(), self.release(), self.lexer().word());
        let number = if self.lexer().eat("cc")? {
            self.lexer().number("the number of a calling convention")?
        } else if let Some(number) =
            word.strip_prefix("cc").and_then(|digits| digits.parse::<u32>().ok())
        {
            self.lexer().advance().map(|_| number)?
        } else {
            let mut own = CONVENTIONS.iter().filter(|(_, _, majors)| release.within(majors));
            let is_named = |spelled: &str| {
                spelled
                    .strip_prefix(word)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with(['(', ' ']))
            };
            let Some(&(number, spelled, _)) = own.clone().find(|(_, spelled, _)| is_named(spelled))
            else {
                return Ok(0);
            };
            self.lexer().advance()?;
            if !spelled.ends_with(')') {
                return Ok(number);
            }
            let width = if self.lexer().is("(") {
                self.lexer().enclosed_number("a width")?
            } else {
                128_u32
            };
            own.find(|(_, spelled, _)| *spelled == format!("{word}({width})"))
                .map_or(u32::MAX, |row| row.0.into())
        };
        let number = u16::try_from(number).ok().filter(|&number| number <= MAX_CONVENTION);
        number.ok_or_else(|| {
            broken(
                start,
                "convention",
                format!("a calling convention must be at most {MAX_CONVENTION}"),
            )
        })
    }

    pub(super) fn function(&mut self) -> Parsed<()> {
        let place = (self.start(), self.origin());
        let is_defined = self.lexer().advance()? == Token::Word("define");
        let attachments = if is_defined { Vec::new() } else { self.attachments()? };
        let (words, convention, mut sets) =
            (self.leading_words(place)?, self.convention()?, Vec::new());
        self.attributes_of(Slot::Result, &mut sets)?;
        let (type_start, result) = (self.start(), self.ty()?);
        let name =
            if let Token::Global(name) = &self.lexer().token { Some(name.clone()) } else { None };
        let name = self.lexer().require(name, "the function's name")?;
        let Parameters { types, names, variadic, .. } = self.parameters(&mut sets)?;
        let ty = self
            .intern(Type::Function { result, parameters: types.clone(), variadic }, type_start)?;
        let (unnamed_addr, pointer) = (self.unnamed_addr()?, self.code_pointer()?);

        let id = self.define_global(GlobalKind::Function, &name, [ty, pointer], &words)?;
        let global = self.own(id);
        (global.convention, global.unnamed_addr, global.attachments) =
            (convention, unnamed_addr, attachments);
        let mut attributes =
            Grouped { others: self.module.attributes.add_list(sets), ..Grouped::default() };
        self.function_attributes(&mut attributes)?;
        self.use_groups(id, None, attributes);
        self.trailing_words(id)?;
        if !is_defined {
            return Ok(());
        }
        self.own(id).attachments = self.attachments()?;
        let mut locals = Locals::new(id);
        for ((index, mut name), ty) in (0..).zip(names).zip(types) {
            if let Name::Number(number) = &mut name {
                *number = locals.next_number.max((*number).into()) as u32;
                locals.next_number = u64::from(*number) + 1;
            }
            locals.add_argument(index, name, ty);
        }
        self.body(locals)
    }

    fn trailing_words(&mut self, id: GlobalId) -> Parsed<()> {
        if self.lexer().eat("section")? {
            self.own(id).section = self.lexer().quoted()?;
        }
        if self.lexer().eat("partition")? {
            self.own(id).partition = self.lexer().quoted()?;
        }
        self.comdat(id)?;
        if self.lexer().eat("align")? {
            self.own(id).alignment = self.alignment()?;
        }
        let (start, release) = (self.start(), self.release());
        let has_preferred = FUNCTION
            .fields()
            .any(|(field, first)| field == Field::PreferredAlignment && release.reaches(first));
        if has_preferred && self.lexer().eat("prefalign")? {
            let bytes = self.lexer().enclosed_number("an alignment in bytes")?;
            self.own(id).preferred_alignment = Some(Align::new(bytes).map_err(placed(start))?);
        }
        if self.lexer().eat("gc")? {
            self.own(id).collector = self.lexer().quoted()?;
        }
        let mut constant =
            |word| self.lexer().eat(word)?.then(|| self.typed_constant()).transpose();
        let (prefix, prologue, personality) =
            (constant("prefix")?, constant("prologue")?, constant("personality")?);
        let global = self.own(id);
        (global.prefix, global.prologue, global.personality) = (prefix, prologue, personality);
        Ok(())
    }

    fn parameters(&mut self, sets: &mut Vec<(Slot, AttributeSetId)>) -> Parsed<Parameters> {
        let (mut all, mut taken, release) =
            (Parameters::default(), HashSet::default(), self.release());
        self.lexer().expect("`(`")?;
        while self.lexer().has_item(all.types.is_empty(), "`)`")? {
            all.variadic = self.lexer().eat("...")?;
            if all.variadic {
                return self.lexer().expect("`)`").map(|()| all);
            }
            all.types.push(self.ty()?);
            self.attributes_of(Slot::Parameter(all.names.len() as u32), sets)?;
            let (start, lexer) = (self.start(), self.lexer());
            let given =
                if let Token::Name(name) = &lexer.token { Some(name.clone()) } else { None };
            let name = given.clone().unwrap_or(Name::Number(all.next_number as u32));
            match &name {
                Name::Text(text) if !taken.insert(text.clone()) => {
                    return Err(lexer.unexpected("a name that no earlier parameter has"));
                }
                Name::Text(_) => {}
                &Name::Number(number) => {
                    let (number, is_first) =
                        (given.is_some().then_some(number), all.names.is_empty());
                    all.next_number =
                        number_after_parameter(start, number, is_first, all.next_number, release)?
                }
            }
            lexer.take(given)?;
            all.names.push(name);
        }
        Ok(all)
    }
}
