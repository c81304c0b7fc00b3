//! Runs the work on a large result on another thread, so that other calls need not wait for it.
//!
//! Parsed text can take dozens of times its size in memory, so few results are worked on at once.

use std::sync::Arc;

use tokio::sync::{Semaphore, oneshot};
use tokio::task::{spawn_blocking, yield_now};

use crate::problem::problem;
use crate::source::McpFailure;

/// Up to these sizes in memory, the work takes a millisecond or so. That is less than it costs to
/// hand the result to another thread.
const QUICK_TO_PARSE: usize = 32 << 10;
const QUICK_TO_COPY: usize = 2 << 20;
/// Results up to this size have turns of their own, so that they never wait for a huge one.
const MEDIUM: usize = 2 << 20;
const MEDIUM_AT_ONCE: usize = 2;
const LARGE_AT_ONCE: usize = 1;
/// How much the results that wait or are worked on may hold together.
const MOST_HELD: usize = 256 << 20;

/// The most costly thing that a wrapper does with a result.
#[derive(Clone, Copy)]
pub enum ResultWork {
    Copying,
    Parsing,
    /// An expression can be slow on any result.
    Computing,
}

impl ResultWork {
    fn is_quick(self, size: usize) -> bool {
        match self {
            Self::Copying => size <= QUICK_TO_COPY,
            Self::Parsing => size <= QUICK_TO_PARSE,
            Self::Computing => false,
        }
    }
}

pub struct Workers {
    medium_turns: Arc<Semaphore>,
    large_turns: Arc<Semaphore>,
    /// One permit for each byte.
    room: Arc<Semaphore>,
}

impl Workers {
    pub fn new() -> Self {
        Self {
            medium_turns: Arc::new(Semaphore::new(MEDIUM_AT_ONCE)),
            large_turns: Arc::new(Semaphore::new(LARGE_AT_ONCE)),
            room: Arc::new(Semaphore::new(MOST_HELD)),
        }
    }

    /// `work` gives its output, and what it has left over. The output does not wait until that is
    /// freed, since freeing a large result takes a tenth of the call's time.
    pub async fn run<T: Send + 'static, Leftover: Send + 'static>(
        &self,
        kind: ResultWork,
        size: usize,
        work: impl FnOnce() -> (T, Leftover) + Send + 'static,
    ) -> Result<T, McpFailure> {
        let turns = match size {
            _ if kind.is_quick(size) => {
                let (done, leftover) = work();
                drop_when_idle(leftover);
                return Ok(done);
            }
            ..=MEDIUM => &self.medium_turns,
            _ => &self.large_turns,
        };
        let bytes = u32::try_from(size.min(MOST_HELD)).unwrap_or(u32::MAX);
        let room = self.room.clone().try_acquire_many_owned(bytes);
        let room = room.map_err(|_| no_room())?;
        let turn = turns.clone().acquire_owned().await;
        let (sender, output) = oneshot::channel();
        // The thread holds the permits, because it goes on even if the call is cancelled.
        spawn_blocking(move || {
            let _permits = (room, turn);
            let (done, _leftover) = work();
            _ = sender.send(done);
        });
        output.await.map_err(|_| McpFailure::Closed)
    }
}

/// A task that yields waits behind all that are ready, such as the one that sends the answer.
fn drop_when_idle(leftover: impl Send + 'static) {
    tokio::spawn(async move {
        yield_now().await;
        drop(leftover);
    });
}

fn no_room() -> McpFailure {
    let limit = MOST_HELD >> 20;
    McpFailure::Unusable(problem!(
        "its result was dropped, because the limit of {limit} MiB for waiting results is reached"
    ))
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use futures::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_large_result_holds_up_only_other_large_ones_and_only_so_many_wait() {
        let workers = Workers::new();
        let (release, released) = mpsc::channel::<()>();
        let mut slow = Box::pin(workers.run(ResultWork::Parsing, MOST_HELD / 2, move || {
            (released.recv(), ())
        }));
        let mut next = Box::pin(workers.run(ResultWork::Parsing, MOST_HELD / 4, || ("next", ())));
        assert!((&mut slow).now_or_never().is_none());
        assert!((&mut next).now_or_never().is_none());
        assert_eq!(
            workers
                .run(ResultWork::Parsing, MEDIUM, || ("medium", ()))
                .await,
            Ok("medium")
        );
        assert_eq!(
            workers
                .run(ResultWork::Parsing, MOST_HELD / 2, || ((), ()))
                .await,
            Err(no_room())
        );

        // A cancelled call keeps its turn until its work is over.
        drop(slow);
        assert_eq!(workers.large_turns.available_permits(), 0);
        drop(release);
        assert_eq!(next.await, Ok("next"));
    }
}
