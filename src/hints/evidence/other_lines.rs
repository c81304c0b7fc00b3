//! Makes a hint account for every line of every good sample: as data, as a note, or as skipped.

use super::judged::{JudgedResult, ResultKind};
use crate::capability::Parse;
use crate::parse::{
    LineRole, MAX_TITLE_LINES, Template, is_layout, is_remark, must_be_told, templates_for,
};

/// The parse with `notes` and `skip` for the lines that are no data. None if one of these good
/// samples still does not parse, or if that would take a record away.
///
/// A sample that the tool wrote badly in the format, such as a CSV with a comma that lacks its
/// quotes, is the one exception. It ends in `error`, and the hint says how many samples it reads.
pub fn accounting_for(samples: &[&JudgedResult], parse: Parse) -> Option<Parse> {
    let mut samples = samples.to_vec();
    samples.retain(|sample| !is_written_badly(sample, &parse));
    let samples = &samples[..];
    let mut accounting = parse.clone();
    let (mut rest, mut remarks, mut notices) = (Vec::new(), Vec::new(), Vec::new());
    for sample in samples {
        match sample.result.parsed_text(&parse) {
            Ok(parsed) => {
                let lines = parsed.other_lines.iter();
                rest.extend(
                    lines
                        .filter(|line| line.role == LineRole::Rest)
                        .map(|line| line.text.clone()),
                );
            }
            // Only a list can be empty. The person names the outcome of such a notice.
            Err(_) if sample.kind == ResultKind::Empty && !parse.format.gives_list() => {}
            Err(_) if !parse.format.gives_list() => return None,
            Err(_) => {
                for line in lines_without_data(sample, &parse)? {
                    let says_only_that = sample.kind == ResultKind::Empty && !must_be_told(line);
                    if says_only_that {
                        notices.push(line)
                    } else {
                        remarks.push(line)
                    }
                }
            }
        }
    }
    let options = &mut accounting.options;
    // The rest reaches the caller even without a template.
    let of_rest = templates_for(&Vec::from_iter(rest.iter().map(String::as_str)));
    add_new(&mut options.notes, of_rest.unwrap_or_default());
    remarks.retain(|line| options.role_of(line).is_none());
    add_new(&mut options.notes, templates_for(&remarks)?);
    notices.retain(|line| options.role_of(line).is_none());
    add_new(&mut options.skip, templates_for(&notices)?);
    skip_fixed_titles(samples, &mut accounting);

    let is_as_before =
        |sample: &&JudgedResult| match (sample.parsed_by(&parse), sample.parsed_by(&accounting)) {
            (Some(before), after) => after == Some(before),
            (None, after) => after.is_some() || !parse.format.gives_list(),
        };
    samples.iter().all(is_as_before).then_some(accounting)
}

/// Where any line can be a record, one that does not fit only shows that the hint is wrong.
fn is_written_badly(sample: &JudgedResult, parse: &Parse) -> bool {
    let has_a_syntax = !parse.format.is_loose() || !parse.format.holds_records();
    has_a_syntax
        && sample
            .result
            .parsed(parse)
            .is_err_and(|error| error.is_broken_data())
}

/// The lines of a sample that has no records, such as a title alone or "3 rows changed". None for any
/// other text, which may be a failure that nobody has recognised.
fn lines_without_data<'a>(sample: &JudgedResult<'a>, parse: &Parse) -> Option<Vec<&'a str>> {
    let lines = filled_lines(sample, parse);
    let is_no_data = |line: &&str| {
        sample.kind == ResultKind::Empty
            || is_remark(line)
            || lines.len() == 1 && must_be_told(line)
    };
    let is_data = matches!(sample.kind, ResultKind::Data | ResultKind::DataFailure);
    (!is_data && lines.len() <= MAX_TITLE_LINES && lines.iter().all(is_no_data)).then_some(lines)
}

fn filled_lines<'a>(sample: &JudgedResult<'a>, parse: &Parse) -> Vec<&'a str> {
    let text = sample.result.string_at(&parse.source).unwrap_or_default();
    let lines = text.lines().filter(|line| !is_layout(line));
    lines.take(MAX_TITLE_LINES + 1).collect()
}

fn add_new(listed: &mut Vec<Template>, mut new: Vec<Template>) {
    new.retain(|template| !listed.contains(template));
    listed.extend(new);
}

/// Moves to `skip` each note that has no varying part, and that stands above the data of every
/// sample. It tells a caller nothing.
fn skip_fixed_titles(samples: &[&JudgedResult], parse: &mut Parse) {
    let has_records = |sample: &&&JudgedResult| {
        sample
            .parsed_by(parse)
            .is_some_and(|data| data.as_array().is_none_or(|items| !items.is_empty()))
    };
    let title_of = |sample: &&JudgedResult<'_>| {
        let parsed = sample.result.parsed_text(parse).ok();
        let others = parsed.iter().flat_map(|parsed| parsed.other_lines.iter());
        let pairs = others.zip(filled_lines(sample, parse));
        let above = pairs.take_while(|(other, line)| line.trim_start().starts_with(&other.text));
        Vec::from_iter(above.map(|(other, _)| other.text.clone()))
    };
    let titles = Vec::from_iter(samples.iter().filter(has_records).map(title_of));
    let is_fixed_title = |template: &mut Template| {
        let written = template.to_string();
        // One sample cannot show that a whole sentence is always there.
        let is_proven = titles.len() > 1 || !titles.is_empty() && !written.ends_with(['.', '!']);
        is_proven && !must_be_told(&written) && titles.iter().all(|title| title.contains(&written))
    };
    let fixed = Vec::from_iter(parse.options.notes.extract_if(.., is_fixed_title));
    parse.options.skip.splice(..0, fixed);
}
