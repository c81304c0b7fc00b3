//! What a person is told of each way in which a request to an MCP server fails.

use std::error::Error;
use std::fmt;

use super::failure::{Breach, LastLines, McpFailure, McpStep};
use super::messages::MOST_WAITING_REQUESTS;
use crate::http::{redirected, timed_out};
use crate::json::too_large;
use crate::problem::{Problem, problem};
use crate::text::{clip, one_line};

const LONGEST_REASON: usize = 300;
const LONGEST_QUOTED_LINE: usize = 200;
const CHECK_THE_ADDRESS: &str = "Check the address, the headers and that the server is running.";

impl fmt::Display for McpFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Problem::from(self.clone()).fmt(f)
    }
}

impl Error for McpFailure {}

impl From<Breach> for Problem {
    fn from(breach: Breach) -> Self {
        match breach {
            Breach::TooLarge => too_large().at("its reply"),
            Breach::Flood => problem!(
                "sent more requests than the limit of {MOST_WAITING_REQUESTS}, or of 64 MiB, without reading the answers"
            )
            .next("Report this to the server's authors."),
            Breach::LengthHeaders => {
                problem!("frames its messages with Content-Length, as a language server does")
                    .next("MCP over stdio has one message a line. Check the command, or upgrade the server.")
            }
        }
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
            McpFailure::Unauthorized(_) => {
                problem!("wants authorization (HTTP 401)").asking_to_sign_in(Vec::new())
            }
            McpFailure::Forbidden(challenge) => match challenge.lacking_scopes() {
                Some(scopes) => problem!("wants more scope than the token has (HTTP 403)")
                    .asking_to_sign_in(scopes),
                None => problem!("forbids this (HTTP 403)")
                    .next("Check the token, and what its account may do."),
            },
            McpFailure::TooManyRequests { retry_after } => {
                problem!("is rate limiting: too many requests (HTTP 429)").next(match retry_after {
                    Some(seconds) if seconds.parse::<u64>().is_ok() => {
                        format!("Try again in {seconds} s.")
                    }
                    Some(date) => format!("Try again after {}.", clip(&date, LONGEST_QUOTED_LINE)),
                    None => "Try again later.".to_owned(),
                })
            }
            McpFailure::Redirected { status, target } => {
                redirected(status, &clip(&target, LONGEST_REASON))
            }
            McpFailure::OldTransport => problem!("uses the old SSE transport")
                .next("Give the server's streamable HTTP address, which often ends in /mcp."),
            McpFailure::HttpStatus { status, said } => {
                // A page of HTML would drown the message.
                let said = match one_line(&said) {
                    said if said.is_empty() || said.starts_with('<') => String::new(),
                    said => format!(": {}", clip(&said, LONGEST_QUOTED_LINE)),
                };
                problem!("answered HTTP {status}{said}").next(CHECK_THE_ADDRESS)
            }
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
            } => {
                let problem = timed_out(&step.to_string(), after).and(&last_lines.to_string());
                match step {
                    McpStep::CallTool => problem.next("Check the server, or raise --timeout, or the review's timeout_seconds if it has one."),
                    _ => problem,
                }
            }
            McpFailure::Breach(breach) => breach.into(),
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
            Self::Other(method) => method,
        })
    }
}

/// Clauses to put at the end of a sentence about the server.
impl fmt::Display for LastLines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = &self.stray_stdout {
            let line = clip(line, LONGEST_QUOTED_LINE);
            write!(f, "; it wrote \"{line}\", which is not MCP")?;
        }
        if let Some(line) = &self.stderr {
            let line = clip(line, LONGEST_QUOTED_LINE);
            write!(f, "; its last message was \"{line}\"")?;
        }
        Ok(())
    }
}
