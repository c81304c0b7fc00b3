//! The real terminal: taking it over, the event loop, and giving it back on every way out.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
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
use super::{BACKLOG, Launch, Message, ReviewScreen};
use crate::problem::{Problem, Result, problem};
use crate::source::Notice;

/// A frame fits in this, and so reaches the terminal in one write.
const FRAME_BUFFER_BYTES: usize = 1 << 16;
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
    let mut session = ReviewScreen::new(launch, sender.clone())?;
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

/// Takes over the terminal and runs the screen until it ends. Gives the exit status.
fn drive(
    session: &mut ReviewScreen,
    sender: SyncSender<Message>,
    messages: Receiver<Message>,
) -> color_eyre::Result<u8> {
    let on_signal = sender.clone();
    crate::signals::watch(move |status| _ = on_signal.send(Message::Stop(status)))
        .wrap_err("cannot watch for signals")?;
    take().wrap_err("cannot take over the terminal")?;
    let backend = CrosstermBackend::new(BufWriter::with_capacity(FRAME_BUFFER_BYTES, screen()));
    let mut terminal = Terminal::new(backend).wrap_err("cannot measure the terminal")?;
    #[cfg(unix)]
    watch_for_hangup(sender.clone())?;
    let mut event_loop = EventLoop {
        session,
        messages,
        resume_reading: read_input(sender)?,
        host: TerminalHost { was_lent: false },
        has_colour: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
        needs_drawing: true,
        last_tick: Instant::now(),
    };
    match event_loop.run(&mut terminal)? {
        LoopEnd::Quit => Ok(0),
        LoopEnd::Stopped(status) => {
            // The terminal may be gone. Dropping it would try to show the cursor, and panic while reporting that it cannot.
            std::mem::forget(terminal);
            Ok(status)
        }
    }
}

type RealTerminal = Terminal<CrosstermBackend<BufWriter<Box<dyn Write>>>>;

enum LoopEnd {
    Quit,
    /// A signal came, or the terminal is gone. Holds the exit status.
    Stopped(u8),
}

struct EventLoop<'a> {
    session: &'a mut ReviewScreen,
    messages: Receiver<Message>,
    /// Tells the reader of the keyboard that its last batch has been handled.
    resume_reading: mpsc::Sender<()>,
    host: TerminalHost,
    has_colour: bool,
    needs_drawing: bool,
    last_tick: Instant,
}

impl EventLoop<'_> {
    fn run(&mut self, terminal: &mut RealTerminal) -> io::Result<LoopEnd> {
        self.session.resize(terminal.size()?, &mut self.host);
        while !self.session.performer.has_quit {
            if std::mem::take(&mut self.host.was_lent) {
                terminal.resize(self.session.app.size)?;
            }
            if std::mem::take(&mut self.needs_drawing) && self.draw(terminal).is_err() {
                return Ok(LoopEnd::Stopped(HUNG_UP));
            }
            self.session.performer.shelf.sync();
            if let ControlFlow::Break(end) = self.handle_messages() {
                return Ok(end);
            }
        }
        Ok(LoopEnd::Quit)
    }

    fn draw(&mut self, terminal: &mut RealTerminal) -> io::Result<()> {
        terminal.draw(|frame| {
            self.session.draw(frame);
            if !self.has_colour {
                for cell in &mut frame.buffer_mut().content {
                    cell.set_fg(Color::Reset).set_bg(Color::Reset);
                }
            }
        })?;
        Ok(())
    }

    /// Waits for a message, and then handles all that have come, so that a burst costs one frame.
    fn handle_messages(&mut self) -> ControlFlow<LoopEnd> {
        let first = self.wait();
        self.turn_spinner();
        if let Some(message) = first {
            self.handle(message)?;
        }
        for _ in 0..BACKLOG {
            let Ok(message) = self.messages.try_recv() else {
                break;
            };
            self.handle(message)?;
        }
        ControlFlow::Continue(())
    }

    /// Only the spinner needs a timer, so an idle screen does not wake.
    fn wait(&self) -> Option<Message> {
        if !self.session.app.jobs.is_busy() {
            return self.messages.recv().ok();
        }
        let until_tick = SPINNER_STEP.saturating_sub(self.last_tick.elapsed());
        self.messages.recv_timeout(until_tick).ok()
    }

    fn turn_spinner(&mut self) {
        if self.session.app.jobs.is_busy() && self.last_tick.elapsed() >= SPINNER_STEP {
            self.last_tick = Instant::now();
            self.needs_drawing = true;
            self.session.handle(Event::Tick, &mut self.host);
        }
    }

    fn handle(&mut self, message: Message) -> ControlFlow<LoopEnd> {
        match message {
            // Ctrl-C in the editor reaches this process too, and was not meant for it.
            Message::Stop(INTERRUPTED) if self.host.was_lent => {}
            Message::Stop(status) => return ControlFlow::Break(LoopEnd::Stopped(status)),
            Message::Remote(notice) => {
                self.needs_drawing |= matches!(notice, Notice::Done(..));
                self.session.handle(Event::Remote(notice), &mut self.host);
            }
            Message::Input(events) => self.handle_input(events),
        }
        ControlFlow::Continue(())
    }

    fn handle_input(&mut self, events: Vec<event::Event>) {
        for event in events {
            let is_hover = event
                .as_mouse_event()
                .is_some_and(|mouse| mouse.kind == event::MouseEventKind::Moved);
            if !is_hover && !self.session.performer.has_quit {
                self.session.handle(Event::Terminal(event), &mut self.host);
                self.needs_drawing = true;
            }
        }
        _ = self.resume_reading.send(());
    }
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
