//! Reads a Python literal, as `repr` or `pprint` writes one. Tuples and sets become lists.

mod number;
mod string;

use serde_json::{Map, Value};

use super::TOO_DEEP;

pub fn parse(text: &str) -> Option<Value> {
    let mut reader = LiteralReader { rest: text };
    let value = reader.value(0)?;
    reader.skip_space();
    reader.rest.is_empty().then_some(value)
}

struct LiteralReader<'a> {
    rest: &'a str,
}

impl LiteralReader<'_> {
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

    fn require(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }

    /// Reads a value that stands inside `depth` brackets.
    fn value(&mut self, depth: usize) -> Option<Value> {
        let inside = depth + 1;
        let has_room = inside < TOO_DEEP;
        if has_room && self.eat("[") {
            self.items(Vec::new(), "]", inside)
        } else if has_room && self.eat("(") {
            self.tuple_or_group(inside)
        } else if has_room && self.eat("{") {
            self.dict_or_set(inside)
        } else if has_room && self.eat("set()") {
            Some(Value::Array(Vec::new()))
        } else {
            self.scalar()
        }
    }

    fn scalar(&mut self) -> Option<Value> {
        if self.eat("None") {
            Some(Value::Null)
        } else if self.eat("True") {
            Some(Value::Bool(true))
        } else if self.eat("False") {
            Some(Value::Bool(false))
        } else if self.rest.starts_with(number::can_start) {
            number::read(&mut self.rest).map(Value::Number)
        } else {
            string::read(&mut self.rest).map(Value::String)
        }
    }

    /// Reads on to `closer`, after the `items` that are read already.
    fn items(&mut self, mut items: Vec<Value>, closer: &str, depth: usize) -> Option<Value> {
        while !self.eat(closer) {
            if !items.is_empty() {
                self.require(",")?;
                if self.eat(closer) {
                    break;
                }
            }
            items.push(self.value(depth)?);
        }
        Some(Value::Array(items))
    }

    fn tuple_or_group(&mut self, depth: usize) -> Option<Value> {
        if self.eat(")") {
            return Some(Value::Array(Vec::new()));
        }
        let first = self.value(depth)?;
        if self.eat(")") {
            return Some(first);
        }
        self.items(vec![first], ")", depth)
    }

    fn dict_or_set(&mut self, depth: usize) -> Option<Value> {
        let mut members = Map::new();
        while !self.eat("}") {
            if !members.is_empty() {
                self.require(",")?;
                if self.eat("}") {
                    break;
                }
            }
            let before = self.rest;
            let key = self.value(depth)?;
            let written = &before[..before.len() - self.rest.len()];
            if self.eat(":") {
                members.insert(key_text(key, written)?, self.value(depth)?);
            } else if members.is_empty() {
                return self.items(vec![key], "}", depth);
            } else {
                return None;
            }
        }
        Some(Value::Object(members))
    }
}

/// The key as `json.dumps` writes it. That refuses a tuple, and so does this.
fn key_text(key: Value, written: &str) -> Option<String> {
    match key {
        Value::String(text) => Some(text),
        Value::Number(number) => Some(number::as_key(&number, written)),
        Value::Null | Value::Bool(_) => Some(key.to_string()),
        Value::Array(_) | Value::Object(_) => None,
    }
}
