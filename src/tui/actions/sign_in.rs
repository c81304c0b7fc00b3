//! Offering to sign in when a server asks for it.

use std::sync::Arc;

use crate::problem::Problem;
use crate::source::{Server, SignIn};
use crate::tui::state::{App, Notice, TextLine, Tone};

/// Does nothing unless a sign-in could end the problem.
pub fn offer_to_sign_in(app: &mut App, server: Arc<Server>, problem: &Problem) {
    let Some(scopes) = problem.scopes_to_sign_in_for() else {
        return;
    };
    if server.has_own_authorization() || app.dialog.is_some() {
        return;
    }
    let text = vec![
        TextLine::plain(problem.cause_in_place()),
        TextLine::blank(),
        TextLine::plain("Your browser opens its sign-in page."),
        TextLine::quiet("The token is kept for this server only, until wrapwright logout."),
    ];
    let notify = app.jobs.notifier();
    let request = SignIn {
        scopes: scopes.to_vec(),
        on_address: Box::new(move |address| notify(Notice::SignInAt(address))),
    };
    app.question("Sign in?", text, |app| {
        let label = format!("Signing in to {}", server.label);
        app.ask(label, server.clone(), request, |app, ()| {
            signed_in(app, server)
        })
    });
}

pub fn show_sign_in_page(app: &mut App, address: String) {
    // The person may have cancelled meanwhile.
    if !app.jobs.is_busy() {
        return;
    }
    let text = vec![
        TextLine::plain("If no browser opens, visit this address. It is on the clipboard too."),
        TextLine::blank(),
        TextLine::strong(address.clone()),
    ];
    app.page("Sign in", text);
    app.host.browse(&address);
}

/// A call is not repeated unasked, but a listing is.
pub fn signed_in(app: &mut App, server: Arc<Server>) {
    app.dialog = None;
    app.say(Tone::Good, format_args!("Signed in to {}.", server.label));
    if app.catalog.is_empty() || app.catalog.server.as_ref() != Some(&server) {
        app.connect(server);
    }
}
