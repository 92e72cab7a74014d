//! What is in the way: defenders' walls, and the people on a bot's own team.

use crate::bot::view::{View, position_in};
use crate::sim::{Fx, Player, Team, Vec2, Wall, fx};

/// How far ahead a bot looks for something to run round, in metres.
const AHEAD: Fx = fx!(2.5);
/// How far a bot keeps from the run of a person who has the ball, in metres.
const BERTH: Fx = fx!(3);
/// How long that run is taken to be, in metres.
const RUN: Fx = fx!(8);

/// The first wall, of `team` or else of anyone, that stands between two points.
pub(in crate::bot) fn wall_between<'a>(
    view: &View<'a>,
    [from, to]: [Vec2; 2],
    team: Option<Team>,
) -> Option<&'a Wall> {
    let is_between = |wall: &&Wall| {
        let [before, after] = [from, to].map(|it| (it - wall.centre).dot(wall.normal));
        if before.signum() == after.signum() {
            return false;
        }
        let crossing = from + (to - from) * (before / (before - after));
        crossing.is_near(wall.centre, view.tuning.wall_half_length_m + fx!(0.4))
    };
    let walls = view.state.walls();
    let walls = walls.filter(|&(owner, _)| team.is_none_or(|it| it == view.setup.team(owner)));
    walls.map(|(_, wall)| wall).find(is_between)
}

/// `direction`, turned aside if it would run into an opponent's wall or a person on the bot's team.
pub(in crate::bot) fn round_obstacles(view: &View, direction: Vec2) -> Vec2 {
    let (me, path) = (view.me.position, direction.capped(AHEAD));
    if let Some(wall) = wall_between(view, [me, me + path], Some(view.team.other())) {
        let along = wall.normal.left();
        let side = (me + path / 2 - wall.centre).dot(along) < Fx::ZERO;
        let past_the_end = view.tuning.wall_half_length_m + Fx::ONE;
        return wall.centre + along * if side { -past_the_end } else { past_the_end } - me;
    }
    let Some(person) = people(view)
        .map(|it| position_in(it, fx!(0.3)))
        .find(|&spot| spot.is_near(me, AHEAD) && (spot - me).dot(path) > Fx::ZERO)
    else {
        return direction;
    };
    let aside = (person - me).left();
    if aside.dot(path) < Fx::ZERO {
        -aside
    } else {
        aside
    }
}

/// `spot`, moved to the bot's side of the run that a person with the ball would make at the goal.
pub(in crate::bot) fn out_of_the_way(view: &View, spot: Vec2) -> Vec2 {
    let carrier = view.state.carrier().and_then(|it| it.seat());
    let Some(seat) = carrier.filter(|&it| view.is_human(it) && view.setup.team(it) == view.team)
    else {
        return spot;
    };
    let start = view.state.player(seat).position;
    let way = (view.target_goal() - start).unit();
    let on_the_run = spot.nearest_on(start, way, RUN);
    if !spot.is_near(on_the_run, BERTH) {
        return spot;
    }
    let is_left = way.cross(view.me.position - start) > Fx::ZERO;
    let beside = on_the_run + way.left() * if is_left { BERTH } else { -BERTH };
    view.pitch.inside(beside, Fx::ONE)
}

fn people<'a>(view: &'a View) -> impl Iterator<Item = &'a Player> {
    let mates = view
        .setup
        .seats()
        .filter(|&seat| view.is_human(seat) && seat != view.seat);
    let mates = mates.filter(|&seat| view.setup.team(seat) == view.team);
    mates.map(|seat| view.state.player(seat))
}
