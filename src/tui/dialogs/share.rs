//! The decisions that could be made for other tools too, each with a tick.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::Layout;
use ratatui::text::Span;

use super::Dialog;
use super::frame::{centred, open_box, rows_for};
use crate::edit::Decision;
use crate::text::{count, some_of};
use crate::tui::actions::sharing::share;
use crate::tui::keys::Action;
use crate::tui::state::{App, Cursor, EntryIndex, Move, TextLine};
use crate::tui::view::Share;
use crate::tui::view::paint::{self, BORDERS, Focus, SplitLine};

const MOST_OFFER_ROWS: Share = Share::ratio(1, 3);
const TARGETS_NAMED: usize = 120;

pub struct ShareOffers {
    offers: Vec<OfferedDecision>,
    cursor: Cursor,
}

/// A decision, and the entries that it could be applied to.
pub struct OfferedDecision {
    pub decision: Decision,
    pub targets: Vec<EntryIndex>,
    pub is_ticked: bool,
}

impl ShareOffers {
    pub fn new(offers: Vec<OfferedDecision>) -> Self {
        Self {
            offers,
            cursor: Cursor::default(),
        }
    }

    pub(super) fn on_action(mut self, action: Option<Action>, app: &mut App) {
        match action {
            Some(Action::No | Action::Back) => return,
            Some(Action::Choose | Action::Yes) => {
                return app.in_review(|open| share(open, &self.offers));
            }
            Some(Action::Toggle) => self.offers[self.cursor.at].is_ticked ^= true,
            _ => self.go(action
                .and_then(|action| app.movement(action))
                .unwrap_or(Move::STAY)),
        }
        app.dialog = Some(Dialog::Share(self));
    }

    pub(super) fn go(&mut self, how: Move) {
        self.cursor.over(self.offers.len()).go(how);
    }

    /// Draws the offers, and under them a second box that names the targets of the marked one.
    pub(super) fn draw(&self, buffer: &mut Buffer, app: &App) {
        let offers = &self.offers;
        let targets = offers
            .get(self.cursor.at)
            .into_iter()
            .flat_map(|offer| &offer.targets);
        let names = targets.map(|index| app.catalog[*index].label());
        let names = [TextLine::plain(some_of(names, TARGETS_NAMED))];

        let offer_rows = offers.len().min(MOST_OFFER_ROWS.of(app.size.height).into()) as u16;
        let upper_height = offer_rows + BORDERS;
        let whole = centred(app.size, upper_height + rows_for(app.size, &names));
        let [upper, lower] = Layout::vertical([Length(upper_height), Fill(1)]).areas(whole);

        open_box(buffer, upper, "Make the same decisions elsewhere?");
        let line = |row| offer_line(&offers[row]);
        paint::list(buffer, upper, self.cursor, offers.len(), Focus::Here, line);
        let inner = open_box(buffer, lower, "Where the marked one is still open");
        if paint::paragraph(buffer, inner, &names) {
            paint::footnote(buffer, lower, "and more");
        }
    }
}

fn offer_line(offer: &OfferedDecision) -> SplitLine<'static> {
    let tick = if offer.is_ticked { "[x] " } else { "[ ] " };
    SplitLine {
        left: vec![Span::raw(tick), Span::raw(offer.decision.describe())],
        right: vec![Span::raw(count(offer.targets.len(), "tool"))],
    }
}
