//! What the cheat does, as the bytes of an input. The first part picks the scene and the cheat, and
//! each other part is a step.

use std::time::Duration;

use dragback::net::{Channel, Fixture};

use crate::parts;

/// The last frame on which a step can begin. Every scene is over by then.
pub const MAX_FRAME: u32 = u8::MAX as u32;
const LULL_UNIT: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Script {
    pub scene: usize,
    /// The machine's number.
    pub cheat: usize,
    pub steps: Vec<Step>,
}

#[derive(Clone)]
pub struct Step {
    /// Counted from the start of the cheat's process.
    frame: u8,
    /// For how many frames after that it is done again.
    repeats: u8,
    /// A bit for each connection that it is done to.
    pub peers: u8,
    pub deed: Deed,
}

#[derive(Clone)]
pub enum Deed {
    /// Sends this, ahead of the frame's real messages.
    Send(Channel, Vec<u8>),
    /// In each real message that is long enough, replaces `cut` bytes from `at` with `bytes`.
    Change {
        channel: Channel,
        at: u16,
        cut: u8,
        bytes: Vec<u8>,
    },
    /// Sends no real message.
    Withhold(Channel),
    /// Does something that a player can, with a number to say how.
    Choose(u8, u8),
    /// Begins this match. A changed fixture in a letter would not have the name that beacons give.
    KickOff(Box<Fixture>),
    /// Every machine's clock jumps this many tenths of a second, so that long waits run out.
    Lull(u8),
}

impl Script {
    /// Gives `None` if a message to be sent does not decode. That only gets its sender dropped,
    /// which is not worth a room.
    pub fn read(input: &[u8]) -> Option<Self> {
        let parts = parts::split(input);
        let (&[scene, cheat], steps) = (parts[0].first_chunk()?, &parts[1..]);
        Some(Self {
            scene: scene.into(),
            cheat: usize::from(cheat % 3),
            steps: steps
                .iter()
                .copied()
                .map(Step::read)
                .collect::<Option<_>>()?,
        })
    }

    pub fn write(&self) -> Vec<u8> {
        let mut parts = vec![vec![self.scene as u8, self.cheat as u8]];
        parts.extend(self.steps.iter().map(Step::write));
        parts::join(&parts)
    }

    /// The last frame of any step.
    pub fn end(&self) -> u32 {
        let last = |step: &Step| *step.frames().end();
        self.steps.iter().map(last).max().unwrap_or(0)
    }

    /// Each jump of the clocks, with its frame.
    pub fn lulls(&self) -> impl Iterator<Item = (u32, Duration)> {
        self.steps.iter().filter_map(|step| match step.deed {
            Deed::Lull(tenths) => Some((step.frame.into(), LULL_UNIT * tenths.into())),
            _ => None,
        })
    }
}

impl Step {
    /// Done once, to everyone. A silence lasts long enough to be noticed.
    pub fn at(frame: u32, deed: Deed) -> Self {
        Self {
            frame: frame.min(MAX_FRAME) as u8,
            repeats: if matches!(deed, Deed::Withhold(_)) {
                90
            } else {
                0
            },
            peers: u8::MAX,
            deed,
        }
    }

    pub fn frames(&self) -> std::ops::RangeInclusive<u32> {
        self.frame.into()..=u32::from(self.frame) + u32::from(self.repeats)
    }

    fn read(part: &[u8]) -> Option<Self> {
        let (&[frame, repeats, peers, kind], rest) = part.split_first_chunk()?;
        let channel = [Channel::Datagram, Channel::Reliable][usize::from(kind % 2)];
        let deed = match (kind / 2 % 6, rest) {
            (0, bytes) if channel.decodes(bytes) => Deed::Send(channel, bytes.into()),
            (1, &[low, high, cut, ref bytes @ ..]) => Deed::Change {
                channel,
                at: u16::from_le_bytes([low, high]),
                cut,
                bytes: bytes.into(),
            },
            (2, []) => Deed::Withhold(channel),
            (3, &[choice, how]) => Deed::Choose(choice, how),
            (4, &[tenths]) => Deed::Lull(tenths),
            (5, bytes) => Deed::KickOff(postcard::from_bytes(bytes).ok()?),
            _ => return None,
        };
        Some(Self {
            frame,
            repeats,
            peers,
            deed,
        })
    }

    fn write(&self) -> Vec<u8> {
        let on = |channel: &Channel| u8::from(*channel == Channel::Reliable);
        let (kind, rest) = match &self.deed {
            Deed::Send(channel, bytes) => (on(channel), bytes.clone()),
            Deed::Change {
                channel,
                at,
                cut,
                bytes,
            } => (
                2 + on(channel),
                [&at.to_le_bytes()[..], &[*cut], bytes].concat(),
            ),
            Deed::Withhold(channel) => (4 + on(channel), Vec::new()),
            Deed::Choose(choice, how) => (6, vec![*choice, *how]),
            Deed::Lull(tenths) => (8, vec![*tenths]),
            Deed::KickOff(fixture) => (10, postcard::to_stdvec(fixture).unwrap()),
        };
        [&[self.frame, self.repeats, self.peers, kind], &rest[..]].concat()
    }
}
