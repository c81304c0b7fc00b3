//! Takes over how another review reads results: a coding agent's draft, or a wrapper of the same tool.

use super::Editor;
use crate::review::{Input, Output, Review, WrapperKind};
use crate::schema::Start;

impl Editor<'_> {
    /// Only how results are read is taken, since the samples show all of that to the person. The
    /// agent has read strangers' text, so it gets no say in what is sent, or in what a model is told.
    pub fn take_draft(&mut self, draft: Review) {
        self.review
            .forget_seen(|path| path.start() == Start::Parsed);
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

    /// For a second query of one tool. It has other columns, so what was picked of the first one's is left behind.
    pub fn start_like(&mut self, first: &Review) {
        self.take_draft(first.clone());
        let review = &mut *self.review;
        review.kind = first.kind;
        review.on_error = first.on_error.clone();
        review.blocks = first.blocks;
        review.describe_outcomes = first.describe_outcomes;
        review.hints.clone_from(&first.hints);
        review.optional.clear();
        review.inputs.clone_from(&first.inputs);
        review
            .inputs
            .retain(|_, input| !matches!(input, Input::Built(_)));
        let outputs = review.outputs.iter_mut().flatten();
        for output in outputs.filter(|output| output.source.start() == Start::Parsed) {
            *output = Output {
                rename: output.rename.take(),
                limit: output.limit,
                ..Output::whole(output.source.clone())
            };
        }
    }
}
