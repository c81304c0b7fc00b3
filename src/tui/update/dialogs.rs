//! Menus, questions and pages of text.

use crate::review::OnError;
use crate::tui::event::Effect;
use crate::tui::keys::{Action, Key, Scope, TABLE};
use crate::tui::state::{App, Ask, Choice, Dialog, Move, Text, Then, Tone};
use crate::tui::view::{inside, last_top, page_area};

impl App {
    pub(super) fn page(&mut self, title: &str, text: Text) {
        self.dialog = Some(Dialog::Page {
            title: title.to_owned(),
            text,
            scroll: 0,
            then: None,
        });
    }

    pub(super) fn question(&mut self, title: &str, text: Text, then: Then) {
        self.dialog = Some(Dialog::Page {
            title: title.to_owned(),
            text,
            scroll: 0,
            then: Some(then),
        });
    }

    /// How far the open page can scroll.
    pub(super) fn last_page_top(&self) -> usize {
        match &self.dialog {
            Some(Dialog::Page { text, .. }) => last_top(text, inside(page_area(self.size, text))),
            _ => 0,
        }
    }

    pub(super) fn answer(&mut self, action: Action) {
        match (self.dialog.take(), action) {
            (_, Action::No | Action::Back) | (Some(Dialog::Page { then: None, .. }), _) => {}
            (
                Some(Dialog::Page {
                    then: Some(then), ..
                }),
                Action::Yes,
            ) => self.proceed(then),
            (
                Some(Dialog::Menu {
                    mut choices,
                    cursor,
                    ..
                }),
                Action::Choose | Action::Yes,
            ) => self.choose(choices.swap_remove(cursor.at).1),
            (Some(Dialog::Share { offers, .. }), Action::Choose | Action::Yes) => {
                self.share(&offers)
            }
            (Some(Dialog::Share { mut offers, cursor }), Action::Toggle) => {
                offers[cursor.at].is_ticked ^= true;
                self.dialog = Some(Dialog::Share { offers, cursor });
            }
            (unanswered, _) => self.dialog = unanswered,
        }
    }

    pub(super) fn proceed(&mut self, then: Then) {
        match then {
            Then::Save { agreed } => self.save(agreed),
            Then::Copy { agreed } => self.copy(agreed),
            Then::Write { savings, replace } => {
                self.effects.push(Effect::Save { savings, replace })
            }
            Then::PinSample(sample) => self.pin_sample(&sample),
            Then::Call(request) => self.call(request),
            Then::Send(sending) => self.send(sending),
            Then::Quit => self.effects.push(Effect::Quit),
        }
    }

    fn choose(&mut self, choice: Choice) {
        let current = self.open().map(|(_, entry)| entry.review.on_error.clone());
        match (choice, current) {
            (Choice::Filter(filter), _) => {
                self.catalog.filter = filter;
                self.catalog.list();
            }
            (Choice::ErrorField(path), _) => self.set_on_error(OnError::FailWith(path)),
            (Choice::ErrorOutcome, Some(OnError::Outcome(name))) => self.prompt(
                Ask::ErrorOutcome,
                "On error, end in",
                "An outcome's name.",
                name,
            ),
            (Choice::ErrorOutcome, _) => self.prompt(
                Ask::ErrorOutcome,
                "On error, end in",
                "An outcome's name.",
                crate::capability::ERROR,
            ),
            (Choice::ErrorMessage, Some(OnError::Fail(message))) => self.prompt(
                Ask::ErrorMessage,
                "On error, fail with",
                "The run's error message.",
                message,
            ),
            (Choice::ErrorMessage, _) => self.prompt(
                Ask::ErrorMessage,
                "On error, fail with",
                "The run's error message.",
                "",
            ),
        }
    }

    /// The keys that work here first, then the rest.
    pub(super) fn show_help(&mut self) {
        let mut scopes = Scope::ALL;
        scopes.sort_by_key(|scope| !self.scope().includes(*scope));
        let mut text = Text::new();
        for scope in scopes {
            text.push((Tone::Strong, scope.title().to_owned()));
            text.extend(
                TABLE
                    .iter()
                    .filter(|binding| binding.scope == scope)
                    .map(|binding| {
                        let keys: Vec<String> = self
                            .keymap
                            .keys(binding.action)
                            .iter()
                            .map(Key::to_string)
                            .collect();
                        (
                            Tone::Plain,
                            format!(" {:<13} {}", keys.join(" "), binding.help),
                        )
                    }),
            );
        }
        self.page("Keys", text);
    }

    pub(super) fn show_log(&mut self) {
        let problems = self
            .catalog
            .problems
            .iter()
            .map(|problem| (Tone::Warning, problem.to_string()));
        let mut text: Text = self
            .log
            .iter()
            .map(|line| (Tone::Plain, line.clone()))
            .chain(problems)
            .collect();
        if text.is_empty() {
            text.push((
                Tone::Quiet,
                "Everything loaded, and no server has written to stderr.".to_owned(),
            ));
        }
        self.page("Log", text);
        self.go(Move::To(usize::MAX));
    }
}
