//! Keys on a row about a change to the capability, or to an inline sample's outcome.

use crate::edit::Editor;
use crate::review::{Concern, Drift};
use crate::tui::keys::Action;
use crate::tui::state::{App, Move, Pane};

impl App {
    pub(super) fn on_drift(&mut self, action: Action, drift: &Drift) {
        match action {
            Action::Confirm => self.accept_drift(drift),
            Action::Reject | Action::Reopen => self.withdraw_for_drift(drift),
            Action::Edit => self.show_what_drifted(drift),
            _ => {}
        }
    }

    fn accept_drift(&mut self, drift: &Drift) {
        match &drift.concern {
            Concern::Sample(name) => self.expect_new_outcome(name),
            _ => self.edit(
                format!("accept the change to {}", drift.place),
                |review, subject| Editor::new(review, subject).accept(drift),
            ),
        }
        self.go_to_first_open();
    }

    fn expect_new_outcome(&mut self, name: &str) {
        let (Some(work), Some(place)) = (&self.work, self.place_of_inline(name)) else {
            return;
        };
        let Some(tried) = work.samples.all().get(place) else {
            return;
        };
        let outcome = tried.run.run_outcome();
        self.edit(format!("expect {outcome} of {name}"), |review, _| {
            review.samples[place].expect = outcome.clone()
        });
    }

    fn withdraw_for_drift(&mut self, drift: &Drift) {
        self.edit(format!("take back {}", drift.concern), |review, subject| {
            Editor::new(review, subject).withdraw(drift)
        });
        self.go_to_first_open();
    }

    fn show_what_drifted(&mut self, drift: &Drift) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        match &drift.concern {
            Concern::Sample(name) => {
                if let Some(place) = self.place_of_inline(name) {
                    self.show(Pane::Samples);
                    self.go(Move::To(place));
                }
            }
            Concern::Rule(path) if !entry.judge().cannot_stand(drift) => {
                self.show(Pane::Rule(path.clone()))
            }
            Concern::Input(_) => self.show(Pane::Inputs),
            _ => self.show(Pane::Outputs),
        }
    }

    fn place_of_inline(&self, name: &str) -> Option<usize> {
        let (_, entry) = self.open()?;
        entry
            .review
            .samples
            .iter()
            .position(|sample| sample.name == name)
    }
}
