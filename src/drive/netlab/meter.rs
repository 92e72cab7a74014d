//! Records what one machine showed, and compares it afterwards with the confirmed log.

use std::collections::BTreeMap;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use super::Figures;
use crate::drive::presentation::{SAME_EVENT_TICKS, must_be_confirmed};
use crate::drive::{Presentation, SessionHealth};
use crate::net::{History, Match, PREDICTION_WINDOW, TICK};
use crate::sim::{
    Action, Actor, Event, EventKind, Fx, Input, Phase, Seat, Setup, State, Team, Tick, Ticks, Vec2,
};

/// A kick counts as clear if nobody else is this near the kicker.
const CLEAR_M: Fx = Fx::from_int(3);
/// Nobody can take a ball for up to this long after it pops up or is deflected.
const UNTOUCHABLE: Ticks = Ticks(16);

/// A ball that is wrongly shown still for longer than this is dead.
const DEAD_TICKS: u32 = 16;

struct ShownPositions {
    ball: Vec2,
    other_players: Vec<(Seat, Vec2)>,
}

pub(super) struct Meter {
    /// Each input that the autopilot gave, with the tick that it was looking at.
    presses: Receiver<(Tick, Input)>,
    last_press: Input,
    /// The changes of input that have not shown yet.
    pending_presses: Vec<(Tick, Input)>,
    /// The figures that can be measured without the final log.
    so_far: Figures,

    tick: Tick,
    /// Our own predicted events, and whether each was clear of other players.
    predicted: Vec<(Tick, Event, bool)>,
    announced: Vec<Event>,
    /// The ticks on which the ball was shown loose and still.
    still: Vec<Tick>,
    /// The positions that were first shown for each tick of open play.
    shown: BTreeMap<Tick, ShownPositions>,
    in_reach_ticks: u32,
    paused: Duration,
    played: Duration,
}

impl Meter {
    pub fn new(presses: Receiver<(Tick, Input)>) -> Self {
        Self {
            presses,
            last_press: Input::default(),
            pending_presses: Vec::new(),
            so_far: Figures::default(),
            tick: Tick(0),
            predicted: Vec::new(),
            announced: Vec::new(),
            still: Vec::new(),
            shown: BTreeMap::new(),
            in_reach_ticks: 0,
            paused: Duration::ZERO,
            played: Duration::ZERO,
        }
    }

    /// Looks at one frame.
    pub fn observe(&mut self, presentation: &Presentation, game: &Match, elapsed: Duration) {
        let state = presentation.state();
        let is_new = self.tick != state.tick;
        self.tick = state.tick;
        self.played += elapsed;
        self.paused += elapsed;
        if is_new || state.tick == Tick(0) || state.is_over() {
            self.paused = Duration::ZERO;
        }
        let paused_ms = self.paused.as_millis() as u32;
        keep_max(&mut self.so_far.longest_pause_ms, paused_ms);
        keep_max(
            &mut self.so_far.deepest_rollback_ticks,
            presentation.rollback,
        );
        self.announced.extend(
            presentation
                .events
                .iter()
                .filter(|event| must_be_confirmed(event)),
        );

        let (Some(&seat), Some(delay)) = (presentation.local.first(), game.input_delay()) else {
            // Presses that are still in the input delay when play stops are never shown.
            return self.pending_presses.clear();
        };
        keep_max(&mut self.so_far.input_delay_ticks, delay.ticks());
        self.follow_presses(presentation, seat);
        let is_own = |event: &&Event| event.actor() == Some(seat.into());
        for &event in presentation.events.iter().filter(is_own) {
            let ticks = (0..=state.tick.0).rev().map(Tick);
            let mut recent = ticks.map_while(|tick| presentation.played(tick));
            if let Some(played) = recent.find(|it| it.events.iter().any(|&e| e == event)) {
                let is_clear = is_clear(&played.after.state, &presentation.setup, seat);
                self.predicted
                    .push((played.after.state.tick, event, is_clear));
            }
        }
        if is_new {
            self.in_reach_ticks += 1;
            if !is_within_reach(state, &presentation.setup, seat) {
                self.in_reach_ticks = 0;
            }
            keep_max(&mut self.so_far.reach_to_ball_ticks, self.in_reach_ticks);
            if is_still(state) {
                self.still.push(state.tick);
            }
            if state.phase() == Phase::Play {
                let others = presentation.setup.seats().filter(|&other| other != seat);
                self.shown.entry(state.tick).or_insert(ShownPositions {
                    ball: state.ball.position,
                    other_players: others.map(|it| (it, state.player(it).position)).collect(),
                });
            }
        }
    }

    fn follow_presses(&mut self, presentation: &Presentation, seat: Seat) {
        for (tick, input) in self.presses.try_iter() {
            self.so_far.inputs += 1;
            if input != self.last_press {
                self.last_press = input;
                self.so_far.input_changes += 1;
                self.pending_presses.push((tick, input));
            }
        }
        self.pending_presses.retain(|&(pressed, input)| {
            let since = (pressed.0 + 1..).map_while(|tick| presentation.played(Tick(tick)));
            let waited = since.clone().take_while(|s| s.row[seat] != input).count();
            let is_waiting = waited == since.count();
            // A press that is ruled late never has an effect, and is counted as late instead.
            if !presentation.late.contains(seat) {
                keep_max(&mut self.so_far.press_to_effect_ticks, waited as u32);
            }
            is_waiting && waited < PREDICTION_WINDOW as usize && !presentation.late.contains(seat)
        });
    }

    /// Adds this machine's figures, now that its log is complete.
    pub fn add_to(
        &self,
        total: &mut Figures,
        history: &History,
        health: &SessionHealth,
        uploaded: u64,
    ) {
        let own = &self.so_far;
        keep_max(&mut total.input_delay_ticks, own.input_delay_ticks);
        keep_max(&mut total.press_to_effect_ticks, own.press_to_effect_ticks);
        keep_max(&mut total.reach_to_ball_ticks, own.reach_to_ball_ticks);
        let deepest = own.deepest_rollback_ticks;
        keep_max(&mut total.deepest_rollback_ticks, deepest);
        keep_max(&mut total.longest_pause_ms, own.longest_pause_ms);
        let upload = uploaded as f64 / self.played.max(TICK).as_secs_f64();
        keep_max(&mut total.upload_bytes_per_second, upload as u32);
        total.inputs += own.inputs;
        total.input_changes += own.input_changes;
        total.ticks_due += health.due;
        total.ticks_stalled += health.stalled;

        let mut logged = Vec::from(history.events_after(Tick(0)));
        let mut take = |wanted: &dyn Fn(Tick, &Event) -> bool| {
            let found = logged.iter().position(|(tick, event)| wanted(*tick, event));
            found.map(|index| logged.remove(index).0)
        };
        for announced in &self.announced {
            total.results_taken_back += u32::from(take(&|_, event| event == announced).is_none());
        }
        let mut rolled_back = Vec::new();
        for &(at, guess, is_clear) in &self.predicted {
            let confirmed = take(&|tick, event| {
                (event.kind(), event.actor()) == (guess.kind(), guess.actor())
                    && tick.0.abs_diff(at.0) <= SAME_EVENT_TICKS
            });
            let tally = match guess.kind() {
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
            if guess.kind() == EventKind::Possession && confirmed.is_none() {
                rolled_back.push(at);
            }
        }
        total.dead_balls += self.dead_balls(history, &rolled_back);
        self.add_errors(total, history);
    }

    /// The longest input delay that this machine played with, in ticks.
    pub fn input_delay_ticks(&self) -> u32 {
        self.so_far.input_delay_ticks
    }

    fn add_errors(&self, total: &mut Figures, history: &History) {
        // The log of a machine that desynced fails partway, and the ticks up to there still count.
        _ = history.replay().play(|state, _| {
            if let Some(shown) = self.shown.get(&state.tick) {
                total
                    .ball_errors
                    .add(shown.ball.distance(state.ball.position));
                for &(seat, position) in &shown.other_players {
                    total
                        .player_errors
                        .add(position.distance(state.player(seat).position));
                }
            }
        });
    }

    /// Counts the `rolled_back` possessions after which the ball lay still on screen, but not in
    /// the log, for over [`DEAD_TICKS`].
    fn dead_balls(&self, history: &History, rolled_back: &[Tick]) -> u32 {
        let mut wrongly_still = Vec::new();
        _ = history.replay().play(|state, _| {
            if !is_still(state) && self.still.contains(&state.tick) {
                wrongly_still.push(state.tick);
            }
        });
        let is_dead = |claim: &&Tick| {
            let after = claim.0..claim.0 + 4 * DEAD_TICKS;
            let ticks = wrongly_still.iter().filter(|tick| after.contains(&tick.0));
            ticks.count() as u32 > DEAD_TICKS
        };
        rolled_back.iter().filter(is_dead).count() as u32
    }
}

fn keep_max(most: &mut u32, value: u32) {
    *most = value.max(*most);
}

pub(super) fn is_still(state: &State) -> bool {
    state.phase() == Phase::Play && state.carrier().is_none() && state.ball.velocity == Vec2::ZERO
}

fn is_clear(state: &State, setup: &Setup, seat: Seat) -> bool {
    let others = setup.seats().filter(|&other| other != seat);
    let mut others = others.map(Actor::Seat).chain(Team::ALL.map(Actor::Keeper));
    let kicker = state.player(seat).position;
    !others.any(|other| state.position_of(other).is_near(kicker, CLEAR_M))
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
