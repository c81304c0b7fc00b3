//! Publishing again and again, and running what was published.

use serde_json::{Value, json};

use crate::mock_wf::Wf;
use crate::support::*;

fn publish_all(home: &Home, wf: &Wf, reviews: &str) -> Ran {
    home.run(&[
        "apply",
        "--wf",
        &wf.url,
        "--review",
        reviews,
        "--publish-all",
        "--json",
    ])
}

fn lines(ran: &Ran) -> Vec<Value> {
    let parse = |line| serde_json::from_str(line).unwrap();
    ran.out.lines().map(parse).collect()
}

fn with(tool: &str, key: &str, value: Value) -> Value {
    let mut review = plain_review(tool);
    review[key] = value;
    review
}

#[test]
fn only_a_change_makes_a_version_and_our_last_publish_is_nobodys_edits() {
    let (home, wf) = (Home::new(), Wf::start());
    let publish = || publish_all(&home, &wf, "r.json").exits(0).json();
    home.put("r.json", &plain_review("send"));
    assert_eq!(publish()["published"], "workflow.send.v1");
    let again = publish();
    assert_eq!(
        (&again["published"], &again["unchanged"]),
        (&json!("workflow.send.v1"), &json!(true))
    );

    home.put("r.json", &with("send", "default_outcome", json!("sent")));
    assert_eq!(publish()["published"], "workflow.send.v2");

    // The draft is the same, but a deployment of version 2 would refuse the new schema.
    wf.state().tools[1]["outputSchema"]["title"] = json!("Sent");
    assert_eq!(publish()["published"], "workflow.send.v3");

    wf.state().edit("demo_x_send");
    publish_all(&home, &wf, "r.json")
        .exits(1)
        .stderr_has(&["has edits", "/steps/theirs"]);
    assert_eq!(wf.state().artifacts.len(), 3);
}

#[test]
fn wrappers_whose_names_are_alike_share_no_artifact_and_no_workspace() {
    let (home, wf) = (Home::new(), Wf::start());
    wf.state().tools = ["get-user", "get_user"].map(plain).into();
    home.put("all/a.review.json", &plain_review("get-user"));
    home.put("all/b.review.json", &plain_review("get_user"));
    home.put(
        "all/c.review.json",
        &with("get_user", "name", json!("lookup")),
    );
    let places = |ran: &Ran| -> Vec<Value> {
        let place = |line: &Value| json!([line["workspace_id"], line["published"]]);
        lines(ran).iter().map(place).collect()
    };
    let first = places(publish_all(&home, &wf, "all").exits(0));
    assert_eq!(first[0], json!(["demo_x_get_user", "workflow.get_user.v1"]));
    assert_eq!(first[2][1], "workflow.lookup.v1");
    assert_eq!(places(publish_all(&home, &wf, "all").exits(0)), first);
    assert_eq!(wf.state().workspaces.len(), 3);
    assert!(
        wf.state()
            .artifacts
            .iter()
            .all(|(_, version)| *version == 1)
    );
    assert_eq!(wf.state().described.len(), 3);

    home.run(&[
        "apply",
        "--wf",
        &wf.url,
        "--review",
        "all/b.review.json",
        "--publish",
        "get_user",
    ])
    .exits(1)
    .stderr_has(&["get_user wraps demo.x.get-user"]);
}

#[test]
fn a_folder_publishes_what_is_ready_and_names_the_rest() {
    let (home, wf) = (Home::new(), Wf::start());
    home.put(
        "all/open.review.json",
        &json!({"version": 1, "capability": "post"}),
    );
    home.put("all/send.review.json", &plain_review("send"));
    let ran = publish_all(&home, &wf, "all");
    ran.exits(1).stderr_has(&[
        "open.review.json: decisions are still open",
        "1 of 2 reviews were not published",
    ]);
    assert_eq!(lines(&ran)[0]["review"], "all/send.review.json");

    home.run(&[
        "apply", "--wf", &wf.url, "--review", "all", "--tool", "sned",
    ])
    .exits(2)
    .stderr_has(&["all: holds no review of sned"]);

    home.write("all/broken.review.json", "{");
    publish_all(&home, &wf, "all")
        .exits(2)
        .stderr_has(&["broken.review.json", "2 of 3"]);
    assert_eq!(wf.state().artifacts, [("send".to_owned(), 1)]);
}

#[test]
fn run_shows_the_outcome_of_the_newest_version_or_of_the_one_named() {
    let (home, wf) = (Home::new(), Wf::start());
    let run = |words: &[&str]| home.run(&[&["run", "--wf", &wf.url], words].concat());
    run(&["send"])
        .exits(2)
        .stderr_has(&["no published wrapper send"]);
    for outcome in ["sent", "gone"] {
        home.put("r.json", &with("send", "default_outcome", json!(outcome)));
        publish_all(&home, &wf, "r.json").exits(0);
    }
    assert_eq!(
        run(&["send", r#"{"query": "hi"}"#, "--json"])
            .exits(0)
            .json(),
        json!({"status": "completed", "outcome": "failure", "output": {"message": "hi"}, "wrapper": "workflow.send.v2", "run_id": "r1"})
    );
    run(&["workflow.send.v1"])
        .exits(1)
        .stdout_has(&["workflow.send.v1", "query is required"]);
    run(&["send", "[]"]).exits(2).stderr_has(&["is an object"]);
    assert_eq!(
        wf.state().deployments["wrapwright.send.v1"]["bindings"],
        json!({"demo.x": "demo.x"})
    );

    wf.state()
        .deployments
        .get_mut("wrapwright.send.v2")
        .unwrap()["artifact_id"] = json!("other");
    run(&["send"]).exits(2).stderr_has(&["of another wrapper"]);
    assert_eq!(wf.count("deployments.save"), 2);
}

#[test]
fn the_screen_runs_what_it_has_published() {
    let (home, wf) = (Home::new(), Wf::start());
    let mut screen = home.open_wide(&["--wf", &wf.url, "--tool", "send"]);
    shows(&mut screen, "y X", &["Publish it first"]);
    shows(
        &mut screen,
        "P enter enter",
        &["workflow.send.v1", "X runs it", "not saved yet: s"],
    );
    shows(&mut screen, "s P enter enter", &["Unchanged"]);
    lacks(&screen.screen(), &["not saved"]);
    shows(
        &mut screen,
        "t r e hello enter X",
        &["Run workflow.send.v1?", "hello"],
    );
    assert_eq!(wf.count("runs.start"), 0);
    shows(&mut screen, "y", &["The run on wf", "outcome: failure"]);
}

#[test]
fn a_mistyped_address_can_be_corrected() {
    let (home, wf) = (Home::new(), Wf::start());
    let source = home.put("source.json", &plain("send"));
    let mut screen = home.open_wide(&[&source, "--source-id", "demo.x"]);
    let nobody = crate::http::NOBODY;
    shows(
        &mut screen,
        &format!("y A {nobody} enter enter"),
        &["cannot"],
    );
    shows(&mut screen, "A", &["The wf server", nobody]);
    shows(
        &mut screen,
        &format!("{} enter enter", wf.url),
        &["revision 2"],
    );
}

#[test]
fn a_late_answer_about_edits_takes_no_key_from_what_the_person_does_by_then() {
    let (home, wf) = (Home::new(), Wf::start());
    home.put("r.json", &plain_review("send"));
    publish_all(&home, &wf, "r.json").exits(0);
    wf.state().edit("demo_x_send");
    let mut screen = home.open_wide(&["--wf", &wf.url, "--tool", "send"]);
    shows(&mut screen, "y A enter ?", &["Apply again"]);
    lacks(&screen.screen(), &["Replace those edits?"]);
    shows(&mut screen, "esc A enter", &["Replace those edits?"]);
}

#[test]
fn a_named_wrapper_keeps_its_artifact_when_its_tool_is_renamed() {
    let (home, wf) = (Home::new(), Wf::start());
    let publish = |tool: &str| {
        home.put("r.json", &with(tool, "name", json!("mail")));
        publish_all(&home, &wf, "r.json").exits(0).json()["published"].take()
    };
    wf.state().tools = ["send"].map(plain).into();
    assert_eq!(publish("send"), "workflow.mail.v1");
    wf.state().tools = ["deliver", "post"].map(plain).into();
    assert_eq!(publish("deliver"), "workflow.mail.v2");
    has(publish("post").as_str().unwrap(), &["workflow.mail_"]);
}
