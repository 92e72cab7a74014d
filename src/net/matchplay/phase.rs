//! The phases of a match on one machine, and each reason for going from one to another.
//! `docs/netcode.md` has the diagram.

use std::time::Duration;

use super::finish::{Ended, Finishing};
use super::play::Run;
use super::{Branch, Ending, Match};
use crate::net::node::company::Company;
use crate::net::wire::Stage;
use crate::net::{Notice, TICK};
use crate::replay::Note;
use crate::sim::TICKS_PER_SECOND;

/// How long to wait for every player to leave the lobby.
const KICK_OFF_WAIT: Duration = Duration::from_secs(3);
/// The same, if one of them says that the match has begun.
const LATE_START: Duration = Duration::from_millis(300);
/// How long the ledger may stand still before the screen says that we are reconnecting.
const CONCERN: Duration = Duration::from_secs(1);
/// How long a player who is cut off waits before playing on against bots.
const PATIENCE: Duration = Duration::from_secs(10);
/// The least time that a machine tries to reach the room before it ends its match without it.
pub(super) const GIVE_UP: Duration = Duration::from_secs(30);
/// How far behind the room a machine may be and still play its way to the present.
const NEAR_TICKS: u32 = 64;
/// The most rows to play in one frame while catching up.
const CATCH_UP_TICKS: u32 = 2048;

pub(super) enum Phase {
    /// Waiting for the other players to leave the lobby.
    Starting {
        since: Duration,
    },
    /// Fetching the log of a match that began without us. There is nothing to show yet.
    Joining,
    /// Showing the log as it comes: as a spectator, or until we can play.
    Following {
        is_applicant: bool,
    },
    Playing(Box<Run>),
    /// Cut off from the room: playing on against bots, and still trying to get back.
    Alone(Box<Alone>),
    /// The whistle has gone, and we are collecting the players' signatures.
    Finishing(Box<Finishing>),
    Ended(Box<Ended>),
}

pub(super) struct Alone {
    pub branch: Branch,
    pub run: Run,
    /// When the room's own match should have ended, unless it went to overtime.
    gives_up_at: Duration,
}

/// Why a match goes into another phase.
pub(super) enum Change {
    /// Every player has left the lobby, or we have waited long enough.
    KickedOff,
    /// Our log has nearly reached the room's.
    CaughtUp,
    /// We hold seats, and are up to date.
    Seated,
    /// Seats have changed hands, so the session needs other players.
    Reseated,
    /// The room is further ahead than a session should play in one frame.
    FellBehind,
    /// The room's log differed from ours, and has replaced it.
    Overruled,
    /// Nothing has been decided for a long time.
    CutOff,
    /// The room is deciding ticks again.
    Returned,
    /// The room's log has reached the final whistle.
    Whistle,
    Ended(Ending),
}

/// What a match is doing on this machine, for telling the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Waiting for the other players at kick-off.
    Starting,
    /// A session is running.
    Playing,
    /// Most of the room cannot be heard. Bots stand in for them after this long.
    Reconnecting(Duration),
    /// Playing against bots until the room can be heard again. None of it counts.
    Alone,
    /// The log is on its way, and there is nothing to show yet.
    CatchingUp,
    /// Following the log as a spectator.
    Watching,
    /// Following the log on the way into a seat.
    TakingSeat,
    /// The whistle has gone, and the others are signing the result.
    Finishing,
    /// There is nothing more to do.
    Ended,
}

impl Phase {
    pub fn run(&self) -> Option<&Run> {
        match self {
            Self::Playing(run) => Some(run),
            Self::Alone(alone) => Some(&alone.run),
            _ => None,
        }
    }

    pub fn private_branch(&self) -> Option<&Branch> {
        match self {
            Self::Alone(alone) => Some(&alone.branch),
            Self::Ended(ended) => ended.private.as_ref(),
            _ => None,
        }
    }
}

impl Match {
    /// What the match is doing.
    pub fn activity(&self) -> Activity {
        let has_seats = !self.own_seats().is_empty();
        match &self.phase {
            Phase::Starting { .. } => Activity::Starting,
            Phase::Joining => Activity::CatchingUp,
            Phase::Playing(_) | Phase::Following { .. } if has_seats && self.is_stuck(CONCERN) => {
                Activity::Reconnecting(PATIENCE.saturating_sub(self.stuck_for))
            }
            Phase::Playing(run) if run.is_new() && !self.history().roster().has(self.me) => {
                Activity::TakingSeat
            }
            Phase::Playing(_) => Activity::Playing,
            Phase::Following { is_applicant } if has_seats || *is_applicant => Activity::TakingSeat,
            Phase::Following { .. } => Activity::Watching,
            Phase::Alone(_) => Activity::Alone,
            Phase::Finishing(_) => Activity::Finishing,
            Phase::Ended(_) => Activity::Ended,
        }
    }

    /// Does the work of this phase, and goes through each change that is due.
    pub(super) fn update_phase(&mut self, company: &Company, mut elapsed: Duration) {
        if let Some(change) = self.settle_disputes(company) {
            self.change(change, company);
        }
        loop {
            self.work(company, std::mem::take(&mut elapsed));
            match self.due_change(company) {
                Some(change) => self.change(change, company),
                None => break,
            }
        }
    }

    fn work(&mut self, company: &Company, elapsed: Duration) {
        let Branch { exchange, history } = &mut self.room;
        match &mut self.phase {
            Phase::Starting { .. } | Phase::Ended(_) => {}
            Phase::Joining => history.catch_up(&exchange.ledger, CATCH_UP_TICKS),
            Phase::Following { is_applicant } => {
                let has_place = !exchange
                    .ledger
                    .seating
                    .planned()
                    .seats_of(self.me)
                    .is_empty();
                *is_applicant = company.people() > 0 && !has_place;
                self.play_decided_rows(CATCH_UP_TICKS);
            }
            Phase::Playing(_) | Phase::Alone(_) => self.update_run(company, elapsed),
            Phase::Finishing(finishing) => finishing.collect(&exchange.ledger, company),
        }
    }

    fn due_change(&self, company: &Company) -> Option<Change> {
        let Branch { exchange, history } = &self.room;
        let has_seats = !exchange.own_seats().is_empty();
        let is_deserted = || self.is_stuck(GIVE_UP) || company.has_emptied();
        let has_room = || {
            let seating = &exchange.ledger.seating;
            seating.has_room_for(company.people(), &self.fixture.setup)
                && !seating.expelled.contains(&self.me)
        };
        Some(match &self.phase {
            Phase::Ended(_) => return None,
            Phase::Finishing(finishing) => Change::Ended(finishing.ending(self, company)?),
            Phase::Alone(_) if !self.is_stuck(PATIENCE) => Change::Returned,
            Phase::Alone(alone) if alone.branch.history.state().is_over() => {
                (self.now >= alone.gives_up_at).then_some(Change::Ended(Ending::CutOff))?
            }
            Phase::Alone(_) => return None,
            _ if history.state().is_over() => Change::Whistle,

            Phase::Starting { since } if self.all_have_entered(*since, company) => {
                Change::KickedOff
            }
            Phase::Joining if company.players().next().is_some() && self.is_up_to_date(company) => {
                Change::CaughtUp
            }
            Phase::Joining if is_deserted() => Change::Ended(Ending::Abandoned),

            Phase::Playing(_) | Phase::Following { .. } if has_seats && self.is_stuck(PATIENCE) => {
                Change::CutOff
            }
            Phase::Playing(run) if run.ticks_due() > NEAR_TICKS + TICKS_PER_SECOND => {
                Change::FellBehind
            }
            Phase::Playing(run) if !run.session.fits(exchange) => Change::Reseated,
            Phase::Following { .. } if has_seats => {
                let may_play = self.is_up_to_date(company) && self.may_bind(company);
                may_play.then_some(Change::Seated)?
            }
            Phase::Following { is_applicant: true } if !has_room() => Change::Ended(Ending::NoSeat),
            Phase::Following { .. } if is_deserted() => Change::Ended(Ending::Abandoned),
            _ => return None,
        })
    }

    pub(super) fn change(&mut self, change: Change, company: &Company) {
        let following = Phase::Following {
            is_applicant: false,
        };
        self.phase = match (change, std::mem::replace(&mut self.phase, Phase::Joining)) {
            (Change::KickedOff | Change::Seated, _) => {
                self.stuck_for = Duration::ZERO;
                self.bind(company);
                Phase::Playing(Box::new(self.start_run(&self.room, company)))
            }
            (Change::Reseated, Phase::Playing(mut run)) if !self.own_seats().is_empty() => {
                self.play_decided_rows(u32::MAX);
                run.restart(&self.room);
                match self.room.exchange.own_seats().is_empty() {
                    true => following,
                    false => Phase::Playing(run),
                }
            }
            (Change::CaughtUp | Change::FellBehind | Change::Reseated, _) => following,
            (Change::Overruled, _) => {
                self.generation += 1;
                following
            }
            (Change::CutOff, _) => {
                self.notices.push(Notice::CutOff);
                Phase::Alone(Box::new(self.go_alone(company)))
            }
            (Change::Returned, _) => {
                self.notices.push(Notice::Returned);
                self.generation += 1;
                following
            }
            (Change::Whistle, _) => Phase::Finishing(Box::new(Finishing::new(self, company))),
            (Change::Ended(ending), before) => {
                Phase::Ended(Box::new(self.conclude(ending, before)))
            }
        };
    }

    /// Whether the ledger has stood still for `time` for want of other machines.
    fn is_stuck(&self, time: Duration) -> bool {
        self.stuck_for > time
    }

    /// The last to enter knows at once that all have, so it waits while the others find out.
    fn all_have_entered(&self, since: Duration, company: &Company) -> bool {
        let mut others = self.fixture.roster.machines();
        others.retain(|&machine| machine != self.me);
        let is_running = |it: &&_| matches!(it, Stage::Running { .. });
        let stages = Vec::from_iter(company.players().map(|player| player.status.stage));
        let is_in = |&machine: &_| company.players().any(|it| it.machine == machine);
        let news_takes = company.players().filter_map(|it| it.ping).min();
        others.iter().all(is_in) && self.now >= since + news_takes.unwrap_or_default() / 2
            || 2 * stages.iter().filter(is_running).count() > others.len()
            || company.players().any(|it| it.status.decided.0 > 0) && self.now > since + LATE_START
            || self.now > since + KICK_OFF_WAIT
    }

    /// Whether we have played all that is decided here, and most players have little more.
    fn is_up_to_date(&self, company: &Company) -> bool {
        let end = self.room.exchange.ledger.end();
        let lead = company.players().map(|it| it.status.decided.since(end));
        let far_ahead = lead.clone().filter(|&lead| lead > NEAR_TICKS).count();
        self.room.history.end().tick == end && 2 * far_ahead <= lead.count()
    }

    fn go_alone(&mut self, company: &Company) -> Alone {
        self.play_decided_rows(u32::MAX);
        let mut branch = Branch {
            exchange: self.room.exchange.private_copy(),
            history: self.room.history.clone(),
        };
        branch.history.note(Note::CutOff);
        let full_time = self.fixture.setup.options.full_time();
        // The clock stops for each goal, which adds up to a third to a match.
        let left = TICK * full_time.since(branch.history.state().time_played()) * 4 / 3;
        Alone {
            run: self.start_run(&branch, &company.nobody()),
            branch,
            gives_up_at: self.now + left.max(GIVE_UP - PATIENCE),
        }
    }
}
