//! What players and operators run, for real: NATs, Nostr relays, a certificate authority, coturn, nginx,
//! a crowd, and the page in Chromium. These are slow, and `tools/test-hosting` runs them. They print
//! the figures in `docs/server.md` and `docs/meeting.md`.

mod bad_evening;
mod browser;
mod coming_back;
mod domain;
mod healing;
mod internet;
mod load;
mod nat;
mod nginx;
mod no_server;
mod nostr;
mod other_browsers;
mod phone;
