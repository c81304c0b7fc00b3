//! One unfinished review as it is stored.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Home;
use super::samples::SampleDigests;
use crate::capability::{
    Address, Capability, Likeness, Origin, Prefix, Tool, WrittenName, read_one,
};
use crate::json;
use crate::json::{take, text_at, to_value, typed};
use crate::migration::{StoredReview, upgrade_work};
use crate::problem::{Result, problem};
use crate::review::{Review, Reviewed};
use crate::samples::Sample;

/// The format that is written.
const FORMAT: u64 = 4;

#[derive(Debug, Clone)]
pub struct Record {
    pub heading: RecordHeading,
    /// The decisions of the file that this work went on from. If that differs now, it has news.
    pub since: Option<Review>,
    pub review: Review,
    /// Those that came with the review. They are written to a file of their own.
    pub samples: Vec<Sample>,
}

/// Whose work it is, and where it is saved to.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RecordHeading {
    pub origin: Origin,
    /// Without its schemas and outcomes, which the review has.
    pub capability: Value,
    pub home: Option<Home>,
    /// The review file that the person named, by its canonical path.
    pub given_file: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<Mark>,
    /// The saved samples that the work has taken in.
    #[serde(default)]
    pub tests_since: SampleDigests,
    /// The same of those that were kept in the data folder.
    #[serde(default)]
    pub spare_since: SampleDigests,
}

/// What the person has said of a tool in the list. That it is passed on, its review says.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    Offered,
    Hidden,
}

impl Record {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut value = upgrade_work(json::parse_stored(&json::decode(bytes)?)?);
        if let Some(newer) = value["format"].as_u64().filter(|format| *format > FORMAT) {
            return Err(problem!("a newer wrapwright wrote this (format {newer})"));
        }
        let StoredReview {
            mut review,
            samples,
        } = StoredReview::from_json(take(&mut value, "review"))?;
        review.reviewed = typed(take(&mut value, "reviewed"))?;
        let since = Some(take(&mut value, "since")).filter(|since| !since.is_null());
        let since = since.map(StoredReview::from_json).transpose()?;
        Ok(Self {
            heading: typed(value)?,
            since: since.map(|since| since.review.decisions()),
            review,
            samples,
        })
    }

    pub fn to_bytes(&self) -> serde_json::Result<Vec<u8>> {
        #[derive(Serialize)]
        struct Written<'a> {
            format: u64,
            #[serde(flatten)]
            heading: &'a RecordHeading,
            since: Option<Value>,
            review: Value,
            reviewed: &'a Option<Reviewed>,
        }
        serde_json::to_vec(&Written {
            format: FORMAT,
            heading: &self.heading,
            since: self.since.as_ref().map(Review::to_json),
            review: Review {
                reviewed: None,
                ..self.review.clone()
            }
            .to_json(),
            reviewed: &self.review.reviewed,
        })
    }

    /// The capability as it was last seen.
    pub fn capability(&self) -> Result<Capability> {
        let mut described = self.heading.capability.clone();
        if let (Some(described), Value::Object(reviewed)) =
            (described.as_object_mut(), to_value(&self.review.reviewed))
        {
            described.extend(reviewed);
        }
        read_one(described)
    }
}

impl RecordHeading {
    /// The review file that the work goes on from, where that was recorded.
    pub fn base_file(&self) -> Option<PathBuf> {
        self.given_file
            .clone()
            .or_else(|| Some(self.home.as_ref()?.canonical_review_file()))
    }

    /// Whether the work is known to be on this tool.
    pub fn is_of(&self, tool: &Tool) -> bool {
        tool.origin.is_at(&self.origin.address) && self.is_named_like(tool)
    }

    /// Whether the work may be on this tool, though the record cannot prove it.
    pub fn may_be_of(&self, tool: &Tool) -> bool {
        self.origin.address == Address::Unknown
            && self.origin.label == tool.origin.label
            && self.is_named_like(tool)
    }

    /// A source id can be given one day and left out the next, but two ids are two servers.
    fn is_named_like(&self, tool: &Tool) -> bool {
        let written = WrittenName {
            text: text_at(&self.capability, "name").unwrap_or_default(),
            prefix: text_at(&self.capability, "source_id").map_or(Prefix::Nothing, Prefix::Stated),
        };
        written.likeness(tool.capability.tool_name()) >= Some(Likeness::SameOwnName)
    }
}
