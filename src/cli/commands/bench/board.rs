//! How quickly a server enters runs, and how a board's cost grows with its size.

use std::fmt;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::board::{BoardName, PlayerKey, Reply, Request};
use crate::cli::output::Output;
use crate::replay::Day;
use crate::server::{Ledger, MAX_WAITING};
use crate::sim::{Setup, Trial};
use crate::trial::Newcomer;

const SIZES: [usize; 2] = [10_000, 100_000];
const LOOKUPS: usize = 500;

#[derive(Serialize)]
struct BoardFigures {
    entries: usize,
    /// Refused as copies, though each is a separate run of the clumsy bot's.
    taken_for_copies: usize,
    entered_per_second: f64,
    /// The top 100 and one player's rank.
    standings_us: f64,
}

impl fmt::Display for BoardFigures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Up to {} entries: {:.0} entered a second, {} taken for copies; the top 100 and a rank in {:.0} µs",
            self.entries, self.entered_per_second, self.taken_for_copies, self.standings_us
        )
    }
}

fn submission(number: usize) -> anyhow::Result<Request> {
    let run = Newcomer::play(Setup::for_trial(Trial::Slalom), number as u64, usize::MAX);
    let key = PlayerKey(blake3::derive_key("bench", &number.to_le_bytes()));
    Ok(Request::Submit(
        key.submission(number.to_string().parse()?, &run)?,
    ))
}

pub fn run(output: Output) -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let mut ledger = Ledger::open(&folder.path().join("board"), true)?;
    let (mut entries, mut sent) = (0, 0);
    for size in SIZES {
        let (mut busy, before) = (Duration::ZERO, entries);
        while entries < size {
            let batch = (sent..sent + MAX_WAITING.min(size - entries)).map(submission);
            let batch = batch.collect::<anyhow::Result<Vec<_>>>()?;
            let start = Instant::now();
            let replies = ledger.answer(&batch, Day::today());
            busy += start.elapsed();
            entries += (replies.iter().filter(|it| matches!(it, Reply::Entered(_)))).count();
            sent += batch.len();
            anyhow::ensure!(entries > sent / 2, "runs are refused: {:?}", replies[0]);
        }
        let lookups = (0..LOOKUPS).map(|number| Request::Standings {
            board: BoardName(Trial::Slalom.to_string()),
            name: (number * sent / LOOKUPS).to_string().parse().ok(),
        });
        let start = Instant::now();
        lookups.for_each(|request| _ = ledger.answer(&[request], Day::today()));
        output.result(&BoardFigures {
            entries,
            taken_for_copies: sent - entries,
            entered_per_second: (entries - before) as f64 / busy.as_secs_f64(),
            standings_us: start.elapsed().as_secs_f64() * 1e6 / LOOKUPS as f64,
        })?;
    }
    Ok(())
}
