//! The command line. `commands` has a file for each command, and the rest is what they share.

mod args;
mod commands;
#[cfg(all(windows, feature = "windowed"))]
mod console;
mod lacking;
#[cfg(feature = "game")]
mod launch;
mod match_result;
mod output;
mod outside_bot;
mod series;
#[cfg(feature = "game")]
mod supervise;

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
    Play(commands::play::Args),
    /// Open a room, and print its invite
    #[cfg(all(feature = "game", feature = "server"))]
    Host(Box<commands::online::host::Args>),
    /// Join a room by its invite
    #[cfg(feature = "game")]
    Join(commands::online::join::Args),
    /// Find a match on a server, and play the bots while you wait
    #[cfg(feature = "game")]
    Quick(commands::online::quick::Args),
    /// List a server's public rooms
    #[cfg(feature = "game")]
    Rooms(commands::online::rooms::Args),
    /// Test each step of playing over the internet, from this network
    #[cfg(feature = "game")]
    Doctor(commands::online::doctor::Args),
    /// Run a server: rooms, the quick-match queue, a relay and the web page
    #[cfg(feature = "server")]
    Serve(Box<commands::online::serve::Args>),
    /// Play in a ggrs sync-test session, which fails if a rollback changes anything
    Synctest(commands::synctest::Args),
    /// Play one match between many machines in one process, over a simulated network
    #[cfg(feature = "game")]
    Netlab(commands::netlab::Args),
    /// Play matches between bots as fast as possible, with no window
    Sim(commands::sim::Args),
    /// Open a replay in the viewer
    #[cfg(feature = "game")]
    Watch(commands::watch::Args),
    /// Run a time trial, or list them
    Trial(commands::trial::Args),
    /// Read a leaderboard, enter a run on it, or remove one
    #[cfg(any(feature = "game", feature = "server"))]
    #[command(subcommand)]
    Board(commands::board::Command),
    /// Print the rules' numbers, as a file for --tuning
    Tuning(commands::tuning::Args),
    /// Check or read a replay
    #[command(subcommand)]
    Replay(ReplayCommand),
    /// Save pictures of the match that `play --headless` plays with the same flags and seed
    #[cfg(feature = "game")]
    Film(commands::film::Args),
    /// Measure what a tick, a rollback, a replay and a frame cost
    Bench(commands::bench::Args),
}

#[derive(Subcommand)]
enum ReplayCommand {
    /// Simulate replays again from their inputs, and check them
    Verify(commands::replay::verify::Args),
    /// Show what each team and player did
    Stats(commands::replay::stats::Args),
    /// Write a replay to standard output in another form
    Export(commands::replay::export::Args),
    /// Build a replay from its text form
    Import(commands::replay::import::Args),
    /// Find where two replays or desync reports first differ, and how
    Diff(commands::replay::diff::Args),
    /// Print a link that holds a replay, or a part of one
    Link(commands::replay::link::Args),
    /// Render a replay, or a part of one, as a video. It needs ffmpeg and a display
    #[cfg(feature = "game")]
    Video(commands::replay::video::Args),
    /// Show where one run of a time trial gained on another
    Compare(commands::replay::compare::Args),
    /// Search for a quicker run of a time trial
    Improve(commands::replay::improve::Args),
}

/// Runs the command in the process's arguments. The status is 0 for success, 1 for a failure, which
/// gets one line on standard error, and 2 for bad usage.
pub fn main() -> ExitCode {
    #[cfg(all(windows, feature = "windowed"))]
    console::attach();
    let Cli { command, globals } =
        Cli::try_parse().unwrap_or_else(|error| lacking::explain(error).exit());
    let output = globals.output();
    let Some(command) = command else {
        #[cfg(feature = "game")]
        return output::finish(commands::title::run(&globals));
        #[cfg(not(feature = "game"))]
        unreachable!("this build requires a command");
    };
    output::finish(match command {
        #[cfg(feature = "game")]
        Command::Film(args) => commands::film::run(&args, &globals),
        Command::Bench(args) => commands::bench::run(&args, &globals),
        #[cfg(feature = "game")]
        Command::Play(args) => commands::play::run(&args, &globals),
        #[cfg(all(feature = "game", feature = "server"))]
        Command::Host(args) => commands::online::host::run(&args, &globals),
        #[cfg(feature = "game")]
        Command::Join(args) => commands::online::join::run(&args, &globals),
        #[cfg(feature = "game")]
        Command::Quick(args) => commands::online::quick::run(&args, &globals),
        #[cfg(feature = "game")]
        Command::Rooms(args) => commands::online::rooms::run(&args, output),
        #[cfg(feature = "game")]
        Command::Doctor(args) => commands::online::doctor::run(&args, &globals),
        #[cfg(feature = "server")]
        Command::Serve(args) => commands::online::serve::run(&args, &globals),
        Command::Synctest(args) => commands::synctest::run(&args, &globals),
        #[cfg(feature = "game")]
        Command::Netlab(args) => commands::netlab::run(&args, output),
        #[cfg(feature = "game")]
        Command::Watch(args) => commands::watch::run(&args, &globals),
        Command::Trial(args) => commands::trial::run(&args, &globals),
        #[cfg(any(feature = "game", feature = "server"))]
        Command::Board(command) => commands::board::run(&command, &globals),
        Command::Tuning(args) => commands::tuning::run(&args, output),
        Command::Sim(args) => commands::sim::run(&args, output),
        Command::Replay(command) => command.run(&globals),
    })
}

impl ReplayCommand {
    fn run(&self, globals: &Globals) -> anyhow::Result<()> {
        use commands::replay;
        let output = globals.output();
        match self {
            Self::Verify(args) => replay::verify::run(args, output),
            Self::Stats(args) => replay::stats::run(args, output),
            Self::Export(args) => replay::export::run(args),
            Self::Import(args) => replay::import::run(args, output),
            Self::Diff(args) => replay::diff::run(args, output),
            Self::Link(args) => replay::link::run(args, output),
            #[cfg(feature = "game")]
            Self::Video(args) => replay::video::run(args, globals),
            Self::Compare(args) => replay::compare::run(args, output),
            Self::Improve(args) => replay::improve::run(args, output),
        }
    }
}
