//! While a team-mate has the ball: find a spot where a pass can arrive and is worth making.

use crate::bot::judgement::judge::ramp;
use crate::bot::judgement::{judge, shape};
use crate::bot::plan::InputPlan;
use crate::bot::view::View;
use crate::sim::{Direction, Fx, Vec2, aim, fx};

/// The metres between the spots that are tried, on a three-by-three grid round the bot's place.
const GRID: Fx = fx!(3.5);

pub(in crate::bot) fn plan(view: &View, ball: Vec2) -> InputPlan {
    if let Some(plan) = fetch_pickup(view) {
        return plan;
    }
    let place = shape::attacking(view, view.seat, ball);
    let grid = (-1..=1).flat_map(|x| (-1..=1).map(move |y| Vec2::new(GRID * x, GRID * y)));
    let spots = grid.map(|offset| view.pitch.inside(place + view.team.view(offset), fx!(1.5)));
    let spot = spots
        .max_by_key(|&spot| appeal(view, ball, spot))
        .unwrap_or(place);
    view.go_to(
        spot,
        !spot.is_near(view.me.position, view.style.run_m) && view.me.stamina() > fx!(0.5),
    )
}

/// Gets free for the keeper's throw. It is rolled to whoever has a clear lane, and otherwise lobbed.
pub(in crate::bot) fn offer_to_keeper(view: &View) -> InputPlan {
    let (ball, me) = (view.state.ball.position, view.me.position);
    let place = shape::attacking(view, view.seat, ball);
    let ways = (0..Direction::COUNT)
        .step_by(4)
        .map(|it| Direction::new(it).vector());
    let spots = ways.map(|way| view.pitch.inside(me + way * GRID, Fx::ONE));
    let ahead = spots.filter(|&spot| view.team.view(spot - ball).x > fx!(2));
    let appeal = |&spot: &Vec2| {
        let clear = aim::clearance(
            view.state,
            view.setup,
            view.team.other(),
            [ball, spot],
            fx!(6),
        );
        let apart = judge::nearest(view.mates().map(|(_, mate)| mate.position), spot, fx!(6));
        clear + apart / 2 - spot.distance(place) * view.style.throw_shape
    };
    view.go_to(ahead.max_by_key(appeal).unwrap_or(place), true)
}

fn appeal(view: &View, ball: Vec2, spot: Vec2) -> Fx {
    let open = fx!(0.3).lerp(
        Fx::ONE,
        judge::lane(view, [ball, spot], view.style.surprise_seconds),
    );
    let mates = view.mates().map(|(_, mate)| mate.position).chain([ball]);
    let uncrowded = ramp(judge::nearest(mates, spot, fx!(6)), Fx::ZERO, fx!(6));
    let handy = Fx::ONE - ramp(spot.distance(view.me.position), Fx::ZERO, fx!(50));
    judge::worth(view, spot) * open * uncrowded * handy
}

/// Goes for a pickup that is close, if no team-mate is closer.
pub(super) fn fetch_pickup(view: &View) -> Option<InputPlan> {
    let spot = view
        .state
        .pickup()
        .filter(|pickup| pickup.is_ready())?
        .position;
    let distance = spot.distance(view.me.position);
    let is_mine = distance < fx!(9)
        && !view
            .mates()
            .any(|(_, mate)| mate.position.is_near(spot, distance));
    is_mine.then(|| view.hold(view.run(spot - view.me.position, false)))
}
