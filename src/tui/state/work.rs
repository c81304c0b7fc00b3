//! The review that is open: where the person is in it, and what follows from its decisions.
//!
//! All that takes time in proportion to the schema is worked out here, once for each decision,
//! so that moving and drawing cost the same at any size.

use super::{CatalogEntry, Cursor, EntryIndex, ListCursor, Move};
use crate::edit::field_to_keep;
use crate::judge::Question;
use crate::schema::{FieldPath, Start};
use crate::tui::keys::Action;
use crate::tui::panes::Pane;
use crate::tui::panes::decisions::list::DecisionList;
use crate::tui::panes::decisions::rows::DecisionRow;
use crate::tui::panes::fields::kept::KeptOutputs;
use crate::tui::panes::fields::tree::Tree;
use crate::tui::panes::inputs::list::InputList;
use crate::tui::panes::result::marks::Spotlight;
use crate::tui::panes::result::state::ResultView;
use crate::tui::panes::samples::list::SampleList;
use crate::tui::panes::tabs::size::AnswerSizes;
use crate::tui::panes::tabs::state::LiveView;
use crate::tui::panes::tabs::text::{Tab, TabSource};
use crate::tui::view::Areas;
use crate::tui::view::paint::inside;
use crate::wrapper::Wrapper;

/// The part of the screen that fills all of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Zoom {
    View,
    Result,
}

struct SampleInView {
    position: usize,
    /// The field under the cursor.
    field: Option<FieldPath>,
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
    pub result: ResultView,
    pub spotlight: Option<Spotlight>,
    /// Of the selected sample. None if its run fails.
    pub answer_sizes: Option<AnswerSizes>,
    /// What the last two were worked out for. They take as long as the sample is.
    measured_for: Option<SampleInView>,
    pub zoom: Option<Zoom>,
    /// The argument that was last changed for a call, which is likely to be changed next.
    pub last_argument: Option<String>,
    pub view: LiveView,
}

impl Work {
    pub fn new(index: EntryIndex, entry: &CatalogEntry) -> Self {
        let analysis = &entry.analysis;
        let mut work = Self {
            index,
            wrapper: Wrapper::new(&entry.review, analysis),
            kept: KeptOutputs::default(),
            shareable: 0,
            pane: Pane::Decisions,
            came_from: Pane::Decisions,
            decisions: DecisionList::new(entry),
            tree: Tree::new(analysis),
            inputs: InputList::default(),
            rule_cursor: Cursor::default(),
            samples: SampleList::default(),
            result: ResultView::default(),
            spotlight: None,
            answer_sizes: None,
            measured_for: None,
            zoom: None,
            last_argument: None,
            view: LiveView::default(),
        };
        work.refresh_parts(entry);
        work.decisions.go_to_first_open();
        work.view.show(work.first_tab());
        work
    }

    /// Works out again all that follows from the entry's review, samples and arguments.
    pub fn refresh(&mut self, entry: &CatalogEntry) {
        self.wrapper = Wrapper::new(&entry.review, &entry.analysis);
        self.refresh_parts(entry);
    }

    fn refresh_parts(&mut self, entry: &CatalogEntry) {
        self.inputs.relist(entry);
        self.kept = KeptOutputs::new(&self.wrapper.plan.outputs);
        self.samples.refresh(entry, &self.wrapper);
        self.decisions.refresh(entry, &self.samples);
        self.measured_for = None;
        self.view.refresh(&self.wrapper);
        // The tree can be long, so it is listed only while it is shown.
        if self.pane == Pane::Fields {
            self.tree.relist(&entry.analysis);
        }
    }

    /// With a real sample the screen is about its answer, and otherwise about the flow.
    pub fn first_tab(&self) -> Tab {
        if self.samples.has_real() {
            Tab::Answer
        } else {
            Tab::Flow
        }
    }

    /// The unanswered question under the cursor, whose yes the views show.
    pub fn open_question(&self) -> Option<&Question> {
        match self.decisions.selected() {
            Some(DecisionRow::Question(item)) if !item.resolved && self.pane == Pane::Decisions => {
                Some(&item.question)
            }
            _ => None,
        }
    }

    /// Makes the text for a view of this size.
    pub fn prepare_view(
        &mut self,
        entry: &CatalogEntry,
        yes_key: &str,
        width: usize,
        height: usize,
    ) {
        let question = self.open_question().cloned();
        let question = question.as_ref();
        let source = TabSource {
            entry,
            wrapper: &self.wrapper,
            samples: &self.samples,
            question,
            yes_key,
        };
        self.view.prepare(&source, width, height);
        self.view.prepare_preview(question, entry, height);
    }

    /// Lays the selected sample's result out for a view of this size, and finds what to mark in it.
    pub fn prepare_result(&mut self, entry: &CatalogEntry, width: usize, height: usize) {
        if let (Pane::Decisions, Some(DecisionRow::Surprise(surprise))) =
            (&self.pane, self.decisions.selected())
        {
            self.samples.select(&surprise.sample);
        }
        let Some(tried) = self.samples.selected() else {
            return;
        };
        if self.zoom != Some(Zoom::Result) {
            self.result.stop_picking();
        }
        self.result.prepare(
            &tried.sample.result,
            entry.review.parse.as_ref(),
            width,
            height,
        );
        let now = SampleInView {
            position: self.samples.cursor.at,
            field: self.field_under_cursor().cloned(),
        };
        let before = self
            .measured_for
            .take()
            .filter(|before| before.position == now.position);
        if before.is_none() {
            self.answer_sizes = AnswerSizes::of(tried, &self.wrapper.plan);
        }
        if before.is_none_or(|before| before.field != now.field)
            && let Some(shown) = self.result.shown()
        {
            self.spotlight = match &now.field {
                Some(path) if self.pane == Pane::Fields => Some(Spotlight::Field(path.clone())),
                Some(path) => {
                    Spotlight::of_rule(&entry.rule_for(path), tried, entry, &shown.text_source)
                }
                None => Spotlight::of_outcome(tried, entry, &shown.text_source),
            };
        }
        self.measured_for = Some(now);
    }

    /// The field of the rule, or of the row of the output tree, that the person is looking at.
    fn field_under_cursor(&self) -> Option<&FieldPath> {
        match (
            &self.pane,
            self.decisions.selected().and_then(DecisionRow::question),
        ) {
            (Pane::Rule(path), _) | (Pane::Decisions, Some(Question::Route(path))) => Some(path),
            (Pane::Fields, _) => self.tree.selected(),
            _ => None,
        }
    }

    /// Gives a pane the focus.
    pub fn show(&mut self, pane: Pane, entry: &CatalogEntry) {
        let starts_trying = pane.is_for_trying() && !self.pane.is_for_trying();
        let stops_trying = self.pane.is_for_trying() && !pane.is_for_trying();
        if starts_trying {
            self.view.show(Tab::Answer);
        } else if stops_trying && self.view.tab() == Tab::Answer {
            self.view.show(self.first_tab());
        }
        if pane == Pane::Fields {
            self.open_tree(entry);
        }
        self.came_from = std::mem::replace(&mut self.pane, pane);
        self.inputs.cursor = Cursor::default();
        self.rule_cursor = Cursor::default();
        self.zoom = None;
    }

    /// From a question, the tree opens at the field that it asks about.
    fn open_tree(&mut self, entry: &CatalogEntry) {
        let analysis = &entry.analysis;
        let question = self.decisions.selected().and_then(DecisionRow::question);
        let asked_about = match question.filter(|_| self.pane == Pane::Decisions) {
            Some(Question::Keep(path)) => Some(field_to_keep(&entry.review, analysis, path)),
            Some(Question::Route(path)) => Some(path.clone()),
            Some(Question::Parse) => analysis.parsed.as_ref().map(|_| Start::Parsed.whole()),
            _ => None,
        };
        match asked_about {
            Some(path) => self.tree.expand(analysis, &path),
            None => self.tree.relist(analysis),
        }
    }

    /// Carries out an action that changes only what is in view.
    pub fn look_around(&mut self, action: Action, areas: &Areas, entry: &CatalogEntry) {
        let half_of = |area| (inside(area).height as isize / 2).max(1);
        match action {
            Action::OpenOutputs => self.toggle(Pane::Fields, entry),
            Action::OpenInputs => self.toggle(Pane::Inputs, entry),
            Action::OpenSamples => self.toggle(Pane::Samples, entry),
            Action::NextView => self.view.show(self.view.tab().step(1)),
            Action::PreviousView => self.view.show(self.view.tab().step(-1)),
            Action::ViewDown => self.view.go(Move::By(half_of(areas.view))),
            Action::ViewUp => self.view.go(Move::By(-half_of(areas.view))),
            Action::ResultDown => self.result.go(Move::By(half_of(areas.result))),
            Action::ResultUp => self.result.go(Move::By(-half_of(areas.result))),
            Action::Zoom => self.toggle_zoom(Zoom::View),
            Action::ZoomResult => self.toggle_zoom(Zoom::Result),
            _ => {}
        }
    }

    /// Opens a pane, or goes back to the decisions if it is open.
    fn toggle(&mut self, pane: Pane, entry: &CatalogEntry) {
        let is_open = self.pane == pane;
        self.show(if is_open { Pane::Decisions } else { pane }, entry);
    }

    fn toggle_zoom(&mut self, part: Zoom) {
        self.zoom = (self.zoom != Some(part)).then_some(part);
    }

    /// Backs out of one thing, the innermost first. False if only the review itself is left.
    pub fn back(&mut self, entry: &CatalogEntry) -> bool {
        match self.pane_behind() {
            _ if self.zoom.is_some() => self.zoom = None,
            _ if self.pane == Pane::Fields && self.tree.is_searching() => {
                self.tree.end_search(&entry.analysis)
            }
            Some(pane) => self.show(pane, entry),
            None => return false,
        }
        true
    }

    fn pane_behind(&self) -> Option<Pane> {
        match self.pane {
            Pane::Decisions => None,
            Pane::Arguments => Some(Pane::Samples),
            Pane::Rule(_) if self.came_from == Pane::Fields => Some(Pane::Fields),
            _ => Some(Pane::Decisions),
        }
    }

    /// Moves in whatever has the focus.
    pub fn go(&mut self, how: Move, entry: &CatalogEntry) {
        match self.zoom {
            Some(Zoom::View) => self.view.go(how),
            Some(Zoom::Result) => self.result.go(how),
            None => self.focused_list(entry).go(how),
        }
    }

    pub fn focused_list(&mut self, entry: &CatalogEntry) -> ListCursor<'_> {
        match &self.pane {
            Pane::Decisions => self.decisions.list_cursor(),
            Pane::Fields => self.tree.list_cursor(),
            Pane::Inputs | Pane::Arguments => self.inputs.list_cursor(),
            Pane::Rule(path) => self
                .rule_cursor
                .over(entry.arms(&entry.rule_for(path)).len()),
            Pane::Samples => self.samples.list_cursor(),
        }
    }
}
