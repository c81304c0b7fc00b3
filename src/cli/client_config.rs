//! `serve --print-config`: the entry that puts `serve` into an MCP client's configuration.

use std::net::SocketAddr;

use serde_json::{Value, json};

use super::args::{SERVE_TIMEOUT_SECONDS, ServeArgs};
use super::{Done, Out, tell};
use crate::json::file_text;
use crate::problem::{Problem, Result, problem};
use crate::source::{PortableServer, SERVE_PATH, SERVE_TOKEN_VARIABLE, absolute, serve_token};
use crate::text::some_of;

const VARIABLES_NAMED: usize = 20;

pub fn print(args: &ServeArgs, out: &mut Out) -> Done {
    if let Some(missing) = args.review.iter().find(|path| !path.exists()) {
        let problem = problem!("is not there").at(missing.display());
        return Err(problem.next("Check the path, or create the folder.").into());
    }
    let server = args.source.written_server()?.portable()?;
    let entry = match args.http {
        Some(address) => http_entry(address, &args.allow_host),
        None => stdio_entry(args, &server)?,
    };
    out.lines(&file_text(&json!({"mcpServers": {&server.name: entry}})))?;
    if args.http.is_some() {
        tell("The client does not start it: run this command without --print-config first.");
    } else if !server.variables.is_empty() {
        let names = some_of(server.variables.keys(), VARIABLES_NAMED);
        tell(format_args!(
            "Variables are given by name. Set them where the client runs, or write their values in: {names}."
        ));
    }
    Ok(())
}

fn http_entry(address: SocketAddr, hosts: &[String]) -> Value {
    let port = address.port();
    let authority = match hosts.first() {
        Some(host) => format!("{host}:{port}"),
        None if address.ip().is_unspecified() => format!("localhost:{port}"),
        None => address.to_string(),
    };
    let mut entry = json!({"type": "http", "url": format!("http://{authority}{SERVE_PATH}")});
    if serve_token().is_some() || !address.ip().is_loopback() {
        entry["headers"] = json!({"Authorization": format!("Bearer ${{{SERVE_TOKEN_VARIABLE}}}")});
    }
    entry
}

fn stdio_entry(args: &ServeArgs, server: &PortableServer) -> Result<Value> {
    let this_program = std::env::current_exe().map_err(Problem::from_error)?;
    let mut words = own_arguments(args);
    if let Some(folder) = args.cwd.as_deref().map(absolute).or(server.folder.clone()) {
        words.extend(["--cwd".to_owned(), folder]);
    }
    words.extend(server.arguments.iter().cloned());
    let mut entry = json!({"command": absolute(&this_program), "args": words});
    if !server.variables.is_empty() {
        entry["env"] = json!(server.variables);
    }
    Ok(entry)
}

/// All but those that name the server.
fn own_arguments(args: &ServeArgs) -> Vec<String> {
    let common = &args.source.common;
    let mut words = vec!["serve".to_owned()];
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
    words.extend(args.pass_through.then(|| "--pass-through".to_owned()));
    words
}
