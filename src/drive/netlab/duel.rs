//! Equal duels for a loose ball, to see whether the room's creator or a lower seat is favoured.
//!
//! The creator and one opponent stand the same distance from a still ball. A whistle goes for both
//! at one instant of true time, and each sets off after a person's reaction time. So any head start
//! that the protocol gives one machine's clock shows in the result.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use rayon::prelude::*;
use serde::Serialize;

use super::Driver;
use super::figures::percent;
use super::meter::is_still;
use crate::drive::Pilot;
use crate::net::lab::{Experiment, Lab, Rig};
use crate::net::{History, Node};
use crate::sim::{
    Actor, Button, Direction, Event, Fx, Input, Phase, Player, Seat, Setup, State,
    TICKS_PER_SECOND, Team, Tick, Vec2,
};

/// Few, because each match has its own clock offsets, and many matches average those out.
const DUELS_A_MATCH: u32 = 5;
const REACTION_MS: Range<u64> = 180..260;
const RUN_UP_M: Fx = Fx::from_int(2);

/// Who won a series of duels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Duels {
    /// How many were fought.
    pub fought: u32,
    /// The duels that were not exact ties.
    pub decided: u32,
    /// The duels that the room's creator won.
    pub creator_won: u32,
    /// The duels that the lower of the two seats won.
    pub lower_seat_won: u32,
}

impl fmt::Display for Duels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [creator, lower] =
            [self.creator_won, self.lower_seat_won].map(|won| percent(won, self.decided));
        let (fought, decided) = (self.fought, self.decided);
        write!(f, "Of {fought} duels, {decided} were decided: ")?;
        write!(f, "the creator won {creator:.1}%, ")?;
        write!(f, "and the lower seat {lower:.1}%")
    }
}

/// Fights `count` duels under the conditions of `experiment`, which needs an even number of machines.
pub fn duels(experiment: &Experiment, count: u32) -> Duels {
    let series = |number: u32| {
        let mut experiment = experiment.clone();
        experiment.settings.seed = experiment.settings.seed.wrapping_add(number.into());
        // A weak pass keeps the ball near for the next duel, and changes no rule of possession.
        let tuning = &mut experiment.settings.tuning;
        (tuning.pass_mps, tuning.rolling_drag_mps2) = (Fx::from_int(8), Fx::from_int(20));
        let count = DUELS_A_MATCH.min(count - number * DUELS_A_MATCH);
        fight(experiment, Team::ALL[number as usize % 2], count)
    };
    let matches = (0..count.div_ceil(DUELS_A_MATCH)).into_par_iter();
    matches.map(series).reduce(Duels::default, |a, b| Duels {
        fought: a.fought + b.fought,
        decided: a.decided + b.decided,
        creator_won: a.creator_won + b.creator_won,
        lower_seat_won: a.lower_seat_won + b.lower_seat_won,
    })
}

/// One match, between the creator and machine 1. Everyone else keeps out of the way.
fn fight(mut experiment: Experiment, creators_team: Team, count: u32) -> Duels {
    let mut random = fastrand::Rng::with_seed(experiment.settings.seed);
    let has_heard: [Arc<AtomicBool>; 2] = Default::default();
    let teams = [creators_team, creators_team.other()];
    experiment.settings.options.size = experiment.machines.div_ceil(2) as u8;
    let mut lab = Lab::new(experiment, |number, mut node: Node, port| {
        node.lobby_mut().choices_mut()[0].team = teams.get(number).copied();
        let whistle = has_heard.get(number).cloned();
        let mut duellist = Duellist::default();
        let pilot = move |seat, state: &State, setup: &Setup| {
            let has_heard = whistle.as_ref().map(|heard| heard.load(Relaxed));
            duellist.press(seat, state, setup, has_heard)
        };
        Driver::new(node, port, Pilot::new(pilot))
    });

    let mut duels = Duels::default();
    let mut under_way: Option<(Tick, [Duration; 2])> = None;
    while duels.fought < count && lab.step().is_some() {
        let nodes = [0, 1].map(|number| lab.machines[number].as_ref().map(|s| s.rig.node()));
        let Some(history) = nodes[0].and_then(Node::current).map(|game| game.history()) else {
            continue;
        };
        let seat = |node: Option<&Node>| history.roster().seats_of(node?.machine()).next();
        let [Some(creator), Some(rival)] = nodes.map(seat) else {
            break;
        };
        match under_way {
            None if [creator, rival].iter().all(|&seat| is_ready(history, seat)) => {
                let hears_at = |()| lab.now() + Duration::from_millis(random.u64(REACTION_MS));
                under_way = Some((history.end().tick, [(); 2].map(hears_at)));
            }
            None => {}
            Some((from, hears_at)) => {
                let mut events = history.events_after(from).iter();
                let winner = events.find_map(|(_, event)| match event {
                    Event::Possession { seat } => Some(Some(*seat)),
                    Event::Tie => Some(None),
                    _ => None,
                });
                for (heard, at) in has_heard.iter().zip(hears_at) {
                    heard.store(winner.is_none() && lab.now() >= at, Relaxed);
                }
                if let Some(winner) = winner {
                    duels.fought += 1;
                    duels.decided += u32::from(winner.is_some());
                    duels.creator_won += u32::from(winner == Some(Actor::Seat(creator)));
                    duels.lower_seat_won +=
                        u32::from(winner == Some(Actor::Seat(creator.min(rival))));
                    under_way = None;
                }
            }
        }
    }
    duels
}

/// Where `seat` waits for the whistle: on its own side of the ball.
fn start_spot(state: &State, setup: &Setup, seat: Seat) -> Vec2 {
    state.ball.position - setup.team(seat).forward() * RUN_UP_M
}

fn is_on(player: &Player, spot: Vec2) -> bool {
    player.position.is_near(spot, Fx::ratio(1, 8))
}

fn is_ready(history: &History, seat: Seat) -> bool {
    let (state, player) = (history.state(), history.state().player(seat));
    is_still(state)
        && state.ball.height == Fx::ZERO
        && player.velocity == Vec2::ZERO
        && player.can_take_ball()
        && is_on(player, start_spot(state, history.setup(), seat))
}

/// What one machine presses between duels and in them.
#[derive(Default)]
struct Duellist {
    /// The move in progress: its input, when that is let go, and when the player will be at rest.
    step: (Input, Tick, Tick),
}

impl Duellist {
    /// `whistle` is whether it has heard the whistle, or `None` on a machine that only looks on.
    fn press(&mut self, seat: Seat, state: &State, setup: &Setup, whistle: Option<bool>) -> Input {
        let (player, nothing) = (state.player(seat), Input::default());
        let toward = |to: Vec2| nothing.with_direction(Direction::nearest(to - player.position));
        if state.is_carrier(seat) {
            // Run clear across the pitch, stop, and tap the ball on.
            let is_high = state.ball.position.y > Fx::from_int(3);
            let across = if is_high { 24 } else { 8 };
            return match state.ball.age().0 % 50 {
                age if age < 20 || state.phase() == Phase::KickOff => {
                    nothing.with_direction(Some(Direction::new(across)))
                }
                35..40 => nothing.with(Button::Pass),
                _ => nothing,
            };
        }
        let spot = match whistle {
            Some(true) => return toward(state.ball.position),
            Some(false) => start_spot(state, setup, seat),
            None => return toward(setup.pitch().goal_of(setup.team(seat))),
        };

        // Walk in timed moves from rest to rest, because steering would overshoot with input delay.
        let (held, until, at_rest) = self.step;
        if state.tick >= at_rest
            && is_still(state)
            && player.velocity == Vec2::ZERO
            && !is_on(player, spot)
        {
            let (distance, tuning) = (spot.distance(player.position), &setup.tuning);
            let seconds = (distance / tuning.acceleration_mps2)
                .sqrt()
                .max(distance / tuning.run_mps);
            let ticks = (seconds * TICKS_PER_SECOND as i32).to_int() as u32;
            let after = |ticks| Tick(state.tick.0 + ticks);
            self.step = (toward(spot), after(ticks + 1), after(ticks + 10));
        }
        if state.tick < until { held } else { nothing }
    }
}
