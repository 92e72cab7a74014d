use super::scene::*;

const KEEPER: Actor = Actor::Keeper(Team::Away);

/// Whether the ball goes in before the keeper, or anyone else, stops it.
fn scores(scene: &mut Scene) -> bool {
    scene.ticks_until(|scene| scene.count(EventKind::Goal) + scene.count(EventKind::Save) > 0);
    scene.state.score == [1, 0]
}

/// Ann has stood at `spot` long enough for the keeper to be set.
fn facing_the_keeper(spot: Vec2) -> Scene {
    let mut scene = Scene::long_after_kick_off();
    scene.carrying(ANN, spot).run(60);
    scene
}

#[test]
fn a_keeper_stands_between_the_ball_and_the_goal() {
    let scene = facing_the_keeper(at!(15, 8));
    let keeper = scene.state.keeper(Team::Away).position;
    assert!(keeper.y > fx!(0.5) && (fx!(21)..fx!(24)).contains(&keeper.x));
}

#[test]
fn a_keeper_catches_a_soft_shot_and_parries_a_hard_one() {
    for (speed, caught) in [(at!(19, 0), true), (at!(33, 0), false)] {
        let mut scene = Scene::long_after_kick_off();
        let save = scene.shot_by(ANN, at!(14, 0), speed).next(EventKind::Save);
        assert_eq!(
            save,
            Event::Save {
                seat: KEEPER,
                team: Team::Away,
                caught
            }
        );
        assert_eq!(scene.state.carrier(), caught.then_some(KEEPER));
    }
}

#[test]
fn a_keeper_reaches_the_corner_from_afar_but_not_from_close() {
    for (spot, is_goal) in [(at!(5, 0), false), (at!(16, 0), true)] {
        let mut scene = facing_the_keeper(spot);
        scene
            .hold(ANN, IDLE.with(Shoot))
            .run(25)
            .hold(ANN, NORTH_EAST);
        assert_eq!(scores(&mut scene), is_goal);
    }
}

#[test]
fn a_lob_beats_a_keeper_who_saves_the_same_shot_unlifted() {
    for (after_touch, is_goal) in [(EAST, false), (WEST, true)] {
        let mut scene = facing_the_keeper(at!(13, 0));
        scene.tap(ANN, Shoot).run(1).hold(ANN, after_touch);
        assert_eq!(scores(&mut scene), is_goal);
    }
}

#[test]
fn curl_beats_a_keeper_who_saves_a_straight_shot_at_the_same_corner() {
    let mut curled = facing_the_keeper(at!(11, 0));
    curled.hold(ANN, IDLE.with(Shoot)).run(25).hold(ANN, IDLE);
    let mut straight = curled.clone();
    assert!(scores(curled.run(1).hold(ANN, NORTH)));
    assert!(!scores(straight.hold(ANN, NORTH_EAST)));
}

#[test]
fn a_square_pass_beats_a_keeper_who_saves_the_same_shot_when_set() {
    let mut set = facing_the_keeper(at!(14, -4));
    assert!(!scores(set.hold(ANN, SOUTH_EAST).tap(ANN, Shoot)));

    let mut squared = Scene::long_after_kick_off();
    squared
        .carrying(ART, at!(15, 6))
        .place(ANN, at!(14, -4))
        .run(60);
    squared.loose_ball(at!(14, 4), at!(0, -18)).run(12);
    assert!(scores(squared.hold(ANN, SOUTH_EAST).tap(ANN, Shoot)));
}

#[test]
fn a_shot_just_after_a_parry_is_a_rebound() {
    let mut scene = Scene::long_after_kick_off();
    scene
        .place(ART, at!(17, 0.7))
        .shot_by(ANN, at!(14, 0), at!(33, 0))
        .next(EventKind::Possession);
    scene
        .hold(ART, NORTH_EAST)
        .tap(ART, Shoot)
        .next(EventKind::Shot);
    assert_eq!(scene.state.ball.flight(), Flight::Rebound);
}

#[test]
fn a_keeper_smothers_a_ball_that_is_walked_at_the_goal() {
    let mut scene = facing_the_keeper(at!(15, 0));
    assert_eq!(
        scene.hold(ANN, EAST).next(EventKind::Possession).actor(),
        Some(KEEPER)
    );
}

#[test]
fn a_keeper_rolls_the_ball_to_a_team_mate_who_is_open() {
    let mut scene = Scene::long_after_kick_off();
    scene
        .place(BEA, at!(14, 7))
        .place(BOB, at!(14, -7))
        .place(ANN, at!(16, -5));
    scene
        .loose_ball(at!(20, 0), at!(5, 0))
        .next(EventKind::Pass);
    assert_eq!(scene.next(EventKind::Possession).actor(), Some(BEA.into()));
}

#[test]
fn a_keeper_is_given_room_and_lets_go_within_three_seconds_even_if_nobody_is_open() {
    let mut scene = Scene::long_after_kick_off();
    scene
        .loose_ball(at!(20, 0), at!(5, 0))
        .next(EventKind::Possession);
    scene.place(ANN, at!(21.5, 0)).hold(ANN, EAST);
    assert!(scene.ticks_until(|scene| scene.count(EventKind::Pass) == 1) <= 180);
    assert!(
        !scene
            .player(ANN)
            .position
            .is_near(scene.state.keeper(Team::Away).position, fx!(3))
    );
    assert_ne!(scene.next(EventKind::Possession).actor(), Some(ANN.into()));
}

#[test]
fn a_keeper_tires_in_golden_goal() {
    for (ticks, is_goal) in [(61, false), (3600, true)] {
        let mut scene = Scene::with(Options {
            seconds: 1,
            ..Options::default()
        });
        scene.run(ticks).shot_by(ANN, at!(8, 0), at!(24, 2));
        assert_eq!(scores(&mut scene), is_goal);
    }
}
