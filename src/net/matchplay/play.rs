//! Playing: how many ticks are due, what ggrs is given for each, and which of them are confirmed.

use std::time::Duration;

use ggrs::PlayerHandle;

use super::clock::MatchClock;
use super::phase::Phase;
use super::{Branch, Match};
use crate::net::inputs::RUN_AHEAD_TICKS;
use crate::net::inputs::delay::DelayChooser;
use crate::net::membership::ledger::Ledger;
use crate::net::node::company::Company;
use crate::net::{InputDelay, Session, SessionInput};
use crate::sim::{Input, Seat, TICKS_PER_SECOND};
use crate::snapshot::PlayedTick;

/// A stretch of play on this machine.
pub(super) struct Run {
    pub session: Session,
    pub clock: MatchClock,
    pub delay: DelayChooser,
}

impl Run {
    pub fn ticks_due(&self) -> u32 {
        self.clock.tick().since(self.session.next_tick())
    }

    /// Whether the session has only just begun.
    pub fn is_new(&self) -> bool {
        self.session
            .next_tick()
            .since(self.session.start().state.tick)
            < 2 * TICKS_PER_SECOND
    }

    /// Swaps the session for one that starts from the end of `branch`'s history.
    pub fn restart(&mut self, branch: &Branch) {
        self.session = Session::new(*branch.history.head(), &branch.exchange);
    }
}

impl Match {
    /// How many more frames the session should play now, to keep step with the room.
    pub fn ticks_due(&self) -> u32 {
        self.phase.run().map_or(0, Run::ticks_due)
    }

    /// Call this before the session plays `frame`. It takes the next input of each local seat from
    /// `pressed`, if one is needed, and returns what to give ggrs's local players.
    pub fn press(
        &mut self,
        frame: usize,
        pressed: impl FnMut(Seat) -> Input,
    ) -> Vec<(PlayerHandle, SessionInput)> {
        let now = self.now;
        let Some((run, Branch { exchange, .. })) = self.playing() else {
            return Vec::new();
        };
        let tick = run.session.tick_of(frame);
        exchange.press(tick.after(run.delay.current.ticks()), pressed);
        // With a delay, the next update is soon enough to vote on this input.
        if run.delay.current == InputDelay::NONE {
            exchange.vote(now);
            exchange.decide();
        }
        run.session.offer(frame, exchange)
    }

    /// Adds the next tick that ggrs has confirmed to the log, unless `session` has been replaced.
    pub fn confirm(&mut self, session: &Session, played: &PlayedTick) {
        let Some((run, branch)) = self.playing().filter(|it| it.0.session == *session) else {
            return;
        };
        let (ledger, tick) = (&branch.exchange.ledger, branch.history.end().tick);
        let Some(decided) = (ledger.row(tick)).filter(|_| played.after.state.tick == tick.after(1))
        else {
            return;
        };
        if played.row.0.map(Ledger::as_sent) != decided.0 {
            // A session with no remote players has no corrections.
            branch.history.catch_up(ledger, 1);
            return run.restart(branch);
        }
        let before = ledger
            .new_roster(tick)
            .map(|_| branch.history.roster().clone());
        branch.history.push(played, ledger);
        if let (Some(before), Phase::Playing(_)) = (before, &self.phase) {
            self.announce_changes(&before);
        }
    }

    /// Plays up to `limit` decided rows into the room's history, without ggrs.
    pub(super) fn play_decided_rows(&mut self, limit: u32) {
        let Branch { exchange, history } = &mut self.room;
        if history.end().tick < exchange.ledger.end() {
            let before = history.roster().clone();
            history.catch_up(&exchange.ledger, limit);
            self.announce_changes(&before);
        }
    }

    pub(super) fn start_run(&self, branch: &Branch, company: &Company) -> Run {
        let offsets = self.clocks.readings(company);
        Run {
            session: Session::new(*branch.history.head(), &branch.exchange),
            clock: MatchClock::new(branch.exchange.ledger.end(), &offsets),
            delay: DelayChooser::new(self.suitable_delay(company), self.now),
        }
    }

    pub(super) fn update_run(&mut self, company: &Company, elapsed: Duration) {
        let is_in_room = matches!(self.phase, Phase::Playing(_));
        let nobody = company.nobody();
        let company = if is_in_room { company } else { &nobody };
        let (readings, delay) = (self.clocks.readings(company), self.suitable_delay(company));
        let Some((run, Branch { exchange, .. })) = self.playing() else {
            return;
        };
        run.delay.update(delay, company.now);
        let limit = exchange.limit(run.delay.current);
        // With nobody to wait for, the clock still waits for whatever plays the session.
        let reach = limit.unwrap_or(run.session.next_tick().after(RUN_AHEAD_TICKS + 1));
        let lost = (run.clock).advance(elapsed, &readings, exchange.ledger.end()..reach);
        if limit.is_some() && !lost.is_zero() {
            let laggards = Vec::from_iter(exchange.laggards(run.clock.tick()));
            let is_idle = run.ticks_due() == 0;
            self.stalls.add(lost, &laggards);
            // ggrs confirms nothing while it plays no frames, and the whistle may be decided.
            if is_idle {
                self.play_decided_rows(u32::MAX);
            }
        }
    }

    fn playing(&mut self) -> Option<(&mut Run, &mut Branch)> {
        match &mut self.phase {
            Phase::Playing(run) => Some((run, &mut self.room)),
            Phase::Alone(alone) => Some((&mut alone.run, &mut alone.branch)),
            _ => None,
        }
    }

    fn suitable_delay(&self, company: &Company) -> InputDelay {
        let pings = company.players().filter_map(|player| player.ping);
        let delay = DelayChooser::suiting(
            pings.collect(),
            self.frame_times[0].min(self.frame_times[1]),
            self.fixture.delay,
        );
        let is_waited_for = self.room.exchange.limit(InputDelay::NONE).is_some();
        // Hearing nobody for a moment says nothing about the connection.
        match (delay, self.input_delay()) {
            (InputDelay::NONE, Some(current)) if is_waited_for && company.is_real() => current,
            _ => delay,
        }
    }
}
