//! The actions that belong to no one pane. Each file has one of them, with its questions.

pub mod action_menu;
pub mod afresh;
pub mod applying;
pub mod claim;
pub mod client_entry;
pub mod gate;
pub mod hand_over;
pub mod keeping_tests;
pub mod only_failures;
pub mod real_run;
pub mod refusal;
pub mod saving;
pub mod saving_all;
pub mod sharing;
pub mod sign_in;
pub mod wrappers;

use super::actions::applying::SendGoal;
use super::keys::Action;
use super::open_review::OpenReview;
use super::panes::arguments::quick_call::start_quick_call;
use super::panes::parsing::keys::change_line;
use super::panes::settings::keys::choose_setting;
use super::panes::settings::runs_on::switch_runs_on;
use super::view::Areas;

pub fn in_review(open: &mut OpenReview, action: Action) {
    let work = open.work_mut();
    let pane = work.pane.definition();
    match action {
        _ if action.binding().scope != pane.scope => in_any_pane(open, action),
        // The zoomed view hides the rows, and nothing is decided unseen.
        _ if work.zoom.is_some() => work.zoom = None,
        _ => (pane.on_action)(open, action),
    }
}

fn in_any_pane(open: &mut OpenReview, action: Action) {
    match action {
        Action::Save => saving::save(open),
        Action::Copy => saving::copy(open),
        Action::OnlyFailures => only_failures::catch_only_failures(open),
        Action::HandOver => hand_over::hand_over(open),
        Action::Share => sharing::offer_to_share(open),
        Action::Apply => applying::start_sending(open, SendGoal::Apply),
        Action::Publish => applying::start_sending(open, SendGoal::Publish),
        Action::RunOnWf => real_run::ask_to_run_on_wf(open),
        Action::TakeOver => claim::take_over(open),
        Action::Afresh => afresh::start_afresh(open),
        Action::QuickCall => start_quick_call(open),
        Action::SwitchRunsOn => switch_runs_on(open),
        Action::OpenSettings => choose_setting(open),
        Action::ChangeLine => change_line(open),
        _ => {
            let areas = Areas::of(open.app);
            let (work, entry) = open.parts_mut();
            work.look_around(action, &areas, entry);
        }
    }
}
