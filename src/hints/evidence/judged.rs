//! What one result is, judged by itself: data or prose, and a success or a failure.

use std::sync::Arc;

use serde_json::Value;

use super::{fields, wording};
use crate::capability::{CONTENT, ERROR, Parse, ResultBody, ToolResult, joined_text};
use crate::json;
use crate::matching::{Test, is_error_sentence};
use crate::schema::{FieldPath, Start, is_spellable};

pub struct JudgedResult<'a> {
    pub result: &'a ToolResult,
    pub structured: Option<&'a Value>,
    pub data_in_text: Option<DataInText>,
    /// Whether the result calls itself an error.
    pub is_flagged: bool,
    pub kind: ResultKind,
}

/// Data that a result has in its text, or in a string of its structured result.
pub struct DataInText {
    pub parse: Parse,
    pub value: Arc<Value>,
    /// The structured result has the same data.
    pub is_repeat: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ResultKind {
    Data,
    DataFailure,
    Prose,
    ProseFailure,
    /// No text, or a notice such as "No results found".
    Empty,
}

impl<'a> JudgedResult<'a> {
    /// The result keeps what is parsed from it, so judging it again costs little.
    pub fn of(result: &'a ToolResult) -> Self {
        let (structured, is_flagged) = match result.body() {
            ResultBody::Mcp { is_error, .. } => (result.structured(), *is_error),
            // wf puts the blocks where a structured result would be, if there is none.
            ResultBody::Wf { outcome, output } => {
                let has_blocks = output[CONTENT].is_array();
                ((!has_blocks).then_some(output), outcome == ERROR)
            }
        };
        // A wrapper returns the field, so that is the copy to parse where the text only repeats it.
        let is_text_a_copy = structured.is_some_and(|value| wraps_text(value, result.text()));
        let data_in_text = match data_in_blocks(result, structured) {
            Some(data) if !data.is_repeat && !is_text_a_copy => Some(data),
            repeat => data_in_field(result, structured).or(repeat),
        };
        let kind = match (&data_in_text, structured) {
            (Some(data), _) => kind_of_data(&data.value),
            (None, Some(value)) if !is_text_a_copy => kind_of_data(value),
            (None, _) => kind_of_prose(result.text().unwrap_or_default()),
        };
        Self {
            result,
            structured,
            data_in_text,
            is_flagged,
            kind,
        }
    }

    pub fn text(&self) -> Option<&'a str> {
        self.result.text()
    }

    pub fn failed(&self) -> bool {
        self.is_flagged
            || matches!(
                self.kind,
                ResultKind::DataFailure | ResultKind::ProseFailure
            )
            || self.structured.is_some_and(fields::reports_failure)
    }

    /// Whether only the wording shows that the call failed.
    pub fn fails_in_prose(&self) -> bool {
        !self.is_flagged && self.kind == ResultKind::ProseFailure
    }

    /// Whether the text says something that no structured result says.
    pub fn is_mainly_text(&self) -> bool {
        let is_prose = !matches!(self.kind, ResultKind::Data | ResultKind::DataFailure);
        self.text().is_some() && !self.is_flagged && (is_prose || self.has_data_only_in_text())
    }

    pub fn has_data_only_in_text(&self) -> bool {
        let data = self.data_in_text.as_ref();
        data.is_some_and(|data| !data.is_repeat)
    }

    pub fn text_passes(&self, test: &Test) -> bool {
        self.text().is_some_and(|text| test.holds_for_text(text))
    }

    pub fn parsed_by(&self, parse: &Parse) -> Option<Arc<Value>> {
        self.result.parsed(parse).ok()
    }
}

fn kind_of_data(value: &Value) -> ResultKind {
    if fields::reports_failure(value) {
        ResultKind::DataFailure
    } else {
        ResultKind::Data
    }
}

fn kind_of_prose(prose: &str) -> ResultKind {
    if is_error_sentence(prose) {
        ResultKind::ProseFailure
    } else if wording::is_empty_notice(prose) {
        ResultKind::Empty
    } else {
        ResultKind::Prose
    }
}

fn data_at(result: &ToolResult, source: FieldPath) -> Option<DataInText> {
    let format = result.format_at(&source)?;
    let parse = Parse::new(source, format);
    Some(DataInText {
        value: result.parsed(&parse).ok()?,
        parse,
        is_repeat: false,
    })
}

fn data_in_blocks(result: &ToolResult, structured: Option<&Value>) -> Option<DataInText> {
    let mut data = data_at(result, Start::Text.whole())?;
    data.is_repeat = structured.is_some_and(|structured| has_same_data(structured, &data.value));
    Some(data)
}

fn data_in_field(result: &ToolResult, structured: Option<&Value>) -> Option<DataInText> {
    let members = structured?.as_object()?.iter();
    let mut strings = members.filter(|(name, member)| member.is_string() && is_spellable(name));
    strings.find_map(|(name, _)| data_at(result, FieldPath::of(name)))
}

/// A result must be an object, so frameworks wrap a list in one. They also send each item as a
/// block, which makes a list of one look like its item.
fn has_same_data(structured: &Value, parsed: &Value) -> bool {
    let is_same = |value: &Value| json::equal(value, parsed);
    let is_or_lists_same = |member: &Value| match member.as_array().map(Vec::as_slice) {
        Some([item]) if is_same(item) => true,
        _ => is_same(member),
    };
    let members = structured.as_object();
    is_same(structured) || members.is_some_and(|members| members.values().any(is_or_lists_same))
}

/// Whether the structured result is only the text or its blocks again, as in `{"result": "Saved."}`.
fn wraps_text(structured: &Value, text: Option<&str>) -> bool {
    let (Some(members), Some(text)) = (structured.as_object(), text) else {
        return false;
    };
    let is_the_text = |member: &Value| match member {
        Value::Array(blocks) => joined_text(blocks).is_some_and(|joined| joined == text),
        other => other == text,
    };
    members.len() == 1 && members.values().all(is_the_text)
}
