//! The keywords that bound a number, a length or a count.

use std::cmp::Ordering;

use serde_json::Value;

use super::parts::Parts;
use crate::json::compare_numbers;

/// One end of a range of numbers.
struct Side {
    inclusive: &'static str,
    exclusive: &'static str,
    /// How a tighter bound compares to a looser one.
    tighter: Ordering,
}

const LOWER: Side = Side {
    inclusive: "minimum",
    exclusive: "exclusiveMinimum",
    tighter: Ordering::Greater,
};
const UPPER: Side = Side {
    inclusive: "maximum",
    exclusive: "exclusiveMaximum",
    tighter: Ordering::Less,
};
const LEAST_COUNTS: [&str; 3] = ["minLength", "minItems", "minProperties"];
const MOST_COUNTS: [&str; 3] = ["maxLength", "maxItems", "maxProperties"];

struct Bound<'a> {
    limit: &'a Value,
    is_exclusive: bool,
}

impl Side {
    fn of(keyword: &str) -> Option<Self> {
        let has_it = |side: &Self| [side.inclusive, side.exclusive].contains(&keyword);
        [LOWER, UPPER].into_iter().find(has_it)
    }

    fn bounds<'a>(&self, schema: &'a Value) -> impl Iterator<Item = Bound<'a>> + use<'a> {
        let inclusive = Bound {
            limit: &schema[self.inclusive],
            // Draft 4 has a flag where later ones have a number.
            is_exclusive: schema[self.exclusive] == true,
        };
        let exclusive = Bound {
            limit: &schema[self.exclusive],
            is_exclusive: true,
        };
        [inclusive, exclusive]
            .into_iter()
            .filter(|bound| bound.limit.is_number())
    }

    fn is_within(&self, new: &Bound, old: &Bound) -> bool {
        match compare_numbers(new.limit, old.limit) {
            Some(Ordering::Equal) => new.is_exclusive || !old.is_exclusive,
            order => order == Some(self.tighter),
        }
    }
}

pub fn is_bound(keyword: &str) -> bool {
    Side::of(keyword).is_some()
        || LEAST_COUNTS.contains(&keyword)
        || MOST_COUNTS.contains(&keyword)
        || keyword == "multipleOf"
}

/// Whether `new` is at least as strict as this keyword of `old`.
pub fn holds(new: &Parts, old: &Value, keyword: &str) -> bool {
    if let Some(side) = Side::of(keyword) {
        let new_bounds = || new.iter().flat_map(|schema| side.bounds(schema));
        let mut old_bounds = side.bounds(old);
        return old_bounds.all(|old| new_bounds().any(|new| side.is_within(&new, &old)));
    }
    let Some(before) = old[keyword].as_f64() else {
        return true;
    };
    let mut after = new.under(keyword).filter_map(Value::as_f64);
    if LEAST_COUNTS.contains(&keyword) {
        before == 0.0 || after.any(|after| after >= before)
    } else if MOST_COUNTS.contains(&keyword) {
        after.any(|after| after <= before)
    } else {
        after.any(|after| after % before == 0.0)
    }
}
