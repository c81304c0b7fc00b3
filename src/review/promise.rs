//! `seen` and `optional`: what a review promises of the fields that no schema declares.

use std::collections::{BTreeSet, HashSet};
use std::ops::Bound;

use super::{Output, Review, kept_fields};
use crate::hints::ToolAnalysis;
use crate::jq::Expression;
use crate::schema::{FieldPath, JsonType, Observed, Seen, Segment, Start, Types};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Promise {
    pub seen: Seen,
    pub optional: BTreeSet<FieldPath>,
}

impl Promise {
    /// Whether `seen` has the field, or one inside it.
    pub fn knows(&self, path: &FieldPath) -> bool {
        let next = self.seen.range(path..).next();
        next.is_some_and(|(known, _)| path.covers(known))
    }

    /// The fields that `seen` lists right inside the object at `path`.
    pub fn names_in<'a>(&'a self, path: &'a FieldPath) -> impl Iterator<Item = &'a str> {
        let later = self.seen.range((Bound::Excluded(path), Bound::Unbounded));
        let inside = later.map_while(|(inner, _)| path.covers(inner).then_some(inner));
        inside.filter_map(|inner| inner.name_at(path.depth()))
    }

    /// Whether every good result has the field.
    pub fn expects(&self, path: &FieldPath) -> bool {
        self.knows(path) && !self.may_lack(path)
    }

    /// Whether the field is optional, or lies inside one that is.
    pub fn may_lack(&self, path: &FieldPath) -> bool {
        !self.optional.is_empty() && path.ancestry().any(|step| self.optional.contains(&step))
    }

    /// Takes in what further results show, and gives the objects whose names are data.
    fn widen(&mut self, observed: &Observed) -> BTreeSet<FieldPath> {
        let mut varying = observed.varying.clone();
        let new = Self {
            seen: observed.seen.clone(),
            optional: BTreeSet::new(),
        };
        for holder in &observed.reached {
            let old_names = BTreeSet::from_iter(self.names_in(holder).map(str::to_owned));
            let is_new = |name: &str| !old_names.contains(name);
            let mut new_names = new.names_in(holder).peekable();
            if !old_names.is_empty() && new_names.peek().is_some() && new_names.all(is_new) {
                varying.insert(holder.clone());
            }
            let members = old_names.iter().map(|name| holder.child(name));
            self.optional
                .extend(members.filter(|member| !observed.reached.contains(member)));
        }
        for (path, shown) in &observed.seen {
            let types = self.seen.entry(path.clone()).or_insert(Types::NONE);
            *types = as_promised(*types | *shown);
        }
        self.optional.extend(observed.optional.iter().cloned());
        varying
    }
}

/// Samples prove little. A whole number may stand for any number, and null fits every type, so it
/// is written only where nothing else was seen.
fn as_promised(shown: Types) -> Types {
    match shown.without_null() {
        Types::NONE => JsonType::Null.into(),
        types if types.has(JsonType::Integer) => types | JsonType::Number.into(),
        types => types,
    }
}

impl Review {
    /// What it records, with what the tool's successful samples add.
    pub fn promise(&self, analysis: &ToolAnalysis) -> Promise {
        let mut promise = Promise {
            seen: self.seen.clone(),
            optional: self.optional.clone(),
        };
        let Some(successes) = &analysis.successes else {
            return promise;
        };
        let varying = promise.widen(successes);
        // An undeclared field of the structured result must be listed to be named at all, even if
        // only failures have it.
        for used in self
            .uses()
            .into_iter()
            .filter(|used| used.path.start() == Start::Output)
        {
            let field = analysis.field(&used.path).filter(|field| field.is_seen());
            if let Some(field) = field.filter(|_| !promise.knows(&used.path)) {
                let types = Some(field.node.types).filter(|types| *types != Types::ANY);
                promise
                    .seen
                    .insert(used.path.clone(), types.unwrap_or(JsonType::Null.into()));
                promise.optional.insert(used.path);
            }
        }
        let reads = Reads::of(self, &self.kept(analysis), &promise.seen);
        promise.seen.retain(|path, _| {
            reads.is_or_holds(path) || reads.is_beside(path) || reads.returns(path, &varying)
        });
        let Promise { seen, optional } = &mut promise;
        optional.retain(|path| seen.contains_key(path));
        promise
    }

    pub fn record_promise(&mut self, analysis: &ToolAnalysis) {
        let promise = self.promise(analysis);
        (self.seen, self.optional) = (promise.seen, promise.optional);
    }

    /// Each expression of the review and of these outputs, with the path of the value that it gets.
    fn expressions<'a>(&'a self, outputs: &'a [Output]) -> Vec<(FieldPath, &'a Expression)> {
        let of_parse = self
            .parse
            .iter()
            .map(|parse| (parse.source.clone(), &parse.jq));
        let of_rules = self
            .rules
            .iter()
            .map(|rule| (rule.source.clone(), &rule.jq));
        let of_outputs = kept_fields(outputs)
            .into_iter()
            .map(|kept| (kept.path, &kept.output.jq));
        let all = of_parse.chain(of_rules).chain(of_outputs);
        all.filter_map(|(source, jq)| Some((source, jq.as_ref()?)))
            .collect()
    }
}

/// The fields that a wrapper reads.
pub struct Reads {
    /// Those that the review or one of its expressions names.
    named: HashSet<FieldPath>,
    holders: HashSet<FieldPath>,
    /// Those that are returned with all that is inside them.
    whole: HashSet<FieldPath>,
}

impl Reads {
    pub fn of(review: &Review, outputs: &[Output], seen: &Seen) -> Self {
        let mut named = HashSet::from_iter(review.uses().into_iter().map(|used| used.path));
        for (source, jq) in review.expressions(outputs) {
            named.extend(seen.keys().filter(|path| jq.reads(&source, path)).cloned());
        }
        let kept = kept_fields(outputs).into_iter();
        let whole = kept.filter(|kept| kept.output.has_every_field());
        Self {
            holders: named.iter().flat_map(FieldPath::holders).collect(),
            whole: whole.map(|kept| kept.path).collect(),
            named,
        }
    }

    pub fn is_or_holds(&self, path: &FieldPath) -> bool {
        self.named.contains(path) || self.holders.contains(path)
    }

    fn is_beside(&self, path: &FieldPath) -> bool {
        path.last().is_some() && self.holders.contains(&path.parent())
    }

    /// Whether the field is returned inside another, as far down as the fields of a list's items.
    /// What lies deeper stays open, and so does an object whose names are data.
    fn returns(&self, path: &FieldPath, varying: &BTreeSet<FieldPath>) -> bool {
        let Some(kept) = path.holders().find(|holder| self.whole.contains(holder)) else {
            return false;
        };
        let inside = &path.segments()[kept.depth()..];
        let in_item = inside
            .iter()
            .skip_while(|segment| **segment != Segment::Items);
        let mut holders = path.holders().skip(kept.depth());
        in_item.count() <= 2 && !holders.any(|holder| varying.contains(&holder))
    }
}
