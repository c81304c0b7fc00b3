//! A real terminal for the real program.

use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

pub struct Terminal {
    pub master: Box<dyn MasterPty + Send>,
    pub keyboard: Box<dyn Write + Send>,
    pub child: Box<dyn Child + Send + Sync>,
    pub output: Receiver<Vec<u8>>,
    pub parser: vt100::Parser,
    pub raw: Vec<u8>,
}

pub fn size(cols: u16, rows: u16) -> PtySize {
    PtySize {
        rows,
        cols,
        ..PtySize::default()
    }
}

impl Terminal {
    /// Runs a shell line in which `$W` is the program.
    pub fn run(home: &Home, line: &str) -> Self {
        Self::of_size(home, line, size(120, 30))
    }

    pub fn of_size(home: &Home, line: &str, size: PtySize) -> Self {
        let pair = native_pty_system().openpty(size).unwrap();
        let mut command = CommandBuilder::new("sh");
        command.args(["-c", line]);
        command.cwd(home.dir());
        command.env("W", PROGRAM);
        ["NO_COLOR", "VISUAL"]
            .into_iter()
            .for_each(|name| command.env_remove(name));
        home.variables()
            .into_iter()
            .for_each(|(name, value)| command.env(name, value));
        let (child, mut reader, (sender, output)) = (
            pair.slave.spawn_command(command).unwrap(),
            pair.master.try_clone_reader().unwrap(),
            channel(),
        );
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 14];
            // This ends when the terminal does, or the test that reads from it.
            while let Ok(read @ 1..) = reader.read(&mut buffer) {
                if sender.send(buffer[..read].to_vec()).is_err() {
                    break;
                }
            }
        });
        Self {
            keyboard: pair.master.take_writer().unwrap(),
            master: pair.master,
            child,
            output,
            parser: vt100::Parser::new(
                size.rows.try_into().unwrap(),
                size.cols.try_into().unwrap(),
                0,
            ),
            raw: Vec::new(),
        }
    }

    pub fn on(home: &Home, tool: &serde_json::Value, before: &str) -> Self {
        home.put("t.json", tool);
        let mut terminal = Self::run(home, &format!("{before} exec \"$W\" t.json"));
        terminal.sees("all actions");
        terminal
    }

    pub fn types(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn take_output(&mut self, wait: Duration) -> bool {
        self.output
            .recv_timeout(wait)
            .inspect(|bytes| self.parser.process(bytes))
            .map(|bytes| self.raw.extend(bytes))
            .is_ok()
    }

    pub fn text(&self) -> String {
        self.parser.screen().contents()
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !self.text().contains(text) {
            assert!(
                Instant::now() < deadline && self.take_output(PATIENCE),
                "never saw {text:?} in:\n{}",
                self.text()
            );
        }
        self
    }

    pub fn signal(&mut self, signal: Signal) -> &mut Self {
        kill_process(
            Pid::from_raw(self.child.process_id().unwrap() as i32).unwrap(),
            signal,
        )
        .unwrap();
        self
    }

    /// Takes output until there has been none for this long, or the terminal has closed.
    #[track_caller]
    pub fn falls_silent(&mut self, silence: Duration) {
        let deadline = Instant::now() + PATIENCE;
        while self.take_output(silence) {
            assert!(Instant::now() < deadline, "it never stops drawing");
        }
    }

    #[track_caller]
    pub fn ends(&mut self) -> u32 {
        let status = poll(|| self.child.try_wait().unwrap());
        let status = status.unwrap_or_else(|| panic!("it never ended:\n{}", self.text()));
        self.falls_silent(PATIENCE);
        status.exit_code()
    }

    #[track_caller]
    pub fn is_restored(&self) {
        let screen = self.parser.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert!(format!("{:?}", self.master.get_termios().unwrap().local_flags).contains("ICANON"));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.child.kill();
    }
}
