//! `dragback tuning`

use std::fmt;
use std::path::PathBuf;

use serde::{Serialize, Serializer};

use super::args::open_tuning;
use super::output::Output;
use crate::sim::{Dial, Fx, Tuning};

#[derive(clap::Args)]
pub struct Args {
    /// A tuning file to check, and whose changes to show [default: the standard numbers]
    file: Option<PathBuf>,
}

/// As text, a tuning file. As JSON, an [`Entry`] under each name.
struct Table(Tuning);

#[derive(Serialize)]
struct Entry {
    value: f64,
    min: f64,
    max: f64,
    whole: bool,
    meaning: &'static str,
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // By way of its shortest decimal, so that 0.45 is not 0.4499969482421875.
        let decimal = |value: Fx| value.to_string().parse().expect("it displays as a number");
        let entry = |dial: Dial| Entry {
            value: decimal(dial.get(&self.0)),
            min: decimal(*dial.range().start()),
            max: decimal(*dial.range().end()),
            whole: dial.is_whole(),
            meaning: dial.meaning(),
        };
        serializer.collect_map(Tuning::dials().map(|dial| (dial.name(), entry(dial))))
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.to_toml().trim_end())
    }
}

pub fn run(args: &Args, output: Output) -> anyhow::Result<()> {
    Ok(output.result(&Table(open_tuning(args.file.as_deref())?))?)
}
