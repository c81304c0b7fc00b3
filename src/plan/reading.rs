//! A result as rules and outputs see it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use crate::capability::{CONTENT, ERROR, Parse, Parsed, ResultBody, ToolResult};
use crate::hints::ToolAnalysis;
use crate::jq::JqFault;
use crate::parse::{OtherLine, ParseError};
use crate::review::{Arm, Rule, default_if_absent};
use crate::schema::{FieldPath, Start};

/// Each part is worked out when it is first asked for, since most wrappers read only one.
pub struct Reading<'a> {
    analysis: &'a ToolAnalysis,
    parse: Option<&'a Parse>,
    result: &'a ToolResult,
    /// None where it is the structured result as it was sent.
    output: OnceCell<Option<Value>>,
    parsed: OnceCell<Parsed>,
    /// The texts of several pages, in place of the result's own.
    joined_text: Option<Value>,
}

impl<'a> Reading<'a> {
    pub fn new(
        analysis: &'a ToolAnalysis,
        parse: Option<&'a Parse>,
        result: &'a ToolResult,
    ) -> Self {
        Self {
            analysis,
            parse,
            result,
            output: OnceCell::new(),
            parsed: OnceCell::new(),
            joined_text: None,
        }
    }

    /// The value at the path, unless it is absent.
    pub fn get(&self, path: &FieldPath) -> Option<Cow<'_, Value>> {
        let found = match path.start() {
            Start::Output if path.is_root() => return self.whole_output(),
            Start::Output => self.output_field(path),
            _ => self.sent(path),
        };
        found.map(Cow::Borrowed)
    }

    /// The value that the tool itself sent at the path, and none that a schema fills in.
    pub(super) fn sent(&self, path: &FieldPath) -> Option<&Value> {
        path.find(self.root(path.start())?)
    }

    /// The items of the list that was sent at the path. None if there is no list.
    pub(super) fn items_at(&self, path: &FieldPath) -> &[Value] {
        let list = self.sent(path).and_then(Value::as_array);
        list.map_or(&[], Vec::as_slice)
    }

    /// The value in which paths from this start are looked up.
    pub(super) fn root(&self, start: Start) -> Option<&Value> {
        match start {
            Start::Output => Some(self.output()),
            Start::Text => self.joined_text.as_ref().or(self.result.text_value()),
            Start::Parsed => self.parsed(),
            Start::Item => None,
        }
    }

    /// Reads on as if the result had this value at the path, or with None, had nothing there.
    pub(super) fn set(&mut self, path: &FieldPath, value: Option<Value>) {
        // The root is worked out first, so that it is there to change.
        self.root(path.start());
        let root = match (path.start(), self.output.get_mut(), self.parsed.get_mut()) {
            (Start::Output, Some(output), _) => {
                output.get_or_insert_with(|| self.result.structured().cloned().unwrap_or_default())
            }
            (Start::Parsed, _, Some(Ok(parsed))) => Arc::make_mut(&mut parsed.data),
            (Start::Text, ..) => return self.joined_text = value,
            _ => return,
        };
        set_in(root, &Vec::from_iter(path.names()), value);
    }

    /// The lines of the parsed text that are no data.
    pub(super) fn other_lines(&self) -> &[OtherLine] {
        let parsed = self.parse_result().and_then(|parsed| parsed.as_ref().ok());
        parsed.map_or(&[], |parsed| &parsed.other_lines)
    }

    pub(super) fn set_other_lines(&mut self, lines: Vec<OtherLine>) {
        self.parse_result();
        if let Some(Ok(parsed)) = self.parsed.get_mut() {
            parsed.other_lines = lines.into();
        }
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
            return self.sent(source).is_none_or(Value::is_null) && self.has_other_data(source);
        }
        let has_other_data =
            !self.result.blocks().is_empty() || self.result.structured().is_some_and(holds_a_value);
        self.result.text().is_none() && has_other_data
    }

    /// Whether the structured result must have this string, or has an undeclared field in its place.
    fn has_other_data(&self, source: &FieldPath) -> bool {
        let holder = source.parent();
        let members = self.sent(&holder).and_then(Value::as_object);
        let mut names = members.into_iter().flat_map(Map::keys);
        self.analysis.is_required(source)
            || names.any(|name| self.analysis.field(&holder.child(name)).is_none())
    }

    pub fn parsed(&self) -> Option<&Value> {
        Some(&self.parse_result()?.as_ref().ok()?.data)
    }

    /// The structured result, or else the content blocks under `content`. A tool without a schema
    /// has both.
    fn output(&self) -> &Value {
        let made = self.output.get_or_init(|| self.output_with_blocks());
        made.as_ref()
            .or(self.result.structured())
            .unwrap_or(&Value::Null)
    }

    fn output_with_blocks(&self) -> Option<Value> {
        let structured = self.result.structured();
        let is_raw = self.analysis.capability.returns_raw_content();
        if structured.is_some_and(|structured| !is_raw || structured[CONTENT].is_array()) {
            return None;
        }
        let mut both =
            json!({CONTENT: Value::from_iter(self.result.blocks_for_the_caller().cloned())});
        for (name, member) in structured.and_then(Value::as_object).into_iter().flatten() {
            if name != CONTENT {
                both[name] = member.clone();
            }
        }
        Some(both)
    }

    fn output_field(&self, path: &FieldPath) -> Option<&Value> {
        let first = path.first()?;
        let top = match self.output().as_object()?.get(first) {
            Some(sent) => sent,
            None => default_if_absent(self.analysis, first)?,
        };
        path.tail(1).find(top)
    }

    fn whole_output(&self) -> Option<Cow<'_, Value>> {
        let may_be_blocks = self.analysis.declared(&FieldPath::of(CONTENT)).is_some();
        if self.has_only_blocks() && !may_be_blocks && self.analysis.declares_a_structured_result()
        {
            return None;
        }
        let mut whole = Cow::Borrowed(self.output());
        for (name, _) in self.analysis.top_level() {
            let is_absent = whole
                .as_object()
                .is_some_and(|members| !members.contains_key(name));
            if is_absent && let Some(value) = default_if_absent(self.analysis, name) {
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
                    && self.result.outcome(&self.analysis.capability) == ERROR
            }
        }
    }

    pub fn result(&self) -> &'a ToolResult {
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

fn set_in(place: &mut Value, names: &[&str], value: Option<Value>) {
    let Some((name, inner)) = names.split_first() else {
        return *place = value.unwrap_or_default();
    };
    if place.is_null() && value.is_some() {
        *place = Map::new().into();
    }
    match (place.as_object_mut(), value) {
        (None, _) => {}
        (Some(members), None) if inner.is_empty() => _ = members.shift_remove(*name),
        (Some(members), None) if !members.contains_key(*name) => {}
        (Some(members), value) => set_in(members.entry(*name).or_insert(Value::Null), inner, value),
    }
}
