//! Follows a field that no schema declares to the new name that the tool has given it.

use std::collections::BTreeSet;

use super::Editor;
use crate::jq::{Expression, path_in_jq};
use crate::json::compact;
use crate::review::{OnError, Output, as_written};
use crate::schema::{FieldPath, Segment, Start};

/// Two fields of one object.
pub struct Rename<'r> {
    pub from: &'r FieldPath,
    pub to: &'r FieldPath,
}

impl Rename<'_> {
    fn names(&self) -> (&str, &str) {
        (
            self.from.last().unwrap_or_default(),
            self.to.last().unwrap_or_default(),
        )
    }

    fn path(&self, path: &FieldPath) -> FieldPath {
        match self.from.covers(path) {
            true => self.to.join(&path.tail(self.from.depth())),
            false => path.clone(),
        }
    }

    fn paths(&self, paths: &mut BTreeSet<FieldPath>) {
        *paths = paths.iter().map(|path| self.path(path)).collect();
    }

    /// `source` is the path of the value that the expression gets, as it was.
    fn expression(&self, source: &FieldPath, jq: &mut Option<Expression>) {
        let (old, new) = self.names();
        if let Some(jq) = jq.as_mut().filter(|jq| jq.reads(source, self.from))
            && let Ok(renamed) = jq.with_field_renamed(old, new)
        {
            *jq = renamed;
        }
    }

    /// Each output keeps the name that callers know. `items` is what their sources start from.
    fn outputs(&self, outputs: &mut [Output], items: Option<&FieldPath>) {
        for output in outputs {
            let path = items.map_or(output.source.clone(), |items| items.join(&output.source));
            let is_whole = output.has_every_field();
            self.expression(&path, &mut output.jq);
            if let Some(each) = &mut output.each {
                self.outputs(each, Some(&path.items()));
            }
            if self.from.covers(&path) {
                output.rename = Some(output.name().to_owned());
                output.source = as_written(&self.path(&path));
            } else if is_whole && path.covers(self.from) {
                let inside = self.from.parent().tail(path.depth());
                output.jq =
                    Expression::chained(output.jq.as_ref(), &self.undone_in(inside.segments()))
                        .ok()
                        .or(output.jq.take());
            }
        }
    }

    /// The jq that gives the field its old name again, in the object that these steps lead to.
    fn undone_in(&self, steps: &[Segment]) -> String {
        let (old, new) = self.names();
        match steps.split_first() {
            None => format!(
                "with_entries(if .key == {} then .key = {} end)",
                compact(&new),
                compact(&old)
            ),
            Some((Segment::Items, rest)) => format!("map(values |= ({}))", self.undone_in(rest)),
            Some((Segment::Member(name), rest)) => format!(
                "({} | values) |= ({})",
                path_in_jq(&FieldPath::of(name)),
                self.undone_in(rest)
            ),
        }
    }
}

impl Editor<'_> {
    pub fn rename_field(&mut self, rename: &Rename) {
        let review = &mut *self.review;
        rename.outputs(review.outputs.as_deref_mut().unwrap_or_default(), None);
        for rule in &mut review.rules {
            rename.expression(&rule.source, &mut rule.jq);
            rule.source = rename.path(&rule.source);
        }
        if let Some(parse) = &mut review.parse {
            rename.expression(&parse.source, &mut parse.jq);
            parse.source = rename.path(&parse.source);
            let (old, new) = rename.names();
            let options = Some(&mut parse.options).filter(|_| rename.from.start() == Start::Parsed);
            options
                .into_iter()
                .for_each(|options| options.rename_field(old, new));
        }
        for path in review
            .pages
            .iter_mut()
            .flat_map(|paging| paging.paths_mut())
        {
            *path = rename.path(path);
        }
        if let OnError::FailWith(path) = &mut review.on_error {
            *path = rename.path(path);
        }
        for paths in [
            &mut review.rejected,
            &mut review.dropped,
            &mut review.optional,
        ]
        .into_iter()
        .chain(&mut review.hints)
        {
            rename.paths(paths);
        }
        review.renamed.remove(rename.to);
        review
            .renamed
            .values_mut()
            .for_each(|new| *new = rename.path(new));
        review
            .renamed
            .insert(rename.from.clone(), rename.to.clone());
        review.seen = review
            .seen
            .iter()
            .map(|(path, types)| (rename.path(path), *types))
            .collect();
    }
}
