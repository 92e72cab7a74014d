//! Who is on the pitch: seats, teams and keepers.

use std::fmt;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize, Serializer};

use super::{Fx, SetupError, Vec2};
use crate::sim::named_enum;

/// The most players in a match, keepers aside.
pub const MAX_SEATS: usize = 10;

/// One player's index in a [`Row`](super::Row). A lower number gives no advantage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
pub struct Seat(pub(super) u8);

impl Seat {
    /// Every seat that a match can have, in order.
    pub const ALL: [Self; MAX_SEATS] = {
        let (mut seats, mut index) = ([Self(0); MAX_SEATS], 0);
        while index < MAX_SEATS {
            seats[index] = Self(index as u8);
            index += 1;
        }
        seats
    };

    /// The seat with this number, if it is below [`MAX_SEATS`].
    pub const fn new(number: u8) -> Option<Self> {
        if (number as usize) < MAX_SEATS {
            Some(Self(number))
        } else {
            None
        }
    }

    /// The seat's number, from 0.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl TryFrom<u8> for Seat {
    type Error = SetupError;

    fn try_from(number: u8) -> Result<Self, SetupError> {
        Self::new(number).ok_or(SetupError::Seat(number))
    }
}

impl From<Seat> for u8 {
    fn from(seat: Seat) -> Self {
        seat.0
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

named_enum! {
    /// One of the two sides.
    Team {
        /// Attacks +x.
        Home = "home",
        /// Attacks -x.
        Away = "away",
    }
}

impl Team {
    /// 0 for Home and 1 for Away.
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The opponents.
    pub const fn other(self) -> Self {
        match self {
            Self::Home => Self::Away,
            Self::Away => Self::Home,
        }
    }

    /// The unit vector toward the goal that this team attacks.
    pub fn forward(self) -> Vec2 {
        self.view(Vec2::new(Fx::ONE, Fx::ZERO))
    }

    /// Converts, either way, between the pitch and this team's view of it, in which it attacks +x.
    pub fn view(self, vector: Vec2) -> Vec2 {
        match self {
            Self::Home => vector,
            Self::Away => Vec2::new(-vector.x, vector.y),
        }
    }
}

/// Anyone who can play the ball. In JSON it is a seat's number or `"keeper"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Actor {
    /// An outfield player.
    Seat(Seat),
    /// A team's keeper, whom the rules move.
    Keeper(Team),
}

impl Actor {
    /// The seat, unless this is a keeper.
    pub fn seat(self) -> Option<Seat> {
        match self {
            Self::Seat(seat) => Some(seat),
            Self::Keeper(_) => None,
        }
    }
}

impl From<Seat> for Actor {
    fn from(seat: Seat) -> Self {
        Self::Seat(seat)
    }
}

impl Serialize for Actor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Seat(seat) => seat.serialize(serializer),
            Self::Keeper(_) => serializer.serialize_str("keeper"),
        }
    }
}

/// An `Option<Actor>` as the state stores it: nobody, the two keepers, then the seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct ActorByte(u8);

impl ActorByte {
    pub(super) const NOBODY: Self = Self(0);

    #[inline]
    pub(super) fn get(self) -> Option<Actor> {
        match self.0 {
            0 => None,
            1 => Some(Actor::Keeper(Team::Home)),
            2 => Some(Actor::Keeper(Team::Away)),
            byte => Seat::new(byte - 3).map(Actor::Seat),
        }
    }
}

impl Serialize for ActorByte {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.get() {
            Some(Actor::Seat(seat)) => serializer.collect_str(&format_args!("seat {seat}")),
            Some(Actor::Keeper(team)) => serializer.collect_str(&format_args!("{team} keeper")),
            None if *self == Self::NOBODY => serializer.serialize_str("nobody"),
            None => self.0.serialize(serializer),
        }
    }
}

impl From<Actor> for ActorByte {
    fn from(actor: Actor) -> Self {
        Self(match actor {
            Actor::Keeper(team) => 1 + team as u8,
            Actor::Seat(seat) => 3 + seat.0,
        })
    }
}
