//! Lobby messages: greetings, profiles, fixtures, chat, and the log on its way to a latecomer.

use dragback::net::Channel;

use crate::room::{self, Kind, Scene};

const SCENES: &[Scene] = &[
    Scene::new(2, &[]).in_a(Kind::Lobby),
    Scene::new(3, &[]).in_a(Kind::Lobby),
    Scene::new(2, &[]).in_a(Kind::QuickMatch),
    Scene::new(1, &["spectate:1@0.1"]),
    Scene::new(1, &["rejoin:1@0.1"]),
    Scene::new(2, &["spectate:2@0.1", "rejoin:1@0.3"]),
];

pub fn run(input: &[u8]) {
    room::run(SCENES, input);
}

pub fn seeds() -> Vec<Vec<u8>> {
    room::seeds(SCENES, Channel::Reliable)
}
