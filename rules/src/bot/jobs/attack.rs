//! With the ball: weigh every pass, dribble and shot, and take the best.

use crate::bot::judgement::judge::ramp;
use crate::bot::judgement::rehearsal::{Outcome, Rehearsal};
use crate::bot::judgement::{judge, route, shoot};
use crate::bot::plan::{InputPlan, stick};
use crate::bot::view::{View, position_in};
use crate::sim::{Action, Button, Direction, Fx, Input, Player, Seat, Ticks, Vec2, aim, fx};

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
    let passes = [
        pass(view, view.state.ball.position),
        through_the_air(view),
        off_the_wall(view),
    ];
    let choices = [
        dribble(view),
        to_the_keeper(view),
        feint(view),
        best(passes.into_iter().flatten())
            .map(|it| rehearsed(view, it, view.style.pass_trust, Ticks(90))),
        shoot::choice(view),
        shoot::clearance(view),
    ];
    best(choices.into_iter().flatten()).map_or(view.wait(), |choice| choice.plan)
}

/// `choice`, with its worth moved by the share `trust` toward how it goes in rehearsal.
fn rehearsed(view: &View, choice: Choice, trust: Fx, longest: Ticks) -> Choice {
    if !view.difficulty.looks_ahead {
        return choice;
    }
    let found = Rehearsal::of(view, choice.plan, longest).worth(view);
    Choice {
        worth: choice.worth.lerp(found, trust),
        ..choice
    }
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
            && view.has_seen(player)
            && player.position.is_near(view.me.position, fx!(4))
    };
    let tackler = view.opponents().find(is_coming)?;
    (view.can_drag_back() && view.chance(view.style.flair)).then(|| drag_past(view, tackler))
}

/// A dragback across `opponent`, to the side that is nearer the goal.
fn drag_past(view: &View, opponent: &Player) -> InputPlan {
    let aside = opponent.facing.left();
    let is_inward = aside.dot(view.target_goal() - view.me.position) > Fx::ZERO;
    let way = if is_inward { aside } else { -aside };
    InputPlan::tap(stick(way), Button::Skill, view.tuning.dragback_ticks)
}

fn dribble(view: &View) -> Option<Choice> {
    let (from, patience) = (view.me.position, judge::patience(view));
    let keeper = view.state.keeper(view.team).position;
    let ways = (0..Direction::COUNT)
        .step_by(2)
        .map(|index| Direction::new(index).vector());
    let judged = ways.filter_map(|way| {
        let (soon, later) = (
            from + way * fx!(1.6) + view.me.velocity * fx!(0.12),
            from + way * view.style.dribble_ahead_m,
        );
        if view.pitch.inside(soon, fx!(0.6)) != soon
            || soon.is_near(keeper, fx!(1.5))
            || route::wall_between(view, [from, later], Some(view.team.other())).is_some()
        {
            return None;
        }
        let room = ramp(judge::room(view, soon), fx!(0.6), view.style.dribble_room_m);
        let safety = view.style.dribble_odds.lerp(Fx::ONE, room);
        // Favour the current direction a little, or the bot would flip between two equal
        // choices.
        let momentum = Fx::ONE + way.dot(view.me.facing) * fx!(0.04);
        let cautious = judge::gamble(view, safety, judge::worth(view, later), from);
        let bold = judge::threat(view, later) * fx!(0.5).lerp(fx!(0.7), safety);
        Some((bold.lerp(cautious, patience) * momentum, way))
    });
    // The best to each side of the goal, so that a rehearsal has two that differ to choose from.
    let mut sides = [None::<(Fx, Vec2)>; 2];
    for (worth, way) in judged {
        let side = &mut sides[usize::from(way.cross(view.target_goal() - from) > Fx::ZERO)];
        if side.is_none_or(|(best, _)| worth > best) {
            *side = Some((worth, way));
        }
    }
    best(sides.into_iter().flatten().map(|(worth, way)| {
        let is_clear = judge::room(view, from + way * fx!(3)) > view.style.sprint_room_m;
        let choice = Choice {
            worth: view.blurred(worth),
            plan: view.hold(view.run(way, is_clear)),
        };
        rehearsed(view, choice, view.style.dribble_trust, Ticks(28))
    }))
}

/// A dragback before the slide has begun, since one from close by is too quick to answer.
fn feint(view: &View) -> Option<Choice> {
    let me = view.me.position;
    let is_on = view.difficulty.looks_ahead && view.can_drag_back();
    let is_close = |it: &&Player| {
        it.can_take_ball() && position_in(it, fx!(0.1)).is_near(me, view.style.feint_m)
    };
    let plan = drag_past(view, view.opponents().filter(|_| is_on).find(is_close)?);
    let worth = Rehearsal::of(view, plan, Ticks(30)).worth(view) * view.style.feint_worth;
    Some(Choice { worth, plan })
}

/// A way out of trouble near the bot's own goal, while the keeper may still catch it.
fn to_the_keeper(view: &View) -> Option<Choice> {
    let (from, keeper) = (
        view.state.ball.position,
        view.state.keeper(view.team).position,
    );
    let is_on = view.state.may_pass_back(view.team)
        && view.difficulty.passes
        && view.style.keeper_worth > Fx::ZERO
        && from.is_near(keeper, fx!(14))
        && judge::room(view, from) < fx!(3);
    let plan = InputPlan::tap(
        stick(keeper - from),
        Button::Pass,
        view.tuning.kick_windup_ticks + Ticks(2),
    );
    (is_on && Rehearsal::of(view, plan, Ticks(70)).outcome == Outcome::Won).then(|| Choice {
        worth: view.blurred(view.style.keeper_worth),
        plan,
    })
}

/// The team-mates who can be passed to, each with the input that aims at them.
fn receivers<'a>(view: &'a View) -> impl Iterator<Item = (Seat, &'a Player, Input)> {
    view.mates()
        .filter(|&(seat, _)| view.difficulty.passes && !view.state.is_booked(seat))
        .filter_map(|(seat, mate)| {
            let input = stick(mate.position - view.me.position);
            let is_picked =
                aim::receiver(view.state, view.setup, view.seat, input.stick()?) == Some(seat);
            (is_picked && mate.can_take_ball()).then_some((seat, mate, input))
        })
}

/// A bonus for passing to `seat`. It is higher for a person, and much higher for one who calls.
fn favour(view: &View, seat: Seat) -> Fx {
    if view.is_calling(seat) {
        fx!(3)
    } else if view.is_human(seat) {
        fx!(1.15)
    } else {
        view.style.pass_worth
    }
}

/// The best ground pass from `from`.
pub(super) fn pass(view: &View, from: Vec2) -> Option<Choice> {
    best(receivers(view).filter_map(|(seat, mate, input)| {
        let spot = aim::pass_spot(view.setup, from, mate);
        let chance = judge::lane(view, [from, spot], view.style.surprise_seconds);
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
        let chance =
            ramp(judge::room(view, spot), fx!(1), fx!(6)) * time_to_lob * view.style.lob_odds;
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
    let chance = judge::lane(view, [from, bounce], view.style.surprise_seconds)
        * judge::lane(view, [bounce, spot], Fx::ZERO);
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
