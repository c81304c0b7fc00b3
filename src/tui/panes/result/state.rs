//! The selected sample's result, as a person would read it.

use std::sync::Arc;

use serde_json::Value;

use super::line_use::{LineUse, LineUses, UsedLine};
use super::readable::{FieldPlace, LineOrigin, Readable, ReadableLine, Records};
use crate::capability::{Parse, ToolResult};
use crate::json::text_at;
use crate::parse::{Format, ParsedText, is_collection, opens_data};
use crate::schema::{FieldPath, Start};
use crate::text::byte_size;
use crate::tui::state::Move;

#[derive(Default)]
pub struct ResultView {
    scroll: usize,
    /// The position of the line that is picked to be changed.
    picked: Option<usize>,
    shown: Option<ShownResult>,
}

/// The head of a result's lines. They outlast a decision, since only their marks depend on one.
pub struct ShownResult {
    pub result: Arc<ToolResult>,
    parse: Option<Parse>,
    width: usize,
    pub size: usize,
    pub lines: Vec<ReadableLine>,
    /// For each of them, the line of the parsed text that it shows. Empty if no such text is shown.
    pub used_lines: Vec<Option<UsedLine>>,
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
        let place = self.picked.as_mut().unwrap_or(&mut self.scroll);
        *place = how.from(*place, Move::FAR);
    }

    pub fn picked(&self) -> Option<usize> {
        self.picked
    }

    pub fn picked_line(&self) -> Option<&UsedLine> {
        self.shown()?.used_lines.get(self.picked?)?.as_ref()
    }

    /// Picks the first line that is no data, or else the first in view. False if there is none to pick.
    pub fn pick_a_line(&mut self) -> bool {
        let Some(shown) = self.shown().filter(|shown| !shown.used_lines.is_empty()) else {
            return false;
        };
        let is_used_as = |wanted: &[LineUse]| {
            let mut positions = 0..shown.lines.len();
            positions.find(|position| {
                shown
                    .use_at(*position)
                    .is_some_and(|own| wanted.contains(&own))
            })
        };
        let other = is_used_as(&[LineUse::Unread])
            .or_else(|| is_used_as(&[LineUse::Note, LineUse::Skipped]));
        self.picked = other.or(Some(self.scroll));
        true
    }

    pub fn stop_picking(&mut self) {
        self.picked = None;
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
        let needed = self
            .picked
            .unwrap_or(0)
            .max(self.scroll)
            .saturating_add(height + 1);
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
        if let Some(picked) = &mut self.picked {
            *picked = Move::STAY.from(*picked, shown.lines.len());
            self.scroll = self
                .scroll
                .max((*picked + 1).saturating_sub(height))
                .min(*picked);
        }
        self.scroll = self.scroll.min(shown.lines.len().saturating_sub(height));
        self.shown = Some(shown);
    }
}

impl ShownResult {
    pub fn use_at(&self, position: usize) -> Option<LineUse> {
        self.used_lines.get(position)?.as_ref()?.used_as
    }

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
        let uses = parse
            .filter(|parse| parse.source == text_source)
            .and_then(|parse| LineUses::of(result, parse));
        let is_text = |line: &ReadableLine| matches!(line.origin, LineOrigin::Text(_));
        let mut used_lines = Vec::new();
        if let Some(mut uses) = uses.filter(|_| readable.lines.iter().any(is_text)) {
            used_lines.extend(readable.lines.iter().map(|line| match line.origin {
                LineOrigin::Text(offset) => uses.line_at(offset),
                _ => None,
            }));
        }
        Self {
            used_lines,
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
        && let Some(text) = result.string_at(&parse.source)
    {
        // A table or a list of lines is easier to read as the tool laid it out.
        let is_only_data = |read: &ParsedText| {
            let is_one_line = !text.trim().contains('\n') && read.other_lines.is_empty();
            parse.format == Format::Json && parse.jq.is_none()
                || !parse.format.holds_records() && is_one_line && is_collection(&read.data)
        };
        match result.parsed_text(parse) {
            Ok(read) if is_only_data(&read) => readable.value(None, &read.data, &parsed),
            Err(_) if !parse.format.allows_other_lines() || opens_data(text) => {
                return write_content(readable, result, None);
            }
            _ => readable.text(text),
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
