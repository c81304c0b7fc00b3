//! Changes the state for each event, and says what should be done. Nothing here does any I/O.

mod browse;
mod decisions;
mod dialogs;
mod history;
mod live;
mod navigate;
mod prompts;
mod rules;
mod samples;
mod saving;
mod shaping;
mod sharing;

use std::fmt::Display;

use crossterm::event::{Event as Terminal, KeyEvent, KeyEventKind};
use ratatui::layout::Rect;

use super::event::{Effect, Event};
use super::keys::{Action, Scope};
use super::state::{App, Dialog, Pane, Tab, Then, Tone};
use crate::source::Notice;
use crate::text::count;

const LOG_LINES: usize = 2000;

impl App {
    pub fn update(&mut self, event: Event) -> Vec<Effect> {
        match event {
            Event::Terminal(Terminal::Key(key)) if key.kind != KeyEventKind::Release => {
                self.key(key)
            }
            Event::Terminal(Terminal::Mouse(mouse)) => self.mouse(mouse),
            Event::Terminal(Terminal::Paste(text)) => self.paste(&text),
            Event::Terminal(Terminal::Resize(width, height)) => {
                self.size = Rect::new(0, 0, width, height)
            }
            Event::Terminal(_) => {}
            Event::Tick => self.job.iter_mut().for_each(|job| job.ticks += 1),
            Event::Remote(Notice::Done(id, answer)) => self.answered(id, answer),
            Event::Remote(Notice::Log(line)) => {
                self.log.push_back(line);
                self.log.drain(..self.log.len().saturating_sub(LOG_LINES));
            }
            Event::Started(start) => self.started(start),
            Event::Stocked(stock, arrival) => self.stocked(stock, arrival),
            Event::Kept(index, held) => self.kept(index, held),
            Event::WouldReplace(files, savings) => self.ask_to_replace(&files, savings),
            Event::Saved(results) => self.saved(results),
            Event::SampleRead(name, reply) => self.add_sample(&name, reply),
            Event::Edited(text) => self.edited(text),
            Event::Failed(problem) => self.complain(problem),
        }
        std::mem::take(&mut self.effects)
    }

    fn key(&mut self, key: KeyEvent) {
        self.message = None;
        let scope = if self.dialog.is_some() {
            Scope::Dialog
        } else {
            self.scope()
        };
        let action = self.keymap.action(scope, key.into());
        match action {
            Some(Action::Interrupt)
                if matches!(
                    self.dialog,
                    Some(Dialog::Page {
                        then: Some(Then::Quit),
                        ..
                    })
                ) =>
            {
                self.effects.push(Effect::Quit)
            }
            Some(Action::Interrupt) => self.quit(),
            _ if matches!(self.dialog, Some(Dialog::Prompt(_))) => self.prompt_key(key),
            Some(action) => self.act(action),
            None => {}
        }
    }

    fn act(&mut self, action: Action) {
        if let Some(how) = self.movement(action) {
            return self.go(how);
        }
        if self.dialog.is_some() {
            return self.answer(action);
        }
        // The zoomed view hides the rows, and nothing is decided unseen.
        let scope = action.binding().scope;
        if self.work.as_ref().is_some_and(|work| work.is_zoomed) && scope == self.scope() {
            return self.act(Action::Zoom);
        }
        match scope {
            Scope::Decisions => self.on_decisions(action),
            Scope::Outputs => self.on_outputs(action),
            Scope::Inputs => self.on_inputs(action),
            Scope::Rule => self.on_rule(action),
            Scope::Samples => self.on_samples(action),
            Scope::Form => self.on_form(action),
            Scope::List => self.on_list(action),
            _ => self.on_any(action),
        }
    }

    fn on_any(&mut self, action: Action) {
        match action {
            Action::Save => self.save(false),
            Action::SaveAll => self.save_all(),
            Action::Copy => self.copy(false),
            Action::Share => self.offer_to_share(),
            Action::Apply | Action::Publish => self.start_sending(action == Action::Publish),
            Action::OpenOutputs => self.toggle(Pane::Outputs),
            Action::OpenInputs => self.toggle(Pane::Inputs),
            Action::OpenSamples => self.toggle(Pane::Samples),
            Action::NextView | Action::PreviousView => {
                self.show_tab(|tab| tab.step(if action == Action::NextView { 1 } else { -1 }))
            }
            Action::ViewDown | Action::ViewUp => self.scroll_view(
                if action == Action::ViewDown { 1 } else { -1 }
                    * (self.view_height() as isize / 2).max(1),
            ),
            Action::Zoom => self.work.iter_mut().for_each(|work| work.is_zoomed ^= true),
            Action::Afresh => self.start_afresh(),
            Action::Next => self.next_capability(),
            Action::Undo | Action::Redo => self.travel(action),
            Action::Log => self.show_log(),
            Action::Help => self.show_help(),
            Action::Back => self.back(),
            Action::Quit => self.quit(),
            _ => {}
        }
    }

    fn show_tab(&mut self, choose: impl Fn(Tab) -> Tab) {
        if let Some(work) = &mut self.work {
            (work.tab, work.scroll) = (choose(work.tab), 0);
        }
    }

    fn quit(&mut self) {
        let unkept: Vec<usize> = self
            .catalog
            .entries()
            .filter(|(_, entry)| entry.is_unkept)
            .map(|(index, _)| index)
            .collect();
        if unkept.is_empty() {
            return self.effects.push(Effect::Quit);
        }
        let text = format!(
            "{} could not be written to the data folder, and would be lost. Make room there, or save.",
            count(unkept.len(), "review")
        );
        self.question(
            "Quit and lose decisions?",
            vec![(Tone::Bad, text)],
            Then::Quit,
        );
        self.keep(unkept[0]);
    }

    fn say(&mut self, tone: Tone, text: impl Display) {
        self.message = Some((tone, text.to_string()));
    }

    fn complain(&mut self, problem: impl Display) {
        self.say(Tone::Bad, problem);
    }
}
