//! The review that is open: where the person is in it, and what follows from its decisions.
//!
//! All that takes time in proportion to the schema is worked out here, once for each decision,
//! so that moving and drawing cost the same at any size.

use super::decisions::DecisionList;
use super::inputs::InputList;
use super::kept::KeptOutputs;
use super::live_view::LiveView;
use super::samples::SampleList;
use super::size::SizeInView;
use super::tabs::TabSource;
use super::tree::Tree;
use super::{CatalogEntry, Cursor, DecisionRow, EntryIndex, ListCursor, Move, Setting, Tab};
use crate::edit::field_to_keep;
use crate::judge::Question;
use crate::schema::{FieldPath, Start};
use crate::tui::keys::Scope;
use crate::wrapper::Wrapper;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Pane {
    Decisions,
    Outputs,
    Inputs,
    /// The rule on this field, or the one that it would get.
    Rule(FieldPath),
    Samples,
    Form,
}

impl Pane {
    /// Whose keys apply while it has the focus.
    pub fn scope(&self) -> Scope {
        match self {
            Self::Decisions => Scope::Decisions,
            Self::Outputs => Scope::Outputs,
            Self::Inputs => Scope::Inputs,
            Self::Rule(_) => Scope::Rule,
            Self::Samples => Scope::Samples,
            Self::Form => Scope::Form,
        }
    }

    fn is_for_trying(&self) -> bool {
        matches!(self, Self::Samples | Self::Form)
    }
}

pub struct Work {
    pub index: EntryIndex,
    pub wrapper: Wrapper,
    pub kept: KeptOutputs,
    /// How many other capabilities its decisions could be shared with.
    pub shareable: usize,

    pub pane: Pane,
    came_from: Pane,
    pub decisions: DecisionList,
    pub tree: Tree,
    pub inputs: InputList,
    pub rule_cursor: Cursor,
    pub samples: SampleList,
    pub size: SizeInView,
    /// The argument that was last changed for a call, which is likely to be changed next.
    pub last_argument: Option<String>,
    pub view: LiveView,
}

impl Work {
    pub fn new(index: EntryIndex, entry: &CatalogEntry) -> Self {
        let subject = &entry.subject;
        let mut work = Self {
            index,
            wrapper: Wrapper::new(&entry.review, subject),
            kept: KeptOutputs::default(),
            shareable: 0,
            pane: Pane::Decisions,
            came_from: Pane::Decisions,
            decisions: DecisionList::new(entry),
            tree: Tree::new(subject),
            inputs: InputList::new(&subject.inputs),
            rule_cursor: Cursor::default(),
            samples: SampleList::new(subject),
            size: SizeInView::default(),
            last_argument: None,
            view: LiveView::default(),
        };
        work.refresh_parts(entry);
        work.decisions.go_to_first_open();
        work
    }

    /// Works out again all that follows from the entry's review, samples and arguments.
    pub fn refresh(&mut self, entry: &CatalogEntry) {
        self.wrapper.update(&entry.review, &entry.subject);
        self.refresh_parts(entry);
    }

    fn refresh_parts(&mut self, entry: &CatalogEntry) {
        self.kept = KeptOutputs::new(&self.wrapper.plan.outputs);
        self.decisions.refresh(entry);
        self.samples.refresh(entry, &self.wrapper);
        self.size = SizeInView::default();
        self.view.refresh(&self.wrapper);
        // The tree can be long, so it is listed only while it is shown.
        if self.pane == Pane::Outputs {
            self.tree.relist(&entry.subject);
        }
    }

    /// Makes the text for a view of this size.
    pub fn prepare_view(&mut self, entry: &CatalogEntry, width: usize, height: usize) {
        let source = TabSource {
            entry,
            wrapper: &self.wrapper,
            samples: &self.samples,
        };
        self.view.prepare(&source, width, height);
        let unanswered = match self.decisions.selected() {
            Some(DecisionRow::Question(item)) if !item.resolved => Some(&item.question),
            _ => None,
        };
        let in_focus = unanswered.filter(|_| self.pane == Pane::Decisions);
        self.view.prepare_preview(in_focus, entry, height);
    }

    /// Measures the sample in view, if the person is looking at what the wrapper returns.
    pub fn prepare_size(&mut self) {
        let row = self.decisions.selected();
        if self.pane == Pane::Outputs
            || row == Some(&DecisionRow::Setting(Setting::Outputs))
            || matches!(row.and_then(DecisionRow::question), Some(Question::Keep(_)))
        {
            self.size.prepare(&self.samples);
        }
    }

    /// Gives a pane the focus.
    pub fn show(&mut self, pane: Pane, entry: &CatalogEntry) {
        let starts_trying = pane.is_for_trying() && !self.pane.is_for_trying();
        let stops_trying = self.pane.is_for_trying() && !pane.is_for_trying();
        if starts_trying {
            self.view.show(Tab::Try);
        } else if stops_trying && self.view.tab() == Tab::Try {
            self.view.show(Tab::Flow);
        }
        if pane == Pane::Outputs {
            self.open_tree(entry);
        }
        self.came_from = std::mem::replace(&mut self.pane, pane);
        self.inputs.cursor = Cursor::default();
        self.rule_cursor = Cursor::default();
        self.view.is_zoomed = false;
    }

    /// From a question, the tree opens at the field that it asks about.
    fn open_tree(&mut self, entry: &CatalogEntry) {
        let subject = &entry.subject;
        let question = self.decisions.selected().and_then(DecisionRow::question);
        let asked_about = match question.filter(|_| self.pane == Pane::Decisions) {
            Some(Question::Keep(path)) => Some(field_to_keep(&entry.review, subject, path)),
            Some(Question::Route(path)) => Some(path.clone()),
            Some(Question::Parse) => subject.parsed.as_ref().map(|_| Start::Parsed.whole()),
            None => None,
        };
        match asked_about {
            Some(path) => self.tree.expand(subject, &path),
            None => self.tree.relist(subject),
        }
    }

    /// The pane that Esc leads to. From the decisions, it leads out of the review.
    pub fn pane_behind(&self) -> Option<Pane> {
        match self.pane {
            Pane::Decisions => None,
            Pane::Form => Some(Pane::Samples),
            Pane::Rule(_) if self.came_from == Pane::Outputs => Some(Pane::Outputs),
            _ => Some(Pane::Decisions),
        }
    }

    /// Moves in whatever has the focus.
    pub fn go(&mut self, how: Move, entry: &CatalogEntry) {
        if self.view.is_zoomed {
            self.view.go(how);
        } else if self.pane == Pane::Decisions {
            // This list has a gap, which its own cursor passes over.
            self.decisions.go(how);
        } else {
            self.focused_list(entry).go(how);
        }
    }

    pub fn focused_list(&mut self, entry: &CatalogEntry) -> ListCursor<'_> {
        match &self.pane {
            Pane::Decisions => self.decisions.list_cursor(),
            Pane::Outputs => self.tree.list_cursor(),
            Pane::Inputs | Pane::Form => self.inputs.list_cursor(),
            Pane::Rule(path) => self
                .rule_cursor
                .over(entry.arms(&entry.rule_for(path)).len()),
            Pane::Samples => self.samples.list_cursor(),
        }
    }
}
