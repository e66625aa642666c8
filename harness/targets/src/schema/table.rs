//! A naive reading of a type table with fields, which insists on the form that the format describes.

use bitparity_model::module::TargetInfo;
use bitparity_model::stream::{Item, Op, Record, Stream};
use bitparity_model::structured::Form;
use bitparity_model::types::{Name, Type, TypeId};

use crate::module::generate::SIMPLE_TYPES;

const TYPE_BLOCK: u32 = 17;
const WITH_FIELDS: u32 = 27;
const KEYS: [(&str, u64); 3] = [("layout", 1), ("canBeGlobal", 16), ("hasZeroInit", 16)];

/// What is wrong with the table, in words that hold no values.
type Flaw = &'static str;

/// The types, each named by its number if it has a name, and the fields of the target types. A
/// layout type that is left out is the target type itself.
pub(super) fn read(stream: &Stream, form: Form) -> Result<(Vec<Type>, Vec<TargetInfo>), Flaw> {
    let mut blobs = stream.items.iter().filter_map(|item| {
        if let Item::Record(record) = item { record.blob.as_deref() } else { None }
    });
    let strings = blobs.next_back().ok_or("there is no string table")?;
    let block = stream
        .items
        .iter()
        .skip_while(|item| !matches!(item, Item::Enter { block: TYPE_BLOCK, .. }));
    let items: Vec<&Item> = block.skip(1).take_while(|item| **item != Item::End).collect();

    let (mut types, mut infos, mut name) = (Vec::new(), Vec::new(), String::new());
    for item in &items {
        let Item::Record(Record { code, operands, .. }) = item else { continue };
        let id = TypeId(types.len() as u32);
        let ids = |list: &[u64]| list.iter().map(|&id| TypeId(id as u32)).collect::<Vec<_>>();
        let own_name = || Name::Text(format!("t{}", id.0).into());
        types.push(match (*code, &operands[..]) {
            (1, _) => continue,
            (19, bytes) => {
                name = String::from_utf8_lossy(
                    &bytes.iter().map(|&byte| byte as u8).collect::<Vec<_>>(),
                )
                .into();
                continue;
            }
            (6, _) => Type::Opaque(own_name()),
            (7, &[bits]) => Type::Integer(bits as u32),
            (25, &[space]) => Type::Pointer(space as u32),
            (11, &[count, element]) => Type::Array { count, element: TypeId(element as u32) },
            (12, &[count, element, ref scalable @ ..]) => Type::Vector {
                count: count as u32,
                element: TypeId(element as u32),
                scalable: scalable == [1],
            },
            (18 | 20, [packed, fields @ ..]) => Type::Struct {
                name: (*code == 20).then(own_name),
                fields: ids(fields),
                packed: *packed == 1,
            },
            (21, [variadic, result, parameters @ ..]) => Type::Function {
                result: TypeId(*result as u32),
                parameters: ids(parameters),
                variadic: *variadic == 1,
            },
            (WITH_FIELDS, mut rest) => {
                let (parameters, integers) = (counted(&mut rest, 1)?, counted(&mut rest, 1)?);
                infos.push(fields(id, counted(&mut rest, 4)?, strings, form, &types)?);
                rest.is_empty().then_some(()).ok_or("operands follow the fields")?;
                let integers = integers.iter().map(|&integer| integer as u32).collect();
                Type::Target { name: name.as_str().into(), types: ids(parameters), integers }
            }
            _ => SIMPLE_TYPES
                .iter()
                .find(|(simple, _)| simple == code)
                .ok_or("a record is no type")?
                .1
                .clone(),
        });
    }
    abbreviation(&items, form, types.len())?;
    Ok((types, infos))
}

fn counted<'a>(rest: &mut &'a [u64], width: usize) -> Result<&'a [u64], Flaw> {
    let count = rest.split_off_first().map(|&count| (count as usize).saturating_mul(width));
    count.and_then(|count| rest.split_off(..count)).ok_or("a target type's record is cut short")
}

fn fields(
    of: TypeId,
    operands: &[u64],
    strings: &[u8],
    form: Form,
    earlier: &[Type],
) -> Result<TargetInfo, Flaw> {
    let mut fields = operands.chunks(4).peekable();
    let [layout, can_be_global, has_zero_init] = KEYS.map(|(key, tag)| {
        let is_key = |field: &&[u64]| {
            let string =
                strings.get(field[0] as usize..).and_then(|rest| rest.get(..field[1] as usize));
            string == Some(key.as_bytes()) && field[2] == tag
        };
        fields.next_if(is_key).map(|field| field[3])
    });
    let layout_type = layout
        .map(|id| earlier.get(id as usize).ok_or("a layout type comes after its target type"));
    let is_void = layout_type.transpose()? == Some(&Type::Void);
    match form {
        _ if fields.next().is_some() => Err("a field is unknown, or out of order"),
        Form::Schema if operands.len() != 12 => Err("a field of the schema is missing"),
        Form::Schemaless if is_void || [can_be_global, has_zero_init].contains(&Some(0)) => {
            Err("a field with its default is written")
        }
        _ => Ok(TargetInfo {
            of,
            layout: layout.map_or(of, |id| TypeId(id as u32)),
            can_be_global: can_be_global == Some(1),
            has_zero_init: has_zero_init == Some(1),
        }),
    }
}

/// It is defined once, just before the first record that needs it, and every such record uses it.
fn abbreviation(items: &[&Item], form: Form, types: usize) -> Result<(), Flaw> {
    let is_ours = |item: &&&Item| matches!(item, Item::Define(ops) if ops.0.first() == Some(&Op::Literal(WITH_FIELDS.into())));
    let records = items.iter().enumerate().filter_map(|(at, item)| match item {
        Item::Record(record) if record.code == WITH_FIELDS => Some((at, record)),
        _ => None,
    });
    let needed = records.clone().next().filter(|_| form == Form::Schema);
    if items.iter().filter(is_ours).count() != usize::from(needed.is_some()) {
        return Err("the abbreviation is not defined once and only if it is used");
    }
    let Some((first, record)) = needed else { return Ok(()) };
    if records.clone().any(|(_, other)| other.abbreviation.is_none()) {
        return Err("a target type does not use the abbreviation");
    }
    let id = Op::Fixed((types + 1).next_power_of_two().ilog2());
    let mut ops = vec![
        Op::Literal(WITH_FIELDS.into()),
        Op::ExtArray(0),
        id,
        Op::ExtArray(0),
        Op::Vbr(6),
        Op::Literal(3),
    ];
    for (field, payload) in record.operands[record.operands.len() - 12..].chunks(4).zip([
        id,
        Op::Fixed(1),
        Op::Fixed(1),
    ]) {
        ops.extend(field[..3].iter().copied().map(Op::Literal).chain([payload]));
    }
    match first.checked_sub(1).map(|before| items[before]) {
        Some(Item::Define(defined)) if defined.0 == ops => Ok(()),
        _ => Err("the schema's abbreviation does not stand before its first use"),
    }
}
