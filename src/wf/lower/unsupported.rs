//! What a plan can mean and a wf draft cannot say.

use std::fmt::{self, Display};

use crate::capability::CONTENT;
use crate::hints::ToolAnalysis;
use crate::matching::Test;
use crate::plan::{OutputPlan, Plan};
use crate::problem::Problem;
use crate::review::{OnError, Rule};
use crate::schema::{FieldPath, JsonType, Start, Types};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unsupported {
    /// Retries or a timeout on a saved wrapper.
    RepeatedSubgraph,
    Parsing,
    /// A test of a part of a string, in the rule on this field.
    TextSearch(FieldPath),
    ErrorCases,
    InputDefault,
    BuiltArgument,
    Pages,
    /// A jq expression in a rule or an output.
    Jq,
    /// A comparison of a field that may not be a number.
    LooseComparison(FieldPath),
    /// `each` or `limit` on this field.
    TrimmedList(FieldPath),
    /// The text of a tool that has an output schema.
    TextBesideStructure,
    /// A structured member of a tool that has no output schema.
    StructureBesideText(FieldPath),
}

/// The first thing in the plan that wf cannot say. It is much cheaper than lowering.
pub fn unsupported(plan: &Plan) -> Option<Unsupported> {
    let analysis = &plan.analysis;
    let repeats = plan.retry.is_some() || plan.timeout_seconds.is_some();
    if repeats && analysis.capability.is_saved_wrapper() {
        return Some(Unsupported::RepeatedSubgraph);
    }
    if plan.parse.is_some() {
        return Some(Unsupported::Parsing);
    }
    if !plan.error_cases.is_empty() {
        return Some(Unsupported::ErrorCases);
    }
    match &plan.inputs.mapping {
        Some(mapping) if !mapping.built.is_empty() => return Some(Unsupported::BuiltArgument),
        Some(mapping) if !mapping.defaults.is_empty() => return Some(Unsupported::InputDefault),
        _ => {}
    }
    if plan.pages.is_some() {
        return Some(Unsupported::Pages);
    }
    if plan.computes() {
        return Some(Unsupported::Jq);
    }
    for rule in &plan.rules {
        if let Some(reason) =
            unreadable(analysis, &rule.source).or_else(|| untestable(analysis, rule))
        {
            return Some(reason);
        }
    }
    for output in &plan.outputs {
        if !OutputPlan::new(analysis, output).runs_on_wf() {
            return Some(Unsupported::TrimmedList(output.source.clone()));
        }
        if let Some(reason) = unreadable(analysis, &output.source) {
            return Some(reason);
        }
    }
    match &plan.on_error {
        OnError::FailWith(path) => unreadable(analysis, path),
        OnError::Outcome(_) | OnError::Fail(_) => None,
    }
}

/// wf hands over either the structured result or the content blocks, and never both.
fn unreadable(analysis: &ToolAnalysis, path: &FieldPath) -> Option<Unsupported> {
    let has_blocks = analysis.capability.returns_raw_content();
    match path.start() {
        Start::Output => (has_blocks && path.first().is_some_and(|name| name != CONTENT))
            .then(|| Unsupported::StructureBesideText(path.clone())),
        Start::Text => (!has_blocks).then_some(Unsupported::TextBesideStructure),
        Start::Parsed => Some(Unsupported::Parsing),
        Start::Item => Some(Unsupported::TrimmedList(path.clone())),
    }
}

fn untestable(analysis: &ToolAnalysis, rule: &Rule) -> Option<Unsupported> {
    let numbers = Types::from(JsonType::Number);
    let is_a_number = numbers.includes(analysis.types_at(&rule.source).without_null());
    rule.cases.iter().find_map(|case| match case.test {
        Test::Equals(_) => None,
        Test::StartsWith(_) | Test::Contains(_) | Test::Matches(_) | Test::LooksLike(_) => {
            Some(Unsupported::TextSearch(rule.source.clone()))
        }
        Test::Lt(_) | Test::Le(_) | Test::Gt(_) | Test::Ge(_) => {
            (!is_a_number).then(|| Unsupported::LooseComparison(rule.source.clone()))
        }
    })
}

impl Unsupported {
    /// Whether a review that runs on `serve` can say it.
    pub fn is_served(&self) -> bool {
        *self != Self::RepeatedSubgraph
    }

    /// As a fault in the review file.
    pub fn problem(&self) -> Problem {
        let key = match self {
            Self::RepeatedSubgraph => {
                return Problem::new(self)
                    .at("retry")
                    .next("Remove \"retry\" and \"timeout_seconds\".");
            }
            Self::Parsing => "parse",
            Self::Pages => "pages",
            Self::InputDefault | Self::BuiltArgument => "inputs",
            Self::ErrorCases => "error_cases",
            Self::TextSearch(_) | Self::LooseComparison(_) => "rules",
            Self::TrimmedList(_) => "outputs",
            Self::Jq | Self::TextBesideStructure | Self::StructureBesideText(_) => "runs_on",
        };
        Problem::new(self)
            .at(key)
            .next("Write \"runs_on\": \"serve\" in the review.")
    }

    /// A clause about wf, in which "it" is wf.
    pub fn because(&self) -> String {
        match self {
            Self::RepeatedSubgraph => "it has no retries or timeout for a saved wrapper".to_owned(),
            Self::Parsing => "it cannot parse text".to_owned(),
            Self::Jq => "it cannot run jq".to_owned(),
            Self::Pages => "it cannot fetch page after page".to_owned(),
            Self::InputDefault => "it cannot give an input a default".to_owned(),
            Self::BuiltArgument => "it cannot build an argument from a template".to_owned(),
            Self::ErrorCases => "it cannot search in an error".to_owned(),
            Self::TextSearch(path) => format!("it cannot search in {path}"),
            Self::LooseComparison(path) => {
                format!(
                    "a comparison fails the run if {path} is no number, and the schema does not promise one"
                )
            }
            Self::TrimmedList(path) => format!("it cannot return a part of {path}"),
            Self::TextBesideStructure => {
                "it drops the text of a tool that has an output schema".to_owned()
            }
            Self::StructureBesideText(path) => {
                format!("it cannot read {path} of a tool that has no output schema")
            }
        }
    }
}

impl Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "wf cannot say this, because {}", self.because())
    }
}
