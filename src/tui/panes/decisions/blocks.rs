//! Keys on the row about images and files.

use super::keys::say_not_for_this_row;
use crate::capability::CONTENT;
use crate::edit::{Decision, field_to_keep};
use crate::jq::Expression;
use crate::judge::Question;
use crate::review::{Blocks, Output};
use crate::schema::FieldPath;
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::state::Tone;

const FILE_TEXT: &str = r#"map(.resource.text // empty) | join("\n")"#;

pub fn on_blocks(open: &mut OpenReview, action: Action) {
    let blocks = match action {
        Action::Confirm => Some(Blocks::Keep),
        Action::Reject => Some(Blocks::Drop),
        Action::Reopen => None,
        Action::Edit => return return_file_text(open),
        _ => return say_not_for_this_row(open),
    };
    open.edit("decide on images and files", |review, _| {
        review.blocks = blocks
    });
    open.advance();
}

/// The file then need not follow the answer too, unless a sample also has other blocks.
fn return_file_text(open: &mut OpenReview) {
    let entry = open.entry();
    let Some(jq) = Expression::new(FILE_TEXT)
        .ok()
        .filter(|_| entry.can_return_file_text())
    else {
        return open.say(
            Tone::Plain,
            "No sample has a file whose text could be returned as a field.",
        );
    };
    let results = entry.real_results();
    let has_only_texts = results
        .iter()
        .flat_map(|result| result.media())
        .all(|block| block["resource"]["text"].is_string());
    let decision = Decision::Keep(Output::computed(FieldPath::of(CONTENT), "file_text", jq));
    open.change("return the file's text", |entry| {
        // To keep the file is not to drop the text beside it.
        let text = FieldPath::of(CONTENT);
        if entry.blocked.open.contains(&Question::Keep(text.clone())) {
            let field = field_to_keep(&entry.review, &entry.analysis, &text);
            entry.decide(&Decision::keep(&entry.analysis, field));
        }
        entry.decide(&decision);
        entry.review.blocks = has_only_texts
            .then_some(Blocks::Drop)
            .or(entry.review.blocks);
    });
    open.advance();
}
