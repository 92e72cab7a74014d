//! What the cheat does, as the bytes of an input. The first part picks the scene and the cheat, and
//! each other part is a step.

use std::time::Duration;

use dragback::net::{Channel, Fixture};

use crate::parts;

/// The last frame on which a step can begin. Every scene is over by then.
pub const MAX_FRAME: u32 = u8::MAX as u32;
const SKIP_UNIT: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Script {
    pub scene: usize,
    /// The number of the machine that cheats.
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
    pub action: Action,
}

#[derive(Clone)]
pub enum Action {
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
    /// Does something that the menus offer: which thing, and its argument.
    Choose(u8, u8),
    /// Begins this match. Changing a fixture in transit would only make its id differ from the
    /// beacons'.
    KickOff(Box<Fixture>),
    /// Every machine's clock jumps this many tenths of a second, so that long waits run out.
    SkipTime(u8),
}

impl Script {
    /// Returns `None` if a message to be sent does not decode, because that only gets its sender
    /// dropped and is not worth running a room for.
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
    pub fn time_skips(&self) -> impl Iterator<Item = (u32, Duration)> {
        self.steps.iter().filter_map(|step| match step.action {
            Action::SkipTime(tenths) => Some((step.frame.into(), SKIP_UNIT * tenths.into())),
            _ => None,
        })
    }
}

impl Step {
    /// A step done once, to every peer. `Withhold` repeats for long enough to be noticed.
    pub fn at(frame: u32, action: Action) -> Self {
        Self {
            frame: frame.min(MAX_FRAME) as u8,
            repeats: if matches!(action, Action::Withhold(_)) {
                90
            } else {
                0
            },
            peers: u8::MAX,
            action,
        }
    }

    pub fn frames(&self) -> std::ops::RangeInclusive<u32> {
        self.frame.into()..=u32::from(self.frame) + u32::from(self.repeats)
    }

    fn read(part: &[u8]) -> Option<Self> {
        let (&[frame, repeats, peers, kind], rest) = part.split_first_chunk()?;
        let channel = [Channel::Datagram, Channel::Reliable][usize::from(kind % 2)];
        let action = match (kind / 2 % 6, rest) {
            (0, bytes) if dragback::net::is_packet(bytes) => Action::Send(channel, bytes.into()),
            (1, &[low, high, cut, ref bytes @ ..]) => Action::Change {
                channel,
                at: u16::from_le_bytes([low, high]),
                cut,
                bytes: bytes.into(),
            },
            (2, []) => Action::Withhold(channel),
            (3, &[choice, how]) => Action::Choose(choice, how),
            (4, &[tenths]) => Action::SkipTime(tenths),
            (5, bytes) => Action::KickOff(postcard::from_bytes(bytes).ok()?),
            _ => return None,
        };
        Some(Self {
            frame,
            repeats,
            peers,
            action,
        })
    }

    fn write(&self) -> Vec<u8> {
        let on = |channel: &Channel| u8::from(*channel == Channel::Reliable);
        let (kind, rest) = match &self.action {
            Action::Send(channel, bytes) => (on(channel), bytes.clone()),
            Action::Change {
                channel,
                at,
                cut,
                bytes,
            } => (
                2 + on(channel),
                [&at.to_le_bytes()[..], &[*cut], bytes].concat(),
            ),
            Action::Withhold(channel) => (4 + on(channel), Vec::new()),
            Action::Choose(choice, how) => (6, vec![*choice, *how]),
            Action::SkipTime(tenths) => (8, vec![*tenths]),
            Action::KickOff(fixture) => (10, postcard::to_stdvec(fixture).unwrap()),
        };
        [&[self.frame, self.repeats, self.peers, kind], &rest[..]].concat()
    }
}
