//! What real results add to a review: the fields that they show, and the hints that they raise.

use std::collections::HashSet;
use std::sync::Arc;

use serde::Serialize;

use super::Sample;
use crate::capability::{Parse, ToolResult};
use crate::edit::{Decision, Editor};
use crate::hints::evidence::{self, ResultEvidence};
use crate::hints::{Basis, Candidate, Confidence, ToolAnalysis, is_bad_news};
use crate::judge::Judge;
use crate::plan::Reading;
use crate::review::{Review, Rule, WrapperKind};
use crate::schema::{FieldPath, Fields, JsonType, Observed, Seen, Start, Types};

/// All that the schema and some results suggest, written as in a review.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct HintedDecisions {
    pub parse: Option<Parse>,
    pub rules: Vec<Rule>,
    pub failures: Vec<String>,
}

/// The analysis with the undeclared fields that this review records, and what samples show.
pub fn view(review: &Review, declared: &ToolAnalysis, supplied: &[Sample]) -> ToolAnalysis {
    let results: Vec<&ToolResult> = supplied.iter().map(|sample| &*sample.result).collect();
    view_among(review, declared, &results, &[])
}

/// `others` are results of the server's other tools, for a server words its failures alike.
pub fn view_among(
    review: &Review,
    declared: &ToolAnalysis,
    own: &[&ToolResult],
    others: &[&ToolResult],
) -> ToolAnalysis {
    let mut analysis = declared.with_seen(&seen_in(review, declared, own), review.parse.is_some());
    if own.is_empty() && others.is_empty() {
        return analysis;
    }
    let evidence = ResultEvidence::new(own.iter().copied(), others.iter().copied());
    analysis.add_hints_from(&evidence, review.parse.as_ref());
    analysis.has_fresh_samples = !own.is_empty();
    analysis.has_media = own.iter().any(|result| result.media().next().is_some());
    weigh_candidates(review, &mut analysis, own);
    hint_at_missed_failures(review, &mut analysis, own);
    analysis
}

/// The fields of the review's `seen` and of all the results, failures too, for a person to pick from.
fn seen_in(review: &Review, declared: &ToolAnalysis, results: &[&ToolResult]) -> Seen {
    let mut seen = with_holders(&review.seen, declared);
    for (path, shown) in observe(review, declared, results).seen {
        let types = seen.entry(path).or_insert(Types::NONE);
        *types = *types | shown;
    }
    seen
}

/// What all the pages of these results show, where the review runs.
pub(super) fn observe(
    review: &Review,
    analysis: &ToolAnalysis,
    results: &[&ToolResult],
) -> Observed {
    let mut observed = Observed::default();
    let pages = || results.iter().flat_map(|result| result.pages());
    // On wf, a tool without a schema has only its content blocks.
    if !analysis.capability.returns_raw_content() || !review.kind.is_on_wf() {
        let structured = Vec::from_iter(pages().filter_map(ToolResult::structured));
        analysis
            .outputs
            .observe(Start::Output, &structured, &mut observed);
    }
    if let Some(parse) = &review.parse {
        let parsed = Vec::from_iter(pages().filter_map(|page| page.parsed(parse).ok()));
        let data = Vec::from_iter(parsed.iter().map(Arc::as_ref));
        Fields::undeclared(Types::ANY).observe(Start::Parsed, &data, &mut observed);
    }
    observed
}

/// Whether the result says that the call failed, whatever the rules make of it. This is a hint.
pub fn looks_like_failure(reading: &Reading) -> bool {
    evidence::looks_like_failure(reading.result(), reading.parsed())
}

/// Holds each candidate against the real results. One whose rule sends them different ways is
/// no guess any more, and one that rests on samples goes if they speak against it.
fn weigh_candidates(review: &Review, analysis: &mut ToolAnalysis, results: &[&ToolResult]) {
    let readings = routed_readings(review, analysis, results);
    let good: Vec<&Reading> = readings
        .iter()
        .filter(|reading| !looks_like_failure(reading))
        .collect();
    let mut kept = Vec::new();
    for candidate in &analysis.candidates {
        let rule = Rule::proposed(analysis, candidate);
        if is_refuted(review, analysis, candidate, &rule, &good) {
            continue;
        }
        let outcome_of = |reading: &Reading| rule.outcome(reading.arm_in(&rule));
        let outcomes: HashSet<Option<&str>> = readings.iter().map(outcome_of).collect();
        let mut candidate = candidate.clone();
        if outcomes.len() > 1 {
            candidate.confidence = Confidence::High;
        }
        kept.push(candidate);
    }
    analysis.candidates = kept;
}

/// The results that rules run on.
fn routed_readings<'a>(
    review: &'a Review,
    analysis: &'a ToolAnalysis,
    results: &[&'a ToolResult],
) -> Vec<Reading<'a>> {
    let capability = &analysis.capability;
    let routed = results
        .iter()
        .filter(|result| result.outcome(capability) == capability.main_outcome());
    routed
        .map(|result| Reading::new(analysis, review.parse.as_ref(), result))
        .collect()
}

/// Gives each result that looks like a failure a hint that catches it, and that spares the others.
fn hint_at_missed_failures(review: &Review, analysis: &mut ToolAnalysis, results: &[&ToolResult]) {
    let before = analysis.clone();
    let readings = routed_readings(review, &before, results);
    let (failed, good): (Vec<_>, Vec<_>) = readings
        .iter()
        .partition(|reading| looks_like_failure(reading));
    for reading in failed {
        let catches = |candidate: &Candidate, reading: &Reading| {
            let rule = Rule::proposed(analysis, candidate);
            let outcome = rule.outcome(reading.arm_in(&rule));
            outcome.is_some_and(|outcome| review.is_failure(outcome) || is_bad_news(outcome))
        };
        // A field tells more surely than a wording, so it is offered even where a wording would do.
        let is_caught_on = |is_field: bool| {
            let mut known = analysis
                .candidates
                .iter()
                .filter(|known| !is_field || known.source.depth() > 0);
            known.any(|known| catches(known, reading))
        };
        let is_of_use = |new: &Candidate| {
            !is_caught_on(new.source.depth() > 0)
                && catches(new, reading)
                && !good.iter().any(|other| catches(new, other))
        };
        let ways = evidence::ways_to_catch(reading.result(), reading.parsed());
        let mut possible = ways
            .into_iter()
            .filter_map(|(source, meaning)| analysis.candidate_that_also(source, meaning));
        if let Some(candidate) = possible.find(is_of_use) {
            analysis.put_candidate(candidate);
        }
    }
}

/// Whether a candidate that rests on samples would make a failure of one that went well, or only
/// repeats a candidate of the structured result. One that was decided stays, with its row.
fn is_refuted(
    review: &Review,
    analysis: &ToolAnalysis,
    candidate: &Candidate,
    proposed: &Rule,
    good: &[&Reading],
) -> bool {
    let source = &candidate.source;
    if candidate.basis != Basis::Samples || !Judge::new(review, analysis).has_open_hint(source) {
        return false;
    }
    let condemns = |reading: &&Reading| {
        let outcome = proposed.outcome(reading.arm_in(proposed));
        outcome.is_some_and(|outcome| review.is_failure(outcome))
    };
    let twin = source.clone().starting_at(Start::Output);
    good.iter().any(condemns) || twin != *source && analysis.candidate(&twin).is_some()
}

impl HintedDecisions {
    /// What a new review would be if every hint were taken, and the analysis that shows why.
    pub fn new(
        declared: &ToolAnalysis,
        own: &[&ToolResult],
        others: &[&ToolResult],
    ) -> (Self, ToolAnalysis) {
        let mut review = Review::new(declared);
        review.kind = WrapperKind::Served;
        let mut analysis = view_among(&review, declared, own, others);
        if let Some(hint) = analysis.parse_hint.clone() {
            review.parse = Some(hint.value.clone());
            analysis = view_among(&review, declared, own, others);
        }
        for candidate in &analysis.candidates {
            Editor::new(&mut review, &analysis)
                .decide(&Decision::Confirm(candidate.source.clone()));
        }
        let hinted = Self {
            failures: review.listed_failures(),
            parse: review.parse,
            rules: review.rules,
        };
        (hinted, analysis)
    }
}

/// A seen field says that what holds it can be an object or a list, whatever the samples show. So a
/// review builds the same wrapper with any samples in view, and with none.
fn with_holders(seen: &Seen, declared: &ToolAnalysis) -> Seen {
    let mut all = seen.clone();
    for step in seen
        .keys()
        .flat_map(FieldPath::ancestry)
        .filter(|step| step.depth() > 0)
    {
        let holder = step.parent();
        if declared.declared(&holder).is_none() && !seen.contains_key(&holder) {
            let kind = if step.last().is_some() {
                JsonType::Object
            } else {
                JsonType::Array
            };
            let types = all.entry(holder).or_insert(Types::NONE);
            *types = *types | kind.into();
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::plan::Plan;
    use crate::review::testing::{analysis_of, served_review};

    fn routed_on(texts: &[&str]) -> Vec<String> {
        let tool = analysis_of(json!({"name": "t", "inputSchema": {"type": "object"}}));
        let results: Vec<ToolResult> = texts
            .iter()
            .copied()
            .map(ToolResult::success_text)
            .collect();
        let (hinted, _) = HintedDecisions::new(&tool, &Vec::from_iter(&results), &[]);
        let sources = hinted.rules.iter().map(|rule| rule.source.to_string());
        sources.filter(|source| source != "text").collect()
    }

    #[test]
    fn a_candidate_that_would_condemn_a_good_sample_is_dropped() {
        assert_eq!(routed_on(&[r#"{"id": 1, "done": true}"#]), ["parsed.done"]);
        let both = [r#"{"id": 1, "done": true}"#, r#"{"id": 2, "done": false}"#];
        assert_eq!(routed_on(&both), [""; 0]);
    }

    #[test]
    fn each_sample_that_looks_like_a_failure_gets_a_hint_that_catches_it() {
        let tool = analysis_of(json!({"name": "t", "inputSchema": {"type": "object"}}));
        for good in [r#"{"rows": [1]}"#, "Saved."] {
            for failed in [
                r#"{"message": "Bad credentials", "status": "401"}"#,
                r#"{"took": 2, "status_code": 503}"#,
                r#"{"took": 2, "errors": [{"code": 7}]}"#,
                r#"{"took": 2, "error": {"code": 7}}"#,
                r#"{"took": 2, "meta": {"state": "failed"}}"#,
                r#"[{"error": "late"}]"#,
            ] {
                let results = [good, good, failed].map(ToolResult::success_text);
                let (hinted, _) = HintedDecisions::new(&tool, &Vec::from_iter(&results), &[]);
                let mut decisions = crate::json::to_value(hinted);
                decisions["outputs"] = json!([{"source": "text"}]);
                let review = served_review(decisions);
                let plan = Plan::new(&review, &view(&review, &tool, &[]));
                let are_errors = results.map(|result| plan.evaluate(&result).answer.is_error);
                assert_eq!(are_errors, [false, false, true], "{good} {failed}");
            }
        }
    }

    #[test]
    fn a_failure_inside_an_envelope_is_no_good_sample() {
        let both = [
            r#"{"data": {"success": true}}"#,
            r#"{"data": {"success": false}}"#,
        ];
        assert_eq!(routed_on(&both), ["parsed.data.success"]);
    }
}
