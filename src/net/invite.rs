//! Finding a room: server addresses, room codes and invites.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use url::Url;

use super::moment::Moment;
use super::wire::{PROTOCOL_VERSION, fingerprint};
use crate::sim::{Options, RULES_VERSION, Row, Setup};

/// Why some text is not an invite, a room code or a server's address.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum AddressError {
    #[error("a server's address starts with ws://, wss://, http:// or https://")]
    Server,
    #[error("a room code is {} letters and digits", RoomCode::LENGTH)]
    Code,
    #[error("an invite looks like http://192.168.1.20:3536/join/ABCD2345EF")]
    Invite,
}

/// Names a room. It is the only secret that guards one, so it is too long to guess.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct RoomCode(String);

impl RoomCode {
    /// Of 32 symbols each: 50 bits.
    const LENGTH: usize = 10;
    /// Without I, L, O and U, which are misread.
    const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

    /// A code for a new room.
    pub fn random() -> Self {
        let mut bytes = [0; Self::LENGTH];
        getrandom::fill(&mut bytes).expect("the system has a source of randomness");
        Self(bytes.into_iter().map(symbol).map(char::from).collect())
    }

    /// A code for a new room on `shard`.
    pub fn random_on(shard: Shard) -> Self {
        Self(format!("{shard}{}", &Self::random().0[shard.0.len()..]))
    }

    /// The shard that has the room.
    pub fn shard(&self) -> Shard {
        Shard(self.0.as_bytes().as_chunks().0[0])
    }
}

fn symbol(byte: u8) -> u8 {
    RoomCode::ALPHABET[usize::from(byte % 32)]
}

impl TryFrom<String> for RoomCode {
    type Error = AddressError;

    fn try_from(text: String) -> Result<Self, AddressError> {
        text.parse()
    }
}

/// The first two symbols of a room's code. They are all of it that a websocket's address shows, and
/// all that a proxy needs to send a room's machines to one process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard([u8; 2]);

impl Shard {
    /// Where every public room is, so that one process has the whole list.
    pub const PUBLIC: Self = Self(*b"P0");

    /// The shard that `number` picks.
    pub fn of(number: u32) -> Self {
        Self([number as u8, (number >> 8) as u8].map(symbol))
    }
}

impl FromStr for Shard {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let symbols = <[u8; 2]>::try_from(text.as_bytes()).ok();
        let symbols = symbols.filter(|s| s.iter().all(|s| RoomCode::ALPHABET.contains(s)));
        symbols.map(Self).ok_or(AddressError::Code)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.escape_ascii())
    }
}

impl FromStr for RoomCode {
    type Err = AddressError;

    /// Reads a code as someone might copy it from a screen.
    fn from_str(text: &str) -> Result<Self, AddressError> {
        let code = text.to_ascii_uppercase().replace([' ', '-'], "");
        let code = code.trim().replace('O', "0").replace(['I', 'L'], "1");
        let is_code =
            code.len() == Self::LENGTH && code.bytes().all(|b| Self::ALPHABET.contains(&b));
        is_code.then_some(Self(code)).ok_or(AddressError::Code)
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A signalling server's address, as `http://` or `https://` with no slash at the end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerUrl(String);

impl ServerUrl {
    /// The websocket that leads to `shard`.
    pub fn socket(&self, shard: Shard) -> String {
        format!("ws{}/socket/{shard}", &self.0["http".len()..])
    }
}

impl FromStr for ServerUrl {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let url = Url::parse(text.trim()).map_err(|_| AddressError::Server)?;
        let scheme = match url.scheme() {
            "ws" | "http" => "http",
            "wss" | "https" => "https",
            _ => return Err(AddressError::Server),
        };
        let rest = &url[url::Position::BeforeHost..url::Position::AfterPath];
        Ok(Self(format!("{scheme}://{}", rest.trim_end_matches('/'))))
    }
}

impl From<std::net::SocketAddr> for ServerUrl {
    fn from(address: std::net::SocketAddr) -> Self {
        Self(format!("http://{address}"))
    }
}

impl fmt::Display for ServerUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// All that a friend needs to find a room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invite {
    /// Where the room is.
    pub server: ServerUrl,
    /// Which room it is.
    pub room: RoomCode,
}

impl Invite {
    /// Reads a link, or the code of a room on `server`.
    ///
    /// # Errors
    /// If it is neither.
    pub fn read(text: &str, server: Option<ServerUrl>) -> Result<Self, AddressError> {
        match server.filter(|_| !text.contains('/')) {
            Some(server) => text.parse().map(|room| Self { server, room }),
            None => text.parse(),
        }
    }
}

impl FromStr for Invite {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let link: ServerUrl = text.parse().map_err(|_| AddressError::Invite)?;
        // Chat programs and people add a full stop, and change the case.
        let at = link.0.to_ascii_lowercase().rfind("/join/");
        let (server, code) = link.0.split_at(at.ok_or(AddressError::Invite)?);
        Ok(Self {
            server: server.parse().map_err(|_| AddressError::Invite)?,
            room: code["/join/".len()..].trim_end_matches('.').parse()?,
        })
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/join/{}", self.server, self.room)
    }
}

/// What two builds must share to play together. It includes the outcome of a few seconds between
/// bots, so a change to the rules, the tuning or the bots rarely goes unnoticed until a desync.
pub fn version() -> &'static str {
    static VERSION: LazyLock<String> = LazyLock::new(work_out_version);
    &VERSION
}

fn work_out_version() -> String {
    let setup = Setup::new(Options::default(), 0).expect("the default options are valid");
    let mut moment = Moment::new(&setup);
    for _ in 0..1200 {
        moment.advance(&setup, Row::BOTS);
    }
    let build = fingerprint(&(PROTOCOL_VERSION, RULES_VERSION, &setup, moment.checksum()));
    let release = env!("CARGO_PKG_VERSION");
    format!("{release}-{:08x}", u32::from_le_bytes(build))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invite_reads_the_same_however_it_was_copied() {
        let clean = "http://10.0.0.2:3536/join/AB0D2341EF";
        for copied in [
            clean,
            "  http://10.0.0.2:3536/join/AB0D2341EF\r\n",
            "HTTP://10.0.0.2:3536/JOIN/ab0d2341ef/",
            "ws://10.0.0.2:3536/join/abod234lef.",
            "http://10.0.0.2:3536/join/AB0D2-341EF?from=chat#top",
        ] {
            assert_eq!(copied.parse::<Invite>().unwrap().to_string(), clean);
        }
    }

    #[test]
    fn what_is_not_an_invite_says_why() {
        for (text, error) in [
            ("", AddressError::Invite),
            ("hello", AddressError::Invite),
            ("http://join/AB0D2341EF", AddressError::Invite),
            ("ftp://example.org/join/AB0D2341EF", AddressError::Invite),
            ("http://example.org/join/AB0D", AddressError::Code),
            ("http://example.org/join/ÅB0D2341EF", AddressError::Code),
        ] {
            assert_eq!(text.parse::<Invite>(), Err(error), "{text}");
        }
    }

    #[test]
    fn a_code_is_read_on_the_given_server_and_a_link_on_its_own() {
        let read = |text| Invite::read(text, "http://ours".parse().ok()).map(|it| it.to_string());
        assert_eq!(read("ab0d2-341ef").unwrap(), "http://ours/join/AB0D2341EF");
        let link = "http://theirs/join/AB0D2341EF";
        assert_eq!(read(link).unwrap(), link);
        assert_eq!(read("AB0D"), Err(AddressError::Code));
    }

    #[test]
    fn a_secure_server_under_a_path_keeps_both() {
        let invite: Invite = "https://example.org/play/join/AB0D2341EF".parse().unwrap();
        let url = invite.server.socket(invite.room.shard());
        assert_eq!(url, "wss://example.org/play/socket/AB");
    }
}
