//! From a key to its frame. Compare the rows of one run; `docs/figures.md` says which.
//!
//! `BENCH_SOURCE` and `BENCH_TOOL` name the tool for the decision benchmarks. By default it is a bundled one.

mod text;

use divan::Bencher;
use serde_json::{Map, Value, json};
use tempfile::TempDir;
use wrapwright::Headless;

fn main() {
    divan::main();
}

/// Keeps unfinished work in a scratch folder, so that a decision pays for its write.
fn open(home: &TempDir, args: &[&str]) -> Headless {
    let out_dir = home.path().to_str().unwrap();
    Headless::open(&[args, &["--out-dir", out_dir]].concat(), Some(home.path())).unwrap()
}

fn generated(tools: usize, fields: usize) -> (TempDir, Headless) {
    let field = |n| {
        (
            format!("field_{n}"),
            json!({"type": "string", "description": "One of many."}),
        )
    };
    let output =
        json!({"type": "object", "properties": (0..fields).map(field).collect::<Map<_, _>>()});
    let tool = |n| json!({"name": format!("tool_{n}"), "inputSchema": {}, "outputSchema": output});
    let home = TempDir::new().unwrap();
    let file = home.path().join("tools.json");
    std::fs::write(&file, (0..tools).map(tool).collect::<Value>().to_string()).unwrap();
    let screen = open(&home, &[file.to_str().unwrap()]);
    (home, screen)
}

fn move_about(bencher: Bencher, mut screen: Headless) {
    let mut keys = ["j", "k"].into_iter().cycle();
    bencher.bench_local(|| _ = screen.press(keys.next().unwrap()));
}

#[divan::bench(args = [10, 10_000], sample_count = 1000)]
fn move_among_tools(bencher: Bencher, tools: usize) {
    let (_home, mut screen) = generated(tools, 3);
    screen.press("G k k");
    move_about(bencher, screen);
}

#[divan::bench(args = [10, 10_000], sample_count = 1000)]
fn move_among_fields(bencher: Bencher, fields: usize) {
    let (_home, mut screen) = generated(1, fields);
    screen.press("o G k k");
    move_about(bencher, screen);
}

/// The review of the chosen tool, with the Patch view showing.
fn reviewing(home: &TempDir, (width, height): (u16, u16)) -> Headless {
    let source = std::env::var("BENCH_SOURCE")
        .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/assets").to_owned());
    let tool = std::env::var("BENCH_TOOL").unwrap_or("search_tickets".to_owned());
    let mut screen = open(home, &[&source, "--tool", &tool]);
    screen.resize(width, height).press("tab");
    screen
}

const SIZES: [(u16, u16); 2] = [(80, 24), (160, 45)];

#[divan::bench(args = SIZES, sample_count = 1000)]
fn idle_redraw(bencher: Bencher, size: (u16, u16)) {
    let home = TempDir::new().unwrap();
    let mut screen = reviewing(&home, size);
    bencher.bench_local(|| _ = screen.press(""));
}

/// Each of the tool's decisions in turn, from the first to the last and round again.
#[divan::bench(args = SIZES, sample_count = 600, sample_size = 1)]
fn decision(bencher: Bencher, size: (u16, u16)) {
    let home = TempDir::new().unwrap();
    let screen = std::cell::RefCell::new(reviewing(&home, size));
    let reopen = || {
        if screen.borrow().screen().contains("ready to save") {
            screen.borrow_mut().press("R");
        }
    };
    bencher
        .with_inputs(reopen)
        .bench_local_values(|()| _ = screen.borrow_mut().press("y"));
}
