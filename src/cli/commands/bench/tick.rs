//! What the parts of a rollback cost: a tick, a snapshot, and the bots.

use std::fmt;
use std::hint::black_box;

use serde::Serialize;

use super::timing::FastestTime;
use crate::bot::{Strategy, play_out};
use crate::cli::output::Output;
use crate::sim::{Options, Row, Setup, step};
use crate::snapshot::Snapshot;

/// Enough matches that the processor's branch predictor cannot memorise them.
const MATCHES: u64 = 8;
/// Each stretch of this many ticks is timed by itself, so that an interruption spoils little.
const STRETCH: usize = 600;
const TRIES: usize = 12;

/// Nanoseconds for each tick, over whole matches.
#[derive(Serialize)]
struct TickFigures {
    ticks: usize,
    step_ns: f64,
    /// Saving a [`Snapshot`], its checksum, and restoring it.
    snapshot_ns: f64,
    ten_bots_ns: f64,
}

impl fmt::Display for TickFigures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            ticks,
            step_ns,
            snapshot_ns,
            ten_bots_ns,
        } = self;
        let [snapshot, bots] = [snapshot_ns, ten_bots_ns].map(|ns| ns / step_ns);
        write!(
            f,
            "The mean of {ticks} ticks of 5v5, from {MATCHES} matches between bots
  A tick on recorded inputs       {step_ns:.0} ns
  Snapshot, checksum and restore  {snapshot_ns:.0} ns, or {snapshot:.2} ticks
  Ten bots deciding               {ten_bots_ns:.0} ns, or {bots:.1} ticks"
        )
    }
}

/// Part of a match, and the fastest time of each measurement over it.
struct TimedRows {
    setup: Setup,
    start: Snapshot,
    rows: Vec<Row>,
    stepping: FastestTime,
    saving: FastestTime,
    /// The bots, and the ticks that they play.
    playing: FastestTime,
}

pub fn run(output: Output) -> anyhow::Result<()> {
    let options = Options {
        overtime_seconds: Some(0),
        ..Options::default()
    };
    let mut stretches = Vec::new();
    for seed in 0..MATCHES {
        let (setup, mut rows) = (Setup::new(options, seed)?, Vec::new());
        let bots = [Strategy::Level(options.bots); 2];
        play_out(&setup, bots, |&row, _, _| rows.push(row));
        let mut snapshot = Snapshot::new(&setup);
        for rows in rows.chunks(STRETCH) {
            stretches.push(TimedRows::new(&setup, snapshot, rows));
            rows.iter()
                .for_each(|_| _ = snapshot.advance(&setup, Row::BOTS));
        }
    }
    for _ in 0..TRIES {
        // Run each measurement over all the stretches in turn, so that one does not warm the branch
        // predictor for the next.
        stretches.iter_mut().for_each(TimedRows::step);
        stretches.iter_mut().for_each(TimedRows::save);
        stretches.iter_mut().for_each(TimedRows::play);
    }

    let ticks = stretches.iter().map(|it| it.rows.len()).sum();
    let mean_ns = |job: fn(&TimedRows) -> FastestTime| {
        stretches.iter().map(|it| job(it).seconds()).sum::<f64>() / ticks as f64 * 1e9
    };
    Ok(output.result(&TickFigures {
        ticks,
        step_ns: mean_ns(|it| it.stepping),
        snapshot_ns: mean_ns(|it| it.saving),
        ten_bots_ns: mean_ns(|it| it.playing) - mean_ns(|it| it.stepping),
    })?)
}

impl TimedRows {
    fn new(setup: &Setup, start: Snapshot, rows: &[Row]) -> Self {
        Self {
            setup: setup.clone(),
            start,
            rows: rows.to_vec(),
            stepping: FastestTime::default(),
            saving: FastestTime::default(),
            playing: FastestTime::default(),
        }
    }

    fn step(&mut self) {
        let mut state = self.start.state;
        self.stepping.time(|| {
            for row in &self.rows {
                black_box(&step(&mut state, &self.setup, row));
            }
        });
    }

    fn save(&mut self) {
        let (mut live, mut saved) = (self.start, [self.start; 8]);
        self.saving.time(|| {
            for tick in 0..self.rows.len() {
                saved[tick % 8] = *black_box(&live);
                black_box(live.checksum());
                live = black_box(&saved)[(tick + 1) % 8];
            }
        });
    }

    fn play(&mut self) {
        let (mut state, mut bots) = (self.start.state, self.start.bots);
        self.playing.time(|| {
            for _ in &self.rows {
                let mut row = Row::BOTS;
                bots.fill(&state, &self.setup, &mut row);
                black_box(&step(&mut state, &self.setup, &row));
            }
        });
    }
}
