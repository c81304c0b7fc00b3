//! Reads a file into a `serde_json::Value` and does nothing else, not even free it.

/// The same as the program has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bytes = std::fs::read(std::env::args().nth(1).ok_or("usage: parse-only FILE")?)?;
    std::mem::forget(std::hint::black_box(serde_json::from_slice::<
        serde_json::Value,
    >(&bytes)?));
    Ok(())
}
