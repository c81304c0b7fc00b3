//! Results to try a wrapper on: pinned, supplied, or generated from the schema.

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Arm, Possible, Review, Rule};
use crate::capability::{ERROR, Reply};
use crate::hints::Subject;
use crate::schema::{FieldGoal, Fill, GoalValue, make_example};

/// More outcomes than this get no generated sample of their own.
const MAX_GENERATED: usize = 32;

/// A sample kept in the review file, with how it must end.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pinned {
    pub name: String,
    pub expect: Ending,
    pub result: Arc<Reply>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Outcome(String),
    Fails,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Pinned,
    Supplied,
    Generated,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    pub name: String,
    pub origin: Origin,
    pub reply: Arc<Reply>,
}

impl Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Outcome(name) => f.write_str(name),
            Self::Fails => f.write_str("run fails"),
        }
    }
}

impl Rule {
    /// The goal of a value that takes one of these arms. Real values are preferred to missing ones.
    fn goal(&self, arms: impl Iterator<Item = Arm>) -> FieldGoal {
        let accepts = arms.map(|arm| match arm {
            Arm::Case(n) => GoalValue::Equal(self.cases[n].equals.clone()),
            Arm::Otherwise => {
                GoalValue::OtherThan(self.cases.iter().map(|case| case.equals.clone()).collect())
            }
            Arm::Absent => GoalValue::Missing,
        });
        FieldGoal {
            path: self.source.clone(),
            accepts: accepts.collect(),
        }
    }
}

impl Review {
    pub fn pinned_samples(&self) -> impl Iterator<Item = Sample> {
        self.samples.iter().map(|pinned| Sample {
            name: pinned.name.clone(),
            origin: Origin::Pinned,
            reply: pinned.result.clone(),
        })
    }

    /// One sample for each outcome, one with optional fields left out, and an error.
    pub fn generated_samples(&self, subject: &Subject) -> Vec<Sample> {
        let capability = &subject.capability;
        let sample = |name: &str, reply| Sample {
            name: name.to_owned(),
            origin: Origin::Generated,
            reply: Arc::new(reply),
        };
        let reply = |outcome: &str, output| match capability.kind.is_mcp() {
            true => Reply::Mcp {
                content: Vec::new(),
                structured: Some(output),
                is_error: outcome == ERROR,
            },
            false => Reply::Wf {
                outcome: outcome.to_owned(),
                output,
            },
        };
        let text_error = sample(
            "text-only error",
            Reply::error_text("Something went wrong."),
        );
        if capability.returns_raw_content() {
            return vec![
                sample("text", Reply::success_text("Some text.")),
                text_error,
            ];
        }
        let schema = &capability.output_schema;
        let mut samples = Vec::new();
        let (mut passing, mut reached) = (Vec::new(), HashSet::new());
        for rule in &self.rules {
            let live = rule.live_arms(Possible::at(subject, &rule.source));
            for &arm in &live {
                let Some(outcome) = rule
                    .outcome(arm)
                    .filter(|outcome| !reached.contains(outcome) && reached.len() < MAX_GENERATED)
                else {
                    continue;
                };
                let goals = [&passing[..], &[rule.goal([arm].into_iter())]].concat();
                let example = make_example(schema, Fill::Optional, &goals);
                if example.meets_goals {
                    let name = match arm {
                        Arm::Case(_) => format!("{} = {}", rule.source, rule.label(arm)),
                        Arm::Otherwise => format!("{} set", rule.source),
                        Arm::Absent => format!("{} absent", rule.source),
                    };
                    reached.insert(outcome);
                    let place = if outcome == self.usual_outcome(subject) {
                        0
                    } else {
                        samples.len()
                    };
                    samples.insert(
                        place,
                        sample(&name, reply(capability.main_outcome(), example.value)),
                    );
                }
            }
            passing.push(rule.goal(live.into_iter().filter(|arm| rule.outcome(*arm).is_none())));
        }
        let example = make_example(schema, Fill::Optional, &passing);
        let typical = example.value;
        if example.meets_goals || samples.is_empty() {
            samples.insert(
                0,
                sample("typical", reply(capability.main_outcome(), typical.clone())),
            );
        }
        let least = make_example(schema, Fill::Required, &[]).value;
        if least
            != if passing.is_empty() {
                typical.clone()
            } else {
                make_example(schema, Fill::Optional, &[]).value
            }
        {
            samples.push(sample(
                "optional left out",
                reply(capability.main_outcome(), least),
            ));
        }
        let others = capability
            .outcomes
            .iter()
            .filter(|outcome| *outcome != capability.main_outcome())
            .take(MAX_GENERATED);
        samples.extend(others.map(|outcome| {
            sample(
                &format!("{outcome} with data"),
                reply(outcome, typical.clone()),
            )
        }));
        samples.extend(capability.kind.is_mcp().then_some(text_error));
        samples
    }
}
