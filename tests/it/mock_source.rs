//! The mock MCP server as a source, over stdio or HTTP.

use crate::http::{Response, serve};
use crate::mock_mcp::{Act, act};
use crate::support::mock_mcp;

/// How a mock over HTTP wraps its answers.
#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    Json,
    Events,
}

impl Framing {
    fn wrap(self, answer: &str) -> Response {
        match self {
            Self::Json => Response::Body(200, "application/json", answer.into()),
            Self::Events => {
                let event = format!("event: message\ndata: {answer}\n\n");
                Response::Body(200, "text/event-stream", event.into())
            }
        }
    }
}

/// Starts a mock in this mode, and gives its address.
pub fn over_http(mode: &'static str, framing: Framing) -> String {
    serve(move |request| {
        if !request.head.starts_with("post") {
            return Response::Body(405, "text/plain", Vec::new());
        }
        let mut headers = request.head.lines();
        let token = headers.find_map(|line| line.strip_prefix("authorization: bearer "));
        match act(mode, &request.body, token.unwrap_or_default()) {
            Act::Answer(answer) => framing.wrap(&answer.to_string()),
            Act::Unsound(answer) => framing.wrap(&answer),
            Act::Raw(bytes) if mode == "huge" => Response::Body(200, "application/json", bytes),
            Act::Raw(bytes) => Response::Body(200, "text/html", bytes),
            Act::Ignore => Response::Body(202, "text/plain", Vec::new()),
            Act::Hang => Response::Hang,
            Act::Die => Response::Close,
        }
    })
}

/// A mock as the program is told of it.
pub struct MockSource {
    pub args: [String; 3],
    /// What names it in messages.
    pub name: String,
}

impl MockSource {
    /// A server in this mode over stdio, and another over HTTP.
    pub fn both(mode: &'static str) -> [Self; 2] {
        let over_stdio = Self {
            args: ["--".into(), mock_mcp(), mode.into()],
            name: format!("mock-mcp {mode}: "),
        };
        [over_stdio, Self::at(over_http(mode, Framing::Json))]
    }

    /// Those two, and one that answers in events.
    pub fn all(mode: &'static str) -> [Self; 3] {
        let [over_stdio, in_json] = Self::both(mode);
        [
            over_stdio,
            in_json,
            Self::at(over_http(mode, Framing::Events)),
        ]
    }

    fn at(url: String) -> Self {
        Self {
            name: format!("{url}: "),
            args: ["--source-id=demo.x".into(), "--mcp".into(), url],
        }
    }

    pub fn after<'a>(&'a self, first: &[&'a str]) -> Vec<&'a str> {
        let mut args = first.to_vec();
        args.extend(self.args.iter().map(String::as_str));
        args
    }
}
