use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;
use crate::capability::ToolResult;
use crate::edit::{Decision, Editor};
use crate::plan::{Finish, Plan};
use crate::review::testing::{object, subject, subject_of};
use crate::samples::{SampleKind, view, view_as_if_parsed};

const TIDY: &str = "Studio status:\nOn branch glaze\nnothing to fire, all shelves tidy";
const BUSY: &str = "Studio status:\nOn branch main\nPots not glazed for firing:\n\tvase\n\n\
                    no pots added to the kiln (use \"load\")";

/// A person who names samples, and takes the first lesson each time.
struct Teacher {
    declared: Subject,
    review: Review,
    samples: Vec<Sample>,
    names: Vec<Option<&'static str>>,
}

impl Teacher {
    fn new(declared: Subject, results: impl IntoIterator<Item = ToolResult>) -> Self {
        let sample = |(number, result)| Sample {
            name: format!("sample {number}"),
            kind: SampleKind::Supplied,
            arguments: None,
            result: Arc::new(result),
        };
        let samples: Vec<Sample> = results.into_iter().enumerate().map(sample).collect();
        Self {
            review: Review::new(&declared.capability),
            declared,
            names: vec![None; samples.len()],
            samples,
        }
    }

    fn of_texts(texts: &[&str]) -> Self {
        let tool = subject_of(json!({"name": "t", "inputSchema": {"type": "object"}}));
        Self::new(tool, texts.iter().copied().map(ToolResult::success_text))
    }

    fn of_data(fields: Value, results: &[Value]) -> Self {
        Self::new(subject(object(fields)), results.iter().map(structured))
    }

    fn lessons(&self, place: usize, outcome: &str) -> Vec<Lesson> {
        let results: Vec<&ToolResult> = self.samples.iter().map(|sample| &*sample.result).collect();
        let subject = view_as_if_parsed(&self.review, &self.declared, &results, &[]);
        let named = self.samples.iter().zip(self.names.iter().copied());
        let mut others: Vec<_> = named
            .map(|(sample, named)| NamedSample { sample, named })
            .collect();
        let sample = others.remove(place).sample;
        self.review.lessons(&subject, sample, outcome, &others)
    }

    /// Checks every lesson on offer against the plan, and gives the summary of the one taken.
    fn name(&mut self, place: usize, outcome: &'static str) -> String {
        let lessons = self.lessons(place, outcome);
        self.names[place] = Some(outcome);
        for lesson in lessons.iter().rev() {
            self.review = lesson.review.clone();
            for (sample, named) in self.samples.iter().zip(&self.names) {
                let ending = self.outcome_of(&sample.result);
                assert!(named.is_none_or(|named| named == ending), "{lesson:?}");
            }
        }
        lessons[0].summary()
    }

    fn outcome_of(&self, result: &ToolResult) -> String {
        let subject = view(&self.review, &self.declared, &self.samples);
        match Plan::new(&self.review, &subject).evaluate(result).finish {
            Finish::Outcome(outcome) => outcome,
            Finish::Failure(message) => panic!("{message}"),
        }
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
        let mut teacher = Teacher::of_texts(&["[{'pot': 1}]", "[]", "Kiln error: no such shelf"]);
        for place in order {
            teacher.name(place, outcomes[place]);
        }
        assert_eq!(teacher.outcome_of_text("[{'vase': 2}]"), "rows");
        assert_eq!(teacher.outcome_of_text("[ ]"), "no_rows");
        assert_eq!(teacher.outcome_of_text("Error: too hot"), "failure");
    }
}

#[test]
fn text_that_does_not_parse_is_not_taken_for_data_unless_a_sample_shows_that_it_is_fine() {
    let mut teacher = Teacher::of_texts(&["[{'pot': 1}]", "[]"]);
    teacher.name(0, "rows");
    teacher.name(1, "no_rows");
    assert_eq!(teacher.outcome_of_text("The kiln is cooling"), "failure");

    let mut teacher = Teacher::of_texts(&["[{'pot': 1}]", "[{'pot': 2}]", "[]", "Only a vase"]);
    teacher.name(0, "rows");
    teacher.name(3, "rows");
    teacher.name(2, "no_rows");
    assert_eq!(teacher.outcome_of_text("Only a jug"), "rows");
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
fn the_inverse_is_offered_beside_signs_of_the_sample_itself() {
    let mut teacher = Teacher::of_texts(&[TIDY]);
    assert_eq!(teacher.name(0, "tidy"), "the default → tidy");
    teacher.samples.extend(Teacher::of_texts(&[BUSY]).samples);
    teacher.names.push(None);
    let offered: Vec<String> = teacher
        .lessons(1, "busy")
        .iter()
        .map(Lesson::summary)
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
fn an_echo_of_the_arguments_is_no_sign() {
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
    let tool = subject_of(json!({"name": "t", "inputSchema": {"type": "object"}}));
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
    assert_eq!(teacher.lessons(1, "cold"), []);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// `Teacher::name` holds every lesson against the plan.
    #[test]
    fn no_lesson_moves_a_named_sample(
        texts in prop::collection::vec(
            r#"\[\]|\{"(ok|n|state)": (true|false|0|7|"up")\}|(Error: |No |é✅ |pots |lit|[(\n\t',.3]){0,6}"#,
            2..5,
        ),
        outcomes in prop::collection::vec(prop::sample::select(&["a", "b", "failure"]), 5),
    ) {
        let mut teacher = Teacher::of_texts(&Vec::from_iter(texts.iter().map(String::as_str)));
        for (place, outcome) in outcomes.into_iter().enumerate().take(texts.len()) {
            if !teacher.lessons(place, outcome).is_empty() {
                teacher.name(place, outcome);
            }
        }
    }
}
