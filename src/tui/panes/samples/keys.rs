//! Keys on samples, and taking in new ones.

use std::path::PathBuf;

use serde_json::Value;

use super::teaching::ask_for_sample_outcome;
use crate::capability::{RecordedCall, ToolResult};
use crate::json;
use crate::json::{FILE_WIDTH, file_text, pretty_head, to_value};
use crate::problem::{Result, problem};
use crate::samples::{Expected, Sample, SampleKind};
use crate::source::read_calls;
use crate::tui::dialogs::{Prompt, typed};
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::panes::Pane;
use crate::tui::panes::settings::failures::toggle_failure_of_sample;
use crate::tui::state::{Text, TextLine, Tone};
use crate::tui::update::calls::parse_calls;

/// JSON in a question is laid out narrower than in a file, so that it fits inside the box.
const QUESTION_JSON_WIDTH: usize = FILE_WIDTH * 2 / 3;
const QUESTION_JSON_LINES: usize = 5000;

fn parse_result(text: &str) -> Result<ToolResult> {
    ToolResult::try_from(json::parse(text)?)
}

fn typed_path(text: &str) -> Result<PathBuf> {
    // Terminals quote a path that is dragged in.
    let path = typed::name(text.trim().trim_matches(['\'', '"']))?;
    Ok(match path.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => PathBuf::from(path),
    })
}

pub fn on_samples(open: &mut OpenReview, action: Action) {
    match action {
        Action::LoadSample => open.prompt(
            Prompt::new("Load a sample", |_, text| typed_path(text), load_sample).with_hint(
                "The path of a result, or of JSON Lines of calls with tool, arguments and result.",
            ),
        ),
        Action::PasteSample => open.prompt(
            Prompt::new(
                "Paste a sample",
                |_, text| parse_calls(text),
                |open, calls| add_calls(open, "pasted", Ok(calls)),
            )
            .with_hint("An MCP result, a wf call result, or recorded calls, as JSON.")
            .for_json(),
        ),
        Action::NameSample => ask_for_sample_outcome(open),
        Action::ToggleFailure => toggle_failure_of_sample(open),
        Action::Arguments => open.show(Pane::Arguments),
        _ => on_selected_sample(open, action),
    }
}

fn on_selected_sample(open: &mut OpenReview, action: Action) {
    let Some(tried) = open.work().samples.selected() else {
        return;
    };
    let sample = tried.sample.clone();
    match action {
        Action::EditSample => open_in_editor(open, &sample),
        Action::PinSample => keep_or_release(open, &sample, tried.run.outcome().map(str::to_owned)),
        Action::RemoveSample => remove_sample(open, &sample),
        _ => {}
    }
}

/// Adds results to the open review, or says why they could not be read. `bare_name` is for
/// those that come without their arguments.
pub fn add_calls(open: &mut OpenReview, bare_name: &str, calls: Result<Vec<RecordedCall>>) {
    match calls {
        Ok(calls) => open.app.add_calls_to(open.index(), bare_name, calls),
        Err(problem) => open.complain(problem),
    }
}

fn load_sample(open: &mut OpenReview, path: PathBuf) {
    // Reading a pipe or a terminal would block the screen.
    let calls = match path.is_file() {
        true => read_calls(&path),
        false => Err(problem!("is not a file")
            .at(path.display())
            .next("Check the path.")),
    };
    add_calls(
        open,
        &path.file_stem().unwrap_or_default().to_string_lossy(),
        calls,
    );
}

/// Keeps a sample with the outcome that it has now, or stops keeping it.
fn keep_or_release(open: &mut OpenReview, sample: &Sample, now: Option<String>) {
    let label = format!("change whether {} is kept", sample.name);
    let expected = sample
        .expected
        .is_none()
        .then(|| now.as_deref().map_or(Expected::Fails, Expected::named));
    let now = now.as_deref().unwrap_or("a failed run");
    let said = match sample.kind {
        SampleKind::Generated => {
            return open.say(Tone::Plain, "Only a real result can be kept as a test.");
        }
        SampleKind::Real if expected.is_some() => format!("Kept as a test that expects {now}."),
        SampleKind::Real => "It is no longer a test, and stays in the data folder.".to_owned(),
    };
    open.change(label, |entry| {
        let own = entry
            .samples
            .iter_mut()
            .filter(|own| own.is_same_call(sample));
        own.for_each(|own| own.expected.clone_from(&expected));
    });
    open.say(Tone::Good, said);
}

fn remove_sample(open: &mut OpenReview, sample: &Sample) {
    if sample.kind == SampleKind::Generated {
        return open.say(
            Tone::Plain,
            "A made-up sample follows from the rules, and cannot be removed.",
        );
    }
    open.change(format!("remove the sample {}", sample.name), |entry| {
        entry.samples.retain(|own| !own.is_same_call(sample));
    });
}

fn open_in_editor(open: &mut OpenReview, sample: &Sample) {
    let unparsed = open.work_mut().samples.unparsed.take();
    let text = unparsed.unwrap_or_else(|| file_text(&to_value(&sample.result)));
    open.app.was_lent = true;
    let text = match open.app.host.edit(&text) {
        Ok(text) => text,
        Err(problem) => return open.complain(problem),
    };
    match parse_result(&text) {
        Ok(result) => add_calls(open, "edited", Ok(vec![RecordedCall::bare(result)])),
        Err(problem) => {
            open.work_mut().samples.unparsed = Some(text);
            let problem = problem.at("the edited sample");
            let edit = open.key(Action::EditSample);
            open.complain(format_args!("{problem} {edit} opens your text again."));
        }
    }
}

/// A result can be many megabytes, and nobody reads that far in a question.
pub fn json_text(value: &Value) -> Text {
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
