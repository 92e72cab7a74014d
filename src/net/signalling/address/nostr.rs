//! The invite to a room with no server: `PAGE#via=RELAY+RELAY&stun=SERVER&room=SECRET`.
//!
//! A browser never sends what follows the `#` to the page's host. The secret comes last, so that an
//! invite that is cut off anywhere is seen to be.

use std::fmt;
use std::str::FromStr;

use url::{Host, Position, Url};

use super::pasted::{has_scheme, is_separator, visible, without_opening};
use super::{AddressError, RoomSecret, ServerUrl};
use crate::net::signalling::IceUrl;

const MARK: &str = "#via=";
/// What stands before the mark when there is no page.
const NO_PAGE: &str = "dragback://join";

/// A Nostr relay's address. It prints without its scheme if that is `wss://`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NostrUrl(Url);

impl NostrUrl {
    const MAX_BYTES: usize = 128;

    /// The websocket's address.
    pub fn socket(&self) -> String {
        self.0.to_string()
    }

    /// The machine that it is on.
    pub fn host(&self) -> Host {
        let host = self.0.host().map(|host| host.to_owned());
        host.expect("a websocket's address has a host")
    }
}

impl FromStr for NostrUrl {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let text = visible(text);
        let (scheme, rest) = text.split_once("://").unwrap_or(("wss", &text));
        let scheme = match &*scheme.to_ascii_lowercase() {
            "ws" | "http" => "ws",
            "wss" | "https" => "wss",
            _ => return Err(AddressError::NostrRelay),
        };
        // These need no escaping in an invite.
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "._-:/[]".contains(c);
        let url = Url::parse(&format!("{scheme}://{}", rest.trim_end_matches('/'))).ok();
        let is_usable = |url: &Url| {
            let path = url.path();
            let is_tidy = path == "/" || !path.ends_with('/') && !path.contains("//");
            rest.chars().all(is_plain) && is_tidy && url.as_str().len() <= Self::MAX_BYTES
        };
        (url.filter(is_usable).map(Self)).ok_or(AddressError::NostrRelay)
    }
}

impl fmt::Display for NostrUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self.0.scheme() {
            "wss" => &self.0[Position::BeforeHost..],
            _ => self.0.as_str(),
        };
        f.pad(text.trim_end_matches('/'))
    }
}

/// Where the game for browsers is published.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PageUrl(String);

impl PageUrl {
    /// The page that this build's invites open. Whoever publishes a build sets it, in the
    /// environment variable `DRAGBACK_DEFAULT_PAGE`.
    pub fn built_in() -> Option<Self> {
        option_env!("DRAGBACK_DEFAULT_PAGE")?.parse().ok()
    }
}

impl FromStr for PageUrl {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let url: ServerUrl = text.parse().or(Err(AddressError::Page))?;
        let url = url.to_string();
        let slash = if url.ends_with(".html") { "" } else { "/" };
        Ok(Self(url + slash))
    }
}

impl fmt::Display for PageUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The hosts through which a room with no server meets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NostrHosts {
    relays: Vec<NostrUrl>,
    stun: Vec<IceUrl>,
}

impl NostrHosts {
    /// The most relays.
    pub const MAX_RELAYS: usize = 8;
    /// The most STUN servers.
    pub const MAX_STUN: usize = 4;

    /// These relays and STUN servers, without repeats.
    ///
    /// # Errors
    /// If there is no relay, there are too many of either, or a STUN address is a TURN one.
    pub fn new(relays: Vec<NostrUrl>, stun: Vec<IceUrl>) -> Result<Self, AddressError> {
        if stun.iter().any(IceUrl::is_turn) {
            return Err(AddressError::Stun);
        }
        let hosts = Self {
            relays: first_distinct(relays, Self::MAX_RELAYS + 1),
            stun: first_distinct(stun, Self::MAX_STUN + 1),
        };
        let fits = (1..=Self::MAX_RELAYS).contains(&hosts.relays.len())
            && hosts.stun.len() <= Self::MAX_STUN;
        fits.then_some(hosts).ok_or(AddressError::HostCount)
    }

    /// The built-in list: large relays and STUN servers that anyone may use.
    pub fn public() -> Self {
        let relays = ["nos.lol", "nostr.mom", "relay.damus.io", "relay.primal.net"];
        let stun = ["stun:stun.cloudflare.com", "stun:stun.l.google.com:19302"];
        Self {
            relays: relays.iter().flat_map(|it| it.parse()).collect(),
            stun: stun.iter().flat_map(|it| it.parse()).collect(),
        }
    }

    /// The Nostr relays.
    pub fn relays(&self) -> &[NostrUrl] {
        &self.relays
    }

    /// The STUN servers.
    pub fn stun(&self) -> &[IceUrl] {
        &self.stun
    }

    /// The machines that they are on.
    pub fn names(&self) -> Vec<Host> {
        let relays = self.relays.iter().map(NostrUrl::host);
        let stun = self.stun.iter().map(|url| url.host().clone());
        first_distinct(relays.chain(stun), usize::MAX)
    }
}

fn first_distinct<T: PartialEq>(items: impl IntoIterator<Item = T>, most: usize) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if kept.len() < most && !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

/// All that a friend needs to find a room that has no server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NostrInvite {
    /// The page that the invite opens in a browser. Without one it is pasted into the game.
    pub page: Option<PageUrl>,
    /// Where the room meets.
    pub hosts: NostrHosts,
    /// Which room it is.
    pub secret: RoomSecret,
}

impl NostrInvite {
    /// Reads the invite in `text`, if it has the mark of one.
    pub(super) fn find(text: &str) -> Option<Result<Self, AddressError>> {
        // An email may break a link across lines, and escape some of it.
        let text = text.replace("&amp;", "&").replace("%23via", "#via");
        let text = match text.contains(' ') {
            true => text,
            false => text.replace(['\r', '\n'], ""),
        };
        let Some(at) = text.to_ascii_lowercase().find(MARK) else {
            let is_cut_off = text.starts_with("dragback://") || text.ends_with("#via");
            return is_cut_off.then_some(Err(AddressError::CutOff));
        };
        let page = without_opening(text[..at].rsplit(is_separator).next()?);
        let page = has_scheme(page).then(|| page.parse().ok()).flatten();
        Some(Self::read(page, text[at + 1..].split(is_separator).next()?))
    }

    fn read(page: Option<PageUrl>, fragment: &str) -> Result<Self, AddressError> {
        let pairs = Vec::from_iter(url::form_urlencoded::parse(fragment.as_bytes()));
        let value = |key| {
            let pair = pairs.iter().find(|it| it.0.eq_ignore_ascii_case(key));
            pair.map_or("", |pair| &pair.1)
        };
        let secret = RoomSecret::from_link_end(value("room"))?;
        let relays = value("via").split_whitespace().map(str::parse);
        let stun = value("stun").split_whitespace();
        let stun = stun.map(|it| format!("stun:{it}").parse().or(Err(AddressError::Stun)));
        Ok(Self {
            page,
            hosts: NostrHosts::new(
                relays.collect::<Result<_, _>>()?,
                stun.collect::<Result<_, _>>()?,
            )?,
            secret,
        })
    }

    /// The part of the link after its `#`.
    pub fn fragment(&self) -> String {
        let relays = Vec::from_iter(self.hosts.relays.iter().map(ToString::to_string));
        let stun = Vec::from_iter(self.hosts.stun.iter().map(|url| {
            let authority = url.authority();
            authority.trim_end_matches(":3478").to_owned()
        }));
        let stun_key = if stun.is_empty() { "" } else { "&stun=" };
        let (relays, stun) = (relays.join("+"), stun.join("+"));
        format!("via={relays}{stun_key}{stun}&room={}", self.secret)
    }
}

impl fmt::Display for NostrInvite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let page = self.page.as_ref().map_or(NO_PAGE, |page| &page.0);
        write!(f, "{page}#{}", self.fragment())
    }
}
