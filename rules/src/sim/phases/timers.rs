//! Time passes: every timer in the state runs here.

use crate::sim::{Events, Setup, State};

pub(super) fn advance(state: &mut State, setup: &Setup, _: &mut Events) {
    state.tick.0 += 1;
    state.notebook.stoppage += u32::from(state.is_clock_stopped(setup));
    state.phase_elapsed.count_up();

    let ball = &mut state.ball;
    ball.age.count_up();
    ball.after_touch.count_down();
    ball.rebound.count_down();
    ball.untouchable.count_down();

    state.pickup.elapsed.count_up();
    for keeper in &mut state.keepers {
        keeper.pose_elapsed.count_up();
    }
    for seat in setup.seats() {
        state.walls[seat.index()].remaining.count_down();
        let player = state.player_mut(seat);
        player.action_elapsed.count_up();
        player.buffer.count_down();
        player.ability_cooldown.count_down();
        player.dragback_cooldown.count_down();
        player.ball_wait.count_down();
        player.guard.count_down();
        player.fresh_legs.count_down();
    }
}
