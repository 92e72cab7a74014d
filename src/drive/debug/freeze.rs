//! Stopping the game's clock, and advancing it by one tick at a time.
//!
//! Nothing here plays a tick. The driver is given time, and plays what falls due as it always does.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeSystems;
use bevy_ggrs::RunGgrsSystems;

use crate::drive::{AppMode, Machine, Presentation, RoomKind, Solo};
use crate::net::TICK;
use crate::replay::Note;
use crate::sim::Tick;

/// How far the clock advances on each frame of a step. It is less than a tick because the match
/// clock may be running a little fast, and a whole tick could then play two.
const SLICE: Duration = Duration::from_nanos(TICK.as_nanos() as u64 * 7 / 8);

/// Insert this to stop play, and remove it to go on. It goes by itself where it is not
/// [possible](Freeze::is_possible).
#[derive(Resource, Default)]
pub struct Freeze {
    /// The ticks that have been asked for and not yet played.
    steps: u32,
    /// While a step is under way, the tick that it started from.
    leaving: Option<Tick>,
}

impl Freeze {
    /// Whether something is being played, and no other real machine would be held up.
    pub fn is_possible(world: &World) -> bool {
        let is_alone = match AppMode::of(world) {
            AppMode::Match => {
                RoomKind::of(world) != RoomKind::Online && !world.resource::<Machine>().is_leaving()
            }
            mode => mode.is_practice(),
        };
        let presentation = world.get_resource::<Presentation>();
        is_alone && presentation.is_some_and(|it| !it.confirmed.is_over())
    }

    /// Plays one more tick.
    pub fn step(&mut self) {
        self.steps += 1;
    }

    /// Whether a tick that was asked for is still to come.
    pub fn is_stepping(&self) -> bool {
        self.steps > 0
    }
}

pub(in crate::drive) fn plugin(app: &mut App) {
    let is_still = |freeze: Option<Res<Freeze>>| freeze.is_some_and(|it| it.leaving.is_none());
    let thaw = thaw.run_if(resource_exists::<Freeze>);
    let step = (advance_clock, note_assistance).run_if(resource_exists::<Freeze>);
    app.configure_sets(PreUpdate, RunGgrsSystems.run_if(not(is_still)))
        .add_systems(First, (thaw, set_speed).chain().before(TimeSystems))
        .add_systems(First, step.after(TimeSystems));
}

fn thaw(world: &mut World) {
    if !Freeze::is_possible(world) {
        world.remove_resource::<Freeze>();
    }
}

/// The clock is stopped by setting its speed to zero, because the menu uses the clock's own pause.
fn set_speed(mut clock: ResMut<Time<Virtual>>, freeze: Option<Res<Freeze>>) {
    clock.set_relative_speed(if freeze.is_some() { 0.0 } else { 1.0 });
}

fn advance_clock(
    (mut freeze, presentation): (ResMut<Freeze>, Res<Presentation>),
    (mut clock, mut time): (ResMut<Time<Virtual>>, ResMut<Time>),
) {
    let tick = presentation.state().tick;
    if freeze.leaving.take().is_some_and(|left| left != tick) {
        freeze.steps -= 1;
    }
    if freeze.is_stepping() && !clock.is_paused() {
        freeze.leaving = Some(tick);
        clock.advance_by(SLICE);
        *time = clock.as_generic();
    }
}

/// A match is tool-assisted once it is stepped. A run is tool-assisted as soon as it is frozen,
/// because stopping and starting it with the course in view amounts to slow motion.
fn note_assistance(world: &mut World) {
    if AppMode::of(world).is_practice() {
        world.resource_mut::<Solo>().note_assistance();
    } else if world.resource::<Freeze>().is_stepping()
        && let Some(game) = world.resource_mut::<Machine>().current_mut()
        && !game.history().replay().is_tool_assisted()
    {
        game.note_in_play(Note::ToolAssisted);
    }
}
