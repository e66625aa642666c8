//! How the number of an attribute is spelled after its keyword, in both directions.

use super::error::{Parsed, broken, placed};
use super::lex::{Lexer, Token};
use crate::Release;
use crate::module::Align;
use crate::records::attributes::Class;
use crate::release::Rule;

const ACCESSES: [&str; 4] = ["none", "read", "write", "readwrite"];
const DENORMALS: [&str; 4] = ["ieee", "preservesign", "positivezero", "dynamic"];
const ALLOCATIONS: [(&str, u64); 6] = [
    ("alloc", 1),
    ("realloc", 2),
    ("free", 4),
    ("uninitialized", 8),
    ("zeroed", 16),
    ("aligned", 32),
];
/// In these two, a word that stands for several bits comes before theirs.
const CAPTURES: [(&str, u64); 4] =
    [("address", 3), ("address_is_null", 1), ("provenance", 12), ("read_provenance", 4)];
const FLOAT_CLASSES: [(&str, u64); 16] = [
    ("all", 1023),
    ("nan", 3),
    ("snan", 1),
    ("qnan", 2),
    ("inf", 516),
    ("ninf", 4),
    ("pinf", 512),
    ("zero", 96),
    ("nzero", 32),
    ("pzero", 64),
    ("sub", 144),
    ("nsub", 16),
    ("psub", 128),
    ("norm", 264),
    ("nnorm", 8),
    ("pnorm", 256),
];
const NO_ARGUMENT: u64 = 0xffff_ffff;

/// The kinds of memory, each with two bits. The one with no name is all other memory.
fn memories(count: usize) -> &'static [&'static str] {
    match count {
        3 => &["argmem", "inaccessiblemem", ""],
        _ => &["argmem", "inaccessiblemem", "errnomem", "", "target_mem0", "target_mem1"][..count],
    }
}

/// The words for the bits that are set, each for as many as it can be.
pub(super) fn words_for(
    mut bits: u64,
    words: impl IntoIterator<Item = (&'static str, u64)>,
) -> (Vec<&'static str>, u64) {
    let mut taken = Vec::new();
    for (word, own) in words {
        if own != 0 && bits & own == own {
            bits &= !own;
            taken.push(word);
        }
    }
    (taken, bits)
}

/// Each kind of memory that the number of a `memory` tells apart, and the access to it.
fn accesses(number: u64, release: Release) -> Vec<(&'static str, usize)> {
    let count = match number >> 56 {
        0 => 3,
        version if version == release.column().memory_version => release.column().memory_kinds,
        _ => 6,
    };
    (0..)
        .zip(memories(count))
        .map(|(at, &name)| (name, (number >> (2 * at) & 3) as usize))
        .collect()
}

/// Whether the number of a `memory` says anything of a target's own memory.
pub(crate) fn has_target_memory(number: u64, release: Release) -> bool {
    accesses(number, release).len() == Release::MAIN.column().memory_kinds
}

/// The number that the newest release has for a `memory`. A kind that it lacks counts as other memory,
/// and so does a target's own unless that is to be kept.
pub(crate) fn newest_memory(number: u64, release: Release, keeps_target: bool) -> u64 {
    let (own, newest) = (accesses(number, release), Release::MAIN.column());
    let access = |name: &str| {
        let is_kept = keeps_target || !name.starts_with("target_mem");
        own.iter().find(|own| own.0 == name && is_kept).map(|own| own.1 as u64)
    };
    let all = (0..).zip(memories(newest.memory_kinds));
    all.fold(newest.memory_version << 56, |all, (at, name)| {
        all | access(name).or(access("")).unwrap_or(0) << (2 * at)
    })
}

/// Whether `reader` takes the number of a `memory` for what `writer` has meant. A reader from before the
/// number had a version knows three kinds, and one that knows the version may know fewer than it has.
pub(crate) fn memory_read_by(number: u64, writer: Release, reader: Release) -> bool {
    let seen = if reader.column().memory_version == 0 { number & 0xff } else { number };
    let seen = seen & !(0xff << 56) | (number >> 56).min(reader.column().memory_version) << 56;
    newest_memory(seen, reader, true) == newest_memory(number, writer, true)
}

fn spell_memory(number: u64, release: Release) -> String {
    let own = accesses(number, release);
    let other = own.iter().find(|(name, _)| name.is_empty()).map_or(0, |&(_, access)| access);
    let mut named: Vec<_> = own.iter().copied().filter(|&(_, access)| access != other).collect();
    if let [.., ("target_mem0", first), ("target_mem1", second)] = named[..]
        && first == second
        && release.has(Rule::JoinedTargetMemory)
    {
        named.splice(named.len() - 2.., [("target_mem", first)]);
    }
    let first = (other != 0 || named.is_empty()).then(|| ACCESSES[other].to_owned());
    let named = named.iter().map(|&(name, access)| format!("{name}: {}", ACCESSES[access]));
    first.into_iter().chain(named).collect::<Vec<_>>().join(", ")
}

/// Two halves of a number, of which the second is named and is left out if it equals the first.
fn spell_pair(first: u64, name: &str, second: u64, spell: impl Fn(u64) -> String) -> String {
    let own = (first != 0 || first == second).then(|| spell(first));
    let named = (first != second).then(|| format!("{name}: {}", spell(second)));
    own.into_iter().chain(named).collect::<Vec<_>>().join(", ")
}

/// What follows the keyword.
pub(super) fn spell(class: Class, number: u64, is_in_group: bool, release: Release) -> String {
    let (high, low) = (number >> 32, number & 0xffff_ffff);
    let inside = match class {
        Class::Align | Class::StackAlign if is_in_group => return format!("={number}"),
        Class::Align => return format!(" {number}"),
        Class::OptionalBytes if number == u64::MAX => return String::new(),
        Class::UnwindTable if number != 1 => return String::new(),
        Class::UnwindTable => "sync".into(),
        Class::AllocKind => format!("\"{}\"", words_for(number, ALLOCATIONS).0.join(",")),
        Class::AllocSize if low == NO_ARGUMENT => high.to_string(),
        Class::AllocSize | Class::ScaleRange => format!("{high},{low}"),
        Class::FloatClasses => words_for(number, FLOAT_CLASSES).0.join(" "),
        Class::Memory => spell_memory(number, release),
        Class::Captures => spell_pair(number >> 4 & 15, "ret", number & 15, |bits| match bits {
            0 => "none".into(),
            _ => words_for(bits, CAPTURES).0.join(", "),
        }),
        Class::Denormals => spell_pair(number & 15, "float", number >> 4 & 15, |bits| {
            let [output, input] = [bits & 3, bits >> 2].map(|mode| DENORMALS[mode as usize]);
            if output == input { output.into() } else { format!("{output}|{input}") }
        }),
        _ => number.to_string(),
    };
    format!("({inside})")
}

fn bits_of(lexer: &mut Lexer<'_>, words: &[(&str, u64)], expected: &'static str) -> Parsed<u64> {
    lexer.require(words.iter().find(|(word, _)| lexer.is(word)).map(|&(_, bits)| bits), expected)
}

fn index_of(lexer: &mut Lexer<'_>, words: &[&str], expected: &'static str) -> Parsed<u64> {
    lexer.one_of(words)?.map(|index| index as u64).ok_or_else(|| lexer.unexpected(expected))
}

fn parse_memory(lexer: &mut Lexer<'_>, release: Release) -> Parsed<u64> {
    let (names, mut number, mut is_first) = (memories(release.column().memory_kinds), 0, true);
    while is_first || lexer.eat(",")? {
        let is_meant = |name: &str| match lexer.token {
            Token::Label("target_mem") => {
                release.has(Rule::JoinedTargetMemory) && name.starts_with("target_mem")
            }
            Token::Label(label) => label == name,
            _ => is_first,
        };
        let mask: u64 =
            (0..).zip(names).filter(|(_, name)| is_meant(name)).map(|(at, _)| 3 << (2 * at)).sum();
        if mask == 0 || matches!(lexer.token, Token::Label(_)) {
            lexer.require(
                (mask != 0).then_some(()),
                "a kind of memory that this release has, and a colon",
            )?;
        }
        let access = index_of(lexer, &ACCESSES, "`none`, `read`, `write` or `readwrite`")?;
        (number, is_first) = (number & !mask | (access * 0x555) & mask, false);
    }
    Ok(release.column().memory_version << 56 | number)
}

/// The two halves that [`spell_pair`] spells. Each item adds its bits to one of them.
fn parse_pair(
    lexer: &mut Lexer<'_>,
    name: &str,
    item: impl Fn(&mut Lexer<'_>) -> Parsed<u64>,
) -> Parsed<[u64; 2]> {
    let (mut first, mut second) = (0, None);
    loop {
        second = second.or(lexer.take((lexer.token == Token::Label(name)).then_some(0))?);
        *second.as_mut().unwrap_or(&mut first) |= item(lexer)?;
        if !lexer.eat(",")? {
            return Ok([first, second.unwrap_or(first)]);
        }
    }
}

fn parse_inside(lexer: &mut Lexer<'_>, class: Class, release: Release) -> Parsed<u64> {
    let start = lexer.start;
    Ok(match class {
        Class::UnwindTable => 1 + index_of(lexer, &["sync", "async"], "`sync` or `async`")?,
        Class::AllocKind => {
            let bits = |word| {
                ALLOCATIONS.iter().find(|(own, _)| own.as_bytes() == word).map(|&(_, bits)| bits)
            };
            let all = lexer
                .quoted()?
                .split(|&byte| byte == b',')
                .try_fold(0, |all, word| Some(all | bits(word)?));
            all.ok_or_else(|| broken(start, "attribute", "there is no such kind of allocation"))?
        }
        Class::AllocSize | Class::ScaleRange => {
            let first = u64::from(lexer.number::<u32>("a number of 32 bits")?);
            let second = if lexer.eat(",")? {
                Some(lexer.number::<u32>("a number of 32 bits")?)
            } else {
                None
            };
            first << 32
                | second
                    .map_or(if class == Class::AllocSize { NO_ARGUMENT } else { first }, u64::from)
        }
        Class::FloatClasses if lexer.word().is_empty() => {
            lexer.number::<u16>("a class of floats")?.into()
        }
        Class::FloatClasses => {
            let mut all = 0;
            while all == 0 || !lexer.is(")") {
                all |= bits_of(lexer, &FLOAT_CLASSES, "a class of floats")?;
            }
            all
        }
        Class::Memory => parse_memory(lexer, release)?,
        Class::Captures => {
            let item = |lexer: &mut Lexer<'_>| {
                if lexer.eat("none")? {
                    Ok(0)
                } else {
                    bits_of(lexer, &CAPTURES, "what is captured")
                }
            };
            parse_pair(lexer, "ret", item).map(|[other, returned]| other << 4 | returned)?
        }
        Class::Denormals => {
            let item = |lexer: &mut Lexer<'_>| {
                let mode =
                    |lexer: &mut Lexer<'_>| index_of(lexer, &DENORMALS, "a way to treat denormals");
                let output = mode(lexer)?;
                Ok(output | if lexer.eat("|")? { mode(lexer)? } else { output } << 2)
            };
            parse_pair(lexer, "float", item).map(|[all, float]| float << 4 | all)?
        }
        _ => match lexer.number("a number of bytes")? {
            0 => return Err(broken(start, "attribute", "the number of bytes cannot be 0")),
            bytes => bytes,
        },
    })
}

/// What follows the keyword, which has been passed.
pub(super) fn parse(
    lexer: &mut Lexer<'_>,
    class: Class,
    is_in_group: bool,
    release: Release,
) -> Parsed<u64> {
    match class {
        Class::Align | Class::StackAlign => {
            let (start, expected) = (lexer.start, "an alignment in bytes");
            let narrow = "an alignment in bytes, of 32 bits";
            let bytes = match class {
                _ if is_in_group => {
                    lexer.expect("`=`")?;
                    lexer.number::<u32>(narrow)?.into()
                }
                Class::StackAlign => lexer.enclosed_number::<u32>(narrow)?.into(),
                _ if lexer.is("(") => lexer.enclosed_number(expected)?,
                _ => lexer.number(expected)?,
            };
            Align::new(bytes).map(Align::bytes).map_err(placed(start))
        }
        Class::OptionalBytes if !lexer.is("(") => Ok(u64::MAX),
        Class::UnwindTable if !lexer.is("(") => Ok(2),
        _ => {
            lexer.expect("`(`")?;
            let number = parse_inside(lexer, class, release)?;
            lexer.expect("`)`").map(|()| number)
        }
    }
}
