//! Makes each author's ghost that is missing: searches its course for a fast run, or for the tour
//! joins its courses' runs. A released ghost is never made again, because its time is a medal's.

use std::path::PathBuf;

use anyhow::Context;
use dragback::replay::Replay;
use dragback::sim::{Input, Setup, Trial};
use dragback::store;
use dragback::trial::{Clock, RunResult, Search, scripted_run};

fn main() -> anyhow::Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).context("usage: ghosts FOLDER")?);
    let mut tour = Vec::new();
    for trial in Trial::ALL {
        let (setup, path) = (
            Setup::for_trial(trial),
            folder.join(format!("{trial}.dragback")),
        );
        if !store::size(&path).is_ok_and(|size| size > 0) {
            let inputs = match trial {
                Trial::Tour => Some(tour.clone()),
                _ => Search::FOR_GHOSTS.finish(&setup, &[], None, || false),
            };
            let inputs = inputs.with_context(|| format!("no way through {trial}"))?;
            store::replace(&path, &scripted_run(&setup, &inputs).to_bytes())?;
        }
        let run = Replay::open(&path).with_context(|| path.display().to_string())?;
        let time = RunResult::of(&run)?.time();
        println!(
            "{trial:9} {:>8}",
            Clock(time.context("it does not finish")?)
        );
        tour.extend(run.rows().iter().map(|row| row[Trial::RUNNER]));
        tour.extend(vec![
            Input::default();
            setup.tuning.kick_off_ready_ticks.0.into()
        ]);
    }
    Ok(())
}
