//! Counts what recorded calls say of how each tool is used.

use crate::capability::{ResultBody, ToolResult, Usage};
use crate::hints::evidence::looks_like_failure;

/// Of one call.
pub fn usage_of(result: &ToolResult) -> Usage {
    let says_so = matches!(result.body(), ResultBody::Mcp { is_error: true, .. });
    Usage {
        calls: 1,
        bytes: result.size(),
        hidden_failures: (!says_so && looks_like_failure(result, None)).into(),
    }
}
