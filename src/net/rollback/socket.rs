//! The socket that a ggrs session talks to. Nothing from the network passes through it.
//!
//! We do not send ggrs's packets, because a bad one can panic its receiver, they are resent by the
//! wall clock, and there are several a tick. Instead this socket plays the remote end. It copies
//! our inputs from ggrs's packets into the [`InputExchange`], answers handshakes and acks itself,
//! and builds well-formed packets for ggrs from the peers' inputs that have been checked.

use std::collections::BTreeMap;

use ggrs::{Message, NonBlockingSocket};
use serde::{Deserialize, Serialize};

use super::session::SharedExchange;
use crate::net::inputs::{FrameChecksum, InputExchange};
use crate::net::wire::{decode, encode};
use crate::roster::MachineId;
use crate::sim::{Input, Seat};

/// A copy of [`Message`]'s private layout. They convert through bytes, and a test checks the match.
#[derive(Debug, Serialize, Deserialize)]
struct MessageLayout {
    magic: u16,
    body: MessageBody,
}

#[derive(Debug, Serialize, Deserialize)]
enum MessageBody {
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

impl From<&Message> for MessageBody {
    fn from(message: &Message) -> Self {
        let layout: MessageLayout = decode(&encode(message)).expect("the layout matches ggrs's");
        layout.body
    }
}

impl From<MessageBody> for Message {
    fn from(body: MessageBody) -> Self {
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
pub struct GgrsSocket {
    exchange: SharedExchange,
    delivered: BTreeMap<MachineId, Delivered>,
    replies: Vec<(MachineId, Message)>,
}

impl GgrsSocket {
    /// How many times to poll a new session for its handshake with this socket to finish.
    pub const HANDSHAKE_POLLS: usize = 6;

    pub(in crate::net) fn new(exchange: SharedExchange) -> Self {
        Self {
            exchange,
            delivered: BTreeMap::new(),
            replies: Vec::new(),
        }
    }
}

impl NonBlockingSocket<MachineId> for GgrsSocket {
    fn send_to(&mut self, message: &Message, &to: &MachineId) {
        let mut exchange = self.exchange.lock();
        let reply = match MessageBody::from(message) {
            MessageBody::SyncRequest(random) => MessageBody::SyncReply(random),
            MessageBody::Input {
                start_frame, bytes, ..
            } => {
                let first = start_frame as usize - exchange.delay;
                copy_local_inputs(&mut exchange, first, &bytes);
                MessageBody::InputAck((exchange.delay + exchange.sent()) as i32 - 1)
            }
            MessageBody::ChecksumReport { checksum, frame } => {
                // bevy_ggrs combines 64-bit hashes, so the top half is empty.
                let (frame, checksum) = (frame as u32, (checksum as u64).to_le_bytes());
                exchange.checksum = Some(FrameChecksum { frame, checksum });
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
        let exchange = self.exchange.lock();
        let players =
            exchange.seats.len() + exchange.remotes.values().flat_map(|r| &r.seats).count();
        for (&machine, remote) in &exchange.remotes {
            let delivered = self.delivered.entry(machine).or_default();
            let mut deliver = |body: MessageBody| messages.push((machine, body.into()));
            let received = exchange.count(&remote.seats);
            if received > delivered.inputs {
                deliver(MessageBody::Input {
                    connections: vec![(false, ggrs::NULL_FRAME); players],
                    disconnect: false,
                    start_frame: (exchange.delay + delivered.inputs) as i32,
                    ack_frame: ggrs::NULL_FRAME,
                    bytes: pack_inputs(&exchange, &remote.seats, delivered.inputs..received),
                });
                delivered.inputs = received;
            }
            if remote.advantage != delivered.advantage {
                let advantage = remote.advantage.into();
                deliver(MessageBody::QualityReport { advantage, ping: 0 });
                delivered.advantage = remote.advantage;
            }
            if let Some(new) = remote.checksum
                && remote.checksum != delivered.checksum
            {
                deliver(MessageBody::ChecksumReport {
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

fn bits_before(exchange: &InputExchange, seat: Seat, number: usize) -> u16 {
    let before = number.checked_sub(1);
    before.map_or(0, |before| exchange.lane(seat)[before].bits())
}

fn pack_inputs(
    exchange: &InputExchange,
    seats: &[Seat],
    numbers: std::ops::Range<usize>,
) -> Vec<u8> {
    let mut bytes = Vec::new();
    for number in numbers {
        bytes.extend((2 * seats.len() as u16).to_le_bytes());
        for &seat in seats {
            let change = exchange.lane(seat)[number].bits() ^ bits_before(exchange, seat, number);
            bytes.extend(change.to_le_bytes());
        }
    }
    bitfield_rle::encode(bytes)
}

/// Adds the inputs in `packed` that `exchange` does not have yet. `first` is the number of the
/// first.
fn copy_local_inputs(exchange: &mut InputExchange, first: usize, packed: &[u8]) {
    let bytes = bitfield_rle::decode(packed).expect("our own session packed these");
    let frames = bytes.as_chunks::<2>().0.chunks(1 + exchange.seats.len());
    for frame in frames.skip(exchange.sent() - first) {
        let undo = |(&seat, &change)| {
            Input::from_bits(
                u16::from_le_bytes(change) ^ bits_before(exchange, seat, exchange.sent()),
            )
        };
        let inputs: Vec<_> = exchange.seats.iter().zip(&frame[1..]).map(undo).collect();
        exchange.push_local(inputs);
    }
}
