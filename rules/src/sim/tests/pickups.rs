use super::scene::*;
use crate::sim::state::pickup::Stage;

/// A pickup of `kind` lies ready at (0, 8).
fn offer(kind: PickupKind) -> Scene {
    let mut scene = Scene::new();
    scene.state.pickup.position = at!(0, 8);
    scene.state.pickup.kind = kind.into();
    scene.state.pickup.enter(Stage::Ready);
    scene
}

#[test]
fn a_pickup_is_announced_on_the_halfway_line_before_it_can_be_taken() {
    let mut scene = Scene::new();
    scene.next(EventKind::Announce);
    let spot = scene.state.pickup().unwrap().position;
    assert_eq!(spot.x, Fx::ZERO);
    assert!(
        scene
            .place(ANN, spot)
            .ticks_until(|scene| scene.count(EventKind::Pickup) == 1)
            >= 120
    );
    assert_eq!(scene.state.pickup(), None);
}

#[test]
fn a_pickup_that_nobody_takes_goes_away() {
    let mut scene = offer(PickupKind::Health);
    let ticks = scene.ticks_until(|scene| scene.state.pickup().is_none());
    assert_eq!(
        (Ticks(ticks), scene.count(EventKind::Pickup)),
        (scene.setup.tuning.pickup_ticks, 0)
    );
}

#[test]
fn a_pickup_goes_to_the_nearer_opponent_and_in_a_tie_to_neither() {
    let mut scene = offer(PickupKind::Health);
    assert_eq!(
        scene
            .place(ANN, at!(-0.8, 8))
            .place(BEA, at!(0.8, 8))
            .run(10)
            .events,
        []
    );
    scene.place(BEA, at!(0.79, 8)).run(1);
    assert_eq!(
        scene.events,
        [Event::Pickup {
            seat: BEA,
            item: PickupKind::Health
        }]
    );
}

#[test]
fn health_heals() {
    let mut scene = offer(PickupKind::Health);
    scene.state.player_mut(ANN).health = 10;
    assert_eq!(scene.place(ANN, at!(0, 8)).run(1).player(ANN).health(), 100);
}

#[test]
fn stamina_refills_and_makes_sprinting_free() {
    let mut scene = offer(PickupKind::Stamina);
    scene.state.player_mut(ANN).stamina = fx!(0.1);
    scene
        .place(ANN, at!(0, 8))
        .run(1)
        .hold(ANN, EAST.with(Sprint))
        .run(100);
    assert_eq!(scene.player(ANN).stamina(), Fx::ONE);
}

#[test]
fn a_power_shot_makes_the_next_shot_faster_and_only_that_one() {
    let mut scene = offer(PickupKind::PowerShot);
    scene.place(ANN, at!(0, 8)).run(1);
    let [first, second] = [(); 2].map(|()| {
        scene
            .carrying(ANN, at!(0, 0))
            .tap(ANN, Shoot)
            .next(EventKind::Shot);
        scene.state.ball.velocity.length()
    });
    assert!(first > second * fx!(1.2));
}
