//! Checks [`GgrsSocket`]'s copy of ggrs's private packet format against real ggrs sessions.

use ggrs::{DesyncDetection, GgrsEvent, GgrsRequest, P2PSession, PlayerType, SessionBuilder};

use super::*;
use crate::net::{Fixture, GgrsSocket, History, InputDelay, PREDICTION_WINDOW, Plan, Session};
use crate::roster::{MachineId, Occupant, Person, Roster};
use crate::sim::{Input, Setup};

struct SessionConfig;

impl ggrs::Config for SessionConfig {
    type Input = Input;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = ();
    type Address = MachineId;
}

/// The machine of each seat that is held. The first has two.
const HOLDERS: [MachineId; 3] = [MachineId(0), MachineId(1), MachineId(0)];

fn start(me: MachineId) -> (Session, P2PSession<SessionConfig>) {
    let mut fixture = Fixture {
        number: 0,
        setup: Setup::new(Options::default(), 0).unwrap(),
        roster: Roster::default(),
        delay: None,
    };
    let builder = SessionBuilder::new().with_num_players(HOLDERS.len());
    let mut builder = (builder.unwrap())
        .with_input_delay(InputDelay::LEAST.ticks())
        .with_max_prediction_window(PREDICTION_WINDOW)
        .with_desync_detection_mode(DesyncDetection::On { interval: 10 });
    for (handle, machine) in HOLDERS.into_iter().enumerate() {
        let name = Default::default();
        fixture.roster.seats[handle] = Occupant::Present(Person { name, machine });
        let player = if machine == me {
            PlayerType::Local
        } else {
            PlayerType::Remote(machine)
        };
        builder = builder.add_player(player, handle).unwrap();
    }
    let plan = Plan {
        delay: InputDelay::LEAST,
        ..fixture.opening()
    };
    let session = Session::new(plan, me, &History::new(&fixture), Vec::new());
    let mut ggrs = builder.start_p2p_session(session.socket()).unwrap();
    (0..GgrsSocket::HANDSHAKE_POLLS).for_each(|_| ggrs.poll_remote_clients());
    (session, ggrs)
}

fn pressed(frame: i32, handle: usize) -> Input {
    let bits = (frame as u16 / 3).wrapping_mul(40_503);
    Input::from_bits(bits.rotate_left(handle as u32))
}

/// Plays a frame, and writes each frame that it simulates into `log`.
fn advance(ggrs: &mut P2PSession<SessionConfig>, log: &mut Vec<Vec<Input>>, checksum: u128) {
    for handle in ggrs.local_player_handles() {
        let input = pressed(ggrs.current_frame(), handle);
        ggrs.add_local_input(handle, input).unwrap();
    }
    for request in ggrs.advance_frame().unwrap() {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => cell.save(frame, None, Some(checksum)),
            GgrsRequest::LoadGameState { frame, .. } => log.truncate(frame as usize),
            GgrsRequest::AdvanceFrame { inputs } => log.push(inputs.iter().map(|i| i.0).collect()),
        }
    }
}

#[test]
fn inputs_checksums_and_time_sync_cross_between_real_sessions() {
    let mut machines = [0, 1].map(|number| (start(MachineId(number)), Vec::new()));
    for frame in 0..200 {
        for (number, ((_, ggrs), log)) in machines.iter_mut().enumerate() {
            // The second starts late, and the two disagree about every checksum.
            if number == 0 || frame >= 6 {
                advance(ggrs, log, number as u128);
            }
        }
        if frame % 4 != 0 {
            continue;
        }
        for (from, to) in [(0, 1), (1, 0)] {
            let exchange = |number: usize| machines[number].0.0.exchange.lock();
            let inputs = exchange(from).outgoing(MachineId(to as u64), true).unwrap();
            exchange(to)
                .receive(MachineId(from as u64), &inputs)
                .unwrap();
        }
    }

    for ((_, ggrs), log) in &mut machines {
        for frame in 1..180 {
            let expected = [0, 1, 2].map(|handle| pressed(frame - 1, handle));
            assert_eq!(log[frame as usize], expected, "frame {frame}");
        }
        let is_desync = |event| matches!(event, GgrsEvent::DesyncDetected { .. });
        assert!(ggrs.events().any(is_desync));
    }
    let ahead = machines.map(|((_, ggrs), _)| ggrs.frames_ahead());
    assert!(ahead[0] >= 5 && ahead[1] <= -5, "{ahead:?}");
}
