//! Typing the test of a case: choosing its kind, reading it, and showing which samples it matches.

use serde_json::Value;

use super::case_draft::{CaseDraft, TestKind, Tested, operand_text};
use crate::capability::{ERROR, ToolResult};
use crate::json;
use crate::matching::{Pattern, Test, TextKind};
use crate::plan::Reading;
use crate::problem::{Result, problem};
use crate::review::{Arm, Case, Rule, outcome_named};
use crate::schema::{FieldPath, JsonType, Start, Types};
use crate::text::{clip, count, some_of};
use crate::tui::dialogs::{Prompt, typed};
use crate::tui::state::{App, CatalogEntry, Move, Text, TextLine, Tone};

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

impl App {
    pub fn ask_for_value(&mut self, path: &FieldPath) {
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
        self.ask_for_test(draft, "");
    }

    pub fn ask_for_test(&mut self, draft: CaseDraft, operand: &str) {
        self.prompt(test_prompt(draft).suggesting(operand));
    }

    fn take_test(&mut self, draft: &CaseDraft, test: Test) {
        let Some((_, entry)) = self.open().filter(|_| draft.tested == Tested::Routed) else {
            return self.ask_for_error_case_outcome(test);
        };
        let source = &draft.source;
        let place = draft.place_in(&entry.rule_for(source), &test);
        if draft.replaces.is_some() {
            return self.edit_rule(source, |rule| {
                if let Some(case) = rule.cases.get_mut(place) {
                    case.test = test.clone();
                }
            });
        }
        let case = Case {
            outcome: test.equal_to().map(outcome_named),
            test,
        };
        self.edit_rule(source, |rule| {
            rule.cases.insert(place.min(rule.cases.len()), case.clone())
        });
        self.go(Move::To(place));
        if let Some((_, entry)) = self.open() {
            self.ask_for_outcome(&entry.rule_for(source), Arm::Case(place));
        }
    }

    pub fn ask_to_change_test(&mut self, rule: &Rule, arm: Arm) {
        let Arm::Case(place) = arm else {
            return self.say(Tone::Plain, "This row has no test to change.");
        };
        let test = &rule.cases[place].test;
        let draft = CaseDraft {
            source: rule.source.clone(),
            replaces: Some(place),
            kind: TestKind::of(test),
            tested: Tested::Routed,
        };
        self.ask_for_test(draft, &operand_text(test));
    }

    /// Gives the prompt another of the kinds of test that suit its field, and keeps its text.
    fn step_test_kind(&mut self, mut draft: CaseDraft, old: Prompt, by: isize) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        let kinds = TestKind::suited_to(draft.types(entry));
        let place = kinds.iter().position(|kind| *kind == draft.kind);
        let next = (place.unwrap_or_default() as isize + by).rem_euclid(kinds.len() as isize);
        draft.kind = kinds[next as usize];
        let mut prompt = test_prompt(draft);
        (prompt.input, prompt.marked) = (old.input, old.marked);
        prompt.changed(self);
    }

    /// Which real results the test holds for, as far as it is typed.
    pub fn matches_so_far(&self, draft: &CaseDraft, text: &str) -> Option<TextLine> {
        let (work, entry) = self.open().filter(|_| !text.is_empty())?;
        let test = draft.test(text, entry).ok()?;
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

    pub fn move_case(&mut self, rule: &Rule, arm: Arm, by: isize) {
        let Arm::Case(from) = arm else {
            return self.say(Tone::Plain, "This row always comes after the tests.");
        };
        let to = from.checked_add_signed(by);
        if let Some(to) = to.filter(|to| *to < rule.cases.len()) {
            self.edit_rule(&rule.source, |rule| rule.cases.swap(from, to));
            self.go(Move::To(to));
        }
    }
}

fn test_prompt(draft: CaseDraft) -> Prompt {
    let [read, taken, shown] = [&draft; 3].map(CaseDraft::clone);
    Prompt::new(
        draft.title(),
        move |app, text| read.new_test(text, app.reviewing()?.1),
        move |app, test| app.take_test(&taken, test),
    )
    .with_hint(draft.kind.hint())
    .with_preview(move |app, text| Text::from_iter(app.matches_so_far(&shown, text)))
    .with_tab("another kind of test", move |prompt, by, app| {
        app.step_test_kind(draft.clone(), prompt, by)
    })
}
