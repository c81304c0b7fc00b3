//! Which capabilities the list shows.

use super::Listing;
use crate::hints::Confidence;
use crate::tui::state::{CatalogList, Progress, Treatment};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Filter {
    #[default]
    All,
    Undecided,
    Treatment(Treatment),
    Progress(Progress),
    Confidence(Confidence),
}

impl Filter {
    pub fn all() -> Vec<Self> {
        let confidences =
            [Confidence::High, Confidence::Medium, Confidence::Low].map(Self::Confidence);
        [Self::All, Self::Undecided]
            .into_iter()
            .chain(Progress::ALL.map(Self::Progress))
            .chain(confidences)
            .chain(Treatment::ALL.map(Self::Treatment))
            .collect()
    }

    pub fn name(self) -> String {
        match self {
            Self::All => "all".to_owned(),
            Self::Undecided => "has open decisions".to_owned(),
            Self::Treatment(treatment) => treatment.name().to_owned(),
            Self::Progress(progress) => progress.name().to_owned(),
            Self::Confidence(confidence) => format!("{} confidence", confidence.name()),
        }
    }

    pub(super) fn admits(self, listing: &Listing, catalog: &CatalogList) -> bool {
        match self {
            Self::All => true,
            Self::Undecided => catalog.is_undecided(listing),
            Self::Treatment(treatment) => catalog.treatment(listing) == treatment,
            Self::Progress(progress) => listing.progress() == progress,
            Self::Confidence(confidence) => listing
                .entry()
                .is_some_and(|entry| entry.analysis.confidence() == confidence),
        }
    }
}
