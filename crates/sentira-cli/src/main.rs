//! The `sentira` program.

fn main() -> std::process::ExitCode {
    sentira_cli::main(std::env::args_os().skip(1)).into()
}
