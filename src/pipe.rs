//! Pipes to other processes.

/// A long message passes through a usual pipe in pieces, and each piece waits for a process to wake.
/// What is no pipe, or may not grow, stays as it is.
#[cfg(target_os = "linux")]
pub fn widen_pipe(pipe: &impl std::os::fd::AsFd) {
    /// The most that Linux allows by default.
    const PIPE_BYTES: usize = 1 << 20;
    _ = rustix::pipe::fcntl_setpipe_size(pipe, PIPE_BYTES);
}

#[cfg(not(target_os = "linux"))]
pub fn widen_pipe<P>(_pipe: &P) {}
