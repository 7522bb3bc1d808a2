//! The `skillfmt` command.

/// musl's own allocator has a single lock, which makes a run over many files several times slower.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    skillfmt::cli_main()
}
