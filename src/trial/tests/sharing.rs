//! Links, comparisons, copies, the course of the day, and the search.

use super::*;
use crate::replay::{Day, Link};
use crate::sim::{Button, Course, Direction, Input, Tick};

/// 2027-01-01.
const FIRST_DAY: u16 = 20_819;

fn singles() -> impl Iterator<Item = Trial> {
    Trial::ALL.into_iter().filter(|&it| it != Trial::Tour)
}

fn link_length(run: &Replay) -> usize {
    let mut run = run.clone();
    let mut roster = crate::roster::Roster::default();
    roster.seats[0] = crate::roster::Occupant::Present(crate::roster::Person {
        name: "Robin Goodfellow".parse().unwrap(),
        machine: crate::roster::MachineId(0),
    });
    run.note(Note::Roster(Box::new(roster)));
    run.note(Note::Dated(Day(FIRST_DAY)));
    let link = Link::write(&run, Tick(0), Some("https://play.example.org/")).unwrap();
    assert_eq!(
        result(&Link::read(&link).unwrap().play().unwrap()),
        result(&run)
    );
    link.len()
}

#[test]
fn a_link_to_a_run_of_one_course_is_at_most_600_characters() {
    for trial in singles() {
        let fast = fast_run(trial);
        // A stick passes through every direction on its way from one to the next.
        let mut at = 0_u8;
        let swept = fast.rows().iter().map(|&(mut row)| {
            let input = &mut row[Trial::RUNNER];
            let turn = input
                .direction()
                .map_or(0, |it| it.index().wrapping_sub(at) % 32);
            at = (at + [0, 1, 31][usize::from(turn > 0) + usize::from(turn > 16)]) % 32;
            *input = input.with_direction(Some(Direction::new(at)));
            row
        });
        let mut runs = vec![replayed(fast.setup(), swept), fast];
        let end = runs[0].verify().unwrap();
        runs[0].check(&end);
        runs.extend(
            (0..20)
                .filter(|_| trial < Trial::Tour)
                .map(|it| run(trial, it)),
        );
        let lengths = Vec::from_iter(runs.iter().map(link_length));
        println!("{trial}: {lengths:?}");
        assert!(lengths.iter().all(|&length| length <= 600), "{trial}");
    }
}

#[test]
fn a_comparison_adds_up_to_the_gap_and_the_graph_agrees_at_each_checkpoint() {
    let (fast, slow) = (fast_run(Trial::Slalom), run(Trial::Slalom, 0));
    let segments = compare(&result(&fast), &result(&slow)).unwrap();
    let [a, b] = [&fast, &slow].map(|it| i32::from(result(it).time().unwrap().0));
    assert_eq!(segments.iter().map(|it| it.delta_ticks).sum::<i32>(), b - a);
    let lines = [&fast, &slow].map(RacingLine::of);
    for (segment, split) in segments.iter().zip(result(&fast).splits()) {
        let lead = lines[0].lead_over(&lines[1], usize::from(split.0) - 1);
        assert_eq!(lead, Some(segment.total_delta_ticks));
    }
    let error = compare(&result(&fast), &result(&fast_run(Trial::Curl))).unwrap_err();
    assert_eq!(error.to_string(), "a run of curl, not of slalom");
}

#[test]
fn a_touched_up_copy_is_like_its_original_and_two_tries_at_a_course_are_not_alike() {
    for trial in Trial::ALL {
        let original = fast_run(trial);
        let mut rows = [&[Row::default(); 40], original.rows()].concat();
        for (tick, input) in rows.iter_mut().map(|it| &mut it[Trial::RUNNER]).enumerate() {
            *input = input.with_call(tick % 5 == 0).with(Button::Sprint);
            let nudged = input
                .direction()
                .map(|it| Direction::new((it.index() + 1) % 32));
            *input = input.with_direction(if tick % 2 == 0 {
                nudged
            } else {
                input.direction()
            });
        }
        let mut copy = Replay::new(original.setup().clone());
        copy.fill(rows);
        assert!(Fingerprint::of(&copy).is_like_an_authors(), "{trial}");
    }
    for trial in Trial::ALL.into_iter().filter(|&it| it < Trial::Tour) {
        let prints = Vec::from_iter((0..100).map(|seed| Fingerprint::of(&run(trial, seed))));
        let is_taken_for_a_copy = |&index: &usize| {
            let print = &prints[index];
            print.is_like_an_authors() || prints[..index].iter().any(|it| it.is_like(print))
        };
        let mistaken = (0..prints.len()).filter(is_taken_for_a_copy).count();
        assert_eq!(mistaken, 0, "{trial}");
    }
}

#[test]
fn the_course_of_each_day_is_valid_and_never_changes() {
    let mut text = String::new();
    for day in (FIRST_DAY..FIRST_DAY + 3660).map(Day) {
        let track = daily(day);
        assert_eq!(track.courses()[0].validate(), Ok(()), "{day}");
        assert_eq!(
            (day_of(&track), day.to_string().parse()),
            (Some(day), Ok(day))
        );
        text += &track.courses()[0].to_string();
    }
    assert_eq!(
        xxhash_rust::xxh3::xxh3_64(text.as_bytes()),
        13873768530151131176
    );
    let mut easier = daily(Day(FIRST_DAY)).courses()[0].clone();
    easier.checkpoints.truncate(1);
    assert_eq!(day_of(&easier.into()), None);
}

fn search_days(count: u16) {
    let quick = Search {
        width: 20,
        kickers: 2,
        ..Search::FOR_GHOSTS
    };
    let (mut times, mut golds) = (Vec::new(), 0);
    for day in (FIRST_DAY..FIRST_DAY + count).map(Day) {
        let setup = Setup::for_trial(daily(day));
        let finish = |it: &Search| it.finish(&setup, &[], Some(40 * 60), || false);
        let inputs = [quick, Search::FOR_GHOSTS].iter().find_map(finish);
        let run = result(&scripted_run(
            &setup,
            &inputs.unwrap_or_else(|| panic!("{day}")),
        ));
        golds += usize::from(run.medal() == Some(Medal::Gold));
        times.push(run.time().unwrap());
    }
    times.sort();
    let [least, median, most] = [0, times.len() / 2, times.len() - 1].map(|it| Clock(times[it]));
    println!("{count} days: {least} to {most}, median {median}; {golds} with gold");
    assert!(least.0 >= Ticks(8 * 60));
}

#[test]
fn a_search_finishes_a_week_of_daily_courses_in_8_to_40_seconds() {
    search_days(7);
}

#[test]
#[ignore = "takes minutes"]
fn a_search_finishes_two_years_of_daily_courses_in_8_to_40_seconds() {
    search_days(740);
}

#[test]
fn the_search_improves_on_a_clumsy_run() {
    let clumsy = run(Trial::Slalom, 0);
    let mut improver = Improver::new(&clumsy, 0).unwrap();
    assert!((0..5).any(|_| improver.try_again(|| false)));
    let better = result(&improver.best());
    assert!(better.time().unwrap() < result(&clumsy).time().unwrap() && !better.is_standard());
}

#[test]
fn the_authors_run_sets_a_courses_medals_and_keeps_its_hash() {
    let course: Course = "title Mine\nstart -15,0\ngate 15,-2 15,2".parse().unwrap();
    let (setup, mut row) = (Setup::for_trial(course), Row::default());
    row[Trial::RUNNER] = Input::default().with_direction(Some(Direction::new(0)));
    assert_eq!(as_authors_run(&replayed(&setup, [row; 100])), None);
    let run = replayed(&setup, [row; 400]);
    let authors = as_authors_run(&run).unwrap();
    assert_eq!(authors.verify(), run.verify());
    let (before, after) = (result(&run), result(&authors));
    assert_eq!((before.medal(), after.medal()), (None, Some(Medal::Gold)));
    assert_eq!(after.trial().author(), before.time());
}

#[test]
fn livesplit_is_started_split_on_the_tick_and_reset() {
    let (run, mut timer, mut said) = (fast_run(Trial::Keeper), LiveSplit::default(), String::new());
    let mut follow = |state: &State| said += &timer.follow(&state.run(run.setup()).unwrap());
    run.play(|state, _| follow(state)).unwrap();
    follow(&run.first_state());
    let lines = Vec::from_iter(said.split_terminator("\r\n"));
    assert_eq!(
        lines[..4],
        ["reset", "starttimer", "initgametime", "pausegametime"]
    );
    let splits = lines
        .windows(2)
        .filter(|it| it[1] == "split")
        .map(|it| it[0]);
    let expected = Vec::from_iter(result(&run).splits().iter().map(|&it| Clock(it)));
    assert!(splits.eq(expected.iter().map(|it| format!("setgametime {it}"))));
    assert!(said.ends_with("split\r\nreset\r\n"));
}
