//! One worker, as its parent sees it.

use std::io;
use std::path::PathBuf;
use std::process::Stdio;

use tokio::io::{AsyncReadExt, BufReader, BufWriter};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use super::frames::{self, Frame};
use super::{ARGUMENT, Stopped};
use crate::pipe::widen_pipe;

/// Dropping it kills the process.
pub struct Worker {
    child: Child,
    jobs: BufWriter<ChildStdin>,
    replies: BufReader<ChildStdout>,
}

impl Worker {
    pub fn start(kind: &str, mebibytes: u64) -> Result<Self, Stopped> {
        let cannot_start = |error: io::Error| Stopped::CannotStart(error.to_string());
        let mut child = Command::new(this_program().map_err(cannot_start)?)
            .args([ARGUMENT, kind, &mebibytes.to_string()])
            // Or else the allocator reserves a gibibyte before the limit is set, and then draws on that.
            .env("MIMALLOC_ARENA_RESERVE", "0")
            .env("RUST_BACKTRACE", "0")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .map_err(cannot_start)?;
        let (jobs, replies) = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .ok_or(Stopped::Crashed)?;
        widen_pipe(&jobs);
        widen_pipe(&replies);
        Ok(Self {
            child,
            jobs: BufWriter::new(jobs),
            replies: BufReader::new(replies),
        })
    }

    /// The system may have killed it while it was idle.
    pub fn if_alive(mut self) -> Option<Self> {
        matches!(self.child.try_wait(), Ok(None)).then_some(self)
    }

    pub async fn run(&mut self, job: &[&[u8]]) -> Result<Vec<Frame>, Stopped> {
        let exchange = async {
            frames::send_job(&mut self.jobs, job).await?;
            frames::receive_reply(&mut self.replies).await
        };
        match exchange.await {
            Ok(reply) => reply.ok_or(Stopped::ReplyTooLarge),
            Err(_) => Err(self.cause_of_death().await),
        }
    }

    /// Rust ends a process in the same way for each of these, and only its last words differ. They
    /// are not passed on, since a panic may quote a result.
    async fn cause_of_death(&mut self) -> Stopped {
        let mut last_words = Vec::new();
        if let Some(mut stderr) = self.child.stderr.take() {
            _ = stderr.read_to_end(&mut last_words).await;
        }
        match String::from_utf8_lossy(&last_words) {
            said if said.contains("memory allocation of") || said.contains("capacity overflow") => {
                Stopped::OutOfMemory
            }
            said if said.contains("overflowed its stack") => Stopped::OutOfStack,
            _ => Stopped::Crashed,
        }
    }
}

/// On Linux this is still the running program after an upgrade has replaced its file.
fn this_program() -> io::Result<PathBuf> {
    match cfg!(target_os = "linux") {
        true => Ok("/proc/self/exe".into()),
        false => std::env::current_exe(),
    }
}
