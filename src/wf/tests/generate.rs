//! Generated schemas, results that fit them, and reviews of them.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Map, Value, json};

use crate::hints::ToolAnalysis;
use crate::json::to_value;
use crate::schema::{FieldPath, JsonType, Start, Types};

/// Names that raise candidates, clash with private or input names, or need quoting.
const NAMES: [&str; 9] = [
    "success", "error", "status", "data", "query", "_output", "a.b", "x_2", "x",
];

/// A fixed run of choices, so that proptest can shrink a failing case.
#[derive(Debug, Clone)]
pub struct Dice {
    rolls: Vec<Index>,
    next: usize,
}

impl Dice {
    pub fn strategy() -> impl Strategy<Value = Self> {
        prop::collection::vec(any::<Index>(), 300).prop_map(|rolls| Self { rolls, next: 0 })
    }

    pub fn roll(&mut self, sides: usize) -> usize {
        self.next += 1;
        self.rolls[self.next % self.rolls.len()].index(sides)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.roll(choices.len())].clone()
    }
}

#[derive(Debug, Clone)]
pub enum Shape {
    Leaf { schema: Value, values: Vec<Value> },
    Nullable(Box<Shape>),
    Object(Vec<ShapedMember>),
    Either(Box<Shape>, Box<Shape>),
}

#[derive(Debug, Clone)]
pub struct ShapedMember {
    name: &'static str,
    shape: Shape,
    required: bool,
}

fn leaves() -> Vec<Shape> {
    let leaf = |schema, values: Value| Shape::Leaf {
        schema,
        values: values.as_array().unwrap().clone(),
    };
    vec![
        leaf(json!({"type": "boolean"}), json!([true, false])),
        leaf(json!({"type": "string"}), json!(["", "ok", "other"])),
        leaf(
            json!({"enum": ["ok", "failed", "queued"]}),
            json!(["ok", "failed", "queued"]),
        ),
        leaf(json!({"type": "integer", "default": 7}), json!([0, 1, 5])),
        leaf(json!({"type": "number"}), json!([-1, 0.5, 5, 5.0, 1e3])),
        leaf(json!({"$ref": "#/definitions/list"}), json!([[], [1]])),
        leaf(json!(true), json!([null, {}, "ok", 0, {"x": 1}])),
    ]
}

fn object(inner: impl Strategy<Value = Shape> + 'static) -> BoxedStrategy<Shape> {
    let member = |(name, (shape, required))| ShapedMember {
        name,
        shape,
        required,
    };
    prop::collection::btree_map(select(&NAMES[..]), (inner, any::<bool>()), 1..5)
        .prop_map(move |members| Shape::Object(members.into_iter().map(member).collect()))
        .boxed()
}

impl Shape {
    /// An object, or a union of two.
    pub fn strategy() -> impl Strategy<Value = Self> {
        let nested = |inner: BoxedStrategy<Self>| {
            let nullable = inner.clone().prop_map(|shape| Self::Nullable(shape.into()));
            prop_oneof![nullable, object(inner)]
        };
        let inner = select(leaves()).prop_recursive(3, 12, 3, nested).boxed();
        let either = (object(inner.clone()), object(inner.clone()))
            .prop_map(|(left, right)| Self::Either(left.into(), right.into()));
        prop_oneof![4 => object(inner), 1 => either]
    }

    pub fn document(&self) -> Value {
        let mut schema = self.schema();
        schema["definitions"] = json!({"list": {"type": "array"}});
        schema
    }

    fn schema(&self) -> Value {
        match self {
            Self::Leaf { schema, .. } => schema.clone(),
            Self::Nullable(inner) => json!({"anyOf": [inner.schema(), {"type": "null"}]}),
            Self::Either(left, right) => json!({"anyOf": [left.schema(), right.schema()]}),
            Self::Object(members) => {
                let property =
                    |member: &ShapedMember| (member.name.to_owned(), member.shape.schema());
                let properties: Map<String, Value> = members.iter().map(property).collect();
                let required = members.iter().filter(|member| member.required);
                let required: Vec<&str> = required.map(|member| member.name).collect();
                json!({"type": "object", "properties": properties, "required": required})
            }
        }
    }

    fn paths(&self, at: &FieldPath) -> Vec<FieldPath> {
        match self {
            Self::Leaf { .. } => Vec::new(),
            Self::Nullable(inner) => inner.paths(at),
            Self::Either(left, right) => [left.paths(at), right.paths(at)].concat(),
            Self::Object(members) => {
                let mut paths = Vec::new();
                for member in members {
                    paths.push(at.child(member.name));
                    paths.extend(member.shape.paths(&at.child(member.name)));
                }
                paths
            }
        }
    }

    pub fn value(&self, dice: &mut Dice) -> Value {
        match self {
            Self::Leaf { values, .. } => dice.pick(values),
            Self::Nullable(_) if dice.roll(3) == 0 => Value::Null,
            Self::Nullable(inner) => inner.value(dice),
            Self::Either(left, right) => dice.pick(&[left, right]).value(dice),
            Self::Object(members) => {
                let mut object = Map::new();
                for member in members {
                    if member.required || dice.roll(4) > 0 {
                        object.insert(member.name.to_owned(), member.shape.value(dice));
                    }
                }
                object.into()
            }
        }
    }
}

fn outcome(dice: &mut Dice) -> Option<&'static str> {
    dice.pick(&[
        None,
        None,
        Some("ok"),
        Some("error"),
        Some("a"),
        Some("b c"),
    ])
}

/// wf compares only what the schema promises to be a number or null.
fn case(types: Types, dice: &mut Dice) -> Value {
    let is_a_number = Types::from(JsonType::Number).includes(types.without_null());
    if is_a_number && dice.roll(4) > 0 {
        let bound = dice.pick(&[json!(0), json!(0.5), json!(1), json!(5), json!(7)]);
        let comparison = dice.pick(&["lt", "le", "gt", "ge"]);
        return json!({comparison: bound, "outcome": outcome(dice)});
    }
    let values = json!([true, false, "", "ok", "failed", "ok\nok", 0, 5, [], {}]);
    json!({"equals": dice.pick(values.as_array().unwrap()), "outcome": outcome(dice)})
}

fn rule(analysis: &ToolAnalysis, paths: &[FieldPath], dice: &mut Dice) -> Value {
    let source = dice.pick(paths);
    let types = analysis.types_at(&source);
    let cases: Vec<Value> = (0..dice.roll(4)).map(|_| case(types, dice)).collect();
    json!({"source": source, "cases": cases, "if_absent": outcome(dice), "otherwise": outcome(dice)})
}

/// Content blocks, among which there may be no text, or only an empty one.
pub fn blocks(dice: &mut Dice) -> Vec<Value> {
    let text = |text| json!({"type": "text", "text": text});
    let image = json!({"type": "image", "data": "", "mimeType": "image/png"});
    let choices = [text("ok"), text("ok"), text(""), text("failed"), image];
    (0..dice.roll(3)).map(|_| dice.pick(&choices)).collect()
}

/// A review file, with nothing left open, that routes on the text of a tool without a schema or keeps it.
pub fn text_review_file(analysis: &ToolAnalysis, dice: &mut Dice) -> Value {
    let text = [Start::Text.whole()];
    let rules: Vec<Value> = (0..dice.roll(3))
        .map(|_| rule(analysis, &text, dice))
        .collect();
    let names = ["text", "_said", "query"].into_iter().skip(dice.roll(3));
    let outputs: Vec<Value> = names
        .take(dice.roll(3))
        .map(|name| json!({"source": "text", "as": name}))
        .collect();
    json!({
        "version": 2,
        "capability": "demo.x.t",
        "rules": rules,
        "default_outcome": outcome(dice),
        "outputs": outputs,
        "dropped": ["output.content"],
        "on_error": {"outcome": "trouble"},
    })
}

/// A review file with nothing left open.
pub fn review_file(analysis: &ToolAnalysis, shape: &Shape, dice: &mut Dice) -> Value {
    let mut paths = shape.paths(&FieldPath::root());
    let rules: Vec<Value> = (0..dice.roll(4))
        .map(|_| rule(analysis, &paths, dice))
        .collect();
    let candidates = analysis
        .candidates
        .iter()
        .map(|candidate| to_value(&candidate.source));
    let rejected: Vec<Value> = candidates
        .filter(|source| rules.iter().all(|rule| rule["source"] != *source))
        .collect();

    paths.push(FieldPath::root());
    let names = NAMES
        .iter()
        .cycle()
        .skip(dice.roll(NAMES.len()))
        .take(dice.roll(5));
    let outputs: Vec<Value> = names
        .map(|name| json!({"source": dice.pick(&paths), "as": name}))
        .collect();
    let inputs = dice.pick(&[
        json!({}),
        json!({"query": {"pin": "fixed"}}),
        json!({"query": {"rename": "limit"}, "limit": "hide"}),
    ]);
    json!({
        "version": 2,
        "capability": "demo.x.t",
        "rules": rules,
        "rejected": rejected,
        "default_outcome": outcome(dice),
        "outputs": outputs,
        "dropped": analysis.nested().collect::<Vec<_>>(),
        "on_error": {"outcome": "trouble"},
        "inputs": inputs,
    })
}
