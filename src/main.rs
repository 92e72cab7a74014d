//! The `dragback` command, and the module that the web page loads.

#![cfg_attr(feature = "windowed", windows_subsystem = "windows")]

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    dragback::cli::main()
}

/// On wasm the page's script starts the game, so `main` only has to link in the library's exports.
#[cfg(target_family = "wasm")]
fn main() {
    use dragback as _;
}
