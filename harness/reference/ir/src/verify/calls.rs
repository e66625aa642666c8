//! Calls: their callees, attributes and bundles, and what only an intrinsic may take.

use foldhash::HashSet;

use super::context::{Checked, Scope, Site, ensure};
use super::links::is_for_linkers;
use crate::module::{
    AttributesId, Bundle, ConstantKind, Flags, Global, GlobalKind, Opcode, Payload, Slot, Value,
};
use crate::release::Rule;
use crate::{Error, Type, TypeId};

const RULE: &str = "call";

/// The lists of attributes that need not be checked again.
#[derive(Default)]
pub(super) struct Suited {
    /// For a type of function.
    pub(super) types: HashSet<(AttributesId, TypeId)>,
    /// For a tail call, or its caller, with one of the [`TAIL_CONVENTIONS`].
    tails: HashSet<AttributesId>,
}

/// A call has at most one bundle with each of these tags.
#[rustfmt::skip]
const SINGLE_BUNDLES: [&str; 9] = [
    "deopt", "funclet", "gc-transition", "cfguardtarget", "preallocated", "gc-live",
    "clang.arc.attachedcall", "ptrauth", "kcfi",
];

/// The attributes that say how a parameter is passed.
#[rustfmt::skip]
const PASSING: [&str; 10] = [
    "sret", "byval", "inalloca", "inreg", "alignstack", "swiftself", "swiftasync", "swifterror",
    "preallocated", "byref",
];

/// `tailcc` and `swifttailcc`, whose tail calls may have other parameters than their callers.
const TAIL_CONVENTIONS: [u16; 2] = [18, 20];

impl<'m> Scope<'_, 'm> {
    /// The function that a value is the address of.
    pub(super) fn function_at(&self, value: Value) -> Option<&'m Global> {
        let Value::Constant(id) = value else { return None };
        self.module.global_at(id).filter(|global| global.kind == GlobalKind::Function)
    }

    /// Intrinsics and assembly have no address.
    pub(super) fn addresses(&self, site: Site<'_>) -> Checked {
        for &value in &site.operands[usize::from(site.instruction.opcode.is_call())..] {
            let Value::Constant(id) = value else { continue };
            match self.module.constants[id].kind {
                ConstantKind::Assembly(_) => {
                    return Err(Error::new(RULE, "assembly can only be called"));
                }
                ConstantKind::Address(_)
                    if self.function_at(value).is_some_and(Global::is_reserved) =>
                {
                    return Err(Error::new(
                        RULE,
                        format!("the intrinsic {} can only be called", self.name(value)),
                    ));
                }
                ConstantKind::Address(global) if is_for_linkers(&self.module.globals[global]) => {
                    let is_filled = self.module.globals[global].value.is_some();
                    ensure!(
                        !is_filled || !self.module.release().has(Rule::UnusedLists),
                        "appending",
                        "{} is for linkers, and cannot be used",
                        self.name(value)
                    );
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// What holds whatever a reader upgrades.
    pub(super) fn callee(&self, site: Site<'_>) -> Checked {
        let (ty, types) = (site.instruction.subject, &self.module.types);
        self.pointee(site, 0, ty)?;
        let (own, _) = self.module.split_call(site.instruction, site.operands);
        let Some(intrinsic) = self.function_at(own[0]).filter(|callee| callee.is_reserved()) else {
            let special = self
                .module
                .parameters(ty)
                .iter()
                .chain([&site.instruction.ty])
                .find(|&&ty| matches!(types[ty], Type::Token | Type::Metadata));
            let is_direct_token =
                |&ty: &TypeId| ty == site.instruction.ty && self.function_at(own[0]).is_some();
            return match special.filter(|ty| !is_direct_token(ty)) {
                Some(&ty) => Err(Error::new(
                    "token",
                    format!("only an intrinsic takes or returns {}", self.context.a(ty)),
                )),
                None => Ok(()),
            };
        };
        if intrinsic.ty != ty {
            let [own_type, declared] = [ty, intrinsic.ty].map(|ty| types.brief(ty));
            let message =
                format!("it calls {} as `{own_type}`, which is `{declared}`", self.name(own[0]));
            return Err(self.beside(Error::new(RULE, message), own[0], site.id));
        }
        for &(slot, _) in
            self.module.attributes.list(intrinsic.attributes).iter().take(own.len() + 1)
        {
            if let Slot::Parameter(index) = slot
                && let Some(&value) = own.get(index as usize + 1)
                && !matches!(value, Value::Constant(id) if !matches!(self.module.constants[id].kind, ConstantKind::Undef | ConstantKind::Poison | ConstantKind::Expression(_)))
                && self.module.attributes.find(intrinsic.attributes, slot, "immarg").is_some()
            {
                let message =
                    format!("argument {} is {}, and must be a number", index + 1, self.name(value));
                return Err(self.beside(Error::new(RULE, message), value, site.id));
            }
        }
        Ok(())
    }

    pub(super) fn call(&self, site: Site<'_>, suited: &mut Suited) -> Checked {
        let (instruction, table) = (site.instruction, &self.module.attributes);
        let (own, _) = self.module.split_call(instruction, site.operands);
        if let Some(list) = instruction.attributes {
            let fixed = self.module.parameters(instruction.subject).len();
            let is_variadic = own.len() > 1 + fixed;
            if is_variadic || !suited.types.contains(&(list, instruction.subject)) {
                self.context.attributes(
                    Some(list),
                    instruction.ty,
                    &site.types[1..own.len()],
                    fixed,
                )?;
                suited.types.extend((!is_variadic).then_some((list, instruction.subject)));
            }
            if let [_, .., Value::Instruction(id)] = *own
                && self.body.instructions[id].opcode == Opcode::Alloca
                && table
                    .find(Some(list), Slot::Parameter(own.len() as u32 - 2), "inalloca")
                    .is_some()
            {
                let (is_marked, name) =
                    (self.body.instructions[id].flags.contains(Flags::INALLOCA), || {
                        self.name(Value::Instruction(id))
                    });
                ensure!(
                    is_marked,
                    RULE,
                    "its last argument is `inalloca`, and the `alloca` of {} is not",
                    name()
                );
            }
            if self.context.has_preallocated {
                self.preallocated(site, fixed)?;
            }
            let callee = self.function_at(own[0]).and_then(|callee| callee.attributes);
            let speculates =
                |list| table.find(list, Slot::Function, "speculatable") == Some(&Payload::None);
            ensure!(
                !speculates(Some(list)) || speculates(callee),
                "attribute",
                "it is `speculatable`, and its callee is not"
            );
        }
        if instruction.flags.contains(Flags::MUSTTAIL) {
            self.tail(site, suited)?;
        }
        self.bundles(site)
    }

    fn preallocated(&self, Site { instruction, .. }: Site<'_>, fixed: usize) -> Checked {
        let find = |index| {
            self.module.attributes.find(
                instruction.attributes,
                Slot::Parameter(index),
                "preallocated",
            )
        };
        let bundles = self.body.extras(instruction).bundles;
        let is_bundled = bundles.iter().any(|bundle| self.tag(bundle) == "preallocated");
        ensure!(
            (0..fixed as u32).find_map(find).is_none()
                || is_bundled != instruction.flags.contains(Flags::MUSTTAIL),
            RULE,
            "with a `preallocated` argument it needs either such a bundle or `musttail`"
        );
        Ok(())
    }

    fn tail_attributes(&self, list: AttributesId) -> Checked {
        let table = &self.module.attributes;
        for &(slot, _) in table.list(Some(list)).iter().filter(|(slot, _)| *slot > Slot::Result) {
            for word in ["inalloca", "inreg", "swifterror", "preallocated", "byref"] {
                ensure!(
                    table.find(Some(list), slot, word).is_none(),
                    RULE,
                    "`musttail` with this convention takes no `{word}`, and nor does its caller"
                );
            }
        }
        Ok(())
    }

    fn tail(&self, site: Site<'_>, suited: &mut Suited) -> Checked {
        let is_variadic =
            |ty| matches!(self.module.types[ty], Type::Function { variadic: true, .. });
        let (own, caller) = (site.instruction, self.function);
        ensure!(
            own.variant == caller.convention,
            RULE,
            "`musttail` needs its caller's calling convention"
        );
        ensure!(
            is_variadic(own.subject) == is_variadic(caller.ty),
            RULE,
            "`musttail` needs `...` on both functions or neither"
        );
        let types = &self.module.types;
        let is_alike = |[own, other]: [&TypeId; 2]| {
            own == other
                || matches!((&types[*own], &types[*other]), (Type::Pointer(a), Type::Pointer(b)) if a == b)
        };
        let results = matches!(&types[caller.ty], Type::Function { result, .. } if is_alike([result, &own.ty]));
        ensure!(results, RULE, "`musttail` needs its caller's type of result");
        if TAIL_CONVENTIONS.contains(&own.variant) {
            ensure!(
                !is_variadic(own.subject),
                RULE,
                "`musttail` with this convention takes no `...`"
            );
            for list in [own.attributes, caller.attributes].into_iter().flatten() {
                if !suited.tails.contains(&list) {
                    self.tail_attributes(list)?;
                    suited.tails.insert(list);
                }
            }
            return Ok(());
        }
        let [ours, theirs] = [own.subject, caller.ty].map(|ty| self.module.parameters(ty));
        let parameters = ours.len() == theirs.len()
            && ours.iter().zip(theirs).all(|(own, other)| is_alike([own, other]));
        let is_intrinsic = self.function_at(site.operands[0]).is_some_and(Global::is_reserved);
        ensure!(
            parameters || is_intrinsic,
            RULE,
            "`musttail` needs its caller's types of parameters"
        );
        for (slot, word) in
            (0..theirs.len() as u32).flat_map(|index| PASSING.map(|word| (index, word)))
        {
            let [ours, theirs] = [own.attributes, caller.attributes]
                .map(|list| self.module.attributes.find(list, Slot::Parameter(slot), word));
            ensure!(
                ours == theirs,
                RULE,
                "`musttail` needs its caller's `{word}` on parameter {}",
                slot + 1
            );
        }
        Ok(())
    }

    /// Empty unless it is a short text, as all are that LLVM gives a meaning.
    pub(super) fn tag(&self, bundle: &Bundle) -> &'m str {
        let tag = self.module.bundle_tags.get(bundle.tag as usize).filter(|tag| tag.len() < 64);
        tag.and_then(|tag| str::from_utf8(tag).ok()).unwrap_or_default()
    }

    fn bundles(&self, site: Site<'_>) -> Checked {
        let mut seen = Vec::new();
        for bundle in self.body.extras(site.instruction).bundles {
            let tag = self.tag(bundle);
            if !SINGLE_BUNDLES.contains(&tag) {
                continue;
            }
            ensure!(!seen.contains(&tag), RULE, "it has two bundles \"{tag}\"");
            seen.push(tag);
            let is_pad = matches!(*self.body.values(bundle.operands), [Value::Instruction(id)]
                if matches!(self.body.instructions[id].opcode, Opcode::CatchPad | Opcode::CleanupPad));
            ensure!(tag != "funclet" || is_pad, RULE, "its bundle \"funclet\" must name one pad");
            // The type of each operand, and whether it is a number.
            let shape = self.body.values(bundle.operands).iter().map(|&value| {
                let is_number =
                    matches!(value, Value::Constant(id) if self.context.integer(id).is_some());
                (self.module.type_of(self.function, value), is_number)
            });
            let (word, long) = (self.module.common.word, self.module.common.long);
            let (fits, needs) = match (tag, &shape.take(3).collect::<Vec<_>>()[..]) {
                ("ptrauth", _) if self.function_at(site.operands[0]).is_some() => {
                    (false, "an indirect call")
                }
                ("ptrauth", all) => (
                    matches!(*all, [key, (ty, _)] if key == (word, true) && ty == long),
                    "a constant i32 and an i64",
                ),
                ("kcfi", all) => (all == [(word, true)], "one constant i32"),
                ("cfguardtarget", all) => (all.len() == 1, "one operand"),
                _ => continue,
            };
            ensure!(fits, RULE, "its bundle \"{tag}\" needs {needs}");
        }
        Ok(())
    }
}
