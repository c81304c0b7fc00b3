//! Signing in, against an authorization server on loopback.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard};

use reqwest::Url;
use serde_json::{Value, json};

use crate::http::{Request, Response, serve};
use crate::mock_mcp::{Act, act};
use crate::serve::{StdioClient, WITH_SESSIONS};
use crate::support::*;

const CLIENT_SECRET: &str = "made-up-client-secret";
/// Where the server was that the stored sign-in of format 2 is for.
#[cfg(target_os = "linux")]
const ORIGIN_OF_FORMAT_2: &str = "http://127.0.0.1:36517";

/// One server that is both the MCP server and its authorization server.
struct Hosted {
    url: String,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    origin: String,
    /// The number of the only tokens that are good. Each grant makes the next.
    grants: usize,
    has_expired: bool,
    refuses_refresh: bool,
    /// A scope that a call needs.
    needed_scope: Option<&'static str>,
    asked_scope: String,
    asked_redirect: String,
    /// What it adds to its address when it names itself.
    issuer_path: &'static str,
    token_requests: Vec<HashMap<String, String>>,
    mode: &'static str,
    /// A new token is issued at once, but its answer waits until this is false.
    holds_tokens: bool,
}

fn parameters(query: &str) -> HashMap<String, String> {
    let url = Url::parse(&format!("http://any/?{query}")).unwrap();
    url.query_pairs().into_owned().collect()
}

impl State {
    fn respond(&mut self, request: &Request) -> Response {
        let origin = &self.origin;
        match request.head.split([' ', '?']).nth(1).unwrap() {
            "/about" | "/.well-known/oauth-protected-resource" => Response::Json(
                json!({"resource": format!("{origin}/rpc"), "authorization_servers": [origin], "scopes_supported": ["read"]}),
            ),
            "/.well-known/oauth-authorization-server" => Response::Json(json!({
                "issuer": format!("{origin}{}", self.issuer_path), "authorization_endpoint": format!("{origin}/authorize"),
                "token_endpoint": format!("{origin}/token"), "registration_endpoint": format!("{origin}/register"),
                "response_types_supported": ["code"], "code_challenge_methods_supported": ["S256"],
                "token_endpoint_auth_methods_supported": ["client_secret_post"],
            })),
            "/register" => Response::Json(
                json!({"client_id": "registered", "client_secret": CLIENT_SECRET, "redirect_uris": request.body["redirect_uris"]}),
            ),
            "/token" => self.grant(parameters(request.body.as_str().unwrap())),
            "/rpc" | "/other" if request.head.starts_with("post") => self.answer(request),
            _ => Response::Body(404, "text/plain", Vec::new()),
        }
    }

    fn grant(&mut self, form: HashMap<String, String>) -> Response {
        let is_good = match form.get("refresh_token") {
            Some(token) => !self.refuses_refresh && *token == format!("refresh-{}", self.grants),
            None => form["code"] == "granted",
        };
        self.token_requests.push(form);
        if !is_good {
            return Response::Body(
                400,
                "application/json",
                br#"{"error": "invalid_grant"}"#.into(),
            );
        }
        self.grants += 1;
        self.has_expired = false;
        Response::Json(json!({
            "token_type": "Bearer", "expires_in": 3600,
            "access_token": format!("access-{}", self.grants), "refresh_token": format!("refresh-{}", self.grants),
        }))
    }

    fn answer(&self, request: &Request) -> Response {
        let token = format!("access-{}", self.grants);
        if self.has_expired
            || !request
                .head
                .contains(&format!("authorization: bearer {token}\n"))
        {
            let challenge = format!("Bearer resource_metadata=\"{}/about\"", self.origin);
            return Response::Header(401, "www-authenticate", challenge);
        }
        if let Some(scope) = self
            .needed_scope
            .filter(|scope| !self.asked_scope.contains(scope))
        {
            let challenge = format!("Bearer error=\"insufficient_scope\", scope=\"{scope}\"");
            return Response::Header(403, "www-authenticate", challenge);
        }
        match act(self.mode, &request.body, &token) {
            Act::Answer(answer) => Response::Json(answer),
            _ => Response::Body(202, "text/plain", Vec::new()),
        }
    }
}

impl Hosted {
    fn start() -> Self {
        let state = Arc::new(Mutex::new(State::default()));
        let shared = state.clone();
        let url = serve(move |request| {
            let response = shared.lock().unwrap().respond(&request);
            if request.head.starts_with("post /token") {
                poll(|| (!shared.lock().unwrap().holds_tokens).then_some(()));
            }
            response
        });
        state.lock().unwrap().origin = url.trim_end_matches("/rpc").to_owned();
        Self { url, state }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Does what a person and their browser would. `answer` is what the page sends back.
    fn visit(&self, address: &str, answer: &str) {
        let asked = parameters(address.split_once('?').unwrap().1);
        assert_eq!(asked["code_challenge_method"], "S256");
        assert_eq!(asked["resource"], self.url);
        self.state().asked_scope = asked["scope"].clone();
        self.state().asked_redirect = asked["redirect_uri"].clone();
        let back = Url::parse(&asked["redirect_uri"]).unwrap();
        let get = |query: &str| {
            let mut stream = TcpStream::connect(back.authority()).unwrap();
            write!(
                stream,
                "GET /callback?{query} HTTP/1.1\r\nhost: any\r\n\r\n"
            )
            .unwrap();
            std::io::read_to_string(stream).unwrap()
        };
        has(&get("code=forged&state=guessed"), &["400"]);
        has(
            &get(&format!("{answer}&state={}", asked["state"])),
            &["200"],
        );
    }

    fn login(&self, home: &Home, more: &[&str], answer: &str) -> Ran {
        self.login_to(home, &[&["--mcp", &self.url], more].concat(), answer)
    }

    fn login_to(&self, home: &Home, source: &[&str], answer: &str) -> Ran {
        let mut login = Command::new(PROGRAM)
            .args(["login", "--no-browser"])
            .args(source)
            .envs(home.variables())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut said = BufReader::new(login.stderr.take().unwrap());
        let mut err = String::new();
        said.read_line(&mut err).unwrap();
        has(&err, &["visit"]);
        said.read_line(&mut err).unwrap();
        self.visit(err.split_whitespace().last().unwrap(), answer);
        said.read_to_string(&mut err).unwrap();
        let status = login.wait().unwrap().code().unwrap();
        Ran {
            status,
            out: String::new(),
            err,
        }
    }

    fn signed_in(home: &Home) -> Self {
        let hosted = Self::start();
        hosted.login(home, &[], "code=granted").exits(0);
        hosted
    }

    fn list(&self, home: &Home) -> Ran {
        home.run(&["list", "--mcp", &self.url])
    }
}

#[test]
fn commands_name_the_login_then_use_its_token_until_logout() {
    let (home, hosted) = (Home::new(), Hosted::start());
    let command = format!("wrapwright login --mcp {}", hosted.url);
    hosted
        .list(&home)
        .exits(2)
        .stderr_has(&["HTTP 401", &command]);
    let serve = [
        "serve",
        "--pass-through",
        "--http",
        "0",
        "--mcp",
        &hosted.url,
    ];
    home.run(&serve).exits(2).stderr_has(&[&command]);

    hosted
        .login(&home, &[], "code=granted")
        .exits(0)
        .stderr_has(&["Signed in"]);
    assert!(hosted.state().token_requests[0].contains_key("code_verifier"));
    hosted.list(&home).exits(0).stdout_has(&["echo "]);
    // The same host would take the token at this path too, but it was not given for it.
    home.run(&["list", "--mcp", &hosted.url.replace("/rpc", "/other")])
        .exits(2);

    let logout = ["logout", "--mcp", &hosted.url];
    home.run(&logout).exits(0).stderr_has(&["Signed out"]);
    hosted.list(&home).exits(2).stderr_has(&[&command]);
    home.run(&logout).exits(0).stderr_has(&["no sign-in"]);
}

#[test]
fn a_token_is_refreshed_and_a_dead_one_leads_to_a_new_login() {
    let home = Home::new();
    let hosted = Hosted::signed_in(&home);
    for _ in 0..2 {
        hosted.state().has_expired = true;
        hosted.list(&home).exits(0);
    }
    assert_eq!(
        hosted.state().token_requests[2]["client_secret"],
        CLIENT_SECRET
    );
    hosted.state().has_expired = true;
    hosted.state().refuses_refresh = true;
    hosted
        .list(&home)
        .exits(2)
        .stderr_has(&["wrapwright login"]);
}

#[test]
fn a_refused_sign_in_keeps_the_old_one_and_more_scope_keeps_what_was_granted() {
    let home = Home::new();
    let hosted = Hosted::signed_in(&home);
    hosted
        .login(&home, &[], "error=access_denied")
        .exits(2)
        .stderr_has(&["access_denied"]);
    hosted.list(&home).exits(0);

    hosted.state().needed_scope = Some("write");
    hosted
        .list(&home)
        .exits(2)
        .stderr_has(&["HTTP 403", "--scope=write"]);
    let more = ["--scope=write", "--client-id", "by-hand"];
    hosted.login(&home, &more, "code=granted").exits(0);
    assert_eq!(hosted.state().asked_scope, "read write");
    assert_eq!(hosted.state().token_requests[1]["client_id"], "by-hand");
    hosted.list(&home).exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_token_is_its_owners_alone_and_reaches_no_message() {
    use std::os::unix::fs::PermissionsExt;
    let home = Home::new();
    let hosted = Hosted::signed_in(&home);
    let folder = ".data/wrapwright/tokens";
    let file = format!("{folder}/{}", home.files(folder)[0]);
    let mode = |name| {
        std::fs::metadata(home.path(name))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    assert_eq!([mode(folder), mode(&file)], [0o700, 0o600]);

    hosted.state().mode = "leaky";
    hosted.state().has_expired = true;
    hosted
        .list(&home)
        .exits(2)
        .stderr_has(&["bad token [hidden]"]);

    home.write(&file, "{\"version\": \"access-2\"");
    let damaged = hosted.list(&home);
    lacks(
        &damaged
            .exits(2)
            .stderr_has(&["damaged", "wrapwright login"])
            .err,
        &["access-2"],
    );
}

#[test]
fn the_screen_offers_to_sign_in_and_keeps_the_token_out_of_the_review() {
    let (home, hosted) = (Home::new(), Hosted::start());
    let mut screen = home.open_wide(&["--tool", "echo", "--mcp", &hosted.url]);
    has(&screen.screen(), &["Sign in?"]);
    let shown = screen.press("y").wait().screen();
    // It is wrapped over several lines of a box.
    let lines = shown
        .lines()
        .skip_while(|line| !line.contains("http://127") || !line.contains("/authorize"));
    let inside = lines
        .take_while(|line| !line.contains('┗'))
        .filter_map(|line| line.rsplit('┃').nth(1));
    hosted.visit(&inside.map(str::trim).collect::<String>(), "code=granted");
    screen
        .wait()
        .press("y t r e x enter r y")
        .wait()
        .press("p s");
    let sample: &Value = &home.get("out/echo.samples.jsonl");
    assert_eq!(sample["result"]["structuredContent"]["echo"], "x[hidden]");
}

#[test]
fn a_refresh_is_finished_and_stored_though_its_call_is_cancelled() {
    let home = Home::new();
    let hosted = Hosted::signed_in(&home);
    let mut serve = Command::new(PROGRAM);
    serve
        .args(["serve", "--pass-through", "--mcp", &hosted.url])
        .envs(home.variables());
    let mut client = StdioClient::start(serve, WITH_SESSIONS);
    hosted.state().has_expired = true;
    hosted.state().holds_tokens = true;
    let call = client.start_call("echo", json!({"text": "a"}));
    poll(|| (hosted.state().grants == 2).then_some(())).unwrap();
    client.write(json!({"method": "notifications/cancelled", "params": {"requestId": call}}));
    client.ask("ping", json!({}));
    hosted.state().holds_tokens = false;
    client.leave();
    hosted.list(&home).exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_sign_in_of_format_2_is_used_and_refreshed() {
    use std::hash::Hasher;
    let file_of = |url: &str| {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(url.as_bytes());
        format!("tokens/{:012x}.json", hasher.finish() & 0xffff_ffff_ffff)
    };
    let (home, hosted) = (Home::new(), Hosted::start());
    let old_url = format!("{ORIGIN_OF_FORMAT_2}/mcp");
    let stored = std::fs::read_to_string(format!("{FORMAT_2}/{}", file_of(&old_url))).unwrap();
    let moved = stored.replace(&old_url, &hosted.url);
    let moved = moved.replace(ORIGIN_OF_FORMAT_2, &hosted.state().origin);
    let file = format!(".data/wrapwright/{}", file_of(&hosted.url));
    home.write(&file, moved);
    hosted.state().grants = 1;
    hosted.state().has_expired = true;

    hosted.list(&home).exits(0);
    let refresh = hosted.state().token_requests[0].clone();
    assert_eq!(
        [&refresh["client_id"], &refresh["client_secret"]],
        ["by-hand", CLIENT_SECRET]
    );
    let kept = home.get(&file)["credentials"]["granted_scopes"].clone();
    assert_eq!(kept, json!(["read", "write", "admin"]));
}

#[test]
fn an_entry_gives_its_scopes_and_the_address_that_its_client_is_registered_with() {
    let (home, hosted) = (Home::new(), Hosted::start());
    for (file, oauth, path) in [
        (
            ".mcp.json",
            json!({"clientId": "by-hand", "scopes": "list  find"}),
            "/callback",
        ),
        (
            ".gemini/settings.json",
            json!({"redirectUri": "http://localhost/back", "scopes": ["list", "find"]}),
            "/back",
        ),
    ] {
        let file = home.put(
            file,
            &json!({"mcpServers": {"shop": {"url": hosted.url, "oauth": oauth}}}),
        );
        hosted
            .login_to(
                &home,
                &["--server", "shop", "--config", &file],
                "code=granted",
            )
            .exits(0);
        let redirect = Url::parse(&hosted.state().asked_redirect).unwrap();
        assert_eq!(
            (redirect.host_str(), redirect.path()),
            (Some("localhost"), path)
        );
        assert_eq!(hosted.state().asked_scope, "list find");
    }
}

#[test]
fn an_issuer_with_many_tenants_is_named_and_can_be_accepted() {
    let (home, hosted) = (Home::new(), Hosted::start());
    hosted.state().issuer_path = "/{tenantid}/v2.0";
    let origin = hosted.state().origin.clone();
    let issuer = format!("{origin}/{{tenantid}}/v2.0");
    for accepted in [&[][..], &["--accept-issuer", "another"]] {
        let refused =
            home.run(&[&["login", "--no-browser", "--mcp", &hosted.url], accepted].concat());
        refused
            .exits(2)
            .stderr_has(&["many tenants", "--accept-issuer", &issuer]);
    }
    let from = |issuer: &str| format!("code=granted&iss={issuer}/tenant-7/v2.0");
    hosted
        .login(
            &home,
            &["--accept-issuer", &issuer],
            &from("http://other.test"),
        )
        .exits(2);
    hosted
        .login(&home, &["--accept-issuer", &issuer], &from(&origin))
        .exits(0);
    hosted.state().has_expired = true;
    hosted.list(&home).exits(0);
}
