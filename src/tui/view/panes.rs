//! The lists on the left of a review.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Span;

use super::paint::{self, Focus, SplitLine, span};
use super::{Areas, decisions, evidence, outputs};
use crate::json::brief;
use crate::review::{Arm, Input, OpenInput, Rule};
use crate::samples::SampleKind;
use crate::schema::FieldPath;
use crate::tui::state::{CatalogEntry, Pane, Tone, TriedSample, Work};

pub fn draw(buffer: &mut Buffer, areas: &Areas, work: &Work, entry: &CatalogEntry) {
    let area = areas.list;
    match &work.pane {
        Pane::Decisions | Pane::Samples => draw_decisions(buffer, area, work, entry),
        Pane::Outputs => draw_outputs(buffer, area, work, entry),
        Pane::Inputs => draw_inputs(buffer, area, "Inputs · ? optional", work, entry),
        Pane::Form => draw_inputs(buffer, area, "Arguments · ? optional", work, entry),
        Pane::Rule(path) => draw_rule(buffer, area, path, work, entry),
    }
    draw_samples(buffer, areas.samples, work);
}

fn draw_decisions(buffer: &mut Buffer, area: Rect, work: &Work, entry: &CatalogEntry) {
    let focus = Focus::here_if(work.pane == Pane::Decisions);
    paint::titled_frame(buffer, area, "Decisions", focus);
    let rows = work.decisions.rows();
    let line = |row| decisions::line(&rows[row], work, entry);
    paint::list(buffer, area, work.decisions.cursor, rows.len(), focus, line);
}

fn draw_outputs(buffer: &mut Buffer, area: Rect, work: &Work, entry: &CatalogEntry) {
    let tree = &work.tree;
    let title = if tree.is_searching() {
        format!("Fields · /{}", tree.query())
    } else {
        "Fields · [x] returned · ? optional".to_owned()
    };
    let inner = paint::titled_frame(buffer, area, &title, Focus::Here);
    let rows = tree.rows();
    if rows.is_empty() {
        paint::line(buffer, inner, &[span(Tone::Quiet, " No field matches.")]);
    }
    let line = |row| outputs::line(&rows[row], work, entry, inner.width);
    paint::list(buffer, area, tree.cursor, rows.len(), Focus::Here, line);
}

fn draw_inputs(buffer: &mut Buffer, area: Rect, title: &str, work: &Work, entry: &CatalogEntry) {
    let inner = paint::titled_frame(buffer, area, title, Focus::Here);
    let names = work.inputs.names();
    if names.is_empty() {
        return paint::line(
            buffer,
            inner,
            &[span(Tone::Quiet, " It declares no inputs.")],
        );
    }
    let line = |row: usize| input_line(&names[row], &work.pane, entry);
    paint::list(
        buffer,
        area,
        work.inputs.cursor,
        names.len(),
        Focus::Here,
        line,
    );
}

fn input_line<'a>(name: &'a str, pane: &Pane, entry: &CatalogEntry) -> SplitLine<'a> {
    let field = entry.analysis.inputs.root().member(name);
    let typed = entry.arguments.get(name).filter(|_| *pane == Pane::Form);
    let value = match entry.review.inputs.get(name) {
        Some(Input::Pin(value)) => span(Tone::Good, format!("pinned {}", brief(value))),
        Some(Input::Hide) => span(Tone::Warning, "hidden"),
        Some(Input::Open(open)) if *pane == Pane::Inputs => span(Tone::Good, changes_to(open)),
        _ => match typed {
            Some(value) => span(Tone::Good, brief(value)),
            None => span(
                Tone::Quiet,
                field.map(|field| field.type_name()).unwrap_or_default(),
            ),
        },
    };
    let mut left = vec![Span::raw(name)];
    if !field.is_some_and(|field| field.required) {
        left.push(span(Tone::Warning, "?"));
    }
    SplitLine {
        left,
        right: vec![value],
    }
}

/// Such as `as most, default 50`.
fn changes_to(open: &OpenInput) -> String {
    let changes = [
        open.rename.as_ref().map(|name| format!("as {name}")),
        open.default
            .as_ref()
            .map(|value| format!("default {}", brief(value))),
        open.description.as_ref().map(|_| "described".to_owned()),
    ];
    Vec::from_iter(changes.into_iter().flatten()).join(", ")
}

fn draw_rule(buffer: &mut Buffer, area: Rect, path: &FieldPath, work: &Work, entry: &CatalogEntry) {
    let rule = entry.rule_for(path);
    paint::titled_frame(
        buffer,
        area,
        &format!("Rule on {}", rule.tested()),
        Focus::Here,
    );
    let arms = entry.arms(&rule);
    let line = |row: usize| {
        let mut right = vec![destination(entry, &rule, arms[row])];
        let taken = evidence::taking(&rule, arms[row], work).len();
        if taken > 0 {
            right.insert(0, span(Tone::Quiet, format!("{taken}× ")));
        }
        SplitLine {
            left: vec![Span::raw(rule.label(arms[row]))],
            right,
        }
    };
    paint::list(
        buffer,
        area,
        work.rule_cursor,
        arms.len(),
        Focus::Here,
        line,
    );
}

/// Where an arm leads.
pub fn destination(entry: &CatalogEntry, rule: &Rule, arm: Arm) -> Span<'static> {
    match rule.outcome(arm) {
        Some(outcome) => span(Tone::Good, format!("→ {outcome}")),
        None if entry.review.is_followed(&entry.analysis, &rule.source) => {
            span(Tone::Quiet, "→ next rule")
        }
        None => span(
            Tone::Quiet,
            format!(
                "→ {} (default)",
                entry.review.default_outcome(&entry.analysis.capability)
            ),
        ),
    }
}

fn draw_samples(buffer: &mut Buffer, area: Rect, work: &Work) {
    let focus = Focus::here_if(work.pane == Pane::Samples);
    let legend = match work.samples.real().any(|tried| tried.named.is_some()) {
        true => " · ✓ kept as a test",
        false if work.samples.has_real() => "",
        false => " · ~ made up",
    };
    let title = [span(Tone::Strong, "Samples"), span(Tone::Quiet, legend)];
    paint::frame(buffer, area, &title, focus);
    let samples = work.samples.all();
    let line = |row: usize| match work.wrapper.plan.kind.is_passed_on() {
        true => SplitLine::left(vec![Span::raw(&samples[row].sample.name)]),
        false => sample_line(&samples[row]),
    };
    paint::list(
        buffer,
        area,
        work.samples.cursor,
        samples.len(),
        focus,
        line,
    );
}

fn sample_line(tried: &TriedSample) -> SplitLine<'_> {
    let mark = match tried.sample.kind {
        SampleKind::Generated => span(Tone::Quiet, "~ "),
        _ if tried.doubt.is_some() => span(Tone::Warning, "! "),
        _ if !tried.differences.is_empty() => span(Tone::Warning, "Δ "),
        _ if tried.sample.expected.is_some() => span(Tone::Good, "✓ "),
        _ => Span::raw("  "),
    };
    let outcome = tried.run.outcome_words();
    let tone = match tried.run.outcome() {
        None => Tone::Bad,
        _ if tried.doubt.is_some() => Tone::Warning,
        _ => Tone::Good,
    };
    SplitLine {
        left: vec![mark, Span::raw(&tried.sample.name)],
        right: vec![span(tone, format!("→ {outcome}"))],
    }
}
