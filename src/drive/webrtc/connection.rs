//! One WebRTC connection to another machine.
//!
//! Each connection has its own matchbox socket, because a socket keeps one TURN login for life,
//! never gives up on a handshake, and loses all of its connections if it panics.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex};

use bevy::asset::uuid::Uuid;
use bevy_matchbox::matchbox_socket::{
    self as matchbox, PeerEvent, PeerRequest, PeerSignal, PeerState, RtcIceServerConfig,
    SignalingError, Signaller, SignallerBuilder,
};
use bevy_matchbox::prelude::{MatchboxSocket, WebRtcSocketBuilder};
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures::{FutureExt, StreamExt};
use serde_json::{Value, json};

use super::platform;
use crate::net::signalling::{Attempt, Candidate, CandidateKind, Description, Meeting, Signal};
use crate::net::{Channel, ConnectFailure};

/// The channels, in the order that they are added to the socket.
const CHANNELS: [Channel; 2] = [Channel::Datagram, Channel::Reliable];
/// The id that matchbox knows the peer by. Any will do, because each socket has only one peer.
const PEER: matchbox::PeerId = matchbox::PeerId(Uuid::max());
/// The most candidates from each end. A machine with IPv6, a VPN and two networks has about twenty.
const MAX_CANDIDATES: usize = 32;

pub struct PeerConnection {
    meeting: Meeting,
    socket: MatchboxSocket,
    to_socket: UnboundedSender<PeerEvent>,
    from_socket: UnboundedReceiver<PeerRequest>,
    own: Signalled,
    theirs: Signalled,
    state: ConnectionState,
}

/// What one end has signalled.
#[derive(Default)]
struct Signalled {
    description: Option<Description>,
    candidates: Vec<Candidate>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ConnectionState {
    Connecting,
    Up,
    Down,
}

impl Signalled {
    /// Records `signal`. Returns false if it is a repeat, out of order or over the limit.
    fn record(&mut self, signal: &Signal) -> bool {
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

impl PeerConnection {
    pub fn open(meeting: Meeting) -> Self {
        let ((to_socket, events), (requests, from_socket)) = (unbounded(), unbounded());
        let (username, credential) = meeting.ice.login.clone().unzip();
        // Without a list of servers, matchbox would call Google's STUN servers.
        let ice = RtcIceServerConfig {
            urls: meeting.ice.usable_urls().map(ToString::to_string).collect(),
            username,
            credential,
        };
        let pipe = Mutex::new(Some(Pipe { events, requests }));
        let (socket, messages) = WebRtcSocketBuilder::new("")
            .ice_server(ice)
            .signaller_builder(Arc::new(PipeBuilder(pipe)))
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
            own: Signalled::default(),
            theirs: Signalled::default(),
            state: ConnectionState::Connecting,
        }
    }

    pub fn attempt(&self) -> Attempt {
        self.meeting.attempt
    }

    pub fn state(&mut self) -> ConnectionState {
        let closed = |_| vec![(PEER, PeerState::Disconnected)];
        for (_, state) in self.socket.try_update_peers().unwrap_or_else(closed) {
            self.state = match state {
                PeerState::Connected => ConnectionState::Up,
                PeerState::Disconnected => ConnectionState::Down,
            };
        }
        self.state
    }

    /// Takes in a signal from the other end.
    pub fn receive_signal(&mut self, signal: &Signal) {
        if !self.theirs.record(signal) {
            return;
        }
        let data = match (signal, self.meeting.offers) {
            (Signal::Description(theirs), true) => PeerSignal::Answer(theirs.to_sdp(false)),
            (Signal::Description(theirs), false) => PeerSignal::Offer(theirs.to_sdp(true)),
            (Signal::Candidate(candidate), _) => {
                let text = candidate.to_string();
                let init = json!({"candidate": text, "sdpMid": "0", "sdpMLineIndex": 0});
                PeerSignal::IceCandidate(init.to_string())
            }
        };
        let sender = PEER;
        _ = (self.to_socket).unbounded_send(PeerEvent::Signal { sender, data });
    }

    /// The signals to send to the other end, through the meeting place.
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
            let may_reveal =
                |c: &Candidate| !self.meeting.ice.relayed || c.kind == CandidateKind::Relay;
            let candidates = text.lines().filter_map(Candidate::from_sdp);
            signals.extend(candidates.filter(may_reveal).map(Signal::Candidate));
        }
        signals.retain(|signal| self.own.record(signal));
        signals
    }

    /// The messages that have come since the last call. The reliable ones are first, because the
    /// greeting is among them.
    pub fn take_messages(&mut self) -> Vec<(Channel, Vec<u8>)> {
        let mut messages = Vec::new();
        for (index, channel) in CHANNELS.into_iter().enumerate().rev() {
            let received = self.socket.channel_mut(index).receive().into_iter();
            messages.extend(received.map(|(_, bytes)| (channel, bytes.into())));
        }
        messages
    }

    /// Why the connection is not up: the first step of connecting that has not happened.
    pub fn connect_failure(&self) -> ConnectFailure {
        let ice = &self.meeting.ice;
        let has_relay = ice.usable_urls().any(|url| url.is_turn());
        let has_stun = ice.usable_urls().any(|url| !url.is_turn());
        if self.theirs.description.is_none() {
            ConnectFailure::NoAnswer
        } else if has_relay && !self.own.has(CandidateKind::Relay) {
            ConnectFailure::OwnRelay
        } else if has_relay && !self.theirs.has(CandidateKind::Relay) {
            ConnectFailure::TheirRelay
        } else if has_relay {
            ConnectFailure::NoRelayedPath
        } else if has_stun && !self.own.has(CandidateKind::Public) {
            ConnectFailure::Stun
        } else {
            ConnectFailure::NoDirectPath
        }
    }

    pub fn send(&mut self, channel: Channel, bytes: Vec<u8>) {
        // An error means that the socket has closed, which the protocol treats as packet loss.
        _ = (self.socket.channel_mut(channel as usize)).try_send(bytes.into(), PEER);
    }
}

impl Drop for PeerConnection {
    fn drop(&mut self) {
        self.own.description.iter().for_each(platform::hang_up);
    }
}

/// Replaces matchbox's own connection to a signalling server with two queues that we control.
#[derive(Debug)]
struct Pipe {
    events: UnboundedReceiver<PeerEvent>,
    requests: UnboundedSender<PeerRequest>,
}

#[derive(Debug)]
struct PipeBuilder(Mutex<Option<Pipe>>);

#[cfg_attr(not(target_family = "wasm"), async_trait::async_trait)]
#[cfg_attr(target_family = "wasm", async_trait::async_trait(?Send))]
impl SignallerBuilder for PipeBuilder {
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
