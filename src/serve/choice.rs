//! What the person has chosen to offer, and in which form.

use std::str::FromStr;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::capability::answers_to;
use crate::hints::ControlNames;
use crate::plan::AnswerForm;
use crate::problem::Problem;

/// Which of the server's tools are offered, and how reviews are matched to them.
#[derive(Clone)]
pub struct ToolChoice {
    /// Whether the tools that have no review are offered as they are.
    pub passes_through: bool,
    /// These are left out of that.
    pub hidden: Vec<NamePattern>,
    pub only: Option<String>,
    pub form: ResultForm,
    pub source_id: Option<String>,
    pub control_names: ControlNames,
}

/// What is passed on beside tools.
#[derive(Debug, Clone, Copy, Default)]
pub struct Passed {
    pub resources: bool,
    pub prompts: bool,
    pub instructions: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResultForm {
    /// It holds only for wrappers. A tool that is passed on has results, and no answers.
    pub answers: AnswerForm,
    /// False for a client such as Codex, which drops the blocks of a result that has `structuredContent`.
    pub allows_structured: bool,
}

/// A name in which `*` stands for any text, and `?` for one character.
#[derive(Debug, Clone)]
pub struct NamePattern {
    pub written: String,
    regex: Regex,
}

impl FromStr for NamePattern {
    type Err = Problem;

    fn from_str(written: &str) -> Result<Self, Problem> {
        let escaped = written.chars().map(|c| match c {
            '*' => ".*".to_owned(),
            '?' => ".".to_owned(),
            _ => regex::escape(&c.to_string()),
        });
        let regex = Regex::new(&format!("(?s)^{}$", String::from_iter(escaped)));
        Ok(Self {
            written: written.to_owned(),
            regex: regex.map_err(Problem::from_error)?,
        })
    }
}

impl NamePattern {
    pub fn matches(&self, name: &str) -> bool {
        self.regex.is_match(name)
    }
}

impl ToolChoice {
    /// `name` may have a source id in front, and so may the name that was asked for.
    pub(super) fn includes(&self, name: &str) -> bool {
        self.only
            .as_deref()
            .is_none_or(|only| answers_to(name, only) || answers_to(only, name))
    }

    pub(super) fn hides(&self, name: &str) -> bool {
        self.hidden.iter().any(|pattern| pattern.matches(name))
    }
}
