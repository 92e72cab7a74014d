//! Judging a shot: which corner, how hard, and whether the keeper gets there.

use super::judge::{self, ramp};
use crate::bot::jobs::attack::{Choice, best};
use crate::bot::plan::{InputPlan, stick};
use crate::bot::view::{View, position_in};
use crate::sim::{Button, Event, Fx, Input, KeeperPose, Row, Ticks, Vec2, aim, fx, step};

/// Bots do not shoot from further than this, in metres.
const RANGE: Fx = fx!(20);

/// The best shot from the dribble.
pub(in crate::bot) fn choice(view: &View) -> Option<Choice> {
    let (tuning, ball) = (view.tuning, view.state.ball.position);
    if !is_on(view, ball) {
        return None;
    }
    let room = judge::room(view, ball);
    let follow_through = tuning.kick_windup_ticks + Ticks(6);
    let drives = [fx!(0.05), fx!(0.3), fx!(0.6), fx!(0.9)]
        .into_iter()
        .flat_map(|charge| {
            let held = ticks_to_charge(view, charge);
            corners(view).map(|input| {
                let from = ball + carried(view, input, held + tuning.kick_windup_ticks);
                Choice {
                    worth: view.blurred(chance(view, from, input, charge) * unhurried(room, held)),
                    plan: InputPlan::hold(input.with(Button::Shoot), held)
                        .then(input, follow_through),
                }
            })
        });
    best(drives.chain(with_after_touch(view, room)))
}

/// The best shot at a ball that will be met at `spot`.
pub(in crate::bot) fn first_time(view: &View, spot: Vec2) -> Option<Choice> {
    let inputs = corners(view).into_iter().filter(|_| is_on(view, spot));
    best(inputs.map(|input| Choice {
        worth: view.blurred(chance(view, spot, input, view.tuning.first_time_charge)),
        plan: InputPlan::tap(input, Button::Shoot, view.tuning.first_time_ticks),
    }))
}

fn is_on(view: &View, from: Vec2) -> bool {
    view.difficulty.shoots && from.is_near(view.target_goal(), RANGE)
}

fn corners(view: &View) -> [Input; 2] {
    [Fx::ONE, -Fx::ONE].map(|side| stick(view.team.view(Vec2::new(Fx::ONE, side))))
}

/// Roughly how far the bot moves while it charges with `input` held.
fn carried(view: &View, input: Input, duration: Ticks) -> Vec2 {
    let (tuning, seconds) = (view.tuning, duration.seconds());
    let pace = tuning.run_mps * tuning.carrier_pace * tuning.charging_pace;
    let wanted = input.stick().unwrap_or_default() * pace;
    let coasting = seconds.min(fx!(0.12));
    view.me.velocity * coasting + wanted * (seconds - coasting)
}

/// The chance that a shot from `from` scores.
fn chance(view: &View, from: Vec2, input: Input, charge: Fx) -> Fx {
    let (tuning, keeper) = (view.tuning, view.state.keeper(view.team.other()));
    let Some(spot) = input
        .stick()
        .and_then(|way| aim::shot_spot(view.setup, view.team, from, way))
    else {
        return Fx::ZERO;
    };
    let (way, length) = ((spot - from).unit(), from.distance(spot));
    let passing = keeper.position.nearest_on(from, way, length);
    let seconds =
        from.distance(passing) / aim::shot_speed(view.state, view.setup, view.seat, charge);
    let dive =
        (seconds - tuning.keeper_reaction_ticks.seconds()).max(Fx::ZERO) * tuning.keeper_dive_mps;
    let cover = if keeper.pose() == KeeperPose::Down {
        tuning.keeper_reach_m / 2
    } else {
        tuning.keeper_reach_m + dive
    };
    let margin = keeper.position.distance(passing) - cover * view.state.keeper_vigour(view.setup);

    let blockers = view
        .opponents()
        .map(|player| position_in(player, fx!(0.15)));
    let ahead = blockers.filter(|&blocker| (blocker - from).dot(way) > Fx::ZERO);
    let gap = ahead
        .map(|blocker| (blocker - from).cross(way).abs())
        .min()
        .unwrap_or(fx!(2));
    let angle = ramp(way.x.abs(), fx!(0.2), fx!(0.6));
    ramp(margin, -view.difficulty.hope, view.difficulty.hope / 2)
        * fx!(0.25).lerp(Fx::ONE, ramp(gap, fx!(0.3), Fx::ONE))
        * angle
        * fx!(0.85)
}

/// Picks a chip or a curler at random, and returns it if it scores when simulated.
fn with_after_touch(view: &View, room: Fx) -> Option<Choice> {
    let (tuning, to_goal) = (view.tuning, view.target_goal() - view.me.position);
    // The bot must pass its `flair` chance twice, which makes these shots rare at the lower levels.
    let is_inspired = view.chance(view.difficulty.flair) && view.chance(view.difficulty.flair);
    if to_goal.shorter_than(fx!(8)) || !is_inspired {
        return None;
    }
    let touch = [-to_goal, to_goal.left(), -to_goal.left()][usize::from(view.roll(3))];
    // Further out, it takes more charge.
    let charge = ramp(
        to_goal.length() + Fx::ratio(view.roll(40).into(), 10),
        fx!(13.5),
        fx!(24),
    );
    let held = ticks_to_charge(view, charge);
    let ahead = stick(view.team.forward());
    let plan = InputPlan::hold(ahead.with(Button::Shoot), held)
        .then(ahead, Ticks(1))
        .then(
            stick(touch),
            tuning.kick_windup_ticks + tuning.after_touch_ticks,
        );
    scores_in_rehearsal(view, plan).then(|| Choice {
        worth: view.blurred(unhurried(room, held) * fx!(0.7)),
        plan,
    })
}

/// Simulates `plan` on a copy of the match in which everyone else keeps running as they are. A tick
/// is so cheap that this is simpler than modelling spin and keepers a second time.
fn scores_in_rehearsal(view: &View, mut plan: InputPlan) -> bool {
    const LONGEST: Ticks = Ticks(120);
    let (mut state, mut row) = (*view.state, Row::default());
    for seat in view.setup.seats() {
        let velocity = state.player(seat).velocity;
        row[seat] = if velocity.shorter_than(fx!(2)) {
            Input::default()
        } else {
            stick(velocity)
        };
    }
    for _ in 0..LONGEST.0 {
        row[view.seat] = plan.follow(|_| InputPlan::hold(Input::default(), LONGEST));
        for event in &step(&mut state, view.setup, &row) {
            match *event {
                Event::Goal { team, .. } => return team == view.team,
                Event::Possession { .. } | Event::Save { .. } | Event::Block { .. } => {
                    return false;
                }
                _ => {}
            }
        }
    }
    false
}

fn ticks_to_charge(view: &View, charge: Fx) -> Ticks {
    Ticks((charge * i32::from(view.tuning.charge_ticks.0)).to_int() as u16)
}

/// The chance of charging for `held` before an opponent who is `room` away arrives.
fn unhurried(room: Fx, held: Ticks) -> Fx {
    ramp(room - held.seconds() * fx!(4), fx!(-1.5), fx!(0.5))
}
