//! What the wrapper returns.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Review;
use crate::capability::{CONTENT, Parse};
use crate::hints::ToolAnalysis;
use crate::jq::{Expression, ListEffect};
use crate::schema::{FieldPath, JsonType, Start, Types};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Output {
    /// The value to return, such as `output.data.id` or `parsed`.
    pub source: FieldPath,
    /// Its name in the output. By default, the last name of its source.
    #[serde(rename = "as", skip_serializing_if = "Option::is_none")]
    pub rename: Option<String>,
    /// An expression that gets the value, and gives what is returned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub jq: Option<Expression>,
    /// What `jq` gave for the samples. The served schema promises it, and any other type is an error.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub computed_type: Option<Types>,
    /// The same for the items, if `jq` gave a list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item_type: Option<Types>,
    /// `text` returns the text of a list of content blocks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extract: Option<Extract>,
    /// How many of a list's first items are kept, or of a string's first characters.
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

/// Whether the outputs have parsed data and not the text that it comes from, so that a text which
/// does not parse would be lost.
pub fn return_only_parsed(outputs: &[Output], parse: &Parse) -> bool {
    let is_the_text = |output: &Output| {
        let source = &output.source;
        let is_blocks =
            source.top_level_name() == Some(CONTENT) && parse.source.is_whole(Start::Text);
        (is_blocks || source.is_whole(Start::Text) || source.covers(&parse.source))
            && !output.trims()
    };
    let is_parsed = |output: &Output| output.source.start() == Start::Parsed;
    outputs.iter().any(is_parsed) && !outputs.iter().any(is_the_text)
}

/// Every output, each followed by those of its items. The items of a computed list have no path in
/// the result, and are left out.
pub fn kept_fields(outputs: &[Output]) -> Vec<KeptField<'_>> {
    let mut fields = Vec::new();
    for output in outputs {
        fields.push(KeptField {
            path: output.source.clone(),
            output,
        });
        let each = output.each.as_deref().filter(|_| !output.is_computed());
        for inner in kept_fields(each.unwrap_or_default()) {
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
            jq: None,
            computed_type: None,
            item_type: None,
            extract: None,
            limit: None,
            each: None,
        }
    }

    pub fn computed(source: FieldPath, name: &str, jq: Expression) -> Self {
        Self {
            rename: Some(name.to_owned()),
            jq: Some(jq),
            ..Self::whole(source)
        }
    }

    /// Whether it returns less than all of its source.
    pub fn trims(&self) -> bool {
        self.each.is_some() || self.limit.is_some() || self.jq.is_some()
    }

    /// Whether it, or an output of its items, can leave something out by a `limit`.
    pub fn has_a_limit(&self) -> bool {
        self.limit.is_some() || self.each.iter().flatten().any(Self::has_a_limit)
    }

    /// Whether it is a new value, such as a count. A list that is only filtered or sorted is still
    /// the field itself, unless it records a type of its own. A field is kept once, while any number
    /// of values can be computed from it.
    pub fn is_computed(&self) -> bool {
        self.jq
            .as_ref()
            .is_some_and(|jq| jq.effect() == ListEffect::Computes || self.computed_type.is_some())
    }

    /// Whether it returns the field itself, with all that is inside it.
    pub fn is_kept_whole(&self) -> bool {
        self.each.is_none() && !self.is_computed()
    }

    /// The same, but some fields may have other names than the tool gives them.
    pub fn has_every_field(&self) -> bool {
        self.is_kept_whole()
            || self.each.is_none() && self.jq.as_ref().is_some_and(Expression::only_renames)
    }

    /// As one more value beside its field, even if its expression only filters or sorts.
    pub fn beside_its_field(mut self) -> Self {
        if !self.is_computed() {
            self.computed_type = Some(JsonType::Array.into());
        }
        self
    }

    /// Whether the two are versions of one output, so that one takes the other's place.
    pub fn is_version_of(&self, other: &Self) -> bool {
        self.source == other.source
            && self.is_computed() == other.is_computed()
            && (!self.is_computed() || self.name() == other.name())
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
    pub fn kept(&self, analysis: &ToolAnalysis) -> Vec<Output> {
        if let Some(outputs) = &self.outputs {
            return outputs.clone();
        }
        if self.kind.is_passed_on() {
            return Vec::new();
        }
        let scalars = analysis.top_level().filter(|(_, field)| !field.is_nested());
        scalars
            .map(|(name, _)| FieldPath::of(name))
            .filter(|path| !self.dropped.contains(path))
            .map(Output::whole)
            .collect()
    }

    /// The output that returns this field, with its source given from the top of the result.
    pub fn output_at(&self, analysis: &ToolAnalysis, path: &FieldPath) -> Option<Output> {
        let outputs = self.kept(analysis);
        let mut fields = kept_fields(&outputs).into_iter();
        fields
            .find(|kept| kept.path == *path && !kept.output.is_computed())
            .map(|kept| kept.with_whole_path())
    }
}

/// The source that the review file has for a field.
pub fn as_written(path: &FieldPath) -> FieldPath {
    path.in_list()
        .map_or_else(|| path.clone(), |inside| inside.rest)
}
