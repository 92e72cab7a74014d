use super::*;
use crate::replay::RecentStates;
use crate::sim::{Fx, Seat};

const SCRIPT: &str = "seat 0\n1000 up\nseat 5\n1000 up\nseat 3\n1000";

fn scripted(script: &str) -> Replay {
    Replay::from_text(script.as_bytes()).unwrap().replay
}

/// What a machine that is nudged at the tick `slip` records of [`SCRIPT`], up to the tick `end`.
fn recorded(slip: Option<u32>, end: usize, is_report: bool) -> Replay {
    let script = scripted(SCRIPT);
    let (mut replay, mut state) = (Replay::new(script.setup.clone()), State::new(&script.setup));
    let mut states = Vec::new();
    for &row in &script.rows[..end] {
        step(&mut state, &script.setup, &row);
        if Some(state.tick.0) == slip {
            state.player_mut(Seat::new(3).unwrap()).velocity.x += Fx::ONE;
        }
        replay.push(row, &state);
        states.push(state);
    }
    replay.check(&state);
    if is_report {
        replay.note(Note::Desync {
            with: Vec::new(),
            states: RecentStates::new(&states[end.saturating_sub(RecentStates::MOST)..]),
        });
    }
    Replay::from_bytes(&replay.to_bytes()).unwrap()
}

fn diff(a: &Replay, b: &Replay) -> String {
    Divergence::between([
        &RecordedStates::new(a).unwrap(),
        &RecordedStates::new(b).unwrap(),
    ])
    .to_string()
}

#[test]
fn the_same_match_differs_in_nothing_or_only_in_length() {
    let (whole, part) = (recorded(None, 1000, false), recorded(None, 700, true));
    assert_eq!(
        diff(&whole, &scripted(SCRIPT)),
        "A and B are the same, for all 1000 ticks."
    );
    assert_eq!(
        diff(&part, &whole),
        "A and B are the same up to tick 700, but A has 700 ticks and B has 1000."
    );
}

#[test]
fn setups_differ_by_name() {
    let other = scripted(&format!("seconds 60\ntune run_mps 7\n{SCRIPT}"));
    assert_eq!(
        diff(&scripted(SCRIPT), &other),
        "The setups differ.
  field            A    B
  options.seconds  180  60
  tuning.run_mps   6.5  7"
    );
}

#[test]
fn a_changed_input_is_named_with_what_it_did() {
    let other = scripted(&SCRIPT.replace("seat 3\n1000", "seat 3\n400\n600 sprint"));
    assert_eq!(
        diff(&scripted(SCRIPT), &other),
        "The inputs diverged at tick 401.
  field   A        B
  seat 3  nothing  sprint
On that tick, that made:
  field            A  B
  players[3].held  0  256"
    );
}

#[test]
fn a_report_gives_the_very_tick_and_field_against_a_report_or_a_replay() {
    let slipped = recorded(Some(500), 530, true);
    for sound in [recorded(None, 545, true), recorded(None, 1000, false)] {
        assert_eq!(
            diff(&sound, &slipped),
            "The simulation diverged at tick 500, from the same inputs.
  field                  A  B
  players[3].velocity.x  0  1
This build agrees with A."
        );
    }
}

#[test]
fn a_slip_is_not_taken_for_the_different_inputs_that_follow_it() {
    let mut slipped = recorded(Some(500), 530, true);
    slipped.rows[510].0[3] = Input::BOT;
    let found = diff(&slipped, &recorded(None, 530, true));
    assert!(found.starts_with("The simulation diverged at tick 500") && found.ends_with("with B."));
}

#[test]
fn checksums_alone_give_a_span_and_so_does_a_slip_older_than_the_reports_states() {
    let sound = recorded(None, 1000, false);
    for slipped in [
        recorded(Some(500), 1000, false),
        recorded(Some(500), 1000, true),
    ] {
        assert_eq!(
            diff(&sound, &slipped),
            "The simulation diverged after tick 480 and by tick 600, from the same inputs.
Only checksums were kept then, so no field can be named.
This build agrees with A."
        );
    }
}

#[test]
fn machines_that_agree_with_each_other_but_not_with_this_build_have_not_diverged() {
    let found = diff(
        &recorded(Some(100), 700, true),
        &recorded(Some(100), 730, true),
    );
    assert!(
        found.starts_with("A and B are the same up to tick 700"),
        "{found}"
    );
}

#[test]
fn too_many_states_are_refused_and_not_inflated() {
    let mut report = recorded(None, 10, false);
    let states = RecentStates::new(&vec![State::new(&report.setup); RecentStates::MOST + 1]);
    report.note(Note::Desync {
        with: Vec::new(),
        states,
    });
    assert_eq!(RecordedStates::new(&report).err(), Some(UnreadableStates));
}
