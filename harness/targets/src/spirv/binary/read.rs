//! Splits a module into instructions, and tells their ids from their literals.

use spirv::Op;

/// One word that follows an instruction's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::spirv) enum Word {
    Id(u32),
    Literal(u32),
}

/// An instruction. The type of its result, if it has one, is its first word.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::spirv) struct Instruction {
    pub(in crate::spirv) op: Op,
    pub(super) result: Option<u32>,
    pub(super) words: Vec<Word>,
}

impl Instruction {
    pub(super) fn id(&self, at: usize) -> Option<u32> {
        self.words.get(at).and_then(|word| if let Word::Id(id) = word { Some(*id) } else { None })
    }

    pub(in crate::spirv) fn literal(&self, at: usize) -> Option<u32> {
        self.words
            .get(at)
            .and_then(|word| if let Word::Literal(n) = word { Some(*n) } else { None })
    }

    /// The string that starts at this word.
    pub(super) fn text(&self, from: usize) -> String {
        let bytes = (from..).map_while(|at| self.literal(at)).flat_map(u32::to_le_bytes);
        String::from_utf8_lossy(&bytes.take_while(|&byte| byte != 0).collect::<Vec<_>>()).into()
    }
}

/// An instruction's operands: `r` its result, `i` an id, `l` a literal and `s` a string. The last
/// letter repeats.
fn shape(op: Op) -> Option<&'static str> {
    use Op::*;
    Some(match op {
        Capability | Extension | MemoryModel | Source | Return | Unreachable | FunctionEnd => "l",
        EntryPoint => "lisi",
        ExecutionMode | Name | MemberName | Decorate | MemberDecorate | TypeForwardPointer => "il",
        ExtInstImport | Label | TypeVoid | TypeBool | TypeInt | TypeFloat | TypeOpaque
        | TypeSampler | TypeEvent | TypeDeviceEvent | TypeReserveId | TypeQueue | TypePipe
        | TypePipeStorage => "rl",
        TypeVector | TypeMatrix | TypeImage => "ril",
        TypeSampledImage
        | TypeArray
        | TypeRuntimeArray
        | TypeStruct
        | TypeFunction
        | TypeCooperativeMatrixKHR => "ri",
        TypePointer => "rli",
        Undef | ConstantTrue | ConstantFalse | Constant | ConstantNull | ConstantSampler => "irl",
        ConstantComposite
        | SpecConstantComposite
        | ConstantFunctionPointerINTEL
        | FunctionParameter
        | FunctionCall
        | CopyObject
        | Bitcast
        | CompositeConstruct
        | UConvert
        | BitwiseAnd => "iri",
        SpecConstantOp | Variable | Function => "irli",
        CompositeExtract => "iril",
        CompositeInsert => "iriil",
        ReturnValue => "i",
        _ => return None,
    })
}

/// The version and the instructions of a module. An error holds no values.
pub(super) fn read(bytes: &[u8]) -> Result<(u32, Vec<Instruction>), String> {
    let (words, rest) = bytes.as_chunks::<4>();
    let words: Vec<u32> = words.iter().copied().map(u32::from_le_bytes).collect();
    let ([spirv::MAGIC_NUMBER, version, _, _, _, rest @ ..], []) = (&words[..], rest) else {
        return Err("no header".into());
    };
    let (mut rest, mut instructions) = (rest, Vec::new());
    while let Some(&first) = rest.first() {
        let (whole, after) = rest
            .split_at_checked(first as usize >> 16)
            .filter(|(whole, _)| !whole.is_empty())
            .ok_or("a wrong word count")?;
        let op = Op::from_u32(first & 0xffff).ok_or("an unknown opcode")?;
        let mut letters = shape(op).ok_or_else(|| format!("an unexpected Op{op:?}"))?.as_bytes();
        let mut instruction = Instruction { op, result: None, words: Vec::new() };
        for &word in &whole[1..] {
            match letters[0] {
                b'r' => instruction.result = Some(word),
                b'i' => instruction.words.push(Word::Id(word)),
                _ => instruction.words.push(Word::Literal(word)),
            }
            let is_unfinished = letters[0] == b's' && word >> 24 != 0;
            if letters.len() > 1 && !is_unfinished {
                letters = &letters[1..];
            }
        }
        instructions.push(instruction);
        rest = after;
    }
    Ok((*version, instructions))
}
