//! Faults of LLVM's that end in no crash, told from the case itself.

use bitparity_model::Bytes;
use bitparity_model::types::Type;
use bitparity_protocol::Outcome::{Accepted, Rejected};
use bitparity_protocol::{Finding, Kind, Outcome, Role, Stop};

use super::calls::Source;
use super::compare;

const WRAPS: &str = "LLVM mishandles the numbers of symbols from 4294967295 on";

/// As [`compare::outcomes`], but where only one side refuses for a known cause, that is the finding.
pub(super) fn outcomes(
    source: &Source,
    ours: Outcome<Bytes>,
    theirs: Outcome<Bytes>,
) -> Result<Result<(Bytes, Bytes), String>, Stop> {
    let text = if let Source::Text(text) = source { text } else { "" };
    let has = |test: fn(&str) -> bool| text.split([' ', '\n', ',', '(']).any(test);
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
    Err(finding.blame(Role::Oracle).sides(sides[0], sides[1]).into())
}

/// Whether a module may have a type for which LLVM's size is wrong, or made up.
pub(super) fn may_lack_size(source: &Source) -> bool {
    let Source::Module(module) = source else { return true };
    let is_sure = |ty: &Type| match ty {
        Type::Function { parameters, .. } => parameters
            .iter()
            .all(|id| matches!(module.types[id.index()], Type::Integer(_) | Type::Pointer(_))),
        _ => matches!(ty, Type::Integer(_) | Type::Pointer(_) | Type::Float | Type::Double),
    };
    !module.symbols().all(|symbol| is_sure(&module.types[symbol.ty.index()]))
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
