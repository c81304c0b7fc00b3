//! The kinds of step that wrappers use.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Map, Value};

use super::{Binding, Condition, END, StepId, Write, only_ok};
use crate::capability::{ArtifactVersion, OK};
use crate::json::{ValueKey, typed};
use crate::problem::{Result, problem};
use crate::wf::paths::GraphPath;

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
    pub workflow: ArtifactVersion,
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

fn end() -> StepId {
    END.to_owned()
}

fn ok() -> String {
    OK.to_owned()
}

/// A deciding step of any kind: its clauses in order, and where it goes when none holds.
pub struct Branches<'a> {
    pub clauses: Vec<Clause>,
    pub default: &'a StepId,
}

/// Read by hand, so that a kind of step that a dry run lacks is refused by name.
impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        read_step(Map::deserialize(source)?).map_err(de::Error::custom)
    }
}

fn read_step(members: Map<String, Value>) -> Result<Step> {
    if members.contains_key("use") {
        return typed(members.into()).map(Step::Call);
    }
    let mut members = members.into_iter();
    let (Some((kind, body)), None) = (members.next(), members.next()) else {
        return Err(problem!("a step must have exactly one kind"));
    };
    match kind.as_str() {
        "when" => typed(body).map(Step::When),
        "choose" => typed(body).map(Step::Choose),
        "match" => typed(body).map(Step::Match),
        "end" => typed(body).map(Step::End),
        "subgraph" => typed(body).map(Step::Subgraph),
        _ => Err(problem!("a dry run has no `{kind}` step")
            .next("It runs use, when, choose, match, end and subgraph.")),
    }
}

impl Step {
    pub fn is_deciding(&self) -> bool {
        matches!(self, Self::When(_) | Self::Choose(_) | Self::Match(_))
    }

    pub fn branches(&self) -> Option<Branches<'_>> {
        let (clauses, default) = match self {
            Self::When(when) => {
                let only = Clause {
                    test: when.test.clone(),
                    then: when.then.clone(),
                };
                (vec![only], &when.otherwise)
            }
            Self::Choose(choose) => (choose.clauses.clone(), &choose.default),
            Self::Match(by_value) => (by_value.clauses(), &by_value.default),
            Self::Call(_) | Self::Subgraph(_) | Self::End(_) => return None,
        };
        Some(Branches { clauses, default })
    }

    /// What a call or a subgraph is given.
    pub fn inputs(&self) -> &[Binding] {
        match self {
            Self::Call(call) => &call.input,
            Self::Subgraph(subgraph) => &subgraph.input,
            _ => &[],
        }
    }

    /// What a call or a subgraph stores.
    pub fn writes(&self) -> &[Write] {
        match self {
            Self::Call(call) => &call.output,
            Self::Subgraph(subgraph) => &subgraph.output,
            _ => &[],
        }
    }
}

impl Match {
    fn clauses(&self) -> Vec<Clause> {
        // wf puts the cases in a dictionary, so of two equal values the later one's target counts.
        let mut targets = HashMap::new();
        for case in &self.cases {
            targets.insert(ValueKey(&case.equals), &case.then);
        }
        let clause = |case: &MatchCase| {
            let target = targets.get(&ValueKey(&case.equals)).copied();
            Clause {
                test: Condition::equals(&self.value, case.equals.clone()),
                then: target.unwrap_or(&case.then).clone(),
            }
        };
        self.cases.iter().map(clause).collect()
    }
}

impl MatchCase {
    /// wf's `match` takes no list or object as a case.
    pub fn is_scalar(&self) -> bool {
        !self.equals.is_array() && !self.equals.is_object()
    }
}
