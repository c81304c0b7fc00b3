//! Naming the outcome that a sample should have, and taking a rule that gives it that.

use super::answers::{OnAccept, on_accept};
use crate::judge::check_name;
use crate::problem::Result;
use crate::review::{FAILURE, RunsOn};
use crate::samples::Sample;
use crate::teach::Lesson;
use crate::text::{clip, count, some_of};
use crate::tui::keys::Action;
use crate::tui::state::{App, Ask, CatalogEntry, Choice, MenuItem, SampleDoubt, Tone};
use crate::wf::Cause;
use crate::wrapper::can_be_served;

const SAMPLES_NAMED: usize = 2;
const LONGEST_SAMPLE_NAME: usize = 40;

impl App {
    pub(super) fn ask_for_sample_outcome(&mut self) {
        let Some(tried) = self.work.as_ref().and_then(|work| work.samples.selected()) else {
            return;
        };
        if !tried.is_real() {
            return self.say(
                Tone::Plain,
                "A generated sample follows from the rules. Only a real one can teach them.",
            );
        }
        let suggestion = match tried.doubt {
            Some(SampleDoubt::MissedFailure) => Some(FAILURE),
            _ => tried.named.as_deref().or(tried.outcome()),
        };
        self.prompt(
            Ask::SampleOutcome(tried.sample.clone()),
            format!("Outcome for {}", tried.sample.name),
            "A name such as found, none or failure. You then pick the rule that gives it.",
            suggestion.unwrap_or_default().to_owned(),
        );
    }

    fn offer_lessons(&mut self, sample: &Sample, outcome: &str) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        if work
            .samples
            .real()
            .any(|tried| tried.sample == *sample && tried.outcome() == Some(outcome))
        {
            self.change_entry(naming_label(sample), |entry| {
                entry.name_outcome(&sample.result, Some(outcome))
            });
            self.say(
                Tone::Good,
                format_args!("It ends in {outcome} already, and later rules will keep it so."),
            );
            return self.go_to_next_unnamed();
        }
        let item = |lesson: Lesson| MenuItem {
            label: lesson.summary(),
            note: Some(consequences(&lesson, entry)),
            choice: Choice::Lesson(sample.clone(), Box::new(lesson)),
        };
        let lessons = entry.lessons(sample, outcome);
        let items: Vec<MenuItem> = lessons.into_iter().map(item).collect();
        if items.is_empty() {
            let name = self.keymap.first(Action::NameSample);
            return self.say(
                Tone::Warning,
                format_args!(
                    "No simple rule gives it {outcome} and keeps the other named samples. \
                     Edit a rule, or take another's name back: {name} and an empty name."
                ),
            );
        }
        self.menu("Which rule should give it that?", items);
    }

    /// A lesson is about this tool's own answers, so it is not among the decisions to share.
    pub(super) fn take_lesson(&mut self, sample: &Sample, lesson: &Lesson) {
        let needs_serve = self.is_failed_by_wf(sample);
        self.change_entry(naming_label(sample), |entry| {
            entry.review = lesson.review.clone();
            if needs_serve {
                entry.review.runs_on = RunsOn::Serve;
            }
            entry.name_outcome(&sample.result, Some(&lesson.outcome));
        });
        if needs_serve {
            self.say_switched("it fails this result under any wrapper");
        }
        // A switch to serve has been said already, and matters more.
        if self.message.is_none() {
            self.say(Tone::Good, format_args!("Taken: {}.", lesson.summary()));
        }
        self.go_to_next_unnamed();
        self.advance();
    }

    /// Whether no rule can give the sample an outcome unless the review moves to `serve`.
    fn is_failed_by_wf(&self, sample: &Sample) -> bool {
        let Some((work, entry)) = self.open() else {
            return false;
        };
        let mut runs = work.samples.real().filter(|tried| tried.sample == *sample);
        let failure = runs.find_map(|tried| tried.run.result.as_ref().err());
        failure.is_some_and(|failure| failure.cause == Cause::WfLimit)
            && can_be_served(&entry.subject)
    }

    fn go_to_next_unnamed(&mut self) {
        if let Some(work) = &mut self.work {
            work.samples.go_to_next_unnamed();
        }
    }
}

/// An empty name takes the sample's name back, and leaves the rules as they are.
pub(super) fn sample_outcome_answer(text: &str, sample: Sample) -> Result<OnAccept> {
    let outcome = text.trim().to_owned();
    if outcome.is_empty() {
        return on_accept(move |app| {
            app.change_entry(naming_label(&sample), |entry| {
                entry.name_outcome(&sample.result, None)
            })
        });
    }
    check_name(&outcome)?;
    on_accept(move |app| app.offer_lessons(&sample, &outcome))
}

fn naming_label(sample: &Sample) -> String {
    format!("name the outcome of {}", sample.name)
}

/// What else a lesson does, beside giving the sample its outcome.
fn consequences(lesson: &Lesson, entry: &CatalogEntry) -> String {
    let names = lesson
        .moved
        .iter()
        .map(|name| clip(name, LONGEST_SAMPLE_NAME));
    let mut sentences = vec![match lesson.moved.len() {
        0 => "No other sample changes.".to_owned(),
        moved => format!(
            "It also changes {}: {}.",
            count(moved, "other sample"),
            some_of(names, SAMPLES_NAMED)
        ),
    }];
    if lesson.review.is_failure(&lesson.outcome) {
        sentences.push(format!("To a caller, {} is an error.", lesson.outcome));
    }
    if let (None, Some(parse)) = (&entry.review.parse, &lesson.review.parse) {
        sentences.push(format!(
            "It parses {} as {}.",
            parse.source,
            parse.format.name()
        ));
    }
    if lesson.fails_unparsed_text {
        sentences.push(format!("Text that does not parse ends in {FAILURE}."));
    }
    if let Some(source) = lesson.source().filter(|_| lesson.confirms_a_proposal) {
        sentences.push(format!("It confirms the proposal on {source}."));
    }
    sentences.join(" ")
}
