//! Watching one machine's screen, and comparing it afterwards with what the log says happened.

use std::sync::mpsc::Receiver;
use std::time::Duration;

use super::Figures;
use crate::drive::shown::{SAME_EVENT_TICKS, must_be_confirmed};
use crate::drive::{Health, Shown};
use crate::net::{History, Match, PREDICTION_WINDOW, PlanId};
use crate::sim::{
    Action, Actor, Event, EventKind, Fx, Input, Phase, Seat, Setup, State, Team, Tick, Ticks, Vec2,
};

/// A kick is clear with nobody else this near the kicker.
const CLEAR_M: Fx = Fx::from_int(3);
/// A ball that has popped up or been deflected is nobody's for up to this long.
const UNTOUCHABLE: Ticks = Ticks(16);

pub(super) struct Meter {
    /// Each input that the autopilot gave, with the tick that it was looking at.
    presses: Receiver<(Tick, Input)>,
    last_press: Input,
    /// The changes of input that have not shown yet.
    unseen: Vec<(Tick, Input)>,
    session: Option<PlanId>,
    /// The figures that need no hindsight.
    running: Figures,

    tick: Tick,
    /// Our own predicted events, and whether each was clear of other players.
    own: Vec<(Tick, Event, bool)>,
    announced: Vec<Event>,
    /// The ticks on which the ball was shown loose and still.
    still: Vec<Tick>,
    in_reach_ticks: u32,
    paused: Duration,
    played: Duration,
}

impl Meter {
    pub fn new(presses: Receiver<(Tick, Input)>) -> Self {
        Self {
            presses,
            last_press: Input::default(),
            unseen: Vec::new(),
            session: None,
            running: Figures::default(),
            tick: Tick(0),
            own: Vec::new(),
            announced: Vec::new(),
            still: Vec::new(),
            in_reach_ticks: 0,
            paused: Duration::ZERO,
            played: Duration::ZERO,
        }
    }

    /// Looks at one frame.
    pub fn observe(&mut self, shown: &Shown, game: &Match, elapsed: Duration) {
        let state = shown.state();
        let is_new = std::mem::replace(&mut self.tick, state.tick) != state.tick;
        let is_under_way = state.tick > Tick(0) && !state.is_over();
        self.paused = if is_under_way && !is_new {
            self.paused + elapsed
        } else {
            Duration::ZERO
        };
        self.played += elapsed;
        raise(
            &mut self.running.longest_pause_ms,
            self.paused.as_millis() as u32,
        );
        raise(&mut self.running.deepest_rollback_ticks, shown.rollback);
        self.announced
            .extend(shown.events.iter().filter(|event| must_be_confirmed(event)));

        // Presses on their way when a session stops are never played.
        let session = game.session().map(|session| session.id());
        if std::mem::replace(&mut self.session, session) != session {
            self.unseen.clear();
        }
        let (Some(&seat), Some(session)) = (shown.local.first(), game.session()) else {
            return;
        };
        raise(
            &mut self.running.input_delay_ticks,
            session.plan().delay.ticks() as u32,
        );
        self.follow_presses(shown, seat);
        for &event in shown
            .events
            .iter()
            .filter(|e| e.actor() == Some(seat.into()))
        {
            let recent = (0..=state.tick.0)
                .rev()
                .map_while(|tick| shown.stepped(Tick(tick)));
            let mut recent = recent.filter(|s| s.events.iter().any(|&e| e == event));
            if let Some(state) = recent.next().map(|stepped| &stepped.after.state) {
                self.own
                    .push((state.tick, event, is_clear(state, &shown.setup, seat)));
            }
        }
        if is_new {
            let is_waiting = is_within_reach(state, &shown.setup, seat);
            self.in_reach_ticks = if is_waiting {
                self.in_reach_ticks + 1
            } else {
                0
            };
            raise(&mut self.running.reach_to_ball_ticks, self.in_reach_ticks);
            self.still.extend(is_still(state).then_some(state.tick));
        }
    }

    fn follow_presses(&mut self, shown: &Shown, seat: Seat) {
        for (tick, input) in self.presses.try_iter() {
            self.running.inputs += 1;
            if std::mem::replace(&mut self.last_press, input) != input {
                self.running.input_changes += 1;
                self.unseen.push((tick, input));
            }
        }
        self.unseen.retain(|&(pressed, input)| {
            let since = (pressed.0 + 1..).map_while(|tick| shown.stepped(Tick(tick)));
            let waited = since.clone().take_while(|s| s.row[seat] != input).count();
            raise(&mut self.running.press_to_effect_ticks, waited as u32);
            waited == since.count()
        });
    }

    /// Adds this machine's figures, now that its log is complete.
    pub fn add_to(&self, total: &mut Figures, history: &History, health: &Health, uploaded: u64) {
        let seen = &self.running;
        raise(&mut total.input_delay_ticks, seen.input_delay_ticks);
        raise(&mut total.press_to_effect_ticks, seen.press_to_effect_ticks);
        raise(&mut total.reach_to_ball_ticks, seen.reach_to_ball_ticks);
        raise(
            &mut total.deepest_rollback_ticks,
            seen.deepest_rollback_ticks,
        );
        raise(&mut total.longest_pause_ms, seen.longest_pause_ms);
        let upload = uploaded as f64 / self.played.as_secs_f64();
        raise(&mut total.upload_bytes_per_second, upload as u32);
        total.inputs += seen.inputs;
        total.input_changes += seen.input_changes;
        total.ticks_due += health.due;
        total.ticks_stalled += health.stalled;

        let mut truth = Vec::from(history.events_after(Tick(0)));
        let mut take = |wanted: &dyn Fn(Tick, &Event) -> bool| {
            let found = truth.iter().position(|(tick, event)| wanted(*tick, event));
            found.map(|index| truth.remove(index).0)
        };
        for announced in &self.announced {
            total.results_taken_back += u32::from(take(&|_, event| event == announced).is_none());
        }
        let mut refused = Vec::new();
        for &(at, shown, is_clear) in &self.own {
            let confirmed = take(&|tick, event| {
                (event.kind(), event.actor()) == (shown.kind(), shown.actor())
                    && tick.0.abs_diff(at.0) <= SAME_EVENT_TICKS
            });
            let tally = match shown.kind() {
                EventKind::Possession => &mut total.possessions,
                EventKind::Hit => &mut total.hits,
                EventKind::Pickup => &mut total.pickups,
                EventKind::Pass | EventKind::Shot if is_clear => {
                    total.clear_kicks += 1;
                    total.clear_kicks_moved_back +=
                        u32::from(confirmed.is_none_or(|tick| tick > at));
                    continue;
                }
                _ => continue,
            };
            tally.shown += 1;
            tally.taken_away += u32::from(confirmed.is_none());
            refused.extend(
                (shown.kind() == EventKind::Possession && confirmed.is_none()).then_some(at),
            );
        }
        total.dead_balls += self.dead_balls(history, &refused);
    }

    /// The `refused` claims after which the ball lay still on screen, but not in the log, for
    /// longer than a prediction can be wrong.
    fn dead_balls(&self, history: &History, refused: &[Tick]) -> u32 {
        let mut wrongly_still = Vec::new();
        _ = history.replay().play(|state, _| {
            if !is_still(state) && self.still.contains(&state.tick) {
                wrongly_still.push(state.tick);
            }
        });
        let is_dead = |claim: &&Tick| {
            let after = claim.0..claim.0 + 4 * PREDICTION_WINDOW as u32;
            wrongly_still
                .iter()
                .filter(|tick| after.contains(&tick.0))
                .count()
                > PREDICTION_WINDOW
        };
        refused.iter().filter(is_dead).count() as u32
    }
}

fn raise(most: &mut u32, value: u32) {
    *most = value.max(*most);
}

pub(super) fn is_still(state: &State) -> bool {
    state.phase() == Phase::Play && state.carrier().is_none() && state.ball.velocity == Vec2::ZERO
}

fn is_clear(state: &State, setup: &Setup, seat: Seat) -> bool {
    let others = setup
        .seats()
        .filter(|&other| other != seat)
        .map(Actor::Seat);
    let mut others = others.chain(Team::ALL.map(Actor::Keeper));
    !others.any(|other| {
        state
            .position_of(other)
            .is_near(state.player(seat).position, CLEAR_M)
    })
}

/// Whether `seat` is on its feet next to a free ball that it could trap.
fn is_within_reach(state: &State, setup: &Setup, seat: Seat) -> bool {
    let (ball, player, tuning) = (&state.ball, state.player(seat), &setup.tuning);
    state.phase() == Phase::Play
        && state.carrier().is_none()
        && ball.age() > UNTOUCHABLE
        && ball.height <= tuning.trap_height_m
        && ball.velocity.shorter_than(tuning.trap_mps)
        && ball.position.is_near(player.position, tuning.reach_m)
        && player.action() == Action::Run
        && player.can_take_ball()
}
