//! How a draft reads and writes values: bindings and conditions.

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Map, Value};

use crate::json::typed;
use crate::problem::{Result, problem};
use crate::wf::paths::{GraphPath, LocalPath};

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
    Eq(Operands),
    Ne(Operands),
    Gt(Operands),
    Ge(Operands),
    Lt(Operands),
    Le(Operands),
    Exists { path: GraphPath },
    Not { arg: Box<Condition> },
    And { args: Vec<Condition> },
    Or { args: Vec<Condition> },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Operands {
    pub left: Operand,
    pub right: Operand,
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
        Self::Eq(Operands {
            left: Operand::Path(path.clone()),
            right: Operand::Value(value),
        })
    }

    pub fn absent(path: &GraphPath) -> Self {
        Self::Not {
            arg: Box::new(Self::exists(path)),
        }
    }

    /// Null exists.
    pub fn exists(path: &GraphPath) -> Self {
        Self::Exists { path: path.clone() }
    }
}

/// Read by hand, so that a kind of binding that a dry run lacks is refused by name.
impl<'de> Deserialize<'de> for Operand {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        read_operand(Map::deserialize(source)?).map_err(de::Error::custom)
    }
}

fn read_operand(mut members: Map<String, Value>) -> Result<Operand> {
    let path = members.shift_remove("path");
    let value = members.shift_remove("value");
    if let Some(other) = members.keys().next() {
        return Err(
            problem!("a dry run has no `{other}` binding").next("It runs `path` and `value`.")
        );
    }
    match (path, value) {
        (Some(path), None) => typed(path).map(Operand::Path),
        (None, Some(value)) => Ok(Operand::Value(value)),
        _ => Err(problem!("expected either `path` or `value`")),
    }
}
