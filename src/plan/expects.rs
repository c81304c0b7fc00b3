//! What a wrapper expects of a result, in words for its author.

use indexmap::IndexSet;

use super::Plan;
use crate::jq::Expression;
use crate::review::{KeptField, WrapperKind, kept_fields};
use crate::schema::{Field, FieldPath};
use crate::text::some_of;

const FIELDS_NAMED: usize = 4;
/// A schema can be recursive, so the fields that an expression names are followed only this far.
const LEVELS_NAMED: usize = 4;

impl Plan {
    /// Each completes "The wrapper expects …". None if any result will do, and none on wf, which
    /// holds a result to the tool's schema by itself.
    pub fn expectations(&self) -> Vec<String> {
        if self.kind != WrapperKind::Served {
            return Vec::new();
        }
        let kept = kept_fields(&self.outputs);
        let parsing = self.parse.as_ref().filter(|_| self.needs_parsed_data());
        let form = parsing.map(|parse| format!("{} in {}", parse.format.as_noun(), parse.source));
        let needed = self.needed_fields(&kept);
        let mut usual = IndexSet::new();
        for kept in kept.iter().filter(|kept| kept.output.each.is_none()) {
            usual.extend(self.telling_fields(&kept.path));
        }
        usual.retain(|path| !needed.contains(path));
        let needed = (!needed.is_empty()).then(|| some_of(needed, FIELDS_NAMED));
        let usual = match usual.len() {
            0 => None,
            1 => Some(format!("{}, or nothing new", usual[0])),
            _ => Some(format!("any of {}", some_of(usual, FIELDS_NAMED))),
        };
        [form, needed, usual].into_iter().flatten().collect()
    }

    /// The fields without which a result is an error.
    fn needed_fields(&self, kept: &[KeptField]) -> IndexSet<FieldPath> {
        let of_rules = self.rules.iter().map(|rule| (&rule.source, &rule.jq));
        let of_outputs = kept.iter().map(|kept| (&kept.path, &kept.output.jq));
        let mut needed = IndexSet::new();
        for (path, jq) in of_rules.chain(of_outputs) {
            let is_field = path.depth() > 0 && !self.analysis.is_raw_content(path);
            if is_field && self.analysis.is_required(path) {
                needed.insert(path.clone());
            }
            if let Some(jq) = jq {
                self.add_named(jq, path, LEVELS_NAMED, &mut needed);
            }
        }
        needed
    }

    fn add_named(
        &self,
        jq: &Expression,
        path: &FieldPath,
        levels: usize,
        needed: &mut IndexSet<FieldPath>,
    ) {
        let (Some(field), Some(levels)) = (self.analysis.field(path), levels.checked_sub(1)) else {
            return;
        };
        self.add_named(jq, &path.items(), levels, needed);
        for (name, member) in field.members().filter(|(name, _)| jq.names(name)) {
            let inner = path.child(name);
            if member.required || self.promise.expects(&inner) {
                needed.insert(inner.clone());
            }
            self.add_named(jq, &inner, levels, needed);
        }
    }

    /// The fields that show that this output has come: itself, or for a whole result, those inside it.
    fn telling_fields(&self, path: &FieldPath) -> Vec<FieldPath> {
        if path.depth() > 0 {
            return Vec::from_iter((!self.analysis.is_raw_content(path)).then(|| path.clone()));
        }
        let members = self
            .analysis
            .field(path)
            .into_iter()
            .flat_map(Field::members);
        let inside = members.map(|(name, _)| path.child(name));
        inside.filter(|inner| self.promise.knows(inner)).collect()
    }
}
