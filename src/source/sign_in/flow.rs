//! Signs in: finds the authorization server, registers, sends the person there and keeps the token.

use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexSet;
use reqwest::Url;
use rmcp::transport::auth::{
    AuthorizationManager, AuthorizationRequest, AuthorizationSession, CredentialStore,
    InMemoryCredentialStore,
};
use tokio::time::timeout;

use super::issuer::with_accepted_issuer;
use super::redirect::{RedirectListener, query_value};
use super::tokens::{StoredSignIn, TokenFile};
use super::{SignInOptions, discover, in_words};
use crate::problem::{Problem, Result, problem};
use crate::source::{McpConnection, McpFailure, Server};

const WAIT_FOR_THE_PERSON: Duration = Duration::from_secs(300);

pub struct SignIn {
    /// Those that the server has asked for, beside the usual ones.
    pub scopes: Vec<String>,
    /// Gets the address that the person must visit.
    pub on_address: Box<dyn FnOnce(String) + Send>,
}

impl SignIn {
    pub(in crate::source) async fn run(self, server: &Server, patience: Duration) -> Result<()> {
        let file = server.token_file()?;
        let challenge = challenge_of(server, patience).await?;
        let accepted_earlier = || file.read().ok()??.accepted_issuer;
        let accepted_issuer = server
            .sign_in
            .accepted_issuer
            .clone()
            .or_else(accepted_earlier);
        let mut manager = discover(&file, challenge.as_deref(), accepted_issuer.as_deref()).await?;
        // The old sign-in stays until the new one is whole.
        let received = InMemoryCredentialStore::new();
        manager.set_credential_store(received.clone());

        let listener = RedirectListener::bind(&server.sign_in).await?;
        let mut options = server.sign_in.clone();
        options.scopes.extend(self.scopes);
        options.scopes = scopes_to_ask(&manager, &file, options.scopes).await;
        let request = request_for(&mut manager, &listener.url, options).await?;
        let client_secret = request.client_secret.clone();
        client_secret
            .iter()
            .for_each(|secret| server.secrets.learn_token(secret));
        let started = AuthorizationSession::new(manager, request).await;
        let session = started.map_err(|(_, error)| in_words(error))?;

        let answer = ask_the_person(&session, listener, self.on_address).await?;
        let answer = with_accepted_issuer(answer, accepted_issuer.as_deref().unwrap_or_default());
        let exchanged = session.handle_callback_url(answer.as_str()).await;
        exchanged.map_err(in_words)?;
        let credentials = received.load().await.map_err(in_words)?;
        let credentials = credentials.ok_or_else(|| problem!("the sign-in gave no token"))?;
        let mut stored = StoredSignIn::new(&file.url, credentials);
        stored.challenge = challenge;
        stored.client_secret = client_secret;
        stored.accepted_issuer = accepted_issuer;
        file.write(&stored)
    }
}

/// What the server answers to someone who has not signed in. None if it lists its tools to anyone.
async fn challenge_of(server: &Server, patience: Duration) -> Result<Option<String>> {
    if server.has_own_authorization() {
        return Err(
            problem!("has an Authorization header, which takes the place of a sign-in")
                .next("Remove the header first."),
        );
    }
    let as_a_stranger = Arc::new(server.clone().with_tokens_in(None));
    let connection = McpConnection::new(as_a_stranger, patience, Arc::new(drop));
    let listed = connection.list_entries().await;
    connection.close().await;
    match listed {
        Ok(_) => Ok(None),
        Err(McpFailure::Unauthorized(challenge) | McpFailure::Forbidden(challenge)) => {
            Ok(Some(challenge.0))
        }
        Err(other) => Err(other.into()),
    }
}

/// Asking for more keeps what an earlier sign-in was granted.
async fn scopes_to_ask(
    manager: &AuthorizationManager,
    file: &TokenFile,
    wanted: Vec<String>,
) -> Vec<String> {
    if wanted.is_empty() {
        return manager.select_initial_scopes(&[]).await;
    }
    let earlier = file.read().ok().flatten();
    let mut scopes: IndexSet<String> = earlier
        .into_iter()
        .flat_map(|stored| stored.credentials.granted_scopes)
        .collect();
    scopes.extend(wanted);
    scopes.into_iter().collect()
}

/// rmcp would register by itself, but it would not give up the secret that a refresh needs.
async fn request_for(
    manager: &mut AuthorizationManager,
    redirect: &Url,
    options: SignInOptions,
) -> Result<AuthorizationRequest> {
    let mut request = AuthorizationRequest::new(redirect.as_str()).with_initial_scope_selection();
    request.client_id = options.client_id;
    request.client_secret = options.client_secret;
    if request.client_id.is_none() {
        let scopes: Vec<&str> = options.scopes.iter().map(String::as_str).collect();
        let registered = manager
            .register_client(env!("CARGO_PKG_NAME"), redirect.as_str(), &scopes)
            .await
            .map_err(|error| {
                in_words(error).next(
                    "Register a client with the provider, and give it with --client-id and --port.",
                )
            })?;
        request.client_id = Some(registered.client_id);
        request.client_secret = registered.client_secret;
    }
    Ok(request.with_scopes(options.scopes))
}

/// Gives the address to which the browser was sent back.
async fn ask_the_person(
    session: &AuthorizationSession,
    listener: RedirectListener,
    on_address: Box<dyn FnOnce(String) + Send>,
) -> Result<Url> {
    let address = Url::parse(session.get_authorization_url()).map_err(Problem::from_error)?;
    // A stranger chose it, and the desktop would hand any other kind to some program.
    if !matches!(address.scheme(), "http" | "https") {
        return Err(problem!("its sign-in page is not a web address")
            .next("Report this to the server's authors."));
    }
    let state = query_value(&address, "state").unwrap_or_default();
    on_address(address.into());
    let answer = timeout(WAIT_FOR_THE_PERSON, listener.wait_for(state)).await;
    let answer = answer.map_err(|_| {
        problem!("the browser did not come back within five minutes")
            .next("Try again. On another machine, choose a --port and forward it.")
    })??;
    match query_value(&answer, "error") {
        None => Ok(answer),
        Some(code) => {
            let why = query_value(&answer, "error_description").unwrap_or(code);
            Err(problem!("the sign-in was refused: {why}").next("Try again, and allow access."))
        }
    }
}
