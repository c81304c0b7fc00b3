//! The samples of the open review, each with its dry run.

use serde_json::Value;

use super::{CatalogEntry, Cursor, ListCursor, Move};
use crate::hints::Subject;
use crate::plan::Given;
use crate::review::{Rule, Sample};
use crate::schema::{Fill, make_example, validate};
use crate::wrapper::{Run, Wrapper};

pub struct SampleList {
    /// The pinned samples come first, so a place among them is the same place in the review.
    tried: Vec<TriedSample>,
    pub cursor: Cursor,
    given: Given,
    /// These stand in for the required arguments that the person has not typed.
    made_up_arguments: Value,
    generated: Option<GeneratedSamples>,
}

pub struct TriedSample {
    pub sample: Sample,
    pub run: Run,
}

/// Generating is slow for a large schema, so it is done again only when the rules change.
struct GeneratedSamples {
    samples: Vec<Sample>,
    for_rules: Vec<Rule>,
}

impl SampleList {
    pub fn new(subject: &Subject) -> Self {
        Self {
            tried: Vec::new(),
            cursor: Cursor::default(),
            given: Given::MadeUp(Value::Null),
            made_up_arguments: make_example(&subject.capability.input_schema, Fill::Required, &[])
                .value,
            generated: None,
        }
    }

    /// Lists the samples again, and runs the wrapper on each.
    pub fn refresh(&mut self, entry: &CatalogEntry, wrapper: &Wrapper) {
        self.given = self.input_for(entry, wrapper);
        let mut samples: Vec<Sample> = entry.review.pinned_samples().collect();
        // A pinned sample stays among the supplied ones, so that undoing the pin does not lose it.
        let is_pinned = |sample: &Sample| {
            entry
                .review
                .samples
                .iter()
                .any(|pinned| pinned.result == sample.reply)
        };
        samples.extend(
            entry
                .samples
                .iter()
                .filter(|sample| !is_pinned(sample))
                .cloned(),
        );
        samples.extend_from_slice(self.generated_for(entry));

        self.tried.clear();
        for sample in samples {
            let run = wrapper.run(&self.given, &sample.reply);
            self.tried.push(TriedSample { sample, run });
        }
        self.list_cursor().go(Move::STAY);
    }

    /// The typed arguments if they are enough for a run, and otherwise made-up ones beneath them.
    fn input_for(&self, entry: &CatalogEntry, wrapper: &Wrapper) -> Given {
        let typed = Value::from(wrapper.plan.inputs.input_for(&entry.arguments));
        if !entry.arguments.is_empty() && validate(&wrapper.plan.inputs.schema, &typed).is_ok() {
            return Given::Input(typed);
        }
        let mut arguments = self
            .made_up_arguments
            .as_object()
            .cloned()
            .unwrap_or_default();
        arguments.extend(entry.arguments.clone());
        Given::MadeUp(wrapper.plan.inputs.input_for(&arguments).into())
    }

    fn generated_for(&mut self, entry: &CatalogEntry) -> &[Sample] {
        let review = &entry.review;
        self.generated
            .take_if(|generated| generated.for_rules != review.rules);
        let generated = self.generated.get_or_insert_with(|| GeneratedSamples {
            samples: review.generated_samples(&entry.subject),
            for_rules: review.rules.clone(),
        });
        &generated.samples
    }

    /// The input that the dry runs were given.
    pub fn given(&self) -> &Given {
        &self.given
    }

    pub fn all(&self) -> &[TriedSample] {
        &self.tried
    }

    pub fn selected(&self) -> Option<&TriedSample> {
        self.tried.get(self.cursor.at)
    }

    pub fn list_cursor(&mut self) -> ListCursor<'_> {
        self.cursor.over(self.tried.len())
    }
}
