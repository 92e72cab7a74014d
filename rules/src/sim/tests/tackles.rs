use super::scene::*;

/// Ann has the ball, and Bea has just pressed Pass to slide in from the front.
fn slide(mode: Mode) -> Scene {
    let mut scene = Scene::with(Options {
        mode,
        ..Options::default()
    });
    scene
        .carrying(ANN, at!(0, 0))
        .place(BEA, at!(3.2, 0.8))
        .tap(BEA, Pass);
    scene
}

#[test]
fn a_slide_winds_up_then_wins_the_ball_and_trips_the_carrier() {
    let mut scene = slide(Mode::Brawl);
    assert!((6..=8).contains(&scene.ticks_until(|scene| scene.count(EventKind::Slide) == 1)));
    assert_eq!(
        scene.next(EventKind::Tackle),
        Event::Tackle {
            seat: BEA,
            target: ANN
        }
    );
    assert!(scene.state.is_carrier(BEA));
    assert_eq!(
        (scene.player(ANN).action(), scene.player(ANN).health()),
        (Action::Stunned, 100)
    );
}

#[test]
fn a_missed_slide_costs_about_seven_tenths_of_a_second() {
    let mut scene = Scene::new();
    scene
        .place(BEA, at!(9, 5))
        .tap(BEA, Pass)
        .ticks_until(|scene| scene.player(BEA).action() == Action::GetUp);
    assert!(
        (36..=48).contains(&scene.ticks_until(|scene| scene.player(BEA).action() == Action::Run))
    );
}

#[test]
fn a_dragback_rolls_the_ball_back_and_turns_the_carrier() {
    let mut scene = Scene::new();
    scene.carrying(ANN, at!(0, 0)).tap(ANN, Skill).run(20);
    assert_eq!(scene.player(ANN).facing, at!(-1, 0));
    assert!(scene.state.ball.position.x < scene.player(ANN).position.x);
    assert!(scene.state.is_carrier(ANN));
}

#[test]
fn a_slide_timed_into_a_dragback_misses() {
    let mut scene = slide(Mode::Brawl);
    scene.run(11).tap(ANN, Skill).run(20);
    assert!(scene.state.is_carrier(ANN));
    assert!(scene.events.contains(&Event::Dodge { seat: ANN }));
    assert_eq!(scene.player(BEA).action(), Action::GetUp);
}

#[test]
fn dragbacks_cannot_be_chained() {
    let mut scene = Scene::new();
    scene.carrying(ANN, at!(0, 0));
    for _ in 0..45 {
        scene.tap(ANN, Skill).run(1);
    }
    assert_eq!(scene.count(EventKind::Dragback), 1);
}

#[test]
fn classic_has_tackles_but_no_dragback() {
    let mut scene = slide(Mode::Classic);
    scene.run(8).tap(ANN, Skill).run(30);
    assert_eq!(
        (
            scene.count(EventKind::Dragback),
            scene.count(EventKind::Tackle)
        ),
        (0, 1)
    );
}

#[test]
fn a_carrier_cannot_hide_the_ball_in_a_corner() {
    let mut scene = Scene::with(Options {
        mode: Mode::Classic,
        ..Options::default()
    });
    scene
        .carrying(ANN, at!(22, 13))
        .hold(ANN, NORTH_EAST)
        .run(90);
    scene
        .place(BEA, at!(21.5, 12.5))
        .hold(BEA, NORTH_EAST)
        .tap(BEA, Pass)
        .run(25);
    assert!(scene.state.is_carrier(BEA));
}
