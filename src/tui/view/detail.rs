//! The pane that explains the selected row.

use indexmap::IndexMap;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::paint::{self, Focus};
use super::panes::destination;
use super::{evidence, output_detail, serving, setting_detail};
use crate::judge::Question;
use crate::review::{Change, Concern, Drift, DriftKind, Input, Place};
use crate::schema::{Field, FieldPath, Start};
use crate::text::{clip, one_line, some_of};
use crate::tui::keys::{Action, Keymap};
use crate::tui::state::{CatalogEntry, DecisionRow, Pane, Text, TextLine, Tone, Work};

/// A rule's outcomes beyond this many are left to the rule editor.
const OUTCOMES_SHOWN: usize = 6;
const VALUES_SHOWN: usize = 4;
const LONGEST_DESCRIPTION: usize = 600;

#[derive(Default)]
pub struct Detail {
    pub title: String,
    pub text: Text,
}

impl Detail {
    pub fn new(title: impl Into<String>, text: Text) -> Self {
        Self {
            title: title.into(),
            text,
        }
    }

    /// The lines, and then the field's type and its description.
    pub(super) fn of_output(path: &FieldPath, entry: &CatalogEntry, lines: Text) -> Self {
        let field = entry.analysis.field(path);
        let mut outline = summary(field);
        // The list may be empty, but what a person wants to know is whether each item has the field.
        if path.is_in_list() && field.is_some_and(|field| field.required) {
            outline = outline.replace("may be absent", "in every item");
        }
        let is_text = path.is_whole(Start::Text) || entry.analysis.is_raw_content(path);
        let title = match path.start() {
            _ if is_text => "The text".to_owned(),
            Start::Parsed if path.depth() == 0 => "The parsed data".to_owned(),
            _ => path.source(),
        };
        let mut text = lines;
        if !is_text {
            text.push(TextLine::quiet(format!("Type: {outline}.")));
        }
        text.extend(description(field));
        Self::new(title, text)
    }
}

pub fn draw(buffer: &mut Buffer, area: Rect, detail: &Detail) {
    let inner = paint::titled_frame(buffer, area, &detail.title, Focus::Elsewhere);
    if paint::paragraph(buffer, inner, &detail.text) {
        paint::footnote(buffer, area, "…");
    }
}

pub fn of(keymap: &Keymap, work: &Work, entry: &CatalogEntry) -> Detail {
    let detail = match &work.pane {
        Pane::Decisions => work
            .decisions
            .selected()
            .map(|row| decision(row, keymap, work, entry)),
        Pane::Outputs => work
            .tree
            .selected()
            .map(|path| output_detail::field(path, keymap, work, entry)),
        Pane::Inputs | Pane::Form => work
            .inputs
            .selected()
            .map(|name| input(name, &work.pane, entry)),
        Pane::Rule(path) => Some(rule(path, work, entry)),
        Pane::Samples => work
            .samples
            .selected()
            .map(|tried| evidence::sample(tried, keymap, entry)),
    };
    detail.unwrap_or_default()
}

fn decision(row: &DecisionRow, keymap: &Keymap, work: &Work, entry: &CatalogEntry) -> Detail {
    match row {
        DecisionRow::Question(item) => {
            let mut detail = match &item.question {
                Question::Parse => parse(keymap, entry),
                Question::Route(path) => route(path, work, entry),
                Question::Keep(path) => output_detail::question(path, keymap, work, entry),
                Question::Blocks => serving::blocks(keymap, entry),
                Question::Pages => serving::pages(keymap, entry),
                Question::Outcomes => serving::outcomes(keymap, work),
            };
            detail
                .text
                .splice(..0, evidence::why_only_offered(item, entry));
            detail
        }
        DecisionRow::Drift(change) => drift(change, keymap, entry),
        DecisionRow::Warning(found) => setting_detail::warning(found, keymap, entry),
        DecisionRow::Setting(which) => setting_detail::setting(*which, keymap, work, entry),
        DecisionRow::Settings => {
            let edit = keymap.first(Action::Edit);
            let about = format!(
                "{edit} lists the settings: the wrapper's name and description, its inputs, what errors do, and more."
            );
            Detail::new("Settings", vec![TextLine::plain(about)])
        }
    }
}

fn summary(field: Option<Field>) -> String {
    field.map_or("not declared by the schema".to_owned(), Field::summary)
}

fn description(field: Option<Field>) -> Option<TextLine> {
    let text = one_line(&clip(
        field?.node.description.as_deref()?,
        LONGEST_DESCRIPTION,
    ));
    Some(TextLine::plain(format!("“{text}”")))
}

fn parse(keymap: &Keymap, entry: &CatalogEntry) -> Detail {
    let choice = format!(
        "{} turns the text into data with fields. {} picks another format, or teaches one. {} leaves it as text.",
        keymap.first(Action::Confirm),
        keymap.first(Action::Edit),
        keymap.first(Action::Reject),
    );
    let mut text = vec![TextLine::strong(choice)];
    let options = entry
        .parse_in_view()
        .map(|parse| parse.options.entries())
        .unwrap_or_default();
    text.extend(
        options
            .iter()
            .map(|(name, value)| TextLine::good(format!("{name}: {value}"))),
    );
    if let Some(hint) = &entry.analysis.parse_hint {
        text.push(TextLine::quiet(format!("Why: {}.", hint.evidence)));
    }
    if entry.review.kind.is_on_wf() {
        text.push(TextLine::quiet(
            "wf cannot parse, so the wrapper then runs on serve.",
        ));
    }
    Detail::new("Parsing", text)
}

fn route(path: &FieldPath, work: &Work, entry: &CatalogEntry) -> Detail {
    let mut lines = Text::new();
    let mut tone = Tone::Strong;
    if entry.review.rejected.contains(path) {
        lines.push(TextLine::strong("You said no. A yes would give:"));
        tone = Tone::Quiet;
    }
    let groups = values_by_destination(path, entry);
    for (destination, values) in groups.iter().take(OUTCOMES_SHOWN) {
        let values = some_of(values, VALUES_SHOWN);
        lines.push(TextLine::new(tone, format!("{values} {destination}")));
    }
    if groups.len() > OUTCOMES_SHOWN {
        let more = groups.len() - OUTCOMES_SHOWN;
        lines.push(TextLine::new(tone, format!("and {more} more")));
    }
    lines.extend(evidence::of_rule(&entry.rule_for(path), work));
    if let Some(candidate) = entry.analysis.candidate(path) {
        lines.push(TextLine::quiet(format!("Why: {}.", candidate.reason)));
    }
    Detail::of_output(path, entry, lines)
}

fn values_by_destination(path: &FieldPath, entry: &CatalogEntry) -> IndexMap<String, Vec<String>> {
    let rule = entry.rule_for(path);
    let mut groups: IndexMap<String, Vec<String>> = IndexMap::new();
    for arm in entry.arms(&rule) {
        let destination = destination(entry, &rule, arm).content.into_owned();
        groups.entry(destination).or_default().push(rule.label(arm));
    }
    groups
}

fn drift(change: &Drift, keymap: &Keymap, entry: &CatalogEntry) -> Detail {
    let (yes, no) = (keymap.first(Action::Confirm), keymap.first(Action::Reject));
    let decision = decision_about(&change.concern, entry);
    let choice = match (&change.concern, &change.change) {
        (Concern::Call, _) => format!("{yes} passes the new outcomes on to callers."),
        _ if entry.judge().cannot_stand(change) => {
            format!("The tool has changed so that {decision} cannot work. {yes} removes it.")
        }
        (_, Change::Renamed { to, .. }) => {
            let name = match &change.place {
                Place::Field(path) => format!("the field `{path}`"),
                Place::Input(name) => format!("the input `{name}`"),
                _ => change.concern.to_string(),
            };
            format!(
                "The tool no longer has {name}. Was it renamed to `{to}`? {yes} moves {decision} there. {no} removes it."
            )
        }
        (Concern::Rule(_), _) if change.kind() == DriftKind::NewEnumValue => {
            format!("{yes} adds the new values to the rule. {no} removes the rule.")
        }
        _ => format!("{yes} keeps {decision} as it is. {no} removes it."),
    };
    let text = vec![
        TextLine::strong(choice),
        TextLine::bad(format!("Before: {}", change.before())),
        TextLine::good(format!("Now: {}", change.after())),
    ];
    Detail::new(change.place.to_string(), text)
}

/// What the person decided there, such as `your pin`.
fn decision_about(concern: &Concern, entry: &CatalogEntry) -> &'static str {
    match concern {
        Concern::Input(name) => match entry.review.inputs.get(name) {
            Some(Input::Pin(_)) => "your pin",
            Some(Input::Hide) => "your choice to hide it",
            Some(Input::Open(open)) if open.default.is_some() => "your default",
            Some(Input::Open(_)) => "your change to it",
            None => "the input",
        },
        Concern::Rule(_) => "your rule",
        Concern::Output(_) => "your output",
        Concern::Parse => "your parsing",
        Concern::Pages => "the fetching of pages",
        Concern::OnError => "your error message",
        Concern::Call => "your decision",
    }
}

fn input(name: &str, pane: &Pane, entry: &CatalogEntry) -> Detail {
    let field = entry.analysis.inputs.root().member(name);
    let mut text = vec![TextLine::plain(
        summary(field).replace("may be absent", "optional"),
    )];
    if *pane == Pane::Inputs {
        text.push(TextLine::quiet(match entry.review.inputs.get(name) {
            Some(Input::Pin(_)) => "Always sent with this value. No caller can change it.",
            Some(Input::Hide) => "Never sent.",
            Some(Input::Open(open)) if open.default.is_some() => {
                "Callers may leave it out, and the default is then sent."
            }
            Some(Input::Open(open)) if open.rename.is_some() => {
                "Callers give it under its new name."
            }
            _ => "Reaches the tool as the caller gives it.",
        }));
    }
    let own = entry.review.open_input(name).description;
    text.extend(
        own.map(|own| TextLine::plain(format!("“{own}”")))
            .or(description(field)),
    );
    Detail::new(FieldPath::of(name).under("input"), text)
}

fn rule(path: &FieldPath, work: &Work, entry: &CatalogEntry) -> Detail {
    let rules = entry.review.rules.len();
    let standing = match entry.review.rule_on(path) {
        Some(place) => format!(
            "Rule {} of {rules}. The first value that matches counts.",
            place + 1
        ),
        None => "Not a rule yet. Any change makes it one.".to_owned(),
    };
    let mut lines = vec![TextLine::quiet(standing)];
    let rule = entry.rule_for(path);
    if let Some(arm) = entry.arms(&rule).get(work.rule_cursor.at) {
        lines.extend(evidence::of_arm(&rule, *arm, work));
    }
    Detail::of_output(path, entry, lines)
}
