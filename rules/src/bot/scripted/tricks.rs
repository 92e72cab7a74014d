//! Cheap tricks, scripted so that the balance can show that none of them pays.
//!
//! Each is played by hard bots, who play properly whenever the trick does not apply. That is a
//! sterner test than a script that knows nothing else.

use crate::bot::judgement::judge;
use crate::bot::plan::{InputPlan, stick};
use crate::bot::view::View;
use crate::sim::{Action, Button, Fx, Phase, Ticks, Vec2, fx};

/// A way to win without playing football.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trick {
    /// Shoot at full charge from every kick-off, and from anywhere round the centre spot.
    KickOffShot,
    /// Take only this one shot, whenever it is in range.
    FixedShot {
        /// How far from the goal, in metres.
        metres: u8,
        /// How long Shoot is held.
        charge: Ticks,
        /// What the stick does afterward.
        touch: AfterTouch,
    },
    /// When ahead, take the ball to a corner and shield it.
    HideInCorner,
    /// Dragback whenever an opponent is near and the rules allow.
    ChainDragbacks,
    /// Keep one player on top of the opponents' keeper.
    StandOnKeeper,
    /// Keep one player where knocked-out opponents return, punching whoever is there.
    CampRespawn,
}

/// What a [`Trick::FixedShot`] does with the stick once the ball has gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AfterTouch {
    /// Nothing: a straight shot at the far corner.
    Straight,
    /// Aims at the middle and curls it toward the far corner.
    Curl,
    /// Aims at the middle and lifts it.
    Lift,
}

impl Trick {
    /// The shot that `fixed-shot` means on the command line: a half charge at the far corner from
    /// 12 m.
    pub const FIXED_SHOT: Self = Self::FixedShot {
        metres: 12,
        charge: Ticks(30),
        touch: AfterTouch::Straight,
    };

    /// The trick's plan, if it applies now.
    pub(in crate::bot) fn plan(self, view: &View) -> Option<InputPlan> {
        let is_free = view.me.action() == Action::Run
            && matches!(view.state.phase(), Phase::KickOff | Phase::Play);
        let carries = is_free && view.has_ball();
        let lurks = is_free && !view.has_ball() && view.setup.place(view.seat) == 0;
        match self {
            Self::KickOffShot if carries => kick_off_shot(view),
            Self::FixedShot {
                metres,
                charge,
                touch,
            } if is_free => fixed_shot(view, metres, charge, touch),
            Self::HideInCorner if carries && view.state.leader() == Some(view.team) => {
                Some(hide(view))
            }
            Self::ChainDragbacks if carries => dragback(view),
            Self::StandOnKeeper if lurks => Some(stand_on_keeper(view)),
            Self::CampRespawn if lurks => Some(camp(view)),
            _ => None,
        }
    }
}

fn kick_off_shot(view: &View) -> Option<InputPlan> {
    let (tuning, side) = (
        view.tuning,
        if view.chance(fx!(0.5)) {
            Fx::ONE
        } else {
            -Fx::ONE
        },
    );
    if view.state.phase() == Phase::KickOff
        && view.state.phase_elapsed() < tuning.kick_off_ready_ticks
    {
        return Some(view.wait());
    }
    let (ahead, corner) = (
        stick(view.team.forward()),
        stick(view.team.view(Vec2::new(Fx::ONE, side))),
    );
    let plan = InputPlan::hold(ahead.with(Button::Shoot), Ticks(tuning.charge_ticks.0 - 2))
        .then(corner, Ticks(10));
    view.me.position.shorter_than(fx!(2)).then_some(plan)
}

fn fixed_shot(view: &View, metres: u8, charge: Ticks, touch: AfterTouch) -> Option<InputPlan> {
    let (me, goal) = (view.me.position, view.target_goal());
    if !view.has_ball() || !me.is_near(goal, Fx::from_int(i16::from(metres))) {
        return None;
    }
    let far_side = if me.y > Fx::ZERO { -Fx::ONE } else { Fx::ONE };
    let ahead = stick(view.team.forward());
    let corner = stick(view.team.view(Vec2::new(Fx::ONE, far_side)));
    let (aim, after) = match touch {
        AfterTouch::Straight => (corner, corner),
        AfterTouch::Curl => (ahead, stick(Vec2::new(Fx::ZERO, far_side))),
        AfterTouch::Lift => (ahead, stick(me - goal)),
    };
    let follow = view.tuning.kick_windup_ticks + view.tuning.after_touch_ticks;
    Some(
        InputPlan::hold(aim.with(Button::Shoot), charge)
            .then(aim, Ticks(1))
            .then(after, follow),
    )
}

fn hide(view: &View) -> InputPlan {
    let me = view.me.position;
    let sign = |value: Fx| if value < Fx::ZERO { -1 } else { 1 };
    let corner = Vec2::new(
        view.pitch.half_length * sign(me.x),
        view.pitch.half_width * sign(me.y),
    );
    view.hold(view.run(corner - me, !corner.is_near(me, fx!(3))))
}

fn dragback(view: &View) -> Option<InputPlan> {
    let is_on =
        !view.me.dragback_cooldown().is_running() && judge::room(view, view.me.position) < fx!(5);
    is_on.then(|| {
        InputPlan::tap(
            stick(view.target_goal() - view.me.position),
            Button::Skill,
            view.tuning.dragback_ticks,
        )
    })
}

fn stand_on_keeper(view: &View) -> InputPlan {
    let keeper = view.state.keeper(view.team.other()).position;
    view.hold(view.run(keeper - view.me.position, false))
}

fn camp(view: &View) -> InputPlan {
    let me = view.me.position;
    if let Some(victim) = view
        .opponents()
        .find(|player| player.position.is_near(me, view.tuning.strike_reach_m))
    {
        return InputPlan::tap(
            stick(victim.position - me),
            Button::Shoot,
            view.tuning.strike_windup_ticks,
        );
    }
    let weakest = view
        .setup
        .seats_of(view.team.other())
        .min_by_key(|&seat| view.state.player(seat).health());
    view.go_to(
        weakest.map_or(me, |seat| view.setup.respawn_spot(seat)),
        false,
    )
}
