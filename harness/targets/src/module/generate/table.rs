//! Type tables as records: sound ones in old and new spellings, and damaged ones.

use arbitrary::Unstructured;
use bitparity_model::types::{Name, Type, TypeId};

use crate::draw::Draw;
use crate::layout::generate::any_types;
use crate::module::table::{Probe, TypeTable};

type Record = (u32, Vec<u64>);

const NAME: u32 = 19;

/// The codes of the types that have no operands.
pub(crate) static SIMPLE_TYPES: [(u32, Type); 13] = [
    (2, Type::Void),
    (10, Type::Half),
    (23, Type::Bfloat),
    (3, Type::Float),
    (4, Type::Double),
    (13, Type::X86Fp80),
    (14, Type::Fp128),
    (15, Type::PpcFp128),
    (5, Type::Label),
    (16, Type::Metadata),
    (22, Type::Token),
    (17, Type::X86Mmx),
    (24, Type::X86Amx),
];

pub(super) fn table(u: &mut Unstructured<'_>) -> TypeTable {
    let (types, typed_pointers) = (any_types(u), u.one_in(2));
    let count = types.len() as u64;
    let (mut records, mut symbols) = (vec![(1, vec![count])], Vec::new());
    for (id, ty) in (0..).zip(&types) {
        let name: &[u8] = match (ty, ty.name()) {
            (Type::Target { name, .. }, _) => name,
            // A name that is taken gets a number.
            (_, Some(_)) if u.one_in(2) => u.pick(&["s", "s", "s.0", ""]).as_bytes(),
            (_, Some(Name::Text(name))) => name,
            _ => b"",
        };
        records.extend(
            (!name.is_empty()).then(|| (NAME, name.iter().copied().map(u64::from).collect())),
        );
        records.push(match ty {
            // A pointer may point ahead, but only to a named struct.
            &Type::Pointer(space) if typed_pointers => {
                let ahead =
                    types.iter().rposition(|ty| ty.name().is_some()).filter(|_| u.one_in(2));
                let pointee = ahead.unwrap_or_else(|| u.index((id as usize).max(1))) as u64;
                symbols.push(if u.one_in(16) {
                    Probe::Function(id)
                } else {
                    Probe::OldVariable(id)
                });
                (8, vec![pointee, space.into()])
            }
            _ => record(u, ty),
        });
        let is_function = matches!(ty, Type::Function { .. }) && u.one_in(2);
        symbols.push(if is_function { Probe::Function(id) } else { Probe::Variable(id) });
    }
    match u.range(0, 31) {
        28 | 29 => close_cycle(u, &mut records, count),
        // A function of `void`, and a target type with an integer of 32 or 33 bits.
        30 => extend(&mut records, [(2, vec![]), (21, vec![0, count, count])]),
        31 => extend(&mut records, [(26, vec![0, u.pick(&[1 << 32, u32::MAX.into()])])]),
        _ => {}
    }
    for _ in 0..u.pick(&[0, 1, 1, 1, 2]) {
        damage(u, &mut records, count);
    }
    let inner_block = u.one_in(16).then(|| u.index(records.len()));
    TypeTable { records, inner_block, symbols, ..TypeTable::default() }
}

fn record(u: &mut Unstructured<'_>, ty: &Type) -> Record {
    let after = |first: u64| {
        [first].into_iter().chain(ty.parts().map(|TypeId(id)| id.into())).collect::<Vec<_>>()
    };
    match ty {
        Type::Integer(bits) => (7, after((*bits).into())),
        Type::Byte(bits) => (27, after((*bits).into())),
        Type::Pointer(space) => (25, after((*space).into())),
        Type::Vector { count, scalable: false, .. } => (12, after((*count).into())),
        Type::Vector { count, .. } => (12, [after((*count).into()), vec![1]].concat()),
        Type::Array { count, .. } => (11, after(*count)),
        Type::Struct { name, packed, .. } => {
            (if name.is_some() { 20 } else { 18 }, after((*packed).into()))
        }
        Type::Opaque(_) => (6, after(0)),
        Type::Function { variadic, .. } if u.one_in(3) => {
            (9, [vec![(*variadic).into()], after(0)].concat())
        }
        Type::Function { variadic, .. } => (21, after((*variadic).into())),
        Type::Target { types, integers, .. } => {
            let integers = integers.iter().map(|&integer| integer.into());
            (26, after(types.len() as u64).into_iter().chain(integers).collect())
        }
        _ => (
            SIMPLE_TYPES.iter().find(|(_, simple)| simple == ty).expect("the rest are one word").0,
            vec![],
        ),
    }
}

/// Adds named structs of which one holds a later one, which may hold the first.
fn close_cycle(u: &mut Unstructured<'_>, records: &mut Vec<Record>, count: u64) {
    let mut structs = [(); 3].map(|()| (20, vec![0, count + u64::from(u.range(0, 2))]));
    if u.one_in(2) {
        structs[2].1.pop();
    }
    extend(records, structs);
}

fn extend<const N: usize>(records: &mut Vec<Record>, types: [Record; N]) {
    records[0].1[0] += N as u64;
    records.extend(types);
}

fn damage(u: &mut Unstructured<'_>, records: &mut Vec<Record>, count: u64) {
    let (at, other) = (u.index(records.len()), u.index(records.len()));
    let (code, operands) = &mut records[at];
    let number = match u.range(0, 7) {
        // LLVM allocates what NUMENTRY says, and each death costs a new process.
        6 if *code != 1 || u.one_in(64) => u.pick(&[1 << 32, 1 << 40, u64::MAX]) | u.bits(2),
        7 => u.pick(&[0, 1 << 23, (1 << 23) + 1, 1 << 16]) >> if *code == 1 { 8 } else { 0 },
        _ => u.range(0, count as u32 + 1).into(),
    };
    match u.range(0, 9) {
        // The C API shows a name only up to a zero byte, and only as text.
        ..=4 | 6 if *code == NAME => operands.push(0x100 | u64::from(b'x')),
        ..=4 if !operands.is_empty() => {
            let index = u.index(operands.len());
            operands[index] = number;
        }
        5 if *code != NAME => drop(operands.pop()),
        6 => operands.push(number),
        7 => match u.range(0, 29) {
            NAME => {}
            1 if operands.first() > Some(&(1 << 16)) => {}
            new => *code = new,
        },
        8 => records.swap(at, other),
        _ if records.len() > 1 && u.one_in(2) => drop(records.remove(at)),
        _ => records.insert(other, records[at].clone()),
    }
}
