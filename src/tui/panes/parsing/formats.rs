//! The menu of formats that a text can be parsed as, and their options.

use std::cmp::Reverse;
use std::sync::Arc;

use indexmap::IndexSet;

use super::keys::set_parse;
use super::option::ParseOption;
use super::template_draft::{TemplateDraft, TemplateUse};
use super::templates::ask_for_template;
use crate::capability::{ERROR, Parse, ToolResult};
use crate::parse::{Excerpt, Format, Options};
use crate::schema::{FieldPath, JsonType, Start};
use crate::text::count;
use crate::tui::actions::hand_over::hand_over;
use crate::tui::dialogs::{MenuItem, Prompt};
use crate::tui::open_review::OpenReview;
use crate::tui::panes::fields::expressions::{JqTarget, ask_for_expression};
use crate::tui::state::{CatalogEntry, Text, TextLine};

/// Options are guessed, and templates are taught, on this many samples.
const MOST_TEXTS: usize = 12;

pub fn choose_parse(open: &mut OpenReview) {
    choose_parse_of(open, text_sources(open.entry()));
}

/// The format in view comes first, even where a looser one happens to read an error's sentence too.
pub fn choose_parse_of(open: &mut OpenReview, sources: Vec<FieldPath>) {
    let entry = open.entry();

    let current = entry
        .parse_in_view()
        .filter(|parse| sources.contains(&parse.source));
    let first_source = sources.first().cloned().unwrap_or(Start::Text.whole());
    let base = current
        .clone()
        .unwrap_or(Parse::new(first_source, Format::Json));
    let results = entry.real_results();
    let mut formats: Vec<Parse> = sources
        .iter()
        .flat_map(|source| formats_of(open, source, &base))
        .collect();
    formats.retain(|parse| Some(parse) != current.as_ref());
    formats.sort_by_cached_key(|parse| Reverse(samples_read(parse, &results)));

    let as_format = |format| Parse {
        format,
        options: Options::default(),
        ..base.clone()
    };
    let mut items = Vec::from_iter(
        current
            .iter()
            .map(|parse| format_item(parse.clone(), &results)),
    );
    items.push(
        teaching(open, "Teach it by example, from one line…", as_format(Format::Lines), TemplateUse::Record)
            .with_note("For a text with one record on each line. You name the parts of a line, and see the table."),
    );
    items.extend(current.iter().flat_map(|parse| changes_to(open, parse)));
    items.extend(
        formats
            .into_iter()
            .map(|parse| format_item(parse, &results)),
    );
    if base.format != Format::Pattern {
        items.push(asking(
            "Write a regular expression…",
            as_format(Format::Pattern),
            ParseOption::Pattern,
        ));
    }
    let target = JqTarget::Parse(Box::new(base));
    items.push(
        MenuItem::new("Type jq that gives the text to read…", |open| {
            ask_for_expression(open, target)
        })
        .with_note("For data inside a part of a string, such as the rows between two tags."),
    );
    if entry.can_be_handed_over() {
        items.push(
            MenuItem::new("Have my coding agent draft it…", hand_over)
                .with_note("It gets the samples, and you save its draft or turn it down."),
        );
    }
    open.menu("How to read the text", items);
}

fn ask_for_option(open: &mut OpenReview, parse: Parse, option: ParseOption) {
    let (current, shown) = (option.text_in(&parse), parse.clone());
    let prompt = Prompt::new(
        option.title(),
        move |_, text| option.set_in(parse.clone(), text),
        set_parse,
    );
    open.prompt(
        prompt
            .with_hint(option.hint())
            .editing(current)
            .showing_data(move |open, text| parsed_so_far(open, &shown, option, text)),
    );
}

/// What the start of the selected sample is read as, with the option that is being typed.
fn parsed_so_far(open: &OpenReview, parse: &Parse, option: ParseOption, typed: &str) -> Text {
    let (Ok(parse), Some(text)) = (
        option.set_in(parse.clone(), typed),
        texts_for(open, parse).into_iter().next(),
    ) else {
        return Text::new();
    };
    match parse
        .format
        .read_with(Excerpt::of(&text).head(), &parse.options)
    {
        Ok(parsed) => Prompt::data_preview(&parsed.data, open.app.size),
        Err(error) => vec![TextLine::bad(format!(
            "The sample does not parse: {}.",
            error.reason
        ))],
    }
}

/// Each format, with the options that the samples suggest for it.
fn formats_of(open: &OpenReview, source: &FieldPath, current: &Parse) -> Vec<Parse> {
    let jq = current.jq.clone().filter(|_| current.source == *source);
    let plain = |format| Parse {
        jq: jq.clone(),
        ..Parse::new(source.clone(), format)
    };
    let excerpts = Vec::from_iter(
        texts_for(open, &plain(Format::Lines))
            .iter()
            .map(|text| Excerpt::of(text)),
    );
    let with_a_guess = |format: Format| {
        let guess = format.guess_options(&excerpts).into_iter().next();
        plain(format).with_options(guess.unwrap_or_default())
    };
    let mut formats = Vec::from_iter(Format::usable_without_options().map(with_a_guess));
    if !formats.contains(&plain(Format::Lines)) {
        formats.push(plain(Format::Lines));
    }
    formats
}

fn changes_to(open: &OpenReview, parse: &Parse) -> Vec<MenuItem> {
    if !parse.format.holds_records() {
        return Vec::new();
    }
    let asking =
        |option: ParseOption| asking(&format!("{}…", option.title()), parse.clone(), option);
    let own = match parse.format {
        Format::Csv => Some(asking(ParseOption::Delimiter)),
        Format::Fields | Format::FieldGroups => Some(asking(ParseOption::Keys)),
        Format::Pattern => Some(asking(ParseOption::Pattern)),
        _ if parse.options.templates.is_empty() => None,
        _ => Some(teaching(
            open,
            "Add another template…",
            parse.clone(),
            TemplateUse::Record,
        )),
    };
    let skip = teaching(
        open,
        "Skip lines that are no data…",
        parse.clone(),
        TemplateUse::Skip,
    );
    own.into_iter()
        .chain([skip, asking(ParseOption::Nulls)])
        .collect()
}

fn teaching(open: &OpenReview, label: &str, parse: Parse, purpose: TemplateUse) -> MenuItem {
    let texts = texts_for(open, &parse);
    let draft = TemplateDraft::new(parse, purpose, texts);
    MenuItem::new(label, |open| ask_for_template(open, draft))
}

/// The strings that this would read in the real samples that are no errors, the selected one first.
fn texts_for(open: &OpenReview, parse: &Parse) -> Vec<Arc<str>> {
    let (work, entry) = open.parts();
    let selected = work.samples.selected().map(|tried| &*tried.sample.result);
    let mut results = entry.real_results();
    results.retain(|result| result.outcome(&entry.analysis.capability) != ERROR);
    results.sort_by_key(|result| selected != Some(*result));
    let text_of = |result: &ToolResult| {
        Some(
            parse
                .text_in(result.value_at(&parse.source).as_deref())
                .ok()?
                .into(),
        )
    };
    results
        .into_iter()
        .filter_map(text_of)
        .take(MOST_TEXTS)
        .collect()
}

fn asking(label: &str, parse: Parse, option: ParseOption) -> MenuItem {
    MenuItem::new(label, move |open| ask_for_option(open, parse, option))
}

fn samples_read(parse: &Parse, results: &[&ToolResult]) -> usize {
    results
        .iter()
        .filter(|result| result.parsed(parse).is_ok())
        .count()
}

fn format_item(parse: Parse, results: &[&ToolResult]) -> MenuItem {
    let mut label = format!("{} as {}", parse.source, parse.format.name());
    if parse.format == Format::Lines && parse.options.templates.is_empty() {
        label += ", each one whole";
    }
    if !results.is_empty() {
        label += &format!(
            ": reads {} of {}",
            samples_read(&parse, results),
            count(results.len(), "sample")
        );
    }
    let options = parse
        .options
        .entries()
        .into_iter()
        .map(|(name, value)| format!("{name}: {value}"));
    let note = Vec::from_iter(options).join(" · ");
    MenuItem::new(label, |open| set_parse(open, parse)).with_note(note)
}

/// The text, the top-level strings of the structured result, and whatever is parsed now.
fn text_sources(entry: &CatalogEntry) -> Vec<FieldPath> {
    let members = entry.analysis.outputs.root().members();
    let strings = members
        .filter(|(_, field)| field.types().is(JsonType::String) && field.node.values().is_none());
    let mut sources: IndexSet<FieldPath> = strings.map(|(name, _)| FieldPath::of(name)).collect();
    // Where a field repeats the text, the wrapper returns the field, and parsing the text would not change that.
    let results = entry.real_results();
    let repeats_the_text = |field: &FieldPath| {
        results
            .iter()
            .any(|result| result.text().is_some() && result.string_at(field) == result.text())
    };
    match sources.iter().position(repeats_the_text) {
        Some(copy) => sources.move_index(copy, 0),
        None => _ = sources.shift_insert(0, Start::Text.whole()),
    }
    sources.extend(entry.parse_in_view().map(|parse| parse.source));
    sources.into_iter().collect()
}
