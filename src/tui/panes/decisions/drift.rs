//! Keys on a row about a change to the capability.

use crate::edit::Editor;
use crate::review::{Concern, Drift};
use crate::tui::keys::Action;
use crate::tui::panes::Pane;
use crate::tui::state::App;

impl App {
    pub fn on_drift(&mut self, action: Action, drift: &Drift) {
        match action {
            Action::Confirm => self.accept_drift(drift),
            Action::Reject | Action::Reopen => self.withdraw_for_drift(drift),
            Action::Edit => self.show_what_drifted(drift),
            _ => {}
        }
    }

    fn accept_drift(&mut self, drift: &Drift) {
        self.edit(
            format!("accept the change to {}", drift.place),
            |review, analysis| Editor::new(review, analysis).accept(drift),
        );
        self.go_to_first_open();
    }

    fn withdraw_for_drift(&mut self, drift: &Drift) {
        self.edit(
            format!("take back {}", drift.concern),
            |review, analysis| Editor::new(review, analysis).withdraw(drift),
        );
        self.go_to_first_open();
    }

    fn show_what_drifted(&mut self, drift: &Drift) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        match &drift.concern {
            Concern::Rule(path) if !entry.judge().cannot_stand(drift) => {
                self.show(Pane::Rule(path.clone()))
            }
            Concern::Input(_) => self.show(Pane::Inputs),
            _ => self.show(Pane::Fields),
        }
    }
}
