use super::scene::*;

fn speed(scene: &Scene) -> Fx {
    scene.player(ANN).velocity.length()
}

fn classic() -> Scene {
    Scene::with(Options {
        mode: Mode::Classic,
        ..Options::default()
    })
}

#[test]
fn a_player_reaches_nine_tenths_of_top_speed_in_about_a_third_of_a_second() {
    let mut scene = classic();
    let nearly = scene.setup.tuning.run_mps * fx!(0.9);
    let ticks = scene
        .place(ANN, at!(-9, 5))
        .hold(ANN, EAST)
        .ticks_until(|scene| speed(scene) >= nearly);
    assert!((15..=21).contains(&ticks), "{ticks}");
}

#[test]
fn turning_back_takes_time() {
    let mut scene = classic();
    scene
        .place(ANN, at!(-9, 5))
        .hold(ANN, EAST)
        .run(40)
        .hold(ANN, WEST)
        .run(10);
    assert!(scene.player(ANN).velocity.x > Fx::ZERO);
}

#[test]
fn the_pitch_takes_about_seven_seconds_to_run() {
    let mut scene = classic();
    let end = scene.setup.pitch().half_length - Fx::ONE;
    scene.place(ANN, Vec2::new(-end, fx!(8))).hold(ANN, EAST);
    let ticks = scene.ticks_until(|scene| scene.player(ANN).position.x >= end);
    assert!((390..=450).contains(&ticks), "{ticks}");
}

#[test]
fn a_carrier_is_a_little_slower_and_a_pass_is_twice_a_sprint() {
    let mut scene = classic();
    let tuning = scene.setup.tuning.clone();
    scene.carrying(ANN, at!(-9, 5)).hold(ANN, EAST).run(40);
    assert!((fx!(0.85)..=fx!(0.9)).contains(&(speed(&scene) / tuning.run_mps)));
    scene.tap(ANN, Pass).next(EventKind::Pass);
    assert!(scene.state.ball.velocity.length() > tuning.sprint_mps * 2);
}

#[test]
fn a_sprint_is_faster_until_stamina_runs_out_and_rest_brings_it_back() {
    let mut scene = classic();
    let jog = scene.setup.tuning.run_mps;
    scene
        .place(ANN, at!(-22, 8))
        .hold(ANN, EAST.with(Sprint))
        .run(40);
    assert!(speed(&scene) > jog * fx!(1.2));
    scene.ticks_until(|scene| scene.player(ANN).stamina() == Fx::ZERO);
    scene.run(30);
    assert_eq!(speed(&scene), jog);
    scene
        .hold(ANN, IDLE)
        .ticks_until(|scene| scene.player(ANN).stamina() == Fx::ONE);
}

#[test]
fn players_cannot_run_through_each_other() {
    let mut scene = classic();
    scene
        .place(ANN, at!(-3, 5))
        .hold(ANN, EAST)
        .place(BEA, at!(3, 5))
        .hold(BEA, WEST)
        .run(120);
    assert!(scene.player(BEA).position.x - scene.player(ANN).position.x > fx!(0.85));
}

#[test]
fn the_walls_stop_players() {
    let mut scene = classic();
    scene.place(ANN, at!(5, 10)).hold(ANN, NORTH).run(120);
    assert_eq!(
        scene.player(ANN).position.y,
        scene.setup.pitch().half_width - Pitch::PLAYER_MARGIN
    );
}
