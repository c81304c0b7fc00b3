//! The flow as it would be after a yes to the question under the cursor.

use crate::edit::{Decision, Editor, field_to_keep};
use crate::judge::Question;
use crate::plan::{FlowLine, Plan};
use crate::review::Output;
use crate::tui::state::CatalogEntry;
use crate::wrapper::flow_of;

pub struct FlowPreview {
    pub question: Question,
    pub lines: Vec<FlowLine>,
    /// For each line, whether the yes would add it.
    is_added: Vec<bool>,
}

impl FlowPreview {
    /// `flow` is the flow as it is now. None if there is nothing to propose.
    pub fn of(question: &Question, entry: &CatalogEntry, flow: &[FlowLine]) -> Option<Self> {
        let analysis = &entry.analysis;
        let after = |decision: Decision| {
            let mut review = entry.review.clone();
            Editor::new(&mut review, analysis).decide(&decision);
            (flow_of(&Plan::new(&review, analysis)), review)
        };
        let (lines, is_added) = match question {
            Question::Route(path) => {
                let (lines, review) = after(Decision::Confirm(path.clone()));
                let position = review.rule_on(path)?;
                let is_added = lines
                    .iter()
                    .map(|line| line.rule() == Some(position))
                    .collect();
                (lines, is_added)
            }
            Question::Blocks | Question::Outcomes => return None,
            Question::Parse | Question::Pages => {
                let (lines, _) = after(match question {
                    Question::Parse => Decision::Parse(entry.parse_in_view()?),
                    _ => Decision::Pages(entry.paging_in_view()?),
                });
                let is_new = |line: &FlowLine| line.rule().is_none() && !flow.contains(line);
                let is_added = lines.iter().map(is_new).collect();
                (lines, is_added)
            }
            Question::Keep(path) => {
                let output =
                    Output::proposed(analysis, field_to_keep(&entry.review, analysis, path));
                let mut lines = flow.to_vec();
                lines.push(FlowLine::afterword(format!("return {}", output.name())));
                let is_added = (0..lines.len()).map(|line| line == flow.len()).collect();
                (lines, is_added)
            }
        };
        Some(Self {
            question: question.clone(),
            lines,
            is_added,
        })
    }

    /// The least that a view of this height must scroll to show what is added, or else its start.
    pub fn top_for(&self, height: usize) -> usize {
        let first = self.is_added.iter().position(|is_added| *is_added);
        let last = self.is_added.iter().rposition(|is_added| *is_added);
        let below = last.map_or(0, |last| (last + 1).saturating_sub(height));
        below.min(first.unwrap_or(0))
    }

    pub fn adds(&self, line: usize) -> bool {
        self.is_added.get(line) == Some(&true)
    }
}
