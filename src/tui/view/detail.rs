//! The pane that explains the selected row.

use super::panes::{destination, setting_value};
use crate::review::{Concern, Drift, Input, Item, Origin, Question};
use crate::schema::{Field, FieldPath};
use crate::text::{clip, one_line, some_of};
use crate::tui::keys::Action;
use crate::tui::state::{App, Entry, Pane, Row, Setting, Text, Tone, WarningKind, Work};

/// A rule's values beyond this many are left to the rule editor.
const ARMS_SHOWN: usize = 6;

fn description(field: Option<Field>) -> Option<(Tone, String)> {
    Some((
        Tone::Plain,
        format!(
            "“{}”",
            one_line(&clip(field?.node.description.as_deref()?, 600))
        ),
    ))
}

fn summary(field: Option<Field>) -> (Tone, String) {
    (
        Tone::Plain,
        field.map_or("not declared by the schema".to_owned(), Field::summary),
    )
}

/// A title and its text.
pub fn of(app: &App, work: &Work, entry: &Entry) -> (String, Text) {
    let key = |action| app.keymap.first(action);
    match (&work.pane, work.row(), work.input_name()) {
        (Pane::Rule(path), ..) => {
            let field = entry.subject.outputs.get(path);
            let standing = match entry.review.rule_on(path) {
                Some(index) => {
                    format!(
                        "Rule {} of {}. The first value that matches counts.",
                        index + 1,
                        entry.review.rules.len()
                    )
                }
                None => "Not a rule yet. Any change makes it one.".to_owned(),
            };
            (
                path.source(),
                [summary(field), (Tone::Quiet, standing)]
                    .into_iter()
                    .chain(description(field))
                    .collect(),
            )
        }
        (Pane::Outputs, ..) => work.tree.selected().map_or_else(Default::default, |path| {
            (path.source(), output(path, work, entry))
        }),
        (Pane::Inputs | Pane::Form, _, Some(name)) => {
            let field = entry.subject.inputs.root().member(name);
            let standing = match entry.review.inputs.get(name) {
                Some(Input::Pin(_)) => "Always sent with this value. No caller can change it.",
                Some(Input::Hide) => "Never sent.",
                Some(Input::Rename(_)) => "Callers give it under its new name.",
                None => "Reaches the tool as the caller gives it.",
            };
            let standing = (work.pane == Pane::Inputs).then(|| (Tone::Quiet, standing.to_owned()));
            (
                FieldPath::of(name).under("input"),
                [(
                    Tone::Plain,
                    summary(field).1.replace("may be absent", "optional"),
                )]
                .into_iter()
                .chain(standing)
                .chain(description(field))
                .collect(),
            )
        }
        (Pane::Samples, ..) => work.sample().map_or_else(Default::default, |(sample, _)| {
            let origin = match sample.origin {
                Origin::Generated => "Generated from the schema; not real data.",
                Origin::Supplied => "Yours. It is not stored unless pinned.",
                Origin::Pinned => "Pinned in the review file.",
            };
            (sample.name.clone(), vec![(Tone::Quiet, origin.to_owned())])
        }),
        (
            Pane::Decisions,
            Some(Row::Question(Item {
                question: Question::Route(path),
                ..
            })),
            _,
        ) => (path.source(), route(path, entry)),
        (
            Pane::Decisions,
            Some(Row::Question(Item {
                question: Question::Keep(path),
                ..
            })),
            _,
        ) => {
            let field = entry.subject.outputs.get(path);
            let members = field
                .map(|field| some_of(field.members().take(200).map(|(name, _)| name), 6))
                .filter(|names| !names.is_empty());
            let (yes, no, pick) = (key(Action::Confirm), key(Action::Reject), key(Action::Edit));
            let choice = match &members {
                _ if entry.subject.is_raw_content(path) => {
                    format!(
                        "{yes} returns the text blocks as one string, `text`. {no} returns nothing."
                    )
                }
                _ if path.is_root() => format!(
                    "The schema names no fields. {yes} returns it whole as `result`; {no} returns nothing. A sample ({}) can show its fields.",
                    key(Action::OpenSamples)
                ),
                Some(_) => format!(
                    "{yes} keeps it whole, {} keeps its fields, {pick} picks some, {no} drops it.",
                    key(Action::Unwrap)
                ),
                None => format!("{yes} keeps it whole, {no} drops it."),
            };
            let text = [summary(field), (Tone::Strong, choice)]
                .into_iter()
                .chain(members.map(|names| (Tone::Quiet, format!("Holds {names}"))));
            (path.source(), text.chain(description(field)).collect())
        }
        (Pane::Decisions, Some(Row::Drift(change)), _) => {
            (change.field.clone(), drift(change, app, entry))
        }
        (Pane::Decisions, Some(Row::Warning(warning)), _) => {
            let title = match warning.kind {
                WarningKind::Limit => "A wf limit",
                WarningKind::Unreachable => "Never reached",
                WarningKind::Diagnostic => "wf rejects this",
            };
            (title.to_owned(), vec![(Tone::Plain, warning.text.clone())])
        }
        (Pane::Decisions, Some(Row::Setting(setting)), _) => (
            setting.name().to_owned(),
            vec![
                (Tone::Strong, setting_value(*setting, work, entry)),
                (Tone::Plain, about(*setting).to_owned()),
            ],
        ),
        _ => Default::default(),
    }
}

fn route(path: &FieldPath, entry: &Entry) -> Text {
    let (field, rule) = (entry.subject.outputs.get(path), entry.rule_for(path));
    let mut groups: indexmap::IndexMap<String, Vec<String>> = indexmap::IndexMap::new();
    for arm in entry.arms(&rule) {
        groups
            .entry(destination(entry, &rule, arm).content.into_owned())
            .or_default()
            .push(rule.label(arm));
    }
    let tone = if entry.review.rejected.contains(path) {
        Tone::Quiet
    } else {
        Tone::Strong
    };
    let mut text = vec![summary(field)];
    text.extend(entry.review.rejected.contains(path).then(|| {
        (
            Tone::Strong,
            "Not routed. Confirming would give:".to_owned(),
        )
    }));
    text.extend(
        groups
            .iter()
            .take(ARMS_SHOWN)
            .map(|(outcome, values)| (tone, format!("{} {outcome}", some_of(values, 4)))),
    );
    text.extend(
        groups
            .len()
            .checked_sub(ARMS_SHOWN)
            .filter(|more| *more > 0)
            .map(|more| (tone, format!("and {more} more"))),
    );
    text.extend(
        entry
            .subject
            .candidate(path)
            .map(|candidate| (Tone::Quiet, format!("Why: {}.", candidate.reason))),
    );
    text.extend(description(field));
    text
}

fn output(path: &FieldPath, work: &Work, entry: &Entry) -> Text {
    let field = entry.subject.outputs.get(path);
    let holder = (0..path.depth()).find_map(|depth| work.kept.get(&path.head(depth)));
    let standing = match (work.kept.get(path), holder) {
        (Some(output), _) if output.extract.is_some() => {
            format!("Its text is returned as {}.", output.name())
        }
        (Some(output), _) => format!("Returned as {}.", output.name()),
        (None, Some(holder)) => format!("Returned inside {}.", holder.name()),
        (None, None) if work.holders.contains(path) => {
            "Some of its fields are returned.".to_owned()
        }
        (None, None) => "Not returned.".to_owned(),
    };
    [summary(field), (Tone::Strong, standing)]
        .into_iter()
        .chain(description(field))
        .collect()
}

fn drift(change: &Drift, app: &App, entry: &Entry) -> Text {
    let (yes, no) = (
        app.keymap.first(Action::Confirm),
        app.keymap.first(Action::Reject),
    );
    let choice = match &change.concern {
        Concern::Sample(_) => format!("{yes} expects the new ending; {no} unpins it."),
        Concern::Call => format!("{yes} passes the new outcomes through."),
        concern if entry.review.cannot_stand(&entry.subject, change) => {
            format!("{yes} takes back {concern}, which cannot stand.")
        }
        Concern::Rule(_) if change.kind == crate::review::DriftKind::NewEnumValue => {
            format!("{yes} adds the new values to the rule; {no} takes the rule back.")
        }
        concern => format!("{yes} goes on with {concern}; {no} takes it back."),
    };
    vec![
        (Tone::Bad, format!("Before: {}", change.before)),
        (Tone::Good, format!("Now: {}", change.after)),
        (Tone::Strong, choice),
    ]
}

fn about(setting: Setting) -> &'static str {
    match setting {
        Setting::Outputs => {
            "What the wrapper returns, with every outcome. Top-level scalars are kept unless you drop them."
        }
        Setting::Inputs => "An input reaches the tool as given, unless you pin, hide or rename it.",
        Setting::OnError => {
            "When the tool reports an error: end in an outcome, or fail the run with a message."
        }
        Setting::DefaultOutcome => "Where a successful call ends when no rule ends it.",
        Setting::Name => "The draft's name, and the id suggested for the saved wrapper.",
        Setting::Retries | Setting::Timeout => {
            "Stored on the call step. wf accepts it, but does not act on it yet."
        }
        Setting::SourceId => {
            "wf calls this tool <source id>.<name>. With it, the patch refuses a workspace made for another tool."
        }
    }
}
