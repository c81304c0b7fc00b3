//! One type for an HTTP client with or without a sign-in. rmcp's whole service is compiled once for each type.

use std::sync::Arc;

use rmcp::model::ClientJsonRpcMessage;
use rmcp::transport::auth::AuthClient;
use rmcp::transport::streamable_http_client::{StreamableHttpClient, StreamableHttpPostResponse};

use super::http::{Events, Headers, HttpError, McpHttpClient};

#[derive(Clone)]
pub(super) enum AnyHttpClient {
    Plain(McpHttpClient),
    SignedIn(AuthClient<McpHttpClient>),
}

impl StreamableHttpClient for AnyHttpClient {
    type Error = reqwest::Error;

    async fn post_message(
        &self,
        uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<StreamableHttpPostResponse, HttpError> {
        match self {
            Self::Plain(client) => {
                client
                    .post_message(uri, message, session, token, headers)
                    .await
            }
            Self::SignedIn(client) => {
                client
                    .post_message(uri, message, session, token, headers)
                    .await
            }
        }
    }

    async fn delete_session(
        &self,
        uri: Arc<str>,
        session: Arc<str>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<(), HttpError> {
        match self {
            Self::Plain(client) => client.delete_session(uri, session, token, headers).await,
            Self::SignedIn(client) => client.delete_session(uri, session, token, headers).await,
        }
    }

    async fn get_stream(
        &self,
        uri: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<Events, HttpError> {
        match self {
            Self::Plain(client) => {
                client
                    .get_stream(uri, session, last_event, token, headers)
                    .await
            }
            Self::SignedIn(client) => {
                client
                    .get_stream(uri, session, last_event, token, headers)
                    .await
            }
        }
    }
}
