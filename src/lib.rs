//! wrapwright turns an MCP tool or a workflow node into a wrapper for the wf engine.
//!
//! ```text
//! source ─▶ capability ─▶ hints ─▶ review ─▶ draft ─▶ patch
//!                                              └─▶ dry run
//! ```
//!
//! The modules follow that flow, and each imports only from those before it: `schema`, `capability`,
//! `hints`, `review`, `draft`, then `source` and `store`, then the two faces, `cli` and `tui`.
//! `json`, `text`, `problem` and `signals` serve them all.
//!
//! The product is the program. The library offers only [`run`], and [`Headless`] to script the screen.

#![forbid(unsafe_code)]

mod capability;
mod cli;
mod hints;
mod http;
mod json;
mod matching;
mod parse;
mod plan;
mod problem;
mod review;
mod schema;
mod signals;
mod source;
mod store;
mod text;
mod tui;
mod wf;
mod wrapper;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use cli::{Cli, Done, Out, Stop};
use problem::Result;
use store::{Folders, Settings};
pub use tui::Headless;
use tui::{Keymap, Launch};

/// Runs the program on this process's arguments.
pub fn run() -> ExitCode {
    dispatch(Cli::parse())
        .map_or_else(Stop::report, |()| 0)
        .into()
}

fn dispatch(mut cli: Cli) -> Done {
    let folders = Folders::of_user();
    if let Some(command) = cli.command.take() {
        return cli::run(command, &settings(&folders)?.0);
    }
    let ended = tui::run(launch(cli, folders)?)?;
    ended.problems.iter().for_each(cli::warn);
    let mut out = Out::new();
    let printed = ended
        .summary
        .iter()
        .try_for_each(|line| out.line(line))
        .and_then(|()| out.finish());
    match ended.status? {
        0 => printed,
        status => Err(Stop::Interrupted(status)),
    }
}

/// Keys are checked for every command, so that a mistake in them is never passed over.
fn settings(folders: &Folders) -> Result<(Settings, Keymap)> {
    let settings = Settings::load(folders)?;
    let keymap =
        Keymap::new(&settings.keys).map_err(|problem| problem.at(settings.file.display()))?;
    Ok((settings, keymap))
}

fn launch(cli: Cli, folders: Folders) -> Result<Launch> {
    let (settings, keymap) = settings(&folders)?;
    let source = cli.source.source(&settings)?;
    let Cli {
        review,
        result,
        out_dir,
        workspace,
        source: args,
        ..
    } = cli;
    let (tool, source_id, timeout) = (args.common.tool, args.common.source_id, args.common.timeout);
    Ok(Launch {
        source,
        tool,
        review,
        result,
        workspace,
        out_dir,
        config: args.config,
        source_id,
        timeout,
        keymap,
        settings,
        folders,
    })
}

impl Headless {
    /// Opens the screen as `wrapwright ARGS…` would. Settings are read from `home/config` and
    /// unfinished work is kept in `home/data`; without a `home` there are neither.
    ///
    /// # Errors
    /// The message that the program would print for bad usage or input.
    pub fn open(args: &[&str], home: Option<&Path>) -> std::result::Result<Self, String> {
        let cli = Cli::try_parse_from([env!("CARGO_PKG_NAME")].iter().chain(args))
            .map_err(|error| error.to_string())?;
        launch(cli, home.map(Folders::under).unwrap_or_default())
            .and_then(Self::launch)
            .map_err(|problem| problem.to_string())
    }
}
