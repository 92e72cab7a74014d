//! What the parts of a rollback cost: a tick, a snapshot, and the bots.

use std::fmt;
use std::hint::black_box;

use serde::Serialize;

use super::timing::Least;
use crate::bot::{Strategy, play_out};
use crate::cli::output::Output;
use crate::net::Moment;
use crate::sim::{Options, Row, Setup, step};

/// More ticks than a processor can learn the branches of.
const MATCHES: u64 = 8;
/// Each stretch of this many ticks is timed by itself, so that an interruption spoils little.
const STRETCH: usize = 600;
const TRIES: usize = 12;

/// Nanoseconds for each tick, over whole matches.
#[derive(Serialize)]
struct Figures {
    ticks: usize,
    step_ns: f64,
    /// Saving a [`Moment`], its checksum, and restoring it.
    snapshot_ns: f64,
    ten_bots_ns: f64,
}

impl fmt::Display for Figures {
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

/// Part of a match, and the least that each job has taken over it.
struct Stretch {
    setup: Setup,
    start: Moment,
    rows: Vec<Row>,
    stepping: Least,
    saving: Least,
    /// The bots, and the ticks that they play.
    playing: Least,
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
        let mut moment = Moment::new(&setup);
        for rows in rows.chunks(STRETCH) {
            stretches.push(Stretch::new(&setup, moment, rows));
            rows.iter()
                .for_each(|_| _ = moment.advance(&setup, Row::BOTS));
        }
    }
    for _ in 0..TRIES {
        // One job at a time over all of them, or a job would teach the next its branches.
        stretches.iter_mut().for_each(Stretch::step);
        stretches.iter_mut().for_each(Stretch::save);
        stretches.iter_mut().for_each(Stretch::play);
    }

    let ticks = stretches.iter().map(|it| it.rows.len()).sum();
    let mean_ns = |job: fn(&Stretch) -> Least| {
        stretches.iter().map(|it| job(it).seconds()).sum::<f64>() / ticks as f64 * 1e9
    };
    Ok(output.result(&Figures {
        ticks,
        step_ns: mean_ns(|it| it.stepping),
        snapshot_ns: mean_ns(|it| it.saving),
        ten_bots_ns: mean_ns(|it| it.playing) - mean_ns(|it| it.stepping),
    })?)
}

impl Stretch {
    fn new(setup: &Setup, start: Moment, rows: &[Row]) -> Self {
        Self {
            setup: setup.clone(),
            start,
            rows: rows.to_vec(),
            stepping: Least::default(),
            saving: Least::default(),
            playing: Least::default(),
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
