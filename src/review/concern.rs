//! Names one decision of a review, so that drift and warnings can stand beside it.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::schema::FieldPath;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Concern {
    Call,
    Parse,
    Pages,
    Rule(FieldPath),
    Output(FieldPath),
    Input(String),
    OnError,
}

impl Display for Concern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Call => f.write_str("the call"),
            Self::Parse => f.write_str("parsing"),
            Self::Pages => f.write_str("fetching all pages"),
            Self::Rule(path) => write!(f, "the rule on {}", path.source()),
            Self::Output(path) => write!(f, "keeping {}", path.source()),
            Self::Input(name) => write!(f, "the input `{name}`"),
            Self::OnError => f.write_str("on_error"),
        }
    }
}
