//! A full mesh: a connection to every other machine that the server introduces.

use std::collections::BTreeMap;

use super::SignallingClient;
use super::connection::{ConnectionState, PeerConnection};
use crate::net::signalling::{Reply, Request};
use crate::net::{Channel, Incoming, MAX_ROOM_MACHINES, PeerId, Transport};

/// More than a room holds, because a connection stays up after its peer has left the server.
const MAX_CONNECTIONS: usize = 2 * MAX_ROOM_MACHINES;

/// The [`Transport`] over WebRTC.
pub struct Mesh {
    server: SignallingClient,
    is_admitted: bool,
    peers: BTreeMap<PeerId, PeerConnection>,
    /// The peers that have left the server but are still connected to us, oldest first.
    left_server: Vec<PeerId>,
}

impl Mesh {
    /// The mesh of the room that `server` has asked to enter.
    pub fn new(server: SignallingClient) -> Self {
        Self {
            server,
            is_admitted: false,
            peers: BTreeMap::new(),
            left_server: Vec::new(),
        }
    }

    fn handle_reply(&mut self, reply: Reply) -> Option<Incoming> {
        match reply {
            Reply::Entered(id) if !self.is_admitted => {
                self.is_admitted = true;
                return Some(Incoming::Admitted(id));
            }
            Reply::Meet(meeting) if self.is_admitted => {
                if self.peers.len() >= MAX_CONNECTIONS {
                    let oldest = *self.left_server.first()?;
                    self.peers.remove(&oldest);
                    self.left_server.remove(0);
                }
                (self.peers.entry(meeting.peer)).or_insert_with(|| PeerConnection::open(meeting));
            }
            Reply::Signal { from, signal } => self.peers.get_mut(&from)?.receive_signal(&signal),
            Reply::Left(peer) if self.peers.get(&peer)?.progress() == ConnectionState::Up => {
                self.left_server.push(peer);
            }
            Reply::Left(peer) => _ = self.peers.remove(&peer),
            _ => {}
        }
        None
    }
}

impl Transport for Mesh {
    fn receive(&mut self) -> Vec<Incoming> {
        let mut incoming = Vec::new();
        while let Some(reply) = self.server.poll() {
            incoming.extend(match reply {
                Ok(reply) => self.handle_reply(reply),
                Err(error) if self.is_admitted => Some(Incoming::ServerLost(error)),
                Err(error) => Some(Incoming::Failed(error)),
            });
        }
        for (&to, connection) in &mut self.peers {
            for signal in connection.take_signals() {
                self.server.send(Request::Signal { to, signal });
            }
            connection.receive(&mut incoming);
        }
        self.peers
            .retain(|_, connection| connection.progress() != ConnectionState::Down);
        self.left_server
            .retain(|peer| self.peers.contains_key(peer));
        incoming
    }

    fn send(&mut self, to: PeerId, channel: Channel, bytes: Vec<u8>) {
        if let Some(connection) = self.peers.get_mut(&to) {
            connection.send(channel, bytes);
        }
    }
}
