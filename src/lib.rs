//! wrapwright turns an MCP tool or a workflow node into a wrapper, for the wf engine or any MCP client.
//!
//! ```text
//! source ─▶ capability ─▶ hints ─▶ review ─▶ plan ─┬─▶ wf draft ─▶ patch
//!                                                └─▶ served tool
//! ```
//!
//! Each module imports only from those before it: `schema`, `capability`, `building`, `hints`, `review`, `plan`,
//! `judge`, `edit`, `samples`, `wf`, `wrapper`, `teach`, then `source` and `store`, and last `cli`,
//! `tui` and `serve`. The other modules are helpers for all of these. `docs/architecture.md` says
//! what each is for.
//!
//! The product is the program. The library offers only [`run`], and [`Headless`] to script the screen.

#![forbid(unsafe_code)]

mod building;
mod capability;
mod cli;
mod edit;
mod hints;
mod http;
mod jq;
mod json;
mod judge;
mod matching;
mod migration;
mod parse;
mod pipe;
mod plan;
mod problem;
mod review;
mod samples;
mod schema;
mod serve;
mod signals;
mod source;
mod store;
mod teach;
mod text;
mod tui;
mod wf;
mod worker;
mod wrapper;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use cli::{Cli, Command, Done, Out, Passable, ScreenArgs, ServeArgs, Stop};
use problem::Result;
use review::WrapperKind;
use serve::{HttpOptions, Passed, ResultForm, ServeEnd, ServeOptions, ToolChoice};
use source::read_calls;
use store::{Folders, GivenReview, Library, Settings};
pub use tui::Headless;
use tui::{Keymap, Launch, Opening, Options};

/// Runs the program on this process's arguments.
pub fn run() -> ExitCode {
    if let Some(ended) = run_as_a_worker() {
        return ended;
    }
    jq::run_in_workers();
    dispatch(Cli::parse())
        .map_or_else(Stop::report, |()| 0)
        .into()
}

/// None unless this process was started as a worker.
fn run_as_a_worker() -> Option<ExitCode> {
    let mut args = std::env::args_os().skip(1);
    args.next().filter(|first| first == worker::ARGUMENT)?;
    let (kind, mebibytes) = (args.next()?, args.next()?.to_str()?.parse().ok()?);
    match kind.to_str()? {
        jq::JOB_KIND => Some(worker::do_jobs(mebibytes, jq::worker())),
        serve::JOB_KIND => Some(worker::do_jobs(mebibytes, serve::worker())),
        _ => None,
    }
}

fn dispatch(cli: Cli) -> Done {
    let folders = Folders::of_user();
    let configuration = Configuration::load(&folders)?;
    match cli.command {
        Some(Command::Serve(args)) if !args.print_config => serve(args, &configuration.settings),
        Some(command) => cli::run(command, &configuration.settings),
        None => open_screen(launch(cli.screen, configuration, &folders)?),
    }
}

fn serve(args: ServeArgs, settings: &Settings) -> Done {
    let is_over_stdio = args.http.is_none();
    let options = match serve_options(args, settings) {
        Err(problem) if is_over_stdio => Err(serve::tell_the_client(problem)),
        options => options,
    };
    match serve::run(options?)? {
        ServeEnd::ClientLeft => Ok(()),
        ServeEnd::Signal(status) => Err(Stop::Interrupted(status)),
        ServeEnd::NothingToServe => Err(Stop::No),
    }
}

fn serve_options(mut args: ServeArgs, settings: &Settings) -> Result<ServeOptions> {
    let server = args.server(settings)?;
    let hidden = args.hide.iter().map(|pattern| pattern.parse());
    Ok(ServeOptions {
        server,
        passed: Passed {
            resources: args.passes(Passable::Resources),
            prompts: args.passes(Passable::Prompts),
            instructions: args.passes(Passable::Instructions),
        },
        reviews: args.review,
        choice: ToolChoice {
            passes_through: args.pass_through,
            hidden: hidden.collect::<Result<_>>()?,
            only: args.source.common.tool,
            form: ResultForm {
                answers: args.answers.unwrap_or_default(),
                allows_structured: !args.no_structured_content,
            },
            source_id: args.source.common.source_id,
            control_names: settings.control_names(),
        },
        record: args.record,
        http: args.http.map(|address| HttpOptions {
            address,
            hosts: args.allow_host,
            token: source::serve_token(),
        }),
        timeout: args.source.common.request.timeout,
    })
}

fn open_screen(launch: Launch) -> Done {
    let ended = tui::run(launch)?;
    ended.problems.iter().for_each(cli::warn);
    let mut out = Out::new();
    let printed = ended.summary.iter().try_for_each(|line| out.line(line));
    match ended.status? {
        0 => printed.and(out.flush()),
        status => Err(Stop::Interrupted(status)),
    }
}

/// The settings file. Its keys are checked for every command, so that a mistake in them is never passed over.
struct Configuration {
    settings: Settings,
    keymap: Keymap,
}

impl Configuration {
    fn load(folders: &Folders) -> Result<Self> {
        let settings = Settings::load(folders)?;
        let keymap =
            Keymap::new(&settings.keys).map_err(|problem| problem.at(settings.file.display()))?;
        Ok(Self { settings, keymap })
    }
}

/// Validates the screen's arguments, once, and reads the files that they name.
fn launch(args: ScreenArgs, configuration: Configuration, folders: &Folders) -> Result<Launch> {
    let Configuration { settings, keymap } = configuration;
    let source = args.source.source(&settings)?;
    let read_given = |file| GivenReview::read(file, args.source.common.tool.as_deref());
    let given = args.review.as_deref().map(read_given).transpose()?;
    let calls = args.result.as_deref().map(read_calls).transpose()?;
    let options = Options {
        has_start: source.is_none(),
        control_names: settings.control_names(),
        kind: settings.chosen_kind().or(args
            .source
            .common
            .source_id
            .as_ref()
            .map(|_| WrapperKind::OnWf)),
        wf_url: settings.wf_url().to_owned(),
        wf_headers: args.source.wf_headers()?,
        source_id: args.source.common.source_id,
        config: args.source.config,
        token_folder: settings.token_folder.clone(),
        timeout: args.source.common.request.timeout,
    };
    Ok(Launch {
        source,
        opening: Opening {
            workspace: args.workspace,
            tool: args.source.common.tool,
            reviewed_name: given
                .as_ref()
                .map(|given| given.review.written_name().in_full()),
            calls: calls.unwrap_or_default(),
        },
        library: Library::new(folders, args.out_dir, given, settings.control_names()),
        options,
        keymap,
    })
}

impl Headless {
    /// Opens the screen as `wrapwright ARGS…` would. Settings are read from `home/config` and
    /// unfinished work is kept in `home/data`; without a `home` there are neither.
    ///
    /// # Errors
    /// The message that the program would print for bad usage or input.
    pub fn open(args: &[&str], home: Option<&Path>) -> std::result::Result<Self, String> {
        let words = [env!("CARGO_PKG_NAME")].iter().chain(args);
        let cli = Cli::try_parse_from(words).map_err(|error| error.to_string())?;
        let folders = home.map(Folders::under).unwrap_or_default();
        Configuration::load(&folders)
            .and_then(|configuration| launch(cli.screen, configuration, &folders))
            .and_then(Self::launch)
            .map_err(|problem| problem.to_string())
    }
}
