//! Sound files in formats that are not ours. Each is named, and none is called broken.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::parse::Format;
use crate::problem::{Result, problem};

/// What `print` makes of an SDK's objects: `[Tool(name=…`, or `meta=None content=[…`.
static PYTHON_OBJECTS: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"^(\[?[A-Z]\w*\(\w+=|_?meta=|content=\[|tools=\[)").ok());

/// Where text is not JSON because it is something else, says what. `wanted` is the next step.
pub(super) fn or_name_the_format<T>(read: Result<T>, text: &str, wanted: &str) -> Result<T> {
    read.map_err(|problem| match format_of(text.trim()) {
        Some(format) => problem!("this is {format}, not JSON").next(wanted),
        None => problem,
    })
}

fn format_of(text: &str) -> Option<&'static str> {
    let starts_like_json = text.starts_with(['{', '[', '/']);
    // JSON with a slip in it can pass for Python or YAML, and the place of the slip says more.
    let first_quote = text.chars().find(|character| "'\"".contains(*character));
    if PYTHON_OBJECTS
        .as_ref()
        .is_some_and(|objects| objects.is_match(text))
    {
        Some("what Python prints of an object")
    } else if first_quote == Some('\'') && starts_like_json && Format::Python.read(text).is_ok() {
        Some("a Python literal")
    } else if text.starts_with('<') {
        Some("HTML or XML")
    } else if starts_like_json || !text.contains('\n') {
        None
    } else {
        let yaml: Value = Format::Yaml.read(text).ok()?;
        Some(if yaml["registry"].is_object() {
            "Docker's MCP catalog in YAML"
        } else {
            "YAML"
        })
    }
}

/// `curl` saves an MCP server's answer as an event stream. Its data is JSON Lines, and each line
/// keeps its number.
pub(super) fn without_event_framing(text: &str) -> Cow<'_, str> {
    let is_framing = |line: &str| {
        ["event:", "id:", "retry:", ":"]
            .iter()
            .any(|field| line.starts_with(field))
    };
    let mut lines = text
        .lines()
        .filter(|line| !line.is_empty() && !is_framing(line));
    if !lines.next().is_some_and(|line| line.starts_with("data:")) {
        return text.into();
    }
    let data = text
        .lines()
        .map(|line| line.strip_prefix("data:").unwrap_or_default());
    data.collect::<Vec<_>>().join("\n").into()
}
