//! `dragback bench`

#[cfg(feature = "server")]
mod board;
mod replays;
#[cfg(feature = "game")]
mod rollback;
mod synctest;
mod tick;
mod timing;
#[cfg(feature = "game")]
mod window;

use crate::cli::Globals;

#[derive(clap::Args)]
pub struct Args {
    /// What to measure [default: everything but the board]
    #[arg(ignore_case = true)]
    part: Option<Benchmark>,
    #[cfg(feature = "game")]
    #[command(flatten)]
    window: window::WindowArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Benchmark {
    /// A tick, a snapshot and ten bots
    Tick,
    /// Rollbacks through the driver
    #[cfg(feature = "game")]
    Rollback,
    /// A replay's size, and what seeking and verifying cost
    Replays,
    /// What naming the phase and the field adds to ggrs's own sync-test
    Synctest,
    /// Entering runs on a leaderboard, and reading it, up to 100,000 entries. It takes minutes
    #[cfg(feature = "server")]
    Board,
    /// The time and memory that matches take in a window
    #[cfg(feature = "game")]
    Window,
}

pub fn run(args: &Args, globals: &Globals) -> anyhow::Result<()> {
    let is_wanted = |part| args.part.is_none_or(|wanted| wanted == part);
    if is_wanted(Benchmark::Tick) {
        tick::run(globals.output())?;
    }
    #[cfg(feature = "game")]
    if is_wanted(Benchmark::Rollback) {
        rollback::run(globals.output())?;
    }
    if is_wanted(Benchmark::Replays) {
        replays::run(globals.output())?;
    }
    if is_wanted(Benchmark::Synctest) {
        synctest::run(globals.output())?;
    }
    #[cfg(feature = "server")]
    if args.part == Some(Benchmark::Board) {
        board::run(globals.output())?;
    }
    #[cfg(feature = "game")]
    if is_wanted(Benchmark::Window) {
        use crate::ui::WindowError;
        match window::run(&args.window, globals) {
            Err(error) if args.part.is_none() && error.is::<WindowError>() => {
                crate::cli::output::tell(
                    "no window can be opened here, so its figures are left out",
                );
            }
            outcome => outcome?,
        }
    }
    Ok(())
}
