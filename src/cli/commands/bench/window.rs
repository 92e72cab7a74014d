//! The time and memory that matches take in a window.

use std::fmt;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use clap::value_parser;
use serde::Serialize;

use crate::cli::Globals;
use crate::cli::launch::{Launch, MachineArgs};
use crate::drive::{DriveSystems, Machine, Pilot, Recording};
use crate::net::{Node, RoomSettings, TICK};
use crate::sim::{Level, Options};
use crate::ui::UiSystems;
use crate::view::ViewSystems;

#[derive(clap::Args)]
#[command(next_help_heading = "The window")]
pub struct WindowArgs {
    /// How many rematches follow the first match
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(..=1000))]
    rematches: u32,
    /// The length of each
    #[arg(long, value_name = "N", default_value_t = 15, value_parser = value_parser!(u16).range(1..=3600))]
    seconds: u16,
}

/// The time that our own systems take: the driver's, and then the view's and the interface's.
#[derive(Resource, Default)]
struct Stopwatch {
    since: Option<Instant>,
    this_frame: Duration,
    /// For each frame of the match so far: our time, and the whole frame's.
    frames: Vec<[Duration; 2]>,
}

#[derive(Serialize)]
struct WindowFigures {
    #[serde(rename = "match")]
    number: u32,
    own_ms_median: f64,
    own_ms_95th: f64,
    /// Our median as a share of the time that a frame has at 60 a second.
    own_share_of_60_hz: f64,
    frame_ms_median: f64,
    entities: usize,
    /// Where the system says.
    resident_mib: Option<u64>,
}

impl fmt::Display for WindowFigures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            number,
            own_ms_median,
            own_ms_95th,
            frame_ms_median,
            entities,
            ..
        } = self;
        write!(
            f,
            "Match {number}: our systems {own_ms_median:.2} ms (95th percentile {own_ms_95th:.2}), "
        )?;
        write!(
            f,
            "{:.1}% of a 60 Hz frame; ",
            100.0 * self.own_share_of_60_hz
        )?;
        write!(
            f,
            "whole frame {frame_ms_median:.1} ms; {entities} entities"
        )?;
        self.resident_mib
            .map_or(Ok(()), |mib| write!(f, "; {mib} MiB"))
    }
}

pub fn run(args: &WindowArgs, globals: &Globals) -> anyhow::Result<()> {
    let mut launch = Launch::new(&MachineArgs::default(), globals)?;
    let (output, last) = (globals.output(), args.rematches + 1);
    let between_matches = move |mut machine: ResMut<Machine>,
                                mut watch: ResMut<Stopwatch>,
                                all: Query<()>| {
        if machine.current().is_none_or(|game| game.ending().is_none()) || watch.frames.is_empty() {
            return;
        }
        _ = output.result(&figures(
            machine.matches(),
            std::mem::take(&mut watch.frames),
            all.count(),
        ));
        match machine.matches() {
            played if played < last => machine.lobby_mut().set_ready(true),
            _ => machine.leave(),
        }
    };
    launch
        .app
        .insert_resource(Recording::new(None, None, std::env::temp_dir()))
        .insert_resource(Pilot::autopilot(Level::Normal))
        .init_resource::<Stopwatch>()
        .add_systems(
            PreUpdate,
            (
                start
                    .before(DriveSystems::Receive)
                    .after(bevy::input::InputSystems),
                stop.after(DriveSystems::Send),
            ),
        )
        .add_systems(
            Update,
            (
                start.before(ViewSystems::Arrange),
                stop.after(UiSystems::Draw),
            ),
        )
        .add_systems(PostUpdate, (end_frame, between_matches).chain());
    let options = Options {
        seconds: args.seconds,
        overtime_seconds: Some(0),
        ..default()
    };
    let choices = launch.choices(&MachineArgs::default());
    launch
        .without_summaries()
        .run_alone(Node::alone(choices, RoomSettings::new(options, 0)))
}

fn start(mut watch: ResMut<Stopwatch>) {
    watch.since = Some(Instant::now());
}

fn stop(mut watch: ResMut<Stopwatch>) {
    let lap = watch.since.take().map(|since| since.elapsed());
    watch.this_frame += lap.unwrap_or_default();
}

fn end_frame(mut watch: ResMut<Stopwatch>, machine: Res<Machine>, time: Res<Time<Real>>) {
    let frame = [std::mem::take(&mut watch.this_frame), time.delta()];
    let is_playing = machine
        .current()
        .is_some_and(|game| game.session().is_some());
    watch.frames.extend(is_playing.then_some(frame));
}

fn figures(number: u32, mut frames: Vec<[Duration; 2]>, entities: usize) -> WindowFigures {
    let mut percentile = |column: usize, percent: usize| {
        frames.sort_unstable_by_key(|frame| frame[column]);
        frames[frames.len() * percent / 100][column].as_secs_f64() * 1000.0
    };
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kib = status.lines().find_map(|line| {
        line.strip_prefix("VmRSS:")?
            .split_whitespace()
            .next()?
            .parse::<u64>()
            .ok()
    });
    WindowFigures {
        number,
        own_ms_median: percentile(0, 50),
        own_ms_95th: percentile(0, 95),
        own_share_of_60_hz: percentile(0, 50) / 1000.0 / TICK.as_secs_f64(),
        frame_ms_median: percentile(1, 50),
        entities,
        resident_mib: kib.map(|kib| kib >> 10),
    }
}
