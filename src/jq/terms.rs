//! Walks the parts of an expression.

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Pattern, Term};
use jaq_core::path::Part;

/// Calls `visit` on each term, after those inside it. It may change the term.
pub fn each_term<'a>(term: &mut Term<&'a str>, visit: &mut impl FnMut(&mut Term<&'a str>)) {
    for inner in inner_terms(term) {
        each_term(inner, visit);
    }
    visit(term);
}

fn inner_terms<'t, 'a>(term: &'t mut Term<&'a str>) -> Vec<&'t mut Term<&'a str>> {
    match term {
        Term::Id | Term::Recurse | Term::Num(_) | Term::Break(_) | Term::Var(_) => Vec::new(),
        Term::Str(_, parts) => interpolated(parts).collect(),
        Term::Arr(inner) => inner.as_deref_mut().into_iter().collect(),
        Term::Obj(members) => members
            .iter_mut()
            .flat_map(|(key, value)| [key].into_iter().chain(value))
            .collect(),
        Term::Neg(inner) | Term::Label(_, inner) => vec![inner],
        Term::Def(definitions, rest) => definitions
            .iter_mut()
            .map(|definition| &mut definition.body)
            .chain([&mut **rest])
            .collect(),
        Term::BinOp(left, BinaryOp::Pipe(Some(pattern)), right) => [&mut **left, right]
            .into_iter()
            .chain(keys_in(pattern))
            .collect(),
        Term::BinOp(left, _, right) => vec![left, right],
        Term::Fold(_, values, pattern, arguments) => [&mut **values]
            .into_iter()
            .chain(keys_in(pattern))
            .chain(arguments)
            .collect(),
        Term::TryCatch(tried, caught) => [&mut **tried]
            .into_iter()
            .chain(caught.as_deref_mut())
            .collect(),
        Term::IfThenElse(branches, otherwise) => {
            let branches = branches
                .iter_mut()
                .flat_map(|(condition, then)| [condition, then]);
            branches.chain(otherwise.as_deref_mut()).collect()
        }
        Term::Call(_, arguments) => arguments.iter_mut().collect(),
        Term::Path(start, path) => {
            let indexes = path.0.iter_mut().flat_map(|(part, _)| match part {
                Part::Index(index) => [Some(index), None],
                Part::Range(from, to) => [from.as_mut(), to.as_mut()],
            });
            [&mut **start]
                .into_iter()
                .chain(indexes.flatten())
                .collect()
        }
    }
}

/// The terms inside a string, as in `"a\(.b)"`.
pub fn interpolated<'t, 'a>(
    parts: &'t mut [StrPart<&'a str, Term<&'a str>>],
) -> impl Iterator<Item = &'t mut Term<&'a str>> {
    parts.iter_mut().filter_map(|part| match part {
        StrPart::Term(inner) => Some(inner),
        _ => None,
    })
}

/// The keys of a pattern can be computed, as in `. as {(f): $x}`.
fn keys_in<'t, 'a>(pattern: &'t mut Pattern<&'a str>) -> Vec<&'t mut Term<&'a str>> {
    match pattern {
        Pattern::Var(_) => Vec::new(),
        Pattern::Arr(items) => items.iter_mut().flat_map(keys_in).collect(),
        Pattern::Obj(members) => members
            .iter_mut()
            .flat_map(|(key, inner)| [key].into_iter().chain(keys_in(inner)))
            .collect(),
    }
}
