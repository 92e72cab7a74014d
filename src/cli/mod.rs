//! The command line: a file for each command.

mod args;
mod export;
mod output;
mod sim;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use output::Output;

/// Online five-a-side soccer in which nobody owns the ball.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the summary as JSON, on the last line of standard output
    #[arg(long, global = true)]
    json: bool,
    /// Keep replays and keys here, in place of the platform's folder
    #[arg(long, global = true, value_name = "DIR")]
    data_dir: Option<std::path::PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Play matches between bots as fast as possible, with no window
    Sim(sim::Args),
    /// Check or read a replay
    #[command(subcommand)]
    Replay(ReplayCommand),
}

#[derive(Subcommand)]
enum ReplayCommand {
    /// Simulate replays again from their inputs, and check them
    Verify(verify::Args),
    /// Write a replay to standard output in another form
    Export(export::Args),
}

/// Runs the command in the process's arguments. The status is 0 for success, 1 for a failure, which
/// gets one line on standard error, and 2 for bad usage.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let output = Output { json: cli.json };
    output::finish(match cli.command {
        Command::Sim(args) => sim::run(&args, output),
        Command::Replay(ReplayCommand::Verify(args)) => verify::run(&args, output),
        Command::Replay(ReplayCommand::Export(args)) => export::run(&args),
    })
}
