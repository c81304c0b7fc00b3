//! The commands that need no terminal. Data goes to stdout, and everything else to stderr.

mod apply;
mod args;
mod check;
mod dry_run;
mod export;
mod inspect;
mod load;

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;

pub use args::{Cli, Command};
use clap::CommandFactory;
use serde::Serialize;

use crate::hints::Subject;
use crate::problem::{Problem, problem};
use crate::review::{Blocked, Review};
use crate::store::Settings;
use crate::text::visible;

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

pub type Done<T = ()> = Result<T, Stop>;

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
            Self::No => 1,
            Self::Bad(problem) => {
                tell(format_args!("error: {problem}"));
                2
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

    fn lines(&mut self, text: &str) -> Done {
        text.lines().try_for_each(|line| self.line(line))
    }

    fn json_line(&mut self, value: &impl Serialize) -> Done {
        Ok(writeln!(self.0, "{}", crate::json::compact(value))?)
    }

    pub fn finish(mut self) -> Done {
        Ok(self.0.flush()?)
    }
}

/// One safe line on standard error.
fn tell(text: impl Display) {
    _ = writeln!(io::stderr(), "{}", visible(&text.to_string()));
}

pub fn warn(text: impl Display) {
    tell(format_args!("warning: {text}"));
}

fn warn_of_doubts(review: &Review, subject: &Subject, file: &Path) {
    review
        .doubts(subject)
        .iter()
        .for_each(|doubt| warn(format_args!("{}: {doubt}", file.display())));
}

fn refuse(heading: impl Display, reasons: &[impl Display]) -> Stop {
    tell(format_args!("{heading}:"));
    reasons
        .iter()
        .for_each(|reason| tell(format_args!("  {reason}")));
    Stop::No
}

/// Says why the review in `file` cannot be used.
fn blocked(file: &Path, why: Blocked) -> Stop {
    if let Some(fault) = why.fault {
        return Stop::Bad(fault.problem.at(file.display()));
    }
    let stop = refuse(
        format_args!("{}: {}", file.display(), why.heading()),
        &why.reasons(),
    );
    tell("Open the source with --review to settle this on screen.");
    stop
}

pub fn run(command: Command, settings: &Settings) -> Done {
    let mut out = Out::new();
    let done = match command {
        Command::List { source, json } => inspect::list(&source, json, settings, &mut out),
        Command::Hints {
            source,
            workspace,
            json,
        } => inspect::hints(&source, &workspace, json, settings, &mut out),
        Command::Export(args) => export::run(&args, settings, &mut out),
        Command::Try(args) => dry_run::run(&args, settings, &mut out),
        Command::Check {
            source,
            reviews,
            json,
        } => check::run(source, reviews, json, settings, &mut out),
        Command::Apply(args) => apply::run(args, settings, &mut out),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(
                shell,
                &mut Cli::command(),
                env!("CARGO_PKG_NAME"),
                &mut script,
            );
            Ok(out.0.write_all(&script)?)
        }
        Command::Man => Ok(manual(&mut out.0)?),
    };
    let flushed = out.finish();
    done.and(flushed)
}

/// One page, with each command's options under the command.
fn manual(out: &mut impl Write) -> io::Result<()> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let page = clap_mangen::Man::new(command.clone());
    for section in [
        clap_mangen::Man::render_title,
        clap_mangen::Man::render_name_section,
        clap_mangen::Man::render_synopsis_section,
        clap_mangen::Man::render_description_section,
        clap_mangen::Man::render_options_section,
    ] {
        section(&page, out)?;
    }
    let verbatim = |text: String| {
        text.replace('\\', "\\e")
            .lines()
            .map(|line| format!("\\&{line}\n"))
            .collect::<String>()
    };
    for subcommand in command.get_subcommands_mut() {
        let help = verbatim(subcommand.render_help().to_string());
        write!(
            out,
            ".SH \"{}\"\n.nf\n{help}.fi\n",
            subcommand.get_name().to_uppercase()
        )?;
    }
    write!(
        out,
        ".SH NOTES\n.nf\n{}.fi\n",
        verbatim(
            command
                .get_after_help()
                .map(ToString::to_string)
                .unwrap_or_default()
        )
    )
}
