//! Puts text on the screen. All of it passes through here, where hidden characters are made visible.

use std::borrow::Cow;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::Span;
use ratatui::widgets::{Block, BorderType, Widget};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::layout::Share;
use crate::hints::Confidence;
use crate::text::{clip, visible};
use crate::tui::state::{Cursor, TextLine, Tone};

/// No more of one line than this is ever shown.
const LONGEST_LINE: usize = 4000;
/// The corners, and the spaces beside them.
const EDGES_OF_A_FOOTNOTE: usize = 4;
/// The cells that a box's two borders take, in either direction.
pub const BORDERS: u16 = 2;
/// When both sides of a line do not fit, the right side may take this much.
pub const RIGHT_SIDE: Share = Share::percent(55);

/// Whether the keys go to a box.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Focus {
    Here,
    Elsewhere,
}

impl Focus {
    pub fn here_if(condition: bool) -> Self {
        if condition {
            Self::Here
        } else {
            Self::Elsewhere
        }
    }
}

/// Only the terminal's own palette is used, and no yellow or white text, so light themes work too.
pub fn style(tone: Tone) -> Style {
    match tone {
        Tone::Plain => Style::new(),
        Tone::Quiet => Style::new().dim(),
        Tone::Strong => Style::new().bold(),
        Tone::Good => Style::new().fg(Color::Green),
        Tone::Warning => Style::new().fg(Color::Magenta),
        Tone::Bad => Style::new().fg(Color::Red),
    }
}

pub fn span<'a>(tone: Tone, text: impl Into<Cow<'a, str>>) -> Span<'a> {
    Span::styled(text, style(tone))
}

pub fn badge(confidence: Confidence) -> Span<'static> {
    let colour = match confidence {
        Confidence::High => Color::LightGreen,
        Confidence::Medium => Color::LightYellow,
        Confidence::Low => Color::LightRed,
    };
    format!(" {} ", confidence.name().to_uppercase())
        .fg(Color::Black)
        .bg(colour)
}

pub fn inside(area: Rect) -> Rect {
    area.inner(Margin::new(1, 1))
}

pub fn width(spans: &[Span]) -> u16 {
    spans
        .iter()
        .map(|span| visible(&clip(&span.content, LONGEST_LINE)).width())
        .sum::<usize>()
        .try_into()
        .unwrap_or(u16::MAX)
}

/// One line at the top of `area`, cut with an ellipsis if it is too long.
pub fn line(buffer: &mut Buffer, area: Rect, spans: &[Span]) {
    let area = area.intersection(buffer.area);
    if area.is_empty() {
        return;
    }
    let is_cut = width(spans) > area.width;
    let (mut x, end) = (area.x, area.right() - u16::from(is_cut));
    for span in spans {
        let text = clip(&span.content, LONGEST_LINE);
        let text = visible(&text);
        let room = end.saturating_sub(x).into();
        x = buffer
            .set_stringn(x.min(area.right() - 1), area.y, &text, room, span.style)
            .0
            .max(x);
        if text.width() > room {
            break;
        }
    }
    if is_cut {
        buffer.set_string(x.min(end), area.y, "…", Style::new());
    }
}

/// A row of a list: what it is on the left, and how it stands on the right.
#[derive(Default)]
pub struct SplitLine<'a> {
    pub left: Vec<Span<'a>>,
    pub right: Vec<Span<'a>>,
}

impl<'a> SplitLine<'a> {
    pub fn left(left: Vec<Span<'a>>) -> Self {
        Self {
            left,
            right: Vec::new(),
        }
    }

    /// Whether the two sides fit in this many columns, with a space between them.
    pub fn fits(&self, columns: u16) -> bool {
        width(&self.left).saturating_add(width(&self.right)) < columns
    }

    pub fn draw(&self, buffer: &mut Buffer, area: Rect) {
        let spare = area
            .width
            .saturating_sub(width(&self.left).saturating_add(1));
        let right = width(&self.right).min(spare.max(RIGHT_SIDE.of(area.width)));
        line(
            buffer,
            Rect {
                width: area.width.saturating_sub(right + u16::from(right > 0)),
                ..area
            },
            &self.left,
        );
        line(
            buffer,
            Rect {
                x: area.right() - right,
                width: right,
                ..area
            },
            &self.right,
        );
    }
}

/// A box with a title. The one with the focus has heavy lines, which shows without colour too.
pub fn frame(buffer: &mut Buffer, area: Rect, title: &[Span], focus: Focus) -> Rect {
    let (kind, tone) = match focus {
        Focus::Here => (BorderType::Thick, Tone::Plain),
        Focus::Elsewhere => (BorderType::Rounded, Tone::Quiet),
    };
    Block::bordered()
        .border_type(kind)
        .border_style(style(tone))
        .render(area, buffer);
    let padded: Vec<Span> = [Span::raw(" ")]
        .into_iter()
        .chain(title.iter().cloned())
        .chain([Span::raw(" ")])
        .collect();
    let top = Rect {
        height: area.height.min(1),
        ..area.inner(Margin::new(1, 0))
    };
    buffer.set_style(
        Rect {
            width: width(&padded).min(top.width),
            ..top
        },
        Style::reset(),
    );
    line(buffer, top, &padded);
    inside(area)
}

pub fn titled_frame(buffer: &mut Buffer, area: Rect, title: &str, focus: Focus) -> Rect {
    frame(buffer, area, &[span(Tone::Strong, title)], focus)
}

/// A note on the lower edge of a box.
pub fn footnote(buffer: &mut Buffer, area: Rect, text: &str) {
    if area.height > 1 && area.width > 2 {
        let edge = Rect {
            x: area.x + 1,
            y: area.bottom() - 1,
            width: area.width - 2,
            height: 1,
        };
        SplitLine {
            left: Vec::new(),
            right: vec![span(Tone::Quiet, format!(" {text} "))],
        }
        .draw(buffer, edge);
    }
}

/// As many of the notes as there is room for. The first matters most.
pub fn footnotes(buffer: &mut Buffer, area: Rect, notes: &[String]) {
    let room = usize::from(area.width).saturating_sub(EDGES_OF_A_FOOTNOTE);
    let fits = |kept: &usize| *kept == 1 || notes[..*kept].join(" · ").width() <= room;
    if let Some(kept) = (1..=notes.len()).rfind(fits) {
        footnote(buffer, area, &notes[..kept].join(" · "));
    }
}

/// The rows that are in view, inside the box `area`. Only those are made.
pub fn list<'a>(
    buffer: &mut Buffer,
    area: Rect,
    cursor: Cursor,
    len: usize,
    focus: Focus,
    row: impl Fn(usize) -> SplitLine<'a>,
) {
    let inner = inside(area);
    for (index, place) in cursor.window(len, inner.height.into()).zip(inner.rows()) {
        let is_selected = index == cursor.at;
        let mut row = row(index);
        row.left
            .insert(0, Span::raw(if is_selected { "▸" } else { " " }));
        if is_selected && focus == Focus::Here {
            buffer.set_style(place, Style::new().reversed());
            for span in row.left.iter_mut().chain(&mut row.right) {
                // A badge keeps its colours, and all else takes those of the bar.
                span.style = if span.style.bg.is_some() {
                    span.style.not_reversed()
                } else {
                    Style::new()
                };
            }
        }
        row.draw(buffer, place);
    }
    if len > inner.height.into() {
        footnote(buffer, area, &format!("{} of {len}", cursor.at + 1));
    }
}

/// The line broken to fit, with its indentation carried on.
pub fn wrap(text: &str, columns: u16) -> Vec<String> {
    let text = visible(&clip(text, LONGEST_LINE)).into_owned();
    let columns = usize::from(columns).max(2);
    if text.width() <= columns {
        return vec![text];
    }
    let indent = text.len() - text.trim_start_matches(' ').len();
    let hanging = " ".repeat(if indent > 0 {
        (indent + 2).min(columns / 2)
    } else {
        0
    });
    let options = textwrap::Options::new(columns)
        .subsequent_indent(&hanging)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&text, options)
        .into_iter()
        .map(Cow::into_owned)
        .collect()
}

/// How many rows the text takes, counted no further than `most`.
pub fn height(text: &[TextLine], columns: u16, most: u16) -> u16 {
    text.iter()
        .flat_map(|line| wrap(&line.text, columns))
        .take(most.into())
        .count() as u16
}

/// Draws wrapped text, and says whether there is more.
pub fn paragraph(buffer: &mut Buffer, area: Rect, text: &[TextLine]) -> bool {
    let mut lines = text.iter().flat_map(|whole| {
        wrap(&whole.text, area.width)
            .into_iter()
            .map(|part| span(whole.tone, part))
    });
    area.rows()
        .zip(&mut lines)
        .for_each(|(place, part)| line(buffer, place, &[part]));
    lines.next().is_some()
}

/// The furthest that text can be scrolled with its end still at the bottom.
pub fn last_top(text: &[TextLine], area: Rect) -> usize {
    let mut rows = 0;
    let fitting = text.iter().rev().take_while(|line| {
        rows += wrap(&line.text, area.width).len();
        rows <= area.height.into()
    });
    text.len().saturating_sub(fitting.count().max(1))
}

/// The end of the text that fits in `columns`.
pub fn tail(text: &str, columns: u16) -> String {
    let (text, mut used) = (visible(text), 0);
    let fitting = text
        .grapheme_indices(true)
        .rev()
        .take_while(|(_, grapheme)| {
            used += grapheme.width();
            used <= columns.into()
        });
    text[fitting.last().map_or(text.len(), |(at, _)| at)..].to_owned()
}
