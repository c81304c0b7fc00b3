//! A small HTTP server on loopback, for the mocks.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use serde_json::Value;

use crate::support::PATIENCE;

pub struct Request {
    /// The request line and the headers, in lower case.
    pub head: String,
    /// A string, if it is not JSON.
    pub body: Value,
}

pub enum Response {
    Json(Value),
    /// A status, a content type and the body.
    Body(u16, &'static str, Vec<u8>),
    /// A status and one header, with no body.
    Header(u16, &'static str, String),
    /// An answer that names the session.
    InSession(String, Value),
    /// No answer, until the client gives up.
    Hang,
    Close,
}

/// Gives the address. The server lasts as long as the test process.
pub fn serve(respond: impl Fn(Request) -> Response + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let respond = Arc::new(respond);
    let url = format!("http://{}/rpc", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let respond = respond.clone();
            std::thread::spawn(move || exchange(stream, &*respond));
        }
    });
    url
}

/// An address on loopback where nothing listens.
pub const NOBODY: &str = "http://127.0.0.1:1/rpc";

fn read_request(reader: &mut impl BufRead) -> std::io::Result<Request> {
    let mut head = String::new();
    let mut length = 0;
    for line in reader.by_ref().lines() {
        let line = line?.to_lowercase();
        if line.is_empty() {
            break;
        }
        if let Some(stated) = line.strip_prefix("content-length: ") {
            length = stated.parse().unwrap();
        }
        head.extend([&line, "\n"]);
    }
    let mut body = vec![0; length];
    reader.read_exact(&mut body)?;
    let body =
        serde_json::from_slice(&body).unwrap_or_else(|_| String::from_utf8_lossy(&body).into());
    Ok(Request { head, body })
}

fn exchange(mut stream: TcpStream, respond: &dyn Fn(Request) -> Response) -> std::io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let mut reader = BufReader::new(stream.try_clone()?);
    let mut extra = String::new();
    let (status, kind, body) = match respond(read_request(&mut reader)?) {
        Response::Json(value) => (200, "application/json", value.to_string().into_bytes()),
        Response::Body(status, kind, body) => (status, kind, body),
        Response::Header(status, name, value) => {
            extra = format!("{name}: {value}\r\n");
            (status, "text/plain", Vec::new())
        }
        Response::InSession(id, value) => {
            extra = format!("mcp-session-id: {id}\r\n");
            (200, "application/json", value.to_string().into_bytes())
        }
        Response::Hang => return reader.read(&mut [0]).map(drop),
        Response::Close => return Ok(()),
    };
    write!(
        stream,
        "HTTP/1.1 {status} Mock\r\n{extra}content-type: {kind}\r\ncontent-length: {}\r\nconnection: close\r\n\r\n",
        body.len()
    )?;
    stream.write_all(&body)
}
