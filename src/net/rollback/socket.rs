//! The socket that a ggrs session talks to. Nothing from the network passes through it.
//!
//! We do not send ggrs's packets, because a bad one can panic its receiver, they are resent by the
//! wall clock, and there are several a tick. Instead this socket plays the remote end. It answers
//! handshakes and acks itself, and builds well-formed packets from what the [`Session`] has queued.

use std::collections::BTreeMap;

use ggrs::{Message, NonBlockingSocket};
use serde::{Deserialize, Serialize};

use super::session::{InputSource, Session, SessionInput};
use crate::net::wire::{decode, encode};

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

/// What this socket has handed to ggrs from one source.
#[derive(Default)]
struct Delivered {
    frames: i32,
    newest: Vec<SessionInput>,
}

/// A session's [`NonBlockingSocket`].
pub(super) struct GgrsSocket {
    session: Session,
    players: usize,
    delivered: BTreeMap<InputSource, Delivered>,
    replies: Vec<(InputSource, Message)>,
}

impl GgrsSocket {
    pub fn new(session: Session) -> Self {
        Self {
            players: session.players().len(),
            session,
            delivered: BTreeMap::new(),
            replies: Vec::new(),
        }
    }
}

impl NonBlockingSocket<InputSource> for GgrsSocket {
    fn send_to(&mut self, message: &Message, &to: &InputSource) {
        let mut reply = |body: MessageBody| self.replies.push((to, body.into()));
        match MessageBody::from(message) {
            MessageBody::SyncRequest(random) => {
                reply(MessageBody::SyncReply(random));
                // The match clock sets the pace. This keeps ggrs from ever thinking that it is
                // ahead, and slowing down.
                let (advantage, ping) = (-1000, 0);
                reply(MessageBody::QualityReport { advantage, ping });
            }
            MessageBody::Input { .. } => {
                reply(MessageBody::InputAck(self.session.feed().frames as i32 - 1));
            }
            _ => {}
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(InputSource, Message)> {
        let mut messages = std::mem::take(&mut self.replies);
        for (source, inputs) in self.session.feed().queue.drain(..) {
            let delivered = self.delivered.entry(source).or_default();
            let body = MessageBody::Input {
                connections: vec![(false, ggrs::NULL_FRAME); self.players],
                disconnect: false,
                start_frame: delivered.frames,
                ack_frame: ggrs::NULL_FRAME,
                bytes: pack(&inputs, &delivered.newest),
            };
            messages.push((source, body.into()));
            delivered.frames += 1;
            delivered.newest = inputs;
        }
        messages
    }
}

/// ggrs packs a frame as its length in bytes and then each player's input XOR the one before, all
/// little-endian, and run-length encodes the whole.
fn pack(inputs: &[SessionInput], before: &[SessionInput]) -> Vec<u8> {
    let mut bytes = Vec::from((size_of_val(inputs) as u16).to_le_bytes());
    for (index, input) in inputs.iter().enumerate() {
        let before = before.get(index).copied().unwrap_or_default();
        bytes.extend((input.0 ^ before.0).to_le_bytes());
    }
    bitfield_rle::encode(bytes)
}
