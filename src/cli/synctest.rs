//! `dragback synctest`

use std::path::PathBuf;

use anyhow::Context;
use bevy::prelude::*;
use clap::value_parser;

use super::Globals;
use super::args::{MatchArgs, open_replay};
use super::launch::{Launch, MachineArgs};
use crate::drive::{Machine, Pilot, SyncTest};
use crate::net::{Fixture, Node};
use crate::replay::{Name, Occupant, Person, Replay, Roster};

#[derive(clap::Args)]
pub struct Args {
    /// How many ticks to roll back and play again on every tick
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = value_parser!(u8).range(2..=32))]
    check_distance: u8,
    /// Play this replay's match and inputs
    #[arg(long, value_name = "FILE", conflicts_with_all = ["MatchArgs", "players"])]
    replay: Option<PathBuf>,
    #[command(flatten)]
    game: MatchArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

pub fn run(args: &Args, globals: &Globals) -> anyhow::Result<()> {
    let terms = args.game.terms()?;
    args.machine.fit_into(&terms)?;
    let replay = args.replay.as_deref().map(|path| {
        let replay = open_replay(path)?;
        replay
            .verify()
            .with_context(|| path.display().to_string())?;
        anyhow::Ok(replay)
    });
    let replay = replay.transpose()?;
    let mut launch = Launch::new(&args.machine, globals)?;
    let mut node = Node::alone(launch.cards(&args.machine), terms);
    launch.app.insert_resource(SyncTest {
        check_distance: args.check_distance,
        mismatch: None,
    });
    if let Some(replay) = replay {
        node.kick_off(every_seat_here(&replay, &node));
        // A replay may stop before the whistle, and the test stops with it.
        let end = replay.end();
        let stop_at_end = move |mut machine: ResMut<Machine>| {
            let history = machine.current().map(|game| game.history());
            if history.is_some_and(|h| h.end().tick >= end && !h.state().is_over()) {
                machine.leave();
            }
        };
        launch
            .app
            .insert_resource(Pilot::playing(replay.rows().to_vec()))
            .add_systems(Update, stop_at_end);
    }
    launch.run_alone(node)
}

fn every_seat_here(replay: &Replay, node: &Node) -> Fixture {
    let mut roster = Roster::default();
    for seat in replay.setup().seats() {
        roster.seats[seat.index()] = Occupant::Present(Person {
            name: Name::default().numbered(seat.index()),
            machine: node.machine(),
        });
    }
    Fixture {
        number: 0,
        setup: replay.setup().clone(),
        roster,
        delay: None,
    }
}
