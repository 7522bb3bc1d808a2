//! The `skillfmt` command.

/// It takes a tenth off a run with glibc, and more with musl, whose allocator has one lock.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    skillfmt::cli_main()
}
