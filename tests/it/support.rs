//! A scratch home, the program, and a few tools to work on.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::{NamedTempFile, TempDir};
use wrapwright::Headless;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_wrapwright");
pub const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets");
pub const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/format-1");
pub const FORMAT_2: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/format-2");
pub const FORMAT_3: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/format-3");
/// Where a screen opened by [`Home`] keeps unfinished work.
pub const UNFINISHED: &str = "data/unfinished";
/// How long a test waits for anything. Only one that has failed waits this long.
pub const PATIENCE: Duration = Duration::from_secs(120);
const POLLING_INTERVAL: Duration = Duration::from_millis(2);

pub struct Home(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("no JSON in {self:?}"))
    }

    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        assert_eq!(self.status, status, "{self:?}");
        self
    }

    #[track_caller]
    pub fn stdout_has(&self, parts: &[&str]) -> &Self {
        for part in parts {
            assert!(self.out.contains(part), "no {part:?} on stdout of {self:?}");
        }
        self
    }

    #[track_caller]
    pub fn stderr_has(&self, parts: &[&str]) -> &Self {
        for part in parts {
            assert!(self.err.contains(part), "no {part:?} on stderr of {self:?}");
        }
        self
    }
}

/// Asks until there is an answer, or patience runs out.
pub fn poll<T>(mut ask: impl FnMut() -> Option<T>) -> Option<T> {
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        if let Some(answer) = ask() {
            return Some(answer);
        }
        std::thread::sleep(POLLING_INTERVAL);
    }
    None
}

#[track_caller]
pub fn has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

#[track_caller]
pub fn lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "{part:?} in:\n{text}");
    }
}

/// Presses keys, and asserts what the screen then shows.
#[track_caller]
pub fn shows(screen: &mut Headless, keys: &str, parts: &[&str]) {
    has(&screen.press(keys).wait().screen(), parts);
}

impl Home {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn dir(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> String {
        self.dir().join(name).to_str().unwrap().to_owned()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        let path = self.path(name);
        fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn put(&self, name: &str, value: &Value) -> String {
        self.write(name, value.to_string())
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn get(&self, name: &str) -> Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }

    /// The names in a folder, sorted, without hidden ones.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .filter(|name| !name.starts_with('.'))
            .collect();
        names.sort();
        names
    }

    pub fn variables(&self) -> [(&'static str, PathBuf); 3] {
        [
            ("HOME", self.dir().into()),
            ("XDG_CONFIG_HOME", self.dir().join(".config")),
            ("XDG_DATA_HOME", self.dir().join(".data")),
        ]
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        self.run_with(args, |command| command)
    }

    pub fn run_with(
        &self,
        args: &[&str],
        adjust: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Ran {
        // Files, unlike pipes, never make either side wait for the other.
        let out = NamedTempFile::new().unwrap();
        let err = NamedTempFile::new().unwrap();
        let mut command = Command::new(PROGRAM);
        command
            .args(args)
            .current_dir(self.dir())
            .envs(self.variables())
            .stdin(Stdio::null())
            .stdout(out.reopen().unwrap())
            .stderr(err.reopen().unwrap());
        let mut child = adjust(&mut command).spawn().unwrap();
        if poll(|| child.try_wait().unwrap()).is_none() {
            child.kill().unwrap();
        }
        let Some(status) = child.wait().unwrap().code() else {
            panic!("{args:?} did not end in time, or died of a signal");
        };
        Ran {
            status,
            out: fs::read_to_string(out).unwrap(),
            err: fs::read_to_string(err).unwrap(),
        }
    }

    /// The screen, saving into `out`.
    pub fn open(&self, args: &[&str]) -> Headless {
        Headless::open(
            &[&["--out-dir", &self.path("out")], args].concat(),
            Some(self.dir()),
        )
        .unwrap()
    }

    /// A wide screen, saving into `out`, once any server has answered.
    pub fn open_wide(&self, args: &[&str]) -> Headless {
        self.open_as_given(&[&["--out-dir", &self.path("out")], args].concat())
    }

    /// The same with no folder to save into, unless `args` has one.
    pub fn open_as_given(&self, args: &[&str]) -> Headless {
        let mut screen = Headless::open(args, Some(self.dir())).unwrap();
        screen.resize(300, 50).wait();
        screen
    }

    /// The start screen, without the servers of whoever runs the tests.
    pub fn open_start(&self, args: &[&str]) -> Headless {
        let config = self.put("no-servers.json", &json!({}));
        self.open_as_given(&[&["--config", &config], args].concat())
    }

    /// Edits a file, as a person would.
    #[track_caller]
    pub fn replace_in(&self, name: &str, old: &str, new: &str) {
        let text = self.text(name);
        has(&text, &[old]);
        self.write(name, text.replace(old, new));
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    /// A wide screen on one of the tools that the files of format 2 are about, with a text as its sample.
    pub fn open_tool(&self, name: &str, text: Option<&str>) -> Headless {
        let tools = format!("{FORMAT_2}/tools.json");
        let result = json!({"content": [{"type": "text", "text": text}]});
        let sample = self.put("sample.json", &result);
        let mut args = vec![&*tools, "--tool", name];
        args.extend(text.iter().flat_map(|_| ["--result", &sample]));
        self.open_wide(&args)
    }

    /// A wide screen on these capabilities, so that messages do not wrap.
    pub fn review(&self, source: &Value) -> Headless {
        let mut screen = self.open(&[&self.put("source.json", source)]);
        screen.resize(200, 50);
        screen
    }
}

pub fn example(name: &str) -> Value {
    serde_json::from_str(&fs::read_to_string(format!("{ASSETS}/{name}.json")).unwrap()).unwrap()
}

/// An MCP tool with these output fields, all required.
pub fn tool(name: &str, fields: Value) -> Value {
    let required: Vec<_> = fields.as_object().unwrap().keys().cloned().collect();
    json!({
        "name": name,
        "inputSchema": {"type": "object", "properties": {"query": {"type": "string"}, "limit": {"type": "integer", "maximum": 50}}, "required": ["query"]},
        "outputSchema": {"type": "object", "properties": fields, "required": required},
    })
}

/// A tool whose one decision is about `success`.
pub fn plain(name: &str) -> Value {
    tool(
        name,
        json!({"success": {"type": "boolean"}, "message": {"type": "string"}}),
    )
}

/// A tool with a decision about `success`, and then one about `has_more`.
pub fn paged(name: &str) -> Value {
    tool(
        name,
        json!({"success": {"type": "boolean"}, "has_more": {"type": "boolean"}}),
    )
}

pub fn plain_review(name: &str) -> Value {
    json!({"version": 4, "capability": name, "rules": [{"source": "output.success", "cases": [{"equals": false, "outcome": "failure"}]}]})
}

/// What wf makes for a new workspace.
pub fn scaffold(name: &str, tool: &Value) -> Value {
    let fields = &tool["outputSchema"]["properties"];
    let bindings: Vec<_> = fields
        .as_object()
        .unwrap()
        .keys()
        .map(|name| json!({"source": name, "target": format!("state.{name}")}))
        .collect();
    let schema = json!({"type": "object", "properties": fields});
    json!({
        "name": name.replace('.', "_"), "input_schema": tool["inputSchema"], "state_schema": schema, "output_schema": schema,
        "outcomes": ["ok"], "output": [], "start": "call",
        "steps": {
            "call": {"use": name, "input": [{"target": "query", "path": "input.query"}], "output": bindings, "desc": null, "retry": null, "timeout_seconds": null},
            "tool_error": {"use": "wf.std.runtime_error", "input": [{"target": "message", "value": "Capability call failed"}], "output": []},
        },
        "routes": {"call": {"ok": "__end__", "error": "tool_error"}, "tool_error": {"ok": "__end__"}},
    })
}

pub fn mock_mcp() -> String {
    built_example("mock-mcp")
}

/// `cargo test` builds these.
pub fn built_example(name: &str) -> String {
    let path = Path::new(PROGRAM)
        .with_file_name("examples")
        .join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    assert!(path.exists(), "run `cargo build --examples` first");
    path.to_str().unwrap().to_owned()
}

/// Moves down to the row, of a pane or a menu, that starts with these words.
#[track_caller]
pub fn choose_row<'a>(screen: &'a mut Headless, label: &str) -> &'a mut Headless {
    const LONGEST_LIST: usize = 40;
    screen.press("home");
    for _ in 0..LONGEST_LIST {
        if screen.screen().contains(&format!("┃▸{label}")) {
            return screen;
        }
        screen.press("j");
    }
    panic!("no row {label:?} in:\n{}", screen.screen());
}

/// Picks the entry of the open menu that starts with these words.
#[track_caller]
pub fn choose<'a>(screen: &'a mut Headless, label: &str) -> &'a mut Headless {
    choose_row(screen, label).press("enter")
}

/// Opens a setting from the menu of settings.
#[track_caller]
pub fn setting<'a>(screen: &'a mut Headless, name: &str) -> &'a mut Headless {
    choose(screen.press(","), name)
}

pub fn text_result(text: &str) -> Value {
    json!({"content": [{"type": "text", "text": text}]})
}

/// A tool without an output schema.
pub fn text_tool(name: &str) -> Value {
    json!({"name": name, "inputSchema": {"type": "object", "properties": {"query": {"type": "string"}}}})
}

impl Home {
    /// A wide screen on the tool `t`, which has answered with these texts. It is in `source.json`.
    pub fn review_texts(&self, texts: &[&str]) -> Headless {
        let call = |(number, text): (usize, &&str)| {
            json!({"tool": "t", "arguments": {"query": format!("q{number}")}, "result": text_result(text)}).to_string()
        };
        let calls = self.write(
            "calls.jsonl",
            Vec::from_iter(texts.iter().enumerate().map(call)).join("\n"),
        );
        self.open_wide(&[
            &self.put("source.json", &text_tool("t")),
            "--result",
            &calls,
        ])
    }

    /// What the saved wrapper of `t` answers to this text.
    pub fn answer_to(&self, text: &str) -> Value {
        let result = self.put("result.json", &text_result(text));
        self.run(&[
            "try",
            "source.json",
            "--review",
            "out/t.review.json",
            "--result",
            &result,
            "--json",
        ])
        .json()
    }
}

/// The folder that stands in the unfinished work for the one that held the project.
const PROJECT: &str = "/project";

/// The tools, and a copy of these folders of the fixture under the names that [`Home`] uses.
pub fn stored_project(fixture: &str, folders: &[&str]) -> Home {
    let home = Home::new();
    let place = home.dir().canonicalize().unwrap();
    home.write(
        "tools.json",
        fs::read(format!("{fixture}/tools.json")).unwrap(),
    );
    for folder in folders {
        let target = if *folder == "unfinished" {
            UNFINISHED
        } else {
            folder
        };
        home.copy_stored(&format!("{fixture}/{folder}"), target, PROJECT, &place);
    }
    home
}

impl Home {
    /// Copies a folder of stored files, with `place` wherever they name `placeholder`.
    pub fn copy_stored(&self, from: &str, to: &str, placeholder: &str, place: &Path) {
        let quoted = json!(place).to_string();
        for entry in fs::read_dir(from).unwrap() {
            let entry = entry.unwrap();
            let text = fs::read_to_string(entry.path()).unwrap();
            let name = format!("{to}/{}", entry.file_name().display());
            self.write(&name, text.replace(placeholder, quoted.trim_matches('"')));
        }
    }
}
