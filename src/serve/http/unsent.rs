//! Bounds the memory of answers that clients do not read.
//!
//! The server cannot be made to wait for one client, since others share it. So past the limit, the
//! connection whose answer has waited longest is closed.

use std::collections::BTreeMap;
use std::sync::Arc;

use hyper::body::Bytes;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

/// The newest answer is not counted, so one of any size can be sent.
const MOST_BYTES: usize = 64 << 20;

#[derive(Clone, Default)]
pub struct Unsent(Arc<Mutex<Waiting>>);

#[derive(Default)]
struct Waiting {
    /// By their numbers, which count up.
    pieces: BTreeMap<u64, Piece>,
    next_number: u64,
    bytes: usize,
}

struct Piece {
    bytes: usize,
    hang_up: CancellationToken,
}

/// hyper drops this when it has written the bytes, or the connection has ended.
struct CountedBytes {
    bytes: Bytes,
    number: u64,
    unsent: Unsent,
}

impl Unsent {
    /// The same bytes, which count as unsent until they are dropped. `hang_up` closes their connection.
    pub fn count(&self, bytes: Bytes, hang_up: &CancellationToken) -> Bytes {
        let mut waiting = self.0.lock();
        while waiting.bytes > MOST_BYTES
            && let Some((_, oldest)) = waiting.pieces.pop_first()
        {
            waiting.bytes -= oldest.bytes;
            oldest.hang_up.cancel();
        }
        let number = waiting.next_number;
        waiting.next_number += 1;
        waiting.bytes += bytes.len();
        let piece = Piece {
            bytes: bytes.len(),
            hang_up: hang_up.clone(),
        };
        waiting.pieces.insert(number, piece);
        Bytes::from_owner(CountedBytes {
            bytes,
            number,
            unsent: self.clone(),
        })
    }
}

impl AsRef<[u8]> for CountedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for CountedBytes {
    fn drop(&mut self) {
        let mut waiting = self.unsent.0.lock();
        if let Some(piece) = waiting.pieces.remove(&self.number) {
            waiting.bytes -= piece.bytes;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_connection_that_has_waited_longest_is_closed() {
        let (unsent, large) = (Unsent::default(), Bytes::from(vec![0; MOST_BYTES / 2 + 1]));
        let connections = [(); 4].map(|()| CancellationToken::new());
        drop(unsent.count(large.clone(), &connections[0]));
        let _unread = [1, 2, 3].map(|n| unsent.count(large.clone(), &connections[n]));
        let closed = connections.map(|connection| connection.is_cancelled());
        assert_eq!(closed, [false, true, false, false]);
    }
}
