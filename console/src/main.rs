//! `dragback.com` in the Windows download.
//!
//! `dragback.exe` is marked as a windowed program, so that a double click opens no console. A terminal
//! does not wait for such a program, or learn its status. It prefers a `.com` of the same name, so it
//! runs this, which runs the `.exe` and waits.

use std::env;
use std::process::{Command, exit};

fn main() {
    let game = env::current_exe().map(|own| own.with_extension("exe"));
    match game.and_then(|game| Command::new(game).args(env::args_os().skip(1)).status()) {
        Ok(status) => exit(status.code().unwrap_or(1)),
        Err(error) => {
            eprintln!("error: cannot run dragback.exe, which belongs in the same folder: {error}");
            exit(1)
        }
    }
}
