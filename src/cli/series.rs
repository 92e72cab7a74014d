//! Many matches at once, on every core.

use std::sync::atomic::{AtomicU32, Ordering};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

/// Each thread plays about this many before any is passed on, so that results come as they go.
const BATCH_PER_THREAD: usize = 128;

/// Plays the matches numbered from 0, and passes each result to `take` in order. The first for which
/// `is_last` holds ends the series.
pub fn play<T: Send>(
    matches: u32,
    play: impl Fn(u32) -> T + Sync,
    is_last: impl Fn(&T) -> bool + Sync,
    mut take: impl FnMut(T) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} matches, {eta} left")?;
    let progress = ProgressBar::new(matches.into())
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    let (batch, last) = (
        BATCH_PER_THREAD * rayon::current_num_threads(),
        AtomicU32::new(u32::MAX),
    );
    let play_if_wanted = |number| {
        let played = (number <= last.load(Ordering::Relaxed)).then(|| play(number))?;
        if is_last(&played) {
            last.fetch_min(number, Ordering::Relaxed);
        }
        progress.inc(1);
        Some(played)
    };
    for start in (0..matches).step_by(batch) {
        let numbers = start..start.saturating_add(batch as u32).min(matches);
        let played: Vec<_> = numbers
            .into_par_iter()
            .with_max_len(1)
            .map(play_if_wanted)
            .collect();
        for result in played.into_iter().flatten() {
            let is_last = is_last(&result);
            progress.suspend(|| take(result))?;
            if is_last {
                return Ok(());
            }
        }
    }
    Ok(())
}
