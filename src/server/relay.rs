//! One connection's life: passing its WebRTC offers, answers and candidates to others in its room.

use std::time::Duration;

use async_trait::async_trait;
use axum::extract::ws::Message;
use futures::StreamExt;
use matchbox_protocol::{JsonPeerEvent, PeerRequest};
use matchbox_signaling::common_logic::parse_request;
use matchbox_signaling::{NoCallbacks, SignalingTopology, WsStateMeta};

use super::rooms::Rooms;
use super::signal::is_sound;

/// Clients say that they are alive every 10 s.
const IDLE: Duration = Duration::from_secs(60);
/// An offer is under 2 KiB.
const MAX_MESSAGE_BYTES: usize = 16 << 10;
/// What a connection may have relayed in all. Meeting one peer takes a few KiB.
const MAX_RELAYED_BYTES: usize = 4 << 20;

pub(super) struct Relay;

#[async_trait]
impl SignalingTopology<NoCallbacks, Rooms> for Relay {
    async fn state_machine(mut meta: WsStateMeta<NoCallbacks, Rooms>) {
        let (rooms, sender) = (meta.state, meta.peer_id);
        let entered = |code: &_| rooms.enter(code, sender, meta.sender.clone()).is_some();
        if let Some(code) = meta.room.parse().ok().filter(entered) {
            let mut relayed = 0;
            while let Ok(Some(Ok(message))) = tokio::time::timeout(IDLE, meta.receiver.next()).await
            {
                let bytes = match &message {
                    Message::Text(text) => text.len(),
                    Message::Ping(_) | Message::Pong(_) => continue,
                    Message::Binary(_) | Message::Close(_) => break,
                };
                if bytes > MAX_MESSAGE_BYTES || relayed > MAX_RELAYED_BYTES {
                    break;
                }
                match parse_request(Ok(message)) {
                    Ok(PeerRequest::Signal { receiver, data }) if is_sound(&data) => {
                        relayed += bytes;
                        rooms.pass_on(&code, receiver, &JsonPeerEvent::Signal { sender, data });
                    }
                    Ok(PeerRequest::KeepAlive) => {}
                    Ok(PeerRequest::Signal { .. }) | Err(_) => break,
                }
            }
            rooms.leave(&code, sender);
        }
        _ = meta.sender.send(Ok(Message::Close(None)));
    }
}
