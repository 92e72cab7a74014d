//! The test in the game's own driver, with or without a window.

use std::sync::mpsc;

use bevy::prelude::*;

use super::report::{Finding, Reporter};
use super::subject::Subject;
use crate::cli::Globals;
use crate::cli::launch::{Launch, MachineArgs};
use crate::cli::match_result::MatchResult;
use crate::drive::{Machine, Pilot, SyncTest, headless_app, is_real_match, quit, start_alone};
use crate::net::{Fixture, Node, PlayerChoice, RoomSettings};
use crate::roster::{Name, Occupant, Person, Roster};
use crate::sim::{Level, Setup};
use crate::synctest::Examiner;

/// Plays one match as `machine` says, and reports each that ends.
pub fn run(
    (subject, examiner): (Subject, Examiner),
    (machine, globals): (&MachineArgs, &Globals),
    reporter: Reporter,
) -> anyhow::Result<()> {
    if let Subject::Match(settings, _) = &subject {
        machine.fit_into(settings)?;
    }
    let mut launch = Launch::new(machine, globals)?.without_summaries();
    let choices = launch.choices(machine);
    let node = install(subject, &mut launch.app, choices)?;

    let (sender, verdicts) = mpsc::channel();
    let report = move |world: &mut World, mut had_ended: Local<bool>| {
        let is_news = !std::mem::replace(&mut *had_ended, has_ended(world)) && *had_ended;
        if let Some(Err(failure)) = is_news
            .then(|| finding(world))
            .flatten()
            .map(|it| reporter.tell(it))
        {
            _ = sender.send(failure);
            quit(world);
        }
    };
    (launch.app.insert_resource(SyncTest(examiner)))
        .add_systems(PostUpdate, report.run_if(is_real_match));
    launch.run_alone(node)?;
    verdicts.try_recv().map_or(Ok(()), Err)
}

/// Plays one match with no window, and leaves the terminal alone.
pub fn test(subject: Subject, examiner: Examiner) -> anyhow::Result<Finding> {
    let mut app = headless_app();
    app.insert_resource(SyncTest(examiner))
        .insert_resource(Pilot::autopilot(Level::Normal));
    let node = install(subject, &mut app, vec![PlayerChoice::default()])?;
    start_alone(app.world_mut(), node);
    loop {
        app.update();
        if let Some(finding) = has_ended(app.world())
            .then(|| finding(app.world()))
            .flatten()
        {
            return Ok(finding);
        }
    }
}

/// Whether the match has ended, or has failed the test.
fn has_ended(world: &World) -> bool {
    let game = world.resource::<Machine>().current();
    game.is_some_and(|it| {
        it.ending().is_some() || world.resource::<SyncTest>().mismatch().is_some()
    })
}

fn finding(world: &World) -> Option<Finding> {
    let machine = world.resource::<Machine>();
    let game = machine.current()?;
    let outcome = MatchResult::of(game, machine.machine());
    Some(Finding::new(
        outcome,
        world.resource::<SyncTest>(),
        game.history().setup(),
    ))
}

/// Gives `app` a pilot, and returns the machine for it to run.
fn install(subject: Subject, app: &mut App, choices: Vec<PlayerChoice>) -> anyhow::Result<Node> {
    if let Some(last) = subject.last_tick() {
        app.add_systems(Update, move |mut machine: ResMut<Machine>| {
            let history = machine.current().map(|game| game.history());
            if history.is_some_and(|it| it.end().tick >= last && !it.state().is_over()) {
                machine.leave();
            }
        });
    }
    let node = match &subject {
        Subject::Match(settings, None) => return Ok(Node::alone(choices, settings.clone())),
        Subject::Match(settings, _) if !subject.holds_every_seat() => {
            Node::alone(choices, settings.clone())
        }
        _ => every_seat_here(subject.setup()?, choices),
    };
    app.insert_resource(Pilot(subject.pilot()));
    Ok(node)
}

fn every_seat_here(setup: Setup, choices: Vec<PlayerChoice>) -> Node {
    let mut node = Node::alone(choices, RoomSettings::new(setup.options, setup.seed));
    let mut roster = Roster::default();
    for seat in setup.seats() {
        roster.seats[seat.index()] = Occupant::Present(Person {
            name: Name::default().numbered(seat.index()),
            machine: node.machine(),
        });
    }
    node.kick_off(Fixture {
        billing: Default::default(),
        number: 0,
        setup,
        roster,
        delay: None,
    });
    node
}
