//! While the opponents have the ball: one presses, one covers, and the rest mark.

use super::support;
use crate::bot::difficulty::BLIND_FOR;
use crate::bot::judgement::rehearsal::{Outcome, Rehearsal};
use crate::bot::judgement::{judge, shape};
use crate::bot::plan::{InputPlan, stick};
use crate::bot::view::{View, position_in};
use crate::sim::{
    Action, Actor, Button, Character, Fx, Player, Seat, TICKS_PER_SECOND, Ticks, Vec2, fx,
};

pub(in crate::bot) fn plan(view: &View, carrier: Seat) -> InputPlan {
    let (ball, velocity) = (
        view.state.ball.position,
        view.state.player(carrier).velocity,
    );
    match presser(view, ball) {
        Some(seat) if seat == view.seat => {
            challenge(view, carrier).unwrap_or_else(|| close_down(view, ball, velocity))
        }
        presser => hold_shape(view, ball, presser),
    }
}

/// Defends against an opponent who is about to collect the ball at `spot`.
pub(super) fn before_reception(view: &View, spot: Vec2) -> InputPlan {
    match presser(view, spot) {
        Some(seat) if seat == view.seat => close_down(view, spot, Vec2::ZERO),
        presser => hold_shape(view, spot, presser),
    }
}

/// The bot who is best placed to press. A person may join in, but is never relied on.
fn presser(view: &View, ball: Vec2) -> Option<Seat> {
    // Measure from a point between the ball and our goal, to prefer a bot that has not been passed.
    let front = ball.toward(view.own_goal(), fx!(2));
    let bots = view
        .standing(view.team)
        .filter(|&(seat, _)| !view.is_human(seat));
    let cost = |player: &Player| {
        position_in(player, fx!(0.2)).distance(front)
            + if player.can_take_ball() {
                Fx::ZERO
            } else {
                fx!(3)
            }
    };
    bots.min_by_key(|(_, player)| cost(player))
        .map(|(seat, _)| seat)
}

/// From 1 to 0, how far the bot can afford to wait. It cannot if the carrier stalls, or is shooting.
fn calm(view: &View) -> Fx {
    let carrier = view
        .state
        .carrier()
        .and_then(Actor::seat)
        .map(|seat| view.state.player(seat));
    match carrier {
        Some(it) if it.is_doing(Action::Charge) && view.has_seen(it) => Fx::ONE - view.style.alarm,
        _ => judge::patience(view),
    }
}

/// Gets between the ball and the goal, and then to the ball.
fn close_down(view: &View, ball: Vec2, velocity: Vec2) -> InputPlan {
    let distance = ball.distance(view.me.position);
    let ahead = ball + velocity * (distance / fx!(9)).clamp(view.style.lead_seconds, fx!(0.7));
    let stand_off = view.style.respect_m + (distance * view.style.contain_share).min(fx!(2));
    let spot = ahead.toward(view.own_goal(), stand_off * calm(view));
    let way = spot - position_in(view.me, fx!(0.12));
    let is_beaten = view
        .own_goal()
        .is_near(ball, view.own_goal().distance(view.me.position));
    let input = view.run(way, is_beaten || distance > view.style.press_m * calm(view));
    if is_beaten
        && distance > fx!(3.5)
        && view.can_use(Character::Winger)
        && view.chance(view.style.flair)
    {
        return InputPlan::tap(
            input,
            Button::Skill,
            view.tuning.ability_windup_ticks + Ticks(6),
        );
    }
    view.hold(input)
}

/// A slide, a punch or an ability, if one is likely to land when its wind-up ends.
fn challenge(view: &View, seat: Seat) -> Option<InputPlan> {
    let (tuning, carrier) = (view.tuning, view.state.player(seat));
    if view.me.action() != Action::Run {
        return None;
    }
    let windup = tuning.strike_windup_ticks;
    let me = position_in(view.me, windup.seconds());
    let to_carrier = position_in(carrier, windup.seconds()) - me;
    let to_ball = view.state.ball.position + carrier.velocity * fx!(0.28) - me;
    let press = |way, button| Some(InputPlan::tap(stick(way), button, windup));

    if !view.chance(bite(view, seat) * (fx!(2) - calm(view))) {
        return None;
    }
    if view.difficulty.looks_ahead && to_ball.shorter_than(tuning.slide_reach_m * 3) {
        let punch = press(to_carrier, Button::Shoot).filter(|_| view.setup.is_brawl());
        let shockwave =
            press(to_carrier, Button::Skill).filter(|_| view.can_use(Character::Bruiser));
        // A slide that is dodged leaves the way to the goal open.
        let can_dodge = view.setup.is_brawl()
            && carrier.dragback_cooldown() < BLIND_FOR
            && carrier.is_doing(Action::Run);
        let slide = press(to_ball, Button::Pass)
            .filter(|_| !can_dodge || view.chance(view.style.slide_odds));
        // It goes for the ball if it can, and for the player only otherwise.
        let mut plans = [slide, punch, shockwave].into_iter().flatten();
        return plans.find(|&plan| wins_the_ball(view, plan));
    }
    let is_slide_on = to_ball.shorter_than(tuning.slide_reach_m + view.style.slide_m)
        && carrier.action() != Action::Dragback;
    // A carrier who is winding up can neither pass first nor turn away.
    let is_committed =
        matches!(carrier.action(), Action::Charge | Action::AimPass) && view.has_seen(carrier);
    if is_slide_on && (is_committed || view.chance(view.style.slide_odds)) {
        return press(to_ball, Button::Pass);
    }
    let can_hit = view.setup.is_brawl() && carrier.can_be_hit();
    if can_hit && to_carrier.shorter_than(tuning.strike_reach_m * view.style.punch_share) {
        return press(to_carrier, Button::Shoot);
    }
    if can_hit
        && view.can_use(Character::Bruiser)
        && to_carrier.shorter_than(tuning.shockwave_m * fx!(0.85))
    {
        return press(to_carrier, Button::Skill);
    }
    let is_in_the_way = to_carrier
        .unit()
        .dot((carrier.position - view.own_goal()).unit())
        > fx!(0.8);
    let is_shooting_range = carrier.position.is_near(view.own_goal(), fx!(18));
    if view.can_use(Character::Defender)
        && is_in_the_way
        && is_shooting_range
        && to_carrier.shorter_than(fx!(6))
        && !to_carrier.shorter_than(fx!(2))
    {
        return press(to_carrier, Button::Skill);
    }
    if is_slide_on {
        press(to_ball, Button::Pass)
    } else {
        None
    }
}

/// Whether `plan` parts the carrier from the ball in rehearsal.
fn wins_the_ball(view: &View, plan: InputPlan) -> bool {
    let sliding = (view.style.slide_seconds * TICKS_PER_SECOND as i32).to_int();
    let longest = BLIND_FOR + Ticks(sliding as u16);
    matches!(
        Rehearsal::of(view, plan, longest).outcome,
        Outcome::Won | Outcome::Spilled
    )
}

/// Covers or marks, while `presser` deals with the ball.
pub(in crate::bot) fn hold_shape(view: &View, ball: Vec2, presser: Option<Seat>) -> InputPlan {
    if let Some(plan) = rough_up(view) {
        return plan;
    }
    let goal = view.own_goal();
    let others = view
        .standing(view.team)
        .map(|(seat, _)| seat)
        .filter(|&seat| Some(seat) != presser && !view.is_human(seat));
    let cover_spot = ball.toward(
        goal,
        (ball.distance(goal) * view.style.cover_share).min(fx!(9)),
    );
    let cover = others
        .clone()
        .min_by_key(|&seat| shape::defending(view, seat, ball).distance(cover_spot));
    // Against a side that only keeps the ball, everyone leaves their place to mark tightly.
    let pressing = judge::stalling(view);
    if cover == Some(view.seat) && presser.is_some() && pressing < Fx::ONE {
        return view.go_to(cover_spot, !cover_spot.is_near(view.me.position, fx!(4)));
    }
    if !ball.is_near(goal, view.pitch.half_length)
        && let Some(plan) = support::fetch_pickup(view)
    {
        return plan;
    }

    // Zonal marking: each bot takes the opponent nearest to its own place in the formation.
    let place = shape::defending(view, view.seat, ball);
    let runners = view
        .opponents()
        .map(|player| position_in(player, fx!(0.3)))
        .filter(|runner| !runner.is_near(ball, fx!(3)));
    let (style, zone) = (
        view.style,
        view.style.zone_m.lerp(view.pitch.half_length * 2, pressing),
    );
    let post = place + (view.me.position - place) * pressing;
    let mark = runners
        .filter(|runner| runner.is_near(post, zone))
        .min_by_key(|runner| runner.distance(post));
    let caution = Fx::ONE - pressing;
    let spot = mark.map_or(place, |runner| {
        runner
            .toward(goal, (style.goal_side_m + style.respect_m) * caution)
            .toward(ball, style.ball_side_m)
            .toward(place, style.respect_m * 2 * caution)
    });
    view.go_to(spot, !spot.is_near(view.me.position, style.recover_m))
}

/// Sometimes punches a nearby opponent, more often if they are nearly knocked out.
fn rough_up(view: &View) -> Option<InputPlan> {
    let (windup, reach) = (view.tuning.strike_windup_ticks, view.tuning.strike_reach_m);
    if !view.setup.is_brawl() || view.me.action() != Action::Run {
        return None;
    }
    let offset =
        |player| position_in(player, windup.seconds()) - position_in(view.me, windup.seconds());
    let (seat, victim) = view.standing(view.team.other()).find(|(_, player)| {
        player.can_be_hit() && offset(player).shorter_than(reach * fx!(0.85))
    })?;
    let is_weak = victim.health() <= Player::FULL_HEALTH / 2;
    // A bot that reacts faster gets here more often, so its odds are lowered to match.
    let odds =
        view.style.roughness * view.difficulty.reaction.seconds() * if is_weak { 2 } else { 1 };
    (view.chance(odds) && view.chance(bite(view, seat) * 2))
        .then(|| InputPlan::tap(stick(offset(victim)), Button::Shoot, windup))
}

fn bite(view: &View, target: Seat) -> Fx {
    if view.is_human(target) {
        view.style.bite * view.difficulty.bite_on_people
    } else {
        view.style.bite
    }
}
