//! Taking back all the decisions of a review.

use crate::review::Review;
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::panes::Pane;
use crate::tui::state::Tone;

pub fn start_afresh(open: &mut OpenReview) {
    let is_one_of_several = open.app.catalog.has_other_wrappers(open.index());
    open.change("start afresh", |entry| {
        // Its name is what tells it from the tool's other wrappers.
        let name = entry.review.name.take().filter(|_| is_one_of_several);
        entry.review = Review {
            name,
            ..entry.fresh_review()
        };
        entry.made.clear();
    });
    open.show(Pane::Decisions);
    open.go_to_first_open();
    open.say(
        Tone::Plain,
        format_args!(
            "Started afresh. {} brings the decisions back.",
            open.key(Action::Undo)
        ),
    );
}
