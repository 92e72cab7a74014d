//! `dragback serve`

use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};

use anyhow::Context;

use crate::net::ServerUrl;
use crate::server::{DEFAULT_PORT, Server};

#[derive(clap::Args)]
pub struct Args {
    /// Where to listen; port 0 takes any that is free
    #[arg(long, value_name = "ADDR", default_value_t = (Ipv4Addr::LOCALHOST, DEFAULT_PORT).into())]
    bind: SocketAddr,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let server = bind(args.bind)?;
    writeln!(
        std::io::stdout(),
        "{}",
        ServerUrl::from(server.reachable_address())
    )?;
    server.run().context("the server stopped")
}

pub fn bind(address: SocketAddr) -> anyhow::Result<Server> {
    Server::bind(address)
        .with_context(|| format!("cannot listen on {address} (--bind picks another)"))
}
