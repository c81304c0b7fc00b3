//! The outputs that the wrapper returns, indexed so that drawing a row never searches them.

use std::collections::{HashMap, HashSet};

use crate::review::Output;
use crate::schema::FieldPath;
use crate::text::some_of;

const NAMES_IN_SUMMARY: usize = 12;

#[derive(Default)]
pub struct KeptOutputs {
    by_source: HashMap<FieldPath, Output>,
    /// The objects that have something kept inside them.
    holders: HashSet<FieldPath>,
    summary: String,
}

impl KeptOutputs {
    pub fn new(outputs: &[Output]) -> Self {
        let mut kept = Self::default();
        for output in outputs {
            kept.holders.extend(output.source.holders());
            kept.by_source.insert(output.source.clone(), output.clone());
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

    pub fn contains(&self, path: &FieldPath) -> bool {
        self.by_source.contains_key(path)
    }

    /// Whether something inside this object is kept.
    pub fn has_inside(&self, path: &FieldPath) -> bool {
        self.holders.contains(path)
    }

    /// The kept object that this field is returned in.
    pub fn around(&self, path: &FieldPath) -> Option<&Output> {
        path.holders().find_map(|ancestor| self.get(&ancestor))
    }

    pub fn summary(&self) -> &str {
        &self.summary
    }
}
