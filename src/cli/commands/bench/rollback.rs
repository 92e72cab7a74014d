//! What a deep rollback costs, through the real driver.
//!
//! A sync-test session makes one on every frame. It also compares each phase, which a match does
//! not, so a match's rollback costs a little less.

use std::fmt;
use std::time::{Duration, Instant};

use anyhow::ensure;
use serde::Serialize;

use crate::cli::output::Output;
use crate::drive::{Machine, Pilot, Presentation, SyncTest, headless_app, start_alone};
use crate::net::{Node, PlayerChoice, RoomSettings, TICK};
use crate::sim::{Level, Options};

/// The depths of the rollbacks in ticks, which `docs/performance.md` sets targets for.
const DEPTH: u8 = 8;
const EXPERT_DEPTH: u8 = 16;

#[derive(Serialize)]
struct RollbackFigures {
    rollback_ticks: u8,
    frames: usize,
    /// The whole of a headless frame: the rollback, one new tick, and the rest of the driver.
    rollback_us_median: f64,
    rollback_us_99th: f64,
    rollback_share_of_60_hz: f64,
    /// The same for the deepest rollback, with expert bots.
    expert_rollback_us_99th: f64,
}

impl fmt::Display for RollbackFigures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            rollback_ticks,
            frames,
            rollback_us_median,
            rollback_us_99th,
            expert_rollback_us_99th,
            ..
        } = self;
        let percent = 100.0 * self.rollback_share_of_60_hz;
        write!(
            f,
            "A frame of the driver that rolls back {rollback_ticks} ticks, with nine bots, {frames} times
  Median           {rollback_us_median:.0} µs, or {percent:.2}% of a 60 Hz frame
  99th percentile  {rollback_us_99th:.0} µs
The same for {EXPERT_DEPTH} ticks, with nine expert bots
  99th percentile  {expert_rollback_us_99th:.0} µs"
        )
    }
}

pub fn run(output: Output) -> anyhow::Result<()> {
    let frames = time_frames(DEPTH, Level::Normal)?;
    let experts = time_frames(EXPERT_DEPTH, Level::Expert)?;
    let percentile =
        |frames: &[Duration], percent: usize| frames[frames.len() * percent / 100].as_secs_f64();
    Ok(output.result(&RollbackFigures {
        rollback_ticks: DEPTH,
        frames: frames.len(),
        rollback_us_median: percentile(&frames, 50) * 1e6,
        rollback_us_99th: percentile(&frames, 99) * 1e6,
        rollback_share_of_60_hz: percentile(&frames, 50) / TICK.as_secs_f64(),
        expert_rollback_us_99th: percentile(&experts, 99) * 1e6,
    })?)
}

/// How long each frame of a match takes, from the quickest, when it rolls back `ticks`.
fn time_frames(ticks: u8, bots: Level) -> anyhow::Result<Vec<Duration>> {
    let options = Options {
        bots,
        overtime_seconds: Some(0),
        ..Options::default()
    };
    let mut app = headless_app();
    app.insert_resource(SyncTest::new(ticks, None))
        .insert_resource(Pilot::autopilot(Level::Normal));
    let node = Node::alone(vec![PlayerChoice::default()], RoomSettings::new(options, 0));
    start_alone(app.world_mut(), node);

    let mut frames = Vec::new();
    while (app.world().resource::<Machine>().current()).is_none_or(|game| game.ending().is_none()) {
        let start = Instant::now();
        app.update();
        let (took, world) = (start.elapsed(), app.world());
        let depth = world
            .get_resource::<Presentation>()
            .map(|presentation| presentation.rollback);
        frames.extend((depth == Some(ticks.into())).then_some(took));
        let mismatch = world.resource::<SyncTest>().mismatch();
        ensure!(mismatch.is_none(), "the match failed its sync-test");
    }
    frames.sort_unstable();
    Ok(frames)
}
