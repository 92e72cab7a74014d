//! Signs that help a player read the game: which way they attack, who a pass would go to, and
//! where a high ball will land.

use bevy::prelude::*;

use super::brush::{Brush, ground};
use super::labels::Lettering;
use crate::replay::metres;
use crate::sim::{Fx, Phase, Seat, Setup, State, TICKS_PER_SECOND, Team, pass_receiver, step};
use crate::view::palette::INK;
use crate::view::scene::motion::Motion;
use crate::view::{Stage, palette};

/// The large arrows fade over this long after a kick-off.
const ARROWS_SECONDS: f32 = 1.2;
/// A ball that will rise above this is high.
const HIGH_M: f32 = 1.6;
const LONGEST_FLIGHT_TICKS: u32 = 3 * TICKS_PER_SECOND;

/// The seats that people here play in a match.
fn own_seats(stage: &Stage) -> impl Iterator<Item = (usize, Seat)> {
    let is_match = stage.setup.trial().is_none();
    let seats = stage.local.iter().copied().enumerate();
    seats.filter(move |_| is_match)
}

/// The side that everyone here plays for, if there is one.
fn own_side(stage: &Stage) -> Option<Team> {
    let seats = own_seats(stage).map(|(_, seat)| seat);
    stage.setup.common_team(seats)
}

/// A V on the grass, with a dark edge, that points along `way`.
fn paint_chevron(brush: &mut Brush, tip: Vec3, way: Vec3, size: f32, colour: Color) {
    let wing = |side: f32| tip + (way.cross(Vec3::Z) * 1.2 * side - way * 0.8) * size;
    let edge = INK.with_alpha(0.5 * colour.alpha());
    for (width, colour) in [(0.4 * size + 0.12, edge), (0.4 * size, colour)] {
        brush.path([wing(1.0), tip, wing(-1.0)], width, colour);
    }
}

pub fn paint_on_grass(brush: &mut Brush, stage: &Stage, motion: &Motion) {
    let (state, setup) = (&stage.state, &stage.setup);
    let strength = match state.phase() {
        Phase::KickOff => 1.0,
        Phase::Play => 1.0 - metres(state.phase_elapsed().seconds()) / ARROWS_SECONDS,
        Phase::Goal | Phase::Foul | Phase::Over => return,
    };
    if let Some(team) = own_side(stage).filter(|_| strength > 0.0) {
        let way = ground(team.forward());
        let colour = Color::WHITE.with_alpha(strength.min(1.0));
        for tip in [6.0, 7.6, 9.2].map(|ahead| way * ahead) {
            paint_chevron(brush, tip, way, 1.3, colour);
        }
    }
    for (person, seat) in own_seats(stage) {
        let (at, colour) = (motion.actor(seat.into()), palette::person(person));
        let way = ground(setup.team(seat).forward());
        paint_chevron(brush, at + way * 1.75, way, 0.36, colour);

        let aim = (stage.row[seat].stick()).unwrap_or(state.player(seat).facing);
        if state.is_carrier(seat)
            && let Some(mate) = pass_receiver(state, setup, seat, aim)
        {
            let to = motion.actor(mate.into());
            for quarter in [0.05, 0.3, 0.55, 0.8] {
                brush.arc(to, 1.3, [quarter, quarter + 0.15], 0.3, INK.with_alpha(0.5));
                brush.arc(to, 1.24, [quarter, quarter + 0.15], 0.18, colour);
            }
            let dots = (2..(at.distance(to) - 1.0) as u8).map(f32::from);
            for dot in dots.map(|metres| at.move_towards(to, metres)) {
                brush.patch(dot, 0.1, colour.with_alpha(0.45));
            }
        }
    }
    if let Some((spot, seconds)) = landing(state, setup) {
        brush.ring(spot, 0.62 + 1.1 * seconds, 0.2, INK.with_alpha(0.45));
        brush.ring(spot, 0.57 + 1.1 * seconds, 0.1, Color::WHITE);
        for arm in [vec3(0.28, 0.28, 0.0), vec3(0.28, -0.28, 0.0)] {
            brush.rod(spot - arm, spot + arm, 0.11, Color::WHITE);
        }
    }
}

/// Where a high ball will come down if nobody touches it, and in how many seconds.
fn landing(state: &State, setup: &Setup) -> Option<(Vec3, f32)> {
    if state.ball.height == Fx::ZERO || state.carrier().is_some() {
        return None;
    }
    // The rules play the flight, with its curl and any wall, until the ball lands or meets someone.
    let (mut ahead, mut highest) = (*state, state.ball.height);
    for ticks in 0..LONGEST_FLIGHT_TICKS {
        let ball = ahead.ball;
        step(&mut ahead, setup, &default());
        highest = highest.max(ball.height);
        if ahead.carrier().is_some() || ahead.ball.rise > ball.rise || ahead.ball.height == Fx::ZERO
        {
            let [height, rise, gravity] =
                [ball.height, ball.rise, setup.tuning.gravity_mps2].map(metres);
            let fall = (rise + (rise * rise + 2.0 * gravity * height).sqrt()) / gravity;
            let spot = ground(ball.position) + ground(ball.velocity) * fall;
            let seconds = ticks as f32 / TICKS_PER_SECOND as f32 + fall;
            return (metres(highest) > HIGH_M).then_some((spot, seconds));
        }
    }
    None
}

/// A tab at the window's edge for the goal to attack, while that is out of view.
pub fn paint_on_top(brush: &mut Brush, stage: &Stage) {
    let is_live = matches!(stage.state.phase(), Phase::KickOff | Phase::Play);
    let Some(team) = own_side(stage).filter(|_| is_live) else {
        return;
    };
    let (goal, projection) = (
        ground(stage.setup.pitch().goal_of(team.other())),
        brush.projection,
    );
    let beyond = projection.project(goal).x.abs() - projection.half_window.x;
    let opacity = (beyond / 30.0).min(1.0);
    if opacity <= 0.0 {
        return;
    }
    let (side, unit) = (
        goal.x.signum(),
        projection.half_window.min_element().max(240.0) / 20.0,
    );
    // It keeps to the upper half, where no thumb is.
    let height = (projection.project(goal).y).clamp(0.0, 0.45 * projection.half_window.y);
    let middle = vec2(side * (projection.half_window.x - 2.9 * unit), height);
    let metre = unit / projection.pixels_per_metre();
    let ink = Color::WHITE.with_alpha(opacity);
    let size = vec2(5.2, 1.9) * metre;
    brush.plate(
        projection.at_pixel(middle),
        size,
        INK.with_alpha(0.85 * opacity),
    );
    brush.arrow(
        middle + Vec2::X * side * 2.2 * unit,
        Vec2::X * side,
        0.7 * unit,
        ink,
    );
    let words = projection.at_pixel(middle - vec2(side * 0.45, 0.1) * unit);
    brush.words("GOAL", words, 1.1 * metre, ink, Lettering::Display);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bot::{Strategy, play_out};
    use crate::sim::{Event, Level, Options, Surface};

    #[test]
    fn the_mark_is_where_an_untouched_high_ball_comes_down() {
        let (bots, surface) = ([Strategy::Level(Level::Normal); 2], Surface::Grass);
        let mut misses = Vec::new();
        for seed in 0..20 {
            let (setup, mut marked) = (Setup::new(Options::default(), seed).unwrap(), None);
            play_out(&setup, bots, |_, state, events| {
                if let Some((spot, _)) = marked.take_if(|_| !events.is_empty())
                    && events.iter().eq([&Event::Bounce { surface }])
                {
                    misses.push(ground(state.ball.position).distance(spot));
                }
                // By now the kicker can no longer steer it.
                if state.ball.age().0 == 20 {
                    marked = landing(state, &setup);
                }
            });
        }
        assert!(
            misses.len() > 10 && misses.iter().all(|&it| it < 0.7),
            "{misses:?}"
        );
    }
}
