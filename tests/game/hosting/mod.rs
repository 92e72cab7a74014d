//! What an operator runs, for real: coturn, nginx, a crowd, and the page in Chromium. These are
//! slow, and `tools/test-hosting` runs them. They print the figures in `docs/server.md`.

mod bad_evening;
mod browser;
mod internet;
mod load;
mod nat;
mod nginx;
