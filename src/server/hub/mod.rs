//! What the server does with each message. The hub has no sockets and no clock: it is given
//! requests and the time since the Unix epoch, and leaves its replies in an outbox.

pub(super) mod metrics;
pub(super) mod queue;
pub(super) mod relay;
mod rooms;

use std::collections::HashMap;
use std::time::Duration;

use super::gate::Origin;
use crate::net::signalling::{Hello, Meeting, Refusal, Reply, Request, RoomList, Signal, Want};
use crate::net::{PeerId, RoomCode, Shard};
use metrics::Metrics;
use queue::{MatchKind, MatchQueue};
use relay::IceServers;
use rooms::{Audience, Room, Rooms};

/// Replies to send, and to whom.
pub type Outbox = Vec<(PeerId, Reply)>;

/// A machine that is connected to the server.
#[derive(Clone, Copy)]
pub struct Client {
    pub peer: PeerId,
    pub origin: Origin,
    /// The shard in the URL that it connected to.
    pub shard: Shard,
}

/// Where a connection that has said hello is.
enum Location {
    Room(RoomCode),
    Queue(MatchKind),
    List,
}

pub struct Hub {
    pub outbox: Outbox,
    pub metrics: Metrics,
    locations: HashMap<PeerId, Location>,
    rooms: Rooms,
    queue: MatchQueue,
    ice_servers: IceServers,
}

impl Hub {
    pub fn new(max_rooms: u32, ice_servers: IceServers) -> Self {
        Self {
            outbox: Outbox::new(),
            metrics: Metrics::new(),
            locations: HashMap::new(),
            rooms: Rooms::new(max_rooms),
            queue: MatchQueue::new(ice_servers.hides_strangers()),
            ice_servers,
        }
    }

    /// Handles a request. On a refusal, send it to the machine and then call [`Self::leave`].
    pub fn handle(
        &mut self,
        client: Client,
        request: Request,
        now: Duration,
    ) -> Result<(), Refusal> {
        match (request, self.locations.get(&client.peer)) {
            (Request::Hello(hello), None) => {
                let location = self.handle_hello(client, hello, now)?;
                self.locations.insert(client.peer, location);
            }
            (Request::Signal { to, signal }, Some(Location::Room(code))) => {
                let room = self.rooms.get(code);
                // An unknown receiver is not an error, because it may have just left.
                if room.is_some_and(|room| self.may_forward(room, client.peer, to, &signal)) {
                    let from = client.peer;
                    self.outbox.push((to, Reply::Signal { from, signal }));
                    self.metrics.signals.inc();
                } else {
                    self.metrics.withheld.inc();
                }
            }
            (Request::Alive, Some(_)) => self.outbox.push((client.peer, Reply::Alive)),
            _ => return Err(Refusal::Malformed),
        }
        Ok(())
    }

    fn may_forward(&self, room: &Room, from: PeerId, to: PeerId, signal: &Signal) -> bool {
        to != from
            && room.members().any(|member| member == to)
            && (!is_relayed(room, &self.ice_servers) || self.ice_servers.hides_addresses(signal))
    }

    fn handle_hello(
        &mut self,
        client: Client,
        hello: Hello,
        now: Duration,
    ) -> Result<Location, Refusal> {
        if !hello.is_valid() {
            return Err(Refusal::Malformed);
        }
        let (version, machine) = (hello.version, (client.peer, hello.players));
        match hello.want {
            Want::Open { room, title } => {
                let public = |title| Audience::Public(title, client.origin);
                let audience = title.map_or(Audience::Invited, public);
                self.rooms.open(&room, &version, audience, now)?;
                self.metrics.rooms_opened.inc();
                self.enter(room, &version, machine, now)
            }
            Want::Join(room) => self.enter(room, &version, machine, now),
            Want::Quick(request) => {
                let kind = MatchKind::new(version, client.shard, &request);
                let (avoid, outbox) = (request.avoid.as_ref(), &mut self.outbox);
                (self.queue).join(&kind, machine, avoid, &self.rooms, outbox, now);
                Ok(Location::Queue(kind))
            }
            Want::List => {
                let list = self.list(Some(&version));
                self.outbox.push((client.peer, Reply::Rooms(list)));
                Ok(Location::List)
            }
        }
    }

    fn enter(
        &mut self,
        code: RoomCode,
        version: &str,
        (newcomer, players): (PeerId, u8),
        now: Duration,
    ) -> Result<Location, Refusal> {
        let room = self.rooms.enter(&code, version, newcomer, players)?;
        let relayed = is_relayed(room, &self.ice_servers);
        self.outbox.push((newcomer, Reply::Entered(newcomer)));
        for member in room.members().filter(|&member| member != newcomer) {
            for (to, peer) in [(newcomer, member), (member, newcomer)] {
                let (offers, ice) = (to == member, self.ice_servers.ice(&code, to, relayed, now));
                let meeting = Meeting { peer, offers, ice };
                self.outbox.push((to, Reply::Meet(meeting)));
            }
        }
        Ok(Location::Room(code))
    }

    /// Forgets a connection that has closed.
    pub fn leave(&mut self, peer: PeerId, now: Duration) {
        match self.locations.remove(&peer) {
            Some(Location::Room(code)) => {
                self.rooms.leave(&code, peer);
                let others = self.rooms.get(&code).into_iter().flat_map(Room::members);
                self.outbox.extend(others.map(|to| (to, Reply::Left(peer))));
            }
            Some(Location::Queue(kind)) => self.queue.leave(&kind, peer, &mut self.outbox, now),
            Some(Location::List) | None => {}
        }
    }

    /// Starts quick matches and closes unused rooms. Call it several times a second.
    pub fn tick(&mut self, now: Duration) {
        self.rooms.tick(now);
        let started = self.queue.tick(&mut self.rooms, &mut self.outbox, now);
        self.metrics.rooms_opened.inc_by(started);
        self.metrics.quick_matches.inc_by(started);
    }

    /// The public rooms, of one version or of all.
    pub fn list(&self, version: Option<&str>) -> RoomList {
        RoomList {
            relayed: self.ice_servers.hides_strangers(),
            rooms: self.rooms.list(version),
        }
    }

    /// The page for Prometheus.
    pub fn report(&self, connections: u32) -> String {
        self.metrics.connections.set(connections.into());
        self.metrics.rooms.set(self.rooms.count() as i64);
        self.metrics.queued.set(self.queue.count() as i64);
        self.metrics.page()
    }
}

fn is_relayed(room: &Room, ice_servers: &IceServers) -> bool {
    ice_servers.hides_strangers() && !matches!(room.audience, Audience::Invited)
}
