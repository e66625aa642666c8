//! The three fields of a target extension type, as structured data.

use crate::spelling::Quoted;
use crate::structured::{Field, Kind, SchemaField, Value};
use crate::types::Stored;
use crate::{Error, TypeId};

const SCHEMA: [(&str, Kind); 3] =
    [("layout", Kind::Type), ("canBeGlobal", Kind::Integer(1)), ("hasZeroInit", Kind::Integer(1))];

pub(crate) fn schema() -> [SchemaField; 3] {
    SCHEMA.map(|(key, kind)| SchemaField { key: key.into(), kind })
}

/// All three fields or, given the id of `void`, those that do not have their defaults.
pub(crate) fn fields(stored: Stored, without_defaults: Option<TypeId>) -> Vec<Field> {
    let Stored { layout, can_be_global, has_zero_init } = stored;
    let defaults = without_defaults.map(|void| [Value::Type(void), false.into()]);
    let values = [Value::Type(layout), can_be_global.into(), has_zero_init.into()];
    (SCHEMA.iter().zip(values))
        .filter(|(_, value)| defaults.as_ref().is_none_or(|defaults| !defaults.contains(value)))
        .map(|((key, _), value)| Field { key: (*key).into(), value })
        .collect()
}

/// What `fields` say. A field may be repeated with the same value.
pub(crate) fn stored(fields: &[Field], void: TypeId) -> Result<Stored, Error> {
    let mut values = [None; 3];
    for Field { key, value } in fields {
        let wrong = |why| {
            Err(Error::new("target-field", format!("field {} {why}", Quoted(key.as_bytes()))))
        };
        let Some(index) = SCHEMA.iter().position(|(known, _)| known == key) else {
            return wrong("is none of layout, canBeGlobal and hasZeroInit");
        };
        if value.kind() != SCHEMA[index].1 {
            return wrong(if index == 0 { "must be a type" } else { "must be an i1" });
        }
        if values[index].replace(value).is_some_and(|earlier| earlier != value) {
            return wrong("is given twice, with different values");
        }
    }
    let is_set = |index: usize| values[index] == Some(&true.into());
    let layout = if let Some(&Value::Type(layout)) = values[0] { layout } else { void };
    Ok(Stored { layout, can_be_global: is_set(1), has_zero_init: is_set(2) })
}
