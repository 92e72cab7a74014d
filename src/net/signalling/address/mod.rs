//! Finding a room: the addresses, codes and invites that people type and paste.

mod code;
mod invite;
mod nostr;
mod pasted;
mod server;

pub use code::{RoomCode, RoomSecret, Shard};
pub use invite::Invite;
pub use nostr::{NostrHosts, NostrInvite, NostrUrl, PageUrl};
pub use server::ServerUrl;

/// Why some text is not an invite, a room code or a server's address.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum AddressError {
    #[error("a server's address looks like play.example.org or http://192.168.1.20:3536")]
    Server,
    #[error("a room code is {} letters and digits", RoomCode::LENGTH)]
    Code,
    #[error("an invite looks like http://192.168.1.20:3536/join/ABCD2345EF")]
    Invite,
    #[error("the invite is cut off before the end of its room code")]
    CutOff,
    #[error("a code alone does not say which server has the room")]
    NoServer,
    #[error("a Nostr relay's address looks like relay.example.org or ws://192.168.1.20:6969")]
    NostrRelay,
    #[error("a STUN server's address looks like stun:example.org:3478")]
    Stun,
    #[error(
        "a room meets through 1 to {} Nostr relays and up to {} STUN servers",
        NostrHosts::MAX_RELAYS,
        NostrHosts::MAX_STUN
    )]
    HostCount,
    #[error("a page's address looks like https://example.org/dragback/")]
    Page,
}
