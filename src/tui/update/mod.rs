//! Changes the state for each event.

mod action_menu;
pub mod applying;
pub mod calls;
mod claim;
mod client_entry;
mod file_changes;
mod gate;
mod hand_over;
mod history;
mod keeping_tests;
mod live;
pub mod loading;
mod mouse;
mod navigate;
mod only_failures;
mod real_run;
mod saving;
mod saving_all;
mod sharing;
mod sign_in;
mod unfinished;
mod wrappers;

use std::fmt::Display;

use crossterm::event::{Event as TerminalEvent, KeyEvent, KeyEventKind};
use ratatui::layout::Rect;

use super::dialogs::Dialog;
use super::keys::{Action, Scope};
use super::panes::Pane;
use super::state::{App, HistoryDirection, Move, Notice, Text, TextLine, Tone, Zoom};
use super::update::applying::SendGoal;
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
            Event::Remote(Notice::SignInAt(address)) => self.show_sign_in_page(address),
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
            return self.keep_tests();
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
                self.add_calls("pasted", calls);
            }
            Some(Dialog::Prompt(prompt)) => prompt.on_paste(&text, self),
            other => self.dialog = other,
        }
    }

    pub fn act(&mut self, action: Action) {
        if let Some(how) = self.movement(action) {
            return self.go(how);
        }
        if self.needs_a_wrapper(action) {
            let settings = self.keymap.first(Action::OpenSettings);
            return self.say(Tone::Plain, format_args!("This tool is passed on as it is. To wrap it, press {settings} and choose Results."));
        }
        // The zoomed view hides the rows, and nothing is decided unseen.
        let scope = action.binding().scope;
        if self.is_zoomed() && scope == self.scope() {
            return self.end_zoom();
        }
        match self.work.as_ref().map(|work| work.pane.definition()) {
            Some(pane) if pane.scope == scope => (pane.on_action)(self, action),
            None if scope == Scope::List => self.on_list(action),
            _ => self.on_any(action),
        }
    }

    /// Carries out an action that belongs to no one pane.
    fn on_any(&mut self, action: Action) {
        match action {
            Action::Save => self.save(),
            Action::SaveAll => self.save_all(),
            Action::Copy => self.copy(),
            Action::OnlyFailures => self.catch_only_failures(),
            Action::HandOver => self.hand_over(),
            Action::Share => self.offer_to_share(),
            Action::Apply => self.start_sending(SendGoal::Apply),
            Action::Publish => self.start_sending(SendGoal::Publish),
            Action::RunOnWf => self.ask_to_run_on_wf(),
            Action::OpenOutputs => self.toggle(Pane::Fields),
            Action::OpenInputs => self.toggle(Pane::Inputs),
            Action::OpenSamples => self.toggle(Pane::Samples),
            Action::QuickCall => self.start_quick_call(),
            Action::NextView => self.step_tab(1),
            Action::PreviousView => self.step_tab(-1),
            Action::ViewDown => self.scroll_view(self.half_a_view()),
            Action::ViewUp => self.scroll_view(-self.half_a_view()),
            Action::Zoom => self.toggle_zoom(Zoom::View),
            Action::TakeOver => self.take_over(),
            Action::SwitchRunsOn => self.switch_runs_on(),
            Action::Afresh => self.start_afresh(),
            Action::AnotherWrapper => self.ask_for_another_wrapper(),
            Action::Next => self.next_capability(),
            Action::Undo => self.undo_or_redo(HistoryDirection::Undo),
            Action::Redo => self.undo_or_redo(HistoryDirection::Redo),
            Action::ClientEntry => self.choose_client(),
            Action::Log => self.show_log(),
            Action::Help => self.show_actions(),
            Action::OpenSettings => self.choose_setting(),
            Action::ResultDown => self.scroll_result(1),
            Action::ResultUp => self.scroll_result(-1),
            Action::ZoomResult => self.toggle_zoom(Zoom::Result),
            Action::ChangeLine => self.change_line(),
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
