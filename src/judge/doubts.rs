//! What a review is allowed to say, but probably does not mean.

use std::collections::HashSet;
use std::fmt;
use std::fmt::Display;

use super::Judge;
use super::faults::Slips;
use crate::building::{ArgumentTemplate, looks_like_a_template};
use crate::capability::ERROR;
use crate::plan::{Plan, check_argument};
use crate::problem::Problem;
use crate::review::{Input, Mention, USUAL_FAILURES};
use crate::schema::{FieldPath, Start, refused_by_clients, refused_input_name};

/// A warning, which the screen lists and the commands print.
#[derive(Debug, Clone, PartialEq)]
pub struct Doubt {
    /// The place in the review's file.
    key: String,
    /// Short enough for a row of the screen.
    pub title: String,
    pub text: String,
}

impl Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.key, self.text)
    }
}

impl<'a> Judge<'a> {
    pub fn doubts(&self) -> Vec<Doubt> {
        let mut doubts = self.undeclared_fields();
        doubts.extend(self.dropped_but_returned());
        doubts.extend(self.unknown_failures().into_iter().map(|outcome| Doubt {
            key: "failures".to_owned(),
            title: format!("{outcome} is no outcome"),
            text: format!("{outcome} is no outcome of this wrapper."),
        }));
        doubts.extend(self.described_but_withdrawn().map(|input| Doubt {
            key: "description".to_owned(),
            title: format!("The description still names {input}"),
            text: format!("A client is told of {input}, and is refused if it gives that."),
        }));
        let inputs = self.review.inputs.iter();
        doubts.extend(inputs.filter_map(|(name, input)| self.doubt_about_input(name, input)));
        doubts.extend(self.skipped_by_paging().map(|(list, next)| Doubt {
            key: "outputs".to_owned(),
            title: "A caller could skip items".to_owned(),
            text: format!(
                "{list} is cut by a limit, so a caller who goes on from {next} would skip items. \
                 Drop {next}, or remove the limit."
            ),
        }));
        doubts.extend(self.refused_by_clients().into_iter().map(|text| Doubt {
            key: "inputs".to_owned(),
            title: "Some clients refuse this tool".to_owned(),
            text,
        }));
        doubts.extend(self.unreachable().iter().map(|found| Doubt {
            key: "rules".to_owned(),
            title: format!("{} is never reached", found.subject()),
            text: format!("{} is never reached: {}.", found.subject(), found.reason()),
        }));
        doubts
    }

    fn undeclared_fields(&self) -> Vec<Doubt> {
        let undeclared = self.review.mentions().filter(|mention| {
            mention.path.start() == Start::Output
                && self.analysis.field(&mention.path).is_none()
                && self.slips_in(mention) == Slips::AreRefused
        });
        Vec::from_iter(undeclared.map(|Mention { key, path, .. }| Doubt {
            key: key.to_string(),
            title: format!("{path} may never be there"),
            text: format!("The schema does not declare {}.", path.source()),
        }))
    }

    fn dropped_but_returned(&self) -> Vec<Doubt> {
        let outputs = self.review.outputs.iter().flatten();
        let kept: HashSet<&FieldPath> = outputs
            .filter(|output| !output.is_computed())
            .map(|output| &output.source)
            .collect();
        let doubt = |path: &FieldPath| {
            let holder = path.ancestry().rev().find(|holder| kept.contains(holder))?;
            Some(Doubt {
                key: "dropped".to_owned(),
                title: format!("{path} is still returned"),
                text: format!("{path} is still returned, because {holder} is kept whole."),
            })
        };
        self.review.dropped.iter().filter_map(doubt).collect()
    }

    fn doubt_about_input(&self, name: &str, input: &Input) -> Option<Doubt> {
        let key = format!("inputs.{name}");
        match input {
            Input::Pin(pin) if looks_like_a_template(pin) => Some(Doubt {
                key,
                title: format!("The pin of {name} has braces"),
                text: "A pin is sent with its braces. To let callers fill them in, build the \
                       input from a template and new inputs."
                    .to_owned(),
            }),
            Input::Built(template) => self.misfit_of_template(name, template).map(|misfit| Doubt {
                key,
                title: format!("The tool may refuse {name}"),
                text: format!("The tool may not take what the template builds: {misfit}"),
            }),
            _ => None,
        }
    }

    /// Why the tool's input would refuse what the template builds from made-up values.
    pub(super) fn misfit_of_template(
        &self,
        input: &str,
        template: &ArgumentTemplate,
    ) -> Option<Problem> {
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
    fn described_but_withdrawn(&self) -> impl Iterator<Item = &'a String> + use<'a> {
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
