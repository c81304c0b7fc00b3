//! The HTTP client for rmcp's transport. rmcp's own drops what an error message needs, such as the
//! target of a redirect, and skips an event that it cannot read.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use reqwest::header::{
    ACCEPT, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, RETRY_AFTER, WWW_AUTHENTICATE,
};
use reqwest::{Response, StatusCode};
use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, GetMeta, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
};
use rmcp::transport::streamable_http_client::{
    AuthRequiredError, SseError, StreamableHttpClient, StreamableHttpError,
    StreamableHttpPostResponse,
};
use sse_stream::{Sse, SseStream};
use tokio::sync::watch;
use tokio::time::timeout;

use super::bearer::BearerTokens;
use super::failure::{Breach, Challenge, McpFailure};
use super::messages::{
    Backlog, read_large_result, read_sound, read_unsound, read_without_blocking,
};
use super::relay::ORIGIN_KEY;
use super::throttle::Throttle;
use crate::http::redirect_target;
use crate::json::{MAX_BYTES, compact, to_value};

const JSON: &str = "application/json";
const EVENTS: &str = "text/event-stream";
const SESSION_ID: &str = "mcp-session-id";
/// A server of the old transport sends its first event at once.
const WAIT_FOR_AN_OLD_GREETING: Duration = Duration::from_secs(2);

pub(super) type HttpError = StreamableHttpError<reqwest::Error>;
pub(super) type Events = BoxStream<'static, Result<Sse, SseError>>;
pub(super) type Headers = HashMap<HeaderName, HeaderValue>;

#[derive(Clone)]
pub(super) struct McpHttpClient {
    pub client: reqwest::Client,
    /// None without a sign-in.
    pub tokens: Option<BearerTokens>,
    pub backlog: Backlog,
    pub throttle: Throttle,
    /// rmcp starts a new session by itself when one has ended, perhaps with a new release of the server.
    pub tools_version: watch::Sender<u64>,
}

/// rmcp's error has no place for a client's own, so a failure travels as an I/O error.
fn carried(failure: McpFailure) -> HttpError {
    HttpError::Io(io::Error::other(failure))
}

fn header(response: &Response, name: impl reqwest::header::AsHeaderName) -> Option<String> {
    let value = response.headers().get(name)?;
    Some(String::from_utf8_lossy(value.as_bytes()).into_owned())
}

fn has_type(response: &Response, wanted: &str) -> bool {
    header(response, CONTENT_TYPE).is_some_and(|kind| kind.to_lowercase().starts_with(wanted))
}

/// rmcp has no token of its own to pass to these.
impl StreamableHttpClient for McpHttpClient {
    type Error = reqwest::Error;

    async fn post_message(
        &self,
        uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        _token: Option<String>,
        headers: Headers,
    ) -> Result<StreamableHttpPostResponse, HttpError> {
        let post = |token| self.post(&uri, &message, session.as_deref(), token, headers.clone());
        self.with_token(post).await
    }

    async fn delete_session(
        &self,
        uri: Arc<str>,
        session: Arc<str>,
        _token: Option<String>,
        headers: Headers,
    ) -> Result<(), HttpError> {
        let client = &self.client;
        let delete =
            |token| client.delete_session(uri.clone(), session.clone(), token, headers.clone());
        self.with_token(delete).await
    }

    async fn get_stream(
        &self,
        uri: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        _token: Option<String>,
        headers: Headers,
    ) -> Result<Events, HttpError> {
        let get = |token| {
            self.client.get_stream_with_max_sse_event_size(
                uri.clone(),
                session.clone(),
                last_event.clone(),
                token,
                headers.clone(),
                MAX_BYTES,
            )
        };
        let events = self.with_token(get).await?;
        Ok(self.made_readable(self.throttle.apply(events), None))
    }
}

impl McpHttpClient {
    /// If the server refuses the token of a sign-in, the request is sent once more with a new one.
    async fn with_token<T, F: Future<Output = Result<T, HttpError>>>(
        &self,
        send: impl Fn(Option<String>) -> F,
    ) -> Result<T, HttpError> {
        let Some(tokens) = &self.tokens else {
            return send(None).await;
        };
        let token = tokens.current().await?;
        let (refusal, refused) = match (send(token.clone()).await, token) {
            (Err(refusal @ HttpError::AuthRequired(_)), Some(token)) => (refusal, token),
            (other, _) => return other,
        };
        match tokens.other_than(refused).await? {
            Some(fresh) => send(Some(fresh)).await,
            None => Err(refusal),
        }
    }

    async fn post(
        &self,
        uri: &str,
        message: &ClientJsonRpcMessage,
        session: Option<&str>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<StreamableHttpPostResponse, HttpError> {
        let mut headers = HeaderMap::from_iter(headers);
        headers.insert(
            ACCEPT,
            HeaderValue::from_static("application/json, text/event-stream"),
        );
        let mut request = self.client.post(uri).headers(headers.clone());
        if let Some(session) = session {
            request = request.header(SESSION_ID, session);
        }
        if let Some(token) = token {
            request = request.bearer_auth(token);
        }
        let sent = request.json(message).send().await;
        self.backlog.note_sent(message);
        let response = sent?;
        let status = response.status();
        if status == StatusCode::NOT_FOUND && session.is_some() {
            return Err(HttpError::SessionExpired);
        }
        refuse_by_status(&response)?;
        let JsonRpcMessage::Request(asked) = message else {
            response.error_for_status()?;
            return Ok(StreamableHttpPostResponse::Accepted);
        };
        let is_greeting = matches!(asked.request, ClientRequest::InitializeRequest(_));
        if is_greeting && status.is_client_error() && self.has_old_transport(uri, headers).await {
            return Err(carried(McpFailure::OldTransport));
        }
        if is_greeting {
            self.tools_version.send_modify(|version| *version += 1);
        }
        self.read_answer(response, &asked.id).await
    }

    async fn read_answer(
        &self,
        response: Response,
        asked: &RequestId,
    ) -> Result<StreamableHttpPostResponse, HttpError> {
        let status = response.status();
        let session = header(&response, SESSION_ID);
        if status.is_success() && has_type(&response, EVENTS) {
            let body = self.throttle.apply(within_the_limit(response));
            let events = SseStream::from_bytes_stream(body).boxed();
            return Ok(StreamableHttpPostResponse::Sse(
                self.made_readable(events, Some(asked.clone())),
                session,
            ));
        }
        let is_json = has_type(&response, JSON);
        let content_type = header(&response, CONTENT_TYPE);
        let body = self.throttle.apply(within_the_limit(response));
        let chunks: Vec<_> = body.try_collect().await?;
        let (message, body) = read_without_blocking(chunks.concat()).await;
        match message.filter(|_| is_json || status.is_success()) {
            Some(answer) => Ok(StreamableHttpPostResponse::Json(
                addressed(answer, asked),
                session,
            )),
            None if status.is_success() => Err(carried(McpFailure::NotMcp {
                reason: match content_type {
                    _ if body.is_empty() => format!("it sent HTTP {status} and nothing else"),
                    Some(kind) if !is_json => format!("it sent {kind}"),
                    _ => "what it sent is not a JSON-RPC message".to_owned(),
                },
            })),
            None => Err(carried(McpFailure::HttpStatus {
                status,
                said: String::from_utf8_lossy(&body).into_owned(),
            })),
        }
    }

    /// rmcp parses each event itself, so one that is mended or marked is written anew.
    fn made_readable(&self, events: Events, origin: Option<RequestId>) -> Events {
        let backlog = self.backlog.clone();
        let mend = move |event: Result<Sse, SseError>| {
            let mut event = event?;
            let data = event.data.as_deref().unwrap_or_default().as_bytes();
            if let Some(packed) = read_large_result(data) {
                event.data = Some(compact(&packed));
                return Ok(event);
            }
            let sound = read_sound(data);
            let is_sound = sound.is_some();
            let Some(mut message) = sound.or_else(|| read_unsound(data)) else {
                return Ok(event);
            };
            if !backlog.has_room_for(&message, data.len()) {
                return Err(SseError::Body(McpFailure::Breach(Breach::Flood).into()));
            }
            let is_marked = origin
                .as_ref()
                .is_some_and(|id| mark_if_a_log_entry(&mut message, id));
            if is_marked || !is_sound {
                event.data = Some(compact(&message));
            }
            Ok(event)
        };
        events.map(mend).boxed()
    }

    async fn has_old_transport(&self, uri: &str, headers: HeaderMap) -> bool {
        let first_event = async {
            let response = self.client.get(uri).headers(headers).send().await.ok()?;
            let mut events = SseStream::from_bytes_stream(within_the_limit(response)).boxed();
            events.next().await?.ok()?.event
        };
        let name = timeout(WAIT_FOR_AN_OLD_GREETING, first_event).await;
        name.ok().flatten().as_deref() == Some("endpoint")
    }
}

/// The statuses that say all there is to say, whatever the body holds.
fn refuse_by_status(response: &Response) -> Result<(), HttpError> {
    let status = response.status();
    let challenge = header(response, WWW_AUTHENTICATE);
    Err(match status {
        // On this one the token is refreshed, and the request is sent again.
        StatusCode::UNAUTHORIZED => {
            HttpError::AuthRequired(AuthRequiredError::new(challenge.unwrap_or_default()))
        }
        StatusCode::FORBIDDEN => carried(McpFailure::Forbidden(Challenge(
            challenge.unwrap_or_default(),
        ))),
        StatusCode::TOO_MANY_REQUESTS => carried(McpFailure::TooManyRequests {
            retry_after: header(response, RETRY_AFTER),
        }),
        _ if let Some(target) = redirect_target(response) => {
            carried(McpFailure::Redirected { status, target })
        }
        _ => return Ok(()),
    })
}

fn within_the_limit(response: Response) -> BoxStream<'static, io::Result<hyper::body::Bytes>> {
    let mut received = 0;
    let count = move |chunk: reqwest::Result<hyper::body::Bytes>| {
        let chunk = chunk.map_err(|error| io::Error::other(McpFailure::of_http(&error)))?;
        received += chunk.len();
        if received > MAX_BYTES {
            return Err(io::Error::other(McpFailure::Breach(Breach::TooLarge)));
        }
        Ok(chunk)
    };
    response.bytes_stream().map(count).boxed()
}

/// Servers leave the id out of an error, or make one up. Over HTTP it is clear whose it is.
fn addressed(mut answer: ServerJsonRpcMessage, asked: &RequestId) -> ServerJsonRpcMessage {
    if let JsonRpcMessage::Error(error) = &mut answer {
        error.id = Some(asked.clone());
    }
    answer
}

fn mark_if_a_log_entry(message: &mut ServerJsonRpcMessage, origin: &RequestId) -> bool {
    match message {
        JsonRpcMessage::Notification(sent)
            if sent.notification.method() == "notifications/message" =>
        {
            let meta = sent.notification.get_meta_mut();
            meta.insert(ORIGIN_KEY.to_owned(), to_value(origin));
            true
        }
        _ => false,
    }
}
