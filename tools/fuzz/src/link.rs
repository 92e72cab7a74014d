//! Datagrams: beacons, inputs and reports, in a match with a ggrs session on every machine.

use dragback::net::Channel;

use crate::room::{self, Scene};

const SCENES: &[Scene] = &[
    Scene::new(2, &[]),
    Scene::new(3, &["quit:2@0.1"]),
    Scene::new(3, &["corrupt:2@0.1"]),
    Scene::new(2, &["corrupt:1@0.1"]),
    Scene::new(3, &["rejoin:2@0.1"]),
    Scene::new(2, &["rejoin:2@0.1"]),
    Scene::new(3, &["break:0,2@0.1+1.2"]),
];

pub fn run(input: &[u8]) {
    room::run(SCENES, input);
}

pub fn seeds() -> Vec<Vec<u8>> {
    room::seeds(SCENES, Channel::Datagram)
}
