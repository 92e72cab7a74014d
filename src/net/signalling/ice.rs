//! The STUN and TURN servers that get two machines through their NATs.

use std::fmt;
use std::num::NonZeroU16;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::net::ServerUrl;

/// The servers to use for one connection. With none, the machines must be directly reachable.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ice {
    /// Their addresses.
    pub urls: Vec<IceUrl>,
    /// The name and password for the TURN servers among them.
    pub login: Option<(String, String)>,
    /// Whether everything goes through the relay, so that neither end learns the other's address.
    pub relayed: bool,
    /// The UDP port of the server's own STUN and TURN. Its host is left to the machine, because a
    /// server may not know the name or address by which it is reached.
    pub own_relay_port: Option<NonZeroU16>,
}

impl Ice {
    /// The length of a login's name, and of its password.
    pub const LOGIN_BYTES: std::ops::RangeInclusive<usize> = 1..=128;

    /// Adds the addresses of the relay that is built into `server`, if it has one.
    pub(super) fn add_relay_at(&mut self, server: &ServerUrl) {
        if let Some(port) = self.own_relay_port {
            let turn = IceUrl {
                scheme: Scheme::Turn,
                host: server.host(),
                port,
            };
            let stun = turn.as_stun().filter(|_| !self.relayed);
            self.urls.splice(..0, [turn].into_iter().chain(stun));
        }
    }

    /// The addresses to give WebRTC. TURN needs a login, or WebRTC would refuse the whole list.
    pub fn usable_urls(&self) -> impl Iterator<Item = &IceUrl> {
        let is_valid = |(name, password): &(String, String)| {
            [name, password]
                .iter()
                .all(|it| Self::LOGIN_BYTES.contains(&it.len()))
        };
        let has_login = self.login.as_ref().is_some_and(is_valid);
        let urls = self.urls.iter().take(IceUrl::MAX_COUNT);
        urls.filter(move |url| has_login || !url.is_turn())
    }
}

/// A STUN or TURN server's address, such as `turn:example.org:3478`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct IceUrl {
    scheme: Scheme,
    host: url::Host,
    port: NonZeroU16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Scheme {
    Stun,
    Turn,
    TurnOverTcp,
    TurnOverTls,
}

/// Why some text is not an [`IceUrl`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it should look like stun:example.org, turn:example.org:3478 or turns:example.org")]
pub struct IceUrlError;

impl IceUrl {
    /// The most that a machine uses for one connection.
    pub const MAX_COUNT: usize = 8;

    /// Whether it is a TURN server, which relays traffic.
    pub fn is_turn(&self) -> bool {
        self.scheme != Scheme::Stun
    }

    /// The same server's STUN address, if it is a TURN server on UDP.
    pub fn as_stun(&self) -> Option<Self> {
        (self.scheme == Scheme::Turn).then(|| Self {
            scheme: Scheme::Stun,
            ..self.clone()
        })
    }

    /// The machine that it is on.
    pub fn host(&self) -> &url::Host {
        &self.host
    }

    /// Its host and port.
    pub fn authority(&self) -> String {
        format!("{}:{}", self.host, self.port)
    }
}

impl FromStr for IceUrl {
    type Err = IceUrlError;

    fn from_str(text: &str) -> Result<Self, IceUrlError> {
        let text = text.trim().to_ascii_lowercase();
        let (scheme, rest) = text.split_once(':').ok_or(IceUrlError)?;
        let (authority, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (scheme, usual_port) = match (scheme, query) {
            ("stun", "") => (Scheme::Stun, "3478"),
            ("turn", "" | "transport=udp") => (Scheme::Turn, "3478"),
            ("turn", "transport=tcp") => (Scheme::TurnOverTcp, "3478"),
            ("turns", "" | "transport=tcp") => (Scheme::TurnOverTls, "5349"),
            _ => return Err(IceUrlError),
        };
        let authority = authority.trim_start_matches("//");
        let (host, port) = match authority.rsplit_once(':') {
            // The colons inside an IPv6 address's brackets do not start a port.
            Some(host_and_port) if !authority.ends_with(']') => host_and_port,
            _ => (authority, usual_port),
        };
        let is_plain = |c: char| c.is_ascii_alphanumeric() || ".-[:]".contains(c);
        if !host.chars().all(is_plain) {
            return Err(IceUrlError);
        }
        Ok(Self {
            scheme,
            host: url::Host::parse(host).map_err(|_| IceUrlError)?,
            port: port.parse().map_err(|_| IceUrlError)?,
        })
    }
}

impl fmt::Display for IceUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (scheme, query) = match self.scheme {
            Scheme::Stun => ("stun", ""),
            Scheme::Turn => ("turn", ""),
            Scheme::TurnOverTcp => ("turn", "?transport=tcp"),
            Scheme::TurnOverTls => ("turns", ""),
        };
        write!(f, "{scheme}:{}{query}", self.authority())
    }
}

impl TryFrom<String> for IceUrl {
    type Error = IceUrlError;

    fn try_from(text: String) -> Result<Self, IceUrlError> {
        text.parse()
    }
}

impl From<IceUrl> for String {
    fn from(url: IceUrl) -> Self {
        url.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_tidied_or_refused() {
        for (typed, tidy) in [
            (" STUN:Example.org ", "stun:example.org:3478"),
            ("turn://192.0.2.1:80?transport=udp", "turn:192.0.2.1:80"),
            ("turn:[2001:db8::1]", "turn:[2001:db8::1]:3478"),
            (
                "turn:a.test?transport=tcp",
                "turn:a.test:3478?transport=tcp",
            ),
            ("turns:a.test", "turns:a.test:5349"),
        ] {
            assert_eq!(typed.parse::<IceUrl>().unwrap().to_string(), tidy);
        }
        for bad in [
            "",
            "a.test",
            "http://a.test",
            "stun:",
            "stun:a:0",
            "turn:me@a",
            "stun:a?b",
        ] {
            assert_eq!(bad.parse::<IceUrl>(), Err(IceUrlError), "{bad}");
        }
    }

    #[test]
    fn a_relay_with_no_login_is_left_out() {
        let urls = ["stun:a.test", "turn:a.test"].map(|url| url.parse().unwrap());
        let mut ice = Ice {
            urls: urls.into(),
            ..Ice::default()
        };
        assert_eq!(ice.usable_urls().count(), 1);
        ice.login = Some(("me".into(), "word".into()));
        assert_eq!(ice.usable_urls().count(), 2);
    }
}
