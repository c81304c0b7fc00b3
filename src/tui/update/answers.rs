//! What a typed answer means. Each is checked at every key, by the same code that later carries it out.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use serde_json::Value;

use super::calls::parse_calls;
use super::cases::case_answer;
use super::errors::error_case_answer;
use super::expressions::expression_answer;
use super::inputs::{default_answer, input_description_answer, input_name_answer, pin_answer};
use super::pages::most_pages_answer;
use super::quick_call::call_argument_answer;
use super::teaching::sample_outcome_answer;
use super::templates::template_answer;
use crate::edit::{Decision, check_output_name};
use crate::json;
use crate::judge::check_name;
use crate::plan::check_argument;
use crate::problem::{Result, problem};
use crate::review::{Arm, OnError, Output, Review};
use crate::schema::{FieldPath, JsonType, Types};
use crate::source::Server;
use crate::text::one_line;
use crate::tui::Options;
use crate::tui::event::Effect;
use crate::tui::state::{App, Ask, CatalogEntry, FollowUp, Move, Pane, Sending, Work};
use crate::wf::check_id;

/// What a good answer does. It is dropped unused while the person is still typing.
pub(super) type OnAccept = Box<dyn FnOnce(&mut App)>;

pub(super) fn on_accept(action: impl FnOnce(&mut App) + 'static) -> Result<OnAccept> {
    Ok(Box::new(action))
}

/// An answer that changes the open review, as one step with this label.
fn edit_on_accept(label: &'static str, change: impl Fn(&mut Review) + 'static) -> Result<OnAccept> {
    on_accept(move |app| app.edit(label, |review, _| change(review)))
}

impl App {
    pub(super) fn interpret(&self, ask: &Ask, text: &str) -> Result<OnAccept> {
        let open = || self.open().ok_or_else(|| problem!("no review is open"));
        let entry = || open().map(|(_, entry)| entry);
        match ask.clone() {
            Ask::Search => on_accept(App::open_selected),
            Ask::FindField => on_accept(|_| ()),
            Ask::Outcome(path, arm) => outcome(text, path, arm),
            Ask::Case(draft) => case_answer(text, draft, entry()?),
            Ask::SampleOutcome(sample) => sample_outcome_answer(text, sample),
            Ask::CallArgument(input) => call_argument_answer(text, input, entry()?),
            Ask::OutputName(path) => output_name(text, path, open()?),
            Ask::Template(draft) => template_answer(text, *draft),
            Ask::ParseOption(parse, option) => {
                let parse = option.set_in(*parse, text)?;
                on_accept(|app| app.set_parse(parse))
            }
            Ask::Jq(target) => expression_answer(text, *target),
            Ask::NewOutputName(output) => self.new_output_answer(text, *output),
            Ask::ComputedName(output) => self.computed_name_answer(text, *output),
            Ask::Limit(list) => limit(text, list, open()?),
            Ask::InputName(input) => input_name_answer(text, input, entry()?),
            Ask::Pin(input) => pin_answer(text, input, entry()?),
            Ask::InputDefault(input) => default_answer(text, input, entry()?),
            Ask::InputDescription(input) => input_description_answer(text, input, entry()?),
            Ask::Argument(input) => argument(text, input, entry()?),
            Ask::Arguments => arguments(text),
            Ask::Name => wrapper_name(text, self),
            Ask::AnotherWrapper(index) => {
                let name = self.name_for_another(index, text)?;
                on_accept(move |app| app.start_another(index, name))
            }
            Ask::Description => description(text, entry()?),
            Ask::DefaultOutcome => default_outcome(text, entry()?),
            Ask::Retries => retries(text),
            Ask::Timeout => timeout(text),
            Ask::MostPages(paging) => most_pages_answer(text, paging),
            Ask::ErrorOutcome => error_handling(OnError::Outcome(name(text)?)),
            Ask::ErrorCaseOutcome(test) => error_case_answer(text, test),
            Ask::ErrorMessage => error_handling(OnError::Fail(name(text)?)),
            Ask::SourceId(follow_up) => source_id(text, follow_up),
            Ask::SampleFile => sample_file(text),
            Ask::SampleText => sample_text(text),
            Ask::OpenWorkspace => workspace_to_open(text),
            Ask::WfUrl(sending) => wf_url(text, sending, &self.options),
            Ask::Workspace(sending) => go_on_sending(Sending {
                workspace_id: Some(id(text)?),
                ..sending
            }),
            Ask::Artifact(sending) => go_on_sending(Sending {
                artifact: Some(id(text)?),
                ..sending
            }),
        }
    }
}

fn outcome(text: &str, path: FieldPath, arm: Arm) -> Result<OnAccept> {
    let outcome = optional(text, name)?;
    on_accept(move |app| {
        app.edit_rule(&path, |rule| rule.set_outcome(arm, outcome.clone()));
        app.go(Move::DOWN);
    })
}

fn output_name(
    text: &str,
    path: FieldPath,
    (work, entry): (&Work, &CatalogEntry),
) -> Result<OnAccept> {
    let name = name(text)?;
    check_output_name(&entry.review, &entry.subject, &path, &name)?;
    let output = Output {
        rename: Some(name),
        ..work.kept.or_proposed(&entry.subject, &path)
    };
    on_accept(|app| {
        app.shape_output(Decision::Keep(output));
        if app
            .work
            .as_ref()
            .is_some_and(|work| work.pane == Pane::Decisions)
        {
            app.advance();
        }
    })
}

fn limit(text: &str, list: FieldPath, (work, entry): (&Work, &CatalogEntry)) -> Result<OnAccept> {
    let limit = optional(text, whole_number)?;
    let kept = work.kept.or_proposed(&entry.subject, &list);
    if limit == kept.limit {
        return on_accept(|_| ());
    }
    let output = Output { limit, ..kept };
    on_accept(|app| app.shape_output(Decision::Keep(output)))
}

fn description(text: &str, entry: &CatalogEntry) -> Result<OnAccept> {
    // The prompt starts with the tool's own on one line, and to accept that is to change nothing.
    let of_tool = one_line(&entry.tool_claims().description);
    let description =
        Some(text.trim().to_owned()).filter(|text| !text.is_empty() && *text != of_tool);
    edit_on_accept("describe the wrapper", move |review| {
        review.description.clone_from(&description)
    })
}

pub(super) fn whole_number<T: FromStr>(text: &str) -> Result<T> {
    text.parse()
        .map_err(|_| problem!("expected a whole number"))
}

pub(super) fn checked_argument(text: &str, input: &str, entry: &CatalogEntry) -> Result<Value> {
    let value = input_value(text, input, entry)?;
    check_argument(&entry.subject, input, &value)?;
    Ok(value)
}

fn argument(text: &str, input: String, entry: &CatalogEntry) -> Result<OnAccept> {
    let value = checked_argument(text, &input, entry)?;
    on_accept(|app| {
        app.change_arguments(|arguments| _ = arguments.insert(input, value));
        app.go(Move::DOWN);
    })
}

fn arguments(text: &str) -> Result<OnAccept> {
    let typed = json::typed(json::parse(text)?)?;
    on_accept(|app| app.change_arguments(|arguments| *arguments = typed))
}

fn wrapper_name(text: &str, app: &App) -> Result<OnAccept> {
    let name = optional(text, name)?;
    app.check_new_name(name.as_deref())?;
    edit_on_accept("name the wrapper", move |review| {
        review.name.clone_from(&name)
    })
}

fn default_outcome(text: &str, entry: &CatalogEntry) -> Result<OnAccept> {
    let main_outcome = entry.subject.capability.main_outcome();
    let outcome = optional(text, name)?.filter(|outcome| outcome != main_outcome);
    edit_on_accept("set the default outcome", move |review| {
        review.default_outcome.clone_from(&outcome)
    })
}

fn retries(text: &str) -> Result<OnAccept> {
    let retry = optional(text, whole_number)?;
    edit_on_accept("set the retries", move |review| review.retry = retry)
}

fn timeout(text: &str) -> Result<OnAccept> {
    let seconds = optional(text, |text| {
        text.parse::<NonZeroU32>()
            .map_err(|_| problem!("expected a whole number above 0"))
    })?;
    edit_on_accept("set the timeout", move |review| {
        review.timeout_seconds = seconds
    })
}

fn error_handling(on_error: OnError) -> Result<OnAccept> {
    on_accept(|app| app.set_on_error(on_error))
}

/// The id may be left empty, unless something is waiting for it.
fn source_id(text: &str, follow_up: Option<Box<FollowUp>>) -> Result<OnAccept> {
    let source_id = match follow_up {
        Some(_) => Some(id(text)?),
        None => optional(text, id)?,
    };
    on_accept(move |app| {
        app.last_answers.source_id.clone_from(&source_id);
        app.edit("set the source id", |review, subject| {
            review.set_source_id(&subject.capability, source_id.clone())
        });
        if let Some(follow_up) = follow_up {
            app.proceed(*follow_up);
        }
    })
}

fn sample_file(text: &str) -> Result<OnAccept> {
    // Terminals quote a path that is dragged in.
    let typed = name(text.trim().trim_matches(['\'', '"']))?;
    let path = match typed.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => PathBuf::from(typed),
    };
    on_accept(|app| app.effects.push(Effect::ReadSample(path)))
}

fn sample_text(text: &str) -> Result<OnAccept> {
    let calls = parse_calls(text)?;
    on_accept(|app| app.add_calls("pasted", Ok(calls)))
}

fn workspace_to_open(text: &str) -> Result<OnAccept> {
    let id = id(text)?;
    on_accept(|app| {
        if let Some(server) = app.catalog.server.clone() {
            app.open_workspace(server, id);
        }
    })
}

fn wf_url(text: &str, sending: Sending, options: &Options) -> Result<OnAccept> {
    let server = Server::wf(text.trim(), &options.wf_headers)?;
    let typed = text.trim().to_owned();
    on_accept(|app| {
        app.last_answers.wf_url = Some(typed);
        app.last_answers.wf = Some(Arc::new(server));
        app.send(sending);
    })
}

fn go_on_sending(sending: Sending) -> Result<OnAccept> {
    on_accept(|app| app.send(sending))
}

pub(super) fn input_value(text: &str, input: &str, entry: &CatalogEntry) -> Result<Value> {
    let field = entry.subject.inputs.root().member(input);
    typed_value(text, field.map_or(Types::ANY, |field| field.node.types))
}

pub(super) fn name(text: &str) -> Result<String> {
    check_name(text).map(|()| text.trim().to_owned())
}

pub(super) fn optional<T>(text: &str, read: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
    Some(text.trim())
        .filter(|text| !text.is_empty())
        .map(read)
        .transpose()
}

fn id(text: &str) -> Result<String> {
    check_id(text.trim()).map(|()| text.trim().to_owned())
}

/// JSON where that gives a value of the right type, and otherwise the text itself.
pub(super) fn typed_value(text: &str, types: Types) -> Result<Value> {
    // The parser would take a leading slash for the start of a comment.
    let is_path_like = text.trim_start().starts_with('/');
    match json::parse(text).ok().filter(|_| !is_path_like) {
        Some(value) if types.admits(&value) => Ok(value),
        _ if types.has(JsonType::String) => Ok(text.into()),
        _ => json::check_integers(text).and(Err(problem!("expected {types}"))),
    }
}
