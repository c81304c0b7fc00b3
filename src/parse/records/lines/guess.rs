//! Guesses which lines of some samples are items, and writes `templates` and `notes` for them.

use super::shape;
use crate::parse::records::markdown::{self, ListMarker};
use crate::parse::records::text::indent_of;
use crate::parse::records::{Excerpt, remarks};
use crate::parse::{FittedLine, LineFit, Options, Template, fit_lines};

/// Fewer lines look alike by chance. A path needs less evidence, since prose is never one.
const MIN_ITEMS: usize = 3;
const MIN_PATHS: usize = 2;
/// More lines than this before or after the items make a document.
const MAX_MARGIN_LINES: usize = 3;
const PATH_STARTS: [&str; 5] = ["/", "./", "http", "file://", "s3://"];

/// What sets the items apart from the other lines.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ItemSign {
    Marker(ListMarker),
    /// They start as in `[FILE]`.
    Tag,
    Indent,
    PathStart(&'static str),
    /// Every line is an item, but for titles and totals.
    NoRemark,
}

impl ItemSign {
    fn is_on(self, line: &str) -> bool {
        match self {
            Self::Marker(marker) => {
                markdown::list_item(line).is_some_and(|(other, _)| other == marker)
            }
            Self::Tag => shape::split_tag(line.trim()).is_some(),
            Self::Indent => indent_of(line) > 0,
            Self::PathStart(start) => line.trim().starts_with(start) && line.contains('/'),
            Self::NoRemark => shape::is_search_hit(line) || !remarks::is_remark(line),
        }
    }
}

/// The lines of all the samples, sorted by one sign.
#[derive(Default)]
struct SortedLines<'a> {
    items: Vec<&'a str>,
    remarks: Vec<&'a str>,
    /// The first item of each sample that has any.
    first_items: Vec<&'a str>,
    /// Whether some sample has several items.
    has_list: bool,
}

pub fn guess(samples: &[Excerpt]) -> Vec<Options> {
    let mut lines = samples.iter().flat_map(Excerpt::filled_lines);
    let marker = lines.find_map(|line| Some(ItemSign::Marker(markdown::list_item(line)?.0)));
    let mut signs = marker
        .into_iter()
        .chain([ItemSign::Tag, ItemSign::Indent])
        .chain(PATH_STARTS.map(ItemSign::PathStart))
        .chain([ItemSign::NoRemark]);
    Vec::from_iter(signs.find_map(|sign| options_by(sign, samples)))
}

fn options_by(sign: ItemSign, samples: &[Excerpt]) -> Option<Options> {
    let mut sorted = SortedLines::default();
    for sample in samples {
        sorted.add(sign, &sample.lines())?;
    }
    let enough = match sign {
        ItemSign::PathStart(_) => MIN_PATHS,
        _ => MIN_ITEMS,
    };
    // With no mark to tell it from the items, a line that every sample starts with may be a header.
    let may_have_header = sign == ItemSign::NoRemark
        && matches!(&sorted.first_items[..], [first, others @ ..] if !others.is_empty() && others.iter().all(|other| other == first));
    if !sorted.has_list || sorted.items.len() < enough || may_have_header {
        return None;
    }
    let options = Options {
        templates: templates_for(sign, &sorted.items)?,
        notes: remarks::templates_for(&sorted.remarks)?,
        ..Options::default()
    };
    let is_item = |line: &FittedLine| matches!(line.fit, LineFit::Item(_));
    let keeps_every_item = fit_lines(&sorted.items.join("\n"), &options)
        .iter()
        .all(is_item);
    keeps_every_item.then_some(options)
}

impl<'a> SortedLines<'a> {
    /// None if some line is neither an item nor a remark, as when a record has several lines.
    fn add(&mut self, sign: ItemSign, lines: &[&'a str]) -> Option<()> {
        let is_item = |line: &&str| {
            !line.trim().is_empty() && sign.is_on(line) && !remarks::counts_more(line)
        };
        let (Some(first), Some(last)) = (
            lines.iter().position(is_item),
            lines.iter().rposition(is_item),
        ) else {
            return Some(());
        };
        let list = &lines[first..=last];
        let filled = list.iter().copied().filter(|line| !line.trim().is_empty());
        let (items, headings): (Vec<_>, Vec<_>) = filled.partition(is_item);
        let is_heading = |line: &&str| remarks::is_heading(line) && indent_of(line) == 0;
        // Any text fits a bullet, so a second list of them may be advice and no records at all.
        let has_two_lists = !headings.is_empty() || is_parted_unevenly(list, items.len());
        if !headings.iter().all(is_heading) || has_two_lists && matches!(sign, ItemSign::Marker(_))
        {
            return None;
        }
        self.remarks.extend(headings);
        self.has_list |= items.len() > 1;
        self.first_items.push(items[0]);
        self.items.extend(items);
        self.add_margin(lines[..first].iter().rev().copied())?;
        self.add_margin(lines[last + 1..].iter().copied())
    }

    /// The lines come outwards from the items. One that touches them must read as a title or a
    /// total, or it may be an item of another kind.
    fn add_margin(&mut self, lines: impl Iterator<Item = &'a str>) -> Option<()> {
        let remarks_before = self.remarks.len();
        let mut is_set_apart = false;
        for line in lines {
            if line.trim().is_empty() {
                is_set_apart = true;
            } else if indent_of(line) == 0 && (is_set_apart || remarks::is_remark(line)) {
                self.remarks.push(line);
            } else {
                return None;
            }
        }
        (self.remarks.len() - remarks_before <= MAX_MARGIN_LINES).then_some(())
    }
}

/// Whether blank lines stand between some of the items, and not between all.
fn is_parted_unevenly(list: &[&str], items: usize) -> bool {
    let paragraphs = list.split(|line| line.trim().is_empty());
    (2..items).contains(&paragraphs.filter(|lines| !lines.is_empty()).count())
}

fn templates_for(sign: ItemSign, items: &[&str]) -> Option<Vec<Template>> {
    let marker = match sign {
        ItemSign::Marker(marker) => Some(marker),
        _ => None,
    };
    let shape = shape::Shape::of(items, marker);
    // A deeper line is usually a detail of the one above, unless the same labels are on both.
    let is_flat = items.iter().all(|item| {
        key_column(item) == key_column(items[0]) || indent_of(item) == indent_of(items[0])
    });
    if !is_flat && !shape.has_label_on_every_line() {
        return None;
    }
    match sign {
        ItemSign::Marker(_) | ItemSign::Tag => shape.templates(),
        // Columns without a mark on each line are a table, whose header would become a row.
        _ if shape.has_columns() => None,
        _ if shape.is_distinct() => shape.templates(),
        ItemSign::PathStart(start) => Some(vec![Template::new(&format!("{start}{{_}}")).ok()?]),
        _ => are_names(items).then(Vec::new),
    }
}

/// Numbers that are aligned to the right have different indents, but their texts start together.
fn key_column(item: &str) -> usize {
    let text = markdown::list_item(item).map_or(item.trim_start(), |(_, text)| text);
    item.len() - text.len()
}

/// One word on each line. A word above numbers is the header of a column, and no item.
fn are_names(items: &[&str]) -> bool {
    items.iter().map(|item| item.trim()).all(|item| {
        let is_in_name = |c: char| c.is_alphanumeric() || "_-./@:".contains(c);
        item.chars().all(is_in_name) && item.contains(char::is_alphabetic) && !item.ends_with('.')
    })
}
