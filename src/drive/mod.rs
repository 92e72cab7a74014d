//! The Bevy plugin that runs a match. It draws nothing.
//!
//! There is one driver. Local play, online play, sync-test and `netlab` differ only in the
//! resources that they insert: a [`Machine`] always, and perhaps a [`Wire`], a [`Pilot`], a
//! [`SyncTest`], a [`Recording`] or a [`Trace`]. Whatever draws reads [`Shown`], which
//! between matches a [`Sideshow`] may borrow.

mod freeze;
mod headless;
mod input;
mod lag;
#[cfg(not(target_family = "wasm"))]
pub mod netlab;
mod news;
mod online;
mod pauses;
mod playback;
mod record;
mod rollback;
mod saves;
mod shown;
mod sideshow;
mod solo;
mod start;
mod synctest;
mod trace;
mod viewer;

use bevy::prelude::*;
use bevy_ggrs::RunGgrsSystems;

pub use freeze::Freeze;
pub use headless::headless_app;
pub use input::{Pads, Pilot};
pub use lag::Lag;
pub use news::Endings;
pub use online::{Line, Queue};
pub use record::Recording;
pub use rollback::{Health, Live, StepSystems};
pub use saves::{RETRY_INTERVAL, Saves};
pub use shown::Shown;
pub use sideshow::Sideshow;
pub use solo::{Others, Solo};
pub use start::{
    Backdrop, DataDir, Entry, Room, counts, start_alone, start_backdrop, start_in_room,
};
pub use synctest::{Bug, Mismatch, Point, SyncTest};
pub use trace::Trace;
pub use viewer::{Repeat, Viewer};

use crate::net::{Node, Notice, Transport};

/// This machine's protocol: its lobby, its match and its log.
#[derive(Resource, Deref, DerefMut)]
pub struct Machine(pub Node);

/// The connection to the room. A local match has none, and opens no port.
#[derive(Resource)]
pub struct Wire(pub Box<dyn Transport>);

/// Something that the protocol has to tell.
#[derive(Message, Deref)]
pub struct Noticed(pub Notice);

/// A line for the people at this machine.
#[derive(Message, Deref)]
pub struct Announcement(pub String);

/// A frame of the driver, in `PreUpdate` and in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DriveSystems {
    /// The network is read, and a session starts or stops. [`Pads`] must be set by the end of this.
    Receive,
    /// Rows are confirmed, once ggrs has played the ticks that are due.
    Confirm,
    /// [`Shown`] is brought up to date.
    Show,
    /// The network and the files are written.
    Send,
}

/// Adds the driver.
pub fn plugin(app: &mut App) {
    use DriveSystems::{Confirm, Receive, Send, Show};
    app.add_message::<Noticed>()
        .add_message::<Announcement>()
        .configure_sets(
            PreUpdate,
            (Receive, RunGgrsSystems, Confirm, Show, Send).chain(),
        )
        .add_systems(
            PreUpdate,
            (
                (
                    lag::run_far_machine,
                    receive,
                    sideshow::give_way,
                    shown::open,
                    rollback::follow_plan,
                )
                    .chain()
                    .in_set(Receive),
                (playback::play, shown::refresh)
                    .chain()
                    .run_if(not(resource_exists::<Sideshow>))
                    .in_set(Show),
                (
                    pauses::note,
                    solo::play.run_if(resource_exists::<Solo>),
                    viewer::play.run_if(resource_exists::<Viewer>),
                )
                    .chain()
                    .in_set(Show),
                (send, announce, start::keep_key_named).chain().in_set(Send),
            ),
        )
        .add_plugins((
            rollback::plugin,
            freeze::plugin,
            input::plugin,
            online::plugin,
            record::plugin,
            saves::plugin,
            synctest::plugin,
            trace::plugin,
        ));
}

fn receive(
    mut machine: ResMut<Machine>,
    wire: Option<ResMut<Wire>>,
    (time, lag): (Res<Time<Real>>, Option<Res<Lag>>),
    mut noticed: MessageWriter<Noticed>,
) {
    let incoming = wire.map(|mut wire| wire.0.receive());
    let now = lag.map_or(time.elapsed(), |lag| lag.now());
    machine.receive(incoming.unwrap_or_default(), now);
    noticed.write_batch(machine.take_notices().into_iter().map(Noticed));
}

fn send(mut machine: ResMut<Machine>, mut wire: If<ResMut<Wire>>) {
    machine.send(&mut *wire.0.0);
}

fn announce(
    machine: Res<Machine>,
    mut noticed: MessageReader<Noticed>,
    mut announcements: MessageWriter<Announcement>,
) {
    let name_of = |id| {
        let roster = machine
            .current()
            .map(|game| &game.history().standing().roster);
        let name = roster.and_then(|roster| roster.name_of(id));
        name.map_or("Someone".into(), ToString::to_string)
    };
    for Noticed(notice) in noticed.read() {
        announcements.write(Announcement(match notice {
            Notice::Joined(name) => format!("{name} joined"),
            Notice::Left(name) => format!("{name} left, and a bot has the seat"),
            Notice::Dropped(id, offence) => format!("{} was dropped: it {offence}", name_of(*id)),
            Notice::VotedOut(id) => format!("{} was removed by vote", name_of(*id)),
            Notice::Tuned(tuning) => describe_tuning(tuning),
            Notice::Desync(_) => "The machines' checksums differ".into(),
            Notice::Hindered(step) => format!("Could not connect to someone in the room: {step}"),
            Notice::ServerLost => "The server has gone. Play goes on, but nobody can join".into(),
            Notice::Admitted | Notice::Said(..) => continue,
        }));
    }
}

fn describe_tuning(tuning: &crate::sim::Tuning) -> String {
    let mut changes = tuning.changes();
    let Some((name, value)) = changes.next() else {
        return "The room is back to the standard tuning".into();
    };
    match changes.count() {
        0 => format!("This room has changed tuning: {name} is {value}"),
        more => format!("This room has changed tuning: {name} is {value}, and {more} more"),
    }
}
