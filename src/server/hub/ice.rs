//! The STUN and TURN servers, and which of them each machine is told to use.

use std::net::IpAddr;
use std::num::NonZeroU16;

use xxhash_rust::xxh3::xxh3_64;

use crate::net::RoomCode;
use crate::net::signalling::{CandidateKind, Ice, IceUrl, Signal};
use crate::server::login::Login;

/// The servers that help machines to connect through NAT.
#[derive(Clone, Default)]
pub struct IceServers {
    /// Servers that tell a machine its public address. The relay does that too.
    pub stun: Vec<IceUrl>,
    /// The relay, for machines that cannot or should not connect directly.
    pub relay: Option<Relay>,
}

/// The built-in relay, or coturn servers that share a secret.
#[derive(Clone)]
pub struct Relay {
    /// Where coturn listens. Each room is given the addresses of one host.
    pub urls: Vec<IceUrl>,
    /// The UDP port of the built-in relay.
    pub own_port: Option<NonZeroU16>,
    /// The addresses that they relay from.
    pub addresses: Vec<IpAddr>,
    /// What passwords are worked out from: coturn's `static-auth-secret`.
    pub secret: String,
    /// Whether public rooms and quick matches are always relayed, to hide players' addresses.
    pub hides_strangers: bool,
}

impl IceServers {
    /// Whether rooms of strangers are relayed.
    pub(in crate::server) fn hides_strangers(&self) -> bool {
        (self.relay.as_ref()).is_some_and(|relay| relay.hides_strangers)
    }

    /// What the holder of `login` needs for one connection in `room`.
    pub(in crate::server) fn ice(&self, room: &RoomCode, login: Login, relayed: bool) -> Ice {
        let turn = self.relay.iter().flat_map(|relay| relay.urls_for(room));
        let mut urls = Vec::from_iter(turn.clone());
        let stun = self.stun.iter().cloned();
        for url in stun.chain(turn.filter_map(|url| url.as_stun())) {
            if !relayed && !urls.contains(&url) {
                urls.push(url);
            }
        }
        let relay = self.relay.as_ref();
        Ice {
            urls,
            login: relay.map(|relay| (login.to_string(), login.password(&relay.secret))),
            relayed,
            own_relay_port: relay.and_then(|relay| relay.own_port),
        }
    }

    /// Whether `signal` is safe to forward in a relayed room. A candidate that is not at our relay
    /// would reveal its sender's address, or make its receiver send packets that reveal theirs.
    pub(super) fn hides_addresses(&self, signal: &Signal) -> bool {
        let Signal::Candidate(candidate) = signal else {
            return true;
        };
        let place = self.relay.as_ref().zip(candidate.host.address());
        candidate.kind == CandidateKind::Relay
            && place.is_some_and(|(relay, address)| relay.addresses.contains(&address))
    }
}

impl Relay {
    /// The URLs of one host, chosen by hashing so that everyone in `room` gets the same.
    fn urls_for(&self, room: &RoomCode) -> Vec<IceUrl> {
        let hash = |url: &&IceUrl| xxh3_64(format!("{room}{}", url.host()).as_bytes());
        let host = self.urls.iter().max_by_key(hash).map(IceUrl::host);
        let urls = self.urls.iter().filter(|url| Some(url.host()) == host);
        urls.cloned().collect()
    }
}
