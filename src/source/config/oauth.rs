//! What an entry says about signing in. Each program has its own names for it.

use reqwest::Url;
use serde_json::Value;

use super::expand::Expander;
use super::{Configured, Program};
use crate::json::{text_at, typed};
use crate::problem::Result;
use crate::source::sign_in::SignInOptions;

impl Configured {
    pub(super) fn sign_in_options(&self, expander: &mut Expander) -> Result<SignInOptions> {
        let mut options = SignInOptions::default();
        for section in [&self.entry, &self.entry["oauth"], &self.entry["auth"]] {
            let mut text_of = |keys: &[&str]| {
                let found = keys.iter().find_map(|key| text_at(section, key));
                found.map(|text| expander.expand(text)).transpose()
            };
            options.client_id =
                text_of(&["clientId", "client_id", "CLIENT_ID"])?.or(options.client_id);
            options.client_secret =
                text_of(&["clientSecret", "CLIENT_SECRET"])?.or(options.client_secret);
            let redirect = text_of(&["redirectUri"])?.and_then(|written| Url::parse(&written).ok());
            options.redirect = redirect.or(options.redirect);
            options.port = typed(section["callbackPort"].clone()).ok().or(options.port);
            options.scopes.extend(scopes_in(&section["scopes"]));
        }
        if options.redirect.is_none() && (options.client_id.is_some() || options.port.is_some()) {
            options.redirect = self.usual_redirect().and_then(|url| Url::parse(url).ok());
        }
        Ok(options)
    }

    /// A client that was registered for this program allows only this address, on some port.
    fn usual_redirect(&self) -> Option<&'static str> {
        match self.context.program {
            Program::ClaudeCode => Some("http://localhost/callback"),
            Program::Gemini => Some("http://localhost/oauth/callback"),
            _ => None,
        }
    }
}

/// Claude Code has them in one string, and the others in a list.
fn scopes_in(written: &Value) -> impl Iterator<Item = String> {
    let texts = written
        .as_array()
        .map_or(std::slice::from_ref(written), Vec::as_slice);
    let scopes = texts
        .iter()
        .filter_map(Value::as_str)
        .flat_map(str::split_whitespace);
    scopes.map(str::to_owned)
}
