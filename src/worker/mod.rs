//! Bounds a piece of work in time and in memory, by running it in another process of this program.
//!
//! No thread can be stopped from outside, and a failed allocation or an overflowing stack ends a whole
//! process. A worker can be killed, and its death ends only its job. `process` is one worker as
//! seen from here, `inside` is what it runs, and `frames` is what passes between the two.

mod frames;
mod inside;
mod process;

use std::fmt;
use std::fmt::Display;
use std::time::Duration;

use parking_lot::Mutex;
use process::Worker;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout};

pub use frames::Frame;
pub use inside::do_jobs;

/// The first argument of a worker. The kind of its jobs and its memory in MiB follow.
pub const ARGUMENT: &str = "--as-worker";

/// A job starts in the first pool, and starts again in a later one if it outgrows that. So jobs that
/// never end hold up only other slow ones.
const POOLS: [PoolSize; 3] = [
    PoolSize {
        workers: 2,
        mebibytes: SMALL_MEBIBYTES,
        longest_job: Duration::from_millis(500),
    },
    PoolSize {
        workers: 2,
        mebibytes: SMALL_MEBIBYTES,
        longest_job: Duration::MAX,
    },
    PoolSize {
        workers: 1,
        mebibytes: LARGE_MEBIBYTES,
        longest_job: Duration::MAX,
    },
];
const SMALL_MEBIBYTES: u64 = 64;
const LARGE_MEBIBYTES: u64 = 512;
/// A larger job is unlikely to fit a small worker, so it is not tried there.
const MOST_BYTES_OF_A_SMALL_JOB: usize = 8 << 20;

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
    pools: [Pool; 3],
}

struct PoolSize {
    workers: usize,
    mebibytes: u64,
    longest_job: Duration,
}

struct Pool {
    size: PoolSize,
    turns: Semaphore,
    idle: Mutex<Vec<Worker>>,
}

impl Workers {
    pub fn new(kind: &'static str) -> Self {
        Self {
            kind,
            pools: POOLS.map(Pool::new),
        }
    }

    /// The wait for a worker does not count against `limit`. Dropping the future kills the worker.
    pub async fn run(&self, job: &[&[u8]], limit: Duration) -> Result<Vec<Frame>, Stopped> {
        let bytes: usize = job.iter().map(|frame| frame.len()).sum();
        let (mut needs_much_memory, mut time_left) = (bytes > MOST_BYTES_OF_A_SMALL_JOB, limit);
        for pool in &self.pools {
            if needs_much_memory && pool.is_small() {
                continue;
            }
            let _turn = pool.turns.acquire().await;
            let started = Instant::now();
            match timeout(
                time_left.min(pool.size.longest_job),
                pool.run(self.kind, job),
            )
            .await
            {
                Ok(Err(Stopped::OutOfMemory)) => needs_much_memory = true,
                Ok(ended) => return ended,
                Err(_) if time_left <= pool.size.longest_job => {
                    return Err(Stopped::OutOfTime(limit));
                }
                Err(_) => {}
            }
            time_left = time_left.saturating_sub(started.elapsed());
        }
        Err(Stopped::OutOfMemory)
    }
}

impl Pool {
    fn new(size: PoolSize) -> Self {
        Self {
            turns: Semaphore::new(size.workers),
            size,
            idle: Mutex::default(),
        }
    }

    fn is_small(&self) -> bool {
        self.size.mebibytes == SMALL_MEBIBYTES
    }

    async fn run(&self, kind: &str, job: &[&[u8]]) -> Result<Vec<Frame>, Stopped> {
        let waiting = self.idle.lock().pop().and_then(Worker::if_alive);
        let mut worker = waiting.map_or_else(|| Worker::start(kind, self.size.mebibytes), Ok)?;
        let reply = worker.run(job).await?;
        // A process keeps the memory that it has once used. The next large job must have all its
        // room, or the same result would fit one time and not another.
        if self.is_small() {
            self.idle.lock().push(worker);
        }
        Ok(reply)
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
