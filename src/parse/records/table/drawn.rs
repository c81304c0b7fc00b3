//! Finds the lines of a table that is drawn with bars and rules, and tells its rows from the rest.

use std::borrow::Cow;

use serde_json::Value;

use super::cells::{Cutter, has_bar};
use super::psql;
use crate::parse::records::maker::{Header, RecordMaker};
use crate::parse::records::text::Line;
use crate::parse::{Options, OtherLines, ParseError};

const TOP_CORNERS: [char; 9] = ['+', '┌', '┍', '┎', '┏', '╒', '╓', '╔', '╭'];
/// Some programs print each column's type under its name.
const MAX_HEADER_LINES: usize = 2;

#[derive(Clone, Copy)]
pub struct TableStart {
    /// Of the table's first line, among the lines.
    pub position: usize,
    /// Whether it has a border above its header and below its last row.
    is_framed: bool,
}

impl TableStart {
    pub fn header_position(self) -> usize {
        self.position + usize::from(self.is_framed)
    }
}

/// Such as `|:--|--:|`, `----+---` or `├──┼──┤`.
fn is_rule(line: &str) -> bool {
    let is_box = |c: char| ('\u{2500}'..='\u{257f}').contains(&c);
    line.chars().all(|c| "-=+|: \t".contains(c) || is_box(c))
        && line.contains(['-', '=', '─', '━', '═', '╌'])
}

/// Among the rows a rule has no spaces, because `| - | - |` is a row.
fn is_solid_rule(line: &str) -> bool {
    is_rule(line) && !line.trim().contains(' ') && (!has_bar(line) || line.contains("--"))
}

fn is_top_border(line: &str) -> bool {
    is_solid_rule(line) && line.trim_start().starts_with(TOP_CORNERS)
}

pub fn find(lines: &[Line]) -> Option<TableStart> {
    (0..lines.len()).find_map(|position| {
        let [first, second, rest @ ..] = &lines[position..] else {
            return None;
        };
        let is_framed = is_top_border(first.text) && has_bar(second.text) && !is_rule(second.text);
        let start = TableStart {
            position,
            is_framed,
        };
        (is_framed || opens_unframed(first, second, rest)).then_some(start)
    })
}

fn opens_unframed(header: &Line, rule: &Line, rest: &[Line]) -> bool {
    if !is_rule(rule.text) || is_top_border(rule.text) || header.is_blank() || is_rule(header.text)
    {
        return false;
    }
    if has_bar(header.text) {
        // A plain rule may only underline a sentence, so then there must be a row.
        let has_crossing = has_bar(rule.text) || rule.text.contains(['+', '┼', '╪']);
        return has_crossing || rest.first().is_some_and(|row| has_bar(row.text));
    }
    // `psql` draws one column without any bar. Its count of rows tells it from an underlined title.
    let after_rows = rest.iter().find(|line| !line.text.starts_with(' '));
    rule.text.starts_with('-')
        && after_rows.is_some_and(|line| psql::stated_rows(line.text).is_some())
}

/// A table's lines, without its rules.
struct TableLines<'l, 'a> {
    header: Line<'a>,
    /// The rule under the header.
    rule: Line<'a>,
    is_markdown: bool,
    /// The lines of each row.
    rows: Vec<&'l [Line<'a>]>,
    after: &'l [Line<'a>],
}

/// Gives the records, and the lines after the table.
pub fn read<'l, 'a>(
    lines: &'l [Line<'a>],
    start: TableStart,
    options: &Options,
    others: &mut OtherLines,
) -> Result<(Value, &'l [Line<'a>]), ParseError> {
    let from_header = &lines[start.header_position()..];
    let table = match start.is_framed {
        true => framed(from_header)?,
        false => unframed(from_header)?,
    };
    let cutter = Cutter::new(table.header.text, table.is_markdown);
    let header = Header::new(table.header.number, &cells_of(&table.header, &cutter)?)?;
    let mut maker = RecordMaker::new(options);
    let mut records = Vec::new();
    let mut rows = table.rows.iter();
    while let Some(row) = rows.next() {
        let cells = match row {
            [first] if !table.is_markdown => {
                let further = rows.by_ref().map(|row| row[0]);
                psql::cells_of_row(*first, further, table.rule, &cutter)?
            }
            _ => joined_cells(row, &cutter)?,
        };
        records.push(maker.row(row[0].number, &header, &cells)?);
    }
    if records.is_empty() {
        others.add_bare_header(table.header);
    }
    let after = psql::after_footer(table.after, records.len())?;
    if let Some(stray) = stray_row(after, &cutter, &header) {
        others.refuse_unless_dropped(stray.error("this row is parted from its table"))?;
    }
    others.add_rest(lines[..start.position].iter().chain(after).copied());
    Ok((Value::Array(records), after))
}

fn unframed<'l, 'a>(lines: &'l [Line<'a>]) -> Result<TableLines<'l, 'a>, ParseError> {
    let (header, rule, rest) = (lines[0], lines[1], &lines[2..]);
    let is_row = |line: &&Line| match has_bar(header.text) {
        true => has_bar(line.text),
        false => line.text.starts_with(' '),
    };
    let (rows, after) = rest.split_at(rest.iter().take_while(is_row).count());
    if let Some(rule) = second_rule(rows, after) {
        return Err(rule.error("a second rule stands among the rows"));
    }
    let is_markdown = rule.text.contains('|') && !rule.text.contains('+');
    Ok(TableLines {
        header,
        rule,
        is_markdown,
        rows: rows.chunks(1).collect(),
        after,
    })
}

/// A rule with a bar has been taken for a row. One without has ended the rows, though more follow.
fn second_rule<'l, 'a>(rows: &'l [Line<'a>], after: &'l [Line<'a>]) -> Option<&'l Line<'a>> {
    let among_rows = rows
        .iter()
        .find(|row| is_solid_rule(row.text) && has_bar(row.text));
    among_rows.or_else(|| {
        let [rule, row, ..] = after else { return None };
        (is_solid_rule(rule.text) && !is_top_border(rule.text) && has_bar(row.text)).then_some(rule)
    })
}

fn framed<'l, 'a>(lines: &'l [Line<'a>]) -> Result<TableLines<'l, 'a>, ParseError> {
    let mut sections = Vec::new();
    let mut rest = lines;
    let is_content = |line: &&Line| has_bar(line.text) && !is_solid_rule(line.text);
    while let length @ 1.. = rest.iter().take_while(is_content).count() {
        if !rest
            .get(length)
            .is_some_and(|line| is_solid_rule(line.text))
        {
            return Err(rest[length - 1].error("the table ends without its bottom border"));
        }
        sections.push(&rest[..length]);
        rest = &rest[length + 1..];
    }
    let header = lines[0];
    let (heading, body) = sections.split_first().unwrap_or((&lines, &[]));
    let is_boxed_message = header.text.matches(['|', '│', '┃', '║']).count() <= 2
        && !rest.first().is_some_and(|line| is_solid_rule(line.text));
    if heading.iter().filter(|line| !is_rule(line.text)).count() > MAX_HEADER_LINES
        || (body.is_empty() && (heading.len() > 1 || is_boxed_message))
    {
        return Err(header.error("no rule parts the header from the rows"));
    }
    let rows = match body {
        [only] if !lines[heading.len()].text.contains("+=") => only.chunks(1).collect(),
        // A grid has a rule under every row, and a row can then have several lines.
        _ => body.to_vec(),
    };
    Ok(TableLines {
        header,
        rule: lines[heading.len()],
        is_markdown: false,
        rows,
        after: rest,
    })
}

fn cells_of<'a>(line: &Line<'a>, cutter: &Cutter) -> Result<Vec<Cow<'a, str>>, ParseError> {
    let cells = cutter.padded_cells(line)?;
    Ok(cells.into_iter().map(|cell| cutter.text_of(cell)).collect())
}

/// A further line of a row leaves the first cell empty. Otherwise it may as well be a row itself.
fn joined_cells<'a>(row: &[Line<'a>], cutter: &Cutter) -> Result<Vec<Cow<'a, str>>, ParseError> {
    let mut cells = cells_of(&row[0], cutter)?;
    for line in &row[1..] {
        let further = cells_of(line, cutter)?;
        if further.len() != cells.len() || further.first().is_some_and(|first| !first.is_empty()) {
            return Err(line.error("this line may be a new row, or more of the row above"));
        }
        for (cell, more) in cells.iter_mut().zip(further) {
            cell.to_mut().extend(["\n", &more]);
        }
    }
    Ok(cells)
}

/// A row under the table shows that a cell with a line break in it has cut the table short.
fn stray_row<'l, 'a>(
    after: &'l [Line<'a>],
    cutter: &Cutter,
    header: &Header,
) -> Option<&'l Line<'a>> {
    let next_table = find(after).map_or(after.len(), |start| start.position);
    after[..next_table].iter().find(|line| {
        has_bar(line.text)
            && cutter.has_the_edges(line.text)
            && cutter
                .padded_cells(line)
                .is_ok_and(|cells| cells.len() == header.width())
    })
}
