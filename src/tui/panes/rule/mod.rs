//! The editor of one rule.

pub mod case_draft;
pub mod cases;
pub mod keys;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Span;

use super::samples::evidence;
use super::{Pane, PaneDefinition};
use crate::review::{Arm, Rule};
use crate::tui::Keymap;
use crate::tui::keys::Action::*;
use crate::tui::keys::Scope;
use crate::tui::state::{CatalogEntry, TextLine, Tone, Work};
use crate::tui::view::detail::Detail;
use crate::tui::view::footer::OfferedActions;
use crate::tui::view::paint::{self, Focus, SplitLine, span};

pub const DEFINITION: PaneDefinition = PaneDefinition {
    scope: Scope::Rule,
    on_action: keys::on_rule,
    draw,
    detail,
    offered: |_, _, _| OfferedActions::of(&[FinishRule, NameOutcome, AddValue, RemoveValue, Back]),
};

fn draw(buffer: &mut Buffer, area: Rect, work: &Work, entry: &CatalogEntry) {
    let Pane::Rule(path) = &work.pane else {
        return;
    };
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

fn detail(_: &Keymap, work: &Work, entry: &CatalogEntry) -> Detail {
    let Pane::Rule(path) = &work.pane else {
        return Detail::default();
    };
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
