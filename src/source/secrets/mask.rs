//! Hides secrets in data, in calls, and in what a server says about its tools.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::judge::is_secret_argument;
use super::{MASK, Secrets, replace_spans};
use crate::capability::{Capability, Found, RecordedCall, ResultBody, ToolResult};
use crate::schema::mask_annotations;

impl Secrets {
    /// Masks secrets in every string, number and key, and says whether there were any. This is for
    /// data: it would change what a schema accepts.
    pub fn hide_in(&self, value: &mut Value) -> bool {
        match value {
            Value::String(text) => self.masked(text).map(|masked| *text = masked).is_some(),
            Value::Number(number) if self.occur_in(&number.to_string()) => {
                *value = MASK.into();
                true
            }
            Value::Array(items) => self.hide_in_each(items),
            Value::Object(members) => {
                self.hide_in_each(members.values_mut()) | self.hide_in_keys(members)
            }
            _ => false,
        }
    }

    fn hide_in_each<'a>(&self, values: impl IntoIterator<Item = &'a mut Value>) -> bool {
        let mut had_secrets = false;
        for value in values {
            had_secrets |= self.hide_in(value);
        }
        had_secrets
    }

    fn hide_in_keys(&self, members: &mut Map<String, Value>) -> bool {
        if !members.keys().any(|key| self.occur_in(key)) {
            return false;
        }
        let mut clashes = 0;
        for (key, member) in std::mem::take(members) {
            // Two secrets have the same mask, and neither member may overwrite the other.
            let masked = self.hide(&key);
            let mut unique = masked.clone();
            while members.contains_key(&unique) {
                clashes += 1;
                unique = format!("{masked} ({clashes})");
            }
            members.insert(unique, member);
        }
        true
    }

    /// None if the text has no secret.
    fn masked(&self, text: &str) -> Option<String> {
        let spans = self.spans(text);
        (!spans.is_empty()).then(|| replace_spans(text, spans, |_| MASK.to_owned()))
    }

    pub(super) fn occur_in(&self, text: &str) -> bool {
        !self.spans(text).is_empty()
    }

    /// An argument that is named as a secret is masked even if it is too short to search for.
    pub fn hide_in_arguments(&self, arguments: &mut Map<String, Value>) {
        for (name, value) in arguments {
            match value.as_str() {
                Some(text) if is_secret_argument(name, text) => *value = MASK.into(),
                _ => _ = self.hide_in(value),
            }
        }
    }

    /// Says whether the result had any secrets.
    pub fn hide_in_result(&self, result: &mut ToolResult) -> bool {
        let mut had_secrets = false;
        for page in &mut result.later_pages {
            had_secrets |= self.hide_in_result(page);
        }
        had_secrets
            | match result.body_mut() {
                ResultBody::Mcp {
                    content,
                    structured,
                    ..
                } => self.hide_in_each(content.iter_mut().chain(structured)),
                ResultBody::Wf { output, .. } => self.hide_in(output),
            }
    }

    /// A result may repeat a secret from its own arguments, so those are hidden too.
    pub fn hide_in_call(&self, call: &mut RecordedCall) {
        let given = [&call.arguments, &call.input].into_iter().flatten();
        let secrets = given.fold(self.clone(), |secrets, given| secrets.and_those_in(given));
        secrets.hide_in_result(Arc::make_mut(&mut call.result));
        for arguments in [&mut call.arguments, &mut call.input].into_iter().flatten() {
            secrets.hide_in_arguments(arguments);
        }
    }

    pub(in crate::source) fn hide_in_listing(&self, mut found: Found) -> Found {
        for problem in &mut found.problems {
            *problem = problem.clone().map(|text| self.hide(text));
        }
        let capabilities = found.capabilities.into_iter();
        found.capabilities = capabilities
            .map(|capability| self.hide_in_capability(capability))
            .collect();
        found
    }

    /// Names and constraints stay as they came, so that no secret decides whether a review drifts.
    /// A workspace's draft stays too, because a patch has to match what wf holds.
    pub(in crate::source) fn hide_in_capability(&self, mut capability: Capability) -> Capability {
        capability.description = self.hide(&capability.description);
        self.hide_in_each(capability.annotations.as_deref_mut());
        self.hide_in_schema(Arc::make_mut(&mut capability.input_schema));
        self.hide_in_schema(Arc::make_mut(&mut capability.output_schema));
        capability
    }

    /// As for a capability, but on an entry of `tools/list` that is passed on.
    pub fn hide_in_tool(&self, entry: &mut Value) {
        for (key, value) in entry.as_object_mut().into_iter().flatten() {
            match key.as_str() {
                "name" => {}
                "inputSchema" | "outputSchema" => self.hide_in_schema(value),
                _ => _ = self.hide_in(value),
            }
        }
    }

    /// For a list of resources or prompts. A client asks for one by its address or its name, so those stay.
    pub fn hide_in_lists(&self, result: &mut Value) {
        for (list, id) in [
            ("resources", "uri"),
            ("resourceTemplates", "uriTemplate"),
            ("prompts", "name"),
        ] {
            let entries = result
                .get_mut(list)
                .and_then(Value::as_array_mut)
                .into_iter()
                .flatten();
            let members = entries.filter_map(Value::as_object_mut).flatten();
            self.hide_in_each(
                members
                    .filter(|(key, _)| *key != id)
                    .map(|(_, value)| value),
            );
        }
    }

    fn hide_in_schema(&self, schema: &mut Value) {
        mask_annotations(schema, &|value| self.hide_in(value));
    }
}
