use super::scene::*;

fn bounce(surface: Surface) -> Event {
    Event::Bounce { surface }
}

#[test]
fn a_rolling_ball_slows_and_stops() {
    let mut scene = Scene::new();
    scene.loose_ball(at!(0, 0), at!(8, 0)).run(120);
    assert_eq!(scene.state.ball.velocity, Vec2::ZERO);
    assert!(scene.state.ball.position.x > fx!(4));
}

#[test]
fn a_dropped_ball_bounces_lower_and_comes_to_rest() {
    let mut scene = Scene::new();
    scene.state.ball.height = fx!(4);
    assert_eq!(scene.next(EventKind::Bounce), bounce(Surface::Grass));
    scene.ticks_until(|scene| scene.state.ball.rise <= Fx::ZERO);
    assert!((fx!(0.5)..fx!(2)).contains(&scene.state.ball.height));
    scene.run(180);
    assert_eq!(
        (scene.state.ball.height, scene.state.ball.rise),
        (Fx::ZERO, Fx::ZERO)
    );
}

#[test]
fn the_ball_comes_back_off_the_wall() {
    let mut scene = Scene::new();
    assert_eq!(
        scene
            .loose_ball(at!(0, 10), at!(6, 14))
            .next(EventKind::Bounce),
        bounce(Surface::Wall)
    );
    let velocity = scene.state.ball.velocity;
    assert!(velocity.x > Fx::ZERO && velocity.y < Fx::ZERO);
}

#[test]
fn the_fastest_ball_rings_off_the_post_wherever_the_ticks_fall() {
    for centimetres in 0..75 {
        let mut scene = Scene::new();
        let from = Vec2::new(
            fx!(20) + Fx::ratio(centimetres, 100),
            scene.setup.pitch().goal_half_width,
        );
        scene
            .without_keepers()
            .loose_ball(from, Vec2::new(Ball::TOP_SPEED, Fx::ZERO));
        assert_eq!(scene.next(EventKind::Bounce), bounce(Surface::Post));
        assert_eq!(scene.run(30).state.score, [0, 0]);
    }
}

#[test]
fn the_ball_rings_off_the_bar() {
    let mut scene = Scene::new();
    scene.without_keepers().loose_ball(at!(23, 0), at!(30, 0));
    scene.state.ball.height = scene.setup.pitch().goal_height - scene.setup.tuning.ball_radius_m;
    assert_eq!(scene.next(EventKind::Bounce), bounce(Surface::Bar));
    assert!(scene.state.ball.velocity.x < Fx::ZERO);
}

#[test]
fn a_ball_wide_or_over_comes_back_off_the_end_wall() {
    for (across, height) in [(fx!(5), Fx::ZERO), (Fx::ZERO, fx!(4))] {
        let mut scene = Scene::new();
        scene
            .without_keepers()
            .loose_ball(Vec2::new(fx!(22), across), at!(30, 0));
        scene.state.ball.height = height;
        assert_eq!(scene.next(EventKind::Bounce), bounce(Surface::Wall));
        assert_eq!(scene.run(30).state.score, [0, 0]);
    }
}
