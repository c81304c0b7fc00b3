//! Python's integers and floats. A complex number, `nan` and `inf` have no place in JSON.

use serde_json::Number;

use crate::parse::limits::LONG_INTEGER;

const DECIMAL: u32 = 10;
const MALFORMED: &str = "a number is malformed, or has no place in JSON";

pub fn can_start(c: char) -> bool {
    c.is_ascii_digit() || matches!(c, '-' | '+' | '.')
}

/// Takes a number off the front of `rest`, or says what is wrong with it.
pub fn read(rest: &mut &str) -> Result<Number, &'static str> {
    let is_negative = rest.starts_with('-');
    let unsigned = rest.strip_prefix(['-', '+']).unwrap_or(rest);
    if unsigned.starts_with(['-', '+']) {
        return Err(MALFORMED);
    }
    let is_part = |c: char| can_start(c) || c.is_ascii_alphabetic() || c == '_';
    *rest = unsigned.trim_start_matches(is_part);
    let token = &unsigned[..unsigned.len() - rest.len()];

    let (radix, digits) = match token.get(..2) {
        Some("0x" | "0X") => (16, &token[2..]),
        Some("0o" | "0O") => (8, &token[2..]),
        Some("0b" | "0B") => (2, &token[2..]),
        _ => (DECIMAL, token),
    };
    let digits = without_underscores(digits, radix).ok_or(MALFORMED)?;
    if !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix)) {
        return integer(&digits, radix, is_negative);
    }
    if radix != DECIMAL {
        return Err(MALFORMED);
    }
    float(&digits, is_negative).ok_or(MALFORMED)
}

/// An underscore may only stand between two digits.
fn without_underscores(digits: &str, radix: u32) -> Option<String> {
    let is_digit = |c: char| c.is_digit(radix);
    for (position, _) in digits.match_indices('_') {
        if !digits[..position].ends_with(is_digit) || !digits[position + 1..].starts_with(is_digit)
        {
            return None;
        }
    }
    Some(digits.replace('_', ""))
}

fn integer(digits: &str, radix: u32, is_negative: bool) -> Result<Number, &'static str> {
    let has_leading_zero = digits.starts_with('0') && digits.contains(|c| c != '0');
    if radix == DECIMAL && has_leading_zero {
        return Err(MALFORMED);
    }
    let magnitude = i128::from_str_radix(digits, radix).ok();
    let signed = magnitude.map(|magnitude| if is_negative { -magnitude } else { magnitude });
    signed.and_then(Number::from_i128).ok_or(LONG_INTEGER)
}

fn float(digits: &str, is_negative: bool) -> Option<Number> {
    let magnitude: f64 = digits.parse().ok()?;
    Number::from_f64(if is_negative { -magnitude } else { magnitude })
}

/// The number as Python prints it.
pub fn as_key(number: &Number) -> String {
    let Some(float) = number.as_f64().filter(|_| number.is_f64()) else {
        return number.to_string();
    };
    // Rust turns to an exponent where Python does, but gives it no plus sign and no padding.
    let printed = format!("{float:?}");
    let Some((mantissa, exponent)) = printed.split_once('e') else {
        // serde_json rounds a tie in the last digit to even, as Python does.
        return number.to_string();
    };
    match exponent.strip_prefix('-') {
        Some(digits) => format!("{mantissa}e-{digits:0>2}"),
        None => format!("{mantissa}e+{exponent:0>2}"),
    }
}
