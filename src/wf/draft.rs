//! The part of wf's draft format that wrappers use.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;

use super::helpers::Helper;
use super::paths::{GraphPath, LocalPath};
use crate::capability::OK;
use crate::json::typed;
use crate::problem::{Result, problem};

pub type StepId = String;

/// The step that calls the capability, as wf's scaffold names it.
pub const CALL: &str = "call";
/// The scaffold's step that fails the run.
pub const TOOL_ERROR: &str = "tool_error";
/// Where a route leads to finish with the outcome `ok`.
pub const END: &str = "__end__";

fn end() -> StepId {
    END.to_owned()
}

fn ok() -> String {
    OK.to_owned()
}

fn only_ok() -> Vec<String> {
    vec![ok()]
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub name: String,
    pub input_schema: Arc<Value>,
    pub state_schema: Value,
    pub output_schema: Arc<Value>,
    #[serde(default = "only_ok")]
    pub outcomes: Vec<String>,
    #[serde(default)]
    pub output: Vec<Binding>,
    pub start: StepId,
    pub steps: IndexMap<StepId, Step>,
    #[serde(default)]
    pub routes: IndexMap<StepId, IndexMap<String, StepId>>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    When(When),
    Choose(Choose),
    Match(Match),
    End(End),
    Subgraph(Subgraph),
    #[serde(untagged)]
    Call(Call),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    #[serde(rename = "use")]
    pub capability: String,
    #[serde(default)]
    pub input: Vec<Binding>,
    #[serde(default)]
    pub output: Vec<Write>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub desc: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_seconds: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Subgraph {
    pub workflow: Artifact,
    #[serde(default)]
    pub input_schema: Arc<Value>,
    #[serde(default)]
    pub output_schema: Arc<Value>,
    #[serde(default = "only_ok")]
    pub outcomes: Vec<String>,
    #[serde(default)]
    pub input: Vec<Binding>,
    #[serde(default)]
    pub output: Vec<Write>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Artifact {
    pub artifact_id: String,
    pub version: u64,
}

/// Gives a call, or the run's output, one value.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub target: LocalPath,
    #[serde(flatten)]
    pub from: Operand,
}

/// Stores part of a call's output in the state.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Write {
    pub source: LocalPath,
    pub target: GraphPath,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Operand {
    Path(GraphPath),
    Value(Value),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Condition {
    Eq(Pair),
    Ne(Pair),
    Gt(Pair),
    Ge(Pair),
    Lt(Pair),
    Le(Pair),
    Exists { path: GraphPath },
    Not { arg: Box<Condition> },
    And { args: Vec<Condition> },
    Or { args: Vec<Condition> },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    pub left: Operand,
    pub right: Operand,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct When {
    #[serde(rename = "if")]
    pub test: Condition,
    pub then: StepId,
    #[serde(default = "end")]
    pub otherwise: StepId,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choose {
    pub clauses: Vec<Clause>,
    #[serde(default = "end")]
    pub default: StepId,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clause {
    #[serde(rename = "if")]
    pub test: Condition,
    pub then: StepId,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Match {
    pub value: GraphPath,
    pub cases: Vec<MatchCase>,
    #[serde(default = "end")]
    pub default: StepId,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MatchCase {
    pub equals: Value,
    pub then: StepId,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct End {
    #[serde(default = "ok")]
    pub outcome: String,
}

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let members = serde_json::Map::deserialize(source)?;
        let step = if members.contains_key("use") {
            typed(members.into()).map(Self::Call)
        } else {
            let is_single = members.len() == 1;
            match members.into_iter().next().filter(|_| is_single) {
                Some((kind, body)) => match kind.as_str() {
                    "when" => typed(body).map(Self::When),
                    "choose" => typed(body).map(Self::Choose),
                    "match" => typed(body).map(Self::Match),
                    "end" => typed(body).map(Self::End),
                    "subgraph" => typed(body).map(Self::Subgraph),
                    _ => Err(problem!("a dry run has no `{kind}` step")
                        .next("It runs use, when, choose, match, end and subgraph.")),
                },
                None => Err(problem!("a step must have exactly one kind")),
            }
        };
        step.map_err(de::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Operand {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let mut members = serde_json::Map::deserialize(source)?;
        let operand =
            match (
                members.shift_remove("path"),
                members.shift_remove("value"),
                members.keys().next(),
            ) {
                (Some(path), None, None) => typed(path).map(Self::Path),
                (None, Some(value), None) => Ok(Self::Value(value)),
                (.., Some(other)) => Err(problem!("a dry run has no `{other}` binding")
                    .next("It runs `path` and `value`.")),
                _ => Err(problem!("expected either `path` or `value`")),
            };
        operand.map_err(de::Error::custom)
    }
}

impl Binding {
    pub fn path(target: LocalPath, path: GraphPath) -> Self {
        Self {
            target,
            from: Operand::Path(path),
        }
    }

    pub fn value(target: &str, value: impl Into<Value>) -> Self {
        Self {
            target: LocalPath::of(target),
            from: Operand::Value(value.into()),
        }
    }
}

impl Condition {
    pub fn equals(path: &GraphPath, value: Value) -> Self {
        Self::Eq(Pair {
            left: Operand::Path(path.clone()),
            right: Operand::Value(value),
        })
    }

    pub fn absent(path: &GraphPath) -> Self {
        Self::Not {
            arg: Box::new(Self::Exists { path: path.clone() }),
        }
    }
}

impl Step {
    /// A deciding step's branches in order, and where it goes when none is taken.
    pub fn branches(&self) -> Option<(Vec<Clause>, &StepId)> {
        match self {
            Self::When(when) => Some((
                vec![Clause {
                    test: when.test.clone(),
                    then: when.then.clone(),
                }],
                &when.otherwise,
            )),
            Self::Choose(choose) => Some((choose.clauses.clone(), &choose.default)),
            Self::Match(by) => {
                // wf puts the cases in a dictionary, so of two equal values the later one's target counts.
                let target = |case: &MatchCase| {
                    by.cases
                        .iter()
                        .rfind(|other| crate::json::equal(&other.equals, &case.equals))
                        .unwrap_or(case)
                        .then
                        .clone()
                };
                let clauses = by.cases.iter().map(|case| Clause {
                    test: Condition::equals(&by.value, case.equals.clone()),
                    then: target(case),
                });
                Some((clauses.collect(), &by.default))
            }
            _ => None,
        }
    }

    /// The bindings of a call or a subgraph.
    pub fn bindings(&self) -> Option<(&[Binding], &[Write])> {
        match self {
            Self::Call(call) => Some((&call.input, &call.output)),
            Self::Subgraph(subgraph) => Some((&subgraph.input, &subgraph.output)),
            _ => None,
        }
    }
}

impl Draft {
    /// Reads a draft, bare or inside a workspace.
    pub fn from_json(value: Value) -> Result<Self> {
        let mut value = crate::capability::unwrap_rpc(value)?;
        if value.is_array() {
            return Err(problem!("this is a list, perhaps a patch, and not a draft")
                .next("Export with --format draft."));
        }
        typed(value.get_mut("draft").map(Value::take).unwrap_or(value))
    }

    /// The capabilities that it calls, other than helpers.
    pub fn called(&self) -> Vec<String> {
        let name = |step: &Step| match step {
            Step::Call(call) if Helper::of(step).is_none() => Some(call.capability.clone()),
            Step::Subgraph(Subgraph { workflow, .. }) => Some(format!(
                "workflow.{}.v{}",
                workflow.artifact_id, workflow.version
            )),
            _ => None,
        };
        self.steps.values().filter_map(name).collect()
    }

    /// The outcome of a run that gets to this step, if the step ends it.
    pub fn outcome_at(&self, id: &str) -> Option<&str> {
        match self.steps.get(id) {
            Some(Step::End(end)) => Some(&end.outcome),
            _ => (id == END).then_some(OK),
        }
    }

    /// The steps that can follow this one.
    pub fn successors(&self, id: &str) -> Vec<StepId> {
        match self.steps.get(id).and_then(Step::branches) {
            Some((clauses, default)) => clauses
                .into_iter()
                .map(|clause| clause.then)
                .chain([default.clone()])
                .collect(),
            None => self
                .routes
                .get(id)
                .into_iter()
                .flat_map(|routes| routes.values().cloned())
                .collect(),
        }
    }
}
