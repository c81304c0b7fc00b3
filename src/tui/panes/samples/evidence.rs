//! What real results say: about a sample, about a rule, and about the review as a whole.

use indexmap::IndexMap;

use super::list::{SampleDoubt, TriedSample};
use crate::hints::Basis;
use crate::judge::{Item, Question};
use crate::review::{Arm, Rule};
use crate::samples::SampleKind;
use crate::text::{clip, some_of};
use crate::tui::keys::{Action, Keymap};
use crate::tui::panes::Pane;
use crate::tui::panes::rule::case_draft::operand_text;
use crate::tui::state::{App, CatalogEntry, Text, TextLine, Work};
use crate::tui::view::detail::Detail;

const SAMPLES_NAMED: usize = 2;
const LONGEST_SAMPLE_NAME: usize = 32;

/// The detail of the selected sample.
pub fn sample(tried: &TriedSample, keymap: &Keymap, entry: &CatalogEntry) -> Detail {
    let sample = &tried.sample;
    if sample.kind == SampleKind::Generated {
        let origin = TextLine::quiet("Made up from the schema. It is not real data.");
        return Detail::new(&sample.name, vec![origin]);
    }
    if entry.review.kind.is_passed_on() {
        return Detail::new(
            &sample.name,
            vec![TextLine::plain("Callers get this result as it is.")],
        );
    }
    let (name, outcome) = (keymap.first(Action::NameSample), tried.run.outcome_words());
    let mut text = vec![match (tried.doubt, &tried.named) {
        (Some(SampleDoubt::MissedFailure), _) => TextLine::warning(format!(
            "It looks like a failure, but the wrapper calls it `{outcome}`. {name} names the right outcome."
        )),
        (Some(SampleDoubt::Strayed), Some(named)) => TextLine::bad(format!(
            "You named it `{named}`, but the wrapper now calls it `{outcome}`. {name} offers a rule."
        )),
        (_, Some(_)) if !tried.differences.is_empty() => {
            TextLine::warning("Its output has changed since it was saved:")
        }
        (_, Some(named)) if entry.review.is_failure(named) => TextLine::good(format!(
            "Kept as a test of `{named}`, which is an error to a caller."
        )),
        (_, Some(named)) => TextLine::good(format!("Kept as a test of `{named}`.")),
        (_, None) => TextLine::strong(format!(
            "{name} names the outcome that this result should have, and keeps it as a test."
        )),
    }];
    text.extend(
        tried
            .differences
            .iter()
            .map(|difference| TextLine::plain(difference.to_string())),
    );
    Detail::new(&sample.name, text)
}

fn names<'a>(samples: impl IntoIterator<Item = &'a TriedSample>) -> String {
    let samples = samples.into_iter();
    let names = samples.map(|tried| clip(&tried.sample.name, LONGEST_SAMPLE_NAME));
    some_of(names, SAMPLES_NAMED)
}

/// Where the rule, taken by itself, sends the real results.
pub fn of_rule(rule: &Rule, work: &Work) -> Text {
    let mut ended: IndexMap<&str, Vec<&TriedSample>> = IndexMap::new();
    let mut passing = 0;
    for tried in work.samples.real() {
        match tried.arm_on(&rule.source).map(|arm| rule.outcome(arm)) {
            Some(Some(outcome)) => ended.entry(outcome).or_default().push(tried),
            Some(None) => passing += 1,
            None => {}
        }
    }
    let mut parts: Vec<String> = ended
        .into_iter()
        .map(|(outcome, samples)| format!("{} → {outcome}", names(samples)))
        .collect();
    match (parts.is_empty(), passing) {
        (true, 0) => return Text::new(),
        (true, _) => return vec![TextLine::good("It changes no sample.")],
        (false, 0) => {}
        (false, passing) => parts.push(format!("{passing} more unchanged")),
    }
    vec![TextLine::good(format!("Samples: {}.", parts.join("; ")))]
}

/// The real results that take this arm.
pub fn taking<'w>(rule: &Rule, arm: Arm, work: &'w Work) -> Vec<&'w TriedSample> {
    let real = work.samples.real();
    real.filter(|tried| tried.arm_on(&rule.source) == Some(arm))
        .collect()
}

/// The selected row of the rule editor: what takes it, and its test where the row has only words.
pub fn of_arm(rule: &Rule, arm: Arm, work: &Work) -> Text {
    let mut text = Text::new();
    let mut real = work.samples.real();
    if real.any(|tried| tried.arm_on(&rule.source).is_some()) {
        let samples = taking(rule, arm, work);
        text.push(match samples.len() {
            0 => TextLine::quiet("No real result takes this row."),
            _ => TextLine::good(format!("Taken by {}.", names(samples))),
        });
    }
    if let Arm::Case(place) = arm
        && let Some(case) = rule.cases.get(place)
        && case.label() != case.test.to_string()
    {
        text.push(TextLine::quiet(format!(
            "Matches /{}/",
            operand_text(&case.test)
        )));
    }
    text
}

/// Why an open row need not be answered.
pub fn why_only_offered(item: &Item, entry: &CatalogEntry) -> Option<TextLine> {
    if item.resolved || !item.is_optional {
        return None;
    }
    let analysis = &entry.analysis;
    let candidate = match &item.question {
        Question::Pages | Question::Outcomes => return None,
        Question::Route(path) => analysis.candidate(path),
        _ => None,
    };
    let rests_on_samples = candidate.is_none_or(|candidate| candidate.basis == Basis::Samples);
    let why = if item.question == Question::Parse && analysis.is_parse_needless {
        "the structured result has the same data"
    } else if candidate
        .is_some_and(|candidate| candidate.is_a_precaution(entry.review.parse.as_ref()))
    {
        "no sample has failed in this way"
    } else if !rests_on_samples || analysis.has_fresh_samples {
        "this review was made without this hint"
    } else if entry.real_results().is_empty() {
        "it comes from calls of other tools"
    } else {
        "it comes from saved samples"
    };
    Some(TextLine::warning(format!(
        "You can save without answering this: {why}."
    )))
}

/// The keys that lead to this action on samples.
fn keys_to(action: Action, app: &App, work: &Work) -> String {
    let key = app.keymap.first(action);
    match work.pane {
        Pane::Samples => key,
        _ => format!("{}, then {key}", app.keymap.first(Action::OpenSamples)),
    }
}

/// For the status line: the first real result that may have the wrong outcome.
pub fn doubt_note(app: &App) -> Option<TextLine> {
    let (work, entry) = app
        .open()
        .filter(|(_, entry)| app.dialog.is_none() && !entry.review.kind.is_passed_on())?;
    let tried = work.samples.real().find(|tried| tried.doubt.is_some())?;
    let outcome = tried.run.outcome_words();
    let doubt = match &tried.named {
        Some(named) => {
            format!("You named a sample `{named}`, but the wrapper now calls it `{outcome}`.")
        }
        None => format!("One sample looks like a failure, but the wrapper calls it `{outcome}`."),
    };
    let is_fixed_by = |question: &Question| match question {
        Question::Route(path) => {
            let (rule, arm) = (entry.rule_for(path), tried.arm_on(path));
            arm.and_then(|arm| rule.outcome(arm))
                .is_some_and(|outcome| entry.review.is_failure(outcome))
        }
        _ => false,
    };
    let advice = if tried.named.is_none() && entry.blocked.open.iter().any(is_fixed_by) {
        "An open decision can fix that.".to_owned()
    } else {
        format!(
            "To name its outcome, press {} on the one marked !.",
            keys_to(Action::NameSample, app, work)
        )
    };
    Some(TextLine::warning(format!("{doubt} {advice}")))
}

/// For the status line: how to get a real result of a tool whose schema says nothing of its results.
pub fn no_result_note(app: &App) -> Option<TextLine> {
    let (work, entry) = app
        .open()
        .filter(|(_, entry)| app.dialog.is_none() && !entry.review.kind.is_passed_on())?;
    if work.samples.real().next().is_some() || !entry.analysis.answers_in_text() {
        return None;
    }
    let how = match app.catalog.server {
        Some(_) => format!("{} calls the tool", app.keymap.first(Action::QuickCall)),
        None => format!("{} loads one", keys_to(Action::LoadSample, app, work)),
    };
    Some(TextLine::warning(format!(
        "Start with a real result, to see what this tool says: {how}."
    )))
}
