//! The selected sample's result, as a person would read it.

use std::sync::Arc;

use serde_json::Value;

use super::Move;
use super::readable::{FieldPlace, LineOrigin, Readable, ReadableLine, Records};
use crate::capability::{Parse, ToolResult};
use crate::json::text_at;
use crate::parse::{Format, is_collection};
use crate::schema::{FieldPath, Start};
use crate::text::byte_size;

#[derive(Default)]
pub struct ResultView {
    scroll: usize,
    shown: Option<ShownResult>,
}

/// The head of a result's lines. They outlast a decision, since only their marks depend on one.
pub struct ShownResult {
    pub result: Arc<ToolResult>,
    parse: Option<Parse>,
    width: usize,
    pub size: usize,
    pub lines: Vec<ReadableLine>,
    /// Whether the result goes on after these lines.
    pub has_more: bool,
    /// The field whose string is shown as plain text.
    pub text_source: FieldPath,
}

impl ResultView {
    pub fn shown(&self) -> Option<&ShownResult> {
        self.shown.as_ref()
    }

    pub fn scroll(&self) -> usize {
        self.scroll
    }

    /// The end is not known until the lines are made, so `prepare` follows before each frame.
    pub fn go(&mut self, how: Move) {
        self.scroll = how.from(self.scroll, Move::FAR);
    }

    /// Makes enough lines to fill a view of this size, unless they are there already.
    pub fn prepare(
        &mut self,
        result: &Arc<ToolResult>,
        parse: Option<&Parse>,
        width: usize,
        height: usize,
    ) {
        let old = self
            .shown
            .take()
            .filter(|shown| Arc::ptr_eq(&shown.result, result));
        if old.is_none() {
            self.scroll = 0;
        }
        let needed = self.scroll.saturating_add(height + 1);
        let shown = match old {
            Some(old)
                if old.parse.as_ref() == parse
                    && old.width == width
                    && (old.lines.len() >= needed || !old.has_more) =>
            {
                old
            }
            // Twice as many as are needed, so that scrolling on makes them again only now and then.
            old => {
                let size = old.map_or_else(|| result.size(), |old| old.size);
                ShownResult::new(result, parse, width, needed.saturating_mul(2), size)
            }
        };
        self.scroll = self.scroll.min(shown.lines.len().saturating_sub(height));
        self.shown = Some(shown);
    }
}

impl ShownResult {
    fn new(
        result: &Arc<ToolResult>,
        parse: Option<&Parse>,
        width: usize,
        wanted: usize,
        size: usize,
    ) -> Self {
        let mut readable = Readable::new(width, wanted, Records::FieldByField);
        for block in result.media().take(wanted) {
            readable.line(block_note(block), LineOrigin::Block);
        }
        let text_source = write_content(&mut readable, result, parse);
        if readable.lines.is_empty() {
            readable.line("(nothing)".to_owned(), LineOrigin::Note);
        }
        Self {
            result: result.clone(),
            parse: parse.cloned(),
            width,
            size,
            has_more: readable.is_full(),
            lines: readable.lines,
            text_source,
        }
    }
}

/// A tool often says the same thing twice, as text and as a structured result, and it is shown once.
/// Gives the field whose string is shown as plain text.
fn write_content(readable: &mut Readable, result: &ToolResult, parse: Option<&Parse>) -> FieldPath {
    let parsed = FieldPlace::at(Start::Parsed.whole());
    if let Some(parse) = parse
        && let (Ok(data), Some(text)) = (result.parsed(parse), result.string_at(&parse.source))
    {
        // A table or a list of lines is easier to read as the tool laid it out.
        if parse.format == Format::Json && parse.jq.is_none()
            || !parse.format.holds_records() && !text.trim().contains('\n') && is_collection(&data)
        {
            readable.value(None, &data, &parsed);
        } else {
            readable.text(text);
        }
        return parse.source.clone();
    }
    let as_json = result
        .parsed(&Parse::of_text(Format::Json))
        .ok()
        .filter(|data| is_collection(data));
    let structured = result
        .structured()
        .filter(|data| !only_repeats(data, result));
    match (as_json, result.text()) {
        (Some(_), _) if structured.is_some() => {}
        (Some(data), _) => readable.value(None, &data, &parsed),
        (None, text) => readable.text(text.unwrap_or_default()),
    }
    if let Some(data) = structured {
        readable.value(None, data, &FieldPlace::default());
    }
    Start::Text.whole()
}

/// Whether the structured result is only the text or the blocks again, as in `{"result": "Saved."}`.
fn only_repeats(structured: &Value, result: &ToolResult) -> bool {
    let repeats = |member: &Value| {
        result.text_value() == Some(member)
            || member
                .as_array()
                .is_some_and(|items| !items.is_empty() && items == result.blocks())
    };
    structured
        .as_object()
        .is_some_and(|members| members.len() == 1 && members.values().all(repeats))
}

/// `[image, image/png, 12 kB]`.
fn block_note(block: &Value) -> String {
    let about = block.get("resource").unwrap_or(block);
    let content = ["data", "blob", "text"]
        .iter()
        .find_map(|key| text_at(about, key));
    let size = content.map(|content| byte_size(content.len()));
    let parts = [
        text_at(block, "type"),
        text_at(about, "uri"),
        text_at(about, "mimeType"),
        size.as_deref(),
    ];
    format!(
        "[{}]",
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    )
}
