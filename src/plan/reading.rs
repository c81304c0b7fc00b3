//! A reply as rules and outputs see it.

use std::borrow::Cow;

use serde_json::{Value, json};

use crate::capability::{CONTENT, ERROR, Reply};
use crate::hints::Subject;
use crate::review::stand_in;
use crate::schema::FieldPath;

pub struct Reading<'a> {
    subject: &'a Subject,
    /// The structured result, or else the content blocks under `content`.
    output: Cow<'a, Value>,
    /// An error that came without the structured result that the tool declares.
    lacks_result: bool,
}

impl<'a> Reading<'a> {
    pub fn new(subject: &'a Subject, reply: &'a Reply) -> Self {
        let output = match reply.structured() {
            Some(structured) => Cow::Borrowed(structured),
            None => Cow::Owned(json!({CONTENT: reply.blocks()})),
        };
        let capability = &subject.capability;
        let is_structured = matches!(
            reply,
            Reply::Mcp {
                structured: Some(_),
                ..
            }
        );
        let has_blocks_undeclared = !is_structured
            && output.get(CONTENT).is_some()
            && subject.declared(&FieldPath::of(CONTENT)).is_none()
            && capability.kind.may_be_mcp()
            && !capability.projected;
        Self {
            subject,
            output,
            lacks_result: reply.outcome(capability) == ERROR && has_blocks_undeclared,
        }
    }

    /// The value at the path, unless it is absent.
    pub fn get(&self, path: &FieldPath) -> Option<Cow<'_, Value>> {
        let Some(first) = path.first() else {
            return self.whole();
        };
        let top = match self.output.as_object()?.get(first) {
            Some(sent) => sent,
            None => stand_in(self.subject, first)?,
        };
        path.tail(1).find(top).map(Cow::Borrowed)
    }

    fn whole(&self) -> Option<Cow<'_, Value>> {
        if self.lacks_result {
            return None;
        }
        let mut whole = Cow::Borrowed(&*self.output);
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
}
