//! With the ball: weigh every pass, dribble and shot, and take the best.

use crate::bot::judgement::judge::ramp;
use crate::bot::judgement::{judge, shoot};
use crate::bot::plan::{InputPlan, stick};
use crate::bot::view::View;
use crate::sim::{Action, Button, Direction, Fx, Input, Player, Seat, Ticks, Vec2, aim, fx};

/// Seconds before opponents move to cut out a pass.
pub(in crate::bot) const SURPRISE: Fx = fx!(0.25);

/// Something that the bot could do, and what it thinks that is worth.
#[derive(Clone, Copy)]
pub(in crate::bot) struct Choice {
    pub(in crate::bot) worth: Fx,
    pub(in crate::bot) plan: InputPlan,
}

pub(in crate::bot) fn best(choices: impl IntoIterator<Item = Choice>) -> Option<Choice> {
    choices.into_iter().max_by_key(|choice| choice.worth)
}

pub(in crate::bot) fn plan(view: &View) -> InputPlan {
    if view.me.action() != Action::Run {
        return InputPlan::hold(
            Input::default().with_direction(view.last.direction()),
            Ticks(3),
        );
    }
    if let Some(plan) = dragback(view) {
        return plan;
    }
    let choices = [
        dribble(view),
        pass(view, view.state.ball.position),
        through_the_air(view),
        off_the_wall(view),
        shoot::choice(view),
    ];
    best(choices.into_iter().flatten()).map_or(view.wait(), |choice| choice.plan)
}

pub(in crate::bot) fn kick_off(view: &View) -> InputPlan {
    if view.state.phase_elapsed() < view.tuning.kick_off_ready_ticks {
        return view.wait();
    }
    pass(view, view.state.ball.position)
        .map_or(view.hold(stick(view.team.forward())), |choice| choice.plan)
}

/// Answers a slide that is on its way.
fn dragback(view: &View) -> Option<InputPlan> {
    let is_coming = |player: &&Player| {
        matches!(player.action(), Action::SlideWindup | Action::Slide)
            && player.position.is_near(view.me.position, fx!(4))
    };
    let tackler = view.opponents().find(is_coming)?;
    let is_ready = view.setup.is_brawl() && !view.me.dragback_cooldown().is_running();
    (is_ready && view.chance(view.difficulty.flair)).then(|| {
        let aside = tackler.facing.left();
        let inward = if aside.dot(view.target_goal() - view.me.position) > Fx::ZERO {
            aside
        } else {
            -aside
        };
        InputPlan::tap(stick(inward), Button::Skill, view.tuning.dragback_ticks)
    })
}

fn dribble(view: &View) -> Option<Choice> {
    let (from, patience) = (view.me.position, judge::patience(view));
    let ways = (0..Direction::COUNT)
        .step_by(2)
        .map(|index| Direction::new(index).vector());
    let (worth, way) = ways
        .filter_map(|way| {
            let (soon, later) = (
                from + way * fx!(1.6) + view.me.velocity * fx!(0.12),
                from + way * fx!(3.5),
            );
            if view.pitch.inside(soon, fx!(0.6)) != soon {
                return None;
            }
            let safety = fx!(0.35).lerp(Fx::ONE, ramp(judge::room(view, soon), fx!(0.6), fx!(3)));
            // Favour the current direction a little, or the bot would flip between two equal
            // choices.
            let momentum = Fx::ONE + way.dot(view.me.facing) * fx!(0.04);
            let cautious = judge::gamble(view, safety, judge::worth(view, later), from);
            let bold = judge::threat(view, later) * fx!(0.5).lerp(fx!(0.7), safety);
            Some((bold.lerp(cautious, patience) * momentum, way))
        })
        .max_by_key(|&(worth, _)| worth)?;
    let is_clear = judge::room(view, from + way * fx!(3)) > fx!(3.5);
    Some(Choice {
        worth: view.blurred(worth),
        plan: view.hold(view.run(way, is_clear)),
    })
}

/// The team-mates who can be passed to, each with the input that aims at them.
fn receivers<'a>(view: &'a View) -> impl Iterator<Item = (Seat, &'a Player, Input)> {
    view.mates()
        .filter(|_| view.difficulty.passes)
        .filter_map(|(seat, mate)| {
            let input = stick(mate.position - view.me.position);
            let is_picked =
                aim::receiver(view.state, view.setup, view.seat, input.stick()?) == Some(seat);
            (is_picked && mate.can_take_ball()).then_some((seat, mate, input))
        })
}

/// A bonus for passing to `seat`. It is higher for a person, and much higher for one who calls.
/// Between bots it is a penalty, or they would pass on every touch.
fn favour(view: &View, seat: Seat) -> Fx {
    if view.is_calling(seat) {
        fx!(3)
    } else if view.is_human(seat) {
        fx!(1.15)
    } else {
        fx!(0.92)
    }
}

/// The best ground pass from `from`.
pub(super) fn pass(view: &View, from: Vec2) -> Option<Choice> {
    best(receivers(view).filter_map(|(seat, mate, input)| {
        let spot = aim::pass_spot(view.setup, from, mate);
        let chance = judge::lane(view, [from, spot], SURPRISE);
        let worth = judge::gamble(
            view,
            chance,
            judge::worth(view, spot) * favour(view, seat),
            from,
        );
        let plan = InputPlan::tap(
            input,
            Button::Pass,
            view.tuning.kick_windup_ticks + Ticks(2),
        );
        (!spot.is_near(from, fx!(3.5))).then(|| Choice {
            worth: view.blurred(worth),
            plan,
        })
    }))
}

fn through_the_air(view: &View) -> Option<Choice> {
    let (tuning, from) = (view.tuning, view.state.ball.position);
    // A lob takes a while to let go of, and starts low enough to be cut out.
    let time_to_lob = ramp(judge::room(view, from), fx!(1), fx!(3.5));
    best(receivers(view).filter_map(|(seat, mate, input)| {
        let spot = aim::lead(view.setup, mate, aim::lob_seconds(tuning));
        let chance = ramp(judge::room(view, spot), fx!(1), fx!(6)) * time_to_lob * fx!(0.78);
        let worth = judge::gamble(
            view,
            chance,
            judge::worth(view, spot) * favour(view, seat),
            spot,
        );
        let plan = InputPlan::hold(input.with(Button::Pass), tuning.lob_hold_ticks + Ticks(1))
            .then(input, tuning.kick_windup_ticks);
        (spot.is_near(from, fx!(23)) && !spot.is_near(from, fx!(9))).then(|| Choice {
            worth: view.blurred(worth),
            plan,
        })
    }))
}

/// A pass off the nearer side wall, round an opponent, for whoever is nearest to where it comes out.
fn off_the_wall(view: &View) -> Option<Choice> {
    let from = view.state.ball.position;
    let gap = view.pitch.half_width - from.y.abs();
    if !view.difficulty.passes || gap > fx!(7) || gap < Fx::ONE {
        return None;
    }
    let input = stick(view.team.view(Vec2::new(Fx::ONE, from.y.signum())));
    let way = input.stick()?;
    let bounce = from + way * (gap * fx!(1.41));
    let out = way
        .bounced(
            Vec2::new(Fx::ZERO, -from.y.signum()),
            view.tuning.wall_bounce,
        )
        .unit();
    let (_, mate) = view
        .mates()
        .min_by_key(|(_, mate)| (mate.position - bounce).cross(out).abs())?;
    let spot = mate.position.nearest_on(bounce, out, fx!(12));
    if !spot.is_near(mate.position, fx!(3))
        || aim::receiver(view.state, view.setup, view.seat, way).is_some()
    {
        return None;
    }
    let chance =
        judge::lane(view, [from, bounce], SURPRISE) * judge::lane(view, [bounce, spot], Fx::ZERO);
    let worth = view.blurred(judge::gamble(view, chance, judge::worth(view, spot), from));
    Some(Choice {
        worth,
        plan: InputPlan::tap(
            input,
            Button::Pass,
            view.tuning.kick_windup_ticks + Ticks(2),
        ),
    })
}
