//! `dragback netlab`

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, anyhow};
use clap::value_parser;
use serde::Serialize;

use crate::cli::args::{MatchArgs, require, save_replay};
use crate::cli::output::{Output, tell};
use crate::drive::netlab::{self, Figures, Finish};
use crate::net::lab::{Conditions, Experiment, Fault, FaultKind};
use crate::net::{Ending, InputDelay, RoomSettings};
use crate::replay::Summary;

#[derive(clap::Args)]
pub struct Args {
    /// How many machines kick off, with one player on each
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=10))]
    machines: u8,
    /// The round trip between any two
    #[arg(long, value_name = "MS", default_value = "100", value_parser = milliseconds)]
    rtt: Duration,
    /// The last machine's round trip to the others, if it differs
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    last_rtt: Option<Duration>,
    /// Each message is up to this much early or late
    #[arg(long, value_name = "MS", default_value = "0", value_parser = milliseconds)]
    jitter: Duration,
    /// Messages that are lost
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = share)]
    loss: f64,
    /// Lose datagrams in bursts of this average length, from 2 to 600
    #[arg(long, value_name = "N", requires = "loss", value_parser = value_parser!(u16).range(2..=600))]
    burst: Option<u16>,
    /// Datagrams that are held back 20 to 60 ms
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = share)]
    reorder: f64,
    /// Datagrams that arrive twice
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = share)]
    duplicate: f64,
    /// Each clock runs up to this much fast or slow
    #[arg(long, value_name = "PERCENT", default_value = "0.05", value_parser = share)]
    drift: f64,
    /// KIND:MACHINES@START[+DURATION[/PERIOD]] in seconds, as in crash:2@30, break:0,1@5+10 or
    /// freeze:1@2+0.9/2. The kinds are crash, quit, freeze, rejoin, spectate, break, partition,
    /// corrupt, slow=FPS, lag=MS, hold=MS, lose-sent=PERCENT and lose-received=PERCENT
    #[arg(long = "fault", value_name = "F")]
    faults: Vec<Fault>,
    /// Add one to four faults, drawn from the seed
    #[arg(long)]
    random_faults: bool,
    /// Fight N scripted equal duels, in place of a match
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    #[arg(conflicts_with_all = ["random_faults", "record", "trace", "desyncs"])]
    duels: Option<u32>,
    /// The input delay, from 1 to 8 [default: each machine's own, by its ping]
    #[arg(long, value_name = "TICKS")]
    input_delay: Option<InputDelay>,
    /// Where the agreed log goes
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// A folder for what each machine showed: 0.jsonl, 1.jsonl, …
    #[arg(long, value_name = "DIR")]
    trace: Option<PathBuf>,
    /// A folder for each machine's desync reports: 0, 1, …
    #[arg(long, value_name = "DIR")]
    desyncs: Option<PathBuf>,
    #[command(flatten)]
    game: MatchArgs,
}

pub fn milliseconds(text: &str) -> Result<Duration, &'static str> {
    let ms = text
        .trim()
        .trim_end_matches("ms")
        .parse()
        .ok()
        .filter(|ms| (0.0..=1000.0).contains(ms));
    ms.map(|ms: f64| Duration::from_secs_f64(ms / 1000.0))
        .ok_or("a time from 0 to 1000")
}

pub fn share(text: &str) -> Result<f64, &'static str> {
    let percent = text
        .trim()
        .trim_end_matches('%')
        .parse()
        .ok()
        .filter(|p| (0.0..=90.0).contains(p));
    percent
        .map(|percent: f64| percent / 100.0)
        .ok_or("a percentage from 0 to 90")
}

#[derive(Serialize)]
struct NetlabReport {
    machines: Vec<MachineReport>,
    /// The largest of the machines' own.
    input_delay_ticks: u32,
    #[serde(flatten)]
    healthy: Figures,
    #[serde(skip_serializing_if = "Option::is_none")]
    faulty: Option<Figures>,
}

#[derive(Serialize)]
struct MachineReport {
    machine: usize,
    #[serde(flatten)]
    summary: Option<Summary>,
    confirmed_by: Vec<usize>,
    input_delay_ticks: u32,
    /// False if it was cut off, and what it played is not the room's match.
    room_result: bool,
    /// Why it did not reach the room's final whistle.
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<String>,
}

impl From<Finish> for MachineReport {
    fn from(finish: Finish) -> Self {
        Self {
            machine: finish.machine,
            room_result: finish.ending != Some(Ending::CutOff),
            stopped: match (finish.ending, &finish.summary) {
                (Some(Ending::Whistle(_)), _) => None,
                (Some(ending), _) => Some(ending.to_string()),
                (None, Some(_)) => Some("crashed".into()),
                (None, None) => Some("never got into the match".into()),
            },
            summary: finish.summary,
            confirmed_by: finish.confirmed_by,
            input_delay_ticks: finish.input_delay_ticks,
        }
    }
}

impl fmt::Display for NetlabReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for report in &self.machines {
            let parts = report
                .summary
                .iter()
                .map(Summary::to_string)
                .chain(report.stopped.clone());
            writeln!(
                f,
                "Machine {}: {}",
                report.machine,
                Vec::from_iter(parts).join("; ")
            )?;
        }
        let faulty = self.faulty.as_ref().map(Figures::lines);
        if faulty.is_some() {
            write!(f, "\n{:35}{:22}Named by a fault", "", "Healthy")?;
        }
        for (index, (name, value)) in self.healthy.lines().into_iter().enumerate() {
            match &faulty {
                Some(faulty) => write!(f, "\n{name:35}{value:22}{}", faulty[index].1)?,
                None => write!(f, "\n{name:35}{value}")?,
            }
        }
        Ok(())
    }
}

pub fn run(args: &Args, output: Output) -> anyhow::Result<()> {
    let experiment = experiment(args)?;
    if let Some(count) = args.duels {
        return Ok(output.result(&netlab::duels(&experiment, count))?);
    }
    if let Some(folder) = &args.desyncs {
        let cannot = || format!("cannot write desync reports in {}", folder.display());
        std::fs::create_dir_all(folder).with_context(cannot)?;
    }
    let traces = args.trace.as_deref();
    let findings = (traces.map_or(Ok(()), std::fs::create_dir_all))
        .and_then(|()| netlab::run(&experiment, traces, args.desyncs.as_deref()))
        .context("cannot write the traces")?;
    let delays = findings.finishes.iter().map(|it| it.input_delay_ticks);
    let printed = output.result(&NetlabReport {
        input_delay_ticks: delays.max().unwrap_or(0),
        machines: findings.finishes.into_iter().map(Into::into).collect(),
        healthy: findings.healthy,
        faulty: findings.faulty,
    });
    if let (Some(path), Some(agreed)) = (&args.record, &findings.agreed) {
        save_replay(path, agreed)?;
    }
    printed?;
    findings.audit.map_err(|broken| anyhow!(broken))?;
    findings.agreed.context("no machine finished the match")?;
    Ok(())
}

fn experiment(args: &Args) -> anyhow::Result<Experiment> {
    let (machines, options) = (usize::from(args.machines), args.game.options());
    let size = options.size;
    require(
        args.machines <= 2 * size,
        format_args!("{machines} machines do not fit in a match of --size {size}"),
    )?;
    let (is_alone, is_odd) = (machines == 1, machines % 2 == 1);
    require(
        !(args.random_faults && is_alone),
        "random faults need two machines or more",
    )?;
    // With an odd number, a bot would fill the spare seat and take the ball from the duellists.
    require(
        !(args.duels.is_some() && is_odd),
        "duels need an even number of machines",
    )?;

    // Bursts are at least one datagram apart, which limits how much short ones can lose.
    let burst = args.burst.map(f64::from);
    require(
        burst.is_none_or(|burst| args.loss <= burst / (burst + 1.0)),
        "that much --loss needs a longer --burst",
    )?;

    let mut faults = args.faults.clone();
    let joins = |fault: &&Fault| matches!(fault.kind, FaultKind::Rejoin | FaultKind::Spectate);
    let exists =
        |&m: &usize| m < machines || args.faults.iter().filter(joins).any(|f| f.machines == [m]);
    for fault in &faults {
        require(
            fault.machines.iter().all(exists),
            format_args!("{fault} names a machine that is not there"),
        )?;
    }
    let settings = args.game.repeatable_settings()?;
    if args.random_faults {
        let drawn = Fault::schedule(
            settings.seed,
            machines,
            Duration::from_secs(options.seconds.into()),
        );
        tell(format_args!(
            "Faults: {}",
            Vec::from_iter(drawn.iter().map(Fault::to_string)).join(" ")
        ));
        faults.extend(drawn);
    }
    Ok(Experiment {
        machines,
        settings: RoomSettings {
            delay: args.input_delay,
            ..settings
        },
        conditions: Conditions {
            round_trip: args.rtt,
            last_round_trip: args.last_rtt,
            jitter: args.jitter,
            loss: args.loss,
            burst,
            reordering: args.reorder,
            duplication: args.duplicate,
        },
        drift: args.drift,
        faults,
    })
}
