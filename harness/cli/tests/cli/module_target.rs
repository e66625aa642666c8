//! The targets `module` and `schema` agree where they should, and fail where they should.

use bitparity_bitstream::{Dialect, Item, Op, write_stream};
use bitparity_cases::module::READ;
use bitparity_cases::schema::{PRODUCE, Produced};
use bitparity_cases::{Facts, Target, module, schema};
use bitparity_engine::worker::{Limits, Program, Worker};
use bitparity_engine::{Judge, run};
use bitparity_model::module::{Module, Value};
use bitparity_model::types::Type;
use bitparity_protocol::{Outcome, Role, Service};

use crate::sandbox::{LINKED, Sandbox, list, text};

#[test]
fn the_wrong_release_fails() {
    let summary = Sandbox::new()
        .run("run module --release 22.1.7 --cases 20 --seed 1 --json")
        .expect(1)
        .json();
    let signatures: Vec<_> =
        list(&summary["findings"]).iter().map(|found| text(&found["signature"])).collect();
    assert_eq!(signatures, ["bytes differ: block 13, record code 1"]);
}

/// The signature of the first finding that is not LLVM's own, when `spoil` changes the reference.
fn first_signature(target: &Target, spoil: impl FnOnce(Service, Service) -> Service) -> String {
    let llvm =
        Worker::start(&Program { path: LINKED.into(), arguments: Vec::new() }, Limits::default())
            .unwrap();
    let description = bitparity_protocol::Implementation::description(&llvm).clone();
    let facts = Facts::of(&description).unwrap();
    let [wrong, right] =
        [(); 2].map(|()| bitparity_answers::service(&description.version).unwrap());
    let mut judge = Judge::new(Box::new(spoil(wrong, right)), Box::new(llvm));
    let findings = (0..2000).filter_map(|index| {
        let case = target.case_from(&run::entropy(1, target, index), &facts);
        judge.try_once(&*case).unwrap().into_finding()
    });
    let mut ours = findings.filter(|finding| finding.culprit != Some(Role::Oracle));
    ours.next().expect("the fault is not found").signature
}

#[test]
fn a_reader_that_gets_one_thing_wrong_is_found() {
    let faults: [fn(&mut Module); 4] = [
        |module| module.symbols_mut().for_each(|symbol| symbol.dso_local = false),
        |module| module.functions.iter_mut().for_each(|function| function.defined = false),
        |module| {
            module
                .constants
                .iter_mut()
                .filter(|one| one.value == Value::Poison)
                .for_each(|one| one.value = Value::Undef)
        },
        |module| {
            module
                .types
                .iter_mut()
                .filter(|ty| **ty == Type::Token)
                .for_each(|ty| *ty = Type::Label)
        },
    ];
    for fault in faults {
        let signature = first_signature(&module::TARGET, |wrong, mut right| {
            wrong.on(READ, move |file| {
                let mut outcome = READ.ask(&mut right, file).map_err(|why| format!("{why:?}"))?;
                if let Outcome::Accepted(module) = &mut outcome {
                    fault(module);
                }
                Ok(outcome)
            })
        });
        assert!(signature.starts_with("read"), "{signature}");
    }
}

#[test]
fn a_writer_of_fields_that_gets_one_thing_wrong_is_found() {
    type Fault = fn(&mut Item);
    let faults: [(Fault, &str); 3] = [
        (
            |item| match item {
                Item::Record(record) if record.code == 27 && record.abbreviation.is_some() => {
                    *record.operands.last_mut().unwrap() ^= 1;
                }
                _ => {}
            },
            "the stored fields are wrong",
        ),
        (
            |item| match item {
                Item::Define(ops) if ops.has_ext_array() => ops.0[4] = Op::Vbr(8),
                _ => {}
            },
            "the schema's abbreviation does not stand before its first use",
        ),
        (
            |item| match item {
                Item::Define(ops) if ops.0.starts_with(&[Op::Literal(1), Op::Literal(3)]) => {
                    ops.0
                        .iter_mut()
                        .filter(|op| **op == Op::Vbr(6))
                        .for_each(|op| *op = Op::Vbr(7));
                }
                _ => {}
            },
            "bytes differ",
        ),
    ];
    for (fault, expected) in faults {
        let signature = first_signature(&schema::TARGET, |wrong, mut right| {
            wrong.on(PRODUCE, move |input| {
                let mut outcome =
                    PRODUCE.ask(&mut right, input).map_err(|why| format!("{why:?}"))?;
                if let Outcome::Accepted(Produced { bytes, stream }) = &mut outcome {
                    let before = stream.clone();
                    stream.items.iter_mut().for_each(fault);
                    if *stream != before {
                        bytes.0 = write_stream(stream, Dialect::ExtArray).unwrap();
                    }
                }
                Ok(outcome)
            })
        });
        assert!(signature.starts_with(expected), "{signature}");
    }
}
