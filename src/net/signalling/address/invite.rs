//! Invites, and finding one in pasted text.

use std::fmt;
use std::str::FromStr;

use url::Host;

use super::pasted::{has_scheme, is_punctuation, is_separator, visible};
use super::{AddressError, NostrInvite, RoomCode, ServerUrl};

/// What comes between an invite's server and its room code.
const JOIN: &str = "/join/";

/// All that a friend needs to find a room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Invite {
    /// The room is on a server.
    Server {
        /// Where the room is.
        server: ServerUrl,
        /// Which room it is.
        room: RoomCode,
    },
    /// The room has no server, and meets through Nostr relays.
    Nostr(NostrInvite),
}

impl Invite {
    /// The room's code or secret, which no other room has.
    pub fn room_name(&self) -> String {
        match self {
            Self::Server { room, .. } => room.to_string(),
            Self::Nostr(invite) => invite.secret.to_string(),
        }
    }

    /// The hosts that a machine contacts to enter the room.
    pub fn hosts(&self) -> Vec<Host> {
        match self {
            Self::Server { server, .. } => vec![server.host()],
            Self::Nostr(invite) => invite.hosts.names(),
        }
    }

    /// Finds the invite in whatever a person pasted: a link, or the code of a room on `server`.
    ///
    /// # Errors
    /// If it holds neither.
    pub fn read(text: &str, server: Option<ServerUrl>) -> Result<Self, AddressError> {
        let text = visible(text).replace('\u{2011}', "-").replace("...", " ");
        if let Some(found) = NostrInvite::find(&text) {
            return found.map(Self::Nostr);
        }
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
                (Some(server), Some(room)) => Ok(Self::Server { server, room }),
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
        if let Some(found) = NostrInvite::find(&visible(text)) {
            return found.map(Self::Nostr);
        }
        let link: ServerUrl = text.parse().map_err(|_| AddressError::Invite)?;
        let link = format!("{link}/");
        let at = link.to_ascii_lowercase().rfind(JOIN);
        let (server, end) = link.split_at(at.ok_or(AddressError::Invite)?);
        Ok(Self::Server {
            server: server.parse().map_err(|_| AddressError::Invite)?,
            room: RoomCode::from_link_end(&end[JOIN.len()..])?,
        })
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Server { server, room } => write!(f, "{server}{JOIN}{room}"),
            Self::Nostr(invite) => invite.fmt(f),
        }
    }
}
