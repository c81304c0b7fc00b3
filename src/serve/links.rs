//! The resources that results have linked to. A client may read those even where the server's other
//! resources are not passed on, or the link would lead nowhere.

use indexmap::IndexSet;
use parking_lot::Mutex;
use rmcp::model::{CallToolResponse, ContentBlock};

/// Beyond this many, the older half is forgotten.
const MOST_LINKS: usize = 16_384;
/// A longer address holds its own data, as `data:` does.
const LONGEST_ADDRESS: usize = 2048;

/// Their addresses, the oldest first.
#[derive(Default)]
pub struct Links(Mutex<IndexSet<String>>);

impl Links {
    pub fn note_those_in(&self, response: &CallToolResponse) {
        let CallToolResponse::Complete(result) = response else {
            return;
        };
        for block in &result.content {
            if let ContentBlock::ResourceLink(link) = block
                && link.uri.len() <= LONGEST_ADDRESS
            {
                let mut known = self.0.lock();
                if known.len() >= MOST_LINKS {
                    known.drain(..MOST_LINKS / 2);
                }
                known.insert(link.uri.clone());
            }
        }
    }

    pub fn has(&self, uri: &str) -> bool {
        self.0.lock().contains(uri)
    }
}
