//! What the server does with each message. It has no sockets and no clock: it is given requests and
//! the time since the Unix epoch, and leaves its replies in the mail.

use std::collections::HashMap;
use std::time::Duration;

use super::gate::Origin;
use super::metrics::Metrics;
use super::queue::{Kind, Queue};
use super::relay::Traversal;
use super::rooms::{Audience, Room, Rooms};
use crate::net::signalling::{Hello, Meeting, Refusal, Reply, Request, RoomList, Signal, Want};
use crate::net::{PeerId, RoomCode, Shard};

/// Replies to send, and to whom.
pub type Mail = Vec<(PeerId, Reply)>;

/// A connection.
#[derive(Clone, Copy)]
pub struct Caller {
    pub peer: PeerId,
    pub origin: Origin,
    /// From the address that it called.
    pub shard: Shard,
}

/// Where a connection that has said hello is.
enum Place {
    Room(RoomCode),
    Queue(Kind),
    List,
}

pub struct Hub {
    pub mail: Mail,
    pub metrics: Metrics,
    places: HashMap<PeerId, Place>,
    rooms: Rooms,
    queue: Queue,
    traversal: Traversal,
}

impl Hub {
    pub fn new(max_rooms: u32, traversal: Traversal) -> Self {
        Self {
            mail: Mail::new(),
            metrics: Metrics::new(),
            places: HashMap::new(),
            rooms: Rooms::new(max_rooms),
            queue: Queue::new(traversal.hides_strangers()),
            traversal,
        }
    }

    /// Acts on a request. After a refusal, the caller is to be told and [disconnected](Self::leave).
    pub fn hear(&mut self, caller: Caller, request: Request, now: Duration) -> Result<(), Refusal> {
        match (request, self.places.get(&caller.peer)) {
            (Request::Hello(hello), None) => {
                let place = self.welcome(caller, hello, now)?;
                self.places.insert(caller.peer, place);
            }
            (Request::Signal { to, signal }, Some(Place::Room(code))) => {
                let room = self.rooms.get(code);
                // The receiver may just have left, so a stranger's id is no offence.
                if room.is_some_and(|room| self.may_pass(room, caller.peer, to, &signal)) {
                    let from = caller.peer;
                    self.mail.push((to, Reply::Signal { from, signal }));
                    self.metrics.signals.inc();
                } else {
                    self.metrics.withheld.inc();
                }
            }
            (Request::Alive, Some(_)) => self.mail.push((caller.peer, Reply::Alive)),
            _ => return Err(Refusal::Malformed),
        }
        Ok(())
    }

    fn may_pass(&self, room: &Room, from: PeerId, to: PeerId, signal: &Signal) -> bool {
        to != from
            && room.members().any(|member| member == to)
            && (!is_relayed(room, &self.traversal) || self.traversal.is_discreet(signal))
    }

    fn welcome(&mut self, caller: Caller, hello: Hello, now: Duration) -> Result<Place, Refusal> {
        if !hello.is_valid() {
            return Err(Refusal::Malformed);
        }
        let Hello {
            version,
            players,
            want,
        } = hello;
        match want {
            Want::Open { room, title } => {
                let public = |title| Audience::Public(title, caller.origin);
                let audience = title.map_or(Audience::Invited, public);
                self.rooms.open(&room, &version, audience, now)?;
                self.metrics.rooms_opened.inc();
                self.enter(room, &version, (caller.peer, players), now)
            }
            Want::Join(room) => self.enter(room, &version, (caller.peer, players), now),
            Want::Quick(wish) => {
                let (kind, machine) = (
                    Kind::new(version, caller.shard, &wish),
                    (caller.peer, players),
                );
                let around = (&self.rooms, &mut self.mail);
                (self.queue).join(&kind, machine, wish.avoid.as_ref(), around, now);
                Ok(Place::Queue(kind))
            }
            Want::List => {
                let list = self.list(Some(&version));
                self.mail.push((caller.peer, Reply::Rooms(list)));
                Ok(Place::List)
            }
        }
    }

    fn enter(
        &mut self,
        code: RoomCode,
        version: &str,
        (newcomer, players): (PeerId, u8),
        now: Duration,
    ) -> Result<Place, Refusal> {
        let room = self.rooms.enter(&code, version, newcomer, players)?;
        let relayed = is_relayed(room, &self.traversal);
        self.mail.push((newcomer, Reply::Entered(newcomer)));
        for member in room.members().filter(|&member| member != newcomer) {
            for (to, peer) in [(newcomer, member), (member, newcomer)] {
                let (offers, ice) = (to == member, self.traversal.ice(&code, to, relayed, now));
                let meeting = Meeting { peer, offers, ice };
                self.mail.push((to, Reply::Meet(meeting)));
            }
        }
        Ok(Place::Room(code))
    }

    /// Forgets a connection that has closed.
    pub fn leave(&mut self, peer: PeerId, now: Duration) {
        match self.places.remove(&peer) {
            Some(Place::Room(code)) => {
                self.rooms.leave(&code, peer);
                let others = self.rooms.get(&code).into_iter().flat_map(Room::members);
                self.mail.extend(others.map(|to| (to, Reply::Left(peer))));
            }
            Some(Place::Queue(kind)) => self.queue.leave(&kind, peer, &mut self.mail, now),
            Some(Place::List) | None => {}
        }
    }

    /// Acts on the time. Call it several times a second.
    pub fn tick(&mut self, now: Duration) {
        self.rooms.tick(now);
        let started = self.queue.tick(&mut self.rooms, &mut self.mail, now);
        self.metrics.rooms_opened.inc_by(started);
        self.metrics.quick_matches.inc_by(started);
    }

    /// The public rooms, of one version or of all.
    pub fn list(&self, version: Option<&str>) -> RoomList {
        RoomList {
            relayed: self.traversal.hides_strangers(),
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

fn is_relayed(room: &Room, traversal: &Traversal) -> bool {
    traversal.hides_strangers() && !matches!(room.audience, Audience::Invited)
}
