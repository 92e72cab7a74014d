//! Lining up, and waiting for the kick-off to be taken.

use super::{keepers, time_wasting};
use crate::sim::actions::pass;
use crate::sim::{
    Actor, Ball, Button, Event, Events, Fx, Keeper, Phase, Player, Seat, Setup, State, Team, Ticks,
    Vec2,
};

/// Where each place stands for each team size, in hundredths of the half-length back from the
/// halfway line and of the half-width across.
const FORMATIONS: [&[(i32, i32)]; 5] = [
    &[(30, 0)],
    &[(28, 0), (45, 40)],
    &[(25, 0), (50, -35), (30, 50)],
    &[(22, 0), (60, 0), (28, 52), (28, -52)],
    &[(20, 0), (58, -28), (24, 55), (58, 28), (24, -55)],
];

impl Setup {
    /// Where `seat` lines up while the other team kicks off.
    pub fn formation_spot(&self, seat: Seat) -> Vec2 {
        self.spot_of(self.team(seat), self.place(seat))
    }

    fn spot_of(&self, team: Team, place: u8) -> Vec2 {
        let pitch = self.pitch();
        let (back, across) = FORMATIONS[usize::from(self.options.size) - 1][usize::from(place)];
        team.view(Vec2::new(
            -pitch.half_length * back / 100,
            pitch.half_width * across / 100,
        ))
    }
}

/// Puts everyone in their place, with the ball at the feet of `kicking`'s taker. Wounds, cooldowns
/// and pickups carry over; whoever was knocked out is back.
pub(in crate::sim) fn line_up(state: &mut State, setup: &Setup, kicking: Team) {
    state.enter(Phase::KickOff);
    state.ball = Ball::default();
    state.walls = Default::default();
    for team in Team::ALL {
        let keeper = &mut state.keepers[team.index()];
        *keeper = Keeper::default();
        keeper.position = keepers::home(setup, team);
        time_wasting::start_afresh(state, team);
    }
    let taker = state.side(kicking).next_taker;
    if setup.has_laws() {
        state.side_mut(kicking).next_taker = (taker + 1) % setup.options.size;
    }
    for seat in setup.seats() {
        let team = setup.team(seat);
        let player = &mut state.players[seat.index()];
        // The leader fills the gap that the taker leaves.
        let is_filling_in = team == kicking && setup.place(seat) == 0;
        player.position = setup.spot_of(
            team,
            if is_filling_in {
                taker
            } else {
                setup.place(seat)
            },
        );
        player.velocity = Vec2::ZERO;
        player.facing = team.forward();
        player.stamina = Fx::ONE;
        player.legs = Default::default();
        player.ball_wait = Ticks::ZERO;
        player.run();
        if player.is_knocked_out() {
            player.health = Player::FULL_HEALTH;
        }
        if team == kicking && setup.place(seat) == taker {
            player.position = -team.forward() * setup.tuning.dribble_m;
            state.ball.give_to(seat.into());
        }
    }
}

/// Starts play when the taker moves or presses something, or has dawdled for too long.
pub(super) fn wait(state: &mut State, setup: &Setup, events: &mut Events) {
    let (tuning, waited) = (&setup.tuning, state.phase_elapsed);
    let Some(Actor::Seat(seat)) = state.carrier() else {
        return;
    };
    let taker = state.player_mut(seat);
    let is_taken = taker.held.direction().is_some()
        || taker.held.holds(Button::Pass)
        || taker.held.holds(Button::Shoot);
    if is_taken && waited >= tuning.kick_off_ready_ticks {
        // A button that went down during the wait, and is still down, counts as pressed now.
        if taker.held.bits() & taker.pressed.bits() != 0 {
            taker.buffer = tuning.buffer_ticks;
        }
    } else if waited >= tuning.kick_off_ticks {
        pass_back(state, setup, seat);
    } else {
        return;
    }
    state.enter(Phase::Play);
    state.ball.age = Ticks::ZERO;
    events.push(Event::KickOff { seat });
}

/// Takes the kick-off for a player who has not moved, by passing to a team-mate if there is one.
fn pass_back(state: &mut State, setup: &Setup, seat: Seat) {
    let behind = u8::from(setup.place(seat) != 1);
    if let Some(mate) = setup
        .seats_of(setup.team(seat))
        .find(|&mate| setup.place(mate) == behind)
    {
        let line = state.player(mate).position - state.player(seat).position;
        let taker = state.player_mut(seat);
        taker.facing = line.unit_or(taker.facing);
        pass::begin(taker, &setup.tuning);
    }
}
