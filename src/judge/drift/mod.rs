//! Finds what has changed in a capability since its review, in ways that matter to the wrapper.

mod inputs;
mod outputs;
mod renamed;
#[cfg(test)]
mod tests;
mod unfit;

use std::collections::{BTreeSet, HashSet};

pub(super) use inputs::input_drift;
use outputs::{Reliance, Versions};

use self::inputs::page_input_drift;
use super::Judge;
use super::faults::allows;
use crate::capability::{Capability, Paging};
use crate::hints::ToolAnalysis;
use crate::review::{
    Change, Concern, Drift, DriftKind, Input, OnError, Output, Place, Review, Reviewed, Rule,
    kept_fields,
};
use crate::schema::FieldPath;

impl Judge<'_> {
    /// The review, moved on to the capability as it is now. The decisions that a change affects
    /// are reopened.
    pub fn rebased(&self) -> Review {
        let (mut review, now) = (self.review.clone(), self.analysis);
        if let Some(then) = self.reviewed_analysis() {
            review
                .reopened
                .extend(drift_between(self.review, &then, now));
            // What was reopened earlier comes first, and knows better what the person last saw.
            let mut met = HashSet::new();
            review.reopened.retain(|drift| {
                met.insert((drift.concern.clone(), drift.place.clone(), drift.kind()))
            });
            // Listing the outputs keeps a field that the tool has gained from slipping into them.
            if !review.kind.is_passed_on() && !then.is_untyped() && !now.is_untyped() {
                review.outputs = Some(review.kept(&then));
            }
            review.ask_new_candidates(&then, now);
            forget_what_is_gone(&mut review, now);
        }
        review.reviewed = Some(Reviewed::of(&now.capability));
        review
    }

    /// The tool as it was reviewed, unless that is how it still is.
    fn reviewed_analysis(&self) -> Option<ToolAnalysis> {
        let (reviewed, now) = (self.review.reviewed.as_ref()?, &self.analysis.capability);
        if *reviewed == Reviewed::of(now) {
            return None;
        }
        let then = Capability {
            projected: false,
            is_past_the_first_page: false,
            ..reviewed.restored(now)
        };
        ToolAnalysis::new(then, &[].into()).ok()
    }
}

fn drift_between(review: &Review, then: &ToolAnalysis, now: &ToolAnalysis) -> Vec<Drift> {
    // Every key is named, so that a new one does not compile until it is dealt with here.
    let Review {
        kind,
        parse,
        pages,
        rules,
        on_error,
        // These two are read through `kept` and `input_drift`.
        outputs: _,
        inputs: _,
        // A field that was turned down may change or go.
        rejected: _,
        dropped: _,
        // The rest name no field of the capability.
        new_inputs: _,
        schema_location: _,
        capability: _,
        source_id: _,
        name: _,
        description: _,
        describe_outcomes: _,
        blocks: _,
        default_outcome: _,
        failures: _,
        error_cases: _,
        read_only: _,
        retry: _,
        timeout_seconds: _,
        seen: _,
        optional: _,
        renamed: _,
        reopened: _,
        unanswered: _,
        hints: _,
        usual_outcome: _,
        tool_description: _,
        tool_annotations: _,
        origin: _,
        reviewed: _,
    } = review;
    let versions = Versions {
        then,
        now,
        kind: *kind,
    };
    let mut drift = Vec::from_iter(outcomes_drift(&then.capability, &now.capability));
    for Rule {
        source,
        jq,
        cases: _,
        if_absent: _,
        otherwise: _,
    } in rules
    {
        // An expression can read anything inside its value.
        let reliance = jq
            .as_ref()
            .map_or(Reliance::OnTheValue, |_| Reliance::OnAllInside);
        drift.extend(versions.field_drift(Concern::Rule(source.clone()), source, reliance));
    }
    let mut compare = |concern: Concern, path: &FieldPath| {
        drift.extend(versions.field_drift(concern, path, Reliance::OnTheValue));
    };
    if let OnError::FailWith(path) = on_error {
        compare(Concern::OnError, path);
    }
    if let Some(parse) = parse {
        compare(Concern::Parse, &parse.source);
    }
    for path in pages.iter().flat_map(Paging::paths) {
        compare(Concern::Pages, path);
    }
    if kind.is_passed_on() {
        // Callers get every field, and a change to one is the only thing to look at.
        for (name, _) in then.top_level() {
            compare(Concern::Call, &FieldPath::of(name));
        }
    }
    drift.extend(outputs_drift(&review.kept(then), versions));
    drift.extend(input_drift(review, then, now));
    drift.extend(
        pages
            .as_ref()
            .and_then(|paging| page_input_drift(&paging.input, then, now)),
    );
    drift
}

/// A field that was turned down and has since gone needs no decision any more.
fn forget_what_is_gone(review: &mut Review, now: &ToolAnalysis) {
    let kind = review.kind;
    review.rejected.retain(|path| allows(now, kind, path));
    review.dropped.retain(|path| allows(now, kind, path));
    let is_declared = |name: &str| now.inputs.root().member(name).is_some();
    let is_reopened = |name: &str| {
        let concern = Concern::Input(name.to_owned());
        review.reopened.iter().any(|drift| drift.concern == concern)
    };
    review
        .inputs
        .retain(|name, shaping| *shaping != Input::Hide || is_declared(name) || is_reopened(name));
}

fn outputs_drift(outputs: &[Output], versions: Versions) -> Vec<Drift> {
    let mut drift = Vec::new();
    // What is picked from a list that is lost is lost with it, and needs no row of its own.
    let mut lost_list: Option<FieldPath> = None;
    for kept in kept_fields(outputs) {
        let path = kept.path;
        if lost_list.as_ref().is_some_and(|list| list.covers(&path)) {
            continue;
        }
        // A list whose fields are picked promises only those, unless an expression reads others.
        let reliance = match kept.output.each {
            Some(_) if kept.output.jq.is_none() => Reliance::OnTheValue,
            _ => Reliance::OnAllInside,
        };
        let mut found = versions.field_drift(Concern::Output(path.clone()), &path, reliance);
        if found.is_empty() && kept.output.extract.is_none() {
            found.extend(versions.widening(&path));
        }
        let is_no_list = versions.now.declared(&path.items()).is_none();
        let loses_it = |drift: &Drift| match drift.kind() {
            DriftKind::FieldGone => true,
            kind => kind == DriftKind::FieldRetyped && is_no_list,
        };
        if reliance == Reliance::OnTheValue && found.iter().any(loses_it) {
            lost_list = Some(path);
        }
        drift.extend(found);
    }
    drift
}

fn outcomes_drift(then: &Capability, now: &Capability) -> Option<Drift> {
    let as_set = |capability: &Capability| BTreeSet::from_iter(capability.outcomes.clone());
    (as_set(then) != as_set(now)).then(|| Drift {
        concern: Concern::Call,
        place: Place::Outcomes,
        change: Change::Outcomes {
            before: then.outcomes.clone(),
            after: now.outcomes.clone(),
        },
    })
}
