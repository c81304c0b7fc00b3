//! A list of records as a table that fits a width.

use indexmap::IndexSet;
use serde_json::Value;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::json::brief;
use crate::text::{clip, one_line, some_of, visible};

const GAP: &str = "  ";
/// The columns are chosen from this many records, so that they stay as they are while one scrolls.
const RECORDS_MEASURED: usize = 50;
const NARROWEST: usize = 7;
const LONGEST_CELL: usize = 60;
const COLUMNS_NAMED: usize = 8;

/// The header and at most `wanted` rows. None unless the items are records.
pub fn rows(items: &[Value], width: usize, wanted: usize) -> Option<Vec<String>> {
    let measured = &items[..items.len().min(RECORDS_MEASURED)];
    let mut names = IndexSet::new();
    for item in measured {
        names.extend(item.as_object()?.keys().map(String::as_str));
    }
    let mut names = Vec::from_iter(names);
    let widest = |name: &&str| {
        let cells = measured.iter().map(|item| cell(item.get(name)).width());
        cells.max().unwrap_or(0).max(visible(name).width())
    };
    let widths = fitted(names.iter().map(widest).collect(), width);
    let left_out = names.split_off(widths.len());
    if names.is_empty() {
        return None;
    }
    let mut rows = Vec::new();
    if !left_out.is_empty() {
        rows.push(format!(
            "(no room for {})",
            some_of(left_out, COLUMNS_NAMED)
        ));
    }
    rows.push(row(
        names.iter().map(|name| visible(name).into_owned()),
        &widths,
    ));
    rows.extend(items.iter().take(wanted).map(|item| match item {
        Value::Object(record) => row(names.iter().map(|name| cell(record.get(*name))), &widths),
        other => cell(Some(other)),
    }));
    Some(rows)
}

/// The widths of the columns that there is room for. The widest gives way first.
fn fitted(mut widths: Vec<usize>, room: usize) -> Vec<usize> {
    let mut used = 0;
    widths.retain(|width| {
        used += NARROWEST.min(*width) + GAP.len();
        used <= room + GAP.len()
    });
    let gaps = widths.len().saturating_sub(1) * GAP.len();
    while widths.iter().sum::<usize>() + gaps > room
        && let Some(widest) = widths.iter_mut().max()
    {
        *widest -= 1;
    }
    widths
}

fn cell(value: Option<&Value>) -> String {
    match value {
        None => String::new(),
        Some(Value::String(text)) => visible(&one_line(&clip(text, LONGEST_CELL))).into_owned(),
        Some(other) => brief(other),
    }
}

fn row(cells: impl Iterator<Item = String>, widths: &[usize]) -> String {
    let padded = |(mut cell, width): (String, &usize)| {
        if cell.width() > *width {
            let mut used = 1;
            cell.retain(|c| {
                used += c.width().unwrap_or(0);
                used <= *width
            });
            cell.push('…');
        }
        let padding = width.saturating_sub(cell.width());
        cell + &" ".repeat(padding)
    };
    let cells: Vec<String> = cells.zip(widths).map(padded).collect();
    cells.join(GAP).trim_end().to_owned()
}
