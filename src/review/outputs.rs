//! What the wrapper returns, and how keeping, unwrapping and dropping change that.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::Review;
use crate::hints::Subject;
use crate::schema::{FieldPath, Start};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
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

/// Removes the output whose source, from here, is `path`. A list that loses its last field goes too.
fn remove_output(outputs: &mut Vec<Output>, path: &FieldPath) {
    outputs.retain_mut(|output| {
        let items = output.source.items();
        match &mut output.each {
            Some(each) if items.covers(path) => {
                remove_output(each, &path.tail(items.depth()).starting_at(Start::Item));
                !each.is_empty()
            }
            _ => output.source != *path,
        }
    });
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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
    pub(super) fn spell_out(&mut self) {
        self.rename = Some(self.name().to_owned());
        self.each.iter_mut().flatten().for_each(Self::spell_out);
    }

    /// Takes its own name if that is free, or else its whole path, or else a number.
    pub(super) fn take_free_name(&mut self, taken: &mut HashSet<String>) {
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
        let scalars = subject.top_level().filter(|(_, field)| !field.is_nested());
        scalars
            .map(|(name, _)| FieldPath::of(name))
            .filter(|path| !self.dropped.contains(path))
            .map(Output::whole)
            .collect()
    }

    pub(super) fn keep_output(&mut self, subject: &Subject, output: &Output) {
        let path = &output.source;
        self.dropped.retain(|dropped| !dropped.overlaps(path));
        self.replace_outputs(subject, |old| old.source == *path, vec![output.clone()]);
    }

    /// Members that were kept or dropped by themselves stay as they were decided.
    pub(super) fn unwrap_output(&mut self, subject: &Subject, path: &FieldPath) {
        self.dropped.retain(|dropped| !dropped.covers(path));
        let kept = self.kept(subject);
        let decided: HashSet<&FieldPath> = kept
            .iter()
            .map(|output| &output.source)
            .chain(&self.dropped)
            .collect();
        let mut members = Vec::new();
        for (name, _) in subject
            .field(path)
            .into_iter()
            .flat_map(|field| field.members())
        {
            let member = path.child(name);
            if !decided.contains(&member) {
                members.push(Output::whole(member));
            }
        }
        self.replace_outputs(subject, |old| old.source == *path, members);
    }

    /// An output is a field whole, so a kept object that holds the dropped field is unwrapped first.
    pub(super) fn drop_output(&mut self, subject: &Subject, path: &FieldPath) {
        for holder in path.holders() {
            if self
                .outputs
                .iter()
                .flatten()
                .any(|output| output.source == holder)
            {
                self.unwrap_output(subject, &holder);
            }
        }
        // Without a list, `dropped` alone takes a scalar out of those kept by default.
        if self.outputs.is_some() || path.is_root() {
            self.replace_outputs(subject, |old| path.covers(&old.source), Vec::new());
        }
        self.dropped.retain(|dropped| !path.covers(dropped));
        if !path.is_root() {
            self.dropped.insert(path.clone());
        }
    }

    /// Stops returning one field, which may lie inside a list, and decides nothing else.
    pub(super) fn take_back_output(&mut self, path: &FieldPath) {
        if let Some(outputs) = &mut self.outputs {
            remove_output(outputs, path);
        }
    }

    /// Takes back what was decided about keeping a field or anything in it.
    pub fn reopen_output(&mut self, path: &FieldPath) {
        self.dropped.retain(|dropped| !path.covers(dropped));
        if path.is_root() {
            self.outputs = None;
        } else if let Some(outputs) = &mut self.outputs {
            outputs.retain(|output| !path.covers(&output.source));
        }
    }

    /// Puts `new` where the first output that goes was, each under a name that is free.
    fn replace_outputs(
        &mut self,
        subject: &Subject,
        goes: impl Fn(&Output) -> bool,
        mut new: Vec<Output>,
    ) {
        let mut outputs = self.kept(subject);
        let place = outputs.iter().position(&goes).unwrap_or(outputs.len());
        outputs.retain(|output| !goes(output));
        let mut taken = outputs
            .iter()
            .map(|output| output.name().to_owned())
            .collect();
        for output in &mut new {
            output.take_free_name(&mut taken);
        }
        outputs.splice(place..place, new);
        self.outputs = Some(outputs);
    }
}
