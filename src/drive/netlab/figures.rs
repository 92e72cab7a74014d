//! What `netlab` measures. `docs/netcode.md` says how each figure is taken.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::net::TICK;
use crate::net::lab::Punctuality;
use crate::replay::metres;
use crate::sim::Fx;

/// How many of a player's own events were predicted and shown, and how many were then rolled back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct TakenAway {
    /// How many were shown.
    pub shown: u32,
    /// How many of them a rollback took away.
    pub taken_away: u32,
}

/// How far predicted positions were from the confirmed ones. It serializes as the 99th percentile.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PredictionErrors {
    /// How many errors there were of each size, in millimetres.
    counts: BTreeMap<u32, u64>,
}

impl PredictionErrors {
    pub(super) fn add(&mut self, error: Fx) {
        let millimetres = (metres(error) * 1000.0).round() as u32;
        *self.counts.entry(millimetres).or_default() += 1;
    }

    /// The size in millimetres that no more than 1% of the errors exceed.
    pub fn percentile_99_mm(&self) -> u32 {
        let (allowed, mut larger) = (self.counts.values().sum::<u64>() / 100, 0);
        for (&size, count) in self.counts.iter().rev() {
            larger += count;
            if larger > allowed {
                return size;
            }
        }
        0
    }
}

impl Serialize for PredictionErrors {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.percentile_99_mm().serialize(serializer)
    }
}

/// The combined figures of some machines.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Figures {
    /// The longest input delay.
    #[serde(skip)]
    pub input_delay_ticks: u32,
    /// The longest time from a press to the tick that showed its effect.
    pub press_to_effect_ticks: u32,
    /// The longest time within reach of a free ball without having it.
    pub reach_to_ball_ticks: u32,
    /// Taking the ball.
    pub possessions: TakenAway,
    /// Landing a punch or a shockwave.
    pub hits: TakenAway,
    /// Taking a pickup.
    pub pickups: TakenAway,
    /// Passes and shots with nobody else within 3 m.
    pub clear_kicks: u32,
    /// The clear kicks that the log has later than they were shown, or not at all.
    pub clear_kicks_moved_back: u32,
    /// Balls that lay still on screen after a possession was taken away, though truly in play.
    pub dead_balls: u32,
    /// Goals, knockouts and results that were announced and are not in the log.
    pub results_taken_back: u32,
    /// The ball's predicted position on each tick, against the log's.
    #[serde(rename = "ball_error_mm")]
    pub ball_errors: PredictionErrors,
    /// The same for each other player.
    #[serde(rename = "player_error_mm")]
    pub player_errors: PredictionErrors,
    /// The times that a bot took over from a machine, because it was late for half a second.
    pub seats_lost: usize,
    /// The inputs that the room voted on.
    pub inputs_ruled: u32,
    /// Those that it ruled late.
    pub inputs_late: u32,
    /// The longest time from the end of a freeze, a partition or a restart until an input counted.
    pub longest_return_ms: u32,
    /// The ticks that the clock asked for.
    pub ticks_due: u32,
    /// The ticks that stalled, waiting for a peer's inputs.
    pub ticks_stalled: u32,
    /// The most ticks that one rollback played again.
    pub deepest_rollback_ticks: u32,
    /// The longest time for which the picture stood still.
    pub longest_pause_ms: u32,
    /// The most payload that a machine sent, averaged over its match.
    pub upload_bytes_per_second: u32,
    /// The ticks on which an autopilot gave an input.
    pub inputs: u32,
    /// The ticks on which an autopilot's input differed from the one before.
    pub input_changes: u32,
}

pub(super) fn percent(part: u32, whole: u32) -> f64 {
    100.0 * f64::from(part) / f64::from(whole.max(1))
}

impl fmt::Display for TakenAway {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let share = percent(self.taken_away, self.shown);
        write!(f, "{} of {} ({share:.1}%)", self.taken_away, self.shown)
    }
}

impl Figures {
    pub(super) fn add_rulings(&mut self, ruled: Punctuality) {
        self.seats_lost += ruled.seats_lost;
        self.inputs_ruled += ruled.ticks;
        self.inputs_late += ruled.late_ticks;
        let return_ms = (TICK * ruled.longest_return_ticks).as_millis() as u32;
        self.longest_return_ms = self.longest_return_ms.max(return_ms);
    }

    /// Each figure's name, and its value as text.
    pub fn lines(&self) -> Vec<(&'static str, String)> {
        let error =
            |it: &PredictionErrors| format!("{:.1} cm", f64::from(it.percentile_99_mm()) / 10.0);
        let ticks = |ticks: u32| format!("{ticks} ticks");
        let kicks = format!("{} of {}", self.clear_kicks_moved_back, self.clear_kicks);
        let stalled = percent(self.ticks_stalled, self.ticks_due);
        let late = percent(self.inputs_late, self.inputs_ruled);
        let upload = f64::from(self.upload_bytes_per_second) / 1000.0;
        let changes = percent(self.input_changes, self.inputs)
            * f64::from(crate::sim::TICKS_PER_SECOND)
            / 100.0;
        let (to_effect, to_ball) = (self.press_to_effect_ticks, self.reach_to_ball_ticks);
        vec![
            ("Input delay", ticks(self.input_delay_ticks)),
            ("From a press to its effect", ticks(to_effect)),
            ("From reaching a ball to having it", ticks(to_ball)),
            ("Possessions taken away", self.possessions.to_string()),
            ("Hits taken away", self.hits.to_string()),
            ("Pickups taken away", self.pickups.to_string()),
            ("Clear kicks moved backwards", kicks),
            ("Balls left dead", self.dead_balls.to_string()),
            ("Results taken back", self.results_taken_back.to_string()),
            ("Ball error, 99th percentile", error(&self.ball_errors)),
            ("Player error, 99th percentile", error(&self.player_errors)),
            ("Inputs ruled late", format!("{late:.2}%")),
            ("Seats lost", self.seats_lost.to_string()),
            ("Longest return", format!("{} ms", self.longest_return_ms)),
            ("Frames stalled", format!("{stalled:.2}%")),
            ("Deepest rollback", ticks(self.deepest_rollback_ticks)),
            ("Longest pause", format!("{} ms", self.longest_pause_ms)),
            ("Upload per machine", format!("{upload:.1} kB/s")),
            ("Input changes", format!("{changes:.1} a second")),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_99th_percentile_leaves_out_the_largest_one_in_a_hundred() {
        let mut errors = PredictionErrors::default();
        assert_eq!(errors.percentile_99_mm(), 0);
        (1..=200).for_each(|metres| errors.add(Fx::from_int(metres)));
        assert_eq!(errors.percentile_99_mm(), 198_000);
    }
}
