//! A reply as rules and outputs see it.

use std::borrow::Cow;
use std::cell::OnceCell;

use serde_json::{Value, json};

use super::{Arm, Parse, Rule, stand_in};
use crate::capability::{CONTENT, ERROR, Reply, joined_text};
use crate::hints::Subject;
use crate::hints::evidence::looks_like_failure;
use crate::schema::{FieldPath, Start};

/// Each part is worked out when it is first asked for, since most wrappers read only one.
pub struct Reading<'a> {
    subject: &'a Subject,
    parse: Option<&'a Parse>,
    reply: &'a Reply,
    output: OnceCell<Cow<'a, Value>>,
    text: OnceCell<Option<Value>>,
    parsed: OnceCell<Option<Value>>,
}

impl<'a> Reading<'a> {
    pub fn new(subject: &'a Subject, parse: Option<&'a Parse>, reply: &'a Reply) -> Self {
        Self {
            subject,
            parse,
            reply,
            output: OnceCell::new(),
            text: OnceCell::new(),
            parsed: OnceCell::new(),
        }
    }

    /// The value at the path, unless it is absent.
    pub fn get(&self, path: &FieldPath) -> Option<Cow<'_, Value>> {
        let found = match path.start() {
            Start::Output if path.is_root() => return self.whole_output(),
            Start::Output => self.output_field(path),
            Start::Text => path.find(self.text()?),
            Start::Parsed => path.find(self.parsed()?),
            Start::Item => None,
        };
        found.map(Cow::Borrowed)
    }

    /// The arm of the rule that the reply takes, if it gets that far.
    pub fn arm_in(&self, rule: &Rule) -> Arm {
        rule.arm_for(self.get(&rule.source).as_deref())
    }

    /// Whether the reply says that the call failed, whatever the rules make of it.
    pub fn looks_like_failure(&self) -> bool {
        looks_like_failure(self.reply, self.parsed())
    }

    fn text(&self) -> Option<&Value> {
        let join = || joined_text(self.reply.blocks()).map(Value::from);
        self.text.get_or_init(join).as_ref()
    }

    fn parsed(&self) -> Option<&Value> {
        let parse = self.parse?;
        let read = || {
            let source = match parse.source.start() {
                Start::Text => self.text(),
                Start::Output => self.output_field(&parse.source),
                Start::Parsed | Start::Item => None,
            };
            parse.format.parse(source?.as_str()?)
        };
        self.parsed.get_or_init(read).as_ref()
    }

    /// The structured result, or else the content blocks under `content`. A tool without a schema
    /// has both.
    fn output(&self) -> &Value {
        self.output.get_or_init(|| {
            let blocks = || json!({CONTENT: self.reply.blocks()});
            let Some(structured) = self.reply.structured() else {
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
        if self.lacks_result() {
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

    /// Whether only content blocks came, in place of the structured result that the tool declares.
    fn lacks_result(&self) -> bool {
        let capability = &self.subject.capability;
        let has_only_blocks = match self.reply {
            Reply::Mcp { structured, .. } => structured.is_none(),
            Reply::Wf { output, .. } => {
                output.get(CONTENT).is_some() && self.reply.outcome(capability) == ERROR
            }
        };
        has_only_blocks
            && self.subject.declared(&FieldPath::of(CONTENT)).is_none()
            && capability.kind.may_be_mcp()
            && !capability.projected
    }
}
