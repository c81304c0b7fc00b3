//! How far a review has got.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Progress {
    New,
    Underway,
    Ready,
    Saved,
    Drifted,
}

impl Progress {
    pub const ALL: [Self; 5] = [
        Self::New,
        Self::Underway,
        Self::Ready,
        Self::Saved,
        Self::Drifted,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Underway => "in progress",
            Self::Ready => "ready",
            Self::Saved => "saved",
            Self::Drifted => "drifted",
        }
    }

    pub fn is_undecided(self) -> bool {
        !matches!(self, Self::Ready | Self::Saved)
    }
}
