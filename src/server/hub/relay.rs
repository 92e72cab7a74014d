//! The operator's STUN and TURN servers, and which of them each machine is told to use.

use std::net::IpAddr;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use sha1::Sha1;
use xxhash_rust::xxh3::xxh3_64;

use crate::net::signalling::{CandidateKind, Ice, IceUrl, Signal};
use crate::net::{PeerId, RoomCode};

/// How long a TURN login is valid. It can be short, because each pair of machines gets new logins,
/// and coturn keeps relaying after a login expires.
const LOGIN_LIFE: Duration = Duration::from_secs(10 * 60);

/// The servers that help machines to connect through NAT.
#[derive(Clone, Default)]
pub struct IceServers {
    /// Servers that tell a machine its public address. The relay does that too.
    pub stun: Vec<IceUrl>,
    /// The relay, for machines that cannot or should not connect directly.
    pub relay: Option<Relay>,
}

/// One coturn server, or several that share a secret.
#[derive(Clone)]
pub struct Relay {
    /// Where they listen. Each room is given the addresses of one host.
    pub urls: Vec<IceUrl>,
    /// The addresses that they relay from.
    pub addresses: Vec<IpAddr>,
    /// Their `static-auth-secret`.
    pub secret: String,
    /// Whether public rooms and quick matches are always relayed, to hide players' addresses.
    pub hides_strangers: bool,
}

impl IceServers {
    /// Whether rooms of strangers are relayed.
    pub(in crate::server) fn hides_strangers(&self) -> bool {
        (self.relay.as_ref()).is_some_and(|relay| relay.hides_strangers)
    }

    /// What `peer` needs for one connection in `room`. `now` counts from the Unix epoch.
    pub(in crate::server) fn ice(
        &self,
        room: &RoomCode,
        peer: PeerId,
        relayed: bool,
        now: Duration,
    ) -> Ice {
        let turn = self.relay.iter().flat_map(|relay| relay.urls_for(room));
        let mut urls = Vec::from_iter(turn.clone());
        let stun = self.stun.iter().cloned();
        for url in stun.chain(turn.filter_map(|url| url.as_stun())) {
            if !relayed && !urls.contains(&url) {
                urls.push(url);
            }
        }
        let name = format!("{}:{:x}", (now + LOGIN_LIFE).as_secs(), peer.0);
        Ice {
            urls,
            login: self.relay.as_ref().map(|relay| relay.login(name)),
            relayed,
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

    fn login(&self, name: String) -> (String, String) {
        let mac = Hmac::<Sha1>::new_from_slice(self.secret.as_bytes());
        let mac = mac.expect("any key will do").chain_update(&name);
        (name, BASE64_STANDARD.encode(mac.finalize().into_bytes()))
    }
}
