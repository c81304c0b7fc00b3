//! Makes jaq give what jq gives. `library.jq` defines anew each function in which the two differ, with
//! the help of a few that are written here. An operator cannot be defined anew, so it is rewritten.

use std::cell::Cell;

use jaq_core::data::JustLut;
use jaq_core::load;
use jaq_core::load::parse::{BinaryOp, Def, Term};
use jaq_core::native::{self, Fun, bome};
use jaq_core::ops::Math;
use jaq_json::{Error, Num, Val};

use super::patterns;
use super::terms::{each_term, interpolated};
use super::values::{from_jaq, from_json_text, text_of};

thread_local! {
    static LAST_RAISED: Cell<Option<Val>> = const { Cell::new(None) };
}

/// Whether the expression itself gave this to `error`. jaq's own errors look just the same.
pub fn was_raised(words: &Val) -> bool {
    LAST_RAISED.take().is_some_and(|raised| raised == *words)
}

pub fn definitions<'a>() -> impl Iterator<Item = Def<&'a str>> {
    let own = load::parse(include_str!("library.jq"), |parser| parser.defs());
    let of_jaq = jaq_core::defs()
        .chain(jaq_std::defs())
        .chain(jaq_json::defs());
    let all: Vec<Def<&'a str>> = of_jaq.chain(own.into_iter().flatten()).collect();
    all.into_iter()
}

pub fn functions() -> impl Iterator<Item = Fun<JustLut<Val>>> {
    let own: [Fun<JustLut<Val>>; 5] = [
        native::run(("fromjson", native::v(0), |(_, text)| {
            bome(from_json_text(&text))
        })),
        native::run(("tojson", native::v(0), |(_, value)| {
            bome(to_json_text(&value))
        })),
        native::run(("_number_in", native::v(0), |(_, text)| {
            bome(number_in(&text))
        })),
        native::run(("_note_raised", native::v(0), |(_, words)| {
            LAST_RAISED.set(Some(words));
            bome(Ok(Val::Null))
        })),
        native::run(("_pieces", native::v(2), |(mut context, text)| {
            let (flags, pattern) = (context.pop_var(), context.pop_var());
            bome(patterns::pieces(&text, &pattern, &flags))
        })),
    ];
    let of_json = jaq_json::funs().filter(|(name, ..)| !["fromjson", "tojson"].contains(name));
    jaq_core::funs()
        .chain(jaq_std::funs())
        .chain(of_json)
        .chain(own)
}

fn to_json_text(value: &Val) -> Result<Val, Error> {
    let json = from_jaq(value).map_err(|fault| Error::str(format_args!("tojson {fault}")))?;
    Ok(json.to_string().into())
}

fn number_in(text: &Val) -> Result<Val, Error> {
    let text = text_of(text).unwrap_or_default();
    let whole = text.parse::<i128>().ok().map(Num::from_integral);
    let number = whole.or_else(|| text.parse().ok().map(Num::Float));
    number
        .map(Val::Num)
        .ok_or_else(|| Error::str("the value is not a number"))
}

/// Sends operands through the functions of `library.jq` that check or convert them.
pub fn mend_operators(term: &mut Term<&str>) {
    each_term(term, &mut |term| match term {
        Term::BinOp(left, BinaryOp::Math(Math::Rem), right) => {
            pipe_into("_whole", left);
            pipe_into("_whole", right);
            pipe_into("_divisor", right);
        }
        Term::BinOp(_, BinaryOp::Math(Math::Div), right) => {
            pipe_into("_divisor", right);
            // jaq takes no `2.0` for an index.
            pipe_into("_tidy", term);
        }
        Term::BinOp(_, BinaryOp::UpdateMath(Math::Div | Math::Rem), right) => {
            pipe_into("_divisor", right)
        }
        // jq takes the first value that an update gives.
        Term::BinOp(_, BinaryOp::Update, right) => wrap_in("first", right),
        Term::Fold(kind, _, _, arguments) => {
            let function = if *kind == "reduce" {
                "_last_or_null"
            } else {
                "_only"
            };
            if let [_start, update, ..] = &mut arguments[..] {
                wrap_in(function, update);
            }
        }
        Term::Str(None, parts) => {
            interpolated(parts).for_each(|inner| pipe_into("tostring", inner))
        }
        _ => {}
    });
}

fn pipe_into<'a>(function: &'a str, term: &mut Term<&'a str>) {
    let (first, next) = (std::mem::take(term), Term::Call(function, Vec::new()));
    *term = Term::BinOp(Box::new(first), BinaryOp::Pipe(None), Box::new(next));
}

fn wrap_in<'a>(function: &'a str, term: &mut Term<&'a str>) {
    *term = Term::Call(function, vec![std::mem::take(term)]);
}
