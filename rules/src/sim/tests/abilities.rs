use super::scene::*;

/// Ann, as `character`, has just used its ability.
fn trigger_all(character: Character, arrange: impl FnOnce(&mut Scene) -> &mut Scene) -> Scene {
    let mut scene = Scene::new();
    scene.setup.set_character(ANN, character);
    arrange(scene.place(ANN, at!(-5, 5)));
    assert_eq!(
        scene.tap(ANN, Skill).next(EventKind::Ability),
        Event::Ability {
            seat: ANN,
            character
        }
    );
    scene
}

#[test]
fn the_winger_dashes_faster_than_any_sprint() {
    let mut scene = trigger_all(Character::Winger, |scene| scene);
    scene.run(10);
    assert!(scene.player(ANN).velocity.x > scene.setup.tuning.sprint_mps * fx!(1.5));
}

#[test]
fn the_bruisers_shockwave_hits_every_opponent_nearby_and_no_team_mate() {
    let scene = trigger_all(Character::Bruiser, |scene| {
        scene
            .place(BEA, at!(-3, 5))
            .place(BOB, at!(-7, 6))
            .place(ART, at!(-5, 3))
    });
    assert_eq!(
        [BEA, BOB, ART].map(|seat| scene.player(seat).health() < 100),
        [true, true, false]
    );
    assert_eq!(scene.count(EventKind::Hit), 2);
}

#[test]
fn the_playmaker_pulls_in_a_loose_ball_but_not_a_carried_one() {
    let mut loose = trigger_all(Character::Playmaker, |scene| {
        scene.loose_ball(at!(-1, 5), Vec2::ZERO)
    });
    assert!(loose.run(40).state.is_carrier(ANN));
    let mut carried = trigger_all(Character::Playmaker, |scene| {
        scene.carrying(BEA, at!(-1, 5))
    });
    assert!(carried.run(40).state.is_carrier(BEA));
}

#[test]
fn the_defenders_wall_turns_a_low_shot_but_not_a_high_one() {
    for (height, is_turned) in [(Fx::ZERO, true), (fx!(3), false)] {
        let mut scene = trigger_all(Character::Defender, |scene| scene);
        scene
            .shot_by(BEA, at!(0, 6.2), at!(-35, 0))
            .state
            .ball
            .height = height;
        assert_eq!(scene.run(12).state.ball.velocity.x > Fx::ZERO, is_turned);
    }
}

#[test]
fn the_defenders_wall_stops_an_opponent_until_it_falls() {
    let mut scene = trigger_all(Character::Defender, |scene| scene.place(BEA, at!(0, 6.2)));
    let wall = scene.state.walls().next().unwrap().1.centre.x;
    scene
        .hold(BEA, WEST)
        .ticks_until(|scene| scene.state.walls().next().is_none());
    assert!(scene.player(BEA).position.x > wall);
    assert!(scene.run(20).player(BEA).position.x < wall);
}

#[test]
fn every_ability_waits_for_its_cooldown() {
    for character in Character::ALL {
        let mut scene = trigger_all(character, |scene| scene);
        assert_eq!(
            scene.player(ANN).cooldown(),
            character.cooldown(&scene.setup.tuning)
        );
        assert_eq!(
            scene
                .run(60)
                .tap(ANN, Skill)
                .run(30)
                .count(EventKind::Ability),
            1
        );
        scene.ticks_until(|scene| !scene.player(ANN).cooldown().is_running());
        assert_eq!(scene.tap(ANN, Skill).run(30).count(EventKind::Ability), 2);
    }
}
