//! Keys on a row about a change to the capability.

use crate::edit::Editor;
use crate::review::{Concern, Drift};
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::panes::Pane;

pub fn on_drift(open: &mut OpenReview, action: Action, drift: &Drift) {
    match action {
        Action::Confirm => accept_drift(open, drift),
        Action::Reject | Action::Reopen => withdraw_for_drift(open, drift),
        Action::Edit => show_what_drifted(open, drift),
        _ => {}
    }
}

fn accept_drift(open: &mut OpenReview, drift: &Drift) {
    open.edit(
        format!("accept the change to {}", drift.place),
        |review, analysis| Editor::new(review, analysis).accept(drift),
    );
    open.go_to_first_open();
}

fn withdraw_for_drift(open: &mut OpenReview, drift: &Drift) {
    open.edit(
        format!("take back {}", drift.concern),
        |review, analysis| Editor::new(review, analysis).withdraw(drift),
    );
    open.go_to_first_open();
}

fn show_what_drifted(open: &mut OpenReview, drift: &Drift) {
    let entry = open.entry();
    match &drift.concern {
        Concern::Rule(path) if !entry.judge().cannot_stand(drift) => {
            open.show(Pane::Rule(path.clone()))
        }
        Concern::Input(_) => open.show(Pane::Inputs),
        _ => open.show(Pane::Fields),
    }
}
