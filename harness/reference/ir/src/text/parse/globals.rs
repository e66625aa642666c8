//! Variables, aliases, ifuncs and comdats, and the words that functions share with them.

use super::numbers::number_after;
use super::state::{Grouped, Parser};
use crate::module::{
    Align, Comdat, ComdatId, DllStorage, Global, GlobalId, GlobalKind, Linkage, Opcode, Origin,
    TlsModel, UnnamedAddr, Visibility,
};
use crate::records::symbols::{CODE_MODELS, Field, SANITIZERS, SELECTIONS, VARIABLE};
use crate::release::Rule;
use crate::spelling::Sigil;
use crate::text::error::{ParseErrorKind, Parsed, at, broken, placed};
use crate::text::lex::Token;
use crate::{Name, Text, Type, TypeId};

/// The words that every global starts with.
pub(super) struct Leading {
    pub(super) start: usize,
    origin: Origin,
    linkage: Option<Linkage>,
    dso_local: bool,
    visibility: Visibility,
    dll_storage: DllStorage,
}

impl Parser<'_> {
    fn keyword<T: Copy>(
        &mut self,
        choices: &[T],
        word: fn(T) -> &'static str,
    ) -> Parsed<Option<T>> {
        let lexer = self.lexer();
        lexer.take(choices.iter().copied().find(|&choice| lexer.is(word(choice))))
    }

    pub(super) fn leading_words(&mut self, (start, origin): (usize, Origin)) -> Parsed<Leading> {
        Ok(Leading {
            start,
            origin,
            linkage: self.keyword(Linkage::ALL, Linkage::keyword)?,
            dso_local: self.lexer().one_of(&["dso_local", "dso_preemptable"])? == Some(0),
            visibility: self.keyword(Visibility::ALL, Visibility::keyword)?.unwrap_or_default(),
            dll_storage: self
                .keyword(&DllStorage::ALL[1..], DllStorage::keyword)?
                .unwrap_or_default(),
        })
    }

    pub(super) fn unnamed_addr(&mut self) -> Parsed<UnnamedAddr> {
        Ok(self.keyword(&UnnamedAddr::ALL[1..], UnnamedAddr::keyword)?.unwrap_or_default())
    }

    pub(super) fn alignment(&mut self) -> Parsed<Option<Align>> {
        let (start, bytes) = (self.start(), self.lexer().number("an alignment in bytes")?);
        Align::new(bytes).map(Some).map_err(placed(start))
    }

    pub(super) fn own(&mut self, id: GlobalId) -> &mut Global {
        &mut self.module.globals[id]
    }

    /// The global with this name, whose address has type `pointer`. It may be defined later.
    pub(super) fn global_named(
        &mut self,
        name: &Name,
        pointer: TypeId,
        start: usize,
    ) -> Parsed<GlobalId> {
        let module = &mut *self.module;
        let known = self.names.globals.get(name).map(|&(id, _)| id);
        let own = known.map(|id| module.constants[module.globals[id].address].ty);
        if own.is_some_and(|own| own != pointer)
            || !matches!(module.types[pointer], Type::Pointer(_))
        {
            let own = own.map_or(String::new(), |own| format!(" `{}`", module.types.brief(own)));
            return Err(placed(start)(module.misfit(&format!("an address{own}"), pointer)));
        }
        Ok(known.unwrap_or_else(|| {
            let text = if let Name::Text(text) = name { text.clone() } else { Text::default() };
            let id = module.reserve_global(GlobalKind::Variable, text, module.common.void, pointer);
            self.names.globals.insert(name.clone(), (id, Some(start)));
            id
        }))
    }

    pub(super) fn define_global(
        &mut self,
        kind: GlobalKind,
        name: &Name,
        [ty, pointer]: [TypeId; 2],
        words: &Leading,
    ) -> Parsed<GlobalId> {
        let start = words.start;
        if let Name::Number(number) = *name {
            self.names.next_number =
                number_after(start, '@', number, self.names.next_number, self.release())?;
        }
        if let Some((_, None)) = self.names.globals.get(name) {
            return Err(at(start, ParseErrorKind::Redefined(Sigil('@', name).to_string())));
        }
        let id = self.global_named(name, pointer, start)?;
        self.names.globals.insert(name.clone(), (id, None));
        self.module.order.push(id);
        let global = self.own(id);
        (global.kind, global.ty, global.origin) = (kind, ty, words.origin);
        (global.linkage, global.dso_local) = (words.linkage.unwrap_or_default(), words.dso_local);
        (global.visibility, global.dll_storage) = (words.visibility, words.dll_storage);
        Ok(id)
    }

    pub(super) fn global(&mut self, name: Name) -> Parsed<()> {
        let place = (self.start(), self.origin());
        self.lexer().advance()?;
        self.lexer().expect("`=`")?;
        let (words, thread_local) = (self.leading_words(place)?, self.thread_local()?);
        let unnamed_addr = self.unnamed_addr()?;
        let id = match self.lexer().one_of(&["alias", "ifunc"])? {
            Some(which) => {
                self.indirect([GlobalKind::Alias, GlobalKind::IFunc][which], &name, &words)?
            }
            None => self.variable(&name, &words)?,
        };
        (self.own(id).thread_local, self.own(id).unnamed_addr) = (thread_local, unnamed_addr);
        while self.lexer().eat(",")? {
            self.property(id)?;
        }
        if self.own(id).kind == GlobalKind::Variable {
            let mut attributes = Grouped::default();
            self.function_attributes(&mut attributes)?;
            self.use_groups(id, None, attributes);
        }
        Ok(())
    }

    fn thread_local(&mut self) -> Parsed<Option<TlsModel>> {
        if !self.lexer().eat("thread_local")? {
            return Ok(None);
        } else if !self.lexer().eat("(")? {
            return Ok(Some(TlsModel::GeneralDynamic));
        }
        let model = self.keyword(&TlsModel::ALL[1..], TlsModel::keyword)?;
        let model = model.ok_or_else(|| {
            self.lexer().unexpected("`localdynamic`, `initialexec` or `localexec`")
        })?;
        self.lexer().expect("`)`").map(|()| Some(model))
    }

    fn variable(&mut self, name: &Name, words: &Leading) -> Parsed<GlobalId> {
        let space = self.syntax.address_space()?.unwrap_or(0);
        let is_external = self.lexer().eat("externally_initialized")?;
        let which = self.lexer().one_of(&["global", "constant"])?;
        let which = which.ok_or_else(|| self.lexer().unexpected("`global` or `constant`"))?;
        let (ty, pointer) = (self.ty()?, self.intern(Type::Pointer(space), words.start)?);
        let has_value = !matches!(words.linkage, Some(Linkage::External | Linkage::ExternWeak));
        let value = has_value.then(|| self.constant(ty)).transpose()?;
        let id = self.define_global(GlobalKind::Variable, name, [ty, pointer], words)?;
        let global = self.own(id);
        (global.value, global.constant, global.externally_initialized) =
            (value, which == 1, is_external);
        Ok(id)
    }

    /// An alias or an ifunc. An expression stands there without its type.
    fn indirect(&mut self, kind: GlobalKind, name: &Name, words: &Leading) -> Parsed<GlobalId> {
        let ty = self.ty()?;
        self.lexer().expect("`,`")?;
        let value = match Opcode::named(self.lexer().word()) {
            Some(opcode) => self.expression(opcode)?,
            None => self.typed_constant()?,
        };
        let id = self.define_global(kind, name, [ty, self.module.constants[value].ty], words)?;
        self.own(id).value = Some(value);
        Ok(id)
    }

    /// What follows a comma.
    fn property(&mut self, id: GlobalId) -> Parsed<()> {
        let (start, kind, release) = (self.start(), self.own(id).kind, self.release());
        let takes_metadata = kind == GlobalKind::Variable
            || (kind == GlobalKind::IFunc && release.has(Rule::IFuncAttachments));
        let has_model = VARIABLE
            .fields()
            .any(|(field, first)| field == Field::CodeModel && release.reaches(first));
        if self.lexer().eat("partition")? {
            self.own(id).partition = self.lexer().quoted()?;
        } else if takes_metadata && matches!(self.lexer().token, Token::Metadata(_)) {
            let attachment = self.attachment()?;
            self.own(id).attachments.push(attachment);
        } else if kind != GlobalKind::Variable {
            return Err(self.lexer().unexpected("`partition`"));
        } else if self.lexer().eat("section")? {
            self.own(id).section = self.lexer().quoted()?;
        } else if self.lexer().eat("align")? {
            self.own(id).alignment = self.alignment()?;
        } else if let Some(bit) = self.lexer().one_of(&SANITIZERS)? {
            self.own(id).sanitizers |= 1 << bit;
        } else if has_model && self.lexer().eat("code_model")? {
            let model = self.lexer().quoted()?;
            let index = CODE_MODELS.iter().position(|&own| model == own);
            self.own(id).code_model =
                index.ok_or_else(|| broken(start, "syntax", "there is no such code model"))? as u8
                    + 1;
        } else if !self.comdat(id)? {
            return Err(self
                .lexer()
                .unexpected("`section`, `align` or another property of a variable"));
        }
        Ok(())
    }

    /// `comdat`, for that of the global's own name, or `comdat($name)`.
    pub(super) fn comdat(&mut self, id: GlobalId) -> Parsed<bool> {
        let start = self.start();
        if !self.lexer().eat("comdat")? {
            return Ok(false);
        }
        let mut name = self.own(id).name.clone();
        if name.is_empty() || self.lexer().is("(") {
            self.lexer().expect("`(`")?;
            let given = if let Token::Comdat(name) = &self.lexer().token {
                Some(name.clone())
            } else {
                None
            };
            name = self.lexer().require(given, "the name of a comdat")?;
            self.lexer().expect("`)`")?;
        }
        self.own(id).comdat = Some(self.comdat_named(name, start).0);
        Ok(true)
    }

    fn comdat_named(&mut self, name: Text, start: usize) -> &mut (ComdatId, Option<usize>) {
        let comdats = &mut self.module.comdats;
        let new =
            |name: &Text| (comdats.push(Comdat { name: name.clone(), selection: 1 }), Some(start));
        self.names.comdats.entry(name).or_insert_with_key(new)
    }

    pub(super) fn comdat_definition(&mut self, name: Text) -> Parsed<()> {
        let start = self.start();
        self.lexer().advance()?;
        self.lexer().expect("`=`")?;
        self.lexer().expect("`comdat`")?;
        let selection = self
            .lexer()
            .one_of(&SELECTIONS)?
            .ok_or_else(|| self.lexer().unexpected("a kind of comdat, such as `any`"))?;
        let (id, awaited) = self.comdat_named(name.clone(), start);
        let id = *id;
        awaited.take().ok_or_else(|| {
            at(start, ParseErrorKind::Redefined(Sigil('$', &Name::Text(name)).to_string()))
        })?;
        self.module.comdats[id].selection = selection as u8 + 1;
        Ok(())
    }
}
