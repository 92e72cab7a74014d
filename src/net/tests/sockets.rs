//! Checks the session and its socket against real ggrs sessions, whose packet format is private.

use ggrs::{GgrsRequest, P2PSession};

use super::*;
use crate::net::lab::Rig;
use crate::net::{InputSource, Session, SessionInput, Transport};
use crate::sim::{Input, Row};
use crate::snapshot::Snapshot;

struct Config;

impl ggrs::Config for Config {
    type Input = SessionInput;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = ();
    type Address = InputSource;
}

/// A machine on which ggrs works out the rows, and which checks each confirmed one.
struct Predictor {
    node: Node,
    port: Port,
    now: Duration,
    running: Option<(Session, P2PSession<Config>, Snapshot, Vec<Row>)>,
    confirmed: usize,
    deepest_rollback: usize,
}

impl Predictor {
    fn play(&mut self) -> Option<()> {
        let game = self.node.current_mut()?;
        let wanted = game.session()?;
        self.running.take_if(|running| running.0 != *wanted);
        let start = || {
            (
                wanted.clone(),
                wanted.start_p2p().unwrap(),
                wanted.start(),
                Vec::new(),
            )
        };
        let (session, ggrs, snapshot, rows) = self.running.get_or_insert_with(start);
        for _ in 0..game.ticks_due() {
            let frame = rows.len();
            let bits = (frame as u16 / 3).wrapping_mul(40_503) >> 1;
            for (handle, input) in game.press(frame, |_| Input::from_bits(bits)) {
                ggrs.add_local_input(handle, input).unwrap();
            }
            for request in ggrs.advance_frame().unwrap() {
                match request {
                    GgrsRequest::SaveGameState { cell, frame } => cell.save(frame, None, None),
                    GgrsRequest::LoadGameState { frame, .. } => {
                        let undone = rows.drain(frame as usize..).count();
                        self.deepest_rollback = self.deepest_rollback.max(undone);
                    }
                    GgrsRequest::AdvanceFrame { inputs } => {
                        rows.push(session.row(inputs.iter().map(|it| it.0)));
                    }
                }
            }
            assert!(rows.len() == frame + 1 && ggrs.frames_ahead() <= 0);
        }
        let played = snapshot.state.tick.since(session.start().state.tick) as usize;
        for &row in &rows[played..(ggrs.confirmed_frame() + 1) as usize] {
            assert_eq!(Some(row), game.decided_row(snapshot.state.tick));
            let played = snapshot.advance(game.history().setup(), row)?;
            game.confirm(session, &played);
            self.confirmed += 1;
        }
        Some(())
    }
}

impl Rig for Predictor {
    fn frame(&mut self, elapsed: Duration) {
        self.now += elapsed;
        self.node.receive(self.port.receive(), self.now);
        self.play();
        self.node.play_unattended();
        self.node.send(&mut self.port);
    }

    fn node(&self) -> &Node {
        &self.node
    }

    fn quit(&mut self) {
        self.node.leave();
    }

    fn corrupt(&mut self) {
        unreachable!("these experiments corrupt nothing");
    }
}

#[test]
fn ggrs_confirms_the_decided_rows_even_where_an_input_that_it_played_is_ruled_late() {
    let faults = experiment(4, 8, &["hold=600:3@1+0.5/2"]);
    let mut lab = Lab::new(faults, |_, node, port| Predictor {
        node,
        port,
        now: Duration::ZERO,
        running: None,
        confirmed: 0,
        deepest_rollback: 0,
    });
    lab.run();
    lab.audit().unwrap();
    assert!(lab.punctuality(3).late_ticks > 30);
    for (number, machine) in lab.each() {
        let Predictor {
            confirmed,
            deepest_rollback,
            ..
        } = machine.rig;
        assert!(confirmed >= 480 && deepest_rollback > 0, "machine {number}");
    }
}
