//! Connections that are made again, or never made, in a lobby with no delay and no loss.

use std::time::Duration;

use crate::net::{
    Channel, Identity, Incoming, Node, Notice, PeerId, PlayerChoice, RoomSettings, TICK, Transport,
};
use crate::sim::Options;

/// Each machine's unread events, and the machine that is sending.
struct Wires(Vec<Vec<Incoming>>, usize);

impl Transport for Wires {
    fn receive(&mut self) -> Vec<Incoming> {
        std::mem::take(&mut self.0[self.1])
    }

    fn send(&mut self, to: PeerId, channel: Channel, bytes: Vec<u8>) {
        let from = PeerId(self.1 as u128);
        self.0[to.0 as usize].push(Incoming::Message(from, channel, bytes));
    }
}

impl Wires {
    fn connect(&mut self, one: usize, other: usize) {
        self.0[one].push(Incoming::Connected(PeerId(other as u128)));
        self.0[other].push(Incoming::Connected(PeerId(one as u128)));
    }

    fn run_frame(&mut self, nodes: &mut [Node], number: usize, frame: u32) {
        self.1 = number;
        nodes[number].receive(self.receive(), TICK * frame);
        nodes[number].send(self);
    }
}

fn room(machines: u8) -> (Vec<Node>, Wires) {
    let node = |id| {
        let settings = (id == 0).then(|| RoomSettings::new(Options::default(), 0));
        let identity = Identity::from_secret([id; 32]);
        let mut node = Node::new(identity, vec![PlayerChoice::default()], settings);
        node.receive([Incoming::Admitted(PeerId(id.into()))], Duration::ZERO);
        node
    };
    let wires = Wires(vec![Vec::new(); machines.into()], 0);
    ((0..machines).map(node).collect(), wires)
}

#[test]
fn two_machines_greet_again_on_each_new_connection_though_the_first_greetings_were_lost() {
    let (mut nodes, mut wires) = room(2);
    for frame in 0..900 {
        if frame % 300 == 0 {
            wires.0.fill(Vec::new());
            wires.connect(0, 1);
        }
        for number in 0..2 {
            if frame < 300 {
                wires.0[number].retain(|it| matches!(it, Incoming::Connected(_)));
            }
            wires.run_frame(&mut nodes, number, frame);
        }
    }
    for node in &mut nodes {
        let members = node.lobby().members();
        let names = Vec::from_iter(members.iter().map(|it| it.choices[0].name.to_string()));
        assert_eq!(names, ["Player", "Player 2"]);
        assert!(matches!(node.take_notices()[..], [Notice::Admitted]));
    }
}

#[test]
fn a_machine_at_three_frames_a_second_meets_one_that_it_can_reach_only_through_a_third() {
    let (mut nodes, mut wires) = room(3);
    wires.connect(0, 1);
    wires.connect(0, 2);
    for frame in 0..300 {
        let running = if frame % 20 == 0 { 0..3 } else { 0..2 };
        running.for_each(|number| wires.run_frame(&mut nodes, number, frame));
    }
    assert!(nodes.iter().all(|node| node.lobby().members().len() == 3));
}
