//! A result as rules and outputs see it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::capability::{CONTENT, ERROR, Parse, Parsed, ResultBody, ToolResult};
use crate::hints::Subject;
use crate::hints::evidence::looks_like_failure;
use crate::jq::JqFault;
use crate::parse::ParseError;
use crate::review::{Arm, Rule, stand_in};
use crate::schema::{FieldPath, JsonType, Start};

/// Each part is worked out when it is first asked for, since most wrappers read only one.
pub struct Reading<'a> {
    subject: &'a Subject,
    parse: Option<&'a Parse>,
    result: &'a ToolResult,
    output: OnceCell<Cow<'a, Value>>,
    parsed: OnceCell<Parsed>,
}

impl<'a> Reading<'a> {
    pub fn new(subject: &'a Subject, parse: Option<&'a Parse>, result: &'a ToolResult) -> Self {
        Self {
            subject,
            parse,
            result,
            output: OnceCell::new(),
            parsed: OnceCell::new(),
        }
    }

    /// The value at the path, unless it is absent.
    pub fn get(&self, path: &FieldPath) -> Option<Cow<'_, Value>> {
        let found = match path.start() {
            Start::Output if path.is_root() => return self.whole_output(),
            Start::Output => self.output_field(path),
            Start::Text => path.find(self.result.text_value()?),
            Start::Parsed => path.find(self.parsed()?),
            Start::Item => None,
        };
        found.map(Cow::Borrowed)
    }

    /// The same, as if the result had this value at a path that it does have.
    pub(super) fn with_value_at(mut self, path: &FieldPath, value: Value) -> Self {
        let replaced = |whole: &Value| {
            let mut whole = whole.clone();
            if let Some(place) = path
                .names()
                .try_fold(&mut whole, |inner, name| inner.get_mut(name))
            {
                *place = value;
            }
            whole
        };
        match (path.start(), self.parsed()) {
            (Start::Parsed, Some(parsed)) => {
                self.parsed = Ok(crate::parse::ParsedText {
                    data: Arc::new(replaced(parsed)),
                    other_lines: [].into(),
                })
                .into()
            }
            _ => self.output = Cow::<Value>::Owned(replaced(self.output())).into(),
        }
        self
    }

    /// Every value at a path, which may lead into lists.
    pub fn all_at(&self, path: &FieldPath) -> Vec<Value> {
        let depth = path
            .segments()
            .iter()
            .take_while(|segment| segment.name().is_some())
            .count();
        let Some(top) = self.get(&path.head(depth)) else {
            return Vec::new();
        };
        path.tail(depth)
            .find_all(&top)
            .into_iter()
            .cloned()
            .collect()
    }

    /// The value that the rule's cases test, unless it is absent.
    pub fn tested_by(&self, rule: &Rule) -> Result<Option<Cow<'_, Value>>, JqFault> {
        match (self.get(&rule.source), &rule.jq) {
            (Some(found), Some(jq)) => Ok(jq.run(&found)?.map(Cow::Owned)),
            (found, _) => Ok(found),
        }
    }

    /// The arm of the rule that the result takes, if it gets that far and nothing fails.
    pub fn arm_in(&self, rule: &Rule) -> Arm {
        rule.arm_for(self.tested_by(rule).ok().flatten().as_deref())
    }

    /// Whether the result says that the call failed, whatever the rules make of it.
    pub fn looks_like_failure(&self) -> bool {
        looks_like_failure(self.result, self.parsed())
    }

    /// What the review's `parse` makes of the result, if it has one.
    pub fn parse_result(&self) -> Option<&Parsed> {
        let parse = self.parse?;
        let default = || {
            let is_absent = parse.source.start() == Start::Output
                && self.result.value_at(&parse.source).is_none();
            is_absent.then(|| self.output_field(&parse.source))?
        };
        let read = || match default() {
            Some(default) => parse.read(Some(default)),
            None if self.lacks_the_string_at(&parse.source) => {
                Err(ParseError::no_data("the tool left that string out"))
            }
            None => self.result.parsed_text(parse),
        };
        Some(self.parsed.get_or_init(read))
    }

    /// An absent string reads as an empty list. That is wrong if the data came in another form.
    fn lacks_the_string_at(&self, source: &FieldPath) -> bool {
        if source.start() != Start::Text {
            return self.lacks_required(source);
        }
        let has_other_data =
            !self.result.blocks().is_empty() || self.result.structured().is_some_and(holds_a_value);
        self.result.text().is_none() && has_other_data
    }

    fn parsed(&self) -> Option<&Value> {
        Some(&self.parse_result()?.as_ref().ok()?.data)
    }

    /// The structured result, or else the content blocks under `content`. A tool without a schema
    /// has both.
    fn output(&self) -> &Value {
        self.output.get_or_init(|| {
            let blocks = || json!({CONTENT: self.result.blocks()});
            let Some(structured) = self.result.structured() else {
                return Cow::Owned(blocks());
            };
            if !self.subject.capability.returns_raw_content() || structured[CONTENT].is_array() {
                return Cow::Borrowed(structured);
            }
            let mut both = blocks();
            for (name, member) in structured.as_object().into_iter().flatten() {
                if name != CONTENT {
                    both[name] = member.clone();
                }
            }
            Cow::Owned(both)
        })
    }

    fn output_field(&self, path: &FieldPath) -> Option<&Value> {
        let first = path.first()?;
        let top = match self.output().as_object()?.get(first) {
            Some(sent) => sent,
            None => stand_in(self.subject, first)?,
        };
        path.tail(1).find(top)
    }

    fn whole_output(&self) -> Option<Cow<'_, Value>> {
        let may_be_blocks = self.subject.declared(&FieldPath::of(CONTENT)).is_some();
        if self.has_only_blocks() && !may_be_blocks && self.subject.declares_a_structured_result() {
            return None;
        }
        let mut whole = Cow::Borrowed(self.output());
        for (name, _) in self.subject.top_level() {
            let is_absent = whole
                .as_object()
                .is_some_and(|members| !members.contains_key(name));
            if is_absent && let Some(value) = stand_in(self.subject, name) {
                whole.to_mut()[name] = value.clone();
            }
        }
        Some(whole)
    }

    /// Whether content blocks came, and no structured result.
    pub(super) fn has_only_blocks(&self) -> bool {
        match self.result.body() {
            ResultBody::Mcp { structured, .. } => structured.is_none(),
            ResultBody::Wf { output, .. } => {
                output.get(CONTENT).is_some()
                    && self.result.outcome(&self.subject.capability) == ERROR
            }
        }
    }

    /// Whether the result has no value at the path, although its schema promises one. An optional
    /// object on the way may be absent, but one that is there must have its required fields.
    pub(super) fn lacks_required(&self, path: &FieldPath) -> bool {
        let Some(result) = self
            .result
            .structured()
            .filter(|_| path.start() == Start::Output)
        else {
            return false;
        };
        for step in path.ancestry().rev().skip(1) {
            let Some(field) = self.subject.declared(&step) else {
                return false;
            };
            match step.find(result) {
                None => return field.required,
                Some(Value::Null) => {
                    return field.required && !field.node.types.has(JsonType::Null);
                }
                Some(value) if step != *path && !value.is_object() => {
                    return !field.node.types.admits(value);
                }
                Some(_) => {}
            }
        }
        false
    }

    pub(super) fn result(&self) -> &ToolResult {
        self.result
    }
}

/// A framework sends an empty list as `{"result": []}`, with no text.
fn holds_a_value(data: &Value) -> bool {
    match data {
        Value::Null => false,
        Value::Array(items) => items.iter().any(holds_a_value),
        Value::Object(members) => members.values().any(holds_a_value),
        _ => true,
    }
}
