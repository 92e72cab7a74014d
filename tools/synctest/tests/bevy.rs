//! The plugin, on a game with two boxes.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LocalInputs, RollbackFrameCount};
use ggrs_synctest::bevy::{Failed, SyncTestPlugin};
use ggrs_synctest::{Failure, Point, Run};

type Config = GgrsConfig<u8>;

#[derive(Component, Reflect, Clone, Copy, Default)]
#[require(Rollback)]
struct Velocity(Vec2);

#[derive(Resource, Reflect, Clone, Copy, Default)]
struct Score {
    points: u32,
}

/// Plays 300 frames, or a run, with whatever `plant` adds. The player presses 1 on frame 200.
fn play(run: Option<&Run<u8>>, plant: fn(&mut App)) -> Option<Failure<u8>> {
    let builder = SessionBuilder::<Config>::new().with_num_players(1).unwrap();
    let session = builder
        .with_check_distance(4)
        .start_synctest_session()
        .unwrap();
    let plugin = SyncTestPlugin::<Config>::default()
        .component::<Velocity>()
        .resource::<Score>()
        .quietly();
    let read = |mut commands: Commands, frame: Res<RollbackFrameCount>| {
        commands.insert_resource(LocalInputs::<Config>(
            [(0, u8::from(frame.0 == 200))].into(),
        ));
    };
    let spawn_and_fall =
        |mut commands: Commands, frame: Res<RollbackFrameCount>, boxes: Query<&mut Velocity>| {
            boxes.into_iter().for_each(|mut it| it.0.y -= 1.0);
            if frame.0 == 2 {
                commands.spawn((Name::new("crate"), Velocity::default()));
            }
        };
    let mut app = App::new();
    app.add_plugins((TimePlugin, GgrsPlugin::<Config>::default()))
        .add_plugins(
            run.into_iter()
                .cloned()
                .fold(plugin, SyncTestPlugin::replaying),
        )
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_micros(
            16_667,
        )))
        .insert_resource(Session::SyncTest(session))
        .init_resource::<Score>()
        .rollback_component_with_copy::<Velocity>()
        .rollback_component_with_clone::<Name>()
        .rollback_resource_with_copy::<Score>()
        .add_systems(ReadInputs, read)
        .add_systems(GgrsSchedule, spawn_and_fall.in_set(Fall));
    app.world_mut().spawn(Velocity::default());
    plant(&mut app);
    (0..=run.map_or(300, |run| run.frames.len() + run.check_distance)).for_each(|_| app.update());
    app.world_mut()
        .remove_resource::<Failed<Config>>()
        .map(|it| it.0)
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Fall;

fn plant_gust(app: &mut App) {
    let gust = |inputs: Res<PlayerInputs<Config>>,
                boxes: Query<&mut Velocity, With<Name>>,
                mut gust: Local<f32>| {
        *gust += f32::from(inputs[0].0);
        boxes.into_iter().for_each(|mut it| it.0.x = *gust);
    };
    app.add_systems(GgrsSchedule, gust.after(Fall));
}

#[test]
fn a_sound_game_passes() {
    assert!(play(None, |_| ()).is_none());
}

#[test]
fn unsaved_state_is_named_by_entity_component_and_field_and_shrinks() {
    let failure = play(None, plant_gust).unwrap();
    assert_eq!(
        failure.mismatch.fields[0].field,
        "entity 1 (crate).Velocity.0.x"
    );
    assert_eq!(failure.mismatch.fields[0].values, ["0.0", "1.0"]);
    let short = failure.shrink(|run| play(Some(run), plant_gust)).unwrap();
    assert!(
        failure.run.frames.len() > 200 && short.frames.len() < 10,
        "{short:?}"
    );
}

#[test]
fn a_system_outside_the_schedule_is_caught() {
    let meddle =
        |app: &mut App| _ = app.add_systems(Update, |mut score: ResMut<Score>| score.points += 1);
    let mismatch = play(None, meddle).unwrap().mismatch;
    assert_eq!(
        (mismatch.point, &*mismatch.fields[0].field),
        (Point::Resting, "Score.points")
    );
}
