//! What a review can get wrong about a tool that hands out a list in pages.

use super::Judge;
use crate::capability::{PageStep, Paging};
use crate::hints::leads_to_next_page;
use crate::problem::{Result, problem};
use crate::review::{Input, Output, kept_fields};
use crate::schema::{Field, FieldPath, JsonType};
use crate::text::nearest_name;

/// How deep inside a kept object a cursor is looked for, as in `meta.page_info.cursor`.
const LEVELS_INSIDE: usize = 2;

impl Judge<'_> {
    pub(super) fn check_pages(&self) -> Result<()> {
        let Some(paging) = &self.review.pages else {
            return Ok(());
        };
        let is_list = self.analysis.types_at(&paging.items).has(JsonType::Array);
        if !is_list || paging.items.is_root() {
            let problem = problem!("{} is not a list", paging.items.source());
            return Err(problem
                .at("pages.items")
                .next("Name the list that each page has."));
        }
        match (paging.by, &paging.cursor) {
            (PageStep::Cursor, None) => Err(problem!("is missing")
                .at("pages.cursor")
                .next("Name the field that has the cursor of the next page.")),
            (PageStep::Page | PageStep::Offset, Some(_)) => {
                Err(problem!("is only for \"by\": \"cursor\"")
                    .at("pages.cursor")
                    .next("Remove it."))
            }
            _ => self
                .check_page_input(paging)
                .map_err(|problem| problem.at("pages.input")),
        }
    }

    fn check_page_input(&self, paging: &Paging) -> Result<()> {
        let (name, inputs) = (&paging.input, self.analysis.inputs.root());
        if self.review.new_inputs.contains_key(name) {
            return Ok(());
        }
        if inputs.member(name).is_none() {
            let nearest = nearest_name(name, inputs.members().map(|(name, _)| name));
            let advice = nearest.map_or("It takes none.".to_owned(), |near| {
                format!("The nearest is {}.", near.name)
            });
            return Err(problem!("the tool has no input {name}").next(advice));
        }
        match self.review.inputs.get(name) {
            Some(Input::Pin(_)) => Err(problem!(
                "{name} is pinned, so it cannot move to the next page"
            )
            .next("Give it a default, or hide it.")),
            Some(Input::Built(_)) => Err(problem!("{name} is built from a template")
                .next("Name the new input that picks the page.")),
            _ => Ok(()),
        }
    }

    /// A list that is cut by a limit, and a returned field that leads to the tool's next page. A
    /// caller who follows that field never sees the items that were cut.
    pub(super) fn skipped_by_paging(&self) -> Option<(FieldPath, FieldPath)> {
        let outputs = self.review.kept(self.analysis);
        let is_cut_list = |output: &&Output| {
            let field = self.analysis.field(&output.source);
            output.limit.is_some()
                && output.extract.is_none()
                && field.is_none_or(|field| field.types().has(JsonType::Array))
        };
        let list = outputs.iter().find(is_cut_list)?;
        let kept = kept_fields(&outputs)
            .into_iter()
            .filter(|kept| !kept.path.is_in_list());
        let mut whole = kept.filter(|kept| !kept.output.is_computed());
        let leading = whole.find_map(|kept| self.next_page_field(kept.path, LEVELS_INSIDE))?;
        Some((list.source.clone(), leading))
    }

    fn next_page_field(&self, path: FieldPath, levels: usize) -> Option<FieldPath> {
        let is_named_by_review = self
            .review
            .pages
            .iter()
            .flat_map(Paging::paths)
            .skip(1)
            .any(|own| *own == path);
        if is_named_by_review || path.last().is_some_and(leads_to_next_page) {
            return Some(path);
        }
        let mut members = self
            .analysis
            .field(&path)
            .into_iter()
            .flat_map(Field::members);
        members.find_map(|(name, _)| self.next_page_field(path.child(name), levels.checked_sub(1)?))
    }
}
