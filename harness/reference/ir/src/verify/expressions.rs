//! The operations of a `!DIExpression`.

use super::context::{Checked, DEBUG_INFO, ensure};
use crate::Release;
use crate::module::NodeView;
use crate::release::OLDEST;

const STACK_VALUE: u64 = 0x9f;
const SWAP: u64 = 0x16;
const FRAGMENT: u64 = 0x1000;
const ENTRY_VALUE: u64 = 0x1003;

/// The first release that allows an operation.
fn first_release(operation: u64) -> u32 {
    match operation {
        // The comparisons.
        0x29..=0x2e => 17,
        0x1006 | 0x1007 => 19,
        // `rot`, `abs` and `neg`.
        0x17 | 0x19 | 0x1f => 22,
        _ => OLDEST,
    }
}

/// How many numbers follow an operation, if any release allows it.
fn arguments(operation: u64) -> Option<usize> {
    Some(match operation {
        // `bregx`, and LLVM's `fragment`, `convert` and two that extract bits.
        0x92 | FRAGMENT | 0x1001 | 0x1006 | 0x1007 => 2,
        // `constu`, `consts`, `plus_uconst`, each `breg`, `regx` and `deref_size`; and LLVM's `tag_offset`,
        // `entry_value` and `arg`.
        0x10 | 0x11 | 0x23 | 0x70..=0x90 | 0x94 | 0x1002 | ENTRY_VALUE | 0x1005 => 1,
        // Those of the stack, of arithmetic and of comparison; `lit0` and each `reg`; and the last ones.
        0x06 | 0x12 | 0x14 | 0x16..=0x22 | 0x24..=0x27 | 0x29..=0x2e | 0x30 | 0x50..=0x6f => 0,
        0x97 | STACK_VALUE | 0x1004 => 0,
        _ => return None,
    })
}

/// The offset and the size of its fragment, if it has one. Any number of records may share an expression,
/// so a long one is not searched.
pub(super) fn fragment(expression: NodeView<'_>) -> Option<(u64, u64)> {
    let mut elements = expression.elements().take(256);
    loop {
        match elements.next()? {
            FRAGMENT => return elements.next().zip(elements.next()),
            other => (0..arguments(other)?).for_each(|_| _ = elements.next()),
        }
    }
}

pub(super) fn check(expression: NodeView<'_>, release: Release) -> Checked {
    let elements: Vec<_> = expression.elements().collect();
    let mut rest = &elements[..];
    while let [operation, after @ ..] = rest {
        let count = arguments(*operation).filter(|_| release.reaches(first_release(*operation)));
        ensure!(
            count.is_some(),
            DEBUG_INFO,
            "it has the operation {operation:#x}, which LLVM {release} does not allow"
        );
        ensure!(
            count <= Some(after.len()),
            DEBUG_INFO,
            "its operation {operation:#x} lacks an argument"
        );
        let is_one = *operation != ENTRY_VALUE || after[0] == 1;
        ensure!(is_one, DEBUG_INFO, "its entry value must be that of one operation");
        rest = &after[count.unwrap_or(0)..];
        match (*operation, rest) {
            // LLVM looks no further than a register.
            (0x50..=0x8f, _) => break,
            (STACK_VALUE, [FRAGMENT, ..]) => {}
            (FRAGMENT | STACK_VALUE, rest) => {
                ensure!(
                    rest.is_empty(),
                    DEBUG_INFO,
                    "its operation {operation:#x} must be the last"
                );
            }
            _ => {}
        }
    }
    ensure!(elements != [SWAP], DEBUG_INFO, "it swaps a single value");
    Ok(())
}
