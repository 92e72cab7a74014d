//! The Bevy plugin that runs the game. It draws nothing.
//!
//! Two states say what is running. [`AppMode`] decides what fills the [`Presentation`], which is
//! all that the picture reads. [`RoomKind`] says what room this machine is in, if any.
//!
//! Local play, online play, sync-test and `netlab` all play a match with the same systems. Tools
//! are added to it as resources: a [`Pilot`], a [`SyncTest`], a [`Recording`] or a [`Trace`].

mod cursor;
mod debug;
mod entry;
mod headless;
mod input;
mod modes;
#[cfg(not(target_family = "wasm"))]
pub mod netlab;
mod news;
mod pauses;
mod presentation;
mod record;
mod rollback;
mod room;
mod saves;
mod scope;
mod spectate;
mod webrtc;

use bevy::prelude::*;
use bevy_ggrs::RunGgrsSystems;

pub use cursor::Cursor;
pub use debug::freeze::Freeze;
pub use debug::lag::Lag;
pub use debug::synctest::SyncTest;
pub use debug::trace::Trace;
pub use entry::{HeldKey, JoinedRoom, OwnTurn, RoomEntry, start_in_room};
pub use headless::headless_app;
pub use input::{Pads, Pilot};
pub use modes::solo::{OtherSeats, Solo};
pub use modes::viewer::{Repeat, Viewer};
pub use modes::{
    AppMode, change_replay, room_needs_screen, show_room, show_still, start_editor, start_replay,
    start_solo, start_title,
};
pub use news::Endings;
pub use presentation::Presentation;
pub use record::Recording;
pub use rollback::{Live, SessionHealth, StepSystems};
pub use room::{
    AfterLeaving, DataDir, RoomKind, has_room, is_real_match, quit, start_alone, start_connected,
};
pub use saves::{RETRY_INTERVAL, Saves};
pub use scope::RemoveOnExit;
pub use webrtc::{BoardQuestion, Check, Doctor, Queue, SignallingClient};

use crate::net::{Node, Notice, Transport};

/// This machine's end of the room's protocol: the lobby, the match and its log.
#[derive(Resource, Deref, DerefMut)]
pub struct Machine(Node);

/// The connection to the room. A local match has none, and opens no port.
#[derive(Resource)]
pub struct Wire(Box<dyn Transport>);

/// Something that has happened in the room, such as a player joining.
#[derive(Message, Deref)]
pub struct Noticed(pub Notice);

/// A line of text to show to the people at this machine.
#[derive(Message, Deref)]
pub struct Announcement(pub String);

/// A frame of the driver, in `PreUpdate` and in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DriveSystems {
    /// The network is read, and a session starts or stops. [`Pads`] must be set by the end of this.
    Receive,
    /// Ticks that ggrs has now played with the room's decided inputs are added to the log.
    Confirm,
    /// [`Presentation`] is brought up to date.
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
        .configure_sets(PreUpdate, Confirm.run_if(has_room))
        .add_systems(
            PreUpdate,
            (
                (
                    debug::lag::run_far_machine.run_if(in_state(RoomKind::Lagged)),
                    receive,
                    modes::give_way_to_room,
                    presentation::open.run_if(in_state(AppMode::Match)),
                    rollback::follow_session,
                )
                    .chain()
                    .run_if(has_room)
                    .in_set(Receive),
                (spectate::play, presentation::refresh)
                    .chain()
                    .run_if(in_state(AppMode::Match))
                    .in_set(Show),
                pauses::note.in_set(Show),
                (send, announce, entry::keep_key_named)
                    .chain()
                    .run_if(has_room)
                    .in_set(Send),
            ),
        )
        .add_plugins((
            modes::plugin,
            room::plugin,
            rollback::plugin,
            debug::freeze::plugin,
            input::plugin,
            webrtc::plugin,
            record::plugin,
            saves::plugin,
            debug::synctest::plugin,
            debug::trace::plugin,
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
        let roster = machine.current().map(|game| game.history().roster());
        let name = roster.and_then(|roster| roster.name_of(id));
        name.map_or("Someone".into(), ToString::to_string)
    };
    for Noticed(notice) in noticed.read() {
        announcements.write(Announcement(match notice {
            Notice::Joined(name) => format!("{name} joined"),
            Notice::Left(name) => format!("{name} left, and a bot has the seat"),
            Notice::CutOff => "Cut off from the room. Bots stand in until it is back".into(),
            Notice::Returned => "Back in the room's match".into(),
            Notice::Dropped(id, offence) => format!("{} was dropped: it {offence}", name_of(*id)),
            Notice::VotedOut(id) => format!("{} was removed by vote", name_of(*id)),
            Notice::Tuned(tuning) => describe_tuning(tuning),
            Notice::Desync(_) => "The machines' checksums differ".into(),
            Notice::CannotConnect(step) => {
                format!("Could not connect to someone in the room: {step}")
            }
            Notice::MeetingPlaceLost => "The invite has stopped working. Trying again".into(),
            Notice::MeetingPlaceBack => "The invite works again".into(),
            Notice::Admitted | Notice::Said(..) | Notice::Wrote(..) => continue,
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
