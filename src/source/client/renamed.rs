//! Makes a client's settings for a tool hold for a wrapper of it that has another name.

use serde_json::{Map, Value};

use crate::plan::served_name_of;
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
        let served = served_name_of(review);
        (served != tool).then_some(Self { tool, served })
    }
}

/// A setting is a list of tools' names, or an object by those names. The old name stays, since the
/// tool may still be served under it. Gives a note on the settings that are kept elsewhere.
pub fn follow(renamed: &[Renamed], settings: &mut Map<String, Value>) -> Option<String> {
    for setting in settings.values_mut() {
        // A wrapper may have taken the name of another tool, whose setting must not become its own.
        let before = setting.clone();
        for Renamed { tool, served } in renamed {
            match setting {
                Value::Array(names) => {
                    let is_listed = before
                        .as_array()
                        .is_some_and(|names| names.iter().any(|name| name == tool));
                    names.retain(|name| name != served);
                    names.extend(is_listed.then(|| served.as_str().into()));
                }
                Value::Object(by_name) => {
                    by_name.shift_remove(served);
                    by_name.extend(before.get(tool).map(|own| (served.clone(), own.clone())));
                }
                _ => {}
            }
        }
    }
    let in_words = |one: &Renamed| format!("{} is served as {}", one.tool, one.served);
    let renames = some_of(renamed.iter().map(in_words), RENAMES_NAMED);
    (!renamed.is_empty())
        .then(|| format!("A permission outside this entry must use the wrapper's name: {renames}."))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_wrapper_with_another_tools_name_has_only_its_own_tools_settings() {
        let (tool, served) = ("drop".to_owned(), "find".to_owned());
        let mut settings =
            json!({"tools": {"drop": "ask", "find": "approve"}, "autoApprove": ["find"]});
        follow(
            &[Renamed { tool, served }],
            settings.as_object_mut().unwrap(),
        );
        assert_eq!(
            settings,
            json!({"tools": {"drop": "ask", "find": "ask"}, "autoApprove": []})
        );
    }
}
