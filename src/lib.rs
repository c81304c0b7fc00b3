mod capability;
mod cli;
mod draft;
mod hints;
mod json;
mod problem;
mod review;
mod schema;
mod signals;
mod source;
mod store;
mod text;
pub fn run() -> u8 {
    let c = <cli::Cli as clap::Parser>::parse();
    cli::run(c.command.unwrap(), &store::Settings::default()).map_or_else(cli::Stop::report, |()| 0)
}
