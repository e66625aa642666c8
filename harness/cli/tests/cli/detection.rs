//! A wrong implementation is caught, and its case is reduced.

use std::time::Duration;

use bitparity_bitstream::{Dialect, Entry, Item, Op, Reader, Stream, write_stream};
use bitparity_cases::roundtrip::Output;
use bitparity_cases::stream::{Reading, ToRead};
use bitparity_cases::{Facts, Target, decode, roundtrip};
use bitparity_engine::{Guarded, Judge, reduce, run};
use bitparity_linked::{Host, oracle};
use bitparity_model::Bytes;
use bitparity_protocol::{Finding, Kind, Service};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, list, misreader, text};

/// The first finding against the reference as `spoil` changes it, and its reduced case.
fn first_finding(target: &Target, spoil: impl FnOnce(Service) -> Service) -> (Finding, Value) {
    let llvm = oracle(Host::Fuzzer);
    let facts = Facts::of(&llvm.description).unwrap();
    let mut judge = Judge::new(
        Box::new(Guarded::new(
            spoil(bitparity_answers::service("22").unwrap()),
            Duration::from_secs(60),
        )),
        Box::new(llvm),
    );
    for index in 0..20_000 {
        let case = target.case_from(&run::entropy(1, target, index), &facts);
        if let Some(finding) = judge.check(&*case).unwrap().into_finding() {
            let (case, finding) = reduce::reduce(&mut judge, case, finding).unwrap();
            return (finding, case.to_json());
        }
    }
    panic!("the fault was not found");
}

/// A writer that refuses what the reference does, and has `spoil` change the bytes of the rest.
fn miswriting(spoil: fn(&Stream, &mut Vec<u8>)) -> impl FnOnce(Service) -> Service {
    move |service| {
        let mut right = bitparity_answers::service("22").unwrap();
        service.on(roundtrip::WRITE, move |stream: &Stream| {
            let mut output =
                roundtrip::WRITE.ask(&mut right, stream).map_err(|_| "past the limits")?;
            if let Output::Bytes(Bytes(bytes)) = &mut output {
                spoil(stream, bytes);
            }
            Ok(output)
        })
    }
}

/// A reader whose answers pass through `spoil`.
fn misreading(spoil: fn(&mut Reading)) -> impl FnOnce(Service) -> Service {
    move |service| {
        let mut right = bitparity_answers::service("22").unwrap();
        service.on(decode::READ, move |file: &ToRead| {
            let mut reading = decode::READ.ask(&mut right, file).map_err(|_| "past the limits")?;
            spoil(&mut reading);
            Ok(reading)
        })
    }
}

#[test]
fn wrong_blob_padding_is_named_by_bit_and_field() {
    let writer = miswriting(|_, bytes| {
        let right = bytes.clone();
        let mut reader = Reader::new(&right, Dialect::ExtArray).unwrap();
        while let Some(entry) = reader.read().unwrap() {
            if matches!(entry, Entry::Record(r) if r.blob.is_some_and(|blob| blob.len() % 4 == 1)) {
                bytes[reader.bit() as usize / 8 - 1] = 0x80;
            }
        }
    });
    let (finding, case) = first_finding(&roundtrip::TARGET, writer);
    // 96 bits of magic and header, 30 of definition, id and length, one byte of blob from bit 128.
    assert_eq!(
        finding.summary,
        "the files differ at bit 159: padding after the blob of item 2, from bit 136"
    );
    let [_, definition, record, _] = list(&case["items"]) else { panic!("{case}") };
    assert_eq!(definition["define"][1], "blob");
    assert_eq!(record["record"]["blob"], "00");
}

#[test]
fn a_wrong_ext_array_is_caught_through_the_unrolled_form() {
    let writer = miswriting(|stream, bytes| {
        // Right definitions, but each record of a two-field tuple has its fields swapped.
        let mut wrong = stream.clone();
        let used = bitparity_cases::stream::definitions_used(&stream.items);
        for (item, used) in wrong.items.iter_mut().zip(used) {
            if let (Item::Record(record), Some(Item::Define(definition))) =
                (item, used.map(|at| &stream.items[at]))
                && let [_, Op::ExtArray(1), Op::Vbr(2..), Op::Vbr(2..), ..] = definition.0[..]
                && record.operands[0] > 0
            {
                record.operands.swap(1, 2);
            }
        }
        *bytes = write_stream(&wrong, Dialect::ExtArray).unwrap();
    });
    let (finding, case) = first_finding(&roundtrip::TARGET, writer);
    assert_eq!(finding.signature, "bytes differ: operand (VBR)");
    let [.., record, _] = list(&case["items"]) else { panic!("{case}") };
    assert_eq!(record["record"]["operands"][0], 1, "{case}");
}

#[test]
fn a_reader_that_is_too_lenient_or_too_strict_is_caught() {
    let (finding, case) = first_finding(
        &decode::TARGET,
        misreading(|reading| {
            drop(reading.error.take_if(|error| error.kind.as_deref() == Some("field-too-wide")))
        }),
    );
    assert_eq!(finding.signature, "implementation reads on, oracle rejects (field-too-wide)");
    assert_eq!(finding.message, "Fixed or VBR abbrev record with size > MaxChunkData");
    assert!(list(&case["stream"]["items"]).len() <= 4, "{case}");

    let (finding, _) = first_finding(
        &decode::TARGET,
        misreading(|reading| {
            let error = json!({"kind": "truncated", "message": "no"});
            reading.error.get_or_insert_with(|| serde_json::from_value(error).unwrap());
        }),
    );
    assert_eq!(finding.signature, "implementation rejects (truncated), oracle reads on");
}

#[test]
fn wrong_names_from_blockinfo_are_caught() {
    let (finding, _) = first_finding(
        &decode::TARGET,
        misreading(|reading| {
            let infos = reading.details.as_mut().unwrap().block_infos.iter_mut().flatten();
            infos.for_each(|info| info.name.0.truncate(2));
        }),
    );
    assert_eq!(finding.signature, "reading differs: BLOCKINFO");
}

#[test]
fn a_panic_of_the_reference_is_a_finding() {
    let (finding, case) = first_finding(&roundtrip::TARGET, |service| {
        service.on(roundtrip::WRITE, |stream| {
            assert!(stream.items.len() < 4, "{} items", stream.items.len());
            Ok(Output::Bytes(Bytes(write_stream(stream, Dialect::ExtArray).unwrap())))
        })
    });
    assert_eq!(finding.kind, Kind::Crash);
    assert!(
        finding.signature.starts_with("implementation produce: panic: N items [in detection.rs:")
    );
    assert_eq!(list(&case["items"]).len(), 4);
}

#[test]
fn a_wrong_program_gets_a_folder_with_one_record() {
    let sandbox = Sandbox::linked_only();
    let summary = sandbox
        .run(&format!("run roundtrip --seed 1 --cases 300 --json {}", misreader()))
        .expect(1)
        .json();
    let [finding] = list(&summary["findings"]) else { panic!("{summary}") };
    assert!(text(&finding["summary"]).contains(", operand 0 of the record at bit "), "{finding}");
    let folder = text(&finding["path"]);
    let case = sandbox.json(&format!("{folder}/case.json"));
    assert_eq!(case["case"]["items"][1], json!({"record": {"code": 0, "operands": [u64::MAX]}}));
    assert_eq!(list(&case["case"]["items"]).len(), 3);
    sandbox
        .llvm_tool("llvm-bcanalyzer", &format!("--dump {folder}/input.bin"))
        .expect(0)
        .says("op0=-1");
    sandbox.run(&format!("replay {folder} {}", misreader())).expect(1);
    sandbox.run("replay findings").expect(0);
}
