//! A new player's first match teaches four moves, one at a time. Each is passed by making it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::pill_width;
use crate::drive::{Announcement, Pilot, Presentation, RoomKind};
use crate::replay::metres;
use crate::sim::{Event, Phase, Seat};
use crate::ui::Settings;
use crate::ui::devices::Devices;
use crate::ui::hints::{can_call, key_for};
use crate::ui::settings::Control;
use crate::ui::space::Space;
use crate::ui::theme::{ACCENT, DARK, DIM, GOOD, RAISED, TEXT};
use crate::ui::tree::El;

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Move,
    Pass,
    Shoot,
    Tackle,
}

const STEPS: [Step; 4] = [Step::Move, Step::Pass, Step::Shoot, Step::Tackle];
/// What [`Settings::lesson`] is once they have all been passed or skipped.
pub const FINISHED: u8 = STEPS.len() as u8;
/// How far a player must run to have learned to move.
const RUN_M: f32 = 10.0;

/// Whether the match in `room` has a lesson to give.
pub fn is_due(settings: &Settings, room: RoomKind, presentation: &Presentation) -> bool {
    settings.lesson < FINISHED && room == RoomKind::Local && presentation.local.len() == 1
}

/// Puts the lesson's `card` where it hides no player: under the scoreboard at a desk, and on a phone
/// between the thumbs or above them.
pub(super) fn place(card: El, space: Space) -> El {
    match space.is_for_fingers {
        true => card.with(|node| {
            node.margin.top = Val::Auto;
            node.margin.bottom = px(if space.is_narrow() { 200 } else { 28 });
        }),
        false => card,
    }
}

#[derive(SystemParam)]
pub(super) struct Coach<'w, 's> {
    settings: ResMut<'w, Settings>,
    devices: Res<'w, Devices>,
    room: Res<'w, State<RoomKind>>,
    pilot: Option<Res<'w, Pilot>>,
    time: Res<'w, Time>,
    news: MessageWriter<'w, Announcement>,
    metres_run: Local<'s, f32>,
}

impl Coach<'_, '_> {
    /// Moves on if the player has just done as they were asked, and says what to do now.
    pub fn teach(&mut self, presentation: &Presentation, space: Space) -> Option<El> {
        let is_live = matches!(presentation.phase(), Phase::KickOff | Phase::Play);
        if !is_live || self.pilot.is_some() || !is_due(&self.settings, **self.room, presentation) {
            return None;
        }
        let (seat, step) = (
            presentation.local[0],
            STEPS[usize::from(self.settings.lesson)],
        );
        if self.is_passed(step, presentation, seat) {
            self.settings.lesson += 1;
            if self.settings.lesson == FINISHED {
                self.news.write(Announcement(
                    "That is all you need. How to play has the rest".into(),
                ));
            }
        }
        let (title, control, advice) = advice(step, presentation, seat);
        let key = key_for(
            &self.devices,
            &self.settings.controls,
            self.devices.of(0)?,
            control,
        );
        let pip = |number| {
            let colour = if number < self.settings.lesson {
                GOOD
            } else {
                RAISED
            };
            El::default()
                .width(14.0)
                .height(8.0)
                .round(4.0)
                .ground(colour)
        };
        let head = El::row().gap(10.0).children([
            El::heading(title, space.pick(24.0, 17.0), ACCENT),
            El::text(key, space.pick(16.0, 13.0), DARK)
                .pad(7.0, 1.0)
                .round(5.0)
                .ground(TEXT),
            El::row().gap(3.0).children((0..FINISHED).map(pip)),
        ]);
        let width = pill_width(space) - 24.0;
        let card = El::centred()
            .gap(2.0)
            .pad(14.0, 6.0)
            .round(10.0)
            .rigid()
            .ground(DARK);
        let skip =
            (step == Step::Move).then(|| El::text("The menu can skip this lesson", 12.0, DIM));
        Some(
            card.children([
                head,
                El::fitted(advice, space.pick(16.0, 13.0), TEXT, width),
            ])
            .children(skip),
        )
    }

    fn is_passed(&mut self, step: Step, presentation: &Presentation, seat: Seat) -> bool {
        let state = presentation.state();
        // A bot takes over from a player who does nothing, and its moves are not theirs.
        if presentation
            .played(state.tick)
            .is_none_or(|it| it.row[seat].is_bot())
        {
            return false;
        }
        *self.metres_run += metres(state.player(seat).velocity.length()) * self.time.delta_secs();
        let mut own = presentation
            .events
            .iter()
            .filter(|it| it.actor() == Some(seat.into()));
        match step {
            Step::Move => *self.metres_run > RUN_M,
            Step::Pass => own.any(|it| matches!(it, Event::Pass { .. })),
            Step::Shoot => own.any(|it| matches!(it, Event::Shot { .. })),
            Step::Tackle => own.any(|it| matches!(it, Event::Tackle { .. })),
        }
    }
}

/// The step's name, the control to use now, and what to do with it.
fn advice(
    step: Step,
    presentation: &Presentation,
    seat: Seat,
) -> (&'static str, Option<Control>, &'static str) {
    let (state, setup) = (presentation.state(), &presentation.setup);
    let is_theirs = state
        .carrier()
        .is_some_and(|it| setup.team_of(it) != setup.team(seat));
    let (control, advice) = match step {
        Step::Move => (None, "You have the white arrow. Run about."),
        Step::Tackle if is_theirs => (
            Some(Control::Pass),
            "Get close to the ball, and slide at it.",
        ),
        Step::Tackle => (None, "Play on, until the other side has the ball."),
        Step::Pass if state.is_carrier(seat) => {
            (Some(Control::Pass), "Point at a team-mate, and tap.")
        }
        Step::Shoot if state.is_carrier(seat) => (
            Some(Control::Shoot),
            "Near the goal, hold, point at a corner, and let go.",
        ),
        _ if can_call(presentation, seat) => {
            (Some(Control::Call), "First get the ball. Call for it.")
        }
        _ => (None, "First get the ball. Run onto it."),
    };
    let title = match step {
        Step::Move => "Move",
        Step::Pass => "Pass",
        Step::Shoot => "Shoot",
        Step::Tackle => "Tackle",
    };
    (title, control, advice)
}
