//! One grammar for every release.
//!
//! LLVM replaced its parser in 20. The first one differs in two ways, which are kept apart from
//! the grammar: it allows the wider [`Ranges`], and it never looks at parts that it does not need.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::{DataLayout, Error, ErrorKind, FunctionPointer, Mangling, Pointer, Specifier, Subject};
use crate::Release;
use crate::bounds::MAX_ADDRESS_SPACE;
use crate::release::Rule;

type Range = RangeInclusive<u64>;
type Parsed<T> = Result<T, ErrorKind>;

/// What each number may be. Alignments are in bits, as they are written.
struct Ranges {
    type_size: Range,
    /// Of pointers, indexes and native integers.
    width: Range,
    non_integral_space: Range,
    type_abi: Range,
    type_preferred: Range,
    aggregate_abi: Range,
    pointer_alignment: Range,
    /// Of the stack and of function pointers.
    code_alignment: Range,
}

const U16: u64 = u16::MAX as u64;
const U24: u64 = MAX_ADDRESS_SPACE as u64;
const U32: u64 = u32::MAX as u64;

const LENIENT: Ranges = Ranges {
    type_size: 0..=U24,
    width: 1..=U32,
    non_integral_space: 0..=U32,
    type_abi: 1..=U16 * 8,
    type_preferred: 0..=U16 * 8,
    aggregate_abi: 0..=U16 * 8,
    pointer_alignment: 1..=U32,
    code_alignment: 0..=u64::MAX,
};

const STRICT: Ranges = Ranges {
    type_size: 1..=U24,
    width: 1..=U24,
    non_integral_space: 0..=U24,
    type_abi: 1..=U16,
    type_preferred: 1..=U16,
    aggregate_abi: 0..=U16,
    pointer_alignment: 1..=U16,
    code_alignment: 1..=U16,
};

impl DataLayout {
    /// Reads `text` as `release` does.
    pub fn parse(text: &str, release: Release) -> Result<DataLayout, Error> {
        let lenient = release.has(Rule::LenientLayouts);
        let mut parser = Parser {
            layout: DataLayout { text: text.into(), ..DataLayout::new(release) },
            release,
            lenient,
            ranges: if lenient { &LENIENT } else { &STRICT },
            names: BTreeSet::new(),
        };
        let mut offset = 0;
        for specifier in text.split('-').filter(|_| !text.is_empty()) {
            let error = |kind| Error { specifier: specifier.into(), offset, kind };
            parser.specifier(specifier).map_err(error)?;
            offset += specifier.len() + 1;
        }
        Ok(parser.layout)
    }
}

struct Parser<'a> {
    layout: DataLayout,
    release: Release,
    lenient: bool,
    ranges: &'static Ranges,
    /// Every name given so far, even if a later specifier has replaced it.
    names: BTreeSet<&'a str>,
}

impl<'a> Parser<'a> {
    fn specifier(&mut self, text: &'a str) -> Parsed<()> {
        let letter = text.chars().next().ok_or(ErrorKind::Empty)?;
        // The first part is what stands between the letter and the first colon.
        let parts: Vec<&str> = text[letter.len_utf8()..].split(':').collect();
        match letter {
            'e' | 'E' => {
                let form = "e or E";
                if !self.take(&parts, 1..=1, form)?[0].is_empty() && !self.lenient {
                    return Err(ErrorKind::Form(form));
                }
                self.layout.big_endian = letter == 'E';
            }
            // Once the alignment of stack objects; now read and forgotten.
            's' if self.lenient => drop(self.take(&parts, 1..=1, "s")?),
            's' => {}
            'v' if text == "ve" => {
                self.needs(Rule::ElementAlignedVectors, "the specifier ve")?;
                self.layout.element_aligned_vectors = true;
            }
            'i' | 'f' | 'v' | 'a' => self.alignments(letter, &parts)?,
            'p' => self.pointer(&parts)?,
            'n' if parts[0] == "i" => self.non_integral(&parts[1..])?,
            'n' => {
                for part in parts {
                    let bits = number(part, "native width", &self.ranges.width)?;
                    self.layout.native_widths.push(bits as u32);
                }
            }
            'S' => {
                let bits = self.take(&parts, 1..=1, "S<alignment>")?[0];
                self.layout.stack_alignment =
                    alignment(bits, "stack alignment", &self.ranges.code_alignment)?;
            }
            'F' => self.function_pointer(&parts)?,
            'A' => self.layout.alloca_space = self.lone_space(&parts, "A<address space>")?,
            'G' => self.layout.globals_space = self.lone_space(&parts, "G<address space>")?,
            'P' => self.layout.program_space = self.lone_space(&parts, "P<address space>")?,
            'm' => self.layout.mangling = Some(mangling(&parts)?),
            _ => return Err(ErrorKind::Unknown),
        }
        Ok(())
    }

    /// The parts that count, of a specifier that has `count` of them.
    fn take<'p>(
        &self,
        parts: &'p [&'a str],
        count: RangeInclusive<usize>,
        form: &'static str,
    ) -> Parsed<&'p [&'a str]> {
        let (used, surplus) = parts.split_at(parts.len().min(*count.end()));
        // Even the lenient parser refuses a colon with nothing after it.
        let ignored = surplus.is_empty() || (self.lenient && surplus != [""]);
        (count.contains(&used.len()) && ignored).then_some(used).ok_or(ErrorKind::Form(form))
    }

    fn needs(&self, rule: Rule, what: &'static str) -> Parsed<()> {
        match self.release.has(rule) {
            true => Ok(()),
            false => Err(ErrorKind::NotInRelease { what, releases: rule.releases() }),
        }
    }

    fn alignments(&mut self, letter: char, parts: &[&'a str]) -> Parsed<()> {
        let aggregate = letter == 'a';
        let (form, sizes, abis) = match aggregate {
            true => ("a:<abi>[:<preferred>]", &(0..=0), &self.ranges.aggregate_abi),
            false => {
                let form = "<letter><size>:<abi>[:<preferred>]";
                (form, &self.ranges.type_size, &self.ranges.type_abi)
            }
        };
        let parts = self.take(parts, 2..=3, form)?;
        let size = if parts[0].is_empty() { "0" } else { parts[0] };
        let bits = number(size, "size", sizes)? as u32;
        let subject = match letter {
            'i' => Subject::Integer(bits),
            'f' => Subject::Float(bits),
            'v' => Subject::Vector(bits),
            _ => Subject::Aggregate,
        };
        let specifier = specifier(subject, &parts[1..], abis, &self.ranges.type_preferred)?;
        self.layout.specifiers.insert(subject, specifier);
        Ok(())
    }

    fn pointer(&mut self, parts: &[&'a str]) -> Parsed<()> {
        let parts = self.take(parts, 3..=5, "p[<space>]:<size>:<abi>[:<preferred>[:<index>]]")?;
        let rest = parts[0].trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let flags = &parts[0][..parts[0].len() - rest.len()];
        self.check_flags(flags)?;
        let (digits, name) = self.name(rest)?;
        let space = if digits.is_empty() { 0 } else { address_space(digits)? };
        let (unstable, external_state) = (flags.contains('u'), flags.contains('e'));
        if space == 0 && (unstable || external_state) {
            return Err(ErrorKind::AddressSpaceZero);
        }

        let bits = number(parts[1], "pointer size", &self.ranges.width)? as u32;
        let range = &self.ranges.pointer_alignment;
        let specifier = specifier(Subject::Pointer { space, bits }, &parts[2..], range, range)?;
        let index_bits = match parts.get(4) {
            Some(part) => number(part, "index size", &self.ranges.width)? as u32,
            None => bits,
        };
        if index_bits > bits && self.release.has(Rule::IndexWithinPointer) {
            return Err(ErrorKind::IndexTooWide);
        }
        let pointer = Pointer { bits, index_bits, specifier, unstable, external_state };
        self.layout.pointers.insert(space, pointer);
        match name {
            Some(name) => self.layout.names.insert(space, name.into()),
            None => self.layout.names.remove(&space),
        };
        Ok(())
    }

    /// Splits `1(name)`.
    fn name(&mut self, part: &'a str) -> Parsed<(&'a str, Option<&'a str>)> {
        let Some((head, rest)) = part.split_once('(') else { return Ok((part, None)) };
        self.needs(Rule::AddressSpaceNames, "naming an address space")?;
        let why = match rest.strip_suffix(')') {
            None | Some("") => "expected the name of the address space between ( and )",
            Some("A" | "G" | "P") => "the names A, G and P are reserved",
            Some(name) if self.names.insert(name) => return Ok((head, Some(name))),
            Some(_) => "an earlier specifier has given this name",
        };
        Err(ErrorKind::Name(why))
    }

    fn check_flags(&self, flags: &str) -> Parsed<()> {
        for flag in flags.chars() {
            match flag {
                'u' | 'e' => self.needs(Rule::PointerFlags, "the pointer flag u or e")?,
                'z' | 'o' => self.needs(Rule::NullPointerFlags, "the pointer flag z or o")?,
                _ => return Err(ErrorKind::Flag("a pointer flag must be u, e, z or o")),
            }
        }
        match flags.matches(['z', 'o']).count() {
            0 | 1 => Ok(()),
            _ => Err(ErrorKind::Flag("only one of the flags z and o may be given, once")),
        }
    }

    fn non_integral(&mut self, spaces: &[&str]) -> Parsed<()> {
        if spaces.is_empty() {
            return Err(ErrorKind::Form("ni:<address space>[:<address space>]..."));
        }
        for part in spaces {
            match number(part, "address space", &self.ranges.non_integral_space)? {
                0 => return Err(ErrorKind::AddressSpaceZero),
                space => self.layout.non_integral.insert(space as u32),
            };
        }
        Ok(())
    }

    fn function_pointer(&mut self, parts: &[&'a str]) -> Parsed<()> {
        let form = "Fi<alignment> or Fn<alignment>";
        let part = self.take(parts, 1..=1, form)?[0];
        let bits = part.strip_prefix(['i', 'n']).ok_or(ErrorKind::Form(form))?;
        let follows_function = part.starts_with('n');
        self.layout.function_pointer =
            alignment(bits, "function pointer alignment", &self.ranges.code_alignment)?
                .map(|alignment| FunctionPointer { alignment, follows_function });
        Ok(())
    }

    fn lone_space(&self, parts: &[&'a str], form: &'static str) -> Parsed<u32> {
        address_space(self.take(parts, 1..=1, form)?[0])
    }
}

/// Reads `<abi>[:<preferred>]`.
fn specifier(subject: Subject, parts: &[&str], abis: &Range, others: &Range) -> Parsed<Specifier> {
    let abi = alignment(parts[0], "ABI alignment", abis)?.unwrap_or(1);
    if subject == Subject::Integer(8) && abi != 1 {
        return Err(ErrorKind::ByteAlignment);
    }
    let preferred = match parts.get(1) {
        Some(part) => alignment(part, "preferred alignment", others)?.unwrap_or(1),
        None => abi,
    };
    if preferred < abi {
        return Err(ErrorKind::PreferredBelowAbi);
    }
    Ok(Specifier { subject, abi, preferred, written: true })
}

fn mangling(parts: &[&str]) -> Parsed<Mangling> {
    let ["", mode, rest @ ..] = parts else { return Err(ErrorKind::Form("m:<letter>")) };
    let known = Mangling::ALL.into_iter().find(|known| mode.chars().eq([known.letter()]));
    known.filter(|_| rest.is_empty()).ok_or(ErrorKind::Mangling)
}

fn number(text: &str, what: &'static str, range: &Range) -> Parsed<u64> {
    // Rust would take a leading plus sign.
    let value = text.parse().ok().filter(|value| !text.starts_with('+') && range.contains(value));
    value.ok_or(ErrorKind::Number { what, min: *range.start(), max: *range.end() })
}

fn address_space(text: &str) -> Parsed<u32> {
    Ok(number(text, "address space", &(0..=U24))? as u32)
}

/// Reads bits and gives bytes, or none for zero.
fn alignment(text: &str, what: &'static str, range: &Range) -> Parsed<Option<u64>> {
    match number(text, what, range)? {
        0 => Ok(None),
        bits if bits >= 8 && bits.is_power_of_two() => Ok(Some(bits / 8)),
        _ => Err(ErrorKind::Alignment(what)),
    }
}
