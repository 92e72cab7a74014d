//! A sync-test on a plain ggrs session, with no engine.

use ggrs::{GgrsError, GgrsRequest, PredictRepeatLast, SessionBuilder};

use super::Examiner;
use crate::pilot;
use crate::replay::Replay;
use crate::sim::{Input, MAX_SEATS, Row, Seat, Setup, State, Tick};
use crate::snapshot::Snapshot;

/// One ggrs player holds every seat.
struct Config;

impl ggrs::Config for Config {
    type Input = [u16; MAX_SEATS];
    type InputPredictor = PredictRepeatLast;
    type State = Snapshot;
    type Address = ();
}

/// Tests a match, until its end, the tick `last` or the first mismatch. `press` gives each seat's
/// input. Returns the last state.
///
/// Unless `is_examined`, it is the test that ggrs makes by itself: of checksums, which name nothing.
/// That is for measuring what the rest costs.
///
/// # Errors
/// If ggrs refuses the check distance.
pub fn play(
    (examiner, is_examined): (&mut Examiner, bool),
    (setup, last): (&Setup, Option<Tick>),
    mut press: impl FnMut(Seat, &State, &Setup) -> Input,
) -> Result<State, GgrsError> {
    let mut session = examiner.start(SessionBuilder::<Config>::new().with_num_players(1)?)?;
    let mut live = Snapshot::new(setup);
    while !live.state.is_over() && Some(live.state.tick) != last && examiner.mismatch().is_none() {
        let mut row = Row::default();
        setup
            .seats()
            .for_each(|seat| row[seat] = press(seat, &live.state, setup));
        session.add_local_input(0, row.0.map(Input::bits))?;
        let requests = match session.advance_frame() {
            Err(GgrsError::MismatchedChecksum {
                mismatched_frames, ..
            }) => {
                examiner.note_checksums(&mismatched_frames);
                break;
            }
            requests => requests?,
        };
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, Some(live), Some(live.checksum().into()))
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    live = cell.load().expect("it was saved")
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    let row = Row(inputs[0].0.map(Input::from_bits));
                    match is_examined {
                        true => examiner.advance(&mut live, setup, row),
                        false => live.advance(setup, row),
                    };
                }
            }
        }
        if is_examined {
            examiner.rest(&live);
            examiner.meddle(&mut live);
            examiner.wake(&live);
        }
    }
    Ok(live.state)
}

/// The shortest and plainest replay found that fails as `examiner`'s match did: in the same phase
/// and first field. `None` if that needs something that a plain session lacks, such as a Bevy system.
pub fn shrink(examiner: &Examiner, setup: &Setup) -> Option<Replay> {
    let wanted = examiner.mismatch()?;
    let rows = ggrs_synctest::shrink(examiner.rows.clone(), &Row::default(), |rows| {
        let (mut again, last) = (examiner.afresh(), Some(Tick(rows.len() as u32)));
        let press = pilot::playing(rows.into(), wanted.is_about_bots());
        play((&mut again, true), (setup, last), press).ok()?;
        let first_field =
            |it: &super::Mismatch| (it.phase, it.fields.first().map(|it| it.field.clone()));
        (first_field(&again.mismatch()?) == first_field(&wanted)).then_some(again.rows.len())
    });
    let mut replay = Replay::new(setup.clone());
    replay.fill(rows?);
    Some(replay)
}
