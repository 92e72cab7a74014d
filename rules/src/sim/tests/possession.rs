use super::scene::*;

#[test]
fn the_ball_is_yours_on_the_tick_you_reach_it() {
    let mut scene = Scene::new();
    let reach = scene.setup.tuning.reach_m;
    scene.place(ANN, at!(-4, 0)).hold(ANN, EAST);
    scene.ticks_until(|scene| scene.player(ANN).position.shorter_than(reach));
    assert_eq!(scene.events, [Event::Possession { seat: ANN.into() }]);
    assert!(scene.state.is_carrier(ANN));
}

#[test]
fn the_ball_stays_in_front_of_its_carrier_through_a_turn() {
    let mut scene = Scene::new();
    scene
        .carrying(ANN, at!(0, 0))
        .hold(ANN, EAST)
        .run(30)
        .hold(ANN, NORTH)
        .run(30);
    let offset = scene.state.ball.position - scene.player(ANN).position;
    assert!(offset.is_near(Vec2::new(Fx::ZERO, scene.setup.tuning.dribble_m), fx!(0.01)));
}

#[test]
fn the_nearer_of_two_takes_the_ball_whatever_their_seats() {
    for (nearer, further) in [(ANN, BEA), (BEA, ANN), (ANN, ART), (ART, ANN)] {
        let mut scene = Scene::new();
        scene
            .place(nearer, at!(0.8, 0))
            .place(further, at!(-0.8001, 0))
            .run(1);
        assert!(scene.state.is_carrier(nearer));
    }
}

#[test]
fn opponents_who_reach_the_ball_alike_pop_it_up_whatever_their_seats() {
    for (west, east) in [(ANN, BEA), (BEA, ANN), (AVA, Seat(7)), (Seat(7), AVA)] {
        let mut scene = Scene::new();
        scene
            .place(west, at!(-4, 0))
            .hold(west, EAST)
            .place(east, at!(4, 0))
            .hold(east, WEST);
        scene.next(EventKind::Tie);
        scene.run(20);
        assert_eq!(scene.events, [Event::Tie]);
        assert!(scene.state.ball.height > Fx::ONE);
    }
}

#[test]
fn of_team_mates_who_tie_the_one_further_forward_takes_it() {
    for (ahead, behind) in [(ANN, ART), (ART, ANN)] {
        let mut scene = Scene::new();
        scene
            .place(ahead, at!(0.8, 0))
            .place(behind, at!(-0.8, 0))
            .run(1);
        assert!(scene.state.is_carrier(ahead));
    }
}

#[test]
fn a_team_mate_never_takes_the_ball_off_the_carrier() {
    let mut scene = Scene::new();
    scene
        .carrying(ANN, at!(0, 0))
        .hold(ANN, EAST.with(Sprint))
        .place(ART, at!(5, 0.3))
        .run(90);
    assert_eq!(scene.count(EventKind::Possession), 0);
}

#[test]
fn a_sprinter_loses_a_ball_that_a_jogger_keeps() {
    for (input, keeper) in [(EAST, ANN), (EAST.with(Sprint), BEA)] {
        let mut scene = Scene::new();
        scene
            .carrying(ANN, at!(0, 0))
            .hold(ANN, input)
            .place(BEA, at!(6, 0.7))
            .run(90);
        assert!(scene.state.is_carrier(keeper));
    }
}

#[test]
fn whoever_loses_the_ball_cannot_take_it_straight_back() {
    let mut scene = Scene::new();
    scene
        .carrying(ANN, at!(0, 0))
        .hold(ANN, EAST.with(Sprint))
        .place(BEA, at!(6, 0));
    assert_eq!(scene.next(EventKind::Possession).actor(), Some(BEA.into()));
    let wait = scene.setup.tuning.loser_wait_ticks.0;
    assert!(scene.run(wait - 1).state.is_carrier(BEA));
}

#[test]
fn whoever_kicks_the_ball_cannot_take_it_straight_back() {
    let mut scene = Scene::new();
    scene
        .carrying(ANN, at!(0, 13.5))
        .hold(ANN, NORTH)
        .run(10)
        .tap(ANN, Pass)
        .next(EventKind::Pass);
    scene.run(scene.setup.tuning.kicker_wait_ticks.0 - 1);
    assert_eq!(
        (
            scene.count(EventKind::Bounce),
            scene.count(EventKind::Possession)
        ),
        (1, 0)
    );
}

#[test]
fn a_soft_ball_is_trapped_and_a_hard_shot_comes_off_the_body() {
    let mut soft = Scene::new();
    assert!(
        soft.place(BEA, at!(4, 0))
            .shot_by(ANN, at!(0, 0), at!(15, 0))
            .run(20)
            .state
            .is_carrier(BEA)
    );

    let mut hard = Scene::new();
    hard.place(BEA, at!(4, 0))
        .shot_by(ANN, at!(0, 0), at!(30, 0))
        .run(20);
    assert_eq!(hard.events, [Event::Block { seat: BEA }]);
    assert!(hard.state.ball.velocity.x < Fx::ZERO);
}

#[test]
fn a_high_ball_passes_over_a_player() {
    let mut scene = Scene::new();
    scene
        .place(BEA, at!(2, 0))
        .loose_ball(at!(0, 0), at!(15, 0));
    scene.state.ball.height = fx!(2.5);
    assert_eq!(scene.run(20).state.carrier(), None);
}

#[test]
fn mashing_a_button_does_not_win_a_race_for_the_ball() {
    for button in [Pass, Shoot] {
        let mut scene = Scene::new();
        scene
            .place(ANN, at!(-9, 0))
            .hold(ANN, EAST)
            .place(BEA, at!(9, 0))
            .hold(BEA, WEST);
        while scene.state.carrier().is_none() {
            scene.tap(ANN, button).run(1);
        }
        assert!(scene.state.is_carrier(BEA));
    }
}
