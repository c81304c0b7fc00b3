//! Starting and stopping to parse a text.

use super::Editor;
use crate::capability::Parse;
use crate::review::OnError;
use crate::schema::Start;

impl Editor<'_> {
    /// With `None`, all that was decided about the parsed text goes too.
    pub fn set_parse(&mut self, parse: Option<Parse>) {
        let parsed = Start::Parsed.whole();
        self.review.dropped.remove(&parsed);
        let old = std::mem::replace(&mut self.review.parse, parse);
        let both = old.as_ref().zip(self.review.parse.as_ref());
        if !both.is_some_and(|(old, new)| old.has_same_fields(new)) {
            self.review.forget_seen(|path| parsed.covers(path));
        }
        if self.review.parse.is_some() {
            return;
        }
        if let Some(old) = old {
            self.keep_source_for_parsed(&old.source);
        }
        self.reorder(|rules| rules.retain(|rule| !parsed.covers(&rule.source)));
        self.review.rejected.retain(|path| !parsed.covers(path));
        self.review
            .pages
            .take_if(|paging| paging.paths().any(|path| parsed.covers(path)));
        self.reopen_output(&parsed);
        if matches!(&self.review.on_error, OnError::FailWith(path) if parsed.covers(path)) {
            self.review.on_error = OnError::default();
        }
    }

    /// Turning the hint down is recorded as dropping `parsed`.
    pub fn decline_parse(&mut self) {
        self.set_parse(None);
        self.review.dropped.insert(Start::Parsed.whole());
    }
}
