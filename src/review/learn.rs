//! What real results add to a review: the fields that they show, and the proposals that they raise.

use std::collections::HashSet;

use serde::Serialize;

use super::{Decision, Parse, Reading, Review, Rule, RunsOn, Sample};
use crate::capability::Reply;
use crate::hints::evidence::ResultEvidence;
use crate::hints::{Confidence, Subject};
use crate::schema::{Fields, JsonType, Seen, Start, Types};

/// All that the schema and some results suggest, written as in a review.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Proposals {
    pub parse: Option<Parse>,
    pub rules: Vec<Rule>,
    pub failures: Vec<String>,
}

impl Review {
    /// The subject with the undeclared fields that this review records, and what samples show.
    pub fn view(&self, declared: &Subject, supplied: &[Sample]) -> Subject {
        let replies: Vec<&Reply> = supplied.iter().map(|sample| &*sample.reply).collect();
        self.view_among(declared, &replies, &[])
    }

    /// `others` are replies of the server's other tools, for a server words its failures alike.
    pub fn view_among(
        &self,
        declared: &Subject,
        supplied: &[&Reply],
        others: &[&Reply],
    ) -> Subject {
        let mut own: Vec<&Reply> = self.samples.iter().map(|pinned| &*pinned.result).collect();
        own.extend(supplied);
        let mut subject = declared.with_seen(&self.seen_in(declared, &own), self.parse.is_some());
        if own.is_empty() && others.is_empty() {
            return subject;
        }
        let evidence = ResultEvidence::new(own.iter().copied(), others.iter().copied());
        subject.learn(&evidence, self.parse.as_ref().map(Parse::choice).as_ref());
        subject.has_fresh_samples = !supplied.is_empty();
        self.trust_what_goes_both_ways(&mut subject, &own);
        subject
    }

    fn seen_in(&self, declared: &Subject, replies: &[&Reply]) -> Seen {
        let mut seen = self.seen.clone();
        // On wf, a tool without a schema has only its content blocks.
        let has_structure =
            !declared.capability.returns_raw_content() || self.runs_on == RunsOn::Serve;
        let undeclared = Fields::undeclared(Types::ANY);
        for reply in replies {
            if let Some(value) = reply.structured().filter(|_| has_structure) {
                declared.outputs.observe(Start::Output, value, &mut seen);
            }
            if let Some(value) = self.parse.as_ref().and_then(|parse| parse.of(reply)) {
                undeclared.observe(Start::Parsed, &value, &mut seen);
            }
        }
        seen
    }

    /// A candidate whose rule sends real results different ways is no guess any more.
    fn trust_what_goes_both_ways(&self, subject: &mut Subject, replies: &[&Reply]) {
        let main_outcome = subject.capability.main_outcome();
        let routed = replies
            .iter()
            .filter(|reply| reply.outcome(&subject.capability) == main_outcome);
        let readings: Vec<_> = routed
            .map(|reply| Reading::new(subject, self.parse.as_ref(), reply))
            .collect();
        let mut goes_both_ways = Vec::new();
        for candidate in &subject.candidates {
            let rule = Rule::proposed(subject, candidate);
            let outcome_of = |reading: &Reading| {
                rule.outcome(rule.arm_for(reading.get(&rule.source).as_deref()))
            };
            let outcomes: HashSet<Option<&str>> = readings.iter().map(outcome_of).collect();
            goes_both_ways.push(outcomes.len() > 1);
        }
        drop(readings);
        for (candidate, is_proven) in subject.candidates.iter_mut().zip(goes_both_ways) {
            if is_proven {
                candidate.confidence = Confidence::High;
            }
        }
    }

    /// Records the type of each undeclared field that a decision names, and forgets the others.
    pub fn note_seen(&mut self, subject: &Subject) {
        let mut seen = Seen::new();
        for mention in self
            .mentions()
            .filter(|mention| mention.path.start() != Start::Text)
        {
            if let Some(field) = subject.field(&mention.path).filter(|field| field.is_seen()) {
                let types = match field.node.types {
                    Types::ANY => JsonType::Null.into(),
                    types => types,
                };
                seen.insert(mention.path, types);
            }
        }
        self.seen = seen;
    }
}

impl Proposals {
    /// What a new review would be if every proposal were confirmed, and the subject that shows why.
    pub fn new(declared: &Subject, own: &[&Reply], others: &[&Reply]) -> (Self, Subject) {
        let mut review = Review::new(&declared.capability);
        review.runs_on = RunsOn::Serve;
        let mut subject = review.view_among(declared, own, others);
        if let Some(learned) = subject.proposed_parse.clone() {
            review.parse = Some(Parse::from(&learned.proposal));
            subject = review.view_among(declared, own, others);
        }
        for candidate in &subject.candidates {
            review.decide(&subject, &Decision::Confirm(candidate.source.clone()));
        }
        let proposals = Self {
            failures: review.listed_failures(),
            parse: review.parse,
            rules: review.rules,
        };
        (proposals, subject)
    }
}
