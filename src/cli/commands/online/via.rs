//! The flags that name Nostr relays and STUN servers.

use std::str::FromStr;

use crate::cli::args::require;
use crate::net::signalling::IceUrl;
use crate::net::{AddressError, NostrHosts, NostrUrl};
use crate::ui::Internet;

#[derive(clap::Args)]
pub struct ViaArgs {
    /// Meet through this Nostr relay, with no server; may be repeated. `public` is the built-in
    /// list of relays and STUN servers
    #[arg(long, value_name = "URL")]
    via: Vec<Via>,
    /// A STUN server, as stun:HOST[:PORT]; may be repeated [default: those of `public` if it is
    /// named, or else those that you chose in the settings]
    #[arg(long, value_name = "URL", requires = "via")]
    stun: Vec<IceUrl>,
}

#[derive(Clone, PartialEq)]
enum Via {
    Public,
    Relay(NostrUrl),
}

impl FromStr for Via {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        match text.trim().eq_ignore_ascii_case("public") {
            true => Ok(Self::Public),
            false => text.parse().map(Self::Relay),
        }
    }
}

impl ViaArgs {
    /// The hosts that the flags name, if they name any.
    pub fn hosts(&self, settings: &Internet) -> anyhow::Result<Option<NostrHosts>> {
        if self.via.is_empty() {
            return Ok(None);
        }
        let public = NostrHosts::public();
        let relays = self.via.iter().flat_map(|via| match via {
            Via::Public => public.relays(),
            Via::Relay(url) => std::slice::from_ref(url),
        });
        let mut stun = self.stun.clone();
        if stun.is_empty() && self.via.contains(&Via::Public) {
            stun.extend_from_slice(public.stun());
        } else if stun.is_empty() {
            stun.extend_from_slice(settings.hosts().stun());
            stun.retain(|url| settings.allows(url.host()));
        }
        match NostrHosts::new(relays.cloned().collect(), stun) {
            Ok(hosts) => Ok(Some(hosts)),
            Err(error) => require(false, error).map(|()| None),
        }
    }
}
