//! The real network: a full WebRTC mesh, set up through a signalling server.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use bevy::tasks::futures_lite::FutureExt;
use bevy_matchbox::matchbox_socket::{self, RtcIceServerConfig, SignalingError};
use bevy_matchbox::prelude::{MatchboxSocket, PeerState, WebRtcSocketBuilder};

use crate::net::{Channel, Incoming, Invite, PeerId, Refusal, Transport, TransportError};

/// How long the server has to let us in.
const SERVER_WAIT: Duration = Duration::from_secs(6);
/// In the order that they are added to the socket.
const CHANNELS: [Channel; 2] = [Channel::Datagram, Channel::Reliable];

/// A [`Transport`] over `bevy_matchbox`.
pub struct WebRtc {
    socket: MatchboxSocket,
    server: String,
    /// When we set out, until the server has answered one way or the other.
    waiting_since: Option<Instant>,
    /// Why the socket's task ended.
    ended: Arc<OnceLock<TransportError>>,
}

impl WebRtc {
    /// Enters the room of `invite`, or opens it if `create`. Bevy's task pools must be running.
    pub fn connect(invite: &Invite, create: bool) -> Self {
        // Left alone, matchbox would call Google's STUN servers.
        let no_ice_servers = RtcIceServerConfig {
            urls: Vec::new(),
            username: None,
            credential: None,
        };
        let (socket, messages) = WebRtcSocketBuilder::new(invite.socket_url(create))
            .ice_server(no_ice_servers)
            .reconnect_attempts(Some(1))
            .add_unreliable_channel()
            .add_reliable_channel()
            .build();

        let (server, ended) = (invite.server.to_string(), Arc::new(OnceLock::new()));
        let task = {
            let (server, ended) = (server.clone(), ended.clone());
            async move {
                // matchbox panics on a bad session description. Our server passes on none, and
                // to the match one from any other is only an outage.
                let why = match AssertUnwindSafe(messages).catch_unwind().await {
                    Ok(Err(error)) => explain(error, server),
                    _ => unreachable(server, "it hung up"),
                };
                _ = ended.set(why);
                Ok(())
            }
        };
        Self {
            socket: (socket, Box::pin(task) as _).into(),
            server,
            waiting_since: Some(Instant::now()),
            ended,
        }
    }

    /// The server's answer, the one time that there is one.
    fn admission(&mut self) -> Option<Incoming> {
        let since = self.waiting_since?;
        let answer = match (self.socket.id(), self.ended.get()) {
            (Some(id), _) => Incoming::Admitted(peer_id(id)),
            (None, Some(why)) => Incoming::Failed(why.clone()),
            (None, None) if since.elapsed() > SERVER_WAIT => {
                Incoming::Failed(unreachable(self.server.clone(), "it does not answer"))
            }
            (None, None) => return None,
        };
        self.waiting_since = None;
        Some(answer)
    }
}

impl Transport for WebRtc {
    fn receive(&mut self) -> Vec<Incoming> {
        let mut incoming = Vec::from_iter(self.admission());
        if self.waiting_since.is_some() {
            return incoming;
        }
        let changes = self
            .socket
            .try_update_peers()
            .unwrap_or_default()
            .into_iter();
        let connected = changes.filter(|&(_, state)| state == PeerState::Connected);
        incoming.extend(connected.map(|(id, _)| Incoming::Connected(peer_id(id))));
        for (index, channel) in CHANNELS.into_iter().enumerate().rev() {
            let packets = self.socket.channel_mut(index).receive().into_iter();
            incoming
                .extend(packets.map(|(id, p)| Incoming::Message(peer_id(id), channel, p.into())));
        }
        incoming
    }

    fn send(&mut self, to: PeerId, channel: Channel, bytes: Vec<u8>) {
        let to = matchbox_socket::PeerId(bevy::asset::uuid::Uuid::from_u128(to.0));
        // A closed socket is only a network that delivers nothing.
        _ = self
            .socket
            .channel_mut(channel as usize)
            .try_send(bytes.into(), to);
    }
}

fn peer_id(id: matchbox_socket::PeerId) -> PeerId {
    PeerId(id.0.as_u128())
}

fn unreachable(server: String, cause: impl ToString) -> TransportError {
    let cause = cause.to_string();
    TransportError::Unreachable { server, cause }
}

fn explain(error: matchbox_socket::Error, server: String) -> TransportError {
    use matchbox_socket::Error::{ConnectionFailed, Disconnected};
    let (ConnectionFailed(error) | Disconnected(error)) = error;
    match error {
        SignalingError::WebSocket(tungstenite::Error::Http(response)) => {
            match Refusal::from_status(response.status().as_u16()) {
                Some(refusal) => TransportError::Refused(refusal),
                None => unreachable(server, format_args!("it answered {}", response.status())),
            }
        }
        SignalingError::WebSocket(tungstenite::Error::Io(error)) => unreachable(server, error),
        SignalingError::WebSocket(error) => unreachable(server, error),
        error => unreachable(server, error),
    }
}
