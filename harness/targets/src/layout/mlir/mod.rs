//! Holds MLIR's `DataLayout` against LLVM's, which is what lays the types out in the end.
//!
//! The MLIR oracle gives both answers, and the implementation has already agreed with LLVM's. So
//! a difference here is between two upstream projects, and says nothing of the implementation.

mod model;

use std::collections::BTreeSet;

use bitparity_model::types::{Type, TypeId};
use bitparity_protocol::{Finding, Kind, Role, Stop};

use super::answer::{Answer, MlirSizes, Size, Sizes};
use super::case::{Layout, describe};
use super::compare::{holds_any, incomplete};
use super::doubtful::may_lack_size;
use super::reproducer;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Quantity {
    Scalability,
    Bits,
    Abi,
    Index,
    Preferred,
}

impl Quantity {
    /// What MLIR's test pass calls it.
    fn attribute(self) -> &'static str {
        match self {
            Self::Scalability => "scalable",
            Self::Bits => "bitsize",
            Self::Abi => "alignment",
            Self::Index => "index",
            Self::Preferred => "preferred",
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Scalability => "scalability",
            Self::Bits => "size in bits",
            Self::Abi => "ABI alignment",
            Self::Index => "index width",
            Self::Preferred => "preferred alignment",
        }
    }
}

/// Why MLIR's answer is not LLVM's.
enum Cause {
    /// MLIR documents it, or warns that it does not import the specifier.
    Declared,
    /// What it does in silence.
    Fault(&'static str),
}

pub(super) fn compare(case: &Layout, oracle: &Answer) -> Result<(), Stop> {
    // For each type, whether it or a part of it differs: at all, and in more than its preference.
    let (mut differs, mut spoiled) = (vec![false; case.types.len()], vec![false; case.types.len()]);
    let (mut gap, mut faults) = (Some("no sized type for MLIR"), Vec::new());
    let of_mlir = |id: TypeId| oracle.mlir.get(id.index()).copied().flatten();
    for (index, ty) in case.types.iter().enumerate() {
        let id = TypeId(index as u32);
        let Some(llvm) = sizes(oracle, id) else { continue };
        let mlir = of_mlir(id).ok_or_else(|| incomplete(Role::Oracle))?;
        gap = None;
        (differs[index], spoiled[index]) = (holds_any(ty, &differs), holds_any(ty, &spoiled));
        let Some((quantity, llvm, value)) = difference(llvm, mlir) else { continue };
        let finding = |signature: String| {
            let summary = format!(
                "{} of {}: {value} in MLIR, {llvm} in LLVM",
                quantity.name(),
                describe(case, id)
            );
            let finding = Finding::new(Kind::Invalid, signature, summary).blame(Role::Oracle);
            Finding {
                reproducer: reproducer::of_mlir(case, id, quantity.attribute(), value),
                ..finding.sides(llvm, value)
            }
        };
        let unexplained =
            || finding(format!("MLIR differs from LLVM: {}: {}", ty.kind(), quantity.name()));
        match model::predict(&case.datalayout, ty, of_mlir) {
            Some(predicted) if predicted == mlir => {}
            None if may_lack_size(&case.types, id) => {
                gap = Some("a size passes 64 bits as MLIR rounds it");
                break;
            }
            predicted => {
                let words = format!("MLIR's own rules give {predicted:?}, and it gives {mlir:?}");
                return Err(unexplained().message(words).into());
            }
        }
        let only_preferred = quantity == Quantity::Preferred;
        if !(spoiled[index] || only_preferred && differs[index]) {
            match cause(case, oracle, ty, quantity).ok_or_else(unexplained)? {
                Cause::Declared => {}
                Cause::Fault(what) => {
                    faults.push((only_preferred, finding(format!("MLIR {what}"))))
                }
            }
        }
        (differs[index], spoiled[index]) = (true, spoiled[index] || !only_preferred);
    }
    match faults.into_iter().min_by_key(|(only_preferred, _)| *only_preferred) {
        Some((_, finding)) => Err(finding.into()),
        None => gap.map_or(Ok(()), |why| Err(Stop::Skipped(why.into()))),
    }
}

/// The case without the types and specifiers at which MLIR aborts, if it has one.
pub(super) fn repaired(case: &Layout) -> Option<Layout> {
    let types = case.types.iter().map(|ty| match *ty {
        Type::Target { .. } | Type::X86Amx => Type::Integer(8),
        Type::Vector { count, element, .. } => Type::Vector { count, element, scalable: false },
        _ => ty.clone(),
    });
    let is_kept = |specifier: &&str| {
        let width = specifier.strip_prefix('f').and_then(|rest| rest.split(':').next());
        width.is_none_or(|width| ["16", "32", "64", "80", "128"].contains(&width))
    };
    let repaired = Layout {
        datalayout: case.datalayout.split('-').filter(is_kept).collect::<Vec<_>>().join("-"),
        types: types.collect::<Vec<_>>().try_into().ok()?,
        ..case.clone()
    };
    (repaired != *case).then_some(repaired)
}

fn sizes(oracle: &Answer, id: TypeId) -> Option<&Sizes> {
    oracle.types.get(id.index())?.accepted().and_then(|measured| match &measured.size {
        Size::Sized(sizes) => Some(sizes),
        _ => None,
    })
}

/// The first that differs, with LLVM's value and MLIR's.
fn difference(llvm: &Sizes, mlir: MlirSizes) -> Option<(Quantity, u64, u64)> {
    let index = |bits: Option<u32>| bits.map_or(0, u64::from);
    [
        (Quantity::Scalability, llvm.scalable.into(), mlir.scalable.into()),
        (Quantity::Bits, llvm.bits.unwrap_or(0), mlir.bits),
        (Quantity::Abi, llvm.abi_align, mlir.abi_align),
        (Quantity::Index, index(llvm.index_bits), index(mlir.index_bits)),
        (Quantity::Preferred, llvm.pref_align, mlir.pref_align),
    ]
    .into_iter()
    .find(|(_, llvm, mlir)| llvm != mlir)
}

/// What MLIR does that accounts for a difference, if the case has what it takes to show that.
fn cause(case: &Layout, oracle: &Answer, ty: &Type, quantity: Quantity) -> Option<Cause> {
    // What stands between the letter and the first colon of each specifier with this letter.
    let heads = |letter| {
        let heads = case.datalayout.split('-').filter_map(|specifier| specifier.split(':').next());
        heads.filter_map(move |head| head.strip_prefix::<char>(letter))
    };
    let repeated = |letter| {
        let mut seen = BTreeSet::new();
        !heads(letter).all(|head| seen.insert(head.trim_start_matches('0')))
    };
    let any_part = |test: fn(&Sizes) -> bool| ty.parts().filter_map(|p| sizes(oracle, p)).any(test);
    let is_alignment = matches!(quantity, Quantity::Abi | Quantity::Preferred);
    let first_wins = "keeps the first of repeated specifiers, not the last";
    Some(Cause::Fault(match ty {
        Type::Integer(1) if is_alignment && heads('i').all(|head| head != "1") => {
            "keeps a default specifier for i1"
        }
        Type::Integer(_) if is_alignment && repeated('i') => first_wins,
        Type::PpcFp128 if is_alignment && heads('f').any(|head| head == "128") => {
            "does not apply f128 to ppc_fp128"
        }
        Type::Bfloat if is_alignment && heads('f').any(|head| head == "16") => {
            "does not apply f16 to bfloat"
        }
        Type::Half | Type::Float | Type::Double | Type::X86Fp80 | Type::Fp128
            if is_alignment && repeated('f') =>
        {
            first_wins
        }
        Type::Pointer(_) if heads('p').any(|head| head.contains(char::is_alphabetic)) => {
            return Some(Cause::Declared);
        }
        Type::Pointer(_) if repeated('p') => first_wins,
        Type::Vector { count, .. }
            if quantity == Quantity::Bits
                && (!count.is_power_of_two()
                    || any_part(|e| e.bits.is_some_and(|b| b % 8 != 0))) =>
        {
            return Some(Cause::Declared);
        }
        Type::Vector { .. } if is_alignment && heads('v').next().is_some() => {
            return Some(Cause::Declared);
        }
        Type::Struct { .. }
            if quantity == Quantity::Bits && any_part(|f| f.store_bytes != f.alloc_bytes) =>
        {
            "gives a field its store size, not its alloc size"
        }
        Type::Struct { packed: false, .. }
            if quantity == Quantity::Abi && heads('a').count() > 0 =>
        {
            return Some(Cause::Declared);
        }
        Type::Struct { .. } if quantity == Quantity::Preferred && heads('a').count() > 0 => {
            return Some(Cause::Declared);
        }
        Type::Struct { .. } if quantity == Quantity::Preferred => {
            "ignores the preferred alignment of the a specifier"
        }
        _ => return None,
    }))
}
