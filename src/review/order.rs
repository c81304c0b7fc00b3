//! The order that rules go in.

use std::cmp::Reverse;

use super::{Possible, Review, Rule};
use crate::hints::{Meaning, Role, ToolAnalysis};
use crate::schema::{FieldPath, Start};

/// Where a rule is proposed to go. Earlier variants run first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// About the text, or whether it parses. A failure in prose has no fields to ask about.
    Wording,
    /// Says whether to try again, which refines a failure and so must be asked before it.
    Retry { depth: usize },
    /// Lies inside an error field. The innermost goes first, or the rule around it would end every run.
    InsideError { depth: Reverse<usize>, role: Role },
    /// The envelope goes before its payload, which is often absent when the envelope says "error".
    Failure { depth: usize, role: Role },
    /// What is left of a call that went well: something to attend to, and then paging.
    Rest { role: Role, depth: usize },
    /// A status that is always there and never reads as good ends every run, so no rule can follow it.
    Final { depth: usize },
}

pub fn rank(analysis: &ToolAnalysis, path: &FieldPath) -> Rank {
    let role = analysis
        .candidate(path)
        .map_or(Role::Attention, |candidate| candidate.role);
    let depth = path.depth();
    match role {
        _ if is_about_wording(path) => Rank::Wording,
        _ if analysis.is_in_error(path) => Rank::InsideError {
            depth: Reverse(depth),
            role,
        },
        _ if ends_every_run(analysis, path) => Rank::Final { depth },
        Role::Retry => Rank::Retry { depth },
        Role::Success | Role::Failure | Role::Error => Rank::Failure { depth, role },
        Role::Attention | Role::Paging => Rank::Rest { role, depth },
    }
}

fn ends_every_run(analysis: &ToolAnalysis, path: &FieldPath) -> bool {
    let meaning = analysis.candidate(path).map(|candidate| &candidate.meaning);
    matches!(meaning, Some(Meaning::Status { usual, .. }) if usual.is_empty())
        && !Possible::at(analysis, path).can_be_missing
}

fn is_about_wording(path: &FieldPath) -> bool {
    path.is_whole(Start::Text) || path.is_whole(Start::Parsed)
}

/// The position at which a new rule on `source` is proposed. A field goes before the one that holds it.
pub fn place_for(analysis: &ToolAnalysis, rules: &[Rule], source: &FieldPath) -> usize {
    let own_key = (rank(analysis, source), source);
    let runs_later = |old: &Rule| {
        if old.source.overlaps(source)
            && !is_about_wording(source)
            && !is_about_wording(&old.source)
        {
            return old.source.covers(source);
        }
        (rank(analysis, &old.source), &old.source) > own_key
    };
    rules.iter().position(runs_later).unwrap_or(rules.len())
}

impl Review {
    /// Whether another rule runs after the one on `source`, or would if that were added.
    pub fn is_followed(&self, analysis: &ToolAnalysis, source: &FieldPath) -> bool {
        let next = match self.rule_on(source) {
            Some(position) => position + 1,
            None => place_for(analysis, &self.rules, source),
        };
        next < self.rules.len()
    }

    /// The outcome of a call that went well.
    pub fn usual_outcome<'a>(&'a self, analysis: &'a ToolAnalysis) -> &'a str {
        let default = self.default_outcome(&analysis.capability);
        let Some(last) = self.rules.last() else {
            return default;
        };
        // An edit may have renamed the one that was recorded.
        let is_there = |outcome: &&str| {
            *outcome == default || last.arms().any(|arm| last.outcome(arm) == Some(outcome))
        };
        let recorded = self.usual_outcome.as_deref().filter(is_there);
        recorded
            .or_else(|| last.usual_outcome(analysis))
            .unwrap_or(default)
    }
}
