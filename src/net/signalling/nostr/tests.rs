//! Rooms on simulated relays, which refuse and delay events as real ones do.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::*;
use crate::net::signalling::Candidate;
use crate::net::{NostrHosts, RoomSecret};

const STEP: Duration = Duration::from_millis(50);
const SECOND: Duration = Duration::from_secs(1);
const DATE: Duration = Duration::from_secs(1_800_000_000);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Manner {
    /// It takes dates from a minute ago to 15 minutes ahead, and 60 events a minute.
    Ordinary,
    Slow,
    /// It passes 8 events a minute.
    Stingy,
    Refusing,
    Swallowing,
    Unreachable,
    /// The network is gone, and nothing says so.
    Silent,
}

struct Machine {
    room: NostrRoom,
    clock_error_seconds: i64,
    subscriptions: BTreeSet<SocketId>,
    inbox: Vec<(Duration, SocketId, SocketEvent)>,
    reports: Vec<Result<Reply, TransportError>>,
    /// The latest meeting with each peer, and whether its description has come.
    meetings: BTreeMap<PeerId, (Meeting, bool)>,
    undescribed: BTreeSet<PeerId>,
}

struct World {
    invite: NostrInvite,
    relays: Vec<Manner>,
    machines: Vec<Machine>,
    /// Every event that was sent: when, by whom and to which relay.
    events: Vec<(Duration, usize, SocketId, Value)>,
    now: Duration,
}

fn description() -> Signal {
    let certificate = [7; 32];
    let fields = json!({
        "user": "user", "password": "0123456789abcdefghijKLM",
        "certificate": certificate, "passive": false,
    });
    serde_json::from_value(json!({ "description": fields })).unwrap()
}

fn candidate(port: u16) -> Signal {
    let line = format!("candidate:1 1 udp 1 203.0.113.7 {port} typ srflx");
    Signal::Candidate(Candidate::from_sdp(&line).unwrap())
}

impl World {
    fn new(relays: &[Manner]) -> Self {
        let urls = (0..relays.len()).map(|number| format!("r{number}.test").parse().unwrap());
        Self {
            invite: NostrInvite {
                page: None,
                hosts: NostrHosts::new(urls.collect(), Vec::new()).unwrap(),
                secret: RoomSecret::random(),
            },
            relays: relays.into(),
            machines: Vec::new(),
            events: Vec::new(),
            now: Duration::ZERO,
        }
    }

    fn arrive(&mut self) -> &mut Machine {
        self.machines.push_mut(Machine {
            room: NostrRoom::new(&self.invite, Ice::default(), self.machines.is_empty()),
            clock_error_seconds: 0,
            subscriptions: BTreeSet::new(),
            inbox: Vec::new(),
            reports: Vec::new(),
            meetings: BTreeMap::new(),
            undescribed: BTreeSet::new(),
        })
    }

    fn run(&mut self, time: Duration) {
        let end = self.now + time;
        while self.now < end {
            self.now += STEP;
            (0..self.machines.len()).for_each(|number| self.update(number));
        }
    }

    fn update(&mut self, number: usize) {
        let (machine, steady) = (&mut self.machines[number], self.now);
        let due = machine.inbox.extract_if(.., |it| it.0 <= steady);
        let events = due.map(|(_, socket, event)| (socket, event)).collect();
        let seconds = (DATE + steady).as_secs();
        let unix = Duration::from_secs(seconds.saturating_add_signed(machine.clock_error_seconds));
        for action in machine.room.update(events, Now { steady, unix }) {
            let machine = &mut self.machines[number];
            match action {
                Action::Open(socket, _) if self.relays[socket.0] == Manner::Unreachable => {
                    let refused = SocketEvent::Closed("connection refused".into());
                    machine.inbox.push((steady, socket, refused));
                }
                Action::Open(..) => {}
                Action::Send(socket, text) => self.serve(number, socket, &text),
                Action::Close(socket) => {
                    machine.subscriptions.remove(&socket);
                    machine.inbox.retain(|it| it.1 != socket);
                }
                Action::Report(report) => machine.take(report),
            }
        }
        self.machines[number].describe();
    }

    fn say(&mut self, to: usize, socket: SocketId, words: Value) {
        let delay = match self.relays[socket.0] {
            Manner::Unreachable | Manner::Silent => return,
            Manner::Slow => 3 * SECOND,
            _ => STEP,
        };
        let text = SocketEvent::Text(words.to_string());
        (self.machines[to].inbox).push((self.now + delay, socket, text));
    }

    fn serve(&mut self, from: usize, socket: SocketId, text: &str) {
        assert!(text.len() < 4096);
        let (words, manner) = (text.parse::<Value>().unwrap(), self.relays[socket.0]);
        if words[0] == "REQ" {
            self.machines[from].subscriptions.insert(socket);
            // Some relays keep ephemeral events for minutes.
            if let Some((.., stale)) = self.events.first() {
                self.say(from, socket, json!(["EVENT", words[1], stale]));
            }
            return self.say(from, socket, json!(["EOSE", words[1]]));
        } else if words[0] != "EVENT" {
            return;
        }
        let event = &words[1];
        self.events.push((self.now, from, socket, event.clone()));
        let recent = self
            .events
            .iter()
            .rev()
            .take_while(|it| it.0 + 60 * SECOND > self.now);
        let recent = recent.filter(|it| (it.1, it.2) == (from, socket)).count();
        assert!(recent <= 60);
        let skew = event["created_at"].as_i64().unwrap() - (DATE + self.now).as_secs() as i64;
        let refusal = match manner {
            Manner::Refusing => "blocked: members only\u{1b}[2J",
            Manner::Stingy if recent > 8 => "rate-limited: slow down",
            _ if !(-60..=900).contains(&skew) => "invalid: created_at is too far off",
            Manner::Swallowing => {
                return self.say(from, socket, json!(["OK", event["id"], true, ""]));
            }
            _ => return self.deliver(socket, event),
        };
        self.say(from, socket, json!(["OK", event["id"], false, refusal]));
    }

    fn deliver(&mut self, socket: SocketId, event: &Value) {
        for to in 0..self.machines.len() {
            if self.machines[to].subscriptions.contains(&socket) {
                self.say(to, socket, json!(["EVENT", "room", event]));
            }
        }
    }

    /// Whether each pair has exchanged an offer and an answer, in one attempt.
    fn all_have_met(&self) -> bool {
        self.machines.iter().all(|one| {
            let mut others = self
                .machines
                .iter()
                .filter(|it| it.room.me() != one.room.me());
            others.all(|other| {
                match (
                    one.meetings.get(&other.room.me()),
                    other.meetings.get(&one.room.me()),
                ) {
                    (Some((ours, true)), Some((theirs, true))) => {
                        ours.attempt == theirs.attempt && ours.offers != theirs.offers
                    }
                    _ => false,
                }
            })
        })
    }
}

impl Machine {
    /// Does what a mesh would.
    fn take(&mut self, report: Result<Reply, TransportError>) {
        match &report {
            Ok(Reply::Meet(meeting)) => {
                self.meetings.insert(meeting.peer, (meeting.clone(), false));
                self.undescribed.insert(meeting.peer);
            }
            Ok(Reply::Signal {
                from,
                attempt,
                signal: Signal::Description(_),
            }) => {
                if let Some((meeting, has_come)) = self.meetings.get_mut(from)
                    && meeting.attempt == *attempt
                {
                    assert!(!std::mem::replace(has_come, true), "it came twice");
                }
            }
            _ => {}
        }
        self.reports.push(report);
    }

    /// Sends an offer or an answer for each latest meeting that is due one.
    fn describe(&mut self) {
        for (
            &to,
            &(
                Meeting {
                    attempt, offers, ..
                },
                has_come,
            ),
        ) in &self.meetings
        {
            if (offers || has_come) && self.undescribed.remove(&to) {
                for signal in [description()].into_iter().chain((1..=12).map(candidate)) {
                    self.room.send(Request::Signal {
                        to,
                        attempt,
                        signal,
                    });
                }
            }
        }
    }

    fn errors(&self) -> Vec<String> {
        let errors = self.reports.iter().filter_map(|it| it.as_ref().err());
        errors.map(ToString::to_string).collect()
    }
}

#[test]
fn everyone_meets_through_any_mix_of_relays_that_has_one_good_one() {
    use Manner::*;
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let manners = [
            Ordinary,
            Slow,
            Stingy,
            Refusing,
            Swallowing,
            Unreachable,
            Silent,
        ];
        let mut relays = Vec::from_iter((0..3).map(|_| rng.choice(manners).unwrap()));
        relays.insert(rng.usize(..4), Ordinary);
        let mut world = World::new(&relays);
        for _ in 0..4 {
            world.arrive();
            world.run(STEP * rng.u32(0..6));
        }
        for wait in [SECOND, 20 * SECOND] {
            world.run(wait);
            assert!(world.all_have_met(), "seed {seed}: {relays:?}");
        }
        assert!(world.machines.iter().all(|it| it.errors().is_empty()));
    }
}

#[test]
fn a_full_room_keeps_within_the_limits_and_then_sends_nothing() {
    let mut world = World::new(&[Manner::Ordinary]);
    for _ in 0..10 {
        world.arrive();
        world.run(SECOND);
    }
    assert!(world.all_have_met());
    let sent = world.events.len();
    world.run(600 * SECOND);
    assert!(sent < 80 && world.events.len() == sent, "{sent} events");
}

#[test]
fn a_relay_sees_no_address_and_cannot_repeat_change_or_sign_a_note() {
    let mut world = World::new(&[Manner::Ordinary]);
    (0..2).for_each(|_| _ = world.arrive());
    world.run(SECOND);
    let (events, reports) = (world.events.clone(), world.machines[1].reports.len());
    for (.., event) in events {
        let content = event["content"].as_str().unwrap();
        let bytes = base64::Engine::decode(&base64::prelude::BASE64_STANDARD, content).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains("203.0.113"));
        assert!(!event.to_string().contains(&world.invite.secret.to_string()));
        let tag = world.machines[0].room.room_keys.tag;
        let signed_again = ThrowawayKey::random().sign(tag, content.into(), 0);
        world.deliver(SocketId(0), &event);
        world.deliver(SocketId(0), &json!(signed_again));
    }
    // A member has the room's key, but not another member's.
    let (keys, victim) = (
        RoomKeys::new(&world.invite.secret),
        world.machines[0].room.key.author(),
    );
    let mut forged = ThrowawayKey::random().sign(keys.tag, keys.seal(victim, &Note::Here(9)), 0);
    forged.pubkey = victim;
    world.deliver(SocketId(0), &json!(forged));
    world.run(SECOND);
    assert_eq!(world.machines[1].reports.len(), reports);
}

#[test]
fn a_clock_that_is_minutes_or_an_hour_out_is_corrected_and_a_worse_one_is_named() {
    for (minutes, works) in [
        (-5, true),
        (20, true),
        (-60, true),
        (60, true),
        (-600, false),
    ] {
        let mut world = World::new(&[Manner::Ordinary]);
        world.arrive();
        world.arrive().clock_error_seconds = 60 * minutes;
        world.run(2 * SECOND);
        assert_eq!(world.all_have_met(), works, "{minutes}");
        let errors = world.machines[1].errors().concat();
        assert_eq!(errors.contains("clock right?"), !works, "{errors}");
    }
}

#[test]
fn with_no_working_relay_each_ones_fault_is_named() {
    use Manner::*;
    let mut world = World::new(&[Refusing, Swallowing, Unreachable, Silent]);
    world.arrive();
    world.run(11 * SECOND);
    let wanted = "no Nostr relay works: r0.test (it refused: blocked: members only[2J), r1.test (it \
                  does not pass on our events), r2.test (connection refused), r3.test (it does not \
                  answer)";
    assert_eq!(world.machines[0].errors(), [wanted]);
}

#[test]
fn after_an_outage_of_any_length_the_room_comes_back_and_takes_newcomers() {
    for seconds in [10, 70, 900] {
        let mut world = World::new(&[Manner::Ordinary, Manner::Unreachable]);
        (0..2).for_each(|_| _ = world.arrive());
        world.run(SECOND);
        world.relays[0] = Manner::Silent;
        // As a mesh does when its connection goes quiet.
        for number in [0, 1] {
            let peer = world.machines[1 - number].room.me();
            world.machines[number].room.send(Request::Meet(peer));
            world.machines[number].meetings.clear();
        }
        world.run(seconds * SECOND);
        assert!(world.machines.iter().all(|it| it.errors().len() == 1));
        world.relays[0] = Manner::Ordinary;
        world.run(16 * SECOND);
        world.arrive();
        world.run(SECOND);
        assert!(world.all_have_met(), "{seconds}");
    }
}

#[test]
fn a_member_who_has_gone_is_called_three_times_and_no_more() {
    let mut world = World::new(&[Manner::Ordinary]);
    (0..2).for_each(|_| _ = world.arrive());
    world.run(SECOND);
    let (gone, sent) = (world.machines.remove(1).room.me(), world.events.len());
    for _ in 0..10 {
        world.machines[0].room.send(Request::Meet(gone));
        world.run(10 * SECOND);
    }
    assert_eq!(world.events.len(), sent + 3);
    assert_eq!(
        world.machines[0].reports.last(),
        Some(&Ok(Reply::Left(gone)))
    );
}

#[test]
fn another_version_is_told_so_and_disturbs_nobody() {
    let mut world = World::new(&[Manner::Ordinary]);
    world.arrive();
    world.run(SECOND);
    world.arrive().room.room_keys.version = "next";
    world.run(SECOND);
    assert_eq!(
        world.machines[1].errors(),
        [Refusal::OtherVersion.to_string()]
    );
    assert_eq!(world.machines[0].reports.len(), 1);
}
