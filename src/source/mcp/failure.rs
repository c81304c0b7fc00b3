//! The ways in which a request to an MCP server fails.

use std::error::Error;
use std::fmt;
use std::process::ExitStatus;
use std::time::Duration;

use reqwest::StatusCode;
use rmcp::service::ClientInitializeError;
use rmcp::transport::auth::WWWAuthenticateParams;
use rmcp::{ErrorData, ServiceError};
use serde_json::Value;

use super::http::HttpError;
use super::messages::UNREADABLE;
use crate::http::root_cause;
use crate::problem::Problem;
use crate::source::Secrets;
use crate::source::sign_in::reason_of;
use crate::text::some_of;

const REVISIONS_NAMED: usize = 6;
/// `URLElicitationRequiredError`, of revision 2025-11-25.
const OPEN_AN_ADDRESS: i32 = -32042;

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
    /// HTTP 401.
    Unauthorized(Challenge),
    /// HTTP 403.
    Forbidden(Challenge),
    TooManyRequests {
        retry_after: Option<String>,
    },
    /// None is followed, since it could carry the headers to a host that the person never named.
    Redirected {
        status: StatusCode,
        target: String,
    },
    /// The HTTP transport of 2024-11-05.
    OldTransport,
    /// Any other status of failure, with the body.
    HttpStatus {
        status: StatusCode,
        said: String,
    },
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
    Breach(Breach),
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

/// A `WWW-Authenticate` header. It is empty if there was none.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Challenge(pub String);

impl Challenge {
    /// The scopes that it says a token lacks. None if that is not what is wrong.
    pub(super) fn lacking_scopes(&self) -> Option<Vec<String>> {
        // The address serves only to resolve a link, which is not used here.
        let params = WWWAuthenticateParams::parse(&self.0, &"http://localhost".parse().ok()?);
        let scopes = params
            .scope
            .as_deref()
            .unwrap_or_default()
            .split_whitespace();
        params
            .is_insufficient_scope()
            .then(|| scopes.map(str::to_owned).collect())
    }
}

/// Something that a server does, after which nothing more is read from it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Breach {
    TooLarge,
    Flood,
    LengthHeaders,
}

/// What the server was asked for when it failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum McpStep {
    Handshake,
    ListTools,
    CallTool,
    /// Holds the method, such as `resources/read`.
    Other(&'static str),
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

    /// What the server wants the person to open before it is called again. Each has a `url`, a
    /// `message` and an `elicitationId`.
    pub fn addresses_to_open(&self) -> &[Value] {
        match self {
            Self::Refused {
                code: OPEN_AN_ADDRESS,
                data: Some(data),
                ..
            } => data["elicitations"].as_array().map_or(&[], Vec::as_slice),
            _ => &[],
        }
    }

    /// Whether the same request could well succeed the next time.
    pub fn is_worth_retrying(&self) -> bool {
        matches!(
            self,
            Self::CannotStart { .. }
                | Self::CannotConnect { .. }
                | Self::RequestBroke { .. }
                | Self::NotMcp { .. }
                | Self::HttpStatus { .. }
                | Self::TooManyRequests { .. }
                | Self::Refused { .. }
                | Self::Died { .. }
                | Self::TimedOut { .. }
        )
    }

    /// Whether the server is there, and turned the request down for what it was.
    pub(super) fn is_a_refusal(&self) -> bool {
        matches!(
            self,
            Self::Refused { .. } | Self::BadHandshake { .. } | Self::HttpStatus { .. }
        )
    }

    /// Whether another way of greeting the server could succeed.
    pub(super) fn may_be_due_to_the_greeting(&self) -> bool {
        !matches!(
            self,
            Self::CannotStart { .. }
                | Self::CannotConnect { .. }
                | Self::Unauthorized(_)
                | Self::Forbidden(_)
                | Self::TooManyRequests { .. }
                | Self::Redirected { .. }
                | Self::Unusable(_)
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

    fn of_error(error: ErrorData, step: McpStep) -> Self {
        let message = error.message.into_owned();
        if error.code == UNREADABLE {
            return Self::BadAnswer {
                step,
                reason: message,
            };
        }
        Self::Refused {
            step,
            code: error.code.0,
            message,
            data: error.data.map(Box::new),
        }
    }

    pub(super) fn of_request(error: ServiceError, step: McpStep) -> Self {
        match error {
            ServiceError::McpError(error) => Self::of_error(error, step),
            ServiceError::TransportClosed => Self::died(step),
            ServiceError::TransportSend(error) => Self::of_transport(&*error.error, step),
            other => Self::BadAnswer {
                step,
                reason: other.to_string(),
            },
        }
    }

    /// Several of rmcp's own messages are dumps of its types, so they are worded here.
    pub(super) fn of_handshake(error: ClientInitializeError) -> Self {
        use ClientInitializeError as Cause;
        let step = McpStep::Handshake;
        let reason = match error {
            Cause::LegacyFallbackFailed { fallback, .. } => return Self::of_handshake(*fallback),
            Cause::ConnectionClosed(_) => return Self::died(step),
            Cause::TransportError { error, .. } => return Self::of_transport(&*error.error, step),
            Cause::JsonRpcError(error) => return Self::of_error(error, step),
            Cause::NoCompatibleProtocolVersion {
                server_supported, ..
            } => format!(
                "it speaks the unknown revision {}",
                some_of(server_supported, REVISIONS_NAMED)
            ),
            Cause::ExpectedInitResponse(_) | Cause::ExpectedInitResult(_) => {
                "its answer is not one to initialize".to_owned()
            }
            other => other.to_string(),
        };
        Self::BadHandshake { reason }
    }

    pub(super) fn of_http(error: &reqwest::Error) -> Self {
        let reason = root_cause(error);
        if error.is_connect() {
            Self::CannotConnect { reason }
        } else {
            Self::RequestBroke { reason }
        }
    }

    fn of_transport(error: &(dyn Error + 'static), step: McpStep) -> Self {
        let Some(error) = error.downcast_ref::<HttpError>() else {
            // The other transport is a pipe, which fails only when its reader has gone.
            return Self::died(step);
        };
        match error {
            HttpError::Io(carrier)
                if let Some(carried) = carrier
                    .get_ref()
                    .and_then(|inner| inner.downcast_ref::<Self>()) =>
            {
                carried.clone()
            }
            HttpError::Auth(error) => Self::Unusable(
                Problem::new(reason_of(error))
                    .at("its sign-in")
                    .asking_to_sign_in(Vec::new()),
            ),
            HttpError::Client(error) => Self::of_http(error),
            HttpError::AuthRequired(asked) => {
                Self::Unauthorized(Challenge(asked.www_authenticate_header.clone()))
            }
            other => Self::NotMcp {
                reason: other.to_string(),
            },
        }
    }

    pub fn without(mut self, secrets: &Secrets) -> Self {
        match &mut self {
            Self::CannotStart { program: text, .. }
            | Self::CannotConnect { reason: text }
            | Self::RequestBroke { reason: text }
            | Self::NotMcp { reason: text }
            | Self::BadHandshake { reason: text }
            | Self::Unanswered { reason: text }
            | Self::Redirected { target: text, .. }
            | Self::HttpStatus { said: text, .. }
            | Self::BadAnswer { reason: text, .. } => *text = secrets.hide(text),
            Self::Refused { message, data, .. } => {
                *message = secrets.hide(message);
                data.iter_mut().for_each(|data| _ = secrets.hide_in(data));
            }
            Self::Unusable(problem) => *problem = problem.clone().map(|text| secrets.hide(text)),
            Self::Died { last_lines, .. } | Self::TimedOut { last_lines, .. } => {
                let lines = [&mut last_lines.stray_stdout, &mut last_lines.stderr];
                for line in lines.into_iter().flatten() {
                    *line = secrets.hide(line);
                }
            }
            Self::Unauthorized(_)
            | Self::Forbidden(_)
            | Self::TooManyRequests { .. }
            | Self::OldTransport
            | Self::Breach(_)
            | Self::Unfinished
            | Self::Closed => {}
        }
        self
    }
}
