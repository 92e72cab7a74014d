//! A machine's connection, tampered with by a script's steps. With no steps, it is honest.

use std::collections::BTreeSet;

use dragback::net::lab::Port;
use dragback::net::{Channel, Incoming, PeerId, Transport, is_packet};

use super::script::{Action, Step};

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

    /// The actions that are due on this frame: those aimed at `peer`, or all of them for `None`.
    pub fn actions(&self, peer: Option<PeerId>) -> Vec<Action> {
        let is_due = |step: &&Step| {
            let is_theirs = |peer: PeerId| step.peers >> (peer.0 % 8) & 1 == 1;
            step.frames().contains(&self.frame) && peer.is_none_or(is_theirs)
        };
        let due = self.steps.iter().filter(is_due);
        due.map(|step| step.action.clone()).collect()
    }
}

impl Transport for Cheat {
    /// This also counts frames, because each begins with a call to it.
    fn receive(&mut self) -> Vec<Incoming> {
        self.frame += 1;
        for &peer in &self.greeted {
            for action in self.actions(Some(peer)) {
                if let Action::Send(channel, bytes) = action {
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
        for action in self.actions(Some(to)) {
            match action {
                Action::Withhold(channel) if channel == on => return,
                Action::Change {
                    channel,
                    at,
                    cut,
                    bytes,
                } if channel == on && usize::from(at) + usize::from(cut) <= message.len() => {
                    message.splice(usize::from(at)..usize::from(at) + usize::from(cut), bytes);
                    self.has_sent_rubbish |= !is_greeting && !is_packet(&message);
                }
                _ => {}
            }
        }
        self.port.send(to, on, message);
    }
}
