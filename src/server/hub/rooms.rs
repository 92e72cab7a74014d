//! Which machines are in which room, and who may come in.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::time::Duration;

use crate::net::signalling::{Hello, Listing, Occupancy, Refusal, Title};
use crate::net::{MAX_ROOM_MACHINES, PeerId, RoomCode};
use crate::server::gate::Origin;

/// How long a quick match's room stays open while empty, so that its players can arrive.
const HOLD: Duration = Duration::from_secs(15);
const MAX_PUBLIC: usize = 1000;
const MAX_PUBLIC_PER_ORIGIN: usize = 8;
/// The longest list that is sent.
const MAX_LISTED: usize = 100;

/// Who can find a room.
pub enum Audience {
    /// Those who are given its code.
    Invited,
    /// Anyone, through the public list. This holds the room's title and its creator's address.
    Public(Title, Origin),
    /// Those whom the queue sends.
    Quick,
    /// Those who have its code, and may not know each other.
    Strangers,
}

struct Member {
    peer: PeerId,
    occupancy: Occupancy,
}

pub struct Room {
    /// The creator's version of the game, which everyone must share.
    version: String,
    audience: Audience,
    members: Vec<Member>,
    is_held: bool,
    has_been_entered: bool,
}

impl Room {
    pub fn members(&self) -> impl Iterator<Item = PeerId> {
        self.members.iter().map(|member| member.peer)
    }

    pub fn has_strangers(&self) -> bool {
        !matches!(self.audience, Audience::Invited)
    }

    pub fn title(&self) -> Option<&Title> {
        match &self.audience {
            Audience::Public(title, _) => Some(title),
            _ => None,
        }
    }

    /// Whether most of the playing machines say so. One liar cannot keep people out.
    fn is_full(&self) -> bool {
        let views = self.members.iter().map(|member| member.occupancy);
        let playing = views.filter(|view| view.players > 0);
        2 * playing.clone().filter(|view| view.is_full).count() > playing.count()
    }

    /// Whether a newcomer would fit, and would find someone there or on the way.
    pub fn is_joinable(&self) -> bool {
        (1..MAX_ROOM_MACHINES).contains(&self.members.len()) || !self.has_been_entered
    }
}

/// Every open room. One closes when its last connection does.
pub struct Rooms {
    max: usize,
    open: HashMap<RoomCode, Room>,
    public: BTreeSet<RoomCode>,
    /// When each hold on a quick match's room ends, soonest first.
    holds: VecDeque<(Duration, RoomCode)>,
}

impl Rooms {
    pub fn new(max: u32) -> Self {
        Self {
            max: max as usize,
            open: HashMap::new(),
            public: BTreeSet::new(),
            holds: VecDeque::new(),
        }
    }

    pub fn get(&self, code: &RoomCode) -> Option<&Room> {
        self.open.get(code)
    }

    pub fn count(&self) -> usize {
        self.open.len()
    }

    /// Opens a room. Unless it is for a quick match, its creator must enter it at once.
    pub fn open(
        &mut self,
        code: &RoomCode,
        version: &str,
        audience: Audience,
        now: Duration,
    ) -> Result<(), Refusal> {
        if self.open.contains_key(code) {
            return Err(Refusal::CodeInUse);
        }
        if self.open.len() >= self.max {
            return Err(Refusal::ServerFull);
        }
        match audience {
            Audience::Invited | Audience::Strangers => {}
            Audience::Public(_, origin) => self.publish(code, origin)?,
            Audience::Quick => self.holds.push_back((now + HOLD, code.clone())),
        }
        let room = Room {
            version: version.into(),
            is_held: matches!(audience, Audience::Quick),
            audience,
            members: Vec::new(),
            has_been_entered: false,
        };
        self.open.insert(code.clone(), room);
        Ok(())
    }

    fn publish(&mut self, code: &RoomCode, origin: Origin) -> Result<(), Refusal> {
        let is_theirs =
            |code| matches!(self.open[code].audience, Audience::Public(_, o) if o == origin);
        if self.public.len() >= MAX_PUBLIC {
            return Err(Refusal::ServerFull);
        }
        if self.public.iter().filter(|code| is_theirs(*code)).count() >= MAX_PUBLIC_PER_ORIGIN {
            return Err(Refusal::TooMany);
        }
        self.public.insert(code.clone());
        Ok(())
    }

    pub fn enter(
        &mut self,
        code: &RoomCode,
        peer: PeerId,
        hello: &Hello,
    ) -> Result<&Room, Refusal> {
        let room = self.open.get_mut(code).ok_or(Refusal::NoSuchRoom)?;
        if room.version != hello.version {
            return Err(Refusal::OtherVersion);
        }
        if room.members.len() >= MAX_ROOM_MACHINES {
            return Err(Refusal::RoomFull);
        }
        // Otherwise someone could close a listed room and open a direct one with its code.
        if hello.among_strangers && !room.has_strangers() {
            room.audience = Audience::Strangers;
        }
        let occupancy = Occupancy {
            players: hello.players,
            is_full: false,
        };
        room.members.push(Member { peer, occupancy });
        room.has_been_entered = true;
        Ok(room)
    }

    pub fn leave(&mut self, code: &RoomCode, peer: PeerId) {
        self.change(code, |room| room.members.retain(|it| it.peer != peer));
    }

    pub fn note_occupancy(&mut self, code: &RoomCode, peer: PeerId, occupancy: Occupancy) {
        self.change(code, |room| {
            let member = room.members.iter_mut().filter(|it| it.peer == peer);
            member.for_each(|member| member.occupancy = occupancy);
        });
    }

    /// Closes the rooms that were held for machines that never came.
    pub fn tick(&mut self, now: Duration) {
        while let Some((_, code)) = self.holds.pop_front_if(|(until, _)| *until <= now) {
            self.change(&code, |room| room.is_held = false);
        }
    }

    fn change(&mut self, code: &RoomCode, change: impl FnOnce(&mut Room)) {
        if let Some(room) = self.open.get_mut(code) {
            change(room);
            if room.members.is_empty() && !room.is_held {
                self.open.remove(code);
                self.public.remove(code);
            }
        }
    }

    /// The public rooms of one version or of all: the busiest first, but full ones last.
    pub fn list(&self, version: Option<&str>) -> Vec<Listing> {
        let listing = |code: &RoomCode| {
            let room = &self.open[code];
            let (title, members) = (room.title()?, room.members.iter());
            version.is_none_or(|v| v == room.version).then(|| Listing {
                room: code.clone(),
                title: title.clone(),
                players: members.map(|it| u16::from(it.occupancy.players)).sum(),
                full: room.is_full(),
                version: room.version.clone(),
            })
        };
        let mut list = Vec::from_iter(self.public.iter().filter_map(listing));
        list.sort_by_key(|listing| (listing.full, std::cmp::Reverse(listing.players)));
        list.truncate(MAX_LISTED);
        list
    }
}
