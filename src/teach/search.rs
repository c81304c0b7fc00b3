//! Lists the adjustments that might give a sample its outcome, and tries each on a copy of the review.

use std::mem::discriminant;

use super::adjust::Adjustment;
use super::errors::{preference_for_all_errors, tests_for_error};
use super::example::{DecidedBy, ReadSample};
use super::signs::{RatedSign, SignFinder};
use super::{Lesson, Preference};
use crate::capability::{ERROR, Parse};
use crate::edit::Editor;
use crate::hints::Subject;
use crate::judge::Judge;
use crate::review::{FAILURE, Review, Rule};
use crate::schema::Start;

/// Beyond this many, only the first of each further kind is offered.
const MOST_LESSONS: usize = 4;
/// Of one kind of adjustment, so that the inverse and the default have room.
const MOST_OF_A_KIND: usize = 3;

struct RatedAdjustment {
    adjustment: Adjustment,
    preference: Preference,
    marks_the_briefest: bool,
}

impl RatedAdjustment {
    fn new(adjustment: Adjustment, preference: Preference) -> Self {
        Self {
            adjustment,
            preference,
            marks_the_briefest: false,
        }
    }
}

pub struct LessonSearch<'a> {
    pub review: &'a Review,
    pub subject: &'a Subject,
    pub parse: Option<&'a Parse>,
    pub outcome: &'a str,
    pub is_failure: bool,
    pub target: ReadSample<'a>,
    /// What ends the target now.
    pub decided_by: DecidedBy,
    pub others: Vec<ReadSample<'a>>,
}

impl<'a> LessonSearch<'a> {
    pub fn best_lessons(&self) -> Vec<Lesson> {
        let mut adjustments = self.adjustments();
        adjustments.sort_by_key(|rated| (rated.preference, !rated.marks_the_briefest));
        let mut lessons: Vec<Lesson> = Vec::new();
        for RatedAdjustment { adjustment, .. } in adjustments {
            let is_its_kind =
                |lesson: &&Lesson| discriminant(&lesson.adjustment) == discriminant(&adjustment);
            let of_its_kind = lessons.iter().filter(is_its_kind).count();
            let is_full = lessons.len() >= MOST_LESSONS || of_its_kind >= MOST_OF_A_KIND;
            if is_full && of_its_kind > 0 {
                continue;
            }
            if let Some(lesson) = self.lesson(adjustment)
                && lessons.iter().all(|known| known.review != lesson.review)
            {
                lessons.push(lesson);
            }
        }
        lessons
    }

    fn adjustments(&self) -> Vec<RatedAdjustment> {
        let renaming = match self.decided_by {
            DecidedBy::PassedThrough => return Vec::new(),
            DecidedBy::OnError | DecidedBy::ErrorCase(_) => return self.error_adjustments(),
            DecidedBy::Default => Adjustment::Default,
            DecidedBy::Arm { rule, arm } => {
                let rule = &self.review.rules[rule];
                Adjustment::Arm {
                    source: rule.source.clone(),
                    label: rule.label(arm),
                }
            }
        };
        let mut all = self.proposals();
        all.push(RatedAdjustment::new(renaming, self.renaming_preference()));
        for rated in self.signs_of(&self.target, self.outcome) {
            all.push(RatedAdjustment {
                adjustment: Adjustment::Sign(rated.sign),
                preference: rated.preference,
                marks_the_briefest: rated.marks_the_briefest,
            });
        }
        all.extend(self.inverses());
        all
    }

    fn error_adjustments(&self) -> Vec<RatedAdjustment> {
        let mut all = vec![match self.decided_by {
            DecidedBy::ErrorCase(position) => {
                let same_test = self.review.error_cases[position].test.clone();
                RatedAdjustment::new(Adjustment::ErrorWords(same_test), Preference::Proposed)
            }
            _ => {
                let has_cases = !self.review.error_cases.is_empty();
                let preference = preference_for_all_errors(self.outcome);
                RatedAdjustment::new(Adjustment::OnError { has_cases }, preference)
            }
        }];
        // Only `serve` can read an error's words, and it serves only MCP tools.
        if self.subject.capability.kind.may_be_mcp() {
            for rated in tests_for_error(&self.target, &self.words_of_other_errors()) {
                let adjustment = Adjustment::ErrorWords(rated.test);
                all.push(RatedAdjustment::new(adjustment, rated.preference));
            }
        }
        all
    }

    fn words_of_other_errors(&self) -> Vec<String> {
        let unlike = self
            .others
            .iter()
            .filter(|other| other.named != Some(self.outcome));
        let results = unlike.map(|other| &other.sample.result);
        let errors = results.filter(|result| result.outcome(&self.subject.capability) == ERROR);
        errors
            .filter_map(|error| Some(error.own_words()?.into()))
            .collect()
    }

    /// One sample is seldom meant to turn all failures into successes, or the reverse.
    fn renaming_preference(&self) -> Preference {
        let now = self.target.outcome(self.review, self.subject);
        if now.is_some_and(|now| self.review.is_failure(now)) == self.is_failure {
            Preference::NoNewTest
        } else {
            Preference::Particular
        }
    }

    /// The open proposals that end the target. One that would call it a failure is only for a failure.
    fn proposals(&self) -> Vec<RatedAdjustment> {
        let mut found = Vec::new();
        for candidate in &self.subject.candidates {
            let rule = Rule::proposed(self.subject, candidate);
            let Some(proposed) = rule.outcome(self.target.arm_in(&rule)) else {
                continue;
            };
            let fails = self.review.is_failure(proposed);
            if fails != self.is_failure
                || !Judge::new(&self.review, self.subject).has_open_proposal(&rule.source)
            {
                continue;
            }
            let preference = if fails || proposed == self.outcome {
                Preference::Proposed
            } else {
                Preference::Label
            };
            let adjustment = Adjustment::Proposal(rule.source);
            found.push(RatedAdjustment::new(adjustment, preference));
        }
        // The wording holds for fewer results than "does not parse", so it goes first.
        found.sort_by_key(|rated| {
            let source = rated.adjustment.source();
            !source.is_some_and(|source| source.is_whole(Start::Text))
        });
        found
    }

    fn signs_of(&self, marked: &ReadSample<'a>, outcome: &str) -> Vec<RatedSign> {
        let is_a_contrast = |other: &&ReadSample| {
            let decided_by = other.decided_by(self.review, self.subject);
            other.named != Some(outcome)
                && matches!(decided_by, DecidedBy::Arm { .. } | DecidedBy::Default)
        };
        let all = self.others.iter().chain([&self.target]);
        let others = all.filter(is_a_contrast).collect();
        SignFinder::new(self.subject, marked, outcome, others).find()
    }

    /// A named sample that ends where the target does, as it should.
    fn companion(&self) -> Option<&ReadSample<'a>> {
        self.others.iter().find(|other| {
            other.named.is_some()
                && other.named == other.outcome(self.review, self.subject)
                && other.decided_by(self.review, self.subject) == self.decided_by
        })
    }

    fn inverses(&self) -> Vec<RatedAdjustment> {
        let Some(companion) = self.companion() else {
            return Vec::new();
        };
        let kept = companion.named.unwrap_or_default();
        let at_best = match self.renaming_preference() {
            Preference::NoNewTest => Preference::Telling,
            _ => Preference::Shape,
        };
        let inverse = |rated: RatedSign| RatedAdjustment {
            adjustment: Adjustment::Inverse {
                sign: rated.sign,
                kept: kept.to_owned(),
            },
            preference: rated.preference.max(at_best),
            marks_the_briefest: rated.marks_the_briefest,
        };
        let signs = self.signs_of(companion, kept);
        signs.into_iter().map(inverse).collect()
    }

    /// None if the adjustment misses the target, or moves a named sample away from its outcome.
    fn lesson(&self, adjustment: Adjustment) -> Option<Lesson> {
        let mut review = self.adjusted(&adjustment)?;
        if self.target.outcome(&review, self.subject) != Some(self.outcome) {
            return None;
        }
        let mut moved = Vec::new();
        for other in &self.others {
            let after = other.outcome(&review, self.subject);
            if after == other.outcome(self.review, self.subject) {
                continue;
            }
            if other.named.is_some() && other.named != after {
                return None;
            }
            moved.push(other.sample.name.clone());
        }
        let is_open = |source| Judge::new(&self.review, self.subject).has_open_proposal(source);
        Some(Lesson {
            fails_unparsed_text: self.fail_unparsed_text(&mut review),
            review,
            outcome: self.outcome.to_owned(),
            moved,
            confirms_a_proposal: adjustment.source().is_some_and(is_open),
            adjustment,
        })
    }

    /// A rule on the parsed data answers the question about it, so text that does not parse would
    /// never be asked about, and would end as good data does. Says whether it made that a failure,
    /// which it does unless a sample shows otherwise.
    fn fail_unparsed_text(&self, review: &mut Review) -> bool {
        let is_on_parsed = |rule: &Rule| rule.source.is_whole(Start::Parsed);
        let Some(position) = review.rules.iter().position(is_on_parsed) else {
            return false;
        };
        if self.review.rules.iter().any(is_on_parsed) || review.rules[position].if_absent.is_some()
        {
            return false;
        }
        let mut strict = review.clone();
        strict.rules[position].if_absent = Some(FAILURE.to_owned());
        let mut all = self.others.iter().chain([&self.target]);
        let moves_none = all
            .all(|read| read.outcome(&strict, self.subject) == read.outcome(review, self.subject));
        if moves_none {
            *review = strict;
        }
        moves_none
    }

    fn adjusted(&self, adjustment: &Adjustment) -> Option<Review> {
        let (subject, outcome) = (self.subject, self.outcome);
        let mut review = self.review.clone();
        let mut editor = Editor::new(&mut review, subject);
        match adjustment {
            Adjustment::ErrorWords(test) => editor.route_error(test, self.decided_by, outcome),
            Adjustment::OnError { .. } | Adjustment::Default | Adjustment::Arm { .. } => {
                editor.rename_arm(self.decided_by, outcome)
            }
            Adjustment::Proposal(source) => editor.confirm_for(source, &self.target, outcome)?,
            Adjustment::Sign(sign) => editor.route_sign(sign, &self.target, outcome)?,
            Adjustment::Inverse { sign, kept } => {
                editor.route_sign(sign, self.companion()?, kept)?;
                editor.rename_arm(self.target.decided_by(editor.review, subject), outcome);
            }
        }
        if review.parse.is_none() && review.reads_parsed() {
            Editor::new(&mut review, subject).set_parse(self.parse.cloned());
        }
        if self.is_failure && !review.is_failure(outcome) {
            Editor::new(&mut review, subject).set_failure(outcome, true);
        }
        Some(review)
    }
}
