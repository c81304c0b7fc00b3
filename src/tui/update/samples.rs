//! Keys on samples, and taking in new ones.

use serde_json::Value;

use crate::capability::ToolResult;
use crate::json::{self, FILE_WIDTH, file_text, pretty_head, to_value};
use crate::problem::Result;
use crate::review::{InlineSample, RunOutcome};
use crate::samples::{Sample, SampleKind};
use crate::store::readable_text;
use crate::text::free_name;
use crate::tui::event::Effect;
use crate::tui::keys::Action;
use crate::tui::state::{App, Ask, EntryIndex, FollowUp, Move, Pane, Text, TextLine, Tone};

/// JSON in a question is laid out narrower than in a file, so that it fits inside the box.
const QUESTION_JSON_WIDTH: usize = FILE_WIDTH * 2 / 3;
const QUESTION_JSON_LINES: usize = 5000;

fn parse_reply(text: &str) -> Result<ToolResult> {
    ToolResult::try_from(json::parse(text)?)
}

impl App {
    pub(super) fn on_samples(&mut self, action: Action) {
        match action {
            Action::LoadSample => self.prompt(
                Ask::SampleFile,
                "Load a sample",
                "The path of a result, or of JSON Lines of calls with tool, arguments and result.",
                "",
            ),
            Action::PasteSample => self.prompt(
                Ask::SampleText,
                "Paste a sample",
                "An MCP result, a wf call result, or recorded calls, as JSON.",
                "",
            ),
            Action::NameSample => self.ask_for_sample_outcome(),
            Action::ToggleFailure => self.toggle_failure_of_sample(),
            Action::Arguments => self.show(Pane::Form),
            _ => self.on_selected_sample(action),
        }
    }

    fn on_selected_sample(&mut self, action: Action) {
        let Some(work) = &self.work else { return };
        let Some(tried) = work.samples.selected() else {
            return;
        };
        let sample = tried.sample.clone();
        let place = work.samples.cursor.at;
        match action {
            Action::EditSample => self.open_in_editor(&sample),
            Action::PinSample if sample.kind == SampleKind::Inline => {
                self.unpin_sample(&sample, place)
            }
            Action::PinSample => self.ask_to_pin(sample, tried.run.run_outcome()),
            Action::RemoveSample => self.remove_sample(work.index, &sample, place),
            _ => {}
        }
    }

    fn open_in_editor(&mut self, sample: &Sample) {
        let unparsed = self.unparsed.take();
        let text = unparsed.unwrap_or_else(|| file_text(&to_value(&sample.result)));
        self.effects.push(Effect::Edit(text));
    }

    /// Takes a sample out of the review file, and keeps it on screen as a supplied one.
    fn unpin_sample(&mut self, sample: &Sample, place: usize) {
        self.change_entry(format!("unpin {}", sample.name), |entry| {
            entry.review.samples.remove(place);
            if entry
                .samples
                .iter()
                .all(|other| other.result != sample.result)
            {
                let supplied = Sample {
                    kind: SampleKind::Supplied,
                    ..sample.clone()
                };
                entry.samples.insert(0, supplied);
            }
        });
    }

    fn remove_sample(&mut self, index: EntryIndex, sample: &Sample, place: usize) {
        match sample.kind {
            SampleKind::Inline => self.change_entry(format!("unpin {}", sample.name), |entry| {
                entry.review.samples.remove(place);
            }),
            SampleKind::Supplied => {
                self.change_samples(index, |samples| samples.retain(|other| other != sample))
            }
            SampleKind::Generated => self.say(
                Tone::Plain,
                "Generated samples follow from the rules, and cannot be removed.",
            ),
        }
    }

    fn ask_to_pin(&mut self, sample: Sample, ending: RunOutcome) {
        let mut text = vec![
            TextLine::warning(
                "This whole result goes into the review file. Look for private data first.",
            ),
            TextLine::plain(format!(
                "From then on, exports and `check` insist on this ending: {ending}."
            )),
        ];
        text.extend(json_text(&to_value(&sample.result)));
        let title = format!("Pin {}?", sample.name);
        self.question(&title, text, FollowUp::PinSample(sample));
    }

    pub(super) fn pin_sample(&mut self, sample: &Sample) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        let result = sample.result.clone();
        let given = work.wrapper.made_up_input();
        let expect = work.wrapper.run(&given, &result).run_outcome();
        let pinned = InlineSample {
            name: free_name(&sample.name, |name| {
                entry
                    .review
                    .samples
                    .iter()
                    .any(|pinned| pinned.name == name)
            }),
            expect,
            result,
        };
        let place = entry.review.samples.len();
        let mut with_it = entry.review.clone();
        with_it.samples.push(pinned.clone());
        if let Err(problem) = readable_text(&with_it.to_json()) {
            return self.complain(
                problem
                    .at("with this sample, the review file")
                    .next("Pin a smaller one."),
            );
        }
        self.edit(format!("pin {}", pinned.name), |review, _| {
            review.samples.push(pinned.clone())
        });
        self.go(Move::To(place));
    }

    fn change_samples(&mut self, index: EntryIndex, change: impl FnOnce(&mut Vec<Sample>)) {
        self.catalog
            .change(index, |entry| change(&mut entry.samples));
        self.refresh();
    }

    pub(super) fn edited(&mut self, text: Result<String>) {
        let text = match text {
            Ok(text) => text,
            Err(problem) => return self.complain(problem),
        };
        match parse_reply(&text) {
            Ok(result) => self.add_result("edited", result),
            Err(problem) => {
                self.unparsed = Some(text);
                let problem = problem.at("the edited sample");
                let edit = self.keymap.first(Action::EditSample);
                self.complain(format_args!("{problem} {edit} opens your text again."));
            }
        }
    }
}

/// A result can be many megabytes, and nobody reads that far in a question.
pub(super) fn json_text(value: &Value) -> Text {
    let shown = pretty_head(value, QUESTION_JSON_WIDTH, QUESTION_JSON_LINES + 1);
    let mut lines = shown.lines();
    let mut text: Text = lines
        .by_ref()
        .take(QUESTION_JSON_LINES)
        .map(TextLine::plain)
        .collect();
    text.extend(
        lines
            .next()
            .map(|_| TextLine::warning("… and more, which is not shown.")),
    );
    text
}
