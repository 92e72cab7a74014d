//! Holding the game's clock still, and letting it on by one tick at a time.
//!
//! Nothing here plays a tick. The driver is given time, and plays what falls due as it always does.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeSystems;
use bevy_ggrs::RunGgrsSystems;

use super::{Backdrop, Lag, Machine, Shown, Solo, Viewer, Wire};
use crate::net::TICK;
use crate::replay::Note;
use crate::sim::Tick;

/// The time that a step is given on each frame, until its tick has been played. To let another
/// machine catch up, bevy_ggrs may hold back 1.1 ticks of time, and a whole tick more would play two.
const SLICE: Duration = Duration::from_nanos(TICK.as_nanos() as u64 * 7 / 8);

/// Insert this to stop play, and remove it to go on. It goes by itself where it is not
/// [possible](Freeze::is_possible).
#[derive(Resource, Default)]
pub struct Freeze {
    /// The ticks that have been asked for and not yet played.
    steps: u32,
    /// While the clock is let on, the tick that is to be left.
    leaving: Option<Tick>,
}

impl Freeze {
    /// Whether something is being played that nobody at another machine is in.
    pub fn is_possible(world: &World) -> bool {
        let is_alone = !world.contains_resource::<Wire>()
            || world.contains_resource::<Lag>()
            || world.contains_resource::<Solo>();
        let is_played = !world.contains_resource::<Viewer>()
            && !world.contains_resource::<Backdrop>()
            && !world.resource::<Machine>().is_leaving();
        let shown = world.get_resource::<Shown>();
        is_alone && is_played && shown.is_some_and(|shown| !shown.confirmed.is_over())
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

pub(super) fn plugin(app: &mut App) {
    let is_still = |freeze: Option<Res<Freeze>>| freeze.is_some_and(|it| it.leaving.is_none());
    let thaw = thaw.run_if(resource_exists::<Freeze>);
    let step = (let_on, note_assistance).run_if(resource_exists::<Freeze>);
    app.configure_sets(PreUpdate, RunGgrsSystems.run_if(not(is_still)))
        .add_systems(First, (thaw, set_speed).chain().before(TimeSystems))
        .add_systems(First, step.after(TimeSystems));
}

fn thaw(world: &mut World) {
    if !Freeze::is_possible(world) {
        world.remove_resource::<Freeze>();
    }
}

/// By its speed, for the menu pauses and unpauses the same clock.
fn set_speed(mut clock: ResMut<Time<Virtual>>, freeze: Option<Res<Freeze>>) {
    clock.set_relative_speed(if freeze.is_some() { 0.0 } else { 1.0 });
}

fn let_on(
    (mut freeze, shown): (ResMut<Freeze>, Res<Shown>),
    (mut clock, mut time): (ResMut<Time<Virtual>>, ResMut<Time>),
) {
    let tick = shown.state().tick;
    if freeze.leaving.take().is_some_and(|left| left != tick) {
        freeze.steps -= 1;
    }
    if freeze.is_stepping() && !clock.is_paused() {
        freeze.leaving = Some(tick);
        clock.advance_by(SLICE);
        *time = clock.as_generic();
    }
}

/// A match is tool-assisted once it is stepped. A run is as soon as it is frozen, for stopping and
/// starting it with the course in full view is slow motion too.
fn note_assistance(freeze: Res<Freeze>, mut machine: ResMut<Machine>, solo: Option<ResMut<Solo>>) {
    match (solo, machine.current_mut()) {
        (Some(mut solo), _) => solo.note_assistance(),
        (None, Some(game))
            if freeze.is_stepping() && !game.history().replay().is_tool_assisted() =>
        {
            game.note_in_play(Note::ToolAssisted);
        }
        _ => {}
    }
}
