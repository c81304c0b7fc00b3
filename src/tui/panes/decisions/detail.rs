//! What the detail pane says of each row.

use indexmap::IndexMap;

use super::rows::DecisionRow;
use super::serving;
use super::surprise;
use crate::judge::Question;
use crate::review::{Change, Concern, Drift, DriftKind, Input, Place};
use crate::schema::FieldPath;
use crate::text::some_of;
use crate::tui::Keymap;
use crate::tui::keys::Action;
use crate::tui::panes::fields::detail as output_detail;
use crate::tui::panes::rule::destination;
use crate::tui::panes::samples::evidence;
use crate::tui::panes::settings::detail as setting_detail;
use crate::tui::state::{CatalogEntry, Text, TextLine, Tone, Work};
use crate::tui::view::detail::Detail;

/// A rule's outcomes beyond this many are left to the rule editor.
const OUTCOMES_SHOWN: usize = 6;

const VALUES_SHOWN: usize = 4;

pub fn of_selected(keymap: &Keymap, work: &Work, entry: &CatalogEntry) -> Detail {
    let Some(row) = work.decisions.selected() else {
        return Detail::default();
    };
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
        DecisionRow::Surprise(found) => surprise::detail(found, keymap),
        DecisionRow::Warning(found) => found.detail(keymap, entry),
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
            Some(Input::Built(_)) => "your template",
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
