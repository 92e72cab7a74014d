//! The ball, and what it remembers of how it was last played.

use std::fmt;

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use crate::sim::enums::stored_enum;
use crate::sim::seat::ActorByte;
use crate::sim::{Actor, Fx, Ticks, Vec2, fx};

stored_enum! {
    /// How the ball was last played. When it goes in, this is the kind of goal.
    pub Flight in FlightByte {
        /// Carried, or spilled by a carrier.
        WalkedIn,
        /// Passed along the grass.
        Pass,
        /// Passed through the air.
        Cross,
        /// Shot with under half a charge.
        Placed,
        /// Shot with more, or with a power pickup.
        Power,
        /// Shot without being trapped.
        FirstTime,
        /// Shot, and lifted with after-touch.
        Lob,
        /// Shot just after a parry or the woodwork.
        Rebound,
    }
}

impl Flight {
    /// Whether this is an attempt on goal.
    pub fn is_shot(self) -> bool {
        !matches!(self, Self::WalkedIn | Self::Pass | Self::Cross)
    }
}

impl fmt::Display for Flight {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::WalkedIn => "walked in",
            Self::Pass => "pass",
            Self::Cross => "cross",
            Self::Placed => "placed",
            Self::Power => "power",
            Self::FirstTime => "first-time",
            Self::Lob => "lob",
            Self::Rebound => "rebound",
        })
    }
}

/// The ball. Nobody owns it: a carrier is a fact of the state, like its position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[repr(C)]
pub struct Ball {
    /// Where it is, seen from above.
    pub position: Vec2,
    /// Its velocity along the grass.
    pub velocity: Vec2,
    /// The gap beneath it, in metres.
    pub height: Fx,
    /// Its upward speed, in metres a second.
    pub rise: Fx,
    /// How hard it curls to its left, in metres a second squared.
    pub spin: Fx,
    /// The time since it was last kicked, taken or deflected.
    pub(in crate::sim) age: Ticks,
    /// A countdown during which the kicker's stick can curl or lift it.
    pub(in crate::sim) after_touch: Ticks,
    /// A countdown during which a shot counts as a rebound.
    pub(in crate::sim) rebound: Ticks,
    /// A countdown during which nobody can take it.
    pub(in crate::sim) untouchable: Ticks,
    pub(in crate::sim) carrier: ActorByte,
    pub(in crate::sim) played_by: ActorByte,
    pub(in crate::sim) flight: FlightByte,
    /// `Pod` allows no hidden padding.
    padding: u8,
}

impl Ball {
    /// No ball is faster, in metres a second. It moves less than a body's width in a tick.
    pub const TOP_SPEED: Fx = fx!(45);

    /// Who last carried or kicked it. A deflection or a parry does not count.
    pub fn played_by(&self) -> Option<Actor> {
        self.played_by.get()
    }

    /// How it was last played.
    pub fn flight(&self) -> Flight {
        self.flight.get()
    }

    /// The time since it was last kicked, taken or deflected.
    pub fn age(&self) -> Ticks {
        self.age
    }

    /// Its height after `seconds`, if it meets nothing. Below zero, it will have bounced.
    pub fn height_after(&self, seconds: Fx, gravity: Fx) -> Fx {
        self.height + (self.rise - gravity * seconds / 2) * seconds
    }

    /// Sends it off loose on a new course.
    pub(in crate::sim) fn launch(&mut self, velocity: Vec2, rise: Fx) {
        self.velocity = velocity.capped(Self::TOP_SPEED);
        self.rise = rise;
        self.spin = Fx::ZERO;
        self.age = Ticks::ZERO;
        self.after_touch = Ticks::ZERO;
        self.carrier = ActorByte::NOBODY;
    }

    /// Makes `actor` the carrier.
    pub(in crate::sim) fn give_to(&mut self, actor: Actor) {
        self.launch(Vec2::ZERO, Fx::ZERO);
        self.carrier = actor.into();
        self.played_by = actor.into();
        self.flight = Flight::WalkedIn.into();
    }
}
