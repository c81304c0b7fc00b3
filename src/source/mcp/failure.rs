//! The ways in which a request to an MCP server fails, and the words for each.

use std::error::Error;
use std::fmt;
use std::process::ExitStatus;
use std::time::Duration;

use rmcp::ServiceError;
use rmcp::service::ClientInitializeError;
use rmcp::transport::streamable_http_client::StreamableHttpError;
use serde_json::Value;

use crate::http::{root_cause, timed_out};
use crate::json::too_large;
use crate::problem::{Problem, problem};
use crate::source::Secrets;
use crate::text::clip;

const LONGEST_REASON: usize = 300;
const LONGEST_QUOTED_LINE: usize = 200;
const CHECK_THE_ADDRESS: &str = "Check the address, the headers and that the server is running.";

/// Why a request got no result. A result that has `isError` set is still a result.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum McpFailure {
    CannotStart {
        program: String,
        reason: String,
    },
    CannotConnect {
        reason: String,
    },
    /// HTTP 401 or 403.
    Unauthorized,
    /// An HTTP request broke off, so the server may or may not have acted on it.
    RequestBroke {
        reason: String,
    },
    /// What answers at the address does not speak MCP.
    NotMcp {
        reason: String,
    },
    BadHandshake {
        reason: String,
    },
    /// The server answered with a JSON-RPC error.
    Refused {
        step: McpStep,
        code: i32,
        message: String,
        data: Option<Box<Value>>,
    },
    /// The server exited, or closed the connection. The next request connects again.
    Died {
        step: McpStep,
        status: Option<ExitStatus>,
        last_lines: LastLines,
    },
    TimedOut {
        step: McpStep,
        after: Duration,
        last_lines: LastLines,
    },
    TooLarge,
    BadAnswer {
        step: McpStep,
        reason: String,
    },
    /// The tool asks for more input, or runs as a task.
    Unfinished,
    /// The tool asked for input, and the client gave none.
    Unanswered {
        reason: String,
    },
    /// A check of ours failed, such as the one for pages that never end.
    Unusable(Problem),
    /// The connection was closed from this side.
    Closed,
}

/// What the server was asked for when it failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum McpStep {
    Handshake,
    ListTools,
    CallTool,
}

/// What a child process last wrote besides MCP, which often says why it failed.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct LastLines {
    pub stray_stdout: Option<String>,
    pub stderr: Option<String>,
}

impl McpFailure {
    pub fn bad_result(reason: &impl fmt::Display) -> Self {
        Self::BadAnswer {
            step: McpStep::CallTool,
            reason: reason.to_string(),
        }
    }

    /// Whether the same request could well succeed the next time.
    pub fn may_pass(&self) -> bool {
        matches!(
            self,
            Self::CannotStart { .. }
                | Self::CannotConnect { .. }
                | Self::RequestBroke { .. }
                | Self::NotMcp { .. }
                | Self::Refused { .. }
                | Self::Died { .. }
                | Self::TimedOut { .. }
        )
    }

    pub(super) fn timed_out(step: McpStep, after: Duration) -> Self {
        Self::TimedOut {
            step,
            after,
            last_lines: LastLines::default(),
        }
    }

    fn died(step: McpStep) -> Self {
        Self::Died {
            step,
            status: None,
            last_lines: LastLines::default(),
        }
    }

    pub(super) fn of_request(error: ServiceError, step: McpStep) -> Self {
        match error {
            ServiceError::McpError(error) => Self::Refused {
                step,
                code: error.code.0,
                message: error.message.into_owned(),
                data: error.data.map(Box::new),
            },
            ServiceError::TransportClosed => Self::died(step),
            ServiceError::TransportSend(error) => Self::of_transport(&*error.error, step),
            other => Self::BadAnswer {
                step,
                reason: other.to_string(),
            },
        }
    }

    pub(super) fn of_handshake(error: ClientInitializeError) -> Self {
        match error {
            ClientInitializeError::LegacyFallbackFailed { fallback, .. } => {
                Self::of_handshake(*fallback)
            }
            ClientInitializeError::ConnectionClosed(_) => Self::died(McpStep::Handshake),
            ClientInitializeError::TransportError { error, .. } => {
                Self::of_transport(&*error.error, McpStep::Handshake)
            }
            other => Self::BadHandshake {
                reason: other.to_string(),
            },
        }
    }

    fn of_transport(error: &(dyn Error + 'static), step: McpStep) -> Self {
        let Some(error) = error.downcast_ref::<StreamableHttpError<reqwest::Error>>() else {
            // The other transport is a pipe, which fails only when its reader has gone.
            return Self::died(step);
        };
        match error {
            StreamableHttpError::Client(error) if error.is_connect() => Self::CannotConnect {
                reason: root_cause(error),
            },
            StreamableHttpError::Client(error) => Self::RequestBroke {
                reason: root_cause(error),
            },
            StreamableHttpError::ResponseBodyTooLarge { .. } => Self::TooLarge,
            StreamableHttpError::AuthRequired(_) | StreamableHttpError::InsufficientScope(_) => {
                Self::Unauthorized
            }
            other => Self::NotMcp {
                reason: other.to_string(),
            },
        }
    }

    pub(super) fn without(mut self, secrets: &Secrets) -> Self {
        match &mut self {
            Self::CannotStart { program: text, .. }
            | Self::CannotConnect { reason: text }
            | Self::RequestBroke { reason: text }
            | Self::NotMcp { reason: text }
            | Self::BadHandshake { reason: text }
            | Self::Unanswered { reason: text }
            | Self::BadAnswer { reason: text, .. } => *text = secrets.hide(text),
            Self::Refused { message, data, .. } => {
                *message = secrets.hide(message);
                data.iter_mut().for_each(|data| secrets.hide_in(data));
            }
            Self::Unusable(problem) => *problem = problem.clone().map(|text| secrets.hide(text)),
            // Their lines come from the log, which hides secrets.
            Self::Died { .. } | Self::TimedOut { .. } => {}
            Self::Unauthorized | Self::TooLarge | Self::Unfinished | Self::Closed => {}
        }
        self
    }
}

/// The problem does not name the server; [`Server::blame`](crate::source::Server::blame) adds that.
impl From<McpFailure> for Problem {
    fn from(failure: McpFailure) -> Self {
        match failure {
            McpFailure::CannotStart { program, reason } => {
                problem!("cannot start {program}: {reason}")
                    .next("Check the command and your PATH.")
            }
            McpFailure::CannotConnect { reason } => {
                problem!("cannot connect: {reason}").next(CHECK_THE_ADDRESS)
            }
            McpFailure::Unauthorized => problem!("wants authorization (HTTP 401 or 403)")
                .next("Pass a token with --header 'Authorization: Bearer ${TOKEN}'."),
            McpFailure::RequestBroke { reason } => {
                problem!("the request failed: {reason}").next(CHECK_THE_ADDRESS)
            }
            McpFailure::NotMcp { reason } => {
                problem!("did not answer as an MCP server: {reason}").next(CHECK_THE_ADDRESS)
            }
            McpFailure::BadHandshake { reason } => {
                let reason = clip(&reason, LONGEST_REASON);
                problem!("failed the MCP handshake: {reason}")
                    .next("Check that this is an MCP server.")
            }
            McpFailure::Refused {
                step,
                code,
                message,
                ..
            } => problem!("refused {step}: {message} (code {code})"),
            McpFailure::Died {
                step,
                status,
                last_lines,
            } => match status {
                Some(status) => problem!("exited ({status}) during {step}{last_lines}")
                    .next("Run the command by itself to see why."),
                None => problem!("closed the connection during {step}{last_lines}")
                    .next("Check that it is still running."),
            },
            McpFailure::TimedOut {
                step,
                after,
                last_lines,
            } => timed_out(&step.to_string(), after).and(&last_lines.to_string()),
            McpFailure::TooLarge => too_large().at("its reply"),
            McpFailure::BadAnswer { step, reason } => {
                problem!("sent a bad answer to {step}: {reason}")
            }
            McpFailure::Unfinished => problem!("the tool asks for more input or runs as a task")
                .next("Call it elsewhere and load its result as a sample."),
            McpFailure::Unanswered { reason } => problem!("the tool asks for input: {reason}"),
            McpFailure::Unusable(problem) => problem,
            McpFailure::Closed => problem!("is not connected any more"),
        }
    }
}

impl fmt::Display for McpStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Handshake => "the MCP handshake",
            Self::ListTools => "tools/list",
            Self::CallTool => "tools/call",
        })
    }
}

/// Clauses to put at the end of a sentence about the server.
impl fmt::Display for LastLines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = &self.stray_stdout {
            let line = clip(line, LONGEST_QUOTED_LINE);
            write!(f, "; it wrote {line:?}, which is not MCP")?;
        }
        if let Some(line) = &self.stderr {
            let line = clip(line, LONGEST_QUOTED_LINE);
            write!(f, "; its last message was {line:?}")?;
        }
        Ok(())
    }
}
