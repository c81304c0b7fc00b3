//! Walks a schema and builds the example, trying the branches of unions until the goals are met.

use indexmap::IndexSet;
use serde_json::{Map, Value};

use super::goals::{ExamplePlace, FieldGoal};
use super::schema_set::SchemaSet;
use super::{Fill, scalar};
use crate::json::text_at;
use crate::schema::JsonType;
use crate::schema::reference::follow;

/// Optional members and items are filled in above this depth, besides those that a goal names.
const OPTIONAL_DEPTH: usize = 2;
const MAX_DEPTH: usize = 48;
/// No further branch is opened once this many schemas apply to one value.
const MAX_SCHEMAS: usize = 48;
/// How many branches and nested values are tried. It stops schemas that require an endless or huge tree.
const BUDGET: usize = 5_000;
const MAX_ITEMS: u64 = 100;
/// How many different scalars are tried for one that meets the goals.
const SCALAR_VARIANTS: usize = 8;

/// The type that a value gets is the first of these that its schema allows.
const PREFERRED_TYPES: [JsonType; 6] = [
    JsonType::String,
    JsonType::Object,
    JsonType::Array,
    JsonType::Number,
    JsonType::Integer,
    JsonType::Boolean,
];

/// A value made for one place.
pub struct Attempt {
    pub value: Value,
    /// The goals that it leaves unmet, plus the places in it where generating was given up.
    pub faults: usize,
}

impl Attempt {
    fn at(place: &ExamplePlace, value: Value) -> Self {
        Self {
            faults: place.unmet_goals(Some(&value)),
            value,
        }
    }

    /// Counts as worse than any value that was really made.
    fn given_up(place: &ExamplePlace) -> Self {
        Self {
            value: Value::Null,
            faults: place.goals.len() + 1,
        }
    }

    /// Fewer faults are better. Between equals, a real value shows more than a null does.
    fn is_better_than(&self, other: &Self) -> bool {
        if self.faults == other.faults {
            return other.value.is_null() && !self.value.is_null();
        }
        self.faults < other.faults
    }

    fn is_ideal(&self) -> bool {
        self.faults == 0 && !self.value.is_null()
    }
}

pub fn generate(root: &Value, fill: Fill, goals: &[FieldGoal]) -> Attempt {
    let mut generator = ExampleGenerator {
        root,
        fill,
        budget: BUDGET,
    };
    generator.value(vec![root], &ExamplePlace::root(goals))
}

struct ExampleGenerator<'a> {
    root: &'a Value,
    fill: Fill,
    budget: usize,
}

impl<'a> ExampleGenerator<'a> {
    /// A value that fits all of `schemas`.
    fn value(&mut self, schemas: Vec<&'a Value>, place: &ExamplePlace) -> Attempt {
        self.value_within(SchemaSet::default(), schemas, place)
    }

    /// A value that fits both the schemas gathered so far and the `further` ones.
    fn value_within(
        &mut self,
        mut schemas: SchemaSet<'a>,
        further: Vec<&'a Value>,
        place: &ExamplePlace,
    ) -> Attempt {
        // Top-level members cost nothing and are always made, however wide the result is.
        let is_nested = place.depth > 1;
        let is_branch = schemas.count() > 0;
        if is_nested || is_branch {
            self.budget = self.budget.saturating_sub(1);
        }
        let is_too_deep = place.depth > MAX_DEPTH || schemas.count() > MAX_SCHEMAS;
        if is_too_deep || (is_nested && self.budget == 0) {
            return Attempt::given_up(place);
        }
        schemas.gather(self.root, further);
        match schemas.take_union() {
            Some(branches) => self.best_branch(&schemas, branches, place),
            None => self.settled_value(&schemas, place),
        }
    }

    fn best_branch(
        &mut self,
        schemas: &SchemaSet<'a>,
        branches: &'a [Value],
        place: &ExamplePlace,
    ) -> Attempt {
        let mut best: Option<Attempt> = None;
        for branch in branches {
            let attempt = self.value_within(schemas.clone(), vec![branch], place);
            if attempt.is_ideal() {
                return attempt;
            }
            if best
                .as_ref()
                .is_none_or(|best| attempt.is_better_than(best))
            {
                best = Some(attempt);
            }
            if self.budget == 0 {
                break;
            }
        }
        best.unwrap_or_else(|| Attempt::at(place, Value::Null))
    }

    /// A value for schemas in which a branch of every union has been chosen.
    fn settled_value(&mut self, schemas: &SchemaSet<'a>, place: &ExamplePlace) -> Attempt {
        if let Some(value) = ready_value(schemas, place) {
            return Attempt::at(place, value);
        }
        let attempt = match schemas.listed_values() {
            Some(listed) => {
                let allowed = listed.iter().find(|value| schemas.allows(value));
                Attempt::at(place, allowed.cloned().unwrap_or_default())
            }
            None => self.invent(schemas, place),
        };
        if schemas.allows(&Value::Null) && place.unmet_goals(None) < attempt.faults {
            return Attempt::at(place, Value::Null);
        }
        attempt
    }

    fn invent(&mut self, schemas: &SchemaSet<'a>, place: &ExamplePlace) -> Attempt {
        match choose_type(schemas, place) {
            JsonType::Object => self.object(schemas, place),
            JsonType::Array => self.array(schemas, place),
            kind => {
                let variant = |number| scalar::make(kind, schemas, place.name, number);
                let satisfying = (0..SCALAR_VARIANTS)
                    .map(variant)
                    .find(|value| place.is_satisfied_by(value));
                Attempt::at(place, satisfying.unwrap_or_else(|| variant(0)))
            }
        }
    }

    fn object(&mut self, schemas: &SchemaSet<'a>, place: &ExamplePlace) -> Attempt {
        let required = schemas.required();
        let mut names = IndexSet::new();
        names.extend(schemas.properties().flat_map(Map::keys).map(String::as_str));
        if !schemas.is_closed() {
            names.extend(place.members_with_goals());
        }
        names.extend(required.iter().copied());

        let mut object = Map::new();
        let mut places_given_up = 0;
        for name in names {
            let inner = place.member(name);
            let member = if required.contains(name) {
                Some(self.value(schemas.member_schemas(name), &inner))
            } else if self.fills_optional(place) || !inner.goals.is_empty() {
                self.optional_member(schemas.member_schemas(name), &inner)
            } else {
                None
            };
            if let Some(member) = member {
                // The member's unmet goals are counted again with the whole object, so only its
                // other faults are carried up.
                let unmet = inner.unmet_goals(Some(&member.value));
                places_given_up += member.faults.saturating_sub(unmet);
                object.insert(name.to_owned(), member.value);
            }
        }
        if object.is_empty() && place.wants_content() && !schemas.is_closed() {
            object.insert("example".to_owned(), "example".into());
        }
        let mut attempt = Attempt::at(place, object.into());
        attempt.faults += places_given_up;
        attempt
    }

    /// Gives `None` where the member is better left out.
    fn optional_member(
        &mut self,
        schemas: Vec<&'a Value>,
        place: &ExamplePlace,
    ) -> Option<Attempt> {
        if schemas.iter().any(|schema| self.accepts_nothing(schema)) {
            return None;
        }
        let attempt = self.value(schemas, place);
        (attempt.faults <= place.unmet_goals(None)).then_some(attempt)
    }

    fn array(&mut self, schemas: &SchemaSet<'a>, place: &ExamplePlace) -> Attempt {
        let bound = |keyword| {
            let count = schemas.values_of(keyword).find_map(Value::as_u64)?;
            Some(count.min(MAX_ITEMS) as usize)
        };
        let fewest = bound("minItems").unwrap_or(0);
        let most = bound("maxItems").unwrap_or(usize::MAX);
        let shows_an_item = place.wants_content() || self.fills_optional(place);
        let length = fewest.max(usize::from(shows_an_item)).min(most);
        // Items count as deep enough to get nothing optional. No goal's path reaches into a list.
        let item_place = ExamplePlace {
            name: place.name,
            depth: place.depth + OPTIONAL_DEPTH,
            goals: Vec::new(),
        };
        let mut items = Vec::new();
        for index in 0..length {
            let item = self.value(schemas.item_schemas(index), &item_place);
            if index < fewest || item.faults == 0 {
                items.push(item.value);
            }
        }
        Attempt::at(place, items.into())
    }

    fn fills_optional(&self, place: &ExamplePlace) -> bool {
        self.fill == Fill::Optional && place.depth < OPTIONAL_DEPTH
    }

    fn accepts_nothing(&self, schema: &Value) -> bool {
        let is_lost = |reference| follow(self.root, reference).is_none();
        schema == false || text_at(schema, "$ref").is_some_and(is_lost)
    }
}

/// A value that a goal or the schema itself names, if one of them fits and meets the goals.
fn ready_value(schemas: &SchemaSet, place: &ExamplePlace) -> Option<Value> {
    // The goals are asked first, since the schema may have to search a long list for each value.
    place
        .wanted_values()
        .chain(schemas.suggested_values())
        .chain(schemas.listed_values().unwrap_or_default())
        .find(|value| !value.is_null() && place.is_satisfied_by(value) && schemas.allows(value))
        .cloned()
}

/// Many schemas leave `type` out, so the other keywords and the goals get the first say.
fn choose_type(schemas: &SchemaSet, place: &ExamplePlace) -> JsonType {
    let types = schemas.types();
    let needs_members = place.depth == 0
        || place.members_with_goals().next().is_some()
        || schemas.has("properties")
        || schemas.has("required");
    if needs_members && types.has(JsonType::Object) {
        return JsonType::Object;
    }
    if schemas.has("items") && types.has(JsonType::Array) {
        return JsonType::Array;
    }
    let preferred = PREFERRED_TYPES.into_iter().find(|kind| types.has(*kind));
    preferred.unwrap_or(JsonType::Null)
}
