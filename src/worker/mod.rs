//! Bounds a piece of work in time and in memory, by running it in another process of this program.
//!
//! No thread can be stopped from outside, and a failed allocation or an overflowing stack ends a whole
//! process. A worker can be killed, and its death ends only its job. `process` is one worker as
//! seen from here, `inside` is what it runs, and `frames` is what passes between the two.

mod frames;
mod inside;
mod process;

use std::fmt::{self, Display};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use frames::Frame;
pub use inside::do_jobs;
use process::Worker;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout};

/// The first argument of a worker. The kind of its jobs and its memory in MiB follow.
pub const ARGUMENT: &str = "--as-worker";

/// Most jobs need little memory, so several run at once. The rest take turns in one large worker.
const SMALL_WORKERS: usize = 4;
const SMALL_MEBIBYTES: u64 = 64;
const LARGE_MEBIBYTES: u64 = 512;
/// A larger job is unlikely to fit a small worker, so it is not tried there.
const MOST_BYTES_OF_A_SMALL_JOB: usize = 2 << 20;

/// Why a job has no reply.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Stopped {
    OutOfTime(Duration),
    OutOfMemory,
    OutOfStack,
    ReplyTooLarge,
    Crashed,
    CannotStart(String),
}

/// Workers for one kind of job. Each is started when it is first needed, and a small one is used again.
pub struct Workers {
    kind: &'static str,
    small: Pool,
    large: Pool,
}

struct Pool {
    mebibytes: u64,
    turns: Semaphore,
    idle: Mutex<Vec<Worker>>,
}

impl Workers {
    pub fn new(kind: &'static str) -> Self {
        Self {
            kind,
            small: Pool::new(SMALL_WORKERS, SMALL_MEBIBYTES),
            large: Pool::new(1, LARGE_MEBIBYTES),
        }
    }

    /// The wait for a worker does not count against `limit`. Dropping the future kills the worker.
    pub async fn run(&self, job: &[&[u8]], limit: Duration) -> Result<Vec<Frame>, Stopped> {
        let is_small =
            job.iter().map(|frame| frame.len()).sum::<usize>() <= MOST_BYTES_OF_A_SMALL_JOB;
        let mut time_left = limit;
        for pool in [&self.small, &self.large]
            .into_iter()
            .skip(usize::from(!is_small))
        {
            let _turn = pool.turns.acquire().await;
            let started = Instant::now();
            match timeout(time_left, pool.run(self.kind, job)).await {
                Ok(Err(Stopped::OutOfMemory)) => {
                    time_left = time_left.saturating_sub(started.elapsed())
                }
                Ok(ended) => return ended,
                Err(_) => return Err(Stopped::OutOfTime(limit)),
            }
        }
        Err(Stopped::OutOfMemory)
    }
}

impl Pool {
    fn new(workers: usize, mebibytes: u64) -> Self {
        Self {
            mebibytes,
            turns: Semaphore::new(workers),
            idle: Mutex::default(),
        }
    }

    async fn run(&self, kind: &str, job: &[&[u8]]) -> Result<Vec<Frame>, Stopped> {
        let waiting = self.idle().pop().and_then(Worker::if_alive);
        let mut worker = waiting.map_or_else(|| Worker::start(kind, self.mebibytes), Ok)?;
        let reply = worker.run(job).await?;
        // A process keeps the memory that it has once used. The next large job must have all its
        // room, or the same result would fit one time and not another.
        if self.mebibytes == SMALL_MEBIBYTES {
            self.idle().push(worker);
        }
        Ok(reply)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Worker>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Completes a sentence about the work, such as "The expression …".
impl Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfTime(limit) => {
                write!(f, "took longer than the limit of {} s", limit.as_secs_f32())
            }
            Self::OutOfMemory => write!(
                f,
                "needed more memory than the limit of {LARGE_MEBIBYTES} MiB"
            ),
            Self::OutOfStack => f.write_str("nested its calls past the limit of the stack"),
            Self::ReplyTooLarge => write!(
                f,
                "gave more than the limit of {} MiB",
                frames::MOST_BYTES >> 20
            ),
            Self::Crashed => f.write_str("crashed, which is a fault in wrapwright"),
            Self::CannotStart(why) => write!(f, "got no process to run in ({why})"),
        }
    }
}
