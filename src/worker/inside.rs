//! What a worker runs.

use std::io::{self, BufWriter};
use std::process::{self, ExitCode};
use std::sync::mpsc;
use std::thread;

use super::frames::{self, Frame};

/// The thread that reads jobs needs little, and its stack counts against the limit on memory.
const READER_STACK_BYTES: usize = 256 << 10;

/// Does jobs until the parent has gone. A job that `work` cannot read ends the worker.
pub fn do_jobs(mebibytes: u64, mut work: impl FnMut(Vec<Frame>) -> Option<Vec<Frame>>) -> ExitCode {
    let (sender, jobs) = mpsc::channel();
    // A parent that is killed cannot kill its workers. This thread notices that even during a job.
    let read_jobs = move || {
        while frames::receive_job(&mut io::stdin().lock()).is_ok_and(|job| sender.send(job).is_ok())
        {
        }
        process::exit(0)
    };
    if thread::Builder::new()
        .stack_size(READER_STACK_BYTES)
        .spawn(read_jobs)
        .is_ok()
    {
        limit_memory(mebibytes << 20);
    }
    let mut replies = BufWriter::new(io::stdout().lock());
    for job in jobs {
        if work(job).is_none_or(|reply| frames::send_reply(&mut replies, &reply).is_err()) {
            break;
        }
    }
    ExitCode::FAILURE
}

/// Setting a limit fails only where a lower one holds already.
#[cfg(unix)]
fn limit_memory(bytes: u64) {
    use rustix::process::{Resource, Rlimit, setrlimit};
    for (resource, most) in [(Resource::Data, Some(bytes)), (Resource::Core, Some(0))] {
        _ = setrlimit(
            resource,
            Rlimit {
                current: most,
                maximum: most,
            },
        );
    }
}

#[cfg(not(unix))]
fn limit_memory(_bytes: u64) {}
