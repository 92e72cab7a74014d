//! The socket that a ggrs session talks to. Nothing from the network passes through it.
//!
//! We do not send ggrs's packets, because a bad one can panic its receiver, they are resent by the
//! wall clock, and there are several a tick. Instead this socket plays the remote end. It copies
//! our inputs from ggrs's packets into the [`Link`], answers handshakes and acks itself, and builds
//! well-formed packets for ggrs from the peers' inputs that have been checked.

use std::collections::BTreeMap;

use ggrs::{Message, NonBlockingSocket};
use serde::{Deserialize, Serialize};

use super::link::{FrameChecksum, Link};
use super::session::SharedLink;
use super::wire::{decode, encode};
use crate::replay::MachineId;
use crate::sim::{Input, Seat};

/// A copy of [`Message`]'s private layout. They convert through bytes, and a test checks the match.
#[derive(Debug, Serialize, Deserialize)]
struct MessageLayout {
    magic: u16,
    body: Body,
}

#[derive(Debug, Serialize, Deserialize)]
enum Body {
    SyncRequest(u32),
    SyncReply(u32),
    Input {
        /// For each player: whether they are disconnected, and their last frame.
        connections: Vec<(bool, i32)>,
        disconnect: bool,
        start_frame: i32,
        ack_frame: i32,
        bytes: Vec<u8>,
    },
    InputAck(i32),
    QualityReport {
        advantage: i16,
        ping: u128,
    },
    QualityReply(u128),
    ChecksumReport {
        checksum: u128,
        frame: i32,
    },
    KeepAlive,
}

impl From<&Message> for Body {
    fn from(message: &Message) -> Self {
        let layout: MessageLayout = decode(&encode(message)).expect("the layout matches ggrs's");
        layout.body
    }
}

impl From<Body> for Message {
    fn from(body: Body) -> Self {
        decode(&encode(&MessageLayout { magic: 1, body })).expect("the layout matches ggrs's")
    }
}

/// What this socket has already handed to ggrs from one peer.
#[derive(Debug, Default)]
struct Delivered {
    inputs: usize,
    advantage: i8,
    checksum: Option<FrameChecksum>,
}

/// A session's [`NonBlockingSocket`]. ggrs's players are the seats that people hold, in order.
#[derive(Debug)]
pub struct LinkSocket {
    link: SharedLink,
    delivered: BTreeMap<MachineId, Delivered>,
    replies: Vec<(MachineId, Message)>,
}

impl LinkSocket {
    /// How many times to poll a new session for its handshake with this socket to finish.
    pub const HANDSHAKE_POLLS: usize = 6;

    pub(super) fn new(link: SharedLink) -> Self {
        Self {
            link,
            delivered: BTreeMap::new(),
            replies: Vec::new(),
        }
    }
}

impl NonBlockingSocket<MachineId> for LinkSocket {
    fn send_to(&mut self, message: &Message, &to: &MachineId) {
        let mut link = self.link.lock();
        let reply = match Body::from(message) {
            Body::SyncRequest(random) => Body::SyncReply(random),
            Body::Input {
                start_frame, bytes, ..
            } => {
                let first = start_frame as usize - link.delay;
                copy_local_inputs(&mut link, first, &bytes);
                Body::InputAck((link.delay + link.sent()) as i32 - 1)
            }
            Body::ChecksumReport { checksum, frame } => {
                // bevy_ggrs combines 64-bit hashes, so the top half is empty.
                let (frame, checksum) = (frame as u32, (checksum as u64).to_le_bytes());
                link.checksum = Some(FrameChecksum { frame, checksum });
                return;
            }
            // Quality reports get no reply, so ggrs's ping stays 0. That keeps the wall clock out
            // of its time sync, and costs nothing because the ping cancels out there.
            _ => return,
        };
        self.replies.push((to, reply.into()));
    }

    fn receive_all_messages(&mut self) -> Vec<(MachineId, Message)> {
        let mut messages = std::mem::take(&mut self.replies);
        let link = self.link.lock();
        let players = link.seats.len() + link.remotes.values().flat_map(|r| &r.seats).count();
        for (&machine, remote) in &link.remotes {
            let delivered = self.delivered.entry(machine).or_default();
            let mut deliver = |body: Body| messages.push((machine, body.into()));
            let received = link.count(&remote.seats);
            if received > delivered.inputs {
                deliver(Body::Input {
                    connections: vec![(false, ggrs::NULL_FRAME); players],
                    disconnect: false,
                    start_frame: (link.delay + delivered.inputs) as i32,
                    ack_frame: ggrs::NULL_FRAME,
                    bytes: pack_inputs(&link, &remote.seats, delivered.inputs..received),
                });
                delivered.inputs = received;
            }
            if remote.advantage != delivered.advantage {
                let advantage = remote.advantage.into();
                deliver(Body::QualityReport { advantage, ping: 0 });
                delivered.advantage = remote.advantage;
            }
            if let Some(new) = remote.checksum
                && remote.checksum != delivered.checksum
            {
                deliver(Body::ChecksumReport {
                    checksum: u64::from_le_bytes(new.checksum).into(),
                    frame: new.frame as i32,
                });
                delivered.checksum = Some(new);
            }
        }
        messages
    }
}

// ggrs packs a frame as its length in bytes and then each seat's input XOR the one before, all as
// little-endian `u16`s, and run-length encodes the whole.

fn bits_before(link: &Link, seat: Seat, number: usize) -> u16 {
    let before = number.checked_sub(1);
    before.map_or(0, |before| link.lane(seat)[before].bits())
}

fn pack_inputs(link: &Link, seats: &[Seat], numbers: std::ops::Range<usize>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for number in numbers {
        bytes.extend((2 * seats.len() as u16).to_le_bytes());
        for &seat in seats {
            let change = link.lane(seat)[number].bits() ^ bits_before(link, seat, number);
            bytes.extend(change.to_le_bytes());
        }
    }
    bitfield_rle::encode(bytes)
}

/// Adds the inputs in `packed` that `link` does not have yet. `first` is the number of the first.
fn copy_local_inputs(link: &mut Link, first: usize, packed: &[u8]) {
    let bytes = bitfield_rle::decode(packed).expect("our own session packed these");
    let frames = bytes.as_chunks::<2>().0.chunks(1 + link.seats.len());
    for frame in frames.skip(link.sent() - first) {
        let undo = |(&seat, &change)| {
            Input::from_bits(u16::from_le_bytes(change) ^ bits_before(link, seat, link.sent()))
        };
        let inputs: Vec<_> = link.seats.iter().zip(&frame[1..]).map(undo).collect();
        link.push_local(inputs);
    }
}
