//! `dragback doctor`

use std::fmt;

use anyhow::ensure;
use bevy::tasks::{IoTaskPool, TaskPool};
use serde::Serialize;

use super::via::ViaArgs;
use crate::cli::Globals;
use crate::cli::args::require;
use crate::cli::output::{one_line, tell};
use crate::drive::{Check, DataDir, Doctor};
use crate::net::{ServerUrl, TICK};
use crate::ui::Settings;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    via: ViaArgs,
    /// Test this server. With no flags, the hosts that you chose in the game are tested
    #[arg(long, value_name = "URL")]
    server: Option<ServerUrl>,
}

#[derive(Serialize)]
struct Step {
    subject: String,
    ok: bool,
    needed: bool,
    finding: String,
}

#[derive(Serialize)]
struct Report {
    ok: bool,
    steps: Vec<Step>,
}

impl From<Check> for Step {
    fn from(check: Check) -> Self {
        let finding = check.finding.unwrap_or(Err(String::new()));
        Self {
            subject: check.subject,
            ok: finding.is_ok(),
            needed: check.is_needed,
            finding: finding.unwrap_or_else(|cause| cause),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.steps.iter().map(|step| {
            let mark = if step.ok { "ok" } else { "FAILED" };
            one_line(format_args!("{mark:6}  {}: {}", step.subject, step.finding))
        });
        f.write_str(&Vec::from_iter(lines).join("\n"))
    }
}

pub fn run(args: &Args, globals: &Globals) -> anyhow::Result<()> {
    let (settings, fault) = Settings::stored(&DataDir(globals.data_dir()?));
    fault.inspect(|fault| tell(fault));
    let internet = &settings.internet;
    let (hosts, server) = match (args.via.hosts(internet)?, args.server.clone()) {
        (None, None) => {
            let is_chosen = internet
                .hosts()
                .names()
                .iter()
                .all(|it| internet.allows(it));
            (is_chosen.then(|| internet.hosts()), settings.server())
        }
        named => named,
    };
    require(
        hosts.is_some() || server.is_some(),
        "you have chosen no hosts yet: name some with --via public, --via URL or --server URL",
    )?;
    IoTaskPool::get_or_init(TaskPool::new);
    let mut doctor = Doctor::default();
    hosts.inspect(|hosts| doctor.examine_nostr(hosts, &internet.own_turn()));
    server.into_iter().for_each(|it| doctor.examine_server(it));
    let ok = loop {
        match doctor.poll() {
            Some(ok) => break ok,
            None => std::thread::sleep(TICK),
        }
    };
    let steps = doctor.checks.into_iter().map(Step::from).collect();
    globals.output().result(&Report { ok, steps })?;
    ensure!(ok, "a step that is needed has failed");
    Ok(())
}
