//! What an expression does to a list, as far as its text shows.

use jaq_core::load::parse::{BinaryOp, Term};
use jaq_core::path::Part;

/// Later variants do more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ListEffect {
    /// It keeps some of the items, and judges each by itself.
    Filters,
    /// It keeps the items as they are, but must see all of them, as sorting does.
    Reorders,
    /// It gives anything else, so the source's schema says nothing of its value.
    Computes,
}

impl ListEffect {
    pub(super) fn of(term: &Term<&str>) -> Self {
        match term {
            Term::BinOp(first, BinaryOp::Pipe(None), next) => Self::of(first).max(Self::of(next)),
            Term::Call("map", inner) if matches!(inner[..], [Term::Call("select", _)]) => {
                Self::Filters
            }
            Term::Call("sort" | "sort_by" | "reverse" | "unique" | "unique_by", _) => {
                Self::Reorders
            }
            _ => Self::Computes,
        }
    }
}

/// Whether it only goes down to a list, and makes of each item what it would without the others.
pub(super) fn is_item_by_item(term: &Term<&str>) -> bool {
    match term {
        Term::BinOp(first, BinaryOp::Pipe(None), next) => {
            is_item_by_item(first) && is_item_by_item(next)
        }
        Term::Id | Term::Call("map" | "flatten", _) => true,
        Term::Path(start, path) => {
            let is_member = |(part, _): &(Part<_>, _)| matches!(part, Part::Index(Term::Str(..)));
            matches!(**start, Term::Id) && path.0.iter().all(is_member)
        }
        Term::Arr(Some(inner)) => gives_each_item(inner),
        _ => false,
    }
}

/// Whether it starts as `.[]` or `.rows[]` does.
fn gives_each_item(term: &Term<&str>) -> bool {
    match term {
        Term::BinOp(first, BinaryOp::Pipe(None), _) => gives_each_item(first),
        Term::Path(start, path) => {
            let is_every_item = |(part, _): &(Part<_>, _)| matches!(part, Part::Range(None, None));
            matches!(**start, Term::Id) && path.0.iter().any(is_every_item)
        }
        _ => false,
    }
}

/// Whether it gives the value with all its fields, some of them under other names. Following a
/// renamed field writes such an expression.
pub(super) fn only_renames(term: &Term<&str>) -> bool {
    match term {
        Term::BinOp(first, BinaryOp::Pipe(None), next) => {
            (ListEffect::of(first) < ListEffect::Computes || only_renames(first))
                && only_renames(next)
        }
        Term::BinOp(_, BinaryOp::Update, inner) => only_renames(inner),
        Term::Call("map", inner) => inner.iter().all(only_renames),
        Term::Call("with_entries", inner) => matches!(inner[..], [Term::IfThenElse(_, None)]),
        _ => false,
    }
}
