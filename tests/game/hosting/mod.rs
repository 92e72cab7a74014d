//! What an operator runs, for real: coturn, nginx, a crowd, and the page in Chromium. These are
//! slow, and `tools/test-hosting` runs them. They print the figures in `docs/server.md`.

mod browser;
mod chromium;
mod internet;
mod load;
mod nat;
mod nginx;

use std::path::PathBuf;

/// The folder that `tools/web` made.
fn page() -> PathBuf {
    let folder = std::env::var_os("DRAGBACK_PAGE");
    folder
        .expect("tools/test-hosting names the page's folder")
        .into()
}
