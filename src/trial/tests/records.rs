use std::fs;
use std::path::{Path, PathBuf};

use super::*;
use crate::sim::{Input, Options, Tuning, fx};

const TRIAL: Trial = Trial::Slalom;

fn folder(data: &Path) -> PathBuf {
    data.join("records/slalom")
}

fn files(data: &Path) -> Vec<PathBuf> {
    crate::store::list(&folder(data)).unwrap()
}

#[test]
fn the_bests_of_many_runs_are_kept_in_few_files_and_are_the_same_after_a_restart() {
    let data = tempfile::tempdir().unwrap();
    let mut records = Records::open(data.path(), TRIAL);
    let (mut results, mut stored) = (Vec::<RunResult>::new(), 0);
    for seed in 0..80 {
        let submitted = records.submit(&run(TRIAL, seed)).unwrap();
        let is_best = results
            .iter()
            .all(|old| submitted.result.time() < old.time());
        assert_eq!(submitted.improvement.is_personal_best, is_best);
        assert!(submitted.unsaved.is_none());
        stored += usize::from(submitted.improvement != Improvement::default());
        results.push(submitted.result);
    }
    let best_segment = |index| {
        results
            .iter()
            .filter_map(|it| it.segments().nth(index))
            .min()
    };
    let sum = (0..10).filter_map(best_segment).reduce(|a, b| a + b);
    let fastest = results.iter().filter_map(RunResult::time).min();
    assert!(sum < fastest);
    assert!(files(data.path()).len() < stored);

    for records in [records, Records::open(data.path(), TRIAL)] {
        assert_eq!(
            (records.bests().time(), records.bests().sum_of_best()),
            (fastest, sum)
        );
        assert_eq!(result(records.best_run().unwrap()).time(), fastest);
        assert!(records.skipped().is_empty());
    }
}

#[test]
fn a_run_that_is_given_up_keeps_its_segments_but_is_no_personal_best() {
    let data = tempfile::tempdir().unwrap();
    let part = Newcomer::play(Setup::for_trial(TRIAL), 0, 3);
    let submitted = Records::open(data.path(), TRIAL).submit(&part).unwrap();
    assert_eq!(submitted.improvement.best_segments, [0, 1, 2]);

    let mut records = Records::open(data.path(), TRIAL);
    assert_eq!(
        (records.bests().time(), records.bests().sum_of_best()),
        (None, None)
    );
    assert!(records.best_run().is_none());
    assert_eq!(
        records.submit(&part).unwrap().improvement,
        Improvement::default()
    );
}

#[test]
fn only_a_standard_run_of_the_same_trial_counts() {
    let good = run(TRIAL, 0);
    let noted = |note| {
        let mut replay = good.clone();
        replay.note(note);
        replay
    };
    let mut tuned = Setup::for_trial(TRIAL);
    tuned.tuning.run_mps = fx!(7);
    let as_bot = |row: &Row| {
        Row(row
            .0
            .map(|it| Input::from_bits(it.bits() | Input::BOT.bits())))
    };

    let data = tempfile::tempdir().unwrap();
    let mut records = Records::open(data.path(), TRIAL);
    let mut refusal = |replay: Replay| records.submit(&replay).unwrap_err().to_string();
    for replay in [
        noted(Note::ToolAssisted),
        noted(Note::Edited(Trial::RUNNER)),
        Newcomer::play(tuned, 0, usize::MAX),
        replayed(good.setup(), good.rows().iter().map(as_bot)),
    ] {
        assert!(result(&replay).time().is_some());
        assert!(refusal(replay).starts_with("not a standard run"));
    }
    assert_eq!(refusal(run(Trial::Curl, 0)), "a run of curl, not of slalom");
    let game = Replay::new(Setup::new(Options::default(), 0).unwrap());
    assert_eq!(refusal(game), "a match, not a run of a time trial");
    assert_eq!(
        (records.bests(), files(data.path())),
        (&Bests::new(TRIAL.into()), vec![])
    );

    let paused = noted(Note::Paused { milliseconds: 900 });
    assert!(
        records
            .submit(&paused)
            .unwrap()
            .improvement
            .is_personal_best
    );
}

#[test]
fn a_damaged_or_cut_record_is_left_alone_and_the_next_best_stands() {
    let flip: fn(&mut Vec<u8>) = |bytes| bytes[40] ^= 1;
    for (damage, skipped) in [(flip, 1), (Vec::clear, 1), (|bytes| _ = bytes.pop(), 0)] {
        let data = tempfile::tempdir().unwrap();
        let mut records = Records::open(data.path(), TRIAL);
        let slow = records.submit(&run(TRIAL, 0)).unwrap().result;
        let before = files(data.path());
        records.submit(&fast_run(TRIAL)).unwrap();
        let best = files(data.path())
            .into_iter()
            .find(|path| !before.contains(path))
            .unwrap();
        let mut bytes = fs::read(&best).unwrap();
        damage(&mut bytes);
        fs::write(&best, &bytes).unwrap();

        let mut records = Records::open(data.path(), TRIAL);
        assert_eq!(
            (records.bests().time(), records.skipped().len()),
            (slow.time(), skipped)
        );
        for seed in 1..20 {
            records.submit(&run(TRIAL, seed)).unwrap();
        }
        assert_eq!(fs::read(&best).unwrap(), bytes);
    }
}

#[test]
fn a_file_copied_into_the_folder_counts_by_its_rows_and_is_never_deleted() {
    let data = tempfile::tempdir().unwrap();
    let (copied, path) = (
        Newcomer::play(Setup::for_trial(TRIAL), 0, 4),
        folder(data.path()),
    );
    crate::store::replace(&path.join("0.01s-mine.DRAGBACK"), &copied.to_bytes()).unwrap();
    crate::store::replace(&path.join("notes.txt"), b"no replay").unwrap();
    let mut records = Records::open(data.path(), TRIAL);
    assert!(records.skipped().is_empty() && records.bests().time().is_none());
    assert!(!records.bests().segments.is_empty());
    records.submit(&fast_run(TRIAL)).unwrap();
    assert_eq!(files(data.path()).len(), 3);
}

#[test]
fn a_record_that_cannot_be_written_still_counts_harms_none_and_is_written_later() {
    let data = tempfile::tempdir().unwrap();
    let mut records = Records::open(data.path(), TRIAL);
    let slow = records.submit(&run(TRIAL, 0)).unwrap().result;

    // A folder where the file would go refuses the write, as a full disk does.
    let (elsewhere, fast) = (tempfile::tempdir().unwrap(), fast_run(TRIAL));
    Records::open(elsewhere.path(), TRIAL)
        .submit(&fast)
        .unwrap();
    let blocked = folder(data.path()).join(files(elsewhere.path())[0].file_name().unwrap());
    fs::create_dir(&blocked).unwrap();
    let submitted = records.submit(&fast).unwrap();
    assert!(submitted.unsaved.is_some() && submitted.improvement.is_personal_best);
    assert_eq!(records.best_run().map(Replay::rows), Some(fast.rows()));
    assert_eq!(Records::open(data.path(), TRIAL).bests(), &Bests::of(&slow));

    fs::remove_dir(&blocked).unwrap();
    records.save().unwrap();
    assert_eq!(Records::open(data.path(), TRIAL).bests(), records.bests());
}

#[test]
fn a_folder_that_cannot_be_read_is_named() {
    let data = tempfile::tempdir().unwrap();
    crate::store::replace(&folder(data.path()), b"a file").unwrap();
    let records = Records::open(data.path(), TRIAL);
    assert_eq!(records.skipped()[0].path, folder(data.path()));
}

#[test]
fn two_games_that_share_a_folder_lose_neither_ones_records() {
    let data = tempfile::tempdir().unwrap();
    let mut games = [TRIAL; 2].map(|trial| Records::open(data.path(), trial));
    let mut all = Bests::new(TRIAL.into());
    for seed in 0..30 {
        all.add(
            &games[seed as usize % 2]
                .submit(&run(TRIAL, seed))
                .unwrap()
                .result,
        );
    }
    let reopened = Records::open(data.path(), TRIAL);
    assert_eq!(
        (reopened.bests().time(), &reopened.bests().segments),
        (all.time(), &all.segments)
    );
}

/// Stores a slow run and a gold one, and opens them in a game whose defaults `change` has altered.
fn after_a_change(data: &Path, change: fn(&mut Tuning)) -> (Records, RunResult) {
    let mut records = Records::open(data, TRIAL);
    records.submit(&run(TRIAL, 0)).unwrap();
    let best = records.submit(&fast_run(TRIAL)).unwrap().result;
    let mut current = Setup::for_trial(TRIAL);
    change(&mut current.tuning);
    (Records::open_for(data, TRIAL.into(), current), best)
}

#[test]
fn a_record_stands_after_a_change_that_does_not_affect_it() {
    let data = tempfile::tempdir().unwrap();
    let (records, best) = after_a_change(data.path(), |tuning| {
        (tuning.keeper_tired, tuning.keeper_mps) = (fx!(0.9), fx!(9));
    });
    assert_eq!(records.bests(), Records::open(data.path(), TRIAL).bests());
    assert_eq!(records.best_run().map(result), Some(best));
    assert!(records.outdated_bests().is_empty() && records.skipped().is_empty());
}

#[test]
fn a_record_that_a_change_affects_is_listed_apart_and_keeps_its_file_and_medal() {
    let data = tempfile::tempdir().unwrap();
    let (mut records, best) = after_a_change(data.path(), |tuning| {
        (tuning.run_mps, tuning.sprint_mps) = (fx!(6), fx!(8));
    });
    assert_eq!(records.bests(), &Bests::new(TRIAL.into()));
    assert_eq!(records.outdated_bests(), [&best]);
    assert_eq!(records.medal(), None);
    assert_eq!(records.best_medal_ever(), Some(Medal::Gold));
    assert!(records.best_run().is_none() && records.skipped().is_empty());

    let refusal = records.submit(&run(TRIAL, 1)).unwrap_err();
    assert!(matches!(refusal, RunError::Outdated(rules) if rules == best.rules()));
    records.save().unwrap();
    assert_eq!(files(data.path()).len(), 2);
}
