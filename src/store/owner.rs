//! Which tool a review is of. The screen and the commands both ask here.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::home::canonical_folder_of;
use crate::capability::{
    Capability, Kind, Likeness, OriginStamp, Tool, matches_several, no_such_capability,
};
use crate::problem::{Problem, Result, problem};
use crate::review::{Review, Reviewed};
use crate::text::nearest_name;

/// The tools of one source, by name. A tool is known by its position in the list.
pub struct ToolIndex<'a> {
    tools: &'a [Tool],
    by_own_name: HashMap<&'a str, Vec<usize>>,
}

/// Whose a saved review is that nobody named.
#[derive(Debug, PartialEq, Eq)]
pub enum Ownership {
    Of(usize),
    /// It could be of any of these, and does not say which.
    InDoubt(Vec<usize>),
    /// It was saved for a tool of the same name as these, but from somewhere else.
    Elsewhere(Vec<usize>),
}

/// A saved review, and where it lies.
struct Sought<'a> {
    review: &'a Review,
    /// None if the review does not say where it was saved from.
    stamp: Option<&'a OriginStamp>,
    folder: &'a Path,
}

impl<'a> ToolIndex<'a> {
    pub fn new(tools: &'a [Tool]) -> Self {
        let mut by_own_name: HashMap<&str, Vec<usize>> = HashMap::new();
        for (position, tool) in tools.iter().enumerate() {
            by_own_name
                .entry(tool.capability.tool_name().own)
                .or_default()
                .push(position);
        }
        Self { tools, by_own_name }
    }

    /// The tool of a review that a person named. Naming it vouches for it, so where it was saved
    /// from only tells twins apart. None if its tool is gone.
    pub fn tool_of(&self, review: &Review, file: &Path) -> Result<Option<usize>> {
        let folder = canonical_folder_of(file);
        let sought = Sought::new(review, &folder);
        let mut found = self.named_like(review, Likeness::OtherSource);
        let from_there = self.filtered(&found, |tool| sought.is_from(tool));
        if !from_there.is_empty() || self.is_gone_from_its_origin(&sought) {
            found = from_there;
        }
        match self.told_apart_by_schemas(review, found)[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            ref twins => {
                let described = twins
                    .iter()
                    .map(|position| describe(&self.tools[*position]));
                Err(matches_several(&review.capability, described))
            }
        }
    }

    /// Says that the review's tool is not among these, and what is that comes near.
    pub fn not_found(&self, review: &Review) -> Problem {
        let namesakes = self.named_like(review, Likeness::OtherSource);
        if let (Some(stamp), Some(position)) = (&review.origin, namesakes.first()) {
            let other_file = &self.tools[*position].origin.label;
            return problem!("{} is gone from {}", review.capability, stamp.label).next(
                format_args!("If it has moved to {other_file}, give that file as the source."),
            );
        }
        let names = self.tools.iter().map(|tool| tool.capability.name.as_str());
        no_such_capability(&review.capability, names)
    }

    /// For a review that lies in the folder that is saved to, which is canonical.
    pub fn ownership(&self, review: &Review, folder: &Path) -> Ownership {
        let sought = Sought::new(review, folder);
        let found = self.named_like(review, Likeness::AfterPrefix { own_length: 0 });
        let mut owners = self.filtered(&found, |tool| sought.is_from(tool));
        if owners.is_empty() && !self.is_gone_from_its_origin(&sought) {
            owners = self.filtered(&found, |tool| sought.may_be_from(tool));
        }
        match self.told_apart_by_schemas(review, owners)[..] {
            [] => Ownership::Elsewhere(found),
            [only] => Ownership::Of(only),
            ref twins => Ownership::InDoubt(twins.to_vec()),
        }
    }

    /// Whether the review says that it was saved from this source, which lists all its tools at once.
    pub fn is_source_of(&self, review: &Review, folder: &Path) -> bool {
        let sought = Sought::new(review, folder);
        let first = self.tools.first();
        first.is_some_and(|tool| tool.capability.kind == Kind::McpTool && sought.is_from(tool))
            || self.is_gone_from_its_origin(&sought)
    }

    /// For a review whose tool is gone: the one that may be the same under a new name. It has the
    /// same schemas or the same description, and of several such the nearest name.
    pub fn renamed_tool(&self, review: &Review, is_free: impl Fn(usize) -> bool) -> Option<usize> {
        let is_alike = |capability: &Capability| {
            let description = Some(&capability.description).filter(|text| !text.is_empty());
            review.reviewed == Some(Reviewed::of(capability))
                || description.is_some() && description == review.tool_description.as_ref()
        };
        let alike: BTreeMap<&str, usize> = self
            .tools
            .iter()
            .enumerate()
            .filter(|(position, tool)| is_free(*position) && is_alike(&tool.capability))
            .map(|(position, tool)| (tool.capability.name.as_str(), position))
            .collect();
        alike
            .get(nearest_name(review.own_name(), alike.keys().copied())?.name)
            .copied()
    }

    /// One file or server can list a name twice. Unfinished work then goes to only one of the two.
    pub fn is_first_choice_for(&self, review: &Review, position: usize) -> bool {
        let tool = &self.tools[position];
        let namesakes = &self.by_own_name[tool.capability.tool_name().own];
        let twins = self.filtered(namesakes, |other| {
            other.origin == tool.origin
                && other.capability.tool_name() == tool.capability.tool_name()
        });
        self.told_apart_by_schemas(review, twins).first() == Some(&position)
    }

    /// The tools whose names fit best, if they fit at least as well as `least`.
    fn named_like(&self, review: &Review, least: Likeness) -> Vec<usize> {
        let written = review.written_name();
        let with_such_a_name: Vec<&usize> = written
            .own_names()
            .filter_map(|own| self.by_own_name.get(own))
            .flatten()
            .collect();
        let rate =
            |position: &usize| written.likeness(self.tools[*position].capability.tool_name());
        let best = with_such_a_name
            .iter()
            .copied()
            .filter_map(rate)
            .max()
            .filter(|best| *best >= least);
        with_such_a_name
            .into_iter()
            .filter(|position| best.is_some() && rate(position) == best)
            .copied()
            .collect()
    }

    /// Whether this source is the one that the review was saved from, so that a twin in another
    /// of its files must not stand in for a tool that has gone.
    fn is_gone_from_its_origin(&self, sought: &Sought) -> bool {
        let Some(first) = self
            .tools
            .first()
            .filter(|tool| tool.origin.is_found_in_folder)
        else {
            return false;
        };
        let saved_from = sought.stamp.and_then(|stamp| stamp.place(sought.folder));
        saved_from.is_some_and(|file| {
            Some(&*canonical_folder_of(&file)) == first.origin.file().and_then(Path::parent)
        })
    }

    /// Of twins, the one whose schemas are those reviewed. If there is not just one, all of them.
    fn told_apart_by_schemas(&self, review: &Review, twins: Vec<usize>) -> Vec<usize> {
        if twins.len() < 2 {
            return twins;
        }
        let unchanged = self.filtered(&twins, |tool| {
            review.reviewed == Some(Reviewed::of(&tool.capability))
        });
        if unchanged.len() == 1 {
            unchanged
        } else {
            twins
        }
    }

    fn filtered(&self, positions: &[usize], test: impl Fn(&Tool) -> bool) -> Vec<usize> {
        positions
            .iter()
            .copied()
            .filter(|position| test(&self.tools[*position]))
            .collect()
    }
}

impl<'a> Sought<'a> {
    fn new(review: &'a Review, folder: &'a Path) -> Self {
        let stamp = review.origin.as_ref().filter(|stamp| stamp.is_known());
        Self {
            review,
            stamp,
            folder,
        }
    }

    fn is_from(&self, tool: &Tool) -> bool {
        self.stamp
            .is_some_and(|stamp| stamp.is_of(&tool.origin, self.folder))
    }

    /// For a tool with a fitting name that the review does not name as its own.
    fn may_be_from(&self, tool: &Tool) -> bool {
        let name = tool.capability.tool_name();
        let is_same_name = self.review.written_name().likeness(name) == Some(Likeness::Same);
        // A source id names one server, however that is reached.
        if is_same_name && name.source_id.is_some() {
            return true;
        }
        match self.stamp {
            // Several of wf's sources can have a node of one name, and they are not all at hand.
            None => is_same_name || tool.capability.kind == Kind::McpTool,
            Some(stamp) => {
                let has_moved = stamp
                    .place(self.folder)
                    .is_some_and(|place| !place.exists());
                has_moved && stamp.is_like(&tool.origin)
            }
        }
    }
}

fn describe(tool: &Tool) -> String {
    format!("{} in {}", tool.capability.tool_name(), tool.origin.label)
}
