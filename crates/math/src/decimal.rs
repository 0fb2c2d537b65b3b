//! Decimal text, to and from [`Fx`], with no float in between.

use core::fmt;
use core::str::FromStr;

use crate::Fx;

/// An [`Fx`] from a decimal literal, converted while compiling: `fx!(1.5)`, `fx!(-3)`, `fx!(2e-3)`.
///
/// A literal that does not fit is a compile error:
///
/// ```compile_fail,E0080
/// let far = midlane_math::fx!(40_000);
/// ```
#[macro_export]
macro_rules! fx {
    ($decimal:literal) => {
        const {
            match $crate::Fx::parse(stringify!($decimal)) {
                Ok(value) => value,
                Err(error) => panic!("{}", error.message()),
            }
        }
    };
}

/// Why text is not an [`Fx`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseFxError {
    /// It is not a decimal number.
    Malformed,
    /// It is a number beyond the range of `Fx`.
    OutOfRange,
}

impl ParseFxError {
    /// The error in words.
    #[doc(hidden)]
    pub const fn message(self) -> &'static str {
        match self {
            Self::Malformed => "expected a decimal number, such as 12, -0.5 or 2.5e-3",
            Self::OutOfRange => "expected a number from -32768 to 32767.99998",
        }
    }
}

impl fmt::Display for ParseFxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl core::error::Error for ParseFxError {}

/// Every point half-way between two steps has at most 17 decimals, so later ones cannot change
/// which step is nearest.
const DECIMALS: i64 = 17;

impl Fx {
    /// The nearest value to a decimal number of any length, halves away from zero.
    ///
    /// A sign, an exponent and underscores among the digits are allowed.
    pub const fn parse(text: &str) -> Result<Self, ParseFxError> {
        let (negative, text) = split_sign(text.as_bytes());
        let (whole, text) = split_digits(text);
        let (fraction, text) = match text {
            [b'.', rest @ ..] => split_digits(rest),
            _ => text.split_at(0),
        };
        let Some(exponent) = exponent(text) else { return Err(ParseFxError::Malformed) };
        if whole.is_empty() && fraction.is_empty() {
            return Err(ParseFxError::Malformed);
        }
        let (Some(whole), Some(fraction)) = (
            scaled(whole, exponent + count_digits(whole) + DECIMALS),
            scaled(fraction, exponent + DECIMALS),
        ) else {
            return Err(ParseFxError::OutOfRange);
        };
        let one = 10_u128.pow(DECIMALS as u32);
        let size = ((((whole + fraction) << 16) + one / 2) / one) as i64;
        let raw = if negative { -size } else { size };
        if raw as i32 as i64 == raw {
            Ok(Self::from_raw(raw as i32))
        } else {
            Err(ParseFxError::OutOfRange)
        }
    }
}

const fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] => (false, rest),
        _ => (false, text),
    }
}

const fn split_digits(text: &[u8]) -> (&[u8], &[u8]) {
    let mut end = 0;
    while end < text.len() && (text[end].is_ascii_digit() || (end > 0 && text[end] == b'_')) {
        end += 1;
    }
    text.split_at(end)
}

const fn count_digits(mut digits: &[u8]) -> i64 {
    let mut count = 0;
    while let [digit, rest @ ..] = digits {
        count += (*digit != b'_') as i64;
        digits = rest;
    }
    count
}

/// The power of ten that `text`, the tail of a number, stands for.
const fn exponent(text: &[u8]) -> Option<i64> {
    let [b'e' | b'E', text @ ..] = text else {
        return if text.is_empty() { Some(0) } else { None };
    };
    let (negative, text) = split_sign(text);
    let (mut digits @ [_, ..], []) = split_digits(text) else { return None };
    let mut size = 0;
    while let [digit, rest @ ..] = digits {
        // Past this, no text that fits in memory has enough digits to make up for it.
        if *digit != b'_' && size < 1 << 48 {
            size = size * 10 + (*digit - b'0') as i64;
        }
        digits = rest;
    }
    Some(if negative { -size } else { size })
}

/// The whole part of `0.digits × 10^power`, unless that is far beyond the range of `Fx`.
const fn scaled(mut digits: &[u8], mut power: i64) -> Option<u128> {
    let mut sum = 0;
    while let ([digit, rest @ ..], 1..) = (digits, power) {
        power -= (*digit != b'_') as i64;
        if let b'1'..=b'9' = digit {
            if power > DECIMALS + 5 {
                return None;
            }
            sum += (*digit - b'0') as u128 * 10_u128.pow(power as u32);
        }
        digits = rest;
    }
    Some(sum)
}

impl FromStr for Fx {
    type Err = ParseFxError;

    fn from_str(text: &str) -> Result<Self, ParseFxError> {
        Self::parse(text)
    }
}

impl fmt::Display for Fx {
    /// Writes the shortest decimal that parses back to this value, or as many decimals as asked.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const EXACT_DECIMALS: usize = 16;
        const DISTINCT_DECIMALS: usize = 5;
        let size = u128::from(self.raw().unsigned_abs());
        let round_to = |decimals: usize| {
            let one = 10_u128.pow(decimals as u32);
            ((size * one + (1 << 15)) >> 16, one)
        };
        let parses_back = |&decimals: &usize| {
            let (digits, one) = round_to(decimals);
            ((digits << 16) + one / 2) / one == size
        };
        let asked = f.precision().or_else(|| (0..DISTINCT_DECIMALS).find(parses_back));
        let asked = asked.unwrap_or(DISTINCT_DECIMALS);
        let decimals = asked.min(EXACT_DECIMALS);
        let (digits, one) = round_to(decimals);
        let (whole, fraction, zeros) = (digits / one, digits % one, asked - decimals);
        let text = match decimals {
            0 => format!("{whole}"),
            _ => format!("{whole}.{fraction:0decimals$}{:0<zeros$}", ""),
        };
        f.pad_integral(self.raw() >= 0, "", &text)
    }
}

impl fmt::Debug for Fx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
