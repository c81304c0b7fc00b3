//! The view beside the decisions: which tab it shows, how far it is scrolled, and its text.

use super::preview::FlowPreview;
use super::text::{Tab, TabSource};
use crate::judge::Question;
use crate::plan::FlowLine;
use crate::tui::state::{CatalogEntry, Move, Text, TextLine};
use crate::wrapper::Wrapper;

#[derive(Default)]
pub struct LiveView {
    tab: Tab,
    scroll: usize,
    flow: Vec<FlowLine>,
    preview: Option<FlowPreview>,
    cached: Option<CachedText>,
}

/// The head of a tab's text. A whole patch or schema can be too long to make for every frame.
struct CachedText {
    key: TextKey,
    /// How many lines were asked for. The text may end sooner.
    lines: usize,
    text: Text,
}

/// All that a tab's text depends on, apart from the review.
#[derive(PartialEq, Eq)]
struct TextKey {
    tab: Tab,
    /// Only the tabs that show an answer depend on these two.
    sample: Option<usize>,
    question: Option<Question>,
    width: usize,
}

impl LiveView {
    pub fn refresh(&mut self, wrapper: &Wrapper) {
        self.flow = if wrapper.plan.kind.is_passed_on() {
            Vec::new()
        } else {
            wrapper.flow()
        };
        self.preview = None;
        self.cached = None;
    }

    pub fn tab(&self) -> Tab {
        self.tab
    }

    /// Shows a tab from its top.
    pub fn show(&mut self, tab: Tab) {
        self.tab = tab;
        self.scroll = 0;
    }

    pub fn scroll(&self) -> usize {
        self.scroll
    }

    /// The end is not known until the text is made, so `limit_scroll` follows before each frame.
    pub fn go(&mut self, how: Move) {
        self.scroll = how.from(self.scroll, Move::FAR);
    }

    pub fn limit_scroll(&mut self, last_top: usize) {
        self.scroll = self.scroll.min(last_top);
    }

    /// With what the question under the cursor would add.
    pub fn flow(&self) -> &[FlowLine] {
        self.preview
            .as_ref()
            .map_or(&self.flow, |preview| &preview.lines)
    }

    pub fn preview(&self) -> Option<&FlowPreview> {
        self.preview.as_ref()
    }

    /// `question` is the unanswered one under the cursor, if there is one.
    pub fn prepare_preview(
        &mut self,
        question: Option<&Question>,
        entry: &CatalogEntry,
        height: usize,
    ) {
        let question = question.filter(|_| self.tab == Tab::Flow);
        if self.preview.as_ref().map(|preview| &preview.question) == question {
            return;
        }
        self.preview = question.and_then(|question| FlowPreview::of(question, entry, &self.flow));
        if self.tab == Tab::Flow {
            let preview = self.preview.as_ref();
            self.scroll = preview.map_or(0, |preview| preview.top_for(height));
        }
    }

    /// The text as `prepare` left it.
    pub fn text(&self) -> &[TextLine] {
        self.cached.as_ref().map_or(&[], |cached| &cached.text)
    }

    /// Makes enough text to fill a view of this size, unless it is there already.
    pub fn prepare(&mut self, source: &TabSource, width: usize, height: usize) {
        let key = TextKey {
            tab: self.tab,
            sample: self
                .tab
                .shows_a_sample()
                .then_some(source.samples.cursor.at),
            question: source.question.filter(|_| self.tab == Tab::Answer).cloned(),
            width,
        };
        // The line beyond the bottom tells whether there is more.
        let lines = self.scroll.saturating_add(height + 1);
        let is_enough = |cached: &CachedText| cached.key == key && cached.lines >= lines;
        if !self.cached.as_ref().is_some_and(is_enough) {
            let text = self.tab.text(source, width, lines);
            self.cached = Some(CachedText { key, lines, text });
        }
    }
}
