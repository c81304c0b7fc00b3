//! Keeps a client's integer past 64 bits from reaching the server as another number.
//!
//! Only a message's text shows such an integer, so each transport checks the text here.

use hyper::http::request::Parts;
use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, Extensions, JsonRpcMessage};

use crate::json::check_integers;

/// Marks a request that must be refused. It holds the reason, which names the place.
#[derive(Clone)]
pub struct LongInteger(pub String);

impl LongInteger {
    pub fn find(message: &[u8]) -> Option<Self> {
        let problem = check_integers(message).err()?;
        Some(Self(problem.cause_in_place()))
    }

    /// Over HTTP the mark is on the HTTP request, which rmcp hands over with the message.
    pub fn of_request(extensions: &Extensions) -> Option<&Self> {
        let over_http = || extensions.get::<Parts>()?.extensions.get();
        extensions.get().or_else(over_http)
    }

    /// If the message answers a server's question, the error that the server gets in its place.
    pub fn in_place_of_response(
        &self,
        message: &ClientJsonRpcMessage,
    ) -> Option<ClientJsonRpcMessage> {
        let JsonRpcMessage::Response(response) = message else {
            return None;
        };
        let error = ErrorData::invalid_params(self.0.clone(), None);
        Some(JsonRpcMessage::error(error, Some(response.id.clone())))
    }
}
