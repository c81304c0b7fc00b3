//! An MCP server as a child process: its pipes, its log, and its end.

use std::future::ready;
use std::io;
use std::pin::Pin;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use futures::stream::BoxStream;
use futures::{Sink, SinkExt, StreamExt};
use rmcp::model::{
    ClientJsonRpcMessage, CustomResult, RequestId, ServerJsonRpcMessage, ServerResult,
};
#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process_group};
use serde::Deserialize;
use serde_json::Value;
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_util::codec::{FramedWrite, LinesCodec};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::failure::{LastLines, McpFailure};
use super::lines::{PipeLine, pipe_lines};
use super::log::ServerLog;
use crate::json::MAX_BYTES;
use crate::source::SERVE_TOKEN_VARIABLE;
use crate::source::server::StdioCommand;

/// How long a server gets to leave after its input closes, and again after SIGTERM.
const GRACE: Duration = Duration::from_secs(1);
/// How long a failure waits for the exit status and the last lines, which come a moment later.
const WAIT_FOR_CLUES: Duration = Duration::from_millis(400);

type MessageSink = Pin<Box<dyn Sink<ClientJsonRpcMessage, Error = io::Error> + Send>>;

pub(super) struct StartedChild {
    pub outgoing: MessageSink,
    pub incoming: BoxStream<'static, ServerJsonRpcMessage>,
    pub observer: ChildObserver,
}

/// What a server did besides speaking MCP, for when it fails.
#[derive(Default)]
struct ChildClues {
    status: Option<ExitStatus>,
    sent_oversized_line: bool,
    stderr_has_ended: bool,
    last_lines: LastLines,
}

#[derive(Clone)]
pub(super) struct ChildObserver(watch::Receiver<ChildClues>);

impl ChildObserver {
    /// Adds what the process did to a failure that the protocol alone cannot explain.
    pub async fn explain(&self, failure: McpFailure) -> McpFailure {
        let (McpFailure::Died { step, .. } | McpFailure::TimedOut { step, .. }) = failure else {
            return failure;
        };
        let mut receiver = self.0.clone();
        let is_over = |clues: &ChildClues| clues.status.is_some() && clues.stderr_has_ended;
        _ = timeout(WAIT_FOR_CLUES, receiver.wait_for(is_over)).await;

        let clues = receiver.borrow();
        let last_lines = clues.last_lines.clone();
        match failure {
            _ if clues.sent_oversized_line => McpFailure::TooLarge,
            McpFailure::TimedOut { after, .. } if clues.status.is_none() => McpFailure::TimedOut {
                step,
                after,
                last_lines,
            },
            _ => McpFailure::Died {
                step,
                status: clues.status,
                last_lines,
            },
        }
    }
}

/// Starts the server. A task among `keepers` owns the process, and ends it once `stop` is cancelled.
pub(super) fn start(
    command: &StdioCommand,
    log: &ServerLog,
    stop: CancellationToken,
    keepers: &TaskTracker,
) -> Result<StartedChild, McpFailure> {
    let cannot_start = |reason: String| McpFailure::CannotStart {
        program: command.program.clone(),
        reason,
    };
    let mut process = spawn(command).map_err(|error| cannot_start(error.to_string()))?;
    let (Some(stdin), Some(stdout), Some(stderr)) = (
        process.stdin.take(),
        process.stdout.take(),
        process.stderr.take(),
    ) else {
        return Err(cannot_start("it has no pipes".to_owned()));
    };
    let (clues, observer) = watch::channel(ChildClues::default());
    keepers.spawn(ProcessGroup::led_by(process).keep_until(stop, clues.clone()));
    tokio::spawn(log_stderr(stderr, log.clone(), clues.clone()));
    Ok(StartedChild {
        outgoing: messages_to(stdin),
        incoming: messages_from(stdout, log.clone(), clues),
        observer: ChildObserver(observer),
    })
}

fn spawn(command: &StdioCommand) -> io::Result<Child> {
    let mut process = Command::new(&command.program);
    process
        .args(&command.args)
        .env_remove(SERVE_TOKEN_VARIABLE)
        .envs(&command.env)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .kill_on_drop(true);
    if let Some(folder) = &command.folder {
        process.current_dir(folder);
    }
    #[cfg(unix)]
    process.process_group(0);
    process.spawn()
}

async fn log_stderr(stderr: ChildStderr, log: ServerLog, clues: watch::Sender<ChildClues>) {
    let mut lines = pipe_lines(stderr, MAX_BYTES);
    while let Some(PipeLine::Whole(line) | PipeLine::TooLong(line)) = lines.next().await {
        if let Some(logged) = log.write(&line) {
            clues.send_modify(|clues| clues.last_lines.stderr = Some(logged));
        }
    }
    clues.send_modify(|clues| clues.stderr_has_ended = true);
}

fn messages_to(stdin: ChildStdin) -> MessageSink {
    let lines = FramedWrite::new(stdin, LinesCodec::new());
    let encode = |message: ClientJsonRpcMessage| {
        ready(serde_json::to_string(&message).map_err(io::Error::from))
    };
    Box::pin(SinkExt::<String>::sink_map_err(lines, io::Error::other).with(encode))
}

fn messages_from(
    stdout: ChildStdout,
    log: ServerLog,
    clues: watch::Sender<ChildClues>,
) -> BoxStream<'static, ServerJsonRpcMessage> {
    let read = move |(): &mut (), line| {
        let PipeLine::Whole(line) = line else {
            // The stream ends here, and the connection with it.
            clues.send_modify(|clues| clues.sent_oversized_line = true);
            return ready(None);
        };
        let message = read_message(&line);
        // A banner or other stray output is passed over.
        if message.is_none()
            && let Some(logged) = log.write(&line)
        {
            clues.send_modify(|clues| clues.last_lines.stray_stdout = Some(logged));
        }
        ready(Some(message))
    };
    let messages = pipe_lines(stdout, MAX_BYTES).scan((), read);
    messages.filter_map(ready).fuse().boxed()
}

#[derive(Deserialize)]
struct Response {
    id: RequestId,
    result: Value,
}

/// A tool's result and a list of tools stay plain JSON. rmcp would try each of its twenty kinds of
/// result on a copy of them, which takes several times as long as reading them.
fn read_message(line: &[u8]) -> Option<ServerJsonRpcMessage> {
    const MARKS: [&str; 3] = ["content", "structuredContent", "tools"];
    if let Ok(Response { id, result }) = serde_json::from_slice(line)
        && MARKS.iter().any(|key| result.get(key).is_some())
        && result
            .get("resultType")
            .is_none_or(|kind| kind == "complete")
    {
        let result = ServerResult::CustomResult(CustomResult(result));
        return Some(ServerJsonRpcMessage::response(result, id));
    }
    serde_json::from_slice(line).ok()
}

/// A child and all that it starts in turn, as `npx` starts the real server.
struct ProcessGroup {
    leader: Child,
    /// The leader's id, which tokio forgets once the leader has exited.
    #[cfg(unix)]
    id: Option<Pid>,
}

impl ProcessGroup {
    fn led_by(leader: Child) -> Self {
        Self {
            #[cfg(unix)]
            id: leader
                .id()
                .and_then(|id| Pid::from_raw(id.try_into().ok()?)),
            leader,
        }
    }

    async fn keep_until(mut self, stop: CancellationToken, clues: watch::Sender<ChildClues>) {
        if let Some(status) = stop.run_until_cancelled(self.leader.wait()).await {
            clues.send_modify(|clues| clues.status = status.ok());
            // The server itself may outlive the program that launched it.
            stop.cancelled().await;
        }
        // The end that MCP asks for, once the input is closed: wait, then SIGTERM, then SIGKILL.
        if let Ok(status) = timeout(GRACE, self.leader.wait()).await {
            clues.send_modify(|clues| clues.status = status.ok());
        }
        #[cfg(unix)]
        if self.signal(Signal::TERM) {
            _ = timeout(GRACE, self.leader.wait()).await;
            self.signal(Signal::KILL);
        }
        _ = self.leader.kill().await;
    }

    /// False if nothing of the group is left.
    #[cfg(unix)]
    fn signal(&self, signal: Signal) -> bool {
        self.id
            .is_some_and(|id| kill_process_group(id, signal).is_ok())
    }
}
