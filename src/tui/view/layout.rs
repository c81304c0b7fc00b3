//! Where each part of the screen goes.

use ratatui::layout::Constraint::{self, Fill, Length};
use ratatui::layout::{Layout, Rect, Size};

use super::detail::Detail;
use super::paint::BORDERS;
use super::{bars, paint};
use crate::tui::panes::Pane;
use crate::tui::panes::tools::view as list;
use crate::tui::state::{App, Text, Work, Zoom};

pub const SMALLEST: Size = Size::new(30, 10);
/// Below this width, the detail goes under the list, and the views need the zoom key.
const NARROW: u16 = 64;
/// Below this height, the samples are shown only while they have the focus.
const SHORT: u16 = 14;

/// From this height on, the samples stay in view beside the fields, the inputs or a rule.
const TALL: u16 = 32;

const BAR: Constraint = Length(1);
const THE_REST: Constraint = Fill(1);

const CATALOG_COLUMN: Share = Share::percent(62).at_most(82);
const REVIEW_COLUMN: Share = Share::percent(50).at_most(68);
const TALLEST_STATUS: Share = Share::ratio(1, 4);
const TALLEST_IDLE_SAMPLES: Share = Share::ratio(1, 3);
const MOST_FOCUSED_SAMPLE_ROWS: Share = Share::ratio(1, 3).at_most(100);
const RESULT_ROWS: Share = Share::percent(48);
/// What the detail must leave to the decisions, and to a longer list such as the fields.
const SHORT_LIST: Share = Share::percent(55);
const LONG_LIST: Share = Share::percent(65);
const NARROW_DETAIL: Share = Share::ratio(1, 3);
/// Most details fit in this, so that the view below does not jump as the cursor moves.
const STEADY_DETAIL: Share = Share::ratio(2, 5).at_most(12);
const TALLEST_DETAIL: Share = Share::ratio(3, 5);

/// A part of a length, up to a limit. ratatui's own ratios cannot be capped, or compared with a text's height.
#[derive(Clone, Copy)]
pub struct Share {
    parts: u32,
    out_of: u32,
    most: u16,
}

impl Share {
    pub const fn ratio(parts: u32, out_of: u32) -> Self {
        Self {
            parts,
            out_of,
            most: u16::MAX,
        }
    }

    pub const fn percent(percent: u32) -> Self {
        Self::ratio(percent, 100)
    }

    const fn at_most(self, most: u16) -> Self {
        Self { most, ..self }
    }

    pub fn of(self, whole: u16) -> u16 {
        let share = u32::from(whole) * self.parts / self.out_of;
        share.min(self.most.into()) as u16
    }
}

/// Where everything is. A part that is not shown has an empty area.
#[derive(Default)]
pub struct Areas {
    pub header: Rect,
    pub list: Rect,
    pub samples: Rect,
    pub detail: Rect,
    pub result: Rect,
    pub view: Rect,
    pub status: Rect,
    pub footer: Rect,
    /// The two texts decide the heights of their areas, and are kept so that drawing need not make them again.
    pub status_text: Text,
    pub detail_text: Detail,
}

impl Areas {
    pub fn of(app: &App) -> Self {
        let mut areas = Self::default();
        if app.size.width < SMALLEST.width || app.size.height < SMALLEST.height {
            return areas;
        }
        let body = areas.place_bars(app);
        match app.open() {
            Some((work, _)) if work.zoom == Some(Zoom::View) => areas.view = body,
            Some((work, _)) if work.zoom == Some(Zoom::Result) => areas.result = body,
            Some((work, entry)) => {
                areas.detail_text = (work.pane.definition().detail)(&app.keymap, work, entry);
                if body.width < NARROW {
                    areas.place_narrow_review(body, work);
                } else if work.samples.has_real() && body.height >= SHORT {
                    areas.place_review_with_result(body, work);
                } else {
                    areas.place_wide_review(body, work);
                }
            }
            None => {
                areas.detail_text = list::preview(app);
                areas.place_catalog(body);
            }
        }
        areas
    }

    /// The box in which a pane's rows are drawn.
    pub fn of_pane(&self, pane: &Pane) -> Rect {
        if *pane == Pane::Samples {
            self.samples
        } else {
            self.list
        }
    }

    /// Places the header, the status and the footer, and gives what is left between them.
    fn place_bars(&mut self, app: &App) -> Rect {
        let [header, middle, footer] = Layout::vertical([BAR, THE_REST, BAR]).areas(app.size);
        self.status_text = bars::status(app);
        let status_rows = paint::height(
            &self.status_text,
            middle.width - BORDERS,
            TALLEST_STATUS.of(middle.height),
        );
        let [body, status] = split_off_bottom(middle, status_rows.max(1));
        self.header = header;
        self.status = status;
        self.footer = footer;
        body
    }

    fn place_catalog(&mut self, body: Rect) {
        if body.width < NARROW {
            self.list = body;
        } else {
            [self.list, self.detail] = columns(body, CATALOG_COLUMN);
        }
    }

    fn place_narrow_review(&mut self, body: Rect, work: &Work) {
        let mut upper = body;
        if work.pane == Pane::Samples {
            [upper, self.samples] = split_off_bottom(body, samples_height(body, work));
        }
        [self.list, self.detail] = split_off_bottom(upper, NARROW_DETAIL.of(body.height) + 1);
    }

    /// What the tool said and the wrapper's answer have the right side to themselves.
    fn place_review_with_result(&mut self, body: Rect, work: &Work) {
        let [left, right] = columns(body, REVIEW_COLUMN);
        [self.result, self.view] =
            Layout::vertical([Length(RESULT_ROWS.of(body.height)), THE_REST]).areas(right);

        let is_a_long_list = !matches!(work.pane, Pane::Decisions | Pane::Samples);
        let mut upper = left;
        if !is_a_long_list || body.height >= TALL {
            [upper, self.samples] = split_off_bottom(left, samples_height(body, work));
        }
        let rows = u16::try_from(work.decisions.rows().len()).unwrap_or(u16::MAX);
        let for_list = if is_a_long_list {
            LONG_LIST.of(upper.height)
        } else {
            rows.saturating_add(BORDERS)
                .min(SHORT_LIST.of(upper.height))
        };
        let most = upper.height - for_list;
        let needed = paint::height(&self.detail_text.text, left.width - BORDERS, most) + BORDERS;
        [self.list, self.detail] =
            split_off_bottom(upper, needed.max(STEADY_DETAIL.of(body.height)).min(most));
    }

    fn place_wide_review(&mut self, body: Rect, work: &Work) {
        let [left, right] = columns(body, REVIEW_COLUMN);
        if work.pane == Pane::Samples || body.height >= SHORT {
            [self.list, self.samples] = split_off_bottom(left, samples_height(body, work));
        } else {
            self.list = left;
        }
        let detail = Length(self.detail_height(right, work));
        [self.detail, self.view] = Layout::vertical([detail, THE_REST]).areas(right);
    }

    fn detail_height(&self, column: Rect, work: &Work) -> u16 {
        let most_rows = TALLEST_DETAIL.of(column.height) - BORDERS;
        let needed =
            paint::height(&self.detail_text.text, column.width - BORDERS, most_rows) + BORDERS;
        // A sample's detail is always short, and its dry run needs the room.
        if work.pane == Pane::Samples {
            needed
        } else {
            needed.max(STEADY_DETAIL.of(column.height))
        }
    }
}

fn samples_height(body: Rect, work: &Work) -> u16 {
    let tallest = if work.pane == Pane::Samples {
        MOST_FOCUSED_SAMPLE_ROWS.of(body.height) + BORDERS
    } else {
        TALLEST_IDLE_SAMPLES.of(body.height)
    };
    let rows = u16::try_from(work.samples.all().len()).unwrap_or(u16::MAX);
    rows.saturating_add(BORDERS).min(tallest)
}

fn columns(area: Rect, left: Share) -> [Rect; 2] {
    Layout::horizontal([Length(left.of(area.width)), THE_REST]).areas(area)
}

fn split_off_bottom(area: Rect, rows: u16) -> [Rect; 2] {
    Layout::vertical([THE_REST, Length(rows)]).areas(area)
}
