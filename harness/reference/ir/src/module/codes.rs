//! The numbers of LLVM's "Bitcode File Format".

use super::{DllStorage, Linkage, TlsModel, UnnamedAddr, Visibility};
use crate::Type;

pub(super) const MAGIC: [u8; 4] = *b"BC\xc0\xde";

pub(super) mod block {
    pub(crate) const MODULE: u32 = 8;
    pub(crate) const ATTRIBUTES: u32 = 9;
    pub(crate) const ATTRIBUTE_GROUPS: u32 = 10;
    pub(crate) const CONSTANTS: u32 = 11;
    pub(crate) const FUNCTION: u32 = 12;
    pub(crate) const IDENTIFICATION: u32 = 13;
    pub(crate) const VALUE_SYMTAB: u32 = 14;
    pub(crate) const METADATA: u32 = 15;
    pub(crate) const TYPES: u32 = 17;
    pub(crate) const USE_LIST: u32 = 18;
    pub(crate) const BUNDLE_TAGS: u32 = 21;
    pub(crate) const METADATA_KINDS: u32 = 22;
    pub(crate) const STRTAB: u32 = 23;
    pub(crate) const SYMTAB: u32 = 25;
    pub(crate) const SYNC_SCOPES: u32 = 26;
}

pub(super) mod module {
    pub(crate) const VERSION: u32 = 1;
    pub(crate) const TRIPLE: u32 = 2;
    pub(crate) const DATALAYOUT: u32 = 3;
    pub(crate) const SECTION_NAME: u32 = 5;
    pub(crate) const VARIABLE: u32 = 7;
    pub(crate) const FUNCTION: u32 = 8;
    pub(crate) const OLD_ALIAS: u32 = 9;
    pub(crate) const VST_OFFSET: u32 = 13;
    pub(crate) const ALIAS: u32 = 14;
    pub(crate) const IFUNC: u32 = 15;
    pub(crate) const SOURCE_FILENAME: u32 = 16;
}

pub(super) mod ty {
    pub(crate) const COUNT: u32 = 1;
    pub(crate) const OPAQUE: u32 = 6;
    pub(crate) const INTEGER: u32 = 7;
    pub(crate) const TYPED_POINTER: u32 = 8;
    pub(crate) const OLD_FUNCTION: u32 = 9;
    pub(crate) const ARRAY: u32 = 11;
    pub(crate) const VECTOR: u32 = 12;
    pub(crate) const LITERAL_STRUCT: u32 = 18;
    pub(crate) const NAME: u32 = 19;
    pub(crate) const NAMED_STRUCT: u32 = 20;
    pub(crate) const FUNCTION: u32 = 21;
    pub(crate) const POINTER: u32 = 25;
    pub(crate) const TARGET: u32 = 26;
    /// A byte type from LLVM 23 on.
    pub(crate) const BYTE: u32 = 27;
    /// D150371 took the same number first.
    pub(crate) const TARGET_WITH_FIELDS: u32 = 27;
}

/// The types whose records have no operands.
pub(super) static SIMPLE_TYPES: [(u32, Type); 13] = [
    (2, Type::Void),
    (3, Type::Float),
    (4, Type::Double),
    (5, Type::Label),
    (10, Type::Half),
    (13, Type::X86Fp80),
    (14, Type::Fp128),
    (15, Type::PpcFp128),
    (16, Type::Metadata),
    (17, Type::X86Mmx),
    (22, Type::Token),
    (23, Type::Bfloat),
    (24, Type::X86Amx),
];

pub(super) mod constant {
    pub(crate) const SET_TYPE: u32 = 1;
    pub(crate) const NULL: u32 = 2;
    pub(crate) const UNDEF: u32 = 3;
    pub(crate) const INTEGER: u32 = 4;
    pub(crate) const WIDE_INTEGER: u32 = 5;
    pub(crate) const FLOAT: u32 = 6;
    pub(crate) const AGGREGATE: u32 = 7;
    pub(crate) const STRING: u32 = 8;
    pub(crate) const C_STRING: u32 = 9;
    pub(crate) const DATA: u32 = 22;
    pub(crate) const POISON: u32 = 26;
}

/// The numbers of each value: the one that is written today, and then older ones.
pub(super) struct Numbers<T: 'static>(&'static [(T, &'static [u64])]);

impl<T: Copy + PartialEq> Numbers<T> {
    pub(super) fn of(&self, value: T) -> u64 {
        self.0.iter().find(|(known, _)| *known == value).expect("each has a row").1[0]
    }

    /// LLVM reads a number that it does not know as the first row's.
    pub(super) fn value(&self, number: u64) -> T {
        self.0.iter().find(|(_, numbers)| numbers.contains(&number)).unwrap_or(&self.0[0]).0
    }
}

pub(super) const LINKAGE: Numbers<Linkage> = Numbers(&[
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
pub(super) const VISIBILITY: Numbers<Visibility> = Numbers(&[
    (Visibility::Default, &[0]),
    (Visibility::Hidden, &[1]),
    (Visibility::Protected, &[2]),
]);
pub(super) const DLL_STORAGE: Numbers<DllStorage> =
    Numbers(&[(DllStorage::Default, &[0]), (DllStorage::Import, &[1]), (DllStorage::Export, &[2])]);
/// Before LLVM 3.5 these were linkages.
pub(super) const DLL_LINKAGE: Numbers<DllStorage> =
    Numbers(&[(DllStorage::Default, &[0]), (DllStorage::Import, &[5]), (DllStorage::Export, &[6])]);
pub(super) const UNNAMED_ADDR: Numbers<UnnamedAddr> =
    Numbers(&[(UnnamedAddr::None, &[0]), (UnnamedAddr::Global, &[1]), (UnnamedAddr::Local, &[2])]);
pub(super) const THREAD_LOCAL: Numbers<Option<TlsModel>> = Numbers(&[
    (Some(TlsModel::GeneralDynamic), &[1]),
    (None, &[0]),
    (Some(TlsModel::LocalDynamic), &[2]),
    (Some(TlsModel::InitialExec), &[3]),
    (Some(TlsModel::LocalExec), &[4]),
]);

/// The sign goes into the lowest bit, so that small negative numbers are short.
pub(super) fn rotate_sign(value: u64) -> u64 {
    if (value as i64) < 0 { value.wrapping_neg() << 1 | 1 } else { value << 1 }
}

pub(super) fn unrotate_sign(operand: u64) -> u64 {
    match operand {
        1 => 1 << 63,
        _ if operand & 1 == 1 => (operand >> 1).wrapping_neg(),
        _ => operand >> 1,
    }
}
