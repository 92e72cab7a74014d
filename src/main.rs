//! The `dragback` command.

fn main() -> std::process::ExitCode {
    dragback::cli::main()
}
