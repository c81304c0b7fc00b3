use std::cell::Cell;
use std::sync::Arc;

use proptest::prelude::*;
use serde_json::{Map, Value, json};

use super::*;
use crate::capability::ToolResult;
use crate::edit::{Decision, Editor};
use crate::judge::Judge;
use crate::review::WrapperKind;
use crate::review::testing::{analysis, analysis_of, object, seeded_runner};
use crate::samples::view;
use crate::schema::{FieldPath, Start};

const TIDY: &str = "Studio status:\nOn branch glaze\nnothing to fire, all shelves tidy";
const BUSY: &str = "Studio status:\nOn branch main\nPots not glazed for firing:\n\tvase\n\n\
                    no pots added to the kiln (use \"load\")";

/// A person who names samples, and takes the first offer each time.
struct Teacher {
    declared: ToolAnalysis,
    review: Review,
    samples: Vec<Sample>,
    names: Vec<Option<&'static str>>,
}

impl Teacher {
    fn new(declared: ToolAnalysis, results: impl IntoIterator<Item = ToolResult>) -> Self {
        let sample = |(number, result)| Sample::new(format!("sample {number}"), Arc::new(result));
        let samples: Vec<Sample> = results.into_iter().enumerate().map(sample).collect();
        Self {
            review: Review::new(&declared),
            declared,
            names: vec![None; samples.len()],
            samples,
        }
    }

    fn of_texts(texts: &[&str]) -> Self {
        let tool = analysis_of(json!({"name": "t", "inputSchema": {"type": "object"}}));
        Self::new(tool, texts.iter().copied().map(ToolResult::success_text))
    }

    fn of_data(fields: Value, results: &[Value]) -> Self {
        Self::new(analysis(object(fields)), results.iter().map(structured))
    }

    fn offers(&self, place: usize, outcome: &str) -> Vec<RuleOffer> {
        let named = self.samples.iter().zip(self.names.iter().copied());
        let mut others: Vec<_> = named
            .map(|(sample, named)| NamedSample { sample, named })
            .collect();
        let sample = others.remove(place).sample;
        rule_offers(&self.review, &self.analysis(), sample, outcome, &others)
    }

    fn analysis(&self) -> ToolAnalysis {
        view(&self.review, &self.declared, &self.samples)
    }

    fn decide(&mut self, decision: &Decision) {
        let analysis = self.analysis();
        Editor::new(&mut self.review, &analysis).decide(decision);
    }

    /// Says yes to parsing, and keeps the data.
    fn parsing(mut self) -> Self {
        self.review.kind = WrapperKind::Served;
        if let Some(hint) = self.analysis().parse_hint {
            self.decide(&Decision::Parse(hint.value));
            self.decide(&Decision::keep(&self.analysis(), Start::Parsed.whole()));
        }
        self
    }

    /// Checks every offer on offer against the plan, and gives the summary of the one taken.
    fn name(&mut self, place: usize, outcome: &'static str) -> String {
        let offers = self.offers(place, outcome);
        self.names[place] = Some(outcome);
        for offer in offers.iter().rev() {
            self.review = offer.review.clone();
            for (sample, named) in self.samples.iter().zip(&self.names) {
                let outcome = self.outcome_of(&sample.result);
                assert!(named.is_none_or(|named| named == outcome), "{offer:?}");
            }
        }
        offers[0].summary()
    }

    fn outcome_of(&self, result: &ToolResult) -> String {
        let wrapper = Wrapper::new(&self.review, &self.analysis());
        let run = wrapper.run(&wrapper.input_from(Map::new()), result);
        run.outcome().unwrap_or("the run fails").to_owned()
    }

    fn outcome_of_text(&self, text: &str) -> String {
        self.outcome_of(&ToolResult::success_text(text))
    }
}

fn structured(value: &Value) -> ToolResult {
    ToolResult::try_from(json!({"structuredContent": value})).unwrap()
}

#[test]
fn rows_no_rows_and_a_failure_come_out_the_same_in_any_order() {
    let outcomes = ["rows", "no_rows", "failure"];
    for order in [
        [0, 1, 2],
        [0, 2, 1],
        [1, 0, 2],
        [1, 2, 0],
        [2, 0, 1],
        [2, 1, 0],
    ] {
        let mut teacher =
            Teacher::of_texts(&["[{'pot': 1}]", "[]", "Kiln error: no such shelf"]).parsing();
        for place in order {
            teacher.name(place, outcomes[place]);
        }
        assert_eq!(teacher.outcome_of_text("[{'vase': 2}]"), "rows");
        assert_eq!(teacher.outcome_of_text("[ ]"), "no_rows");
        assert_ne!(teacher.outcome_of_text("Error: too hot"), "rows");
    }
}

#[test]
fn naming_a_sample_neither_parses_nor_takes_the_guess_about_failures() {
    let mut teacher = Teacher::of_texts(&["", "Buy milk and eggs"]);
    teacher.review.kind = WrapperKind::Served;
    teacher.name(0, "empty");
    assert_eq!(teacher.outcome_of_text("Can't wait for Friday"), "ok");
    let text = Start::Text.whole();
    assert!(Judge::new(&teacher.review, &teacher.analysis()).has_open_hint(&text));

    let taught = teacher.review.clone();
    for (decision, expected) in [
        (Decision::Confirm(text.clone()), "failure"),
        (Decision::Reject(text.clone()), "ok"),
    ] {
        teacher.review = taught.clone();
        teacher.decide(&decision);
        assert!(!Judge::new(&teacher.review, &teacher.analysis()).has_open_hint(&text));
        assert_eq!(teacher.outcome_of_text(""), "empty");
        assert_eq!(teacher.outcome_of_text("Error: too hot"), expected);
    }

    let mut teacher = Teacher::of_texts(&["[{'pot': 1}]", "[]"]);
    teacher.name(1, "no_rows");
    assert_eq!(teacher.review.parse, None);
}

#[test]
fn a_sample_with_a_kept_field_of_the_wrong_type_can_only_be_named_a_failure() {
    let results = [json!({"heat": 20}), json!({"heat": "unknown"})];
    let mut teacher = Teacher::of_data(json!({"heat": {"type": "integer"}}), &results);
    teacher.review.kind = WrapperKind::Served;
    assert_eq!(teacher.offers(1, "cold"), []);
    assert_eq!(
        teacher.name(1, "sensor_error"),
        r#"heat is "unknown" → sensor_error"#
    );
    assert_eq!(teacher.outcome_of(&teacher.samples[0].result), "ok");
}

#[test]
fn a_notice_tells_two_reports_apart_whichever_is_named_first() {
    for order in [[0, 1], [1, 0]] {
        let mut teacher = Teacher::of_texts(&[TIDY, BUSY]);
        for place in order {
            teacher.name(place, ["tidy", "busy"][place]);
        }
        let on_main = TIDY.replace("glaze", "main");
        assert_eq!(teacher.outcome_of_text(&on_main), "tidy");
        let other_work = "Studio status:\nOn branch glaze\nDrying:\n\tjug";
        assert_eq!(teacher.outcome_of_text(other_work), "busy");
    }
}

#[test]
fn the_inverse_is_offered_beside_tests_of_the_sample_itself() {
    let mut teacher = Teacher::of_texts(&[TIDY]);
    assert_eq!(
        teacher.name(0, "tidy"),
        "any result that fits no rule → tidy"
    );
    teacher.samples.extend(Teacher::of_texts(&[BUSY]).samples);
    teacher.names.push(None);
    let offered: Vec<String> = teacher
        .offers(1, "busy")
        .iter()
        .map(RuleOffer::summary)
        .collect();
    assert_eq!(
        offered[0],
        r#"text contains "nothing to fire" → tidy, else → busy"#
    );
    let direct = r#"text contains "Pots not glazed" → busy"#;
    assert!(offered.iter().any(|one| one == direct), "{offered:?}");
    assert!(!offered.concat().contains("branch"), "{offered:?}");
}

#[test]
fn an_echo_of_the_arguments_is_no_test() {
    let mut teacher = Teacher::of_texts(&["No pots like blue teapots", "Found a jug and a vase"]);
    let arguments = json!({"query": "blue teapots"}).as_object().cloned();
    teacher.samples[0].arguments = arguments.map(Arc::new);
    assert_eq!(
        teacher.name(0, "none"),
        r#"text starts with "No pots like" → none"#
    );
}

#[test]
fn a_new_rule_leaves_the_outcomes_of_the_rule_before_it() {
    let fields = json!({"success": {"type": "boolean"}, "pots": {"type": "array"}});
    let mut teacher = Teacher::of_data(
        fields,
        &[
            json!({"success": true, "pots": [1]}),
            json!({"success": true, "pots": []}),
        ],
    );
    let confirm = Decision::Confirm(FieldPath::of("success"));
    Editor::new(&mut teacher.review, &teacher.declared).decide(&confirm);
    teacher.names[0] = Some("success");
    assert_eq!(teacher.name(1, "none"), "pots is [] → none");
    let failed = structured(&json!({"success": false, "pots": []}));
    assert_eq!(teacher.outcome_of(&failed), "failure");
}

#[test]
fn numbers_are_told_apart_by_a_round_bound_and_never_by_an_id() {
    let fields = json!({"id": {"type": "integer"}, "heat": {"type": "integer"}});
    let results = [json!({"id": 1, "heat": 20}), json!({"id": 2, "heat": 947})];
    let mut teacher = Teacher::of_data(fields, &results);
    teacher.name(0, "cold");
    assert_eq!(teacher.name(1, "hot"), "heat < 900 → cold, else → hot");
}

#[test]
fn a_new_outcome_is_a_failure_if_its_name_or_its_sample_says_so() {
    let is_failure = |text, outcome| {
        let mut teacher = Teacher::of_texts(&[text, "The kiln is lit and warming up."]);
        teacher.name(0, outcome);
        assert_eq!(teacher.outcome_of(&teacher.samples[1].result), "ok");
        teacher.review.is_failure(outcome)
    };
    assert!(is_failure("The kiln is asleep", "kiln_error"));
    assert!(is_failure("Error: no such shelf", "no_shelf"));
    assert!(!is_failure("No pots found", "not_found"));
    assert!(!is_failure("Error: already lit", "success"));
}

#[test]
fn an_error_of_the_tool_is_named_through_on_error() {
    let mut teacher = Teacher::of_texts(&["x"]);
    teacher.samples[0].result = Arc::new(ToolResult::error_text("Too hot."));
    assert_eq!(
        teacher.name(0, "failure"),
        "any error that the tool reports → failure"
    );
}

fn of_errors(texts: &[&str]) -> Teacher {
    let tool = analysis_of(json!({"name": "t", "inputSchema": {"type": "object"}}));
    Teacher::new(tool, texts.iter().copied().map(ToolResult::error_text))
}

#[test]
fn an_error_with_a_name_of_its_own_is_known_by_its_words() {
    for (error, test) in [
        ("ENOENT: no such file, open '/a'", r#"starts with "ENOENT""#),
        (
            "Ref 'v9' did not resolve to an object",
            r#"contains "did not resolve""#,
        ),
        (
            "Error executing tool get_pot: Pot not found",
            r#"contains "Pot not found""#,
        ),
        (
            "Access denied - /etc not in /srv",
            r#"starts with "Access denied""#,
        ),
    ] {
        let mut teacher = of_errors(&[error]);
        assert_eq!(
            teacher.name(0, "missing"),
            format!("an error that {test} → missing")
        );
        assert_eq!(
            teacher.outcome_of(&ToolResult::error_text("Error: too hot")),
            "error"
        );
        assert_eq!(teacher.outcome_of(&ToolResult::success_text(error)), "ok");
        assert!(teacher.review.is_failure("missing"));
    }
}

#[test]
fn errors_that_open_alike_are_told_apart_in_either_order() {
    let errors = ["Kiln refused: door is open", "Kiln refused: out of gas"];
    for order in [[0, 1], [1, 0]] {
        let mut teacher = of_errors(&errors);
        for place in order {
            teacher.name(place, ["open", "empty"][place]);
        }
        assert_eq!(
            teacher.outcome_of(&ToolResult::error_text("Kiln refused: too hot")),
            "error"
        );
    }
}

#[test]
fn a_case_of_error_can_be_renamed_or_narrowed() {
    let mut teacher = of_errors(&["Kiln refused: door is open"]);
    teacher.name(0, "refused");
    assert_eq!(
        teacher.name(0, "busy"),
        r#"an error that starts with "Kiln refused" → busy"#
    );
    assert_eq!(teacher.review.error_cases.len(), 1);

    let mut later = of_errors(&["Kiln refused: door is open", "Kiln refused: out of gas"]);
    later.review = teacher.review;
    later.names[0] = Some("busy");
    assert_eq!(
        later.name(1, "empty"),
        r#"an error that contains "out of gas" → empty"#
    );
}

#[test]
fn nothing_is_offered_for_a_twin_of_a_sample_that_is_named_otherwise() {
    let mut teacher = Teacher::of_texts(&["Lit.", "Lit."]);
    teacher.name(0, "lit");
    assert_eq!(teacher.offers(1, "cold"), []);
}

/// `Teacher::name` runs the wrapper of every offer on every named sample.
#[test]
fn each_offer_gives_its_sample_the_named_outcome_and_moves_no_named_sample() {
    let text = r#"\[\]|\{"(ok|n|state)": (true|false|0|7|"up"|\[1\])\}|(Error: |No |é✅ |pots |lit|[(\n\t',.3]){0,6}"#;
    let outcomes = prop::collection::vec(prop::sample::select(&["a", "b", "failure"]), 5);
    let cases = (prop::collection::vec(text, 2..5), outcomes, any::<bool>());
    let (taught, asked) = (Cell::new(0), Cell::new(0));
    let check = |(texts, outcomes, parses): (Vec<String>, Vec<&'static str>, bool)| {
        let mut teacher = Teacher::of_texts(&Vec::from_iter(texts.iter().map(String::as_str)));
        if parses {
            teacher = teacher.parsing();
        }
        for (place, outcome) in outcomes.into_iter().enumerate().take(texts.len()) {
            asked.set(asked.get() + 1);
            if !teacher.offers(place, outcome).is_empty() {
                teacher.name(place, outcome);
                taught.set(taught.get() + 1);
            }
        }
        Ok(())
    };
    seeded_runner(150).run(&cases, check).unwrap();
    assert!(
        taught.get() * 4 > asked.get() * 3,
        "{taught:?} of {asked:?}"
    );
}
