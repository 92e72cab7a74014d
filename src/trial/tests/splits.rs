use livesplit_core::run::parser::livesplit::parse;
use livesplit_core::{Segment, Time};

use super::*;

#[test]
fn times_read_in_hundredths_and_no_two_ticks_read_alike() {
    let read = |ticks| Clock(Ticks(ticks)).to_string();
    assert_eq!(
        [0, 1, 561, 3599, 3750].map(read),
        ["0.00", "0.02", "9.35", "59.98", "1:02.50"]
    );
    assert!((0..u16::MAX).all(|ticks| read(ticks) != read(ticks + 1)));
    let gap = |time| Gap::between(Ticks(time), Ticks(100)).to_string();
    assert_eq!([79, 100, 160].map(gap), ["-0.35", "+0.00", "+1.00"]);
}

#[test]
fn a_live_run_is_compared_at_each_checkpoint_and_as_soon_as_it_is_late() {
    let (fast, slow) = (fast_run(Trial::Slalom), run(Trial::Slalom, 0));
    let (bests, end) = (Bests::of(&result(&fast)), result(&slow));
    let (due, mut possible) = (bests.splits[0], bests.sum_of_best());
    let last = slow.play(|state, _| {
        let run = state.run(slow.setup()).unwrap();
        match run.splits() {
            [] if run.elapsed() <= due => assert_eq!(bests.gap(&run), None),
            [] => assert_eq!(bests.gap(&run), Some(Gap::between(run.elapsed(), due))),
            _ => assert!(!bests.gap(&run).unwrap().is_ahead),
        }
        if let Some(now) = bests.best_possible(&run) {
            assert!(now >= run.elapsed() && now <= end.time().unwrap());
            possible = Some(now);
        }
    });
    assert_eq!(possible, end.time());
    let gap = Gap::between(end.time().unwrap(), bests.time().unwrap());
    assert_eq!(
        bests.gap(&last.unwrap().run(slow.setup()).unwrap()),
        Some(gap)
    );
}

#[test]
fn the_table_has_a_line_for_each_checkpoint_and_marks_best_segments() {
    let bests = Bests::of(&result(&run(Trial::Walls, 0)));
    let [first, second] = [bests.splits[0], bests.splits[1]];
    let table = bests.table(&[Ticks(first.0 - 6), second]);
    let lines = table.iter().map(|line| {
        let gap = line.gap.map_or(String::new(), |gap| gap.to_string());
        format!("{} {gap} {}", line.name, line.is_best_segment)
    });
    let expected = [
        "Wall pass 1 -0.10 true",
        "Wall pass 2 +0.00 false",
        "Wall pass 3  false",
        "Wall pass 4  false",
    ];
    assert_eq!(Vec::from_iter(lines), expected);
}

/// One of each segment's times as LiveSplit reads it, to the microsecond, back in ticks.
fn ticks_in(lss: &str, which: fn(&Segment) -> Time) -> Vec<Ticks> {
    let read = parse(lss).unwrap();
    let times = read.segments().iter().map(which).filter_map(|time| {
        assert_eq!(time.real_time, time.game_time);
        let ticks = time.game_time?.total_seconds() * 60.0;
        assert!((ticks - ticks.round()).abs() < 60e-6);
        Some(Ticks(ticks.round() as u16))
    });
    times.collect()
}

#[test]
fn livesplit_reads_the_personal_best_and_the_best_segments_of_each_trial() {
    // The clumsy bot cannot finish all of the harder courses.
    for trial in Trial::ALL.into_iter().filter(|&trial| trial <= Trial::Tour) {
        let results = Vec::from_iter((0..4).map(|seed| result(&run(trial, seed))));
        let mut bests = Bests::new(trial.into());
        results.iter().for_each(|result| _ = bests.add(result));
        let lss = bests.to_lss(None);
        let fastest = results.iter().min_by_key(|result| result.time()).unwrap();
        assert_eq!(
            ticks_in(&lss, Segment::personal_best_split_time),
            fastest.splits()
        );
        assert_eq!(ticks_in(&lss, Segment::best_segment_time), bests.segments);
        let read = parse(&lss).unwrap();
        assert_eq!(
            (read.game_name(), read.category_name()),
            ("Dragback", Track::from(trial).title())
        );
    }
}

#[test]
fn livesplit_reads_an_unfinished_tour_with_a_section_for_each_course() {
    let part = result(&Newcomer::play(Setup::for_trial(Trial::Tour), 0, 12));
    let lss = part.to_lss(None);
    assert_eq!(
        ticks_in(&lss, Segment::personal_best_split_time),
        part.splits()
    );
    let read = parse(&lss).unwrap();
    let names = Vec::from_iter(read.segments().iter().map(Segment::name));
    assert_eq!(names.len(), 31);
    assert_eq!(names[8..11], ["-Gate 9", "{Slalom}Gate 10", "-Wall pass 1"]);
}

#[test]
fn a_runners_name_stays_text_and_a_scripted_run_says_so() {
    let name = "</Variable>&amp; <\"Zoë\"> ]]>";
    let ghost = Ghost::author(Trial::Curl).unwrap();
    let read = parse(&ghost.result().to_lss(Some(&format!("{name}\0\u{1b}")))).unwrap();
    assert_eq!(read.metadata().custom_variable_value("Runner"), Some(name));
    assert_eq!(read.category_name(), "Curlers (not standard)");
}
