//! Real clients against a hub that goes away and comes back empty.

use super::*;
use crate::net::TransportError;
use crate::net::signalling::{Action, MeetingPlace, ServerClient, SocketEvent, SocketId};

const STEP: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Up,
    Refused,
    Silent,
}

struct Machine {
    client: ServerClient,
    peer: PeerId,
    inbox: Vec<(SocketId, SocketEvent)>,
    reports: Vec<Result<Reply, TransportError>>,
}

struct World {
    server: TestServer,
    reach: Reach,
    machines: Vec<Machine>,
}

impl World {
    /// A public room of two.
    fn new() -> (Self, RoomCode) {
        let mut world = Self {
            server: TestServer::new(true),
            reach: Reach::Up,
            machines: Vec::new(),
        };
        let (room, title) = (RoomCode::random(), "Ours".parse().ok());
        world.arrive(Want::Open {
            room: room.clone(),
            title,
        });
        world.arrive(Want::Join(room.clone()));
        (world, room)
    }

    fn arrive(&mut self, want: Want) {
        let hello = Hello::new(1, want);
        self.machines.push(Machine {
            peer: hello.ticket.unwrap().peer(),
            client: ServerClient::new("a.test".parse().unwrap(), Shard::PUBLIC, hello),
            inbox: Vec::new(),
            reports: Vec::new(),
        });
        self.run(SECOND);
    }

    fn run(&mut self, time: Duration) {
        let end = self.server.now + time;
        while self.server.now < end {
            self.server.now += STEP;
            (0..self.machines.len()).for_each(|number| self.update(number));
            for (to, reply) in self.server.hub.outbox.drain(..) {
                let machine = self.machines.iter_mut().find(|it| it.peer == to).unwrap();
                let text = SocketEvent::Text(json!(reply).to_string());
                machine.inbox.push((SocketId(0), text));
            }
        }
    }

    fn update(&mut self, number: usize) {
        let (machine, server) = (&mut self.machines[number], &mut self.server);
        let now = Now {
            steady: server.now,
            unix: server.unix,
        };
        for action in (machine.client).update(std::mem::take(&mut machine.inbox), now) {
            match (action, self.reach) {
                (Action::Open(..), Reach::Up) => server.leave(machine.peer.0),
                (Action::Open(socket, _), Reach::Refused) => {
                    machine
                        .inbox
                        .push((socket, SocketEvent::Closed("refused".into())));
                }
                (Action::Send(_, text), Reach::Up) => {
                    let request = serde_json::from_str(&text).unwrap();
                    if let Err(refusal) = server.handle(machine.peer.0, request) {
                        server
                            .hub
                            .outbox
                            .push((machine.peer, Reply::Refused(refusal)));
                    }
                }
                (Action::Report(report), _) => machine.reports.push(report),
                _ => {}
            }
        }
    }
}

#[test]
fn members_open_their_room_again_as_it_was_however_long_the_server_was_down() {
    for seconds in [0, 1, 30, 3600] {
        let (mut world, room) = World::new();
        let (players, is_full) = (1, true);
        for machine in &mut world.machines {
            machine
                .client
                .send(Request::Occupancy(Occupancy { players, is_full }));
        }
        world.run(SECOND);
        let list = world.server.hub.list(None);
        for machine in &mut world.machines {
            machine.reports.clear();
            machine
                .inbox
                .push((SocketId(0), SocketEvent::Closed("it hung up".into())));
        }
        world.server.hub = TestServer::new(true).hub;
        world.reach = Reach::Refused;
        world.run(seconds * SECOND);
        world.reach = Reach::Up;
        world.run(4 * SECOND);

        assert_eq!(world.server.hub.list(None), list);
        for machine in &world.machines {
            let [Err(_), Ok(Reply::Entered(entry)), Ok(Reply::Meet(meeting))] =
                &machine.reports[..]
            else {
                panic!("{:?}", machine.reports);
            };
            assert!(entry.peer == machine.peer && meeting.ice.relayed && !meeting.is_retry);
        }
        world.arrive(Want::Join(room));
        assert!(world.machines[2].reports.iter().all(Result::is_ok));
    }
}

#[test]
fn a_connection_that_died_in_silence_is_found_out_by_the_first_request_to_meet() {
    let (mut world, _) = World::new();
    let other = world.machines[1].peer;
    world.reach = Reach::Silent;
    world.machines[0].client.send(Request::Meet(other));
    world.run(SECOND);
    world.reach = Reach::Up;
    world.run(6 * SECOND);
    for machine in &world.machines {
        assert!(matches!(machine.reports.last(), Some(Ok(Reply::Meet(_)))));
    }
}

#[test]
fn asking_to_meet_introduces_both_again_or_says_that_the_other_has_left() {
    let (mut world, _) = World::new();
    let other = world.machines[1].peer;
    world.machines[0].client.send(Request::Meet(other));
    world.run(SECOND);
    let [one, two] = [0, 1].map(|number| match world.machines[number].reports.pop() {
        Some(Ok(Reply::Meet(meeting))) => meeting,
        other => panic!("{other:?}"),
    });
    assert!(one.is_retry && two.is_retry && one.attempt == two.attempt && one.offers != two.offers);
    world.machines[0].client.send(Request::Meet(PeerId(7)));
    world.run(SECOND);
    assert_eq!(
        world.machines[0].reports.pop(),
        Some(Ok(Reply::Left(PeerId(7))))
    );
}

#[test]
fn a_wrong_invite_is_refused_once_and_opens_no_room() {
    let (mut world, _) = World::new();
    world.arrive(Want::Join(RoomCode::random()));
    world.run(60 * SECOND);
    let refusal = TransportError::Refused(Refusal::NoSuchRoom);
    assert_eq!(world.machines[2].reports, [Err(refusal)]);
}
