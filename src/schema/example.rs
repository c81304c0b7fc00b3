//! Makes a small value that fits a schema, with chosen fields set as asked.

use serde_json::{Map, Value};

use super::keywords::{branches, follow, listed_values, required};
use super::path::FieldPath;
use super::scalar;
use super::types::{JsonType, Types};
use crate::json::{equal, text_at};

/// Optional members are filled in down to this depth, besides those that a wish names.
const OPTIONAL_DEPTH: usize = 2;
const MAX_DEPTH: usize = 48;
/// Values made below the top level. It stops schemas that require an endless or huge tree.
const FUEL: usize = 5_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fill {
    Required,
    Optional,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Want {
    Value(Value),
    /// Anything but null and these.
    OtherThan(Vec<Value>),
    /// Null or absent.
    Missing,
}

/// What one field should be: the first of these that the schema allows.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Wish {
    pub path: FieldPath,
    pub wants: Vec<Want>,
}

/// An object for the schema, and whether it grants every wish.
pub fn example(schema: &Value, fill: Fill, wishes: &[Wish]) -> (Value, bool) {
    let mut maker = Maker {
        root: schema,
        fill,
        fuel: FUEL,
    };
    let spot = Spot {
        name: "result",
        depth: 0,
        wishes: wishes.iter().collect(),
    };
    let made = maker.make(vec![schema], &spot);
    (made.value, made.misses == 0)
}

struct Maker<'a> {
    root: &'a Value,
    fill: Fill,
    fuel: usize,
}

/// A place in the value being made, with the wishes for it and for what lies inside it.
struct Spot<'w> {
    name: &'w str,
    depth: usize,
    wishes: Vec<&'w Wish>,
}

struct Made {
    value: Value,
    misses: usize,
}

impl<'w> Spot<'w> {
    fn inner(&self, name: &'w str) -> Self {
        let leads_there = |wish: &&Wish| {
            wish.path
                .names()
                .get(self.depth)
                .is_some_and(|next| next == name)
        };
        Self {
            name,
            depth: self.depth + 1,
            wishes: self.wishes.iter().copied().filter(leads_there).collect(),
        }
    }

    fn own_wants(&self) -> impl Iterator<Item = &'w Want> {
        self.wishes
            .iter()
            .filter(|wish| wish.path.depth() == self.depth)
            .flat_map(|wish| &wish.wants)
    }

    /// How many wishes this value, or none, would leave unmet.
    fn misses(&self, value: Option<&Value>) -> usize {
        let met = |wish: &Wish| {
            let found = wish.path.names()[self.depth..]
                .iter()
                .fold(value, |at, name| at?.get(name))
                .filter(|found| !found.is_null());
            wish.wants.iter().any(|want| match (want, found) {
                (Want::Missing, None) => true,
                (Want::Value(wanted), Some(found)) => equal(wanted, found),
                (Want::OtherThan(taken), Some(found)) => {
                    !taken.iter().any(|value| equal(value, found))
                }
                _ => false,
            })
        };
        self.wishes.iter().filter(|wish| !met(wish)).count()
    }

    fn made(&self, value: Value) -> Made {
        Made {
            misses: self.misses(Some(&value)),
            value,
        }
    }
}

impl<'a> Maker<'a> {
    /// A value that fits all of `schemas`.
    fn make(&mut self, schemas: Vec<&'a Value>, spot: &Spot) -> Made {
        self.choose(Vec::new(), schemas, Vec::new(), spot)
    }

    /// Gathers the schemas that apply, then tries each branch of each union until the wishes are met.
    fn choose(
        &mut self,
        mut parts: Vec<&'a Value>,
        mut pending: Vec<&'a Value>,
        mut unions: Vec<&'a [Value]>,
        spot: &Spot,
    ) -> Made {
        if spot.depth > 1 || !parts.is_empty() {
            self.fuel = self.fuel.saturating_sub(1);
        }
        if spot.depth > MAX_DEPTH || parts.len() > MAX_DEPTH || self.fuel == 0 && spot.depth > 1 {
            return Made {
                value: Value::Null,
                misses: spot.wishes.len() + 1,
            };
        }
        while let Some(schema) = pending.pop().filter(|_| parts.len() <= 4 * MAX_DEPTH) {
            if !parts.iter().any(|part| std::ptr::eq(*part, schema)) {
                parts.push(schema);
                pending.extend(
                    text_at(schema, "$ref")
                        .and_then(|to| follow(self.root, to))
                        .map(|(_, target)| target),
                );
                pending.extend(branches(schema, "allOf"));
                unions.extend(
                    ["anyOf", "oneOf"]
                        .map(|keyword| branches(schema, keyword))
                        .into_iter()
                        .filter(|list| !list.is_empty()),
                );
            }
        }
        let Some(union) = unions.pop() else {
            return self.plain(&parts, spot);
        };
        let rank = |made: &Made| (made.misses, made.value.is_null());
        let mut best: Option<Made> = None;
        for branch in union {
            let made = self.choose(parts.clone(), vec![branch], unions.clone(), spot);
            best = best.filter(|best| rank(best) <= rank(&made)).or(Some(made));
            if self.fuel == 0 || best.as_ref().is_some_and(|best| rank(best) == (0, false)) {
                break;
            }
        }
        best.unwrap_or_else(|| spot.made(Value::Null))
    }

    fn plain(&mut self, parts: &[&'a Value], spot: &Spot) -> Made {
        let types = parts
            .iter()
            .fold(Types::ANY, |all, part| all & Types::declared(part));
        let listed = parts.iter().find_map(|part| listed_values(part));
        let allowed = |value: &Value| {
            types.admits(value)
                && parts
                    .iter()
                    .all(|part| listed_values(part).is_none_or(|list| list.contains(value)))
                && (value.is_null()
                    || parts
                        .iter()
                        .all(|part| !is_bounded(part) || super::validate(part, value).is_ok()))
        };
        let wished = spot.own_wants().filter_map(|want| match want {
            Want::Value(value) => Some(value),
            _ => None,
        });
        let suggested = parts.iter().flat_map(|part| {
            part.get("default")
                .into_iter()
                .chain(branches(part, "examples"))
        });
        let suggested = suggested
            .filter(|value| !matches!(value, Value::Null | Value::Array(_) | Value::Object(_)));
        let mut ready = wished
            .chain(suggested)
            .chain(listed.into_iter().flatten())
            .filter(|value| !value.is_null() && allowed(value));
        if let Some(value) = ready.find(|value| spot.misses(Some(value)) == 0) {
            return spot.made(value.clone());
        }
        let mut made = match listed {
            Some(list) => spot.made(
                list.iter()
                    .find(|value| allowed(value))
                    .cloned()
                    .unwrap_or_default(),
            ),
            None => self.invent(parts, types, spot),
        };
        if allowed(&Value::Null) && spot.misses(None) < made.misses {
            made = spot.made(Value::Null);
        }
        made
    }

    fn invent(&mut self, parts: &[&'a Value], types: Types, spot: &Spot) -> Made {
        use JsonType::*;
        let has = |keyword| parts.iter().any(|part| part.get(keyword).is_some());
        let reaches_inside = spot
            .wishes
            .iter()
            .any(|wish| wish.path.depth() > spot.depth);
        let implied = [
            (
                Object,
                spot.depth == 0 || reaches_inside || has("properties") || has("required"),
            ),
            (Array, has("items")),
        ];
        let implied = implied
            .into_iter()
            .filter_map(|(kind, applies)| applies.then_some(kind));
        let kind = implied
            .chain([String, Object, Array, Number, Integer, Boolean])
            .find(|kind| types.has(*kind));
        let scalar = |nth| match kind {
            Some(String) => scalar::string(parts, spot.name, nth),
            Some(Number | Integer) => scalar::number(parts, kind == Some(Integer), nth),
            Some(Boolean) => (nth == 0).into(),
            _ => Value::Null,
        };
        match kind {
            Some(Object) => self.object(parts, spot),
            Some(Array) => self.array(parts, spot),
            _ => spot.made(
                (0..8)
                    .map(scalar)
                    .find(|value| spot.misses(Some(value)) == 0)
                    .unwrap_or_else(|| scalar(0)),
            ),
        }
    }

    fn object(&mut self, parts: &[&'a Value], spot: &Spot) -> Made {
        let needed: std::collections::BTreeSet<&str> =
            parts.iter().flat_map(|part| required(part)).collect();
        let objects: Vec<&'a Map<String, Value>> = parts
            .iter()
            .filter_map(|part| part.get("properties")?.as_object())
            .collect();
        let closed = parts
            .iter()
            .any(|part| part.get("additionalProperties") == Some(&Value::Bool(false)));
        let wished = spot
            .wishes
            .iter()
            .filter_map(|wish| wish.path.names().get(spot.depth))
            .filter(|_| !closed);
        let names = objects
            .iter()
            .flat_map(|members| members.keys())
            .chain(wished)
            .map(String::as_str)
            .chain(needed.iter().copied());
        let (mut object, mut unfit) = (Map::new(), 0);
        for name in names.collect::<indexmap::IndexSet<_>>() {
            let inner = spot.inner(name);
            let is_needed = needed.contains(name);
            let is_filled = self.fill == Fill::Optional && spot.depth < OPTIONAL_DEPTH;
            if !is_needed && !is_filled && inner.wishes.is_empty() {
                continue;
            }
            let schemas: Vec<_> = objects
                .iter()
                .filter_map(|members| members.get(name))
                .collect();
            let is_lost = |schema: &&Value| {
                **schema == false
                    || text_at(schema, "$ref").is_some_and(|to| follow(self.root, to).is_none())
            };
            if !is_needed && schemas.iter().any(is_lost) {
                continue;
            }
            let made = self.make(schemas, &inner);
            if is_needed || made.misses <= inner.misses(None) {
                unfit += made.misses - inner.misses(Some(&made.value)).min(made.misses);
                object.insert(name.to_owned(), made.value);
            }
        }
        let wants_some = spot
            .own_wants()
            .any(|want| matches!(want, Want::OtherThan(_)));
        if object.is_empty() && wants_some && !closed {
            object.insert("example".to_owned(), "example".into());
        }
        let made = spot.made(object.into());
        Made {
            misses: made.misses + unfit,
            ..made
        }
    }

    fn array(&mut self, parts: &[&'a Value], spot: &Spot) -> Made {
        let number = |keyword| {
            parts
                .iter()
                .find_map(|part| part.get(keyword)?.as_u64())
                .map(|n| n.min(100) as usize)
        };
        let leading: &[Value] = parts
            .iter()
            .flat_map(|part| ["prefixItems", "items"].map(|keyword| branches(part, keyword)))
            .find(|list| !list.is_empty())
            .unwrap_or_default();
        let rest: Vec<_> = parts
            .iter()
            .filter_map(|part| part.get("items").filter(|items| !items.is_array()))
            .collect();
        let wants_some = spot
            .own_wants()
            .any(|want| matches!(want, Want::OtherThan(_)));
        let shown = usize::from(wants_some || self.fill == Fill::Optional && spot.depth <= 1);
        let least = number("minItems").unwrap_or(0);
        let length = least
            .max(shown)
            .min(number("maxItems").unwrap_or(usize::MAX));
        let inner = Spot {
            name: spot.name,
            depth: spot.depth + OPTIONAL_DEPTH,
            wishes: Vec::new(),
        };
        let items = (0..length).map(|n| {
            self.make(
                leading
                    .get(n)
                    .map_or_else(|| rest.clone(), |schema| vec![schema]),
                &inner,
            )
        });
        spot.made(
            items
                .enumerate()
                .filter(|(n, item)| *n < least || item.misses == 0)
                .map(|(_, item)| item.value)
                .collect(),
        )
    }
}

/// Whether a schema limits a value by more than its type and a list of values.
fn is_bounded(schema: &Value) -> bool {
    let limits = |keyword: &String| {
        keyword.starts_with("min")
            || keyword.starts_with("max")
            || ["required", "pattern"].contains(&keyword.as_str())
    };
    schema.get("$ref").is_none()
        && schema
            .as_object()
            .is_some_and(|keywords| keywords.keys().any(limits))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::schema::validate;

    #[test]
    fn examples_keep_to_bounds_patterns_and_recursion() {
        let schema = json!({"type": "object", "required": ["id", "n", "share", "tags"], "properties": {
            "id": {"type": "string", "pattern": "^0x[0-9a-f]{4}-\\d+$"},
            "n": {"type": "integer", "exclusiveMinimum": 10, "multipleOf": 5},
            "share": {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1},
            "tags": {"type": "array", "minItems": 2, "items": {"type": "string", "minLength": 9}},
            "next": {"$ref": "#"},
        }});
        for fill in [Fill::Required, Fill::Optional] {
            let (value, granted) = example(&schema, fill, &[]);
            assert_eq!(
                (validate(&schema, &value), granted),
                (Ok(()), true),
                "{value}"
            );
        }
    }

    #[test]
    fn a_wish_picks_the_branch_that_grants_it() {
        let schema = json!({"oneOf": [
            {"properties": {"ok": {"const": true}, "id": {"type": "integer"}}, "required": ["ok", "id"]},
            {"properties": {"ok": {"const": false}, "why": {"type": "string"}}, "required": ["ok", "why"]},
        ]});
        let wish = |value: Value| {
            [Wish {
                path: FieldPath::of("ok"),
                wants: vec![Want::Value(value)],
            }]
        };
        assert_eq!(
            example(&schema, Fill::Required, &wish(json!(false))),
            (json!({"ok": false, "why": "why"}), true)
        );
        assert!(!example(&schema, Fill::Required, &wish(json!("maybe"))).1);
    }
}
