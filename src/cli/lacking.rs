//! What to say of a command that this build was made without.

/// The error for `what`, which needs the Cargo feature `name`.
pub fn feature(name: &str, what: &str) -> anyhow::Error {
    anyhow::anyhow!("{what} needs the `{name}` feature, which this build was made without")
}
