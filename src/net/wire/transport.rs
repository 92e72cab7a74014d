//! What the protocol needs from a network. WebRTC and the simulated network both provide it.

use serde::{Deserialize, Serialize};

use crate::net::signalling::{Occupancy, Refusal};

/// Identifies one visit to a room. A machine that is started again gets a new id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PeerId(pub u128);

/// The two ways to send to a peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// May be lost, duplicated or reordered, but never waits for an earlier message.
    Datagram,
    /// Arrives once and in order.
    Reliable,
}

/// Something that the network reports.
///
/// There is no event for a peer that left, because a transport can both miss a departure and report
/// a false one. The protocol goes by how long a peer has been silent.
#[derive(Clone, Debug)]
pub enum Incoming {
    /// The room let us in, under this id.
    Admitted(PeerId),
    /// Messages can now be sent to this peer. If they could before, the connection is a new one.
    Connected(PeerId),
    /// A peer sent these bytes.
    Message(PeerId, Channel, Vec<u8>),
    /// We never got into the room.
    Failed(TransportError),
    /// A connection to someone in the room has failed, or is taking too long.
    CannotConnect(ConnectFailure),
    /// The server or the Nostr relays are lost, and are being dialled again. Connections to peers
    /// that are up do not need them.
    MeetingPlaceLost(TransportError),
    /// They are back.
    MeetingPlaceBack,
}

/// The step at which a connection between two machines in a room failed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ConnectFailure {
    #[default]
    #[error("the other machine did not answer")]
    NoAnswer,
    #[error(
        "the TURN relay gave this machine no address: a firewall blocks it, or the login is wrong"
    )]
    OwnRelay,
    #[error("the other machine has no address at a TURN relay")]
    TheirRelay,
    #[error("the STUN server did not answer, so this machine does not know its public address")]
    Stun,
    #[error("a firewall or NAT blocks UDP between the machines, and there is no TURN relay")]
    NoDirectPath,
    #[error("both machines reached the TURN relay, but nothing came through it")]
    NoRelayedPath,
}

/// Why a room could not be entered.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TransportError {
    /// The server answered, and said no.
    #[error(transparent)]
    Refused(Refusal),
    /// No Dragback server answered.
    #[error("cannot reach a Dragback server at {server}: {cause}")]
    Unreachable {
        /// The address tried.
        server: String,
        /// What happened.
        cause: String,
    },
    /// Every Nostr relay failed. This holds each one's address and what happened.
    #[error("no Nostr relay works: {}", list_failures(.0))]
    NoNostrRelay(Vec<(String, String)>),
}

/// Relays in a row that failed in the same way share one mention of it.
fn list_failures(failures: &[(String, String)]) -> String {
    let groups = failures.chunk_by(|one, next| one.1 == next.1).map(|group| {
        let urls = Vec::from_iter(group.iter().map(|(url, _)| url.as_str()));
        format!("{} ({})", urls.join(", "), group[0].1)
    });
    Vec::from_iter(groups).join(", ")
}

/// A connection to every other machine in a room.
pub trait Transport: Send + Sync {
    /// What has happened since the last call.
    fn receive(&mut self) -> Vec<Incoming>;
    /// Sends `bytes`, or drops them if the peer is gone.
    fn send(&mut self, to: PeerId, channel: Channel, bytes: Vec<u8>);
    /// Notes that `peer` is not wanted back, so a dead connection to it need not be made again.
    fn let_go(&mut self, _peer: PeerId) {}
    /// Notes how full the room is.
    fn advertise(&mut self, _occupancy: Occupancy) {}
}
