//! Joins what two running copies decided about one capability.

use std::collections::HashSet;
use std::hash::Hash;

use indexmap::IndexMap;

use super::Review;
use crate::hints::Subject;

/// Ours where we changed it, else theirs.
fn choose<T: PartialEq + Clone>(base: &T, ours: &T, theirs: &T) -> T {
    if ours == base { theirs } else { ours }.clone()
}

/// Chooses key by key, so that decisions about different things all survive. The order is ours if we changed it.
fn by_key<T: PartialEq + Clone, K: Hash + Eq + Clone, C: FromIterator<T>>(
    lists: [Vec<T>; 3],
    key: impl Fn(&T) -> K,
) -> C {
    let [base, ours, theirs] = lists.map(|list| {
        let mut groups: IndexMap<K, Vec<T>> = IndexMap::new();
        list.into_iter()
            .for_each(|item| groups.entry(key(&item)).or_default().push(item));
        groups
    });
    let (first, second) = if ours.keys().eq(base.keys()) {
        (&theirs, &ours)
    } else {
        (&ours, &theirs)
    };
    let keys = first
        .keys()
        .chain(second.keys().filter(|key| !first.contains_key(*key)));
    keys.flat_map(|key| {
        choose(&base.get(key), &ours.get(key), &theirs.get(key))
            .cloned()
            .unwrap_or_default()
    })
    .collect()
}

impl Review {
    /// This review with the changes that `theirs` made to `base`. Where both changed one thing, ours stands.
    pub fn merge(&self, base: &Self, theirs: &Self, subject: &Subject) -> Self {
        let all = [base, self, theirs];
        macro_rules! scalar {
            ($field:ident) => {
                choose(&base.$field, &self.$field, &theirs.$field)
            };
        }
        macro_rules! keyed {
            ($field:ident, $key:expr) => {
                by_key(
                    all.map(|review| review.$field.clone().into_iter().collect()),
                    $key,
                )
            };
        }
        let has_outputs =
            self.outputs.is_some() && base.outputs.is_none() || scalar!(outputs).is_some();
        let mut merged = Self {
            version: self.version,
            capability: scalar!(capability),
            source_id: scalar!(source_id),
            name: scalar!(name),
            rules: self.rules.clone(),
            rejected: keyed!(rejected, Clone::clone),
            default_outcome: scalar!(default_outcome),
            outputs: has_outputs.then(|| {
                by_key(all.map(|review| review.kept(subject)), |output| {
                    (output.source.clone(), output.name().to_owned())
                })
            }),
            dropped: keyed!(dropped, Clone::clone),
            on_error: scalar!(on_error),
            inputs: keyed!(inputs, |(name, _)| name.clone()),
            retry: scalar!(retry),
            timeout_seconds: scalar!(timeout_seconds),
            seen: keyed!(seen, |(path, _)| path.clone()),
            samples: keyed!(samples, |pinned| pinned.name.clone()),
            reopened: keyed!(reopened, |drift| (
                drift.concern.clone(),
                drift.field.clone()
            )),
            reviewed: self.reviewed.clone(),
        };
        merged.merge_rules(base, self, theirs, subject);
        merged.settle_clashes(self);
        merged
    }

    /// Where both sides added rules, theirs go in at the proposed place, so that neither side's is dead.
    fn merge_rules(&mut self, base: &Self, ours: &Self, theirs: &Self, subject: &Subject) {
        self.rules = by_key(
            [base, ours, theirs].map(|review| review.rules.clone()),
            |rule| rule.source.clone(),
        );
        if ours.rules != base.rules {
            let is_theirs_alone = |rule: &mut super::Rule| ours.rule_on(&rule.source).is_none();
            let added: Vec<_> = self.rules.extract_if(.., is_theirs_alone).collect();
            for rule in added
                .into_iter()
                .filter(|rule| !ours.rejected.contains(&rule.source))
            {
                self.put_rule(subject, rule);
            }
        }
    }

    /// Opposite answers to one question, or one name taken twice.
    fn settle_clashes(&mut self, ours: &Self) {
        let ruled: HashSet<_> = self.rules.iter().map(|rule| &rule.source).collect();
        self.rejected.retain(|path| !ruled.contains(path));
        let mut names = HashSet::new();
        for outputs in self.outputs.iter_mut() {
            outputs.retain(|output| {
                !(self.dropped.contains(&output.source) && ours.dropped.contains(&output.source))
            });
            for output in outputs {
                self.dropped.remove(&output.source);
                while !names.insert(output.name().to_owned()) {
                    output.rename = Some(format!("{}_2", output.name()));
                }
            }
        }
    }
}
