//! Waiting for a quick match, and playing the bots meanwhile.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::SignallingClient;
use crate::drive::{DriveSystems, JoinedRoom, Machine, RoomEntry, RoomKind, room, start_in_room};
use crate::net::signalling::{Found, Refusal, Reply, Waiting, Want};
use crate::net::{
    Failure, Invite, Node, PlayerChoice, QuickMatch, RoomCode, ServerUrl, TransportError,
};

/// This machine's place in a server's queue.
#[derive(Resource)]
pub struct Queue {
    /// The server that holds the queue.
    pub server: ServerUrl,
    /// The match that the player wants.
    pub wanted: QuickMatch,
    client: SignallingClient,
    /// The server's latest report of progress, and when it came.
    waiting: Option<(Waiting, Instant)>,
}

impl Queue {
    /// Stops whatever was running and joins the queue. The server will not offer the room `avoid`.
    pub fn join(
        world: &mut World,
        server: ServerUrl,
        wanted: QuickMatch,
        choices: Vec<PlayerChoice>,
        avoid: Option<RoomCode>,
    ) {
        let want = Want::Quick(wanted.request(avoid));
        let client = SignallingClient::ask(&server, wanted.shard(), choices.len(), want);
        let node = Node::alone(choices, wanted.warm_up(fastrand::u64(..)));
        room::open(world, RoomKind::WarmUp, node);
        world.insert_resource(Self {
            server,
            wanted,
            client,
            waiting: None,
        });
    }

    /// The server's latest report of progress, and the time left to wait.
    pub fn progress(&self) -> Option<(Waiting, Duration)> {
        let (waiting, since) = self.waiting?;
        let left = Duration::from_millis(waiting.milliseconds_left.into());
        Some((waiting, left.saturating_sub(since.elapsed())))
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        (
            wait.run_if(in_state(RoomKind::WarmUp))
                .before(DriveSystems::Receive),
            queue_again
                .run_if(in_state(RoomKind::Online))
                .after(DriveSystems::Send),
        ),
    );
}

/// Returns to the queue from a quick match's room, if the player chose to or there was no seat. The
/// server cannot know that a room has just closed, or that friends have filled it.
fn queue_again(mut commands: Commands, room: If<Res<JoinedRoom>>, machine: Res<Machine>) {
    let has_no_seat = match machine.failure() {
        Some(Failure::Transport(TransportError::Refused(why))) => {
            matches!(why, Refusal::NoSuchRoom | Refusal::RoomFull)
        }
        failure => failure == Some(&Failure::Full),
    };
    if let Some(wanted) = room.quick
        && let Invite::Server { server, room: code } = room.invite.clone()
        && (room.leads_to_queue || has_no_seat)
        && machine.has_left()
    {
        let choices = machine.lobby().choices().to_vec();
        commands.queue(move |world: &mut World| {
            Queue::join(world, server, wanted, choices, Some(code));
        });
    }
}

fn wait(mut commands: Commands, mut queue: ResMut<Queue>, mut machine: ResMut<Machine>) {
    while let Some(reply) = queue.client.poll()
        && !machine.is_leaving()
    {
        match reply {
            Ok(Reply::Waiting(waiting)) => queue.waiting = Some((waiting, Instant::now())),
            Ok(Reply::Found(Found { room, start })) => {
                let (server, choices) = (queue.server.clone(), machine.lobby().choices().to_vec());
                let entry = RoomEntry::Quick(queue.wanted, start);
                return commands.queue(|world: &mut World| {
                    start_in_room(world, Invite::Server { server, room }, choices, entry);
                });
            }
            Ok(_) => {}
            Err(error) => machine.fail(Failure::Transport(error)),
        }
    }
}
