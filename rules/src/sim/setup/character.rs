//! The characters and their builds. Their abilities are in `abilities`.

use crate::sim::named_enum;
use crate::sim::{Fx, Tuning};

named_enum! {
    /// Who a seat plays as. Replays store the position in this list, so add to its end.
    Character {
        /// Dashes.
        Winger = "winger",
        /// Sends out a shockwave.
        Bruiser = "bruiser",
        /// Pulls a loose ball in.
        Playmaker = "playmaker",
        /// Raises a wall.
        Defender = "defender",
    }
}

/// How a character differs from the average, as factors near 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Build {
    /// Multiplies running speed.
    pub pace: Fx,
    /// Multiplies damage dealt, and divides damage taken.
    pub strength: Fx,
    /// Multiplies the speed of shots.
    pub shot: Fx,
}

impl Build {
    /// Everyone's build in Classic.
    pub const AVERAGE: Self = Self {
        pace: Fx::ONE,
        strength: Fx::ONE,
        shot: Fx::ONE,
    };
}

impl Character {
    /// How it plays, in a sentence for the help screen.
    pub const fn summary(self) -> &'static str {
        match self {
            Self::Winger => "Quick and light, with a dash.",
            Self::Bruiser => "Slow and strong, with a shockwave.",
            Self::Playmaker => "Has the hardest shot, and pulls a loose ball in.",
            Self::Defender => "Sturdy, and raises a short wall.",
        }
    }

    /// This character's build in Brawl.
    #[inline]
    pub fn build(self, t: &Tuning) -> Build {
        let (pace, strength, shot) = match self {
            Self::Winger => (t.winger_pace, t.winger_strength, t.winger_shot),
            Self::Bruiser => (t.bruiser_pace, t.bruiser_strength, t.bruiser_shot),
            Self::Playmaker => (t.playmaker_pace, t.playmaker_strength, t.playmaker_shot),
            Self::Defender => (t.defender_pace, t.defender_strength, t.defender_shot),
        };
        Build {
            pace,
            strength,
            shot,
        }
    }
}
