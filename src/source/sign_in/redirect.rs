//! The address on loopback to which the browser is sent back.

use std::convert::Infallible;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use reqwest::Url;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use super::SignInOptions;
use crate::problem::{Problem, Result, problem};

pub struct RedirectListener {
    listener: TcpListener,
    pub url: Url,
}

pub fn query_value(url: &Url, name: &str) -> Option<String> {
    let (_, value) = url.query_pairs().find(|(key, _)| key == name)?;
    Some(value.into_owned())
}

impl RedirectListener {
    pub async fn bind(options: &SignInOptions) -> Result<Self> {
        let usual = || Url::parse("http://127.0.0.1/callback").map_err(Problem::from_error);
        let mut url = options.redirect.clone().map_or_else(usual, Ok)?;
        let host: IpAddr = match (url.scheme(), url.host_str()) {
            ("http", Some("localhost" | "127.0.0.1")) => Ipv4Addr::LOCALHOST.into(),
            ("http", Some("[::1]")) => Ipv6Addr::LOCALHOST.into(),
            _ => {
                return Err(problem!(
                    "the browser can be sent back only to this machine, and not to {url}"
                )
                .next(
                    "Give --redirect-uri with an address such as http://localhost:7777/callback.",
                ));
            }
        };
        let cannot_listen = |error| {
            problem!("cannot listen for the browser: {error}").next("Choose another --port.")
        };
        let port = options.port.or(url.port()).unwrap_or(0);
        let listener = TcpListener::bind((host, port))
            .await
            .map_err(cannot_listen)?;
        _ = url.set_port(Some(listener.local_addr().map_err(cannot_listen)?.port()));
        Ok(Self { listener, url })
    }

    /// The address of the first visit that carries `state`. Any web page can make others.
    pub async fn wait_for(self, state: String) -> Result<Url> {
        let (answers, mut answered) = mpsc::channel(1);
        let visit = Visit {
            own_url: self.url,
            state,
            answers,
        };
        // A browser opens connections that it never uses, so none may hold up the next.
        let mut connections = JoinSet::new();
        loop {
            tokio::select! {
                Some(answer) = answered.recv() => return Ok(answer),
                accepted = self.listener.accept() => {
                    let (stream, _) = accepted.map_err(Problem::from_error)?;
                    connections.spawn(visit.clone().receive(stream));
                }
            }
        }
    }
}

#[derive(Clone)]
struct Visit {
    own_url: Url,
    state: String,
    answers: mpsc::Sender<Url>,
}

impl Visit {
    /// The answer is passed on once the browser has its page.
    async fn receive(self, stream: TcpStream) {
        let answer = std::sync::OnceLock::new();
        let respond = service_fn(|request: Request<Incoming>| {
            let mut visited = self.own_url.clone();
            visited.set_query(request.uri().query());
            let is_the_answer = query_value(&visited, "state").as_ref() == Some(&self.state);
            if is_the_answer {
                _ = answer.set(visited);
            }
            std::future::ready(Ok::<_, Infallible>(page(is_the_answer)))
        });
        _ = http1::Builder::new()
            .keep_alive(false)
            .serve_connection(TokioIo::new(stream), respond)
            .await;
        if let Some(answer) = answer.get() {
            _ = self.answers.try_send(answer.clone());
        }
    }
}

fn page(is_the_answer: bool) -> Response<Full<Bytes>> {
    if is_the_answer {
        return Response::new("wrapwright has the answer. You can close this page.\n".into());
    }
    let mut refusal = Response::new("This is not the sign-in that wrapwright waits for.\n".into());
    *refusal.status_mut() = StatusCode::BAD_REQUEST;
    refusal
}
