//! The WebRTC connection to one other machine.
//!
//! Each has a matchbox socket to itself. A socket keeps one TURN login for life, never gives up on
//! a handshake, and takes all its connections with it if it panics.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::asset::uuid::Uuid;
use bevy::platform::time::Instant;
use bevy_matchbox::matchbox_socket::{
    self as matchbox, PeerEvent, PeerRequest, PeerSignal, PeerState, RtcIceServerConfig,
    SignalingError, Signaller, SignallerBuilder,
};
use bevy_matchbox::prelude::{MatchboxSocket, WebRtcSocketBuilder};
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures::{FutureExt, StreamExt};
use serde_json::{Value, json};

use super::platform;
use crate::net::signalling::{Candidate, CandidateKind, Description, Meeting, Signal};
use crate::net::{Channel, Hindrance, Incoming};

/// In the order that they are added to the socket.
const CHANNELS: [Channel; 2] = [Channel::Datagram, Channel::Reliable];
/// The other end, to a socket that has no other.
const PEER: matchbox::PeerId = matchbox::PeerId(Uuid::max());
/// When a connection that has not come up is reported, and when it is given up.
const SLOW: Duration = Duration::from_secs(10);
const HOPELESS: Duration = Duration::from_secs(30);
/// From each end. A machine with IPv6, a VPN and two networks has about twenty.
const MAX_CANDIDATES: usize = 32;

pub struct Link {
    meeting: Meeting,
    socket: MatchboxSocket,
    to_socket: UnboundedSender<PeerEvent>,
    from_socket: UnboundedReceiver<PeerRequest>,
    own: End,
    theirs: End,
    stage: Stage,
    began: Instant,
}

/// What one end has signalled.
#[derive(Default)]
struct End {
    description: Option<Description>,
    candidates: Vec<Candidate>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Connecting,
    Slow,
    Up,
    Down,
}

impl End {
    /// Notes `signal`, unless it is a repeat, out of order or one too many.
    fn note(&mut self, signal: &Signal) -> bool {
        match (signal, &self.description) {
            (Signal::Description(description), None) => {
                self.description = Some(description.clone());
            }
            (Signal::Candidate(candidate), Some(_))
                if self.candidates.len() < MAX_CANDIDATES
                    && !self.candidates.contains(candidate) =>
            {
                self.candidates.push(candidate.clone());
            }
            _ => return false,
        }
        true
    }

    fn has(&self, kind: CandidateKind) -> bool {
        self.candidates.iter().any(|known| known.kind == kind)
    }
}

impl Link {
    pub fn open(meeting: Meeting) -> Self {
        let ((to_socket, events), (requests, from_socket)) = (unbounded(), unbounded());
        let (username, credential) = meeting.ice.login.clone().unzip();
        // Left alone, matchbox would call Google's STUN servers.
        let ice = RtcIceServerConfig {
            urls: meeting.ice.usable_urls().map(ToString::to_string).collect(),
            username,
            credential,
        };
        let pipe = Mutex::new(Some(Pipe { events, requests }));
        let (socket, messages) = WebRtcSocketBuilder::new("")
            .ice_server(ice)
            .signaller_builder(Arc::new(Piped(pipe)))
            .signaling_keep_alive_interval(None)
            .add_unreliable_channel()
            .add_reliable_channel()
            .build();
        let task = AssertUnwindSafe(messages).catch_unwind().map(|_| Ok(()));
        if meeting.offers {
            _ = to_socket.unbounded_send(PeerEvent::NewPeer(PEER));
        }
        Self {
            meeting,
            socket: (socket, Box::pin(task) as _).into(),
            to_socket,
            from_socket,
            own: End::default(),
            theirs: End::default(),
            stage: Stage::Connecting,
            began: Instant::now(),
        }
    }

    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// Takes in a signal from the other end.
    pub fn hear(&mut self, signal: &Signal) {
        if !self.theirs.note(signal) {
            return;
        }
        let data = match (signal, self.meeting.offers) {
            (Signal::Description(theirs), true) => PeerSignal::Answer(theirs.to_sdp(false)),
            (Signal::Description(theirs), false) => PeerSignal::Offer(theirs.to_sdp(true)),
            (Signal::Candidate(candidate), _) if platform::can_use(candidate) => {
                let text = candidate.to_string();
                let init = json!({"candidate": text, "sdpMid": "0", "sdpMLineIndex": 0});
                PeerSignal::IceCandidate(init.to_string())
            }
            (Signal::Candidate(_), _) => return,
        };
        let sender = PEER;
        _ = (self.to_socket).unbounded_send(PeerEvent::Signal { sender, data });
    }

    /// What there is to signal to the other end.
    pub fn take_signals(&mut self) -> Vec<Signal> {
        let mut signals = Vec::new();
        while let Ok(PeerRequest::Signal { data, .. }) = self.from_socket.try_recv() {
            let text = match data {
                PeerSignal::Offer(sdp) | PeerSignal::Answer(sdp) => {
                    signals.extend(Description::from_sdp(&sdp).map(Signal::Description));
                    sdp
                }
                PeerSignal::IceCandidate(init) => {
                    let init: Value = serde_json::from_str(&init).unwrap_or_default();
                    init["candidate"].as_str().unwrap_or_default().into()
                }
            };
            let may_tell =
                |c: &Candidate| !self.meeting.ice.relayed || c.kind == CandidateKind::Relay;
            let candidates = text.lines().filter_map(Candidate::from_sdp);
            signals.extend(candidates.filter(may_tell).map(Signal::Candidate));
        }
        signals.retain(|signal| self.own.note(signal));
        signals
    }

    /// Adds what has happened since the last call to `incoming`.
    pub fn receive(&mut self, incoming: &mut Vec<Incoming>) {
        let peer = self.meeting.peer;
        let closed = |_| vec![(PEER, PeerState::Disconnected)];
        for (_, state) in self.socket.try_update_peers().unwrap_or_else(closed) {
            self.stage = match (state, self.stage) {
                (PeerState::Connected, _) => {
                    incoming.push(Incoming::Connected(peer));
                    Stage::Up
                }
                (PeerState::Disconnected, Stage::Connecting) => {
                    incoming.push(Incoming::Hindered(self.hindrance()));
                    Stage::Down
                }
                (PeerState::Disconnected, _) => Stage::Down,
            };
        }
        if self.stage == Stage::Connecting && self.began.elapsed() > SLOW {
            incoming.push(Incoming::Hindered(self.hindrance()));
            self.stage = Stage::Slow;
        } else if self.stage == Stage::Slow && self.began.elapsed() > HOPELESS {
            self.stage = Stage::Down;
        }
        for (index, channel) in CHANNELS.into_iter().enumerate().rev() {
            let packets = self.socket.channel_mut(index).receive().into_iter();
            incoming
                .extend(packets.map(|(_, bytes)| Incoming::Message(peer, channel, bytes.into())));
        }
    }

    /// The first step that has not happened.
    fn hindrance(&self) -> Hindrance {
        let ice = &self.meeting.ice;
        let has_relay = ice.usable_urls().any(|url| url.is_turn());
        let has_stun = ice.usable_urls().any(|url| !url.is_turn());
        if self.theirs.description.is_none() {
            Hindrance::NoAnswer
        } else if has_relay && !self.own.has(CandidateKind::Relay) {
            Hindrance::OwnRelay
        } else if has_relay && !self.theirs.has(CandidateKind::Relay) {
            Hindrance::TheirRelay
        } else if has_relay {
            Hindrance::NoRelayedPath
        } else if has_stun && !self.own.has(CandidateKind::Public) {
            Hindrance::Stun
        } else {
            Hindrance::NoDirectPath
        }
    }

    pub fn send(&mut self, channel: Channel, bytes: Vec<u8>) {
        // A closed socket is only a network that delivers nothing.
        _ = (self.socket.channel_mut(channel as usize)).try_send(bytes.into(), PEER);
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.own.description.iter().for_each(platform::hang_up);
    }
}

/// Stands where matchbox expects its own connection to a server.
#[derive(Debug)]
struct Pipe {
    events: UnboundedReceiver<PeerEvent>,
    requests: UnboundedSender<PeerRequest>,
}

#[derive(Debug)]
struct Piped(Mutex<Option<Pipe>>);

#[cfg_attr(not(target_family = "wasm"), async_trait::async_trait)]
#[cfg_attr(target_family = "wasm", async_trait::async_trait(?Send))]
impl SignallerBuilder for Piped {
    async fn new_signaller(
        &self,
        _: Option<u16>,
        _: String,
    ) -> Result<Box<dyn Signaller>, SignalingError> {
        let pipe = self.0.lock().ok().and_then(|mut pipe| pipe.take());
        Ok(Box::new(pipe.expect("a socket asks once")))
    }
}

#[cfg_attr(not(target_family = "wasm"), async_trait::async_trait)]
#[cfg_attr(target_family = "wasm", async_trait::async_trait(?Send))]
impl Signaller for Pipe {
    async fn send(&mut self, request: PeerRequest) -> Result<(), SignalingError> {
        _ = self.requests.unbounded_send(request);
        Ok(())
    }

    async fn next_message(&mut self) -> Result<PeerEvent, SignalingError> {
        let event = self.events.next().await;
        event.ok_or(SignalingError::StreamExhausted)
    }
}
