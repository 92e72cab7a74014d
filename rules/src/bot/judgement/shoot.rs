//! Judging a shot: which corner, how hard, and whether the keeper gets there.

use super::judge::{self, ramp};
use super::rehearsal::{Outcome, Rehearsal};
use super::route;
use crate::bot::jobs::attack::{Choice, best};
use crate::bot::plan::{InputPlan, stick};
use crate::bot::view::{View, position_in};
use crate::sim::{Button, Fx, Input, KeeperPose, Ticks, Vec2, aim, fx};

/// Bots do not shoot from further than this, in metres.
const RANGE: Fx = fx!(20);

/// No shot takes longer than this to settle, from the start of its charge.
const LONGEST: Ticks = Ticks(120);

/// The best shot from the dribble.
pub(in crate::bot) fn choice(view: &View) -> Option<Choice> {
    let (tuning, ball) = (view.tuning, view.state.ball.position);
    if !is_on(view, ball) {
        return None;
    }
    let room = judge::room(view, ball);
    let follow_through = tuning.kick_windup_ticks + Ticks(6);
    let drives = corners(view).map(|input| {
        let drives = [fx!(0.05), fx!(0.3), fx!(0.6), fx!(0.9)].map(|charge| {
            let held = ticks_to_charge(view, charge);
            let from = ball + carried(view, input, held + tuning.kick_windup_ticks);
            Choice {
                worth: view
                    .blurred(chance(view, from, input, charge) * unhurried(view, room, held)),
                plan: InputPlan::hold(input.with(Button::Shoot), held).then(input, follow_through),
            }
        });
        best(drives).map(|drive| rehearsed(view, drive))
    });
    // It must pass its `flair` chance twice, which makes these shots rare at the lower levels.
    let is_inspired = view.chance(view.style.flair * view.style.flair);
    let tries = if is_inspired {
        view.difficulty.shots_tried
    } else {
        0
    };
    let showy = (0..tries).find_map(|_| showy(view, room));
    best(drives.into_iter().flatten().chain(showy)).map(|shot| scuffed(view, shot))
}

/// `shot`, or a tap at the middle of the goal if the bot is easing off.
fn scuffed(view: &View, shot: Choice) -> Choice {
    if !view.chance(view.difficulty.slack) {
        return shot;
    }
    let plan = InputPlan::tap(
        stick(view.team.forward()),
        Button::Shoot,
        view.tuning.first_time_ticks,
    );
    Choice { plan, ..shot }
}

/// A long shot from too far out to score, which moves the fight for the ball to the other end.
pub(in crate::bot) fn clearance(view: &View) -> Option<Choice> {
    let (style, tuning) = (view.style, view.tuning);
    if style.clearance_worth == Fx::ZERO
        || view
            .me
            .position
            .is_near(view.target_goal(), style.clearance_m)
    {
        return None;
    }
    let (run, held) = (
        corners(view)[usize::from(view.roll(2))],
        ticks_to_charge(view, style.clearance_charge),
    );
    let aim = [run, stick(view.team.forward())][usize::from(view.roll(2))];
    let plan = InputPlan::hold(run.with(Button::Shoot), held)
        .then(aim, tuning.kick_windup_ticks + Ticks(2));
    let is_away = Rehearsal::of(view, plan, held + Ticks(20)).outcome == Outcome::Undecided;
    is_away.then(|| Choice {
        worth: view.blurred(style.clearance_worth),
        plan,
    })
}

/// The best shot at a ball that will be met at `spot`.
pub(in crate::bot) fn first_time(view: &View, spot: Vec2) -> Option<Choice> {
    let inputs = corners(view).into_iter().filter(|_| is_on(view, spot));
    let shots = inputs.map(|input| Choice {
        worth: view.blurred(chance(view, spot, input, view.tuning.first_time_charge)),
        plan: InputPlan::tap(input, Button::Shoot, view.tuning.first_time_ticks),
    });
    best(shots.map(|shot| rehearsed(view, shot))).map(|shot| scuffed(view, shot))
}

/// `shot`, judged again by how it goes in rehearsal, if the bot looks ahead.
fn rehearsed(view: &View, shot: Choice) -> Choice {
    if !view.difficulty.looks_ahead || shot.worth == Fx::ZERO {
        return shot;
    }
    let worth = match Rehearsal::of(view, shot.plan, LONGEST).outcome {
        Outcome::Scored => shot.worth.max(view.style.rehearsed_goal),
        _ => shot.worth * (Fx::ONE - view.style.shot_doubt),
    };
    Choice { worth, ..shot }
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
        .filter(|&spot| route::wall_between(view, [from, spot], None).is_none())
    else {
        return Fx::ZERO;
    };
    let (way, length) = (spot - from).unit_and_length();
    let passing = keeper.position.nearest_on(from, way, length);
    let seconds =
        from.distance(passing) / aim::shot_speed(view.state, view.setup, view.seat, charge);
    let (reaction, dive_speed) = view.state.keeper_reflexes(view.setup, Fx::ZERO);
    let dive = (seconds - reaction.seconds()).max(Fx::ZERO) * dive_speed;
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
    ramp(margin, -view.style.hope_m, view.style.hope_m / 2)
        * fx!(0.25).lerp(Fx::ONE, ramp(gap, fx!(0.3), Fx::ONE))
        * angle
        * view.style.shot_worth
}

/// Picks a chip, a curler or a shot back across the keeper at random, and returns it if it scores in
/// rehearsal.
fn showy(view: &View, room: Fx) -> Option<Choice> {
    let (tuning, to_goal) = (view.tuning, view.target_goal() - view.me.position);
    let ([left, right], ahead) = (corners(view), stick(view.team.forward()));
    // Each is the stick during the charge, at the kick, and after it.
    let drift = [ahead, left, right][usize::from(view.roll(3))];
    let across = [[left, right, right], [right, left, left]];
    let touched = [-to_goal, to_goal.left(), -to_goal.left()].map(|it| [drift, ahead, stick(it)]);
    let is_close = to_goal.shorter_than(fx!(8));
    let ([run, aim, touch], tapped_within) =
        match usize::from(view.roll(if is_close { 2 } else { 5 })) {
            pick @ ..2 => (across[pick], fx!(7)),
            pick => (touched[pick - 2], fx!(13.5)),
        };
    // Further out, it takes more charge.
    let distance = to_goal.length() + Fx::ratio(view.roll(40).into(), 10);
    let held = ticks_to_charge(view, ramp(distance - tapped_within, Fx::ZERO, fx!(10.5)));
    let plan = InputPlan::hold(run.with(Button::Shoot), held)
        .then(aim, Ticks(1))
        .then(touch, tuning.kick_windup_ticks + tuning.after_touch_ticks);
    (Rehearsal::of(view, plan, LONGEST).outcome == Outcome::Scored).then(|| Choice {
        worth: view
            .blurred(unhurried(view, room, held).max(view.style.nerve) * view.style.rehearsed_goal),
        plan,
    })
}

fn ticks_to_charge(view: &View, charge: Fx) -> Ticks {
    Ticks((charge * i32::from(view.tuning.charge_ticks.0)).to_int() as u16)
}

/// The chance of charging for `held` before an opponent who is `room` away arrives.
fn unhurried(view: &View, room: Fx, held: Ticks) -> Fx {
    ramp(
        room - held.seconds() * view.style.hurry_mps,
        fx!(-1.5),
        fx!(0.5),
    )
}
