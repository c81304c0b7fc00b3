//! For generated schemas, reviews and results: the draft, the plan and the manual all agree.

mod drift;
mod generate;
mod oracle;

use generate::{Dice, Shape, blocks, review_file, text_review_file};
use oracle::{stated, stated_arguments, stated_for_text};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::{Cause, Draft, Export, check_draft, simulate};
use crate::capability::{ResultBody, ToolResult};
use crate::hints::ToolAnalysis;
use crate::plan::{Given, Plan};
use crate::review::Review;
use crate::review::testing::analysis_of;

const RESULTS_FOR_EACH_REVIEW: usize = 6;

struct Scenario {
    analysis: ToolAnalysis,
    file: Value,
    review: Review,
    export: Export,
}

impl Scenario {
    fn new(shape: &Shape, dice: &mut Dice) -> Self {
        let input_schema =
            json!({"type": "object", "properties": {"query": {"type": "string"}, "limit": {}}});
        let analysis = analysis_of(
            json!({"name": "t", "inputSchema": input_schema, "outputSchema": shape.document()}),
        );
        let file = review_file(&analysis, shape, dice);
        Self::reviewed(analysis, file)
    }

    /// For a tool that has no output schema.
    fn of_text(dice: &mut Dice) -> Self {
        let analysis = analysis_of(json!({"name": "t", "inputSchema": {"type": "object"}}));
        let file = text_review_file(&analysis, dice);
        Self::reviewed(analysis, file)
    }

    fn reviewed(analysis: ToolAnalysis, file: Value) -> Self {
        let mut review = crate::review::testing::read(file.clone());
        review.adopt(&analysis.capability);
        let export = crate::wrapper::export(&review, &analysis).unwrap();
        Self {
            analysis,
            file,
            review,
            export,
        }
    }

    /// What wf has after the exported patch is applied to its scaffold.
    fn patched_scaffold(&self) -> Value {
        let mut draft = json!({
            "name": "demo_x_t",
            "input_schema": self.analysis.capability.input_schema,
            "state_schema": {},
            "output_schema": {},
            "outcomes": ["ok"],
            "output": [],
            "start": "call",
            "steps": {
                "call": {"use": "demo.x.t", "input": [], "output": []},
                "tool_error": {"use": "wf.std.runtime_error"},
            },
            "routes": {"call": {"ok": "__end__", "error": "tool_error"}, "tool_error": {"ok": "__end__"}},
        });
        let patch: json_patch::Patch = serde_json::from_value(self.export.patch()).unwrap();
        json_patch::patch(&mut draft, &patch).unwrap();
        draft
    }
}

/// Whether the result leaves out a top-level field that takes neither a default nor null.
fn is_beyond_wf(schema: &Value, result: &Value) -> bool {
    let mut fields = schema["properties"].as_object().into_iter().flatten();
    fields.any(|(name, field)| {
        let can_be_filled = field == true || field.get("default").or(field.get("anyOf")).is_some();
        result.get(name).is_none() && !can_be_filled
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn simulating_the_lowered_draft_equals_evaluating_the_plan(
        shape in Shape::strategy(),
        mut dice in Dice::strategy(),
    ) {
        let scenario = Scenario::new(&shape, &mut dice);
        let draft = Draft::from_json(scenario.patched_scaffold()).unwrap();
        let plan = Plan::new(&scenario.review, &scenario.analysis);
        // The last two are named like state fields, which wf overlays with the input.
        let input = json!({"query": "q", "limit": "l", "_output": {"leak": 1}, "data": "leak"});
        let arguments = stated_arguments(&scenario.file, &input);
        prop_assert_eq!(&Value::from(plan.inputs.call_for(input.as_object().unwrap()).unwrap().arguments), &arguments);

        for _ in 0..RESULTS_FOR_EACH_REVIEW {
            let result = shape.value(&mut dice);
            let is_error = dice.roll(5) == 0;
            let sent = ToolResult::from(ResultBody::Mcp { content: Vec::new(), structured: Some(result.clone()), is_error });
            let simulated = simulate(&draft, &scenario.analysis, &Given::Input(input.clone()), &sent);
            prop_assert_eq!(simulated.arguments.as_ref(), Some(&arguments));
            if is_beyond_wf(&shape.document(), &result) {
                prop_assert_eq!(simulated.result.unwrap_err().cause, Cause::WfLimit);
                continue;
            }
            let answer = simulated.result.unwrap();
            let evaluated = plan.evaluate(&sent).answer;
            prop_assert_eq!(&evaluated.outcome, &answer.outcome);
            prop_assert_eq!(&Value::from(evaluated.output), &answer.output);
            prop_assert_eq!(
                json!({"outcome": answer.outcome, "output": answer.output}),
                stated(&scenario.file, &shape.document(), &result, is_error)
            );
        }
    }

    #[test]
    fn the_same_holds_for_the_text(mut dice in Dice::strategy()) {
        let scenario = Scenario::of_text(&mut dice);
        let draft = Draft::from_json(scenario.patched_scaffold()).unwrap();
        prop_assert_eq!(check_draft(&draft, &scenario.analysis.capability), Ok(()));
        let plan = Plan::new(&scenario.review, &scenario.analysis);
        let input = Given::Input(json!({"_said": {"text": "leak"}, "text": "leak", "query": "q"}));

        for _ in 0..RESULTS_FOR_EACH_REVIEW {
            let (content, is_error) = (blocks(&mut dice), dice.roll(5) == 0);
            let expected = stated_for_text(&scenario.file, &content, is_error);
            let result = ToolResult::from(ResultBody::Mcp { content, structured: None, is_error });
            let answer = simulate(&draft, &scenario.analysis, &input, &result).result.unwrap();
            let evaluated = plan.evaluate(&result).answer;
            prop_assert_eq!(&evaluated.outcome, &answer.outcome);
            prop_assert_eq!(&Value::from(evaluated.output), &answer.output);
            prop_assert_eq!(json!({"outcome": answer.outcome, "output": answer.output}), expected);
        }
    }

    #[test]
    fn the_patch_the_whole_draft_and_what_the_screen_shows_are_one_valid_draft(
        shape in Shape::strategy(),
        mut dice in Dice::strategy(),
    ) {
        let scenario = Scenario::new(&shape, &mut dice);
        let Scenario { analysis, export, .. } = &scenario;
        let patched = scenario.patched_scaffold();
        prop_assert_eq!(&patched, &export.draft().unwrap());
        let draft = Draft::from_json(patched).unwrap();
        prop_assert_eq!(check_draft(&draft, &analysis.capability), Ok(()));
    }
}
