//! Clients over streamable HTTP.

mod sessions;
mod unsent;

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Collected, Full, LengthLimitError, Limited};
use hyper::body::{Bytes, Frame, Incoming};
use hyper::header::{AUTHORIZATION, HeaderValue, WWW_AUTHENTICATE};
use hyper::http::request::Parts;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use sessions::Sessions;
use subtle::ConstantTimeEq;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;
use unsent::Unsent;

use super::handler::{Handler, ServeState};
use super::integers::LongInteger;
use super::{LONGEST_REQUEST, MOST_VALUES_IN_A_REQUEST};
use crate::json::{check_values, compact, packed};
use crate::problem::{Result, problem};
use crate::source::{SERVE_PATH, SERVE_TOKEN_VARIABLE};

pub use sessions::CallStream;

const LOOPBACK_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
const MOST_SESSIONS: usize = 4096;
/// Accepting fails while the process has no file descriptor to spare.
const AFTER_A_FAILED_ACCEPT: Duration = Duration::from_millis(100);

type HttpResponse = Response<BoxBody<Bytes, Infallible>>;

pub struct HttpOptions {
    pub address: SocketAddr,
    /// The names that clients reach it by, beside its address and those of loopback.
    pub hosts: Vec<String>,
    /// The bearer token that clients must show.
    pub token: Option<String>,
}

pub struct HttpListener {
    listener: TcpListener,
    address: SocketAddr,
    config: StreamableHttpServerConfig,
    token: Option<String>,
}

/// Turns away what must not reach the protocol.
struct RequestFilter {
    mcp: StreamableHttpService<Handler, Sessions>,
    sessions: Arc<Sessions>,
    unsent: Unsent,
    token: Option<String>,
}

impl HttpListener {
    pub async fn bind(options: &HttpOptions) -> Result<Self> {
        let wanted = options.address;
        if !wanted.ip().is_loopback() && options.token.is_none() {
            return Err(problem!(
                "is not a loopback address, so anyone on the network could call the tools"
            )
            .at(wanted)
            .next(format_args!(
                "Set a bearer token in {SERVE_TOKEN_VARIABLE}, or listen on 127.0.0.1."
            )));
        }
        let cannot_listen = |error| {
            problem!("cannot listen: {error}")
                .at(wanted)
                .next("Choose another port or address.")
        };
        let listener = TcpListener::bind(wanted).await.map_err(cannot_listen)?;
        Ok(Self {
            address: listener.local_addr().map_err(cannot_listen)?,
            listener,
            config: config(options),
            token: options.token.clone(),
        })
    }

    pub fn url(&self) -> String {
        format!("http://{}{SERVE_PATH}", self.address)
    }

    /// It never ends by itself.
    pub async fn serve(self, state: Arc<ServeState>) {
        let sessions = Arc::new(Sessions::new());
        let new_handler = move || Ok(Handler::new(state.clone(), CancellationToken::new()));
        let filter = Arc::new(RequestFilter {
            mcp: StreamableHttpService::new(new_handler, sessions.clone(), self.config),
            sessions,
            unsent: Unsent::default(),
            token: self.token,
        });
        loop {
            match self.listener.accept().await {
                Ok((stream, _)) => _ = tokio::spawn(filter.clone().converse(stream)),
                Err(_) => tokio::time::sleep(AFTER_A_FAILED_ACCEPT).await,
            }
        }
    }
}

/// A web page can make a browser call a loopback address, but not with these hosts as its origin.
fn config(options: &HttpOptions) -> StreamableHttpServerConfig {
    let mut hosts: Vec<String> = LOOPBACK_HOSTS.map(str::to_owned).into();
    hosts.push(match options.address {
        SocketAddr::V4(address) => address.ip().to_string(),
        SocketAddr::V6(address) => format!("[{}]", address.ip()),
    });
    hosts.extend(options.hosts.iter().cloned());
    let origins = hosts
        .iter()
        .flat_map(|host| ["http", "https"].map(|scheme| format!("{scheme}://{host}:*")));
    StreamableHttpServerConfig::default()
        .with_allowed_origins(origins)
        .with_allowed_hosts(hosts)
        .enforce_origin_validation()
        .with_json_response(true)
        .with_max_request_body_bytes(LONGEST_REQUEST)
}

impl RequestFilter {
    async fn converse(self: Arc<Self>, stream: TcpStream) {
        // An answer is several small writes, and each would wait for the last to be acknowledged.
        _ = stream.set_nodelay(true);
        let hang_up = CancellationToken::new();
        let respond = service_fn(|request| async {
            let response = self.respond(request).await;
            Ok::<_, Infallible>(self.counted(response, hang_up.clone()))
        });
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .serve_connection(TokioIo::new(stream), respond);
        hang_up.run_until_cancelled(connection).await;
    }

    fn counted(&self, response: HttpResponse, hang_up: CancellationToken) -> HttpResponse {
        let unsent = self.unsent.clone();
        let count = move |frame: Frame<Bytes>| {
            frame.map_data(|bytes| {
                let bytes = Bytes::from(packed::spelled_out(bytes.into()));
                unsent.count(bytes, &hang_up)
            })
        };
        response.map(|body| body.map_frame(count).boxed())
    }

    async fn respond(&self, request: Request<Incoming>) -> HttpResponse {
        if request.uri().path().trim_end_matches('/') != SERVE_PATH {
            return plain(StatusCode::NOT_FOUND, "MCP is served at /mcp.");
        }
        if !self.is_authorized(&request) {
            let mut refusal = plain(
                StatusCode::UNAUTHORIZED,
                "The bearer token is missing or wrong.",
            );
            refusal
                .headers_mut()
                .insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
            return refusal;
        }
        if may_open_a_session(&request) && self.sessions.count().await >= MOST_SESSIONS {
            return plain(
                StatusCode::SERVICE_UNAVAILABLE,
                "The limit of sessions is reached.",
            );
        }
        let (head, body) = request.into_parts();
        match Limited::new(body, LONGEST_REQUEST)
            .collect()
            .await
            .map(Collected::to_bytes)
        {
            Ok(body) if let Err(problem) = check_values(&body, MOST_VALUES_IN_A_REQUEST) => plain(
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("The request {problem}"),
            ),
            Ok(body) => {
                let ends_a_session = head.method == Method::DELETE;
                let request = with_integers_checked(head, body);
                let mut response = self.mcp.handle(request).await;
                // rmcp says 202, which the Python SDK reports as a failure.
                if ends_a_session && response.status().is_success() {
                    *response.status_mut() = StatusCode::NO_CONTENT;
                }
                response
            }
            Err(error) if error.is::<LengthLimitError>() => plain(
                StatusCode::PAYLOAD_TOO_LARGE,
                "The request is larger than the limit of 16 MiB.",
            ),
            Err(_) => plain(StatusCode::BAD_REQUEST, "The request broke off."),
        }
    }

    fn is_authorized(&self, request: &Request<Incoming>) -> bool {
        let Some(token) = &self.token else {
            return true;
        };
        let header = request
            .headers()
            .get(AUTHORIZATION)
            .and_then(|value| value.to_str().ok());
        header
            .and_then(|value| value.split_once(' '))
            .is_some_and(|(scheme, shown)| {
                scheme.eq_ignore_ascii_case("bearer")
                    && shown.trim().as_bytes().ct_eq(token.as_bytes()).into()
            })
    }
}

fn with_integers_checked(mut head: Parts, mut body: Bytes) -> Request<Full<Bytes>> {
    if let Some(found) = LongInteger::find(&body) {
        let message = serde_json::from_slice(&body).ok();
        if let Some(error) = message.and_then(|message| found.in_place_of_response(&message)) {
            body = compact(&error).into();
        }
        head.extensions.insert(found);
    }
    Request::from_parts(head, Full::new(body))
}

/// A request of the newest revision names its method in a header, and opens none.
fn may_open_a_session(request: &Request<Incoming>) -> bool {
    let headers = request.headers();
    request.method() == Method::POST
        && !headers.contains_key("mcp-session-id")
        && headers
            .get("mcp-method")
            .is_none_or(|method| method == "initialize")
}

fn plain(status: StatusCode, text: impl Into<Bytes>) -> HttpResponse {
    let mut response = Response::new(Full::new(text.into()).boxed());
    *response.status_mut() = status;
    response
}
