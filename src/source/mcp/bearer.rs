//! Gives the access token of a sign-in, and refreshes it.
//!
//! A refresh token may work only once, so a refresh that was begun must be finished and stored.
//! It therefore runs as a task of its own, which goes on even if its call is cancelled.

use std::sync::Arc;

use rmcp::transport::auth::{AuthError, AuthorizationManager};
use tokio::sync::Mutex;
use tokio_util::task::TaskTracker;

/// None if the person must sign in again.
type Token = Result<Option<String>, AuthError>;

#[derive(Clone)]
pub(super) struct BearerTokens {
    manager: Arc<Mutex<AuthorizationManager>>,
    /// Closing the connection waits for these.
    tasks: TaskTracker,
}

impl BearerTokens {
    pub fn new(manager: AuthorizationManager, tasks: TaskTracker) -> Self {
        Self {
            manager: Arc::new(Mutex::new(manager)),
            tasks,
        }
    }

    /// A token that is about to expire is refreshed first.
    pub async fn current(&self) -> Token {
        let manager = self.manager.clone().lock_owned().await;
        self.finish(async move { manager.get_access_token().await })
            .await
    }

    /// Another token than the one that the server has refused.
    pub async fn other_than(&self, refused: String) -> Token {
        let manager = self.manager.clone().lock_owned().await;
        let unusable = refused.clone();
        let refreshing = async move {
            // Another call, or another copy of the program, may have refreshed it already.
            let stored = manager.get_access_token().await?;
            if stored != unusable {
                return Ok(stored);
            }
            manager.refresh_token().await?;
            manager.get_access_token().await
        };
        let token = self.finish(refreshing).await?;
        Ok(token.filter(|token| *token != refused))
    }

    async fn finish(
        &self,
        work: impl Future<Output = Result<String, AuthError>> + Send + 'static,
    ) -> Token {
        let done = self.tasks.spawn(work).await;
        match done.map_err(|error| AuthError::InternalError(error.to_string()))? {
            Err(AuthError::AuthorizationRequired | AuthError::TokenRefreshRejected(_)) => Ok(None),
            other => other.map(Some),
        }
    }
}
