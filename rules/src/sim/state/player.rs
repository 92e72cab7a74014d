//! An outfield player.

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use crate::sim::enums::stored_enum;
use crate::sim::{Fx, Input, Ticks, Tuning, Vec2};

stored_enum! {
    /// What a player is doing: always exactly one of these. The state stores the position in this
    /// list, so add to its end.
    pub Action in ActionByte {
        /// Standing, running or dribbling, and free to do anything else.
        Run,
        /// Holding Pass with the ball.
        AimPass,
        /// Holding Shoot with the ball.
        Charge,
        /// Ready to play an arriving ball first time.
        Meet,
        /// Swinging at the ball, which leaves when this ends.
        Kick,
        /// About to slide.
        SlideWindup,
        /// Sliding at the ball.
        Slide,
        /// Getting up from a slide that missed.
        GetUp,
        /// About to punch.
        #[serde(rename = "strike_windup")]
        PunchWindup,
        /// Off balance after a punch.
        FollowThrough,
        /// Rolling the ball back under the sole.
        Dragback,
        /// About to use the character's ability.
        AbilityWindup,
        /// The winger's ability.
        Dash,
        /// The playmaker's ability.
        Pull,
        /// Briefly unable to act, after a hit or a tackle.
        Stunned,
        /// Knocked out, and about to fall.
        Stagger,
        /// Knocked out, and out of play.
        Down,
    }
}

stored_enum! {
    /// The kick that a player is preparing.
    pub(in crate::sim) Kick in KickByte {
        Pass,
        Lob,
        Shot,
        FirstTimePass,
        FirstTimeShot,
    }
}

/// One seat's body and what it is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[repr(C)]
pub struct Player {
    /// Where the player stands.
    pub position: Vec2,
    /// In metres a second.
    pub velocity: Vec2,
    /// A unit vector.
    pub facing: Vec2,
    /// The direction of the current kick, slide or dragback, as a unit vector.
    pub(in crate::sim) aim: Vec2,
    pub(in crate::sim) stamina: Fx,
    /// The input on the latest tick. Comparing the next input with it finds new presses.
    pub(in crate::sim) held: Input,
    /// The button last pressed, which counts until `buffer` runs out.
    pub(in crate::sim) pressed: Input,
    pub(in crate::sim) buffer: Ticks,
    pub(in crate::sim) action_elapsed: Ticks,
    pub(in crate::sim) action_length: Ticks,
    pub(in crate::sim) charged: Ticks,
    pub(in crate::sim) ability_cooldown: Ticks,
    pub(in crate::sim) dragback_cooldown: Ticks,
    /// A countdown during which the player cannot take the ball.
    pub(in crate::sim) ball_wait: Ticks,
    /// A countdown during which the player cannot be hit.
    pub(in crate::sim) guard: Ticks,
    /// A countdown during which sprinting costs no stamina.
    pub(in crate::sim) fresh_legs: Ticks,
    pub(in crate::sim) action: ActionByte,
    pub(in crate::sim) kick: KickByte,
    pub(in crate::sim) health: u8,
    pub(in crate::sim) legs: LegsByte,
    pub(in crate::sim) power_shots: u8,
    /// `Pod` allows no hidden padding.
    padding: u8,
}

stored_enum! {
    /// Whether a player is sprinting, or able to.
    pub(in crate::sim) Legs in LegsByte {
        Easy,
        Sprinting,
        /// Ran out of stamina, and cannot sprint until some is back.
        Winded,
    }
}

impl Player {
    /// The health of a player who is unhurt.
    pub const FULL_HEALTH: u8 = 100;

    /// From 0, knocked out, to 100.
    pub fn health(&self) -> u8 {
        self.health
    }

    /// From 0 to 1.
    pub fn stamina(&self) -> Fx {
        self.stamina
    }

    /// The direction and the buttons that were held on the last tick.
    pub fn held(&self) -> Input {
        self.held
    }

    /// How far the current shot is charged, from 0 to 1.
    pub fn charge(&self, tuning: &Tuning) -> Fx {
        match self.action() {
            Action::Charge | Action::Kick => self.charged.share_of(tuning.charge_ticks),
            _ => Fx::ZERO,
        }
    }

    /// The time until the character's ability is ready.
    pub fn cooldown(&self) -> Ticks {
        self.ability_cooldown
    }

    /// The time until the next dragback.
    pub fn dragback_cooldown(&self) -> Ticks {
        self.dragback_cooldown
    }

    /// What the player is doing.
    #[inline]
    pub fn action(&self) -> Action {
        self.action.get()
    }

    /// Whether the player is doing `action`.
    #[inline]
    pub fn is_doing(&self, action: Action) -> bool {
        self.action == action.into()
    }

    /// For how long the player has been doing it.
    pub fn action_elapsed(&self) -> Ticks {
        self.action_elapsed
    }

    /// How far through the action the player is, from 0 to 1.
    pub fn progress(&self) -> Fx {
        self.action_elapsed.share_of(self.action_length)
    }

    /// Whether the player is sprinting.
    pub fn is_sprinting(&self) -> bool {
        self.legs.get() == Legs::Sprinting
    }

    /// Whether the player cannot be hit, having just been hit or just returned.
    pub fn is_protected(&self) -> bool {
        self.guard.is_running()
    }

    /// Whether the player is staggering or down.
    #[inline]
    pub fn is_knocked_out(&self) -> bool {
        self.health == 0
    }

    /// Whether a punch or a shockwave would land.
    pub fn can_be_hit(&self) -> bool {
        !self.is_protected() && !self.is_knocked_out()
    }

    /// Whether the next shot has a power pickup behind it.
    pub fn has_power_shot(&self) -> bool {
        self.power_shots > 0
    }

    /// How far from the ball the player can take it, in metres.
    #[inline]
    pub fn reach(&self, tuning: &Tuning) -> Fx {
        match self.action() {
            Action::Slide => tuning.slide_reach_m,
            _ => tuning.reach_m,
        }
    }

    /// Whether the player could take a ball in reach now.
    #[inline]
    pub fn can_take_ball(&self) -> bool {
        use Action::{Down, FollowThrough, GetUp, Stagger, Stunned};
        !self.ball_wait.is_running()
            && !matches!(
                self.action(),
                GetUp | FollowThrough | Stunned | Stagger | Down
            )
    }

    /// Where the stick points, or failing that where the player faces.
    pub(in crate::sim) fn heading(&self) -> Vec2 {
        self.held.stick().unwrap_or(self.facing)
    }

    pub(in crate::sim) fn begin(&mut self, action: Action, length: Ticks) {
        self.action = action.into();
        self.action_elapsed = Ticks::ZERO;
        self.action_length = length;
    }

    /// Ends the action in hand.
    pub(crate) fn run(&mut self) {
        self.begin(Action::Run, Ticks::ZERO);
    }

    /// Whether the current action has lasted its full time.
    pub(in crate::sim) fn is_due(&self) -> bool {
        self.action_elapsed >= self.action_length
    }

    /// Whether the player is doing `action`, and this is the tick on which it takes effect.
    pub(in crate::sim) fn completes(&self, action: Action) -> bool {
        self.is_doing(action) && self.is_due()
    }
}
