//! A client for wf's JSON-RPC server.

mod apply;
mod artifacts;
mod catalog;
mod publish;
mod run;
mod verdict;

use std::time::Duration;

pub use apply::{Destination, LastSeen};
pub use catalog::Summary;
pub use publish::Publication;
use reqwest::Response;
pub use run::{RealRun, WrapperName};
use serde_json::{Value, json};
pub use verdict::{Applied, Published, Verdict};

use crate::http::{Http, http_client, redirect_target, redirected, root_cause, timed_out};
use crate::json::{self, MAX_BYTES, take, text_at};
use crate::problem::{Problem, Result, problem};

const CHECK_THE_SERVER: &str = "Check the address, and that wf-rpc-server is running.";

pub struct Client<'a> {
    http: reqwest::Client,
    server: &'a Http,
    timeout: Duration,
}

enum RpcFailure {
    /// wf answered that there is no such thing.
    Missing(Problem),
    /// wf answered with another error.
    Refused(Problem),
    /// No usable answer came, so a write may or may not have happened.
    Lost(Problem),
}

impl From<RpcFailure> for Problem {
    fn from(failure: RpcFailure) -> Self {
        match failure {
            RpcFailure::Missing(problem)
            | RpcFailure::Refused(problem)
            | RpcFailure::Lost(problem) => problem,
        }
    }
}

impl<'a> Client<'a> {
    pub fn new(server: &'a Http, timeout: Duration) -> Result<Self> {
        Ok(Self {
            http: http_client()?,
            server,
            timeout,
        })
    }

    async fn rpc(&self, method: &str, params: Value) -> Result<Value, RpcFailure> {
        let method = format!("workflow.{method}");
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let mut reply = match tokio::time::timeout(self.timeout, self.post(&request)).await {
            Ok(posted) => posted.map_err(RpcFailure::Lost)?,
            Err(_) => return Err(RpcFailure::Lost(timed_out(&method, self.timeout))),
        };
        match &reply["error"] {
            Value::Null => Ok(take(&mut reply, "result")),
            error => Err(refusal(&method, error)),
        }
    }

    /// Like `rpc`, with "no such thing" as an answer.
    async fn look_up(&self, method: &str, params: Value) -> Result<Option<Value>> {
        match self.rpc(method, params).await {
            Ok(found) => Ok(Some(found)),
            Err(RpcFailure::Missing(_)) => Ok(None),
            Err(other) => Err(other.into()),
        }
    }

    async fn post(&self, request: &Value) -> Result<Value> {
        let post = self.http.post(self.server.url.clone());
        let sent = post
            .headers(self.server.headers.clone())
            .json(request)
            .send()
            .await;
        let response = sent.map_err(broken)?;
        let status = response.status();
        if let Some(target) = redirect_target(&response) {
            return Err(redirected(status, &target));
        }
        let body = read_body(response).await?;
        let why = match json::decode(&body).and_then(|text| json::parse_stored(&text)) {
            Ok(reply) if reply["result"].is_object() || reply["error"].is_object() => {
                return Ok(reply);
            }
            Ok(_) => "it has no result or error".to_owned(),
            Err(_) if !status.is_success() => "it is not valid JSON".to_owned(),
            Err(problem) => problem.cause_in_place(),
        };
        Err(
            problem!("answered HTTP {status} with something that is not JSON-RPC ({why})")
                .next(CHECK_THE_SERVER),
        )
    }
}

async fn read_body(mut response: Response) -> Result<Vec<u8>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(broken)? {
        if body.len() + chunk.len() > MAX_BYTES {
            return Err(json::too_large().at("its reply"));
        }
        body.extend_from_slice(&chunk);
    }
    json::check_values(&body, json::MAX_VALUES).map_err(|problem| problem.at("its reply"))?;
    Ok(body)
}

fn broken(error: reqwest::Error) -> Problem {
    let what = if error.is_connect() {
        "cannot connect"
    } else {
        "the connection broke"
    };
    // The address can hold a token.
    let error = error.without_url();
    problem!("{what}: {}", root_cause(&error)).next(CHECK_THE_SERVER)
}

/// wf has no error code for "no such thing". It passes on Python's `KeyError`, or says "unknown".
fn refusal(method: &str, error: &Value) -> RpcFailure {
    let message = text_at(&error["data"], "message").or(text_at(error, "message"));
    let said = message.unwrap_or("no reason given");
    let problem = problem!("refused {method}: {}", said.trim_matches('"'));
    if error["data"]["code"] == "KeyError"
        || said.trim_start_matches(['"', '\'']).starts_with("unknown ")
    {
        RpcFailure::Missing(problem)
    } else {
        RpcFailure::Refused(problem)
    }
}
