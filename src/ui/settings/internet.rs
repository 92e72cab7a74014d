//! The `[internet]` table: the hosts through which a room with no server meets, and which of them the
//! player has agreed to.

use serde::{Deserialize, Serialize};
use url::Host;

use super::Spelled;
use crate::net::signalling::{Ice, IceUrl};
use crate::net::{AddressError, NostrHosts, NostrUrl, PageUrl};

/// The oldest agreement is forgotten after this many.
const MAX_AGREED: usize = 100;

/// A list that is `None` is the built-in one, whatever that is in this version.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Internet {
    pub(in crate::ui) relays: Option<Vec<Spelled<NostrUrl>>>,
    pub(in crate::ui) stun: Option<Vec<IceUrl>>,
    pub(in crate::ui) turn: Option<IceUrl>,
    pub(in crate::ui) turn_user: Option<String>,
    pub(in crate::ui) turn_password: Option<String>,
    pub(in crate::ui) page: Option<Spelled<PageUrl>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(in crate::ui) agreed: Vec<String>,
}

impl Internet {
    /// The relays and STUN servers that a new room uses.
    pub fn hosts(&self) -> NostrHosts {
        self.checked_hosts()
            .unwrap_or_else(|_| NostrHosts::public())
    }

    fn checked_hosts(&self) -> Result<NostrHosts, AddressError> {
        let public = NostrHosts::public();
        let relays =
            (self.relays.as_ref()).map(|list| list.iter().map(|url| url.0.clone()).collect());
        NostrHosts::new(
            relays.unwrap_or_else(|| public.relays().into()),
            self.stun.clone().unwrap_or_else(|| public.stun().into()),
        )
    }

    /// The player's own TURN server and login, if all three parts are there.
    pub fn own_turn(&self) -> Ice {
        let login = self.turn_user.clone().zip(self.turn_password.clone());
        Ice {
            urls: Vec::from_iter(self.turn.clone().filter(|_| login.is_some())),
            login,
            ..Ice::default()
        }
    }

    /// The page that a new room's invite opens, if the player or the build names one.
    pub fn page(&self) -> Option<PageUrl> {
        self.page.clone().map(|it| it.0).or_else(PageUrl::built_in)
    }

    /// Whether the player has agreed to contact `host`, or wrote it in a list.
    pub fn allows(&self, host: &Host) -> bool {
        let relays = self.relays.iter().flatten().map(|url| url.0.host());
        let stun = self.stun.iter().flatten().map(|url| url.host().clone());
        let name = host.to_string();
        relays.chain(stun).any(|it| it == *host)
            || self
                .agreed
                .iter()
                .any(|it| it.trim().eq_ignore_ascii_case(&name))
    }

    pub(in crate::ui) fn agree_to(&mut self, hosts: &[Host]) {
        self.agreed.extend(hosts.iter().map(Host::to_string));
        self.agreed
            .drain(..self.agreed.len().saturating_sub(MAX_AGREED));
    }

    pub(in crate::ui) fn check(&self) -> Result<(), String> {
        if self.turn.as_ref().is_some_and(|url| !url.is_turn()) {
            return Err("a TURN server's address looks like turn:example.org:3478".into());
        }
        let mut login = self.turn_user.iter().chain(&self.turn_password);
        if login.any(|part| !Ice::LOGIN_BYTES.contains(&part.len())) {
            let most = Ice::LOGIN_BYTES.end();
            return Err(format!(
                "a TURN user or password has 1 to {most} characters"
            ));
        }
        self.checked_hosts().map(drop).map_err(|it| it.to_string())
    }
}
