//! What follows each outcome of the call.

use super::builder::{Builder, Guarded};
use super::gather::extract_text;
use super::layout::OutputLayout;
use super::text::TextLayout;
use crate::capability::ERROR;
use crate::plan::FALLBACK_MESSAGE;
use crate::review::OnError;
use crate::schema::FieldPath;
use crate::wf::draft::{Binding, CALL, Routes, StepId, TOOL_ERROR};
use crate::wf::helpers::Helper;
use crate::wf::paths::LocalPath;
use crate::wf::presence::can_be_missing;

impl Builder<'_> {
    /// Adds the steps that follow the call, and routes each of its outcomes to them.
    pub fn route_the_call(&mut self, layout: &OutputLayout, text: Option<&TextLayout>) {
        let mut routes = Routes::new();
        for outcome in self.analysis.capability.call_outcomes() {
            let mut first = self.steps_after(outcome, layout);
            if let Some(text) = text {
                first = self.read_text(text, outcome, first);
            }
            routes.insert(outcome.to_owned(), first);
        }
        self.routes.insert(CALL.to_owned(), routes);
    }

    fn steps_after(&mut self, call_outcome: &str, layout: &OutputLayout) -> StepId {
        let after_gathering = if call_outcome == self.analysis.capability.main_outcome() {
            self.rules()
        } else if call_outcome != ERROR {
            self.end(call_outcome)
        } else {
            // A run that fails has no output to gather.
            match &self.plan.on_error {
                OnError::Outcome(outcome) => self.end(outcome),
                OnError::Fail(message) => return self.fail_with_text(message),
                OnError::FailWith(path) => return self.fail_with_field(path),
            }
        };
        self.gather(layout, call_outcome, after_gathering)
    }

    fn fail(&mut self, message: Binding) -> StepId {
        let step = Helper::RuntimeError.step(vec![message], Vec::new());
        self.add(TOOL_ERROR, step)
    }

    fn fail_with_text(&mut self, message: &str) -> StepId {
        self.fail(Binding::value("message", message))
    }

    fn fail_with_field(&mut self, path: &FieldPath) -> StepId {
        let value = self.state.locate(path);
        if self.analysis.is_raw_content(path) {
            let text = self.state.declare_private("_message");
            let fail = self.fail(Binding::path(LocalPath::of("message"), text.clone()));
            let read = extract_text(value, text);
            return self.add_call("read_error_text", read, fail);
        }
        let fail = self.fail(Binding::path(LocalPath::of("message"), value.clone()));
        if !can_be_missing(self.analysis, path) {
            return fail;
        }
        let ways = Guarded {
            if_present: fail,
            if_missing: self.fail_with_text(FALLBACK_MESSAGE),
        };
        self.add_guard("has_error_message", &value, ways)
    }
}
