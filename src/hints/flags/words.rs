//! The words and phrases that speak for or against a flag, apart from the families of names.

use super::reading::{
    APPROVED, CUT_SHORT, EMPTY, FAILED, FOUND, FlagReading, HOLDS, MORE, REJECTED, SUCCESS,
    TROUBLE, WAITING,
};

/// Words or phrases that are all read alike.
pub struct Synonyms {
    pub reading: FlagReading,
    pub words: &'static [&'static str],
}

/// The names that wf itself knows.
pub const KNOWN: &[Synonyms] = &[
    Synonyms {
        reading: SUCCESS,
        words: &["success", "ok", "done", "complete"],
    },
    Synonyms {
        reading: FAILED,
        words: &["failed", "error", "is_error"],
    },
    Synonyms {
        reading: APPROVED,
        words: &["approved"],
    },
    Synonyms {
        reading: REJECTED,
        words: &["rejected"],
    },
    Synonyms {
        reading: WAITING,
        words: &["needs_input", "requires_approval"],
    },
    Synonyms {
        reading: MORE,
        words: &["has_more"],
    },
];

/// First words of the name of an option or a permission.
pub const SETTING_BEGINNINGS: &[&str] = &[
    "allow", "allows", "enable", "disable", "use", "uses", "include", "show", "hide", "auto",
    "force", "require", "skip", "ignore", "keep", "supports", "only", "notify", "default",
];

/// Words inside a name that make it a condition or a relation: `retry_on_timeout`, `owned_by_me`.
pub const LINKING_WORDS: &[&str] = &["on", "if", "when", "by", "with", "for"];

/// Last words that say what a thing is like, although they are participles.
pub const ATTRIBUTES: &[&str] = &[
    "enabled",
    "disabled",
    "supported",
    "archived",
    "starred",
    "pinned",
    "favorited",
    "featured",
    "locked",
    "shared",
    "trashed",
    "protected",
    "restricted",
    "encrypted",
    "masked",
    "signed",
    "compressed",
    "encoded",
    "cached",
    "managed",
    "hosted",
    "owned",
    "deprecated",
    "subscribed",
    "muted",
    "followed",
    "liked",
    "selected",
    "checked",
    "focused",
    "collapsed",
    "expanded",
    "sorted",
    "nested",
    "embedded",
    "bundled",
    "inherited",
    "unlimited",
    "required",
    "requested",
    "used",
    "included",
    "advanced",
    "detailed",
    "fixed",
];

/// First words that make the rest of a name bad or unusual news.
pub const NEGATIONS: &[&str] = &["no", "not", "nothing", "cannot", "already"];

/// Words that say that the caller has more to fetch or to do.
pub const CONTINUATIONS: &[&str] = &[
    "more",
    "next",
    "further",
    "additional",
    "remaining",
    "continue",
];

/// Last words that turn a continuation into a statement, as in `next_step_needed`.
pub const CONTINUATION_ENDINGS: &[&str] = &[
    "needed",
    "required",
    "available",
    "exists",
    "remaining",
    "more",
];

/// Members that say where the next page starts.
pub const CURSORS: &[&str] = &[
    "cursor",
    "next_cursor",
    "next_page_token",
    "next_token",
    "next_offset",
    "continuation_token",
];

/// Members that say why a flag has the value that it has.
pub const EXPLANATIONS: &[&str] = &["reason", "reasons", "explanation", "violations"];

/// Words in a tool's name that make its result the answer to a question.
pub const QUESTION_VERBS: &[&str] = &[
    "is", "has", "can", "check", "verify", "validate", "test", "ping", "probe", "assert", "wait",
    "compare",
];

/// What the first sentence of a description may say. The first match wins.
pub const PHRASES: &[Synonyms] = &[
    Synonyms {
        reading: SUCCESS,
        words: &[
            "was successful",
            "were successful",
            "succeeded",
            "successfully",
        ],
    },
    Synonyms {
        reading: MORE,
        words: &[
            "there are more",
            "more results",
            "more pages",
            "more items",
            "another page",
            "next page",
            "more data",
            "more records",
            "more rows",
            "additional results",
            "additional pages",
        ],
    },
    Synonyms {
        reading: CUT_SHORT,
        words: &[
            "truncated",
            "cut short",
            "was cut off",
            "was capped",
            "were capped",
            "were omitted",
            "limit was reached",
            "limit was hit",
        ],
    },
    Synonyms {
        reading: WAITING,
        words: &[
            "still running",
            "still in progress",
            "still pending",
            "not yet",
            "call again",
            "try again",
        ],
    },
    Synonyms {
        reading: TROUBLE,
        words: &[
            "failed",
            "timed out",
            "could not",
            "error occurred",
            "was rejected",
            "was denied",
            "was refused",
        ],
    },
    Synonyms {
        reading: FOUND,
        words: &["was found", "were found"],
    },
    Synonyms {
        reading: EMPTY,
        words: &[
            "already existed",
            "was already",
            "nothing was",
            "no changes",
            "no-op",
        ],
    },
    Synonyms {
        reading: HOLDS,
        words: &[
            "this call",
            "the call ",
            "the operation",
            "the request ",
            "the action",
            "took effect",
        ],
    },
];

/// Last words that turn a negation into good news, as in `no_conflicts`.
pub const FAULTS: &[&str] = &["errors", "failures", "conflicts", "issues", "warnings"];

/// Words for a bound on a call.
pub const LIMITS: &[&str] = &["limit", "cap", "quota", "budget", "max", "deadline"];

/// Words that say that a bound was met.
pub const LIMIT_VERBS: &[&str] = &["reached", "hit", "exceeded", "exhausted", "over"];

/// What follows `has_` in a flag that says whether anything was found.
pub const CONTENTS: &[&str] = &[
    "result", "results", "data", "match", "matches", "hits", "items", "rows", "records", "value",
];
