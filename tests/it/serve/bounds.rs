//! No result and no expression stops `serve`, or holds up another wrapper.

use super::*;
use crate::support::text_result;

const ENDLESS: &str = "until(false; .)";

fn computing(jq: &str) -> Value {
    json!({"outputs": [{"source": "text", "as": "value", "jq": jq}]})
}

fn stage_with(keys: Value) -> Stage {
    let stage = Stage::of_text(keys);
    stage.answer(text_result("pot"));
    stage
}

/// The ids of the workers that this process has started, and that are not dead.
#[cfg(target_os = "linux")]
fn workers_of(parent: u32) -> Vec<String> {
    let threads = std::fs::read_dir(format!("/proc/{parent}/task"))
        .unwrap()
        .flatten();
    let children = String::from_iter(
        threads.flat_map(|thread| std::fs::read_to_string(thread.path().join("children"))),
    );
    children
        .split_whitespace()
        .filter(|id| is_a_worker(id))
        .map(str::to_owned)
        .collect()
}

/// A job's first worker is killed after half a second, whether or not its call is cancelled.
#[cfg(target_os = "linux")]
fn lasting_workers_of(parent: u32) -> Vec<String> {
    let lasting = || {
        let workers = workers_of(parent);
        std::thread::sleep(std::time::Duration::from_millis(700));
        (workers.len() >= 2 && workers == workers_of(parent)).then_some(workers)
    };
    poll(lasting).unwrap()
}

#[cfg(target_os = "linux")]
fn is_a_worker(id: &str) -> bool {
    std::fs::read_to_string(format!("/proc/{id}/cmdline"))
        .is_ok_and(|line| line.contains("--as-worker"))
}

#[test]
#[cfg(unix)]
fn a_reply_past_the_limit_ends_only_its_call_wherever_its_id_stands() {
    let server = r#"
        while read -r line; do
            id=$(echo "$line" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
            large() { printf '"result":{"content":[],"_meta":{"id":0,"x":"'; head -c 68000000 /dev/zero | tr '\0' x; printf '"}}'; }
            case $line in
            *'"initialize"'*) echo '{"jsonrpc":"2.0","id":'$id',"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}}'; echo >> starts ;;
            *tools/list*) echo '{"jsonrpc":"2.0","id":'$id',"result":{"tools":'$(cat tools.json)'}}' ;;
            *id_first*) printf '{"jsonrpc":"2.0","id":%s,' $id; large; echo '}' ;;
            *id_last*) printf '{'; large; echo ',"jsonrpc":"2.0","id":'$id'}' ;;
            *'"id"'*) echo '{"jsonrpc":"2.0","id":'$id',"error":{"code":-32601,"message":"no"}}' ;;
            esac
        done"#;
    let stage = Stage::of_text(json!({}));
    let mut command = Command::new(PROGRAM);
    command.args(["serve", "--review", "wrappers", "--", "sh", "-c", server]);
    command
        .current_dir(stage.home.dir())
        .envs(stage.home.variables());
    let mut client = StdioClient::start(command, WITH_SESSIONS);
    for place in ["id_first", "id_last", "id_first"] {
        has(
            error_message(&client.call("search", query(place))),
            &["limit of 64 MiB"],
        );
    }
    assert_eq!(stage.home.text("starts").lines().count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn work_past_a_limit_ends_only_its_call_and_names_the_limit() {
    for (jq, said) in [
        (r#". * 4000000000"#, "more memory than the limit of 512 MiB"),
        ("def f: [f]; f", "the limit of the stack"),
        (r#". * 30000000"#, "more than the limit of 64 MiB"),
    ] {
        let stage = stage_with(computing(jq));
        let mut client = stage.serve(&["--pass-through"]);
        has(error_message(&client.call("search", query("a"))), &[said]);
        assert_eq!(
            client.call("other", query("a"))["result"],
            text_result("pot")
        );
        lacks(&client.log(), &["at the server", "calling search"]);
        assert_eq!(stage.received("start").len(), 1);
    }
}

#[test]
fn an_endless_expression_times_out_in_serve_and_in_try_and_is_not_retried() {
    let mut keys = computing(ENDLESS);
    json_patch::merge(&mut keys, &json!({"timeout_seconds": 1, "retry": 2}));
    let stage = stage_with(keys);
    has(
        error_message(&stage.serve(&[]).call("search", query("a"))),
        &["limit of 1 s"],
    );
    assert_eq!(stage.received("tools/call").len(), 1);
    let tried = stage.home.run(&[
        "try",
        "tools.json",
        "--review",
        "wrappers/search.review.json",
        "--result",
        "result.json",
    ]);
    tried.stdout_has(&["limit of 1 s"]);
}

#[test]
#[cfg(target_os = "linux")]
fn endless_expressions_leave_workers_for_others_and_end_with_a_cancel_or_with_serve() {
    let mut keys = computing(ENDLESS);
    keys["timeout_seconds"] = 600.into();
    let stage = stage_with(keys.clone());
    json_patch::merge(
        &mut keys,
        &json!({"version": 4, "capability": "search", "name": "twin"}),
    );
    stage.review("twin", keys);
    let mut quick = computing("length");
    json_patch::merge(
        &mut quick,
        &json!({"version": 4, "capability": "search", "name": "quick"}),
    );
    stage.review("quick", quick);
    let mut client = stage.serve(&[]);
    let calls = ["search", "twin"].repeat(3);
    let calls = Vec::from_iter(calls.iter().map(|name| client.start_call(name, query("a"))));
    let stuck = lasting_workers_of(client.id());
    assert_eq!(
        client.call("quick", query("a"))["result"]["structuredContent"]["output"]["value"],
        3
    );

    for id in calls {
        client.write(json!({"method": "notifications/cancelled", "params": {"requestId": id}}));
    }
    poll(|| (!stuck.iter().any(|id| is_a_worker(id))).then_some(())).unwrap();

    _ = [(); 2].map(|()| client.start_call("search", query("a")));
    let stuck = lasting_workers_of(client.id());
    client.kill();
    poll(|| (!stuck.iter().any(|id| is_a_worker(id))).then_some(())).unwrap();
}

#[test]
fn a_large_result_comes_through_whole() {
    let data =
        json!({"success": true, "message": "\"é\"\n".repeat(300_000), "zeros": vec![0; 100_000]});
    let stage = Stage::new();
    stage.answer(json!({"content": [], "structuredContent": data, "_meta": {"a": 1}}));
    let mut client = stage.serve(&["--pass-through"]);
    let passed_on = client.call("other", query("a"))["result"].take();
    assert!(passed_on["structuredContent"] == data && passed_on["_meta"]["a"] == 1);
    let wrapped = client.call("search", query("a"))["result"].take();
    assert!(wrapped["structuredContent"]["output"]["message"] == data["message"]);
}

#[test]
fn a_request_with_too_many_values_is_refused() {
    let stage = Stage::new();
    let mut client = stage.serve(&[]);
    let refusal = client.call("search", json!({"query": "a", "zeros": vec![0; 300_000]}));
    has(
        &refusal["error"].to_string(),
        &["more values than the limit"],
    );
    assert_eq!(outcome(&client.call("search", query("a"))), "ok");
}
