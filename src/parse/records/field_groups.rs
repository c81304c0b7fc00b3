//! Groups of `Key: value` lines, as a list. A group starts where a key comes again, or at a heading.

use std::collections::HashSet;

use indexmap::IndexSet;
use serde_json::Value;

use super::field_lines::{self, Entry, HEADING, Headings, KeyedLine, is_listed};
use super::maker::RecordMaker;
use super::text::{Line, is_plain_rule, numbered_lines};
use super::{Excerpt, RecordReader, remarks};
use crate::parse::{Definition, Options, OtherLines, ParseError, Reader, Template};

pub const DEFINITION: Definition = Definition {
    name: "groups of fields",
    gives_list: true,
    is_loose: false,
    options: &["keys"],
    reader: Reader::Records(RecordReader {
        check: |options| field_lines::check_keys(options, &[HEADING]),
        read,
        guess,
    }),
};

/// With this many keys in every group, the values may be as long as they like.
const CONVINCING_KEYS: usize = 3;

fn read(text: &str, options: &Options, others: &mut OtherLines) -> Result<Value, ParseError> {
    let lines = others.unlisted(text);
    let entries = entries_of_groups(&lines, options);
    field_lines::check_has_fields(&entries, options)?;
    let mut maker = RecordMaker::new(options);
    let groups = groups_of(&entries)?;
    field_lines::add_rest(&lines, groups.iter().copied().flatten(), others);
    groups
        .iter()
        .map(|group| field_lines::record_of(group, &mut maker))
        .collect()
}

/// The entries, without those of a title.
fn entries_of_groups<'l, 'a>(lines: &'l [Line<'a>], options: &Options) -> Vec<Entry<'l, 'a>> {
    let mut entries = field_lines::entries(lines, &options.keys, Headings::StartEntries);
    while let Some(length) = title_length(&entries, options) {
        entries.drain(..length);
    }
    // Where the records do not start with a heading, one that comes later is part of a value, as
    // in a commit's message.
    if entries.first().is_some_and(|first| first.level.is_none()) {
        entries = field_lines::entries(lines, &options.keys, Headings::AreText);
    }
    // A field before the first listed key, such as `Total: 2`, is about the whole list.
    let is_in_a_group =
        |entry: &Entry| entry.level.is_some() || is_listed(&options.keys, entry.key);
    if !options.keys.is_empty() {
        entries.drain(..entries.iter().position(is_in_a_group).unwrap_or(0));
    }
    // `History:` before the first group has the form of a field.
    if let [first, rest @ ..] = entries.as_slice()
        && options.keys.is_empty()
        && first.is_empty()
        && !rest.is_empty()
        && rest.iter().all(|entry| entry.key != first.key)
    {
        entries.remove(0);
    }
    entries
}

/// How many entries at the start are a title. A title ends at a deeper heading, and its fields,
/// such as `Rows: 3`, are in none of the records.
fn title_length(entries: &[Entry], options: &Options) -> Option<usize> {
    let length = 1 + entries
        .iter()
        .skip(1)
        .position(|entry| entry.level.is_some())?;
    let (title, rest) = entries.split_at(length);
    let title_keys: HashSet<&str> = field_keys(title).collect();
    let is_title = title[0].level < rest[0].level
        && !title_keys.iter().any(|key| is_listed(&options.keys, key))
        && field_keys(rest).next().is_some()
        && !field_keys(rest).any(|key| title_keys.contains(key));
    is_title.then_some(length)
}

fn field_keys<'a>(entries: &[Entry<'_, 'a>]) -> impl Iterator<Item = &'a str> {
    let fields = entries.iter().filter(|entry| entry.level.is_none());
    fields.map(|entry| entry.key)
}

fn groups_of<'e, 'l, 'a>(
    entries: &'e [Entry<'l, 'a>],
) -> Result<Vec<&'e [Entry<'l, 'a>]>, ParseError> {
    let mut groups = Vec::new();
    let mut rest = entries;
    while !rest.is_empty() {
        let mut keys = HashSet::new();
        let is_in_group = |entry: &&Entry<'l, 'a>| {
            (keys.is_empty() || entry.level.is_none()) && keys.insert(entry.key)
        };
        let group;
        (group, rest) = rest.split_at(rest.iter().take_while(is_in_group).count());
        // A heading with deeper ones right under it names a section of the list.
        let is_section = group.len() == 1
            && group[0].level.is_some()
            && rest.first().is_some_and(|next| next.level > group[0].level);
        if !is_section {
            check_is_like_first(group, groups.first().copied().unwrap_or(group))?;
            groups.push(group);
        }
    }
    Ok(groups)
}

/// A line in a long value can look like a key, and a record can have a heading of its own inside.
/// Either would start a group that is no record. Such a group lacks the key that the first one opens with.
fn check_is_like_first(group: &[Entry], first: &[Entry]) -> Result<(), ParseError> {
    let has_same_heading = group[0].level.is_some() && group[0].level == first[0].level;
    let opening_key = field_keys(first).next();
    if has_same_heading || field_keys(group).any(|key| Some(key) == opening_key) {
        return Ok(());
    }
    Err(group[0]
        .line
        .error("a group starts here that lacks the first group's first key"))
}

fn guess(samples: &[Excerpt]) -> Vec<Options> {
    let keys_by_sample: Vec<IndexSet<&str>> = samples
        .iter()
        .map(leading_keys)
        .filter(|keys| !keys.is_empty())
        .collect();
    let all_keys: IndexSet<&str> = keys_by_sample.iter().flatten().copied().collect();
    let listed = Options {
        keys: all_keys.iter().map(|key| (*key).to_owned()).collect(),
        ..Options::default()
    };
    // Listed keys keep a line such as `Fixes: …` inside its message. But a key that no sample showed
    // would run into the last listed one, so they come second for a tool that is seen to vary them.
    let has_fixed_keys =
        !all_keys.is_empty() && keys_by_sample.iter().all(|keys| *keys == all_keys);
    let mut guesses = vec![Options::default(), listed];
    if has_fixed_keys {
        guesses.reverse();
    }
    guesses.dedup();
    guesses.retain(|options| {
        samples
            .iter()
            .any(|sample| has_clear_groups(sample, options))
    });
    let notes = counts_under_the_groups(samples);
    let with_notes = |options| Options {
        notes: notes.clone(),
        ..options
    };
    guesses.into_iter().map(with_notes).collect()
}

/// Templates for a last paragraph such as `Showing 2 of 90`, which would run into the last value.
fn counts_under_the_groups(samples: &[Excerpt]) -> Vec<Template> {
    let count_in = |sample| match Excerpt::lines(sample)[..] {
        [.., "", last] | [.., "", last, ""] => remarks::is_a_count(last).then_some(last),
        _ => None,
    };
    let counts = Vec::from_iter(samples.iter().filter_map(count_in));
    remarks::templates_for(&counts).unwrap_or_default()
}

/// The keys in the first paragraph of each group. Bold keys need no list, and give none.
fn leading_keys(sample: &Excerpt) -> IndexSet<&str> {
    let keyed: Vec<Option<KeyedLine>> = sample.head().lines().map(KeyedLine::plausible).collect();
    let with_values = || keyed.iter().flatten().filter(|line| !line.value.is_empty());
    let (mut seen, mut repeated) = (HashSet::new(), HashSet::new());
    repeated.extend(
        with_values()
            .map(|line| line.key)
            .filter(|key| !seen.insert(*key)),
    );
    let first_repeated = with_values().find(|line| repeated.contains(line.key));
    let Some(opening) = first_repeated
        .or_else(|| with_values().next())
        .filter(|line| !line.is_bold)
    else {
        return IndexSet::new();
    };
    let paragraphs = keyed
        .split(Option::is_none)
        .map(|paragraph| paragraph.iter().flatten());
    let from_opening =
        paragraphs.flat_map(|lines| lines.skip_while(|line| line.key != opening.key));
    from_opening
        .filter(|line| !line.is_inside(opening))
        .map(|line| line.key)
        .collect()
}

/// Whether the sample has several groups with the same keys, and not much besides.
fn has_clear_groups(sample: &Excerpt, options: &Options) -> bool {
    let lines: Vec<Line> = numbered_lines(sample.head()).collect();
    let entries = entries_of_groups(&lines, options);
    let mut groups = groups_of(&entries).unwrap_or_default();
    if !sample.is_whole() {
        groups.pop();
    }
    let [first, later @ ..] = groups.as_slice() else {
        return false;
    };
    let is_common = |entry: &&Entry| {
        later
            .iter()
            .all(|group| group.iter().any(|other| other.key == entry.key))
    };
    let common = first.iter().filter(is_common).count();
    let filled = lines.iter().filter(|line| !line.is_blank()).count();
    let is_dense = common >= CONVINCING_KEYS || (common >= 2 && entries.len() * 2 >= filled);
    let has_unread_names = later
        .iter()
        .all(|group| has_unread_name(group, &entries, &lines));
    is_dense && !later.is_empty() && !has_unread_names && !crosses_paragraphs(&groups, &lines)
}

/// Whether a line that is no field stands right above the group. If all but the first have one, it
/// names the record, and reading would wrongly add it to the record before.
fn has_unread_name(group: &[Entry], entries: &[Entry], lines: &[Line]) -> bool {
    let is_field = |line: &Line| {
        let found = entries.binary_search_by_key(&line.number, |entry| entry.line.number);
        found.is_ok_and(|position| !entries[position].is_empty())
    };
    group[0].level.is_none() && line_above(&group[0], lines).is_some_and(|line| !is_field(line))
}

/// Whether a group starts in the middle of one paragraph and ends with the start of another. The
/// records are then the paragraphs, and their first fields would go to the record before.
fn crosses_paragraphs(groups: &[&[Entry]], lines: &[Line]) -> bool {
    let opens_paragraph = |entry: &Entry| line_above(entry, lines).is_none();
    groups.windows(2).any(|pair| {
        let has_break = pair[0].iter().skip(1).any(opens_paragraph);
        has_break && pair[1][0].level.is_none() && !opens_paragraph(&pair[1][0])
    })
}

/// None at the start of a paragraph.
fn line_above<'l, 'a>(entry: &Entry, lines: &'l [Line<'a>]) -> Option<&'l Line<'a>> {
    let above = lines[..entry.line.number - 1].last();
    above.filter(|line| !line.is_blank() && !is_plain_rule(line.text))
}
