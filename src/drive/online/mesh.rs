//! A room: a link to every other machine that the server introduces.

use std::collections::BTreeMap;

use super::Line;
use super::link::{Link, Stage};
use crate::net::signalling::{Reply, Request};
use crate::net::{Channel, Incoming, MAX_ROOM_MACHINES, PeerId, Transport};

/// A link outlasts its machine's line to the server, so there can be more than a room holds.
const MAX_LINKS: usize = 2 * MAX_ROOM_MACHINES;

/// The [`Transport`] over WebRTC.
pub struct Mesh {
    line: Line,
    is_in: bool,
    links: BTreeMap<PeerId, Link>,
    /// The links whose machines have left the server, oldest first.
    orphans: Vec<PeerId>,
}

impl Mesh {
    /// The room that `line` asks to enter.
    pub fn new(line: Line) -> Self {
        Self {
            line,
            is_in: false,
            links: BTreeMap::new(),
            orphans: Vec::new(),
        }
    }

    fn take_reply(&mut self, reply: Reply) -> Option<Incoming> {
        match reply {
            Reply::Entered(id) if !self.is_in => {
                self.is_in = true;
                return Some(Incoming::Admitted(id));
            }
            Reply::Meet(meeting) if self.is_in => {
                if self.links.len() >= MAX_LINKS {
                    let oldest = *self.orphans.first()?;
                    self.links.remove(&oldest);
                    self.orphans.remove(0);
                }
                (self.links.entry(meeting.peer)).or_insert_with(|| Link::open(meeting));
            }
            Reply::Signal { from, signal } => self.links.get_mut(&from)?.hear(&signal),
            Reply::Left(peer) if self.links.get(&peer)?.stage() == Stage::Up => {
                self.orphans.push(peer);
            }
            Reply::Left(peer) => _ = self.links.remove(&peer),
            _ => {}
        }
        None
    }
}

impl Transport for Mesh {
    fn receive(&mut self) -> Vec<Incoming> {
        let mut incoming = Vec::new();
        while let Some(reply) = self.line.poll() {
            incoming.extend(match reply {
                Ok(reply) => self.take_reply(reply),
                Err(error) if self.is_in => Some(Incoming::ServerLost(error)),
                Err(error) => Some(Incoming::Failed(error)),
            });
        }
        for (&to, link) in &mut self.links {
            for signal in link.take_signals() {
                self.line.send(Request::Signal { to, signal });
            }
            link.receive(&mut incoming);
        }
        self.links.retain(|_, link| link.stage() != Stage::Down);
        self.orphans.retain(|peer| self.links.contains_key(peer));
        incoming
    }

    fn send(&mut self, to: PeerId, channel: Channel, bytes: Vec<u8>) {
        if let Some(link) = self.links.get_mut(&to) {
            link.send(channel, bytes);
        }
    }
}
