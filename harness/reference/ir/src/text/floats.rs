//! Floats in decimal, and the spellings that LLVM 23 has brought.

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::ppc::DoubleDouble;
use rustc_apfloat::{Float, Round, Status};

use crate::release::Rule;
use crate::{Release, Type};

/// Calls a generic function for the format of a float type.
macro_rules! for_format {
    ($ty:expr, $function:ident($($argument:expr),*)) => {
        match $ty {
            Type::Half => $function::<Half>($($argument),*),
            Type::Bfloat => $function::<BFloat>($($argument),*),
            Type::Float => $function::<Single>($($argument),*),
            Type::X86Fp80 => $function::<X87DoubleExtended>($($argument),*),
            Type::Fp128 => $function::<Quad>($($argument),*),
            Type::PpcFp128 => $function::<DoubleDouble>($($argument),*),
            _ => $function::<Double>($($argument),*),
        }
    };
}

/// Six digits, of which LLVM may have cut off the last and not rounded it.
fn six_digits<F: Float>(value: F) -> Option<String> {
    value.is_finite().then(|| format!("{value:#0$.6}", 0))
}

/// The bits of a NaN below the one that makes it quiet.
fn payload_mask<F: Float>() -> u128 {
    (1 << (if F::BITS == 128 && F::PRECISION < 113 { 53 } else { F::PRECISION } - 2)) - 1
}

fn in_words<F: Float>(bits: u128) -> String {
    let value = F::from_bits(bits);
    let (sign, payload) = (if value.is_negative() { '-' } else { '+' }, bits & payload_mask::<F>());
    match six_digits(value) {
        Some(digits) if digits.parse::<F>().is_ok_and(|read| read.to_bits() == bits) => digits,
        Some(_) => format!("f0x{bits:0digits$X}", digits = F::BITS / 4),
        None if value.is_infinite() => format!("{sign}inf"),
        None if value.is_signaling() => format!("{sign}snan(0x{payload:X})"),
        None if payload == 0 => format!("{sign}qnan"),
        None => format!("{sign}nan(0x{payload:X})"),
    }
}

/// A `float` has the digits or the bits of the `double` of the same value.
fn as_double<F: Float>(bits: u128, double: u64) -> String {
    let value = f64::from_bits(double);
    // The shortest digits are much quicker to find than LLVM's, and rule out most values.
    let is_short = format!("{:e}", value.abs()).find('e').is_some_and(|length| length <= 8);
    let digits = is_short.then(|| six_digits(F::from_bits(bits))).flatten();
    let is_exact = |digits: &String| digits.parse().is_ok_and(|read: f64| read == value);
    digits.filter(is_exact).unwrap_or_else(|| format!("0x{double:X}"))
}

pub(super) fn spell(ty: &Type, bits: u128, release: Release) -> String {
    let (low, high, single) = (bits as u64, (bits >> 64) as u64, f32::from_bits(bits as u32));
    match ty {
        _ if release.has(Rule::FloatWords) => for_format!(ty, in_words(bits)),
        Type::Half => format!("0xH{low:04X}"),
        Type::Bfloat => format!("0xR{low:04X}"),
        Type::X86Fp80 => format!("0xK{high:04X}{low:016X}"),
        Type::Fp128 => format!("0xL{low:016X}{high:016X}"),
        Type::PpcFp128 => format!("0xM{low:016X}{high:016X}"),
        // A processor would make a signalling NaN quiet.
        Type::Float if single.is_nan() => {
            as_double::<Single>(bits, low >> 31 << 63 | 0x7ff << 52 | (low & 0x7f_ffff) << 29)
        }
        Type::Float => as_double::<Single>(bits, f64::from(single).to_bits()),
        _ => as_double::<Double>(bits, low),
    }
}

fn read<F: Float>(word: &str, payload: Option<u128>) -> Option<u128> {
    if let Some(digits) = word.strip_prefix("f0x") {
        return u128::from_str_radix(digits, 16).ok().filter(|_| digits.len() == F::BITS / 4);
    }
    let payload =
        payload.map_or(Some(0), |payload| (payload <= payload_mask::<F>()).then_some(payload))?;
    let value = match word.strip_prefix(['+', '-']) {
        Some("inf") => F::INFINITY,
        Some("qnan" | "nan") => F::qnan(Some(payload)),
        Some("snan") => F::snan(Some(payload)),
        _ => {
            let read = F::from_str_r(word, Round::NearestTiesToEven).ok()?;
            let is_lost = read.status.contains(Status::OVERFLOW)
                || (read.status != Status::OK && read.value.is_zero());
            return (!is_lost).then(|| read.value.to_bits());
        }
    };
    Some(if word.starts_with('-') { -value } else { value }.to_bits())
}

/// Whether LLVM 23 reads a word in the format of its type, and not as earlier releases do.
pub(super) fn is_in_words(word: &str) -> bool {
    let is_signed = word
        .strip_prefix(['+', '-'])
        .is_some_and(|rest| ["inf", "qnan", "nan", "snan"].contains(&rest));
    is_signed || word.starts_with("f0x") || (word.contains('.') && word != "...")
}

/// The bits of such a word, with the payload that follows a NaN.
pub(super) fn parse(ty: &Type, word: &str, payload: Option<u128>) -> Option<u128> {
    for_format!(ty, read(word, payload))
}
