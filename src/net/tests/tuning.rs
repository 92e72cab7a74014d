//! Rooms with changed tuning, and quick matches, which refuse it.

use super::*;
use crate::net::wire::{Packet, ReliableMessage, encode};
use crate::net::{Channel, Fixture, Identity, Incoming, Notice, Offence, PeerId, PlayerChoice};
use crate::roster::Roster;
use crate::sim::{Tuning, fx};

fn fast() -> Tuning {
    Tuning {
        run_mps: fx!(9),
        ..Tuning::default()
    }
}

fn announced(lab: &TestLab, number: usize) -> Vec<Tuning> {
    let tuning = |notice: &Notice| match notice {
        Notice::Tuned(tuning) => Some(Tuning::clone(tuning)),
        _ => None,
    };
    rig(lab, number).notices.iter().filter_map(tuning).collect()
}

#[test]
fn everyone_in_a_tuned_room_plays_with_it_and_is_told_once_however_late_they_come() {
    let mut tuned = experiment(2, 6, &["rejoin:2@1", "spectate:3@1"]);
    assert_eq!(announced(&run(tuned.clone()), 1), []);
    tuned.settings.tuning = fast();
    let lab = run(tuned);
    for number in 0..4 {
        assert_eq!(game(&lab, number).history().setup().tuning, fast());
        assert_eq!(announced(&lab, number), [fast()]);
    }
}

#[test]
fn a_rematch_keeps_the_tuning_when_the_machine_that_brought_it_has_gone() {
    let mut tuned = experiment(3, 2, &["quit:0@1"]);
    tuned.settings.tuning = fast();
    let mut lab = lab(tuned);
    while rig(&lab, 2).node.matches() < 2 {
        let number = lab.step().unwrap();
        let rig = &mut lab.machines[number].as_mut().unwrap().rig;
        rig.stays = true;
        rig.node.lobby_mut().set_ready(true);
    }
    assert_eq!(game(&lab, 2).fixture().number, 1);
    assert_eq!(game(&lab, 2).history().setup().tuning, fast());
}

#[test]
fn a_quick_match_drops_a_machine_that_offers_tuned_settings_or_a_tuned_match() {
    let messages = |tuning| {
        let settings = RoomSettings {
            tuning,
            ..RoomSettings::new(Options::default(), 0)
        };
        let fixture = Fixture {
            billing: Default::default(),
            number: 0,
            setup: settings.setup(0).unwrap(),
            roster: Roster::default(),
            delay: None,
        };
        let node = Node::local(vec![PlayerChoice::default()], settings);
        let profile = node.lobby().own_profile().clone();
        [
            ReliableMessage::Profile(profile.into()),
            ReliableMessage::Fixture(fixture.into()),
        ]
    };
    let is_dropped = |message: ReliableMessage| {
        let (ours, theirs) = (PeerId(1), PeerId(2));
        let mut node = Node::new(Identity::from_secret([1; 32]), vec![], None).refusing_tuning();
        let greeting = Identity::from_secret([2; 32]).greet(theirs, ours);
        let reliable = |bytes| Incoming::Message(theirs, Channel::Reliable, bytes);
        let incoming = [
            Incoming::Admitted(ours),
            reliable(greeting),
            reliable(encode(&Packet::Reliable(0, vec![message]))),
        ];
        node.receive(incoming, Duration::ZERO);
        assert!((node.lobby().settings()).is_none_or(|settings| settings.tuning.is_standard()));
        let is_it = |notice: &Notice| matches!(notice, Notice::Dropped(_, Offence::Tuned));
        node.take_notices().iter().any(is_it)
    };
    assert_eq!(messages(fast()).map(is_dropped), [true; 2]);
    assert_eq!(messages(Tuning::default()).map(is_dropped), [false; 2]);
}
