//! Variables, aliases, ifuncs, and the heads of functions.

use std::fmt;

use super::entity::is_nameless;
use super::printer::{Printer, put};
use crate::module::{
    ConstantKind, DllStorage, Global, GlobalKind, Linkage, Slot, TlsModel, UnnamedAddr, Value,
    Visibility,
};
use crate::records::symbols::{CODE_MODELS, SANITIZERS};
use crate::spelling::{Named, Quoted};
use crate::{Text, Type};

impl<'m> Printer<'m> {
    pub(super) fn global_name(&mut self, global: &Global) -> fmt::Result {
        match self.global_numbers.get(&global.address) {
            _ if self.references.is_some() && is_nameless(global) => self.text("@"),
            Some(number) => put!(self, "@{number}"),
            None => put!(self, "@{}", Named(&global.name)),
        }
    }

    /// A space before each word that is not the default.
    fn leading_words(&mut self, global: &Global) -> fmt::Result {
        let is_said = global.linkage != Linkage::External
            || (global.kind == GlobalKind::Variable && global.value.is_none());
        let words = [
            (is_said, global.linkage.keyword()),
            (global.dso_local && !global.implies_dso_local(), "dso_local"),
            (global.visibility != Visibility::Default, global.visibility.keyword()),
            (global.dll_storage != DllStorage::Default, global.dll_storage.keyword()),
        ];
        words
            .into_iter()
            .filter(|(holds, _)| *holds)
            .try_for_each(|(_, word)| put!(self, " {word}"))
    }

    fn unnamed_addr(&mut self, global: &Global) -> fmt::Result {
        if global.unnamed_addr == UnnamedAddr::None {
            Ok(())
        } else {
            put!(self, " {}", global.unnamed_addr.keyword())
        }
    }

    /// Each that is not empty, after its word.
    fn strings<const N: usize>(&mut self, before: &str, all: [(&str, &Text); N]) -> fmt::Result {
        all.into_iter()
            .filter(|(_, text)| !text.is_empty())
            .try_for_each(|(word, text)| put!(self, "{before}{word} {}", Quoted(text)))
    }

    fn comdat_and_alignment(&mut self, before: &str, global: &Global) -> fmt::Result {
        match global.comdat.map(|id| &self.module.comdats[id].name) {
            Some(name) if *name == global.name && !self.is_alone => put!(self, "{before}comdat"),
            Some(name) => put!(self, "{before}comdat(${})", Named(name)),
            None => Ok(()),
        }?;
        global.alignment.map_or(Ok(()), |align| put!(self, "{before}align {}", align.bytes()))
    }

    /// Anything but a function.
    pub(super) fn global(&mut self, global: &Global) -> fmt::Result {
        self.global_name(global)?;
        self.text(" =")?;
        self.leading_words(global)?;
        match global.thread_local {
            None => Ok(()),
            Some(TlsModel::GeneralDynamic) => self.text(" thread_local"),
            Some(model) => put!(self, " thread_local({})", model.keyword()),
        }?;
        self.unnamed_addr(global)?;
        if global.kind == GlobalKind::Variable {
            self.variable(global)
        } else {
            self.indirect(global)
        }?;
        self.attachments(", ", &global.attachments)?;
        self.group(global.attributes)
    }

    fn variable(&mut self, global: &Global) -> fmt::Result {
        if let space @ 1.. = self.module.address_space(global) {
            put!(self, " addrspace({space})")?;
        }
        self.text_if(global.externally_initialized, " externally_initialized")?;
        self.text(if global.constant { " constant " } else { " global " })?;
        self.ty(global.ty)?;
        if let Some(value) = global.value {
            self.text(" ")?;
            self.constant(value)?;
        }
        self.strings(", ", [("section", &global.section), ("partition", &global.partition)])?;
        if let Some(model) = CODE_MODELS.get(usize::from(global.code_model).wrapping_sub(1)) {
            put!(self, ", code_model \"{model}\"")?;
        }
        for (_, word) in
            SANITIZERS.iter().enumerate().filter(|(bit, _)| global.sanitizers >> bit & 1 == 1)
        {
            put!(self, ", {word}")?;
        }
        self.comdat_and_alignment(", ", global)
    }

    fn indirect(&mut self, global: &Global) -> fmt::Result {
        self.text(if global.kind == GlobalKind::Alias { " alias " } else { " ifunc " })?;
        self.ty(global.ty)?;
        self.text(", ")?;
        match global.value {
            Some(value)
                if matches!(self.module.constants[value].kind, ConstantKind::Expression(_)) =>
            {
                self.constant(value)
            }
            Some(value) => self.typed(Value::Constant(value)),
            None => self.text("<null>"),
        }?;
        self.strings(", ", [("partition", &global.partition)])
    }

    pub(super) fn function(&mut self, function: &'m Global) -> fmt::Result {
        self.enter(function);
        self.number_function(function);
        self.text("\n")?;
        self.head(function)?;
        function.body.as_ref().map_or(Ok(()), |body| self.body(body))?;
        self.function = None;
        self.text("\n")
    }

    pub(super) fn head(&mut self, function: &Global) -> fmt::Result {
        let Type::Function { result, parameters, variadic } = &self.module.types[function.ty]
        else {
            return Ok(());
        };
        self.text(if function.body.is_some() { "define" } else { "declare" })?;
        if function.body.is_none() {
            self.attachments(" ", &function.attachments)?;
        }
        self.leading_words(function)?;
        self.convention(function.convention)?;
        self.attributes(function.attributes, Slot::Result)?;
        self.text(" ")?;
        self.ty(*result)?;
        self.text(" ")?;
        self.global_name(function)?;
        self.text("(")?;
        self.joined((0..).zip(parameters), ", ", |printer, (index, &ty)| {
            printer.ty(ty)?;
            printer.attributes(function.attributes, Slot::Parameter(index))?;
            printer.text_if(function.body.is_some(), " ")?;
            if function.body.is_some() { printer.value(Value::Argument(index)) } else { Ok(()) }
        })?;
        self.text_if(*variadic, if parameters.is_empty() { "..." } else { ", ..." })?;
        self.text(")")?;
        self.trailing_words(function)?;
        if function.body.is_some() { self.attachments(" ", &function.attachments) } else { Ok(()) }
    }

    fn trailing_words(&mut self, function: &Global) -> fmt::Result {
        self.unnamed_addr(function)?;
        self.code_space(self.module.address_space(function))?;
        self.group(function.attributes)?;
        self.strings(" ", [("section", &function.section), ("partition", &function.partition)])?;
        self.comdat_and_alignment(" ", function)?;
        function
            .preferred_alignment
            .map_or(Ok(()), |align| put!(self, " prefalign({})", align.bytes()))?;
        self.strings(" ", [("gc", &function.collector)])?;
        let held = [
            (" prefix ", function.prefix),
            (" prologue ", function.prologue),
            (" personality ", function.personality),
        ];
        held.into_iter().filter_map(|(word, id)| Some((word, id?))).try_for_each(|(word, id)| {
            self.text(word)?;
            self.typed(Value::Constant(id))
        })
    }
}
