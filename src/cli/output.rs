//! How a command prints and ends. Data goes to stdout, and everything else to stderr.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use serde::Serialize;

use crate::problem::{Problem, problem};
use crate::text::visible;

/// The exit status when the answer is no: open decisions, drift, a failed run, a conflict.
pub const NO: u8 = 1;
pub const BAD_INPUT: u8 = 2;

pub type Done<T = ()> = Result<T, Stop>;

/// Why a command did not simply succeed.
#[derive(Debug)]
pub enum Stop {
    /// The answer is no, and the reasons have been printed.
    No,
    Bad(Problem),
    /// A signal arrived. Holds the exit status.
    Interrupted(u8),
    /// Whoever reads the output has all they want.
    PipeClosed,
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Bad(problem)
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Self::PipeClosed
        } else {
            Self::Bad(problem!("cannot write the output: {error}"))
        }
    }
}

impl Stop {
    /// Prints what is left to say, and gives the exit status.
    pub fn report(self) -> u8 {
        match self {
            Self::PipeClosed => 0,
            Self::No => NO,
            Self::Bad(problem) => {
                tell(format_args!("error: {problem}"));
                BAD_INPUT
            }
            Self::Interrupted(status) => status,
        }
    }
}

/// Standard output, a safe line at a time.
pub struct Out(BufWriter<io::StdoutLock<'static>>);

impl Out {
    pub fn new() -> Self {
        Self(BufWriter::new(io::stdout().lock()))
    }

    pub fn line(&mut self, text: impl Display) -> Done {
        Ok(writeln!(self.0, "{}", visible(&text.to_string()))?)
    }

    pub fn lines(&mut self, text: &str) -> Done {
        text.lines().try_for_each(|line| self.line(line))
    }

    /// Keeps its lines and its tabs, which hide nothing.
    pub fn strangers_text(&mut self, text: &str) -> Done {
        for line in text.lines() {
            let cells = Vec::from_iter(line.split('\t').map(visible));
            writeln!(self.0, "{}", cells.join("\t"))?;
        }
        Ok(())
    }

    pub fn json_line(&mut self, value: &impl Serialize) -> Done {
        Ok(writeln!(self.0, "{}", crate::json::compact(value))?)
    }

    /// For text of our own, which needs no escaping.
    pub fn raw(&mut self) -> &mut impl Write {
        &mut self.0
    }

    pub fn flush(&mut self) -> Done {
        Ok(self.0.flush()?)
    }
}

/// One safe line on standard error.
pub fn tell(text: impl Display) {
    _ = writeln!(io::stderr(), "{}", visible(&text.to_string()));
}

pub fn warn(text: impl Display) {
    tell(format_args!("warning: {text}"));
}

/// Prints why the answer is no.
pub fn refuse(heading: impl Display, reasons: &[impl Display]) -> Stop {
    tell(format_args!("{heading}:"));
    reasons
        .iter()
        .for_each(|reason| tell(format_args!("  {reason}")));
    Stop::No
}
