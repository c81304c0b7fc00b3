//! In jq, `%` binds as tightly as `*` and `/`. jaq's parser binds it tighter, and would read
//! `.s / 60 % 60` as `.s / (60 % 60)`. So it is given `a * MARK * b` for `a % b`, and that is undone in what it makes.

use jaq_core::load::lex::{StrPart, Tok, Token};
use jaq_core::load::parse::{BinaryOp, Term};
use jaq_core::ops::Math;

use super::terms::each_term;

/// No expression can spell this name.
const MARK: &str = "remainder of";

pub fn as_products<'a>(tokens: Vec<Token<&'a str>>) -> Vec<Token<&'a str>> {
    let times = || Token("*", Tok::Sym);
    let rewrite = |token: Token<&'a str>| match token {
        Token("%", Tok::Sym) => vec![times(), Token(MARK, Tok::Word), times()],
        Token(text, Tok::Block(inner)) => vec![Token(text, Tok::Block(as_products(inner)))],
        Token(text, Tok::Str(parts)) => vec![Token(
            text,
            Tok::Str(parts.into_iter().flat_map(in_string).collect()),
        )],
        other => vec![other],
    };
    tokens.into_iter().flat_map(rewrite).collect()
}

fn in_string<'a>(
    part: StrPart<&'a str, Token<&'a str>>,
) -> Option<StrPart<&'a str, Token<&'a str>>> {
    match part {
        StrPart::Term(block) => as_products(vec![block]).pop().map(StrPart::Term),
        other => Some(other),
    }
}

pub fn restore(term: &mut Term<&str>) {
    each_term(term, &mut |term| {
        if let Term::BinOp(left, operator @ BinaryOp::Math(Math::Mul), _) = term
            && let Term::BinOp(dividend, _, mark) = &mut **left
            && matches!(**mark, Term::Call(MARK, _))
        {
            *left = std::mem::take(dividend);
            *operator = BinaryOp::Math(Math::Rem);
        }
    });
}
