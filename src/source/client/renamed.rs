//! Makes a client's settings for a tool hold for a wrapper of it that has another name.

use serde_json::{Map, Value};

use crate::plan::served_name;
use crate::review::Review;
use crate::text::some_of;

const RENAMES_NAMED: usize = 10;

/// A wrapper that clients know by another name than its tool's.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Renamed {
    tool: String,
    served: String,
}

impl Renamed {
    pub fn by(review: &Review) -> Option<Self> {
        let tool = review.own_name().to_owned();
        let served = served_name(review.name.as_deref().unwrap_or(&tool));
        (served != tool).then_some(Self { tool, served })
    }
}

/// A setting is a list of tools' names, or an object by those names. The old name stays, since the
/// tool may still be served under it. Gives a note on the settings that are kept elsewhere.
pub fn follow(renamed: &[Renamed], settings: &mut Map<String, Value>) -> Option<String> {
    for Renamed { tool, served } in renamed {
        for setting in settings.values_mut() {
            match setting {
                Value::Array(names) if names.iter().any(|name| name == tool) => {
                    names.push(served.as_str().into())
                }
                Value::Object(by_name) if let Some(own) = by_name.get(tool).cloned() => {
                    by_name.entry(served).or_insert(own);
                }
                _ => {}
            }
        }
    }
    let in_words = |one: &Renamed| format!("{} is now {}", one.tool, one.served);
    let renames = some_of(renamed.iter().map(in_words), RENAMES_NAMED);
    (!renamed.is_empty())
        .then(|| format!("A permission outside this entry must use a tool's new name: {renames}."))
}
