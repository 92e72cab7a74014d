//! The `dragback` command, and the module that the web page loads.

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    dragback::cli::main()
}

/// The page starts the game itself. Naming the library is what links its exports in.
#[cfg(target_family = "wasm")]
fn main() {
    use dragback as _;
}
