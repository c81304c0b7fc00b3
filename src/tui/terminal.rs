//! The real terminal: taking it over, the event loop, and giving it back on every way out.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use color_eyre::eyre::WrapErr;
use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{self, DisableBracketedPaste, EnableBracketedPaste};
use crossterm::terminal::{
    EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use crossterm::{cursor, execute};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::style::Color;

use super::event::Event;
use super::perform::Host;
use super::{BACKLOG, Launch, Message, Session};
use crate::problem::{Problem, Result, problem};

const SPINNER_STEP: Duration = Duration::from_millis(100);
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
    let mut session = Session::new(launch, sender.clone())?;
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        give_back();
        report_panic(info);
    }));
    let status = drive(&mut session, sender, messages);
    give_back();
    let status = status
        .map_err(|error| problem!("{error:#}"))
        .and_then(|status| session.app.failure.take().map_or(Ok(status), Err));
    Ok(Ended {
        summary: session.summary(),
        problems: std::mem::take(&mut session.app.catalog.problems),
        status,
    })
}

fn drive(
    session: &mut Session,
    sender: SyncSender<Message>,
    messages: Receiver<Message>,
) -> color_eyre::Result<u8> {
    let on_signal = sender.clone();
    crate::signals::watch(move |status| _ = on_signal.send(Message::Stop(status)))
        .wrap_err("cannot watch for signals")?;
    take().wrap_err("cannot take over the terminal")?;
    let mut terminal = Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(
        1 << 16,
        screen(),
    )))
    .wrap_err("cannot measure the terminal")?;
    #[cfg(unix)]
    watch_for_hangup(sender.clone())?;
    let go_on = read_input(sender)?;
    let mut host = TerminalHost { was_lent: false };
    let has_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    session.resize(terminal.size()?, &mut host);

    let (mut is_stale, mut last_tick) = (true, Instant::now());
    while !session.performer.has_quit {
        let lent = std::mem::take(&mut host.was_lent);
        if lent {
            terminal.resize(session.app.size)?;
        }
        let drawn = is_stale.then(|| {
            terminal.draw(|frame| {
                session.draw(frame);
                if !has_colour {
                    frame
                        .buffer_mut()
                        .content
                        .iter_mut()
                        .for_each(|cell| (cell.fg, cell.bg) = (Color::Reset, Color::Reset));
                }
            })
        });
        if drawn.is_some_and(|drawn| drawn.is_err()) {
            // Dropping it would try to show the cursor, and panic while reporting that it cannot.
            std::mem::forget(terminal);
            return Ok(HUNG_UP);
        }
        session.performer.shelf.sync();

        let first = match session.app.job {
            Some(_) => messages.recv_timeout(SPINNER_STEP.saturating_sub(last_tick.elapsed())),
            None => messages.recv().map_err(RecvTimeoutError::from),
        };
        is_stale = session.app.job.is_some() && last_tick.elapsed() >= SPINNER_STEP;
        if is_stale {
            last_tick = Instant::now();
            session.handle(Event::Tick, &mut host);
        }
        for message in first.into_iter().chain(messages.try_iter().take(BACKLOG)) {
            match message {
                // Ctrl-C in the editor reaches this process too, and was not meant for it.
                Message::Stop(INTERRUPTED) if host.was_lent => {}
                Message::Stop(status) => {
                    std::mem::forget(terminal);
                    return Ok(status);
                }
                Message::Remote(notice) => {
                    is_stale |= matches!(notice, crate::source::Notice::Done(..));
                    session.handle(Event::Remote(notice), &mut host);
                }
                Message::Input(events) => {
                    for event in events.into_iter().filter(|event| !matches!(event, event::Event::Mouse(mouse) if mouse.kind == event::MouseEventKind::Moved)) {
                        if !session.performer.has_quit {
                            session.handle(Event::Terminal(event), &mut host);
                            is_stale = true;
                        }
                    }
                    _ = go_on.send(());
                }
            }
        }
    }
    Ok(0)
}

/// A terminal can go without a SIGHUP, and crossterm would then spin for ever.
#[cfg(unix)]
fn watch_for_hangup(sender: SyncSender<Message>) -> io::Result<()> {
    use std::os::fd::AsFd;

    use rustix::event::{PollFd, PollFlags, poll};
    let terminal = if io::stdout().is_terminal() {
        io::stdout().as_fd().try_clone_to_owned()
    } else {
        io::stderr().as_fd().try_clone_to_owned()
    }?;
    let wait = move || {
        let mut watched = [PollFd::new(&terminal, PollFlags::empty())];
        if rustix::io::retry_on_intr(|| poll(&mut watched, None)).is_ok()
            && watched[0].revents().contains(PollFlags::HUP)
        {
            _ = sender.send(Message::Stop(HUNG_UP));
        }
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}

/// Reads on a thread of its own, which blocks while nothing is typed.
fn read_input(sender: SyncSender<Message>) -> io::Result<mpsc::Sender<()>> {
    let (go_on, permission) = mpsc::channel();
    let batch = || {
        let mut events = vec![event::read()?];
        while events.len() < BACKLOG && event::poll(Duration::from_micros(1))? {
            events.push(event::read()?);
        }
        io::Result::Ok(events)
    };
    std::thread::Builder::new().spawn(move || {
        while sender
            .send(batch().map_or(Message::Stop(HUNG_UP), Message::Input))
            .is_ok()
            && permission.recv().is_ok()
        {}
    })?;
    Ok(go_on)
}

struct TerminalHost {
    /// An editor has had the screen, so all of it must be drawn again.
    was_lent: bool,
}

impl Host for TerminalHost {
    fn copy(&mut self, text: &str) -> Result<()> {
        execute!(screen(), CopyToClipboard::to_clipboard_from(text))
            .map_err(|error| problem!("cannot copy: {error}"))
    }

    fn edit(&mut self, text: &str) -> Result<String> {
        let chosen = ["VISUAL", "EDITOR"]
            .into_iter()
            .find_map(|name| std::env::var(name).ok().filter(|editor| !editor.is_empty()));
        let editor =
            chosen.unwrap_or_else(|| if cfg!(windows) { "notepad" } else { "vi" }.to_owned());
        let failed = |why: &dyn std::fmt::Display| {
            problem!("the editor {editor} {why}").next("Nothing has changed. Check $EDITOR.")
        };
        let words = shlex::split(&editor).unwrap_or_default();
        let (program, args) = words
            .split_first()
            .ok_or_else(|| failed(&"is not a command"))?;
        let file = tempfile::Builder::new()
            .suffix(".json")
            .tempfile()
            .and_then(|mut file| {
                file.write_all(text.as_bytes())
                    .map(|()| file.into_temp_path())
            });
        let file = file.map_err(|error| problem!("cannot write a file for the editor: {error}"))?;

        let mut command = std::process::Command::new(program);
        command.args(args).arg(&file);
        if !io::stdout().is_terminal() {
            command.stdout(io::stderr());
        }
        #[cfg(unix)]
        if let Some(keyboard) = std::fs::File::open("/dev/tty")
            .ok()
            .filter(|_| !io::stdin().is_terminal())
        {
            command.stdin(keyboard);
        }
        give_back();
        let status = command.status();
        self.was_lent = true;
        take().map_err(|error| problem!("cannot take the terminal back: {error}"))?;
        match status {
            Ok(status) if status.success() => Ok(crate::json::decode(
                &std::fs::read(&file)
                    .map_err(|error| failed(&format_args!("left no file: {error}")))?,
            )?
            .into_owned()),
            Ok(status) => Err(failed(&format_args!("ended with {status}"))),
            Err(error) => Err(failed(&format_args!("cannot be started: {error}"))),
        }
    }
}
