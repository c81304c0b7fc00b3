/// Reading a large result is mostly making and freeing small values, at which the usual allocator is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// What Linux and macOS give the main thread, and the limits on depth count on. Windows gives 1 MiB.
const STACK_BYTES: usize = 8 << 20;

fn main() -> color_eyre::Result<std::process::ExitCode> {
    color_eyre::install()?;
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    let ended = thread.spawn(wrapwright::run)?.join();
    Ok(ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}
