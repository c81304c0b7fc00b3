//! For generated schemas, reviews and results: the draft does what the review says.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Map, Value, json};

use super::{Draft, Export, Given, Wrapper, base, check_draft, patch_head, run};
use crate::capability::{Reply, read_one};
use crate::hints::Subject;
use crate::json::{equal, pretty, to_value};
use crate::review::Review;
use crate::schema::FieldPath;

/// Names that raise candidates, clash with private or input names, or need quoting.
const NAMES: [&str; 9] = [
    "success", "error", "status", "data", "query", "_output", "a.b", "x_2", "x",
];

#[derive(Debug, Clone)]
enum Shape {
    /// A schema and the values that it takes.
    Leaf(Value, Vec<Value>),
    Nullable(Box<Shape>),
    Object(Vec<(&'static str, Shape, bool)>),
    Either(Box<Shape>, Box<Shape>),
}

fn object(inner: impl Strategy<Value = Shape> + 'static) -> BoxedStrategy<Shape> {
    let members = prop::collection::btree_map(
        prop::sample::select(&NAMES[..]),
        (inner, any::<bool>()),
        1..5,
    );
    members
        .prop_map(|members| {
            Shape::Object(
                members
                    .into_iter()
                    .map(|(name, (shape, required))| (name, shape, required))
                    .collect(),
            )
        })
        .boxed()
}

fn shape() -> impl Strategy<Value = Shape> {
    let leaves = [
        (json!({"type": "boolean"}), json!([true, false])),
        (json!({"type": "string"}), json!(["", "ok", "other"])),
        (
            json!({"enum": ["ok", "failed", "queued"]}),
            json!(["ok", "failed", "queued"]),
        ),
        (json!({"type": "integer", "default": 7}), json!([0, 1, 5])),
        (json!({"$ref": "#/definitions/list"}), json!([[], [1]])),
        (json!(true), json!([null, {}, "ok", 0, {"x": 1}])),
    ];
    let leaf = prop::sample::select(leaves.to_vec())
        .prop_map(|(schema, values)| Shape::Leaf(schema, values.as_array().unwrap().clone()));
    let inner = leaf
        .prop_recursive(3, 12, 3, |inner| {
            prop_oneof![
                inner
                    .clone()
                    .prop_map(|shape| Shape::Nullable(shape.into())),
                object(inner)
            ]
        })
        .boxed();
    let either = (object(inner.clone()), object(inner.clone()))
        .prop_map(|(a, b)| Shape::Either(a.into(), b.into()));
    prop_oneof![4 => object(inner), 1 => either]
}

impl Shape {
    fn schema(&self) -> Value {
        match self {
            Self::Leaf(schema, _) => schema.clone(),
            Self::Nullable(inner) => json!({"anyOf": [inner.schema(), {"type": "null"}]}),
            Self::Either(a, b) => json!({"anyOf": [a.schema(), b.schema()]}),
            Self::Object(members) => json!({
                "type": "object",
                "properties": members.iter().map(|(name, shape, _)| ((*name).to_owned(), shape.schema())).collect::<Map<_, _>>(),
                "required": members.iter().filter(|member| member.2).map(|member| member.0).collect::<Vec<_>>(),
            }),
        }
    }

    fn paths(&self, at: &FieldPath) -> Vec<FieldPath> {
        match self {
            Self::Leaf(..) => Vec::new(),
            Self::Nullable(inner) => inner.paths(at),
            Self::Either(a, b) => [a.paths(at), b.paths(at)].concat(),
            Self::Object(members) => members
                .iter()
                .flat_map(|(name, shape, _)| {
                    [vec![at.child(name)], shape.paths(&at.child(name))].concat()
                })
                .collect(),
        }
    }

    fn value(&self, dice: &mut impl FnMut(usize) -> usize) -> Value {
        match self {
            Self::Leaf(_, values) => values[dice(values.len())].clone(),
            Self::Nullable(_) if dice(3) == 0 => Value::Null,
            Self::Nullable(inner) => inner.value(dice),
            Self::Either(a, b) => [a, b][dice(2)].value(dice),
            Self::Object(members) => {
                let present: Vec<_> = members
                    .iter()
                    .filter(|(.., required)| *required || dice(4) > 0)
                    .collect();
                Value::Object(
                    present
                        .into_iter()
                        .map(|(name, shape, _)| ((*name).to_owned(), shape.value(dice)))
                        .collect(),
                )
            }
        }
    }
}

fn review(subject: &Subject, paths: &[FieldPath], dice: &mut impl FnMut(usize) -> usize) -> Value {
    let values = json!([true, false, "", "ok", "failed", 0, 5, [], {}]);
    let outcome = |roll: usize| {
        [
            None,
            None,
            Some("ok"),
            Some("error"),
            Some("a"),
            Some("b c"),
        ][roll]
    };
    let mut rules = Vec::new();
    for _ in 0..dice(4) {
        let cases: Vec<_> = (0..dice(4))
            .map(|_| json!({"equals": values[dice(9)], "outcome": outcome(dice(6))}))
            .collect();
        rules.push(json!({"source": paths[dice(paths.len())], "cases": cases, "if_absent": outcome(dice(6)), "otherwise": outcome(dice(6))}));
    }
    let sources = [paths, &[FieldPath::root()]].concat();
    let first_name = dice(NAMES.len());
    let outputs: Vec<_> = (0..dice(5))
        .map(|n| json!({"source": sources[dice(sources.len())], "as": NAMES[(first_name + n) % NAMES.len()]}))
        .collect();
    let unruled = subject
        .candidates
        .iter()
        .map(|candidate| to_value(&candidate.source))
        .filter(|source| rules.iter().all(|rule| rule["source"] != *source));
    let inputs = [
        json!({}),
        json!({"query": {"pin": "fixed"}}),
        json!({"query": {"rename": "limit"}, "limit": "hide"}),
    ];
    json!({
        "version": 1, "capability": "demo.x.t", "rejected": unruled.collect::<Vec<_>>(), "rules": rules, "outputs": outputs,
        "dropped": subject.nested().collect::<Vec<_>>(), "default_outcome": outcome(dice(6)), "on_error": {"outcome": "trouble"}, "inputs": inputs[dice(3)],
    })
}

/// The outcome and output as the manual defines them, with no draft involved.
fn stated(review: &Review, result: &Value, is_error: bool) -> (String, Value) {
    let kept = review.outputs.iter().flatten().filter_map(|output| {
        Some((
            output.name().to_owned(),
            output.source.find(result)?.clone(),
        ))
    });
    let routed = review.rules.iter().find_map(|rule| {
        match rule.source.find(result).filter(|value| !value.is_null()) {
            None => rule.if_absent.clone(),
            Some(value) => rule
                .cases
                .iter()
                .find(|case| equal(&case.equals, value))
                .map_or(rule.otherwise.clone(), |case| case.outcome.clone()),
        }
    });
    let outcome = if is_error {
        Some("trouble".to_owned())
    } else {
        routed.or(review.default_outcome.clone())
    };
    (
        outcome.unwrap_or("ok".to_owned()),
        Value::Object(kept.collect()),
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_patched_scaffold_is_a_valid_draft_that_does_what_the_review_states(shape in shape(), rolls in prop::collection::vec(any::<Index>(), 300)) {
        let mut rolls = rolls.iter().cycle();
        let mut dice = |sides: usize| rolls.next().unwrap().index(sides);
        let mut schema = shape.schema();
        schema["definitions"] = json!({"list": {"type": "array"}});
        let input_schema = json!({"type": "object", "properties": {"query": {"type": "string"}, "limit": {}}});
        let subject = Subject::new(read_one(json!({"name": "t", "inputSchema": input_schema, "outputSchema": schema})).unwrap(), &[].into()).unwrap();
        let mut review = Review::from_json(review(&subject, &shape.paths(&FieldPath::root()), &mut dice)).unwrap();
        review.adopt(&subject.capability);
        let export = Export::new(&review, &subject).unwrap();

        let mut patched = json!({
            "name": "demo_x_t", "input_schema": input_schema, "state_schema": {}, "output_schema": {}, "outcomes": ["ok"], "output": [], "start": "call",
            "steps": {"call": {"use": "demo.x.t", "input": [], "output": []}, "tool_error": {"use": "wf.std.runtime_error"}},
            "routes": {"call": {"ok": "__end__", "error": "tool_error"}, "tool_error": {"ok": "__end__"}},
        });
        json_patch::patch(&mut patched, &serde_json::from_value::<json_patch::Patch>(export.patch()).unwrap()).unwrap();
        prop_assert_eq!(&patched, &export.draft().unwrap());
        let draft = Draft::from_json(patched).unwrap();
        prop_assert_eq!(check_draft(&draft, &subject.capability), Ok(()));
        let preview = pretty(&to_value(patch_head(export.wrapper(), &base(&subject.capability), 8)), 40);
        prop_assert!(preview.lines().take(8).eq(pretty(&export.patch(), 40).lines().take(8)));

        let mut updated = Wrapper::new(&Review::new(&subject.capability), &subject);
updated.update(&review, &subject);
updated.update(&review, &subject);
prop_assert_eq!(&updated.draft, &draft);

let given = Given::Input(json!({"query": "q", "limit": "l", "_output": {"leak": 1}, "data": "leak"}));
        for _ in 0..6 {
            let (result, is_error) = (shape.value(&mut dice), dice(5) == 0);
            let reply = Reply::Mcp { content: Vec::new(), structured: Some(result), is_error };
            let expected = subject.capability.hand_over(&subject.outputs, &reply).map(|(_, handed)| stated(&review, &handed, is_error));
            let ran = run(&draft, &subject, &given, &reply);
            prop_assert_eq!(ran.result, expected);
            let arguments = match review.exposed("query") {
                None => json!({"query": "fixed", "limit": "l"}),
                Some("limit") => json!({"query": "l"}),
                Some(_) => json!({"query": "q", "limit": "l", "_output": {"leak": 1}, "data": "leak"}),
            };
            prop_assert_eq!(ran.arguments, Some(arguments));
        }
    }
}
