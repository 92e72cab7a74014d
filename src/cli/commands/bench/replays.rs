//! A replay's size, and the cost of seeking and verifying against bare stepping in the same run.

use std::fmt;

use serde::Serialize;

use super::timing::FastestTime;
use crate::bot::{Strategy, play_out};
use crate::cli::output::Output;
use crate::replay::{Analysis, Audit, KEYFRAME_INTERVAL, Replay};
use crate::sim::{Level, Options, Setup, State, Tick, step};

const TRIES: usize = 9;
const MINUTES: [u16; 2] = [3, 30];

#[derive(Serialize)]
struct ReplayFigures {
    minutes: u16,
    kb_per_minute: f64,
    step_ns: f64,
    /// The slowest seek, and that in ticks of bare stepping.
    seek_ms: f64,
    seek_ticks: f64,
    /// Reading the file, playing it and auditing it, for each tick and against bare stepping.
    verify_ns: f64,
    verify_ratio: f64,
    /// What the viewer does once, when it opens the file.
    open_ms: f64,
}

impl fmt::Display for ReplayFigures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            minutes,
            kb_per_minute,
            step_ns,
            seek_ms,
            seek_ticks,
            verify_ns,
            verify_ratio,
            open_ms,
        } = self;
        write!(
            f,
            "A {minutes}-minute 5v5 replay of hard bots, at {step_ns:.0} ns a bare tick
  Size          {kb_per_minute:.2} kB a minute
  Slowest seek  the cost of {seek_ticks:.0} ticks, {seek_ms:.3} ms
  Verifying     {verify_ratio:.2}× bare stepping, {verify_ns:.0} ns a tick
  Opening       {open_ms:.0} ms"
        )
    }
}

pub fn run(output: Output) -> anyhow::Result<()> {
    for minutes in MINUTES {
        output.result(&measure(minutes)?)?;
    }
    Ok(())
}

fn measure(minutes: u16) -> anyhow::Result<ReplayFigures> {
    let options = Options {
        seconds: 60 * minutes,
        overtime_seconds: Some(0),
        bots: Level::Hard,
        ..Options::default()
    };
    let setup = Setup::new(options, 0)?;
    let mut replay = Replay::new(setup.clone());
    let bots = [Strategy::Level(options.bots); 2];
    play_out(&setup, bots, |row, state, _| replay.push(*row, state));
    let (bytes, ticks) = (replay.to_bytes(), replay.end().0);
    let analysis = Analysis::new(replay.clone())?;

    let bare = || {
        let mut state = State::new(&setup);
        (replay.rows().iter()).for_each(|row| _ = step(&mut state, &setup, row));
        state
    };
    let verify = || Replay::from_bytes(&bytes).map(|read| (read.verify(), Audit::of(&read)));
    // The slowest seek is to the tick just before a keyframe.
    let furthest = (KEYFRAME_INTERVAL - 1..ticks).step_by(KEYFRAME_INTERVAL as usize);
    let mut seeks = Vec::from_iter(furthest.map(|tick| (Tick(tick), FastestTime::default())));
    let [mut stepping, mut verifying, mut opening] = [FastestTime::default(); 3];
    for _ in 0..TRIES {
        stepping.time(bare);
        verifying.time(verify);
        opening.time(|| Replay::from_bytes(&bytes).map(Analysis::new));
        for (tick, least) in &mut seeks {
            least.time(|| analysis.timeline.seek(*tick));
        }
    }

    let [stepping, verifying, opening] = [stepping, verifying, opening].map(FastestTime::seconds);
    let seek = seeks
        .iter()
        .map(|seek| seek.1.seconds())
        .fold(0.0, f64::max);
    let tick = stepping / f64::from(ticks);
    Ok(ReplayFigures {
        minutes,
        kb_per_minute: bytes.len() as f64 / 1000.0 / f64::from(minutes),
        step_ns: tick * 1e9,
        seek_ms: seek * 1e3,
        seek_ticks: seek / tick,
        verify_ns: verifying / f64::from(ticks) * 1e9,
        verify_ratio: verifying / stepping,
        open_ms: opening * 1e3,
    })
}
