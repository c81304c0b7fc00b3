//! Changes the state for each event.

pub mod calls;
mod file_changes;
mod history;
mod live;
pub mod loading;
mod mouse;
mod navigate;
mod opening;
mod unfinished;

use std::fmt::Display;

use crossterm::event::{Event as TerminalEvent, KeyEvent, KeyEventKind};
use ratatui::layout::Rect;

use super::actions;
use super::actions::action_menu::show_actions;
use super::actions::client_entry::choose_client;
use super::actions::keeping_tests::keep_tests;
use super::actions::refusal::refusal;
use super::actions::saving_all::save_all;
use super::actions::sign_in::show_sign_in_page;
use super::actions::wrappers::ask_for_another_wrapper;
use super::dialogs::Dialog;
use super::keys::{Action, Scope};
use super::panes::samples::keys::add_calls;
use super::panes::tools::keys::on_list;
use super::state::{App, HistoryDirection, Move, Notice, Text, TextLine, Tone};
use super::update::calls::parse_calls;

pub enum Event {
    /// The screen has the terminal, and notices signals, so it may start a server.
    Started,
    Terminal(TerminalEvent),
    /// Turns the spinner. It comes only while a request is under way.
    Tick,
    Remote(Notice),
    /// It is time to look whether the open review's files have changed.
    LookDue,
}

impl App {
    /// Decisions are in the store when this returns.
    pub fn update(&mut self, event: Event) {
        let was_open = self
            .open_index()
            .filter(|_| !matches!(event, Event::Started));
        match event {
            Event::Started => self.reach_the_source(),
            Event::Terminal(event) => self.on_terminal(event),
            Event::Tick => self.jobs.tick(),
            Event::Remote(Notice::Done(id, answer)) => self.answered(id, answer),
            Event::Remote(Notice::SignInAt(address)) => show_sign_in_page(self, address),
            Event::Remote(Notice::Log(line)) => self.log.push(line),
            // What a dialog is about must not change under it.
            Event::LookDue if self.dialog.is_some() => {}
            Event::LookDue => self.look(),
        }
        if self.open_index() != was_open {
            self.ask_which_version();
            self.look();
        }
    }

    fn on_terminal(&mut self, event: TerminalEvent) {
        match event {
            TerminalEvent::Key(key) if key.kind != KeyEventKind::Release => self.on_key(key),
            TerminalEvent::Mouse(mouse) => self.on_mouse(mouse),
            TerminalEvent::Paste(text) => self.on_paste(&text),
            TerminalEvent::Resize(width, height) => self.size = Rect::new(0, 0, width, height),
            _ => {}
        }
    }

    fn on_key(&mut self, key: KeyEvent) {
        (self.message, self.alert) = (None, None);
        let (scope, was_offering_tests) =
            (self.scope(), std::mem::take(&mut self.is_offering_tests));
        if was_offering_tests
            && self.dialog.is_none()
            && self.keymap.action(Scope::Dialog, key.into()) == Some(Action::Yes)
        {
            return self.in_review(keep_tests);
        }
        match self.keymap.action(scope, key.into()) {
            // A second interrupt does not ask again.
            Some(Action::Interrupt) if self.is_asking_to_quit() => self.has_quit = true,
            Some(Action::Interrupt) => self.quit(),
            _ if let Some(dialog) = self.dialog.take() => dialog.on_key(key, self),
            Some(action) => self.act(action),
            None if scope == Scope::Samples
                && self.keymap.action(Scope::Decisions, key.into()) == Some(Action::Confirm) =>
            {
                let back = self.keymap.first(Action::Back);
                self.say(
                    Tone::Plain,
                    format_args!("You are in the samples. {back} goes back to the decisions."),
                );
            }
            None => {}
        }
    }

    /// Pasted text goes into the prompt. With none open, it is taken as a sample, and never as keys.
    fn on_paste(&mut self, text: &str) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        match self.dialog.take() {
            None if self.work.is_some() => {
                let calls = parse_calls(&text).map_err(|problem| problem.at("the pasted sample"));
                self.in_review(|open| add_calls(open, "pasted", calls));
            }
            Some(Dialog::Prompt(prompt)) => prompt.on_paste(&text, self),
            other => self.dialog = other,
        }
    }

    pub fn act(&mut self, action: Action) {
        if let Some(how) = self.movement(action) {
            return self.go(how);
        }
        if let Some(why) = refusal(self, action) {
            return self.say(Tone::Plain, why);
        }
        match action.binding().scope {
            Scope::List => on_list(self, action),
            Scope::Screens | Scope::Dialog | Scope::Everywhere => self.on_any_screen(action),
            _ => self.in_review(|open| actions::in_review(open, action)),
        }
    }

    fn on_any_screen(&mut self, action: Action) {
        match action {
            Action::SaveAll => save_all(self),
            Action::AnotherWrapper => ask_for_another_wrapper(self),
            Action::Next => self.next_capability(),
            Action::Undo => self.undo_or_redo(HistoryDirection::Undo),
            Action::Redo => self.undo_or_redo(HistoryDirection::Redo),
            Action::ClientEntry => choose_client(self),
            Action::Log => self.show_log(),
            Action::Help => show_actions(self),
            Action::Back => self.back(),
            Action::Quit => self.quit(),
            _ => {}
        }
    }

    fn show_log(&mut self) {
        let mut text: Text = self.log.lines().map(TextLine::plain).collect();
        for problem in &self.catalog.problems {
            text.push(TextLine::warning(problem.to_string()));
        }
        if text.is_empty() {
            text.push(TextLine::quiet(
                "Everything loaded, and no server has written to stderr.",
            ));
        }
        self.page("Log", text);
        self.go(Move::LAST);
    }

    pub fn say(&mut self, tone: Tone, text: impl Display) {
        self.message = Some(TextLine::new(tone, text.to_string()));
    }

    pub fn complain(&mut self, problem: impl Display) {
        self.say(Tone::Bad, problem);
    }
}
