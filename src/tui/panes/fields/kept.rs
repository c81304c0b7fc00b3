//! The outputs that the wrapper returns, indexed so that drawing a row never searches them.

use std::collections::{HashMap, HashSet};

use crate::hints::ToolAnalysis;
use crate::review::{Output, kept_fields};
use crate::schema::FieldPath;
use crate::text::some_of;

const NAMES_IN_SUMMARY: usize = 12;

#[derive(Default)]
pub struct KeptOutputs {
    /// Sources are given from the top of the result, also those inside lists.
    by_source: HashMap<FieldPath, Output>,
    /// The values that are computed from each field.
    computed: HashMap<FieldPath, Vec<Output>>,
    /// The objects and lists that have something kept inside them.
    holders: HashSet<FieldPath>,
    summary: String,
}

impl KeptOutputs {
    pub fn new(outputs: &[Output]) -> Self {
        let mut kept = Self::default();
        for field in kept_fields(outputs) {
            kept.holders.extend(field.path.holders());
            let output = field.with_whole_path();
            if output.is_computed() {
                kept.computed.entry(field.path).or_default().push(output);
            } else {
                kept.by_source.insert(field.path, output);
            }
        }
        kept.summary = if outputs.is_empty() {
            "nothing".to_owned()
        } else {
            some_of(outputs.iter().map(Output::name), NAMES_IN_SUMMARY)
        };
        kept
    }

    pub fn get(&self, path: &FieldPath) -> Option<&Output> {
        self.by_source.get(path)
    }

    pub fn computed_from(&self, path: &FieldPath) -> &[Output] {
        self.computed.get(path).map_or(&[], Vec::as_slice)
    }

    /// The output that returns this field, or else the one that keeping it would give.
    pub fn or_proposed(&self, analysis: &ToolAnalysis, path: &FieldPath) -> Output {
        let kept = self.get(path).cloned();
        kept.unwrap_or_else(|| Output::proposed(analysis, path.clone()))
    }

    /// What is returned in place of a list, such as its first item.
    pub fn in_place_of(&self, list: &FieldPath) -> Option<&Output> {
        let made = self
            .computed_from(list)
            .iter()
            .find(|output| !output.is_a_count());
        made.filter(|_| !self.contains(list))
    }

    pub fn contains(&self, path: &FieldPath) -> bool {
        self.by_source.contains_key(path)
    }

    /// Whether all of the field is kept, or of a list, all of each item.
    pub fn is_whole(&self, path: &FieldPath) -> bool {
        self.get(path).is_some_and(|output| output.each.is_none())
    }

    /// Whether something inside this object is kept.
    pub fn has_inside(&self, path: &FieldPath) -> bool {
        self.holders.contains(path)
    }

    /// The object or list that is kept whole, and that this field is returned in.
    pub fn around(&self, path: &FieldPath) -> Option<&Output> {
        self.get(&path.holders().find(|holder| self.is_whole(holder))?)
    }

    /// Whether the field, something inside it or something around it is returned, or is read by an expression.
    pub fn reaches(&self, path: &FieldPath) -> bool {
        // Beside a count, the list itself says which of its fields are returned.
        let is_computed_from = path
            .ancestry()
            .any(|source| self.computed.contains_key(&source) && !self.contains(&source));
        self.contains(path)
            || self.has_inside(path)
            || self.around(path).is_some()
            || is_computed_from
    }

    pub fn sources(&self) -> impl Iterator<Item = &FieldPath> {
        self.by_source.keys()
    }

    pub fn summary(&self) -> &str {
        &self.summary
    }
}
