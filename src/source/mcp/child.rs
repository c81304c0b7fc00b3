//! An MCP server as a child process: its pipes, its log, and its end.

use std::future::ready;
use std::io;
use std::path::PathBuf;
use std::pin::Pin;
use std::process::{ExitStatus, Stdio};
use std::task::{Context, Poll};
use std::time::Duration;

use futures::stream::{BoxStream, poll_fn};
use futures::{FutureExt, Sink, SinkExt, StreamExt};
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, JsonRpcMessage, ServerJsonRpcMessage};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_util::codec::{FramedWrite, LinesCodec};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::failure::{Breach, LastLines, McpFailure};
use super::lines::{PipeLine, pipe_lines};
use super::log::ServerLog;
use super::messages::{Backlog, answer_too_large, read_without_blocking};
use super::throttle::Throttle;
use crate::json::MAX_BYTES;
use crate::pipe::widen_pipe;
use crate::problem::problem;
use crate::source::SERVE_TOKEN_VARIABLE;
use crate::source::server::StdioCommand;

#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};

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
    /// Whether a tool was called while the process ran. Then it is the server, or waits for it.
    was_called: bool,
    breach: Option<Breach>,
    stderr_has_ended: bool,
    last_lines: LastLines,
}

impl ChildClues {
    /// A launcher may start the server, and then exit with success.
    fn has_died(&self) -> bool {
        self.status
            .is_some_and(|status| self.was_called || !status.success())
    }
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
        // Giving up on a handshake closes the server's input, so it may exit because of the timeout.
        let was_running = receiver.borrow().status.is_none();
        let is_over = |clues: &ChildClues| clues.status.is_some() && clues.stderr_has_ended;
        _ = timeout(WAIT_FOR_CLUES, receiver.wait_for(is_over)).await;

        let clues = receiver.borrow();
        let last_lines = clues.last_lines.clone();
        if let Some(breach) = clues.breach {
            return McpFailure::Breach(breach);
        }
        match failure {
            McpFailure::TimedOut { after, .. } if was_running => McpFailure::TimedOut {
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
    throttle: &Throttle,
    stop: CancellationToken,
    keepers: &TaskTracker,
) -> Result<StartedChild, McpFailure> {
    let cannot_start = |reason: String| McpFailure::CannotStart {
        program: command.program.clone(),
        reason,
    };
    if let Some(folder) = command.folder.as_ref().filter(|folder| !folder.is_dir()) {
        return Err(McpFailure::Unusable(
            problem!("its working folder {} does not exist", folder.display())
                .next("Create it, or correct cwd."),
        ));
    }
    let mut process = spawn(command).map_err(|error| cannot_start(error.to_string()))?;
    let (Some(stdin), Some(stdout), Some(stderr)) = (
        process.stdin.take(),
        process.stdout.take(),
        process.stderr.take(),
    ) else {
        return Err(cannot_start("it has no pipes".to_owned()));
    };
    widen_pipe(&stdout);
    let (clues, observer) = watch::channel(ChildClues::default());
    keepers.spawn(ProcessGroup::led_by(process).keep_until(stop, clues.clone()));
    tokio::spawn(log_stderr(stderr, log.clone(), clues.clone()));
    let backlog = Backlog::default();
    let lines = throttle.apply(lines_until_death(stdout, observer.clone()));
    Ok(StartedChild {
        outgoing: messages_to(stdin, backlog.clone(), clues.clone()),
        incoming: messages_from(lines, backlog, log.clone(), clues),
        observer: ChildObserver(observer),
    })
}

/// Platforms differ in where a relative program is looked for once the folder is changed.
#[cfg(not(windows))]
fn program_to_start(command: &StdioCommand) -> io::Result<PathBuf> {
    let program = PathBuf::from(&command.program);
    match &command.folder {
        Some(folder) if command.program.contains('/') => std::path::absolute(folder.join(program)),
        _ => Ok(program),
    }
}

/// Windows finds only an `.exe` by its bare name, and `npx` is `npx.cmd`.
#[cfg(windows)]
fn program_to_start(command: &StdioCommand) -> io::Result<PathBuf> {
    let own_path = command
        .env
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case("PATH"));
    let search_path = own_path
        .map(|(_, path)| path.into())
        .or_else(|| std::env::var_os("PATH"));
    let folder = std::path::absolute(command.folder.as_deref().unwrap_or(".".as_ref()))?;
    which::which_in(&command.program, search_path, folder).map_err(io::Error::other)
}

fn spawn(command: &StdioCommand) -> io::Result<Child> {
    let mut process = Command::new(program_to_start(command)?);
    for name in &command.unset {
        process.env_remove(name);
    }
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
    while let Some(PipeLine::Whole(line) | PipeLine::TooLong { start: line, .. }) =
        lines.next().await
    {
        if let Some(logged) = log.write(&line) {
            clues.send_modify(|clues| clues.last_lines.stderr = Some(logged));
        }
    }
    clues.send_modify(|clues| clues.stderr_has_ended = true);
}

fn messages_to(
    stdin: ChildStdin,
    backlog: Backlog,
    clues: watch::Sender<ChildClues>,
) -> MessageSink {
    let lines = FramedWrite::new(stdin, LinesCodec::new());
    let encode = move |message: ClientJsonRpcMessage| {
        backlog.note_sent(&message);
        if let JsonRpcMessage::Request(sent) = &message
            && let ClientRequest::CallToolRequest(_) = sent.request
        {
            clues.send_if_modified(|clues| {
                clues.was_called |= clues.status.is_none();
                false
            });
        }
        ready(serde_json::to_string(&message).map_err(io::Error::from))
    };
    Box::pin(SinkExt::<String>::sink_map_err(lines, io::Error::other).with(encode))
}

/// The pipe does not end with the server if a program that the server started still holds it.
fn lines_until_death(
    stdout: ChildStdout,
    mut clues: watch::Receiver<ChildClues>,
) -> BoxStream<'static, PipeLine> {
    let death = async move {
        _ = clues.wait_for(ChildClues::has_died).await;
        sleep(WAIT_FOR_CLUES).await;
    };
    let mut death = death.boxed();
    let mut lines = pipe_lines(stdout, MAX_BYTES);
    let next = move |context: &mut Context<'_>| match lines.poll_next_unpin(context) {
        Poll::Pending => death.poll_unpin(context).map(|()| None),
        line => line,
    };
    poll_fn(next).fuse().boxed()
}

fn messages_from(
    lines: BoxStream<'static, PipeLine>,
    backlog: Backlog,
    log: ServerLog,
    clues: watch::Sender<ChildClues>,
) -> BoxStream<'static, ServerJsonRpcMessage> {
    let read = move |(): &mut (), line| {
        ready(match line {
            Ok(OutputLine::Message(message)) => Some(Some(*message)),
            // A banner or other stray output is passed over.
            Ok(OutputLine::Stray(line)) => {
                if let Some(logged) = log.write(&line) {
                    clues.send_modify(|clues| clues.last_lines.stray_stdout = Some(logged));
                }
                Some(None)
            }
            // The stream ends here, and the connection with it.
            Err(breach) => {
                clues.send_modify(|clues| clues.breach = Some(breach));
                None
            }
        })
    };
    let lines = lines.then(move |line| read_line(line, backlog.clone()));
    let messages = lines.scan((), read);
    messages.filter_map(ready).fuse().boxed()
}

enum OutputLine {
    Message(Box<ServerJsonRpcMessage>),
    Stray(Vec<u8>),
}

async fn read_line(line: PipeLine, backlog: Backlog) -> Result<OutputLine, Breach> {
    let line = match line {
        PipeLine::Whole(line) => line,
        PipeLine::TooLong { start, end } => {
            let refusal = answer_too_large(&start, &end).ok_or(Breach::TooLarge)?;
            return Ok(OutputLine::Message(Box::new(refusal)));
        }
    };
    let (message, line) = read_without_blocking(line).await;
    match message {
        Some(message) if backlog.has_room_for(&message, line.len()) => {
            Ok(OutputLine::Message(Box::new(message)))
        }
        Some(_) => Err(Breach::Flood),
        None if is_a_length_header(&line) => Err(Breach::LengthHeaders),
        None => Ok(OutputLine::Stray(line)),
    }
}

/// A server may also print the headers of a request of its own, but not with HTTP's line ending.
fn is_a_length_header(line: &[u8]) -> bool {
    const NAME: &[u8] = b"content-length:";
    let start = line.get(..NAME.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(NAME)) && line.ends_with(b"\r\n")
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
            _ = timeout(GRACE, self.until_all_have_left()).await;
            self.signal(Signal::KILL);
        }
        _ = self.leader.kill().await;
    }

    /// A launcher leaves at once, while the server behind it may still be tidying up.
    #[cfg(unix)]
    async fn until_all_have_left(&mut self) {
        const BETWEEN_LOOKS: Duration = Duration::from_millis(10);
        _ = self.leader.wait().await;
        while self
            .id
            .is_some_and(|id| test_kill_process_group(id).is_ok())
        {
            tokio::time::sleep(BETWEEN_LOOKS).await;
        }
    }

    /// False if nothing of the group is left.
    #[cfg(unix)]
    fn signal(&self, signal: Signal) -> bool {
        self.id
            .is_some_and(|id| kill_process_group(id, signal).is_ok())
    }
}
