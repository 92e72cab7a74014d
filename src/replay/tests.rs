//! Properties of whole replays, over seeded matches and runs.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Analysis, Credit, Highlight, Note, Replay, ShotOutcome, Tally, Timeline};
use crate::bot::{Bots, Strategy as Bot, play_out};
use crate::roster::{MachineId, Name, Occupant, Person, Roster};
use crate::sim::{
    Character, Event, Events, Fx, Input, Level, Mode, Options, Row, Seat, Setup, State, Team, Tick,
    Trial, Tuning, step,
};

/// A match or a run with an odd setup, in which people mash among the bots. It may stop early.
fn any_replay(seed: u64) -> Replay {
    let mut random = fastrand::Rng::with_seed(seed);
    let options = Options {
        size: random.u8(1..=5),
        seconds: random.u16(1..15),
        overtime_seconds: random.bool().then(|| random.u16(..3)),
        goal_limit: random.bool().then(|| random.u8(1..)),
        mode: random.choice(Mode::ALL).unwrap(),
        bots: random.choice(Level::ALL).unwrap(),
    };
    let mut setup = Setup::new(options, random.u64(..)).unwrap();
    let mut places = Vec::from_iter(setup.seats().map(|s| (setup.team(s), setup.place(s))));
    random.shuffle(&mut places);
    for (seat, (team, place)) in setup.seats().zip(places) {
        setup.set_place(seat, team, place);
        setup.set_character(seat, random.choice(Character::ALL).unwrap());
    }
    setup.set_first_kick_off(random.choice(Team::ALL).unwrap());
    if random.u8(..4) == 0 {
        setup = Setup::for_trial(random.choice(Trial::ALL).unwrap());
    }
    for name in ["run_mps", "spin_kept", "dash_ticks"] {
        let value = Fx::ratio(
            random.choice([7, 30, 2001, 3000]).unwrap(),
            random.choice([1, 333, 4001]).unwrap(),
        );
        _ = Tuning::parameter(name)
            .unwrap()
            .set(&mut setup.tuning, value);
    }

    let (mut state, mut bots) = (State::new(&setup), Bots::default());
    let (mut replay, mut held) = (Replay::new(setup.clone()), Row::default());
    for _ in 0..random.u32(..1000) {
        let seat = random.choice(Vec::from_iter(setup.seats())).unwrap();
        held[seat] = Input::from_bits(random.u16(..));
        let mut row = held;
        bots.fill(&state, &setup, &mut row);
        step(&mut state, &setup, &row);
        replay.push(row, &state);
        if state.is_over() {
            break;
        }
    }
    replay.check(&state);
    replay
}

fn states(replay: &Replay) -> Vec<State> {
    let mut states = vec![State::new(replay.setup())];
    replay.play(|state, _| states.push(*state)).unwrap();
    states
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_seek_equals_playing_straight_through(
        seed: u64,
        ticks in prop::collection::vec(0..1100_usize, 40),
    ) {
        let replay = any_replay(seed);
        let states = states(&replay);
        let timeline = Timeline::new(replay, |_, _| ()).unwrap();
        for tick in ticks.into_iter().chain([0, 119, 120, 121, states.len() - 1]) {
            prop_assert_eq!(timeline.seek(Tick(tick as u32)), states[tick.min(states.len() - 1)]);
        }
    }

    #[test]
    fn file_to_text_to_file_gives_the_same_match(seed: u64) {
        let first = Replay::from_bytes(&any_replay(seed).to_bytes()).unwrap();
        let imported = Replay::from_text(first.to_text().unwrap().as_bytes()).unwrap();
        let second = Replay::from_bytes(&imported.replay.to_bytes()).unwrap();
        prop_assert_eq!(second.setup(), first.setup());
        prop_assert!(states(&second) == states(&first));
    }

    #[test]
    fn a_take_over_keeps_the_match_up_to_its_tick(seed: u64, tick in 0..1000_u32) {
        let replay = any_replay(seed);
        let (tick, states) = (Tick(tick).min(replay.end()), states(&replay));
        let mut part = replay.taken_over(tick, Trial::RUNNER);
        part.check(&states[tick.0 as usize]);
        let saved = Replay::from_bytes(&part.to_bytes()).unwrap();
        prop_assert_eq!(saved.verify(), Ok(states[tick.0 as usize]));
        prop_assert!(!saved.is_standard());
    }
}

#[test]
fn a_study_agrees_with_what_happened() {
    let setup = Setup::new(Options::default(), 2).unwrap();
    let (mut replay, mut events) = (Replay::new(setup.clone()), Vec::new());
    let end = play_out(&setup, [Bot::Level(Level::Hard); 2], |row, state, new| {
        replay.push(*row, state);
        events.extend(new.iter().map(|&event| (state.tick, event)));
    });
    let analysis = Analysis::new(replay).unwrap();

    let total = analysis.stats.total();
    let count = |is_it: fn(&Highlight) -> bool| {
        analysis
            .highlights
            .iter()
            .filter(|(_, it)| is_it(it))
            .count() as u64
    };
    assert_eq!(
        count(|it| matches!(it, Highlight::Goal(_))),
        u64::from(end.score[0] + end.score[1])
    );
    assert_eq!(count(|it| *it == Highlight::Knockout), total.knockouts);
    let shots = analysis.maps.shots();
    let ended = |outcome| shots.iter().filter(|it| it.outcome == outcome).count() as u64;
    assert_eq!(shots.len() as u64, total.shots);
    assert!((1..=total.goals).contains(&ended(ShotOutcome::Goal)));
    assert!((1..=total.saves).contains(&ended(ShotOutcome::Saved)));
    let live: u32 = analysis.maps.heat(None).0.iter().flatten().sum();
    assert!((total.possession_ticks..end.tick.0.into()).contains(&u64::from(live)));

    assert!(analysis.contests.len() > 10);
    for (tick, contest) in &analysis.contests {
        let is_told = |&(at, event): &(Tick, Event)| {
            at == *tick
                && match event {
                    Event::Tie => contest.winner.is_none(),
                    Event::Possession { .. } | Event::Block { .. } | Event::Save { .. } => {
                        event.actor() == contest.winner
                    }
                    _ => false,
                }
        };
        assert!(events.iter().any(is_told), "{tick}: {contest:?}");
    }
    let tackles = events
        .iter()
        .filter(|it| matches!(it.1, Event::Tackle { .. }));
    for (tick, _) in tackles {
        let (_, contest) = analysis.contest_before(*tick, 0).unwrap();
        assert_eq!(contest.reason, crate::sim::Reason::Slide);
    }
}

/// The goals of each line that `replay` gives seat 0, by name.
fn goals_in_first_seat(replay: &Replay) -> Vec<(Option<String>, u64)> {
    let (stats, seat) = (Analysis::new(replay.clone()).unwrap().stats, Seat::ALL[0]);
    let (credits, mut sum) = (stats.credits(seat), Tally::default());
    credits.iter().for_each(|credit| sum += credit.tally);
    assert_eq!(sum, stats.of(seat.into()));
    let name = |credit: &Credit| credit.person.as_ref().map(Name::to_string);
    Vec::from_iter(credits.iter().map(|it| (name(it), it.tally.goals)))
}

#[test]
fn a_goal_goes_to_whoever_was_playing_the_seat_when_it_was_shot() {
    // Seat 0 scores three goals in this run.
    let run = Replay::from_bytes(include_bytes!("../../assets/ghosts/keeper.dragback")).unwrap();
    let mut shots = Vec::new();
    let find_shots = |state: &State, events: &Events| {
        if events.iter().any(|it| matches!(it, Event::Shot { .. })) {
            shots.push(state.tick);
        }
    };
    run.play(find_shots).unwrap();
    let after_first_shot = shots[0].0 as usize;

    let holding = |occupant: fn(Person) -> Occupant, name: &str| {
        let (name, machine, mut roster) = (name.parse().unwrap(), MachineId(0), Roster::default());
        roster.seats[0] = occupant(Person { name, machine });
        Note::Roster(Box::new(roster))
    };
    let (ann, bob) = (Some("Ann".to_string()), Some("Bob".to_string()));
    let present = |name| holding(Occupant::Present, name);
    let (no_one, away) = (
        Note::Roster(Box::default()),
        holding(Occupant::Absent, "Ann"),
    );
    let (early, late) = (0..after_first_shot, after_first_shot..run.rows.len());
    for (first, second, bots_rows, expected) in [
        (present("Ann"), present("Ann"), 0..0, vec![(&ann, 3)]),
        (
            present("Ann"),
            away,
            late.clone(),
            vec![(&ann, 1), (&None, 2)],
        ),
        (
            present("Ann"),
            present("Ann"),
            late,
            vec![(&ann, 1), (&None, 2)],
        ),
        (no_one, present("Ann"), early, vec![(&ann, 2), (&None, 1)]),
        (
            present("Ann"),
            present("Bob"),
            0..0,
            vec![(&ann, 1), (&bob, 2)],
        ),
    ] {
        let mut replay = run.clone();
        replay.notes = vec![(Tick(0), first), (shots[0], second)];
        for row in &mut replay.rows[bots_rows] {
            row.0[0] = Input::from_bits(row.0[0].bits() | Input::BOT.bits());
        }
        let expected = expected.into_iter().map(|(name, n)| (name.clone(), n));
        assert_eq!(goals_in_first_seat(&replay), Vec::from_iter(expected));
    }
}
