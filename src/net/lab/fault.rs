//! The things that can go wrong in a lab match, and their text form.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use FaultKind::{Break, Corrupt, Crash, Freeze, Partition, Quit, Rejoin, Spectate};

/// A failure to inject. Machines are numbered from 0, which is the room's creator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// What happens.
    pub kind: FaultKind,
    /// To which machines: two for a break, one side of a partition, and otherwise one.
    pub machines: Vec<usize>,
    /// How long after kick-off.
    pub at: Duration,
    /// How long a freeze, break or partition lasts, or `None` for the rest of the match.
    pub lasts: Option<Duration>,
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
}

const KINDS: [(FaultKind, &str); 8] = [
    (Crash, "crash"),
    (Quit, "quit"),
    (Freeze, "freeze"),
    (Rejoin, "rejoin"),
    (Spectate, "spectate"),
    (Break, "break"),
    (Partition, "partition"),
    (Corrupt, "corrupt"),
];

impl Fault {
    /// Machine numbers are below this, because a room holds no more.
    pub const MAX_MACHINES: usize = crate::net::MAX_ROOM_MACHINES;

    /// One to three faults, drawn from `seed`, within the first `span` of a match. Half of the
    /// later ones come while the machines are still agreeing on a plan after the one before.
    pub fn schedule(seed: u64, machines: usize, span: Duration) -> Vec<Self> {
        let mut random = fastrand::Rng::with_seed(seed ^ 0xfa17);
        let mut ms = |range| Duration::from_millis(random.u64(range));
        let span_ms = span.as_millis() as u64;
        let mut faults: Vec<Self> = Vec::new();
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..random.usize(1..=3) {
            let kinds = [Crash, Crash, Quit, Freeze, Break, Partition, Corrupt];
            let kind = kinds[random.usize(..kinds.len())];
            let mut order: Vec<_> = (0..machines).collect();
            random.shuffle(&mut order);
            order.truncate(match kind {
                Break => 2,
                Partition => random.usize(1..=machines / 2),
                _ => 1,
            });
            let at = match faults.last() {
                Some(last) if random.bool() => {
                    last.at + ms(if last.kind == Quit { 0..300 } else { 900..1400 })
                }
                _ => ms(0..span_ms),
            };
            let is_temporary = kind == Freeze || matches!(kind, Break | Partition) && random.bool();
            if matches!(kind, Crash | Quit) && random.bool() {
                let rejoin = Self {
                    kind: Rejoin,
                    machines: order.clone(),
                    at: at + ms(400..4000),
                    lasts: None,
                };
                faults.insert(0, rejoin);
            }
            faults.push(Self {
                kind,
                machines: order,
                at,
                lasts: is_temporary.then(|| ms(200..5000)),
            });
        }
        faults.sort_by_key(|fault| fault.at);
        faults
    }
}

impl FromStr for Fault {
    type Err = String;

    /// Reads `KIND:MACHINES@SECONDS`, followed by `+SECONDS` for a temporary fault.
    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str = "a fault looks like crash:2@30, freeze:1@10+3 or break:0,1@5";
        let (name, rest) = text.split_once(':').ok_or(FORM)?;
        let (machines, times) = rest.split_once('@').ok_or(FORM)?;
        let (at, lasts) = match times.split_once('+') {
            Some((at, lasts)) => (at, Some(lasts)),
            None => (times, None),
        };

        let known = KINDS.iter().find(|k| k.1.eq_ignore_ascii_case(name.trim()));
        let names = || format!("the faults are {}", KINDS.map(|k| k.1).join(", "));
        let &(kind, name) = known.ok_or_else(names)?;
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

        let can_end = matches!(kind, Freeze | Break | Partition);
        match (kind, machines.as_slice()) {
            _ if lasts.is_some() && !can_end => Err(format!("a {name} has no duration")),
            (Break, [a, b]) if a != b => Ok(()),
            (Break, _) => Err("a break is between two machines".into()),
            (Partition, _) | (_, [_]) => Ok(()),
            _ => Err(format!("a {name} happens to one machine")),
        }?;
        Ok(Self {
            kind,
            machines,
            at,
            lasts,
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = KINDS[self.kind as usize].1;
        let machines: Vec<_> = self.machines.iter().map(usize::to_string).collect();
        write!(f, "{name}:{}@{}", machines.join(","), self.at.as_secs_f32())?;
        (self.lasts).map_or(Ok(()), |lasts| write!(f, "+{}", lasts.as_secs_f32()))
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
        ] {
            assert!(text.parse::<Fault>().unwrap_err().contains(cause), "{text}");
        }
    }
}
