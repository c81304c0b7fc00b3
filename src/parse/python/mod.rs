//! A Python literal, as `repr` or `pprint` writes one. Tuples and sets become lists.

mod call;
mod number;
mod string;

use serde_json::{Map, Value};

use super::json::CUT_SHORT;
use super::limits::{NESTED_TOO_DEEP, TOO_DEEP, ValueCount};
use super::{DataReader, Definition, ParseError, Reader, is_collection};

pub const DEFINITION: Definition = Definition {
    name: "Python literal",
    gives_list: false,
    is_loose: false,
    options: &[],
    reader: Reader::Data(DataReader {
        read: |text, _| read(text),
        is_deliberate: |_, value| is_collection(value),
    }),
};

const NO_VALUE: &str = "a Python value was expected";

fn read(text: &str) -> Result<Value, ParseError> {
    let mut reader = LiteralReader {
        text,
        rest: text,
        count: ValueCount::default(),
        has_read_an_item: false,
    };
    let read = reader.only_value();
    read.map_err(|error| error.only_broken_if(reader.has_read_an_item))
}

struct LiteralReader<'a> {
    text: &'a str,
    rest: &'a str,
    count: ValueCount,
    /// Whether a value inside brackets has been read, with a comma or a colon after it.
    has_read_an_item: bool,
}

impl LiteralReader<'_> {
    fn only_value(&mut self) -> Result<Value, ParseError> {
        let value = self.value(0)?;
        self.skip_space();
        if !self.rest.is_empty() {
            return Err(self.error("more text follows the value"));
        }
        Ok(value)
    }

    fn error(&self, cause: &str) -> ParseError {
        let cause = if self.rest.is_empty() {
            CUT_SHORT
        } else {
            cause
        };
        ParseError::at_byte(self.text, self.text.len() - self.rest.len(), cause)
    }

    fn skip_space(&mut self) {
        self.rest = self.rest.trim_ascii_start();
    }

    /// Steps over `token` if it comes next.
    fn eat(&mut self, token: &str) -> bool {
        self.skip_space();
        let Some(after) = self.rest.strip_prefix(token) else {
            return false;
        };
        self.rest = after;
        true
    }

    fn require_comma(&mut self) -> Result<(), ParseError> {
        if !self.eat(",") {
            return Err(self.error("a comma or a closing bracket is missing"));
        }
        self.has_read_an_item = true;
        Ok(())
    }

    /// Reads a value that stands inside `depth` brackets.
    fn value(&mut self, depth: usize) -> Result<Value, ParseError> {
        self.skip_space();
        let inside = depth + 1;
        if inside >= TOO_DEEP && self.rest.starts_with(['[', '(', '{']) {
            Err(self.error(NESTED_TOO_DEEP))
        } else if self.eat("[") {
            self.items(Vec::new(), "]", inside)
        } else if self.eat("(") {
            self.tuple_or_group(inside)
        } else if self.eat("{") {
            self.dict_or_set(inside)
        } else if self.eat("set()") {
            Ok(Value::Array(Vec::new()))
        } else {
            self.scalar(depth)
        }
    }

    /// An error names the place where the scalar starts.
    fn scalar(&mut self, depth: usize) -> Result<Value, ParseError> {
        let mut rest = self.rest;
        let read = if rest.starts_with(number::can_start) {
            number::read(&mut rest).map(Value::Number)
        } else if string::starts(rest) {
            let text = string::read(&mut rest).map(Value::String);
            text.ok_or("a string is not closed, or has a wrong escape")
        } else if call::starts(rest) {
            call::read(&mut rest, depth > 0).map(Value::String)
        } else {
            constant(&mut rest).ok_or(NO_VALUE)
        };
        let value = read.map_err(|cause| self.error(cause))?;
        self.rest = rest;
        Ok(value)
    }

    /// Reads on to `closer`, after the `items` that are read already.
    fn items(
        &mut self,
        mut items: Vec<Value>,
        closer: &str,
        depth: usize,
    ) -> Result<Value, ParseError> {
        while !self.eat(closer) {
            if !items.is_empty() {
                self.require_comma()?;
                if self.eat(closer) {
                    break;
                }
            }
            self.count.add(1)?;
            items.push(self.value(depth)?);
        }
        Ok(Value::Array(items))
    }

    fn tuple_or_group(&mut self, depth: usize) -> Result<Value, ParseError> {
        if self.eat(")") {
            return Ok(Value::Array(Vec::new()));
        }
        let first = self.value(depth)?;
        if self.eat(")") {
            return Ok(first);
        }
        self.count.add(1)?;
        self.items(vec![first], ")", depth)
    }

    fn dict_or_set(&mut self, depth: usize) -> Result<Value, ParseError> {
        let mut members = Map::new();
        while !self.eat("}") {
            if !members.is_empty() {
                self.require_comma()?;
                if self.eat("}") {
                    break;
                }
            }
            let key = self.key(depth)?;
            if self.eat(":") {
                self.has_read_an_item = true;
                let key = key_text(key).ok_or_else(|| self.error("a key is a tuple"))?;
                self.count.add(1)?;
                members.insert(key, self.value(depth)?);
            } else if members.is_empty() {
                self.count.add(1)?;
                return self.items(vec![key], "}", depth);
            } else {
                return Err(self.error("a colon is missing after a key"));
            }
        }
        Ok(Value::Object(members))
    }

    /// A key becomes a string, so a number stays as it is written, however long it is.
    fn key(&mut self, depth: usize) -> Result<Value, ParseError> {
        let after = self
            .rest
            .trim_start_matches(|c: char| c.is_ascii_digit() || "+-.e".contains(c));
        let written = &self.rest[..self.rest.len() - after.len()];
        if written.parse::<f64>().is_err() || !after.starts_with(':') {
            return self.value(depth);
        }
        self.rest = after;
        Ok(written.into())
    }
}

fn constant(rest: &mut &str) -> Option<Value> {
    let constants = [
        ("None", Value::Null),
        ("True", Value::Bool(true)),
        ("False", Value::Bool(false)),
    ];
    let (name, value) = constants
        .into_iter()
        .find(|(name, _)| rest.starts_with(name))?;
    *rest = &rest[name.len()..];
    Some(value)
}

/// The key as `json.dumps` writes it. That refuses a tuple, and so does this.
fn key_text(key: Value) -> Option<String> {
    match key {
        Value::String(text) => Some(text),
        Value::Null | Value::Bool(_) | Value::Number(_) => Some(key.to_string()),
        Value::Array(_) | Value::Object(_) => None,
    }
}
