/// Reading a large result is mostly making and freeing small values, at which the usual allocator is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> color_eyre::Result<std::process::ExitCode> {
    color_eyre::install()?;
    Ok(wrapwright::run())
}
