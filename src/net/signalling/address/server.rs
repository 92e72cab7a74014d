//! A server's address.

use std::fmt;
use std::str::FromStr;

use url::{Host, Url};

use super::pasted::{has_scheme, is_separator, visible, without_opening};
use super::{AddressError, Shard};

/// A signalling server's address, as `http://` or `https://` with no slash at the end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerUrl(String);

impl ServerUrl {
    /// The websocket that leads to `shard`.
    pub fn socket(&self, shard: Shard) -> String {
        self.socket_at(format_args!("socket/{shard}"))
    }

    /// The websocket that leads to its leaderboards.
    pub fn board_socket(&self) -> String {
        self.socket_at("board")
    }

    fn socket_at(&self, path: impl fmt::Display) -> String {
        format!("ws{}/{path}", &self.0["http".len()..])
    }

    /// The server that this build offers until the player chooses another. Whoever publishes a build
    /// sets it, in the environment variable `DRAGBACK_DEFAULT_SERVER`.
    pub fn built_in() -> Option<Self> {
        option_env!("DRAGBACK_DEFAULT_SERVER")?.parse().ok()
    }

    /// The machine that it is on.
    pub fn host(&self) -> Host {
        let url = Url::parse(&self.0).ok();
        let host = url.and_then(|url| Some(url.host()?.to_owned()));
        host.expect("it was read from a URL with a host")
    }

    /// Gives an address with no scheme the one that its server is likely to speak: https only where
    /// a certificate can be expected.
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
        // This leaves out an IPv6 address's scope, which a URL cannot hold.
        let address = std::net::SocketAddr::new(address.ip(), address.port());
        Self(format!("http://{address}"))
    }
}

impl fmt::Display for ServerUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
