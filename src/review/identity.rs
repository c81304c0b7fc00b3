//! Which capability a review is of.

use super::Review;
use crate::capability::{Capability, Kind, Prefix, WrittenName, prefix_of};

impl Review {
    /// The name of its capability, and how far that can be taken at its word.
    pub fn written_name(&self) -> WrittenName<'_> {
        let prefix = match (&self.source_id, &self.origin, &self.reviewed) {
            (Some(source_id), ..) => Prefix::Stated(source_id),
            // A review that records its origin also records any source id.
            (None, Some(_), _) => Prefix::Nothing,
            // Format 1 saved the name of a node of wf's in one piece.
            (None, None, Some(_)) => Prefix::WfSource,
            (None, None, None) => Prefix::Anything,
        };
        WrittenName {
            text: &self.capability,
            prefix,
        }
    }

    /// The name of its capability without the source id, as far as the review states one.
    pub fn own_name(&self) -> &str {
        let source_id = self.source_id.as_deref().unwrap_or_default();
        self.capability
            .strip_prefix(source_id)
            .and_then(|rest| rest.strip_prefix('.'))
            .unwrap_or(&self.capability)
    }

    /// Ties a loaded review to the capability that it matched. A source id on the capability wins.
    pub fn adopt(&mut self, capability: &Capability) {
        let named = prefix_of(&self.capability, &capability.name).map(str::to_owned);
        let source_id = capability
            .source_id
            .clone()
            .or(self.source_id.take())
            .or(named);
        self.set_source_id(capability, source_id);
        // It has served its purpose, and is no decision. Saving writes it anew.
        self.origin = None;
    }

    pub fn adopted_by(mut self, capability: &Capability) -> Self {
        self.adopt(capability);
        self
    }

    /// Only an MCP tool's source id can be chosen.
    pub fn set_source_id(&mut self, capability: &Capability, source_id: Option<String>) {
        self.source_id = match capability.kind {
            Kind::McpTool => source_id,
            Kind::Node(_) | Kind::SavedWrapper(_) => capability.source_id.clone(),
        };
        self.capability = capability.full_name(self.source_id.as_deref());
    }
}
