//! The file that holds one server's sign-in.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use async_trait::async_trait;
use reqwest::Url;
use rmcp::transport::auth::{
    AuthError, CredentialRefreshGuard, CredentialStore, StoredCredentials,
};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::json::{compact, text_at, to_value};
use crate::problem::{Problem, Result, problem};
use crate::source::Secrets;
use crate::text::fingerprint;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct StoredSignIn {
    version: u32,
    /// The one address that the token may be sent to.
    url: String,
    /// What the server answered without a token, which says where to refresh one.
    pub challenge: Option<String>,
    pub client_secret: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted_issuer: Option<String>,
    pub credentials: StoredCredentials,
}

/// It is read at each use, since another copy may have signed in, out, or refreshed the token.
#[derive(Clone)]
pub struct TokenFile {
    folder: PathBuf,
    path: PathBuf,
    pub url: Url,
    /// Each token that passes through here is added to these.
    secrets: Secrets,
}

impl StoredSignIn {
    pub fn new(url: &Url, credentials: StoredCredentials) -> Self {
        Self {
            version: FORMAT,
            url: url.to_string(),
            challenge: None,
            client_secret: None,
            accepted_issuer: None,
            credentials,
        }
    }
}

impl TokenFile {
    pub fn new(folder: &Path, url: &Url, secrets: Secrets) -> Self {
        Self {
            folder: folder.to_owned(),
            path: folder.join(format!("{}.json", fingerprint(url.as_str()))),
            url: url.clone(),
            secrets,
        }
    }

    pub fn read(&self) -> Result<Option<StoredSignIn>> {
        let bytes = match fs::read(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other.map_err(|error| self.unusable(error))?,
        };
        // A parser's message could quote a token.
        let stored: StoredSignIn = serde_json::from_slice(&bytes).map_err(|_| {
            problem!("is damaged, or from a newer version")
                .at(self.path.display())
                .asking_to_sign_in(Vec::new())
        })?;
        self.learn_secrets(&stored);
        // Two addresses can have one fingerprint.
        Ok((stored.url == self.url.as_str()).then_some(stored))
    }

    pub fn write(&self, stored: &StoredSignIn) -> Result<()> {
        self.learn_secrets(stored);
        self.replace_with(&compact(stored))
            .map_err(|error| self.unusable(error))
    }

    /// False if there was none.
    pub fn remove(&self) -> Result<bool> {
        match fs::remove_file(&self.path) {
            Ok(()) => Ok(true),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            Err(error) => Err(self.unusable(error)),
        }
    }

    /// A temporary file is readable by its owner only, from its first moment.
    fn replace_with(&self, text: &str) -> io::Result<()> {
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.folder)?;
        let mut file = NamedTempFile::new_in(&self.folder)?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(&self.path)?;
        Ok(())
    }

    fn learn_secrets(&self, stored: &StoredSignIn) {
        let response = to_value(&stored.credentials.token_response);
        let tokens = ["access_token", "refresh_token"].map(|key| text_at(&response, key));
        for secret in tokens
            .into_iter()
            .chain([stored.client_secret.as_deref()])
            .flatten()
        {
            self.secrets.learn_token(secret);
        }
    }

    fn unusable(&self, error: io::Error) -> Problem {
        problem!("cannot be used for the sign-in: {error}")
            .at(self.path.display())
            .next("Check the folder and its permissions.")
    }

    /// The folder is not replaced when a token is, so its lock file stays the same one.
    fn lock(&self) -> io::Result<File> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let lock = options
            .append(true)
            .create(true)
            .open(self.path.with_extension("lock"))?;
        lock.lock()?;
        Ok(lock)
    }
}

fn for_rmcp(error: impl ToString) -> AuthError {
    AuthError::CredentialStoreError(error.to_string())
}

#[async_trait]
impl CredentialStore for TokenFile {
    async fn load(&self) -> Result<Option<StoredCredentials>, AuthError> {
        Ok(self
            .read()
            .map_err(for_rmcp)?
            .map(|stored| stored.credentials))
    }

    /// A refresh that ends after the person has signed out does not sign them in again.
    async fn save(&self, credentials: StoredCredentials) -> Result<(), AuthError> {
        let Some(stored) = self.read().map_err(for_rmcp)? else {
            return Ok(());
        };
        self.write(&StoredSignIn {
            credentials,
            ..stored
        })
        .map_err(for_rmcp)
    }

    /// rmcp asks for this when discovery names another issuer, which a passing fault can cause.
    /// It does not use the token then, and only `logout` or a new sign-in takes that away.
    async fn clear(&self) -> Result<(), AuthError> {
        Ok(())
    }

    /// A refresh token may work only once, so copies take turns.
    async fn acquire_refresh_guard(&self) -> Result<Option<CredentialRefreshGuard>, AuthError> {
        let file = self.clone();
        let locked = tokio::task::spawn_blocking(move || file.lock()).await;
        let lock = locked.map_err(for_rmcp)?.map_err(for_rmcp)?;
        Ok(Some(CredentialRefreshGuard::new(lock)))
    }
}
