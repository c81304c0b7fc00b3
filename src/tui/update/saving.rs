//! Saving and copying, both behind the gate.

use std::path::PathBuf;

use crate::json::file_text;
use crate::problem::Result;
use crate::review::Blocked;
use crate::store::{Bundle, Held, Slot};
use crate::text::{count, some_of};
use crate::tui::event::{Effect, Saving};
use crate::tui::keys::Action;
use crate::tui::state::{App, Ask, Pane, State, Then, Tone};
use crate::wf::Export;

impl App {
    /// The open review's export, or else the cursor on what is in the way.
    pub(super) fn gate(&mut self) -> Option<Export> {
        let (_, entry) = self.open()?;
        let open = entry.open;
        match crate::wrapper::export(&entry.review, &entry.subject) {
            Ok(export) => return Some(export),
            Err(Blocked::Invalid(problem)) => self.complain(problem),
            Err(_) => {
                self.show(Pane::Decisions);
                self.go_to_first_open();
                self.say(
                    Tone::Warning,
                    format_args!(
                        "Locked: {} still open. The cursor is on the first.",
                        count(open, "decision")
                    ),
                );
            }
        }
        None
    }

    /// As `gate`, but first asks about edits that the patch would replace in the source's draft.
    fn gate_and_ask(&mut self, agreed: bool, then: Then) -> Option<Export> {
        let export = self.gate()?;
        let replaced = export.replaced_edits();
        if agreed || replaced.is_empty() {
            return Some(export);
        }
        let intro = (
            Tone::Warning,
            "The workspace's draft has been edited. This patch replaces:".to_owned(),
        );
        self.question(
            "Replace those edits?",
            [intro]
                .into_iter()
                .chain(
                    replaced
                        .into_iter()
                        .map(|part| (Tone::Plain, format!("  {part}"))),
                )
                .collect(),
            then,
        );
        None
    }

    pub(super) fn ask_for_source_id(&mut self, why: &str, then: Option<Then>) {
        let current = self
            .open()
            .and_then(|(_, entry)| entry.review.source_id.clone())
            .unwrap_or_else(|| self.options.source_id.clone());
        self.prompt(
            Ask::SourceId(then.map(Box::new)),
            "Source id",
            format!("{why}, as in demo.personal."),
            current,
        );
    }

    pub(super) fn save(&mut self, agreed: bool) {
        let Some(export) = self.gate_and_ask(agreed, Then::Save { agreed: true }) else {
            return;
        };
        if let Some(why) = export
            .no_scaffold()
            .filter(|_| export.lowered().wf_name.is_none())
        {
            return self.ask_for_source_id(
                &format!("{why}. A whole draft needs this server's id in wf"),
                Some(Then::Save { agreed }),
            );
        }
        match self
            .work
            .as_ref()
            .map(|work| self.saving(work.index, &export))
        {
            Some(Ok(saving)) => self.effects.push(Effect::Save {
                savings: vec![saving],
                replace: false,
            }),
            Some(Err(problem)) => self.complain(problem),
            None => {}
        }
    }

    fn saving(&self, index: usize, export: &Export) -> Result<Saving> {
        let stem = self.catalog.entry(index).map_or("", |entry| &entry.stem);
        Ok(Saving {
            index,
            bundle: Bundle::new(export, &self.options.out_dir, stem)?,
            review: export.review().clone(),
        })
    }

    pub(super) fn copy(&mut self, agreed: bool) {
        if let Some(export) = self.gate_and_ask(agreed, Then::Copy { agreed: true }) {
            self.say(
                Tone::Good,
                "Sent the patch to the terminal's clipboard (OSC 52).",
            );
            self.effects.push(Effect::Copy(file_text(&export.patch())));
        }
    }

    pub(super) fn save_all(&mut self) {
        let (mut savings, mut locked) = (Vec::new(), Vec::new());
        for (index, listing) in self
            .catalog
            .listings
            .iter()
            .enumerate()
            .filter(|(_, listing)| listing.state() != State::Saved)
        {
            let saving = listing
                .entry()
                .ok_or("not fetched".to_owned())
                .and_then(
                    |entry| match crate::wrapper::export(&entry.review, &entry.subject) {
                        Err(Blocked::Invalid(problem)) => Err(problem.to_string()),
                        Err(_) => Err(format!("{} open", entry.open)),
                        Ok(export) if !export.replaced_edits().is_empty() => {
                            Err("would replace edits; save it by itself".to_owned())
                        }
                        Ok(export) => self
                            .saving(index, &export)
                            .map_err(|_| "needs a source id; save it by itself".to_owned()),
                    },
                );
            match saving {
                Ok(saving) => savings.push(saving),
                Err(why) => locked.push((Tone::Plain, format!("  {}: {why}", listing.name()))),
            }
        }
        let names = some_of(
            savings
                .iter()
                .map(|saving| self.catalog.listings[saving.index].name()),
            12,
        );
        let mut text = vec![(
            Tone::Good,
            format!(
                "Ready: {}",
                if savings.is_empty() { "none" } else { &names }
            ),
        )];
        if !locked.is_empty() {
            text.push((
                Tone::Warning,
                format!("Locked, and not saved ({}):", locked.len()),
            ));
            text.append(&mut locked);
        }
        match savings.len() {
            0 => self.page("Nothing new to save", text),
            ready => self.question(
                &format!("Save {}?", count(ready, "wrapper")),
                text,
                Then::Write {
                    savings,
                    replace: false,
                },
            ),
        }
    }

    pub(super) fn ask_to_replace(&mut self, files: &[PathBuf], savings: Vec<Saving>) {
        let intro = (
            Tone::Warning,
            "These files exist, with other content:".to_owned(),
        );
        let text = [intro]
            .into_iter()
            .chain(
                files
                    .iter()
                    .map(|file| (Tone::Plain, format!("  {}", file.display()))),
            )
            .collect();
        self.question(
            &format!("Replace {}?", count(files.len(), "file")),
            text,
            Then::Write {
                savings,
                replace: true,
            },
        );
    }

    pub(super) fn saved(&mut self, results: Vec<(Saving, Result<()>)>) {
        let (mut written, mut failures) = (Vec::new(), Vec::new());
        for (
            Saving {
                index,
                bundle,
                review,
            },
            result,
        ) in results
        {
            if let Err(problem) = result {
                failures.push(problem);
                continue;
            }
            let clear = self.catalog.change(index, |entry| {
                (entry.saved, entry.is_unkept) = (Some(review), false);
                let held = std::mem::replace(
                    &mut entry.held,
                    Held::unshelved(entry.review.clone()).after(entry.saved.as_ref()),
                );
                Effect::Clear(
                    Slot::new(&entry.origin, &entry.subject.capability.name),
                    Box::new(held),
                )
            });
            self.effects.extend(clear);
            let patch = bundle
                .files
                .first()
                .map(|file| file.path.display().to_string())
                .unwrap_or_default();
            self.summary.insert(patch.clone(), bundle.summary());
            written.push((
                index,
                patch
                    + if bundle.obstacle.is_some() {
                        " and the whole draft, since wf cannot scaffold it"
                    } else {
                        ""
                    },
            ));
        }
        if self.work.is_none() {
            self.catalog.list();
        }
        let what = if let [(_, only)] = &written[..] {
            only.clone()
        } else {
            count(written.len(), "wrapper")
        };
        match failures.first() {
            Some(problem) if written.is_empty() && failures.len() == 1 => {
                self.complain(format_args!("Not saved. {problem}"))
            }
            Some(problem) => self.complain(format_args!(
                "Saved {what}, but not {} more. {problem}",
                failures.len()
            )),
            None => self.move_on(
                &what,
                self.work
                    .as_ref()
                    .is_some_and(|work| written.len() == 1 && written[0].0 == work.index),
            ),
        }
    }

    fn move_on(&mut self, what: &str, finished_this_one: bool) {
        let next = self
            .work
            .as_ref()
            .filter(|_| finished_this_one && !self.options.stays)
            .and_then(|work| self.catalog.next_needing_a_person(work.index));
        let quit = format!(
            "{} quits and prints the wf commands.",
            self.keymap.first(Action::Quit)
        );
        match next {
            Some(next) => {
                self.say(
                    Tone::Good,
                    format!(
                        "Saved {what}. Now on to {}.",
                        self.catalog.listings[next].name()
                    ),
                );
                self.open_entry(next);
            }
            None if self.catalog.count(State::Ready) > 0
                && finished_this_one
                && !self.options.stays =>
            {
                self.say(
                    Tone::Good,
                    format_args!("Saved {what}. {}", self.all_decided()),
                )
            }
            None => self.say(Tone::Good, format_args!("Saved {what}. {quit}")),
        }
    }
}
