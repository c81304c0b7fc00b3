//! `run`.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::args::RunArgs;
use super::connection::Connection;
use super::dry_run::{input_object, print};
use super::{Done, Out, Stop};
use crate::json::{self, FILE_WIDTH};
use crate::problem::Result;
use crate::source::{RunWrapper, Server, read_json};
use crate::store::Settings;
use crate::wrapper::real_run_sections;

pub fn run(args: RunArgs, settings: &Settings, out: &mut Out) -> Done {
    let input = input(&args)?;
    let url = args.wf.as_deref().unwrap_or(settings.wf_url());
    let server = Arc::new(Server::wf(url, &args.request.headers()?)?);
    let name = args.wrapper;
    let run = Connection::open(server, args.request.timeout)?.ask(RunWrapper { name, input })?;
    if args.json {
        out.json_line(&run.to_json())?;
    } else {
        for section in real_run_sections(&run, FILE_WIDTH) {
            print(&section, out)?;
        }
    }
    run.result.map(drop).map_err(|_| Stop::No)
}

fn input(args: &RunArgs) -> Result<Map<String, Value>> {
    match (&args.input, &args.written_input) {
        (Some(file), _) => read_json(file, input_object),
        (None, Some(text)) => json::parse(text)
            .and_then(input_object)
            .map_err(|problem| problem.at("the input")),
        (None, None) => Ok(Map::new()),
    }
}
