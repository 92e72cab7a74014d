//! What sets the levels apart. None of it touches the physics.

use super::Style;
use crate::sim::{Fx, Level, Row, Setup, State, Team, Ticks, fx};

/// No bot sees an opponent's kick, slide or punch until this long after it began. It is 150 ms, about
/// the best that a person's eye and hand manage.
pub(super) const BLIND_FOR: Ticks = Ticks(9);

/// How quick a bot is, and what it knows how to do.
#[derive(Clone, Copy, Debug)]
pub(super) struct Difficulty<'a> {
    pub(super) style: &'a Style,
    /// The average time from one decision to the next.
    pub(super) reaction: Ticks,
    /// The share of its tackles that it still makes against a person. The lower levels leave a
    /// learner time on the ball.
    pub(super) bite_on_people: Fx,
    /// Whether it eases off against people, unless they are well ahead.
    pub(super) is_gentle: bool,
    /// The share of its decisions in which it does so.
    pub(super) slack: Fx,
    /// Whether it tries each of its moves on a copy of the match.
    pub(super) looks_ahead: bool,
    /// How many showy shots it rehearses in one decision.
    pub(super) shots_tried: u8,
    pub(super) sprints: bool,
    pub(super) passes: bool,
    pub(super) shoots: bool,
}

impl Difficulty<'_> {
    /// How a bot of `team` plays against whoever holds the other team's seats in `row`.
    ///
    /// A gentle one dawdles and shoots badly against people. It does so more the larger their share
    /// of the team, and less with each goal that they lead by.
    pub(super) fn against(self, state: &State, setup: &Setup, row: &Row, team: Team) -> Self {
        if !self.is_gentle {
            return self;
        }
        let people = setup
            .seats_of(team.other())
            .filter(|&seat| !row[seat].is_bot());
        let share = Fx::ratio(people.count() as i32, setup.options.size.into());
        if share == Fx::ZERO {
            return self;
        }
        let [ours, theirs] = [team, team.other()].map(|it| i32::from(state.score[it.index()]));
        let need = Fx::ONE + Fx::ratio(ours - theirs, 3).within(Fx::ONE);
        let slack = ((share + fx!(0.05)).min(fx!(0.72)) * need).min(fx!(0.95));
        Self { slack, ..self }
    }

    pub(super) fn of(level: Level, setup: &Setup) -> Self {
        let hard = Self {
            style: Style::of(level, setup.options.size),
            reaction: Ticks(10),
            bite_on_people: Fx::ONE,
            is_gentle: false,
            slack: Fx::ZERO,
            looks_ahead: false,
            shots_tried: 2,
            sprints: true,
            passes: true,
            shoots: true,
        };
        match level {
            Level::Easy => Self {
                reaction: Ticks(24),
                bite_on_people: fx!(0.4),
                is_gentle: true,
                shots_tried: 1,
                sprints: false,
                ..hard
            },
            Level::Normal => Self {
                reaction: Ticks(13),
                bite_on_people: fx!(0.5),
                shots_tried: 1,
                ..hard
            },
            Level::Hard => hard,
            Level::Expert => Self {
                reaction: Ticks(5),
                looks_ahead: true,
                shots_tried: 6,
                ..hard
            },
        }
    }
}
