//! What no oracle can be asked: the token patch's own numbering, limits, and damaged tables.

use bitparity_ir::intrinsics::{
    AnyKind, Declared, DecodeError, Definition, Derivation, Descriptor, EncodeError, Mismatch,
    NoSize, Numbering, OverloadError, Signature, Tables, ValueType, mangle,
};
use bitparity_ir::{DataLayout, Release, Type, Types};

use crate::release;

fn values(results: &[&str], parameters: &[&str]) -> Definition {
    let list = |names: &[&str]| names.iter().map(|&name| Declared::Value(name.into())).collect();
    Definition { results: list(results), parameters: list(parameters) }
}

fn numbering(name: &str) -> Numbering {
    Numbering::of(release(name)).unwrap()
}

/// `test/TableGen/intrinsic-varargs.td`, as the patch leaves it.
#[test]
fn the_patch_moves_vararg_to_29() {
    let patch = Numbering::TOKEN_PATCH;
    let tables = patch.tables(&[patch.encode(&values(&[], &["isVoid"])).unwrap()]).unwrap();
    assert_eq!(tables.long[..3], [0, 29, 0]);
    assert_eq!(patch.decode_entry(&tables, 0).unwrap(), [Descriptor::Void, Descriptor::VarArg]);
}

#[test]
fn a_token_passes_through_all_five_places_of_the_patch() {
    assert_eq!("token".parse::<ValueType>().unwrap().bits(), Err(NoSize::Token));
    let patch = Numbering::TOKEN_PATCH;
    let codes = patch.encode(&values(&["token"], &["MetadataVT", "OtherVT", "i128"])).unwrap();
    assert_eq!(codes, [18, 19, 20, 34]);
    assert_eq!(patch.inline(&codes), None);

    let signature = Signature::new(&patch.decode(&codes).unwrap()).unwrap();
    let (mut types, layout) = (Types::new(release("16")), DataLayout::new(release("16")));
    let function = signature.function_type(&mut types, &[]).unwrap();
    assert_eq!(types.display(function).to_string(), "token (metadata, {}, i128)");
    assert_eq!(signature.overloads_of(&mut types, function), Ok(vec![]));
    let wrong = types.parse("i8 (metadata, {}, i128)", &layout).unwrap();
    let mismatch = Mismatch::Result { expected: "token".into(), found: "i8".into() };
    assert_eq!(signature.overloads_of(&mut types, wrong), Err(mismatch));
}

#[test]
fn a_type_with_no_code_is_an_error() {
    for (numbering, name) in [
        (Numbering::TOKEN_PATCH, "bf16"),
        (numbering("16"), "aarch64svcount"),
        (numbering("19"), "v2048i32"),
        (numbering("22"), "exnref"),
        (numbering("22"), "f80"),
    ] {
        assert_eq!(numbering.encode(&values(&[], &[name])), Err(EncodeError::NoCode(name.into())));
    }
    for name in ["", "i0", "i032", "v0i8", "v4token", "nxv", "riscv_nxv1i8x", "i32;"] {
        assert!(name.parse::<ValueType>().is_err(), "{name}");
    }
}

#[test]
fn offsets_end_where_a_word_of_16_bits_does() {
    let signatures: Vec<_> =
        (0..5000_u16).map(|n| [&[18; 5][..], &n.to_be_bytes()].concat()).collect();
    assert_eq!(numbering("22").tables(&signatures), Err(EncodeError::TableFull(1 << 15)));
    assert_eq!(numbering("19").tables(&signatures).unwrap().long.len(), 5000 * 8 + 1);
}

#[test]
fn deep_or_exponential_input_is_refused() {
    let mut deep = vec![Descriptor::Vector(2); 100_000];
    deep.push(Descriptor::Float);
    assert_eq!(Signature::new(&deep), Err(DecodeError::TooDeep));
    let codes = [vec![9; 100_000], vec![7]].concat();
    assert_eq!(numbering("22").decode(&codes).unwrap(), deep);

    let mut types = Types::new(Release::default());
    let doubled = (0..80).fold(types.intern(Type::Half).unwrap(), |part, _| {
        types.intern(Type::Struct { name: None, fields: vec![part; 2], packed: false }).unwrap()
    });
    assert_eq!(mangle("llvm.ssa.copy", &types, &[doubled]), Err(OverloadError::TooLong));
}

#[test]
fn descriptors_that_refer_to_nothing_are_no_signature() {
    let any = |index| Descriptor::Any { index, kind: AnyKind::Type };
    let same = Descriptor::Derived { of: 1, how: Derivation::Same };
    assert_eq!(Signature::new(&[any(0), same]), Err(DecodeError::Overload(1)));
    assert_eq!(Signature::new(&[any(1)]), Err(DecodeError::Overload(1)));
    assert_eq!(Signature::new(&[Descriptor::Struct(u32::MAX)]), Err(DecodeError::Truncated));
    assert_eq!(Signature::new(&[any(0), Descriptor::VarArg, any(1)]), Err(DecodeError::Void(1)));
    let tables = Tables { words: vec![0x8007, 0], long: [4, 0, 255][..].into() };
    for index in [0, 1] {
        assert_eq!(numbering("22").decode_entry(&tables, index), Err(DecodeError::OutsideTable));
    }
}

/// Any bytes give an error or a signature, and whatever matches that signature is rebuilt from
/// the overload types that the match gave.
#[test]
fn random_codes_never_panic_and_matching_undoes_building() {
    let (mut rng, mut rebuilt) = (fastrand::Rng::with_seed(1), 0);
    let mut types = Types::new(Release::default());
    let pool = ["i1", "i32", "double", "ptr", "<4 x i16>", "<vscale x 2 x double>", "<4 x ptr>"]
        .map(|text| types.parse(text, &DataLayout::new(Release::default())).unwrap());
    for _ in 0..200_000 {
        let numbering = [Numbering::TOKEN_PATCH, numbering("19"), numbering("22")][rng.usize(..3)];
        let mut codes: Vec<u8> = (0..rng.usize(..8)).map(|_| rng.u8(..64) >> rng.u8(..3)).collect();
        let at = rng.usize(..=codes.len());
        codes.splice(at..at, [15, rng.u8(..5)]);
        let Ok(signature) = numbering.decode(&codes).and_then(|all| Signature::new(&all)) else {
            continue;
        };
        let overloads: Vec<_> =
            (0..signature.overload_count()).map(|_| pool[rng.usize(..7)]).collect();
        let Ok(function) = signature.function_type(&mut types, &overloads) else { continue };
        if let Ok(found) = signature.overloads_of(&mut types, function) {
            assert_eq!(found, overloads, "{codes:?}");
            rebuilt += usize::from(!found.is_empty());
        }
    }
    assert!(rebuilt > 5000, "{rebuilt}");
}
