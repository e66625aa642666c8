//! Integers and floats as LLVM's text spells them.

use num_bigint::BigInt;

use crate::Type;
use crate::limits::DECIMAL_DIGITS;
use crate::module::Integer;

pub(super) enum Number {
    Integer(BigInt),
    /// A decimal, or `0x` and the bits of a double. It must be exact in the type that it is for.
    Double(u64),
    /// `0x`, a letter that names the type, and its bits.
    Exact(Type, u128),
}

fn is_digits(text: &str, radix: u32) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_digit(radix))
}

impl Number {
    /// None if `text` is no number; an error if it is past a limit.
    pub(super) fn parse(text: &str) -> Option<Result<Self, String>> {
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        if is_digits(unsigned, 10) {
            if unsigned.len() > DECIMAL_DIGITS {
                return Some(Err(format!(
                    "a decimal has at most {DECIMAL_DIGITS} digits; use u0x"
                )));
            }
            return text.parse().ok().map(Self::Integer).map(Ok);
        }
        match text.split_once("0x") {
            Some((sign @ ("u" | "s"), digits)) if is_digits(digits, 16) => {
                let value = BigInt::parse_bytes(digits.as_bytes(), 16)?;
                // With `s`, the highest bit that is set is the sign.
                let is_negative = sign == "s" && value.bits() > 0;
                let span = BigInt::from(u8::from(is_negative)) << value.bits();
                Some(Self::Integer(value - span))
            }
            Some(("", digits)) => Self::hexadecimal(digits),
            None if text.contains('.') => text.parse().ok().map(f64::to_bits).map(Self::Double),
            _ => None,
        }
        .map(Ok)
    }

    fn hexadecimal(text: &str) -> Option<Self> {
        let number =
            |digits: &str| u64::from_str_radix(digits, 16).ok().filter(|_| is_digits(digits, 16));
        let Some((letter @ ("H" | "R" | "K" | "L" | "M"), digits)) = text.split_at_checked(1)
        else {
            return number(text).map(Self::Double);
        };
        let part =
            |digits: &str| if digits.is_empty() { Some(0) } else { number(digits).map(u128::from) };
        // LLVM cuts a long literal in two from the left, so a short one fills the first part.
        let split = |first: usize| {
            let (first, second) = digits.split_at_checked(first.min(digits.len()))?;
            (!digits.is_empty() && second.len() <= 16).then_some((part(first)?, part(second)?))
        };
        Some(match letter {
            "H" => Self::Exact(Type::Half, number(digits)?.into()),
            "R" => Self::Exact(Type::Bfloat, number(digits)?.into()),
            "K" => split(4).map(|(high, low)| Self::Exact(Type::X86Fp80, high << 64 | low))?,
            _ => {
                let (low, high) = split(if digits.len() < 16 { 0 } else { 16 })?;
                Self::Exact(
                    if letter == "L" { Type::Fp128 } else { Type::PpcFp128 },
                    high << 64 | low,
                )
            }
        })
    }

    /// Whether it is `0xH` or `0xR` with more bits than the type has.
    pub(super) fn is_too_wide(&self) -> bool {
        matches!(self, Self::Exact(Type::Half | Type::Bfloat, 0x1_0000..))
    }

    /// Its bits as a value of `ty`. An integer wraps around. The error says what it is.
    pub(super) fn bits(&self, ty: &Type) -> Result<Vec<u64>, &'static str> {
        match (self, ty) {
            (Self::Integer(value), &(Type::Integer(width) | Type::Byte(width))) => {
                Ok(Integer::wrapping(width, value).words.into_vec())
            }
            (Self::Integer(_), _) => Err("an integer"),
            (Self::Exact(own @ (Type::Half | Type::Bfloat), bits), _) if own == ty => {
                Ok(vec![(*bits as u16).into()])
            }
            (Self::Exact(own, bits), _) if own == ty => Ok(vec![*bits as u64, (bits >> 64) as u64]),
            (&Self::Double(bits), Type::Double) => Ok(vec![bits]),
            (&Self::Double(bits), Type::Float | Type::Half | Type::Bfloat) => {
                let (exponent, fraction) = match ty {
                    Type::Float => (8, 23),
                    Type::Half => (5, 10),
                    _ => (8, 7),
                };
                Ok(vec![narrowed(bits, exponent, fraction).ok_or("a float that would be rounded")?])
            }
            _ => Err("a float of this format"),
        }
    }
}

/// A double in a smaller IEEE format with fields of these widths, if no bit is lost.
fn narrowed(double: u64, exponent_bits: u32, fraction_bits: u32) -> Option<u64> {
    let (exponent, fraction) = ((double >> 52 & 0x7ff) as i32, double & ((1 << 52) - 1));
    let (highest, bias) = ((1 << exponent_bits) - 1, (1 << (exponent_bits - 1)) - 1);
    let shifted = |bits: u64, by: u32| (bits.trailing_zeros() >= by && by < 64).then(|| bits >> by);
    let (exponent, fraction) = match (exponent, exponent - 1023 + bias) {
        (0, _) => (0, (fraction == 0).then_some(0)?),
        (0x7ff, _) => (highest, shifted(fraction, 52 - fraction_bits)?),
        (_, biased) if biased >= highest => return None,
        (_, biased @ 1..) => (biased, shifted(fraction, 52 - fraction_bits)?),
        (_, biased) => {
            (0, shifted(fraction | 1 << 52, 53 - fraction_bits + biased.unsigned_abs())?)
        }
    };
    Some(((double >> 63) << exponent_bits | exponent as u64) << fraction_bits | fraction)
}
