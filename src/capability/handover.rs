//! What wf makes of a reply before any wrapper sees it.

use json_patch::jsonptr::PointerBuf;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{CONTENT, Capability, ERROR, OK, Reply};
use crate::schema::{FieldPath, Fields, JsonType, Misfit, required, validate};

/// What is to blame for a failed run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Wrapper,
    Sample,
    WfLimit,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure {
    pub cause: Cause,
    pub message: String,
}

impl Cause {
    pub fn fail(self, message: impl Into<String>) -> Failure {
        Failure {
            cause: self,
            message: message.into(),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Wrapper => "the wrapper",
            Self::Sample => "the sample",
            Self::WfLimit => "a wf limit",
        }
    }
}

impl Capability {
    /// The outcome and output of the call step, or why the run fails there. `fields` are the output's.
    pub fn hand_over(&self, fields: &Fields, reply: &Reply) -> Result<(String, Value), Failure> {
        let mut is_checked = false;
        let (outcome, mut output) = match reply {
            Reply::Wf { output, .. } if self.hides_outcome(reply) => {
                (self.main_outcome(), output.clone())
            }
            Reply::Wf { outcome, output } => (outcome.as_str(), output.clone()),
            Reply::Mcp {
                content,
                structured,
                is_error,
            } => {
                if !is_error && self.is_mcp() {
                    is_checked = self.check_success(fields, structured.as_ref())?;
                }
                let output = structured.clone().unwrap_or_else(
                    || json!({CONTENT: content.iter().map(as_wf_writes).collect::<Value>()}),
                );
                (
                    if *is_error {
                        ERROR
                    } else if self.is_mcp() {
                        OK
                    } else {
                        self.main_outcome()
                    },
                    output,
                )
            }
        };
        if !self.call_outcomes().contains(&outcome) {
            let declared = self.call_outcomes().join(", ");
            return Err(Cause::Sample.fail(format!(
                "{} has no outcome {outcome}; it has {declared}",
                self.name
            )));
        }
        let Value::Object(members) = &mut output else {
            return Err(Cause::WfLimit.fail("wf takes only an object as structured content"));
        };
        if self.returns_raw_content() && !members.contains_key(CONTENT) {
            return Err(Cause::WfLimit.fail(
                "wf fails a run when a tool without an output schema sends structured content",
            ));
        }
        let is_error = outcome == ERROR && self.is_mcp();
        let filled = self.fill_in(members).map_err(|missing| match is_error {
            true => Cause::WfLimit.fail(format!(
                "wf demands the required field {missing} even of an error result"
            )),
            false => Cause::Sample.fail(format!("the result lacks the required field {missing}")),
        })?;
        if is_checked && filled.is_empty() {
            return Ok((outcome.to_owned(), output));
        }
        validate(&self.output_schema, &output).map_err(|misfit| {
            match filled
                .iter()
                .find(|name| misfit.at == PointerBuf::from_tokens([**name]))
            {
                Some(name) => Cause::WfLimit.fail(format!(
                    "{name} is absent, and what wf fills in does not fit its schema: {}",
                    misfit.cause
                )),
                None if is_error => Cause::WfLimit.fail(format!(
                    "wf checks even an error result against the output schema: {misfit}"
                )),
                None => unfit(fields, &output, &misfit),
            }
        })?;
        Ok((outcome.to_owned(), output))
    }

    /// Whether this is a saved wrapper's reply in which wf put the run's status in place of the outcome.
    pub fn hides_outcome(&self, reply: &Reply) -> bool {
        matches!(reply, Reply::Wf { outcome, .. } if outcome == "completed" && self.is_saved_wrapper() && !self.outcomes.contains(outcome))
    }

    /// The check that wf's MCP client makes of a result that is no error. True if it validated the value.
    fn check_success(&self, fields: &Fields, structured: Option<&Value>) -> Result<bool, Failure> {
        match structured {
            _ if self.returns_raw_content() => Ok(false),
            Some(value) => validate(&self.output_schema, value)
                .map(|()| true)
                .map_err(|misfit| unfit(fields, value, &misfit)),
            None if self.projected => Ok(false),
            None => Err(Cause::Sample.fail(
                "the tool declares an output schema, but this result has no structuredContent",
            )),
        }
    }

    /// Gives each absent top-level field its default or null. Returns their names, or a required one that has no default.
    fn fill_in(&self, members: &mut Map<String, Value>) -> Result<Vec<&str>, &str> {
        let declared = self.output_schema["properties"]
            .as_object()
            .filter(|_| !self.is_saved_wrapper());
        let needed: std::collections::HashSet<&str> = required(&self.output_schema).collect();
        let mut filled = Vec::new();
        for (name, schema) in declared.into_iter().flatten() {
            if !members.contains_key(name) {
                if schema.get("default").is_none() && needed.contains(name.as_str()) {
                    return Err(name);
                }
                members.insert(name.clone(), schema["default"].clone());
                filled.push(name.as_str());
            }
        }
        Ok(filled)
    }
}

/// Blames the sample, unless it holds a null that only OpenAPI's `nullable` allows.
fn unfit(fields: &Fields, value: &Value, misfit: &Misfit) -> Failure {
    let path = misfit
        .at
        .tokens()
        .fold(FieldPath::root(), |path, step| path.child(&step.decoded()));
    let takes_null = fields
        .get(&path)
        .is_some_and(|field| field.node.types.has(JsonType::Null));
    if takes_null && path.find(value).is_some_and(Value::is_null) {
        return Cause::WfLimit.fail(format!(
            "{path} is null, and wf ignores OpenAPI's `nullable`"
        ));
    }
    Cause::Sample.fail(format!(
        "the result does not fit the tool's output schema: {misfit}"
    ))
}

/// A content block as wf passes it on: with each optional member that MCP defines, null if unset.
fn as_wf_writes(block: &Value) -> Value {
    fn pad(object: Option<&mut Value>, keys: &[&str]) {
        if let Some(Value::Object(members)) = object {
            keys.iter()
                .for_each(|key| _ = members.entry(*key).or_insert(Value::Null));
        }
    }
    let mut block = block.clone();
    if block["type"] == "resource_link" {
        pad(
            Some(&mut block),
            &["title", "description", "mimeType", "size", "icons"],
        );
    }
    pad(block.get_mut("resource"), &["mimeType", "_meta"]);
    pad(block.get_mut("annotations"), &["audience", "priority"]);
    pad(Some(&mut block), &["annotations", "_meta"]);
    block
}
