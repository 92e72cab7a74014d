//! The quick-match queue: grouping players who want the same match, and finding them a room.

use std::collections::HashMap;
use std::time::Duration;

use super::Outbox;
use super::rooms::{Audience, Room, Rooms};
use crate::net::signalling::{Found, QueueRequest, Refusal, Reply, Start, Waiting};
use crate::net::{PeerId, RoomCode, Shard};

/// How long a group waits to fill, from its first arrival.
pub const WAIT: Duration = Duration::from_secs(10);
/// The share of normal time during which a match takes latecomers.
const LATE_SHARE: (u32, u32) = (2, 3);
/// The most rooms with a free seat to remember for each kind of match.
const MAX_VACANCIES: usize = 32;

/// What everyone in a group has in common.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct MatchKind {
    version: String,
    /// The room's code must begin with this shard, so that a proxy routes it to this process.
    shard: Shard,
    seats: u8,
    seconds: u16,
    options: u32,
}

impl MatchKind {
    pub fn new(version: String, shard: Shard, request: &QueueRequest) -> Self {
        Self {
            version,
            shard,
            seats: request.seats,
            seconds: request.seconds,
            options: request.kind,
        }
    }
}

struct Group {
    /// Each machine, and how many people play there.
    machines: Vec<(PeerId, u8)>,
    starts_at: Duration,
}

impl Group {
    fn players(&self) -> u8 {
        self.machines.iter().map(|machine| machine.1).sum()
    }

    fn send_progress(&self, relayed: bool, now: Duration, outbox: &mut Outbox) {
        let waiting = Waiting {
            players: self.players(),
            milliseconds_left: self.starts_at.saturating_sub(now).as_millis() as u32,
            relayed,
        };
        outbox.extend((self.machines.iter()).map(|&(peer, _)| (peer, Reply::Waiting(waiting))));
    }
}

/// The seats that bots hold in a match that has begun. The count only falls, because a seat that a
/// person leaves is kept for their return.
struct Vacancy {
    room: RoomCode,
    seats: u8,
    until: Duration,
}

#[derive(Default)]
struct Pool {
    groups: Vec<Group>,
    vacancies: Vec<Vacancy>,
}

pub struct MatchQueue {
    pools: HashMap<MatchKind, Pool>,
    /// Whether its rooms are relayed.
    relayed: bool,
}

impl MatchQueue {
    pub fn new(relayed: bool) -> Self {
        let pools = HashMap::new();
        Self { pools, relayed }
    }

    /// How many machines are waiting.
    pub fn count(&self) -> usize {
        let groups = self.pools.values().flat_map(|pool| &pool.groups);
        groups.map(|group| group.machines.len()).sum()
    }

    /// Sends a machine to a bot's seat at once, or puts it in a group.
    pub fn join(
        &mut self,
        kind: &MatchKind,
        (peer, players): (PeerId, u8),
        avoid: Option<&RoomCode>,
        rooms: &Rooms,
        outbox: &mut Outbox,
        now: Duration,
    ) {
        let pool = self.pools.entry(kind.clone()).or_default();
        let suits = |vacancy: &&mut Vacancy| {
            vacancy.seats >= players
                && Some(&vacancy.room) != avoid
                && rooms.get(&vacancy.room).is_some_and(Room::is_joinable)
        };
        if let Some(vacancy) = pool.vacancies.iter_mut().find(suits) {
            vacancy.seats -= players;
            let room = vacancy.room.clone();
            return outbox.push((peer, Reply::Found(Found { room, start: None })));
        }
        let has_room = |group: &Group| group.players() + players <= kind.seats;
        let index = pool.groups.iter().position(has_room).unwrap_or_else(|| {
            pool.groups.push(Group {
                machines: Vec::new(),
                starts_at: now + WAIT,
            });
            pool.groups.len() - 1
        });
        pool.groups[index].machines.push((peer, players));
        pool.groups[index].send_progress(self.relayed, now, outbox);
    }

    pub fn leave(&mut self, kind: &MatchKind, peer: PeerId, outbox: &mut Outbox, now: Duration) {
        let groups = self.pools.get_mut(kind).map(|pool| &mut pool.groups);
        for group in groups.into_iter().flatten() {
            if let Some(index) = group.machines.iter().position(|machine| machine.0 == peer) {
                group.machines.remove(index);
                group.send_progress(self.relayed, now, outbox);
            }
        }
    }

    /// Starts each group that is full or has waited long enough. Returns how many there were.
    pub fn tick(&mut self, rooms: &mut Rooms, outbox: &mut Outbox, now: Duration) -> u64 {
        let mut started = 0;
        self.pools.retain(|kind, pool| {
            pool.groups.retain(|group| !group.machines.is_empty());
            let is_due = |g: &mut Group| g.players() == kind.seats || g.starts_at <= now;
            for group in pool.groups.extract_if(.., is_due) {
                let vacancy = start(kind, &group, rooms, outbox, now);
                started += u64::from(vacancy.is_some());
                pool.vacancies.extend(vacancy);
            }
            (pool.vacancies)
                .retain(|v| v.seats > 0 && now < v.until && rooms.get(&v.room).is_some());
            let excess = pool.vacancies.len().saturating_sub(MAX_VACANCIES);
            pool.vacancies.drain(..excess);
            !pool.groups.is_empty() || !pool.vacancies.is_empty()
        });
        started
    }
}

fn start(
    kind: &MatchKind,
    group: &Group,
    rooms: &mut Rooms,
    outbox: &mut Outbox,
    now: Duration,
) -> Option<Vacancy> {
    let room = RoomCode::random_on(kind.shard);
    let opened = rooms.open(&room, &kind.version, Audience::Quick, now);
    let found = Found {
        room: room.clone(),
        start: Some(Start {
            machines: group.machines.len() as u8,
            seed: fastrand::u32(..),
        }),
    };
    let reply = match opened {
        Ok(()) => Reply::Found(found),
        Err(_) => Reply::Refused(Refusal::ServerFull),
    };
    outbox.extend((group.machines.iter()).map(|&(peer, _)| (peer, reply.clone())));
    opened.ok().map(|()| Vacancy {
        room,
        seats: kind.seats - group.players(),
        until: now + Duration::from_secs(kind.seconds.into()) * LATE_SHARE.0 / LATE_SHARE.1,
    })
}
