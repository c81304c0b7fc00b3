//! The steps that put the result's text into the state.
//!
//! wf's recipe gives "" both for an empty text and for none, so the text blocks are counted first.

use serde_json::json;

use super::builder::Builder;
use super::gather::extract_text;
use super::state::StateLayout;
use crate::capability::CONTENT;
use crate::plan::Plan;
use crate::review::OnError;
use crate::schema::{FieldPath, Start};
use crate::wf::draft::{Binding, Condition, Step, StepId, When, Write};
use crate::wf::helpers::Helper;
use crate::wf::paths::{GraphPath, LocalPath};

/// Where the text is kept.
pub struct TextLayout {
    blocks: GraphPath,
    /// An object that has the text as its member `text`, unless there is none.
    holder: GraphPath,
}

impl TextLayout {
    /// None if the plan does not read the text.
    pub fn new(state: &mut StateLayout, plan: &Plan) -> Option<Self> {
        let text = Start::Text.whole();
        let is_read = plan.rules.iter().any(|rule| rule.source == text)
            || plan.outputs.iter().any(|output| output.source == text)
            || plan.on_error == OnError::FailWith(text.clone());
        if !is_read {
            return None;
        }
        let layout = Self {
            blocks: state.declare_private("_text_blocks"),
            holder: state.declare_private("_said"),
        };
        state.note_stored(text, layout.holder.child("text"));
        Some(layout)
    }
}

impl Builder<'_> {
    /// Adds the steps that read the text after `call_outcome`, and then go on to `next`.
    pub fn read_text(&mut self, layout: &TextLayout, call_outcome: &str, next: StepId) -> StepId {
        let name = |step: &str| format!("{step}_on_{call_outcome}");
        let join = extract_text(layout.blocks.clone(), layout.holder.child("text"));
        let guard = When {
            test: Condition::equals(&layout.blocks, json!([])),
            then: next.clone(),
            otherwise: self.add_call(&name("join_text"), join, next),
        };
        let guard = self.add(&name("lacks_text"), Step::When(guard));
        let filter = text_blocks(self.state.locate(&FieldPath::of(CONTENT)), &layout.blocks);
        let filter = self.add_call(&name("find_text"), filter, guard);
        // Written whole, so that no input leaks into it.
        let write = Write {
            source: LocalPath::of("value"),
            target: layout.holder.clone(),
        };
        let clear = Helper::Constant.step(vec![Binding::value("value", json!({}))], vec![write]);
        self.add_call(&name("start_text"), clear, filter)
    }
}

fn text_blocks(content: GraphPath, target: &GraphPath) -> Step {
    let input = vec![
        Binding::path(LocalPath::of("items"), content),
        Binding::value("key", "type"),
        Binding::value("value", "text"),
    ];
    let write = Write {
        source: LocalPath::of("items"),
        target: target.clone(),
    };
    Helper::FilterItems.step(input, vec![write])
}
