//! The connection to LiveSplit's server.

use std::io::Write;
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

use anyhow::Context;
use bevy::prelude::*;

use crate::drive::{Announcement, AppMode, Solo};
use crate::trial::LiveSplit;

const CONNECT_WAIT: Duration = Duration::from_secs(3);

type Watched<'w> = (Res<'w, State<AppMode>>, Option<Res<'w, Solo>>);

/// Connects, and returns the system that keeps LiveSplit up to date.
pub fn connect(
    address: &str,
) -> anyhow::Result<impl FnMut(Watched, MessageWriter<Announcement>) + use<>> {
    let cannot = || {
        format!(
            "cannot reach LiveSplit at {address}: in its menu, choose Control and Start TCP Server"
        )
    };
    let tries = address.to_socket_addrs().with_context(cannot)?;
    let mut tries = tries.map(|it| TcpStream::connect_timeout(&it, CONNECT_WAIT));
    let stream = tries.find_map(Result::ok).with_context(cannot)?;
    // A LiveSplit that has stopped reading must not hold up a run.
    stream
        .set_nodelay(true)
        .and_then(|()| stream.set_nonblocking(true))?;
    let (mut stream, mut timer) = (Some(stream), LiveSplit::default());
    Ok(
        move |(mode, solo): Watched, mut news: MessageWriter<Announcement>| {
            let solo = solo.as_ref().filter(|_| **mode == AppMode::Trial);
            let run = solo.and_then(|it| it.state().run(it.replay().setup()));
            let lines = run.map_or(String::new(), |run| timer.follow(&run));
            if stream
                .take_if(|it| it.write_all(lines.as_bytes()).is_err())
                .is_some()
            {
                news.write(Announcement("The connection to LiveSplit is lost".into()));
            }
        },
    )
}
