//! One capability of the catalog, with its review.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::Progress;
use super::results::SharedCalls;
use super::treatment::ListedSizes;
use super::versions::{as_saving_writes_it, rebased};
use crate::building::fields_of;
use crate::capability::{ArtifactVersion, Paging, Parse, Workspace};
use crate::edit::{Decision, Editor};
use crate::hints::{Confidence, ToolAnalysis};
use crate::judge::{Blocked, Judge};
use crate::review::{Arm, Concern, Review, Rule, ToolClaims, WrapperKind};
use crate::samples::{Sample, note_computed_types, observe_successes, view_among};
use crate::schema::{FieldPath, Fields, Start};
use crate::source::bundled_calls;
use crate::store::{Paired, Saved, Tracking, Unclaimed, WorkToKeep};
use crate::teach::Surprise;
use crate::wrapper::{can_be_served, judge, live_arms};

/// A workspace as it was last seen on wf.
#[derive(Clone)]
pub struct KnownWorkspace {
    pub workspace: Workspace,
    /// This review wrote its draft, so replacing the draft loses nobody's edits.
    pub is_ours: bool,
}

impl KnownWorkspace {
    pub fn ours(workspace: Workspace) -> Self {
        Self {
            workspace,
            is_ours: true,
        }
    }

    pub fn theirs(workspace: Workspace) -> Self {
        Self {
            workspace,
            is_ours: false,
        }
    }
}

pub struct CatalogEntry {
    /// As the schemas declare it.
    pub declared: ToolAnalysis,
    /// With the fields that samples showed.
    pub analysis: ToolAnalysis,

    /// Where it runs before anything is decided.
    default_kind: WrapperKind,
    pub review: Review,
    /// The decisions made on it since the program started, which can be offered to others.
    pub made: Vec<Decision>,
    pub tracking: Tracking,
    /// The last write to the store failed.
    pub is_unkept: bool,
    pub is_open_elsewhere: bool,
    pub saved: Option<Saved>,
    pub unclaimed: Option<Unclaimed>,
    /// The real samples, the newest first.
    pub samples: Vec<Sample>,
    pub shared_calls: SharedCalls,
    /// The fields of the review's new inputs, if it has any.
    pub new_fields: Option<Fields>,
    /// For the tool, as typed into the form.
    pub arguments: Map<String, Value>,
    /// The same for the new inputs, which must never reach the tool by themselves.
    pub new_values: Map<String, Value>,
    pub workspace: Option<KnownWorkspace>,
    /// The version that it was published as since the program started.
    pub published: Option<ArtifactVersion>,
    pub progress: Progress,
    /// What keeps it from being saved. Empty if nothing does.
    pub blocked: Blocked,
    /// These keep it from being saved too.
    pub surprises: Vec<Surprise>,
    pub listed_sizes: ListedSizes,
}

/// `read_query › open_orders`, or the tool's name alone for a wrapper that has no other.
pub fn wrapper_label<'a>(tool_name: &'a str, review: &Review) -> Cow<'a, str> {
    match review.name.as_deref().filter(|name| *name != tool_name) {
        Some(name) => format!("{tool_name} › {name}").into(),
        None => tool_name.into(),
    }
}

impl CatalogEntry {
    /// `usual_kind` is where the person has new reviews run.
    pub fn new(paired: Paired, usual_kind: WrapperKind) -> Self {
        let Paired {
            analysis,
            mut tracking,
            mut saved,
            unclaimed,
        } = paired;
        tracking.review = rebased(&tracking.review, &analysis);
        if let Some(saved) = &mut saved {
            let is_untouched = tracking.review == rebased(&saved.review, &analysis);
            saved.review = as_saving_writes_it(&saved.review, &analysis);
            if is_untouched {
                tracking.review = saved.review.clone();
            }
            tracking.review.inherit_tool_claims(&saved.review);
        }
        let workspace = analysis.capability.workspace.as_deref().cloned();
        let default_kind = if can_be_served(&analysis) {
            usual_kind
        } else {
            WrapperKind::OnWf
        };
        if tracking.is_new() {
            tracking.review.kind = default_kind;
        }
        let mut entry = Self {
            default_kind,
            declared: analysis.clone(),
            analysis,
            review: tracking.review.clone(),
            samples: tracking.samples.clone(),
            made: Vec::new(),
            tracking,
            is_unkept: false,
            is_open_elsewhere: false,
            saved,
            unclaimed,
            shared_calls: SharedCalls::default(),
            new_fields: None,
            new_values: Map::new(),
            arguments: Map::new(),
            workspace: workspace.map(KnownWorkspace::theirs),
            published: None,
            progress: Progress::New,
            blocked: Blocked::default(),
            surprises: Vec::new(),
            listed_sizes: ListedSizes::default(),
        };
        if !entry.has_two_versions() {
            entry.load_changed_file();
        }
        entry.add_samples(&bundled_calls(&entry.tracking.tool), "result");
        entry.refresh();
        entry
    }

    /// Goes on from another review of the same tool, with the samples and arguments of both.
    pub fn start_from(&mut self, other: Self) {
        let old = std::mem::replace(self, other);
        self.declared = old.declared;
        self.shared_calls = old.shared_calls;
        self.arguments = old.arguments;
        self.put_first(old.samples);
    }

    /// Its tool's name, and its own if it has one.
    pub fn label(&self) -> Cow<'_, str> {
        wrapper_label(&self.analysis.capability.name, &self.review)
    }

    /// The name that tells it from the other wrappers of its server.
    pub fn wrapper_name(&self) -> &str {
        let name = self.review.name.as_deref();
        name.unwrap_or(&self.analysis.capability.name)
    }

    pub fn judge(&self) -> Judge<'_> {
        Judge::new(&self.review, &self.analysis)
    }

    pub fn editor(&mut self) -> Editor<'_> {
        Editor::new(&mut self.review, &self.analysis)
    }

    pub fn tool_claims(&self) -> ToolClaims {
        self.review.tool_claims(&self.analysis.capability)
    }

    /// Takes what another wrapper knows of the tool that both wrap. Its decisions are taken only if it
    /// builds an argument, since the next such wrapper differs in little but its template.
    pub fn learn_from(&mut self, other: &Self) {
        let source_id = other.review.source_id.clone();
        self.review
            .set_source_id(&self.analysis.capability, source_id);
        self.arguments.clone_from(&other.arguments);
        if other.review.templates().next().is_some() {
            self.editor().start_like(&other.review);
            self.shared_calls = other.shared_calls.clone();
            return self.refresh();
        }
        let unnamed = |sample| Sample {
            expected: None,
            ..sample
        };
        self.samples = other.samples.iter().cloned().map(unnamed).collect();
        self.refresh();
    }

    /// Whether wf's limits, steps and source id mean anything to this person.
    pub fn is_wf_in_play(&self) -> bool {
        self.review.kind.is_on_wf()
            || self.default_kind.is_on_wf()
            || self.review.source_id.is_some()
    }

    pub fn default_kind(&self) -> WrapperKind {
        self.default_kind
    }

    pub fn work(&self) -> WorkToKeep<'_> {
        WorkToKeep {
            review: &self.review,
            samples: &self.samples,
            analysis: &self.declared,
        }
    }

    fn is_saved_as(&self, review: &Review) -> bool {
        self.saved
            .as_ref()
            .is_some_and(|saved| saved.review == *review)
    }

    /// A review with nothing decided, but the source id kept.
    pub fn fresh_review(&self) -> Review {
        let mut fresh = Review::new(&self.declared);
        fresh.set_source_id(&self.analysis.capability, self.review.source_id.clone());
        fresh.kind = self.default_kind;
        fresh
    }

    /// The rule on a field, or the one that confirming it would give.
    pub fn rule_for(&self, path: &FieldPath) -> Rule {
        let mut review = Cow::Borrowed(&self.review);
        if review.rule_on(path).is_none() && self.analysis.candidate(path).is_some() {
            Editor::new(review.to_mut(), &self.analysis).decide(&Decision::Confirm(path.clone()));
        }
        review.rule_on(path).map_or_else(
            || Rule::blank(&self.analysis, path.clone()),
            |index| review.rules[index].clone(),
        )
    }

    /// How the review parses, or else how it is proposed to.
    pub fn parse_in_view(&self) -> Option<Parse> {
        let proposed = self.analysis.parse_hint.as_ref();
        self.review
            .parse
            .clone()
            .or(proposed.map(|hint| hint.value.clone()))
    }

    /// How the review fetches pages, or else how the hint would.
    pub fn paging_in_view(&self) -> Option<Paging> {
        self.review
            .pages
            .clone()
            .or_else(|| self.analysis.paging_hints().into_iter().next())
    }

    /// The arms worth showing: every case, and the others if a result can take them or they have an outcome.
    pub fn arms(&self, rule: &Rule) -> Vec<Arm> {
        let mut live = live_arms(rule, &self.analysis, self.review.kind);
        live.retain(|arm| !matches!(arm, Arm::Case(_)));
        rule.arms()
            .filter(|arm| {
                matches!(arm, Arm::Case(_)) || live.contains(arm) || rule.outcome(*arm).is_some()
            })
            .collect()
    }

    pub fn decide(&mut self, decision: &Decision) {
        self.editor().decide(decision);
        if let Decision::Parse(_) = decision {
            // What the samples parse to says what the data should be called.
            self.refresh();
            self.editor().keep_parsed_for_its_source();
        }
    }

    /// Notes a decision for sharing, in place of earlier answers to the same question.
    pub fn remember(&mut self, decision: Decision) {
        let (concern, items) = (decision.concern(), decision.path().items());
        // A decision about a list says what is kept of its items too.
        let is_outdated = |made: &Decision| {
            made.concern() == concern || decision.is_about_outputs() && items.covers(made.path())
        };
        // A count stands beside its list, and outdates nothing.
        if !matches!(&decision, Decision::Keep(output) if output.is_computed()) {
            self.made.retain(|made| !is_outdated(made));
        }
        self.made.push(decision);
    }

    /// Takes back the parse, and with it all that was decided about the parsed text.
    pub fn reopen_parse(&mut self) {
        self.editor().set_parse(None);
        self.made.retain(|made| {
            made.concern() != Concern::Parse && made.path().start() != Start::Parsed
        });
    }

    pub fn reopen_route(&mut self, path: &FieldPath) {
        self.editor().reopen_route(path);
        self.made
            .retain(|made| made.concern() != Concern::Rule(path.clone()));
    }

    /// Takes back the decisions on this output and on all that is inside it.
    pub fn reopen_output(&mut self, path: &FieldPath) {
        let is_content = self.analysis.is_raw_content(path);
        if is_content {
            self.editor().reopen_content();
        } else {
            self.editor().reopen_output(path);
        }
        let is_taken_back =
            |field: &FieldPath| path.covers(field) || is_content && field.start() != Start::Output;
        self.made
            .retain(|made| !made.is_about_outputs() || !is_taken_back(made.path()));
    }

    /// The badge says how far the hints can be trusted. Once a person has answered them, it says nothing.
    pub fn confidence_in_hints(&self) -> Option<Confidence> {
        let is_reviewed = match self.progress {
            Progress::Ready => self.review != self.fresh_review(),
            progress => progress == Progress::Saved,
        };
        (!is_reviewed).then(|| self.analysis.confidence())
    }

    /// How many questions and changes wait for the person.
    pub fn open(&self) -> usize {
        self.blocked.decisions() + self.surprises.len()
    }

    /// Works out again what follows from the review and the samples.
    pub fn refresh(&mut self) {
        self.listed_sizes.served.take();
        self.new_fields = fields_of(&self.review.new_inputs);
        let (own, others) = (self.real_results(), self.shared_calls.other_results());
        self.analysis = view_among(&self.review, &self.declared, &own, &others);
        self.analysis.has_fresh_samples = self.has_unsaved_results();
        let results = Vec::from_iter(self.samples.iter().map(|sample| &*sample.result));
        note_computed_types(&mut self.review, &self.analysis, &results);
        // A review that is as it was saved must do here what it does in `serve`.
        let is_untouched = self.is_saved_as(&self.review)
            && !self.analysis.has_fresh_samples
            && self.are_samples_saved();
        if !is_untouched {
            observe_successes(&self.review, &mut self.analysis, &self.samples);
        }
        self.surprises = self.find_surprises();
        let standing = judge(&self.review, &self.analysis);
        let has_its_patch = self.saved.as_ref().is_some_and(|saved| saved.has_its_patch);
        self.progress = match &standing {
            _ if !self.surprises.is_empty() => Progress::Drifted,
            Ok(ready)
                if has_its_patch
                    && self.is_saved_as(ready.review())
                    && self.are_samples_saved() =>
            {
                Progress::Saved
            }
            Ok(_) => Progress::Ready,
            Err(blocked) => self.progress_while(blocked),
        };
        self.blocked = standing.err().unwrap_or_default();
    }

    fn progress_while(&self, blocked: &Blocked) -> Progress {
        // A saved review without new decisions or samples is blocked only if the capability has changed.
        let is_untouched = self.is_saved_as(&self.review) && !self.has_unsaved_results();
        if !blocked.drift.is_empty() || is_untouched {
            Progress::Drifted
        } else if self.saved.is_none()
            && (self.review == self.fresh_review() || self.review.only_gives_values())
        {
            Progress::New
        } else {
            Progress::Underway
        }
    }
}
