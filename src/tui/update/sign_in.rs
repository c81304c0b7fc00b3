//! Offering to sign in when a server asks for it.

use std::sync::Arc;

use crate::problem::Problem;
use crate::source::Server;
use crate::tui::event::Effect;
use crate::tui::requests::{JobId, Request};
use crate::tui::state::{App, TextLine, Tone};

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
        let (label, request) = (
            format!("Signing in to {}", server.label),
            Request::SignIn(scopes.to_vec()),
        );
        self.question("Sign in?", text, |app| app.ask(label, server, request));
    }

    pub fn show_sign_in_page(&mut self, job: JobId, address: String) {
        if !self.jobs.is_current(job) {
            return;
        }
        let text = vec![
            TextLine::plain("If no browser opens, visit this address. It is on the clipboard too."),
            TextLine::blank(),
            TextLine::strong(address.clone()),
        ];
        self.page("Sign in", text);
        self.effects.push(Effect::Browse(address));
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
