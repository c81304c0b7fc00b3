//! A recording goes on past a change of the tool, and no wrapper can fit the results on both sides.

use crate::capability::RecordedCall;
use crate::hints::ToolAnalysis;
use crate::plan::Reading;
use crate::review::Review;
use crate::schema::FieldPath;

/// Takes out the calls from before a rename that the review has followed. One with the old name stays
/// unless a later call has the new name, since the tool may have gone back.
pub fn remove_outdated(calls: &mut Vec<&RecordedCall>, review: &Review, analysis: &ToolAnalysis) {
    let has = |call: &RecordedCall, field: &FieldPath| {
        let reading = Reading::new(analysis, review.parse.as_ref(), &call.result);
        !reading.all_at(field).is_empty()
    };
    for (old, new) in &review.renamed {
        let last_new = calls.iter().rposition(|call| has(call, new)).unwrap_or(0);
        calls
            .extract_if(..last_new, |call| has(call, old))
            .for_each(drop);
    }
}
