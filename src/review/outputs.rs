//! What the wrapper returns.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Review;
use crate::hints::Subject;
use crate::schema::FieldPath;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Output {
    pub source: FieldPath,
    #[serde(rename = "as", skip_serializing_if = "Option::is_none")]
    pub rename: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extract: Option<Extract>,
    /// How many of a list's first items are kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<usize>,
    /// The fields that are kept of each item of a list. Their sources start at `item`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub each: Option<Vec<Output>>,
}

/// An output at any depth of `each`.
pub struct KeptField<'a> {
    /// Its source from the top of the result, such as `parsed[].id`.
    pub path: FieldPath,
    pub output: &'a Output,
}

impl KeptField<'_> {
    /// The output as a decision has it, with its source given from the top of the result.
    pub fn with_whole_path(&self) -> Output {
        Output {
            source: self.path.clone(),
            ..self.output.clone()
        }
    }
}

pub fn names_of(outputs: &[Output]) -> HashSet<String> {
    let names = outputs.iter().map(|output| output.name().to_owned());
    names.collect()
}

/// Every output, each followed by those of its items.
pub fn kept_fields(outputs: &[Output]) -> Vec<KeptField<'_>> {
    let mut fields = Vec::new();
    for output in outputs {
        fields.push(KeptField {
            path: output.source.clone(),
            output,
        });
        for inner in kept_fields(output.each.as_deref().unwrap_or_default()) {
            let path = output.source.items().join(&inner.path);
            fields.push(KeptField { path, ..inner });
        }
    }
    fields
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Extract {
    Text,
}

impl Output {
    pub fn whole(source: FieldPath) -> Self {
        Self {
            source,
            rename: None,
            extract: None,
            limit: None,
            each: None,
        }
    }

    /// Whether it returns less than all of a list.
    pub fn trims(&self) -> bool {
        self.each.is_some() || self.limit.is_some()
    }

    /// Its name in the wrapper's output.
    pub fn name(&self) -> &str {
        match (&self.rename, self.extract) {
            (Some(name), _) => name,
            (None, Some(Extract::Text)) => "text",
            (None, None) if self.source.is_root() => "result",
            (None, None) => self.source.last().unwrap_or(self.source.start().name()),
        }
    }

    /// Writes its name out, as a saved review has it.
    pub fn spell_out(&mut self) {
        self.rename = Some(self.name().to_owned());
        self.each.iter_mut().flatten().for_each(Self::spell_out);
    }

    /// Takes its own name if that is free, or else its whole path, or else a number.
    pub fn take_free_name(&mut self, taken: &mut HashSet<String>) {
        let own = self.name().to_owned();
        let numbered = (2..).map(|number| format!("{own}_{number}"));
        let mut names = [own.clone(), self.source.joined("_")]
            .into_iter()
            .chain(numbered);
        self.rename = names.find(|name| !name.is_empty() && taken.insert(name.clone()));
    }
}

impl Review {
    /// The wrapper's outputs: those listed, or else the top-level scalars.
    pub fn kept(&self, subject: &Subject) -> Vec<Output> {
        if let Some(outputs) = &self.outputs {
            return outputs.clone();
        }
        if self.unchanged {
            return Vec::new();
        }
        let scalars = subject.top_level().filter(|(_, field)| !field.is_nested());
        scalars
            .map(|(name, _)| FieldPath::of(name))
            .filter(|path| !self.dropped.contains(path))
            .map(Output::whole)
            .collect()
    }

    /// The output that returns this field, with its source given from the top of the result.
    pub fn output_at(&self, subject: &Subject, path: &FieldPath) -> Option<Output> {
        let outputs = self.kept(subject);
        let mut fields = kept_fields(&outputs).into_iter();
        fields
            .find(|kept| kept.path == *path)
            .map(|kept| kept.with_whole_path())
    }
}

/// The source that the review file has for a field.
pub fn as_written(path: &FieldPath) -> FieldPath {
    path.in_list()
        .map_or_else(|| path.clone(), |inside| inside.rest)
}
