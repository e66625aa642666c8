//! Checks the tables against TableGen's, byte for byte, and their decoding against libLLVM's.

use bitparity_model::intrinsics::{Declared, Definition, Tables};
use bitparity_protocol::{Finding, Kind, Outcome, Role, Stop};

use super::calls::{
    All, CANDIDATES, DECODE, DEFINITIONS, ENCODE, ENTRY, Encoded, Installed, OWN_TABLES, SIZES,
    ToEncode,
};
use super::case::types_of;
use super::compare::{equal, invalid, outcomes};
use super::{reached, spell};
use crate::{Features, Sides};

/// The oracle's own definitions.
pub(super) fn installed(sides: &mut Sides<'_>, reached: &mut Features) -> Result<(), Stop> {
    let Installed { definitions, language } = sides.ask(Role::Oracle, DEFINITIONS, &All {})?;
    let (names, definitions): (Vec<_>, Vec<_>) = definitions.into_iter().unzip();
    let intrinsics = sides.ask(Role::Oracle, CANDIDATES, &String::new())?;
    if names.is_empty() || !names.iter().eq(intrinsics.iter().map(|known| &known.name)) {
        let (defined, listed) = (names.len(), intrinsics.len());
        let summary = format!("TableGen defines {defined} intrinsics, libLLVM has {listed}");
        return Err(invalid(Role::Oracle, "its two lists of intrinsics differ", summary).into());
    }

    let input = ToEncode { definitions, drop_uncoded: true };
    let ours = sides.ask(Role::Implementation, ENCODE, &input)?;
    let theirs = sides.ask(Role::Oracle, OWN_TABLES, &All {})?;
    let tables = compare(&ours, &theirs, &|index| names.get(index).cloned())?;
    let tables = tables.ok_or(Stop::BothRejected)?;

    let decoded = sides.ask(Role::Implementation, DECODE, tables)?;
    equal("number of entries", &|| "the table".into(), decoded.len(), intrinsics.len())?;
    for (ours, intrinsic) in decoded.iter().zip(&intrinsics) {
        let theirs = Outcome::Accepted(intrinsic.descriptors.clone());
        equal("descriptors", &|| format!("`{}`", intrinsic.name), ours, &theirs)?;
        reached::descriptors(reached, "decoded", intrinsic);
    }

    let names: Vec<_> = language.value_types.iter().map(|ty| ty.name.clone()).collect();
    let sizes = sides.ask(Role::Implementation, SIZES, &names)?;
    equal("number of sizes", &|| "the value types".into(), sizes.len(), names.len())?;
    for (ours, ty) in sizes.into_iter().zip(&language.value_types) {
        equal("size", &|| format!("`{}`", ty.name), ours, Some(ty.bits).filter(|&bits| bits > 0))?;
    }
    reached::hit(reached, "all", "tables");
    Ok(())
}

/// One entry of the oracle's own tables.
pub(super) fn entry(name: &str, sides: &mut Sides<'_>, reached: &mut Features) -> Result<(), Stop> {
    let (intrinsic, tables) = sides.ask(Role::Oracle, ENTRY, &name.into())?;
    let ours = sides.ask(Role::Implementation, DECODE, &tables)?;
    let theirs = vec![Outcome::Accepted(intrinsic.descriptors.clone())];
    equal("descriptors", &|| format!("`{name}`"), ours, theirs)?;
    reached::descriptors(reached, "decoded", &intrinsic);
    Ok(())
}

/// One of the oracle's value types.
pub(super) fn size(name: &str, sides: &mut Sides<'_>, reached: &mut Features) -> Result<(), Stop> {
    let names = vec![name.into()];
    let theirs = sides.ask(Role::Oracle, SIZES, &names)?;
    equal(
        "size",
        &|| format!("`{name}`"),
        sides.ask(Role::Implementation, SIZES, &names)?,
        theirs,
    )?;
    reached::hit(reached, "value-type", "size");
    Ok(())
}

/// Definitions of the case's own.
pub(super) fn generated(
    definitions: &[Definition],
    sides: &mut Sides<'_>,
    reached: &mut Features,
) -> Result<(), Stop> {
    let major = sides.oracle_major();
    judge(definitions, major, sides, reached)
        .map_err(|stop| stop.reproduced_by(|| spell::records_reproducer(definitions, major)))
}

fn judge(
    definitions: &[Definition],
    major: u32,
    sides: &mut Sides<'_>,
    reached: &mut Features,
) -> Result<(), Stop> {
    let mut input = ToEncode { definitions: definitions.to_vec(), drop_uncoded: false };
    let ours = sides.ask(Role::Implementation, ENCODE, &input)?;
    let theirs = sides.ask(Role::Oracle, ENCODE, &input)?;
    let record = |index: usize| {
        let text = spell::records(definitions.get(index..=index)?, major);
        Some(text.split_once(": ")?.1.trim_end().into())
    };
    let claimed = match &ours {
        Encoded::Rejected(why) => flaw(definitions, why.kind()),
        _ => None,
    };
    match (&ours, &theirs, claimed) {
        (Encoded::Rejected(why), Encoded::Accepted { uncoded, .. }, _)
            if why.kind() == "no-code" && !uncoded.is_empty() =>
        {
            // The rest of the tables must still agree.
            input.drop_uncoded = true;
            compare(&sides.ask(Role::Implementation, ENCODE, &input)?, &theirs, &record)?;
            let summary = format!("TableGen leaves `{}` out of a signature", uncoded.join("`, `"));
            Err(invalid(Role::Oracle, "TableGen drops a type that has no code", summary)
                .refused_by(Role::Implementation)
                .into())
        }
        (
            Encoded::Rejected(_),
            Encoded::Accepted { .. } | Encoded::Died(_),
            Some((index, flaw)),
        ) => {
            let (kind, end, words) = match &theirs {
                Encoded::Died(words) => (Kind::Crash, "dies", &words[..]),
                _ => (Kind::Invalid, "encodes it", ""),
            };
            let record = record(index).unwrap_or_default();
            let summary = format!("`{record}` has {flaw}, and TableGen {end}");
            let finding = invalid(Role::Oracle, &format!("TableGen mishandles {flaw}"), summary)
                .refused_by(Role::Implementation);
            let mut repaired = definitions.to_vec();
            repaired[index] = Definition { results: Vec::new(), parameters: Vec::new() };
            let repaired = judge(&repaired, major, sides, &mut Features::default());
            Err(Stop::from(Finding { kind, ..finding }.message(words)).before(repaired))
        }
        _ => {
            match (compare(&ours, &theirs, &record)?, &theirs) {
                (Some(tables), _) => reached::tables(reached, definitions, tables),
                (None, Encoded::Rejected(why)) => reached::hit(reached, "refused", why.kind()),
                (None, _) => {}
            }
            Ok(())
        }
    }
}

/// The tables, if both sides give the same; none, if both reject alike.
fn compare<'t>(
    ours: &Encoded,
    theirs: &'t Encoded,
    name: &dyn Fn(usize) -> Option<String>,
) -> Result<Option<&'t Tables>, Stop> {
    let outcome = |role, encoded: &Encoded| match encoded {
        Encoded::Accepted { .. } => Ok(Outcome::Accepted(())),
        Encoded::Rejected(why) => Ok(Outcome::Rejected(why.clone())),
        Encoded::Died(words) => {
            let finding = invalid(role, "TableGen dies", "TableGen died".into()).message(words);
            Err(Stop::from(Finding { kind: Kind::Crash, ..finding }))
        }
    };
    let verdicts = [outcome(Role::Implementation, ours)?, outcome(Role::Oracle, theirs)?];
    let all = || "the definitions".into();
    let _ = outcomes("definitions", &all, &verdicts[0], &verdicts[1])?;
    let (
        Encoded::Accepted { tables: ours, uncoded: our_uncoded },
        Encoded::Accepted { tables: theirs, uncoded: their_uncoded },
    ) = (ours, theirs)
    else {
        return Ok(None);
    };
    equal("types with no code", &all, our_uncoded, their_uncoded)?;
    // A wrong sequence moves every later offset, so the long table tells more than the words.
    if let Some(at) = first_difference(&ours.long, &theirs.long) {
        let from = |long: &[u8]| long.iter().skip(at).take(16).copied().collect::<Vec<_>>();
        let described = || format!("the definitions, from byte {at}");
        equal("IIT_LongEncodingTable", &described, from(&ours.long), from(&theirs.long))?;
    }
    if let Some(at) = first_difference(&ours.words, &theirs.words) {
        let word = |words: &[u32]| words.get(at).map(|word| format!("{word:#x}"));
        let described = || name(at).map_or("the end".into(), |name| format!("`{name}`"));
        equal("IIT_Table", &described, word(&ours.words), word(&theirs.words))?;
    }
    Ok(Some(theirs))
}

fn first_difference<T: PartialEq>(ours: &[T], theirs: &[T]) -> Option<usize> {
    (0..ours.len().max(theirs.len())).find(|&at| ours.get(at) != theirs.get(at))
}

/// The first definition that has the flaw which an implementation claims, and what that is.
/// Nothing is excused on the implementation's word alone.
fn flaw(definitions: &[Definition], kind: &str) -> Option<(usize, &'static str)> {
    let has = |definition: &Definition| {
        let all = || types_of(definition);
        let anys = all().filter(|ty| matches!(ty, Declared::Any(_))).count();
        let is_void = |ty: &&Declared| matches!(ty, Declared::Value(name) if name == "isVoid");
        let (has, flaw) = match kind {
            "void" => {
                let dots = definition.parameters.last().filter(is_void).iter().count();
                (all().filter(is_void).count() > dots, "a void that is not the last parameter")
            }
            "no-such-overload" => {
                let dangles = |of| of as usize >= anys;
                (all().filter_map(reference).any(dangles), "a reference to a missing overload type")
            }
            "too-many-overloads" => (anys > 32, "more than 32 overload types"),
            "too-many-results" => (definition.results.len() > 9, "more than 9 results"),
            "address-space" => (
                all().any(|ty| matches!(ty, Declared::Pointer { space: 256.., .. })),
                "an address space above 255",
            ),
            "element" => (all().any(has_vector_element), "a vector as a same-width element"),
            _ => return None,
        };
        has.then_some(flaw)
    };
    definitions.iter().enumerate().find_map(|(index, one)| Some((index, has(one)?)))
}

fn reference(ty: &Declared) -> Option<u32> {
    match *ty {
        Declared::Derived { of, .. }
        | Declared::SameWidth { of, .. }
        | Declared::PointerVector { of }
        | Declared::ElementPointer { of } => Some(of),
        _ => None,
    }
}

fn has_vector_element(ty: &Declared) -> bool {
    matches!(ty, Declared::SameWidth { element, .. }
        if matches!(&**element, Declared::Value(name) if name.starts_with(['v', 'n'])))
}
