use super::scene::*;

/// Ann and Bea, face to face within punching distance and away from the ball.
fn face_off(mode: Mode) -> Scene {
    let mut scene = Scene::with(Options {
        mode,
        ..Options::default()
    });
    scene.place(ANN, at!(0, 8)).place(BEA, at!(1.4, 8));
    scene
}

#[test]
fn a_punch_winds_up_then_hurts_and_knocks_back() {
    let mut scene = face_off(Mode::Brawl);
    let ticks = scene
        .tap(ANN, Shoot)
        .ticks_until(|scene| scene.count(EventKind::Hit) == 1);
    assert!((6..=8).contains(&ticks));
    let damage = 100 - scene.player(BEA).health();
    assert!(
        damage > 0
            && scene.events.contains(&Event::Hit {
                seat: ANN,
                target: BEA,
                damage
            })
    );
    assert!(scene.run(30).player(BEA).position.x > fx!(2.4));
}

#[test]
fn a_punch_spills_the_ball_even_from_a_dragback() {
    let mut scene = Scene::new();
    scene
        .carrying(ANN, at!(0, 0))
        .place(BEA, at!(0.2, 1.1))
        .tap(BEA, Shoot)
        .run(4)
        .tap(ANN, Skill);
    scene.next(EventKind::Hit);
    assert_eq!(
        (scene.count(EventKind::Dragback), scene.state.carrier()),
        (1, None)
    );
}

#[test]
fn a_punch_does_nothing_to_a_team_mate_and_the_miss_costs_time() {
    let mut scene = Scene::new();
    scene
        .place(ANN, at!(0, 8))
        .place(ART, at!(1.2, 8))
        .tap(ANN, Shoot)
        .next(EventKind::Punch);
    assert_eq!(scene.player(ART).health(), 100);
    assert!(
        (36..=48).contains(&scene.ticks_until(|scene| scene.player(ANN).action() == Action::Run))
    );
}

#[test]
fn two_who_punch_together_are_both_hit() {
    let mut scene = face_off(Mode::Brawl);
    scene
        .hold(ANN, IDLE.with(Shoot))
        .hold(BEA, IDLE.with(Shoot))
        .run(12);
    assert!(scene.player(ANN).health() < 100);
    assert_eq!(scene.player(ANN).health(), scene.player(BEA).health());
}

#[test]
fn a_player_who_was_hit_is_free_for_a_second_before_the_next_hit_can_land() {
    let mut scene = face_off(Mode::Brawl);
    scene.tap(ANN, Shoot).next(EventKind::Hit);
    let mut free = 0;
    while scene.count(EventKind::Hit) == 1 {
        // A fresh attacker on every tick, with the wind-up already done.
        let beside = scene.player(BEA).position - at!(1.2, 0);
        scene
            .place(ART, beside)
            .state
            .player_mut(ART)
            .begin(Action::PunchWindup, Ticks(1));
        free += u32::from(scene.run(1).player(BEA).action() == Action::Run);
    }
    assert!(free >= 60, "{free}");
}

#[test]
fn a_knockout_staggers_falls_and_returns_protected_at_the_own_goal() {
    let mut scene = face_off(Mode::Brawl);
    scene.state.player_mut(BEA).health = 1;
    assert_eq!(
        scene.tap(ANN, Shoot).next(EventKind::Knockout),
        Event::Knockout { seat: BEA, by: ANN }
    );
    assert_eq!(scene.player(BEA).action(), Action::Stagger);
    let stagger = scene.ticks_until(|scene| scene.player(BEA).action() == Action::Down);
    let down = scene.ticks_until(|scene| scene.count(EventKind::Respawn) == 1);
    assert!(stagger >= 20 && (270..=330).contains(&(stagger + down)));

    let spot = scene.player(BEA).position;
    assert!(spot.is_near(scene.setup.pitch().goal_of(Team::Away), fx!(6)));
    scene
        .place(ANN, spot - at!(1.2, 0))
        .tap(ANN, Shoot)
        .next(EventKind::Punch);
    assert_eq!(scene.player(BEA).health(), 100);
}

#[test]
fn a_player_who_is_down_neither_moves_nor_takes_the_ball() {
    let mut scene = Scene::new();
    scene.state.player_mut(ANN).health = 0;
    scene.state.player_mut(ANN).begin(Action::Down, Ticks(100));
    scene.place(ANN, at!(0.3, 0)).hold(ANN, EAST).run(60);
    assert_eq!(
        (scene.state.carrier(), scene.player(ANN).position),
        (None, at!(0.3, 0))
    );
}

#[test]
fn a_bruiser_hits_harder_and_runs_slower_than_a_winger() {
    let [bruiser, winger] = [Character::Bruiser, Character::Winger].map(|character| {
        let mut scene = face_off(Mode::Brawl);
        scene.setup.set_character(ANN, character);
        scene.tap(ANN, Shoot).run(40).hold(ANN, WEST).run(40);
        (
            scene.player(BEA).health(),
            scene.player(ANN).velocity.length(),
        )
    });
    assert!(bruiser.0 < winger.0 && bruiser.1 < winger.1);
}

#[test]
fn classic_has_no_punches_abilities_or_pickups() {
    let mut scene = face_off(Mode::Classic);
    scene.tap(ANN, Shoot).run(60).tap(ANN, Skill).run(3000);
    assert_eq!(scene.events, []);
    assert_eq!(scene.setup.build(ANN), Build::AVERAGE);
}
