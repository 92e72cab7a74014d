//! Runs the whole Bevy app on each machine of the lab, and measures what its player would see.

mod duel;
mod figures;
mod meter;

use std::io;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;

pub use duel::{Duels, duels};
pub use figures::{Figures, PredictionErrors, TakenAway};
use meter::Meter;

use super::{
    Live, Machine, Pilot, Presentation, Recording, SessionHealth, Trace, headless_app,
    start_connected,
};
use crate::bot::Autopilot;
use crate::net::lab::{Experiment, Lab, Port, Rig};
use crate::net::{Ending, Node, Session};
use crate::replay::{Replay, Summary};

/// A lab machine that runs the same app as `--headless` does.
struct Driver {
    app: App,
    meter: Option<Meter>,
}

impl Driver {
    fn new(node: Node, port: Port, pilot: Pilot) -> Self {
        let mut app = headless_app();
        start_connected(app.world_mut(), node, port);
        app.insert_resource(pilot);
        Self { app, meter: None }
    }

    /// A machine whose autopilot is measured.
    fn metered(node: Node, port: Port, level: crate::sim::Level) -> Self {
        let (presses, pressed) = mpsc::channel();
        let mut autopilot = None;
        let pilot = Pilot::new(move |seat, state, setup| {
            let autopilot = autopilot.get_or_insert_with(|| Autopilot::new(seat, level));
            let input = autopilot.decide(state, setup);
            _ = presses.send((state.tick, input));
            input
        });
        Self {
            meter: Some(Meter::new(pressed)),
            ..Self::new(node, port, pilot)
        }
    }

    fn machine_mut(&mut self) -> Mut<'_, Machine> {
        self.app.world_mut().resource_mut()
    }
}

impl Rig for Driver {
    fn frame(&mut self, elapsed: Duration) {
        self.app
            .insert_resource(TimeUpdateStrategy::ManualDuration(elapsed));
        self.app.update();
        self.machine_mut().play_unattended();
        let world = self.app.world();
        let game = world.resource::<Machine>().current();
        if let (Some(meter), Some(game), Some(presentation)) =
            (&mut self.meter, game, world.get_resource::<Presentation>())
        {
            meter.observe(presentation, game, elapsed);
        }
    }

    fn node(&self) -> &Node {
        self.app.world().resource::<Machine>()
    }

    fn quit(&mut self) {
        self.machine_mut().leave();
    }

    fn corrupt(&mut self) {
        // The damage is done each time that this tick is played, because a rollback would undo it.
        let Some(live) = self.app.world().get_resource::<Live>() else {
            return;
        };
        let (tick, mut session) = (live.state.tick, None);
        let flip = move |mut live: ResMut<Live>, running: Res<super::rollback::Running>| {
            if *session.get_or_insert_with(|| Session::clone(&running)) == **running
                && live.state.tick == tick
            {
                live.state.ball.spin += crate::sim::Fx::ONE;
            }
        };
        let flip = flip.before(super::StepSystems).ambiguous_with_all();
        self.app.add_systems(bevy_ggrs::GgrsSchedule, flip);
    }
}

/// How one machine's match ended.
#[derive(Clone, Debug)]
pub struct Finish {
    /// The machine's number.
    pub machine: usize,
    /// Its log's summary, if it got as far as having one.
    pub summary: Option<Summary>,
    /// How it ended, unless it crashed or never got in.
    pub ending: Option<Ending>,
    /// The numbers of the machines that its result names.
    pub confirmed_by: Vec<usize>,
    /// The longest input delay that it played with.
    pub input_delay_ticks: u32,
}

/// The results of an experiment.
#[derive(Debug)]
pub struct Findings {
    /// How each machine's match ended.
    pub finishes: Vec<Finish>,
    /// The log that most machines finished with.
    pub agreed: Option<Replay>,
    /// What the players saw on the machines that no fault named.
    pub healthy: Figures,
    /// What they saw on the others, if there are any. A machine that restarted counts from then.
    pub faulty: Option<Figures>,
    /// The result of [`Lab::audit`].
    pub audit: Result<(), String>,
}

/// Runs `experiment` with an autopilot on each machine. Each writes its trace in the folder
/// `traces`, and its desync reports under `desyncs`.
///
/// # Errors
/// If a trace cannot be written.
pub fn run(
    experiment: &Experiment,
    traces: Option<&Path>,
    desyncs: Option<&Path>,
) -> io::Result<Findings> {
    let failure = std::cell::Cell::new(None);
    let mut lab = Lab::new(experiment.clone(), |number, node, port| {
        let mut driver = Driver::metered(node, port, experiment.settings.options.bots);
        match traces.map(|folder| Trace::create(&folder.join(format!("{number}.jsonl")))) {
            Some(Ok((trace, _))) => _ = driver.app.insert_resource(trace),
            Some(Err(error)) => failure.set(Some(error)),
            None => {}
        }
        if let Some(folder) = desyncs.map(|folder| folder.join(number.to_string())) {
            let recording = Recording::new(None, None, folder);
            driver.app.insert_resource(recording);
        }
        driver
    });
    let mut before_kick_off = Vec::new();
    while lab.step().is_some() {
        if lab.since_kick_off().is_none() {
            before_kick_off = lab.uploaded();
        }
    }
    for machine in lab.machines.iter_mut().flatten() {
        if let Some(mut trace) = machine.rig.app.world_mut().get_resource_mut::<Trace>() {
            trace.finish()?;
        }
    }
    failure.take().map_or(Ok(()), Err)?;

    let (mut healthy, mut faulty) = (Figures::default(), None);
    let (mut finishes, uploaded) = (Vec::new(), lab.uploaded());
    for (number, machine) in lab.each() {
        let game = machine.rig.node().current();
        let ending = game.and_then(|game| game.ending()).cloned();
        finishes.push(Finish {
            machine: number,
            summary: game.map(|game| Summary::of(game.history().state())),
            confirmed_by: match &ending {
                Some(Ending::Whistle(machines)) => lab.numbers_of(machines),
                _ => Vec::new(),
            },
            ending,
            input_delay_ticks: machine
                .rig
                .meter
                .as_ref()
                .map_or(0, Meter::input_delay_ticks),
        });
        let figures = match experiment.spares(number) {
            true => &mut healthy,
            false => faulty.get_or_insert_default(),
        };
        figures.add_rulings(lab.punctuality(number));
        if let (Some(game), Some(meter)) = (game, &machine.rig.meter) {
            let bytes = uploaded[number] - before_kick_off.get(number).unwrap_or(&0);
            let health = machine.rig.app.world().resource::<SessionHealth>();
            meter.add_to(figures, game.history(), health, bytes);
        }
    }
    Ok(Findings {
        finishes,
        agreed: lab.majority().map(|game| game.history().replay().clone()),
        healthy,
        faulty,
        audit: lab.audit(),
    })
}
