//! The threads that wait on the terminal.

use std::io;
use std::sync::mpsc::{self, SyncSender};
use std::time::Duration;

use crossterm::event;

use super::HUNG_UP;
use crate::tui::{BACKLOG, Message};

/// A terminal can go without a SIGHUP, and crossterm would then spin for ever.
#[cfg(unix)]
pub(super) fn watch_for_hangup(sender: SyncSender<Message>) -> io::Result<()> {
    use std::io::IsTerminal;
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
///
/// After each batch it waits for word on the returned channel, so that an editor gets the keys.
pub(super) fn read(sender: SyncSender<Message>) -> io::Result<mpsc::Sender<()>> {
    let (resume, permission) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        loop {
            let message = read_batch().map_or(Message::Stop(HUNG_UP), Message::Input);
            if sender.send(message).is_err() || permission.recv().is_err() {
                break;
            }
        }
    })?;
    Ok(resume)
}

/// Waits for one event, and takes with it those that have come already.
fn read_batch() -> io::Result<Vec<event::Event>> {
    let mut events = vec![event::read()?];
    while events.len() < BACKLOG && event::poll(Duration::from_micros(1))? {
        events.push(event::read()?);
    }
    Ok(events)
}
