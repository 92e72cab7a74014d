//! The test on a game that handles ggrs's requests itself.

use std::collections::HashMap;

use ggrs::{GgrsRequest, PredictRepeatLast, SessionBuilder};
use ggrs_synctest::{Difference, Failure, Point, Run, SyncTest};
use serde::Serialize;

struct Config;

impl ggrs::Config for Config {
    type Input = u8;
    type InputPredictor = PredictRepeatLast;
    type State = State;
    type Address = ();
}

#[derive(Clone, Default, Serialize)]
struct Clock {
    frame: i32,
}

/// It has what JSON and postcard cannot hold, and a map whose order changes.
#[derive(Clone, Default, Serialize)]
struct State {
    #[serde(flatten)]
    clock: Clock,
    cells: HashMap<(u8, u8), f32>,
    shots: Vec<Option<u8>>,
}

fn handle(state: &mut State, requests: Vec<GgrsRequest<Config>>, bug: &mut impl FnMut(&mut State)) {
    for request in requests {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                assert_eq!(frame, state.clock.frame);
                cell.save(frame, Some(state.clone()), None);
            }
            GgrsRequest::LoadGameState { cell, .. } => *state = cell.load().unwrap(),
            GgrsRequest::AdvanceFrame { inputs } => {
                state.clock.frame += 1;
                state.cells = (0..9).map(|x| ((x, inputs[0].0), f32::NAN)).collect();
                bug(state);
            }
        }
    }
}

fn test(
    mut test: SyncTest<Config>,
    distance: usize,
    mut in_frame: impl FnMut(&mut State),
    mut outside: impl FnMut(&mut State),
) -> Result<(), Failure<u8>> {
    let builder = SessionBuilder::<Config>::new().with_num_players(1).unwrap();
    let builder = builder.with_check_distance(distance).with_input_delay(2);
    let (mut session, mut state) = (builder.start_synctest_session().unwrap(), State::default());
    (0..60).try_for_each(|input| {
        outside(&mut state);
        session.add_local_input(0, input).unwrap();
        test.check(session.advance_frame().unwrap(), |it| {
            handle(&mut state, it, &mut in_frame)
        })
    })
}

fn unsaved(distance: usize) -> SyncTest<Config> {
    SyncTest::new(distance).saving_in(None)
}

/// A shot comes from a queue, which is empty when its frame is played again.
fn one_shot() -> impl FnMut(&mut State) {
    let mut queue = Some(4);
    move |state| {
        state
            .shots
            .extend(queue.take_if(|_| state.clock.frame == 30).map(Some))
    }
}

#[test]
fn a_sound_game_passes_at_any_distance() {
    (0..8).for_each(|distance| test(unsaved(distance), distance, |_| (), |_| ()).unwrap());
}

#[test]
fn a_difference_in_the_first_playing_alone_is_named_and_its_file_shows_it_again() {
    let folder = tempfile::tempdir().unwrap();
    for distance in 1..8 {
        let saving = SyncTest::new(distance).saving_in(Some(folder.path().into()));
        let failure = test(saving, distance, one_shot(), |_| ()).unwrap_err();
        let path = folder.path().join(format!("synctest-{distance}.json"));
        let expected = "Frame 29 differs when it is played again.
  field     first played  played again
  shots[0]  4             absent
Its inputs are in ";
        assert_eq!(failure.to_string(), format!("{expected}{}", path.display()));

        let (mut state, mut bug) = (State::default(), one_shot());
        let again = SyncTest::play(&Run::open(path).unwrap(), |it| {
            handle(&mut state, it, &mut bug)
        });
        assert_eq!(again.unwrap().unwrap().mismatch, failure.mismatch);
    }
}

#[test]
fn a_change_from_outside_is_caught() {
    let meddle = |state: &mut State| {
        state
            .cells
            .extend((state.clock.frame == 20).then_some(((1, 17), 2.5)))
    };
    let mismatch = test(unsaved(3), 3, |_| (), meddle).unwrap_err().mismatch;
    let (field, values) = ("cells.[1, 17]".into(), ["NaN", "2.5"].map(String::from));
    assert_eq!((mismatch.frame, mismatch.point), (20, Point::Resting));
    assert_eq!(mismatch.fields, [Difference { field, values }]);
}
