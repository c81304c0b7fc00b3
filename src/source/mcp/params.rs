//! The requests that `serve` passes on to a server.

use std::mem::swap;

use rmcp::model::{
    CallToolRequest, CallToolRequestParams, ClientRequest, CompleteRequest, CompleteRequestParams,
    GetPromptRequest, GetPromptRequestParams, InputResponses, ListPromptsRequest,
    ListResourceTemplatesRequest, ListResourcesRequest, PaginatedRequestParams,
    ReadResourceRequest, ReadResourceRequestParams,
};

use super::failure::McpStep;

#[derive(Clone, PartialEq)]
pub enum CallParams {
    Tool(CallToolRequestParams),
    Prompt(GetPromptRequestParams),
    Resource(ReadResourceRequestParams),
    ListPrompts(PaginatedRequestParams),
    ListResources(PaginatedRequestParams),
    ListTemplates(PaginatedRequestParams),
    Complete(CompleteRequestParams),
}

/// What a request carries when it is sent again, with answers to the server's questions.
#[derive(Default)]
pub struct InputRound {
    pub responses: Option<InputResponses>,
    pub state: Option<String>,
}

impl CallParams {
    /// Gives the round that it had. A server cannot ask questions about a list or a completion.
    pub fn replace_round(&mut self, mut round: InputRound) -> InputRound {
        let (responses, state) = match self {
            Self::Tool(params) => (&mut params.input_responses, &mut params.request_state),
            Self::Prompt(params) => (&mut params.input_responses, &mut params.request_state),
            Self::Resource(params) => (&mut params.input_responses, &mut params.request_state),
            _ => return InputRound::default(),
        };
        swap(responses, &mut round.responses);
        swap(state, &mut round.state);
        round
    }

    pub(super) fn step(&self) -> McpStep {
        McpStep::Other(match self {
            Self::Tool(_) => return McpStep::CallTool,
            Self::Prompt(_) => "prompts/get",
            Self::Resource(_) => "resources/read",
            Self::ListPrompts(_) => "prompts/list",
            Self::ListResources(_) => "resources/list",
            Self::ListTemplates(_) => "resources/templates/list",
            Self::Complete(_) => "completion/complete",
        })
    }

    pub(super) fn into_request(self) -> ClientRequest {
        match self {
            Self::Tool(params) => CallToolRequest::new(params).into(),
            Self::Prompt(params) => GetPromptRequest::new(params).into(),
            Self::Resource(params) => ReadResourceRequest::new(params).into(),
            Self::ListPrompts(page) => ListPromptsRequest::with_param(page).into(),
            Self::ListResources(page) => ListResourcesRequest::with_param(page).into(),
            Self::ListTemplates(page) => ListResourceTemplatesRequest::with_param(page).into(),
            Self::Complete(params) => CompleteRequest::new(params).into(),
        }
    }
}
