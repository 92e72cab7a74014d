//! `dragback board`

use crate::board::BoardName;
use crate::cli::Globals;
use crate::cli::args::read_track;
use crate::roster::Name;
#[cfg(feature = "game")]
use crate::{board::Request, net::ServerUrl};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a server's leaderboard, or a link to one entry's run
    #[cfg(feature = "game")]
    Show {
        /// A trial's name, `daily` or `daily-DATE`
        #[arg(value_parser = read_board)]
        board: BoardName,
        /// The server to ask
        #[arg(long, value_name = "URL")]
        server: ServerUrl,
        /// Print a link to this player's run
        #[arg(long, value_name = "NAME")]
        ghost: Option<Name>,
    },
    /// Enter a run on a server's leaderboard
    #[cfg(feature = "game")]
    Submit {
        /// A standard run of a time trial or a daily course
        file: std::path::PathBuf,
        /// The server to send it to
        #[arg(long, value_name = "URL")]
        server: ServerUrl,
        /// The name to list it under [default: the run's own]
        #[arg(long, value_name = "TEXT", value_parser = Name::choose)]
        name: Option<Name>,
    },
    /// Remove an entry or a player from your own server's file, even while it runs
    #[cfg(feature = "server")]
    Remove {
        /// The file that `serve --board` names
        file: std::path::PathBuf,
        /// The player's name
        name: Name,
        /// Remove only their entry on this board [default: all of them, and refuse any more]
        #[arg(long, value_name = "NAME", value_parser = read_board)]
        board: Option<BoardName>,
    },
}

fn read_board(name: &str) -> anyhow::Result<BoardName> {
    BoardName::of(&read_track(name)?).ok_or_else(|| anyhow::anyhow!("it has no leaderboard"))
}

pub fn run(command: &Command, globals: &Globals) -> anyhow::Result<()> {
    use anyhow::Context;
    match command {
        #[cfg(feature = "game")]
        Command::Show {
            board,
            server,
            ghost,
        } => {
            let board = board.clone();
            let request = match ghost.clone() {
                Some(name) => Request::Ghost { board, name },
                None => Request::Standings { board, name: None },
            };
            ask(server, &request, globals)
        }
        #[cfg(feature = "game")]
        Command::Submit { file, server, name } => {
            let run = crate::cli::args::open_run(file)?;
            let name = (name.clone().or(run.replay().runner()))
                .context("the run has no name in it: give one with --name")?;
            let key = crate::board::PlayerKey::open(&globals.data_dir()?)?;
            ask(
                server,
                &Request::Submit(key.submission(name, run.replay())?),
                globals,
            )
        }
        #[cfg(feature = "server")]
        Command::Remove { file, name, board } => {
            let ledger = crate::server::Ledger::open(file, false);
            let removed = ledger.and_then(|mut it| it.remove(name, board.as_ref()));
            let removed = removed.with_context(|| file.display().to_string())?;
            let count = removed.with_context(|| format!("nobody there is called {name}"))?;
            let words = match globals.json {
                true => format!("{{\"removed\":{count}}}\n"),
                false => format!("Entries removed: {count}\n"),
            };
            Ok(crate::cli::output::print(words)?)
        }
    }
}

#[cfg(feature = "game")]
fn ask(server: &ServerUrl, request: &Request, globals: &Globals) -> anyhow::Result<()> {
    use crate::board::Reply;
    use crate::cli::output::{one_line, print};

    bevy::tasks::IoTaskPool::get_or_init(bevy::tasks::TaskPool::new);
    let mut question = crate::drive::BoardQuestion::ask(server, request);
    let reply = loop {
        match question.poll() {
            Some(reply) => break reply.map_err(anyhow::Error::msg)?,
            None => std::thread::sleep(crate::net::TICK),
        }
    };
    let entries = match reply {
        Reply::Refused(refusal) => return Err(refusal.into()),
        Reply::Ghost(link) if globals.json => {
            return Ok(print(format!("{}\n", serde_json::json!({ "link": link })))?);
        }
        Reply::Ghost(link) => return Ok(print(one_line(link) + "\n")?),
        Reply::Entered(entry) => vec![entry],
        Reply::Standings { top, .. } => top,
    };
    for entry in entries {
        let (time, flag) = (
            crate::trial::Clock(entry.time_ticks),
            ["", "  FLAGGED"][usize::from(entry.flagged)],
        );
        let line = match globals.json {
            true => serde_json::to_string(&entry)?,
            false => one_line(format_args!(
                "{:4} {time:>8}  {}  {}{flag}",
                entry.rank, entry.date, entry.name
            )),
        };
        print(line + "\n")?;
    }
    Ok(())
}
