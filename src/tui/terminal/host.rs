//! The clipboard and the editor, which need the real terminal.

use std::fmt::Display;
use std::io;
use std::io::{IsTerminal, Write};
use std::path::Path;
use std::process::Command;

use crossterm::clipboard::CopyToClipboard;
use crossterm::execute;
use tempfile::TempPath;

use super::{give_back, screen, take};
use crate::problem::{Problem, Result, problem};
use crate::tui::Host;

const USUAL_EDITOR: &str = if cfg!(windows) { "notepad" } else { "vi" };

pub struct TerminalHost;

impl Host for TerminalHost {
    fn copy(&self, text: &str) -> Result<()> {
        execute!(screen(), CopyToClipboard::to_clipboard_from(text))
            .map_err(|error| problem!("cannot copy: {error}"))
    }

    fn browse(&self, address: &str) {
        _ = self.copy(address);
        _ = crate::source::open_browser(address);
    }

    fn edit(&self, text: &str) -> Result<String> {
        let editor = Editor::from_environment();
        let file = scratch_file(text)
            .map_err(|error| problem!("cannot write a file for the editor: {error}"))?;
        let mut command = editor.command(&file)?;

        give_back();
        let status = command.status();
        take().map_err(|error| problem!("cannot take the terminal back: {error}"))?;

        let status =
            status.map_err(|error| editor.failed(format_args!("cannot be started: {error}")))?;
        if !status.success() {
            return Err(editor.failed(format_args!("ended with {status}")));
        }
        let bytes = std::fs::read(&file)
            .map_err(|error| editor.failed(format_args!("left no file: {error}")))?;
        Ok(crate::json::decode(&bytes)?.into_owned())
    }
}

/// The command line of the person's editor.
struct Editor(String);

impl Editor {
    fn from_environment() -> Self {
        let variable = |name| std::env::var(name).ok().filter(|line| !line.is_empty());
        let chosen = variable("VISUAL").or_else(|| variable("EDITOR"));
        Self(chosen.unwrap_or_else(|| USUAL_EDITOR.to_owned()))
    }

    /// The editor is given the terminal even when this process's input or output is piped.
    fn command(&self, file: &Path) -> Result<Command> {
        let words = self.words();
        let Some((program, args)) = words.split_first() else {
            return Err(self.failed("is not a command"));
        };
        // Windows finds only an `.exe` by its bare name, and `code` is `code.cmd`.
        #[cfg(windows)]
        let program = which::which(program).map_err(|_| self.failed("is not found"))?;
        let mut command = Command::new(program);
        command.args(args).arg(file);
        if !io::stdout().is_terminal() {
            command.stdout(io::stderr());
        }
        #[cfg(unix)]
        if !io::stdin().is_terminal()
            && let Ok(keyboard) = std::fs::File::open("/dev/tty")
        {
            command.stdin(keyboard);
        }
        Ok(command)
    }

    fn words(&self) -> Vec<String> {
        // On Windows a backslash is part of a path, and escapes nothing.
        let backslash = if cfg!(windows) { "/" } else { "\\" };
        shlex::split(&self.0.replace('\\', backslash)).unwrap_or_default()
    }

    fn failed(&self, why: impl Display) -> Problem {
        problem!("the editor {} {why}", self.0).next("Nothing has changed. Check $EDITOR.")
    }
}

fn scratch_file(text: &str) -> io::Result<TempPath> {
    let mut file = tempfile::Builder::new().suffix(".json").tempfile()?;
    file.write_all(text.as_bytes())?;
    Ok(file.into_temp_path())
}
