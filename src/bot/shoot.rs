//! Judging a shot: which corner, how hard, and whether the keeper gets there.

use super::attack::{Choice, best};
use super::judge::{self, ramp};
use super::plan::{Plan, stick};
use super::view::{View, position_in};
use crate::sim::{Button, Fx, Input, KeeperPose, Ticks, Vec2, aim, fx};

/// Bots do not shoot from further than this, in metres.
const RANGE: Fx = fx!(20);

/// The best shot from the dribble.
pub(super) fn choice(view: &View) -> Option<Choice> {
    let (tuning, ball) = (view.tuning, view.state.ball.position);
    if !ball.is_near(view.target_goal(), RANGE) {
        return None;
    }
    let room = judge::room(view, ball);
    let drives = corners(view).into_iter().flat_map(|input| {
        [fx!(0.05), fx!(0.3), fx!(0.6)].map(|charge| {
            let held = Ticks((charge * i32::from(tuning.charge_ticks.0)).to_int() as u16);
            // Charging gives the nearest opponent time to arrive.
            let unhurried = ramp(room - held.seconds() * fx!(4), fx!(-1.5), fx!(0.5));
            let from = ball + view.me.velocity * (held.seconds() / 2);
            let worth = view.blurred(chance(view, from, input, charge) * unhurried);
            let plan = Plan::hold(input.with(Button::Shoot), held)
                .then(input, tuning.kick_windup_ticks + Ticks(6));
            Choice { worth, plan }
        })
    });
    best(drives.chain(chip(view)))
}

/// The best shot at a ball that will be met at `spot`.
pub(super) fn first_time(view: &View, spot: Vec2) -> Option<Choice> {
    best(
        corners(view)
            .into_iter()
            .filter(|_| spot.is_near(view.target_goal(), RANGE))
            .map(|input| Choice {
                worth: view.blurred(chance(view, spot, input, view.tuning.first_time_charge)),
                plan: Plan::tap(input, Button::Shoot, view.tuning.first_time_ticks),
            }),
    )
}

fn corners(view: &View) -> [Input; 2] {
    [Fx::ONE, -Fx::ONE].map(|side| stick(view.team.view(Vec2::new(Fx::ONE, side))))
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
    ramp(margin, fx!(-1.6), fx!(0.9))
        * fx!(0.25).lerp(Fx::ONE, ramp(gap, fx!(0.3), Fx::ONE))
        * angle
        * fx!(0.85)
}

/// A tapped shot, lifted over a keeper who is off the line.
fn chip(view: &View) -> Option<Choice> {
    let (tuning, ball) = (view.tuning, view.state.ball.position);
    let keeper = view.state.keeper(view.team.other()).position;
    let to_goal = view.target_goal() - ball;
    let off_line = ramp(keeper.distance(view.target_goal()), Fx::ONE, fx!(3));
    let in_range = Fx::ONE - ramp((to_goal.length() - fx!(13)).abs(), fx!(0.5), fx!(2));
    let ahead = stick(view.team.forward());
    let plan = Plan::tap(ahead, Button::Shoot, Ticks(1)).then(
        stick(-to_goal),
        tuning.kick_windup_ticks + tuning.after_touch_ticks,
    );
    view.chance(view.wits.flair).then(|| Choice {
        worth: view.blurred(off_line * in_range * fx!(0.8)),
        plan,
    })
}
