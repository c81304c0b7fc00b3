//! What a review is allowed to say, but probably does not mean.

use std::collections::HashSet;

use super::Judge;
use super::faults::Slips;
use crate::building::{ArgumentTemplate, looks_like_a_template};
use crate::capability::ERROR;
use crate::plan::{Plan, check_argument};
use crate::problem::Problem;
use crate::review::{Input, USUAL_FAILURES};
use crate::schema::{FieldPath, Start, refused_by_clients, refused_input_name};

impl<'a> Judge<'a> {
    /// A warning for each.
    pub fn doubts(&self) -> Vec<String> {
        let mut doubts = Vec::new();
        for mention in self.review.mentions() {
            if mention.path.start() == Start::Output
                && self.analysis.field(&mention.path).is_none()
                && self.slips_in(&mention) == Slips::AreRefused
            {
                doubts.push(format!(
                    "{}: the schema does not declare {}, so it may never be there",
                    mention.key,
                    mention.path.source()
                ));
            }
        }
        let kept: HashSet<&FieldPath> = self
            .review
            .outputs
            .iter()
            .flatten()
            .filter(|output| !output.is_computed())
            .map(|output| &output.source)
            .collect();
        for path in &self.review.dropped {
            if let Some(holder) = path.ancestry().rev().find(|holder| kept.contains(holder)) {
                doubts.push(format!(
                    "dropped: {} is still returned, because {} is kept whole",
                    path.source(),
                    holder.source()
                ));
            }
        }
        for outcome in self.unknown_failures() {
            doubts.push(format!("failures: {outcome} is no outcome of this wrapper"));
        }
        doubts.extend(self.described_but_withdrawn().map(|input| {
            format!("description: it names {input}, which is no input of the wrapper")
        }));
        doubts.extend(self.pins_like_templates().map(|input| {
            format!("inputs.{input}: a pin is sent with its braces. To fill them in, use \"template\" and \"new_inputs\"")
        }));
        for (input, template) in self.review.templates() {
            let misfit = self.misfit_of_template(input, template);
            doubts.extend(misfit.map(|misfit| {
                format!("inputs.{input}: the tool may not take what the template builds: {misfit}")
            }));
        }
        doubts.extend(self.skipped_by_paging().map(|(list, next)| {
            format!(
                "outputs: {} is cut by a limit, so a caller who goes on from {} would skip items",
                list.source(),
                next.source()
            )
        }));
        doubts.extend(self.refused_by_clients());
        doubts.extend(self.unreachable().iter().map(ToString::to_string));
        doubts
    }

    pub fn pins_like_templates(&self) -> impl Iterator<Item = &'a String> + use<'a> {
        let inputs = self.review.inputs.iter();
        inputs.filter_map(|(name, input)| {
            matches!(input, Input::Pin(pin) if looks_like_a_template(pin)).then_some(name)
        })
    }

    /// Why the tool's input would refuse what the template builds from made-up values.
    pub fn misfit_of_template(&self, input: &str, template: &ArgumentTemplate) -> Option<Problem> {
        let new_inputs = self.review.new_inputs.iter();
        let values = new_inputs.map(|(name, new)| (name.clone(), new.made_up_value()));
        check_argument(
            self.analysis,
            input,
            &template.fill(&values.collect()).ok()?,
        )
        .err()
    }

    fn refused_by_clients(&self) -> Vec<String> {
        if self.review.kind.is_on_wf() {
            return Vec::new();
        }
        // A wrapper's schema is made fit for clients, apart from the names.
        if self.review.kind.is_passed_on() {
            let tool = Plan::new(self.review, self.analysis).served_tool();
            let refused = |schema| refused_by_clients(&tool.name, schema);
            return tool
                .input_schema
                .as_object()
                .map(refused)
                .unwrap_or_default();
        }
        let inputs = self.analysis.inputs.root().members();
        let exposed = inputs.filter_map(|(name, _)| self.review.exposed(name));
        let new = self.review.new_inputs.keys().map(String::as_str);
        exposed.chain(new).filter_map(refused_input_name).collect()
    }

    /// The listed failures that are no outcome at all, as a misspelt one is not.
    fn unknown_failures(&self) -> Vec<String> {
        let outcomes = self.review.named_outcomes(self.analysis);
        let mut unknown = self.review.listed_failures();
        unknown.retain(|listed| {
            let listed = listed.as_str();
            listed != ERROR && !USUAL_FAILURES.contains(&listed) && !outcomes.contains(listed)
        });
        unknown
    }

    /// The inputs that a client is told of by name, and cannot give. A name counts only in quotes,
    /// since it is often a plain word too.
    pub fn described_but_withdrawn(&self) -> impl Iterator<Item = &'a String> + use<'a> {
        let description = match &self.review.description {
            _ if self.review.kind.is_on_wf() || self.review.inputs.is_empty() => String::new(),
            Some(own) => own.clone(),
            None => {
                self.review
                    .tool_claims(&self.analysis.capability)
                    .description
            }
        };
        let review = self.review;
        let withdrawn = review.inputs.keys().filter(|input| {
            review.exposed(input) != Some(input) && !review.new_inputs.contains_key(*input)
        });
        withdrawn.filter(move |input| {
            let is_named = |quote: &char| description.contains(&format!("{quote}{input}{quote}"));
            ['`', '\'', '"'].iter().any(is_named)
        })
    }
}
