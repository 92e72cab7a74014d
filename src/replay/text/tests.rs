//! The text form, as people write and save it.

use crate::replay::{Imported, Replay};
use crate::sim::{
    Button, Character, Direction, Input, Options, Rules, Seat, Setup, Team, Tick, Trial,
};

const SCRIPT: &str = r#"# A kick-off, and a shot.
rules 1
size 2
seconds 30
overtime none
mode classic
kick-off away
kits sky claret
tune run_mps 7.1
tune charge_ticks 30

seat 0 away place 1 bruiser
  70 d3 sprint   # nearly up-right
seat 3 home place 0
  50
  20 down-left shoot call
"#;

fn import(text: &str) -> Imported {
    Replay::from_text(text.as_bytes()).unwrap()
}

fn seat(number: u8) -> Seat {
    Seat::new(number).unwrap()
}

#[test]
fn a_script_says_what_is_held_and_is_marked_as_tool_assisted() {
    let Imported { replay, end, .. } = import(SCRIPT);
    let (setup, last) = (replay.setup(), replay.rows()[69]);
    assert_eq!(
        (setup.team(seat(0)), setup.character(seat(0)), end.tick),
        (Team::Away, Character::Bruiser, Tick(70))
    );
    let toward = |index| Input::default().with_direction(Some(Direction::new(index)));
    assert_eq!(last[seat(0)], toward(3).with(Button::Sprint));
    assert_eq!(
        last[seat(3)],
        toward(20).with(Button::Shoot).with_call(true)
    );
    assert_eq!(setup.tuning.charge_ticks.0, 30);
    assert_eq!(replay.verify(), Ok(end));
    assert!(!import("seat 0\n5").replay.is_standard());
}

#[test]
fn it_reads_the_same_however_it_is_saved_or_typed() {
    for text in [
        SCRIPT.replace('\n', "\r\n"),
        SCRIPT.replace('\n', "\r"),
        format!("\u{feff}{SCRIPT}"),
        format!("\u{feff}{}", SCRIPT.split_once('\n').unwrap().1),
        SCRIPT.to_uppercase(),
        SCRIPT.replace(' ', "\t"),
        SCRIPT.replace('\n', " \n\n\t\n"),
        SCRIPT.trim_end().into(),
    ] {
        assert_eq!(import(&text), import(SCRIPT), "{text:?}");
    }
}

#[test]
fn it_reads_the_same_as_powershell_saves_it() {
    let script = format!("{SCRIPT}seat 1 \"Zoë\"\n");
    let saved = format!("\u{feff}{}", script.replace('\n', "\r\n"));
    let bytes = Vec::from_iter(saved.encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(Replay::from_text(&bytes), Ok(import(&script)));
}

#[test]
fn a_script_has_the_defaults_of_the_rules_that_it_names_on_any_line_or_else_of_the_first() {
    for &rules in Rules::ALL {
        let options = Options {
            size: 2,
            ..Options::standard(rules)
        };
        let replay = import(&format!("size 2\nseat 0\n5\nRULES {rules} # last")).replay;
        assert_eq!(replay.setup(), &Setup::under(rules, options, 0).unwrap());
        assert_eq!(import(&replay.to_text().unwrap()).replay, replay);
        assert_eq!(Replay::from_bytes(&replay.to_bytes()).unwrap(), replay);
    }
    assert_eq!(import("seat 0\n5"), import("rules 1\nseat 0\n5"));
}

#[test]
fn a_name_stays_a_name_whatever_is_in_it() {
    let first = import(r#"seat 0 "Zoë #1 \"seat\" \\" # a comment"#).replay;
    let again = import(&first.to_text().unwrap()).replay;
    let roster = again.roster_at(Tick(0));
    let name = &roster.occupant(seat(0)).person().unwrap().name;
    assert_eq!(name.to_string(), r#"Zoë #1 "seat" \"#);
}

#[test]
fn a_trial_keeps_its_course() {
    let run = import("trial Walls\nseat 0\n90 right").replay;
    assert_eq!(run.setup().trial(), Some(&Trial::Walls.into()));
    assert_eq!(import(&run.to_text().unwrap()).replay, run);
}

#[test]
fn ticks_after_the_whistle_are_left_out_and_counted() {
    let imported = import("seconds 2\novertime 0\nseat 0\n200");
    assert_eq!(
        (imported.end.tick, imported.ticks_left_out),
        (Tick(120), 80)
    );
}

#[test]
fn a_mistake_is_reported_with_its_line_and_what_was_expected() {
    for (text, start) in [
        (
            "\n\nsize 6",
            "line 3: expected a whole number from 1 to 5, but found \"6\"",
        ),
        (
            "size",
            "line 1: expected a whole number from 1 to 5, but the line ends",
        ),
        ("size 2 3", "line 1: expected the end of the line"),
        (
            "size 2\r\nSIZE 3",
            "line 2: expected `size` once, but line 1",
        ),
        ("sise 2", "line 1: expected a number of ticks, seat, rules"),
        ("rules 99", "line 1: expected one of 1, 2,"),
        ("mode rugby", "line 1: expected one of brawl, classic,"),
        (
            "kits navy gold",
            "line 1: expected one of gold, sky, white,",
        ),
        ("tune speed 3", "line 1: expected a tuning value's name"),
        (
            "tune run_mps 7,5",
            "line 1: expected a number from 2 to 10,",
        ),
        ("tune run_mps 99", "line 1: expected a number from 2 to 10,"),
        (
            "tune dash_ticks 2.5",
            "line 1: expected a whole number from 1 to 40,",
        ),
        ("30 right", "line 1: expected a line such as `seat 0`"),
        ("seat 0\n1.5 up", "line 2: expected a whole number"),
        ("seat 0\n5 jump", "line 2: expected a direction"),
        ("seat 0\n5 d32", "line 2: expected a direction"),
        ("seat 0\n5 up right", "line 2: expected one direction"),
        ("seat 0\n432000\n1", "line 3: expected at most 432000 ticks"),
        (
            "seat 0\n99999999999999999999999",
            "line 2: expected a whole number",
        ),
        ("seat 0\nseat 0", "line 2: expected `seat 0` once"),
        ("seat 0 Ann", "line 1: expected a team,"),
        (
            "seat 0 \"Ann",
            "line 1: expected a name between double quotes",
        ),
        ("seat 0 \"a\\u001b\"", "line 1: a name cannot hold control"),
        ("size 1\nseat 2", "line 2: expected a seat below 2"),
        (
            "seat 0\nseat 1 away\nseat 2",
            "line 2: the line-up does not fill",
        ),
        (
            "trial curl\nseconds 9",
            "line 2: expected no `seconds` in a trial",
        ),
        ("# nothing", "no inputs"),
        ("DRAGBACK\u{1}", "already a replay file"),
    ] {
        let error = Replay::from_text(text.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(start), "{text:?} gave: {error}");
    }
    let error = Replay::from_text(b"size 2\nseat 0 \"Zo\xeb\"").unwrap_err();
    assert!(error.to_string().starts_with("line 2: expected UTF-8"));
}
