//! The target `intrinsic` agrees where it should, and fails where it should.

use bitparity_cases::intrinsic::{
    self, All, CANDIDATES, DECODE, ENCODE, Encoded, IDENTIFY, INSTANTIATE, OWN_TABLES, PLACE,
    SIZES, VERIFY,
};
use bitparity_engine::oracles::Oracle;
use bitparity_engine::worker::{Limits, Program, Worker};
use bitparity_engine::{Judge, run};
use bitparity_model::intrinsics::Descriptor;
use bitparity_protocol::{Call, Outcome, Rejection};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::oracles::is_installed;
use crate::sandbox::{BITPARITY, LINKED, Sandbox, count, in_checkout, list, text};

fn signatures(summary: &Value) -> Vec<&str> {
    list(&summary["findings"]).iter().map(|finding| text(&finding["signature"])).collect()
}

/// The first oracle of a release, if there is one.
fn first_oracle(major: u32) -> Option<Value> {
    let list = || Sandbox::new().run(&format!("oracles --llvm {major} --json")).lines();
    is_installed(major).then(|| list().remove(0))
}

/// The names of the features, among those of `groups`, that no agreed case reached.
pub(crate) fn unreached_in(row: &Value, groups: &[&str]) -> Vec<String> {
    let features = row["features"].as_object().unwrap().iter();
    let is_wanted = |name: &str| groups.contains(&name.split('.').next().unwrap());
    features.filter(|(name, n)| is_wanted(name) && *n == 0).map(|(name, _)| name.clone()).collect()
}

/// The kinds of descriptor that no intrinsic of a release has.
pub(crate) fn absent_kinds(major: u32) -> Vec<&'static str> {
    let typed = ["typed-pointer", "pointer-to", "pointer-to-element", "element-pointer"];
    match major {
        16 => vec!["svcount", "externref", "funcref", "pointer", "pointer-to"],
        23 => typed.into(),
        _ => [&["externref", "funcref"][..], &typed].concat(),
    }
}

pub(crate) fn in_groups(groups: &[&str], kinds: &[&str]) -> Vec<String> {
    let all =
        groups.iter().flat_map(|group| kinds.iter().map(move |kind| format!("{group}.{kind}")));
    let mut all: Vec<_> = all.collect();
    all.sort();
    all
}

#[test]
fn both_tables_and_every_signature_are_llvms() {
    for (major, intrinsics) in [(16, 11_377), (19, 13_937), (22, 16_123)] {
        let Some(oracle) = first_oracle(major) else { continue };
        let llvm = format!("--llvm {} --oracle llvm", text(&oracle["version"]));
        let sandbox = Sandbox::new();
        let cases = in_checkout("corpus/cases/regressions/intrinsic/all");
        let cases = format!("'{0}-tables-of-{major}.json' '{0}-signatures.json'", cases.display());
        let summary = sandbox.run(&format!("replay {cases} {llvm} --json")).expect(0).json();
        let row = &summary["targets"][0];
        assert_eq!(count(row, "agreed"), 2, "{summary}");
        let groups = ["built", "decoded"];
        assert_eq!(unreached_in(row, &groups), in_groups(&groups, &absent_kinds(major)), "{major}");

        let mut words = text(&oracle["worker"]).split(' ').map(Into::into);
        let program = Program { path: words.next().unwrap(), arguments: words.collect() };
        let mut worker = Worker::start(&program, Limits::default()).unwrap();
        assert_eq!(CANDIDATES.ask(&mut worker, &String::new()).unwrap().len(), intrinsics);
        if major == 22 {
            let Ok(Encoded::Accepted { tables, uncoded }) = OWN_TABLES.ask(&mut worker, &All {})
            else {
                panic!("TableGen gives no tables")
            };
            assert_eq!((tables.words.len(), tables.long.len()), (16_124, 21_914));
            assert_eq!(uncoded, ["exnref"]);
        }
    }
}

#[test]
fn the_wrong_release_fails_and_names_what_changed() {
    let sandbox = Sandbox::new();
    sandbox.write("all.json", r#"{"format":1,"target":"intrinsic","case":"all_tables"}"#);
    sandbox.run("replay all.json --release 19").expect(1).says("cannot say");
    let arguments = "run intrinsic --release 21 --cases 300 --seed 1 --json";
    assert_eq!(signatures(&sandbox.run(arguments).expect(1).json())[..1], ["IsTokenLike"]);
}

/// The signature of the first finding that is not LLVM's own, when each of the reference's answers
/// to `call` passes through `spoil`. The case is the one given, or else generated ones.
fn first_signature<I: Serialize + DeserializeOwned + 'static, A>(
    call: Call<I, A>,
    case: Option<&str>,
    spoil: impl Fn(&mut A) + 'static,
) -> String
where
    A: Serialize + DeserializeOwned + 'static,
{
    let llvm = Oracle::probe(Program { path: LINKED.into(), arguments: Vec::new() }).unwrap();
    let mut right = bitparity_answers::service(&llvm.description.version).unwrap();
    let wrong =
        bitparity_answers::service(&llvm.description.version).unwrap().on(call, move |input| {
            let mut answer = call.ask(&mut right, input).map_err(|why| why.to_string())?;
            spoil(&mut answer);
            Ok(answer)
        });
    let worker = Worker::start(&llvm.program, Limits::default()).unwrap();
    let (mut judge, target) = (Judge::new(Box::new(wrong), Box::new(worker)), &intrinsic::TARGET);
    if let Some(case) = case {
        let outcome = judge.try_once(&*(target.parse)(case).unwrap()).unwrap();
        return outcome.into_finding().expect("the fault was not found").signature;
    }
    let facts = judge.facts(target).unwrap();
    (0..5000)
        .map(|index| target.case_from(&run::entropy(1, target, index), &facts))
        .filter_map(|case| judge.try_once(&*case).unwrap().into_finding())
        .map(|finding| finding.signature)
        .find(|signature| !signature.starts_with("oracle"))
        .expect("the fault was not found")
}

fn accepted<T>(spoil: impl Fn(&mut T)) -> impl Fn(&mut Outcome<T>) {
    move |outcome| {
        if let Outcome::Accepted(value) = outcome {
            spoil(value);
        }
    }
}

#[test]
fn a_wrong_answer_to_any_question_is_a_finding() {
    type Instance = intrinsic::Instantiated;
    let name = accepted(|one: &mut Instance| one.name = one.name.replace("nxv", "v"));
    assert_eq!(first_signature(INSTANTIATE, None, name), "mangled name");
    let ty = accepted(|one: &mut Instance| one.signature = one.signature.replace("token", "i8"));
    assert_eq!(first_signature(INSTANTIATE, None, ty), "function type");
    assert_eq!(first_signature(IDENTIFY, None, |found| *found = None), "intrinsic");
    let lenient = first_signature(VERIFY, None, |verdict| {
        if matches!(verdict, Outcome::Rejected(why) if why.kind.as_deref() == Some("variadic")) {
            *verdict = Outcome::Accepted(String::new());
        }
    });
    assert_eq!(lenient, "verifier: only the oracle rejects: variadic");
    let anywhere = first_signature(PLACE, None, |placed| placed.verdict = Outcome::Accepted(()));
    assert!(anywhere.contains("only the oracle rejects"), "{anywhere}");

    let tables = |spoil: fn(&mut bitparity_model::intrinsics::Tables)| {
        first_signature(ENCODE, None, move |encoded| {
            if let Encoded::Accepted { tables, .. } = encoded {
                spoil(tables);
            }
        })
    };
    let token_as_metadata =
        tables(|tables| tables.long.0.iter_mut().for_each(|c| *c += u8::from(*c == 18)));
    assert_eq!(token_as_metadata, "IIT_LongEncodingTable");
    assert_eq!(tables(|tables| tables.words[0] ^= 1), "IIT_Table");

    let all = Some(r#""all_tables""#);
    let last = |entries: &mut Vec<_>| {
        *entries.last_mut().unwrap() = Outcome::Accepted(vec![Descriptor::Void])
    };
    assert_eq!(first_signature(DECODE, all, last), "descriptors");
    let sized =
        |sizes: &mut Vec<Option<u64>>| sizes.iter_mut().for_each(|size| *size = size.or(Some(8)));
    assert_eq!(first_signature(SIZES, all, sized), "size");
}

#[test]
fn llvms_known_faults_excuse_no_fault_of_the_implementation() {
    let plain = Some(r#"{"definitions":[{"results":[{"value":"token"}],"parameters":[]}]}"#);
    for kind in ["no-code", "void", "too-many-overloads", "address-space"] {
        let claim =
            move |encoded: &mut _| *encoded = Encoded::Rejected(Rejection::new(Some(kind), ""));
        let expected = format!("definitions: only the implementation rejects: {kind}");
        assert_eq!(first_signature(ENCODE, plain, claim), expected);
    }
    let ctpop = |overloads| {
        format!(
            r#"{{"instance":{{"intrinsic":"llvm.ctpop","types":["half"],"overloads":{overloads}}}}}"#
        )
    };
    let refuse =
        |outcome: &mut _| *outcome = Outcome::Rejected(Rejection::new(Some("overloads"), ""));
    let refused = first_signature(INSTANTIATE, Some(&ctpop("[0]")), refuse);
    assert_eq!(refused, "instance: only the implementation rejects: overloads");
    let invented = first_signature(INSTANTIATE, Some(&ctpop("[]")), |outcome| {
        *outcome =
            Outcome::Accepted(intrinsic::Instantiated { name: "".into(), signature: "".into() });
    });
    assert_eq!(invented, "implementation: reads a missing overload type out of bounds");
}

#[test]
fn definitions_are_cached_and_a_damaged_cache_is_replaced() {
    let sandbox = Sandbox::new();
    let show = format!("XDG_CACHE_HOME=$PWD '{BITPARITY}' intrinsic llvm.coro.id --json");
    let first = sandbox.shell(&show).expect(0).json();
    assert_eq!(first["source"], "reference");
    // A changed cache shows, so it is what is read.
    sandbox.shell(r#"sed -i 's/"value":"token"/"value":"i8"/g' bitparity/*.json"#).expect(0);
    assert_eq!(sandbox.shell(&show).expect(0).json()["encoding"]["codes"][0], 2);
    sandbox.shell("truncate -s 1000 bitparity/*.json").expect(0);
    assert_eq!(sandbox.shell(&show).expect(0).json(), first);
}
