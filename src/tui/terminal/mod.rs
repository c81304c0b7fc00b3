//! The real terminal: taking it over, and giving it back on every way out.

mod event_loop;
mod host;
mod input;
#[cfg(all(test, unix))]
mod tests;

use std::io;
use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;

use crossterm::event::{self, DisableBracketedPaste, EnableBracketedPaste};
use crossterm::terminal::{
    EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use crossterm::{cursor, execute};
use event_loop::drive;

use super::state::App;
use super::terminal::host::TerminalHost;
use super::{BACKLOG, Launch};
use crate::problem::{Problem, Result, problem};

/// The exit status after SIGHUP, used too when the terminal goes without one.
const HUNG_UP: u8 = 129;
const INTERRUPTED: u8 = 130;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// How the screen ended.
pub struct Ended {
    pub summary: Vec<String>,
    pub problems: Vec<Problem>,
    /// The exit status, or why the source never loaded.
    pub status: Result<u8>,
}

/// Standard error, if standard output is piped.
fn screen() -> Box<dyn Write> {
    if io::stdout().is_terminal() {
        Box::new(io::stdout())
    } else {
        Box::new(io::stderr())
    }
}

/// The terminal is given back first, or the report would vanish with the alternate screen.
fn give_back_on_panic() {
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        give_back();
        report_panic(info);
    }));
}

fn take() -> io::Result<()> {
    enable_raw_mode()?;
    IS_TAKEN.store(true, Ordering::SeqCst);
    execute!(screen(), EnterAlternateScreen, event::EnableMouseCapture)?;
    // Older Windows consoles have no bracketed paste, and the screen works without.
    _ = execute!(screen(), EnableBracketedPaste);
    Ok(())
}

/// The one way back, for quitting, signals, panics and the editor. It does as much as it can.
fn give_back() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        _ = execute!(screen(), DisableBracketedPaste);
        _ = execute!(
            screen(),
            event::DisableMouseCapture,
            LeaveAlternateScreen,
            cursor::Show
        );
        _ = disable_raw_mode();
    }
}

pub fn run(launch: Launch) -> Result<Ended> {
    if !io::stdout().is_terminal() && !io::stderr().is_terminal() {
        return Err(problem!("the review screen needs a terminal").next(
            "Without one, use `wrapwright list`, `hints`, `export`, `try`, `check` or `apply`.",
        ));
    }
    let (sender, messages) = mpsc::sync_channel(BACKLOG);
    let mut app = App::new(launch, &TerminalHost, sender.clone())?;
    give_back_on_panic();
    let status = drive(&mut app, sender, messages);
    give_back();
    let status = status
        .map_err(|error| problem!("{error:#}"))
        .and_then(|status| app.failure.take().map_or(Ok(status), Err));
    Ok(Ended {
        summary: app.farewell.lines(&app.catalog),
        problems: std::mem::take(&mut app.catalog.problems),
        status,
    })
}
