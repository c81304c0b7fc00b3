//! `serve --print-config`: the entry that puts `serve` into an MCP client's configuration.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::ValueEnum;

use super::args::{SERVE_TIMEOUT_SECONDS, ServeArgs};
use super::{Done, Out, tell};
use crate::problem::problem;
use crate::source::{
    ClientEntry, Renamed, SERVE_PATH, absolute, read_review, review_files, serve_token,
};

pub fn print(args: &ServeArgs, out: &mut Out) -> Done {
    if let Some(missing) = args.review.iter().find(|path| !path.exists()) {
        let problem = problem!("is not there").at(missing.display());
        return Err(problem.next("Check the path, or create the folder.").into());
    }
    let server = args.source.written_server()?;
    let server = server.started_with(args.cwd.as_deref(), &args.env);
    let client = args.client.unwrap_or_default();
    let entry = match args.http {
        Some(address) => {
            let has_token = serve_token().is_some() || !address.ip().is_loopback();
            let url = url_for_clients(address, &args.allow_host);
            ClientEntry::over_http(client, &server.name(), &url, has_token, &own_options(args))?
        }
        None => ClientEntry::new(client, own_options(args), server, &renamed_in(&args.review))?,
    };
    out.lines(&entry.text)?;
    out.flush()?;
    entry.notes.iter().for_each(tell);
    Ok(())
}

/// A review that cannot be read is not served either.
fn renamed_in(paths: &[PathBuf]) -> Vec<Renamed> {
    let files = paths.iter().flat_map(|path| review_files(path)).flatten();
    let reviews = files.flat_map(|file| read_review(&file));
    reviews.filter_map(|review| Renamed::by(&review)).collect()
}

fn url_for_clients(address: SocketAddr, hosts: &[String]) -> String {
    let port = address.port();
    let authority = match hosts.first() {
        Some(host) => format!("{host}:{port}"),
        None if address.ip().is_unspecified() => format!("localhost:{port}"),
        None => address.to_string(),
    };
    format!("http://{authority}{SERVE_PATH}")
}

/// All but those that are about the server.
fn own_options(args: &ServeArgs) -> Vec<String> {
    let common = &args.source.common;
    let mut words = Vec::new();
    let mut add = |option: &str, value: String| words.extend([option.to_owned(), value]);
    for path in &args.review {
        add("--review", absolute(path));
    }
    if let Some(path) = &args.record {
        add("--record", absolute(path));
    }
    if let Some(tool) = &common.tool {
        add("--tool", tool.clone());
    }
    if let Some(source_id) = &common.source_id {
        add("--source-id", source_id.clone());
    }
    let seconds = common.request.timeout.as_secs_f64().to_string();
    if seconds != SERVE_TIMEOUT_SECONDS {
        add("--timeout", seconds);
    }
    if let Some(form) = args.answers.as_ref().and_then(ValueEnum::to_possible_value) {
        add("--answers", form.get_name().to_owned());
    }
    for name in &args.secret {
        add("--secret", name.clone());
    }
    for pattern in &args.hide {
        add("--hide", pattern.clone());
    }
    for passed in args.pass.iter().filter_map(ValueEnum::to_possible_value) {
        add("--pass", passed.get_name().to_owned());
    }
    words.extend(args.pass_through.then(|| "--pass-through".to_owned()));
    words.extend(
        args.no_structured_content
            .then(|| "--no-structured-content".to_owned()),
    );
    words
}
