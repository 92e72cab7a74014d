use super::*;
use crate::bot::{Bots, Strategy, play_out};
use crate::replay::PlayError;
use crate::roster::{Kit, Roster};
use crate::sim::{Level, Options, Row, Setup, State, step};

fn short_match() -> Replay {
    let options = Options {
        size: 2,
        seconds: 6,
        overtime_seconds: Some(0),
        ..Options::default()
    };
    let setup = Setup::new(options, 7).unwrap();
    let (mut state, mut bots) = (State::new(&setup), Bots::default());
    let mut replay = Replay::new(setup.clone());
    while !state.is_over() {
        let mut row = Row::BOTS;
        bots.fill(&state, &setup, &mut row);
        step(&mut state, &setup, &row);
        replay.push(row, &state);
    }
    replay.note(Note::Roster(Box::default()));
    replay
}

#[test]
fn a_replay_reads_back_the_same() {
    let replay = short_match();
    assert_eq!(Replay::from_bytes(&replay.to_bytes()).unwrap(), replay);
    assert!(replay.verify().unwrap().is_over());
}

/// The file as a recorder leaves it before the whistle: a section for each checksum.
fn as_grown(replay: &Replay) -> Vec<u8> {
    let (mut growing, mut written) = (Replay::new(replay.setup.clone()), Written::default());
    let mut bytes = Vec::new();
    let grow = |state: &State, _: &_| {
        growing.push(replay.rows[state.tick.0 as usize - 1], state);
        bytes.extend(growing.bytes_after(&mut written));
    };
    replay.play(grow).unwrap();
    bytes
}

#[test]
fn a_file_cut_at_any_byte_gives_its_whole_sections_or_a_clear_refusal() {
    let replay = short_match();
    cut_everywhere(&replay, &replay.to_bytes());
    cut_everywhere(&replay, &as_grown(&replay));
}

#[test]
fn cutting_a_file_does_not_make_it_standard() {
    let mut replay = short_match();
    replay.note(Note::ToolAssisted);
    let bytes = replay.to_bytes();
    let cuts = (0..=bytes.len()).filter_map(|length| Replay::from_bytes(&bytes[..length]).ok());
    let with_rows: Vec<_> = cuts.filter(|part| part.end() > Tick(0)).collect();
    assert!(!with_rows.is_empty() && !with_rows.iter().any(Replay::is_standard));
}

#[test]
fn endless_pauses_neither_spoil_a_file_nor_crowd_out_an_edit() {
    let (mut replay, pause) = (short_match(), Note::Paused { milliseconds: 1 });
    (0..MAX_NOTES).for_each(|_| replay.note(pause.clone()));
    replay.note(Note::ToolAssisted);
    replay.note(pause);
    assert!(
        !Replay::from_bytes(&replay.to_bytes())
            .unwrap()
            .is_standard()
    );
}

#[test]
fn an_absurd_length_is_refused_before_anything_is_inflated() {
    let start = Replay::new(short_match().setup).to_bytes();
    for checks in [vec![(u32::MAX, [0; 8])], vec![(120, [0; 8]); 31], vec![]] {
        let (mut bytes, from) = (start.clone(), Tick(0));
        let rows = Columns::new(&[Row::default()]);
        write_section(&mut bytes, ROWS, &RowsSection { from, checks, rows });
        let error = Replay::from_bytes(&bytes).unwrap_err().to_string();
        assert!(error.ends_with("an impossible number of rows"), "{error}");
    }
}

#[test]
fn a_file_longer_than_any_match_is_refused() {
    let mut replay = Replay::new(short_match().setup);
    replay.rows = vec![Row::default(); (MAX_TICKS + CHECK_INTERVAL) as usize];
    let ticks = (1..=MAX_TICKS / CHECK_INTERVAL + 1).map(|n| Tick(n * CHECK_INTERVAL));
    replay.checks = ticks.map(|tick| (tick, 0)).collect();
    let error = Replay::from_bytes(&replay.to_bytes()).unwrap_err();
    assert!(error.to_string().ends_with("more rows than any match has"));
}

#[test]
fn five_a_side_takes_under_five_kilobytes_a_minute() {
    let options = Options {
        overtime_seconds: Some(0),
        ..Options::default()
    };
    let setup = Setup::new(options, 1).unwrap();
    let mut replay = Replay::new(setup.clone());
    let hard = [Strategy::Level(Level::Hard); 2];
    play_out(&setup, hard, |row, state, _| replay.push(*row, state));
    let bytes = replay.to_bytes();
    assert!(bytes.len() <= 3 * 5000, "{}", bytes.len());
    assert_eq!(Replay::from_bytes(&bytes).unwrap(), replay);
}

fn cut_everywhere(replay: &Replay, bytes: &[u8]) {
    let mut longest = None;
    for length in 0..=bytes.len() {
        match Replay::from_bytes(&bytes[..length]) {
            Ok(part) => {
                assert!(replay.rows().starts_with(part.rows()));
                assert!(Some(part.end()) >= longest);
                longest = Some(part.end());
            }
            Err(ReadError::Foreign | ReadError::NoSetup) => assert_eq!(longest, None),
            Err(error) => panic!("cut at {length}: {error}"),
        }
    }
    assert_eq!(longest, Some(replay.end()));
}

#[test]
fn a_flipped_bit_anywhere_is_noticed() {
    let bytes = short_match().to_bytes();
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1 << (at % 8);
        assert!(Replay::from_bytes(&damaged).is_err(), "byte {at}");
    }
}

#[test]
fn edited_rows_fail_at_the_next_checksum() {
    let mut replay = short_match();
    let from = CHECK_INTERVAL as usize;
    replay.rows[from..].fill(Row::default());
    let error = PlayError::Checksum(Tick(2 * CHECK_INTERVAL));
    assert_eq!(replay.verify(), Err(error));
}

#[test]
fn rows_after_the_whistle_are_refused() {
    let mut replay = short_match();
    let whistle = replay.end();
    replay.rows.push(Row::default());
    assert_eq!(replay.verify(), Err(PlayError::PastWhistle(whistle)));
}

#[test]
fn a_section_with_an_unknown_tag_is_skipped() {
    let replay = short_match();
    let mut bytes = replay.to_bytes();
    write_section(&mut bytes, *b"XTRA", &"from a later version");
    assert_eq!(Replay::from_bytes(&bytes).unwrap(), replay);
}

#[test]
fn a_team_in_the_other_teams_kit_is_refused() {
    let mut replay = short_match();
    replay.note(Note::Roster(Box::new(Roster {
        kits: [Kit::Gold; 2],
        ..Roster::default()
    })));
    let read = Replay::from_bytes(&replay.to_bytes());
    assert!(matches!(read, Err(ReadError::Damaged { .. })));
}

#[test]
fn a_setup_out_of_range_is_refused() {
    let mut replay = short_match();
    replay.setup.options.size = 200;
    let read = Replay::from_bytes(&replay.to_bytes());
    assert!(matches!(read, Err(ReadError::Setup(_))));
}
