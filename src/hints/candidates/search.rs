//! Walks the output's objects, breadth first, and has each field judged.

use std::borrow::Cow;
use std::collections::VecDeque;

use fnv::FnvHashMap;

use super::words::{ENVELOPES, ERROR_NAMES, LESSER_ERROR_NAMES, REPORT_ENDINGS};
use super::{Candidate, FieldInContext, Meaning, Nesting, Role, Strength};
use crate::hints::{ToolAnalysis, codes, flags, statuses};
use crate::schema::{Field, FieldPath, ObjectId, Start, Types};
use crate::text::snake_case;

/// Bounds that keep the search short where references multiply. Any field can still be given a rule.
const MAX_DEPTH: usize = 8;
const MAX_VISITS_TO_ONE_SCHEMA: usize = 8;
/// An object with an `id` and at least this many members is a record, such as a user or a file.
const MIN_RECORD_MEMBERS: usize = 7;

/// The candidates, sorted by path.
pub fn find(analysis: &ToolAnalysis) -> Vec<Candidate> {
    let mut found = find_from(analysis, Start::Output);
    found.extend(find_from(analysis, Start::Parsed));
    found
}

fn find_from(analysis: &ToolAnalysis, start: Start) -> Vec<Candidate> {
    let Some(fields) = analysis.fields(start) else {
        return Vec::new();
    };
    let root = ObjectToSearch {
        path: start.whole(),
        field: fields.root(),
        ancestors: Vec::new(),
        is_envelope: true,
        is_in_error: false,
    };
    let mut search = CandidateSearch {
        analysis,
        queue: VecDeque::from([root]),
        visits: FnvHashMap::default(),
        found: Vec::new(),
    };
    while let Some(object) = search.queue.pop_front() {
        search.search_object(&object);
    }
    search.found.sort_by(|a, b| a.source.cmp(&b.source));
    search.found
}

struct CandidateSearch<'a> {
    analysis: &'a ToolAnalysis,
    queue: VecDeque<ObjectToSearch<'a>>,
    visits: FnvHashMap<Option<ObjectId>, usize>,
    found: Vec<Candidate>,
}

struct ObjectToSearch<'a> {
    path: FieldPath,
    field: Field<'a>,
    /// The objects around it. Meeting one of them again means that the schema is recursive.
    ancestors: Vec<Option<ObjectId>>,
    /// It is the result, or only envelopes lie on the way to it.
    is_envelope: bool,
    /// It is an error field or lies inside one.
    is_in_error: bool,
}

struct NamedField<'a> {
    name: &'a str,
    snake_name: Cow<'a, str>,
    field: Field<'a>,
}

impl NamedField<'_> {
    fn is_called(&self, names: &[&str]) -> bool {
        names.contains(&self.snake_name.as_ref())
    }

    fn is_named_as_envelope(&self) -> bool {
        let last_word = self.snake_name.rsplit('_').next().unwrap_or_default();
        self.is_called(ENVELOPES) || REPORT_ENDINGS.contains(&last_word)
    }
}

impl<'a> CandidateSearch<'a> {
    fn search_object(&mut self, object: &ObjectToSearch<'a>) {
        let members = named_members(object.field);
        let has_member = |names| members.iter().any(|member| member.is_called(names));
        let is_record = members.len() >= MIN_RECORD_MEMBERS && has_member(&["id"]);
        let error_names = if has_member(ERROR_NAMES) {
            ERROR_NAMES
        } else {
            LESSER_ERROR_NAMES
        };
        let place = if !object.is_envelope {
            Nesting::Detail
        } else if is_record {
            Nesting::ReturnedRecord
        } else {
            Nesting::Result
        };
        for member in &members {
            let context = FieldInContext {
                analysis: self.analysis,
                parent_path: &object.path,
                parent: object.field,
                field: member.field,
                name: member.name,
                snake_name: &member.snake_name,
                place,
                has_error_name: member.is_called(error_names),
                is_in_error: object.is_in_error,
            };
            self.found.extend(judge(&context));
            self.enqueue(object, member);
        }
    }

    /// Queues the member to be searched in its turn, if it is an object within the bounds.
    fn enqueue(&mut self, parent: &ObjectToSearch<'a>, member: &NamedField<'a>) {
        if member.field.member_count() == 0 || parent.path.depth() + 1 >= MAX_DEPTH {
            return;
        }
        let mut ancestors = parent.ancestors.clone();
        ancestors.push(parent.field.object_id());
        let id = member.field.object_id();
        if ancestors.contains(&id) || !self.admit_visit(id) {
            return;
        }
        self.queue.push_back(ObjectToSearch {
            path: parent.path.child(member.name),
            field: member.field,
            ancestors,
            is_envelope: parent.is_envelope && member.is_named_as_envelope(),
            is_in_error: parent.is_in_error || member.is_called(ERROR_NAMES),
        });
    }

    /// Counts a visit, and says whether it is within the bound.
    fn admit_visit(&mut self, id: Option<ObjectId>) -> bool {
        let visits = self.visits.entry(id).or_insert(0);
        *visits += 1;
        *visits <= MAX_VISITS_TO_ONE_SCHEMA
    }
}

fn named_members(object: Field<'_>) -> Vec<NamedField<'_>> {
    let mut members = Vec::with_capacity(object.member_count());
    for (name, field) in object.members() {
        let snake_name = snake_case(name);
        members.push(NamedField {
            name,
            snake_name,
            field,
        });
    }
    members
}

fn judge(context: &FieldInContext) -> Option<Candidate> {
    flags::judge(context)
        .or_else(|| statuses::judge(context))
        .or_else(|| judge_error_field(context))
        .or_else(|| codes::judge(context))
}

fn judge_error_field(context: &FieldInContext) -> Option<Candidate> {
    let can_be_set = context.field.types().without_null() != Types::NONE;
    // An error inside an error is a detail of it, and no further thing to route on.
    if context.is_in_error || !can_be_set || !context.has_error_name {
        return None;
    }
    let strength = if ERROR_NAMES.contains(&context.snake_name) {
        Strength::Strong
    } else {
        Strength::Weak
    };
    let evidence = "field whose name says that it carries an error when set";
    Some(context.candidate(Meaning::Error, Role::Error, strength, evidence))
}
