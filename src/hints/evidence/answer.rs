//! What one result is, judged by itself.

use std::borrow::Cow;

use serde_json::Value;

use super::text_form::{self, FormattedData};
use super::{fields, wording};
use crate::capability::{CONTENT, ERROR, Parse, ResultBody, ToolResult, joined_text};
use crate::json;
use crate::matching::Test;
use crate::schema::{FieldPath, Start, is_spellable};

pub struct JudgedResult<'a> {
    pub text: Option<String>,
    pub structured: Option<&'a Value>,
    /// The data that the result has as text.
    pub spelled: Option<SpelledData>,
    /// Whether the result calls itself an error.
    pub is_flagged: bool,
    pub kind: AnswerKind,
}

pub struct SpelledData {
    pub choice: Parse,
    pub value: Value,
    /// The structured result has the same data.
    pub is_repeat: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AnswerKind {
    Data,
    DataFailure,
    Prose,
    ProseFailure,
    /// No text, or a notice such as "No results found".
    Empty,
}

impl<'a> JudgedResult<'a> {
    pub fn of(result: &'a ToolResult) -> Self {
        let text = joined_text(result.blocks());
        let (structured, is_flagged) = match result.body() {
            ResultBody::Mcp { is_error, .. } => (result.structured(), *is_error),
            // wf puts the blocks where a structured result would be, if there is none.
            ResultBody::Wf { outcome, output } => {
                let has_blocks = output[CONTENT].is_array();
                ((!has_blocks).then_some(output), outcome == ERROR)
            }
        };
        let spelled = match spelled_in_text(text.as_deref(), structured) {
            Some(data) if !data.is_repeat => Some(data),
            repeat => structured.and_then(spelled_in_field).or(repeat),
        };
        let kind = match (&spelled, structured) {
            (Some(data), _) => kind_of_data(&data.value),
            (None, Some(value)) if !wraps_text(value, text.as_deref()) => kind_of_data(value),
            (None, _) => kind_of_prose(text.as_deref().unwrap_or_default()),
        };
        Self {
            text,
            structured,
            spelled,
            is_flagged,
            kind,
        }
    }

    pub fn failed(&self) -> bool {
        self.is_flagged
            || matches!(
                self.kind,
                AnswerKind::DataFailure | AnswerKind::ProseFailure
            )
            || self.structured.is_some_and(fields::reports_failure)
    }

    /// Whether only the wording tells that the call failed.
    pub fn fails_in_prose(&self) -> bool {
        !self.is_flagged && self.kind == AnswerKind::ProseFailure
    }

    pub fn answers_in_text(&self) -> bool {
        let is_prose = !matches!(self.kind, AnswerKind::Data | AnswerKind::DataFailure);
        self.text.is_some() && !self.is_flagged && (is_prose || self.has_data_only_in_text())
    }

    pub fn has_data_only_in_text(&self) -> bool {
        self.spelled.as_ref().is_some_and(|data| !data.is_repeat)
    }

    pub fn text_passes(&self, test: &Test) -> bool {
        let text = self.text.as_deref();
        text.is_some_and(|text| test.holds_for_text(text))
    }

    pub fn parsed_by(&self, choice: &Parse) -> Option<Cow<'_, Value>> {
        if let Some(data) = self.spelled.as_ref().filter(|data| data.choice == *choice) {
            return Some(Cow::Borrowed(&data.value));
        }
        let source = match choice.source.start() {
            Start::Text => self.text.as_deref()?,
            _ => choice.source.find(self.structured?)?.as_str()?,
        };
        choice.format.parse(source).map(Cow::Owned)
    }
}

fn kind_of_data(value: &Value) -> AnswerKind {
    if fields::reports_failure(value) {
        AnswerKind::DataFailure
    } else {
        AnswerKind::Data
    }
}

fn kind_of_prose(prose: &str) -> AnswerKind {
    if wording::failure_test_for(prose).is_some() {
        AnswerKind::ProseFailure
    } else if wording::is_empty_notice(prose) {
        AnswerKind::Empty
    } else {
        AnswerKind::Prose
    }
}

fn spelled_in_text(text: Option<&str>, structured: Option<&Value>) -> Option<SpelledData> {
    let FormattedData { format, value } = text_form::recognise(text?)?;
    let is_repeat = structured.is_some_and(|structured| has_same_data(structured, &value));
    let source = Start::Text.whole();
    let choice = Parse { source, format };
    Some(SpelledData {
        choice,
        value,
        is_repeat,
    })
}

fn spelled_in_field(structured: &Value) -> Option<SpelledData> {
    structured.as_object()?.iter().find_map(|(name, member)| {
        let FormattedData { format, value } =
            text_form::recognise(member.as_str().filter(|_| is_spellable(name))?)?;
        let source = FieldPath::of(name);
        let choice = Parse { source, format };
        Some(SpelledData {
            choice,
            value,
            is_repeat: false,
        })
    })
}

/// A result must be an object, so frameworks wrap a list in one. They also send each item as a
/// block, which makes a list of one look like its item.
fn has_same_data(structured: &Value, spelled: &Value) -> bool {
    let is_same = |value: &Value| json::equal(value, spelled);
    let is_or_lists_same = |member: &Value| match member.as_array().map(Vec::as_slice) {
        Some([item]) if is_same(item) => true,
        _ => is_same(member),
    };
    let members = structured.as_object();
    is_same(structured) || members.is_some_and(|members| members.values().any(is_or_lists_same))
}

/// Whether the structured result is only the text again, as in `{"result": "Saved."}`.
fn wraps_text(structured: &Value, text: Option<&str>) -> bool {
    let (Some(members), Some(text)) = (structured.as_object(), text) else {
        return false;
    };
    members.len() == 1 && members.values().all(|member| member == text)
}
