//! Holds two builds against each other.

use bitparity_model::intrinsics::Intrinsic;
use bitparity_protocol::{Finding, Stop};

use super::calls::{
    All, CANDIDATES, ENCODE, Encoded, Given, IDENTIFY, INSTANTIATE, OWN_TABLES, PLACE, SIZES,
    ToEncode, VERIFY,
};
use super::case::{Declaration, Instance, Subject};
use super::naive::Naive;
use super::spell;
use crate::Sides;
use crate::contrast::same;

const UNDEFINED: &str = "the types break a precondition of LLVM's API";

pub(super) fn subjects(case: &Subject, sides: &mut Sides<'_>) -> Result<(), Stop> {
    match case {
        Subject::AllTables => tables(sides.both(OWN_TABLES, &All {})?),
        Subject::AllSignatures => candidates("", sides).map(drop),
        Subject::Entry(name) => candidates(name, sides).map(drop),
        Subject::Size(name) => {
            sides.alike("a value type's size", SIZES, &vec![name.clone()]).map(drop)
        }
        Subject::Definitions(definitions) => {
            let input = ToEncode { definitions: definitions.clone(), drop_uncoded: false };
            let major = sides.oracle_major();
            tables(sides.both(ENCODE, &input)?).map_err(|stop| {
                stop.reproduced_by(|| spell::records_reproducer(definitions, major))
            })
        }
        Subject::Instance(case) if case.is_whole() => instance(case, sides),
        Subject::Declaration(case) if case.is_whole() => declaration(case, sides).map_err(|stop| {
            stop.reproduced_by(|| spell::module_reproducer(&spell::declaration(case, &case.name)))
        }),
        Subject::Placement(case) if !case.types.is_empty() => (sides
            .alike("a placement", PLACE, case)
            .map(drop))
        .map_err(|stop| stop.reproduced_by(|| spell::module_reproducer(&spell::placement(case)))),
        _ => Err(Stop::Skipped("the case lacks a type, or a name in `llvm.`".into())),
    }
}

fn tables(answers: [Encoded; 2]) -> Result<(), Stop> {
    match &answers {
        [Encoded::Died(_), Encoded::Died(_)] => Err(Stop::BothRejected),
        _ => same("TableGen's output", &answers, &[]),
    }
}

/// The intrinsics that a function of this name could be, which must be the same in both.
fn candidates(name: &str, sides: &mut Sides<'_>) -> Result<Vec<Intrinsic>, Stop> {
    let [base, other] = sides.both(CANDIDATES, &name.into())?;
    if base == other {
        return Ok(other);
    }
    let place = |list: &[Intrinsic], name: &str| list.iter().position(|one| one.name == name);
    let changed =
        base.iter().filter_map(|old| match place(&other, &old.name).map(|at| &other[at]) {
            None => Some(("only the base has", old, None)),
            Some(new) => {
                (new != old).then_some(("the two have different signatures for", old, Some(new)))
            }
        });
    let added = other
        .iter()
        .filter(|new| place(&base, &new.name).is_none())
        .map(|new| ("only the other build has", new, None));
    let Some((how, one, twin)) = changed.chain(added).next() else { return Ok(other) };
    let finding =
        Finding::divergence(format!("{how} an intrinsic"), format!("{how} `{}`", one.name));
    Err(match twin {
        Some(twin) => {
            finding.sides(format!("{:?}", one.descriptors), format!("{:?}", twin.descriptors))
        }
        None => finding,
    }
    .into())
}

fn instance(case: &Instance, sides: &mut Sides<'_>) -> Result<(), Stop> {
    let found =
        candidates(&case.intrinsic, sides)?.into_iter().find(|known| known.name == case.intrinsic);
    let intrinsic = found.ok_or(Stop::Skipped("neither build has such an intrinsic".into()))?;
    let (descriptors, overloads) = (&intrinsic.descriptors, &case.overloads);
    if Naive::over(&case.types).instance(descriptors, overloads).is_err() {
        return Err(Stop::Skipped(UNDEFINED.into()));
    }
    sides
        .alike(
            "an instance",
            INSTANTIATE,
            &Given { intrinsics: vec![intrinsic], case: case.clone() },
        )
        .map(drop)
}

fn declaration(case: &Declaration, sides: &mut Sides<'_>) -> Result<(), Stop> {
    let given = Given { intrinsics: candidates(&case.name, sides)?, case: case.clone() };
    if given
        .intrinsics
        .iter()
        .any(|one| Naive::over(&case.types).hazard_in_matching(&one.descriptors).is_some())
    {
        return Err(Stop::Skipped(UNDEFINED.into()));
    }
    match sides.alike("a declaration", IDENTIFY, &given)? {
        Some(_) => sides.alike("a module with an intrinsic", VERIFY, &given).map(drop),
        None => Ok(()),
    }
}
