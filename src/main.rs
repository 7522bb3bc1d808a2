//! The `skillfmt` command.

fn main() -> std::process::ExitCode {
    skillfmt::cli_main()
}
