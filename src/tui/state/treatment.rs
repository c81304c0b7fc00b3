//! Whether a tool is wrapped, passed on or hidden, and what it adds to a client's list of tools.

use std::cell::OnceCell;

use super::CatalogEntry;
use crate::json::json_size;
use crate::plan::Plan;
use crate::review::Review;
use crate::store::Mark;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Treatment {
    Wrap,
    PassOn,
    Hide,
}

impl Treatment {
    pub const ALL: [Self; 3] = [Self::Wrap, Self::PassOn, Self::Hide];

    pub fn name(self) -> &'static str {
        match self {
            Self::Wrap => "wrapped",
            Self::PassOn => "passed on",
            Self::Hide => "hidden",
        }
    }

    pub fn verb(self) -> &'static str {
        match self {
            Self::Wrap => "wrap",
            Self::PassOn => "pass on",
            Self::Hide => "hide",
        }
    }
}

/// The bytes that a tool takes in a list of tools. They are worked out only for the list's header.
#[derive(Default)]
pub struct ListedSizes {
    own: OnceCell<usize>,
    pub served: OnceCell<usize>,
}

impl CatalogEntry {
    /// What becomes of it once the person chooses among the tools. To decide anything about its
    /// results is to wrap it, and so is to name it or build an argument. A pin is not, since one pin
    /// can be given to all tools.
    pub fn treatment(&self) -> Treatment {
        let review = &self.review;
        let is_begun = review.key_about_results().is_some()
            || review.name.is_some()
            || !review.new_inputs.is_empty();
        match self.tracking.mark {
            Some(Mark::Hidden) if self.saved.is_none() => Treatment::Hide,
            _ if self.review.kind.is_passed_on() => Treatment::PassOn,
            None if self.saved.is_none() && !is_begun => Treatment::Hide,
            _ => Treatment::Wrap,
        }
    }

    pub fn is_marked(&self) -> bool {
        self.tracking.mark.is_some() || self.review.kind.is_passed_on()
    }

    /// A hidden tool keeps its decisions. One that is passed on keeps only those about its inputs and name.
    pub fn treat(&mut self, treatment: Treatment) {
        self.tracking.mark = Some(match treatment {
            Treatment::Hide => Mark::Hidden,
            Treatment::Wrap | Treatment::PassOn => Mark::Offered,
        });
        match (treatment, self.review.kind.is_passed_on()) {
            (Treatment::Wrap, true) => {
                self.review = self.review.as_wrapper(self.default_kind(), &self.declared);
            }
            (Treatment::PassOn, false) => {
                self.review = self.review.as_passed_on(&self.declared);
                self.made.clear();
            }
            _ => {}
        }
    }

    /// As the server lists it.
    pub fn own_size(&self) -> usize {
        *self.listed_sizes.own.get_or_init(|| {
            let as_it_is = Review::new(&self.declared).as_passed_on(&self.declared);
            json_size(&Plan::new(&as_it_is, &self.declared).served_tool())
        })
    }

    /// As `serve` would list it.
    pub fn served_size(&self) -> usize {
        *self
            .listed_sizes
            .served
            .get_or_init(|| json_size(&Plan::new(&self.review, &self.analysis).served_tool()))
    }
}
