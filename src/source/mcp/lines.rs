//! Splits a pipe into the lines that carry MCP's messages.

use futures::StreamExt;
use futures::stream::{self, BoxStream};
use tokio::io::{self, AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};

/// As much as a usual pipe holds, so that a long message takes few reads.
const READ_SIZE: usize = 64 << 10;

/// Bytes, since the other side may write what is not UTF-8.
pub enum PipeLine {
    Whole(Vec<u8>),
    /// The start of a line that is past the limit. The rest of it is passed over.
    TooLong(Vec<u8>),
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
            self.read_up_to_the_limit().await?;
        }
        let bytes = self.read_up_to_the_limit().await?;
        if self.is_inside_a_line {
            return Ok(Some(PipeLine::TooLong(bytes)));
        }
        Ok((!bytes.is_empty()).then_some(PipeLine::Whole(bytes)))
    }

    async fn read_up_to_the_limit(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.last_length);
        let mut limited = (&mut self.pipe).take(self.longest as u64 + 1);
        limited.read_until(b'\n', &mut bytes).await?;
        self.last_length = bytes.len();
        self.is_inside_a_line = bytes.len() > self.longest && !bytes.ends_with(b"\n");
        Ok(bytes)
    }
}
