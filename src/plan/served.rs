//! A wrapper as an MCP tool: what a client is told about it. Every [`Answer`](super::Answer) fits.

use std::sync::Arc;

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::{Value, json};

use super::Plan;
use super::steps::object_schema;
use crate::capability::ERROR;
use crate::review::Review;
use crate::schema::for_clients;

/// The tool's own description may still tell a model to go from page to page.
const PAGES_SENTENCE: &str = r#" One call fetches all pages. Only if the answer has "next", call again with those arguments added."#;

/// The longest name that every client takes.
const LONGEST_NAME: usize = 64;
/// Claude Code reads this many characters of a description.
const DESCRIPTION_READ: usize = 2048;

/// It is written as an entry of `tools/list`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ServedTool {
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    pub input_schema: Arc<Value>,
    /// Null for a tool that is passed on, and declares none.
    #[serde(skip_serializing_if = "is_unsaid")]
    pub output_schema: Arc<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub annotations: Option<Box<Value>>,
}

fn is_unsaid(schema: &Value) -> bool {
    schema.is_null()
}

/// The name with `_` for each character that some client refuses, and cut to length.
pub fn served_name(wanted: &str) -> String {
    let allowed = |c: char| {
        if c.is_ascii_alphanumeric() || c == '-' {
            c
        } else {
            '_'
        }
    };
    wanted.chars().map(allowed).take(LONGEST_NAME).collect()
}

/// The name that clients know its wrapper by, as far as the review alone tells.
pub fn served_name_of(review: &Review) -> String {
    served_name(review.name.as_deref().unwrap_or(review.own_name()))
}

/// Such as `"a", "b" or "c"`.
fn one_of(names: &[&str]) -> String {
    let quoted: Vec<String> = names.iter().map(|name| format!("\"{name}\"")).collect();
    match quoted.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => quoted.concat(),
    }
}

/// A client refuses a whole list over one hint of the wrong type.
fn known_annotations(given: &Value) -> Box<Value> {
    let is_known = |(name, value): &(&String, &Value)| match name.as_str() {
        "title" => value.is_string(),
        "readOnlyHint" | "destructiveHint" | "idempotentHint" | "openWorldHint" => {
            value.is_boolean()
        }
        _ => false,
    };
    let known = given.as_object().into_iter().flatten().filter(is_known);
    Box::new(
        known
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect(),
    )
}

impl Plan {
    pub fn served_name(&self) -> String {
        let own = self.analysis.capability.tool_name().own;
        served_name(self.name.as_deref().unwrap_or(own))
    }

    pub fn served_tool(&self) -> ServedTool {
        let tool = &self.analysis.capability;
        let (input_schema, output_schema) = match self.kind.is_passed_on() {
            true if tool.returns_raw_content() => (self.inputs.schema.clone(), Arc::default()),
            true => (self.inputs.schema.clone(), tool.output_schema.clone()),
            false => (
                for_clients(&self.inputs.schema).into(),
                self.answer_schema().into(),
            ),
        };
        ServedTool {
            name: self.served_name(),
            description: self.served_description(),
            input_schema,
            output_schema,
            annotations: self.annotations.as_deref().map(known_annotations),
        }
    }

    fn served_description(&self) -> String {
        if !self.describes_outcomes {
            return self.description.clone();
        }
        let (own, outcomes) = (self.description.trim_end(), self.outcomes_sentence());
        let in_order = format!("{own}\n\n{outcomes}");
        match own {
            "" => outcomes,
            _ if in_order.encode_utf16().count() > DESCRIPTION_READ => {
                format!("{outcomes}\n\n{own}")
            }
            _ => in_order,
        }
    }

    /// For the description, since no client shows a model the output schema.
    pub fn outcomes_sentence(&self) -> String {
        let named = self.served_outcomes().into_iter();
        let (failures, successes): (Vec<_>, Vec<_>) =
            named.partition(|outcome| self.is_failure(outcome));
        let failures = one_of(&failures);
        let of_pages = if self.pages.is_some() {
            PAGES_SENTENCE
        } else {
            ""
        };
        if successes.is_empty() {
            return format!("The outcome is {failures}.{of_pages}");
        }
        let successes = one_of(&successes);
        format!("The outcome is {successes}; if the call fails, it is {failures}.{of_pages}")
    }

    /// wf fills in null for a member that is absent, so the optional ones allow it.
    fn answer_schema(&self) -> Value {
        let mut schema = json!({
            "type": "object",
            "properties": {
                "outcome": {"type": "string", "enum": self.served_outcomes()},
                "output": object_schema(&self.output_plans()),
                "message": {"type": ["string", "null"], "description": "Why it failed."},
                "omitted": {
                    "type": ["object", "null"],
                    "description": "How many items were left out of each list.",
                    "additionalProperties": {"type": "integer"},
                },
            },
            "required": ["outcome", "output"],
        });
        if self.may_have_notes() {
            schema["properties"]["notes"] = json!({
                "type": ["array", "null"],
                "description": "What else the tool said, and what is missing from the output.",
                "items": {"type": "string"},
            });
        }
        if self.pages.is_some() {
            let about = "If it is there, the list goes on. Call again with these arguments added.";
            schema["properties"]["next"] =
                json!({"type": ["object", "null"], "description": about});
        }
        schema
    }

    /// The usual outcome comes first. A result need not fit the tool's schema, so an arm counts
    /// even where that schema rules it out.
    fn served_outcomes(&self) -> IndexSet<&str> {
        let mut outcomes = IndexSet::new();
        let mut reaches_default = true;
        for rule in &self.rules {
            outcomes.extend(rule.arms().filter_map(|arm| rule.outcome(arm)));
            reaches_default &= rule.arms().any(|arm| rule.outcome(arm).is_none());
        }
        outcomes.extend(reaches_default.then_some(self.default_outcome.as_str()));
        outcomes.extend(self.error_cases.iter().map(|case| case.outcome.as_str()));
        outcomes.extend(self.on_error.outcome());
        outcomes.insert(ERROR);
        outcomes.sort_by_key(|outcome| *outcome != self.usual_outcome);
        outcomes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hints::ToolAnalysis;
    use crate::review::testing::served_review;

    #[test]
    fn a_sentence_names_the_successes_and_then_the_failures() {
        let tool = crate::capability::read_one(json!({"name": "t", "inputSchema": {}})).unwrap();
        let analysis = ToolAnalysis::new(tool, &[].into()).unwrap();
        let cases =
            json!([{"equals": "", "outcome": "none"}, {"equals": "no", "outcome": "failure"}]);
        let review = served_review(json!({"rules": [{"source": "text", "cases": cases}]}));
        assert_eq!(
            Plan::new(&review, &analysis).outcomes_sentence(),
            r#"The outcome is "ok" or "none"; if the call fails, it is "failure" or "error"."#
        );
    }
}
