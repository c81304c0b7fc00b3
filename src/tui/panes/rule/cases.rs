//! Typing the test of a case: choosing its kind, reading it, and showing which samples it matches.

use serde_json::Value;

use super::case_draft::{CaseDraft, TestKind, Tested, operand_text};
use super::keys::{ask_for_outcome, edit_rule};
use crate::capability::{ERROR, ToolResult};
use crate::json;
use crate::matching::{Pattern, Test, TextKind};
use crate::plan::Reading;
use crate::problem::{Result, problem};
use crate::review::{Arm, Case, Rule, outcome_named};
use crate::schema::{FieldPath, JsonType, Start, Types};
use crate::text::{clip, count, some_of};
use crate::tui::dialogs::{Prompt, typed};
use crate::tui::open_review::OpenReview;
use crate::tui::panes::settings::errors::ask_for_error_case_outcome;
use crate::tui::state::{CatalogEntry, Move, Text, TextLine, Tone};

const SAMPLES_NAMED: usize = 3;
const LONGEST_SAMPLE_NAME: usize = 40;

impl CatalogEntry {
    fn types_to_test(&self, source: &FieldPath) -> Types {
        let field = self
            .analysis
            .field(source)
            .filter(|_| self.rule_for(source).jq.is_none());
        field.map_or(Types::ANY, |field| field.node.types.without_null())
    }
}

impl CaseDraft {
    fn title(&self) -> String {
        let verb = self.kind.verb();
        match self.tested {
            Tested::Routed => format!("When {} {verb}", self.source),
            Tested::Errors => format!("When an error {verb}"),
        }
    }

    fn types(&self, entry: &CatalogEntry) -> Types {
        match self.tested {
            Tested::Routed => entry.types_to_test(&self.source),
            Tested::Errors => JsonType::String.into(),
        }
    }

    /// Whether the case would take the result, if it got that far.
    fn takes(&self, test: &Test, result: &ToolResult, entry: &CatalogEntry) -> bool {
        let capability = &entry.analysis.capability;
        let outcome = result.outcome(capability);
        match self.tested {
            Tested::Routed if outcome == capability.main_outcome() => {
                let reading = Reading::new(&entry.analysis, entry.review.parse.as_ref(), result);
                let tested = reading.tested_by(&entry.rule_for(&self.source));
                tested.is_ok_and(|value| value.is_some_and(|value| test.holds(&value)))
            }
            Tested::Errors if outcome == ERROR => result
                .own_words()
                .is_some_and(|words| test.holds_for_text(&words)),
            Tested::Routed | Tested::Errors => false,
        }
    }

    fn test(&self, text: &str, entry: &CatalogEntry) -> Result<Test> {
        if text.is_empty() && self.kind != TestKind::Equals {
            return Err(problem!("there is nothing to test for").next("Type it."));
        }
        let number = || match json::parse(text) {
            Ok(Value::Number(number)) => Ok(number),
            _ => Err(problem!("expected a number")),
        };
        Ok(match self.kind {
            TestKind::Equals => Test::Equals(typed::value(text, self.types(entry))?),
            TestKind::Contains => Test::Contains(text.to_owned()),
            TestKind::StartsWith => Test::StartsWith(text.to_owned()),
            TestKind::Matches => Test::Matches(Pattern::new(text)?),
            TestKind::LooksLike => Test::LooksLike(TextKind::named(text)?),
            TestKind::Lt => Test::Lt(number()?),
            TestKind::Le => Test::Le(number()?),
            TestKind::Gt => Test::Gt(number()?),
            TestKind::Ge => Test::Ge(number()?),
        })
    }

    /// Where the case goes. A new one goes before any case that would leave it nothing to match.
    fn place_in(&self, rule: &Rule, test: &Test) -> usize {
        let wider = || rule.cases.iter().position(|case| test.implies(&case.test));
        self.replaces.or_else(wider).unwrap_or(rule.cases.len())
    }

    /// Null is no case, for it takes the arm of an absent value.
    fn new_test(&self, text: &str, entry: &CatalogEntry) -> Result<Test> {
        let test = self.test(text, entry)?;
        if self.tested == Tested::Errors {
            return Ok(test);
        }
        let rule = entry.rule_for(&self.source);
        let is_same = |(place, case): (usize, &Case)| {
            Some(place) != self.replaces && test.implies(&case.test) && case.test.implies(&test)
        };
        let is_null = test.equal_to().is_some_and(|value| value.is_null());
        if is_null || rule.cases.iter().enumerate().any(is_same) {
            return Err(problem!("{test} has a row already"));
        }
        Ok(test)
    }
}

pub fn ask_for_value(open: &mut OpenReview, path: &FieldPath) {
    // A whole text is seldom the same twice.
    let kind = if path.is_whole(Start::Text) {
        TestKind::Contains
    } else {
        TestKind::Equals
    };
    let draft = CaseDraft {
        source: path.clone(),
        replaces: None,
        kind,
        tested: Tested::Routed,
    };
    ask_for_test(open, draft, "");
}

pub fn ask_for_test(open: &mut OpenReview, draft: CaseDraft, operand: &str) {
    open.prompt(test_prompt(draft).suggesting(operand));
}

fn take_test(open: &mut OpenReview, draft: &CaseDraft, test: Test) {
    if draft.tested == Tested::Errors {
        return ask_for_error_case_outcome(open, test);
    }
    let entry = open.entry();
    let source = &draft.source;
    let place = draft.place_in(&entry.rule_for(source), &test);
    if draft.replaces.is_some() {
        return edit_rule(open, source, |rule| {
            if let Some(case) = rule.cases.get_mut(place) {
                case.test = test.clone();
            }
        });
    }
    let case = Case {
        outcome: test.equal_to().map(outcome_named),
        test,
    };
    edit_rule(open, source, |rule| {
        rule.cases.insert(place.min(rule.cases.len()), case.clone())
    });
    open.go(Move::To(place));
    ask_for_outcome(open, &open.entry().rule_for(source), Arm::Case(place));
}

pub fn ask_to_change_test(open: &mut OpenReview, rule: &Rule, arm: Arm) {
    let Arm::Case(place) = arm else {
        return open.say(Tone::Plain, "This row has no test to change.");
    };
    let test = &rule.cases[place].test;
    let draft = CaseDraft {
        source: rule.source.clone(),
        replaces: Some(place),
        kind: TestKind::of(test),
        tested: Tested::Routed,
    };
    ask_for_test(open, draft, &operand_text(test));
}

/// Gives the prompt another of the kinds of test that suit its field, and keeps its text.
fn step_test_kind(open: &mut OpenReview, mut draft: CaseDraft, old: Prompt, by: isize) {
    let entry = open.entry();
    let kinds = TestKind::suited_to(draft.types(entry));
    let place = kinds.iter().position(|kind| *kind == draft.kind);
    let next = (place.unwrap_or_default() as isize + by).rem_euclid(kinds.len() as isize);
    draft.kind = kinds[next as usize];
    let mut prompt = test_prompt(draft);
    (prompt.input, prompt.marked) = (old.input, old.marked);
    prompt.changed(open.app);
}

/// Which real results the test holds for, as far as it is typed.
fn matches_so_far(open: &OpenReview, draft: &CaseDraft, text: &str) -> Option<TextLine> {
    let (work, entry) = open.parts();
    let test = draft.test(text, entry).ok().filter(|_| !text.is_empty())?;
    let mut matching = Vec::new();
    for tried in work.samples.real() {
        if draft.takes(&test, &tried.sample.result, entry) {
            matching.push(clip(&tried.sample.name, LONGEST_SAMPLE_NAME));
        }
    }
    let all = work.samples.real().count();
    let samples = count(all, "sample");
    match matching.len() {
        _ if all == 0 => None,
        0 => Some(TextLine::warning(format!("Matches none of {samples}."))),
        matched => Some(TextLine::good(format!(
            "Matches {matched} of {samples}: {}",
            some_of(matching, SAMPLES_NAMED)
        ))),
    }
}

pub fn move_case(open: &mut OpenReview, rule: &Rule, arm: Arm, by: isize) {
    let Arm::Case(from) = arm else {
        return open.say(Tone::Plain, "This row always comes after the tests.");
    };
    let to = from.checked_add_signed(by);
    if let Some(to) = to.filter(|to| *to < rule.cases.len()) {
        edit_rule(open, &rule.source, |rule| rule.cases.swap(from, to));
        open.go(Move::To(to));
    }
}

fn test_prompt(draft: CaseDraft) -> Prompt {
    let [read, taken, shown] = [&draft; 3].map(CaseDraft::clone);
    Prompt::new(
        draft.title(),
        move |open, text| read.new_test(text, open.entry()),
        move |open, test| take_test(open, &taken, test),
    )
    .with_hint(draft.kind.hint())
    .with_preview(move |open, text| Text::from_iter(matches_so_far(open, &shown, text)))
    .with_tab("another kind of test", move |prompt, by, open| {
        step_test_kind(open, draft.clone(), prompt, by)
    })
}
