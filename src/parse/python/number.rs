//! Python's integers and floats. A complex number, `nan` and `inf` have no place in JSON.

use serde_json::Number;

use crate::parse::limits::LONG_INTEGER;

pub fn can_start(c: char) -> bool {
    c.is_ascii_digit() || c == '-'
}

/// Takes a number off the front of `rest`, or says what is wrong with it. Python prints one as JSON writes it.
pub fn read(rest: &mut &str) -> Result<Number, &'static str> {
    let whole = *rest;
    *rest = whole.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "+-._".contains(c));
    let token = &whole[..whole.len() - rest.len()];
    let number: Number = token
        .parse()
        .map_err(|_| "a number is malformed, or has no place in JSON")?;
    match number.is_f64() && !token.contains(['.', 'e', 'E']) {
        true => Err(LONG_INTEGER),
        false => Ok(number),
    }
}
