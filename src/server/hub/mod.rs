//! What the server does with each message. The hub has no sockets and no clock: it is given
//! requests and the time, and leaves its replies in an outbox.

pub(super) mod ice;
pub(super) mod metrics;
pub(super) mod queue;
mod rooms;

use std::collections::HashMap;
use std::time::Duration;

use super::gate::Origin;
use super::login::{LinkId, Login};
use crate::net::signalling::{
    Admission, Attempt, Hello, Meeting, Now, Refusal, Reply, Request, RoomList, Signal, Want,
};
use crate::net::{MAX_LOCAL_PLAYERS, PeerId, RoomCode, Shard};
use ice::IceServers;
use metrics::Metrics;
use queue::{MatchKind, MatchQueue};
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
    pub fn handle(&mut self, client: Client, request: Request, now: Now) -> Result<(), Refusal> {
        let from = client.peer;
        match (request, self.locations.get(&from)) {
            (Request::Hello(hello), None) if hello.is_valid() => {
                let location = self.handle_hello(client, &hello, now)?;
                self.locations.insert(from, location);
            }
            (
                Request::Signal {
                    to,
                    attempt,
                    signal,
                },
                Some(Location::Room(code)),
            ) => {
                // An unknown receiver is not an error, because it may have just left.
                if self.may_forward(code, from, to, &signal) {
                    self.outbox.push((
                        to,
                        Reply::Signal {
                            from,
                            attempt,
                            signal,
                        },
                    ));
                    self.metrics.signals.inc();
                } else {
                    self.metrics.withheld.inc();
                }
            }
            (Request::Meet(other), Some(Location::Room(code))) => {
                match self.shared_room(code, from, other) {
                    Some(_) => self.introduce(&code.clone(), [from, other], true, now),
                    None => self.outbox.push((from, Reply::Left(other))),
                }
            }
            (Request::Occupancy(occupancy), Some(Location::Room(code)))
                if usize::from(occupancy.players) <= MAX_LOCAL_PLAYERS =>
            {
                self.rooms.note_occupancy(code, from, occupancy);
            }
            (Request::Alive, Some(_)) => self.outbox.push((from, Reply::Alive)),
            _ => return Err(Refusal::Malformed),
        }
        Ok(())
    }

    /// The room of `member`, if `other` is another machine in it.
    fn shared_room(&self, code: &RoomCode, member: PeerId, other: PeerId) -> Option<&Room> {
        let room = self.rooms.get(code)?;
        (other != member && room.members().any(|it| it == other)).then_some(room)
    }

    fn may_forward(&self, code: &RoomCode, from: PeerId, to: PeerId, signal: &Signal) -> bool {
        self.shared_room(code, from, to).is_some()
            && (!self.is_relayed(code) || self.ice_servers.hides_addresses(signal))
    }

    fn is_relayed(&self, code: &RoomCode) -> bool {
        self.ice_servers.hides_strangers() && self.rooms.get(code).is_some_and(Room::has_strangers)
    }

    fn handle_hello(
        &mut self,
        client: Client,
        hello: &Hello,
        now: Now,
    ) -> Result<Location, Refusal> {
        match &hello.want {
            Want::Join(room) => self.enter(room, client.peer, hello, now),
            Want::Return { room, .. } if self.rooms.get(room).is_some() => {
                self.enter(room, client.peer, hello, now)
            }
            Want::Open { room, title } | Want::Return { room, title } => {
                let public = |title| Audience::Public(title, client.origin);
                let audience = title.clone().map_or(Audience::Invited, public);
                (self.rooms).open(room, &hello.version, audience, now.steady)?;
                self.metrics.rooms_opened.inc();
                self.enter(room, client.peer, hello, now)
            }
            Want::Quick(request) => {
                let kind = MatchKind::new(hello.version.clone(), client.shard, request);
                let (machine, avoid) = ((client.peer, hello.players), request.avoid.as_ref());
                let outbox = &mut self.outbox;
                (self.queue).join(&kind, machine, avoid, &self.rooms, outbox, now.steady);
                Ok(Location::Queue(kind))
            }
            Want::List => {
                let list = self.list(Some(&hello.version));
                self.outbox.push((client.peer, Reply::Rooms(list)));
                Ok(Location::List)
            }
        }
    }

    fn enter(
        &mut self,
        code: &RoomCode,
        newcomer: PeerId,
        hello: &Hello,
        now: Now,
    ) -> Result<Location, Refusal> {
        let room = self.rooms.enter(code, newcomer, hello)?;
        let admission = Admission {
            peer: newcomer,
            title: room.title().cloned(),
            among_strangers: room.has_strangers(),
        };
        let members = Vec::from_iter(room.members().filter(|&member| member != newcomer));
        self.outbox.push((newcomer, Reply::Entered(admission)));
        for member in members {
            self.introduce(code, [member, newcomer], false, now);
        }
        Ok(Location::Room(code.clone()))
    }

    fn introduce(&mut self, code: &RoomCode, pair: [PeerId; 2], is_retry: bool, now: Now) {
        let ([offerer, answerer], link) = (pair, LinkId(fastrand::u64(..)));
        for (to, peer) in [(answerer, offerer), (offerer, answerer)] {
            let login = Login::new(to, link, now.unix);
            let meeting = Meeting {
                peer,
                attempt: Attempt(link.0 as u32),
                is_retry,
                offers: to == offerer,
                ice: self.ice_servers.ice(code, login, self.is_relayed(code)),
            };
            self.outbox.push((to, Reply::Meet(meeting)));
        }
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
