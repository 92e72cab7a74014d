//! The command line: a file for each command.

mod args;
mod bench;
mod diff;
mod export;
#[cfg(feature = "game")]
mod film;
#[cfg(all(feature = "game", feature = "server"))]
mod host;
mod import;
#[cfg(feature = "game")]
mod join;
#[cfg(feature = "game")]
mod launch;
#[cfg(feature = "game")]
mod netlab;
mod output;
#[cfg(feature = "game")]
mod play;
#[cfg(feature = "game")]
mod quick;
#[cfg(feature = "game")]
mod rooms;
mod series;
#[cfg(feature = "server")]
mod serve;
mod sim;
mod stats;
#[cfg(feature = "game")]
mod supervise;
#[cfg(feature = "game")]
mod synctest;
#[cfg(feature = "game")]
mod title;
mod trial;
mod tuning;
mod verify;
#[cfg(feature = "game")]
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use output::Output;

/// Online five-a-side soccer in which nobody owns the ball. With no command, opens the menu.
#[derive(Parser)]
#[command(version, subcommand_required = !cfg!(feature = "game"))]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    globals: Globals,
}

/// Flags that every command takes.
#[derive(clap::Args)]
#[command(next_help_heading = "Every command")]
struct Globals {
    /// Print the summary as JSON, on the last line of standard output
    #[arg(long, global = true)]
    json: bool,
    /// Keep settings, replays and keys here, in place of the platform's folder
    #[arg(long, global = true, value_name = "DIR")]
    data_dir: Option<std::path::PathBuf>,
}

impl Globals {
    fn output(&self) -> Output {
        Output { json: self.json }
    }

    fn data_dir(&self) -> anyhow::Result<std::path::PathBuf> {
        let platforms = || Some(dirs::data_dir()?.join("dragback"));
        let missing =
            || anyhow::anyhow!("this system has no data folder: name one with --data-dir");
        self.data_dir.clone().or_else(platforms).ok_or_else(missing)
    }
}

#[derive(Subcommand)]
enum Command {
    /// Start a local match at once
    #[cfg(feature = "game")]
    Play(play::Args),
    /// Open a room, and print its invite
    #[cfg(all(feature = "game", feature = "server"))]
    Host(host::Args),
    /// Join a room by its invite
    #[cfg(feature = "game")]
    Join(join::Args),
    /// Find a match on a server, and play the bots while you wait
    #[cfg(feature = "game")]
    Quick(quick::Args),
    /// List a server's public rooms
    #[cfg(feature = "game")]
    Rooms(rooms::Args),
    /// Run a server: rooms, the quick-match queue and the web page
    #[cfg(feature = "server")]
    Serve(serve::Args),
    /// Play in a ggrs sync-test session, which fails if a rollback changes anything
    #[cfg(feature = "game")]
    Synctest(synctest::Args),
    /// Play one match between many machines in one process, over a simulated network
    #[cfg(feature = "game")]
    Netlab(netlab::Args),
    /// Play matches between bots as fast as possible, with no window
    Sim(sim::Args),
    /// Open a replay in the viewer
    #[cfg(feature = "game")]
    Watch(watch::Args),
    /// Run a time trial, or list them
    Trial(trial::Args),
    /// Print the rules' numbers, as a file for --tuning
    Tuning(tuning::Args),
    /// Check or read a replay
    #[command(subcommand)]
    Replay(ReplayCommand),
    /// Save pictures of the match that `play --headless` plays with the same flags and seed
    #[cfg(feature = "game")]
    Film(film::Args),
    /// Measure what a tick, a rollback, a replay and a frame cost
    Bench(bench::Args),
}

#[derive(Subcommand)]
enum ReplayCommand {
    /// Simulate replays again from their inputs, and check them
    Verify(verify::Args),
    /// Show what each team and player did
    Stats(stats::Args),
    /// Write a replay to standard output in another form
    Export(export::Args),
    /// Build a replay from its text form
    Import(import::Args),
    /// Find where two replays or desync reports first differ, and how
    Diff(diff::Args),
}

/// Runs the command in the process's arguments. The status is 0 for success, 1 for a failure, which
/// gets one line on standard error, and 2 for bad usage.
pub fn main() -> ExitCode {
    let Cli { command, globals } = Cli::parse();
    let output = globals.output();
    let Some(command) = command else {
        #[cfg(feature = "game")]
        return output::finish(title::run(&globals));
        #[cfg(not(feature = "game"))]
        unreachable!("this build requires a command");
    };
    output::finish(match command {
        #[cfg(feature = "game")]
        Command::Film(args) => film::run(&args, &globals),
        Command::Bench(args) => bench::run(&args, &globals),
        #[cfg(feature = "game")]
        Command::Play(args) => play::run(&args, &globals),
        #[cfg(all(feature = "game", feature = "server"))]
        Command::Host(args) => host::run(&args, &globals),
        #[cfg(feature = "game")]
        Command::Join(args) => join::run(&args, &globals),
        #[cfg(feature = "game")]
        Command::Quick(args) => quick::run(&args, &globals),
        #[cfg(feature = "game")]
        Command::Rooms(args) => rooms::run(&args, output),
        #[cfg(feature = "server")]
        Command::Serve(args) => serve::run(&args),
        #[cfg(feature = "game")]
        Command::Synctest(args) => synctest::run(&args, &globals),
        #[cfg(feature = "game")]
        Command::Netlab(args) => netlab::run(&args, output),
        #[cfg(feature = "game")]
        Command::Watch(args) => watch::run(&args, &globals),
        Command::Trial(args) => trial::run(&args, &globals),
        Command::Tuning(args) => tuning::run(&args, output),
        Command::Sim(args) => sim::run(&args, output),
        Command::Replay(ReplayCommand::Verify(args)) => verify::run(&args, output),
        Command::Replay(ReplayCommand::Stats(args)) => stats::run(&args, output),
        Command::Replay(ReplayCommand::Export(args)) => export::run(&args),
        Command::Replay(ReplayCommand::Import(args)) => import::run(&args, output),
        Command::Replay(ReplayCommand::Diff(args)) => diff::run(&args, output),
    })
}
