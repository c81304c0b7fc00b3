//! An MCP server as a child process: its pipes, its log, and its end.

use std::future::ready;
use std::io;
use std::process::Stdio;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use futures::{Sink, SinkExt, Stream, StreamExt};
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use tokio::process::{self, Command};
use tokio::time::timeout;
use tokio_util::codec::{AnyDelimiterCodec, FramedRead, FramedWrite, LinesCodec};

use super::Log;
use crate::json::MAX_BYTES;
use crate::problem::{Result, problem};
use crate::source::server::StdioCommand;
use crate::text::clip;

/// How long a server gets to leave after its input closes, and again after SIGTERM.
const GRACE: Duration = Duration::from_secs(1);

/// What a server did besides speaking MCP, for when it fails.
#[derive(Default, Clone)]
pub struct Clues {
    pub oversized: bool,
    pub last_stray_line: Option<String>,
    pub last_stderr_line: Option<String>,
}

#[derive(Default, Clone)]
struct Notebook(Arc<Mutex<Clues>>);

impl Notebook {
    fn with<T>(&self, action: impl FnOnce(&mut Clues) -> T) -> T {
        action(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

pub struct Child {
    process: process::Child,
    /// Its id, which is also its process group's, so that what `npx` starts is stopped too.
    #[cfg(unix)]
    group: Option<rustix::process::Pid>,
    stderr: tokio::task::JoinHandle<()>,
    notebook: Notebook,
}

fn lines<R: tokio::io::AsyncRead>(pipe: R) -> FramedRead<R, AnyDelimiterCodec> {
    FramedRead::new(
        pipe,
        AnyDelimiterCodec::new_with_max_length(b"\n".into(), Vec::new(), MAX_BYTES),
    )
}

impl Child {
    /// Starts the server, and gives the two halves of a transport to it.
    pub fn start(
        launch: &StdioCommand,
        log: &Log,
    ) -> Result<(
        Self,
        impl Sink<ClientJsonRpcMessage, Error = io::Error> + Unpin + use<>,
        impl Stream<Item = ServerJsonRpcMessage> + Unpin + use<>,
    )> {
        let mut command = Command::new(&launch.program);
        command
            .args(&launch.args)
            .envs(&launch.env)
            .kill_on_drop(true);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        if let Some(folder) = &launch.folder {
            command.current_dir(folder);
        }
        #[cfg(unix)]
        command.process_group(0);
        let cannot_start = |why: &dyn std::fmt::Display| {
            problem!("cannot start {}: {why}", launch.program)
                .next("Check the command and your PATH.")
        };
        let mut process = command.spawn().map_err(|error| cannot_start(&error))?;
        let (Some(stdin), Some(stdout), Some(stderr)) = (
            process.stdin.take(),
            process.stdout.take(),
            process.stderr.take(),
        ) else {
            return Err(cannot_start(&"it has no pipes"));
        };

        let notebook = Notebook::default();
        let (errors, error_log) = (notebook.clone(), log.clone());
        let stderr = tokio::spawn(lines(stderr).for_each(move |line| {
            if let Some(line) = line.ok().and_then(|line| error_log.write(&line)) {
                errors.with(|clues| clues.last_stderr_line = Some(line));
            }
            ready(())
        }));
        let (sizes, strays, stray_log) = (notebook.clone(), notebook.clone(), log.clone());
        let whole_lines = lines(stdout).take_while(move |line| {
            sizes.with(|clues| clues.oversized = line.is_err());
            ready(line.is_ok())
        });
        // A banner or other stray output is passed over.
        let incoming = whole_lines.filter_map(move |line| {
            let line = line.unwrap_or_default();
            let message = serde_json::from_slice(&line).ok();
            if let Some(stray) = message.is_none().then(|| stray_log.write(&line)).flatten() {
                strays.with(|clues| clues.last_stray_line = Some(stray));
            }
            ready(message)
        });
        let outgoing = SinkExt::<String>::sink_map_err(
            FramedWrite::new(stdin, LinesCodec::new()),
            io::Error::other,
        )
        .with(|message: ClientJsonRpcMessage| {
            ready(serde_json::to_string(&message).map_err(io::Error::from))
        });
        let child = Self {
            #[cfg(unix)]
            group: process
                .id()
                .and_then(|id| rustix::process::Pid::from_raw(id.try_into().ok()?)),
            process,
            stderr,
            notebook,
        };
        Ok((child, outgoing, incoming))
    }

    /// How it ended, if it has, and what it said.
    pub async fn clues(&mut self) -> (Option<std::process::ExitStatus>, Clues) {
        let status = timeout(GRACE / 5, self.process.wait())
            .await
            .ok()
            .and_then(Result::ok);
        if status.is_some() && !self.stderr.is_finished() {
            _ = timeout(GRACE / 5, &mut self.stderr).await;
        }
        let short = |line: Option<String>| line.map(|line| clip(&line, 200).into_owned());
        let clues = self.notebook.with(|clues| clues.clone());
        (
            status,
            Clues {
                last_stray_line: short(clues.last_stray_line),
                last_stderr_line: short(clues.last_stderr_line),
                ..clues
            },
        )
    }

    /// The end that MCP asks for, once the input is closed: wait, then SIGTERM, then SIGKILL.
    pub async fn stop(mut self) {
        _ = timeout(GRACE, self.process.wait()).await;
        #[cfg(unix)]
        if self.signal(rustix::process::Signal::TERM) {
            _ = timeout(GRACE, self.process.wait()).await;
            self.signal(rustix::process::Signal::KILL);
        }
        _ = self.process.kill().await;
    }

    /// False if nothing of the group is left.
    #[cfg(unix)]
    fn signal(&self, signal: rustix::process::Signal) -> bool {
        self.group
            .is_some_and(|group| rustix::process::kill_process_group(group, signal).is_ok())
    }
}
