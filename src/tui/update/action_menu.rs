//! The menu of actions: which are in it, and the keys that search and run them.

use crossterm::event::{Event, KeyCode, KeyEvent};
use tui_input::backend::crossterm::EventHandler;

use crate::judge::Question;
use crate::tui::keys::{Action, Scope, TABLE};
use crate::tui::state::{ActionMenu, App, DecisionRow, Dialog, MenuAction, Move, Pane};
use crate::wrapper::can_be_served;

const PAGE: isize = 10;

impl App {
    /// Those of the pane with the focus come first. Those on samples can be reached from any pane.
    pub(super) fn show_actions(&mut self) {
        let here = self.scope();
        let is_on_samples = |scope| scope == Scope::Samples && self.work.is_some();
        let mut bindings: Vec<_> = TABLE.iter().collect();
        bindings.retain(|binding| {
            (here.includes(binding.scope) || is_on_samples(binding.scope))
                && self.is_possible(binding.action)
        });
        bindings.sort_by_key(|binding| (binding.scope != here, !here.includes(binding.scope)));
        let mut actions = Vec::new();
        for binding in bindings {
            let mut keys = Vec::from_iter(
                (!here.includes(binding.scope)).then(|| self.keymap.first(Action::OpenSamples)),
            );
            keys.extend(
                self.keymap
                    .keys(binding.action)
                    .first()
                    .map(ToString::to_string),
            );
            actions.push(MenuAction {
                action: binding.action,
                keys: keys.join(" "),
            });
        }
        self.dialog = Some(Dialog::Actions(ActionMenu::new(actions)));
    }

    fn is_possible(&self, action: Action) -> bool {
        use Action::*;
        let open = self.open();
        let row = open.and_then(|(work, _)| work.decisions.selected());
        let question = row.and_then(DecisionRow::question);
        let has_real_sample = open.is_some_and(|(work, _)| work.samples.has_real());
        match action {
            _ if self.needs_a_wrapper(action) => false,
            MarkToWrap | MarkToPassOn | MarkToHide | MarkAll => self.can_choose_tools(),
            ClientEntry => self.can_make_client_entry(),
            Help | Interrupt | Down | Up | PageDown | PageUp | First | Last => false,
            Confirm | Reject => question.is_some() || matches!(row, Some(DecisionRow::Drift(_))),
            Swap | RuleUp | RuleDown => matches!(question, Some(Question::Route(_))),
            Unwrap | RenameOutput | ComputeOutput => matches!(question, Some(Question::Keep(_))),
            Apply | Publish | RunOnWf => open.is_some_and(|(_, entry)| entry.is_wf_in_play()),
            ParseText => open.is_some_and(|(_, entry)| can_be_served(&entry.subject)),
            OpenWorkspace => self.catalog.is_wf(),
            Fetch => self.catalog.is_wf() || self.catalog.is_empty(),
            Call | QuickCall => self.catalog.server.is_some(),
            NameSample | PinSample | RemoveSample | ResultDown | ResultUp | ZoomResult => {
                has_real_sample
            }
            TakeOver => open.is_some_and(|(_, entry)| entry.unclaimed.is_some()),
            Share => open.is_some_and(|(work, _)| work.shareable > 0),
            _ => true,
        }
    }

    /// As in a prompt, the keys are fixed, since any other key is text.
    pub(super) fn on_action_menu_key(&mut self, key: KeyEvent) {
        let Some(Dialog::Actions(mut menu)) = self.dialog.take() else {
            return;
        };
        let found = menu.found();
        match key.code {
            KeyCode::Esc => return,
            KeyCode::Enter if found > 0 => return self.run_marked(&menu),
            KeyCode::Up => menu.cursor.over(found).go(Move::UP),
            KeyCode::Down => menu.cursor.over(found).go(Move::DOWN),
            KeyCode::PageUp => menu.cursor.over(found).go(Move::By(-PAGE)),
            KeyCode::PageDown => menu.cursor.over(found).go(Move::By(PAGE)),
            _ => {
                menu.query.handle_event(&Event::Key(key));
                menu.search();
            }
        }
        self.dialog = Some(Dialog::Actions(menu));
    }

    fn run_marked(&mut self, menu: &ActionMenu) {
        let Some(&MenuAction { action, .. }) = menu.row(menu.cursor.at) else {
            return;
        };
        if action.binding().scope == Scope::Samples {
            self.show(Pane::Samples);
        }
        self.act(action);
    }
}
