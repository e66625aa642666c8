//! The records of constants.

use super::links::Space::{Type, Value};
use super::links::{Scan, Space};
use crate::codes::constant as code;

pub(super) fn record(code: u32, scan: &mut Scan<'_>) {
    // How many operands come first and name nothing, and what the next ones name.
    let (before, named): (_, &[Space]) = match code {
        code::AGGREGATE
        | code::PTRAUTH
        | code::PTRAUTH2
        | code::CE_SELECT
        | code::CE_SHUFFLEVEC => {
            return scan.rest(&[Value]);
        }
        code::CE_GEP
        | code::CE_GEP_OLD
        | code::CE_INBOUNDS_GEP
        | code::CE_GEP_WITH_INRANGE
        | code::CE_GEP_WITH_INRANGE_INDEX_OLD => {
            return address(code, scan);
        }
        code::DSO_LOCAL_EQUIVALENT | code::NO_CFI_VALUE | code::BLOCKADDRESS => (0, &[Type, Value]),
        code::CE_UNOP => (1, &[Value]),
        code::CE_BINOP => (1, &[Value, Value]),
        code::CE_CAST => (1, &[Type, Value]),
        code::CE_EXTRACTELT => (0, &[Type, Value, Type, Value]),
        code::CE_INSERTELT => (0, &[Value, Value, Type, Value]),
        code::CE_SHUFVEC_EX => (0, &[Type, Value, Value, Value]),
        code::CE_CMP => (0, &[Type, Value, Value]),
        code::INLINEASM => (0, &[Type]),
        _ => return,
    };
    scan.skip_many(before);
    named.iter().for_each(|&space| _ = scan.plain(space));
}

fn address(code: u32, scan: &mut Scan<'_>) {
    let is_plain = code == code::CE_GEP_OLD || code == code::CE_INBOUNDS_GEP;
    if !is_plain || scan.left() % 2 == 1 {
        scan.plain(Type);
    }
    scan.skip_many((!is_plain).into());
    if code == code::CE_GEP_WITH_INRANGE {
        scan.skip_ranges(1);
    }
    scan.rest(&[Type, Value]);
}
