//! Keys on samples and on the form of arguments.

use std::sync::Arc;

use serde_json::Value;

use super::shaping::value_hint;
use crate::capability::Reply;
use crate::json::{self, FILE_WIDTH, compact, file_text, pretty, to_value};
use crate::problem::Result;
use crate::review::{Origin, Pinned, Sample};
use crate::schema::validate;
use crate::source::{Request, Secrets};
use crate::tui::event::Effect;
use crate::tui::keys::Action;
use crate::tui::state::{App, Ask, Move, Pane, Text, Then, Tone};

pub(super) fn parse_reply(text: &str) -> Result<Reply> {
    Reply::try_from(json::parse(text)?)
}

impl App {
    pub(super) fn on_samples(&mut self, action: Action) {
        let Some((work, _)) = self.open() else { return };
        let at = work.sample_cursor.at;
        match (
            action,
            work.sample()
                .map(|(sample, run)| (sample.clone(), run.ending())),
        ) {
            (Action::LoadSample, _) => self.prompt(
                Ask::SampleFile,
                "Load a sample",
                "The path of an MCP result or a wf call reply.",
                "",
            ),
            (Action::PasteSample, _) => self.prompt(
                Ask::SampleText,
                "Paste a sample",
                "An MCP result or a wf call reply, as JSON.",
                "",
            ),
            (Action::Arguments, _) => self.show(Pane::Form),
            (Action::EditSample, Some((sample, _))) => {
                let text = self
                    .unparsed
                    .take()
                    .unwrap_or_else(|| file_text(&to_value(&sample.reply)));
                self.effects.push(Effect::Edit(text));
            }
            (Action::PinSample | Action::RemoveSample, Some((sample, _)))
                if sample.origin == Origin::Pinned =>
            {
                self.change_entry(format!("unpin {}", sample.name), |entry| {
                    entry.review.samples.remove(at);
                    if action == Action::PinSample
                        && entry
                            .samples
                            .iter()
                            .all(|other| other.reply != sample.reply)
                    {
                        entry.samples.insert(
                            0,
                            Sample {
                                origin: Origin::Supplied,
                                ..sample.clone()
                            },
                        );
                    }
                });
            }
            (Action::PinSample, Some((sample, ending))) => {
                let mut text = vec![
                    (
                        Tone::Warning,
                        "This whole result goes into the review file. Look for private data first."
                            .to_owned(),
                    ),
                    (
                        Tone::Plain,
                        format!(
                            "From then on, exports and `check` insist on this ending: {ending}."
                        ),
                    ),
                ];
                text.extend(json_text(&self.without_secrets(&sample.reply)));
                self.question(
                    &format!("Pin {}?", sample.name),
                    text,
                    Then::PinSample(sample),
                );
            }
            (Action::RemoveSample, Some((sample, _))) if sample.origin == Origin::Supplied => self
                .change_samples(work.index, |samples| {
                    samples.retain(|other| *other != sample)
                }),
            (Action::RemoveSample, _) => self.say(
                Tone::Plain,
                "Generated samples follow from the rules, and cannot be removed.",
            ),
            _ => {}
        }
    }

    fn without_secrets(&self, reply: &Reply) -> Value {
        let mut value = to_value(reply);
        self.catalog
            .server
            .as_ref()
            .map_or_else(Secrets::from_environment, |server| server.secrets.clone())
            .hide_in(&mut value);
        value
    }

    pub(super) fn pin_sample(&mut self, sample: &Sample) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        let result = match Reply::try_from(self.without_secrets(&sample.reply)) {
            Ok(reply) => Arc::new(reply),
            Err(problem) => return self.complain(problem),
        };
        let expect = work.wrapper.run(&work.given, &result).ending();
        let pinned = Pinned {
            name: free_name(
                &sample.name,
                entry.review.samples.iter().map(|pinned| &pinned.name),
            ),
            expect,
            result,
        };
        let place = entry.review.samples.len();
        self.edit(format!("pin {}", pinned.name), |review, _| {
            review.samples.push(pinned.clone())
        });
        self.go(Move::To(place));
    }

    fn change_samples(&mut self, index: usize, change: impl FnOnce(&mut Vec<Sample>)) {
        self.catalog
            .change(index, |entry| change(&mut entry.samples));
        self.refresh();
    }

    pub(super) fn add_sample(&mut self, name: &str, reply: Result<Reply>) {
        match (reply, self.work.as_ref().map(|work| work.index)) {
            (Ok(reply), Some(index)) => self.add_sample_to(index, name, reply),
            (Err(problem), _) => self.complain(problem),
            _ => {}
        }
    }

    pub(super) fn add_sample_to(&mut self, index: usize, name: &str, reply: Reply) {
        let Some(entry) = self.catalog.entry(index) else {
            return;
        };
        let (open_before, pinned) = (entry.open, entry.review.samples.len());
        let name = free_name(name, entry.samples.iter().map(|sample| &sample.name));
        self.change_samples(index, |samples| {
            samples.insert(
                0,
                Sample {
                    name: name.clone(),
                    origin: Origin::Supplied,
                    reply: Arc::new(reply),
                },
            )
        });
        if self.work.as_ref().is_some_and(|work| work.index == index) && self.dialog.is_none() {
            self.show(Pane::Samples);
            self.go(Move::To(pinned));
        }
        match self
            .catalog
            .entry(index)
            .map_or(0, |entry| entry.open.saturating_sub(open_before))
        {
            0 => self.say(
                Tone::Good,
                format_args!("Added the sample {name}. It is not stored unless you pin it."),
            ),
            new => self.say(
                Tone::Warning,
                format_args!(
                    "Added the sample {name}. Its fields raise {}.",
                    crate::text::count(new, "new decision")
                ),
            ),
        }
    }

    pub(super) fn edited(&mut self, text: Result<String>) {
        match text.map(|text| (parse_reply(&text), text)) {
            Ok((Ok(reply), _)) => self.add_sample("edited", Ok(reply)),
            Ok((Err(problem), text)) => {
                self.unparsed = Some(text);
                self.complain(format_args!(
                    "{} {} opens your text again.",
                    problem.at("the edited sample"),
                    self.keymap.first(Action::EditSample)
                ));
            }
            Err(problem) => self.complain(problem),
        }
    }

    pub(super) fn on_form(&mut self, action: Action) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        let selected = work
            .input_name()
            .and_then(|name| Some((name.clone(), entry.subject.inputs.root().member(name)?)));
        match (action, selected) {
            (Action::Call, _) => self.ask_to_call(),
            (Action::RawArguments, _) => self.prompt(
                Ask::Arguments,
                "Arguments",
                "A JSON object.",
                compact(&entry.arguments),
            ),
            (_, Some((name, _))) if entry.review.exposed(&name).is_none() => self.say(
                Tone::Plain,
                format_args!("The wrapper pins or hides {name}."),
            ),
            (Action::SetArgument, Some((name, field))) => {
                let current = entry.arguments.get(&name).map(compact).unwrap_or_default();
                self.prompt(
                    Ask::Argument(name.clone()),
                    name,
                    value_hint(field),
                    current,
                );
            }
            (Action::ClearArgument, Some((name, _))) => {
                self.change_arguments(|arguments| _ = arguments.shift_remove(&name))
            }
            _ => {}
        }
    }

    pub(super) fn change_arguments(
        &mut self,
        change: impl FnOnce(&mut serde_json::Map<String, Value>),
    ) {
        if let Some(entry) = self
            .work
            .as_ref()
            .and_then(|work| self.catalog.entry_mut(work.index))
        {
            change(&mut entry.arguments);
        }
        self.refresh();
    }

    /// Always asks, whatever the server claims about the tool.
    fn ask_to_call(&mut self) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        let Some(server) = &self.catalog.server else {
            return self.say(
                Tone::Warning,
                "Only a live source can be called. The dry run uses these arguments.",
            );
        };
        let capability = &entry.subject.capability;
        let inputs = &work.wrapper.plan.inputs;
        let arguments = inputs.arguments(&inputs.input_for(&entry.arguments));

        let shown = Value::from(arguments.clone());
        let claims = capability.annotations.as_deref().map_or(
            "The server says nothing about its effects.".to_owned(),
            |claims| format!("The server claims, unverified: {}", compact(claims)),
        );
        let mut text = vec![
            (
                Tone::Warning,
                format!("This really runs the tool on {}.", server.label),
            ),
            (Tone::Plain, claims),
        ];
        text.extend(
            validate(&capability.input_schema, &shown)
                .err()
                .map(|misfit| {
                    (
                        Tone::Bad,
                        format!("The arguments do not fit the schema: {misfit}"),
                    )
                }),
        );
        text.extend(json_text(&shown));
        let name = capability.name.clone();
        self.question(
            &format!("Call {name}?"),
            text,
            Then::Call(Request::Call { name, arguments }),
        );
    }
}

fn json_text(value: &Value) -> Text {
    pretty(value, FILE_WIDTH * 2 / 3)
        .lines()
        .map(|line| (Tone::Plain, line.to_owned()))
        .collect()
}

fn free_name<'a>(name: &str, taken: impl Iterator<Item = &'a String> + Clone) -> String {
    let mut names = [name.to_owned()]
        .into_iter()
        .chain((2..).map(|n| format!("{name} {n}")));
    names
        .find(|name| taken.clone().all(|other| other != name))
        .unwrap_or_default()
}
