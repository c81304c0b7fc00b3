//! What an expression does to a list, as far as its text shows.

use jaq_core::load::parse::{BinaryOp, Term};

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
