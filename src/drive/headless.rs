//! The driver with no window, GPU or sound.

use bevy::app::MainScheduleOrder;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::{TimePlugin, TimeUpdateStrategy};

use crate::net::TICK;

/// An app with only the driver in it. Each update is one tick, however long it really took, until
/// its [`TimeUpdateStrategy`] is changed.
pub fn headless_app() -> App {
    let mut app = App::new();
    app.add_plugins((
        TaskPoolPlugin::default(),
        TimePlugin,
        StatesPlugin,
        super::plugin,
    ))
    .insert_resource(TimeUpdateStrategy::ManualDuration(TICK));
    // `scope::switch` runs each transition at once, so no frame needs to look for one.
    let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
    order.labels.retain(|&it| it != StateTransition.intern());
    // Handing systems this small to other threads takes longer than running them.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app
}
