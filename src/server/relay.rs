//! The operator's STUN and TURN servers, and who is told what about them.

use std::net::IpAddr;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use sha1::Sha1;
use xxhash_rust::xxh3::xxh3_64;

use crate::net::signalling::{CandidateKind, Ice, IceUrl, Signal};
use crate::net::{PeerId, RoomCode};

/// How long a login can start a relay. One is made for each pair of machines as they meet, and
/// coturn keeps a relay that has started.
const LOGIN_LIFE: Duration = Duration::from_secs(10 * 60);

/// What a server tells machines about getting through NAT.
#[derive(Clone, Default)]
pub struct Traversal {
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
    /// The addresses that they lend to machines.
    pub addresses: Vec<IpAddr>,
    /// Their `static-auth-secret`.
    pub secret: String,
    /// Whether rooms of strangers go through one even where they could connect directly.
    pub hides_strangers: bool,
}

impl Traversal {
    /// Whether rooms of strangers are relayed.
    pub(super) fn hides_strangers(&self) -> bool {
        (self.relay.as_ref()).is_some_and(|relay| relay.hides_strangers)
    }

    /// What `peer` needs for one connection in `room`. `now` counts from the Unix epoch.
    pub(super) fn ice(&self, room: &RoomCode, peer: PeerId, relayed: bool, now: Duration) -> Ice {
        let turn = self.relay.iter().flat_map(|relay| relay.urls_for(room));
        let stun = self.stun.iter().cloned();
        let stun = stun.chain(turn.clone().filter_map(|url| url.as_stun()));
        let mut urls = Vec::from_iter(turn);
        for url in stun.filter(|_| !relayed) {
            urls.extend((!urls.contains(&url)).then_some(url));
        }
        let name = format!("{}:{:x}", (now + LOGIN_LIFE).as_secs(), peer.0);
        Ice {
            urls,
            login: self.relay.as_ref().map(|relay| relay.login(name)),
            relayed,
        }
    }

    /// Whether `signal` may be passed on in a relayed room. Any other candidate would give away its
    /// sender's address, or draw packets from its receiver and so give away theirs.
    pub(super) fn is_discreet(&self, signal: &Signal) -> bool {
        let Signal::Candidate(candidate) = signal else {
            return true;
        };
        let place = self.relay.as_ref().zip(candidate.host.address());
        candidate.kind == CandidateKind::Relay
            && place.is_some_and(|(relay, address)| relay.addresses.contains(&address))
    }
}

impl Relay {
    fn urls_for(&self, room: &RoomCode) -> Vec<IceUrl> {
        let draw = |url: &&IceUrl| xxh3_64(format!("{room}{}", url.host()).as_bytes());
        let host = self.urls.iter().max_by_key(draw).map(IceUrl::host);
        Vec::from_iter(
            self.urls
                .iter()
                .filter(|url| Some(url.host()) == host)
                .cloned(),
        )
    }

    fn login(&self, name: String) -> (String, String) {
        let mac = Hmac::<Sha1>::new_from_slice(self.secret.as_bytes());
        let mac = mac.expect("any key will do").chain_update(&name);
        (name, BASE64_STANDARD.encode(mac.finalize().into_bytes()))
    }
}
