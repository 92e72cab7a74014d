//! What happened on a tick, as data.
//!
//! The rules play no sound and draw no spark, because rollback runs a tick many times. Whoever
//! calls `step` decides which of its events to believe, and when.

use std::fmt;

use serde::Serialize;

use super::{Actor, Character, Cue, Flight, MAX_SEATS, PickupKind, Seat, Team};

/// Something that the ball bounces off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Surface {
    /// The pitch itself.
    Grass,
    /// The boards round the pitch.
    Wall,
    /// A goalpost.
    Post,
    /// The crossbar.
    Bar,
    /// The inside of a goal.
    Net,
    /// A defender's wall.
    Barrier,
}

/// How a player met the ball.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Contact {
    /// From the dribble, or from a keeper's hands.
    Carried,
    /// First time, on the ground.
    FirstTime,
    /// First time, in the air.
    Volley,
    /// First time, with the head.
    Header,
}

/// Why the referee stopped play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Foul {
    /// The side kept the ball for too long.
    TimeWasting,
    /// A player's second own goal, or a later one. It does not count.
    OwnGoal,
}

/// Declares [`Event`] and its fieldless twin together, so that they cannot drift apart.
macro_rules! events {
    ($($(#[$doc:meta])+ $name:ident $({ $($(#[$field_doc:meta])+ $field:ident: $type:ty,)+ })?,)+) => {
        /// One thing that happened. In JSON, its `kind` stands beside its fields.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
        #[serde(tag = "kind", rename_all = "snake_case")]
        pub enum Event {
            $($(#[$doc])+ $name $({ $($(#[$field_doc])+ $field: $type,)+ })?,)+
        }

        /// An [`Event`] without its details.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        #[serde(rename_all = "snake_case")]
        pub enum EventKind {
            $($(#[$doc])+ $name,)+
        }

        impl Event {
            /// What sort of event this is.
            pub fn kind(&self) -> EventKind {
                match self {
                    $(Self::$name { .. } => EventKind::$name,)+
                }
            }
        }
    };
}

events! {
    /// The ball is live.
    KickOff {
        /// Who has it.
        seat: Seat,
    },
    /// Someone took the ball.
    Possession {
        /// The new carrier.
        seat: Actor,
    },
    /// Opponents were exactly as near to the ball as each other, and it popped up.
    Tie,
    /// A pass, or a keeper's throw.
    Pass {
        /// Who made it.
        seat: Actor,
        /// The team-mate whom it is aimed at.
        to: Option<Seat>,
        /// Whether it goes through the air.
        lob: bool,
        /// How the ball was met.
        contact: Contact,
    },
    /// A shot.
    Shot {
        /// Who took it.
        seat: Seat,
        /// What sort it is, before any after-touch.
        style: Flight,
        /// How the ball was met.
        contact: Contact,
    },
    /// A slide began.
    Slide {
        /// Who is sliding.
        seat: Seat,
    },
    /// A slide took the ball from its carrier.
    Tackle {
        /// Who won it.
        seat: Seat,
        /// Who lost it.
        target: Seat,
    },
    /// A dragback began.
    Dragback {
        /// The carrier.
        seat: Seat,
    },
    /// A dragback made a slide miss.
    Dodge {
        /// The carrier.
        seat: Seat,
    },
    /// A punch was thrown, whether or not it landed.
    #[serde(rename = "strike")]
    Punch {
        /// Who threw it.
        seat: Seat,
    },
    /// A punch or a shockwave landed.
    Hit {
        /// Who dealt it.
        seat: Seat,
        /// Who took it.
        target: Seat,
        /// The health lost.
        damage: u8,
    },
    /// A player ran out of health and began to stagger.
    Knockout {
        /// Who is out.
        seat: Seat,
        /// Who dealt the last hit.
        by: Seat,
    },
    /// A player who was knocked out came back.
    Respawn {
        /// Who is back.
        seat: Seat,
    },
    /// A character's ability took effect.
    Ability {
        /// Who used it.
        seat: Seat,
        /// Whose ability it is.
        character: Character,
    },
    /// A pickup was announced.
    Announce {
        /// What it will give.
        item: PickupKind,
    },
    /// A pickup was taken.
    Pickup {
        /// Who took it.
        seat: Seat,
        /// What it gave.
        item: PickupKind,
    },
    /// A ball too fast to trap came off a player.
    Block {
        /// Whom it hit.
        seat: Seat,
    },
    /// A keeper stopped a shot that was going in.
    Save {
        /// The keeper.
        seat: Actor,
        /// The keeper's team.
        team: Team,
        /// Whether it was held, not parried.
        caught: bool,
    },
    /// The ball hit something hard enough to be heard.
    Bounce {
        /// What it hit.
        surface: Surface,
    },
    /// A goal.
    Goal {
        /// Who last played the ball; for an own goal, one of the other team.
        seat: Option<Actor>,
        /// The team that it counts for.
        team: Team,
        /// How it was scored.
        style: Flight,
    },
    /// A keeper may not catch a second back-pass, and kicked it clear.
    BackPass {
        /// Who played it back.
        seat: Seat,
    },
    /// The referee stopped play.
    Foul {
        /// Who last played the ball.
        seat: Seat,
        /// Why.
        foul: Foul,
    },
    /// A side gave the match up.
    Concession {
        /// Which.
        team: Team,
    },
    /// Normal time ended level.
    GoldenGoal,
    /// The match ended.
    FinalWhistle,
}

impl Event {
    /// Whom the event is about: its `seat`.
    pub fn actor(&self) -> Option<Actor> {
        match *self {
            Self::Possession { seat } | Self::Pass { seat, .. } | Self::Save { seat, .. } => {
                Some(seat)
            }
            Self::KickOff { seat }
            | Self::Shot { seat, .. }
            | Self::Slide { seat }
            | Self::Tackle { seat, .. }
            | Self::Dragback { seat }
            | Self::Dodge { seat }
            | Self::Punch { seat }
            | Self::Hit { seat, .. }
            | Self::Knockout { seat, .. }
            | Self::Respawn { seat }
            | Self::Ability { seat, .. }
            | Self::Pickup { seat, .. }
            | Self::BackPass { seat }
            | Self::Foul { seat, .. }
            | Self::Block { seat } => Some(seat.into()),
            Self::Goal { seat, .. } => seat,
            Self::Tie
            | Self::Announce { .. }
            | Self::Bounce { .. }
            | Self::Concession { .. }
            | Self::GoldenGoal
            | Self::FinalWhistle => None,
        }
    }
}

/// The most events on one tick: three for each seat (acting, being hit and being knocked out), and
/// a few for the ball and the clock.
const CAPACITY: usize = 3 * MAX_SEATS + 14;

/// One tick's events, in the order of its phases.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Events {
    /// Most ticks have none, so the list is made on first use.
    events: Option<[Event; CAPACITY]>,
    count: u8,
    pub(super) cue: Option<Cue>,
}

impl Events {
    /// The events.
    pub fn iter(&self) -> std::slice::Iter<'_, Event> {
        let events = self.events.as_ref().map_or(&[][..], |events| events);
        events[..usize::from(self.count)].iter()
    }

    /// Whether nothing happened.
    pub fn is_empty(&self) -> bool {
        self.count == 0 && self.cue.is_none()
    }

    /// What the tick meant for a time trial.
    pub fn cue(&self) -> Option<Cue> {
        self.cue
    }

    #[cold]
    pub(super) fn push(&mut self, event: Event) {
        self.events.get_or_insert([event; CAPACITY])[usize::from(self.count)] = event;
        self.count += 1;
    }
}

impl<'a> IntoIterator for &'a Events {
    type Item = &'a Event;
    type IntoIter = std::slice::Iter<'a, Event>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Debug for Events {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_list()
            .entries(self)
            .entries(self.cue)
            .finish()
    }
}
