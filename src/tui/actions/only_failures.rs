//! One key for the commonest job: keep the tool's text as it is, and only make its failures errors.

use crate::review::{Blocks, WrapperKind};
use crate::text::some_of;
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::state::{CatalogEntry, Tone};
use crate::wrapper::can_be_served;

const RULES_NAMED: usize = 3;

impl CatalogEntry {
    /// A tool with an output schema need not send any text, so only a sample can show that it does.
    pub fn answers_in_text(&self) -> bool {
        let results = self.real_results();
        let has_text = match results.is_empty() {
            true => self.analysis.capability.returns_raw_content(),
            false => results
                .iter()
                .all(|result| result.text().is_some() || result.structured().is_none()),
        };
        has_text && can_be_served(&self.analysis)
    }

    fn keep_text_and_catch_failures(&mut self) {
        self.review.kind = WrapperKind::Served;
        // A failure may show only in the data that the text spells out.
        if let Some(parse) = self.parse_in_view() {
            self.editor().set_parse(Some(parse));
            self.refresh();
        }
        self.editor().route_only_on_failures();
        self.editor().keep_only_the_text();
        // Without the parse, the hints are those for plain text.
        self.refresh();
        self.editor().route_only_on_failures();
        if self.analysis.has_media {
            self.review.blocks = Some(Blocks::Keep);
        }
    }
}

pub fn catch_only_failures(open: &mut OpenReview) {
    open.change(
        "keep the text, and catch failures",
        CatalogEntry::keep_text_and_catch_failures,
    );
    let entry = open.entry();
    let tested = some_of(
        entry.review.rules.iter().map(|rule| &rule.source),
        RULES_NAMED,
    );
    let [samples, name] = [Action::OpenSamples, Action::NameSample].map(|action| open.key(action));
    match tested.is_empty() {
        true => open.say(
            Tone::Warning,
            format_args!(
                "The text is kept. No hint tells a failure yet: name one with {samples} {name}."
            ),
        ),
        false => open.say(
            Tone::Good,
            format_args!("The text is kept, and failures in {tested} are errors."),
        ),
    }
}
