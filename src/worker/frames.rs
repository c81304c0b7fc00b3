//! A job and its reply are each a list of frames. On a pipe, the number of frames comes first, and
//! each frame follows its length.

use std::io::{self, Read, Write};

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use crate::json::MAX_BYTES;

/// The most that the frames of a reply may hold together. The worker's parent must have room for it.
pub const MOST_BYTES: usize = MAX_BYTES;

pub type Frame = Vec<u8>;

pub async fn send_job(pipe: &mut (impl AsyncWrite + Unpin), job: &[&[u8]]) -> io::Result<()> {
    pipe.write_u64(job.len() as u64).await?;
    for frame in job {
        pipe.write_u64(frame.len() as u64).await?;
        pipe.write_all(frame).await?;
    }
    pipe.flush().await
}

pub fn receive_job(pipe: &mut impl Read) -> io::Result<Vec<Frame>> {
    fn number(pipe: &mut impl Read) -> io::Result<usize> {
        let mut bytes = [0; size_of::<u64>()];
        pipe.read_exact(&mut bytes)?;
        usize::try_from(u64::from_be_bytes(bytes)).map_err(io::Error::other)
    }
    let mut job = Vec::new();
    for _ in 0..number(pipe)? {
        let mut frame = vec![0; number(pipe)?];
        pipe.read_exact(&mut frame)?;
        job.push(frame);
    }
    Ok(job)
}

pub fn send_reply(pipe: &mut impl Write, reply: &[Frame]) -> io::Result<()> {
    pipe.write_all(&(reply.len() as u64).to_be_bytes())?;
    for frame in reply {
        pipe.write_all(&(frame.len() as u64).to_be_bytes())?;
        pipe.write_all(frame)?;
    }
    pipe.flush()
}

/// None if it is too large.
pub async fn receive_reply(pipe: &mut (impl AsyncRead + Unpin)) -> io::Result<Option<Vec<Frame>>> {
    let (mut reply, mut room) = (Vec::new(), MOST_BYTES);
    for _ in 0..pipe.read_u64().await? {
        let length = usize::try_from(pipe.read_u64().await?).unwrap_or(usize::MAX);
        if length > room {
            return Ok(None);
        }
        room -= length;
        let mut frame = vec![0; length];
        pipe.read_exact(&mut frame).await?;
        reply.push(frame);
    }
    Ok(Some(reply))
}
