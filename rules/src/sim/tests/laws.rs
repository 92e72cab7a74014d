//! What the second rules added.

use super::scene::*;

const HOME_KEEPER: Actor = Actor::Keeper(Team::Home);
const CONCEDE: Input = IDLE.with_concession(true);

fn own_goal(scene: &mut Scene, seat: Seat) {
    scene.state.enter(Phase::Play);
    scene.shot_by(seat, at!(-23.5, 2), at!(-20, 0));
    scene.ticks_until(|scene| scene.state.phase() != Phase::Play);
}

#[test]
fn the_clock_stops_from_a_goal_until_the_kick_off_however_long_that_is_put_off() {
    for (rules, lost) in [(Rules::V1, 570), (Rules::V2, 0)] {
        let mut scene = Scene::of(Setup::under(rules, Options::default(), 0).unwrap());
        own_goal(&mut scene, ANN);
        let before = scene.state.clock_ticks(&scene.setup);
        scene.next(EventKind::KickOff);
        assert_eq!(before - scene.state.clock_ticks(&scene.setup), lost);
    }
}

#[test]
fn each_player_of_a_side_kicks_off_in_turn_and_nobody_shares_a_spot() {
    let mut scene = Scene::at_kick_off(Options {
        size: 3,
        ..Options::default()
    });
    for taker in [ANN, ART, AVA, ANN] {
        assert_eq!(scene.state.carrier(), Some(taker.into()));
        let mut spots = Vec::from_iter([ANN, ART, AVA].map(|it| scene.player(it).position.x));
        spots.sort();
        spots.dedup();
        assert_eq!(spots.len(), 3);
        assert!(matches!(
            scene.next(EventKind::Pass),
            Event::Pass { to: Some(_), .. }
        ));
        scene
            .shot_by(Seat(3), at!(-20.9, 2), at!(-30, 0))
            .next(EventKind::Goal);
        scene.ticks_until(|scene| scene.state.phase() == Phase::KickOff);
    }
}

#[test]
fn a_side_may_keep_the_ball_for_12_s_in_its_own_half_or_when_ahead_and_otherwise_for_24() {
    for (spot, score, ticks) in [
        (at!(-5, 0), [0, 0], 720),
        (at!(5, 0), [1, 0], 720),
        (at!(5, 0), [0, 0], 1440),
    ] {
        let mut scene = Scene::new();
        scene.state.score = score;
        scene.carrying(ANN, spot).run(ticks - 1);
        assert_eq!(
            scene.state.time_to_waste(&scene.setup, Team::Home),
            Some(Ticks(1))
        );
        let foul = Event::Foul {
            seat: ANN,
            foul: Foul::TimeWasting,
        };
        assert!(scene.run(1).events.contains(&foul));
        assert!(scene.state.is_clock_stopped(&scene.setup));
        assert_eq!(scene.next(EventKind::KickOff).actor(), Some(BEA.into()));
    }
}

#[test]
fn a_pass_does_not_end_the_count_but_an_opponents_touch_does() {
    let mut scene = Scene::new();
    let wasted = |scene: &Scene| scene.state.time_wasted(&scene.setup, Team::Home);
    scene
        .carrying(ANN, at!(-9, 0))
        .run(360)
        .carrying(ART, at!(-5, 5))
        .run(1);
    assert!(wasted(&scene) > fx!(0.5));
    assert_eq!(wasted(scene.carrying(BEA, at!(0, 0)).run(1)), Fx::ZERO);
}

#[test]
fn a_shot_that_is_on_its_way_when_the_count_ends_still_scores() {
    let mut scene = Scene::new();
    scene.without_keepers().carrying(ANN, at!(-5, 0)).run(715);
    scene
        .shot_by(ANN, at!(-1, 0), at!(33, 0))
        .next(EventKind::Goal);
    assert_eq!(scene.count(EventKind::Foul), 0);
}

#[test]
fn a_keeper_catches_one_back_pass_and_clears_the_next_until_the_opponents_have_had_the_ball() {
    let mut scene = Scene::long_after_kick_off();
    let pass_back = |scene: &mut Scene| {
        scene
            .carrying(ANN, at!(-17, 0))
            .run(30)
            .hold(ANN, WEST)
            .tap(ANN, Pass)
            .next(EventKind::Pass);
        scene
            .hold(ANN, IDLE)
            .ticks_until(|scene| scene.state.ball.played_by() == Some(HOME_KEEPER));
        let is_caught = scene.state.carrier() == Some(HOME_KEEPER);
        scene.ticks_until(|scene| scene.state.carrier() != Some(HOME_KEEPER));
        is_caught
    };
    assert!(pass_back(&mut scene));
    assert!(!pass_back(&mut scene) && scene.count(EventKind::BackPass) == 1);
    assert!(scene.run(60).state.ball.position.x > fx!(-12));
    assert!(pass_back(scene.carrying(BEA, at!(0, 0)).run(1)));
}

#[test]
fn a_keeper_takes_the_ball_off_a_team_mate_who_walks_it_at_them_or_round_them() {
    for across in [fx!(0), fx!(1.5), fx!(-2.5)] {
        let mut scene = Scene::long_after_kick_off();
        scene
            .carrying(ANN, Vec2::new(fx!(-15), across))
            .hold(ANN, WEST);
        assert_eq!(scene.next(EventKind::Possession).actor(), Some(HOME_KEEPER));
    }
}

#[test]
fn a_players_first_own_goal_stands_and_the_next_is_a_booking_but_a_spill_is_neither() {
    let mut scene = Scene::new();
    own_goal(scene.without_keepers(), ANN);
    assert!(scene.state.score == [0, 1] && !scene.state.is_booked(ANN));
    own_goal(&mut scene, ANN);
    assert!(scene.state.score == [0, 1] && scene.state.is_booked(ANN));
    assert_eq!(scene.next(EventKind::KickOff).actor(), Some(BEA.into()));

    scene
        .carrying(ANN, at!(-22, 2))
        .loose_ball(at!(-23.5, 2), at!(-9, 0));
    scene.next(EventKind::Goal);
    own_goal(&mut scene, ART);
    assert_eq!(scene.state.score, [0, 3]);
}

#[test]
fn a_shot_that_beats_a_keeper_in_open_play_does_not_beat_one_set_for_the_kick_off() {
    for (mut scene, outcome) in [
        (Scene::long_after_kick_off(), EventKind::Goal),
        (Scene::new(), EventKind::Save),
    ] {
        scene.carrying(ANN, at!(11, 0)).run(60);
        scene
            .hold(ANN, IDLE.with(Shoot))
            .run(25)
            .hold(ANN, IDLE)
            .run(1)
            .hold(ANN, NORTH);
        scene.next(outcome);
    }
}

#[test]
fn a_keeper_catches_the_hardest_shot_from_the_halfway_line() {
    let save = Scene::long_after_kick_off()
        .shot_by(ANN, at!(0, 0), at!(40, 0))
        .next(EventKind::Save);
    assert!(matches!(save, Event::Save { caught: true, .. }));
}

#[test]
fn most_of_a_side_concedes_by_asking_for_3_s_and_then_loses_whatever_the_score() {
    let mut scene = Scene::new();
    scene.state.score = [2, 0];
    scene
        .hold(ANN, CONCEDE)
        .hold(ART, CONCEDE)
        .hold(BEA, CONCEDE)
        .run(200);
    scene.hold(AVA, CONCEDE).run(179).hold(AVA, IDLE).run(1);
    assert_eq!(scene.state.time_to_concede(&scene.setup, Team::Home), None);
    assert_eq!(
        scene
            .hold(AVA, CONCEDE)
            .ticks_until(|scene| scene.state.is_over()),
        180
    );
    assert_eq!(
        (scene.state.conceded(), scene.state.winner()),
        (Some(Team::Home), Some(Team::Away))
    );
}

#[test]
fn under_the_first_rules_and_on_a_course_the_referee_notes_nothing() {
    let first = Setup::under(Rules::V1, Options::default(), 0).unwrap();
    for setup in [first, Setup::for_trial(Trial::Keeper)] {
        let mut scene = Scene::of(setup);
        for seat in Seat::ALL {
            scene.hold(seat, WEST.with_concession(true));
        }
        assert_eq!(
            scene.run(3000).state.bytes_in_use().len(),
            State::FIRST_BYTES
        );
    }
}
