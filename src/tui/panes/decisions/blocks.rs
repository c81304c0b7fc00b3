//! Keys on the row about images and files.

use crate::capability::CONTENT;
use crate::edit::{Decision, field_to_keep};
use crate::jq::Expression;
use crate::judge::Question;
use crate::review::{Blocks, Output};
use crate::schema::FieldPath;
use crate::tui::keys::Action;
use crate::tui::state::{App, Tone};

const FILE_TEXT: &str = r#"map(.resource.text // empty) | join("\n")"#;

impl App {
    pub fn on_blocks(&mut self, action: Action) {
        let blocks = match action {
            Action::Confirm => Some(Blocks::Keep),
            Action::Reject => Some(Blocks::Drop),
            Action::Reopen => None,
            Action::Edit => return self.return_file_text(),
            _ => return self.say_not_for_this_row(),
        };
        self.edit("decide on images and files", |review, _| {
            review.blocks = blocks
        });
        self.advance();
    }

    /// The file then need not follow the answer too, unless a sample also has other blocks.
    fn return_file_text(&mut self) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        let Some(jq) = Expression::new(FILE_TEXT)
            .ok()
            .filter(|_| entry.can_return_file_text())
        else {
            return self.say(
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
        self.change_entry("return the file's text".to_owned(), |entry| {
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
        self.advance();
    }
}
