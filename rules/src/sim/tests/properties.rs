//! What holds for any valid setup and any rows.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::scene::*;
use crate::bot::Bots;

/// The same cases on every run, with nothing written to disk.
pub(super) fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 64,
        ..ProptestConfig::default()
    }
}

/// Any valid setup, under any rules. A third have the default tuning, a third have every value anywhere in its
/// range, and a third have every value at an end of it, where overflow would be.
pub(super) fn setups() -> impl Strategy<Value = Setup> {
    (1..=5u8, 0..4u8, 0..3u8, any::<u64>()).prop_map(|(size, mode, wildness, seed)| {
        let mut dice = fastrand::Rng::with_seed(seed);
        let options = Options {
            size,
            seconds: dice.u16(1..=40),
            overtime_seconds: Some(dice.u16(0..=10)),
            goal_limit: dice.bool().then(|| dice.u8(1..=5)),
            mode: if mode == 0 {
                Mode::Classic
            } else {
                Mode::Brawl
            },
            bots: dice.choice(Level::ALL).unwrap(),
        };
        let mut setup = Setup::under(*dice.choice(Rules::ALL).unwrap(), options, seed).unwrap();
        for seat in setup.seats() {
            setup.set_character(seat, dice.choice(Character::ALL).unwrap());
        }
        for line in Tuning::DEFINITIONS.iter().filter(|_| wildness > 0) {
            let range = (line.raw_range)();
            let end = if dice.bool() {
                *range.start()
            } else {
                *range.end()
            };
            (line.set)(
                &mut setup.tuning,
                if wildness == 1 { dice.i32(range) } else { end },
            )
            .unwrap();
        }
        setup.validate().unwrap();
        setup
    })
}

/// Plays a whole match, showing `each` every row with the state and events that it led to.
///
/// Random bits alone would seldom touch the ball, so each seat flips between a bot, a held random
/// pattern, and a new random pattern on every tick.
pub(super) fn play(setup: &Setup, mut each: impl FnMut(&Row, &State, &Events)) {
    let mut dice = fastrand::Rng::with_seed(!setup.seed);
    let (mut state, mut bots) = (State::new(setup), Bots::default());
    let mut hands = [Some(Input::BOT); MAX_SEATS];
    while !state.is_over() {
        if dice.u8(..4) == 0 {
            let pattern = Input::from_bits(dice.u16(..));
            hands[dice.usize(..MAX_SEATS)] =
                [Some(Input::BOT), Some(pattern), Some(pattern), None][dice.usize(..4)];
        }
        let mut row =
            Row(hands.map(|hand| hand.unwrap_or_else(|| Input::from_bits(dice.u16(..) >> 1))));
        bots.fill(&state, setup, &mut row);
        let events = step(&mut state, setup, &row);
        each(&row, &state, &events);
    }
}

fn assert_in_arena(state: &State, setup: &Setup) {
    let (pitch, ball) = (setup.pitch(), &state.ball);
    let is_on_pitch = |point| pitch.inside(point, Fx::ZERO) == point;
    let is_in_goal = ball.position.x.abs() <= pitch.half_length + pitch.goal_depth
        && ball.position.y.abs() <= pitch.goal_half_width
        && ball.height <= pitch.goal_height;
    assert!(is_on_pitch(ball.position) || is_in_goal, "{ball:?}");
    assert!(
        (Fx::ZERO..=Pitch::CEILING).contains(&ball.height),
        "{ball:?}"
    );
    assert!(
        setup
            .seats()
            .all(|seat| is_on_pitch(state.player(seat).position))
    );
    assert!(
        Team::ALL
            .into_iter()
            .all(|team| is_on_pitch(state.keeper(team).position))
    );
}

/// The state has room for only one carrier, so this checks that nobody else acts like one.
fn assert_one_carrier(state: &State, setup: &Setup, events: &Events) {
    assert!(
        events
            .iter()
            .filter(|event| event.kind() == EventKind::Possession)
            .count()
            <= 1
    );
    for seat in setup.seats() {
        let player = state.player(seat);
        let needs_ball = matches!(
            player.action(),
            Action::AimPass | Action::Charge | Action::Kick | Action::Dragback
        );
        assert!(if state.is_carrier(seat) {
            !player.is_knocked_out()
        } else {
            !needs_ball
        });
    }
    for team in Team::ALL {
        assert_eq!(
            state.keeper(team).pose() == KeeperPose::Hold,
            state.carrier() == Some(Actor::Keeper(team))
        );
    }
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn nothing_overflows_or_leaves_the_arena_and_there_is_at_most_one_carrier(setup in setups()) {
        play(&setup, |_, state, events| {
            assert_in_arena(state, &setup);
            assert_one_carrier(state, &setup, events);
            assert!(state.time_played() <= setup.options.last_tick());
            for player in setup.seats().map(|seat| state.player(seat)) {
                assert!(player.health() <= 100 && (Fx::ZERO..=Fx::ONE).contains(&player.stamina()));
                assert_eq!(player.is_knocked_out(), matches!(player.action(), Action::Stagger | Action::Down));
            }
        });
    }
}

proptest! {
    #![proptest_config(config(30))]

    #[test]
    fn the_bot_bit_the_spare_bits_and_unused_seats_change_nothing(setup in setups()) {
        let mut twin = State::new(&setup);
        play(&setup, |row, state, _| {
            let mut other = Row([Input::from_bits(u16::MAX); MAX_SEATS]);
            for seat in setup.seats() {
                other[seat] = Input::from_bits(row[seat].bits() ^ 0xf400);
            }
            step(&mut twin, &setup, &other);
            assert_eq!(twin.checksum(), state.checksum());
        });
    }
}

/// The properties would prove little if their matches never got as far as a save or a knockout.
#[test]
fn the_random_matches_reach_every_kind_of_event() {
    let kinds = std::cell::RefCell::new(std::collections::BTreeSet::new());
    proptest!(config(100), |(setup in setups())| {
        play(&setup, |_, _, events| kinds.borrow_mut().extend(events.iter().map(Event::kind)));
    });
    // These do not happen by chance, so `symmetry` arranges exact ties, and `laws` fouls.
    kinds.borrow_mut().extend([EventKind::Tie, EventKind::Foul]);
    assert_eq!(
        kinds.borrow().len(),
        EventKind::FinalWhistle as usize + 1,
        "{kinds:?}"
    );
}
