//! How names, strings and the simplest types are spelled, in texts and in messages.

use std::fmt::{self, Display, Formatter, Write};

use crate::limits::BRIEF_BYTES;
use crate::{Name, Type};

/// The first [`BRIEF_BYTES`] of a text. The rest is never produced.
pub(crate) fn clipped(text: impl Display) -> String {
    struct Clip(String);
    impl Write for Clip {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            for c in text.chars() {
                if self.0.len() >= BRIEF_BYTES {
                    return Err(fmt::Error);
                }
                self.0.push(c);
            }
            Ok(())
        }
    }
    let mut clip = Clip(String::new());
    if write!(clip, "{text}").is_err() {
        clip.0.push_str("...");
    }
    clip.0
}

/// A name after its `%` or `@`, quoted if it must be.
pub(crate) struct Sigil<'a>(pub(crate) char, pub(crate) &'a Name);

impl Display for Sigil<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char(self.0)?;
        match self.1 {
            Name::Number(number) => number.fmt(f),
            Name::Text(name) => Named(name).fmt(f),
        }
    }
}

/// A name without its sign, quoted if it must be.
pub(crate) struct Named<'a>(pub(crate) &'a [u8]);

impl Display for Named<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // LLVM reads a bare `$`, but does not print one.
        let is_plain = |&byte: &u8| byte != b'$' && is_name_byte(byte);
        let is_bare = self.0.first().is_some_and(|first| !first.is_ascii_digit());
        match str::from_utf8(self.0) {
            Ok(name) if is_bare && self.0.iter().all(is_plain) => f.write_str(name),
            _ => Quoted(self.0).fmt(f),
        }
    }
}

/// A string in quotes, with LLVM's escapes. The result is printable ASCII.
pub(crate) struct Quoted<'a>(pub(crate) &'a [u8]);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for &byte in self.0 {
            match byte {
                b'\\' => f.write_str("\\\\"),
                b' '..=b'~' if byte != b'"' => f.write_char(byte.into()),
                _ => write!(f, "\\{byte:02X}"),
            }?;
        }
        f.write_char('"')
    }
}

pub(crate) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-$._".contains(&byte)
}

/// The types that are one word.
pub(crate) static KEYWORDS: [(&str, Type); 13] = [
    ("void", Type::Void),
    ("label", Type::Label),
    ("metadata", Type::Metadata),
    ("token", Type::Token),
    ("half", Type::Half),
    ("bfloat", Type::Bfloat),
    ("float", Type::Float),
    ("double", Type::Double),
    ("x86_fp80", Type::X86Fp80),
    ("fp128", Type::Fp128),
    ("ppc_fp128", Type::PpcFp128),
    ("x86_amx", Type::X86Amx),
    ("x86_mmx", Type::X86Mmx),
];
