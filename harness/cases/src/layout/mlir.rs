//! Holds MLIR's `DataLayout` against LLVM's, which is what lays the types out in the end.
//!
//! The MLIR oracle gives both answers, and the implementation has already agreed with LLVM's. So
//! a difference here is between two upstream projects, and says nothing of the implementation.

use bitparity_model::types::{Type, TypeId};

use super::answer::{Answer, MlirSizes, Size, Sizes};
use super::compare::{describe, incomplete};
use super::{Layout, spell};
use crate::{Finding, Kind, Role, Stop};

pub(super) fn compare(case: &Layout, oracle: &Answer) -> Result<(), Stop> {
    let mut compared = false;
    for (index, (ty, outcome)) in case.types.iter().zip(&oracle.types).enumerate() {
        let Some(Size::Sized(llvm)) = outcome.accepted().map(|measured| &measured.size) else {
            continue;
        };
        let mlir = oracle.mlir.get(index).copied().flatten();
        if let Some((what, llvm, mlir)) = difference(llvm, mlir.ok_or(incomplete(Role::Oracle))?) {
            let id = TypeId(index as u32);
            let signature = format!("MLIR differs from LLVM: {}: {what}", subject(ty));
            let summary = format!("{what} of {}: {mlir} in MLIR, {llvm} in LLVM", describe(case, id));
            let finding = Finding::new(Kind::Invalid, signature, summary).blame(Role::Oracle);
            let reproducer = spell::reproducer(case, Some(id));
            return Err(Finding { reproducer, ..finding.sides(llvm, mlir) }.into());
        }
        compared = true;
    }
    compared.then_some(()).ok_or_else(|| Stop::Skipped("no sized type for MLIR".into()))
}

fn subject(ty: &Type) -> &'static str {
    match ty {
        Type::Half | Type::Bfloat | Type::Float | Type::Double | Type::Fp128 => "float",
        Type::Vector { .. } => "vector",
        _ => spell::kind(ty),
    }
}

fn difference(llvm: &Sizes, mlir: MlirSizes) -> Option<(&'static str, u64, u64)> {
    let index = |bits: Option<u32>| bits.map_or(0, u64::from);
    [
        ("scalability", llvm.scalable.into(), mlir.scalable.into()),
        ("size in bits", llvm.bits?, mlir.bits),
        ("ABI alignment", llvm.abi_align, mlir.abi_align),
        ("preferred alignment", llvm.pref_align, mlir.pref_align),
        ("index width", index(llvm.index_bits), index(mlir.index_bits)),
    ]
    .into_iter()
    .find(|(_, llvm, mlir)| llvm != mlir)
}
