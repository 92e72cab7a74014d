//! What commands print. Results go to standard output, and everything else to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;

/// How results are printed.
#[derive(Clone, Copy, Debug)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints a result, as one line of JSON or as text.
    pub fn result(self, result: &(impl Serialize + Display)) -> io::Result<()> {
        match self.json {
            true => print(serde_json::to_string(result)? + "\n"),
            false => print(format!("{result}\n")),
        }
    }
}

static IS_READER_GONE: AtomicBool = AtomicBool::new(false);

/// Writes to standard output. A reader that has gone, as `head` does, is no error: the command still
/// saves its files, and ends with the status that it would have had.
pub fn print(text: impl AsRef<[u8]>) -> io::Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            IS_READER_GONE.store(true, Ordering::Relaxed);
            Ok(())
        }
        written => written,
    }
}

/// Whether nobody reads what is printed any more, so that a command that only prints can stop.
pub fn is_reader_gone() -> bool {
    IS_READER_GONE.load(Ordering::Relaxed)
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
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        usage.exit();
    }
    if !error.is::<Reported>() {
        report(&error);
        #[cfg(all(windows, feature = "windowed"))]
        super::console::show_if_unseen(&format!("{error:#}"));
    }
    ExitCode::FAILURE
}
