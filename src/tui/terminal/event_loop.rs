//! Drawing a frame, waiting for messages, and handling them, until the screen ends.

use std::io;
use std::io::{BufWriter, Write};
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

use color_eyre::eyre::WrapErr;
use crossterm::event;
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::style::Color;

use super::{HUNG_UP, INTERRUPTED, input, screen, take};
use crate::tui::state::{App, Notice};
use crate::tui::update::Event;
use crate::tui::view;
use crate::tui::{BACKLOG, Message};

/// A frame fits in this, and so reaches the terminal in one write.
const FRAME_BUFFER_BYTES: usize = 1 << 16;
const SPINNER_STEP: Duration = Duration::from_millis(100);
/// How often the open review's files are looked at.
const LOOK_INTERVAL: Duration = Duration::from_millis(500);

/// Takes over the terminal and runs the screen until it ends. Gives the exit status.
pub(super) fn drive(
    app: &mut App,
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
    input::watch_for_hangup(sender.clone())?;
    let mut event_loop = EventLoop {
        app,
        messages,
        resume_reading: input::read(sender)?,
        has_colour: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
        needs_drawing: true,
        last_tick: Instant::now(),
        last_look: Instant::now(),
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
    app: &'a mut App,
    messages: Receiver<Message>,
    /// Tells the reader of the keyboard that its last batch has been handled.
    resume_reading: mpsc::Sender<()>,
    has_colour: bool,
    needs_drawing: bool,
    last_tick: Instant,
    last_look: Instant,
}

impl EventLoop<'_> {
    fn run(&mut self, terminal: &mut RealTerminal) -> io::Result<LoopEnd> {
        self.app.update(Event::Started);
        while !self.app.has_quit {
            if std::mem::take(&mut self.app.was_lent) {
                terminal.resize(self.app.size)?;
            }
            if std::mem::take(&mut self.needs_drawing) && self.draw(terminal).is_err() {
                return Ok(LoopEnd::Stopped(HUNG_UP));
            }
            self.app.library.store.sync();
            if let ControlFlow::Break(end) = self.handle_messages() {
                return Ok(end);
            }
        }
        Ok(LoopEnd::Quit)
    }

    fn draw(&mut self, terminal: &mut RealTerminal) -> io::Result<()> {
        terminal.draw(|frame| {
            view::draw(self.app, frame);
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
        self.look_at_files();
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

    /// Only the spinner and an open review need a timer, so an idle list does not wake.
    fn wait(&self) -> Option<Message> {
        let app = &self.app;
        let until_due = if app.jobs.is_busy() {
            SPINNER_STEP.saturating_sub(self.last_tick.elapsed())
        } else if app.work.is_some() {
            LOOK_INTERVAL.saturating_sub(self.last_look.elapsed())
        } else {
            return self.messages.recv().ok();
        };
        self.messages.recv_timeout(until_due).ok()
    }

    fn look_at_files(&mut self) {
        if self.last_look.elapsed() >= LOOK_INTERVAL {
            self.last_look = Instant::now();
            self.app.update(Event::LookDue);
            self.needs_drawing |= std::mem::take(&mut self.app.has_news);
        }
    }

    fn turn_spinner(&mut self) {
        if self.app.jobs.is_busy() && self.last_tick.elapsed() >= SPINNER_STEP {
            self.last_tick = Instant::now();
            self.needs_drawing = true;
            self.app.update(Event::Tick);
        }
    }

    fn handle(&mut self, message: Message) -> ControlFlow<LoopEnd> {
        match message {
            // Ctrl-C in the editor reaches this process too, and was not meant for it.
            Message::Stop(INTERRUPTED) if self.app.was_lent => {}
            Message::Stop(status) => return ControlFlow::Break(LoopEnd::Stopped(status)),
            Message::Remote(notice) => {
                self.needs_drawing |= !matches!(notice, Notice::Log(_));
                self.app.update(Event::Remote(notice));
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
            if !is_hover && !self.app.has_quit {
                self.app.update(Event::Terminal(event));
                self.needs_drawing = true;
            }
        }
        _ = self.resume_reading.send(());
    }
}
