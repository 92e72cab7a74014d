//! Buttons become actions. Each seat changes only its own player here.

use super::hits;
use crate::sim::actions::{dragback, first_time, pass, punch, shot, slide};
use crate::sim::state::player::Kick;
use crate::sim::{
    Action, Button, Event, Events, Input, Row, Seat, Setup, State, Ticks, abilities, aim,
};

/// The buttons that start something, in the order that wins when several go down together.
const ACTION_BUTTONS: [Button; 3] = [Button::Shoot, Button::Pass, Button::Skill];

/// Finds presses by comparing the row with what was held on the tick before.
pub(in crate::sim) fn read(state: &mut State, setup: &Setup, row: &Row) {
    let inputs = row.0.map(Input::controls);
    for seat in setup.seats() {
        let (player, input) = (state.player_mut(seat), inputs[seat.index()]);
        if input == player.held {
            continue;
        }
        let is_new = |&button: &Button| input.holds(button) && !player.held.holds(button);
        if let Some(button) = ACTION_BUTTONS.into_iter().find(is_new) {
            player.pressed = Input::default().with(button);
            player.buffer = setup.tuning.buffer_ticks;
        }
        player.held = input;
    }
}

pub(in crate::sim) fn act(state: &mut State, setup: &Setup, events: &mut Events) {
    for seat in setup.seats() {
        if !state.player(seat).is_doing(Action::Run) {
            advance_action(state, setup, seat, events);
        }
        let player = state.player(seat);
        if player.buffer.is_running() && player.is_doing(Action::Run) {
            start(state, setup, seat, events);
        }
    }
}

/// Advances the player's current action, and starts whatever follows it.
#[inline(never)]
fn advance_action(state: &mut State, setup: &Setup, seat: Seat, events: &mut Events) {
    let tuning = &setup.tuning;
    let player = &mut state.players[seat.index()];
    match player.action() {
        Action::Meet => first_time::wait(state, setup, seat),
        Action::AimPass => pass::hold(player, tuning),
        Action::Charge => shot::hold(player, setup.team(seat), tuning),
        // These touch other people or the ball, so each ends in a later phase, all seats at once.
        Action::Run | Action::Kick | Action::PunchWindup | Action::AbilityWindup => {}
        _ if !player.is_due() => {}
        Action::SlideWindup => {
            slide::launch(player, &state.ball, tuning);
            events.push(Event::Slide { seat });
        }
        Action::Slide => slide::miss(player, tuning),
        Action::Dash => abilities::dash::end(player, tuning),
        Action::Stagger => player.begin(Action::Down, tuning.down_ticks),
        Action::Down => {
            hits::respawn(player, setup, seat);
            events.push(Event::Respawn { seat });
        }
        Action::GetUp
        | Action::FollowThrough
        | Action::Dragback
        | Action::Pull
        | Action::Stunned => player.run(),
    }
}

/// Starts the action that a press asks for. If the player is busy, the press stays buffered.
#[inline(never)]
fn start(state: &mut State, setup: &Setup, seat: Seat, events: &mut Events) {
    let (tuning, is_brawl) = (&setup.tuning, setup.is_brawl());
    let has_ball = state.is_carrier(seat);
    let is_arriving = aim::is_arriving(state, setup, seat);
    let player = state.player_mut(seat);
    let Some(button) = ACTION_BUTTONS
        .into_iter()
        .find(|&button| player.pressed.holds(button))
    else {
        return;
    };
    match (button, has_ball) {
        (Button::Pass, true) => pass::begin(player, tuning),
        (Button::Pass, false) if is_arriving => {
            first_time::begin(player, tuning, Kick::FirstTimePass)
        }
        (Button::Pass, false) => slide::begin(player, tuning),
        (Button::Shoot, true) => shot::begin(player, tuning),
        (Button::Shoot, false) if is_arriving => {
            first_time::begin(player, tuning, Kick::FirstTimeShot)
        }
        (Button::Shoot, false) if is_brawl => punch::begin(player, tuning),
        (Button::Skill, true) if is_brawl && !player.dragback_cooldown.is_running() => {
            dragback::begin(player, tuning);
            events.push(Event::Dragback { seat });
        }
        (Button::Skill, false) if is_brawl && !player.ability_cooldown.is_running() => {
            abilities::begin(player, tuning);
        }
        _ => return,
    }
    player.buffer = Ticks::ZERO;
}
