//! The test for bevy_ggrs, which names the entity, the component and the field.
//!
//! ```
//! # use bevy::prelude::*;
//! # use bevy_ggrs::GgrsConfig;
//! # #[derive(Component, Reflect, Clone)] struct Velocity(Vec3);
//! # #[derive(Resource, Reflect, Clone)] struct Score(u32);
//! use ggrs_synctest::bevy::SyncTestPlugin;
//!
//! App::new().add_plugins(
//!     SyncTestPlugin::<GgrsConfig<u8>>::default()
//!         .component::<Transform>()
//!         .component::<Velocity>()
//!         .resource::<Score>(),
//! );
//! ```

mod sample;

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, PlayerInputs, RollbackFrameCount, RunGgrsSystems, Session,
};
use ggrs::Config;

use crate::{Failure, Point, Probe, Run};
use sample::{Column, Watched, WorldSample};

/// Checks each frame of a `Session::SyncTest`, and does nothing in any other session.
///
/// At the first difference it saves the inputs, prints the failure, inserts it as [`Failed`], and
/// has the app exit with an error.
pub struct SyncTestPlugin<C: Config> {
    watched: Vec<Watched>,
    folder: Option<PathBuf>,
    script: Option<Run<C::Input>>,
    is_quiet: bool,
}

/// The test's failure, once there is one.
#[derive(Resource)]
pub struct Failed<C: Config>(pub Failure<C::Input>);

impl<C: Config> Default for SyncTestPlugin<C> {
    fn default() -> Self {
        Self {
            watched: Vec::new(),
            folder: Some(".".into()),
            script: None,
            is_quiet: false,
        }
    }
}

impl<C: Config> SyncTestPlugin<C> {
    /// Watches this component, on each entity that has `Rollback`.
    #[must_use]
    pub fn component<T: Component + Reflect + TypePath + Clone>(mut self) -> Self {
        self.watched.push(Watched::component::<T>());
        self
    }

    /// Watches this resource.
    #[must_use]
    pub fn resource<T: Resource + Reflect + TypePath + Clone>(mut self) -> Self {
        self.watched.push(Watched::resource::<T>());
        self
    }

    /// Saves a failure's inputs in another folder than the current one, or nowhere.
    #[must_use]
    pub fn saving_in(self, folder: Option<PathBuf>) -> Self {
        Self { folder, ..self }
    }

    /// Plays the inputs of `run` in place of the players', and after its end blank ones. Let the
    /// app run on for the check distance, so that the last frame is played again too.
    #[must_use]
    pub fn replaying(self, run: Run<C::Input>) -> Self {
        Self {
            script: Some(run),
            ..self
        }
    }

    /// Only inserts [`Failed`], as a test or [`Failure::shrink`] wants.
    #[must_use]
    pub fn quietly(self) -> Self {
        Self {
            is_quiet: true,
            folder: None,
            ..self
        }
    }
}

#[derive(Resource)]
struct Test<C: Config> {
    plugin: SyncTestPlugin<C>,
    /// Made again for each session.
    probe: Probe<Vec<Column>, Point>,
    run: Run<C::Input>,
}

impl<C: Config> Plugin for SyncTestPlugin<C> {
    fn build(&self, app: &mut App) {
        let is_testing = || {
            |session: Option<Res<Session<C>>>, failed: Option<Res<Failed<C>>>| {
                matches!(session.as_deref(), Some(Session::SyncTest(_))) && failed.is_none()
            }
        };
        let plugin = Self {
            watched: self.watched.clone(),
            folder: self.folder.clone(),
            script: self.script.clone(),
            is_quiet: self.is_quiet,
        };
        let (probe, run) = (
            Probe::new(0),
            Run {
                check_distance: 0,
                frames: Vec::new(),
            },
        );
        let in_frame = (
            begin::<C>.in_set(AdvanceWorldSystems::First),
            look::<C>.after(AdvanceWorldSystems::Last),
        );
        let around = (
            wake::<C>.before(RunGgrsSystems),
            rest::<C>.after(RunGgrsSystems),
        );
        app.insert_resource(Test { plugin, probe, run })
            .add_systems(AdvanceWorld, in_frame.distributive_run_if(is_testing()))
            .add_systems(PreUpdate, around.distributive_run_if(is_testing()));
    }
}

fn begin<C: Config>(
    mut test: ResMut<Test<C>>,
    count: Res<RollbackFrameCount>,
    mut inputs: ResMut<PlayerInputs<C>>,
) {
    let (test, frame) = (&mut *test, count.0 - 1);
    if let Some(script) = &test.plugin.script {
        let scripted = script.frames.get(frame as usize);
        for (player, (input, _)) in inputs.iter_mut().enumerate() {
            *input = scripted
                .and_then(|it| it.get(player))
                .copied()
                .unwrap_or_default();
        }
    }
    if test.probe.begin(frame) {
        test.run.frames.push(inputs.iter().map(|it| it.0).collect());
    }
}

fn with_sample<C: Config>(
    world: &mut World,
    visit: impl FnOnce(&mut Probe<Vec<Column>, Point>, &WorldSample),
) {
    world.resource_scope(|world, mut test: Mut<Test<C>>| {
        let Test { plugin, probe, run } = &mut *test;
        visit(
            probe,
            &WorldSample {
                world,
                watched: &plugin.watched,
            },
        );
        if let Some(mismatch) = probe.mismatch() {
            let failure = Failure::new(mismatch, run, plugin.folder.as_ref());
            if !plugin.is_quiet {
                bevy::log::error!("{failure}");
                world.write_message(AppExit::error());
            }
            world.insert_resource(Failed::<C>(failure));
        }
    });
}

fn look<C: Config>(world: &mut World) {
    with_sample::<C>(world, |probe, sample| probe.look(Point::Played, sample));
}

fn wake<C: Config>(world: &mut World) {
    if let Session::SyncTest(session) = world.resource::<Session<C>>()
        && session.current_frame() == 0
    {
        let check_distance = session.check_distance();
        let mut test = world.resource_mut::<Test<C>>();
        (test.probe, test.run) = (
            Probe::new(check_distance),
            Run {
                check_distance,
                frames: Vec::new(),
            },
        );
    }
    with_sample::<C>(world, |probe, sample| probe.wake(Point::Resting, sample));
}

fn rest<C: Config>(world: &mut World) {
    with_sample::<C>(world, |probe, sample| probe.rest(sample));
}
