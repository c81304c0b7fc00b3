//! How each row of the Decisions pane reads.

use ratatui::text::Span;

use super::rows::{DecisionRow, Setting};
use super::serving;
use super::surprise;
use super::warnings::{Warning, WarningKind};
use crate::capability::CONTENT;
use crate::edit::field_to_keep;
use crate::hints::Confidence;
use crate::judge::{Item, Question};
use crate::review::{Blocks, Drift, OnError, Output, Review};
use crate::schema::{FieldPath, Start};
use crate::text::{clip, count, one_line, some_of};
use crate::tui::panes::fields::lines::shaping;
use crate::tui::state::{CatalogEntry, Tone, Work};
use crate::tui::view::paint::{SplitLine, badge, span};

const NAMES_SHOWN: usize = 8;
const LONGEST_DESCRIPTION: usize = 300;

/// The sign at the start of a row.
#[derive(Clone, Copy)]
enum RowMark {
    Open,
    /// Open, but it need not be answered.
    Offered,
    Yes,
    No,
    Changed,
}

impl RowMark {
    fn of_open(item: &Item) -> Self {
        if item.is_optional {
            Self::Offered
        } else {
            Self::Open
        }
    }

    fn before(self, text: String) -> SplitLine<'static> {
        let mark = match self {
            Self::Open => span(Tone::Strong, "○ "),
            Self::Offered => span(Tone::Quiet, "+ "),
            Self::Yes => span(Tone::Good, "✓ "),
            Self::No => span(Tone::Quiet, "✗ "),
            Self::Changed => span(Tone::Bad, "Δ "),
        };
        SplitLine::left(vec![mark, Span::raw(text)])
    }
}

pub fn line(row: &DecisionRow, work: &Work, entry: &CatalogEntry) -> SplitLine<'static> {
    match row {
        DecisionRow::Drift(drift) => drift_line(drift),
        DecisionRow::Surprise(found) => RowMark::Changed.before(surprise::headline(found)),
        DecisionRow::Question(item) => question_line(item, work, entry),
        DecisionRow::Warning(warning) => warning_line(warning),
        DecisionRow::Setting(setting) => setting_line(*setting, work, entry),
        DecisionRow::Settings => SplitLine::left(vec![span(Tone::Quiet, "  Settings…")]),
    }
}

fn drift_line(drift: &Drift) -> SplitLine<'static> {
    RowMark::Changed.before(drift.headline())
}

fn question_line(item: &Item, work: &Work, entry: &CatalogEntry) -> SplitLine<'static> {
    let mut line = match &item.question {
        Question::Parse => parse_line(item, entry),
        Question::Route(path) if item.resolved => decided_route(path, entry),
        Question::Route(path) => open_route(item, path),
        Question::Keep(path) if item.resolved => decided_keep(path, work, entry),
        Question::Keep(path) => open_keep(path, entry),
        Question::Blocks if entry.review.blocks == Some(Blocks::Drop) => {
            RowMark::No.before("Drop images and files".to_owned())
        }
        other if item.resolved => RowMark::Yes.before(serving::topic(other).to_owned()),
        other => RowMark::of_open(item).before(format!("{}?", serving::topic(other))),
    };
    let confidence = match &item.question {
        Question::Route(path) => entry
            .analysis
            .candidate(path)
            .map(|candidate| candidate.confidence),
        Question::Parse => parse_confidence(entry),
        Question::Pages => serving::paging_confidence(entry),
        Question::Keep(_) | Question::Blocks | Question::Outcomes => None,
    };
    // A badge rates a hint, and what the person has decided is none any more.
    line.right
        .extend(confidence.filter(|_| !item.resolved).map(badge));
    line
}

fn parse_line(item: &Item, entry: &CatalogEntry) -> SplitLine<'static> {
    match entry
        .parse_in_view()
        .filter(|_| !entry.review.declines_parse())
    {
        None => RowMark::No.before("No parsing".to_owned()),
        Some(parse) => {
            // A row is narrow, and has its badge to show too.
            let format = parse.format.name().trim_end_matches(" literal");
            let words = format!("Parse {} as {format}", parse.source);
            if item.resolved {
                RowMark::Yes.before(words)
            } else {
                RowMark::of_open(item).before(words + "?")
            }
        }
    }
}

fn open_route(item: &Item, path: &FieldPath) -> SplitLine<'static> {
    let question = if path.is_whole(Start::Text) {
        "Catch failures in text?".to_owned()
    } else if path.is_whole(Start::Parsed) {
        "Fail unless it parses?".to_owned()
    } else {
        format!("Route on {path}?")
    };
    RowMark::of_open(item).before(question)
}

fn decided_route(path: &FieldPath, entry: &CatalogEntry) -> SplitLine<'static> {
    match entry.review.rule_on(path) {
        Some(position) => RowMark::Yes.before(format!(
            "Route on {}",
            entry.review.rules[position].tested()
        )),
        None if path.is_whole(Start::Text) => {
            RowMark::No.before("Catch no failures in text".to_owned())
        }
        None => RowMark::No.before(format!("No route on {path}")),
    }
}

fn open_keep(path: &FieldPath, entry: &CatalogEntry) -> SplitLine<'static> {
    let analysis = &entry.analysis;
    let field = field_to_keep(&entry.review, analysis, path);
    RowMark::Open.before(keeping(&Output::proposed(analysis, field)) + "?")
}

fn keeping(output: &Output) -> String {
    let path = &output.source;
    match &output.each {
        _ if output.extract.is_some() && path.top_level_name() == Some(CONTENT) => {
            format!("Return the text{}", shaping(output))
        }
        None if path.is_whole(Start::Parsed) => format!("Return it all{}", shaping(output)),
        Some(each) if path.is_whole(Start::Parsed) => {
            format!("Return {}{}", count(each.len(), "field"), shaping(output))
        }
        _ if output.extract.is_some() => format!("Extract the text of {path}{}", shaping(output)),
        Some(each) => format!(
            "Keep {} of {path}{}",
            count(each.len(), "field"),
            shaping(output)
        ),
        None => format!("Keep {path}{}", shaping(output)),
    }
}

fn decided_keep(path: &FieldPath, work: &Work, entry: &CatalogEntry) -> SplitLine<'static> {
    let field = field_to_keep(&entry.review, &entry.analysis, path);
    let kept = match work.kept.get(&field) {
        Some(output) => keeping(output),
        None if !work.kept.computed_from(&field).is_empty() => format!("Compute from {field}"),
        None if work.kept.has_inside(&field) => format!("Keep fields of {field}"),
        None if work.kept.contains(&FieldPath::root()) => format!("Keep {path} in the result"),
        None if entry.analysis.is_raw_content(path) => {
            return RowMark::No.before("Return only the outcome".to_owned());
        }
        None => return RowMark::No.before(format!("Drop {path}")),
    };
    RowMark::Yes.before(kept)
}

fn warning_line(warning: &Warning) -> SplitLine<'static> {
    let title = &warning.title;
    SplitLine::left(vec![match warning.kind {
        WarningKind::WfLimitsToKnow => span(Tone::Quiet, format!("· {title}")),
        _ => span(Tone::Warning, format!("! {title}")),
    }])
}

fn setting_line(setting: Setting, work: &Work, entry: &CatalogEntry) -> SplitLine<'static> {
    SplitLine::left(vec![
        span(Tone::Quiet, format!("  {:<12}", setting.name())),
        Span::raw(setting_value(setting, work, entry)),
    ])
}

pub fn setting_value(setting: Setting, work: &Work, entry: &CatalogEntry) -> String {
    let review = &entry.review;
    let or = |value: Option<String>, unset: &str| value.unwrap_or_else(|| unset.to_owned());
    match setting {
        Setting::Results if review.kind.is_passed_on() => "passed on as they are".to_owned(),
        Setting::Results => "wrapped".to_owned(),
        Setting::Outputs => work.kept.summary().to_owned(),
        Setting::Inputs => inputs_value(work, entry),
        Setting::OnError => on_error_value(review),
        Setting::DefaultOutcome => {
            format!("→ {}", review.default_outcome(&entry.analysis.capability))
        }
        Setting::RunsOn => review.kind.place().to_owned(),
        Setting::Parse => "nothing".to_owned(),
        Setting::Failures => failures_value(entry),
        Setting::Description => match &review.description {
            Some(own) => one_line(&clip(own, LONGEST_DESCRIPTION)),
            None => "the tool's own".to_owned(),
        },
        Setting::Name => name_value(work, entry),
        Setting::Retries => or(review.retry.map(|retries| retries.to_string()), "none"),
        Setting::Timeout => or(
            review.timeout_seconds.map(|seconds| format!("{seconds} s")),
            "none",
        ),
        Setting::SourceId => or(review.source_id.clone(), "not set"),
    }
}

fn failures_value(entry: &CatalogEntry) -> String {
    let mut failures = entry.review.named_outcomes(&entry.analysis);
    failures.retain(|outcome| entry.review.is_failure(outcome));
    if failures.is_empty() {
        return "none".to_owned();
    }
    some_of(failures, NAMES_SHOWN)
}

fn inputs_value(work: &Work, entry: &CatalogEntry) -> String {
    let (all, new) = (work.inputs.names().len(), &entry.review.new_inputs);
    match entry.review.inputs.len() {
        _ if !new.is_empty() => format!("new: {}", some_of(new.keys(), NAMES_SHOWN)),
        _ if all == 0 => "none".to_owned(),
        0 => format!("{all} passed on"),
        shaped => format!("{shaped} changed, {} passed on", all.saturating_sub(shaped)),
    }
}

fn on_error_value(review: &Review) -> String {
    let of_the_rest = match &review.on_error {
        OnError::Outcome(outcome) => format!("→ {outcome}"),
        OnError::Fail(message) => format!("fail: {message}"),
        OnError::FailWith(path) => format!("fail with {path}"),
    };
    if review.error_cases.is_empty() {
        return of_the_rest;
    }
    let outcomes = review.error_cases.iter().map(|case| &case.outcome);
    format!("→ {}, else {of_the_rest}", some_of(outcomes, NAMES_SHOWN))
}

fn name_value(work: &Work, entry: &CatalogEntry) -> String {
    let plan = &work.wrapper.plan;
    let has_wf_name = entry
        .analysis
        .capability
        .wf_name(plan.source_id.as_deref())
        .is_some();
    if !plan.kind.is_on_wf() {
        entry.wrapper_name().to_owned()
    } else if plan.name.is_some() || has_wf_name {
        crate::wf::draft_name(plan)
    } else {
        "as wf names it".to_owned()
    }
}

/// One sample can fit a format by chance, and prose can fit a loose one.
fn parse_confidence(entry: &CatalogEntry) -> Option<Confidence> {
    let parse = &entry.analysis.parse_hint.as_ref()?.value;
    let results = entry.real_results().into_iter();
    let parsing = results
        .filter(|result| result.parsed(parse).is_ok())
        .take(2)
        .count();
    Some(match parsing {
        0 => Confidence::Low,
        2 if !parse.format.is_loose() => Confidence::High,
        _ => Confidence::Medium,
    })
}
