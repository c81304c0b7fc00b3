//! The resources that results have linked to. A client may read those even where the server's other
//! resources are not passed on, or the link would lead nowhere.

use std::hash::{BuildHasher, RandomState};

use indexmap::IndexSet;
use parking_lot::Mutex;
use rmcp::model::{CallToolResponse, ContentBlock};

/// Beyond this many, the older half is forgotten.
const MOST_LINKS: usize = 16_384;
#[derive(Default)]
pub struct Links {
    /// Of their addresses, which can be long. The oldest comes first.
    hashes: Mutex<IndexSet<u64>>,
    hasher: RandomState,
}

impl Links {
    pub fn note_those_in(&self, response: &CallToolResponse) {
        let CallToolResponse::Complete(result) = response else {
            return;
        };
        for block in &result.content {
            if let ContentBlock::ResourceLink(link) = block {
                let mut known = self.hashes.lock();
                if known.len() >= MOST_LINKS {
                    known.drain(..MOST_LINKS / 2);
                }
                known.insert(self.hasher.hash_one(&link.uri));
            }
        }
    }

    pub fn has(&self, uri: &str) -> bool {
        self.hashes.lock().contains(&self.hasher.hash_one(uri))
    }
}
