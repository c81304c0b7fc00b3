//! The decisions that can be made about one field.

use super::Editor;
use crate::capability::{Paging, Parse};
use crate::hints::ToolAnalysis;
use crate::review::{Concern, Output, Rule};
use crate::schema::FieldPath;

#[derive(Debug, Clone, PartialEq)]
pub enum Decision {
    Parse(Parse),
    Pages(Paging),
    /// Route on a candidate as proposed.
    Confirm(FieldPath),
    Route(Rule),
    Reject(FieldPath),
    /// Its source is given from the top of the result, and may lead into lists.
    Keep(Output),
    /// Return what an expression makes of a field, in place of the field.
    Compute(Output),
    /// Keep each member of an object in place of the object.
    Unwrap(FieldPath),
    Drop(FieldPath),
}

impl Decision {
    /// Keeps the field as the checklist proposes.
    pub fn keep(analysis: &ToolAnalysis, source: FieldPath) -> Self {
        Self::Keep(Output::proposed(analysis, source))
    }

    pub fn path(&self) -> &FieldPath {
        match self {
            Self::Parse(Parse { source, .. })
            | Self::Pages(Paging { items: source, .. })
            | Self::Route(Rule { source, .. })
            | Self::Keep(Output { source, .. })
            | Self::Compute(Output { source, .. }) => source,
            Self::Confirm(path) | Self::Reject(path) | Self::Unwrap(path) | Self::Drop(path) => {
                path
            }
        }
    }

    /// The question that it answers.
    pub fn concern(&self) -> Concern {
        let path = self.path().clone();
        match self {
            Self::Parse(_) => Concern::Parse,
            Self::Pages(_) => Concern::Pages,
            Self::Confirm(_) | Self::Route(_) | Self::Reject(_) => Concern::Rule(path),
            Self::Keep(_) | Self::Compute(_) | Self::Unwrap(_) | Self::Drop(_) => {
                Concern::Output(path)
            }
        }
    }

    pub fn is_about_outputs(&self) -> bool {
        matches!(
            self,
            Self::Keep(_) | Self::Compute(_) | Self::Unwrap(_) | Self::Drop(_)
        )
    }

    /// `route on success`, `keep data`.
    pub fn describe(&self) -> String {
        let verb = match self {
            Self::Parse(parse) => {
                return format!("parse {} as {}", parse.source, parse.format.name());
            }
            Self::Keep(output @ Output { jq: Some(jq), .. })
            | Self::Compute(output @ Output { jq: Some(jq), .. }) => {
                return format!("return {} | {jq} as {}", output.source, output.name());
            }
            Self::Keep(Output {
                source,
                limit: Some(limit),
                ..
            }) => {
                return format!("keep the first {limit} of {source}");
            }
            Self::Pages(_) => "fetch all pages of",
            Self::Confirm(_) | Self::Route(_) => "route on",
            Self::Reject(_) => "do not route on",
            Self::Keep(output) if output.extract.is_some() => "extract the text of",
            Self::Keep(_) | Self::Compute(_) => "keep",
            Self::Unwrap(_) => "unwrap",
            Self::Drop(_) => "drop",
        };
        format!("{verb} {}", self.path())
    }
}

impl Editor<'_> {
    pub fn decide(&mut self, decision: &Decision) {
        match decision {
            Decision::Parse(parse) => self.set_parse(Some(parse.clone())),
            Decision::Pages(paging) => self.fetch_pages(paging),
            Decision::Confirm(path) => self.confirm(path),
            Decision::Route(rule) => self.put_rule(rule.clone()),
            Decision::Reject(path) => self.reject(path),
            Decision::Keep(output) => self.keep_output(output),
            Decision::Compute(output) => self.compute_in_place(output),
            Decision::Unwrap(path) => self.unwrap_output(path),
            Decision::Drop(path) => self.drop_output(path),
        }
    }

    fn confirm(&mut self, path: &FieldPath) {
        if let Some(candidate) = self.analysis.candidate(path) {
            let mut rule = Rule::proposed(self.analysis, candidate);
            self.list_failures_of(&rule, &candidate.meaning);
            if let Some(taught) = self.rule_beside_open_hint(path) {
                rule = taught.followed_by(rule);
            }
            self.put_rule(rule);
        }
    }

    /// With every page fetched, the flag that says that there are more is nothing to route on.
    fn fetch_pages(&mut self, paging: &Paging) {
        self.review.pages = Some(paging.clone());
        if let Some(flag) = paging
            .more
            .as_ref()
            .filter(|flag| self.judge().has_open_hint(flag))
        {
            self.reject(flag);
        }
    }

    /// A field that was never proposed needs no record of being turned down.
    fn reject(&mut self, path: &FieldPath) {
        if self.rule_beside_open_hint(path).is_some() {
            self.review.unanswered.remove(path);
            return;
        }
        self.remove_rules(path);
        let is_asked = self.review.asked_fields(self.analysis).contains(path);
        if is_asked || self.analysis.candidate(path).is_some() {
            self.review.rejected.insert(path.clone());
        }
    }

    /// The rule that a sample taught on this field. It stays, whatever is said to the hint.
    fn rule_beside_open_hint(&self, path: &FieldPath) -> Option<Rule> {
        let position = self.review.rule_on(path)?;
        self.review
            .unanswered
            .contains(path)
            .then(|| self.review.rules[position].clone())
    }

    /// Takes back what was decided about routing on a field.
    pub fn reopen_route(&mut self, path: &FieldPath) {
        self.remove_rules(path);
        self.review.rejected.remove(path);
    }
}
