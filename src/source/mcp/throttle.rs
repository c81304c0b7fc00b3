//! Stops reading from a server while its results pile up for a client that does not read them.

use futures::stream::BoxStream;
use futures::{Stream, StreamExt};
use tokio::sync::watch;

/// The default never waits.
#[derive(Clone, Default)]
pub struct Throttle {
    unsent_bytes: Option<watch::Receiver<usize>>,
    limit: usize,
}

impl Throttle {
    pub fn new(unsent_bytes: watch::Receiver<usize>, limit: usize) -> Self {
        Self {
            unsent_bytes: Some(unsent_bytes),
            limit,
        }
    }

    /// Returns once no more than the limit is unsent.
    pub async fn wait(&self) {
        if let Some(mut unsent) = self.unsent_bytes.clone() {
            _ = unsent.wait_for(|bytes| *bytes <= self.limit).await;
        }
    }

    /// The stream, which now waits while more than the limit is unsent.
    pub fn apply<T: Send + 'static>(
        &self,
        stream: impl Stream<Item = T> + Send + 'static,
    ) -> BoxStream<'static, T> {
        let throttle = self.clone();
        let held_back = move |item| {
            let throttle = throttle.clone();
            async move {
                throttle.wait().await;
                item
            }
        };
        stream.then(held_back).boxed()
    }
}
