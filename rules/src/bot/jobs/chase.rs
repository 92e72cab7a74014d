//! A loose ball: whoever gets there first goes for it, and the rest get ready for the outcome.

use super::{attack, defend, support};
use crate::bot::judgement::forecast::{Forecast, Interception};
use crate::bot::judgement::{judge, shoot};
use crate::bot::plan::{InputPlan, stick};
use crate::bot::view::{View, position_in};
use crate::sim::{Action, Button, Character, Fx, Ticks, aim, fx};

/// A ball is left to a person who is nearer to it, but only for this long.
const PATIENCE: Ticks = Ticks(75);

pub(in crate::bot) fn plan(view: &View) -> InputPlan {
    let forecast = Forecast::new(view);
    let is_fresh = view.state.ball.age() < PATIENCE;
    let low = view.tuning.trap_height_m;
    let mine = forecast.meeting(view, view.me, low);
    let ours = view
        .standing(view.team)
        .filter(|&(seat, _)| is_fresh || !view.is_human(seat));
    let (chaser, first) = ours
        .map(|(seat, player)| (seat, forecast.meeting(view, player, low)))
        .min_by_key(|&(seat, meeting)| {
            (
                meeting.seconds,
                meeting.spot.distance(view.state.player(seat).position),
            )
        })
        .unwrap_or((view.seat, mine));
    let theirs = view
        .opponents()
        .map(|player| forecast.meeting(view, player, low))
        .min_by_key(|meeting| meeting.seconds);
    let lead = theirs.map_or(fx!(9), |theirs| theirs.seconds - first.seconds);

    if (lead < Fx::ZERO || view.state.ball.flight().is_shot())
        && let Some(plan) = head_away(view, &forecast)
    {
        return plan;
    }
    match theirs {
        Some(theirs) if lead < -view.style.give_up_seconds => {
            defend::before_reception(view, theirs.spot)
        }
        _ if chaser == view.seat => go_for_it(view, mine, lead),
        _ if lead > Fx::ZERO => support::plan(view, first.spot),
        _ => defend::hold_shape(view, first.spot, Some(chaser)),
    }
}

/// `lead` is how many seconds sooner than any opponent the bot can be there.
fn go_for_it(view: &View, meeting: Interception, lead: Fx) -> InputPlan {
    let ball = &view.state.ball;
    let way = meeting.spot - position_in(view.me, fx!(0.12));
    let is_contested = lead < view.style.contest_seconds;
    if view.me.action() == Action::Run && view.chance(view.style.flair) {
        if let Some(plan) = first_time(view, meeting) {
            return plan;
        }
        let wants_dash = view.can_use(Character::Winger) && !way.shorter_than(fx!(4));
        let wants_pull = view.can_use(Character::Playmaker)
            && ball.position.is_near(view.me.position, view.tuning.pull_m)
            && meeting.seconds > fx!(0.35);
        if is_contested && (wants_dash || wants_pull) {
            return InputPlan::tap(
                view.run(way, true),
                Button::Skill,
                view.tuning.ability_windup_ticks + Ticks(6),
            );
        }
    }
    if way.shorter_than(fx!(0.4)) {
        return view.hold(stick(ball.position - view.me.position));
    }
    view.hold(view.run(way, is_contested || !way.shorter_than(fx!(2))))
}

/// Gets under an opponent's high ball before it goes over, and heads it away.
fn head_away(view: &View, forecast: &Forecast) -> Option<InputPlan> {
    let (ball, tuning) = (&view.state.ball, view.tuning);
    let is_in_the_air =
        ball.height > Fx::ZERO && view.setup.team_of(ball.played_by()?) != view.team;
    let meeting = is_in_the_air.then(|| forecast.meeting(view, view.me, tuning.header_height_m))?;
    if meeting.height <= tuning.trap_height_m
        || meeting.seconds > Fx::ONE
        || view.me.action() != Action::Run
    {
        return None;
    }
    if !aim::is_arriving(view.state, view.setup, view.seat) {
        return Some(view.hold(view.run(meeting.spot - position_in(view.me, fx!(0.12)), true)));
    }
    let upfield = InputPlan::tap(stick(view.team.forward()), Button::Pass, Ticks(1));
    let plan = attack::pass(view, meeting.spot).map_or(upfield, |choice| choice.plan);
    Some(plan.lasting(tuning.first_time_ticks))
}

/// Plays the ball as it comes, if that beats trapping it.
fn first_time(view: &View, meeting: Interception) -> Option<InputPlan> {
    if !aim::is_arriving(view.state, view.setup, view.seat)
        || meeting.seconds > view.tuning.first_time_ticks.seconds()
    {
        return None;
    }
    let pass = attack::pass(view, meeting.spot).map(|choice| attack::Choice {
        // The stick must stay on the receiver until the ball arrives.
        plan: choice.plan.lasting(view.tuning.first_time_ticks),
        worth: choice.worth * view.style.first_time_worth,
    });
    let choice = attack::best(
        [pass, shoot::first_time(view, meeting.spot)]
            .into_iter()
            .flatten(),
    )?;
    (choice.worth > judge::worth(view, meeting.spot)).then_some(choice.plan)
}
