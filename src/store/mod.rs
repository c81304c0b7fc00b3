//! What is written to disk and read back: saved files, unfinished work and settings, and which
//! tool each review belongs to.

mod drafts;
mod home;
mod keep;
mod open_lock;
mod owner;
mod pairing;
mod record;
mod samples;
mod save;
mod settings;
mod spare;
mod tracking;
mod unfinished;
mod write;

use std::path::{Path, PathBuf};

pub use home::Home;
use home::file_stem;
pub use keep::{Kept, Version, WorkToKeep};
pub use owner::ToolIndex;
pub use pairing::{
    GivenReview, Library, Paired, Pairings, Recent, Saved, Unclaimed, WhyUnclaimed, has_its_patch,
};
pub use record::Mark;
pub use samples::FileStamp;
pub use save::{Bundle, JsonFile};
pub use settings::Settings;
pub use tracking::Tracking;
pub use unfinished::StoreView;
pub use write::{write_all, write_groups};

/// The platform's folders for this program. Either is missing where the user has no home.
#[derive(Debug, Clone, Default)]
pub struct Folders {
    pub config: Option<PathBuf>,
    pub data: Option<PathBuf>,
}

impl Folders {
    pub fn of_user() -> Self {
        let folders = directories::ProjectDirs::from("", "", env!("CARGO_PKG_NAME"));
        folders.map_or_else(Self::default, |folders| Self {
            config: Some(folders.config_dir().to_owned()),
            data: Some(folders.data_dir().to_owned()),
        })
    }

    pub fn under(home: &Path) -> Self {
        Self {
            config: Some(home.join("config")),
            data: Some(home.join("data")),
        }
    }
}
