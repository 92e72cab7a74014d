use super::scene::*;

fn score_for_home(scene: &mut Scene) -> Event {
    scene
        .without_keepers()
        .shot_by(ANN, at!(22, 1), at!(25, 0))
        .next(EventKind::Goal)
}

fn lasting(seconds: u16, overtime_seconds: Option<u16>) -> Scene {
    Scene::with(Options {
        seconds,
        overtime_seconds,
        ..Options::default()
    })
}

#[test]
fn nobody_moves_until_the_kick_off_is_taken() {
    let mut scene = Scene::at_kick_off(Options::default());
    let spot = scene.player(BEA).position;
    assert_eq!(scene.hold(BEA, WEST).run(100).player(BEA).position, spot);
    assert_eq!(
        scene.hold(ANN, EAST).run(1).events,
        [Event::KickOff { seat: ANN }]
    );
}

#[test]
fn a_kick_off_takes_itself_after_five_seconds() {
    let mut scene = Scene::at_kick_off(Options::default());
    assert_eq!(
        scene.ticks_until(|scene| scene.state.phase() == Phase::Play),
        300
    );
    assert_eq!(scene.next(EventKind::Possession).actor(), Some(ART.into()));
}

#[test]
fn a_goal_needs_the_whole_ball_over_the_line() {
    for (spot, score) in [
        (at!(24.15, 0), [0, 0]),
        (at!(24.2, 0), [1, 0]),
        (at!(-24.2, 0), [0, 1]),
    ] {
        assert_eq!(
            Scene::new().loose_ball(spot, Vec2::ZERO).run(1).state.score,
            score
        );
    }
}

#[test]
fn the_ball_can_be_walked_in() {
    let mut scene = Scene::new();
    let goal = scene
        .without_keepers()
        .carrying(ANN, at!(23, 2))
        .hold(ANN, EAST)
        .next(EventKind::Goal);
    assert_eq!(
        goal,
        Event::Goal {
            seat: Some(ANN.into()),
            team: Team::Home,
            style: Flight::WalkedIn
        }
    );
}

#[test]
fn the_ball_settles_in_the_net_and_then_the_side_that_conceded_kicks_off() {
    let mut scene = Scene::new();
    score_for_home(&mut scene);
    assert_eq!(scene.run(90).state.phase(), Phase::Goal);
    let ball = scene.state.ball;
    assert!(ball.position.x > scene.setup.pitch().half_length && ball.velocity == Vec2::ZERO);
    scene.ticks_until(|scene| scene.state.phase() == Phase::KickOff);
    assert_eq!(
        (scene.state.score, scene.state.carrier()),
        ([1, 0], Some(BEA.into()))
    );
}

#[test]
fn the_whistle_goes_at_full_time_if_one_side_leads() {
    let mut scene = lasting(10, None);
    scene.state.score = [1, 0];
    scene.run(100);
    assert_eq!(
        scene.state.clock_ticks(&scene.setup),
        600 - scene.state.tick.0
    );
    scene.next(EventKind::FinalWhistle);
    assert_eq!(
        (scene.state.tick, scene.state.is_golden_goal()),
        (Tick(600), false)
    );
}

#[test]
fn a_draw_goes_to_golden_goal_and_the_next_goal_wins() {
    let mut scene = lasting(1, None);
    scene.next(EventKind::GoldenGoal);
    scene.run(500);
    assert_eq!(scene.state.clock_ticks(&scene.setup), 500);
    score_for_home(&mut scene);
    scene.next(EventKind::FinalWhistle);
    assert_eq!(
        (scene.state.leader(), scene.count(EventKind::KickOff)),
        (Some(Team::Home), 0)
    );
}

#[test]
fn an_equaliser_on_the_whistle_does_not_count_as_the_golden_goal() {
    let mut scene = lasting(1, None);
    scene.state.score = [0, 1];
    scene.run(59).loose_ball(at!(24.2, 0), Vec2::ZERO);
    scene.next(EventKind::KickOff);
    assert_eq!(scene.count(EventKind::GoldenGoal), 1);
    assert!(scene.state.is_golden_goal());
}

#[test]
fn a_draw_stands_when_overtime_runs_out() {
    for (overtime, end) in [(0, 60), (2, 180)] {
        let mut scene = lasting(1, Some(overtime));
        scene.next(EventKind::FinalWhistle);
        assert_eq!((scene.state.tick, scene.state.leader()), (Tick(end), None));
    }
}

#[test]
fn no_match_outlasts_max_ticks() {
    for overtime_seconds in [None, Some(u16::MAX)] {
        let options = Options {
            seconds: 3600,
            overtime_seconds,
            ..Options::default()
        };
        let mut scene = Scene::with(options);
        (scene.state.tick, scene.state.notebook.stoppage) = (Tick(MAX_TICKS - 1), 1000);
        assert!(scene.run(1).state.is_over());
    }
}

#[test]
fn reaching_the_goal_limit_or_filling_the_scoreboard_wins() {
    for (goal_limit, before) in [(Some(3), 2), (None, 254)] {
        let mut scene = Scene::with(Options {
            goal_limit,
            ..Options::default()
        });
        scene.state.score = [before, 1];
        score_for_home(&mut scene);
        let pause = scene.setup.tuning.goal_pause_ticks.0;
        assert!(scene.run(pause + 50).state.is_over());
    }
}

#[test]
fn stepping_a_finished_match_changes_nothing() {
    let mut scene = lasting(1, Some(0));
    scene.next(EventKind::FinalWhistle);
    let (state, events) = (scene.state, scene.events.len());
    scene.hold(ANN, EAST.with(Shoot)).run(10);
    assert_eq!((scene.state, scene.events.len()), (state, events));
}

#[test]
fn events_have_the_documented_json() {
    let json = |event: Event| serde_json::to_string(&event).unwrap();
    assert_eq!(
        json(Event::Possession {
            seat: Seat(4).into()
        }),
        r#"{"kind":"possession","seat":4}"#
    );
    assert_eq!(
        json(Event::Save {
            seat: Actor::Keeper(Team::Home),
            team: Team::Home,
            caught: true
        }),
        r#"{"kind":"save","seat":"keeper","team":"home","caught":true}"#
    );
}
