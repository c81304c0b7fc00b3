//! OAuth sign-in to a hosted MCP server. rmcp does discovery, registration, PKCE and refresh.
//!
//! `flow` signs in, `redirect` takes the browser's answer, and `tokens` keeps the result.

mod flow;
mod issuer;
mod redirect;
mod tokens;

use std::error::Error;
use std::io;
use std::path::PathBuf;

pub use flow::SignIn;
use reqwest::Url;
use reqwest::header::AUTHORIZATION;
use rmcp::transport::auth::{AuthError, AuthorizationManager, OAuthClientConfig};
use tokens::TokenFile;

use super::server::{Endpoint, Server};
use crate::http::{install_tls, root_cause};
use crate::problem::{Problem, Result, problem};
use crate::text::{clip, shell_line};

const LONGEST_REASON: usize = 300;

/// What a configuration or the command line says about signing in. None of it is needed where
/// the authorization server lets clients register.
#[derive(Clone, Default, PartialEq)]
pub struct SignInOptions {
    pub client_id: Option<String>,
    pub client_secret: Option<String>,
    pub scopes: Vec<String>,
    /// For the redirect, where a registered client allows only one.
    pub port: Option<u16>,
    /// Where the browser is sent back, if not to `http://127.0.0.1/callback`.
    pub redirect: Option<Url>,
    /// The name that the authorization server may give itself in place of its address.
    pub accepted_issuer: Option<String>,
}

/// It leaves the secret out.
impl std::fmt::Debug for SignInOptions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SignInOptions")
            .field("client_id", &self.client_id)
            .finish_non_exhaustive()
    }
}

/// With `$BROWSER`, or else the desktop's own. Without a desktop, the person opens it elsewhere.
pub fn open_browser(address: &str) -> io::Result<()> {
    match std::env::var("BROWSER") {
        Ok(browser) if !browser.is_empty() => open::with_detached(address, browser),
        _ => open::that_detached(address),
    }
}

impl Server {
    /// `folder` is where sign-ins are kept. Without one, none is used.
    pub fn with_tokens_in(self, folder: Option<PathBuf>) -> Self {
        Self {
            token_folder: folder,
            ..self
        }
    }

    /// False if there was nothing to forget.
    pub fn sign_out(&self) -> Result<bool> {
        let removed = self.token_file().and_then(|file| file.remove());
        removed.map_err(|problem| self.blame(problem))
    }

    /// A header that the person gave takes the place of any sign-in.
    pub fn has_own_authorization(&self) -> bool {
        matches!(&self.endpoint, Endpoint::Mcp(http) if http.headers.contains_key(AUTHORIZATION))
    }

    pub(super) fn how_to_sign_in(&self, scopes: &[String]) -> String {
        if self.has_own_authorization() {
            return "Check the token in its Authorization header.".to_owned();
        }
        let mut words = vec![env!("CARGO_PKG_NAME").to_owned(), "login".to_owned()];
        words.extend(self.naming_arguments().unwrap_or_default());
        for scope in scopes {
            words.push(format!("--scope={scope}"));
        }
        // Beside a configuration's entry, `--header` is for wf.
        let other_way = match self.entry {
            Some(_) => "put a token in its entry's headers",
            None => "pass a token with --header",
        };
        format!("Sign in with `{}`, or {other_way}.", shell_line(words))
    }

    /// What adds the stored token to each request, and refreshes it. None if there is none to use.
    pub(super) async fn signed_in(&self) -> Result<Option<AuthorizationManager>> {
        let Some(file) = self
            .token_file()
            .ok()
            .filter(|_| !self.has_own_authorization())
        else {
            return Ok(None);
        };
        let Some(stored) = file.read()? else {
            return Ok(None);
        };
        // Discovery is repeated, so that a refresh token never goes to a server that has not issued it.
        let (challenge, issuer) = (
            stored.challenge.as_deref(),
            stored.accepted_issuer.as_deref(),
        );
        let mut manager = discover(&file, challenge, issuer).await?;
        manager.set_credential_store(file.clone());
        if !manager.initialize_from_store().await.map_err(in_words)? {
            return Ok(None);
        }
        let mut client = OAuthClientConfig::new(stored.credentials.client_id, file.url.as_str());
        client.client_secret = stored.client_secret;
        manager.configure_client(client).map_err(in_words)?;
        Ok(Some(manager))
    }

    fn token_file(&self) -> Result<TokenFile> {
        let Endpoint::Mcp(http) = &self.endpoint else {
            return Err(
                problem!("is not an MCP server over HTTP, so it has no sign-in").next(
                    "A server that is started as a command takes its credentials from variables.",
                ),
            );
        };
        let folder = self.token_folder.as_ref().ok_or_else(|| {
            problem!("there is no data folder to keep a sign-in in").next("Set HOME.")
        })?;
        Ok(TokenFile::new(folder, &http.url, self.secrets.clone()))
    }
}

/// Finds the authorization server. `challenge` is what the MCP server answered without a token.
async fn discover(
    file: &TokenFile,
    challenge: Option<&str>,
    accepted_issuer: Option<&str>,
) -> Result<AuthorizationManager> {
    install_tls();
    let made = AuthorizationManager::new(file.url.clone()).await;
    let mut manager = made.map_err(in_words)?;
    let metadata = match manager.resolve_metadata_from_challenge(challenge).await {
        // Only a server that has asked for a token is taken to have the endpoints of 2025-03-26.
        Ok(found) if challenge.is_none() && !found.source.is_discovered() => {
            return Err(problem!("does not ask for a sign-in").next("Use it as it is."));
        }
        Ok(found) => found.metadata,
        Err(AuthError::AuthorizationServerMismatch {
            expected_issuer,
            received_issuer,
        }) => {
            if accepted_issuer != Some(&received_issuer) {
                return Err(issuer::not_accepted(&expected_issuer, &received_issuer));
            }
            issuer::metadata_of(&expected_issuer, &received_issuer).await?
        }
        Err(other) => return Err(in_words(other)),
    };
    manager.set_metadata(metadata);
    Ok(manager)
}

pub(super) fn reason_of(error: &AuthError) -> String {
    match error.source() {
        Some(_) => format!("{error}: {}", root_cause(error)),
        None => error.to_string(),
    }
}

fn in_words(error: AuthError) -> Problem {
    problem!(
        "the sign-in failed: {}",
        clip(&reason_of(&error), LONGEST_REASON)
    )
    .next("Try again, or give the server a token in an Authorization header.")
}
