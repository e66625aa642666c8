//! Finds the first difference between two answers.
//!
//! Every type of a table is measured, parts first, so the first difference is the innermost one.
//! A fault of LLVM's is reported only if nothing else differs: it can hide no other finding.

use std::fmt::Debug;

use bitparity_model::types::{Type, TypeId};
use bitparity_protocol::{Finding, Kind, Outcome, Role, Stop};

use super::answer::{Answer, Measured, Size, Sizes, Traits};
use super::case::{Layout, describe};
use super::{faults, reached, reproducer};

/// A thing that both sides answered differently: its name, our answer and theirs.
type Difference = (&'static str, String, String);

/// Gives the first fault of LLVM's, if that is all that is wrong.
pub(super) fn answers(
    case: &Layout,
    ours: &Answer,
    theirs: &Answer,
) -> Result<Option<Finding>, Stop> {
    let mut comparison = Comparison { case, upstream_fault: None, both_rejected: false };
    let layout = || format!("the data layout {:?}", case.datalayout);
    let traits =
        comparison.outcomes("data layout", layout, &ours.datalayout, &theirs.datalayout)?;
    if let Some((our_traits, their_traits)) = traits {
        comparison.traits(our_traits, their_traits)?;
        comparison.types(&ours.types, &theirs.types)?;
        comparison.text(ours.text.as_ref(), theirs.text.as_ref())?;
    }
    match comparison.upstream_fault {
        None if comparison.both_rejected => Err(Stop::BothRejected),
        fault => Ok(fault),
    }
}

struct Comparison<'a> {
    case: &'a Layout,
    upstream_fault: Option<Finding>,
    both_rejected: bool,
}

impl Comparison<'_> {
    /// The two values, or none if both sides reject.
    fn outcomes<'v, T>(
        &mut self,
        subject: &str,
        describe: impl Fn() -> String,
        ours: &'v Outcome<T>,
        theirs: &'v Outcome<T>,
    ) -> Result<Option<(&'v T, &'v T)>, Stop> {
        use Outcome::{Accepted, Rejected};
        let (role, rejection) = match (ours, theirs) {
            (Accepted(ours), Accepted(theirs)) => return Ok(Some((ours, theirs))),
            (Rejected(ours), Rejected(theirs)) => {
                self.both_rejected |= !ours.same_kind(theirs);
                return Ok(None);
            }
            (Rejected(rejection), Accepted(_)) => (Role::Implementation, rejection),
            (Accepted(_), Rejected(rejection)) => (Role::Oracle, rejection),
        };
        let said = |outcome: &Outcome<T>| match outcome {
            Accepted(_) => "accepts".into(),
            Rejected(rejection) => format!("rejects: {}", rejection.message),
        };
        let words = &rejection.message;
        let signature = format!("{subject}: only the {role} rejects: {}", without_values(words));
        let summary = format!("only the {role} rejects {}: {words}", describe());
        let finding = Finding::divergence(signature, summary)
            .refused_by(role)
            .sides(said(ours), said(theirs));
        Err(finding.message(if role == Role::Oracle { words } else { "" }).into())
    }

    fn traits(&mut self, ours: &Traits, theirs: &Traits) -> Result<(), Stop> {
        let fault = faults::in_traits(self.case, ours, theirs);
        let native = always("widest native integer", ours.widest_native, theirs.widest_native);
        let difference = always("byte order", ours.big_endian, theirs.big_endian)
            .or_else(|| always("address spaces", ours.address_spaces, theirs.address_spaces))
            .or_else(|| native.filter(|_| fault.is_none()))
            .or_else(|| given("stack alignment", &ours.stack_align, &theirs.stack_align))
            .or_else(|| given("function alignment", &ours.function_align, &theirs.function_align))
            .or_else(|| given("kind of F", &ours.follows_function, &theirs.follows_function))
            .or_else(|| given("mangling", &ours.mangling, &theirs.mangling));
        self.upstream_fault = fault.map(|fault| Finding {
            reproducer: reproducer::of_native_width(self.case, ours.widest_native),
            ..fault
        });
        let layout = || format!("the data layout {:?}", self.case.datalayout);
        difference.map_or(Ok(()), |found| Err(differs("data layout", &layout(), found).into()))
    }

    fn types(
        &mut self,
        ours: &[Outcome<Measured>],
        theirs: &[Outcome<Measured>],
    ) -> Result<(), Stop> {
        let case = self.case;
        // Whether each type's size rests on a fault, and so says nothing.
        let mut spoiled = Vec::with_capacity(case.types.len());
        for (index, ty) in case.types.iter().enumerate() {
            let id = TypeId(index as u32);
            let (subject, describe) = (reached::subject(ty), || describe(case, id));
            let our = ours.get(index).ok_or_else(|| incomplete(Role::Implementation))?;
            let their = theirs.get(index).ok_or_else(|| incomplete(Role::Oracle))?;
            let Some((our, their)) = self.outcomes(subject, describe, our, their)? else { break };

            let reproduced = |finding| Finding {
                reproducer: reproducer::of_type(case, id, our, their),
                ..finding
            };
            let mut difference = self.printed(&our.text, &their.text).or(properties(our, their));
            let mut unreliable =
                holds_any(ty, &spoiled) || faults::beyond_the_oracle(case, id, our, their);
            if !unreliable && let Some(fault) = faults::in_type(case, id, our, theirs) {
                unreliable = true;
                if fault.culprit == Some(Role::Implementation) {
                    return Err(reproduced(fault).into());
                }
                self.upstream_fault.get_or_insert_with(|| reproduced(fault));
            }
            if !unreliable {
                difference = layouts(our, their).or(difference);
            }
            if let Some(difference) = difference {
                return Err(reproduced(differs(subject, &describe(), difference)).into());
            }
            spoiled.push(unreliable);
        }
        Ok(())
    }

    fn printed(&mut self, ours: &str, theirs: &str) -> Option<Difference> {
        let Some(fault) = faults::in_text(ours, theirs) else {
            return always("printed form", ours, theirs);
        };
        self.upstream_fault.get_or_insert_with(|| Finding {
            reproducer: reproducer::of_printing(self.case),
            ..fault
        });
        None
    }

    fn text(
        &mut self,
        ours: Option<&Outcome<String>>,
        theirs: Option<&Outcome<String>>,
    ) -> Result<(), Stop> {
        let Some(text) = &self.case.text else { return Ok(()) };
        let ours = ours.ok_or_else(|| incomplete(Role::Implementation))?;
        let theirs = theirs.ok_or_else(|| incomplete(Role::Oracle))?;
        let describe = || format!("the text {text:?}");
        let read = self.outcomes("text", describe, ours, theirs)?;
        let difference = read.and_then(|(ours, theirs)| self.printed(ours, theirs));
        difference.map_or(Ok(()), |found| Err(differs("text", &describe(), found).into()))
    }
}

/// Whether `ty` holds, in its own memory, a type that is marked.
pub(super) fn holds_any(ty: &Type, marked: &[bool]) -> bool {
    !matches!(ty, Type::Target { .. } | Type::Function { .. })
        && ty.parts().any(|part| marked[part.index()])
}

fn properties(ours: &Measured, theirs: &Measured) -> Option<Difference> {
    let [our_properties, their_properties] =
        [ours, theirs].map(|side| side.target.as_ref().map(|target| &target.properties));
    given("properties", &our_properties, &their_properties)
}

fn layouts(ours: &Measured, theirs: &Measured) -> Option<Difference> {
    let [our_type, their_type] =
        [ours, theirs].map(|side| side.target.as_ref().and_then(|target| target.layout.as_ref()));
    let brief = |size: &Size| match size {
        Size::Unsized => "unsized".into(),
        Size::Sized(_) => "sized".into(),
        Size::Undefined(why) => format!("undefined ({})", why.message),
    };
    given("layout type", &our_type, &their_type).or_else(|| match (&ours.size, &theirs.size) {
        (Size::Unsized, Size::Unsized) => None,
        (Size::Sized(ours), Size::Sized(theirs)) => sizes(ours, theirs),
        (ours, theirs) => Some(("sizedness", brief(ours), brief(theirs))),
    })
}

/// Alignments come before the sizes that follow from them.
fn sizes(ours: &Sizes, theirs: &Sizes) -> Option<Difference> {
    always("scalability", ours.scalable, theirs.scalable)
        .or_else(|| always("ABI alignment", ours.abi_align, theirs.abi_align))
        .or_else(|| always("preferred alignment", ours.pref_align, theirs.pref_align))
        .or_else(|| given("offsets", &ours.offsets, &theirs.offsets))
        .or_else(|| given("size in bits", &ours.bits, &theirs.bits))
        .or_else(|| given("store size", &ours.store_bytes, &theirs.store_bytes))
        .or_else(|| given("alloc size", &ours.alloc_bytes, &theirs.alloc_bytes))
        .or_else(|| given("index width", &ours.index_bits, &theirs.index_bits))
        .or_else(|| given("unstable flag", &ours.unstable, &theirs.unstable))
        .or_else(|| given("external state", &ours.external_state, &theirs.external_state))
}

fn always<T: PartialEq + Debug>(what: &'static str, ours: T, theirs: T) -> Option<Difference> {
    (ours != theirs).then(|| (what, format!("{ours:?}"), format!("{theirs:?}")))
}

/// Compares only what the oracle gives.
fn given<T: PartialEq + Debug>(
    what: &'static str,
    ours: &Option<T>,
    theirs: &Option<T>,
) -> Option<Difference> {
    match (ours, theirs.as_ref()?) {
        (Some(ours), theirs) => always(what, ours, theirs),
        (None, theirs) => Some((what, "nothing".into(), format!("{theirs:?}"))),
    }
}

fn differs(subject: &str, described: &str, (what, ours, theirs): Difference) -> Finding {
    let summary =
        format!("{what} of {described}: {ours} for the implementation, {theirs} for the oracle");
    Finding::divergence(format!("{subject}: {what}"), summary).sides(ours, theirs)
}

pub(super) fn incomplete(role: Role) -> Stop {
    let summary = format!("the {role} left part of the case unanswered");
    Finding::new(Kind::Invalid, format!("{role}: incomplete answer"), summary).blame(role).into()
}

/// A message without the place that it starts with, and with nothing between its quotes.
fn without_values(message: &str) -> String {
    let (mut kept, mut quote) = (String::new(), None);
    for c in message.chars() {
        match quote {
            Some(open) if c != open => continue,
            Some(_) => quote = None,
            None => quote = "`'\"".contains(c).then_some(c),
        }
        kept.push(c);
    }
    match kept.split_once(": ") {
        Some((place, rest)) if place.ends_with(|c: char| c.is_ascii_digit()) => rest.into(),
        _ => kept,
    }
}
