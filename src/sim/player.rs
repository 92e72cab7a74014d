//! An outfield player.

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use super::enums::stored_enum;
use super::{Fx, Input, Ticks, Tuning, Vec2};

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
        /// About to strike.
        StrikeWindup,
        /// Off balance after a strike.
        FollowThrough,
        /// Rolling the ball back under the sole.
        Dragback,
        /// About to use the character's ability.
        AbilityWindup,
        /// The winger's ability.
        Dash,
        /// The playmaker's ability.
        Pull,
        /// Reeling from a hit or a tackle.
        Stunned,
        /// Knocked out, and about to fall.
        Stagger,
        /// Knocked out, and out of play.
        Down,
    }
}

stored_enum! {
    /// The kick that a player is preparing.
    pub(super) Kick in KickByte {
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
    /// Where the kick, slide or dragback in hand is going: a unit vector.
    pub(super) aim: Vec2,
    pub(super) stamina: Fx,
    /// This tick's input. Until it is replaced, the last one's, which is how presses are found.
    pub(super) held: Input,
    /// The button last pressed, which counts until `buffer` runs out.
    pub(super) pressed: Input,
    pub(super) buffer: Ticks,
    pub(super) action_elapsed: Ticks,
    pub(super) action_length: Ticks,
    pub(super) charged: Ticks,
    pub(super) ability_cooldown: Ticks,
    pub(super) dragback_cooldown: Ticks,
    /// While this runs, the player cannot take the ball.
    pub(super) ball_wait: Ticks,
    /// While this runs, the player cannot be hit.
    pub(super) guard: Ticks,
    /// While this runs, sprinting is free.
    pub(super) fresh_legs: Ticks,
    pub(super) action: ActionByte,
    pub(super) kick: KickByte,
    pub(super) health: u8,
    pub(super) legs: LegsByte,
    pub(super) power_shots: u8,
    /// `Pod` allows no hidden padding.
    padding: u8,
}

stored_enum! {
    /// How a player stands with sprinting.
    pub(super) Legs in LegsByte {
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

    /// How far the shot in hand is charged, from 0 to 1.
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

    /// Whether a strike or a shockwave would land.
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
    pub(super) fn heading(&self) -> Vec2 {
        self.held.stick().unwrap_or(self.facing)
    }

    pub(super) fn begin(&mut self, action: Action, length: Ticks) {
        self.action = action.into();
        self.action_elapsed = Ticks::ZERO;
        self.action_length = length;
    }

    /// Ends the action in hand.
    pub(super) fn run(&mut self) {
        self.begin(Action::Run, Ticks::ZERO);
    }

    /// Whether the action in hand has run its length.
    pub(super) fn is_due(&self) -> bool {
        self.action_elapsed >= self.action_length
    }

    /// Whether the player is doing `action`, and this is the tick on which it takes effect.
    pub(super) fn completes(&self, action: Action) -> bool {
        self.is_doing(action) && self.is_due()
    }
}
