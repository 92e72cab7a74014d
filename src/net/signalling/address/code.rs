//! The codes that name rooms.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::AddressError;
use super::pasted::visible;
use crate::net::signalling::random_bytes;

/// Without I, L, O and U, which are misread.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

fn symbol(byte: u8) -> u8 {
    ALPHABET[usize::from(byte % 32)]
}

fn random_symbols<const COUNT: usize>() -> String {
    String::from_iter(random_bytes::<COUNT>().map(symbol).map(char::from))
}

/// Reads `count` symbols as someone might copy them from a screen.
fn read_symbols(text: &str, count: usize) -> Option<String> {
    let symbols = visible(text).to_ascii_uppercase().replace([' ', '-'], "");
    let symbols = symbols.replace('O', "0").replace(['I', 'L'], "1");
    let is_valid = symbols.len() == count && symbols.bytes().all(|b| ALPHABET.contains(&b));
    is_valid.then_some(symbols)
}

/// Names a room. It is the only secret that guards one, so it is too long to guess.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct RoomCode(String);

impl RoomCode {
    /// Of 32 symbols each: 50 bits.
    pub(super) const LENGTH: usize = 10;

    /// A code for a new room that is not public.
    pub fn random() -> Self {
        loop {
            let code = Self(random_symbols::<{ Self::LENGTH }>());
            if code.shard() != Shard::PUBLIC {
                return code;
            }
        }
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
        let symbols = symbols.filter(|s| s.iter().all(|s| ALPHABET.contains(s)));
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

    fn from_str(text: &str) -> Result<Self, AddressError> {
        (read_symbols(text, Self::LENGTH).map(Self)).ok_or(AddressError::Code)
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Guards a room that has no server. It is much longer than a [`RoomCode`], because a Nostr relay
/// can test guesses at it as fast as it can hash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoomSecret(String);

impl RoomSecret {
    /// Of 32 symbols each: 130 bits.
    const LENGTH: usize = 26;

    /// A secret for a new room.
    pub fn random() -> Self {
        Self(random_symbols::<{ Self::LENGTH }>())
    }

    pub(super) fn from_link_end(end: &str) -> Result<Self, AddressError> {
        let symbols = RoomCode::symbols_at_start(end);
        if symbols.len() < Self::LENGTH {
            return Err(AddressError::CutOff);
        }
        (read_symbols(&symbols, Self::LENGTH).map(Self)).ok_or(AddressError::Invite)
    }

    /// A key that is no use for any other `purpose`.
    pub(in crate::net) fn derive_key(&self, purpose: &str) -> [u8; 32] {
        blake3::derive_key(purpose, self.0.as_bytes())
    }
}

impl fmt::Display for RoomSecret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
