//! Finding a room: server addresses, room codes and invites.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::net::wire::{PROTOCOL_VERSION, fingerprint};
use crate::sim::{Options, RULES_VERSION, Row, Setup};
use crate::snapshot::Snapshot;

/// Why some text is not an invite, a room code or a server's address.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum AddressError {
    #[error("a server's address looks like play.example.org or http://192.168.1.20:3536")]
    Server,
    #[error("a room code is {} letters and digits", RoomCode::LENGTH)]
    Code,
    #[error("an invite looks like http://192.168.1.20:3536/join/ABCD2345EF")]
    Invite,
    #[error("the invite is cut off before the end of its room code")]
    CutOff,
    #[error("a code alone does not say which server has the room")]
    NoServer,
}

/// What comes between an invite's server and its room code.
const JOIN: &str = "/join/";

/// `text` without the zero-width characters that chat programs put into long words.
fn visible(text: &str) -> String {
    let is_invisible = |c| {
        matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
            || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}')
    };
    text.replace(is_invisible, "").trim().into()
}

/// Whether `c` ends a word: a space, a quote, a round or angle bracket, or other punctuation that
/// no host name holds.
fn is_separator(c: char) -> bool {
    c.is_whitespace() || "\"'`<>(){}*|,;!".contains(c) || !c.is_ascii() && !c.is_alphanumeric()
}

fn is_punctuation(c: char) -> bool {
    !c.is_alphanumeric()
}

/// `word` from where its address starts. A square bracket is part of an address only in IPv6.
fn without_opening(word: &str) -> &str {
    let bracketed = word.rfind('[').map(|at| &word[at..]);
    let is_ipv6 = |rest: &&str| {
        rest.split_inclusive(']')
            .take(1)
            .any(|it| Host::parse(it).is_ok())
    };
    let address = word.trim_start_matches(is_punctuation);
    (bracketed.filter(is_ipv6).filter(|_| !has_scheme(address))).unwrap_or(address)
}

fn has_scheme(text: &str) -> bool {
    let scheme = text.split_once(':').map(|it| it.0.to_ascii_lowercase());
    matches!(scheme.as_deref(), Some("http" | "https" | "ws" | "wss"))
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

    /// Reads the code at the end of a link, where anything may follow it.
    ///
    /// # Errors
    /// If it is cut off, or is no code.
    pub fn from_link_end(end: &str) -> Result<Self, AddressError> {
        let symbols = Self::symbols_at_start(end);
        match symbols.len() < Self::LENGTH {
            true => end.parse().or(Err(AddressError::CutOff)),
            false => symbols.parse(),
        }
    }

    /// The letters and digits that `text` starts with, without any hyphens between them.
    pub fn symbols_at_start(text: &str) -> String {
        let text = visible(text).replace('-', "");
        text.chars()
            .take_while(char::is_ascii_alphanumeric)
            .collect()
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
        let code = visible(text).to_ascii_uppercase().replace([' ', '-'], "");
        let code = code.replace('O', "0").replace(['I', 'L'], "1");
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

    /// Gives an address with no scheme the one that its server is likely to speak. `serve` has no
    /// TLS of its own, so that is https only where a proxy with a certificate can be expected.
    fn guess_scheme(address: &str) -> Option<Url> {
        const LOCAL_ENDINGS: [&str; 5] =
            [".localhost", ".local", ".lan", ".internal", ".home.arpa"];
        if address.contains("//") || address.contains('@') {
            return None;
        }
        let with = |scheme| Url::parse(&format!("{scheme}://{address}")).ok();
        let (plain, secure) = (with("http")?, with("https")?);
        // Each of the two leaves out its own usual port.
        let is_secure = match (plain.host()?, plain.port().or(secure.port())) {
            // A URL may write 10.0.0.2 as 10.2, but from a person that is a typing mistake.
            (Host::Ipv4(ip), _) if !address.starts_with(&ip.to_string()) => return None,
            (_, Some(port)) => matches!(port, 443 | 8443),
            (Host::Domain(name), None) => {
                name.contains('.') && !LOCAL_ENDINGS.iter().any(|end| name.ends_with(end))
            }
            (_, None) => false,
        };
        Some(if is_secure { secure } else { plain })
    }
}

impl FromStr for ServerUrl {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let text = visible(text);
        let unwrapped = without_opening(&text).trim_end_matches(|c| is_separator(c) || c == '.');
        let url = match [&text, unwrapped].into_iter().find(|it| has_scheme(it)) {
            Some(address) => Url::parse(address).ok(),
            None if text.starts_with('/') => None,
            None => Self::guess_scheme(unwrapped),
        };
        let url = url.ok_or(AddressError::Server)?;
        let scheme = match url.scheme() {
            "ws" | "http" => "http",
            _ => "https",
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
    /// Finds the invite in whatever a person pasted: a link, or the code of a room on `server`.
    ///
    /// # Errors
    /// If it holds neither.
    pub fn read(text: &str, server: Option<ServerUrl>) -> Result<Self, AddressError> {
        let text = visible(text).replace('\u{2011}', "-").replace("...", " ");
        let words = text.split(is_separator);
        if !text
            .to_ascii_lowercase()
            .contains(JOIN.trim_end_matches('/'))
        {
            // Any word of ten letters reads as a code, so one in a sentence must also look like one.
            let looks_like_code =
                |word: &&str| word.contains(char::is_numeric) || !word.contains(char::is_lowercase);
            let mut codes = [&*text].into_iter().chain(words.filter(looks_like_code));
            let room = codes.find_map(|code| code.trim_matches(is_punctuation).parse().ok());
            return match (server, room) {
                (Some(server), Some(room)) => Ok(Self { server, room }),
                (None, Some(_)) => Err(AddressError::NoServer),
                (Some(_), None) if !text.contains('/') => Err(AddressError::Code),
                (_, None) => Err(AddressError::Invite),
            };
        }
        // A link by itself is read whole, because an email may have broken it across lines.
        let is_one_link =
            has_scheme(&text) && !text.contains(' ') && text.matches("//").count() < 2;
        let whole = is_one_link.then_some(&*text);
        // Linkify needs a scheme here. Without one it would take my_pc.lan for pc.lan, another host.
        let links = linkify::LinkFinder::new()
            .links(&text)
            .map(|link| link.as_str());
        let mut error = AddressError::Invite;
        for link in whole.into_iter().chain(links).chain(words) {
            match link.parse() {
                Ok(invite) => return Ok(invite),
                Err(AddressError::Invite) => {}
                Err(in_its_code) => error = in_its_code,
            }
        }
        Err(error)
    }
}

impl FromStr for Invite {
    type Err = AddressError;

    /// Reads one link. [`Invite::read`] finds it in other text.
    fn from_str(text: &str) -> Result<Self, AddressError> {
        let link: ServerUrl = text.parse().map_err(|_| AddressError::Invite)?;
        let link = format!("{link}/");
        let at = link.to_ascii_lowercase().rfind(JOIN);
        let (server, end) = link.split_at(at.ok_or(AddressError::Invite)?);
        Ok(Self {
            server: server.parse().map_err(|_| AddressError::Invite)?,
            room: RoomCode::from_link_end(&end[JOIN.len()..])?,
        })
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{JOIN}{}", self.server, self.room)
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
    let mut snapshot = Snapshot::new(&setup);
    for _ in 0..1200 {
        snapshot.advance(&setup, Row::BOTS);
    }
    let build = fingerprint(&(PROTOCOL_VERSION, RULES_VERSION, &setup, snapshot.checksum()));
    let release = env!("CARGO_PKG_VERSION");
    format!("{release}-{:08x}", u32::from_le_bytes(build))
}
