//! What `netlab` measures. `docs/netcode.md` says how each figure is taken.

use std::fmt;

use serde::Serialize;

/// How many of a player's own events were predicted and shown, and how many were then rolled back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct TakenAway {
    /// How many were shown.
    pub shown: u32,
    /// How many of them a rollback took away.
    pub taken_away: u32,
}

/// The combined figures of the machines that no fault named.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Figures {
    /// The longest input delay of any session.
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

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ticks = |ticks: u32| format!("{ticks} ticks");
        let kicks = format!("{} of {}", self.clear_kicks_moved_back, self.clear_kicks);
        let stalled = percent(self.ticks_stalled, self.ticks_due);
        let upload = f64::from(self.upload_bytes_per_second) / 1000.0;
        let changes = percent(self.input_changes, self.inputs)
            * f64::from(crate::sim::TICKS_PER_SECOND)
            / 100.0;
        let (to_effect, to_ball) = (self.press_to_effect_ticks, self.reach_to_ball_ticks);
        let lines = [
            ("Input delay", ticks(self.input_delay_ticks)),
            ("From a press to its effect", ticks(to_effect)),
            ("From reaching a ball to having it", ticks(to_ball)),
            ("Possessions taken away", self.possessions.to_string()),
            ("Hits taken away", self.hits.to_string()),
            ("Pickups taken away", self.pickups.to_string()),
            ("Clear kicks moved backwards", kicks),
            ("Balls left dead", self.dead_balls.to_string()),
            ("Results taken back", self.results_taken_back.to_string()),
            ("Frames stalled", format!("{stalled:.2}%")),
            ("Deepest rollback", ticks(self.deepest_rollback_ticks)),
            ("Longest pause", format!("{} ms", self.longest_pause_ms)),
            ("Upload per machine", format!("{upload:.1} kB/s")),
            ("Input changes", format!("{changes:.1} a second")),
        ];
        let lines = lines.map(|(name, value)| format!("{name:<35}{value}"));
        f.write_str(&lines.join("\n"))
    }
}
