//! Keeping and dropping inside lists.
//!
//! A decision names a field from the top of the result, as in `tasks[].id`. The review file nests
//! it under `each`, as `item.id`.

use super::Editor;
use crate::review::{Output, as_written, kept_fields, names_of};
use crate::schema::FieldPath;

impl Editor<'_> {
    /// The outputs that one for `path` stands among. Each list on the way is kept for that, and
    /// one that was kept whole starts with none of its items' fields.
    pub(super) fn outputs_beside(&mut self, path: &FieldPath) -> &mut Vec<Output> {
        let Some(inside) = path.in_list() else {
            let kept = self.review.kept(self.analysis);
            return self.review.outputs.insert(kept);
        };
        let mut list = Output {
            extract: None,
            ..Output::proposed(self.analysis, as_written(&inside.list))
        };
        let outer = self.outputs_beside(&inside.list);
        let known = outer.iter().position(|kept| kept.is_version_of(&list));
        let position = known.unwrap_or_else(|| {
            list.take_free_name(&mut names_of(outer));
            outer.push(list);
            outer.len() - 1
        });
        outer[position].extract = None;
        outer[position].each.get_or_insert_default()
    }

    /// Trimming a list is of no use while something around it returns all of it as well.
    pub(super) fn make_room_for(&mut self, output: &Output) {
        let path = &output.source;
        match path.in_list() {
            // To pick a field is to want it in place of the whole item.
            Some(inside) if *output == Output::whole(path.clone()) => {
                self.take_apart_around(&inside.list);
            }
            // To rename or to limit one says nothing against the others.
            Some(_) => self.take_apart_around(path),
            None if output.trims() && !output.is_computed() => self.take_apart_around(path),
            None => {}
        }
    }

    /// Returns the parts of each object and list that holds `path`, where it was returned whole.
    pub(super) fn take_apart_around(&mut self, path: &FieldPath) {
        for holder in path.holders() {
            if !self.returns_whole(&holder) {
                continue;
            }
            let items = holder.items();
            if items.covers(path) {
                // The next round takes the item apart in its turn.
                let whole_item = vec![Output::whole(items.clone())];
                self.replace_outputs(&items, |_| false, whole_item);
            } else {
                self.unwrap_output(&holder);
            }
        }
    }

    fn returns_whole(&self, path: &FieldPath) -> bool {
        let fields = kept_fields(self.review.outputs.as_deref().unwrap_or_default());
        fields
            .iter()
            .any(|kept| kept.path == *path && kept.output.is_kept_whole())
    }

    /// Stops returning a field and all that is inside it.
    pub(super) fn take_back_within(&mut self, path: &FieldPath) {
        let fields = kept_fields(self.review.outputs.as_deref().unwrap_or_default());
        let paths: Vec<FieldPath> = fields.into_iter().map(|kept| kept.path).collect();
        for kept in paths.iter().filter(|kept| path.covers(kept)) {
            self.take_back_output(kept);
        }
    }
}
