//! Turns what samples suggest into candidates, beside those that the fields raise.

use indexmap::IndexSet;

use super::evidence::{Hint, ResultEvidence, runs_queries};
use super::{Basis, Candidate, Confidence, Meaning, Role, ToolAnalysis};
use crate::capability::Parse;
use crate::matching::Test;
use crate::schema::{FieldPath, Start};

/// How many reasons the row about wording gives. Those from the server's own words come first.
const REASONS_GIVEN: usize = 2;

/// Failures as tools word them, with a label and without.
const ERROR_SENTENCES: [&str; 2] = ["Error: the server cannot be reached", "Unauthorized"];

impl Candidate {
    /// Whether it would catch failures in the text although none has come, and none could pass for data.
    pub fn is_a_precaution(&self, parse: Option<&Parse>) -> bool {
        let reads_an_error = |parse: &Parse| {
            let reads = |sentence: &&str| parse.format.read_with(sentence, &parse.options).is_ok();
            ERROR_SENTENCES.iter().any(reads)
        };
        self.source.is_whole(Start::Text)
            && self.confidence == Confidence::Low
            && !parse.is_some_and(reads_an_error)
    }
}

impl ToolAnalysis {
    /// `parse` is how the review parses its text, if it does.
    pub fn add_hints_from(&mut self, evidence: &ResultEvidence, parse: Option<&Parse>) {
        self.parse_hint = evidence.parse(runs_queries(&self.capability));
        let hint = self.parse_hint.as_ref();
        let finds_records = hint.is_some_and(|hint| hint.value.format.holds_records());
        // Without a schema the structured result is no promise, and wf does not hand it over.
        self.is_parse_needless = !self.capability.returns_raw_content()
            && evidence.text_repeats_structure()
            && !finds_records;
        if self.fields(Start::Text).is_some() {
            self.add_wording(evidence.failure_tests());
            if let Some(doubt) = evidence.doubt_of_wordings() {
                self.mark_wording_as_a_guess(doubt);
            }
        }
        self.add_fields(evidence, None);
        if let Some(chosen) = parse {
            if let Some(reason) = evidence.unparsed_is_failure(chosen) {
                self.add_candidate(Start::Parsed.whole(), Meaning::FailsIfAbsent, reason);
            }
            self.add_fields(evidence, parse);
        }
    }

    /// All the wordings make one rule, so that they are one decision.
    fn add_wording(&mut self, wordings: Vec<Hint<Test>>) {
        if wordings.is_empty() {
            return;
        }
        let reasons: IndexSet<&str> = wordings.iter().map(|hint| &*hint.evidence).collect();
        let reasons = Vec::from_iter(reasons.into_iter().take(REASONS_GIVEN));
        let reason = reasons.join("; ") + ". Say no if such a text can be real content";
        let tests = wordings.into_iter().map(|hint| hint.value);
        self.add_candidate(
            Start::Text.whole(),
            Meaning::FailsIf(tests.collect()),
            reason,
        );
    }

    fn mark_wording_as_a_guess(&mut self, doubt: &str) {
        let mut candidates = self.candidates.iter_mut();
        if let Some(on_text) = candidates.find(|found| found.source.is_whole(Start::Text)) {
            on_text.confidence = Confidence::Low;
            on_text.reason = format!(
                "a guess, since {doubt}. Say no if the tool returns files or pages, which can read like an error too"
            );
        }
    }

    /// The fields of the parsed text, or without `parse` those of the structured result.
    fn add_fields(&mut self, evidence: &ResultEvidence, parse: Option<&Parse>) {
        let start = parse.map_or(Start::Output, |_| Start::Parsed);
        for Hint { value, evidence } in evidence.statuses(parse) {
            let tests: Vec<Test> = value
                .bad
                .into_iter()
                .map(|value| Test::Equals(value.into()))
                .collect();
            if !tests.is_empty() {
                self.add_candidate(
                    value.path.starting_at(start),
                    Meaning::FailsIf(tests),
                    evidence,
                );
            }
        }
        for Hint { value, evidence } in evidence.failure_fields(parse) {
            let source = start.whole().child(&value.name);
            self.add_candidate(source, Meaning::FailsIf(vec![value.test]), evidence);
        }
    }

    /// The candidate that would say this of the field, beside what a candidate on it says already.
    /// None if the two cannot be joined, or a review could not name the field.
    pub fn candidate_that_also(&self, source: FieldPath, meaning: Meaning) -> Option<Candidate> {
        let reason = "a sample that reads as a failure has it".to_owned();
        match (self.candidate(&source).cloned(), meaning) {
            (None, meaning) => {
                self.field(&source)?;
                Some(from_samples(source, meaning, reason))
            }
            (Some(mut known), Meaning::FailsIf(more)) => {
                let Meaning::FailsIf(tests) = &mut known.meaning else {
                    return None;
                };
                tests.extend(more);
                Some(known)
            }
            (Some(_), _) => None,
        }
    }

    /// It takes the place of any candidate on the same field.
    pub fn put_candidate(&mut self, candidate: Candidate) {
        let place = self
            .candidates
            .binary_search_by(|known| known.source.cmp(&candidate.source));
        match place {
            Ok(position) => self.candidates[position] = candidate,
            Err(position) => self.candidates.insert(position, candidate),
        }
    }

    /// A field that is a candidate already stays as it is.
    fn add_candidate(&mut self, source: FieldPath, meaning: Meaning, reason: String) {
        // Another tool's results may show a field that this one's schema does not have.
        if source.start() == Start::Output && self.field(&source).is_none() {
            return;
        }
        if self.candidate(&source).is_none() {
            self.put_candidate(from_samples(source, meaning, reason));
        }
    }
}

fn from_samples(source: FieldPath, meaning: Meaning, reason: String) -> Candidate {
    Candidate {
        source,
        meaning,
        role: Role::Failure,
        confidence: Confidence::Medium,
        reason,
        basis: Basis::Samples,
    }
}
