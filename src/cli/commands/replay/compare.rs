//! `dragback replay compare`

use std::fmt;
use std::path::PathBuf;

use anyhow::Context;
use serde::Serialize;

use crate::cli::args::{name_of, open_run};
use crate::cli::output::Output;
use crate::sim::{Ticks, Track};
use crate::trial::{Clock, Gap, Segment, compare};

#[derive(clap::Args)]
pub struct Args {
    /// A run of a time trial, as a file or a link
    a: PathBuf,
    /// Another run of the same course
    b: PathBuf,
}

#[derive(Serialize)]
struct Comparison {
    trial: Track,
    a_ticks: Option<Ticks>,
    b_ticks: Option<Ticks>,
    segments: Vec<Segment>,
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = |it: Option<Ticks>| it.map_or("unfinished".into(), |it| Clock(it).to_string());
        let (a, b) = (time(self.a_ticks), time(self.b_ticks));
        write!(f, "{}: A {a}, B {b}", self.trial)?;
        let mut clocks = [Ticks::ZERO; 2];
        for course in self.segments.chunk_by(|a, b| a.course == b.course) {
            write!(
                f,
                "\n\n{:16}       A       B   A - B  So far",
                course[0].course
            )?;
            for it in course {
                let (a, b) = (it.a_ticks, it.b_ticks);
                clocks = [clocks[0] + a, clocks[1] + b];
                let (gap, so_far) = (Gap::between(a, b), Gap::between(clocks[0], clocks[1]));
                write!(
                    f,
                    "\n  {:14}{:>8}{:>8}{gap:>8}{so_far:>8}",
                    it.name,
                    Clock(a),
                    Clock(b)
                )?;
            }
        }
        Ok(())
    }
}

pub fn run(args: &Args, output: Output) -> anyhow::Result<()> {
    let (a, b) = (open_run(&args.a)?, open_run(&args.b)?);
    let (a, b) = (a.result(), b.result());
    Ok(output.result(&Comparison {
        segments: compare(a, b).with_context(|| name_of(&args.b))?,
        trial: a.trial().clone(),
        a_ticks: a.time(),
        b_ticks: b.time(),
    })?)
}
