//! The reference's answers to the `intrinsic` target.

use std::collections::BTreeSet;

use bitparity_cases::intrinsic::{
    DECODE, Declaration, ENCODE, Encoded, Given, IDENTIFY, INSTANTIATE, Identified, Instance,
    Instantiated, PLACE, Placed, Placement, SIZES, ToEncode, VERIFY,
};
use bitparity_ir::intrinsics::{
    Catalog, Descriptor, EncodeError, Intrinsic, Mismatch, Misplaced, Numbering, Signature, Tables,
    ValueType, Violation,
};
use bitparity_ir::target_types::Property;
use bitparity_ir::{Release, Type, TypeId, Types, intrinsics};
use bitparity_protocol::{Outcome, Rejection, Service};

/// An answer, or why the reference declines the case.
type Within<T> = Result<T, String>;

pub(super) fn serve(service: Service, release: Release) -> Service {
    let numbering = move || Numbering::of(release).ok_or("the release's codes are not modelled");
    let size =
        |name: &String| Ok(name.parse::<ValueType>().map_err(|e| e.to_string())?.bits().ok());
    service
        .on(INSTANTIATE, move |given| instantiate(given, release))
        .on(IDENTIFY, move |given| identify(given, release))
        .on(VERIFY, move |given| verify(given, release))
        .on(PLACE, move |case| place(case, release))
        .on(ENCODE, move |input| Ok(encode(input, numbering()?).unwrap_or_else(refused)))
        .on(DECODE, move |tables| Ok(decode(tables, numbering()?)))
        .on(SIZES, move |names| names.iter().map(size).collect())
}

fn intern(table: &[Type], release: Release) -> Within<(Types, Vec<TypeId>)> {
    let (mut types, mut ids) = (Types::new(release), Vec::<TypeId>::new());
    for ty in table {
        let id = types.intern(ty.map_parts(|part| ids[part.index()]));
        ids.push(id.map_err(|_| "the release lacks one of the types")?);
    }
    Ok((types, ids))
}

fn intern_last(table: &[Type], release: Release) -> Within<(Types, TypeId)> {
    let (types, ids) = intern(table, release)?;
    Ok((types, *ids.last().ok_or("the case has no type")?))
}

fn signature(intrinsic: &Intrinsic) -> Within<Signature> {
    Signature::new(&intrinsic.descriptors).map_err(|error| error.to_string())
}

fn instantiate(given: &Given<Instance>, release: Release) -> Within<Outcome<Instantiated>> {
    let Given { intrinsics, case } = given;
    let intrinsic = intrinsics.iter().find(|known| known.name == case.intrinsic);
    let signature = signature(intrinsic.ok_or("the intrinsic is not given")?)?;
    let (mut types, ids) = intern(&case.types, release)?;
    let overloads: Option<Vec<_>> =
        case.overloads.iter().map(|at| ids.get(at.index()).copied()).collect();
    let overloads = overloads.ok_or("the case lacks a type")?;
    let instance = signature.function_type(&mut types, &overloads).and_then(|function| {
        let name = intrinsics::mangle(&case.intrinsic, &types, &overloads)?;
        Ok(Instantiated { name, signature: types.display(function).to_string() })
    });
    Ok(instance.map_err(|error| Rejection::new(Some("overloads"), error)).into())
}

fn identify(given: &Given<Declaration>, release: Release) -> Within<Option<Identified>> {
    let (mut types, function) = intern_last(&given.case.types, release)?;
    let catalog: Catalog = given.intrinsics.iter().cloned().collect();
    let Some(intrinsic) = catalog.lookup(&given.case.name) else { return Ok(None) };
    let name = match signature(intrinsic)?.overloads_of(&mut types, function) {
        Ok(overloads) => intrinsics::mangle(&intrinsic.name, &types, &overloads)
            .map_err(|error| Rejection::new(Some("unmangled"), error)),
        Err(mismatch) => Err(Rejection::new(Some("signature"), mismatch)),
    };
    Ok(Some(Identified { intrinsic: intrinsic.name.clone(), name: name.into() }))
}

fn verify(given: &Given<Declaration>, release: Release) -> Within<Outcome<String>> {
    let case = &given.case;
    let identified = identify(given, release)?.ok_or("the function is no intrinsic")?;
    let intrinsic = given.intrinsics.iter().find(|known| known.name == identified.intrinsic);
    let intrinsic = intrinsic.expect("it was found among them");
    let name = identified.name.accepted().filter(|_| case.parsed).unwrap_or(&case.name);
    let (mut types, function) = intern_last(&case.types, release)?;
    let Err(violation) = intrinsics::verify(intrinsic, name, &mut types, function, case.usage)
    else {
        return Ok(Outcome::Accepted(name.clone()));
    };
    let kind = match &violation {
        Violation::Signature(Mismatch::Result { .. }) => "result",
        Violation::Signature(Mismatch::Parameter { .. }) => "parameter",
        Violation::Signature(Mismatch::Count { expected, found }) if found > expected => "too-many",
        Violation::Signature(Mismatch::Count { .. }) => "too-few",
        Violation::Signature(Mismatch::Variadic { .. }) => "variadic",
        Violation::Name(_) => "name",
        Violation::Defined => "defined",
        Violation::Use => "use",
        _ => "unmangled",
    };
    Ok(Outcome::Rejected(Rejection::new(Some(kind), violation)))
}

fn place(case: &Placement, release: Release) -> Within<Placed> {
    let (types, id) = intern_last(&case.types, release)?;
    let verdict = intrinsics::check_place(&types, id, case.place).map_err(|why| {
        let kind = match why {
            Misplaced::Token => "token",
            Misplaced::Unsized => "unsized",
            Misplaced::Scalable => "scalable",
            Misplaced::Lacks(_) => "property",
            Misplaced::NoToken => "no-token",
            _ => "part",
        };
        Rejection::new(Some(kind), why)
    });
    let token_like = types.properties(id).is_some_and(|all| all.has(Property::TokenLike));
    Ok(Placed { token_like, verdict: verdict.into() })
}

fn encode(input: &ToEncode, numbering: Numbering) -> Result<Encoded, EncodeError> {
    let (mut signatures, mut uncoded) = (Vec::new(), BTreeSet::new());
    for definition in &input.definitions {
        let (codes, dropped) = match input.drop_uncoded {
            true => numbering.encode_dropping(definition)?,
            false => (numbering.encode(definition)?, Vec::new()),
        };
        signatures.push(codes);
        uncoded.extend(dropped);
    }
    Ok(Encoded::Accepted {
        tables: numbering.tables(&signatures)?,
        uncoded: Vec::from_iter(uncoded),
    })
}

fn refused(error: EncodeError) -> Encoded {
    let kind = match error {
        EncodeError::NoCode(_) => Some("no-code"),
        EncodeError::NotInRelease(_) => Some("not-in-release"),
        EncodeError::Void => Some("void"),
        EncodeError::NoSuchOverload(_) => Some("no-such-overload"),
        EncodeError::TooManyOverloads => Some("too-many-overloads"),
        EncodeError::TooManyResults(_) => Some("too-many-results"),
        EncodeError::AddressSpace(_) => Some("address-space"),
        EncodeError::Element => Some("element"),
        EncodeError::TableFull(_) => Some("table-full"),
        _ => None,
    };
    Encoded::Rejected(Rejection::new(kind, error))
}

fn decode(tables: &Tables, numbering: Numbering) -> Vec<Outcome<Vec<Descriptor>>> {
    let entry = |index| numbering.decode_entry(tables, index).map_err(|e| Rejection::new(None, e));
    (0..tables.words.len().saturating_sub(1)).map(|index| entry(index).into()).collect()
}
