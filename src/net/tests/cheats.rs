//! What a modified client can send, and that the honest machines finish together regardless.

use super::*;
use crate::net::inputs::Inputs;
use crate::net::membership::agreement::{Claim, MemberClaim, TAIL_ROWS};
use crate::net::membership::fixture::Round;
use crate::net::wire::{Datagram, Feed, ReliableMessage, decode, encode};
use crate::net::{Channel, Incoming, Notice, Offence, PeerId, Transport};
use crate::replay::{Lane, PackedRows};
use crate::sim::{Button, Input, Row, Seat};

/// The machine that cheats. In the lab, a machine's first peer id is its number.
const CHEAT: usize = 1;

/// A port that passes every outgoing message through `tamper`, which may send anything instead.
struct Tampered<F> {
    port: Port,
    tamper: F,
}

impl<F: FnMut(&mut Port, PeerId, Channel, Vec<u8>) + Send + Sync> Transport for Tampered<F> {
    fn receive(&mut self) -> Vec<Incoming> {
        self.port.receive()
    }

    fn send(&mut self, to: PeerId, channel: Channel, bytes: Vec<u8>) {
        (self.tamper)(&mut self.port, to, channel, bytes);
    }
}

fn run_with(
    experiment: Experiment,
    tamper: impl FnMut(&mut Port, PeerId, Channel, Vec<u8>) + Clone + Send + Sync + 'static,
) -> TestLab {
    let boot = move |number, node, port| match (number, tamper.clone()) {
        (CHEAT, tamper) => TestApp::new(node, Tampered { port, tamper }),
        _ => TestApp::new(node, port),
    };
    let mut lab: TestLab = Lab::new(experiment, Box::new(boot));
    lab.run();
    assert!(lab.each().all(|(n, machine)| n == CHEAT || machine.is_down));
    lab
}

/// Runs with the cheat's datagrams edited, from a second into the match.
fn run_editing(
    experiment: Experiment,
    mut edit: impl FnMut(PeerId, &mut Datagram) + Clone + Send + Sync + 'static,
) -> TestLab {
    let mut has_begun = false;
    run_with(experiment, move |port, to, channel, mut bytes| {
        if channel == Channel::Datagram {
            let mut datagram: Datagram = decode(&bytes).unwrap();
            has_begun |= datagram.inputs.as_ref().is_some_and(|i| i.first > 60);
            if has_begun {
                edit(to, &mut datagram);
            }
            bytes = encode(&datagram);
        }
        port.send(to, channel, bytes);
    })
}

fn run_editing_inputs(machines: usize, edit: fn(PeerId, &mut Inputs)) -> TestLab {
    run_editing(experiment(machines, 8, &[]), move |to, datagram| {
        if let Some(inputs) = &mut datagram.inputs {
            edit(to, inputs);
        }
    })
}

/// Runs with machine 3 quitting, and the cheat's log made longer by `invent` in the agreement.
fn run_inventing(invent: fn(&mut Vec<Row>)) -> TestLab {
    run_editing(experiment(5, 6, &["quit:3@3"]), move |_, datagram| {
        if let Some(Claim::Member(claim)) = datagram.report.as_mut().map(|r| &mut r.claim) {
            let MemberClaim { end, tail, .. } = &mut **claim;
            let mut rows = tail.unpack(TAIL_ROWS).unwrap();
            let had = rows.len();
            invent(&mut rows);
            end.tick.0 += (rows.len() - had) as u32;
            *tail = PackedRows::new(&rows[rows.len() - had..]);
        }
    })
}

fn offence(lab: &TestLab, witness: usize) -> Option<Offence> {
    let cheat = rig(lab, CHEAT).node.machine();
    let mut notices = rig(lab, witness).notices.iter();
    notices.find_map(|notice| match notice {
        Notice::Dropped(machine, offence) if *machine == cheat => Some(*offence),
        _ => None,
    })
}

fn assert_dropped(lab: &TestLab, why: Offence) {
    assert_eq!(confirmed_by(lab, 0), [0, 2, 3]);
    assert!(holds_same_log(lab, 0, 2) && holds_same_log(lab, 0, 3));
    assert_eq!(offence(lab, 0), Some(why));
}

#[test]
fn rubbish_gets_its_sender_dropped() {
    let mut sent = 0;
    let lab = run_with(experiment(4, 6, &[]), move |port, to, channel, bytes| {
        sent += 1;
        port.send(to, channel, if sent > 400 { vec![0xff; 40] } else { bytes });
    });
    assert_dropped(&lab, Offence::Malformed);
}

/// Runs with a byte changed in an eighth of the cheat's messages, from a point that `seed` picks.
/// `may_send` is given the real message and the damaged one.
fn run_damaging(seed: u64, may_send: fn(&[u8], &[u8]) -> bool) -> TestLab {
    let mut random = fastrand::Rng::with_seed(seed);
    let from = random.u32(150..900);
    let mut sent = 0;
    let faults = experiment(5, 6, &["quit:4@2", "spectate:5@1"]);
    run_with(faults, move |port, to, channel, mut bytes| {
        sent += 1;
        let at = random.usize(..bytes.len());
        let honest = bytes.clone();
        bytes[at] = random.u8(..);
        // Only damage that still decodes gets past the first check.
        let decodes =
            decode::<Datagram>(&bytes).is_ok() || decode::<ReliableMessage>(&bytes).is_ok();
        let is_due = sent > from && decodes && random.u8(..8) == 0;
        let is_damaged = is_due && may_send(&honest, &bytes);
        port.send(to, channel, if is_damaged { bytes } else { honest });
    })
}

#[test]
fn damaged_messages_of_every_kind_never_crash_hang_or_falsify_a_result() {
    for seed in 0..60 {
        let lab = run_damaging(seed, |_, _| true);
        for (a, b) in [(0, 2), (0, 3), (2, 3)] {
            let is_named = matches!(game(&lab, a).ending(), Some(Ending::Whistle(_)))
                && confirmed_by(&lab, a).contains(&b);
            assert!(!is_named || holds_same_log(&lab, a, b), "seed {seed}");
        }
    }
}

/// Inputs and reports are not signed, so sending peers different ones can split a room.
#[test]
fn damage_to_anything_but_inputs_and_reports_never_splits_the_others() {
    fn inputs_and_report(bytes: &[u8]) -> Option<Vec<u8>> {
        let datagram: Datagram = decode(bytes).ok()?;
        let inputs = datagram.inputs.map(|inputs| (inputs.first, inputs.lanes));
        Some(encode(&(inputs, datagram.report)))
    }
    for seed in 0..60 {
        let lab = run_damaging(seed, |a, b| inputs_and_report(a) == inputs_and_report(b));
        let is_whole = holds_same_log(&lab, 0, 2) && holds_same_log(&lab, 0, 3);
        assert!(is_whole, "seed {seed}");
    }
}

#[test]
fn a_flood_gets_its_sender_dropped() {
    let mut sent = 0;
    let lab = run_with(experiment(4, 6, &[]), move |port, to, channel, bytes| {
        sent += 1;
        for _ in 0..if (400..700).contains(&sent) { 100 } else { 1 } {
            port.send(to, channel, bytes.clone());
        }
    });
    assert_dropped(&lab, Offence::Flood);
}

#[test]
fn pressing_another_seats_buttons_gets_its_sender_dropped() {
    let lab = run_editing_inputs(4, |_, inputs| inputs.lanes.push(inputs.lanes[0].clone()));
    assert_dropped(&lab, Offence::WrongSeats);
}

#[test]
fn inputs_from_the_future_get_their_sender_dropped() {
    let lab = run_editing_inputs(4, |_, inputs| {
        inputs.lanes[0] = std::iter::repeat_n(Input::default(), 200).collect();
    });
    assert_dropped(&lab, Offence::TooFarAhead);
}

#[test]
fn withholding_inputs_while_staying_in_touch_does_not_hang_the_others() {
    let lab = run_editing_inputs(4, |_, inputs| inputs.lanes[0] = Lane::default());
    assert_eq!(confirmed_by(&lab, 0), [0, 2, 3]);
    let duel = run_editing_inputs(2, |_, inputs| inputs.lanes[0] = Lane::default());
    assert_eq!(confirmed_by(&duel, 0), [0]);
}

#[test]
fn stopping_play_again_and_again_gets_its_sender_dropped() {
    let mut sent = 0;
    let lab = run_editing(experiment(4, 6, &[]), move |_, datagram| {
        sent += 1;
        let standing = datagram.beacon.and_then(|beacon| beacon.status);
        datagram.report = standing.map(|status| crate::net::membership::agreement::Report {
            round: Round(100 + sent / 3 * 10),
            standing: status.standing,
            hears: Vec::new(),
            ping_ms: 0,
            claim: Claim::Member(Box::new(MemberClaim {
                // The start of the log is true for everyone, so stopping play is the only offence.
                end: Default::default(),
                tail: PackedRows::default(),
                gone: Vec::new(),
                invites: Vec::new(),
                impatient: false,
            })),
        });
    });
    assert_dropped(&lab, Offence::Nuisance);
}

#[test]
fn telling_two_peers_different_inputs_is_noticed_and_they_end_with_one_log() {
    // Sprinting on the spot changes nothing on the pitch, so only the log shows the difference.
    let mut lies = 0;
    let lab = run_editing(experiment(5, 8, &[]), move |to, datagram| {
        if let Some(inputs) = &mut datagram.inputs
            && to == PeerId(2)
            && lies < 30
        {
            lies += 1;
            let toggle = Input::default().with(Button::Sprint).bits();
            let lie = |input: Input| Input::from_bits(input.bits() ^ toggle);
            inputs.lanes[0] = inputs.lanes[0].inputs().map(lie).collect();
        }
    });
    for honest in [0, 2, 3, 4] {
        let is_report = |notice: &Notice| matches!(notice, Notice::Desync(_));
        assert!(rig(&lab, honest).notices.iter().any(is_report));
        assert!(holds_same_log(&lab, 0, honest));
    }
}

#[test]
fn a_log_with_an_invented_tail_is_refused_and_its_sender_dropped() {
    let lab = run_inventing(|rows| rows.extend([*rows.last().unwrap(); 40]));
    assert_eq!(confirmed_by(&lab, 0), [0, 2, 4]);
    let offences = [0, 2, 4].map(|witness| offence(&lab, witness));
    assert!(offences.contains(&Some(Offence::FalseLog)));
}

#[test]
fn a_log_that_misstates_a_bot_or_a_departed_player_is_refused() {
    let lab = run_inventing(|rows| {
        let mut row = *rows.last().unwrap();
        let seats = (0..).map_while(Seat::new);
        for seat in Vec::from_iter(seats.filter(|&seat| row[seat].is_bot())) {
            row[seat] = Input::from_bits(Input::BOT.bits() | !row[seat].bits());
        }
        rows.extend([row; 3]);
    });
    assert!(holds_same_log(&lab, 0, 2) && holds_same_log(&lab, 0, 4));
    assert_eq!(line_ups(&lab, 0)[1], [0, 2, 4]);
    assert!(game(&lab, 0).history().replay().verify().is_ok());
}

#[test]
fn a_spectator_fed_a_false_log_turns_to_another_player() {
    let mut misled = 0;
    for seed in 0..6 {
        let mut watched = experiment(3, 8, &["spectate:3@1"]);
        watched.settings.seed = seed;
        let lab = run_with(watched, |port, to, channel, mut bytes| {
            if let (Channel::Reliable, Ok(ReliableMessage::Feed(ticket, Feed::Rows(rows)))) =
                (channel, decode(&bytes))
            {
                let blank = vec![Row::default(); rows.unpack(usize::MAX).unwrap().len()];
                let feed = Feed::Rows(Box::new(PackedRows::new(&blank)));
                bytes = encode(&ReliableMessage::Feed(ticket, feed));
            }
            port.send(to, channel, bytes);
        });
        assert!(holds_same_log(&lab, 0, 3), "seed {seed}");
        misled += u32::from(game(&lab, 3).generation() > 1);
    }
    assert!(misled > 0, "the cheat was never chosen as the source");
}
