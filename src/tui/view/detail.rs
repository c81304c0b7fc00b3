//! The pane that explains the selected row.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::paint;
use super::paint::Focus;
use crate::schema::{Field, FieldPath, Start};
use crate::text::{clip, one_line};
use crate::tui::state::{CatalogEntry, Text, TextLine};

const LONGEST_DESCRIPTION: usize = 600;

#[derive(Default)]
pub struct Detail {
    pub title: String,
    pub text: Text,
}

impl Detail {
    pub fn new(title: impl Into<String>, text: Text) -> Self {
        Self {
            title: title.into(),
            text,
        }
    }

    /// The lines, and then the field's type and its description.
    pub fn of_output(path: &FieldPath, entry: &CatalogEntry, lines: Text) -> Self {
        let field = entry.analysis.field(path);
        let mut outline = summary(field);
        // The list may be empty, but what a person wants to know is whether each item has the field.
        if path.is_in_list() && field.is_some_and(|field| field.required) {
            outline = outline.replace("may be absent", "in every item");
        }
        let is_text = path.is_whole(Start::Text) || entry.analysis.is_raw_content(path);
        let title = match path.start() {
            _ if is_text => "The text".to_owned(),
            Start::Parsed if path.depth() == 0 => "The parsed data".to_owned(),
            _ => path.source(),
        };
        let mut text = lines;
        if !is_text {
            text.push(TextLine::quiet(format!("Type: {outline}.")));
        }
        text.extend(description(field));
        Self::new(title, text)
    }
}

pub fn draw(buffer: &mut Buffer, area: Rect, detail: &Detail) {
    let inner = paint::titled_frame(buffer, area, &detail.title, Focus::Elsewhere);
    if paint::paragraph(buffer, inner, &detail.text) {
        paint::footnote(buffer, area, "…");
    }
}

pub fn summary(field: Option<Field>) -> String {
    field.map_or("not declared by the schema".to_owned(), Field::summary)
}

pub fn description(field: Option<Field>) -> Option<TextLine> {
    let text = one_line(&clip(
        field?.node.description.as_deref()?,
        LONGEST_DESCRIPTION,
    ));
    Some(TextLine::plain(format!("“{text}”")))
}
