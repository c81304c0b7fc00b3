//! Which capabilities the list shows.

use super::Listing;
use crate::hints::Confidence;
use crate::tui::state::Progress;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Filter {
    #[default]
    All,
    NeedsAPerson,
    Progress(Progress),
    Confidence(Confidence),
}

impl Filter {
    pub fn all() -> Vec<Self> {
        let confidences =
            [Confidence::High, Confidence::Medium, Confidence::Low].map(Self::Confidence);
        [Self::All, Self::NeedsAPerson]
            .into_iter()
            .chain(Progress::ALL.map(Self::Progress))
            .chain(confidences)
            .collect()
    }

    pub fn name(self) -> String {
        match self {
            Self::All => "all".to_owned(),
            Self::NeedsAPerson => "needs a person".to_owned(),
            Self::Progress(progress) => progress.name().to_owned(),
            Self::Confidence(confidence) => format!("{} confidence", confidence.name()),
        }
    }

    pub(super) fn admits(self, listing: &Listing) -> bool {
        match self {
            Self::All => true,
            Self::NeedsAPerson => listing.progress().needs_a_person(),
            Self::Progress(progress) => listing.progress() == progress,
            Self::Confidence(confidence) => listing
                .entry()
                .is_some_and(|entry| entry.subject.confidence() == confidence),
        }
    }
}
