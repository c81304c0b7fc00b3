//! Samples as JSON Lines. A line is a recorded call, with the answer that it should give.

use serde_json::{Map, Value, json};

use super::{Expected, Sample};
use crate::capability::{LATER_PAGES, RecordedCall};
use crate::json;
use crate::json::{compact, take, to_value};
use crate::problem::{Problem, Result, problem};

/// Which lines a file may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lines {
    /// Each has `expect`, as in a wrapper's saved samples.
    Named,
    Any,
}

/// One sample for each line that is neither blank nor a comment.
pub fn read(text: &str, allowed: Lines) -> Result<Vec<Sample>> {
    let (mut calls, mut notes) = (Vec::new(), Vec::new());
    for (number, line) in json::data_lines(text) {
        let mut value = json::parse_stored_line(line, number)?;
        let on_line = |problem: Problem| problem.at(format_args!("line {number}"));
        notes.push((
            own_keys_of(&value),
            expected_in(&mut value, allowed).map_err(on_line)?,
        ));
        calls.push(RecordedCall::read(value).map_err(on_line)?);
    }
    let mut samples = Sample::all_of(&calls, &[], "result");
    for (sample, (own_keys, expected)) in samples.iter_mut().zip(notes) {
        sample.expected = expected;
        if let Some(Value::String(name)) = own_keys.get("name") {
            sample.name.clone_from(name);
        }
        sample.own_keys = own_keys;
    }
    Ok(samples)
}

pub(super) fn own_keys_of(line: &Value) -> Map<String, Value> {
    const READ: [&str; 6] = [
        "tool",
        "input",
        "arguments",
        "result",
        LATER_PAGES,
        "expect",
    ];
    let keys = line.as_object().into_iter().flatten();
    let own = keys.filter(|(key, _)| !READ.contains(&key.as_str()));
    own.map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}

fn expected_in(line: &mut Value, allowed: Lines) -> Result<Option<Expected>> {
    let needed = match allowed {
        Lines::Named => &["tool", "result", "expect"][..],
        Lines::Any => &["tool", "result"],
    };
    if let Some(key) = needed.iter().find(|key| line[**key].is_null()) {
        return Err(
            problem!("this is not a sample, since it has no \"{key}\"").next(
                r#"Write {"tool": …, "arguments": {…}, "result": {…}, "expect": {"outcome": …}}."#,
            ),
        );
    }
    let expected = Some(take(line, "expect")).filter(|expected| !expected.is_null());
    expected
        .map(Expected::from_json)
        .transpose()
        .map_err(|problem| problem.at("expect"))
}

pub fn write<'a>(tool: &str, samples: impl IntoIterator<Item = &'a Sample>) -> String {
    samples
        .into_iter()
        .map(|sample| line_of(tool, sample))
        .collect()
}

/// The text of a saved file, with these samples in place of its own. Its comments and its order stay.
pub fn rewrite(text: &str, tool: &str, mut samples: Vec<&Sample>) -> Result<String> {
    let mut lines = Vec::from_iter(text.lines().map(|line| format!("{line}\n")));
    for ((number, _), old) in json::data_lines(text).zip(read(text, Lines::Named)?) {
        let kept = samples.iter().position(|sample| sample.is_same_call(&old));
        lines[number - 1] = write(tool, kept.map(|position| samples.remove(position)));
    }
    Ok(lines.concat() + &write(tool, samples))
}

fn line_of(tool: &str, sample: &Sample) -> String {
    let mut line = json!({"tool": tool});
    for (key, value) in &sample.own_keys {
        line[key] = value.clone();
    }
    if let Some(input) = &sample.input {
        line["input"] = input.clone().into();
    }
    match &sample.arguments {
        Some(arguments) => line["arguments"] = to_value(arguments),
        // The arguments are what names any other sample.
        None => line["name"] = sample.name.as_str().into(),
    }
    line["result"] = to_value(&sample.result);
    if !sample.result.later_pages.is_empty() {
        line[LATER_PAGES] = to_value(&sample.result.later_pages);
    }
    if let Some(expected) = &sample.expected {
        line["expect"] = expected.to_json();
    }
    compact(&line) + "\n"
}

/// The text with a new `expect` on some lines. `answers` has an entry for each sample, and None
/// leaves its line as it was written.
pub fn with_answers(text: &str, answers: &[Option<Expected>]) -> Result<String> {
    let mut lines: Vec<String> = text.split_inclusive('\n').map(str::to_owned).collect();
    for ((number, line), answer) in json::data_lines(text).zip(answers) {
        if let (Some(answer), Some(written)) = (answer, lines.get_mut(number - 1)) {
            let mut value = json::parse_stored_line(line, number)?;
            value["expect"] = answer.to_json();
            *written = written.replacen(line.trim(), &compact(&value), 1);
        }
    }
    Ok(lines.concat())
}
