//! The declared types of each intrinsic, from TableGen's records.
//!
//! The records also hold the codes that TableGen has computed, in `Sig` and `TypeSig`. Those are
//! never read: an encoder that was given them would be compared with itself.

use std::collections::{BTreeMap, BTreeSet};

use bitparity_cases::intrinsic::{Installed, Language, ValueType, spell, types_of};
use bitparity_model::intrinsics::{AnyKind, Declared, Definition, Derivation};

use crate::records::{Record, Records};

/// Since 17, these classes keep an argument only within their codes. Each is given a field for it.
const ARGUMENTS: [(&str, &str); 3] = [
    ("class LLVMQualPointerType<", "int GivenSpace = addrspace;"),
    ("class LLVMScalarOrSameVectorWidth<", "LLVMType GivenElement = elty;"),
    ("class LLVMOneNthElementsVectorType<", "int GivenDivisor = n;"),
];

pub(crate) fn keeping_arguments(source: &str) -> String {
    let mut source = source.to_string();
    for (class, field) in ARGUMENTS {
        let body = source.find(class).and_then(|at| Some(at + source[at..].find('{')? + 1));
        body.inspect(|&at| source.insert_str(at, field));
    }
    source
}

pub(crate) fn read(records: &Records<'_>, major: u32) -> Result<Installed, String> {
    let mut known = BTreeMap::new();
    for record in records.of_class("LLVMType") {
        known.insert(record.name, declared(records, record, major));
    }
    // TableGen numbers intrinsics by target, and then by name.
    let mut sorted = BTreeMap::new();
    for record in records.of_class("Intrinsic") {
        let name = match record.field("LLVMName")? {
            "" => record.name.replacen("int", "llvm", 1).replace('_', "."),
            name => name.into(),
        };
        let types = |field| -> Result<Vec<_>, String> {
            let find = |name| known.get(name).cloned().ok_or(format!("{name} is no LLVMType"))?;
            record.list(field)?.map(find).collect()
        };
        let definition =
            Definition { results: types("RetTypes")?, parameters: types("ParamTypes")? };
        sorted.insert((record.field("TargetPrefix")?, name), definition);
    }
    let language = language(records, sorted.values())?;
    let definitions = sorted.into_iter().map(|((_, name), one)| (name, one)).collect();
    Ok(Installed { definitions, language })
}

fn declared(records: &Records<'_>, record: Record<'_>, major: u32) -> Result<Declared, String> {
    let part = |name| Ok::<_, String>(Box::new(declared(records, records.get(name)?, major)?));
    if record.is("LLVMQualPointerType") {
        let pointee = record.field("ElTy").ok().map(part).transpose()?;
        return Ok(Declared::Pointer { space: record.number("GivenSpace")?, pointee });
    }
    if !record.is("LLVMMatchType") {
        return Ok(match record.field("VT")? {
            "Any" => Declared::Any(AnyKind::Type),
            "iAny" => Declared::Any(AnyKind::Integer),
            "fAny" => Declared::Any(AnyKind::Float),
            "vAny" => Declared::Any(AnyKind::Vector),
            "pAny" | "iPTRAny" => Declared::Any(AnyKind::Pointer),
            name => Declared::Value(name.into()),
        });
    }
    let of = record.number("Number")?;
    Ok(if record.is("LLVMScalarOrSameVectorWidth") {
        Declared::SameWidth { of, element: part(record.field("GivenElement")?)? }
    } else if record.is("LLVMVectorOfAnyPointersToElt") {
        Declared::PointerVector { of }
    } else if record.is("LLVMAnyPointerToElt") {
        Declared::ElementPointer { of }
    } else if record.is("LLVMOneNthElementsVectorType") {
        Declared::Derived { of, how: Derivation::Fraction(record.number("GivenDivisor")?) }
    } else {
        // The class of `Same` is that of all the others too, and comes first.
        let how = spell::DERIVATIONS.into_iter().rfind(|&how| record.is(spell::class(how, major)));
        Declared::Derived { of, how: how.unwrap_or(Derivation::Same) }
    })
}

fn language<'d>(
    records: &Records<'_>,
    definitions: impl Iterator<Item = &'d Definition>,
) -> Result<Language, String> {
    let used: BTreeSet<&str> = (definitions.flat_map(types_of))
        .filter_map(|ty| if let Declared::Value(name) = ty { Some(&**name) } else { None })
        .collect();
    let covered_by = |class| -> BTreeSet<&str> {
        records.of_class(class).flat_map(|code| code.list("VTs")).flatten().collect()
    };
    let (lengths, scalars) =
        (covered_by("IIT_Vec"), &covered_by("IIT_VT") | &covered_by("IIT_Int"));
    let value_type = |record: Record<'_>| {
        let coded = match record.field("isVector") {
            Ok("1") => {
                lengths.contains(record.name) && scalars.contains(record.field("ElementType")?)
            }
            _ => scalars.contains(record.name),
        };
        Ok(ValueType {
            name: record.name.into(),
            bits: record.number("Size")?,
            coded: (!scalars.is_empty()).then_some(coded),
            used: used.contains(record.name),
        })
    };
    let is_type = |superclasses: &str| superclasses.split(' ').any(|class| class == "LLVMType");
    let classes = records.classes.iter().filter(|(_, superclasses)| is_type(superclasses));
    Ok(Language {
        value_types: records
            .of_class("ValueType")
            .map(value_type)
            .collect::<Result<_, String>>()?,
        classes: classes.map(|&(name, _)| name.into()).collect(),
    })
}
