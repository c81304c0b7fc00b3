//! The commands that need no terminal.

mod apply;
mod args;
mod check;
mod client_config;
mod connection;
mod dry_run;
mod export;
mod folder;
mod inspect;
mod load;
mod manual;
mod output;
mod real_run;
mod sign_in;

use std::path::Path;

pub use args::{Cli, Command, Passable, ScreenArgs, ServeArgs};
use load::Matched;
pub use output::{Done, Out, Stop, warn};
use output::{refuse, tell};

use crate::json::file_text;
use crate::judge::{Blocked, Judge};
use crate::review::Review;
use crate::source::Secrets;
use crate::store::Settings;
use crate::wf::{Limit, limits};

pub fn run(command: Command, settings: &Settings) -> Done {
    let mut out = Out::new();
    let done = match command {
        Command::List(args) => inspect::list(&args, settings, &mut out),
        Command::Hints(args) => inspect::hints(&args, settings, &mut out),
        Command::Export(args) => export::run(&args, settings, &mut out),
        Command::Try(args) => dry_run::run(&args, settings, &mut out),
        Command::Check(args) => check::run(args, settings, &mut out),
        Command::Apply(args) => apply::run(&args, settings, &mut out),
        Command::Run(args) => real_run::run(args, settings, &mut out),
        // Serving itself is a face of its own.
        Command::Serve(args) => client_config::print(&args, &mut out),
        Command::Login(args) => sign_in::login(args, settings),
        Command::Logout(args) => sign_in::logout(&args, settings),
        Command::Completions { shell } => manual::completions(shell, out.raw()).map_err(Stop::from),
        Command::Schema => out.lines(&file_text(&Review::file_schema())),
        Command::Skill => out.lines(include_str!("../../assets/SKILL.md")),
        Command::Man => manual::page(out.raw()).map_err(Stop::from),
    };
    let flushed = out.flush();
    done.and(flushed)
}

fn warn_of_doubts(matched: &Matched, file: &Path) {
    for doubt in Judge::new(&matched.review, &matched.analysis).doubts() {
        warn(format_args!("{}: {doubt}", file.display()));
    }
    for limit in unusual_limits(matched) {
        warn(format_args!("{}: {}", file.display(), limit.note()));
    }
}

fn unusual_limits(matched: &Matched) -> Vec<Limit> {
    if !matched.review.kind.is_on_wf() {
        return Vec::new();
    }
    let mut found = limits(&matched.analysis);
    found.retain(|limit| !limit.is_commonplace());
    found
}

/// Says why the review in `file` cannot be used.
/// A reason may quote a pinned value.
fn blocked(file: &Path, review: &Review, why: Blocked) -> Stop {
    let secrets = Secrets::default();
    secrets.learn_pins(review);
    if let Some(fault) = why.fault {
        return Stop::Bad(
            fault
                .problem
                .map(|text| secrets.hide(text))
                .at(file.display()),
        );
    }
    let stop = refuse(
        format_args!("{}: {}", file.display(), why.heading()),
        &Vec::from_iter(why.reasons().iter().map(|reason| secrets.hide(reason))),
    );
    tell("Open the source with --review to settle this on screen.");
    stop
}
