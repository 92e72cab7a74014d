//! The numbers that a bot judges by. `tools/balance tune` finds them by self-play.
//!
//! Each line has six values: for easy, normal, hard and expert bots, and then for hard and expert
//! ones in a 1v1, which is another game with nobody to pass to or to cover. Last comes the range
//! that tuning may try.

use std::ops::RangeInclusive;

use bytemuck::{Pod, Zeroable};

use crate::sim::{Fx, Level, fx};

macro_rules! styles {
    ($($(#[$doc:meta])+ $name:ident = [$($value:literal),+], $least:literal..=$most:literal;)+) => {
        /// The numbers that a bot judges by. Worth is roughly the chance of a goal.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
        #[repr(C)]
        pub struct Style {
            $($(#[$doc])+ pub(super) $name: Fx,)+
        }

        impl Style {
            /// The name and range of each of [`Style::numbers`].
            pub const RANGES: &[(&str, RangeInclusive<Fx>)] =
                &[$((stringify!($name), fx!($least)..=fx!($most)),)+];

            const fn column(index: usize) -> Self {
                Self {
                    $($name: [$(fx!($value)),+][index],)+
                }
            }
        }
    };
}

styles! {
    /// The most by which it misjudges an option's worth, as a share of it.
    blur = [0.4, 0.2, 0.05, 0.02, 0.04, 0.01], 0..=0.5;
    /// How often it takes a chance to tackle or punch.
    bite = [0.15, 0.35, 0.6, 0.75, 0.93, 1], 0..=1;
    /// How often it sees a first-time kick, a dragback or an ability.
    flair = [0.15, 0.4, 1, 0.85, 0.98, 0.98], 0..=1;
    /// It starts a sprint only with this much stamina.
    stamina_kept = [0.35, 0.35, 0.09, 0.15, 0.44, 0.5], 0.05..=0.9;

    /// The worth of having the ball at the far end, rather than the near one.
    progress_worth = [0.27, 0.27, 0.27, 0.55, 0.78, 0.81], 0.05..=0.9;
    /// The further worth of having it close to the goal.
    range_worth = [0.3, 0.3, 0.08, 0.14, 0.07, 0.28], 0..=0.7;
    /// Where that begins.
    range_m = [19, 19, 14.76, 19.56, 18.85, 16.46], 10..=28;
    /// How much further from the goal a metre of width counts than one of length.
    width_cost = [1.25, 1.25, 1.53, 1.12, 1.64, 2.15], 0.8..=2.2;
    /// What losing the ball near its own goal costs.
    danger = [0.14, 0.14, 0.15, 0.19, 0.13, 0.05], 0.02..=0.5;
    /// The share of a spot's worth that is left with an opponent on it.
    marked_worth = [0.62, 0.62, 0.9, 0.97, 0.94, 0.85], 0.2..=1;
    /// How far off an opponent stops mattering.
    room_m = [6, 6, 7.84, 7.45, 7.32, 7.75], 2.5..=8;
    /// Multiplies a pass to another bot. Below 1, it does not pass on every touch.
    pass_worth = [0.92, 0.92, 1.07, 0.96, 1.2, 1.21], 0.6..=1.3;
    /// Multiplies that again, for a pass without a touch.
    first_time_worth = [0.85, 0.85, 0.7, 0.46, 0.95, 0.69], 0.4..=1.3;
    /// The worth of a pass to its own keeper.
    keeper_worth = [0, 0, 0.1, 0.12, 0.2, 0.23], 0..=0.3;
    /// The chance that a lob to a free team-mate comes off.
    lob_odds = [0.78, 0.78, 0.22, 0.05, 0.67, 0.86], 0..=1;
    /// How long opponents take to move for a pass.
    surprise_seconds = [0.25, 0.25, 0.18, 0.26, 0.27, 0.19], 0..=0.6;
    /// The share of their speed at which they then do.
    cut_out_pace = [0.6, 0.6, 0.95, 0.81, 0.24, 0.36], 0.2..=1.2;
    /// The chance of getting past an opponent who is in the way.
    dribble_odds = [0.35, 0.35, 0.23, 0.38, 0.1, 0.8], 0..=0.9;
    /// A dribble is safe this far from any opponent.
    dribble_room_m = [3, 3, 3.97, 3.87, 2.91, 3.01], 1.2..=6;
    /// How far ahead it judges a dribble.
    dribble_ahead_m = [3.5, 3.5, 5.41, 4.85, 3.22, 6.83], 1.5..=7;
    /// It sprints with the ball if there is this much room ahead.
    sprint_room_m = [3.5, 3.5, 0.68, 0.84, 1.86, 1.5], 0..=7;
    /// It still takes a shot that would pass this far inside the keeper's reach.
    hope_m = [1.8, 1.6, 0.34, 0.75, 1.78, 0.19], 0.1..=2.5;
    /// The worth of a shot that the keeper cannot reach.
    shot_worth = [0.85, 0.85, 0.34, 0.26, 0.44, 0.29], 0.15..=1.2;
    /// The worth of booting the ball up the pitch.
    clearance_worth = [0, 0, 0, 0, 0.37, 0.09], 0..=0.9;
    /// How far from the goal it must be to think of that.
    clearance_m = [20, 20, 20, 20, 16.88, 20.63], 12..=30;
    /// The charge that it gives the ball.
    clearance_charge = [0.3, 0.3, 0.3, 0.3, 0.04, 0.13], 0..=0.7;
    /// How fast it expects to be closed down while it charges a shot.
    hurry_mps = [4, 4, 8.38, 13.48, 9.04, 3.2], 0..=20;

    /// How far up the pitch its formation stands in attack, in half-lengths.
    attack_line = [0.76, 0.76, 0.76, 0.7, 1.12, 1.19], 0.3..=1.3;
    /// The share of the ball's progress that the formation then follows.
    attack_follow = [0.55, 0.55, 0.55, 0.65, 0.23, 0.25], 0.1..=1;
    /// How far the formation is then stretched along the pitch.
    attack_depth = [1.6, 1.6, 1.6, 1.4, 2.38, 1.67], 0.6..=2.6;
    /// And across it.
    attack_width = [1.65, 1.65, 1.65, 1.75, 2.05, 2.2], 1..=2.3;
    /// How near the goal line it waits for a pass.
    front_m = [6, 6, 6, 7.58, 8.28, 7.2], 2..=12;
    /// It sprints to support from further away than this.
    run_m = [7, 7, 7, 9.82, 9.3, 11.32], 1..=15;
    /// The metres of room that it gives up for each one nearer its place, when its keeper has the ball.
    throw_shape = [0.3, 0.3, 0.3, 0.66, 0.85, 0.87], 0..=1;
    /// How far up the pitch its formation stands in defence, in half-lengths.
    defence_line = [0.13, 0.06, 0.13, 0.2, -0.14, -0.14], -0.2..=0.6;
    /// The share of the ball's progress that the formation then follows.
    defence_follow = [0.55, 0.55, 0.55, 0.76, 0.55, 0.9], 0.1..=1;
    /// How far from the ball to its goal the covering player stands.
    cover_share = [0.5, 0.5, 0.5, 0.47, 0.15, 0.59], 0.1..=0.9;
    /// It marks an opponent this near to its place.
    zone_m = [8, 8, 8, 9, 12.05, 13.75], 2..=16;
    /// How far it stands from that opponent toward its goal.
    goal_side_m = [1.2, 1.2, 1.2, 1.63, 1.92, 2.13], 0..=3;
    /// And toward the ball.
    ball_side_m = [1.2, 1.2, 1.2, 1.8, 2.08, 1.15], 0..=3.5;
    /// It sprints back from further away than this.
    recover_m = [6, 6, 8, 9.83, 5.45, 8.48], 0.5..=12;

    /// How far it stands off.
    respect_m = [2, 1, 0.51, 0.8, 0.56, 1.5], 0..=2.5;
    /// How much of its caution it drops when it sees a shot being charged.
    alarm = [0, 0.2, 0.8, 0.8, 0.58, 0.81], 0..=1;
    /// The least that it allows for a carrier's run, when it closes one down.
    lead_seconds = [0.2, 0.2, 0.11, 0.2, 0.23, 0.12], 0..=0.6;
    /// The share of its distance from the carrier that it keeps toward its goal.
    contain_share = [0.25, 0.25, 0.17, 0.1, 0.36, 0.04], 0..=0.7;
    /// It sprints at a carrier from further away than this.
    press_m = [3, 4.5, 0.7, 2.22, 6.56, 7.2], 0..=8;
    /// How far beyond a slide's reach the ball may be when it goes in.
    slide_m = [1.1, 1.1, 1.38, 1.95, 0.84, 1.46], 0..=2.6;
    /// How often it slides when it could also punch, or could be dodged.
    slide_odds = [0.3, 0.3, 0.03, 0.7, 0.05, 0], 0..=1;
    /// The share of a punch's reach that it trusts.
    punch_share = [0.85, 0.85, 0.97, 0.84, 1.03, 0.66], 0.4..=1.2;
    /// The punches a second that it thinks of throwing at a player without the ball.
    roughness = [0.17, 0.17, 0.4, 0.02, 0.57, 0.4], 0..=0.6;
    /// It leaves a loose ball to an opponent who will be there this much sooner.
    give_up_seconds = [0.25, 0.25, 0.02, 0.19, 0.04, 0.04], 0..=1;
    /// It sprints for one if an opponent will be there this soon after.
    contest_seconds = [0.5, 0.5, 0.66, 0.5, 0.53, 0.69], 0..=1.5;

    /// The worth of a shot that scores in rehearsal.
    rehearsed_goal = [0.7, 0.7, 0.9, 1.34, 1.3, 0.94], 0.2..=1.5;
    /// The least share of that which is left when an opponent may get there first.
    nerve = [0, 0, 0.3, 0.3, 0.16, 0.14], 0..=1;
    /// How far a rehearsal changes its mind about a pass.
    pass_trust = [0, 0, 0, 0.81, 0, 0.57], 0..=1;
    /// And about a dribble.
    dribble_trust = [0, 0, 0, 0.59, 0, 0.63], 0..=1;
    /// The share of its worth that a shot loses by failing in rehearsal.
    shot_doubt = [0, 0, 0, 0.65, 0, 0.98], 0..=1;
    /// It thinks of a dragback when an opponent is this near, though no slide has begun.
    feint_m = [0, 0, 0, 2.5, 0, 2.1], 0..=5;
    /// Multiplies what that is worth in rehearsal.
    feint_worth = [0, 0, 0, 0.8, 0, 0.89], 0..=2;
    /// How far into a slide it must win the ball in rehearsal.
    slide_seconds = [0, 0, 0, 0.12, 0, 0.05], 0..=0.25;
}

impl Style {
    /// The numbers of the game's own bots, in teams of `size`.
    pub fn of(level: Level, size: u8) -> &'static Self {
        match (level, size) {
            (Level::Easy, _) => &const { Self::column(0) },
            (Level::Normal, _) => &const { Self::column(1) },
            (Level::Hard, 2..) => &const { Self::column(2) },
            (Level::Expert, 2..) => &const { Self::column(3) },
            (Level::Hard, _) => &const { Self::column(4) },
            (Level::Expert, _) => &const { Self::column(5) },
        }
    }

    /// The numbers, in the order of [`Style::RANGES`].
    pub fn numbers(&self) -> &[Fx] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    /// The same, to change. Each must stay in its range.
    pub fn numbers_mut(&mut self) -> &mut [Fx] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }
}
