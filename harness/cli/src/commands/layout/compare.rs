//! What differs between two sides, and the smallest types that show it.

use std::collections::HashMap;

use bitparity_engine::Result;
use bitparity_ir::{DataLayout, Layouts, TypeId, Types, landmarks};
use serde_json::json;

use super::facts::Facts;
use super::side;
use super::side::Side;
use crate::output;

/// With no `texts`, it looks for differences by itself.
pub(super) fn compare(sides: [Side; 2], texts: &[String], json: bool) -> Result<u8> {
    let [Ok(left), Ok(right)] = sides.each_ref().map(|side| side.data_layout.as_ref()) else {
        for error in sides.iter().filter_map(|side| side.data_layout.as_ref().err()) {
            if json { output::json(&json!({ "error": error }))? } else { output::error(error) }
        }
        return Ok(1);
    };
    let (data_layouts, searching) = ([left, right], texts.is_empty());
    let texts = if searching { &landmarks(&data_layouts) } else { texts };
    let read = [0, 1].map(|at| side::read(texts, sides[at].release, data_layouts[at]));
    let mut pair = Pair {
        types: [&read[0].0, &read[1].0],
        layouts: [0, 1].map(|at| Layouts::new(&read[at].0, data_layouts[at])),
        sides: &sides,
    };

    let heading = |side: &Side| match sides[0].name() == sides[1].name() {
        true => side.source.clone(),
        false if sides[0].source == sides[1].source => format!("LLVM {}", side.name()),
        false => format!("LLVM {}, {}", side.name(), side.source),
    };
    let mut rows = vec![vec!["type".into(), heading(&sides[0]), heading(&sides[1])]];
    let mut code = 0;
    for (index, text) in texts.iter().enumerate() {
        let ids = [0, 1].map(|at| &read[at].1[index]);
        let facts = [0, 1]
            .map(|at| sides[at].of_text(text, ids[at], pair.types[at], &mut pair.layouts[at]));
        for (side, (own, model)) in sides
            .iter()
            .zip(&facts)
            .filter_map(|(side, own)| Some((side, (own, own.model.as_ref()?))))
        {
            output::note(&format!(
                "{}: LLVM {} gives {}, and its model {}",
                own.text,
                side.name(),
                own.beside(model),
                model.beside(own)
            ));
        }
        let differs = differ(&facts);
        if searching && !differs {
            continue;
        }
        let mut smallest = Vec::new();
        if let (true, [Ok(left), Ok(right)]) = (differs && !searching, ids) {
            pair.smallest_parts([*left, *right], &mut HashMap::new(), &mut smallest);
        }
        code |= u8::from(differs || facts[0].error.is_some());
        if json {
            let smallest: Vec<_> = smallest.iter().map(|facts| &facts[0].text).collect();
            let text = &facts[0].text;
            output::json(
                &json!({"type": text, "differs": differs, "sides": facts, "parts": smallest}),
            )?;
        } else if let (false, Some(error)) = (differs, &facts[0].error) {
            output::error(&format_args!("{}: {error}", facts[0].text));
        } else {
            rows.push(row("", &facts));
            rows.extend(smallest.iter().map(|facts| row("  from ", facts)));
        }
    }
    for (name, [left, right]) in settings(data_layouts).filter(|_| searching) {
        code = 1;
        if json {
            output::json(&json!({ "setting": name, "differs": true, "sides": [left, right] }))?;
        }
        rows.push(vec![format!("({name})"), left, right]);
    }
    match rows.len() {
        _ if json => {}
        1 if searching => output::line("every type lies alike on both sides")?,
        1 => {}
        _ => output::table(rows)?,
    }
    Ok(code)
}

fn differ([left, right]: &[Facts; 2]) -> bool {
    left.phrases() != right.phrases()
}

/// Each cell says what the other does not.
fn row(prefix: &str, facts: &[Facts; 2]) -> Vec<String> {
    let [left, right] = facts;
    vec![format!("{prefix}{}", left.text), left.beside(right), right.beside(left)]
}

struct Pair<'a> {
    types: [&'a Types; 2],
    sides: &'a [Side; 2],
    layouts: [Layouts<'a>; 2],
}

impl Pair<'_> {
    /// Gathers the parts of a type that differ while none of their own parts does. Returns
    /// whether any part differs.
    fn smallest_parts(
        &mut self,
        ids: [TypeId; 2],
        differing: &mut HashMap<[TypeId; 2], bool>,
        found: &mut Vec<[Facts; 2]>,
    ) -> bool {
        let [left, right] = self.types;
        let mut any = false;
        for part in left[ids[0]].parts().zip(right[ids[1]].parts()).map(<[TypeId; 2]>::from) {
            if let Some(differs) = differing.get(&part) {
                any |= differs;
                continue;
            }
            let facts = [0, 1]
                .map(|at| self.sides[at].of_type(part[at], self.types[at], &mut self.layouts[at]));
            let differs = differ(&facts);
            differing.insert(part, differs);
            any |= differs;
            if differs && !self.smallest_parts(part, differing, found) {
                found.push(facts);
            }
        }
        any
    }
}

/// The differences that no type shows.
fn settings(layouts: [&DataLayout; 2]) -> impl Iterator<Item = (&'static str, [String; 2])> {
    type Setting = (&'static str, fn(&DataLayout) -> Option<String>);
    let settings: [Setting; 8] = [
        ("byte order", |l| Some(if l.is_big_endian() { "big" } else { "little" }.into())),
        ("stack alignment", |l| Some(l.stack_alignment()?.to_string())),
        ("function pointers", |l| {
            let pointer = l.function_pointer()?;
            let kind = if pointer.follows_function { 'n' } else { 'i' };
            Some(format!("F{kind}{}", pointer.alignment * 8))
        }),
        ("native integers", |l| Some(format!("{:?}", l.native_widths()))),
        ("mangling", |l| Some(format!("m:{}", l.mangling()?.letter()))),
        ("address space of allocas", |l| Some(l.address_space("A")?.to_string())),
        ("address space of globals", |l| Some(l.address_space("G")?.to_string())),
        ("address space of functions", |l| Some(l.address_space("P")?.to_string())),
    ];
    let values = move |(name, of): Setting| (name, layouts.map(|l| of(l).unwrap_or("none".into())));
    settings.into_iter().map(values).filter(|(_, [left, right])| left != right)
}
