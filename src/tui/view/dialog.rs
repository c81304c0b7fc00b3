//! Prompts, menus and pages, drawn over the screen.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{self, Fill, Length, Max};
use ratatui::layout::{Layout, Margin, Position, Rect};
use ratatui::style::Stylize;
use ratatui::text::Span;
use ratatui::widgets::{Clear, Widget};

use super::Areas;
use super::layout::Share;
use super::paint::{self, BORDERS, Focus, SplitLine, span};
use crate::text::{count, some_of};
use crate::tui::state::{
    ActionMenu, App, Dialog, Menu, MenuItem, OfferedDecision, Page, Prompt, ShareOffers, TextLine,
    Tone,
};

const WIDTH: Constraint = Max(100);
/// A dialog keeps clear of the header, the footer and the sides of the screen.
const CLEARANCE: Margin = Margin::new(1, 1);
const TYPING_ROWS: u16 = 1;
const MOST_NOTE_ROWS: u16 = 4;
const DATA_NOTE_ROWS: u16 = 13;
const MOST_OFFER_ROWS: Share = Share::ratio(1, 3);
const TARGETS_NAMED: usize = 120;
const SEARCH_MARK: &str = " /";
/// Typed text scrolls to leave these columns for the cursor and an ellipsis.
const ROOM_FOR_CURSOR: u16 = 2;

/// The columns that a dialog takes, at its greatest height.
fn widest_box(screen: Rect) -> Rect {
    screen.inner(CLEARANCE).centered_horizontally(WIDTH)
}

/// A box in the middle of the screen with this many rows inside, or as many as there is room for.
fn centred(screen: Rect, rows: u16) -> Rect {
    widest_box(screen).centered_vertically(Max(rows.saturating_add(BORDERS)))
}

pub fn dialog_width(screen: Rect) -> u16 {
    paint::inside(widest_box(screen)).width
}

/// How many rows the text takes inside a dialog.
fn rows_for(screen: Rect, text: &[TextLine]) -> u16 {
    paint::height(text, dialog_width(screen), screen.height)
}

pub fn page_area(screen: Rect, text: &[TextLine]) -> Rect {
    centred(screen, rows_for(screen, text))
}

/// Draws an empty box, and gives its inside.
fn open_box(buffer: &mut Buffer, area: Rect, title: &str) -> Rect {
    // A column more is cleared on each side, so that no half of a wide character is left at the edge.
    Clear.render(
        area.outer(Margin::new(1, 0)).intersection(buffer.area),
        buffer,
    );
    paint::titled_frame(buffer, area, title, Focus::Here)
}

/// Gives the place for the terminal's cursor, if there is text to type.
pub fn draw(buffer: &mut Buffer, areas: &Areas, app: &App, dialog: &Dialog) -> Option<Position> {
    match dialog {
        Dialog::Prompt(prompt) if prompt.ask.is_search() => {
            return Some(draw_search(buffer, areas.status, prompt));
        }
        Dialog::Prompt(prompt) => return Some(draw_prompt(buffer, app.size, prompt)),
        Dialog::Actions(menu) => return Some(draw_actions(buffer, app.size, menu)),
        Dialog::Menu(menu) => draw_menu(buffer, app.size, menu),
        Dialog::Share(share) => draw_share_offers(buffer, app, share),
        Dialog::Page(page) => draw_page(buffer, app.size, page),
    }
    None
}

fn draw_search(buffer: &mut Buffer, status: Rect, prompt: &Prompt) -> Position {
    let [mark, typing] =
        Layout::horizontal([Length(SEARCH_MARK.len() as u16), Fill(1)]).areas(status);
    Clear.render(status, buffer);
    paint::line(buffer, mark, &[span(Tone::Strong, SEARCH_MARK)]);
    draw_typed(buffer, typing, prompt)
}

fn draw_prompt(buffer: &mut Buffer, screen: Rect, prompt: &Prompt) -> Position {
    let note = match &prompt.objection {
        Some(objection) => vec![TextLine::bad(format!("✗ {objection}"))],
        None => [TextLine::quiet(&prompt.hint)]
            .into_iter()
            .chain(prompt.preview.clone())
            .collect(),
    };
    // A box that shows data keeps its size, so that the line being typed stays in place.
    let note_rows = match prompt.ask.shows_data() {
        true => DATA_NOTE_ROWS,
        false => rows_for(screen, &note).min(MOST_NOTE_ROWS),
    };
    let inner = open_box(
        buffer,
        centred(screen, TYPING_ROWS + note_rows),
        &prompt.title,
    );
    let [typing, below] = Layout::vertical([Length(TYPING_ROWS), Fill(1)]).areas(inner);
    paint::paragraph(buffer, below, &note);
    draw_typed(buffer, typing, prompt)
}

fn draw_typed(buffer: &mut Buffer, area: Rect, prompt: &Prompt) -> Position {
    let (before, after) = prompt.split_at_cursor();
    let (unmarked, marked) = before.split_at(
        prompt
            .marked
            .as_ref()
            .map_or(before.len(), |marked| marked.start),
    );
    let room = area.width.saturating_sub(ROOM_FOR_CURSOR);
    let marked = Span::raw(paint::tail(marked, room)).reversed();
    let room = room.saturating_sub(paint::width(std::slice::from_ref(&marked)));
    let before = [Span::raw(paint::tail(unmarked, room)), marked];
    let cursor = Position::new(area.x + paint::width(&before), area.y);
    paint::line(buffer, area, &[&before[..], &[Span::raw(after)]].concat());
    cursor
}

/// The box keeps its size while the search narrows the list.
fn draw_actions(buffer: &mut Buffer, screen: Rect, menu: &ActionMenu) -> Position {
    let search_height = TYPING_ROWS + BORDERS;
    let whole = centred(screen, search_height.saturating_add(menu.total() as u16));
    let [upper, lower] = Layout::vertical([Length(search_height), Fill(1)]).areas(whole);
    let typing = open_box(buffer, upper, "What do you want to do?");
    let typed = [Span::raw(paint::tail(
        menu.query.value(),
        typing.width.saturating_sub(ROOM_FOR_CURSOR),
    ))];
    paint::line(buffer, typing, &typed);
    if menu.query.value().is_empty() {
        paint::line(buffer, typing, &[span(Tone::Quiet, " Type to search")]);
    }
    let inner = open_box(buffer, lower, "Actions, and their keys");
    if menu.found() == 0 {
        paint::line(buffer, inner, &[span(Tone::Quiet, " No action matches.")]);
    }
    let line = |row| match menu.row(row) {
        Some(item) => SplitLine::left(vec![
            span(Tone::Strong, format!("{:<8}", item.keys)),
            Span::raw(item.action.binding().help),
        ]),
        None => SplitLine::default(),
    };
    paint::list(buffer, lower, menu.cursor, menu.found(), Focus::Here, line);
    Position::new(typing.x + paint::width(&typed), typing.y)
}

fn draw_menu(buffer: &mut Buffer, screen: Rect, menu: &Menu) {
    // There is room for the longest note, so that the box keeps its size as the cursor moves.
    let note_of = |item: &MenuItem| Vec::from_iter(item.note.as_ref().map(TextLine::plain));
    let note_heights = menu
        .items
        .iter()
        .map(|item| rows_for(screen, &note_of(item)));
    let note_height = match note_heights.max().unwrap_or_default() {
        0 => 0,
        rows => rows.min(MOST_NOTE_ROWS) + BORDERS,
    };
    let whole = centred(
        screen,
        (menu.items.len() as u16).saturating_add(note_height),
    );
    let [area, below] = Layout::vertical([Fill(1), Length(note_height)]).areas(whole);
    if let Some(item) = menu.items.get(menu.cursor.at).filter(|_| note_height > 0) {
        let inner = open_box(buffer, below, "What it does");
        paint::paragraph(buffer, inner, &note_of(item));
    }
    open_box(buffer, area, &menu.title);
    let line = |row: usize| {
        let item = &menu.items[row];
        let shortcut = item
            .shortcut
            .map(|key| span(Tone::Strong, format!("{key}  ")));
        SplitLine::left(
            shortcut
                .into_iter()
                .chain([Span::raw(&item.label)])
                .collect(),
        )
    };
    paint::list(
        buffer,
        area,
        menu.cursor,
        menu.items.len(),
        Focus::Here,
        line,
    );
}

/// Draws the offers, and under them a second box that names the targets of the marked one.
fn draw_share_offers(buffer: &mut Buffer, app: &App, share: &ShareOffers) {
    let offers = &share.offers;
    let targets = offers
        .get(share.cursor.at)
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
    paint::list(buffer, upper, share.cursor, offers.len(), Focus::Here, line);
    let inner = open_box(buffer, lower, "Where the marked one is still open");
    if paint::paragraph(buffer, inner, &names) {
        paint::footnote(buffer, lower, "and more");
    }
}

fn offer_line(offer: &OfferedDecision) -> SplitLine<'static> {
    let tick = if offer.is_ticked { "[x] " } else { "[ ] " };
    SplitLine {
        left: vec![Span::raw(tick), Span::raw(offer.decision.describe())],
        right: vec![Span::raw(count(offer.targets.len(), "tool"))],
    }
}

fn draw_page(buffer: &mut Buffer, screen: Rect, page: &Page) {
    let area = page_area(screen, &page.text);
    let inner = open_box(buffer, area, &page.title);
    if paint::paragraph(
        buffer,
        inner,
        page.text.get(page.scroll..).unwrap_or_default(),
    ) {
        paint::footnote(buffer, area, "↓ more");
    }
}
