//! What the MCP client and the wf client share: an address, and how a failed request is worded.

use std::time::Duration;

use reqwest::header::{HeaderMap, LOCATION};
use reqwest::{Response, StatusCode, Url};

use crate::problem::{Problem, Result, problem};

/// Where requests go, and the headers that go with each.
#[derive(Debug, Clone, PartialEq)]
pub struct Http {
    pub url: Url,
    pub headers: HeaderMap,
}

pub fn timed_out(waiting_for: &str, timeout: Duration) -> Problem {
    problem!(
        "no answer to {waiting_for} within {} s",
        timeout.as_secs_f64()
    )
    .next("Check the server, or raise --timeout.")
}

/// None unless the response is a redirect.
pub fn redirect_target(response: &Response) -> Option<String> {
    let location = response
        .headers()
        .get(LOCATION)
        .filter(|_| response.status().is_redirection())?;
    let location = String::from_utf8_lossy(location.as_bytes());
    Some(
        response
            .url()
            .join(&location)
            .map_or(location.into_owned(), String::from),
    )
}

pub fn redirected(status: StatusCode, target: &str) -> Problem {
    problem!("redirects to {target} (HTTP {})", status.as_u16())
        .next("If you trust that address, give it in place of this one.")
}

/// It must run before any HTTP client is made. A second call does nothing.
#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but aws-lc takes minutes to build"
)]
pub fn install_tls() {
    _ = rustls::crypto::ring::default_provider().install_default();
}

pub fn http_client() -> Result<reqwest::Client> {
    install_tls();
    // A redirect could carry the headers to a host that the person never named.
    reqwest::Client::builder()
        .redirect(reqwest::redirect::Policy::none())
        .build()
        .map_err(|error| problem!("cannot set up HTTP: {}", root_cause(&error)))
}

/// The innermost cause, which is the one that says what happened.
pub fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    let mut cause = error;
    while let Some(inner) = cause.source() {
        cause = inner;
    }
    cause.to_string()
}
