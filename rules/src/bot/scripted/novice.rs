//! Two scripts of how people play on their first day.

use crate::bot::judgement::{judge, shape};
use crate::bot::plan::{InputPlan, stick};
use crate::bot::view::View;
use crate::sim::{Button, Direction, Fx, Input, Ticks, Vec2, fx};

/// Sprints at the ball, or with it at the goal. Near it, presses random buttons several times a second.
pub(in crate::bot) fn mash(view: &View) -> InputPlan {
    let target = if view.has_ball() {
        view.target_goal()
    } else {
        view.state.ball.position
    };
    let input = stick(target - view.me.position).with(Button::Sprint);
    let button = [Button::Pass, Button::Shoot, Button::Skill][usize::from(view.roll(3))];
    if view.me.position.is_near(view.state.ball.position, fx!(3.5)) {
        InputPlan::tap(input, button, Ticks(4 + view.roll(8)))
    } else {
        view.hold(input)
    }
}

/// Decides three times a second, and runs at the goal. Sometimes passes to the nearest team-mate
/// when blocked, and aims shots at random. Never sprints, punches or uses a skill.
pub(in crate::bot) fn newcomer(view: &View) -> InputPlan {
    let (me, ball) = (view.me.position, &view.state.ball);
    let glance = Ticks(15 + view.roll(10));
    let is_ours = view
        .state
        .carrier()
        .is_some_and(|actor| view.setup.team_of(actor) == view.team);
    if view.has_ball() && me.is_near(view.target_goal(), fx!(12)) {
        let aim = keys(
            view.team
                .view(Vec2::new(Fx::ONE, Fx::ONE * (i32::from(view.roll(3)) - 1))),
        );
        InputPlan::hold(aim.with(Button::Shoot), Ticks(5 + view.roll(35))).then(aim, glance)
    } else if view.has_ball() {
        let ahead = keys(view.target_goal() - me);
        let is_blocked = judge::room(view, me.toward(view.target_goal(), fx!(2.5))) < fx!(2);
        match view
            .mates()
            .min_by_key(|(_, mate)| mate.position.distance(me))
        {
            Some((_, mate)) if is_blocked && view.chance(fx!(0.5)) => {
                InputPlan::tap(keys(mate.position - me), Button::Pass, glance)
            }
            _ => InputPlan::hold(ahead, glance),
        }
    } else if is_ours {
        InputPlan::hold(
            keys(shape::attacking(view, view.seat, ball.position) - me),
            glance,
        )
    } else {
        let chase = keys(ball.position + ball.velocity * fx!(0.25) - me);
        let tackles = view.state.carrier().is_some()
            && me.is_near(ball.position, fx!(2.5))
            && view.chance(fx!(0.4));
        if tackles {
            InputPlan::tap(chase, Button::Pass, glance)
        } else {
            InputPlan::hold(chase, glance)
        }
    }
}

/// The nearest of a keyboard's eight directions.
fn keys(way: Vec2) -> Input {
    let eighths = (0..Direction::COUNT).step_by(4).map(Direction::new);
    Input::default().with_direction(eighths.max_by_key(|key| key.vector().dot(way)))
}
