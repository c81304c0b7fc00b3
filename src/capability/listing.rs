//! Finds the capabilities in a document, which may be a list, a listing or a JSON-RPC reply.

use serde_json::Value;

use super::{Capability, read_one};
use crate::json::{brief, take, text_at};
use crate::problem::{Problem, Result, problem};

pub const MAX_CAPABILITIES: usize = 50_000;

pub fn too_many() -> Problem {
    problem!("more capabilities than the limit of 50,000").next("Split the source.")
}

/// What a document holds: its capabilities, and a problem for each entry that is none.
#[derive(Default)]
pub struct Found {
    pub capabilities: Vec<Capability>,
    pub problems: Vec<Problem>,
}

impl Found {
    /// Adds one capability or many. `place` says where the value stands in its file.
    pub fn add(&mut self, value: Value, place: &str) {
        let mut value = match unwrap_rpc(value) {
            Ok(value) => value,
            Err(problem) => return self.problems.push(problem.at(place)),
        };
        if let Some(key) = list_key(&value) {
            if key == "tools" && has_a_next_page(&value) {
                let problem = problem!("this is one page of a longer list").at(place);
                self.problems
                    .push(problem.next("Give the server itself to have all its tools."));
            }
            let separator = if place.is_empty() { "" } else { ": " };
            return self.add(take(&mut value, key), &format!("{place}{separator}{key}"));
        }
        match value {
            Value::Array(entries) => self.add_each(entries, place),
            one => match read_one(one) {
                Ok(capability) => self.capabilities.push(capability),
                Err(problem) => self.problems.push(problem.at(place)),
            },
        }
    }

    fn add_each(&mut self, entries: Vec<Value>, place: &str) {
        for (position, entry) in entries.into_iter().enumerate() {
            if self.is_full() {
                return;
            }
            self.add(entry, &format!("{place}[{position}]"));
        }
    }

    pub fn is_full(&self) -> bool {
        self.capabilities.len() + self.problems.len() > MAX_CAPABILITIES
    }
}

/// The key under which a listing holds its capabilities. A server's description has a name too, but no schema.
fn list_key(value: &Value) -> Option<&'static str> {
    ["tools", "capabilities"].into_iter().find(|key| {
        value[key].is_array()
            && value
                .get("inputSchema")
                .or(value.get("input_schema"))
                .is_none()
    })
}

fn has_a_next_page(listing: &Value) -> bool {
    ["nextCursor", "next_cursor"]
        .iter()
        .any(|key| text_at(listing, key).is_some_and(|cursor| !cursor.is_empty()))
}

/// The result inside a JSON-RPC reply. An error reply is a problem; anything else passes.
pub fn unwrap_rpc(mut value: Value) -> Result<Value> {
    if !is_rpc_reply(&value) {
        return Ok(value);
    }
    let errors = [&value["error"], &value["rpc_error"]];
    if let Some(error) = errors.into_iter().find(|error| !error.is_null()) {
        let message = text_at(&error["data"], "message").or(text_at(error, "message"));
        let said = message.map_or_else(|| brief(error), str::to_owned);
        return Err(problem!("this is an error reply: {said}")
            .next("Repeat the request and save a successful reply."));
    }
    Ok(value.get_mut("result").map(Value::take).unwrap_or(value))
}

/// Some programs drop the `jsonrpc` member when they save a reply.
fn is_rpc_reply(value: &Value) -> bool {
    const REPLY_KEYS: [&str; 4] = ["id", "result", "error", "rpc_error"];
    value.as_object().is_some_and(|members| {
        members.contains_key("jsonrpc")
            || members.keys().all(|key| REPLY_KEYS.contains(&key.as_str()))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn found(value: Value) -> Found {
        let mut found = Found::default();
        found.add(value, "");
        found
    }

    #[test]
    fn one_bad_entry_costs_only_itself() {
        let tools = json!([{"name": "a", "inputSchema": {}}, {"name": "b", "inputSchema": 3}, 7, {"name": "c", "inputSchema": {}}]);
        let found = found(json!({"jsonrpc": "2.0", "id": 1, "result": {"tools": tools}}));
        assert_eq!(
            found
                .capabilities
                .iter()
                .map(|c| c.name.as_str())
                .collect::<Vec<_>>(),
            ["a", "c"]
        );
        assert_eq!(
            found.problems[0].to_string(),
            "tools[1]: b: inputSchema is a number, not a JSON Schema object"
        );
        assert!(
            found.problems[1]
                .to_string()
                .starts_with("tools[2]: this is a number")
        );
        assert!(found.capabilities[0].returns_raw_content());
    }
}
