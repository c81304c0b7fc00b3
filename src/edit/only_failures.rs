//! The commonest wrapper: the tool's text stays as it is, and only its failures become errors.

use super::{Decision, Editor};
use crate::review::Output;
use crate::schema::{FieldPath, Start};

impl Editor<'_> {
    /// Answers each open hint to route. A rule is kept only for the outcomes that are failures.
    pub fn route_only_on_failures(&mut self) {
        for candidate in &self.analysis.candidates {
            let source = &candidate.source;
            match self.judge().has_open_hint(source) {
                // The text is returned as it is, so one in another form has not failed.
                true if source.is_whole(Start::Parsed) => {
                    self.decide(&Decision::Reject(source.clone()))
                }
                true => self.confirm_failures_of(source),
                false => {}
            }
        }
    }

    fn confirm_failures_of(&mut self, source: &FieldPath) {
        let was_taught = self.review.rule_on(source).is_some();
        self.decide(&Decision::Confirm(source.clone()));
        let Some(position) = self.review.rule_on(source).filter(|_| !was_taught) else {
            return;
        };
        let mut rule = self.review.rules[position].clone();
        for arm in rule.arms() {
            let outcome = rule.outcome(arm);
            if !outcome.is_some_and(|outcome| self.review.is_failure(outcome)) {
                rule.set_outcome(arm, None);
            }
        }
        match rule.arms().any(|arm| rule.outcome(arm).is_some()) {
            true => self.review.rules[position] = rule,
            false => self.decide(&Decision::Reject(source.clone())),
        }
    }

    /// The text is then all that is returned. It is parsed only if a rule needs that.
    pub fn keep_only_the_text(&mut self) {
        let mut sources = self.review.rules.iter().map(|rule| &rule.source);
        if self.review.parse.is_some() && !sources.any(|source| source.start() == Start::Parsed) {
            self.decline_parse();
        }
        self.review.pages = None;
        self.review.outputs = Some(vec![Output::whole(Start::Text.whole())]);
        let structured = self.analysis.nested();
        let structured = structured.filter(|path| !self.analysis.is_raw_content(path));
        self.review.dropped.extend(structured);
    }
}
