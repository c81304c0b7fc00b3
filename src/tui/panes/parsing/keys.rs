//! Keys on the row that asks how the text is parsed.

use super::formats::{choose_parse, choose_parse_of};
use crate::capability::Parse;
use crate::edit::Decision;
use crate::schema::{FieldPath, JsonType, Start};
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::panes::Pane;
use crate::tui::panes::decisions::keys::say_not_for_this_row;
use crate::tui::state::{CatalogEntry, Tone, Zoom};

pub fn on_parse(open: &mut OpenReview, action: Action) {
    let entry = open.entry();
    match action {
        Action::Confirm if entry.review.parse.is_some() => open.advance(),
        Action::Confirm => match entry.parse_in_view() {
            Some(parse) => set_parse(open, parse),
            None => choose_parse(open),
        },
        Action::Edit => choose_parse(open),
        Action::Reject => {
            open.change("do not parse", |entry| {
                entry.reopen_parse();
                entry.editor().decline_parse();
            });
            open.advance();
        }
        Action::Reopen => open.change("reopen parsing", CatalogEntry::reopen_parse),
        _ => say_not_for_this_row(open),
    }
}

pub fn set_parse(open: &mut OpenReview, parse: Parse) {
    open.decide(&Decision::Parse(parse));
    let (work, entry) = open.parts_mut();
    work.decisions.go_to_first_open();
    if work.pane == Pane::Fields {
        work.tree.expand(&entry.analysis, &Start::Parsed.whole());
    }
}

/// The first press picks a line of the result, so that no line changes unseen.
pub fn change_line(open: &mut OpenReview) {
    let [key, parse_key] = [Action::ChangeLine, Action::ParseText].map(|action| open.key(action));
    let (work, entry) = open.parts_mut();
    let Some(parse) = &entry.review.parse else {
        return open.say(
            Tone::Plain,
            format_args!("Nothing is parsed yet. {parse_key} picks a format."),
        );
    };
    if work.result.picked().is_none() {
        if !work.result.pick_a_line() {
            return open.say(
                Tone::Plain,
                "This result is read as a whole, and not line by line.",
            );
        }
        work.zoom = Some(Zoom::Result);
        return open.say(
            Tone::Plain,
            format_args!(
                "Move to a line. {key} makes it a note, then skips it, then reads it again."
            ),
        );
    }
    let changed = work
        .result
        .picked_line()
        .and_then(|line| line.with_next_use(parse));
    let Some((parse, words)) = changed else {
        return open.say(Tone::Plain, "This line has no text to change.");
    };
    open.decide(&Decision::Parse(parse));
    open.say(Tone::Plain, words);
}

/// From the output tree, where any string can be picked.
pub fn parse_field(open: &mut OpenReview, path: FieldPath) {
    let entry = open.entry();
    let analysis = &entry.analysis;
    let is_text = analysis
        .field(&path)
        .is_some_and(|field| field.types().has(JsonType::String));
    if path.start() == Start::Parsed || analysis.is_raw_content(&path) {
        choose_parse(open);
    } else if is_text && !path.is_in_list() && !path.is_root() {
        choose_parse_of(open, vec![path]);
    } else {
        open.say(
            Tone::Plain,
            "Only the text, or a string that is in no list, can be parsed.",
        );
    }
}
