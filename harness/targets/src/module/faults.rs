//! Faults of LLVM's that end in no crash, told from the case itself.

use bitparity_model::Bytes;
use bitparity_model::module::Module;
use bitparity_model::types::Type;
use bitparity_protocol::Outcome::{Accepted, Rejected};
use bitparity_protocol::{Finding, Kind, Outcome, Role, Stop};

use super::buildable::Buildable;
use super::calls::Source;
use super::compare;
use crate::layout::doubtful;

const SEPARATORS: [char; 4] = [' ', '\n', ',', '('];
const WRAPS: &str = "LLVM mishandles the numbers of symbols from 4294967295 on";

/// As [`compare::outcomes`], but where only one side refuses for a known cause, that is the finding.
pub(super) fn outcomes(
    source: &Source,
    ours: Outcome<Bytes>,
    theirs: Outcome<Bytes>,
) -> Result<Result<(Bytes, Bytes), String>, Stop> {
    let text = if let Source::Text(text) = source { text } else { "" };
    let has = |test: fn(&str) -> bool| text.split(SEPARATORS).any(test);
    let (signature, sides) = match (&ours, &theirs) {
        (Rejected(why), Accepted(_)) if why.kind() == "syntax" && has(is_overlong_float) => {
            ("LLVM takes a hexadecimal float with too many digits", [&*why.message, "accepts"])
        }
        (Rejected(why), Accepted(_))
            if ["syntax", "numbering", "undefined"].contains(&why.kind())
                && has(is_at_end_of_numbers) =>
        {
            (WRAPS, [&*why.message, "accepts"])
        }
        (Accepted(_), Rejected(why)) if why.message.contains("'@4294967295'") => {
            (WRAPS, ["accepts", &*why.message])
        }
        _ => return compare::outcomes("write", ours, theirs),
    };
    let finding = Finding::new(Kind::Invalid, signature, signature.into());
    let refuser = if ours.accepted().is_some() { Role::Oracle } else { Role::Implementation };
    Err(finding.blame(Role::Oracle).refused_by(refuser).sides(sides[0], sides[1]).into())
}

/// Whether a module may have a type for which LLVM's size is wrong, or made up.
pub(crate) fn may_lack_size(source: &Source) -> bool {
    match source {
        Source::Module(module) => {
            module.symbols().any(|symbol| doubtful::may_lack_size(&module.types, symbol.ty))
        }
        Source::Text(text) => doubtful::text_may_lack_size(text),
        Source::File(_) => false,
    }
}

/// Whether a text has what one of these faults takes.
pub(super) fn is_tempted(source: &Source) -> bool {
    matches!(source, Source::Text(text) if text.split(SEPARATORS).any(is_trigger))
}

/// LLVM dies on some constants of the wrong type, which the implementation must still refuse.
pub(super) fn death(ours: Option<&Outcome<Bytes>>, mut stop: Stop) -> Stop {
    if let (Some(Accepted(_)), Stop::Finding(death)) = (ours, &mut stop)
        && death.signature.contains("for another type")
    {
        death.signature.insert_str(0, "only the implementation accepts; ");
        death.culprit = None;
    }
    stop
}

/// LLVM mangles names, and upgrades a data layout, only for a module that has a target.
pub(crate) fn without_target(module: &Buildable) -> Option<Buildable> {
    let mut repaired = Module::clone(module);
    (repaired.triple, repaired.datalayout) = Default::default();
    repaired.try_into().ok().filter(|repaired| repaired != module)
}

/// The module with an alignment of 1 for each `spirv.Type` whose own is wider than any integer type.
fn without_wide_alignments(module: &Buildable) -> Option<Buildable> {
    let mut repaired = Module::clone(module);
    for ty in &mut repaired.types {
        if let Type::Target { name, integers, .. } = ty
            && name[..] == *b"spirv.Type"
            && let [_, _, alignment] = &mut integers[..]
            && *alignment > 1 << 20
        {
            *alignment = 1;
        }
    }
    repaired.try_into().ok().filter(|repaired| repaired != module)
}

/// The source without the triggers of LLVM's known faults, if it may have one.
pub(super) fn repaired(source: &Source) -> Option<Source> {
    match source {
        Source::Module(module) => {
            let narrow = without_wide_alignments(module);
            without_target(narrow.as_ref().unwrap_or(module)).or(narrow).map(Source::Module)
        }
        Source::Text(text) => {
            let is_literal = |word: &str| word.starts_with("0x") || word.starts_with("c\"");
            let has_trigger = |line: &str| {
                line.starts_with("target ")
                    || line.contains(" = type ")
                    || line.split(SEPARATORS).any(|word| is_trigger(word) || is_literal(word))
            };
            let rest: String =
                text.split_inclusive('\n').filter(|line| !has_trigger(line)).collect();
            (rest != *text).then_some(Source::Text(rest))
        }
        Source::File(_) => None,
    }
}

fn is_trigger(word: &str) -> bool {
    is_overlong_float(word) || is_at_end_of_numbers(word)
}

fn is_at_end_of_numbers(word: &str) -> bool {
    let number = word.strip_prefix('@').and_then(|digits| digits.parse::<u64>().ok());
    number >= Some(u32::MAX.into())
}

fn is_overlong_float(word: &str) -> bool {
    let Some(rest) = word.strip_prefix("0x") else { return false };
    let most = match rest.chars().next() {
        Some('K') => 20,
        Some('L' | 'M') => 32,
        _ => 16,
    };
    rest.chars().filter(char::is_ascii_hexdigit).count() > most
}
