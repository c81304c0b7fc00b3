//! Changes the state for each event, and says what should be done. Nothing here does any I/O.

mod action_menu;
pub mod applying;
pub mod calls;
mod claim;
mod client_entry;
mod file_changes;
mod hand_over;
mod history;
mod keeping_tests;
mod live;
mod loading;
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
use super::event::{Effect, Event, Overwrite};
use super::keys::{Action, Scope};
use super::panes::Pane;
use super::requests::Notice;
use super::state::{App, HistoryDirection, Move, Text, TextLine, Tone, Zoom};
use super::update::applying::SendGoal;
use super::update::calls::parse_calls;
use crate::text::count;

impl App {
    pub fn update(&mut self, event: Event) -> Vec<Effect> {
        let was_open = self.open_index();
        match event {
            Event::Terminal(event) => self.on_terminal(event),
            Event::Tick => self.jobs.tick(),
            Event::Remote(Notice::Done(id, answer)) => self.answered(id, answer),
            Event::Remote(Notice::SignInAt(id, address)) => self.show_sign_in_page(id, address),
            Event::Remote(Notice::Log(line)) => self.log.push(line),
            Event::StartItemsFound(start) => self.show_start_items(start),
            Event::ServerResolved(server) => self.connect(server),
            Event::ReviewsFound(found, arrival) => self.take_in(found, arrival),
            Event::Claimed(index, paired) => self.claimed(index, paired),
            Event::Started(beside, paired) => self.started_another(beside, *paired),
            Event::Kept(index, tracking) => self.kept(index, tracking),
            // What a dialog is about must not change under it.
            Event::LookDue if self.dialog.is_some() => {}
            Event::LookDue => self.look(),
            Event::Looked(look) => self.looked(*look),
            Event::ChangedBeforeSaving(look) => self.changed_before_saving(*look),
            Event::SetAside(index, chosen, file) => self.set_aside(index, chosen, file),
            Event::SamplesSetAside(samples, file) => self.say(
                Tone::Plain,
                format_args!(
                    "Moved {} with the old name to {}",
                    count(samples, "sample"),
                    file.display()
                ),
            ),
            Event::WouldReplace(files, savings) => self.ask_to_replace(&files, savings),
            Event::ReplacedFound(files, all) => self.ask_to_save_all(all, &files),
            Event::Saved(results) => self.saved(results),
            Event::SampleRead(name, calls) => self.add_calls(&name, calls),
            Event::Edited(text) => self.edited(text),
            Event::ClientEntryMade(client, entry) => self.show_client_entry(client, entry),
            Event::HandedOver(folder) => self.show_line_for_agent(&folder),
            Event::Failed(problem) => self.complain(problem),
        }
        if self.open_index() != was_open {
            self.look();
            self.ask_which_version();
        }
        std::mem::take(&mut self.effects)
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
        self.message = None;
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
            Some(Action::Interrupt) if self.is_asking_to_quit() => self.effects.push(Effect::Quit),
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
            Action::Save => self.save(Overwrite::AskFirst),
            Action::SaveAll => self.save_all(),
            Action::Copy => self.copy(Overwrite::AskFirst),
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
