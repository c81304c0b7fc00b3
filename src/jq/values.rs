//! Converts between JSON and jaq's values, which can be more than JSON can hold.

use jaq_json::{Num, Val};
use serde_json::{Map, Number, Value};

use super::JqFault;
use crate::parse::Format;

/// As deep as serde_json reads, since a value comes back from a worker as text.
const DEEPEST: usize = 127;

/// A float holds every whole number below this.
const EXACT_BELOW: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

pub fn to_jaq(value: &Value) -> Val {
    let text = |text: &str| Val::from(text.to_owned());
    match value {
        Value::Null => Val::Null,
        Value::Bool(flag) => Val::Bool(*flag),
        Value::Number(number) => Val::Num(match number.as_i128() {
            Some(integer) => Num::from_integral(integer),
            // jq writes 2.0 as it came, and as 2 if it has computed that.
            None => match number.as_f64().filter(|float| float.fract() != 0.0) {
                Some(float) => Num::Float(float),
                None => Num::Dec(number.to_string().into()),
            },
        }),
        Value::String(string) => text(string),
        Value::Array(items) => items.iter().map(to_jaq).collect(),
        Value::Object(members) => Val::obj(
            members
                .iter()
                .map(|(name, member)| (text(name), to_jaq(member)))
                .collect(),
        ),
    }
}

/// jaq's own reader has no limit on nesting, so a tool's text could overflow the stack.
pub fn from_json_text(text: &Val) -> Result<Val, jaq_json::Error> {
    let text =
        text_of(text).ok_or_else(|| jaq_json::Error::str("only a string can be read as JSON"))?;
    match Format::Json.read(&text) {
        Ok(value) => Ok(to_jaq(&value)),
        Err(error) => Err(jaq_json::Error::str(format_args!(
            "the string is not JSON: {}",
            error.reason
        ))),
    }
}

pub fn from_jaq(value: &Val) -> Result<Value, JqFault> {
    within_depth(value, DEEPEST).map_err(|what| JqFault::NotJson(what.to_owned()))
}

fn within_depth(value: &Val, depth: usize) -> Result<Value, &'static str> {
    let inner = |value| {
        within_depth(
            value,
            depth
                .checked_sub(1)
                .ok_or("a value that is nested too deep")?,
        )
    };
    Ok(match value {
        Val::Null => Value::Null,
        Val::Bool(flag) => Value::Bool(*flag),
        Val::Num(number) => Value::Number(number_of(number)?),
        Val::TStr(_) | Val::BStr(_) => {
            Value::String(text_of(value).ok_or("bytes that are not text")?)
        }
        Val::Arr(items) => Value::Array(items.iter().map(inner).collect::<Result<_, _>>()?),
        Val::Obj(members) => {
            let mut object = Map::with_capacity(members.len());
            for (name, member) in members.iter() {
                object.insert(
                    text_of(name).ok_or("a key that is not a string")?,
                    inner(member)?,
                );
            }
            Value::Object(object)
        }
    })
}

pub fn text_of(value: &Val) -> Option<String> {
    match value {
        Val::TStr(bytes) | Val::BStr(bytes) => String::from_utf8(bytes.to_vec()).ok(),
        _ => None,
    }
}

fn number_of(number: &Num) -> Result<Number, &'static str> {
    let finite = |float: Option<f64>| {
        float
            .and_then(Number::from_f64)
            .ok_or("a number that is not finite")
    };
    match number {
        Num::Int(integer) => Ok((*integer).into()),
        Num::BigInt(integer) => {
            let integer = integer.to_string().parse().ok();
            integer
                .and_then(Number::from_i128)
                .ok_or("an integer past 64 bits")
        }
        Num::Float(float) if float.fract() == 0.0 && float.abs() < EXACT_BELOW => {
            Ok((*float as i64).into())
        }
        Num::Float(float) => finite(Some(*float)),
        Num::Dec(written) => finite(written.parse().ok()),
    }
}
