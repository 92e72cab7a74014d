//! Links, comparing, improving and course files, on the command line.

use std::fs;

use dragback::replay::{Day, Note, Replay};
use dragback::sim::{Setup, Trial};
use dragback::trial::{Ghost, Newcomer};
use serde_json::json;

use crate::support::Home;

/// A home with the author's slalom as `fast`, and the clumsy bot's as `slow`.
fn with_runs() -> Home {
    let (home, fast) = (Home::new(), Ghost::author(Trial::Slalom).unwrap());
    let mut slow = Newcomer::play(Setup::for_trial(Trial::Slalom), 0, usize::MAX);
    slow.note(Note::Dated(Day(20_819)));
    fs::write(home.path("fast"), fast.replay().to_bytes()).unwrap();
    fs::write(home.path("slow"), slow.to_bytes()).unwrap();
    home
}

#[test]
fn a_link_imports_as_the_file_that_it_was_made_from_and_says_when_it_is_cut_short() {
    let home = with_runs();
    let link = home.run("replay link slow --page play.example.org").stdout;
    assert!(
        link.starts_with("https://play.example.org/#replay="),
        "{link}"
    );
    let imported = home
        .run(&format!("replay import {link} -o copy --json"))
        .json();
    assert_eq!(
        (&imported["standard"], &imported["date"]),
        (&json!(true), &json!("2027-01-01"))
    );
    assert_eq!(
        fs::read(home.path("copy")).unwrap(),
        fs::read(home.path("slow")).unwrap()
    );
    let cut = &link[..link.len() - 20];
    home.run(&format!("replay import {cut} -o cut"))
        .assert_fails_with("the link is cut short");
}

#[test]
fn a_stretch_of_a_match_is_an_excerpt_that_plays_as_the_match_did() {
    let home = Home::new();
    home.run("sim --record a --json").json();
    let link = home.run("replay link a --from 9000 --to 9400").stdout;
    let part = home
        .run(&format!("replay import {link} -o part --json"))
        .json();
    assert_eq!(
        (&part["excerpt_from"], &part["standard"]),
        (&json!(9000), &json!(false))
    );
    let [whole, part] =
        ["a", "part"].map(|it| home.run(&format!("replay export {it} --to jsonl")).stdout);
    assert!(whole.lines().skip(9000).take(400).eq(part.lines()));
    assert_eq!(
        home.run("replay diff part part --json").json()["diverged"],
        "nothing"
    );
    home.run("replay stats part --json").json();
    home.run("replay export part --to text")
        .assert_fails_with("an excerpt has no text form");
    home.run("replay link a --from 999999")
        .assert_fails_with("the replay runs from tick 0 to");
}

#[test]
fn a_comparison_is_positive_where_the_first_run_was_quicker() {
    let compared = with_runs().run("replay compare fast slow --json").json();
    let segments = compared["segments"].as_array().unwrap();
    let total: i64 = segments
        .iter()
        .map(|it| it["delta_ticks"].as_i64().unwrap())
        .sum();
    assert_eq!(
        (segments.len(), total),
        (10, compared["b_ticks"].as_i64().unwrap() - 618)
    );
    assert!(total > 0);
}

#[test]
fn the_authors_ghost_with_its_mark_cut_out_is_named_as_a_copy() {
    let (home, author) = (Home::new(), Ghost::author(Trial::Slalom).unwrap());
    let mut unmarked = Replay::new(author.setup().clone());
    unmarked.fill(author.replay().rows().iter().copied());
    fs::write(home.path("a"), unmarked.to_bytes()).unwrap();
    assert_eq!(
        home.run("replay verify a --json").json()["copies_author"],
        true
    );
    assert!(home.run("replay verify a").stdout.contains("FLAGGED"));
    assert_eq!(
        with_runs().run("replay verify slow --json").json()["copies_author"],
        false
    );
}

#[test]
fn a_course_file_is_listed_and_its_mistake_is_named_by_line() {
    let home = Home::new();
    fs::write(
        home.path("good"),
        "title Mine\r\nmedals 9 8 7\r\ngate 5,-2 5,2\r\n",
    )
    .unwrap();
    let listed = home.run("trial --course good --list --json").json();
    assert_eq!(
        (&listed["title"], &listed["medal_ticks"]),
        (&json!("Mine"), &json!([540, 480, 420]))
    );
    fs::write(home.path("bad"), "title Mine\n\ngate 5,-2 5,20\n").unwrap();
    home.run("trial --course bad")
        .assert_fails_with("bad: line 3: 5,20 is off the pitch");
    assert_eq!(
        home.run("trial daily-2027-02-03 --list --json").json()["title"],
        "Daily 2027-02-03"
    );
}

#[cfg(feature = "game")]
#[test]
fn a_missing_ffmpeg_and_a_missing_livesplit_are_said_plainly() {
    let home = with_runs();
    let mut command = home.command("replay video fast -o a.mp4");
    command.env("PATH", "");
    (crate::support::Running::start(command).finish()).assert_fails_with("clips need ffmpeg");
    home.run("replay video fast -o a.avi")
        .assert_fails_with(".mp4, .webm or .gif");
    let closed = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    home.run(&format!("trial slalom --livesplit={closed}"))
        .assert_fails_with("cannot reach LiveSplit");
}

#[cfg(not(feature = "game"))]
#[test]
fn a_command_that_this_build_lacks_names_its_feature() {
    for line in [
        "play",
        "replay video a -o a.gif",
        "trial slalom",
        "synctest",
    ] {
        let refused = Home::new().run(line);
        assert!(
            refused.status == Some(2) && refused.stderr.contains("`game` feature"),
            "{refused:?}"
        );
    }
}
