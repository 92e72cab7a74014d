//! One ggrs session. It is this machine's own affair: it starts from the end of our log, and is
//! started afresh whenever that is simpler than bringing it up to date.
//!
//! ggrs cannot take an input back, but the room can rule one late after we have played it. So each
//! seat is two of ggrs's players. The first has the input that we expect. The second has a
//! correction, or none, and gets it only once the tick is decided. A late verdict is then an
//! ordinary wrong prediction, and ggrs confirms no tick before its verdict.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use ggrs::{GgrsError, P2PSession, PlayerHandle, PlayerType, SessionBuilder};
use serde::{Deserialize, Serialize};

use super::socket::GgrsSocket;
use crate::net::inputs::exchange::InputExchange;
use crate::net::{PREDICTION_WINDOW, SeatSet};
use crate::sim::{Input, MAX_SEATS, Row, Seat, TICKS_PER_SECOND, Tick};
use crate::snapshot::Snapshot;

/// ggrs's disconnect timeout. It must never fire, because who plays is the room's decision.
const NEVER: Duration = Duration::from_secs(24 * 60 * 60);
/// How many times to poll a new ggrs session for its handshake with our socket to finish.
const HANDSHAKE_POLLS: usize = 6;

/// What one of ggrs's players holds on a frame: an input, or for a correction perhaps none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SessionInput(pub(super) u32);

impl SessionInput {
    const IS_CORRECTION: u32 = 1 << 16;

    fn expected(input: Input) -> Self {
        Self(input.bits().into())
    }

    fn correction(input: Option<Input>) -> Self {
        Self(input.map_or(0, |input| Self::expected(input).0 | Self::IS_CORRECTION))
    }

    fn input(self) -> Input {
        Input::from_bits(self.0 as u16)
    }
}

/// Where ggrs takes some of its remote players to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum InputSource {
    /// The expected inputs of a seat on another machine.
    Seat(Seat),
    /// Every seat's corrections.
    Verdicts,
}

/// What the session has been given, shared with the socket that ggrs owns.
#[derive(Debug, Default)]
pub(super) struct Feed {
    /// How many frames have been offered to ggrs.
    pub frames: usize,
    /// The next frame of each source's players, oldest first, for the socket to deliver.
    pub queue: Vec<(InputSource, Vec<SessionInput>)>,
    /// The expected input of each seat on each frame so far.
    expected: [Vec<Input>; MAX_SEATS],
    corrected_frames: usize,
}

/// The protocol's side of a ggrs session. Clones of one session are equal.
#[derive(Clone)]
pub struct Session {
    start: Snapshot,
    /// A row with bots in every seat, including those that are not among `seats`.
    bots: Row,
    seats: SeatSet,
    local: SeatSet,
    feed: Arc<Mutex<Feed>>,
}

impl PartialEq for Session {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.feed, &other.feed)
    }
}

impl Session {
    pub(in crate::net) fn new(start: Snapshot, exchange: &InputExchange) -> Self {
        Self {
            start,
            bots: exchange.ledger.all_bots(),
            seats: exchange.ledger.seating.held_from(start.state.tick),
            local: exchange.own_seats(),
            feed: Arc::default(),
        }
    }

    /// The match at frame 0.
    pub fn start(&self) -> Snapshot {
        self.start
    }

    /// The seats that are played from this machine.
    pub fn local_seats(&self) -> SeatSet {
        self.local
    }

    /// A builder with this session's players. The input delay is the protocol's, so ggrs has none.
    ///
    /// # Errors
    /// If ggrs refuses the players.
    pub fn builder<C>(&self) -> Result<SessionBuilder<C>, GgrsError>
    where
        C: ggrs::Config<Input = SessionInput, Address = InputSource>,
    {
        let players = self.players();
        let builder = SessionBuilder::new().with_num_players(players.len())?;
        let builder = builder.with_fps(TICKS_PER_SECOND as usize)?;
        (players.into_iter().enumerate()).try_fold(builder, |builder, (handle, player)| {
            builder.add_player(player, handle)
        })
    }

    /// The ggrs session, ready for its first frame.
    ///
    /// # Errors
    /// If ggrs refuses the players.
    pub fn start_p2p<C>(&self) -> Result<P2PSession<C>, GgrsError>
    where
        C: ggrs::Config<Input = SessionInput, Address = InputSource>,
    {
        // The match clock stops at the prediction window, so ggrs itself never has to.
        let mut ggrs = (self.builder()?)
            .with_max_prediction_window(PREDICTION_WINDOW as usize + 4)
            .with_disconnect_timeout(NEVER)
            .with_disconnect_notify_delay(NEVER)
            .start_p2p_session(GgrsSocket::new(self.clone()))?;
        (0..HANDSHAKE_POLLS).for_each(|_| ggrs.poll_remote_clients());
        Ok(ggrs)
    }

    /// The row to play, given the input of each of ggrs's players.
    pub fn row(&self, inputs: impl IntoIterator<Item = SessionInput>) -> Row {
        let (mut row, mut inputs) = (self.bots, inputs.into_iter());
        for (seat, expected) in self.seats.iter().zip(&mut inputs) {
            row[seat] = expected.input();
        }
        for (seat, correction) in self.seats.iter().zip(inputs) {
            if correction != SessionInput::correction(None) {
                row[seat] = correction.input();
            }
        }
        row
    }

    /// The tick that the next new frame plays.
    pub(in crate::net) fn next_tick(&self) -> Tick {
        self.tick_of(self.feed().frames)
    }

    pub(in crate::net) fn tick_of(&self, frame: usize) -> Tick {
        self.start.state.tick.after(frame as u32)
    }

    /// Whether it has a player for every seat that is held, or soon will be.
    pub(in crate::net) fn fits(&self, exchange: &InputExchange) -> bool {
        let held = exchange.ledger.seating.held_from(exchange.ledger.end());
        held | self.seats == self.seats && exchange.own_seats() == self.local
    }

    /// Queues all that ggrs can use for `frame`, and returns the inputs of its local players.
    pub(in crate::net) fn offer(
        &self,
        frame: usize,
        exchange: &InputExchange,
    ) -> Vec<(PlayerHandle, SessionInput)> {
        let feed = &mut *self.feed();
        feed.frames = feed.frames.max(frame + 1);
        let mut local = Vec::new();
        for (handle, seat) in self.seats.iter().enumerate() {
            let given = &mut feed.expected[seat.index()];
            while given.len() <= frame {
                let expected = exchange.expected(self.tick_of(given.len()), seat);
                match expected {
                    _ if self.local.contains(seat) => given.push(expected.unwrap_or(Input::BOT)),
                    Some(input) => {
                        given.push(input);
                        let inputs = vec![SessionInput::expected(input)];
                        feed.queue.push((InputSource::Seat(seat), inputs));
                    }
                    None => break,
                }
            }
            if self.local.contains(seat) {
                local.push((handle, SessionInput::expected(given[frame])));
            }
        }
        if self.seats != self.local {
            self.queue_corrections(feed, frame, exchange);
        }
        local
    }

    /// Corrections stop short of `frame`, because `bevy_ggrs` drops the snapshots before a confirmed
    /// frame, and may still need to roll back to the one before this.
    fn queue_corrections(&self, feed: &mut Feed, frame: usize, exchange: &InputExchange) {
        while feed.corrected_frames < frame
            && let tick = self.tick_of(feed.corrected_frames)
            && let Some(row) = exchange.ledger.row(tick)
        {
            let correction = |seat: Seat| {
                let expected = feed.expected[seat.index()][feed.corrected_frames];
                // Our own late seats are always corrected, so that ggrs expects them to stay late.
                let is_late = exchange.ledger.late()[tick.index()].contains(seat);
                let is_needed = expected != row[seat] || is_late && self.local.contains(seat);
                SessionInput::correction(is_needed.then_some(row[seat]))
            };
            let corrections = self.seats.iter().map(correction).collect();
            feed.queue.push((InputSource::Verdicts, corrections));
            feed.corrected_frames += 1;
        }
    }

    pub(super) fn players(&self) -> Vec<PlayerType<InputSource>> {
        let expected = self
            .seats
            .iter()
            .map(|seat| match self.local.contains(seat) {
                true => PlayerType::Local,
                false => PlayerType::Remote(InputSource::Seat(seat)),
            });
        let corrections = self.seats.iter().filter(|_| self.seats != self.local);
        let corrections = corrections.map(|_| PlayerType::Remote(InputSource::Verdicts));
        expected.chain(corrections).collect()
    }

    pub(super) fn feed(&self) -> MutexGuard<'_, Feed> {
        self.feed.lock().expect("no panic while the feed is held")
    }
}
