//! The parts of the screen. Each folder has one part's state, its keys and its view.

pub mod arguments;
pub mod decisions;
pub mod fields;
pub mod inputs;
pub mod parsing;
pub mod result;
pub mod rule;
pub mod samples;
pub mod settings;
pub mod tabs;
pub mod tools;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::Keymap;
use super::keys::{Action, Scope};
use super::open_review::OpenReview;
use super::state::{App, CatalogEntry, Work};
use super::view::detail::Detail;
use super::view::footer::OfferedActions;
use crate::schema::FieldPath;

/// The panes of a review that can have the focus.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Pane {
    Decisions,
    Fields,
    Inputs,
    /// The rule on this field, or the one that it would get.
    Rule(FieldPath),
    Samples,
    Arguments,
}

/// All that the rest of the screen needs of a pane.
pub struct PaneDefinition {
    /// Whose keys apply while it has the focus.
    pub scope: Scope,
    pub on_action: fn(&mut OpenReview, Action),
    /// Draws the upper box on the left.
    pub draw: fn(&mut Buffer, Rect, &Work, &CatalogEntry),
    /// Explains the selected row.
    pub detail: fn(&Keymap, &Work, &CatalogEntry) -> Detail,
    /// The keys for the footer.
    pub offered: fn(&App, &Work, &CatalogEntry) -> OfferedActions,
}

impl Pane {
    pub fn definition(&self) -> &'static PaneDefinition {
        match self {
            Self::Decisions => &decisions::DEFINITION,
            Self::Fields => &fields::DEFINITION,
            Self::Inputs => &inputs::DEFINITION,
            Self::Rule(_) => &rule::DEFINITION,
            Self::Samples => &samples::DEFINITION,
            Self::Arguments => &arguments::DEFINITION,
        }
    }

    pub fn is_for_trying(&self) -> bool {
        matches!(self, Self::Samples | Self::Arguments)
    }
}
