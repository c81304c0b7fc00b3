//! What wf makes of a result before any wrapper sees it.

use std::collections::HashSet;

use json_patch::jsonptr::Token;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::capability::{CONTENT, Capability, ERROR, ResultBody, ToolResult};
use crate::hints::ToolAnalysis;
use crate::schema::{Field, FieldPath, JsonType, Misfit, required, validate};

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

/// How a call, or a whole run, ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WfAnswer {
    pub outcome: String,
    pub output: Value,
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

/// The outcome and output of the call step, or why the run fails there.
pub fn hand_over(analysis: &ToolAnalysis, result: &ToolResult) -> Result<WfAnswer, Failure> {
    let handover = Handover::new(analysis, result);
    handover.check_outcome()?;
    let is_checked = handover.check_as_mcp_client()?;
    let mut output = unfilled_output(result);
    let filled = handover.fill_in(&mut output)?;
    // Checking a large result is the costly part, so an unchanged one is not checked twice.
    if !is_checked || !filled.is_empty() {
        validate(&analysis.capability.output_schema, &output)
            .map_err(|misfit| handover.blame_after_filling(&output, &filled, &misfit))?;
    }
    Ok(WfAnswer {
        outcome: handover.outcome.to_owned(),
        output,
    })
}

/// Whether an error that carries only text gets as far as the wrapper's routes.
pub fn survives_text_error(analysis: &ToolAnalysis) -> bool {
    hand_over(analysis, &ToolResult::error_text("error")).is_ok()
}

struct Handover<'a> {
    analysis: &'a ToolAnalysis,
    capability: &'a Capability,
    result: &'a ToolResult,
    outcome: &'a str,
    /// Whether the result came through wf's MCP client.
    is_mcp: bool,
}

impl<'a> Handover<'a> {
    fn new(analysis: &'a ToolAnalysis, result: &'a ToolResult) -> Self {
        let capability = &*analysis.capability;
        // Where nothing says what answers for a node, the shape of its result does.
        let looks_like_mcp =
            matches!(result.body(), ResultBody::Mcp { .. }) && capability.can_error();
        Self {
            analysis,
            capability,
            result,
            outcome: result.outcome(capability),
            is_mcp: capability.kind.is_mcp() || capability.kind.may_be_mcp() && looks_like_mcp,
        }
    }

    fn is_mcp_error(&self) -> bool {
        self.is_mcp && self.outcome == ERROR
    }

    fn check_outcome(&self) -> Result<(), Failure> {
        let declared = self.capability.call_outcomes();
        if declared.contains(&self.outcome) {
            return Ok(());
        }
        Err(Cause::Sample.fail(format!(
            "{} has no outcome {}; it has {}",
            self.capability.name,
            self.outcome,
            declared.join(", ")
        )))
    }

    /// The check that wf's MCP client makes of a result that is no error. True if it validated the value.
    fn check_as_mcp_client(&self) -> Result<bool, Failure> {
        let ResultBody::Mcp {
            structured,
            is_error: false,
            ..
        } = self.result.body()
        else {
            return Ok(false);
        };
        if !self.is_mcp || self.capability.returns_raw_content() {
            return Ok(false);
        }
        match structured {
            Some(value) => match validate(&self.capability.output_schema, value) {
                Ok(()) => Ok(true),
                Err(misfit) => Err(self.blame(value, &misfit)),
            },
            // A projection does not say whether the tool itself declares a schema.
            None if self.capability.projected => Ok(false),
            None => Err(Cause::Sample.fail(
                "the tool declares an output schema, but this result has no structuredContent",
            )),
        }
    }

    /// Gives each absent top-level field its default or null, and returns their names.
    fn fill_in(&self, output: &mut Value) -> Result<Vec<&'a str>, Failure> {
        let members = self.members_of(output)?;
        let mut filled = Vec::new();
        if self.capability.is_saved_wrapper() {
            return Ok(filled);
        }
        let schema = &self.capability.output_schema;
        let needed: HashSet<&str> = required(schema).collect();
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            if members.contains_key(name) {
                continue;
            }
            if field.get("default").is_none() && needed.contains(name.as_str()) {
                return Err(self.blame_for_lacking(name));
            }
            members.insert(name.clone(), field["default"].clone());
            filled.push(name.as_str());
        }
        Ok(filled)
    }

    fn members_of<'v>(&self, output: &'v mut Value) -> Result<&'v mut Map<String, Value>, Failure> {
        let Value::Object(members) = output else {
            return Err(Cause::WfLimit.fail("wf takes only an object as structured content"));
        };
        if self.capability.returns_raw_content() && !members.contains_key(CONTENT) {
            return Err(Cause::WfLimit.fail(
                "wf fails a run when a tool without an output schema sends structured content",
            ));
        }
        Ok(members)
    }

    fn blame_for_lacking(&self, name: &str) -> Failure {
        if self.is_mcp_error() {
            Cause::WfLimit.fail(format!(
                "wf demands the required field {name} even of an error result"
            ))
        } else {
            Cause::Sample.fail(format!("the result lacks the required field {name}"))
        }
    }

    fn blame_after_filling(&self, output: &Value, filled: &[&str], misfit: &Misfit) -> Failure {
        let path = path_of(misfit);
        if let Some(name) = filled.iter().find(|name| path == FieldPath::of(name)) {
            return Cause::WfLimit.fail(format!(
                "{name} is absent, and what wf fills in does not fit its schema: {}",
                misfit.cause
            ));
        }
        if self.is_mcp_error() {
            return Cause::WfLimit.fail(format!(
                "wf checks even an error result against the output schema: {misfit}"
            ));
        }
        self.blame(output, misfit)
    }

    /// Blames the sample, unless the schema is at fault or it holds a null that only `nullable` allows.
    fn blame(&self, output: &Value, misfit: &Misfit) -> Failure {
        if misfit.is_the_schemas_fault {
            return Cause::WfLimit.fail(format!("wf cannot check this result: {misfit}"));
        }
        let path = path_of(misfit);
        let step_into =
            |field: Field<'a>, step: Token| field.member(&step.decoded()).or(field.items());
        let field = misfit
            .at
            .tokens()
            .try_fold(self.analysis.outputs.root(), step_into);
        let takes_null = field.is_some_and(|field| field.node.types.has(JsonType::Null));
        if takes_null && misfit.at.resolve(output).is_ok_and(Value::is_null) {
            return Cause::WfLimit.fail(format!(
                "{path} is null, and wf ignores OpenAPI's `nullable`"
            ));
        }
        Cause::Sample.fail(format!(
            "the result does not fit the tool's output schema: {misfit}"
        ))
    }
}

fn path_of(misfit: &Misfit) -> FieldPath {
    let names = misfit.at.tokens();
    names.fold(FieldPath::root(), |path, name| path.child(&name.decoded()))
}

fn unfilled_output(result: &ToolResult) -> Value {
    match result.structured() {
        Some(structured) => structured.clone(),
        None => json!({CONTENT: result.blocks().iter().map(padded).collect::<Value>()}),
    }
}

/// A content block as wf passes it on: with each optional member that MCP defines, null if unset.
fn padded(block: &Value) -> Value {
    let mut block = block.clone();
    if block["type"] == "resource_link" {
        pad(
            &mut block,
            &["title", "description", "mimeType", "size", "icons"],
        );
    }
    if let Some(resource) = block.get_mut("resource") {
        pad(resource, &["mimeType", "_meta"]);
    }
    if let Some(annotations) = block.get_mut("annotations") {
        pad(annotations, &["audience", "priority"]);
    }
    pad(&mut block, &["annotations", "_meta"]);
    block
}

fn pad(object: &mut Value, keys: &[&str]) {
    if let Value::Object(members) = object {
        for key in keys {
            members.entry(*key).or_insert(Value::Null);
        }
    }
}
