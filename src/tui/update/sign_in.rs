//! Offering to sign in when a server asks for it.

use std::sync::Arc;

use crate::problem::Problem;
use crate::source::{Server, SignIn};
use crate::tui::state::{App, Notice, TextLine, Tone};

impl App {
    /// Does nothing unless a sign-in could end the problem.
    pub fn offer_to_sign_in(&mut self, server: Arc<Server>, problem: &Problem) {
        let Some(scopes) = problem.scopes_to_sign_in_for() else {
            return;
        };
        if server.has_own_authorization() || self.dialog.is_some() {
            return;
        }
        let text = vec![
            TextLine::plain(problem.cause_in_place()),
            TextLine::blank(),
            TextLine::plain("Your browser opens its sign-in page."),
            TextLine::quiet("The token is kept for this server only, until wrapwright logout."),
        ];
        let notify = self.jobs.notifier();
        let request = SignIn {
            scopes: scopes.to_vec(),
            on_address: Box::new(move |address| notify(Notice::SignInAt(address))),
        };
        self.question("Sign in?", text, |app| {
            let label = format!("Signing in to {}", server.label);
            app.ask(label, server.clone(), request, |app, ()| {
                app.signed_in(server)
            })
        });
    }

    pub fn show_sign_in_page(&mut self, address: String) {
        // The person may have cancelled meanwhile.
        if !self.jobs.is_busy() {
            return;
        }
        let text = vec![
            TextLine::plain("If no browser opens, visit this address. It is on the clipboard too."),
            TextLine::blank(),
            TextLine::strong(address.clone()),
        ];
        self.page("Sign in", text);
        self.host.browse(&address);
    }

    /// A call is not repeated unasked, but a listing is.
    pub fn signed_in(&mut self, server: Arc<Server>) {
        self.dialog = None;
        self.say(Tone::Good, format_args!("Signed in to {}.", server.label));
        if self.catalog.is_empty() || self.catalog.server.as_ref() != Some(&server) {
            self.connect(server);
        }
    }
}
