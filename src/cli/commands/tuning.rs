//! `dragback tuning`

use std::fmt;
use std::path::PathBuf;

use serde::{Serialize, Serializer};

use crate::cli::args::open_tuning;
use crate::cli::output::Output;
use crate::replay::tuning_to_toml;
use crate::sim::{Fx, Parameter, Tuning};

#[derive(clap::Args)]
pub struct Args {
    /// A tuning file to check, and whose changes to show [default: the standard numbers]
    file: Option<PathBuf>,
}

/// Prints as a tuning file, or in JSON as a [`ValueJson`] under each name.
struct TuningTable(Tuning);

#[derive(Serialize)]
struct ValueJson {
    value: f64,
    min: f64,
    max: f64,
    whole: bool,
    meaning: &'static str,
}

impl Serialize for TuningTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Convert through the shortest decimal, so that 0.45 does not print as 0.4499969482421875.
        let decimal = |value: Fx| value.to_string().parse().expect("it displays as a number");
        let entry = |parameter: Parameter| ValueJson {
            value: decimal(parameter.get(&self.0)),
            min: decimal(*parameter.range().start()),
            max: decimal(*parameter.range().end()),
            whole: parameter.is_whole(),
            meaning: parameter.meaning(),
        };
        serializer
            .collect_map(Tuning::parameters().map(|parameter| (parameter.name(), entry(parameter))))
    }
}

impl fmt::Display for TuningTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(tuning_to_toml(&self.0).trim_end())
    }
}

pub fn run(args: &Args, output: Output) -> anyhow::Result<()> {
    Ok(output.result(&TuningTable(open_tuning(args.file.as_deref())?))?)
}
