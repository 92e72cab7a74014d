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
    assert_eq!(have_begun(12), [false, false]);
    assert_eq!(have_begun(14), [true, false]);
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
fn a_person_waits_for_a_host_who_is_asleep_but_not_for_a_connection_that_cannot_work() {
    let [mut asleep, mut blocked] = [(); 2].map(|()| admitted(None).with_patience());
    blocked.receive([Incoming::CannotConnect(ConnectFailure::Stun)], at(13));
    assert!(blocked.failure().is_some());
    asleep.receive([Incoming::CannotConnect(ConnectFailure::NoAnswer)], at(290));
    assert_eq!(asleep.failure(), None);
    asleep.receive([], at(310));
    assert!(asleep.failure().is_some());
}

#[test]
fn only_an_unattended_machine_that_is_alone_gives_up_on_a_lost_server() {
    let error = TransportError::Refused(Refusal::ShuttingDown);
    let [mut lost, mut back, mut attended] = [(); 3].map(|()| admitted(for_two()));
    for node in [&mut lost, &mut back, &mut attended] {
        node.receive([Incoming::MeetingPlaceLost(error.clone())], at(0));
    }
    back.receive([Incoming::MeetingPlaceBack], at(60));
    for (seconds, failure) in [(80, None), (100, Some(Failure::Transport(error)))] {
        for node in [&mut lost, &mut back] {
            node.receive([], at(seconds));
            node.play_unattended();
        }
        attended.receive([], at(seconds));
        assert_eq!(lost.failure(), failure.as_ref());
        assert_eq!([back.failure(), attended.failure()], [None, None]);
    }
}
