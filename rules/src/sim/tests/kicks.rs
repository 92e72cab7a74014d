use super::scene::*;

fn pass_to(to: Option<Seat>, lob: bool, contact: Contact) -> Event {
    Event::Pass {
        seat: ANN.into(),
        to,
        lob,
        contact,
    }
}

/// Ann, 12 m from an empty goal, holds Shoot for `ticks` and lets go.
fn shoot(stick: Input, ticks: u16) -> Scene {
    let mut scene = Scene::new();
    scene.without_keepers().carrying(ANN, at!(12, 0));
    scene
        .hold(ANN, IDLE.with(Shoot))
        .run(ticks)
        .hold(ANN, stick)
        .next(EventKind::Shot);
    scene
}

#[test]
fn a_tap_passes_to_a_team_mate_who_is_roughly_where_the_stick_points() {
    let mut scene = Scene::new();
    scene
        .carrying(ANN, at!(0, 0))
        .place(ART, at!(10, 5))
        .hold(ANN, EAST)
        .tap(ANN, Pass);
    assert_eq!(
        scene.next(EventKind::Pass),
        pass_to(Some(ART), false, Contact::Carried)
    );
    assert_eq!(scene.next(EventKind::Possession).actor(), Some(ART.into()));
}

#[test]
fn one_of_a_keyboards_eight_directions_finds_a_team_mate_at_any_bearing() {
    for bearing in (0..Direction::COUNT).map(Direction::new) {
        let mut scene = Scene::with(Options {
            size: 2,
            ..Options::default()
        });
        scene
            .carrying(ANN, at!(0, 0))
            .place(ART, bearing.vector() * fx!(7));
        let key = Direction::new((bearing.index() + 2) / 4 * 4);
        scene
            .hold(ANN, IDLE.with_direction(Some(key)))
            .tap(ANN, Pass);
        assert_eq!(
            scene.next(EventKind::Possession).actor(),
            Some(ART.into()),
            "{bearing:?}"
        );
    }
}

#[test]
fn a_pass_picks_the_team_mate_nearest_the_stick() {
    let mut scene = Scene::new();
    scene
        .carrying(ANN, at!(0, 0))
        .place(ART, at!(9, 4.5))
        .place(AVA, at!(12, -1))
        .tap(ANN, Pass);
    assert_eq!(
        scene.next(EventKind::Pass),
        pass_to(Some(AVA), false, Contact::Carried)
    );
}

#[test]
fn a_pass_leads_a_runner() {
    let mut scene = Scene::new();
    scene
        .carrying(ANN, at!(0, 0))
        .place(ART, at!(12, -4))
        .hold(ART, NORTH)
        .run(30)
        .tap(ANN, Pass);
    assert_eq!(scene.next(EventKind::Possession).actor(), Some(ART.into()));
    assert!(scene.player(ART).position.y > fx!(2));
}

#[test]
fn a_pass_to_nobody_goes_straight() {
    let mut scene = Scene::new();
    scene
        .carrying(ANN, at!(0, 0))
        .place(ART, at!(0, 8))
        .tap(ANN, Pass);
    assert_eq!(
        scene.next(EventKind::Pass),
        pass_to(None, false, Contact::Carried)
    );
    assert_eq!(scene.state.ball.velocity.y, Fx::ZERO);
}

#[test]
fn holding_pass_lobs_an_opponent_who_would_cut_out_a_tap() {
    for (ticks, taker) in [(1, BEA), (20, ART)] {
        let mut scene = Scene::new();
        scene
            .carrying(ANN, at!(-6, 0))
            .place(BEA, at!(0, 0))
            .place(ART, at!(8, 0));
        scene.hold(ANN, IDLE.with(Pass)).run(ticks).hold(ANN, IDLE);
        assert_eq!(
            scene.next(EventKind::Possession).actor(),
            Some(taker.into())
        );
    }
}

#[test]
fn a_kick_winds_up_for_three_or_four_ticks() {
    let mut scene = Scene::new();
    scene.carrying(ANN, at!(0, 0)).tap(ANN, Pass).run(1);
    assert_eq!(scene.player(ANN).action(), Action::Kick);
    assert!((3..=4).contains(&scene.ticks_until(|scene| scene.state.carrier().is_none())));
}

#[test]
fn a_longer_charge_makes_a_harder_shot() {
    let [tap, long] = [shoot(IDLE, 1), shoot(IDLE, 55)];
    assert!(long.state.ball.velocity.x > tap.state.ball.velocity.x * fx!(1.3));
    assert_eq!(
        [tap, long].map(|scene| scene.state.ball.flight()),
        [Flight::Placed, Flight::Power]
    );
}

#[test]
fn a_full_charge_goes_off_by_itself_after_a_second() {
    let mut scene = Scene::new();
    scene.carrying(ANN, at!(0, 0)).hold(ANN, IDLE.with(Shoot));
    assert!((60..=66).contains(&scene.ticks_until(|scene| scene.count(EventKind::Shot) == 1)));
}

#[test]
fn the_stick_picks_a_corner_or_the_middle() {
    for (stick, across) in [
        (NORTH_EAST, fx!(2.4)),
        (EAST, Fx::ZERO),
        (SOUTH_EAST, fx!(-2.4)),
    ] {
        let mut scene = shoot(stick, 20);
        scene.next(EventKind::Goal);
        assert!((scene.state.ball.position.y - across).abs() < fx!(0.4));
    }
}

#[test]
fn moving_the_stick_just_after_a_shot_curls_it() {
    let mut scene = shoot(EAST, 20);
    scene.hold(ANN, NORTH).next(EventKind::Goal);
    assert!(scene.state.ball.position.y > Fx::ONE);
}

#[test]
fn the_stick_stops_steering_after_a_quarter_of_a_second() {
    let mut scene = shoot(EAST, 1);
    scene.run(15).hold(ANN, NORTH).next(EventKind::Goal);
    assert_eq!(scene.state.ball.position.y, Fx::ZERO);
}

#[test]
fn pulling_back_just_after_a_shot_lifts_it() {
    let mut scene = shoot(EAST, 1);
    scene
        .hold(ANN, WEST)
        .ticks_until(|scene| scene.state.ball.rise < Fx::ZERO);
    assert!(scene.state.ball.height > scene.setup.tuning.keeper_height_m);
    assert_eq!(scene.state.ball.flight(), Flight::Lob);
}

#[test]
fn shoot_as_the_ball_arrives_is_a_first_time_shot_a_volley_or_a_header() {
    for (height, contact) in [
        (fx!(0), Contact::FirstTime),
        (fx!(1.2), Contact::Volley),
        (fx!(2.3), Contact::Header),
    ] {
        let mut scene = Scene::new();
        scene
            .without_keepers()
            .place(ANN, at!(15, 0))
            .loose_ball(at!(15, 4), at!(0, -15));
        scene.state.ball.height = height;
        let shot = scene.tap(ANN, Shoot).next(EventKind::Shot);
        assert_eq!(
            shot,
            Event::Shot {
                seat: ANN,
                style: Flight::FirstTime,
                contact
            }
        );
        assert_eq!(scene.run(40).state.score, [1, 0]);
    }
}

#[test]
fn pass_as_the_ball_arrives_plays_it_on_however_early_in_the_window() {
    for wait in 0..12 {
        let mut scene = Scene::new();
        scene
            .place(ANN, at!(0, 0))
            .place(ART, at!(9, 0))
            .loose_ball(at!(0, 5), at!(0, -15));
        scene.run(wait).hold(ANN, EAST).tap(ANN, Pass);
        assert_eq!(
            scene.next(EventKind::Pass),
            pass_to(Some(ART), false, Contact::FirstTime)
        );
    }
}

#[test]
fn a_press_waits_a_few_ticks_for_the_player_to_be_free() {
    for (busy, slides) in [(6, 1), (9, 0)] {
        let mut scene = Scene::new();
        scene
            .state
            .player_mut(ANN)
            .begin(Action::Stunned, Ticks(busy));
        assert_eq!(scene.tap(ANN, Pass).run(30).count(EventKind::Slide), slides);
    }
}

#[test]
fn a_held_button_is_one_press() {
    let mut scene = Scene::new();
    assert_eq!(
        scene
            .hold(ANN, IDLE.with(Pass))
            .run(300)
            .count(EventKind::Slide),
        1
    );
}

#[test]
fn a_press_as_soon_as_a_team_mate_passes_waits_for_the_ball() {
    let mut scene = Scene::new();
    scene
        .carrying(ART, at!(-11, 0))
        .place(ANN, at!(0, 0))
        .tap(ART, Pass)
        .next(EventKind::Pass);
    scene.tap(ANN, Shoot).next(EventKind::Shot);
    assert_eq!(
        (scene.state.ball.flight(), scene.count(EventKind::Punch)),
        (Flight::FirstTime, 0)
    );
}

#[test]
fn a_player_who_waits_for_a_ball_is_free_again_once_it_is_cut_out() {
    let mut scene = Scene::new();
    scene
        .carrying(ART, at!(-11, 0))
        .place(ANN, at!(0, 0))
        .place(BEA, at!(-6, 0));
    scene.tap(ART, Pass).next(EventKind::Pass);
    assert_eq!(scene.tap(ANN, Shoot).player(ANN).action(), Action::Meet);
    scene.next(EventKind::Possession);
    assert_eq!(scene.run(1).player(ANN).action(), Action::Run);
}
