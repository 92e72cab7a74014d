//! Testing each step of meeting and connecting, with the code that a real room uses.

use std::time::Duration;

use bevy::platform::time::Instant;

use super::connection::PeerConnection;
use super::{Mesh, SignallingClient};
use crate::net::signalling::{
    Attempt, Candidate, CandidateKind, Hello, Ice, IceUrl, Meeting, NostrRoom, ServerClient,
    Signal, Want,
};
use crate::net::{
    Incoming, NostrHosts, NostrInvite, NostrUrl, PeerId, RoomCode, RoomSecret, ServerUrl,
    Transport, TransportError,
};

/// How long a STUN or TURN server has to answer.
const GATHERING_TIME: Duration = Duration::from_secs(4);
/// Longer than any step waits by itself.
const MEETING_TIME: Duration = Duration::from_secs(25);

/// What a step found, in words for the player.
pub type Finding = Result<String, String>;
/// Runs a step until it has a finding.
type Probe = Box<dyn FnMut() -> Option<Finding> + Send + Sync>;

/// One step.
pub struct Check {
    /// What is tested.
    pub subject: String,
    /// What was found, once it has finished.
    pub finding: Option<Finding>,
    /// Whether there is no playing without it. Any one relay or STUN server can be spared.
    pub is_needed: bool,
    probe: Option<Probe>,
}

/// Every step, run at once.
#[derive(Default)]
pub struct Doctor {
    /// The steps, in the order that a player meets them.
    pub checks: Vec<Check>,
}

impl Doctor {
    /// Adds the steps of a room with no server. `own_relay` is the player's TURN server, if any.
    pub fn examine_nostr(&mut self, hosts: &NostrHosts, own_relay: &Ice) {
        for url in hosts.relays() {
            self.add(format!("Relay {url}"), false, nostr_relay(url));
        }
        for url in hosts.stun() {
            let subject = format!("STUN {}", url.authority());
            self.add(
                subject,
                false,
                ice_server(stun([url]), CandidateKind::Public),
            );
        }
        if let Some(url) = own_relay.urls.first() {
            let subject = format!("TURN {}", url.authority());
            self.add(
                subject,
                false,
                ice_server(own_relay.clone(), CandidateKind::Relay),
            );
        }
        let (invite, ice) = (new_invite(hosts.clone()), own_relay.clone());
        let room = move |opens| SignallingClient::new(NostrRoom::new(&invite, ice.clone(), opens));
        self.add("Meeting".into(), true, meeting(room));
        self.add("Your router".into(), true, router(hosts.stun(), own_relay));
    }

    /// Adds a meeting of strangers on `server`, which goes through its relay if it has one.
    pub fn examine_server(&mut self, server: ServerUrl) {
        let (subject, code) = (format!("Server {server}"), RoomCode::random());
        let room = move |opens| {
            let (room, title) = (code.clone(), None);
            let want = if opens {
                Want::Open { room, title }
            } else {
                Want::Join(room)
            };
            let hello = Hello {
                among_strangers: true,
                ..Hello::new(0, want)
            };
            SignallingClient::new(ServerClient::new(server.clone(), code.shard(), hello))
        };
        self.add(subject, true, meeting(room));
    }

    fn add(&mut self, subject: String, is_needed: bool, probe: Probe) {
        self.checks.push(Check {
            subject,
            finding: None,
            is_needed,
            probe: Some(probe),
        });
    }

    /// Runs the steps on. Once all have finished, returns whether every needed one passed.
    pub fn poll(&mut self) -> Option<bool> {
        for check in &mut self.checks {
            if let Some(finding) = check.probe.as_mut().and_then(|probe| probe()) {
                (check.finding, check.probe) = (Some(finding), None);
            }
        }
        (self.checks.iter()).try_fold(true, |passed, check| {
            Some(passed & (check.finding.as_ref()?.is_ok() || !check.is_needed))
        })
    }
}

fn new_invite(hosts: NostrHosts) -> NostrInvite {
    NostrInvite {
        page: None,
        hosts,
        secret: RoomSecret::random(),
    }
}

fn nostr_relay(url: &NostrUrl) -> Probe {
    let hosts = NostrHosts::new(vec![url.clone()], Vec::new()).expect("one relay is enough");
    let room = NostrRoom::new(&new_invite(hosts), Ice::default(), true);
    let mut client = SignallingClient::new(room);
    Box::new(move || {
        Some(match client.poll()? {
            Ok(_) => Ok(format!(
                "passed an event on in {} ms",
                client.now().as_millis()
            )),
            Err(TransportError::NoNostrRelay(mut causes)) => Err(causes.remove(0).1),
            Err(error) => Err(error.to_string()),
        })
    })
}

/// Two machines in this process open a room, find each other in it and connect.
fn meeting(enter: impl Fn(bool) -> SignallingClient + Send + Sync + 'static) -> Probe {
    let (mut meshes, began) = (vec![Mesh::new(enter(true))], Instant::now());
    Box::new(move || {
        for event in Vec::from_iter(meshes.iter_mut().flat_map(Mesh::receive)) {
            match event {
                Incoming::Admitted(_) if meshes.len() == 1 => meshes.push(Mesh::new(enter(false))),
                Incoming::Connected(_) => {
                    let took = began.elapsed().as_millis();
                    return Some(Ok(format!("two games here met and connected in {took} ms")));
                }
                Incoming::Failed(error) => return Some(Err(error.to_string())),
                Incoming::CannotConnect(step) => return Some(Err(step.to_string())),
                _ => {}
            }
        }
        (began.elapsed() > MEETING_TIME).then(|| Err("two games here did not meet".into()))
    })
}

fn stun<'a>(urls: impl IntoIterator<Item = &'a IceUrl>) -> Ice {
    Ice {
        urls: urls.into_iter().cloned().collect(),
        ..Ice::default()
    }
}

fn ice_server(ice: Ice, kind: CandidateKind) -> Probe {
    let mut gathering = Gathering::begin(ice);
    Box::new(move || match (gathering.poll(), gathering.count(kind)) {
        (_, 1..) => Some(Ok("gave this machine an address".into())),
        (true, _) => Some(Err("gave this machine no address".into())),
        (false, _) => None,
    })
}

/// A router that gives each destination another port shows more addresses to all of the STUN
/// servers together than to any one of them.
fn router(urls: &[IceUrl], own_relay: &Ice) -> Probe {
    let lists = urls.iter().map(|url| stun([url]));
    let mut singles = Vec::from_iter(lists.map(Gathering::begin));
    let mut together = Gathering::begin(stun(urls));
    let mut relayed = Gathering::begin(own_relay.clone());
    Box::new(move || {
        let all = singles.iter_mut().chain([&mut together, &mut relayed]);
        if all.map(Gathering::poll).filter(|is_done| !is_done).count() > 0 {
            return None;
        }
        let counts = singles.iter().map(|it| it.count(CandidateKind::Public));
        let counts = Vec::from_iter(counts.filter(|&count| count > 0));
        let is_strict = counts
            .iter()
            .all(|&it| together.count(CandidateKind::Public) > it);
        Some(match counts.len() {
            _ if relayed.count(CandidateKind::Relay) > 0 && is_strict => {
                Ok("is strict, so your TURN server will carry the game".into())
            }
            0 => Err("no STUN server answered, so only your own network can connect".into()),
            1 => Ok("lets UDP out; telling more takes two STUN servers".into()),
            _ if is_strict => Err("changes its port for each peer, so most friends cannot \
                                   connect: use a TURN server or a Dragback server"
                .into()),
            _ => Ok("keeps one port for every peer, so friends can connect".into()),
        })
    })
}

/// Collects the addresses that WebRTC finds. Natively it gives them only once it has an answer, so a
/// second connection answers. They are told none of each other's addresses, and never connect.
struct Gathering {
    ends: [PeerConnection; 2],
    found: Vec<Candidate>,
    began: Instant,
}

impl Gathering {
    fn begin(ice: Ice) -> Self {
        let open = |(offers, ice)| {
            PeerConnection::open(Meeting {
                peer: PeerId(0),
                attempt: Attempt::default(),
                is_retry: false,
                offers,
                ice,
            })
        };
        Self {
            ends: [(true, ice), (false, Ice::default())].map(open),
            found: Vec::new(),
            began: Instant::now(),
        }
    }

    /// Returns whether its time is up.
    fn poll(&mut self) -> bool {
        for end in 0..2 {
            for signal in self.ends[end].take_signals() {
                match signal {
                    Signal::Candidate(candidate) => self.found.push(candidate),
                    description => self.ends[1 - end].receive_signal(&description),
                }
            }
        }
        self.began.elapsed() > GATHERING_TIME
    }

    /// How many different addresses of this kind there are.
    fn count(&self, kind: CandidateKind) -> usize {
        let found = self.found.iter().filter(|it| it.kind == kind);
        let addresses = found.map(|it| (it.host.address(), it.port));
        std::collections::BTreeSet::from_iter(addresses).len()
    }
}
