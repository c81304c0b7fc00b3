//! Takes what a coding agent has drafted.

use super::Editor;
use crate::review::{Review, WrapperKind};

impl Editor<'_> {
    /// Only how results are read is taken, since the samples show all of that to the person. The
    /// agent has read strangers' text, so it gets no say in what is sent, or in what a model is told.
    pub fn take_draft(&mut self, draft: Review) {
        self.set_parse(None);
        *self.review = Review {
            kind: WrapperKind::Served,
            parse: draft.parse,
            rules: draft.rules,
            rejected: draft.rejected,
            default_outcome: draft.default_outcome,
            failures: draft.failures,
            outputs: draft.outputs,
            dropped: draft.dropped,
            error_cases: draft.error_cases,
            optional: draft.optional,
            unanswered: Default::default(),
            ..self.review.clone()
        };
    }
}
