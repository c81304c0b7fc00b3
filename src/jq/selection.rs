//! A filter such as `map(select(.state == "open"))` reads one member of each item. Converting whole
//! items to jaq's values and back would cost several times as much as the filter itself.

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Term};
use jaq_core::path::Part;
use jaq_json::Val;
use jaq_std::ValT;
use serde_json::Value;

use super::values::to_jaq;

/// The key under which a stand-in has its item's position. No member can have it, since it is no string.
const POSITION: Val = Val::Null;

/// A filter that is known to read only these members of each item.
#[derive(Clone)]
pub struct Selection {
    members: Vec<String>,
}

impl Selection {
    pub fn of(term: &Term<&str>) -> Option<Self> {
        match term {
            Term::Call("map", inner) => match &inner[..] {
                [Term::Call("select", tests)] => Some(Self {
                    members: members_read_by(tests.first()?)?,
                }),
                _ => None,
            },
            Term::BinOp(first, BinaryOp::Pipe(None), next) => Some(Self {
                members: [Self::of(first)?.members, Self::of(next)?.members].concat(),
            }),
            _ => None,
        }
    }

    /// A small object for each item, for the filter to run on. None unless all items are objects.
    pub fn stand_ins(&self, list: &Value) -> Option<Val> {
        let with_key = |name: &String| (name.clone(), Val::from(name.clone()));
        let members = Vec::from_iter(self.members.iter().map(with_key));
        let stand_in = |(position, item): (usize, &Value)| {
            let item = Some(item).filter(|item| item.is_object())?;
            let read = members
                .iter()
                .filter_map(|(name, key)| Some((key.clone(), to_jaq(item.get(name)?))));
            Some(Val::obj(
                read.chain([(POSITION, Val::from(position))]).collect(),
            ))
        };
        list.as_array()?.iter().enumerate().map(stand_in).collect()
    }
}

/// The items whose stand-ins the filter has kept.
pub fn items_for<'v>(kept: &Val, list: &'v Value) -> Option<Vec<&'v Value>> {
    let Val::Arr(kept) = kept else {
        return None;
    };
    let item = |stand_in: &Val| match stand_in {
        Val::Obj(members) => list.get(usize::try_from(members.get(&POSITION)?.as_isize()?).ok()?),
        _ => None,
    };
    kept.iter().map(item).collect()
}

/// None if the test may look at its input in any other way than `.name`.
fn members_read_by(test: &Term<&str>) -> Option<Vec<String>> {
    match test {
        Term::Num(_) => Some(Vec::new()),
        Term::Call("true" | "false" | "null", _) => Some(Vec::new()),
        Term::Str(None, parts) => parts
            .iter()
            .all(|part| !matches!(part, StrPart::Term(_)))
            .then(Vec::new),
        Term::Path(start, path) if matches!(**start, Term::Id) => {
            let names: Option<Vec<String>> =
                path.0.iter().map(|(part, _)| member_name(part)).collect();
            Some(vec![names?.into_iter().next()?])
        }
        Term::BinOp(first, BinaryOp::Pipe(None), _) => members_read_by(first),
        Term::BinOp(left, BinaryOp::Cmp(_) | BinaryOp::And | BinaryOp::Or, right) => {
            Some([members_read_by(left)?, members_read_by(right)?].concat())
        }
        _ => None,
    }
}

fn member_name(part: &Part<Term<&str>>) -> Option<String> {
    match part {
        Part::Index(Term::Str(None, parts)) => match parts[..] {
            [StrPart::Str(name)] => Some(name.to_owned()),
            _ => None,
        },
        _ => None,
    }
}
