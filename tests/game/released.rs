//! What a release wrote, in `tests/released`, which every later build must read the same.
//!
//! Each `.jsonl` file there is what that release printed. If a test here fails, something that
//! players have kept has broken. Fix the code, never those files.

use std::fs;
use std::path::{Path, PathBuf};

use dragback::replay::{Replay, read_tuning};
use dragback::sim::{Rules, Trial, Tuning};
use dragback::store;
use dragback::trial::{Ghost, Medal};
use serde_json::{Value, json};

use crate::support::Home;

fn release() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/ea5b089")
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => _ = fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
        }
    }
}

/// A home that holds a copy of the release's files.
fn upgraded() -> Home {
    let home = Home::new();
    copy_folder(&release(), &home.path(""));
    home
}

/// A later build may print more keys, but each that the release printed must be as it was.
fn assert_keeps(now: &Value, then: &Value) {
    for (key, value) in then.as_object().unwrap() {
        assert_eq!(&now[key], value, "{key} of {then}");
    }
}

#[test]
fn each_replay_record_and_report_keeps_its_hash_time_medal_and_marks() {
    let home = upgraded();
    let printed = home.lines("verify.jsonl");
    assert_eq!(printed.len(), 13);
    for then in printed {
        let file = then["file"].as_str().unwrap();
        let now = home.run(&format!("replay verify --json {file}")).json();
        assert_keeps(&now, &then);
    }
}

#[test]
fn each_personal_best_stands_or_is_listed_under_its_rules_and_keeps_its_medal() {
    let home = upgraded();
    for (trial, ticks, medal) in [
        ("slalom", 834, "silver"),
        ("targets", 928, "bronze"),
        ("keeper", 288, "gold"),
        ("gauntlet", 1007, "bronze"),
        ("curl", 579, "silver"),
        ("tour", 2736, "gold"),
    ] {
        let listed = home.run(&format!("trial {trial} --list --json"));
        assert_eq!(listed.stderr, "", "no file is skipped");
        let listed = listed.json();
        let outdated = json!([{"rules_version": 1, "best_ticks": ticks, "medal": medal}]);
        if listed["best_ticks"] == ticks {
            assert_eq!(listed["medal"], medal, "{listed}");
            assert_eq!(listed["outdated_bests"], json!([]));
        } else {
            assert_eq!(listed["outdated_bests"], outdated, "{listed}");
        }
    }
}

#[test]
fn each_authors_ghost_keeps_its_time_hash_and_gold() {
    for (trial, ticks, hash) in [
        (Trial::Slalom, 618, 0xb6d3_0963_c3b3_fdf8),
        (Trial::Walls, 547, 0xf95c_547c_b356_fc50),
        (Trial::Targets, 404, 0xfa86_2958_d2bb_68d7),
        (Trial::Curl, 309, 0xa797_6634_b83e_72ed),
        (Trial::Keeper, 288, 0xdbcb_3fab_55d2_09e5),
        (Trial::Gauntlet, 570, 0x5867_5489_8d81_04ca),
        (Trial::Tour, 2736, 0x5b83_bcae_7784_cc9d),
    ] {
        let ghost = Ghost::author(trial).unwrap();
        let (result, end) = (ghost.result(), ghost.replay().verify().unwrap());
        assert_eq!(
            (result.time().unwrap().0, end.checksum(), result.medal()),
            (ticks, hash, Some(Medal::Gold)),
            "{trial}"
        );
        assert!(ghost.setup().has_standard_tuning(), "{trial}");
    }
}

#[test]
fn each_script_gives_the_same_match_whatever_it_leaves_unsaid() {
    let home = upgraded();
    let printed = home.lines("import.jsonl");
    assert_eq!(printed.len(), 4);
    for then in printed {
        let file = then["file"].as_str().unwrap();
        let script = file.replace(".dragback", ".txt");
        let now = home.run(&format!("replay import {script} -o {file} --json"));
        assert_keeps(&now.json(), &then);
    }
}

#[test]
fn the_states_in_desync_reports_still_name_the_fields_that_differed() {
    let home = upgraded();
    let reports = store::list(&home.path("data/desyncs")).unwrap();
    let mut names = Vec::from_iter(reports.iter().map(|it| it.file_name().unwrap()));
    names.sort();
    let [a, b] = [0, 1].map(|index| names[index].display());
    let now = home.run(&format!(
        "replay diff data/desyncs/{a} data/desyncs/{b} --json"
    ));
    let then = &home.lines("diff.jsonl")[0];
    assert_eq!(then["diverged"], "simulation");
    assert_keeps(&serde_json::from_str(&now.stdout).unwrap(), then);
}

#[test]
fn a_setup_is_written_back_as_the_same_bytes() {
    for then in upgraded().lines("verify.jsonl") {
        let file = fs::read(release().join(then["file"].as_str().unwrap())).unwrap();
        let setup = Replay::from_bytes(&file).unwrap().setup().clone();
        assert!(file.starts_with(&Replay::new(setup).to_bytes()), "{then}");
    }
}

#[test]
fn each_tuning_value_keeps_its_name_place_range_and_standard_value() {
    let file = fs::read_to_string(release().join("tuning.toml")).unwrap();
    let (read, standard) = (read_tuning(file.as_bytes()), Tuning::standard(Rules::V1));
    let read = read.unwrap();
    let lines = Vec::from_iter(file.lines().filter(|line| line.contains(" = ")));
    assert_eq!(lines.len(), 137);
    assert!(Tuning::parameters().count() >= lines.len());
    for (line, parameter) in lines.into_iter().zip(Tuning::parameters()) {
        // Such as `run_mps = 6.5   # a number from 2 to 10`.
        let words = Vec::from_iter(line.split_whitespace());
        let [name, .., least, "to", most] = words[..] else {
            panic!("{line}");
        };
        assert_eq!(
            (parameter.name(), parameter.get(&standard)),
            (name, parameter.get(&read))
        );
        for end in [least, most] {
            read_tuning(format!("{name} = {end}").as_bytes()).unwrap();
        }
    }
}
