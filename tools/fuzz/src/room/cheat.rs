//! A machine's connection, with a script's steps done to it. With no steps, it is an honest one.

use std::collections::BTreeSet;

use dragback::net::lab::Port;
use dragback::net::{Channel, Incoming, PeerId, Transport};

use super::script::{Deed, Step};

pub struct Cheat {
    port: Port,
    steps: Vec<Step>,
    frame: u32,
    greeted: BTreeSet<PeerId>,
    /// Each real message after the greetings, with its frame.
    pub sent: Vec<(u32, Channel, Vec<u8>)>,
    /// Whether a change has left a message that does not decode.
    pub has_sent_rubbish: bool,
}

impl Cheat {
    pub fn new(port: Port, steps: Vec<Step>) -> Self {
        Self {
            port,
            steps,
            frame: 0,
            greeted: BTreeSet::new(),
            sent: Vec::new(),
            has_sent_rubbish: false,
        }
    }

    /// What is to be done on this frame, to `peer` if one is named.
    pub fn deeds(&self, peer: Option<PeerId>) -> Vec<Deed> {
        let is_due = |step: &&Step| {
            let is_theirs = |peer: PeerId| step.peers >> (peer.0 % 8) & 1 == 1;
            step.frames().contains(&self.frame) && peer.is_none_or(is_theirs)
        };
        let due = self.steps.iter().filter(is_due);
        due.map(|step| step.deed.clone()).collect()
    }
}

impl Transport for Cheat {
    /// A frame begins with this.
    fn receive(&mut self) -> Vec<Incoming> {
        self.frame += 1;
        for &peer in &self.greeted {
            for deed in self.deeds(Some(peer)) {
                if let Deed::Send(channel, bytes) = deed {
                    self.port.send(peer, channel, bytes);
                }
            }
        }
        self.port.receive()
    }

    fn send(&mut self, to: PeerId, on: Channel, mut message: Vec<u8>) {
        let is_greeting = self.greeted.insert(to);
        if !is_greeting {
            self.sent.push((self.frame, on, message.clone()));
        }
        for deed in self.deeds(Some(to)) {
            match deed {
                Deed::Withhold(channel) if channel == on => return,
                Deed::Change {
                    channel,
                    at,
                    cut,
                    bytes,
                } if channel == on && usize::from(at) + usize::from(cut) <= message.len() => {
                    message.splice(usize::from(at)..usize::from(at) + usize::from(cut), bytes);
                    self.has_sent_rubbish |= !is_greeting && !on.decodes(&message);
                }
                _ => {}
            }
        }
        self.port.send(to, on, message);
    }
}
