//! What a moderator wants to know about a replay, besides its result.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::replay::{Note, Replay};
use crate::roster::Occupant;
use crate::sim::{Button, Input, Seat, TICKS_PER_SECOND, Tick};

/// The most presses in a second that hands reach. One finger manages about 14, and two share the work.
const MOST_PRESSES: u32 = 25;

/// How a replay was made, as far as its file tells.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Audit {
    /// The version of the rules that it plays under.
    pub rules_version: u16,
    /// See [`Replay::is_standard`].
    pub standard: bool,
    /// Each tuning value that is not the standard one of those rules.
    pub tuning: BTreeMap<&'static str, f64>,
    /// Each time that it was taken over.
    pub edits: Vec<Edit>,
    /// See [`Replay::is_tool_assisted`].
    pub tool_assisted: bool,
    /// If it is an excerpt, the tick that it starts from.
    pub excerpt_from: Option<Tick>,
    /// Each time that the game stood still.
    pub pauses: Vec<Pause>,
    /// The first player's name on each machine that signed the result.
    pub signed_by: Vec<String>,
    /// The same for each machine that held seats at the end, and did not sign.
    pub unsigned_by: Vec<String>,
    /// From this tick on it is not the room's match, because the recording machine was cut off.
    pub cut_off_at: Option<Tick>,
    /// The most buttons that a person pressed in one second.
    pub peak_presses: Option<Peak>,
    /// The most ticks in one second on which a person's buttons or direction changed.
    pub peak_changes: Option<Peak>,
}

/// Someone took `seat` over at `tick`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[allow(missing_docs, reason = "the type's line says it")]
pub struct Edit {
    pub tick: Tick,
    pub seat: Seat,
}

/// The game stood still at `tick` for `milliseconds`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[allow(missing_docs, reason = "the type's line says it")]
pub struct Pause {
    pub tick: Tick,
    pub milliseconds: u32,
}

/// The busiest second: `seat` did something `per_second` times in the 60 ticks up to `tick`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[allow(missing_docs, reason = "the type's line says it")]
pub struct Peak {
    pub per_second: u32,
    pub seat: Seat,
    pub tick: Tick,
}

impl Audit {
    /// Reads the notes and the rows of `replay`. It simulates nothing.
    pub fn of(replay: &Replay) -> Self {
        let edits = replay
            .notes()
            .iter()
            .filter_map(|(tick, note)| match *note {
                Note::Edited(seat) => Some(Edit { tick: *tick, seat }),
                _ => None,
            });
        let pause = |(tick, milliseconds)| Pause { tick, milliseconds };
        let rules = replay.setup().rules();
        let changes = replay.setup().tuning.changes_under(rules);
        let presses = |before: Input, now: Input| {
            let is_new = |&button: &Button| now.holds(button) && !before.holds(button);
            Button::ALL.into_iter().filter(is_new).count()
        };
        let (roster, signers) = (replay.roster_at(replay.end()), replay.signers());
        let signers = signers.unwrap_or_default();
        let people = roster.seats.iter().filter_map(Occupant::person);
        let mut machines = Vec::from_iter(people.map(|person| person.machine));
        machines.sort_unstable();
        machines.dedup();
        let names = |has_signed: bool| {
            let chosen = machines
                .iter()
                .filter(|it| signers.contains(it) == has_signed);
            let names = chosen.filter_map(|&machine| roster.name_of(machine));
            Vec::from_iter(
                names
                    .filter(|_| !signers.is_empty())
                    .map(ToString::to_string),
            )
        };
        Self {
            signed_by: names(true),
            unsigned_by: names(false),
            cut_off_at: replay.cut_off_at(),
            rules_version: rules.number(),
            standard: replay.is_standard(),
            tuning: (changes.map(|(name, value)| (name, value.to_fixed().to_num()))).collect(),
            edits: edits.collect(),
            tool_assisted: replay.is_tool_assisted(),
            excerpt_from: replay.is_excerpt().then(|| replay.start()),
            pauses: replay.pauses().map(pause).collect(),
            peak_presses: peak(replay, presses),
            peak_changes: peak(replay, |_, _| 1),
        }
    }

    /// Whether someone pressed buttons faster than hands can, for a whole second.
    pub fn is_superhuman(&self) -> bool {
        (self.peak_presses).is_some_and(|peak| peak.per_second > MOST_PRESSES)
    }

    /// A short label for each thing that keeps the replay from being standard.
    pub fn marks(&self) -> impl Iterator<Item = &'static str> + use<> {
        let marks = [
            (!self.tuning.is_empty(), "changed tuning"),
            (!self.edits.is_empty(), "edited"),
            (self.tool_assisted, "tool-assisted"),
            (self.excerpt_from.is_some(), "excerpt"),
        ];
        (marks.into_iter()).filter_map(|(applies, mark)| applies.then_some(mark))
    }
}

/// The busiest second of any person in the match. `count` scores one change of input.
fn peak(replay: &Replay, count: impl Fn(Input, Input) -> usize) -> Option<Peak> {
    // A time trial has no bots, so an input there is counted even if it has the bot bit.
    let is_run = replay.setup().trial().is_some();
    let mut best = None::<Peak>;
    for seat in replay.setup().seats() {
        let (mut before, mut ticks, mut oldest) = (Input::default(), Vec::new(), 0);
        for (tick, row) in (1..).zip(replay.rows()) {
            let now = row[seat];
            let last = std::mem::replace(&mut before, now);
            if now == last || now.is_bot() && !is_run {
                continue;
            }
            ticks.extend(std::iter::repeat_n(tick, count(last, now)));
            oldest += ticks[oldest..].partition_point(|at| at + TICKS_PER_SECOND <= tick);
            let (per_second, tick) = ((ticks.len() - oldest) as u32, Tick(tick));
            if per_second > best.map_or(0, |best| best.per_second) {
                best = Some(Peak {
                    per_second,
                    seat,
                    tick,
                });
            }
        }
    }
    best
}

/// A line for each finding, indented.
impl fmt::Display for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "  Rules version {}: ", self.rules_version)?;
        match Vec::from_iter(self.marks()).as_slice() {
            [] => write!(f, "standard")?,
            marks => write!(f, "NOT standard ({})", marks.join(", "))?,
        }
        for (name, value) in &self.tuning {
            write!(f, "\n  Tuning: {name} is {}", *value as f32)?;
        }
        for Edit { tick, seat } in &self.edits {
            write!(f, "\n  Edited: seat {seat} was taken over at tick {tick}")?;
        }
        for (words, names) in [
            ("Signed", &self.signed_by),
            ("Not signed", &self.unsigned_by),
        ] {
            if !names.is_empty() {
                write!(f, "\n  {words} by {}", names.join(", "))?;
            }
        }
        if let Some(tick) = self.cut_off_at {
            write!(
                f,
                "\n  NOT the room's result: this machine was cut off at tick {tick}"
            )?;
        }
        if self.pauses.is_empty() {
            write!(f, "\n  No pauses")?;
        }
        for Pause { tick, milliseconds } in &self.pauses {
            let seconds = f64::from(*milliseconds) / 1000.0;
            write!(f, "\n  Paused at tick {tick} for {seconds:.1} s")?;
        }
        for (what, peak) in [
            ("presses", self.peak_presses),
            ("changes of input", self.peak_changes),
        ] {
            if let Some(peak) = peak {
                let (rate, seat, tick) = (peak.per_second, peak.seat, peak.tick);
                write!(f, "\n  Most {what} in a second: {rate}")?;
                write!(f, ", by seat {seat} up to tick {tick}")?;
            }
        }
        if self.is_superhuman() {
            write!(f, "\n  FLAGGED: no hand presses that fast")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn audit(script: &str) -> Audit {
        Audit::of(&Replay::from_text(script.as_bytes()).unwrap().replay)
    }

    #[test]
    fn the_peak_is_the_busiest_sixty_ticks_of_any_person() {
        let mash = |buttons: &str, gap| format!("1 {buttons}\n{gap}\n").repeat(40);
        let script = format!(
            "seat 0\n{}seat 1\n100\n{}seat 2\n{}",
            mash("pass", "9"),
            mash("pass shoot", "5"),
            mash("pass bot", "1 bot"),
        );
        let Audit {
            peak_presses: Some(presses),
            peak_changes: Some(changes),
            ..
        } = audit(&script)
        else {
            panic!("people pressed buttons");
        };
        assert_eq!((presses.per_second, presses.seat.index()), (20, 1));
        assert_eq!((presses.tick, changes.per_second), (Tick(155), 20));
    }

    #[test]
    fn in_a_trial_the_bot_bit_hides_nothing() {
        let audit = audit("trial slalom\nseat 0\n1 bot pass\n1 bot\n1 bot pass");
        assert_eq!(audit.peak_presses.unwrap().per_second, 2);
    }

    #[test]
    fn each_reason_for_not_being_standard_is_named() {
        let script = b"rules 1\ntune run_mps 7.25\nseat 0\n300 right";
        let replay = Replay::from_text(script).unwrap().replay;
        let mut replay = replay.taken_over(Tick(200), Seat::new(3).unwrap());
        replay.note(Note::Paused { milliseconds: 1500 });
        assert_eq!(
            Audit::of(&replay).to_string(),
            "  Rules version 1: NOT standard (changed tuning, edited, tool-assisted)
  Tuning: run_mps is 7.25
  Edited: seat 3 was taken over at tick 200
  Paused at tick 200 for 1.5 s
  Most changes of input in a second: 1, by seat 0 up to tick 1"
        );
    }
}
