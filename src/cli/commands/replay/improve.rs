//! `dragback replay improve`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Context;
use clap::value_parser;

use super::verify::Verified;
use crate::cli::args::{name_of, open_run};
use crate::cli::output::{Output, tell};
use crate::store;
use crate::trial::{Clock, Improver, RunResult};

#[derive(clap::Args)]
pub struct Args {
    /// A run of a time trial, as a file or a link. It need not be finished
    file: PathBuf,
    /// Where the quickest run goes, as soon as each is found. It is marked as tool-assisted
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// How long to search
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u32).range(1..))]
    seconds: u32,
    /// Picks what is tried
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub fn run(args: &Args, output: Output) -> anyhow::Result<()> {
    let run = open_run(&args.file)?;
    let endless = || format!("{}: this course has no finish", name_of(&args.file));
    let mut improver = Improver::new(run.replay(), args.seed).with_context(endless)?;
    let deadline = Instant::now() + Duration::from_secs(args.seconds.into());
    let (is_over, mut path) = (|| Instant::now() >= deadline, None::<PathBuf>);
    while !is_over() {
        if improver.try_again(is_over) {
            let best = improver.best();
            RunResult::of(&best)?
                .time()
                .inspect(|&time| tell(Clock(time)));
            match &path {
                Some(path) if path.is_file() => store::replace(path, &best.to_bytes())?,
                _ => path = Some(crate::cli::args::save_replay(&args.output, &best)?),
            }
        }
    }
    let path = path.with_context(|| format!("found no quicker run in {} s", args.seconds))?;
    let best = improver.best();
    Ok(output.result(&Verified::new(&path, &best, &best.verify()?))?)
}
