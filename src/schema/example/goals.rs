//! What chosen fields of an example should be, and how well a value meets that.

use serde_json::Value;

use crate::json::equal;
use crate::schema::FieldPath;

/// What one field should be.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct FieldGoal {
    pub path: FieldPath,
    /// Any one of these meets the goal. The first that the schema allows is taken.
    pub accepts: Vec<GoalValue>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum GoalValue {
    Equal(Value),
    /// Anything but null and these.
    OtherThan(Vec<Value>),
    /// Null or absent.
    Missing,
}

impl GoalValue {
    fn is_met_by(&self, found: Option<&Value>) -> bool {
        let Some(found) = found.filter(|found| !found.is_null()) else {
            return *self == Self::Missing;
        };
        match self {
            Self::Equal(wanted) => equal(wanted, found),
            Self::OtherThan(excluded) => !excluded.iter().any(|value| equal(value, found)),
            Self::Missing => false,
        }
    }
}

/// A place in the example, with the goals for it and for what lies inside it.
pub struct ExamplePlace<'g> {
    /// The name of the nearest member, which a string takes as its text.
    pub name: &'g str,
    pub depth: usize,
    pub goals: Vec<&'g FieldGoal>,
}

impl<'g> ExamplePlace<'g> {
    pub fn root(goals: &'g [FieldGoal]) -> Self {
        Self {
            name: "result",
            depth: 0,
            goals: goals.iter().collect(),
        }
    }

    pub fn member(&self, name: &'g str) -> Self {
        let mut goals = self.goals.clone();
        goals.retain(|goal| self.next_name(goal) == Some(name));
        Self {
            name,
            depth: self.depth + 1,
            goals,
        }
    }

    /// The member through which the goal's path goes on, unless it ends here.
    fn next_name(&self, goal: &'g FieldGoal) -> Option<&'g str> {
        goal.path.name_at(self.depth)
    }

    /// The members that some goal names or lies inside.
    pub fn members_with_goals(&self) -> impl Iterator<Item = &'g str> {
        self.goals.iter().filter_map(|goal| self.next_name(goal))
    }

    /// What the goals for this very place accept.
    fn accepted(&self) -> impl Iterator<Item = &'g GoalValue> {
        self.goals
            .iter()
            .filter(|goal| goal.path.depth() == self.depth)
            .flat_map(|goal| &goal.accepts)
    }

    /// The values that goals name for this very place.
    pub fn wanted_values(&self) -> impl Iterator<Item = &'g Value> {
        self.accepted().filter_map(|accepted| match accepted {
            GoalValue::Equal(value) => Some(value),
            _ => None,
        })
    }

    /// Whether a goal asks for "anything else" here. An empty list or object is a poor example of
    /// that, and is often the very value to differ from.
    pub fn wants_content(&self) -> bool {
        self.accepted()
            .any(|accepted| matches!(accepted, GoalValue::OtherThan(_)))
    }

    pub fn is_satisfied_by(&self, value: &Value) -> bool {
        self.unmet_goals(Some(value)) == 0
    }

    /// How many goals are left unmet with this value here, or with none.
    pub fn unmet_goals(&self, value: Option<&Value>) -> usize {
        self.goals
            .iter()
            .filter(|goal| !self.is_met(goal, value))
            .count()
    }

    fn is_met(&self, goal: &FieldGoal, value: Option<&Value>) -> bool {
        let mut found = value;
        for name in goal.path.names().skip(self.depth) {
            found = found.and_then(|holder| holder.get(name));
        }
        goal.accepts
            .iter()
            .any(|accepted| accepted.is_met_by(found))
    }
}
