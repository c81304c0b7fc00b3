//! Writes jq for the common things to do with a list, so that nobody has to know jq.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::Editor;
use crate::jq::{Expression, path_in_jq};
use crate::json::compact;
use crate::problem::Result;
use crate::review::{Output, kept_fields};
use crate::schema::FieldPath;

const COUNT: &str = "length";

/// Each field starts at the item.
#[derive(Debug, Clone, PartialEq)]
pub enum ListStep {
    Only { field: FieldPath, value: Value },
    AllBut { field: FieldPath, value: Value },
    SortBy { field: FieldPath, is_reversed: bool },
    Count,
    Pluck(FieldPath),
    First,
}

impl Output {
    pub fn is_a_count(&self) -> bool {
        self.jq
            .as_ref()
            .is_some_and(|jq| jq.as_str().ends_with(COUNT))
    }
}

/// One step as the menu writes it.
static MENUS_STEP: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"^(map\(select\([.\w]+ [!=]= ("[^"]*"|[\w.-]+)\)\)|(sort_by|map)\([.\w]+\)|reverse|length|first\(\.\[\]\))$"#).ok()
});

/// Whether the menu could have written it, so that nobody has to look at a change to it.
pub fn is_from_the_menu(jq: &Expression) -> bool {
    let mut steps = jq.as_str().split(" | ");
    steps.all(|step| MENUS_STEP.as_ref().is_some_and(|form| form.is_match(step)))
}

impl ListStep {
    /// The output that does this after all that `list` does with jq already.
    pub fn after(&self, list: &Output) -> Result<Output> {
        let jq = Expression::chained(list.jq.as_ref(), &self.in_jq(list))?;
        let source = list.source.clone();
        Ok(match self {
            Self::Only { .. } | Self::AllBut { .. } | Self::SortBy { .. } => Output {
                jq: Some(jq),
                extract: None,
                ..list.clone()
            },
            Self::Count if source.is_in_list() => {
                Output::computed(source, &format!("{}_count", list.name()), jq)
            }
            Self::Count => Output::computed(source, "count", jq),
            Self::Pluck(_) => Output {
                limit: list.limit,
                ..Output::computed(source, list.name(), jq)
            },
            Self::First => Output::computed(source, list.name(), jq),
        })
    }

    fn in_jq(&self, list: &Output) -> String {
        match self {
            Self::Only { field, value } => {
                format!("map(select({} == {}))", path_in_jq(field), compact(value))
            }
            Self::AllBut { field, value } => {
                format!("map(select({} != {}))", path_in_jq(field), compact(value))
            }
            Self::SortBy {
                field,
                is_reversed: false,
            } => format!("sort_by({})", path_in_jq(field)),
            Self::SortBy {
                field,
                is_reversed: true,
            } => format!("sort_by({}) | reverse", path_in_jq(field)),
            Self::Count => COUNT.to_owned(),
            Self::Pluck(field) => format!("map({})", path_in_jq(field)),
            // `each` is for lists, and the fields that it dropped must not come back.
            Self::First => match &list.each {
                Some(fields) => format!("first(.[]) | {}", object_in_jq(fields)),
                None => "first(.[])".to_owned(),
            },
        }
    }
}

/// What these outputs make of one item.
fn object_in_jq(fields: &[Output]) -> String {
    let member = |field: &Output| {
        let mut steps = vec![path_in_jq(&field.source)];
        if field.trims() {
            steps.push("values".to_owned());
        }
        steps.extend(field.jq.as_ref().map(Expression::to_string));
        steps.extend(field.limit.map(|limit| format!(".[:{limit}]")));
        steps.extend(
            field
                .each
                .as_deref()
                .map(|inner| format!("map({})", object_in_jq(inner))),
        );
        match &steps[..] {
            [path] => format!("{}: {path}", compact(&field.name())),
            // A member without a value would leave the whole object without one.
            _ => format!(
                "{}: ([{}] | first)",
                compact(&field.name()),
                steps.join(" | ")
            ),
        }
    };
    format!(
        "{{{}}}",
        Vec::from_iter(fields.iter().map(member)).join(", ")
    )
}

impl Editor<'_> {
    /// Returns this in place of the field that it is made from.
    pub fn compute_in_place(&mut self, output: &Output) {
        let path = &output.source;
        self.keep_counts_in_step(output);
        self.review
            .dropped
            .retain(|dropped| !dropped.overlaps(path));
        self.take_apart_around(path);
        let goes =
            |old: &Output| old.is_version_of(output) || old.source == *path && !old.is_computed();
        self.replace_outputs(path, goes, vec![output.clone()]);
    }

    /// A count is of the list as it is returned, whether the filter came before it or after.
    fn keep_counts_in_step(&mut self, new: &Output) {
        let outputs = self.review.kept(self.analysis);
        let mut on_list = Vec::from_iter(
            kept_fields(&outputs)
                .iter()
                .map(|kept| kept.with_whole_path()),
        );
        on_list.retain(|output| output.source == new.source);
        let old_jq = on_list
            .iter()
            .find(|output| !output.is_computed())
            .and_then(|list| list.jq.as_ref());
        let (Ok(old_count), Ok(new_count)) = (
            Expression::chained(old_jq, COUNT),
            Expression::chained(new.jq.as_ref(), COUNT),
        ) else {
            return;
        };
        for count in on_list
            .iter()
            .filter(|output| !new.is_computed() && output.jq.as_ref() == Some(&old_count))
        {
            self.replace_output(
                count,
                Some(Output {
                    jq: Some(new_count.clone()),
                    ..count.clone()
                }),
            );
        }
    }
}
