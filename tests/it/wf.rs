//! Browsing, applying and publishing on a wf server.

use serde_json::json;

use crate::http::{NOBODY, Response, serve};
use crate::mock_mcp::{Act, act};
use crate::mock_wf::Wf;
use crate::support::*;

fn apply(home: &Home, wf: &Wf, more: &[&str]) -> Ran {
    if !home.files(".").contains(&"r.json".to_owned()) {
        home.put("r.json", &plain_review("send"));
    }
    home.run(
        &[
            &[
                "apply",
                "--wf",
                &wf.url,
                "--review",
                "r.json",
                "--workspace",
                "w",
            ],
            more,
        ]
        .concat(),
    )
}

#[test]
fn the_screen_goes_from_the_catalog_to_a_published_wrapper() {
    let (home, wf) = (Home::new(), Wf::start());
    let mut screen = home.open(&["--wf", &wf.url]);
    shows(screen.resize(200, 50), "", &["demo.x.post", "demo.x.third"]);
    assert_eq!(wf.count("capabilities.inspect"), 0);
    shows(&mut screen, "j enter", &["demo.x.send", "0 of 1 decided"]);
    shows(&mut screen, "P", &["Locked"]);
    shows(
        &mut screen,
        "y t r e hello enter r y",
        &["outcome: failure", "message: hello"],
    );
    shows(
        &mut screen,
        "P enter enter",
        &["published as workflow.send.v1"],
    );
    shows(
        &mut screen,
        "esc x P enter enter",
        &["revision 3", "workflow.send.v2"],
    );

    wf.state().edit("demo_x_send");
    shows(
        &mut screen,
        "x A enter",
        &["Conflict", "added /steps/theirs", "Nothing was overwritten"],
    );
    shows(
        &mut screen,
        "esc A enter",
        &["Replace those edits?", "/steps/theirs"],
    );
    assert_eq!(wf.state().workspaces["demo_x_send"].0, 4);
    shows(&mut screen, "y", &["revision 5"]);
    shows(
        &mut home.open(&["--wf", &wf.url, "--workspace", "demo_x_send"]),
        "",
        &["demo.x.send", "Route on success"],
    );
}

#[test]
fn apply_is_behind_the_gate_and_validates_before_it_writes() {
    let (home, wf) = (Home::new(), Wf::start());
    wf.state().diagnostics = vec![json!({"step_id": "route_success_2", "message": "no good"})];
    apply(&home, &wf, &[])
        .exits(1)
        .stderr_has(&["route_success_2: no good"]);
    let mut screen = home.open(&["--wf", &wf.url, "--tool", "send"]);
    let shown = screen.wait().press("y A enter").wait().screen();
    assert!(
        shown.contains("wf rejects the draft") && shown.contains("route_success_2: no good"),
        "{shown}"
    );

    home.put(
        "r.json",
        &json!({"version": 1, "capability": "demo.x.send"}),
    );
    apply(&home, &wf, &[])
        .exits(1)
        .stderr_has(&["decisions are still open"]);
    assert_eq!(
        (wf.count("drafts.validate"), wf.state().workspaces.len()),
        (2, 0)
    );
}

#[test]
fn publishing_never_takes_a_version_that_exists() {
    let (home, wf) = (Home::new(), Wf::start());
    wf.state().artifacts = vec![("mail".into(), 1), ("mail".into(), 2)];
    assert_eq!(
        apply(&home, &wf, &["--publish", "mail", "--json"]).json(),
        json!({"workspace_id": "w", "revision": 2, "published": "workflow.mail.v3"})
    );
    apply(&home, &wf, &[]).exits(0).stdout_has(&["revision 2"]);
}

#[test]
fn a_conflict_shows_what_changed_and_overwrites_nothing() {
    let (home, wf) = (Home::new(), Wf::start());
    wf.state().is_raced = true;
    apply(&home, &wf, &["--publish", "mail"])
        .exits(1)
        .stderr_has(&["Conflict", "added /steps/theirs"]);
    apply(&home, &wf, &[])
        .exits(1)
        .stderr_has(&["has edits", "/steps/theirs"]);
    apply(&home, &wf, &["--revision", "1", "--replace-edits"])
        .exits(1)
        .stderr_has(&["now at revision 2"]);
    home.put("r.json", &plain_review("post"));
    apply(&home, &wf, &["--replace-edits"])
        .exits(1)
        .stderr_has(&["it wraps demo.x.send"]);
    assert_eq!((wf.count("patch"), wf.count("create_wrapper")), (1, 0));
}

#[test]
fn a_write_whose_reply_was_lost_is_looked_up_and_not_repeated() {
    let (home, wf) = (Home::new(), Wf::start());
    wf.state().loses = vec!["create_from_capability", "patch", "create_wrapper"];
    apply(&home, &wf, &["--publish", "mail"])
        .exits(0)
        .stdout_has(&["revision 2", "workflow.mail.v1"]);
    assert_eq!(
        [
            "create_from_capability",
            "create_empty",
            "patch",
            "create_wrapper"
        ]
        .map(|method| wf.count(method)),
        [1, 0, 1, 1]
    );
}

#[test]
fn what_wf_cannot_scaffold_goes_as_a_whole_draft() {
    let (home, wf) = (Home::new(), Wf::start());
    wf.state().tools[1]["outputSchema"]["properties"]["@odata.next"] =
        json!({"type": ["string", "null"]});
    apply(&home, &wf, &[]).exits(0).stdout_has(&["revision 2"]);
    assert_eq!(
        wf.state().workspaces["w"].1["steps"]["call"]["use"],
        "demo.x.send"
    );
    assert_eq!(wf.count("replace_document"), 1);
}

#[test]
fn a_review_that_has_drifted_on_the_server_is_not_applied() {
    let (home, wf) = (Home::new(), Wf::start());
    home.review(&plain("send")).press("y s");
    home.write("r.json", home.text("out/send.review.json"));
    wf.state().tools[1]["outputSchema"]["properties"]["message"]["type"] = json!("integer");
    apply(&home, &wf, &[])
        .exits(1)
        .stderr_has(&["output.message has another type"]);
    home.run(&["check", "--wf", &wf.url, "r.json"])
        .exits(1)
        .stdout_has(&["output.message"]);
    assert!(wf.state().workspaces.is_empty());
}

#[test]
fn each_fault_names_the_server_and_the_cause() {
    let faults = [
        (NOBODY.to_owned(), "20", "cannot connect"),
        (
            serve(|_| Response::Hang),
            "0.2",
            "no answer to workflow.capabilities.list within 0.2 s",
        ),
        (serve(|_| Response::Close), "20", "the connection broke"),
        (
            serve(|_| Response::Body(502, "text/html", "<html>".into())),
            "20",
            "HTTP 502",
        ),
        (
            serve(|_| Response::Body(200, "application/json", vec![b' '; (64 << 20) + 1])),
            "20",
            "limit of 64 MiB",
        ),
        (
            serve(|_| Response::Json(json!({"result": {"capabilities": [], "next_cursor": "1"}}))),
            "20",
            "the same cursor twice",
        ),
    ];
    for (url, timeout, cause) in faults {
        Home::new()
            .run(&["list", "--wf", &url, "--timeout", timeout])
            .exits(2)
            .stderr_has(&[&url, cause]);
    }
}

#[test]
fn only_a_node_that_an_mcp_server_answers_for_is_warned_of_the_limits_on_mcp_results() {
    let (home, wf) = (Home::new(), Wf::start());
    let hints = ["hints", "--wf", &wf.url, "--tool", "send"];
    has(&home.run(&hints).out, &["wf limit: "]);
    wf.state().is_python = true;
    let of_python = home.run(&hints).out;
    has(&of_python, &["output.success"]);
    assert!(!of_python.contains("wf limit"), "{of_python}");
}

#[test]
fn a_source_id_beside_a_bare_name_picks_the_tool_of_that_source() {
    let (home, wf) = (Home::new(), Wf::start());
    wf.state().other_names = vec!["other.y.send"];
    apply(&home, &wf, &[])
        .exits(2)
        .stderr_has(&["demo.x.send", "other.y.send", "--source-id"]);
    apply(&home, &wf, &["--source-id", "demo.x"]).exits(0);

    let mut review = plain_review("send");
    review["source_id"] = json!("demo.x");
    let file = home.put("r.json", &review);
    wf.state().workspaces.clear();
    apply(&home, &wf, &[]).exits(0).stdout_has(&["revision 2"]);
    assert_eq!(
        wf.state().workspaces["w"].1["steps"]["call"]["use"],
        "demo.x.send"
    );
    apply(&home, &wf, &["--source-id", "gone.z"])
        .exits(1)
        .stderr_has(&["gone"]);
    shows(
        &mut home.open_wide(&["--wf", &wf.url, "--review", &file]),
        "",
        &["demo.x.send", "1 of 1 decided"],
    );
}

#[test]
fn a_source_id_that_a_nodes_name_already_has_is_not_put_in_front_again() {
    let (home, wf) = (Home::new(), Wf::start());
    let tool = plain("send");
    let node = json!({
        "name": "demo.x.send", "outcomes": ["ok", "error"],
        "input_schema": tool["inputSchema"], "output_schema": tool["outputSchema"],
    });
    home.review(&node).press("y s");
    home.write("r.json", home.text("out/demo.x.send.review.json"));
    apply(&home, &wf, &["--source-id", "demo.x"]).exits(0);
}

#[test]
fn a_vanished_tool_is_not_applied_to_one_whose_name_ends_alike() {
    let (home, wf) = (Home::new(), Wf::start());
    home.review(&plain("mail.send")).press("y s");
    home.write("r.json", home.text("out/mail.send.review.json"));
    for more in [&[][..], &["--source-id", "demo.x"]] {
        apply(&home, &wf, more).exits(1).stderr_has(&["gone"]);
    }
    assert!(wf.state().workspaces.is_empty());
}

#[test]
fn applying_from_the_screen_sends_the_headers() {
    let (home, wf) = (Home::new(), Wf::start());
    let source = home.put("source.json", &plain("send"));
    let mut screen = home.open_wide(&[&source, "--source-id", "demo.x", "-H", "X-Team: blue"]);
    shows(
        &mut screen,
        &format!("y A {} enter enter", wf.url),
        &["revision 2"],
    );
    let heads = wf.state().heads.clone();
    assert!(!heads.is_empty());
    for head in heads {
        has(&head, &["x-team: blue"]);
    }
}

#[test]
fn the_headers_of_an_mcp_server_do_not_go_to_wf() {
    let (home, wf) = (Home::new(), Wf::start());
    wf.state().tools.clear();
    let mcp = serve(|request| match act("usual", &request.body, "") {
        Act::Answer(answer) => Response::Json(answer),
        _ => Response::Body(202, "text/plain", Vec::new()),
    });
    let mut screen = home.open_wide(&[
        "--mcp",
        &mcp,
        "--tool",
        "echo",
        "--source-id",
        "demo.x",
        "-H",
        "X-Team: blue",
    ]);
    shows(
        &mut screen,
        &format!("y A {} enter enter", wf.url),
        &["On this wf server"],
    );
    lacks(&wf.state().heads.concat(), &["x-team"]);
}

#[test]
fn tools_that_are_fetched_one_at_a_time_get_their_saved_and_unfinished_reviews() {
    let (home, wf) = (Home::new(), Wf::start());
    let open = |tool| home.open_wide(&["--wf", &wf.url, "--tool", tool]);
    shows(&mut open("post"), "n s", &["Saved"]);
    open("send").press("y");
    let mut screen = home.open_wide(&["--wf", &wf.url]);
    shows(&mut screen, "enter", &["✗ No route on success", "· saved"]);
    shows(
        &mut screen,
        "esc j enter",
        &["✓ Route on success", "ready to save"],
    );
    shows(
        &mut screen,
        "s",
        &["demo.x.send.patch.json", "N goes on to demo.x.third"],
    );
}
