//! What commands print. Results go to standard output, and everything else to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use serde::Serialize;

/// How results are printed.
#[derive(Clone, Copy, Debug)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints a result, as one line of JSON or as text.
    pub fn result(self, result: &(impl Serialize + Display)) -> io::Result<()> {
        let mut out = io::stdout().lock();
        if self.json {
            serde_json::to_writer(&mut out, result)?;
            writeln!(out)
        } else {
            writeln!(out, "{result}")
        }
    }
}

/// A failure whose lines have been printed already.
#[derive(Debug, thiserror::Error)]
#[error("already reported")]
pub struct Reported;

/// `text` with its control characters written out, so that a file's name or a server's answer can
/// neither break the line nor drive the terminal.
pub fn one_line(text: impl Display) -> String {
    let mut line = String::new();
    for c in text.to_string().chars() {
        if c.is_control() {
            line.extend(c.escape_default());
        } else {
            line.push(c);
        }
    }
    line
}

/// Prints a line to standard error. If that is closed, there is nobody to tell.
pub fn tell(message: impl Display) {
    _ = writeln!(io::stderr(), "{}", one_line(message));
}

/// Prints a failure and its causes on one line.
pub fn report(error: &anyhow::Error) {
    tell(format_args!("error: {error:#}"));
}

/// Turns a command's outcome into its exit status.
pub fn finish(outcome: anyhow::Result<()>) -> ExitCode {
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    // The reader, such as `head`, has all that it wanted.
    if (error.downcast_ref::<io::Error>()).is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        usage.exit();
    }
    if !error.is::<Reported>() {
        report(&error);
    }
    ExitCode::FAILURE
}
