//! Where the lines go that a server writes besides its messages.

use std::sync::Arc;

use crate::source::Secrets;
use crate::text::clip;

const LONGEST_LINE: usize = 2000;

/// Takes each line of a server's stderr and stray output, with its secrets hidden.
pub type LogSink = Arc<dyn Fn(String) + Send + Sync>;

#[derive(Clone)]
pub(super) struct ServerLog {
    pub secrets: Secrets,
    pub sink: LogSink,
}

impl ServerLog {
    /// Gives the line as it was logged. A blank one is not logged.
    pub fn write(&self, bytes: &[u8]) -> Option<String> {
        // Hiding comes first, because half of a secret would not be recognised.
        let hidden = self.secrets.hide(&String::from_utf8_lossy(bytes));
        let line = clip(hidden.trim_end(), LONGEST_LINE).into_owned();
        if line.is_empty() {
            return None;
        }
        (self.sink)(line.clone());
        Some(line)
    }
}
