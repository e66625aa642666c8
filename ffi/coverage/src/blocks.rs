//! Splits x86-64 code into basic blocks.

use iced_x86::{Decoder, DecoderOptions, FlowControl, Mnemonic};

/// Where the blocks of these functions start, in order. Each is given by its address and its code.
///
/// A block starts at a function's entry, at the target of a jump, and after a jump or a return. The
/// last finds most cases of a jump table too. Padding and traps are no blocks.
pub(crate) fn starts<'a>(functions: impl Iterator<Item = (u64, &'a [u8])>) -> Vec<u64> {
    let (mut instructions, mut starts) = (Vec::new(), Vec::new());
    for (address, code) in functions {
        let mut is_start = true;
        let decoded = Decoder::with_ip(64, code, address, DecoderOptions::NONE).into_iter();
        for instruction in decoded.take_while(|instruction| !instruction.is_invalid()) {
            match instruction.mnemonic() {
                Mnemonic::Int3 => continue,
                Mnemonic::Nop => {}
                _ if is_start => {
                    starts.push(instruction.ip());
                    is_start = false;
                }
                _ => {}
            }
            instructions.push(instruction.ip());
            match instruction.flow_control() {
                FlowControl::ConditionalBranch | FlowControl::UnconditionalBranch => {
                    starts.push(instruction.near_branch_target());
                    is_start = true;
                }
                FlowControl::IndirectBranch | FlowControl::Return | FlowControl::Exception => {
                    is_start = true;
                }
                _ => {}
            }
        }
    }
    // A jump may lead to other code, and a breakpoint inside an instruction would change it.
    starts.retain(|start| instructions.binary_search(start).is_ok());
    starts.sort_unstable();
    starts.dedup();
    starts
}

#[cfg(test)]
mod tests {
    #[test]
    fn blocks_start_at_targets_and_after_jumps_but_not_in_padding() {
        let code: [&[u8]; 10] = [
            &[0x85, 0xff],          // 100: test edi, edi
            &[0x74, 0x07],          // 102: je 10b
            &[0xe8, 0, 0, 0, 0],    // 104: call
            &[0xff, 0xc0],          // 109: inc eax
            &[0x75, 0xf8],          // 10b: jne 105, which is inside the call
            &[0xc3],                // 10d: ret
            &[0x66, 0x90],          // 10e: nop
            &[0xe9, 0, 0x10, 0, 0], // 110: jmp to another function
            &[0xcc],                // 115: int3
            &[0xff, 0xe0],          // 116: jmp rax
        ];
        let starts = super::starts([(0x100, &code.concat()[..])].into_iter());
        assert_eq!(starts, [0x100, 0x104, 0x10b, 0x10d, 0x110, 0x116]);
    }
}
