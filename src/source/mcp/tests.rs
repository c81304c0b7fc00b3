//! A connection to the stdio mock, whose journal says what reached it.

use std::path::PathBuf;

use serde_json::json;
use tempfile::TempDir;
use tokio::task::JoinHandle;

use super::*;

/// Only a test that has failed waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct MockServer {
    pub server: Arc<Server>,
    journal: PathBuf,
    _folder: TempDir,
}

impl MockServer {
    pub fn new(mode: &str) -> Self {
        let name = format!("../examples/mock-mcp{}", std::env::consts::EXE_SUFFIX);
        let program = std::env::current_exe().unwrap().with_file_name(name);
        assert!(program.exists(), "run `cargo build --examples` first");
        let folder = TempDir::new().unwrap();
        let journal = folder.path().join("journal");
        let words = [program.to_str().unwrap(), mode, journal.to_str().unwrap()];
        Self {
            server: Arc::new(Server::command(&words.map(str::to_owned)).unwrap()),
            journal,
            _folder: folder,
        }
    }

    pub fn journal(&self) -> String {
        std::fs::read_to_string(&self.journal).unwrap_or_default()
    }

    fn connection(&self) -> McpConnection {
        McpConnection::new(self.server.clone(), PATIENCE, Arc::new(drop))
    }

    fn starts(&self) -> usize {
        self.journal().matches("pid ").count()
    }

    async fn has_received(&self, method: &str) {
        until(method, || self.journal().contains(method)).await;
    }
}

async fn until(what: &str, is_so: impl Fn() -> bool) {
    let polling = async {
        while !is_so() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::time::timeout(PATIENCE, polling).await.expect(what);
}

pub fn text_argument(text: &str) -> Map<String, Value> {
    Map::from_iter([("text".to_owned(), json!(text))])
}

/// Spawning also proves that a connection and its calls can be sent between threads.
fn echo(connection: &McpConnection, text: &str) -> JoinHandle<Result<Value, McpFailure>> {
    let connection = connection.clone();
    let arguments = text_argument(text);
    tokio::spawn(async move {
        let result = connection.call_tool("echo".into(), arguments).await?;
        Ok(result.structured().unwrap()["echo"].clone())
    })
}

#[tokio::test]
async fn a_second_call_is_answered_while_the_first_still_waits() {
    let mock = MockServer::new("holds-calls");
    let connection = mock.connection();
    let first = echo(&connection, "hold");
    mock.has_received("tools/call").await;

    assert_eq!(
        echo(&connection, "second").await.unwrap(),
        Ok(json!("second"))
    );
    assert!(!first.is_finished());
    echo(&connection, "release").await.unwrap().unwrap();
    assert_eq!(first.await.unwrap(), Ok(json!("hold")));
    connection.close().await;
}

#[tokio::test]
async fn calls_share_one_start_even_if_the_call_that_began_it_is_dropped() {
    let mock = MockServer::new("usual");
    let connection = mock.connection();
    let mut first = Box::pin(connection.list_tools());
    let mut second = Box::pin(connection.list_tools());
    assert!(futures::poll!(&mut first).is_pending());
    assert!(futures::poll!(&mut second).is_pending());
    drop(first);

    let (second, third) = tokio::join!(second, connection.list_tools());
    assert_eq!(second.unwrap().capabilities, third.unwrap().capabilities);
    connection.close().await;
    assert_eq!(mock.starts(), 1);
}

#[tokio::test]
async fn a_dropped_call_is_cancelled_at_the_server_and_the_others_go_on() {
    let mock = MockServer::new("holds-calls");
    let connection = mock.connection();
    let dropped = echo(&connection, "hold");
    let kept = echo(&connection, "hold");
    until("two calls", || {
        mock.journal().matches("tools/call").count() == 2
    })
    .await;

    dropped.abort();
    mock.has_received("notifications/cancelled").await;
    echo(&connection, "release").await.unwrap().unwrap();
    assert_eq!(kept.await.unwrap(), Ok(json!("hold")));
    connection.close().await;
}

#[tokio::test]
async fn a_server_that_died_is_started_again() {
    let mock = MockServer::new("call-dies");
    let connection = mock.connection();
    let failure = echo(&connection, "x").await.unwrap().unwrap_err();
    assert!(
        matches!(
            failure,
            McpFailure::Died {
                step: McpStep::CallTool,
                ..
            }
        ),
        "{failure:?}"
    );

    assert_eq!(connection.list_tools().await.unwrap().capabilities.len(), 2);
    connection.close().await;
    assert_eq!(mock.starts(), 2);
}

#[tokio::test]
async fn a_refusal_has_its_code_and_leaves_the_server_running() {
    let mock = MockServer::new("leaky");
    let connection = mock.connection();
    let failure = connection.list_tools().await.err();
    assert!(
        matches!(failure, Some(McpFailure::Refused { code: -32000, .. })),
        "{failure:?}"
    );

    assert_eq!(echo(&connection, "x").await.unwrap(), Ok(json!("x")));
    connection.close().await;
    assert_eq!(mock.starts(), 1);
}

#[tokio::test]
async fn closing_fails_the_calls_under_way_and_starts_nothing_afterwards() {
    let mock = MockServer::new("holds-calls");
    let connection = mock.connection();
    let held = echo(&connection, "hold");
    mock.has_received("tools/call").await;

    connection.close().await;
    assert_eq!(held.await.unwrap(), Err(McpFailure::Closed));
    assert_eq!(
        echo(&connection, "x").await.unwrap(),
        Err(McpFailure::Closed)
    );
    assert_eq!(mock.starts(), 1);
}

#[cfg(unix)]
#[tokio::test]
async fn a_child_is_stopped_when_nobody_waits_for_its_handshake() {
    use rustix::process::{Pid, test_kill_process};

    let mock = MockServer::new("hang");
    let connection = mock.connection();
    let call = echo(&connection, "x");
    mock.has_received("server/discover").await;
    let journal = mock.journal();
    let id = journal.split_whitespace().nth(1).unwrap().parse().unwrap();
    let child = Pid::from_raw(id).unwrap();
    assert!(test_kill_process(child).is_ok());

    call.abort();
    until("the child's end", || test_kill_process(child).is_err()).await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_server_behind_a_launcher_has_time_to_tidy_up() {
    let folder = TempDir::new().unwrap();
    let [started, tidy] = ["started", "tidy"].map(|name| folder.path().join(name));
    let script = r#"(trap 'sleep 0.05; : >"$1"; exit' TERM; : >"$0"; sleep 60 & wait) & wait"#;
    let words = [
        "sh",
        "-c",
        script,
        started.to_str().unwrap(),
        tidy.to_str().unwrap(),
    ];
    let server = Server::command(&words.map(str::to_owned)).unwrap();
    let connection = McpConnection::new(Arc::new(server), PATIENCE, Arc::new(drop));
    let _call = echo(&connection, "x");
    until("its start", || started.exists()).await;
    connection.close().await;
    assert!(tidy.exists());
}
