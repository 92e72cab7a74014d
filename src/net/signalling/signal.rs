//! What two machines exchange to set up WebRTC.
//!
//! WebRTC describes a connection in SDP, a text format, but we never send that text. The sender
//! picks out the few values that matter, and the receiver writes new SDP from them. That keeps a
//! stranger's text away from matchbox, which panics on bad SDP. It also hides the other addresses
//! that SDP holds, one of them as a checksum that is easily reversed.

use std::fmt;
use std::net::IpAddr;
use std::num::NonZeroU16;

use serde::{Deserialize, Serialize};

use crate::net::wire::fingerprint;

/// One step in setting up a connection.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    /// The offer, or the answer to it.
    Description(Description),
    /// An address at which the sender may be reachable.
    Candidate(Candidate),
}

/// One end's ICE login and encryption details.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Description {
    user: Token<4>,
    password: Token<22>,
    /// The SHA-256 of its certificate.
    certificate: [u8; 32],
    /// Whether it waits for the other end to begin the encryption.
    passive: bool,
}

/// An ICE user name or password: from `LEAST` to 256 of the characters that ICE allows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
struct Token<const LEAST: usize>(String);

impl<const LEAST: usize> TryFrom<String> for Token<LEAST> {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"+/".contains(&byte);
        let is_token = (LEAST..=256).contains(&text.len()) && text.bytes().all(is_allowed);
        is_token.then_some(Self(text)).ok_or("not an ICE token")
    }
}

impl Description {
    /// Reads this machine's own session description.
    pub fn from_sdp(sdp: &str) -> Option<Self> {
        let value = |prefix| sdp.lines().find_map(|line| line.strip_prefix(prefix));
        let bytes = value("a=fingerprint:sha-256 ")?.split(':');
        let bytes = bytes.map(|byte| u8::from_str_radix(byte, 16).ok());
        Some(Self {
            user: value("a=ice-ufrag:")?.to_owned().try_into().ok()?,
            password: value("a=ice-pwd:")?.to_owned().try_into().ok()?,
            certificate: bytes.collect::<Option<Vec<_>>>()?.try_into().ok()?,
            passive: value("a=setup:")? == "passive",
        })
    }

    /// The name that ICE knows this end by.
    pub fn user(&self) -> &str {
        &self.user.0
    }

    /// A session description with data channels and nothing else.
    pub fn to_sdp(&self, is_offer: bool) -> String {
        let certificate = self.certificate.map(|byte| format!("{byte:02X}")).join(":");
        let setup = match (is_offer, self.passive) {
            (true, _) => "actpass",
            (false, true) => "passive",
            (false, false) => "active",
        };
        let lines = [
            "v=0",
            "o=- 1 1 IN IP4 0.0.0.0",
            "s=-",
            "t=0 0",
            "a=group:BUNDLE 0",
            "m=application 9 UDP/DTLS/SCTP webrtc-datachannel",
            "c=IN IP4 0.0.0.0",
            "a=mid:0",
            &format!("a=ice-ufrag:{}", self.user.0),
            &format!("a=ice-pwd:{}", self.password.0),
            "a=ice-options:trickle",
            &format!("a=fingerprint:sha-256 {certificate}"),
            &format!("a=setup:{setup}"),
            "a=sctp-port:5000",
            "a=max-message-size:65536",
            "",
        ];
        lines.join("\r\n")
    }
}

/// A UDP address at which a machine may be reached.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Candidate {
    pub kind: CandidateKind,
    pub host: Host,
    pub port: NonZeroU16,
    pub priority: u32,
}

/// Where a candidate's address comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CandidateKind {
    /// It is the machine's own.
    Own,
    /// A STUN server saw it, outside the machine's NAT.
    Public,
    /// It is on a TURN server, which relays to the machine.
    Relay,
}

impl CandidateKind {
    const ALL: [Self; 3] = [Self::Own, Self::Public, Self::Relay];

    fn in_sdp(self) -> &'static str {
        match self {
            Self::Own => "host",
            Self::Public => "srflx",
            Self::Relay => "relay",
        }
    }
}

/// An IP address, or the `.local` name behind which a browser hides its address. No other name is
/// allowed, because looking it up would contact a host that the player did not choose.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Host(String);

impl Host {
    /// The address, unless this is a name.
    pub fn address(&self) -> Option<IpAddr> {
        self.0.parse().ok()
    }
}

impl TryFrom<String> for Host {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_label = |label: &str| {
            let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-';
            (1..64).contains(&label.len()) && label.bytes().all(is_allowed)
        };
        let is_host =
            text.parse::<IpAddr>().is_ok() || text.strip_suffix(".local").is_some_and(is_label);
        is_host.then_some(Self(text)).ok_or("not an address")
    }
}

impl Candidate {
    /// Reads one of this machine's candidates from a line of SDP, with or without the `a=`. Returns
    /// `None` for a TCP candidate, which only browsers make.
    pub fn from_sdp(line: &str) -> Option<Self> {
        let line = line.trim_start_matches("a=").strip_prefix("candidate:")?;
        let words = Vec::from_iter(line.split(' '));
        let [_, "1", "udp" | "UDP", priority, host, port, "typ", kind, ..] = words[..] else {
            return None;
        };
        Some(Self {
            kind: (CandidateKind::ALL.into_iter()).find(|known| known.in_sdp() == kind)?,
            host: host.to_owned().try_into().ok()?,
            port: port.parse().ok()?,
            priority: priority.parse().ok()?,
        })
    }
}

/// Writes the candidate as SDP.
impl fmt::Display for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let foundation = u32::from_le_bytes(fingerprint(&(self.kind, &self.host)));
        let (priority, kind) = (self.priority.clamp(1, u32::MAX / 2), self.kind.in_sdp());
        let (host, port) = (&self.host.0, self.port);
        write!(
            f,
            "candidate:{foundation} 1 udp {priority} {host} {port} typ {kind}"
        )?;
        // SDP requires the private address behind this one, but accepts a blank.
        match self.kind {
            CandidateKind::Own => Ok(()),
            _ => f.write_str(" raddr 0.0.0.0 rport 9"),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const RELAYED: &str = "a=candidate:3520917711 1 udp 41885439 192.0.2.9 50123 typ relay \
                           raddr 203.0.113.7 rport 61000 generation 0";

    fn offer() -> String {
        let certificate = ["A7"; 32].join(":");
        format!(
            "v=0\r\no=- 46117 2 IN IP4 203.0.113.7\r\nc=IN IP4 203.0.113.7\r\n{RELAYED}\r\n\
             a=ice-ufrag:k+3Z\r\na=ice-pwd:0123456789abcdefghij/KLM\r\n\
             a=fingerprint:sha-256 {certificate}\r\na=setup:actpass\r\n"
        )
    }

    #[test]
    fn keys_and_candidates_survive_the_trip_and_no_other_address_does() {
        let description = Description::from_sdp(&offer()).unwrap();
        let candidate = Candidate::from_sdp(RELAYED).unwrap();
        let (sdp, line) = (description.to_sdp(true), candidate.to_string());
        assert_eq!(Description::from_sdp(&sdp), Some(description.clone()));
        assert_eq!(Candidate::from_sdp(&line), Some(candidate.clone()));

        let everything = json!([description, candidate, sdp, line]).to_string();
        assert!(everything.contains("192.0.2.9"));
        assert!(!everything.contains("203.0.113") && !everything.contains("3520917711"));
    }

    #[test]
    fn a_signal_cannot_carry_text_of_its_own() {
        let description = json!(Description::from_sdp(&offer()).unwrap());
        for (key, value) in [
            ("user", "abc"),
            ("user", "abcd\r\na=x"),
            ("password", "short"),
        ] {
            let mut forged = description.clone();
            forged[key] = value.into();
            assert!(Description::deserialize(forged).is_err(), "{value}");
        }
        for host in [
            "example.org",
            "a.b.local",
            ".local",
            "1.2.3.4 9 typ host",
            "",
        ] {
            assert!(Host::deserialize(json!(host)).is_err(), "{host}");
        }
        assert!(Host::deserialize(json!("0b6e-4f1c.local")).is_ok());
    }
}
