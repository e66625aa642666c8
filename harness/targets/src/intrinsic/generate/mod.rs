//! Makes cases.

mod definitions;
mod mistakes;
mod overloads;

use arbitrary::Unstructured;
use bitparity_model::intrinsics::{Intrinsic, Place, Usage};
use bitparity_model::types::{Type, TypeId};
use overloads::Maker;

use super::case::{Declaration, Instance, Placement, Subject};
use super::naive::{Naive, only};
use super::{Known, Language};
use crate::Facts;
use crate::draw::Draw;
use crate::layout::Table;

/// Undefined behaviour costs a new worker, so only one in this many such cases is kept.
const HAZARDS: u32 = 24;

pub(super) fn case(u: &mut Unstructured<'_>, facts: &Facts) -> Subject {
    let known = Some(&facts.intrinsics).filter(|known| !known.intrinsics.is_empty());
    let choice = u.range(0, 219);
    if let (200.., Some(known @ Known { language: Some(language), .. })) = (choice, known) {
        return match choice {
            ..212 => Subject::Entry(start(u, known).1.name.clone()),
            _ => Subject::Size(value_type(u, language)),
        };
    }
    match (choice % 200, known) {
        (0..30, _) | (_, None) => Subject::Placement(placement(u)),
        (30..100, Some(known)) => Subject::Instance(instance(u, known)),
        (100..198, Some(known)) => Subject::Declaration(declaration(u, known)),
        // A run of TableGen takes as long as a hundred other cases.
        (_, Some(known)) => Subject::Definitions(definitions::some(u, known.language.as_ref())),
    }
}

/// Nearly all value types are vectors, so the others get half of the draws.
fn value_type(u: &mut Unstructured<'_>, language: &Language) -> String {
    let is_vector = |name: &str| name.starts_with(['v', 'n']) || name.starts_with("riscv_");
    let (all, any) = (language.value_types.iter().map(|ty| &*ty.name), u.one_in(2));
    let names: Vec<_> = all.filter(|name| any || !is_vector(name)).collect();
    names.get(u.index(names.len().max(1))).copied().unwrap_or_default().into()
}

fn table(types: &[Type], roots: &[TypeId]) -> (Table, Vec<TypeId>) {
    let (types, roots) = only(types, roots);
    (types.try_into().expect("the generator keeps within a table's limits"), roots)
}

/// An instance whose overload types are of the kinds that the intrinsic asks for.
pub(super) fn suitable(u: &mut Unstructured<'_>, intrinsic: &Intrinsic) -> Instance {
    let mut maker = Maker { u, naive: Naive::default(), exotic: false };
    let overloads = maker.overloads(&intrinsic.descriptors);
    let (types, overloads) = table(&maker.naive.types, &overloads);
    Instance { intrinsic: intrinsic.name.clone(), types, overloads }
}

/// A declaration with the right type and name.
pub(super) fn right(intrinsic: &Intrinsic, usage: Usage, parsed: bool) -> Option<Declaration> {
    let Instance { types, overloads, .. } = suitable(&mut Unstructured::new(&[]), intrinsic);
    let mut naive = Naive::over(&types);
    let ty = naive.instance(&intrinsic.descriptors, &overloads).ok()?;
    let name = mistakes::name(&naive, &intrinsic.name, &overloads);
    Some(Declaration { name, types: table(&naive.types, &[ty]).0, usage, parsed })
}

fn start<'m, 'u, 'k>(
    u: &'m mut Unstructured<'u>,
    known: &'k Known,
) -> (Maker<'m, 'u>, &'k Intrinsic) {
    let index = if u.one_in(4) {
        u.index(known.intrinsics.len())
    } else {
        let groups = known.by_kind();
        let group = groups.get(u.index(groups.len().max(1)));
        group.map_or(0, |group| u.pick(group))
    };
    let naive = Naive { types: Vec::new(), has_mmx: known.has_mmx };
    (Maker { u, naive, exotic: true }, &known.intrinsics[index])
}

fn instance(u: &mut Unstructured<'_>, known: &Known) -> Instance {
    let (mut maker, mut intrinsic) = start(u, known);
    // Only a few intrinsics take any type at all, and only those show the whole of mangling.
    if maker.u.one_in(4) {
        let general = known.intrinsics.iter().find(|known| known.name == "llvm.is.constant");
        intrinsic = general.unwrap_or(intrinsic);
    }
    let mut overloads = maker.overloads(&intrinsic.descriptors);
    if maker.u.one_in(3) {
        let odd = maker.odd(&overloads);
        if maker.naive.instance(&intrinsic.descriptors, &odd).is_ok() || maker.u.one_in(HAZARDS) {
            overloads = odd;
        }
    }
    let (types, overloads) = table(&maker.naive.types, &overloads);
    Instance { intrinsic: intrinsic.name.clone(), types, overloads }
}

fn declaration(u: &mut Unstructured<'_>, known: &Known) -> Declaration {
    use Usage::{AddressTaken, Called, Declared, Defined, Miscalled};
    let usage = match u.range(0, 15) {
        0..12 => Called,
        _ => u.pick(&[Declared, Declared, Declared, Miscalled, AddressTaken, Defined]),
    };
    let (parsed, misnamed, mistyped) = (u.one_in(3), u.one_in(4), u.one_in(2));
    let (mut maker, intrinsic) = start(u, known);
    let overloads = maker.overloads(&intrinsic.descriptors);
    let right = maker.naive.instance(&intrinsic.descriptors, &overloads).unwrap_or_else(|_| {
        let result = maker.naive.add(Type::Void);
        maker.naive.add(Type::Function { result, parameters: Vec::new(), variadic: false })
    });
    let mut name = mistakes::name(&maker.naive, &intrinsic.name, &overloads);
    let mut types = table(&maker.naive.types, &[right]).0;
    if mistyped {
        let wrong = mistakes::in_function(&mut maker, right, &overloads);
        let wrong = table(&maker.naive.types, &[wrong]).0;
        let hazard = Naive::over(&wrong).hazard_in_matching(&intrinsic.descriptors);
        if hazard.is_none() || maker.u.one_in(HAZARDS / 8) {
            types = wrong;
        }
    }
    if misnamed {
        name = mistakes::in_name(u, name, &intrinsic.name, known);
    }
    Declaration { name, types, usage, parsed }
}

fn placement(u: &mut Unstructured<'_>) -> Placement {
    use Place as P;
    #[rustfmt::skip]
    let place = u.pick(&[
        P::Parameter, P::Result, P::IntrinsicParameter, P::IntrinsicResult, P::IndirectArgument,
        P::IndirectResult, P::AsmArgument, P::VariadicArgument, P::BundleOperand, P::Phi,
        P::Select, P::Freeze, P::Undef, P::Zero, P::None, P::Alloca, P::Load, P::Store, P::Global,
        P::Field, P::ArrayElement, P::VectorElement,
    ]);
    let mut maker = Maker { u, naive: Naive::default(), exotic: false };
    let ty = match maker.u.range(0, 7) {
        0 | 1 => maker.naive.add(Type::Token),
        2 => maker.scalar(),
        _ => maker.target(1),
    };
    Placement { types: table(&maker.naive.types, &[ty]).0, place }
}
