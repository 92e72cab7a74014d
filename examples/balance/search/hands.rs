//! A policy, played as a person would: with glances a fifth of a second apart, and imperfect timing.

use dragback::sim::{Input, Phase};
use fastrand::Rng;

use super::policy::{Move, Policy, Sight};

/// The most ticks by which a move is too long or too short: 33 ms.
const TIMING_ERROR: i32 = 2;
/// The ticks from one look for a rule that applies to the next.
const GLANCE: std::ops::RangeInclusive<i32> = 9..=15;

/// One seat's place in its policy.
#[derive(Clone, Default)]
pub struct Hands<'a> {
    /// What is left of the rule that is being followed.
    moves: &'a [Move],
    is_mirrored: bool,
    /// The keys that are down, or `None` while the bot plays.
    held: Option<Input>,
    ticks_left: i32,
    /// How many rules it has begun.
    pub rules_begun: u32,
}

impl<'a> Hands<'a> {
    /// This tick's input. It is [`Input::BOT`] while no rule applies.
    pub fn press(&mut self, policy: &'a Policy, sight: &Sight, random: &mut Rng) -> Input {
        let (state, tuning) = (sight.state, &sight.setup.tuning);
        let is_live = match state.phase() {
            Phase::KickOff => state.phase_elapsed() >= tuning.kick_off_ready_ticks,
            phase => phase == Phase::Play,
        };
        if !is_live {
            (self.moves, self.ticks_left) = (&[], 0);
            return Input::default();
        }
        if self.ticks_left == 0 {
            if self.moves.is_empty()
                && let Some(rule) = policy.rule_for(sight)
            {
                (self.moves, self.is_mirrored) = (&rule.moves, sight.is_on_the_right());
                self.rules_begun += 1;
            }
            let next = self.moves.split_off_first();
            self.held = next.map(|it| sight.input(it, self.is_mirrored));
            self.ticks_left = match next {
                Some(&Move(.., ticks)) => {
                    (i32::from(ticks) + random.i32(-TIMING_ERROR..=TIMING_ERROR)).max(1)
                }
                None => random.i32(GLANCE),
            };
        }
        self.ticks_left -= 1;
        self.held.unwrap_or(Input::BOT)
    }

    /// Whether it is in the middle of a rule.
    pub fn is_busy(&self) -> bool {
        self.held.is_some() && (self.ticks_left > 0 || !self.moves.is_empty())
    }
}
