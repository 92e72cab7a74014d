//! What naming the phase and the field adds to a sync-test.

use std::fmt;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::cli::output::Output;
use crate::sim::{Input, Options, Setup, Tick};
use crate::synctest::{Examiner, play};

const TICKS: Tick = Tick(3600);
const TURNS: usize = 9;

#[derive(Serialize)]
struct SyncTestFigures {
    size: u8,
    examined_ms: f64,
    checksums_only_ms: f64,
}

impl fmt::Display for SyncTestFigures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, ours, plain) = (self.size, self.examined_ms, self.checksums_only_ms);
        write!(
            f,
            "A minute of {size}v{size} in a sync-test: {ours:.1} ms, {:.2} times ggrs's checksums alone",
            ours / plain
        )
    }
}

pub fn run(output: Output) -> anyhow::Result<()> {
    for size in [1, 5] {
        let setup = Setup::new(
            Options {
                size,
                ..Options::default()
            },
            0,
        )?;
        let mut least = [Duration::MAX; 2];
        for is_examined in [false, true].repeat(TURNS) {
            let (mut examiner, start) = (Examiner::new(7, None), Instant::now());
            play(
                (&mut examiner, is_examined),
                (&setup, Some(TICKS)),
                |_, _, _| Input::BOT,
            )?;
            let least = &mut least[usize::from(is_examined)];
            *least = start.elapsed().min(*least);
        }
        let [checksums_only_ms, examined_ms] = least.map(|it| it.as_secs_f64() * 1000.0);
        output.result(&SyncTestFigures {
            size,
            examined_ms,
            checksums_only_ms,
        })?;
    }
    Ok(())
}
