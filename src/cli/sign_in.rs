//! `login` and `logout`.

use std::sync::Arc;

use super::args::{LoginArgs, SourceArgs};
use super::connection::Connection;
use super::{Done, tell};
use crate::problem::{Result, problem};
use crate::source::{Server, SignIn, Source, open_browser};
use crate::store::Settings;

/// A variable, since other users of a machine can see a command's arguments.
const CLIENT_SECRET_VARIABLE: &str = "WRAPWRIGHT_CLIENT_SECRET";

pub fn login(args: LoginArgs, settings: &Settings) -> Done {
    let mut server = hosted_server(&args.source, settings)?;
    let options = &mut server.sign_in;
    options.client_id = args.client_id.or(options.client_id.take());
    options.port = args.port.or(options.port);
    options.redirect = args.redirect_uri.or(options.redirect.take());
    options.accepted_issuer = args.accept_issuer;
    if let Ok(secret) = std::env::var(CLIENT_SECRET_VARIABLE) {
        options.client_secret = Some(secret);
    }
    let label = server.label.clone();
    let on_address = move |address: String| {
        tell("To sign in, visit:");
        tell(format_args!("  {address}"));
        if !args.no_browser {
            // The address is there to be opened by hand.
            _ = open_browser(&address);
        }
    };
    Connection::open(Arc::new(server), args.source.common.request.timeout)?.ask(SignIn {
        scopes: args.scope,
        on_address: Box::new(on_address),
    })?;
    tell(format_args!("Signed in to {label}."));
    Ok(())
}

pub fn logout(args: &SourceArgs, settings: &Settings) -> Done {
    let server = hosted_server(args, settings)?;
    let state = match server.sign_out()? {
        true => "Signed out of",
        false => "There was no sign-in for",
    };
    tell(format_args!("{state} {}.", server.label));
    Ok(())
}

fn hosted_server(args: &SourceArgs, settings: &Settings) -> Result<Server> {
    match args.source(settings)? {
        Some(Source::Live(server)) => Ok(Arc::unwrap_or_clone(server)),
        _ => Err(problem!("no server is given").next("Give --mcp URL or --server NAME.")),
    }
}
