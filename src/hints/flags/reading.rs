//! The ways to read a flag: which outcome `true` and `false` each stand for.

use FlagOutcome::{AllClear, Fixed, NotOwnName, OwnName};

use crate::hints::candidates::{FieldInContext, Meaning, Role};

#[derive(Clone, Copy)]
pub struct FlagReading {
    when_true: FlagOutcome,
    when_false: FlagOutcome,
    /// The value that says that nothing is the matter.
    usual: bool,
    pub role: Role,
}

/// How the outcome for one value of a flag is named.
#[derive(Clone, Copy)]
enum FlagOutcome {
    Fixed(&'static str),
    /// After the flag: `verified`.
    OwnName,
    /// After the flag's opposite: `not_verified`.
    NotOwnName,
    /// This word, except inside an error field. There the call has failed whatever the flag says.
    AllClear(&'static str),
}

impl FlagReading {
    pub fn meaning(self, own_name: &str, context: &FieldInContext) -> Meaning {
        let name = |outcome| match outcome {
            AllClear(_) if context.is_in_error => "failure".to_owned(),
            Fixed(word) | AllClear(word) => word.to_owned(),
            OwnName => own_name.to_owned(),
            NotOwnName => format!("not_{own_name}"),
        };
        Meaning::Flag {
            when_true: name(self.when_true),
            when_false: name(self.when_false),
            usual: self.usual,
        }
    }
}

pub const SUCCESS: FlagReading = FlagReading {
    when_true: Fixed("success"),
    when_false: Fixed("failure"),
    usual: true,
    role: Role::Success,
};

pub const APPROVED: FlagReading = FlagReading {
    when_true: Fixed("approved"),
    when_false: Fixed("rejected"),
    usual: true,
    role: Role::Success,
};

pub const FOUND: FlagReading = FlagReading {
    when_true: Fixed("found"),
    when_false: Fixed("not_found"),
    usual: true,
    role: Role::Success,
};

pub const VALID: FlagReading = FlagReading {
    when_true: Fixed("valid"),
    when_false: Fixed("invalid"),
    usual: true,
    role: Role::Success,
};

/// Something that ought to be so, such as `verified` or `saved`.
pub const HOLDS: FlagReading = FlagReading {
    when_true: OwnName,
    when_false: NotOwnName,
    usual: true,
    role: Role::Success,
};

pub const FAILED: FlagReading = FlagReading {
    when_true: Fixed("error"),
    when_false: AllClear("ok"),
    usual: false,
    role: Role::Failure,
};

pub const REJECTED: FlagReading = FlagReading {
    when_true: Fixed("rejected"),
    when_false: Fixed("approved"),
    usual: false,
    role: Role::Failure,
};

/// One particular way to fail, such as `timed_out`.
pub const TROUBLE: FlagReading = FlagReading {
    when_true: OwnName,
    when_false: AllClear("ok"),
    usual: false,
    role: Role::Failure,
};

pub const RETRYABLE: FlagReading = FlagReading {
    when_true: Fixed("retryable"),
    when_false: AllClear("ok"),
    usual: false,
    role: Role::Retry,
};

/// Something is still to happen, such as `needs_input`.
pub const WAITING: FlagReading = FlagReading {
    when_true: OwnName,
    when_false: AllClear("done"),
    usual: false,
    role: Role::Attention,
};

/// Something worth knowing that is no failure, such as `empty` or `already_exists`.
pub const EMPTY: FlagReading = FlagReading {
    when_true: OwnName,
    when_false: AllClear("ok"),
    usual: false,
    role: Role::Attention,
};

pub const MORE: FlagReading = FlagReading {
    when_true: Fixed("has_more"),
    when_false: AllClear("done"),
    usual: false,
    role: Role::Paging,
};

pub const CUT_SHORT: FlagReading = FlagReading {
    when_true: OwnName,
    when_false: AllClear("done"),
    usual: false,
    role: Role::Paging,
};

pub const LAST_PAGE: FlagReading = FlagReading {
    when_true: Fixed("done"),
    when_false: Fixed("has_more"),
    usual: true,
    role: Role::Paging,
};
