//! What a symbol refers to: its initializer, its aliasee, its resolver and its comdat.

use super::context::{Checked, Context, ensure};
use crate::module::{ConstantId, ConstantKind, Global, GlobalKind, Id, Linkage, Slot};
use crate::{Error, Type};

/// For each symbol, how far the search for a circle of aliases has got.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Progress {
    New,
    Open,
    Done,
}

impl<'m> Context<'m> {
    pub(super) fn links(&self, global: &'m Global, aliases: &mut [Progress]) -> Checked {
        ensure!(
            global.comdat.is_none() || !global.is_undefined(),
            "comdat",
            "a declaration cannot be in a comdat"
        );
        ensure!(
            global.comdat.is_none() || global.linkage != Linkage::Common,
            "comdat",
            "a common variable cannot be in a comdat"
        );
        let is_variable = global.kind == GlobalKind::Variable;
        ensure!(
            global.linkage != Linkage::Appending || is_variable,
            "appending",
            "only a variable can be appending"
        );
        let Some(value) = global.value else { return self.signature(global) };
        match global.kind {
            GlobalKind::Variable => self.initializer(global, value),
            GlobalKind::Alias => self.alias(global, value, aliases),
            _ => {
                let resolver = self.module.global_at(self.base(value));
                let is_defined = resolver
                    .is_some_and(|own| own.kind != GlobalKind::Variable && !own.is_declaration());
                ensure!(
                    is_defined,
                    "alias",
                    "its resolver, {}, is no function with a body",
                    self.constant(value)
                );
                Ok(())
            }
        }
        .map_err(|error| self.beside_constant(error, value, global.origin))
    }

    fn signature(&self, function: &Global) -> Checked {
        let Type::Function { result, .. } = self.module.types[function.ty] else { return Ok(()) };
        let is_declared = function.is_declaration();
        ensure!(
            is_declared || !function.is_reserved(),
            "intrinsic-body",
            "an intrinsic cannot have a body"
        );
        ensure!(
            !is_declared || function.personality.is_none(),
            "exception",
            "a declaration cannot have a personality"
        );
        let has =
            |slot, word| self.module.attributes.find(function.attributes, slot, word).is_some();
        ensure!(!has(Slot::Function, "builtin"), "attribute", "only a call can be `builtin`");
        let is_void = result == self.module.common.void;
        ensure!(
            is_void || !(0..2).any(|index| has(Slot::Parameter(index), "sret")),
            "attribute",
            "with `sret` it must return void"
        );
        for (slot, _) in self
            .module
            .attributes
            .list(function.attributes)
            .iter()
            .filter(|_| !function.is_reserved())
        {
            for word in ["immarg", "elementtype"] {
                ensure!(!has(*slot, word), "attribute", "only an intrinsic can have `{word}`");
            }
        }
        Ok(())
    }

    fn initializer(&self, variable: &Global, value: ConstantId) -> Checked {
        let (module, own) = (self.module, &self.module.constants[value]);
        if own.ty != variable.ty {
            let message =
                format!("it is {}, and its initializer is {}", self.a(variable.ty), self.a(own.ty));
            return Err(module.beside_type(Error::new("initializer", message), variable.ty));
        }
        let is_list = matches!(&*variable.name, b"llvm.used" | b"llvm.compiler.used");
        if is_for_linkers(variable) {
            ensure!(variable.linkage == Linkage::Appending, "appending", "it must be appending");
        }
        let is_listing = matches!(own.kind, ConstantKind::Aggregate(_));
        ensure!(!is_list || is_listing, "initializer", "it must list at least one symbol");
        self.no_intrinsic(value)?;
        for &part in own.kind.parts().iter().filter(|_| is_list) {
            let is_named =
                module.global_at(self.base(part)).is_some_and(|global| !global.name.is_empty());
            ensure!(
                is_named,
                "initializer",
                "it must list symbols that have names, and has {}",
                self.constant(part)
            );
        }
        Ok(())
    }

    /// Without the casts and offsets around it.
    fn base(&self, mut id: ConstantId) -> ConstantId {
        while let ConstantKind::Expression(expression) = &self.module.constants[id].kind
            && let Some(&first) = expression.operands.first()
        {
            id = first;
        }
        id
    }

    fn alias(&self, alias: &'m Global, value: ConstantId, progress: &mut [Progress]) -> Checked {
        const RULE: &str = "alias";
        let constants = &self.module.constants;
        let is_linked = !matches!(alias.linkage, Linkage::ExternWeak | Linkage::Common);
        ensure!(is_linked, RULE, "an alias cannot have this linkage");
        let [own, other] = [alias.address, value].map(|id| constants[id].ty);
        ensure!(own == other, RULE, "it is {}, and its aliasee is {}", self.a(own), self.a(other));
        let is_address =
            matches!(constants[value].kind, ConstantKind::Address(_) | ConstantKind::Expression(_));
        ensure!(is_address, RULE, "its aliasee, {}, is no address", self.constant(value));
        let is_elsewhere = |symbol: &Global| symbol.linkage == Linkage::AvailableExternally;
        let direct = self.module.global_at(value);
        if is_elsewhere(alias) {
            ensure!(
                direct.is_some_and(is_elsewhere),
                RULE,
                "it is available_externally, and its aliasee is not"
            );
        } else if let Some(target) = self.module.global_at(self.base(value)) {
            ensure!(!target.is_undefined(), RULE, "its aliasee is only declared");
        }
        ensure!(
            !direct
                .is_some_and(|target| target.kind == GlobalKind::Alias && target.may_be_replaced()),
            RULE,
            "its aliasee is an alias that a linker may replace"
        );
        let (mut path, mut at, mut is_circle) = (Vec::new(), alias.address, false);
        while let ConstantKind::Address(id) = constants[at].kind
            && let Global { kind: GlobalKind::Alias, value: Some(next), .. } =
                self.module.globals[id]
        {
            if progress[id.index()] != Progress::New {
                is_circle = progress[id.index()] == Progress::Open;
                break;
            }
            progress[id.index()] = Progress::Open;
            path.push(id);
            at = self.base(next);
        }
        path.into_iter().for_each(|id| progress[id.index()] = Progress::Done);
        if is_circle { Err(Error::new(RULE, "its aliasees lead in a circle")) } else { Ok(()) }
    }
}

/// Whether it is one of the lists that only LLVM itself reads.
pub(super) fn is_for_linkers(variable: &Global) -> bool {
    matches!(
        &*variable.name,
        b"llvm.used" | b"llvm.compiler.used" | b"llvm.global_ctors" | b"llvm.global_dtors"
    )
}
