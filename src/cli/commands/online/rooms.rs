//! `dragback rooms`

use std::fmt;

use bevy::tasks::{IoTaskPool, TaskPool};
use serde::Serialize;

use crate::cli::output::{Output, tell};
use crate::drive::SignallingClient;
use crate::net::signalling::{Reply, Want};
use crate::net::{Invite, ServerUrl, Shard, TICK};
use crate::roster::Name;

#[derive(clap::Args)]
pub struct Args {
    /// The server to ask
    #[arg(long, value_name = "URL")]
    server: ServerUrl,
}

#[derive(Serialize)]
struct PublicRoom {
    invite: String,
    players: u16,
    full: bool,
    title: Name,
}

impl fmt::Display for PublicRoom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}  {:2} playing  {}",
            self.invite, self.players, self.title
        )?;
        f.write_str(if self.full { "  (full)" } else { "" })
    }
}

pub fn run(args: &Args, output: Output) -> anyhow::Result<()> {
    IoTaskPool::get_or_init(TaskPool::new);
    let mut line = SignallingClient::ask(&args.server, Shard::PUBLIC, 0, Want::List);
    let list = loop {
        match line.poll().transpose()? {
            Some(Reply::Rooms(list)) => break list,
            Some(_) => anyhow::bail!("the server answered with something other than its rooms"),
            None => std::thread::sleep(TICK),
        }
    };
    if list.rooms.is_empty() {
        tell("Nobody has a public room open for this version.");
    }
    for listing in list.rooms {
        let (server, room) = (args.server.clone(), listing.room);
        output.result(&PublicRoom {
            invite: Invite::Server { server, room }.to_string(),
            players: listing.players,
            full: listing.full,
            title: listing.title,
        })?;
    }
    Ok(())
}
