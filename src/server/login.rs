//! Logins for a TURN relay, in the form that coturn's `use-auth-secret` takes. The password is worked
//! out from the name and a shared secret, so the relay needs no list of users.

use std::fmt;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use sha1::Sha1;

use crate::net::PeerId;

/// How long a login can start a relay for. It can be short, because each connection gets new ones,
/// and a relay that has started goes on.
const LIFE: Duration = Duration::from_secs(10 * 60);

/// One connection between two machines. Both of their logins name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LinkId(pub u64);

/// What a login's name says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Login {
    expires_unix_seconds: u64,
    pub peer: PeerId,
    pub link: LinkId,
}

impl Login {
    /// `unix` is the time since the Unix epoch.
    pub fn new(peer: PeerId, link: LinkId, unix: Duration) -> Self {
        Self {
            expires_unix_seconds: (unix + LIFE).as_secs(),
            peer,
            link,
        }
    }

    pub fn read(name: &str) -> Option<Self> {
        let mut parts = name.split(':');
        Some(Self {
            expires_unix_seconds: parts.next()?.parse().ok()?,
            peer: PeerId(u128::from_str_radix(parts.next()?, 16).ok()?),
            link: LinkId(u64::from_str_radix(parts.next()?, 16).ok()?),
        })
    }

    pub fn has_expired(&self, unix: Duration) -> bool {
        unix.as_secs() > self.expires_unix_seconds
    }

    pub fn password(&self, secret: &str) -> String {
        let mac = Hmac::<Sha1>::new_from_slice(secret.as_bytes());
        let mac = mac.expect("any key will do").chain_update(self.to_string());
        BASE64_STANDARD.encode(mac.finalize().into_bytes())
    }
}

impl fmt::Display for Login {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (expires, peer, link) = (self.expires_unix_seconds, self.peer.0, self.link.0);
        write!(f, "{expires}:{peer:x}:{link:x}")
    }
}
