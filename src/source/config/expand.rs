//! Expands the variables in a server's configuration and in headers.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};
use std::sync::LazyLock;

use heck::ToShoutySnakeCase;
use regex::Regex;
use serde_json::Value;

use super::env_file::read_env_file;
use super::places::home;
use super::{EntryContext, Program};
use crate::json::text_at;
use crate::problem::{Result, problem};
use crate::source::client::template::Reference;
use crate::source::read_with;
use crate::source::secrets::SecretFinder;

/// `${…}`, or `$NAME`.
static REFERENCE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\$\{([^}]*)\}|\$([A-Za-z_][A-Za-z0-9_]*)").ok());
/// opencode writes `{env:NAME}` and `{file:PATH}`.
static WITHOUT_A_DOLLAR: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\{((?:env|file):[^}]*)\}").ok());
const INPUT_PREFIX: &str = "WRAPWRIGHT_INPUT_";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Variables {
    ByValue,
    /// For an entry that is printed: folders are filled in, and each variable becomes a reference.
    ByName,
}

pub(super) struct Expander<'a> {
    context: &'a EntryContext,
    variables: Variables,
    /// The names that the entry sets for its server, which may expand them itself.
    pub own_names: Vec<String>,
    /// What the program would have read into its own environment.
    from_files: BTreeMap<String, String>,
    /// What the program is started with, on top of the variables of this one.
    given: BTreeMap<String, String>,
    /// Sees each variable, since its name may be the only sign that its value is a secret.
    pub finder: SecretFinder,
}

/// For a word from the command line. Its secrets are found again when a server is made from it.
pub fn expand_typed(text: &str) -> Result<String> {
    expand_with(text, &BTreeMap::new())
}

/// As a program would expand it that was started with these further variables.
pub fn expand_with(text: &str, variables: &BTreeMap<String, String>) -> Result<String> {
    let context = EntryContext {
        program: Program::Unknown,
        project: None,
        plugin: None,
        inputs: Value::Null,
    };
    let mut expander = Expander::new(&context, Variables::ByValue);
    expander.given = variables.clone();
    expander.expand(text)
}

impl<'a> Expander<'a> {
    pub fn new(context: &'a EntryContext, variables: Variables) -> Self {
        Self {
            from_files: match context.program {
                Program::Gemini => variables_of_gemini(&context.workspace()),
                _ => BTreeMap::new(),
            },
            context,
            variables,
            own_names: Vec::new(),
            given: BTreeMap::new(),
            finder: SecretFinder::from_environment(),
        }
    }

    /// For a command, an argument or a path, where VS Code also takes `~`.
    pub fn expand_word(&mut self, text: &str) -> Result<String> {
        let expanded = self.expand(text)?;
        let in_home = expanded
            .strip_prefix('~')
            .filter(|rest| rest.is_empty() || rest.starts_with('/'));
        Ok(match (self.context.program, in_home, home()) {
            (Program::VsCode, Some(rest), Some(home)) => format!("{}{rest}", home.display()),
            _ => expanded,
        })
    }

    pub fn expand(&mut self, text: &str) -> Result<String> {
        let program = self.context.program;
        if matches!(
            program,
            Program::ClaudeDesktop | Program::Codex | Program::Wf | Program::Zed
        ) {
            return Ok(text.to_owned());
        }
        let mut expanded = String::new();
        let mut copied_up_to = 0;
        let syntax = if program == Program::Opencode {
            &WITHOUT_A_DOLLAR
        } else {
            &REFERENCE
        };
        for found in syntax
            .iter()
            .flat_map(|reference| reference.captures_iter(text))
        {
            let whole = found.get_match();
            let value = match (found.get(1), found.get(2)) {
                (Some(braced), _) => self.value_of(braced.as_str())?,
                // In the middle of a text, a `$` may as well be part of a password.
                (_, Some(bare))
                    if matches!(program, Program::Gemini | Program::Copilot)
                        && (whole.as_str() == text || self.is_set(bare.as_str())) =>
                {
                    self.variable(bare.as_str(), None)?
                }
                _ => continue,
            };
            expanded.extend([&text[copied_up_to..whole.start()], &value]);
            copied_up_to = whole.end();
        }
        Ok(expanded + &text[copied_up_to..])
    }

    fn value_of(&mut self, reference: &str) -> Result<String> {
        let (name, default) = match reference.split_once(":-") {
            Some((name, default)) => (name, Some(default)),
            None => (reference, None),
        };
        if let Some(place) = self.place(name) {
            return Ok(place.display().to_string());
        }
        match name.split_once(':') {
            Some(("env", name)) => self.variable(name, default),
            Some(("input", id)) => self.input(id),
            Some(("file", path)) => self.content_of(path),
            Some(_) => Err(problem!("only its own program knows ${{{name}}}")
                .next("Use an environment variable, as in ${env:NAME}.")),
            None if default.is_none() && self.is_left_to_the_server(name) => {
                Ok(format!("${{{name}}}"))
            }
            None => self.variable(name, default),
        }
    }

    fn place(&self, name: &str) -> Option<PathBuf> {
        match name {
            "workspaceFolder" | "workspaceRoot" | "cwd" | "CLAUDE_PROJECT_DIR" => {
                Some(self.context.workspace())
            }
            "workspaceFolderBasename" => Some(self.context.workspace().file_name()?.into()),
            "pathSeparator" | "/" => Some(MAIN_SEPARATOR_STR.into()),
            "userHome" => home(),
            "CLAUDE_PLUGIN_ROOT" => self.context.plugin.clone(),
            _ => None,
        }
    }

    /// As in `--header Authorization:${AUTH}` beside an `env` that sets `AUTH`.
    fn is_left_to_the_server(&self, name: &str) -> bool {
        let is_an_editor = matches!(
            self.context.program,
            Program::VsCode | Program::Cursor | Program::Windsurf
        );
        self.own_names.iter().any(|own| own == name) && (is_an_editor || !self.is_set(name))
    }

    fn look_up(&self, name: &str) -> Option<String> {
        self.given
            .get(name)
            .cloned()
            .or_else(|| std::env::var(name).ok())
            .or_else(|| self.from_files.get(name).cloned())
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.look_up(name).is_some()
    }

    pub fn variable(&mut self, name: &str, default: Option<&str>) -> Result<String> {
        if self.variables == Variables::ByName {
            return Ok(Reference { name, default }.as_template());
        }
        let found = self.look_up(name);
        // As in a shell, a default also stands in for a value that is empty.
        let value = match default {
            Some(default) if found.as_deref().is_none_or(str::is_empty) => default.to_owned(),
            _ => found.ok_or_else(|| {
                problem!("the variable {name} is not set").next("Set it and try again.")
            })?,
        };
        self.finder.configured(name, &value);
        Ok(value)
    }

    /// VS Code asks for these, and keeps the answers where no other program can read them.
    fn input(&mut self, id: &str) -> Result<String> {
        let mut inputs = self.context.inputs.as_array().into_iter().flatten();
        let input = inputs
            .find(|input| input["id"] == id)
            .unwrap_or(&Value::Null);
        let name = variable_of_input(id);
        let is_printed_password = self.variables == Variables::ByName && input["password"] == true;
        let default = text_at(input, "default").filter(|_| !is_printed_password);
        let value = self.variable(&name, default).map_err(|_| {
            let what = text_at(input, "description").unwrap_or(id);
            problem!("VS Code would ask for ${{input:{id}}} ({what})")
                .next(format_args!("Set {name} to the answer."))
        })?;
        if input["password"] == true {
            self.finder.configured("password", &value);
        }
        Ok(value)
    }

    fn content_of(&mut self, path: &str) -> Result<String> {
        if self.variables == Variables::ByName {
            let name = Path::new(path).file_name().unwrap_or_default();
            return self.variable(&name.to_string_lossy().to_shouty_snake_case(), None);
        }
        let in_home = path.strip_prefix("~/").zip(home());
        let path = in_home.map_or(self.context.workspace().join(path), |(rest, home)| {
            home.join(rest)
        });
        let content = read_with(&path, |text| Ok(text.trim().to_owned()))?;
        // Such a file is there to keep a value out of sight.
        self.finder.configured("secret", &content);
        Ok(content)
    }
}

/// The variable that holds the answer to one of VS Code's inputs.
pub(in crate::source) fn variable_of_input(id: &str) -> String {
    format!("{INPUT_PREFIX}{}", id.to_shouty_snake_case())
}

/// Gemini CLI reads the nearest of these files, and no other.
fn variables_of_gemini(workspace: &Path) -> BTreeMap<String, String> {
    let folders = workspace.ancestors().map(Path::to_owned).chain(home());
    let mut files = folders.flat_map(|folder| [folder.join(".gemini/.env"), folder.join(".env")]);
    let nearest = files.find(|file| file.is_file());
    nearest
        .and_then(|file| read_env_file(&file).ok())
        .unwrap_or_default()
}
