//! The menu that filters, counts and sorts a list, and writes the jq for it.

use indexmap::IndexMap;
use serde_json::Value;

use super::expressions::{JqTarget, ask_for_expression, ask_to_rename_computed};
use super::keys::shape_output;
use crate::edit::{Decision, ListStep};
use crate::json::brief;
use crate::parse::FieldType;
use crate::review::Output;
use crate::schema::{Field, FieldPath, JsonType, Start};
use crate::tui::dialogs::MenuItem;
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::state::{CatalogEntry, Tone, Work};

const MOST_FIELDS: usize = 200;
const MOST_VALUES: usize = 30;

/// What a field of a list's items is picked for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FieldUse {
    Filter,
    Pluck,
    Sort,
}

fn step_item(label: impl Into<String>, list: &FieldPath, step: ListStep) -> MenuItem {
    let list = list.clone();
    MenuItem::new(label, move |open| add_step(open, &list, &step))
}

fn field_item(label: String, list: &FieldPath, field: &FieldPath, purpose: FieldUse) -> MenuItem {
    let (list, field) = (list.clone(), field.clone());
    MenuItem::new(label, move |open| {
        use_item_field(open, &list, field, purpose)
    })
}

fn typing_item(label: impl Into<String>, target: JqTarget) -> MenuItem {
    MenuItem::new(label, |open| ask_for_expression(open, target))
}

/// `user.login` for `item.user.login`.
fn field_name(field: &FieldPath) -> String {
    match field.depth() {
        0 => "the item itself".to_owned(),
        _ => field.tail(0).to_string(),
    }
}

pub fn choose_computing(open: &mut OpenReview, path: &FieldPath) {
    let (work, entry) = open.parts();

    let is_list = entry
        .analysis
        .field(path)
        .is_some_and(|field| field.types().is(JsonType::Array));
    let mut items = match path.in_list() {
        _ if is_list => about_a_list(path),
        Some(inside) => about_a_field(&inside.list, &inside.rest),
        None => Vec::new(),
    };
    items.extend(field_types(path, entry));
    items.extend(by_typing(path, work, entry));
    items.extend(
        work.kept
            .computed_from(path)
            .iter()
            .flat_map(about_a_computed_output),
    );
    open.menu(format!("What to make of {path}"), items);
}

/// Has the records of a text read this field as a type, or as a string again.
fn read_field_as(open: &mut OpenReview, name: &str, field_type: Option<FieldType>) {
    open.edit(format!("change the type of {name}"), |review, _| {
        let Some(parse) = &mut review.parse else {
            return;
        };
        let types = &mut parse.options.types;
        types.remove(name);
        types.extend(field_type.map(|field_type| (name.to_owned(), field_type)));
        review.forget_seen(|path| path.start() == Start::Parsed && path.last() == Some(name));
    });
}

pub fn replace_output(open: &mut OpenReview, old: &Output, new: Option<Output>) {
    open.change(format!("change the output {}", old.name()), |entry| {
        entry.editor().replace_output(old, new.clone());
        entry.made.retain(|made| !matches!(made, Decision::Keep(made) | Decision::Compute(made) if made.is_version_of(old)));
    });
}

fn choose_item_field(open: &mut OpenReview, list: &FieldPath, purpose: FieldUse) {
    let entry = open.entry();
    let using = |field: FieldPath| field_item(field_name(&field), list, &field, purpose);
    let items = item_fields(list, entry, purpose)
        .into_iter()
        .map(using)
        .collect();
    menu_from_samples(open, "Which field of each item?".to_owned(), items);
}

fn use_item_field(open: &mut OpenReview, list: &FieldPath, field: FieldPath, purpose: FieldUse) {
    let entry = open.entry();
    let name = field_name(&field);
    match purpose {
        FieldUse::Pluck => add_step(open, list, &ListStep::Pluck(field)),
        FieldUse::Filter => menu_from_samples(
            open,
            format!("Only items where {name}"),
            values_to_filter_by(list, &field, entry),
        ),
        FieldUse::Sort => {
            let order = |(label, is_reversed)| {
                step_item(
                    label,
                    list,
                    ListStep::SortBy {
                        field: field.clone(),
                        is_reversed,
                    },
                )
            };
            open.menu(
                format!("Sorted by {name}"),
                [("Lowest first", false), ("Highest first", true)]
                    .map(order)
                    .into(),
            );
        }
    }
}

fn menu_from_samples(open: &mut OpenReview, title: String, items: Vec<MenuItem>) {
    if items.is_empty() {
        let samples = open.key(Action::OpenSamples);
        return open.say(
            Tone::Warning,
            format_args!("No sample shows anything to pick from. {samples} goes to the samples."),
        );
    }
    open.menu(title, items);
}

fn add_step(open: &mut OpenReview, list: &FieldPath, step: &ListStep) {
    let (work, entry) = open.parts();
    // A step from the list as it came would undo what was filtered and dropped.
    let so_far = match work.kept.in_place_of(list) {
        None => work.kept.or_proposed(&entry.analysis, list),
        Some(made)
            if *step == ListStep::Count
                && made
                    .computed_type
                    .is_some_and(|made| made.is(JsonType::Array)) =>
        {
            made.clone()
        }
        Some(made) => {
            let (name, undo) = (made.name().to_owned(), open.key(Action::Undo));
            return open.say(Tone::Warning, format_args!("{name} is returned in place of this list. Filter and sort before that step: {undo} takes it back."));
        }
    };
    match step.after(&so_far) {
        Ok(count) if *step == ListStep::Count => shape_output(open, Decision::Keep(count)),
        Ok(output) => shape_output(open, Decision::Compute(output)),
        Err(problem) => open.complain(problem),
    }
}

fn about_a_list(list: &FieldPath) -> Vec<MenuItem> {
    let picking = |label, purpose| {
        let list = list.clone();
        MenuItem::new(label, move |open| choose_item_field(open, &list, purpose))
    };
    let step = |label, step| step_item(label, list, step);
    vec![
        picking("Only items where a field has a value…", FieldUse::Filter),
        step("How many there are, as one more field", ListStep::Count),
        picking("Just one field of each, as a plain list…", FieldUse::Pluck),
        step("Only the first item", ListStep::First),
        picking("Sorted by a field…", FieldUse::Sort),
    ]
}

fn about_a_field(list: &FieldPath, field: &FieldPath) -> Vec<MenuItem> {
    let name = field_name(field);
    let using = |label, purpose| field_item(label, list, field, purpose);
    vec![
        using(
            format!("Only items where {name} has a value…"),
            FieldUse::Filter,
        ),
        step_item(
            "How many items there are, as one more field",
            list,
            ListStep::Count,
        ),
        using(
            format!("Just {name} of each, as a plain list"),
            FieldUse::Pluck,
        ),
        using(format!("Sorted by {name}…"), FieldUse::Sort),
    ]
}

/// For a field of records in a text, where all is a string unless the review says otherwise.
fn field_types(path: &FieldPath, entry: &CatalogEntry) -> Vec<MenuItem> {
    let parse = entry
        .review
        .parse
        .as_ref()
        .filter(|parse| parse.format.holds_records() && path.start() == Start::Parsed);
    let Some((parse, name)) = parse.zip(path.last()) else {
        return Vec::new();
    };
    let others = [Some(FieldType::Number), Some(FieldType::Boolean), None].into_iter();
    let reading_as = |field_type: Option<FieldType>| {
        let label = format!(
            "Read {name} as a {}",
            field_type.map_or("string", FieldType::name)
        );
        let name = name.to_owned();
        MenuItem::new(label, move |open| read_field_as(open, &name, field_type))
    };
    others
        .filter(|other| other.as_ref() != parse.options.types.get(name))
        .map(reading_as)
        .collect()
}

fn by_typing(path: &FieldPath, work: &Work, entry: &CatalogEntry) -> Vec<MenuItem> {
    let own = work.kept.or_proposed(&entry.analysis, path);
    let in_place = match &own.jq {
        Some(jq) => format!("Change or remove its jq: {jq}"),
        None => "Type jq that changes it…".to_owned(),
    };
    let mut items = vec![
        typing_item(in_place, JqTarget::Field(own)),
        typing_item(
            "Type jq for one more field…",
            JqTarget::NewOutput(path.clone()),
        ),
    ];
    if !path.is_in_list() {
        items.push(typing_item(
            "Type jq that chooses the outcome…",
            JqTarget::Rule(path.clone()),
        ));
    }
    items
}

fn about_a_computed_output(output: &Output) -> [MenuItem; 3] {
    let (name, jq) = (
        output.name(),
        output.jq.as_ref().map_or("", |jq| jq.as_str()),
    );
    let (renamed, removed) = (output.clone(), output.clone());
    [
        typing_item(
            format!("Change {name}: {jq}"),
            JqTarget::Computed(output.clone()),
        ),
        MenuItem::new(format!("Rename {name}…"), |open| {
            ask_to_rename_computed(open, renamed)
        }),
        MenuItem::new(format!("Remove {name}"), move |open| {
            replace_output(open, &removed, None)
        }),
    ]
}

/// The members of an item and of the objects in it. Items can be compared only by plain values.
fn item_fields(list: &FieldPath, entry: &CatalogEntry, purpose: FieldUse) -> Vec<FieldPath> {
    let Some(item) = entry.analysis.field(&list.items()) else {
        return Vec::new();
    };
    let whole = Start::Item.whole();
    if !item.is_nested() && purpose != FieldUse::Pluck {
        return vec![whole];
    }
    let own = item
        .members()
        .map(|(name, member)| (whole.child(name), member));
    let inner = item.members().flat_map(|(outer, member)| {
        let outer = whole.child(outer);
        member
            .members()
            .map(move |(name, member)| (outer.child(name), member))
    });
    let is_usable =
        |(_, field): &(FieldPath, Field)| purpose == FieldUse::Pluck || !field.is_nested();
    own.chain(inner)
        .filter(is_usable)
        .map(|(path, _)| path)
        .take(MOST_FIELDS)
        .collect()
}

/// The values that the samples show, the commonest first, and then any other that the schema lists.
fn values_to_filter_by(list: &FieldPath, field: &FieldPath, entry: &CatalogEntry) -> Vec<MenuItem> {
    let path = list.items().join(field);
    let shown = entry.values_at(&path);
    let mut tally: IndexMap<&Value, usize> = IndexMap::new();
    shown
        .iter()
        .for_each(|value| *tally.entry(value).or_default() += 1);
    for listed in entry
        .analysis
        .field(&path)
        .and_then(|field| field.node.values())
        .unwrap_or_default()
    {
        tally.entry(listed).or_default();
    }
    tally.sort_by(|_, one, _, other| other.cmp(one));
    tally.truncate(MOST_VALUES);
    let choice = |verb: &str, value: &Value, kept: usize, step| {
        step_item(
            format!("{verb} {}  ({kept} of {})", brief(value), shown.len()),
            list,
            step,
        )
    };
    let only = tally.iter().map(|(&value, &times)| {
        choice(
            "is",
            value,
            times,
            ListStep::Only {
                field: field.clone(),
                value: value.clone(),
            },
        )
    });
    let all_but = tally.iter().map(|(&value, &times)| {
        choice(
            "is not",
            value,
            shown.len() - times,
            ListStep::AllBut {
                field: field.clone(),
                value: value.clone(),
            },
        )
    });
    only.chain(all_but).collect()
}
