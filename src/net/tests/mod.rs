//! The protocol's tests, on lab machines that have no Bevy and no prediction.

mod app;
mod cheats;
mod connections;
mod desyncs;
mod faults;
mod griefers;
mod invites;
mod links;
mod lobby;
mod schedules;
mod sockets;
mod tuning;
mod waiting;

use std::time::Duration;

use super::lab::{Conditions, Experiment, Lab, Port};
use super::{Ending, Match, Node, Notice, Offence, RoomSettings};
use crate::replay::Note;
use crate::sim::Options;
use app::TestApp;

type TestLab = Lab<TestApp, Box<dyn FnMut(usize, Node, Port) -> TestApp>>;

/// A match of `seconds` on an ordinary connection, with a bot or two beside the machines.
fn experiment(machines: usize, seconds: u16, faults: &[&str]) -> Experiment {
    let options = Options {
        size: (machines as u8 / 2 + 1).min(5),
        seconds,
        overtime_seconds: Some(0),
        ..Options::default()
    };
    Experiment {
        machines,
        settings: RoomSettings::new(options, 1),
        conditions: Conditions {
            round_trip: Duration::from_millis(100),
            last_round_trip: None,
            jitter: Duration::from_millis(10),
            loss: 0.02,
            burst: None,
            reordering: 0.01,
            duplication: 0.01,
        },
        drift: 0.001,
        faults: faults.iter().map(|text| text.parse().unwrap()).collect(),
    }
}

fn lab(experiment: Experiment) -> TestLab {
    Lab::new(
        experiment,
        Box::new(|_, node, port| TestApp::new(node, port)),
    )
}

/// Runs an experiment to its end, and audits it.
fn run(experiment: Experiment) -> TestLab {
    let mut lab = lab(experiment);
    lab.run();
    lab.audit().unwrap();
    lab
}

fn rig(lab: &TestLab, number: usize) -> &TestApp {
    &lab.machines[number].as_ref().unwrap().rig
}

fn game(lab: &TestLab, number: usize) -> &Match {
    rig(lab, number).node.current().unwrap()
}

/// The numbers of the machines that `number`'s result names.
fn confirmed_by(lab: &TestLab, number: usize) -> Vec<usize> {
    let Some(Ending::Whistle(machines)) = game(lab, number).ending() else {
        panic!("machine {number}: {:?}", game(lab, number).ending());
    };
    lab.numbers_of(machines)
}

/// The numbers of the machines that were present under each roster in `number`'s log.
fn line_ups(lab: &TestLab, number: usize) -> Vec<Vec<usize>> {
    let notes = game(lab, number).history().replay().notes().iter();
    let mut line_ups = Vec::from_iter(notes.filter_map(|(_, note)| match note {
        Note::Roster(roster) => Some(lab.numbers_of(&roster.machines())),
        _ => None,
    }));
    line_ups.dedup();
    line_ups
}

fn offence(lab: &TestLab, witness: usize, offender: usize) -> Option<Offence> {
    let offender = rig(lab, offender).node.machine();
    let mut notices = rig(lab, witness).notices.iter();
    notices.find_map(|notice| match notice {
        Notice::Dropped(machine, offence) if *machine == offender => Some(*offence),
        _ => None,
    })
}

fn holds_same_log(lab: &TestLab, a: usize, b: usize) -> bool {
    let rows = |number| game(lab, number).history().replay().rows();
    game(lab, a).history().state().is_over() && rows(a) == rows(b)
}
