//! The things that can go wrong in a lab match, and their text form.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use FaultKind::{
    Break, Corrupt, Crash, Freeze, Hold, Lag, LoseReceived, LoseSent, Partition, Quit, Rejoin,
    Slow, Spectate,
};

/// The shortest time between repeats. Without a limit, one fault could fill a run with events.
const SHORTEST_PERIOD: Duration = Duration::from_millis(50);

/// A failure to inject. Machines are numbered from 0, which is the room's creator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// What happens.
    pub kind: FaultKind,
    /// To which machines: two for a break, one side of a partition, and otherwise one.
    pub machines: Vec<usize>,
    /// How long after kick-off.
    pub at: Duration,
    /// How long it lasts, for the kinds that can end. `None` is for the rest of the match.
    pub lasts: Option<Duration>,
    /// The time from each start of it to the next, if it repeats.
    pub period: Option<Duration>,
}

/// The kinds of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The process dies, and sends no goodbye.
    Crash,
    /// The player says goodbye and exits.
    Quit,
    /// The process stops running, and later carries on.
    Freeze,
    /// The process starts again with the same data folder. A new number makes a newcomer.
    Rejoin,
    /// A spectator joins, under a new number.
    Spectate,
    /// Two machines lose each other, and nobody else.
    Break,
    /// These machines lose all the others.
    Partition,
    /// A bit of the machine's state flips.
    Corrupt,
    /// The machine runs only this many frames a second, as with a slow renderer.
    Slow(u16),
    /// The machine's round trips take this many milliseconds longer.
    Lag(u16),
    /// What the machine sends is held back for this many milliseconds, as a lag switch does.
    Hold(u16),
    /// This percentage of what the machine sends is lost.
    LoseSent(u16),
    /// This percentage of what is sent to the machine is lost.
    LoseReceived(u16),
}

/// The names of the kinds that have no amount.
const PLAIN_KINDS: [(&str, FaultKind); 8] = [
    ("crash", Crash),
    ("quit", Quit),
    ("freeze", Freeze),
    ("rejoin", Rejoin),
    ("spectate", Spectate),
    ("break", Break),
    ("partition", Partition),
    ("corrupt", Corrupt),
];

/// A kind that is written with an amount, as in `slow=15`: its name, its unit and its range.
type MeasuredKind = (
    &'static str,
    &'static str,
    RangeInclusive<u16>,
    fn(u16) -> FaultKind,
);

const MEASURED_KINDS: [MeasuredKind; 5] = [
    ("slow", "frames a second", 1..=60, Slow),
    ("lag", "milliseconds", 0..=5000, Lag),
    ("hold", "milliseconds", 0..=5000, Hold),
    ("lose-sent", "percent", 0..=100, LoseSent),
    ("lose-received", "percent", 0..=100, LoseReceived),
];

impl FromStr for FaultKind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, amount) = split_off(text, '=');
        let is_named = |known: &str| known.eq_ignore_ascii_case(name.trim());
        if let Some((name, kind)) = PLAIN_KINDS.into_iter().find(|it| is_named(it.0)) {
            return amount.map_or(Ok(kind), |_| Err(format!("a {name} has no amount")));
        }
        let Some((name, unit, range, make)) = MEASURED_KINDS.into_iter().find(|it| is_named(it.0))
        else {
            let [plain, measured] = [
                PLAIN_KINDS.map(|it| it.0).join(", "),
                MEASURED_KINDS.map(|it| it.0).join("=N, "),
            ];
            return Err(format!("the faults are {plain}, {measured}=N"));
        };
        let amount = amount.and_then(|it| it.trim().parse().ok());
        let (least, most) = (range.start(), range.end());
        (amount.filter(|it| range.contains(it)).map(make))
            .ok_or_else(|| format!("{name}=N needs {least} to {most} {unit}"))
    }
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Slow(amount) | Lag(amount) | Hold(amount) | LoseSent(amount) | LoseReceived(amount) =
            *self
        {
            let known = MEASURED_KINDS.into_iter().find(|it| it.3(amount) == *self);
            return write!(f, "{}={amount}", known.ok_or(fmt::Error)?.0);
        }
        let known = PLAIN_KINDS.into_iter().find(|it| it.1 == *self);
        f.write_str(known.ok_or(fmt::Error)?.0)
    }
}

/// `text` up to `separator`, and the rest if there is a separator.
fn split_off(text: &str, separator: char) -> (&str, Option<&str>) {
    (text.split_once(separator)).map_or((text, None), |(before, after)| (before, Some(after)))
}

impl Fault {
    /// Machine numbers are below this, because a room holds no more.
    pub const MAX_MACHINES: usize = crate::net::MAX_ROOM_MACHINES;

    /// The share of messages from machine `from` to machine `to` that this loses while it lasts.
    pub(super) fn loss(&self, [from, to]: [usize; 2]) -> f64 {
        let [has_sender, has_receiver] = [from, to].map(|it| self.machines.contains(&it));
        match self.kind {
            Break if has_sender && has_receiver => 1.0,
            Partition if has_sender != has_receiver => 1.0,
            LoseSent(percent) if has_sender => f64::from(percent) / 100.0,
            LoseReceived(percent) if has_receiver => f64::from(percent) / 100.0,
            _ => 0.0,
        }
    }

    /// What this adds to the time that a message takes between two machines while it lasts.
    pub(super) fn delay(&self, ends: [usize; 2]) -> Duration {
        match self.kind {
            Lag(ms) if ends.contains(&self.machines[0]) => Duration::from_millis(ms.into()) / 2,
            Hold(ms) if self.machines == ends[..1] => Duration::from_millis(ms.into()),
            _ => Duration::ZERO,
        }
    }

    /// The frame rate that this holds `machine` to while it lasts.
    pub(super) fn frame_rate(&self, machine: usize) -> Option<u16> {
        match self.kind {
            Slow(rate) if self.machines == [machine] => Some(rate),
            _ => None,
        }
    }
}

impl FromStr for Fault {
    type Err = String;

    /// Reads `KIND:MACHINES@SECONDS`, followed by `+SECONDS` for a temporary fault, and then by
    /// `/SECONDS` for one that repeats.
    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str = "a fault looks like crash:2@30, freeze:1@10+3 or break:0,1@5";
        let (kind, rest) = text.split_once(':').ok_or(FORM)?;
        let (machines, times) = rest.split_once('@').ok_or(FORM)?;
        let (times, period) = split_off(times, '/');
        let (at, lasts) = split_off(times, '+');

        let kind: FaultKind = kind.parse()?;
        let number = |text: &str| match text.trim().parse() {
            Ok(number) if number < Self::MAX_MACHINES => Ok(number),
            _ => Err(format!(
                "machines are numbered 0 to {}",
                Self::MAX_MACHINES - 1
            )),
        };
        let machines: Vec<usize> = machines.split(',').map(number).collect::<Result<_, _>>()?;
        let seconds = |text: &str| match text.trim().parse() {
            Ok(seconds @ 0.0..=7200.0) => Ok(Duration::from_secs_f64(seconds)),
            _ => Err("a time is 0 to 7200 seconds"),
        };
        let (at, lasts) = (seconds(at)?, lasts.map(seconds).transpose()?);

        let period = period.map(seconds).transpose()?;
        if period.is_some_and(|it| lasts.is_none_or(|lasts| it <= lasts) || it < SHORTEST_PERIOD) {
            let rule = "needs a duration, and a period that is longer and at least 0.05 s";
            return Err(format!(
                "a fault that repeats {rule}, as in freeze:1@2+0.9/2"
            ));
        }

        let can_end = !matches!(kind, Crash | Quit | Rejoin | Spectate | Corrupt);
        match (kind, machines.as_slice()) {
            _ if lasts.is_some() && !can_end => Err(format!("a {kind} has no duration")),
            (Break, [a, b]) if a != b => Ok(()),
            (Break, _) => Err("a break is between two machines".into()),
            (Partition, _) | (_, [_]) => Ok(()),
            _ => Err(format!("{kind} happens to one machine")),
        }?;
        Ok(Self {
            kind,
            machines,
            at,
            lasts,
            period,
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let machines: Vec<_> = self.machines.iter().map(usize::to_string).collect();
        write!(
            f,
            "{}:{}@{}",
            self.kind,
            machines.join(","),
            self.at.as_secs_f32()
        )?;
        for (sign, time) in [('+', self.lasts), ('/', self.period)] {
            time.map_or(Ok(()), |time| write!(f, "{sign}{}", time.as_secs_f32()))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_is_written_as_it_is_read() {
        for text in [
            "crash:2@30",
            "quit:0@1.5",
            "freeze:1@10+3",
            "rejoin:2@35",
            "spectate:10@90",
            "break:0,1@5",
            "partition:1,2,3@5+12.5",
            "corrupt:4@7",
            "freeze:3@2+0.9/2",
            "slow=15:2@0",
            "lag=1000:1@3+4",
            "hold=150:1@0",
            "lose-sent=40:1@3+1/5",
            "lose-received=100:1@3",
        ] {
            assert_eq!(text.parse::<Fault>().unwrap().to_string(), text);
        }
        assert_eq!(" Break: 0, 1 @ 5".parse(), "break:0,1@5".parse::<Fault>());
    }

    #[test]
    fn a_bad_fault_says_what_is_wrong() {
        for (text, cause) in [
            ("crash", "looks like"),
            ("melt:1@2", "the faults are"),
            ("crash:99@2", "numbered"),
            ("crash:1@-2", "seconds"),
            ("crash:1@NaN", "seconds"),
            ("crash:1@2+3", "no duration"),
            ("crash:1,2@3", "one machine"),
            ("break:1,1@3", "two machines"),
            ("freeze:1@3/2", "needs a duration"),
            ("freeze:1@3+2/2", "longer"),
            ("freeze:1@3+0/0.001", "at least"),
            ("slow:1@3", "1 to 60 frames"),
            ("slow=0:1@3", "1 to 60 frames"),
            ("lose-sent=101:1@3", "0 to 100 percent"),
            ("crash=2:1@3", "no amount"),
        ] {
            assert!(text.parse::<Fault>().unwrap_err().contains(cause), "{text}");
        }
    }
}
