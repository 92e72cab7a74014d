//! Where the local seats' inputs come from: people, or a pilot that stands in for them.

use bevy::prelude::*;
use bevy_ggrs::{LocalInputs, ReadInputs, RollbackFrameCount};

use super::rollback::SessionConfig;
use super::{Live, Machine, Presentation, RoomKind, SessionHealth};
use crate::net::MAX_LOCAL_PLAYERS;
use crate::pilot::{self, Decide};
use crate::sim::{Button, Input, Level, Seat, Setup, State, TICKS_PER_SECOND};

/// After this long with nothing held, a bot plays an online seat until the next press.
const IDLE_TICKS: u32 = 20 * TICKS_PER_SECOND;
/// A call for the ball lasts this long, and the next can come this long after it began.
const CALL_TICKS: u32 = TICKS_PER_SECOND;
const CALL_INTERVAL_TICKS: u32 = 3 * TICKS_PER_SECOND;

/// What each person at this machine is holding, in the lobby's order.
#[derive(Resource, Default)]
pub struct Pads([Pad; MAX_LOCAL_PLAYERS]);

#[derive(Default)]
struct Pad {
    held: Input,
    /// The presses since a tick last took an input. They are kept because a short tap can begin and
    /// end between two ticks.
    tapped: Input,
    idle_ticks: u32,
    /// The ticks until the next call is allowed.
    call_wait: u32,
    is_conceding: bool,
}

impl Pads {
    /// Says what the person with this index is holding now. [`Input::BOT`] hands their seat to a bot.
    pub fn hold(&mut self, person: usize, input: Input) {
        let pad = &mut self.0[person];
        let is_new = |&button: &Button| input.holds(button) && !pad.held.holds(button);
        let pressed = Button::ALL.into_iter().filter(is_new);
        pad.tapped = pressed.fold(pad.tapped, Input::with);
        if pad.held.direction().is_none() && input.direction().is_some() {
            pad.tapped = pad.tapped.with_direction(input.direction());
        }
        if input.is_calling() && !pad.held.is_calling() && pad.call_wait == 0 {
            pad.call_wait = CALL_INTERVAL_TICKS;
        }
        pad.held = input;
    }

    /// Whether the person with this index has asked to concede the match.
    pub fn is_conceding(&self, person: usize) -> bool {
        self.0[person].is_conceding
    }

    /// Asks to concede the match, or takes that back. It lasts until the next match.
    pub fn set_conceding(&mut self, person: usize, is_conceding: bool) {
        self.0[person].is_conceding = is_conceding;
    }

    pub(super) fn begin_match(&mut self) {
        self.0.iter_mut().for_each(|pad| pad.is_conceding = false);
    }

    /// Whether the first person holds nothing, and has tapped nothing since the last tick.
    pub(super) fn is_first_idle(&self) -> bool {
        [self.0[0].held, self.0[0].tapped] == [Input::default(); 2]
    }

    /// The first person's input for a tick with no network.
    pub(super) fn take_first(&mut self) -> Input {
        self.0[0].take(false)
    }
}

impl Pad {
    fn take(&mut self, may_idle: bool) -> Input {
        let tapped = std::mem::take(&mut self.tapped);
        let buttons = Button::ALL
            .into_iter()
            .filter(|&button| tapped.holds(button));
        let direction = self.held.direction().or(tapped.direction());
        let input = buttons
            .fold(self.held, Input::with)
            .with_direction(direction);
        let input = input.with_call(self.call_wait > CALL_INTERVAL_TICKS - CALL_TICKS);
        let input = input.with_concession(self.is_conceding);
        self.call_wait = self.call_wait.saturating_sub(1);
        let is_idle = may_idle && input == Input::default();
        self.idle_ticks = if is_idle { self.idle_ticks + 1 } else { 0 };
        if self.idle_ticks > IDLE_TICKS {
            Input::BOT
        } else {
            input
        }
    }
}

/// Plays the local seats in place of people, from the same predicted state that they would see.
#[derive(Resource)]
pub struct Pilot(pub Box<dyn Decide>);

impl Pilot {
    /// A pilot that asks `decide` for each seat's input, once a tick.
    pub fn new(decide: impl FnMut(Seat, &State, &Setup) -> Input + Send + Sync + 'static) -> Self {
        Self(Box::new(decide))
    }

    /// A bot with a person's reactions.
    pub fn autopilot(level: Level) -> Self {
        Self::new(pilot::autopilot(level))
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Pads>().add_systems(ReadInputs, read);
}

fn read(
    mut commands: Commands,
    (mut machine, frame): (ResMut<Machine>, Res<RollbackFrameCount>),
    (live, presentation): (Res<Live>, Res<Presentation>),
    (mut pads, mut pilot): (ResMut<Pads>, Option<ResMut<Pilot>>),
    (room, mut health): (Res<bevy::prelude::State<RoomKind>>, ResMut<SessionHealth>),
) {
    health.due += u32::from(!live.state.is_over());
    let may_idle = matches!(**room, RoomKind::Online | RoomKind::Lagged);
    let pressed = |seat| {
        let person = presentation.local.iter().position(|&local| local == seat);
        match (&mut pilot, person) {
            (Some(pilot), _) => pilot.0(seat, &live.state, &presentation.setup),
            (None, Some(person)) => pads.0[person].take(may_idle),
            (None, None) => Input::BOT,
        }
    };
    let inputs = machine
        .current_mut()
        .map(|game| game.press(frame.0 as usize, pressed));
    commands.insert_resource(LocalInputs::<SessionConfig>(
        inputs.into_iter().flatten().collect(),
    ));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Direction;

    #[test]
    fn a_tap_between_two_ticks_counts_for_one() {
        let tap = Input::default()
            .with(Button::Pass)
            .with_direction(Some(Direction::new(8)));
        let mut pads = Pads::default();
        pads.hold(1, tap);
        pads.hold(1, Input::default());
        assert_eq!(pads.0[1].take(false), tap);
        assert_eq!(pads.0[1].take(false), Input::default());
    }

    #[test]
    fn mashing_the_call_calls_for_one_second_in_three() {
        let mut pads = Pads::default();
        let calling = (0..2 * CALL_INTERVAL_TICKS).filter(|tick| {
            pads.hold(0, Input::default().with_call(tick % 2 == 0));
            pads.0[0].take(false).is_calling()
        });
        assert_eq!(calling.count() as u32, 2 * CALL_TICKS);
    }

    #[test]
    fn online_a_bot_plays_after_twenty_idle_seconds_until_the_next_press() {
        let mut pads = Pads::default();
        assert!((0..IDLE_TICKS).all(|_| !pads.0[0].take(true).is_bot()));
        assert_eq!(pads.0[0].take(true), Input::BOT);
        pads.hold(0, Input::default().with(Button::Sprint));
        assert!(pads.0[0].take(true).holds(Button::Sprint));
        assert!((0..2 * IDLE_TICKS).all(|_| !pads.0[1].take(false).is_bot()));
    }
}
