//! A machine that is in a room, and has met nobody there.

use std::time::Duration;

use crate::net::signalling::Refusal;
use crate::net::{
    ConnectFailure, Failure, Identity, Incoming, Node, PeerId, PlayerChoice, RoomSettings,
    TransportError,
};
use crate::sim::Options;

/// A machine that the server let in after a minute.
fn admitted(settings: Option<RoomSettings>) -> Node {
    let mut node = Node::new(
        Identity::from_secret([1; 32]),
        vec![PlayerChoice::default()],
        settings,
    );
    node.receive([], Duration::ZERO);
    node.receive([Incoming::Admitted(PeerId(1))], at(0));
    node
}

fn at(seconds: u64) -> Duration {
    Duration::from_secs(60 + seconds)
}

fn for_two() -> Option<RoomSettings> {
    Some(RoomSettings {
        machines: Some(2),
        ..RoomSettings::new(Options::default(), 0)
    })
}

#[test]
fn a_quick_match_kicks_off_without_a_machine_that_never_comes_and_a_room_waits() {
    let mut nodes = [
        admitted(for_two()).with_start_deadline(),
        admitted(for_two()),
    ];
    let mut have_begun = |seconds| {
        nodes.each_mut().map(|node| {
            node.receive([], at(seconds));
            node.current().is_some()
        })
    };
    assert_eq!(have_begun(7), [false, false]);
    assert_eq!(have_begun(9), [true, false]);
}

#[test]
fn a_newcomer_gives_up_with_the_step_that_failed() {
    let mut node = admitted(None);
    node.receive([Incoming::CannotConnect(ConnectFailure::OwnRelay)], at(10));
    assert_eq!(node.failure(), None);
    node.receive([], at(13));
    assert_eq!(
        node.failure(),
        Some(&Failure::NobodyAnswers(ConnectFailure::OwnRelay))
    );
}

#[test]
fn losing_the_server_ends_a_lonely_wait_but_not_a_match() {
    let error = TransportError::Refused(Refusal::ShuttingDown);
    let (mut waiting, mut playing) = (
        admitted(for_two()),
        admitted(for_two()).with_start_deadline(),
    );
    playing.receive([], at(9));
    for node in [&mut waiting, &mut playing] {
        node.receive([Incoming::ServerLost(error.clone())], at(9));
    }
    assert_eq!(waiting.failure(), Some(&Failure::Transport(error)));
    assert_eq!(playing.failure(), None);
}
