//! Finds the results that a saved wrapper does not expect, and guesses what has changed in the tool.

use std::cmp::Reverse;

use indexmap::IndexSet;
use serde_json::Value;

use crate::capability::ToolResult;
use crate::plan::{DecidedBy, Plan, Trace, Unexpected};
use crate::samples::Sample;
use crate::schema::FieldPath;
use crate::text::name_likeness;

/// One way in which the tool's results have changed.
#[derive(Debug, Clone, PartialEq)]
pub struct Surprise {
    /// The first that shows it.
    pub sample: Sample,
    pub change: ResultChange,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ResultChange {
    Gone {
        field: FieldPath,
        /// The new fields of the same type beside it, the likeliest first.
        successors: Vec<FieldPath>,
    },
    /// In the words of the wrapper's complaint.
    Other(String),
}

impl ResultChange {
    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Gone { field, .. }, Self::Gone { field: other, .. }) => field == other,
            _ => self == other,
        }
    }
}

/// Each change once. `all` are the samples that `new` are among, and may show the fields as they were.
pub fn surprises<'s>(
    plan: &Plan,
    new: impl Iterator<Item = &'s Sample>,
    all: &[Sample],
) -> Vec<Surprise> {
    let mut found: Vec<Surprise> = Vec::new();
    for sample in new {
        let trace = plan.evaluate(&sample.result).trace;
        let gone = gone_fields(plan, &trace, &sample.result);
        let mut changes = Vec::from_iter(gone.into_iter().map(|field| ResultChange::Gone {
            field,
            successors: Vec::new(),
        }));
        if changes.is_empty() && matches!(trace.decided_by, DecidedBy::Unexpected(_)) {
            changes.extend(trace.complaints().into_iter().map(ResultChange::Other));
        }
        for mut change in changes {
            if found.iter().any(|known| known.change.is_same(&change)) {
                continue;
            }
            if let ResultChange::Gone { field, successors } = &mut change {
                *successors = successors_of(plan, field, &sample.result, all);
            }
            found.push(Surprise {
                sample: sample.clone(),
                change,
            });
        }
    }
    found
}

/// Where an object has gone with all its fields, only the object counts.
fn gone_fields(plan: &Plan, trace: &Trace, result: &ToolResult) -> IndexSet<FieldPath> {
    let named = match &trace.decided_by {
        DecidedBy::Unexpected(Unexpected::NothingKept(paths)) => paths,
        _ => &trace.absent[..],
    };
    let outermost = |path: &FieldPath| {
        path.ancestry()
            .rev()
            .find(|step| values_at(plan, step, result).is_empty())
    };
    let gone = named.iter().filter_map(outermost);
    gone.filter(|path| path.last().is_some() && plan.promise.expects(path))
        .collect()
}

/// A field that has the old one's values is likelier than one with a like name.
fn successors_of(
    plan: &Plan,
    gone: &FieldPath,
    result: &ToolResult,
    all: &[Sample],
) -> Vec<FieldPath> {
    let holders = values_at(plan, &gone.parent(), result);
    let names = holders
        .iter()
        .filter_map(Value::as_object)
        .flat_map(|holder| holder.keys());
    let beside: IndexSet<FieldPath> = names.map(|name| gone.parent().child(name)).collect();
    let old_values: IndexSet<Value> = all
        .iter()
        .flat_map(|sample| values_at(plan, gone, &sample.result))
        .collect();
    // A column is a string until the review gives its type to the new name.
    let mut typed_columns = plan
        .parse
        .iter()
        .flat_map(|parse| parse.options.types.keys());
    let is_typed_by_review = typed_columns.any(|column| gone.last() == Some(column));
    let has_its_type = |value: &Value| {
        value.is_null()
            || is_typed_by_review
            || plan
                .promise
                .seen
                .get(gone)
                .is_none_or(|types| types.admits(value))
    };
    let mut ranked = Vec::new();
    for path in beside {
        let values = values_at(plan, &path, result);
        if !plan.promise.knows(&path)
            && plan.analysis.declared(&path).is_none()
            && values.iter().all(has_its_type)
        {
            let shares_a_value = values.iter().any(|value| old_values.contains(value));
            let likeness = name_likeness(
                gone.last().unwrap_or_default(),
                path.last().unwrap_or_default(),
            );
            ranked.push((Reverse((shares_a_value, (likeness * 1000.0) as u32)), path));
        }
    }
    ranked.sort();
    ranked.into_iter().map(|(_, path)| path).collect()
}

/// Those of the first page. A tool that has renamed a field has done so there too.
fn values_at(plan: &Plan, path: &FieldPath, result: &ToolResult) -> Vec<Value> {
    plan.reading(result).all_at(path)
}
