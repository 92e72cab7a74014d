//! The rules of a run. That each course can be finished, and only by its skill, is in `trial`.

use proptest::prelude::*;

use super::properties::{config, setups};
use super::scene::*;
use crate::bot::Bots;

/// A run whose clock has started, with `passed` checkpoints given away and the ball on its spot.
fn running(trial: Trial, passed: usize) -> Scene {
    let mut scene = Scene::of(Setup::for_trial(trial));
    scene.state = State::lined_up_for(&scene.setup, passed);
    scene.state.enter(Phase::Play);
    scene
}

impl Scene {
    fn race(&self) -> Run<'_> {
        self.state.run(&self.setup).unwrap()
    }

    #[track_caller]
    fn next_cue(&mut self) -> Cue {
        let before = self.cues.len();
        self.ticks_until(|scene| scene.cues.len() > before);
        self.cues[before]
    }

    /// Holds Shoot for `charge` ticks, and then only the stick until the ball has left.
    fn shoot(&mut self, aim: Input, charge: u16) -> &mut Self {
        self.hold(ANN, aim.with(Shoot)).run(charge).hold(ANN, aim);
        self.next(EventKind::Shot);
        self
    }

    fn spot(&self) -> Vec2 {
        self.race().course().spot(self.race().passed_on_course())
    }
}

#[test]
fn a_match_is_not_a_run_and_a_run_has_one_seat() {
    let scene = Scene::new();
    assert!(scene.state.run(&scene.setup).is_none());
    for trial in Trial::ALL {
        let setup = Setup::for_trial(trial);
        assert_eq!(
            (setup.validate(), setup.trial()),
            (Ok(()), Some(&trial.into()))
        );
        assert!(setup.seats().eq([Trial::RUNNER]));
    }
}

#[test]
fn a_run_with_other_options_or_another_character_is_refused() {
    let [mut larger, mut stronger] = [Trial::Slalom; 2].map(Setup::for_trial);
    larger.options.size = 5;
    stronger.set_character(ANN, Character::Bruiser);
    assert_eq!(larger.validate(), Err(SetupError::Trial));
    assert_eq!(stronger.validate(), Err(SetupError::Trial));
}

#[test]
fn every_prop_stands_on_the_pitch_and_the_tour_has_each_course() {
    for passed in 0..Track::from(Trial::Tour).checkpoints().count() {
        let scene = running(Trial::Tour, passed);
        let (pitch, run) = (scene.setup.pitch(), scene.race());
        assert!(run.props().any(|prop| prop.status == PropStatus::Next));
        for end in run.props().flat_map(|prop| [prop.span.0, prop.span.1]) {
            assert_eq!(pitch.inside(end, Fx::ZERO), end, "after {passed}");
        }
    }
    let singles = Trial::ALL.into_iter().filter(|&trial| trial < Trial::Tour);
    assert!(singles.flat_map(Trial::courses).eq(Trial::Tour.courses()));
}

#[test]
fn the_clock_starts_on_the_first_move_and_not_for_sprint_or_a_bot() {
    let mut scene = Scene::of(Setup::for_trial(Trial::Slalom));
    let mut bots = Bots::default();
    for _ in 0..600 {
        let mut row = Row::BOTS;
        bots.fill(&scene.state, &scene.setup, &mut row);
        scene.hold(ANN, row[ANN].with(Sprint)).run(1);
    }
    assert_eq!(scene.race().status(), RunStatus::Waiting);
    assert_eq!(scene.race().elapsed(), Ticks::ZERO);
    scene.hold(ANN, EAST).run(1).hold(ANN, IDLE).run(9);
    assert_eq!(scene.race().status(), RunStatus::Running);
    assert_eq!(scene.race().elapsed(), Ticks(10));
}

#[test]
fn a_run_that_is_left_ends_with_no_time_whether_or_not_it_began() {
    for (first, end) in [(EAST, Tick(36_000)), (IDLE, Tick(108_000))] {
        let mut scene = Scene::of(Setup::for_trial(Trial::Slalom));
        scene.hold(ANN, first).run(1).hold(ANN, IDLE);
        scene.run(60_000).run(60_000);
        assert_eq!(scene.state.tick, end);
        assert_eq!(scene.race().status(), RunStatus::Abandoned);
        assert_eq!(scene.race().time(), None);
    }
}

#[test]
fn a_gate_counts_only_in_its_turn_between_its_cones_and_with_the_ball() {
    let passed = |from: Vec2, has_ball: bool| {
        let mut scene = running(Trial::Slalom, 0);
        scene.carrying(ANN, from);
        if !has_ball {
            scene.loose_ball(from + at!(1, 0), at!(15, 0));
        }
        scene.hold(ANN, EAST).run(50).race().splits().len()
    };
    assert_eq!(passed(at!(-12, -2.5), true), 1);
    assert_eq!(passed(at!(-12, -2.5), false), 0);
    assert_eq!(passed(at!(-12, -5), true), 0);
    assert_eq!(passed(at!(-1, -2.5), true), 0);
}

#[test]
fn a_cone_met_head_on_turns_the_runner_aside() {
    let mut scene = running(Trial::Slalom, 0);
    scene.carrying(ANN, at!(-13, -1)).hold(ANN, EAST);
    scene.ticks_until(|scene| scene.player(ANN).position.x > fx!(-9));
    assert!((scene.player(ANN).position.y + Fx::ONE).abs() > fx!(0.5));
}

#[test]
fn a_ball_left_loose_or_put_in_a_net_comes_back_to_the_last_gate() {
    for velocity in [at!(0, 5), at!(30, 0)] {
        let mut scene = running(Trial::Slalom, 1);
        scene.shot_by(ANN, at!(8, 0), velocity);
        assert_eq!(
            [scene.next_cue(), scene.next_cue()],
            [Cue::Miss, Cue::NewBall]
        );
        let gate = scene.race().course().checkpoints[0].mark;
        assert_eq!(scene.state.ball.position, gate.centre());
        assert_eq!(scene.race().splits().len(), 1);
    }
}

#[test]
fn a_wall_pass_must_be_a_pass_that_comes_off_the_lit_board() {
    let mut banked = running(Trial::Walls, 0);
    banked.hold(ANN, NORTH_EAST).tap(ANN, Pass);
    assert_eq!(banked.next_cue(), Cue::Checkpoint);

    let mut shot = running(Trial::Walls, 0);
    assert_eq!(
        shot.shoot(NORTH_EAST, 1).hold(ANN, IDLE).next_cue(),
        Cue::Miss
    );
    let mut straight = running(Trial::Walls, 0);
    straight.carrying(ANN, at!(-8, 3)).tap(ANN, Pass);
    assert_eq!(straight.next_cue(), Cue::Miss);
    let mut dribbled = running(Trial::Walls, 0);
    dribbled.carrying(ANN, at!(-8, 3)).hold(ANN, EAST).run(90);
    assert_eq!(dribbled.cues, []);
}

#[test]
fn the_ball_cannot_be_carried_out_of_a_pen_but_the_runner_can_leave_it() {
    let mut scene = running(Trial::Targets, 0);
    scene.hold(ANN, EAST.with(Sprint)).run(180);
    assert!(scene.player(ANN).position.is_near(scene.spot(), fx!(1.51)));
    scene.tap(ANN, Pass).run(40);
    assert!(!scene.player(ANN).position.is_near(scene.spot(), fx!(3)));
    assert_eq!(scene.next_cue(), Cue::Miss, "a pass is not a shot");
}

#[test]
fn each_target_takes_its_own_aim_and_a_high_one_takes_a_charge() {
    let aims = [EAST, NORTH_EAST, SOUTH_EAST, EAST, NORTH_EAST];
    for (passed, right) in aims.into_iter().enumerate() {
        for (aim, charge) in aims[..3].iter().flat_map(|&aim| [(aim, 3), (aim, 45)]) {
            let mut scene = running(Trial::Targets, passed);
            let is_hit = scene.shoot(aim, charge).next_cue() != Cue::Miss;
            let should_hit = aim == right && (passed < 3 || charge == 45);
            assert_eq!(is_hit, should_hit, "{passed} {aim:?} {charge}");
        }
    }
}

#[test]
fn a_curler_hits_where_no_straight_or_lifted_shot_does() {
    let mut scene = running(Trial::Curl, 0);
    assert_eq!(
        scene.shoot(EAST, 3).hold(ANN, NORTH).next_cue(),
        Cue::Checkpoint
    );
    assert_eq!(scene.next_cue(), Cue::NewBall);
    assert_eq!(scene.state.ball.position, at!(-11, 4));

    for (passed, index) in (0..4).flat_map(|passed| (0..32).map(move |index| (passed, index))) {
        let [aim, back] =
            [index, index + 16].map(|index| IDLE.with_direction(Some(Direction::new(index))));
        for after in [IDLE, back] {
            let mut scene = running(Trial::Curl, passed);
            assert_eq!(scene.shoot(aim, 20).hold(ANN, after).next_cue(), Cue::Miss);
        }
    }
}

#[test]
fn the_keeper_stops_a_shot_at_the_body_and_a_walk_at_the_goal() {
    let mut shot = running(Trial::Keeper, 0);
    assert_eq!(shot.shoot(EAST, 3).next_cue(), Cue::Miss);
    let mut walk = running(Trial::Keeper, 0);
    assert_eq!(walk.hold(ANN, EAST.with(Sprint)).next_cue(), Cue::Miss);
    assert_eq!(walk.state.carrier(), Some(Actor::Keeper(Team::Away)));
    assert_eq!(walk.next_cue(), Cue::NewBall);
    assert_eq!(walk.state.keeper(Team::Away).pose(), KeeperPose::Ready);
}

#[test]
fn only_the_far_goal_counts_against_the_keeper() {
    for (x, cue, score) in [(1, Cue::Checkpoint, [1, 0]), (-1, Cue::Miss, [0, 0])] {
        let mut scene = running(Trial::Keeper, 0);
        scene.shot_by(
            ANN,
            Vec2::new(fx!(17) * x, fx!(1.5)),
            Vec2::new(fx!(25) * x, Fx::ZERO),
        );
        assert_eq!((scene.next_cue(), scene.state.score), (cue, score));
    }
}

#[test]
fn a_defender_wins_the_ball_unless_it_is_dragged_back() {
    let mut scene = running(Trial::Gauntlet, 0);
    scene.hold(ANN, EAST.with(Sprint));
    let mut tackled = scene.clone();
    assert_eq!(tackled.next_cue(), Cue::Miss);
    assert_eq!(tackled.count(EventKind::Tackle), 1);

    scene.ticks_until(|scene| scene.player(ART).velocity.x < fx!(-4));
    assert_eq!(scene.tap(ANN, Skill).next_cue(), Cue::Checkpoint);
    assert_eq!(scene.count(EventKind::Dodge), 1);
}

#[test]
fn the_tour_stops_the_clock_between_courses_and_ends_after_the_last() {
    let mut scene = running(Trial::Tour, 9);
    scene.carrying(ANN, at!(-12, 6.5)).hold(ANN, WEST);
    assert_eq!(scene.next_cue(), Cue::NextCourse);
    let split = scene.race().elapsed();
    assert_eq!(scene.race().course(), &Trial::Walls.courses()[0]);
    assert_eq!(scene.run(40).race().status(), RunStatus::Waiting);
    scene.next(EventKind::KickOff);
    assert_eq!(scene.race().elapsed(), split + Ticks(1));

    let mut scene = running(Trial::Slalom, 9);
    scene.carrying(ANN, at!(-12, 6.5)).hold(ANN, WEST);
    assert_eq!(scene.next_cue(), Cue::Finish);
    assert_eq!(scene.race().time(), Some(split));
    assert_eq!(scene.events.last(), Some(&Event::FinalWhistle));
}

proptest! {
    #![proptest_config(config(320))]

    #[test]
    fn no_tuning_and_no_input_makes_a_run_overflow(wild in setups(), passed in 0..Track::from(Trial::Tour).checkpoints().count()) {
        let mut dice = fastrand::Rng::with_seed(wild.seed);
        let mut scene = running(Trial::Tour, passed);
        scene.setup.tuning = wild.tuning;
        for _ in 0..150 {
            let ball = scene.state.ball.position - scene.player(ANN).position;
            let mut input = Input::from_bits(dice.u16(..));
            if scene.state.carrier().is_none() {
                input = input.with_direction(Direction::nearest(ball));
            }
            scene.hold(ANN, input).run(dice.u16(1..20));
            let run = scene.race();
            assert!(run.splits().is_sorted() && run.props().count() > 0);
            assert!(scene.state.ball.position.x.abs() < fx!(24));
        }
    }
}
