//! Runs an expression in a worker, so that it can neither hang nor end the program that waits for it.

use std::cell::Cell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, mpsc};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::Value;
use tokio::runtime::{Builder, Handle};

use super::{Expression, JqFault};
use crate::worker::{Frame, Stopped, Workers};

pub const JOB_KIND: &str = "jq";
/// For all the expressions of one answer together, unless the review has a timeout.
pub const TIME_LIMIT: Duration = Duration::from_secs(5);
/// The screen runs a review again after every key, so a run that took this long is remembered.
const SLOW: Duration = Duration::from_millis(50);
/// The way to a worker and back is not the expression's time. It would add up over the items of a list.
const HANDING_OVER: Duration = Duration::from_millis(1);
const MOST_REMEMBERED: usize = 256;

type Computed = Result<Option<Value>, JqFault>;

/// Off in a worker, which is bounded as a whole, and in a program that only links this library.
static RUNS_IN_WORKERS: AtomicBool = AtomicBool::new(false);
static WORKERS: LazyLock<Workers> = LazyLock::new(|| Workers::new(JOB_KIND));
/// By a hash of the expression and its input.
static SLOW_RUNS: LazyLock<Mutex<HashMap<u64, TimedRun>>> = LazyLock::new(Mutex::default);
/// Workers are async, and most callers are not.
static RUNTIME: LazyLock<Result<Handle, String>> = LazyLock::new(|| {
    let runtime = Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| error.to_string())?;
    let handle = runtime.handle().clone();
    let thread =
        std::thread::Builder::new().spawn(move || runtime.block_on(std::future::pending::<()>()));
    thread.map(|_| handle).map_err(|error| error.to_string())
});

#[derive(Clone, Copy)]
struct TimeBudget {
    limit: Duration,
    left: Duration,
}

#[derive(Clone)]
struct TimedRun {
    /// None if the time ran out.
    computed: Option<Computed>,
    took: Duration,
}

thread_local! {
    static BUDGET: Cell<Option<TimeBudget>> = const { Cell::new(None) };
}

pub fn run_in_workers() {
    RUNS_IN_WORKERS.store(true, Ordering::Relaxed);
}

/// The expressions that `work` runs get this much time together.
pub fn within<T>(limit: Duration, work: impl FnOnce() -> T) -> T {
    let outer = BUDGET.replace(Some(TimeBudget { limit, left: limit }));
    let done = work();
    BUDGET.set(outer);
    done
}

pub(super) fn run(expression: &Expression, input: &Value) -> Computed {
    if !RUNS_IN_WORKERS.load(Ordering::Relaxed) {
        return expression.run_in_place(input);
    }
    let Some(TimeBudget { limit, left }) = BUDGET.get() else {
        return within(TIME_LIMIT, || run(expression, input));
    };
    let out_of_time = Err(JqFault::Stopped(Stopped::OutOfTime(limit)));
    if left.is_zero() {
        return out_of_time;
    }
    let job = [expression.written.clone(), input.to_string()];
    let run = remembered_or_new(job, left);
    BUDGET.set(Some(TimeBudget {
        limit,
        left: left.saturating_sub(run.took),
    }));
    run.computed.unwrap_or(out_of_time)
}

fn remembered_or_new(job: [String; 2], time: Duration) -> TimedRun {
    let key = BuildHasherDefault::<DefaultHasher>::new().hash_one(&job);
    let known = SLOW_RUNS.lock().get(&key).cloned();
    // One that ran out of time may well end if it is given more.
    if let Some(run) = known.filter(|run| run.computed.is_some() || run.took + SLOW >= time) {
        return run;
    }
    let started = Instant::now();
    let run = match in_a_worker(job, time) {
        Err(JqFault::Stopped(Stopped::OutOfTime(_))) => TimedRun {
            computed: None,
            took: time,
        },
        computed => TimedRun {
            computed: Some(computed),
            took: started.elapsed().saturating_sub(HANDING_OVER),
        },
    };
    if run.took >= SLOW {
        let mut runs = SLOW_RUNS.lock();
        if runs.len() >= MOST_REMEMBERED {
            runs.clear();
        }
        runs.insert(key, run.clone());
    }
    run
}

/// The reply has no frame for no value, one for a value, and an empty one before a fault.
fn in_a_worker(job: [String; 2], limit: Duration) -> Computed {
    let runtime = RUNTIME.clone().map_err(Stopped::CannotStart);
    let (sender, reply) = mpsc::channel();
    runtime.map_err(JqFault::Stopped)?.spawn(async move {
        _ = sender.send(
            WORKERS
                .run(&job.each_ref().map(String::as_bytes), limit)
                .await,
        );
    });
    let reply = reply.recv().unwrap_or(Err(Stopped::Crashed));
    let crashed = |_| JqFault::Stopped(Stopped::Crashed);
    match &reply.map_err(JqFault::Stopped)?[..] {
        [] => Ok(None),
        [value] => serde_json::from_slice(value).map(Some).map_err(crashed),
        [_, .., fault] => Err(serde_json::from_slice(fault).map_err(crashed)?),
    }
}

/// What a worker does with each job. One expression often comes many times, once for each item of a list.
pub fn worker() -> impl FnMut(Vec<Frame>) -> Option<Vec<Frame>> {
    let mut compiled: HashMap<Frame, Expression> = HashMap::new();
    move |job| {
        let [written, input] = job.try_into().ok()?;
        if compiled.len() >= MOST_REMEMBERED {
            compiled.clear();
        }
        let expression = match compiled.entry(written) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let new = Expression::new(str::from_utf8(place.key()).ok()?).ok()?;
                place.insert(new)
            }
        };
        Some(
            match expression.run_in_place(&serde_json::from_slice(&input).ok()?) {
                Ok(value) => Vec::from_iter(value.map(|value| value.to_string().into_bytes())),
                Err(fault) => vec![Frame::new(), serde_json::to_vec(&fault).ok()?],
            },
        )
    }
}
