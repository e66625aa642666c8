//! The records of the type table.

use super::links::{Scan, Space};
use crate::codes::ty as code;

#[derive(Default)]
pub(super) struct Table {
    /// The code of each type's record, and the numbers of its parts.
    all: Vec<(u32, Vec<u64>)>,
    /// The numbers of `ptr` and of `i1`.
    pub(super) pointer: Option<u64>,
    pub(super) bit: Option<u64>,
}

pub(super) struct Function<'t> {
    pub(super) result: u64,
    pub(super) parameters: &'t [u64],
}

impl Table {
    pub(super) fn record(&mut self, code: u32, scan: &mut Scan<'_>) -> Option<Space> {
        // How many operands come before the parts, and how many parts there are at most.
        let (before, most) = match (code, scan.operands) {
            (code::NUMENTRY | code::STRUCT_NAME, _) => return None,
            (code::POINTER, _) => (0, 1),
            (code::ARRAY | code::VECTOR, _) => (1, 1),
            (code::FUNCTION | code::STRUCT_ANON | code::STRUCT_NAMED, _) => (1, u64::MAX),
            (code::FUNCTION_OLD, _) => (2, u64::MAX),
            (code::TARGET_TYPE, &[count, ..]) => (1, count),
            _ => (0, 0),
        };
        let own = Some(self.all.len() as u64);
        match (code, scan.operands) {
            (code::OPAQUE_POINTER, [0]) => self.pointer = own,
            (code::INTEGER, [1]) => self.bit = own,
            _ => {}
        }
        scan.skip_many(before);
        self.all.push((code, (0..most).map_while(|_| scan.plain(Space::Type)).collect()));
        Some(Space::Type)
    }

    fn get(&self, ty: Option<u64>) -> Option<(u32, &[u64])> {
        self.all.get(ty? as usize).map(|(code, parts)| (*code, &parts[..]))
    }

    pub(super) fn code(&self, ty: Option<u64>) -> Option<u32> {
        self.get(ty).map(|(code, _)| code)
    }

    /// Of a function's type, or of a typed pointer to one.
    pub(super) fn function(&self, ty: Option<u64>) -> Option<Function<'_>> {
        let ty =
            if let Some((code::POINTER, &[pointee])) = self.get(ty) { Some(pointee) } else { ty };
        match self.get(ty)? {
            (code::FUNCTION | code::FUNCTION_OLD, &[result, ref parameters @ ..]) => {
                Some(Function { result, parameters })
            }
            _ => None,
        }
    }

    pub(super) fn member(&self, ty: Option<u64>, index: u64) -> Option<u64> {
        match self.get(ty)? {
            (code::ARRAY | code::VECTOR, parts) => parts.first().copied(),
            (_, parts) => parts.get(index as usize).copied(),
        }
    }
}
