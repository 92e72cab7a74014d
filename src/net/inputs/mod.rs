//! Exchanging one session's inputs with the other machines, over a channel that loses packets.
//!
//! Each datagram repeats every input that its receiver has not acked, so the next one makes up for
//! a loss. What arrives is checked here before any of it reaches ggrs.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::wire::Offence;
use super::{Plan, PlanId};
use crate::replay::Lane;
use crate::roster::MachineId;
use crate::sim::{Input, MAX_SEATS, Seat};

/// How many ticks a machine may run ahead of what is confirmed before it stalls.
pub const PREDICTION_WINDOW: usize = 16;

/// The ticks from a press until it takes effect, which give the input time to reach the peers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct InputDelay(u8);

impl InputDelay {
    /// For a machine that plays alone.
    pub const NONE: Self = Self(0);
    /// The minimum online, because with 0 `bevy_ggrs` can ask for a snapshot that it has dropped.
    pub const LEAST: Self = Self(1);
    /// The most that a room may set.
    pub const MOST: Self = Self(8);

    /// A tick for every 80 ms of round trip. That covers about 40% of the one-way trip, and
    /// prediction covers the rest.
    pub(super) fn for_ping(ping: Duration) -> Self {
        Self(ping.as_millis().div_ceil(80).clamp(1, 6) as u8)
    }

    /// The delay in ticks.
    pub fn ticks(self) -> usize {
        self.0.into()
    }
}

const DELAY_RANGE: &str = "an input delay is from 1 to 8 ticks";

impl TryFrom<u8> for InputDelay {
    type Error = &'static str;

    fn try_from(ticks: u8) -> Result<Self, Self::Error> {
        let is_in_range = ticks <= Self::MOST.0;
        is_in_range.then_some(Self(ticks)).ok_or(DELAY_RANGE)
    }
}

impl FromStr for InputDelay {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let ticks: std::num::NonZeroU8 = text.trim().parse().map_err(|_| DELAY_RANGE)?;
        ticks.get().try_into()
    }
}

/// The part of a datagram that carries inputs. They are numbered from 0 in each session, and input
/// `n` takes effect in ggrs's frame `n + delay`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Inputs {
    pub plan: PlanId,
    /// How many of the receiver's inputs the sender has.
    pub acknowledged: u32,
    /// The number of the first input in `lanes`.
    pub first: u32,
    /// The inputs of each of the sender's seats, in order. There is no way to name another's seat.
    pub lanes: Vec<Lane>,
    /// How many frames the receiver's newest input was ahead of the sender, for ggrs's time sync.
    pub advantage: i8,
    pub checksum: Option<FrameChecksum>,
}

/// ggrs's checksum of a confirmed frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct FrameChecksum {
    pub frame: u32,
    pub checksum: [u8; 8],
}

/// What we know of one peer in the session.
#[derive(Clone, Debug, Default)]
pub(super) struct PeerInputs {
    pub seats: Vec<Seat>,
    /// How many frames the peer last said that we are ahead of it.
    pub advantage: i8,
    pub checksum: Option<FrameChecksum>,
    has_begun: bool,
    /// How many of our inputs the peer has acked.
    acknowledged: usize,
    advantage_to_send: i8,
}

/// Every input of one session that this machine has sent or received.
#[derive(Debug)]
pub(super) struct InputExchange {
    plan: PlanId,
    pub delay: usize,
    pub seats: Vec<Seat>,
    pub remotes: BTreeMap<MachineId, PeerInputs>,
    pub checksum: Option<FrameChecksum>,
    lanes: [Vec<Input>; MAX_SEATS],
}

impl InputExchange {
    pub fn new(plan: &Plan, me: MachineId) -> Self {
        let mut remotes = BTreeMap::<_, PeerInputs>::new();
        for (seat, person) in plan.roster.present() {
            remotes.entry(person.machine).or_default().seats.push(seat);
        }
        Self {
            plan: plan.id(),
            delay: plan.delay.ticks(),
            seats: remotes.remove(&me).unwrap_or_default().seats,
            remotes,
            checksum: None,
            lanes: Default::default(),
        }
    }

    /// The inputs known for `seat`.
    pub fn lane(&self, seat: Seat) -> &[Input] {
        &self.lanes[seat.index()]
    }

    /// How many inputs are known for each of one machine's `seats`.
    pub fn count(&self, seats: &[Seat]) -> usize {
        seats.first().map_or(0, |&seat| self.lane(seat).len())
    }

    /// How many inputs this machine has sent.
    pub fn sent(&self) -> usize {
        self.count(&self.seats)
    }

    /// Whether every other machine has begun this session. No row can be confirmed before then.
    pub fn all_begun(&self) -> bool {
        self.remotes.values().all(|remote| remote.has_begun)
    }

    /// The peers that have sent the fewest inputs, if that is fewer than we have sent.
    pub fn laggards(&self) -> Vec<MachineId> {
        let counts = self.remotes.iter();
        let counts = counts.map(|(&machine, remote)| (machine, self.count(&remote.seats)));
        let fewest = counts.clone().map(|(_, count)| count).min();
        counts
            .filter(|&(_, count)| Some(count) == fewest && count < self.sent())
            .map(|(machine, _)| machine)
            .collect()
    }

    /// Adds this machine's next input for each of its seats.
    pub fn push_local(&mut self, inputs: impl IntoIterator<Item = Input>) {
        let frame = self.sent() as i64;
        for remote in self.remotes.values_mut() {
            let newest = (self.lanes[remote.seats[0].index()].len() + self.delay) as i64 - 1;
            remote.advantage_to_send = (newest - frame).clamp(-127, 127) as i8;
        }
        for (seat, input) in self.seats.iter().zip(inputs) {
            self.lanes[seat.index()].push(input);
        }
    }

    /// What to send `to` now.
    pub fn outgoing(&self, to: MachineId, with_checksum: bool) -> Option<Inputs> {
        let remote = self.remotes.get(&to)?;
        let unacknowledged = |&seat| self.lane(seat)[remote.acknowledged..].iter().copied();
        let lanes = self.seats.iter().map(unacknowledged);
        Some(Inputs {
            plan: self.plan,
            acknowledged: self.count(&remote.seats) as u32,
            first: remote.acknowledged as u32,
            lanes: lanes.map(Lane::from_iter).collect(),
            advantage: remote.advantage_to_send,
            checksum: if with_checksum { self.checksum } else { None },
        })
    }

    /// Takes in what `from` sent. Inputs for another session are ignored.
    pub fn receive(&mut self, from: MachineId, inputs: &Inputs) -> Result<(), Offence> {
        let sent = self.sent();
        let remote = match self.remotes.get_mut(&from) {
            Some(remote) if inputs.plan == self.plan => remote,
            _ => return Ok(()),
        };
        if inputs.lanes.len() != remote.seats.len() {
            return Err(Offence::WrongSeats);
        }
        let had = self.lanes[remote.seats[0].index()].len();
        let (first, ticks) = (inputs.first as usize, inputs.lanes[0].ticks());
        let ragged = inputs.lanes.iter().any(|lane| lane.ticks() != ticks);
        if ragged || first > had || inputs.acknowledged as usize > sent {
            return Err(Offence::Malformed);
        }
        // An honest peer stalls once it is this many ticks past the inputs that it has from us.
        let reach = PREDICTION_WINDOW + self.delay;
        if first as u64 + ticks > (sent + reach) as u64 {
            return Err(Offence::TooFarAhead);
        }

        for (seat, lane) in remote.seats.iter().zip(&inputs.lanes) {
            self.lanes[seat.index()].extend(lane.inputs().skip(had - first));
        }
        let has = had.max(first + ticks as usize);
        // A peer cannot run more than `reach` ticks past our inputs, so its newest input also acks
        // ours. That keeps our datagrams small even if the peer never sends an ack.
        let acknowledged = (inputs.acknowledged as usize).max(has.saturating_sub(reach));
        remote.acknowledged = remote.acknowledged.max(acknowledged);
        remote.has_begun = true;
        if has > had {
            remote.advantage = inputs.advantage;
        }
        let newest = remote.checksum.map_or(0, |known| known.frame);
        let plausible = |new: &FrameChecksum| new.frame > newest && new.frame as usize <= has;
        remote.checksum = inputs.checksum.filter(plausible).or(remote.checksum);
        Ok(())
    }
}
