//! Typed answers. Each is checked at every key, by the same code that later carries it out.

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::sync::Arc;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use serde_json::Value;
use tui_input::backend::crossterm::EventHandler;
use tui_input::{Input as Line, InputRequest};

use super::samples::parse_reply;
use crate::json::{self, brief};
use crate::problem::{Result, problem};
use crate::review::{Arm, Case, Decision, Input, OnError, Output, check_name, check_pin};
use crate::schema::{JsonType, Types};
use crate::source::Server;
use crate::tui::event::Effect;
use crate::tui::state::{App, Ask, Dialog, Entry, Move, Prompt, Sending, Work};
use crate::wf::check_id;

/// What a good answer does.
type Outcome = Box<dyn FnOnce(&mut App)>;

fn will(action: impl FnOnce(&mut App) + 'static) -> Result<Outcome> {
    Ok(Box::new(action))
}

fn name(text: &str) -> Result<String> {
    check_name(text).map(|()| text.trim().to_owned())
}

fn optional<T>(text: &str, read: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
    Some(text.trim())
        .filter(|text| !text.is_empty())
        .map(read)
        .transpose()
}

fn id(text: &str) -> Result<String> {
    check_id(text.trim()).map(|()| text.trim().to_owned())
}

/// JSON where that gives a value of the right type, and otherwise the text itself.
fn typed_value(text: &str, types: Types) -> Result<Value> {
    match json::parse(text)
        .ok()
        .filter(|_| !text.trim_start().starts_with('/'))
    {
        Some(value) if types.admits(&value) => Ok(value),
        _ if types.has(JsonType::String) => Ok(text.into()),
        _ => Err(problem!("expected {types}")),
    }
}

impl App {
    pub(super) fn prompt(
        &mut self,
        ask: Ask,
        title: impl Into<String>,
        hint: impl Into<String>,
        suggestion: impl Into<String>,
    ) {
        let input = Line::new(suggestion.into());
        self.dialog = Some(Dialog::Prompt(Prompt {
            ask,
            title: title.into(),
            hint: hint.into(),
            is_suggestion: !input.value().is_empty(),
            input,
            objection: None,
        }));
    }

    pub(super) fn prompt_key(&mut self, key: KeyEvent) {
        let Some(Dialog::Prompt(mut prompt)) = self.dialog.take() else {
            return;
        };
        let is_search = matches!(prompt.ask, Ask::Search | Ask::FindField);
        // A terminal without bracketed paste sends a sample's line breaks as keys.
        let is_line_break = key.code == KeyCode::Enter
            || key.code == KeyCode::Char('j') && key.modifiers == KeyModifiers::CONTROL;
        match key.code {
            KeyCode::Esc if is_search => return self.search(&prompt.ask, ""),
            KeyCode::Esc => return,
            KeyCode::Up | KeyCode::Down if is_search => {
                self.go(Move::By(if key.code == KeyCode::Up { -1 } else { 1 }))
            }
            _ if is_line_break => match self.interpret(&prompt.ask, prompt.input.value()) {
                Ok(outcome) => return outcome(self),
                Err(problem) => {
                    if matches!(prompt.ask, Ask::SampleText | Ask::Arguments) {
                        prompt.input.handle(InputRequest::InsertChar('\n'));
                    }
                    prompt.objection = Some(problem.to_string());
                }
            },
            _ => {
                if std::mem::take(&mut prompt.is_suggestion)
                    && matches!(key.code, KeyCode::Char(_))
                    && (key.modifiers - KeyModifiers::SHIFT).is_empty()
                {
                    prompt.input.reset();
                }
                prompt.input.handle_event(&Event::Key(key));
                return self.typed(prompt);
            }
        }
        self.dialog = Some(Dialog::Prompt(prompt));
    }

    fn typed(&mut self, mut prompt: Prompt) {
        let text = prompt.input.value();
        prompt.objection = self
            .interpret(&prompt.ask, text)
            .err()
            .filter(|_| !text.is_empty())
            .map(|problem| problem.to_string());
        self.search(&prompt.ask, text);
        self.dialog = Some(Dialog::Prompt(prompt));
    }

    /// Pasted text goes into the prompt. With none open, it is taken as a sample, and never as keys.
    pub(super) fn paste(&mut self, text: &str) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        match self.dialog.take() {
            None
            | Some(Dialog::Prompt(Prompt {
                ask: Ask::SampleText,
                ..
            })) if self.work.is_some() => {
                self.add_sample(
                    "pasted",
                    parse_reply(&text).map_err(|problem| problem.at("the pasted sample")),
                );
            }
            Some(Dialog::Prompt(mut prompt)) => {
                let before = if std::mem::take(&mut prompt.is_suggestion) {
                    ""
                } else {
                    prompt.input.value()
                };
                let (head, tail) = before.split_at(
                    before
                        .char_indices()
                        .nth(prompt.input.cursor())
                        .map_or(before.len(), |(at, _)| at),
                );
                let head = format!("{head}{}", text.trim_end_matches('\n'));
                prompt.input = Line::new(format!("{head}{tail}")).with_cursor(head.chars().count());
                self.typed(prompt);
            }
            other => self.dialog = other,
        }
    }

    fn search(&mut self, ask: &Ask, query: &str) {
        match (ask, &mut self.work) {
            (Ask::Search, _) if self.catalog.query != query => {
                query.clone_into(&mut self.catalog.query);
                self.catalog.list();
                self.catalog.go(Move::To(0));
            }
            (Ask::FindField, Some(work)) if work.tree.query != query => {
                query.clone_into(&mut work.tree.query);
                self.catalog
                    .entry(work.index)
                    .into_iter()
                    .for_each(|entry| work.tree.list(&entry.subject.outputs));
                work.tree.cursor.at = 0;
            }
            _ => {}
        }
    }

    fn interpret(&self, ask: &Ask, text: &str) -> Result<Outcome> {
        match (ask.clone(), self.open()) {
            (Ask::Search, _) => will(App::open_selected),
            (Ask::OpenWorkspace, _) => {
                let (id, server) = (id(text)?, self.catalog.server.clone());
                will(move |app| {
                    server
                        .into_iter()
                        .for_each(|server| app.open_workspace(server, id.clone()))
                })
            }
            (Ask::WfUrl(sending), _) => {
                let server = Server::wf(text.trim(), &[])?;
                will(|app| {
                    app.options.wf = Some(Arc::new(server));
                    app.send(sending);
                })
            }
            (Ask::Workspace(sending), _) => id(text).and_then(|id| {
                will(move |app| {
                    app.send(Sending {
                        workspace_id: Some(id),
                        ..sending
                    })
                })
            }),
            (Ask::Artifact(sending), _) => id(text).and_then(|id| {
                will(move |app| {
                    app.send(Sending {
                        artifact: Some(id),
                        ..sending
                    })
                })
            }),
            (ask, Some((work, entry))) => about_review(ask, text, work, entry),
            (_, None) => will(|_| ()),
        }
    }
}

fn about_review(ask: Ask, text: &str, work: &Work, entry: &Entry) -> Result<Outcome> {
    let (review, subject) = (&entry.review, &entry.subject);
    let input_value = |input: &str| {
        let value = typed_value(
            text,
            subject
                .inputs
                .root()
                .member(input)
                .map_or(Types::ANY, |field| field.node.types),
        )?;
        check_pin(subject, input, &value).map(|()| value)
    };
    match ask {
        Ask::Outcome(path, arm) => {
            let outcome = optional(text, name)?;
            will(move |app| {
                app.edit_rule(&path, |rule| rule.set_outcome(arm, outcome.clone()));
                app.go(Move::By(1));
            })
        }
        Ask::NewValue(path) => {
            let equals = typed_value(
                text,
                subject
                    .outputs
                    .get(&path)
                    .map_or(Types::ANY, |field| field.node.types.without_null()),
            )?;
            let rule = entry.rule_for(&path);
            if equals.is_null() || rule.case_for(&equals).is_some() {
                return Err(problem!("{} has a row already", brief(&equals)));
            }
            will(move |app| {
                let case = Case {
                    outcome: Some(crate::review::outcome_named(&equals)),
                    equals,
                };
                app.edit_rule(&path, |rule| rule.cases.push(case.clone()));
                app.go(Move::To(rule.cases.len()));
                if let Some(edited) = app.open().map(|(_, entry)| entry.rule_for(&path)) {
                    app.ask_for_outcome(&edited, Arm::Case(rule.cases.len()));
                }
            })
        }
        Ask::OutputName(path) => {
            let name = name(text)?;
            if let Some(other) = work
                .kept
                .values()
                .find(|output| output.source != path && output.name() == name)
            {
                return Err(problem!("{} is returned as {name} already", other.source));
            }
            let extract = work.kept.get(&path).map_or(
                subject
                    .is_raw_content(&path)
                    .then_some(crate::review::Extract::Text),
                |output| output.extract,
            );
            will(move |app| {
                app.decide(&Decision::Keep(Output {
                    source: path,
                    rename: Some(name),
                    extract,
                }))
            })
        }
        Ask::InputName(input) => {
            let name = name(text)?;
            let taken: HashSet<&str> = work
                .input_names
                .iter()
                .filter(|other| **other != input)
                .filter_map(|other| review.exposed(other))
                .collect();
            if taken.contains(name.as_str()) {
                return Err(problem!("another input is named {name} already"));
            }
            will(move |app| app.shape_input(&input, (name != input).then_some(Input::Rename(name))))
        }
        Ask::Pin(input) => input_value(&input)
            .and_then(|value| will(move |app| app.shape_input(&input, Some(Input::Pin(value))))),
        Ask::Argument(input) => input_value(&input).and_then(|value| {
            will(|app| {
                app.change_arguments(|arguments| _ = arguments.insert(input, value));
                app.go(Move::By(1));
            })
        }),
        Ask::Arguments => json::parse(text)
            .and_then(json::typed)
            .and_then(|typed| will(|app| app.change_arguments(|arguments| *arguments = typed))),
        Ask::Name => optional(text, name).and_then(|name| {
            will(move |app| {
                app.edit("name the wrapper", |review, _| {
                    review.name.clone_from(&name)
                })
            })
        }),
        Ask::DefaultOutcome => {
            let outcome = optional(text, name)?
                .filter(|outcome| outcome != subject.capability.main_outcome());
            will(move |app| {
                app.edit("set the default outcome", |review, _| {
                    review.default_outcome.clone_from(&outcome)
                })
            })
        }
        Ask::Retries => {
            let retry = optional(text, |text| {
                text.parse::<u32>()
                    .map_err(|_| problem!("expected a whole number"))
            })?;
            will(move |app| app.edit("set the retries", |review, _| review.retry = retry))
        }
        Ask::Timeout => {
            let seconds = optional(text, |text| {
                text.parse::<NonZeroU32>()
                    .map_err(|_| problem!("expected a whole number above 0"))
            })?;
            will(move |app| {
                app.edit("set the timeout", |review, _| {
                    review.timeout_seconds = seconds
                })
            })
        }
        Ask::ErrorOutcome => {
            name(text).and_then(|outcome| will(|app| app.set_on_error(OnError::Outcome(outcome))))
        }
        Ask::ErrorMessage => {
            name(text).and_then(|message| will(|app| app.set_on_error(OnError::Fail(message))))
        }
        Ask::SourceId(then) => {
            let source_id = if then.is_some() {
                Some(id(text)?)
            } else {
                optional(text, id)?
            };
            will(move |app| {
                app.options.source_id = source_id.clone().unwrap_or_default();
                app.edit("set the source id", |review, subject| {
                    review.set_source_id(&subject.capability, source_id.clone())
                });
                then.into_iter().for_each(|then| app.proceed(*then));
            })
        }
        Ask::SampleFile => {
            // Terminals quote a path that is dragged in.
            let path = name(text.trim().trim_matches(['\'', '"']))?;
            let home = path
                .strip_prefix("~/")
                .zip(std::env::home_dir())
                .map(|(rest, home)| home.join(rest));
            will(|app| {
                app.effects
                    .push(Effect::ReadSample(home.unwrap_or(path.into())))
            })
        }
        Ask::SampleText => {
            parse_reply(text).and_then(|reply| will(|app| app.add_sample("pasted", Ok(reply))))
        }
        Ask::Search
        | Ask::FindField
        | Ask::OpenWorkspace
        | Ask::WfUrl(_)
        | Ask::Workspace(_)
        | Ask::Artifact(_) => will(|_| ()),
    }
}
