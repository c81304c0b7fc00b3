//! The real program in a real terminal.

use std::time::Duration;

use portable_pty::{CommandBuilder, native_pty_system};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use rustix::process::{Pid, Signal, test_kill_process};
use serde_json::{Map, json};

use crate::support::*;
use crate::terminal::{Terminal, size};

#[test]
fn two_keys_save_and_quitting_prints_commands_that_are_safe_to_paste() {
    let home = Home::new();
    let mut terminal = Terminal::on(&home, &plain("it's $(x)"), "");
    assert_eq!(terminal.types("ys").sees("Saved").types("q").ends(), 0);
    terminal.is_restored();
    let text = terminal.text();
    let commands: Vec<_> = text
        .lines()
        .filter_map(shlex::split)
        .filter(|words| !words.is_empty())
        .collect();
    let [serve, apply] = &commands[..] else {
        panic!("{text}")
    };
    assert_eq!(serve[..3], ["wrapwright", "serve", "--print-config"]);
    assert_eq!(apply[..3], ["wrapwright", "apply", "--review"]);
    assert!(home.files(".").contains(&apply[3]), "{text}");
    assert_eq!(apply[4..], ["--publish-all"]);
}

#[test]
fn quitting_midway_says_that_the_work_is_kept() {
    let home = Home::new();
    let mut terminal = Terminal::on(&home, &paged("list"), "");
    assert_eq!(terminal.types("y").sees("1 of").types("q").ends(), 0);
    has(&terminal.text(), &["unfinished work on list is kept"]);
}

#[test]
fn it_opens_the_examples_or_a_pipe_and_draws_on_stderr_when_stdout_is_piped() {
    let home = Home::new();
    assert_eq!(
        Terminal::run(&home, "\"$W\"")
            .sees("search_tickets")
            .types("\rys")
            .sees("Saved")
            .types("q")
            .ends(),
        0
    );
    home.put("t.json", &plain("send"));
    assert_eq!(
        Terminal::run(&home, "cat t.json | \"$W\" - > said")
            .sees("0 of 1")
            .types("ysq")
            .ends(),
        0
    );
    assert!(home.text("said").starts_with("# Saved send.patch.json"));
}

#[test]
fn each_signal_restores_the_terminal_and_stops_a_server_that_will_not_leave() {
    for signal in [Signal::TERM, Signal::INT, Signal::HUP] {
        let home = Home::new();
        let mut terminal = Terminal::run(
            &home,
            &format!("exec \"$W\" -- '{}' hang journal", mock_mcp()),
        );
        terminal.sees("Listing");
        let journal = || std::fs::read_to_string(home.path("journal")).unwrap_or_default();
        poll(|| journal().find("discover")).expect("the server was never asked");
        assert_eq!(terminal.signal(signal).ends(), 128 + signal.as_raw() as u32);
        terminal.is_restored();
        let server = home
            .text("journal")
            .lines()
            .next()
            .and_then(|line| Pid::from_raw(line.strip_prefix("pid ")?.parse().ok()?))
            .unwrap();
        assert!(test_kill_process(server).is_err());
    }
}

#[test]
fn it_redraws_on_resize_and_not_when_idle_and_uses_no_colour_when_told() {
    let home = Home::new();
    let mut terminal = Terminal::on(&home, &plain("send"), "NO_COLOR=1");
    terminal.falls_silent(Duration::from_millis(200));
    assert!(!terminal.take_output(Duration::from_millis(400)));
    let screen = terminal.parser.screen();
    let cells = (0..30).flat_map(|row| (0..120).filter_map(move |column| screen.cell(row, column)));
    assert!(
        cells
            .clone()
            .all(|cell| (cell.fgcolor(), cell.bgcolor()) == Default::default())
            && cells.clone().any(|cell| cell.inverse())
    );
    terminal.master.resize(size(28, 30)).unwrap();
    terminal.sees("Make the window");
}

#[test]
fn the_mouse_the_clipboard_pasting_and_the_editor_work() {
    let home = Home::new();
    home.write(
        "editor.sh",
        r#"echo '{"structuredContent": {"success": false, "message": "typed in the editor"}}' > "$1""#,
    );
    let mut terminal = Terminal::on(&home, &plain("send"), "EDITOR='sh editor.sh'");
    terminal
        .types("c")
        .sees("Locked")
        .types("yc")
        .sees("clipboard");
    assert_eq!(
        String::from_utf8_lossy(&terminal.raw)
            .matches("\x1b]52;c;Ww")
            .count(),
        1
    );
    terminal.types("\x1b[<0;5;5M").sees("lists the settings");
    terminal.types("\x1b[<64;5;5M").sees("Limits of the wf");
    terminal
        .types("\x1b[200~{\"content\":\r[], \"isError\": true}\x1b[201~")
        .sees(" pasted");
    terminal.types("e").sees("typed in the editor").types("q");
    assert_eq!(terminal.ends(), 0);
    terminal.is_restored();
}

#[test]
fn a_full_disk_corrupts_nothing_and_is_reported() {
    let (home, tool) = (Home::new(), example("search_tickets"));
    assert_eq!(Terminal::on(&home, &tool, "").types("yq").ends(), 0);
    let mut terminal = Terminal::on(&home, &tool, "ulimit -f 1;");
    terminal
        .types("yy")
        .sees("NOT KEPT")
        .types("s")
        .sees("Not saved")
        .types("qy")
        .ends();
    assert_eq!(home.files("."), ["t.json"]);
    Terminal::on(&home, &tool, "").sees("1 of 3 decided");
}

#[test]
fn every_decision_that_was_shown_outlives_a_kill_at_any_moment() {
    const QUESTIONS: usize = 60;
    let fields: Map<_, _> = (0..QUESTIONS)
        .map(|n| (format!("list{n}"), json!({"type": "array"})))
        .collect();
    let (home, tool) = (Home::new(), tool("t", fields.into()));
    let decided = |terminal: &Terminal| {
        let header = terminal.text();
        header
            .split_once(&format!(" of {QUESTIONS} decided"))
            .and_then(|(before, _)| before.rsplit(' ').next()?.parse::<usize>().ok())
            .unwrap()
    };
    let (mut random, mut shown) = (TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]), 0);
    for _ in 0..12 {
        let mut terminal = Terminal::on(&home, &tool, "");
        let resumed = decided(&terminal);
        assert!(
            resumed >= shown && !terminal.text().contains("left as it is"),
            "{resumed} of {shown}:\n{}",
            terminal.text()
        );
        terminal
            .types("y")
            .sees(&format!(" {} of {QUESTIONS} decided", resumed + 1));
        for _ in 0..random.random_range(1..4) {
            terminal.types(if random.random() { "y" } else { "n" });
            std::thread::sleep(Duration::from_micros(random.random_range(0..6000)));
        }
        terminal.signal(Signal::KILL).ends();
        shown = decided(&terminal);
    }
    assert!(shown >= 12);
}

#[test]
fn it_ends_when_its_terminal_goes_without_a_signal() {
    let (home, pair) = (
        Home::new(),
        native_pty_system().openpty(size(80, 24)).unwrap(),
    );
    let mut command = CommandBuilder::new(PROGRAM);
    command.arg(ASSETS);
    command.set_controlling_tty(false);
    home.variables()
        .into_iter()
        .for_each(|(name, value)| command.env(name, value));
    let mut child = pair.slave.spawn_command(command).unwrap();
    let mut reader = pair.master.try_clone_reader().unwrap();
    // A read has no deadline of its own, so it is made on a thread that the test need not wait for.
    let reading = std::thread::spawn(move || {
        let mut drawn = Vec::new();
        let mut byte = [0];
        while !drawn.ends_with(b"actions") && reader.read_exact(&mut byte).is_ok() {
            drawn.extend(byte);
        }
        drawn.ends_with(b"actions")
    });
    let has_drawn =
        poll(|| reading.is_finished().then_some(())).is_some() && reading.join().unwrap();
    drop(pair);
    let status = poll(|| child.try_wait().unwrap());
    _ = child.kill();
    assert!(has_drawn, "it never drew its keys");
    assert_eq!(status.map(|status| status.exit_code()), Some(129));
}

#[test]
fn one_command_in_two_projects_is_two_servers() {
    let home = Home::new();
    let open_in = |project: &str| {
        let line = format!(
            "mkdir -p {project}; cd {project}; exec \"$W\" --tool echo -- '{}' usual",
            mock_mcp()
        );
        Terminal::run(&home, &line)
    };
    open_in("a")
        .sees("0 of 1 decided")
        .types("n")
        .sees("1 of 1 decided")
        .types("q")
        .ends();
    open_in("b").sees("0 of 1 decided").types("q").ends();
    open_in("a").sees("No route on success").types("q").ends();
}

#[test]
fn a_review_that_came_through_a_pipe_is_not_read_again() {
    let home = Home::new();
    home.put("t.json", &paged("send"));
    home.put("r.json", &plain_review("send"));
    let line = "mkfifo pipe; cat r.json > pipe & exec \"$W\" t.json --review pipe";
    let mut terminal = Terminal::run(&home, line);
    terminal.sees("1 of 2 decided").types("ns").sees("Saved");
    assert_eq!(terminal.types("q").ends(), 0);
}

#[test]
fn leaving_shows_the_command_that_prints_the_entry_for_a_client() {
    let home = Home::new();
    let line = format!("exec \"$W\" --tool echo -- {} normal", mock_mcp());
    let mut terminal = Terminal::run(&home, &line);
    terminal.sees("y yes").types("ys").sees("Saved");
    assert_eq!(terminal.types("q").ends(), 0);
    has(&home.text("echo.patch.json"), &["state._outcome"]);

    let printed = String::from_utf8_lossy(&terminal.raw).into_owned();
    let command = printed
        .lines()
        .find_map(|line| line.strip_prefix("wrapwright "));
    let words = shlex::split(command.unwrap().trim()).unwrap();
    let entry = home.run(&words.iter().map(String::as_str).collect::<Vec<_>>());
    entry.exits(0).stdout_has(&["mcpServers", "mock-mcp"]);
}
