use std::fs;

use super::*;

fn played(outcome: Outcome, round: Option<Round>) -> Appearance {
    Appearance {
        outcome,
        score: [2, 1],
        character: Character::Bruiser,
        bots: round.map(|it| it.rivals().level),
        round,
        goals: 2,
        assists: 0,
        tackles: 3,
    }
}

#[test]
fn only_the_round_that_is_due_moves_the_cup_and_the_final_starts_it_again() {
    let mut career = Career::default();
    career.add(&played(Outcome::Won, Some(Round::Final)));
    assert_eq!(career.cup, Cup::default());
    for defeats in [2, 0, 1] {
        (0..defeats).for_each(|_| career.add(&played(Outcome::Lost, Some(Round::First))));
        (Round::ALL.into_iter()).for_each(|it| career.add(&played(Outcome::Won, Some(it))));
    }
    let cup = career.cup;
    assert_eq!(
        (cup.round, cup.trophies, cup.fewest_defeats),
        (Round::First, 3, Some(0))
    );
    assert_eq!(
        (career.streak, career.best_streak, career.totals().lost()),
        (5, 10, 3)
    );
    assert_eq!(career.recent.len(), RECENT);
}

#[test]
fn windows_that_save_at_once_lose_no_match() {
    let folder = tempfile::tempdir().unwrap();
    let save = || loop {
        match Career::extend(folder.path(), &[played(Outcome::Drawn, None)]) {
            Err(CareerError::Busy) => std::thread::yield_now(),
            saved => break saved.unwrap(),
        }
    };
    std::thread::scope(|windows| {
        for _ in 0..4 {
            windows.spawn(|| (0..25).for_each(|_| _ = save()));
        }
    });
    assert_eq!(Career::read(folder.path()).unwrap().totals().drawn, 100);
}

#[test]
fn a_damaged_file_is_kept_aside_and_a_newer_one_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (path, won) = (
        folder.path().join("career.toml"),
        [played(Outcome::Won, None)],
    );
    fs::write(&path, "format = 1\nstreak = -").unwrap();
    let (career, kept) = Career::extend(folder.path(), &won).unwrap();
    assert!(career.streak == 1 && fs::read_to_string(kept.unwrap()).unwrap().ends_with('-'));

    fs::write(&path, "format = 2").unwrap();
    assert!(matches!(
        Career::extend(folder.path(), &won),
        Err(CareerError::Newer(2))
    ));
    assert_eq!(fs::read_to_string(&path).unwrap(), "format = 2");
}

/// Players keep this file, so this text must go on meaning the same.
#[test]
fn format_1_reads_whole_also_with_windows_line_endings() {
    let text = r#"format = 1
        streak = 1
        best_streak = 1
        best_bots = "normal"
        cup = { round = "semi-final", defeats = 4, trophies = 2, fewest_defeats = 3 }
        characters.bruiser = { matches = 1, won = 1, drawn = 0, goals = 2, assists = 0, tackles = 3 }
        [[recent]]
        outcome = "won"
        score = [2, 1]
        character = "bruiser"
        bots = "normal"
        round = "quarter-final"
        goals = 2
        assists = 0
        tackles = 3"#;
    let cup = Cup {
        round: Round::QuarterFinal,
        defeats: 4,
        trophies: 2,
        fewest_defeats: Some(3),
    };
    let mut expected = Career {
        cup,
        ..Career::default()
    };
    expected.add(&played(Outcome::Won, Some(Round::QuarterFinal)));

    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("career.toml"),
        text.replace('\n', "\r\n"),
    )
    .unwrap();
    assert_eq!(Career::read(folder.path()).unwrap(), expected);
}
