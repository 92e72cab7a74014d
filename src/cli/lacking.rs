//! What to say of a command that this build was made without.

use clap::error::{ContextKind, ErrorKind};

/// Each feature, whether this build has it, and the commands that need it.
const FEATURES: [(&str, bool, &str); 2] = [
    (
        "game",
        cfg!(feature = "game"),
        "play host join quick rooms doctor netlab watch film video board show submit",
    ),
    (
        "server",
        cfg!(feature = "server"),
        "host serve board remove",
    ),
];

/// The error for `what`, which needs a Cargo feature.
pub fn feature(name: &str, what: &str) -> clap::Error {
    let words = format!("{what} needs the `{name}` feature, which this build was made without\n");
    clap::Error::raw(ErrorKind::InvalidSubcommand, words)
}

/// `error`, or a better one if it is about such a command.
pub fn explain(error: clap::Error) -> clap::Error {
    let Some(command) = error
        .get(ContextKind::InvalidSubcommand)
        .map(ToString::to_string)
    else {
        return error;
    };
    let is_needed = |it: &&(_, bool, &str)| !it.1 && it.2.split(' ').any(|name| name == command);
    match Vec::from_iter(FEATURES.iter().filter(is_needed).map(|it| it.0)) {
        lacking if lacking.is_empty() || error.kind() != ErrorKind::InvalidSubcommand => error,
        lacking => feature(&lacking.join(","), &format!("`{command}`")),
    }
}
