//! The lists on the left of a review.

use ratatui::buffer::Buffer;
use ratatui::text::Span;

use super::Areas;
use super::paint::{self, Row as Line, badge, span};
use crate::json::brief;
use crate::review::{Arm, Ending, Input, Item, OnError, Origin, Question, Rule};
use crate::schema::FieldPath;
use crate::tui::state::{Entry, Pane, Row, Setting, Tone, Work};

pub fn draw(buffer: &mut Buffer, areas: &Areas, work: &Work, entry: &Entry) {
    let has_focus = work.pane != Pane::Samples;
    let title = match &work.pane {
        Pane::Decisions | Pane::Samples => "Decisions".to_owned(),
        Pane::Outputs if work.tree.is_searching() => format!("Outputs · /{}", work.tree.query),
        Pane::Outputs => "Outputs · ? may be absent".to_owned(),
        Pane::Inputs => "Inputs · ? optional".to_owned(),
        Pane::Form => "Arguments · ? optional".to_owned(),
        Pane::Rule(path) => format!("Rule on {path}"),
    };
    let (area, inner) = (
        areas.list,
        paint::frame(buffer, areas.list, &[span(Tone::Strong, title)], has_focus),
    );
    match &work.pane {
        Pane::Decisions | Pane::Samples => paint::list(
            buffer,
            area,
            work.decisions,
            work.rows.len(),
            has_focus,
            |row| decision(&work.rows[row], work, entry),
        ),
        Pane::Outputs => paint::list(
            buffer,
            area,
            work.tree.cursor,
            work.tree.rows.len(),
            true,
            |row| output(&work.tree.rows[row], work, entry, inner.width),
        ),
        Pane::Inputs | Pane::Form if work.input_names.is_empty() => paint::line(
            buffer,
            inner,
            &[span(Tone::Quiet, " It declares no inputs.")],
        ),
        Pane::Inputs | Pane::Form => paint::list(
            buffer,
            area,
            work.inner,
            work.input_names.len(),
            true,
            |row| input(&work.input_names[row], work, entry),
        ),
        Pane::Rule(path) => {
            let rule = entry.rule_for(path);
            let arms = entry.arms(&rule);
            paint::list(buffer, area, work.inner, arms.len(), true, |row| Line {
                left: vec![Span::raw(rule.label(arms[row]))],
                right: vec![destination(entry, &rule, arms[row])],
            });
        }
    }
    paint::frame(
        buffer,
        areas.samples,
        &[
            span(Tone::Strong, "Samples"),
            span(Tone::Quiet, " · ~ generated"),
        ],
        !has_focus,
    );
    paint::list(
        buffer,
        areas.samples,
        work.sample_cursor,
        work.samples.len(),
        !has_focus,
        |row| {
            let (sample, run) = &work.samples[row];
            let mark = match sample.origin {
                Origin::Generated => span(Tone::Quiet, "~ "),
                Origin::Supplied => Span::raw("+ "),
                Origin::Pinned => span(Tone::Strong, "pinned "),
            };
            let ending = run.ending();
            Line {
                left: vec![mark, Span::raw(&sample.name)],
                right: vec![span(
                    if ending == Ending::Fails {
                        Tone::Bad
                    } else {
                        Tone::Good
                    },
                    format!("→ {ending}"),
                )],
            }
        },
    );
}

/// Where an arm leads.
pub fn destination(entry: &Entry, rule: &Rule, arm: Arm) -> Span<'static> {
    match rule.outcome(arm) {
        Some(outcome) => span(Tone::Good, format!("→ {outcome}")),
        None if entry.review.is_followed(&entry.subject, rule) => span(Tone::Quiet, "→ next rule"),
        None => span(
            Tone::Quiet,
            format!(
                "→ {} (default)",
                entry.review.default_outcome(&entry.subject.capability)
            ),
        ),
    }
}

fn decision<'a>(row: &'a Row, work: &'a Work, entry: &'a Entry) -> Line<'a> {
    let marked = |tone, mark: &'static str, text: String| vec![span(tone, mark), Span::raw(text)];
    let (left, right) = match row {
        Row::Gap => Default::default(),
        Row::Drift(drift) => (
            marked(
                Tone::Bad,
                "Δ ",
                format!(
                    "{} {}",
                    drift.field.trim_start_matches("output."),
                    drift.kind.phrase()
                ),
            ),
            None,
        ),
        Row::Warning(warning) => (
            vec![span(Tone::Warning, format!("! {}", warning.title))],
            None,
        ),
        Row::Setting(setting) => (
            vec![
                span(Tone::Quiet, format!("  {:<10}", setting.name())),
                Span::raw(setting_value(*setting, work, entry)),
            ],
            None,
        ),
        Row::Question(Item {
            question: Question::Route(path),
            resolved,
        }) => {
            let left = match (resolved, entry.review.rule_on(path)) {
                (false, _) => marked(Tone::Strong, "○ ", format!("Route on {path}?")),
                (true, Some(_)) => marked(Tone::Good, "✓ ", format!("Route on {path}")),
                (true, None) => marked(Tone::Quiet, "✗ ", format!("No route on {path}")),
            };
            (
                left,
                entry
                    .subject
                    .candidate(path)
                    .filter(|_| !resolved)
                    .map(|candidate| badge(candidate.confidence)),
            )
        }
        Row::Question(Item {
            question: Question::Keep(path),
            resolved,
        }) => {
            let left = match (resolved, work.kept.get(path)) {
                (false, _) if entry.subject.is_raw_content(path) => {
                    marked(Tone::Strong, "○ ", format!("Extract the text of {path}?"))
                }
                (false, _) => marked(Tone::Strong, "○ ", format!("Keep {path}?")),
                (true, Some(output)) if output.extract.is_some() => {
                    marked(Tone::Good, "✓ ", format!("Extract the text of {path}"))
                }
                (true, Some(_)) => marked(Tone::Good, "✓ ", format!("Keep {path}")),
                (true, None) if work.holders.contains(path) => {
                    marked(Tone::Good, "✓ ", format!("Keep fields of {path}"))
                }
                (true, None) if work.kept.contains_key(&FieldPath::root()) => {
                    marked(Tone::Good, "✓ ", format!("Keep {path} in the result"))
                }
                (true, None) => marked(Tone::Quiet, "✗ ", format!("Drop {path}")),
            };
            (left, None)
        }
    };
    Line {
        left,
        right: right.into_iter().collect(),
    }
}

pub fn setting_value(setting: Setting, work: &Work, entry: &Entry) -> String {
    let review = &entry.review;
    let or_none = |value: Option<String>| value.unwrap_or_else(|| "none".to_owned());
    match setting {
        Setting::Outputs => work.kept_summary.clone(),
        Setting::Inputs => match (work.input_names.len(), review.inputs.len()) {
            (0, _) => "none".to_owned(),
            (all, 0) => format!("{all} passed on"),
            (all, shaped) => format!("{shaped} changed, {} passed on", all.saturating_sub(shaped)),
        },
        Setting::OnError => match &review.on_error {
            OnError::Outcome(outcome) => format!("→ {outcome}"),
            OnError::Fail(message) => format!("fail: {message}"),
            OnError::FailWith(path) => format!("fail with {path}"),
        },
        Setting::DefaultOutcome => {
            format!("→ {}", review.default_outcome(&entry.subject.capability))
        }
        Setting::Name => review.name.clone().unwrap_or_else(|| {
            if entry
                .subject
                .capability
                .wf_name(review.source_id.as_deref())
                .is_some()
            {
                crate::wf::draft_name(&work.wrapper.plan)
            } else {
                "as wf names it".to_owned()
            }
        }),
        Setting::Retries => or_none(review.retry.map(|retries| retries.to_string())),
        Setting::Timeout => or_none(review.timeout_seconds.map(|seconds| format!("{seconds} s"))),
        Setting::SourceId => review
            .source_id
            .clone()
            .unwrap_or_else(|| "not set".to_owned()),
    }
}

fn output<'a>(path: &'a FieldPath, work: &'a Work, entry: &'a Entry, columns: u16) -> Line<'a> {
    let Some(field) = entry.subject.outputs.get(path) else {
        return Line::default();
    };
    let kept = work.kept.get(path);
    let mark = match kept {
        Some(_) => span(Tone::Good, "[x] "),
        None if (0..path.depth()).any(|depth| work.kept.contains_key(&path.head(depth))) => {
            span(Tone::Good, " ·  ")
        }
        None if work.holders.contains(path) => span(Tone::Good, "[-] "),
        None => span(Tone::Quiet, "[ ] "),
    };
    let name = match path.last() {
        Some(_) if work.tree.is_searching() => path.to_string(),
        Some(name) => format!("{}{name}", "  ".repeat((path.depth() - 1).min(8))),
        None => "(whole result)".to_owned(),
    };
    let mut left = vec![
        mark,
        Span::raw(name),
        span(Tone::Warning, if field.always { "" } else { "?" }),
    ];
    left.extend(
        (field.member_count() > 0 && !work.tree.is_expanded(path))
            .then(|| span(Tone::Quiet, " {…}")),
    );
    left.extend(
        kept.filter(|output| Some(output.name()) != path.last())
            .map(|output| span(Tone::Good, format!(" as {}", output.name()))),
    );
    let notes = [
        (entry.review.rule_on(path).is_some(), "rule "),
        (field.is_seen(), "seen "),
    ]
    .into_iter()
    .filter(|(applies, _)| *applies);
    let kind = field.type_name().replace(" or null", "|null");
    let kind = kind.split(" of ").next().unwrap_or_default().to_owned();
    let mut right: Vec<Span> = notes
        .map(|(_, note)| span(Tone::Warning, note))
        .chain([span(Tone::Quiet, kind)])
        .collect();
    // The name matters more, and the detail pane has the type.
    if paint::width(&left).saturating_add(paint::width(&right)) >= columns.saturating_sub(1) {
        right.pop();
    }
    Line { left, right }
}

fn input<'a>(name: &'a str, work: &Work, entry: &Entry) -> Line<'a> {
    let field = entry.subject.inputs.root().member(name);
    let value = match (entry.review.inputs.get(name), entry.arguments.get(name)) {
        (Some(Input::Pin(value)), _) => span(Tone::Good, format!("pinned {}", brief(value))),
        (Some(Input::Hide), _) => span(Tone::Warning, "hidden"),
        (_, Some(value)) if work.pane == Pane::Form => span(Tone::Good, brief(value)),
        (Some(Input::Rename(new)), _) if work.pane == Pane::Inputs => {
            span(Tone::Good, format!("as {new}"))
        }
        _ => span(
            Tone::Quiet,
            field.map(|field| field.type_name()).unwrap_or_default(),
        ),
    };
    Line {
        left: vec![
            Span::raw(name),
            span(
                Tone::Warning,
                if field.is_some_and(|field| field.required) {
                    ""
                } else {
                    "?"
                },
            ),
        ],
        right: vec![value],
    }
}
