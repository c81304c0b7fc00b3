//! Keys on the settings of a review.

use super::detail::about as about_setting;
use super::errors::choose_error_handling;
use super::failures::choose_failures;
use super::runs_on::switch_runs_on;
use crate::edit::Editor;
use crate::problem::Result;
use crate::review::{OnError, Review};
use crate::schema::FieldPath;
use crate::text::{one_line, some_of};
use crate::tui::actions::wrappers::check_new_name;
use crate::tui::dialogs::{MenuItem, Prompt, typed};
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::panes::Pane;
use crate::tui::panes::decisions::lines::setting_value;
use crate::tui::panes::decisions::rows::Setting;
use crate::tui::panes::parsing::formats::choose_parse;
use crate::tui::panes::tools::choosing::switch_passing_on;
use crate::tui::state::{CatalogEntry, Tone, Treatment, Work};
use crate::wf::draft_name;

type Waiting = Box<dyn FnOnce(&mut OpenReview)>;

pub fn on_setting(open: &mut OpenReview, action: Action, setting: Setting) {
    match action {
        Action::Edit => edit_setting(open, setting),
        Action::Reopen => reset_setting(open, setting),
        _ => {
            let edit = open.key(Action::Edit);
            open.say(
                Tone::Plain,
                format_args!("This needs no decision. {edit} changes it."),
            );
        }
    }
}

pub fn choose_setting(open: &mut OpenReview) {
    let (work, entry) = open.parts();
    let item = |setting: Setting| {
        let label = format!(
            "{:<12} {}",
            setting.name(),
            setting_value(setting, work, entry)
        );
        MenuItem::new(label, move |open| edit_setting(open, setting))
            .with_note(about_setting(setting, entry))
    };
    let items = Setting::all_for(entry).map(item).collect();
    open.menu("Settings", items);
}

pub fn edit_setting(open: &mut OpenReview, setting: Setting) {
    let (work, entry) = open.parts();
    match setting {
        Setting::Results => switch_passing_on(open.app),
        Setting::Outputs => open.show(Pane::Fields),
        Setting::Inputs => open.show(Pane::Inputs),
        Setting::OnError => choose_error_handling(open),
        Setting::DefaultOutcome => open.prompt(default_outcome_prompt(entry)),
        Setting::RunsOn => switch_runs_on(open),
        Setting::Parse => choose_parse(open),
        Setting::Failures => choose_failures(open),
        Setting::Description => open.prompt(description_prompt(entry)),
        Setting::Name => open.prompt(name_prompt(work, entry)),
        Setting::Retries => open.prompt(retries_prompt(&entry.review)),
        Setting::Timeout => open.prompt(timeout_prompt(&entry.review)),
        Setting::SourceId => ask_for_source_id(open, "The id of this server in wf", None),
    }
}

/// For a wrapper that builds an argument, which the tool's own name and description no longer fit.
pub fn ask_for_own_name(open: &mut OpenReview) {
    let (work, entry) = open.parts();
    match entry.review.name {
        None => open.prompt(name_prompt(work, entry).followed_by(ask_for_own_description)),
        Some(_) => ask_for_own_description(open),
    }
}

fn ask_for_own_description(open: &mut OpenReview) {
    let entry = open.entry();
    if entry.review.description.is_none() {
        let hint = format!(
            "What a model is told. A caller gives {}.",
            some_of(entry.review.new_inputs.keys(), usize::MAX)
        );
        open.prompt(description_prompt(entry).with_hint(hint));
    }
}

fn reset_setting(open: &mut OpenReview, setting: Setting) {
    if setting == Setting::Name
        && let Err(problem) = check_new_name(open, None)
    {
        return open.say(Tone::Warning, problem);
    }
    open.change(
        format!("reset {}", setting.name().to_lowercase()),
        |entry| {
            let default_kind = entry.default_kind();
            let review = &mut entry.review;
            match setting {
                Setting::Outputs => {
                    Editor::new(review, &entry.analysis).reopen_output(&FieldPath::root());
                    entry.made.retain(|made| !made.is_about_outputs());
                }
                Setting::Results => entry.treat(Treatment::Wrap),
                Setting::Inputs => {
                    review.inputs.clear();
                    review.new_inputs.clear();
                }
                Setting::OnError => {
                    review.on_error = OnError::default();
                    review.error_cases.clear();
                }
                Setting::DefaultOutcome => review.default_outcome = None,
                Setting::RunsOn => review.kind = default_kind,
                // Its row is there only while nothing is parsed.
                Setting::Parse => {}
                Setting::Failures => review.failures = None,
                Setting::Description => review.description = None,
                Setting::Name => review.name = None,
                Setting::Retries => review.retry = None,
                Setting::Timeout => review.timeout_seconds = None,
                Setting::SourceId => review.set_source_id(&entry.analysis.capability, None),
            }
        },
    );
}

/// The id may be left empty, unless something is waiting for it.
pub fn ask_for_source_id(open: &mut OpenReview, why: &str, waiting: Option<Waiting>) {
    let current = open
        .entry()
        .review
        .source_id
        .clone()
        .or_else(|| open.app.last_answers.source_id.clone())
        .unwrap_or_default();
    let is_needed = waiting.is_some();
    let read = move |_: &OpenReview, text: &str| match is_needed {
        true => typed::id(text).map(Some),
        false => typed::optional(text, typed::id),
    };
    let set = |open: &mut OpenReview, source_id: Option<String>| {
        open.edit("set the source id", |review, analysis| {
            review.set_source_id(&analysis.capability, source_id.clone())
        });
        open.app.last_answers.source_id = source_id;
        waiting.into_iter().for_each(|then| then(open));
    };
    open.prompt(
        Prompt::new("Source id", read, set)
            .with_hint(format!("{why}, as in demo.personal."))
            .suggesting(current),
    );
}

/// A prompt whose answer is one key of the review.
fn key_prompt<T: Clone + 'static>(
    title: &'static str,
    key: fn(&mut Review) -> &mut T,
    read: impl Fn(&OpenReview, &str) -> Result<T> + 'static,
) -> Prompt {
    Prompt::new(title, read, move |open, value| {
        let label = format!("change {}", title.to_lowercase());
        open.edit(label, |review, _| key(review).clone_from(&value));
    })
}

fn default_outcome_prompt(entry: &CatalogEntry) -> Prompt {
    let capability = entry.analysis.capability.clone();
    let current = entry.review.default_outcome(&capability).to_owned();
    let read = move |_: &OpenReview, text: &str| {
        Ok(typed::optional(text, typed::name)?.filter(|name| name != capability.main_outcome()))
    };
    key_prompt(
        "Default outcome",
        |review| &mut review.default_outcome,
        read,
    )
    .with_hint("The outcome of a result that fits no rule.")
    .suggesting(current)
}

fn description_prompt(entry: &CatalogEntry) -> Prompt {
    // It starts with the tool's own on one line, and to accept that is to change nothing.
    let of_tool = one_line(&entry.tool_claims().description);
    let current = entry.review.description.clone().unwrap_or(of_tool.clone());
    let read = move |_: &OpenReview, text: &str| {
        Ok(Some(text.trim().to_owned()).filter(|text| !text.is_empty() && *text != of_tool))
    };
    key_prompt(
        "The wrapper's description",
        |review| &mut review.description,
        read,
    )
    .with_hint("What a model is told of the served tool. Empty for the tool's own.")
    .suggesting(current)
}

fn name_prompt(work: &Work, entry: &CatalogEntry) -> Prompt {
    let read = |open: &OpenReview, text: &str| {
        let name = typed::optional(text, typed::name)?;
        check_new_name(open, name.as_deref()).map(|()| name)
    };
    let prompt = key_prompt("The wrapper's name", |review| &mut review.name, read);
    match entry.review.kind.is_on_wf() {
        true => prompt
            .with_hint("Empty for the name that wf gives it.")
            .suggesting(draft_name(&work.wrapper.plan)),
        false => prompt
            .with_hint("Empty for the tool's own.")
            .suggesting(entry.wrapper_name()),
    }
}

fn retries_prompt(review: &Review) -> Prompt {
    key_prompt(
        "Retries",
        |review| &mut review.retry,
        |_, text| typed::optional(text, typed::whole_number),
    )
    .with_hint("A whole number, or empty for none.")
    .suggesting(
        review
            .retry
            .map(|times| times.to_string())
            .unwrap_or_default(),
    )
}

fn timeout_prompt(review: &Review) -> Prompt {
    key_prompt(
        "Timeout",
        |review| &mut review.timeout_seconds,
        |_, text| typed::optional(text, typed::number_above_zero),
    )
    .with_hint("Whole seconds, or empty for none.")
    .suggesting(
        review
            .timeout_seconds
            .map(|seconds| seconds.to_string())
            .unwrap_or_default(),
    )
}
