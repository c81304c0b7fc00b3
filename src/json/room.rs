//! Refuses text that would not fit in memory once it is read, where the process has a limit.
//!
//! Dense JSON takes dozens of times its size as values, so the limit on bytes is not enough.
//! A failed allocation aborts without a word of why, and leaves the terminal as it is.

use std::sync::LazyLock;

use serde_json::Value;

use crate::problem::{Result, problem};

/// A value with its key and its place in a map, and a share of the copies that a review makes.
const BYTES_FOR_A_VALUE: usize = 320;

static MEMORY_LIMIT: LazyLock<Option<usize>> = LazyLock::new(memory_limit);

#[cfg(unix)]
fn memory_limit() -> Option<usize> {
    use rustix::process::{Resource, getrlimit};
    getrlimit(Resource::As).current?.try_into().ok()
}

#[cfg(not(unix))]
fn memory_limit() -> Option<usize> {
    None
}

pub fn check_room(text: &[u8]) -> Result<()> {
    let Some(limit) = *MEMORY_LIMIT else {
        return Ok(());
    };
    let room = limit / BYTES_FOR_A_VALUE;
    if most_values_in(text) <= room {
        return Ok(());
    }
    let mebibytes = limit >> 20;
    Err(
        problem!("more than the {room} values that fit in the memory limit of {mebibytes} MiB")
            .next("Raise that limit (`ulimit -v`)."),
    )
}

/// Roughly how many bytes the value takes.
pub fn size_in_memory(value: &Value) -> usize {
    let member =
        |(key, value): (&String, _)| size_of::<String>() + key.len() + size_in_memory(value);
    let inside = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(size_in_memory).sum(),
        Value::Object(members) => members.iter().map(member).sum(),
        Value::Null | Value::Bool(_) | Value::Number(_) => 0,
    };
    size_of::<Value>() + inside
}

/// Strings are not skipped, since they may be parsed in their turn.
fn most_values_in(text: &[u8]) -> usize {
    let precedes_a_value = |byte: &&u8| matches!(byte, b',' | b'[' | b'{');
    text.iter().filter(precedes_a_value).count()
}
