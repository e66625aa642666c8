//! What is wrong in LLVM's back end, by cause.

use bitparity_model::types::Type;

use super::Unit;
use super::verdict::Upstream;

pub(super) static LLVM: Upstream<Unit> = Upstream { name: "LLVM", faults: &[], unchecked: &[], deduces_needs: true };

/// The unit that LLVM compiles in this one's place, if that is another.
type Misreading = fn(&Unit) -> Option<Unit>;

pub(super) const MISREADINGS: [(&str, Misreading); 1] = [("cuts an array's length to 32 bits", cut_lengths)];

fn cut_lengths(unit: &Unit) -> Option<Unit> {
    let cut = unit.types.iter().map(|ty| match *ty {
        Type::Array { count, element } => Type::Array { count: count & u64::from(u32::MAX), element },
        _ => ty.clone(),
    });
    let types = cut.collect::<Vec<_>>().try_into().ok().filter(|types| *types != unit.types)?;
    Some(Unit { types, ..unit.clone() })
}
