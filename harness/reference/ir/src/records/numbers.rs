//! How the operands of records spell types, linkages and the like.

use bitparity_model::module::{DllStorage, Linkage, TlsModel, UnnamedAddr, Visibility};

use crate::Type;
use crate::codes::ty;

/// The types whose records have no operands.
pub(crate) static SIMPLE_TYPES: [(u32, Type); 13] = [
    (ty::VOID, Type::Void),
    (ty::FLOAT, Type::Float),
    (ty::DOUBLE, Type::Double),
    (ty::LABEL, Type::Label),
    (ty::HALF, Type::Half),
    (ty::X86_FP80, Type::X86Fp80),
    (ty::FP128, Type::Fp128),
    (ty::PPC_FP128, Type::PpcFp128),
    (ty::METADATA, Type::Metadata),
    (ty::X86_MMX, Type::X86Mmx),
    (ty::TOKEN, Type::Token),
    (ty::BFLOAT, Type::Bfloat),
    (ty::X86_AMX, Type::X86Amx),
];

/// The numbers of each value: the one that is written today, and then older ones.
pub(crate) struct Numbers<T: 'static>(&'static [(T, &'static [u64])]);

impl<T: Copy + PartialEq> Numbers<T> {
    pub(crate) fn of(&self, value: T) -> u64 {
        self.0.iter().find(|(known, _)| *known == value).expect("each has a row").1[0]
    }

    /// LLVM reads a number that it does not know as the first row's.
    pub(crate) fn value(&self, number: u64) -> T {
        self.0.iter().find(|(_, numbers)| numbers.contains(&number)).unwrap_or(&self.0[0]).0
    }
}

pub(crate) const LINKAGE: Numbers<Linkage> = Numbers(&[
    (Linkage::External, &[0]),
    (Linkage::Appending, &[2]),
    (Linkage::Internal, &[3]),
    (Linkage::ExternWeak, &[7]),
    (Linkage::Common, &[8]),
    (Linkage::Private, &[9, 13, 14]),
    (Linkage::AvailableExternally, &[12]),
    (Linkage::Weak, &[16, 1]),
    (Linkage::WeakOdr, &[17, 10]),
    (Linkage::LinkOnce, &[18, 4]),
    (Linkage::LinkOnceOdr, &[19, 11]),
]);
pub(crate) const VISIBILITY: Numbers<Visibility> = Numbers(&[
    (Visibility::Default, &[0]),
    (Visibility::Hidden, &[1]),
    (Visibility::Protected, &[2]),
]);
pub(crate) const DLL_STORAGE: Numbers<DllStorage> =
    Numbers(&[(DllStorage::Default, &[0]), (DllStorage::Import, &[1]), (DllStorage::Export, &[2])]);
/// Before LLVM 3.5 these were linkages.
pub(crate) const DLL_LINKAGE: Numbers<DllStorage> =
    Numbers(&[(DllStorage::Default, &[0]), (DllStorage::Import, &[5]), (DllStorage::Export, &[6])]);
pub(crate) const UNNAMED_ADDR: Numbers<UnnamedAddr> =
    Numbers(&[(UnnamedAddr::None, &[0]), (UnnamedAddr::Global, &[1]), (UnnamedAddr::Local, &[2])]);
pub(crate) const THREAD_LOCAL: Numbers<Option<TlsModel>> = Numbers(&[
    (Some(TlsModel::GeneralDynamic), &[1]),
    (None, &[0]),
    (Some(TlsModel::LocalDynamic), &[2]),
    (Some(TlsModel::InitialExec), &[3]),
    (Some(TlsModel::LocalExec), &[4]),
]);

/// The sign goes into the lowest bit, so that small negative numbers are short.
pub(crate) fn rotate_sign(value: u64) -> u64 {
    if (value as i64) < 0 { value.wrapping_neg() << 1 | 1 } else { value << 1 }
}

pub(crate) fn unrotate_sign(operand: u64) -> u64 {
    match operand {
        1 => 1 << 63,
        _ if operand & 1 == 1 => (operand >> 1).wrapping_neg(),
        _ => operand >> 1,
    }
}
