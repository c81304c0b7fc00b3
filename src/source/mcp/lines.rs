//! Splits a pipe into the lines that carry MCP's messages.

use futures::StreamExt;
use futures::stream::{self, BoxStream};
use tokio::io::{self, AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};

/// As much as a usual pipe holds, so that a long message takes few reads.
const READ_SIZE: usize = 64 << 10;

/// How much is kept of each end of a line that is too long. A message has its id at one of them.
const KEPT_OF_AN_END: usize = 4 << 10;
/// A line may never end, so its end is waited for only up to this many times the limit.
const MOST_TIMES_THE_LIMIT: usize = 16;
const MOST_RESERVED: usize = 4 << 20;

/// Bytes, since the other side may write what is not UTF-8.
pub enum PipeLine {
    Whole(Vec<u8>),
    /// A line that is past the limit. All but its two ends is passed over.
    TooLong {
        start: Vec<u8>,
        /// Empty if the line goes on for many times the limit.
        end: Vec<u8>,
    },
}

/// Ends when the pipe does, or cannot be read.
pub fn pipe_lines(
    pipe: impl AsyncRead + Unpin + Send + 'static,
    longest: usize,
) -> BoxStream<'static, PipeLine> {
    let reader = LineReader {
        pipe: BufReader::with_capacity(READ_SIZE, pipe),
        longest,
        is_inside_a_line: false,
        last_length: 0,
    };
    let lines = stream::unfold(reader, |mut reader| async {
        let line = reader.next_line().await.ok()??;
        Some((line, reader))
    });
    lines.fuse().boxed()
}

struct LineReader<R> {
    pipe: BufReader<R>,
    longest: usize,
    is_inside_a_line: bool,
    /// Lines are often alike, and a buffer that grows in steps leaves each smaller one behind.
    last_length: usize,
}

impl<R: AsyncRead + Unpin> LineReader<R> {
    async fn next_line(&mut self) -> io::Result<Option<PipeLine>> {
        while self.is_inside_a_line {
            self.read_up_to(READ_SIZE, &mut Vec::new()).await?;
        }
        let mut bytes = Vec::with_capacity(self.last_length.min(MOST_RESERVED));
        self.read_up_to(self.longest + 1, &mut bytes).await?;
        self.last_length = bytes.len();
        if self.is_inside_a_line {
            return self.ends_of(bytes).await.map(Some);
        }
        Ok((!bytes.is_empty()).then_some(PipeLine::Whole(bytes)))
    }

    async fn ends_of(&mut self, so_far: Vec<u8>) -> io::Result<PipeLine> {
        let last_bytes =
            |bytes: &[u8]| bytes[bytes.len().saturating_sub(KEPT_OF_AN_END)..].to_vec();
        let (start, mut end) = (
            so_far[..so_far.len().min(KEPT_OF_AN_END)].to_vec(),
            last_bytes(&so_far),
        );
        drop(so_far);
        for _ in 0..MOST_TIMES_THE_LIMIT * self.longest / READ_SIZE {
            self.read_up_to(READ_SIZE, &mut end).await?;
            end = last_bytes(&end);
            if !self.is_inside_a_line {
                return Ok(PipeLine::TooLong { start, end });
            }
        }
        Ok(PipeLine::TooLong {
            start,
            end: Vec::new(),
        })
    }

    /// Adds at most this much of the line to `bytes`.
    async fn read_up_to(&mut self, most: usize, bytes: &mut Vec<u8>) -> io::Result<()> {
        let read = (&mut self.pipe)
            .take(most as u64)
            .read_until(b'\n', bytes)
            .await?;
        self.is_inside_a_line = read == most && !bytes.ends_with(b"\n");
        Ok(())
    }
}
