//! Running the published wrapper on wf.

use serde_json::Value;

use super::applying::wf_server;
use crate::json::FILE_WIDTH;
use crate::plan::ToolCall;
use crate::problem::Problem;
use crate::schema::validate;
use crate::source::RunWrapper;
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::panes::samples::keys::json_text;
use crate::tui::panes::tabs::text::section_lines;
use crate::tui::state::{App, TextLine, Tone};
use crate::wf::{RealRun, WrapperName};
use crate::wrapper::real_run_sections;

/// The input is the form's arguments. It always asks, since the tool really runs.
pub fn ask_to_run_on_wf(open: &mut OpenReview) {
    let (work, entry) = open.parts();
    let (Some(saved), Some(server)) = (entry.published.clone(), wf_server(open.app)) else {
        let publish = open.key(Action::Publish);
        let advice = "That makes no new version if nothing has changed.";
        return open.say(
            Tone::Warning,
            format_args!("Publish it first, with {publish}. {advice}"),
        );
    };
    let input = entry.typed_input(&work.wrapper.plan.inputs);
    let shown = Value::from(input.clone());
    let warning = format!("This really runs the tool, through {}.", server.label);
    let mut text = vec![TextLine::warning(warning)];
    let fits = |call: ToolCall| {
        validate(
            &entry.analysis.capability.input_schema,
            &call.arguments.into(),
        )
        .map_err(Problem::new)
    };
    if let Err(misfit) = work.wrapper.plan.inputs.call_for(&input).and_then(fits) {
        text.push(TextLine::bad(format!("The input does not fit: {misfit}")));
    }
    text.extend(json_text(&shown));
    text.push(TextLine::plain(format!(
        "To change the input: {}, then {}.",
        open.key(Action::OpenSamples),
        open.key(Action::Arguments)
    )));
    let title = format!("Run {}?", saved.name());
    let name = WrapperName::Version(saved);
    let label = format!("Running on {}", server.label);
    open.question(&title, text, |open| {
        open.app
            .ask(label, server, RunWrapper { name, input }, show_real_run)
    });
}

fn show_real_run(app: &mut App, run: RealRun) {
    let sections = real_run_sections(&run, FILE_WIDTH);
    app.page(
        "The run on wf",
        sections.iter().flat_map(section_lines).collect(),
    );
}
