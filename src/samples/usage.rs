//! Counts what recorded calls say of how each tool is used.

use crate::capability::{RecordedCall, ResultBody, ToolResult, Usage, UsageByTool};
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

/// Of these calls, and of those that their recording has counted and not kept.
pub fn usage_by_tool(calls: &[RecordedCall]) -> UsageByTool {
    let mut usage = UsageByTool::default();
    for call in calls {
        usage.add_all(&call.not_kept);
        if let Some(tool) = &call.tool {
            usage.add(tool, usage_of(&call.result));
        }
    }
    usage
}
