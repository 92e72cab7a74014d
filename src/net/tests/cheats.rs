//! What a modified client can send, and that the honest machines finish together regardless.

use std::collections::BTreeMap;

use super::*;
use crate::net::inputs::record::{ACCOUNT_TICKS, Account, Said};
use crate::net::membership::ledger::LedgerPiece;
use crate::net::membership::seating::Motion;
use crate::net::wire::runs::Runs;
use crate::net::wire::{Answer, Packet, Role, Stage, decode, encode};
use crate::net::{Channel, Identity, Incoming, PeerId, SeatSet, TICK, Transport};
use crate::sim::{Button, Input, Seat, Tick};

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

/// Runs with the cheat's packets edited.
fn run_editing(
    experiment: Experiment,
    mut edit: impl FnMut(PeerId, &mut Packet) + Clone + Send + Sync + 'static,
) -> TestLab {
    run_with(experiment, move |port, to, channel, mut bytes| {
        // The greeting is the only thing that is not a packet.
        if let Ok(mut packet) = decode(&bytes) {
            edit(to, &mut packet);
            bytes = encode(&packet);
        }
        port.send(to, channel, bytes);
    })
}

/// What a liar does about the statements that would show its lies.
#[derive(Clone, Copy, Debug)]
enum Signs {
    TheTruth,
    EachLie,
    Nothing,
}

/// Runs with `lie` changing what the cheat tells each peer about each tick after the first second.
fn run_lying(
    experiment: Experiment,
    signs: Signs,
    lie: impl Fn(PeerId, Tick, &mut Said) + Clone + Send + Sync + 'static,
) -> TestLab {
    let secret = experiment.secret(CHEAT);
    run_editing(experiment, move |to, packet| {
        let falsify = |account: &mut Account| {
            let mut record = account.unpack();
            for tick in record.span().start.max(Tick(60)).until(record.span().end) {
                lie(to, tick, record.at_mut(tick));
            }
            *account = record.account(account.first..account.first.after(ACCOUNT_TICKS));
        };
        if let Packet::Play(play) | Packet::Beacon(_, Some(play)) = packet {
            falsify(&mut play.account);
        }
        if let Packet::Beacon(beacon, _) = packet {
            beacon.statement = beacon.statement.take().and_then(|signed| match signs {
                Signs::TheTruth => Some(signed),
                Signs::EachLie => {
                    let mut statement = signed.statement;
                    falsify(&mut statement.account);
                    Some(Box::new(statement.sign(&Identity::from_secret(secret))))
                }
                Signs::Nothing => None,
            });
        }
    })
}

/// Asserts that every honest machine kept its seat, was blamed by nobody, and has the one result.
fn assert_unharmed(lab: &TestLab, machines: usize, case: &str) {
    for number in (0..machines).filter(|&number| number != CHEAT) {
        let ending = game(lab, number).ending();
        assert!(
            matches!(ending, Some(Ending::Whistle(_))),
            "{case}: {number}: {ending:?}"
        );
        assert!(holds_same_log(lab, 0, number), "{case}: machine {number}");
        assert_eq!(
            lab.punctuality(number).seats_lost,
            0,
            "{case}: machine {number}"
        );
        let witnesses = (0..machines).filter(|&witness| witness != CHEAT);
        let mut blame = witnesses.map(|witness| offence(lab, witness, number));
        assert!(blame.all(|it| it.is_none()), "{case}: machine {number}");
    }
}

fn assert_removed(lab: &TestLab, machines: usize, why: Offence) {
    assert_unharmed(lab, machines, &why.to_string());
    let honest = Vec::from_iter((0..machines).filter(|&number| number != CHEAT));
    assert_eq!(line_ups(lab, 0).last(), Some(&honest));
    assert!(
        honest
            .iter()
            .any(|&it| offence(lab, it, CHEAT) == Some(why))
    );
}

fn toggle_sprint(said: &mut Said) {
    // Sprinting on the spot changes nothing on the pitch, so only the log shows the difference.
    let toggle = Input::default().with(Button::Sprint).bits();
    (said.inputs.iter_mut()).for_each(|input| *input = Input::from_bits(input.bits() ^ toggle));
}

#[test]
fn rubbish_gets_its_sender_removed() {
    let mut sent = 0;
    let lab = run_with(experiment(4, 6, &[]), move |port, to, channel, bytes| {
        sent += 1;
        port.send(to, channel, if sent > 400 { vec![0xff; 40] } else { bytes });
    });
    assert_removed(&lab, 4, Offence::Malformed);
}

#[test]
fn a_flood_gets_its_sender_removed() {
    let mut sent = 0;
    let lab = run_with(experiment(4, 6, &[]), move |port, to, channel, bytes| {
        sent += 1;
        for _ in 0..if (400..700).contains(&sent) { 100 } else { 1 } {
            port.send(to, channel, bytes.clone());
        }
    });
    assert_removed(&lab, 4, Offence::Flood);
}

#[test]
fn signing_different_inputs_for_two_peers_is_proved_to_everyone() {
    for machines in [3, 4, 5, 10] {
        let lab = run_lying(
            experiment(machines, 9, &[]),
            Signs::EachLie,
            |to, tick, said| {
                if to == PeerId(2) && tick < Tick(90) {
                    toggle_sprint(said);
                }
            },
        );
        assert_removed(&lab, machines, Offence::Equivocation);
    }
}

#[test]
fn a_liar_who_signs_the_truth_is_removed_by_those_that_it_deceived() {
    let lab = run_lying(experiment(4, 9, &[]), Signs::TheTruth, |to, _, said| {
        if to != PeerId(0) {
            toggle_sprint(said);
        }
    });
    assert_removed(&lab, 4, Offence::FalseStatement);
}

#[test]
fn buttons_for_another_seat_make_only_the_sender_late() {
    let lab = run_lying(experiment(4, 6, &[]), Signs::EachLie, |_, _, said| {
        said.inputs.extend(said.inputs.first().copied());
    });
    assert_unharmed(&lab, 4, "an extra seat");
    assert_eq!(lab.punctuality(CHEAT).seats_lost, 1);
}

#[test]
fn one_machine_cannot_call_the_others_late_or_move_to_expel_them() {
    for machines in [2, 3, 4, 10] {
        let experiment = experiment(machines, 6, &[]);
        let victim = Identity::from_secret(experiment.secret(0)).machine();
        let lab = run_lying(experiment, Signs::EachLie, move |_, tick, said| {
            said.ballots.fill(Seat::ALL.into_iter().collect());
            if Motion::is_due(tick) && !said.inputs.is_empty() {
                said.motion = Some(Box::new(Motion::Expel(victim)));
            }
        });
        assert_eq!(lab.punctuality(0).late_ticks, 0, "{machines} machines");
        assert!(game(&lab, 0).history().roster().has(victim));
    }
}

#[test]
fn withholding_inputs_while_staying_in_touch_does_not_hang_the_others() {
    let withhold = |machines| {
        run_lying(
            experiment(machines, 6, &[]),
            Signs::EachLie,
            |_, _, said| said.inputs.clear(),
        )
    };
    let lab = withhold(4);
    assert_unharmed(&lab, 4, "withheld inputs");
    assert!(rig(&lab, 0).longest_pause <= 2 * TICK);
    assert_eq!(game(&withhold(2), 0).ending(), Some(&Ending::CutOff));
}

/// A choice that is the same each time that it is asked for.
fn coin(seed: u64, to: PeerId, tick: Tick, sides: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&encode(&(seed, to, tick.0 / 20))) % sides
}

/// Runs with lies drawn from `seed`. Returns the lab, and how many machines played.
fn random_lies(seed: u64) -> (TestLab, usize) {
    let machines = [4, 4, 5, 7][seed as usize % 4];
    let signs = [Signs::TheTruth, Signs::EachLie, Signs::Nothing][seed as usize % 3];
    // Its inputs are often borderline, so that its votes can tip the balance.
    let mut experiment = experiment(machines, 8, &["hold=170:1@2+1/2"]);
    experiment.settings.seed = seed;
    let lab = run_lying(experiment, signs, move |to, tick, said| {
        match coin(seed, to, tick, 4 + seed % 20) {
            0 if !seed.is_multiple_of(5) => toggle_sprint(said),
            1 => said.ballots.fill(Seat::ALL.into_iter().collect()),
            2 => said.ballots.fill(SeatSet::default()),
            3 if seed.is_multiple_of(7) => said.inputs.clear(),
            _ => {}
        }
    });
    (lab, machines)
}

/// Set `DRAGBACK_LIES` to run more of them.
#[test]
fn random_lies_in_inputs_and_votes_neither_unseat_nor_split_the_honest() {
    use rayon::prelude::*;
    let count = std::env::var("DRAGBACK_LIES").map_or(60, |n| n.parse().unwrap());
    (0..count).into_par_iter().for_each(|seed: u64| {
        let (lab, machines) = random_lies(seed);
        assert_unharmed(&lab, machines, &format!("seed {seed}"));
    });
}

#[test]
fn damaged_messages_of_every_kind_neither_unseat_nor_split_the_honest() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (from, mut sent) = (random.u32(150..900), 0);
        let faults = experiment(5, 8, &["break:2,3@1", "spectate:5@1"]);
        let lab = run_with(faults, move |port, to, channel, honest| {
            sent += 1;
            let mut bytes = honest.clone();
            bytes[random.usize(..honest.len())] = random.u8(..);
            // Only damage that still decodes gets past the first check.
            let is_due = sent > from && decode::<Packet>(&bytes).is_ok() && random.u8(..8) == 0;
            port.send(to, channel, if is_due { bytes } else { honest });
        });
        assert_unharmed(&lab, 5, &format!("seed {seed}"));
    }
}

#[test]
fn false_reports_of_its_clock_log_and_progress_change_nothing() {
    let lab = run_editing(experiment(4, 6, &[]), |to, packet| {
        if let Packet::Beacon(beacon, _) = packet
            && let Some(status) = &mut beacon.status
        {
            let clock_ms = [0, u32::MAX][to.0 as usize % 2];
            status.stage = Stage::Running { clock_ms };
            status.checkpoint.digest ^= to.0 as u64;
            (status.decided, status.your_inputs_end) = (Tick(u32::MAX), Tick(u32::MAX));
        }
    });
    assert_unharmed(&lab, 4, "false reports");
    for number in [0, 2, 3] {
        assert_eq!(game(&lab, number).generation(), 0);
        assert!(rig(&lab, number).longest_pause <= 2 * TICK);
    }
}

#[test]
fn a_forwarder_that_changes_drops_or_repeats_envelopes_is_passed_over() {
    let mut tried = 0;
    for seed in 0..12 {
        let mut broken = experiment(4, 6, &["break:2,3@1"]);
        broken.settings.seed = seed;
        let (mut first, (sender, forwarded)) = (BTreeMap::new(), std::sync::mpsc::channel());
        let lab = run_editing(broken, move |to, packet| {
            if let Packet::Forwarded(_, envelope) = packet {
                sender.send(()).unwrap();
                match seed % 3 {
                    0 => *envelope.packet.last_mut().unwrap() ^= 1,
                    1 => envelope.packet.clear(),
                    _ => *envelope = first.entry(to).or_insert_with(|| envelope.clone()).clone(),
                }
            }
        });
        tried += forwarded.try_iter().count();
        assert_unharmed(&lab, 4, &format!("seed {seed}"));
        assert_eq!(confirmed_by(&lab, 2), [0, 1, 2, 3]);
    }
    assert!(tried > 0, "the cheat was never chosen to forward");
}

#[test]
fn false_rows_mislead_neither_a_spectator_nor_a_player_who_returns() {
    for seed in 0..8 {
        let mut watched = experiment(4, 8, &["spectate:4@1", "partition:3@2+2"]);
        watched.settings.seed = seed;
        let lab = run_editing(watched, |_, packet| {
            if let Packet::Answer(_, Answer::Rows(piece)) = packet {
                let blank = vec![Input::default(); piece.late.ticks() as usize];
                piece.lanes = std::array::from_fn(|_| Runs::new(&blank));
            }
        });
        for number in [3, 4] {
            assert!(holds_same_log(&lab, 0, number), "seed {seed}");
            assert_eq!(game(&lab, number).generation(), 0, "seed {seed}");
        }
    }
}

#[test]
fn a_spectator_that_claims_to_play_cannot_feed_the_players_rows() {
    let mut watched = experiment(1, 10, &["rejoin:2@0", "rejoin:3@0", "spectate:1@4"]);
    watched.settings.options.size = 2;
    let lab = run_with(watched, |port, to, channel, mut bytes| {
        if let Ok(Packet::Beacon(mut beacon, play)) = decode(&bytes)
            && let Some(status) = &mut beacon.status
        {
            let blank = [Input::default(); 200];
            let piece = LedgerPiece {
                first: status.decided,
                lanes: std::array::from_fn(|_| Runs::new(&blank)),
                late: Runs::new(&[Seat::ALL.into_iter().collect(); 200]),
                motions: Vec::new(),
            };
            let rows = Packet::Answer(status.fixture, Answer::Rows(Box::new(piece)));
            port.send(to, channel, encode(&rows));
            (status.role, status.decided) = (Role::Player, Tick(9999));
            bytes = encode(&Packet::Beacon(beacon, play));
        }
        port.send(to, channel, bytes);
    });
    assert_eq!(confirmed_by(&lab, 0), [0, 2, 3]);
    assert_eq!([0, 2, 3].map(|it| lab.punctuality(it).late_ticks), [0; 3]);
}
