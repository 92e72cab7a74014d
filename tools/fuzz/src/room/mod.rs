//! A room of real machines on the lab's network, of which one is a cheat. The cheat runs the real
//! protocol too, because the fuzzer could not guess signatures or digests. An input is a
//! [`Script`] of what the cheat adds to its messages or changes in them.

mod cheat;
mod machine;
mod script;

use std::collections::BTreeSet;
use std::time::Duration;

use dragback::net::lab::{Conditions, Experiment, Lab, Port};
use dragback::net::{Channel, Node, Notice, RoomSettings};
use dragback::replay::Replay;
use dragback::sim::Options;

use cheat::Cheat;
use machine::Machine;
use script::{Action, Script, Step};

/// The frames for which a room goes on after the last step, for that to take effect.
const EXTRA_FRAMES: u32 = 30;

/// What happens in a room with no cheat.
pub struct Scene {
    machines: usize,
    /// As `netlab --fault` takes them.
    faults: &'static [&'static str],
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// It kicks off as soon as everyone is in.
    Match,
    /// It waits for everyone to be ready.
    Lobby,
    QuickMatch,
}

impl Scene {
    pub const fn new(machines: usize, faults: &'static [&'static str]) -> Self {
        let kind = Kind::Match;
        Self {
            machines,
            faults,
            kind,
        }
    }

    pub const fn in_a(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    fn experiment(&self) -> Experiment {
        let options = Options {
            size: 2,
            seconds: 2,
            overtime_seconds: Some(0),
            ..Options::default()
        };
        Experiment {
            machines: self.machines,
            settings: RoomSettings::new(options, 1),
            conditions: Conditions {
                round_trip: Duration::from_millis(20),
                ..Conditions::default()
            },
            drift: 0.0,
            faults: self.faults.iter().map(|it| it.parse().unwrap()).collect(),
        }
    }

    /// Runs for `frames`, or until the cheat sends something that does not decode.
    fn play(&self, script: &Script, frames: u32) -> Vec<Machine> {
        let boot = |number, mut node: Node, port: Port| {
            if self.kind == Kind::QuickMatch {
                node = node.refusing_tuning().with_start_deadline();
            } else if let (Kind::Lobby, Some(settings)) =
                (self.kind, node.lobby().settings().cloned())
            {
                let machines = None;
                node.lobby_mut().set_settings(RoomSettings {
                    machines,
                    ..settings
                });
            }
            let is_cheat = number == script.cheat;
            let steps = if is_cheat { &script.steps[..] } else { &[] };
            Machine::new(node, Cheat::new(port, steps.to_vec()))
        };
        let mut lab = Lab::new(self.experiment(), boot);
        let (mut time_skips, mut skipped) = (script.time_skips().peekable(), Duration::ZERO);
        while let Some(number) = lab.step() {
            let frame = lab.now().div_duration_f64(dragback::net::TICK) as u32;
            skipped += time_skips
                .next_if(|skip| skip.0 <= frame)
                .unwrap_or_default()
                .1;
            let machine = &mut lab.machines[number].as_mut().unwrap().rig;
            machine.skipped = skipped;
            if frame > frames || machine.port.has_sent_rubbish {
                break;
            }
        }
        let machines = lab.machines.into_iter().flatten();
        machines.map(|machine| machine.rig).collect()
    }
}

pub fn run(scenes: &[Scene], input: &[u8]) {
    let Some(script) = Script::read(input) else {
        return;
    };
    let scene = &scenes[script.scene % scenes.len()];
    for machine in scene.play(&script, script.end() + EXTRA_FRAMES) {
        if let Some(game) = machine.node.current() {
            let recorded = game.history().replay();
            Replay::from_bytes(&recorded.to_bytes()).unwrap();
            let is_right = recorded.verify().as_ref() == Ok(game.history().state());
            assert!(is_right || machine.was_corrupted);
        }
    }
}

/// Scripts that repeat or change each shape of message that `channel` carries in `scenes`, on the
/// frame when the real one is sent, and scripts for each other action.
pub fn seeds(scenes: &[Scene], channel: Channel) -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for (scene, cheat) in (0..scenes.len()).flat_map(|scene| [0, 1, 2].map(|cheat| (scene, cheat)))
    {
        let script = |steps| Script {
            scene,
            cheat,
            steps,
        };
        let machines = scenes[scene].play(&script(Vec::new()), script::MAX_FRAME);
        let Some(machine) = machines.into_iter().nth(cheat) else {
            continue;
        };
        if let (Channel::Reliable, Some(game)) = (channel, machine.node.current()) {
            let kick_off = Step::at(1, Action::KickOff(Box::new(game.fixture().clone())));
            seeds.push(script(vec![kick_off, Step::at(60, Action::SkipTime(0))]).write());
        }
        for frame in [30, 70] {
            // Silent for long enough that the others give up, one wait after another.
            let time_skips = (1..4).map(|skip| Step::at(frame + 4 * skip, Action::SkipTime(110)));
            let silence = Step::at(frame, Action::Withhold(Channel::Datagram));
            seeds.push(script(time_skips.chain([silence]).collect()).write());
        }
        let mut shapes = BTreeSet::new();
        for (frame, on, bytes) in machine.port.sent {
            if on == channel && shapes.insert((bytes[0], bytes.len() / 12)) {
                let change = Action::Change {
                    channel,
                    at: bytes.len() as u16 - 1,
                    cut: 1,
                    bytes: bytes[bytes.len() - 1..].into(),
                };
                let actions = [Action::Send(channel, bytes), change];
                seeds.extend(actions.map(|action| script(vec![Step::at(frame, action)]).write()));
            }
        }
        let others = (0..machine::CHOICES).map(|choice| Action::Choose(choice, 1));
        for action in others.chain([Action::Withhold(channel), Action::SkipTime(40)]) {
            seeds.extend((cheat == 1).then(|| script(vec![Step::at(40, action)]).write()));
        }
    }
    seeds
}

/// What the machines in `scene` write when their checksums differ.
pub fn desync_reports(scene: &Scene) -> Vec<Replay> {
    let machines = scene.play(&Script::default(), script::MAX_FRAME);
    let notices = machines.into_iter().flat_map(|machine| machine.notices);
    let reports = Vec::from_iter(notices.filter_map(|notice| match notice {
        Notice::Desync(report) => Some(*report),
        _ => None,
    }));
    assert!(!reports.is_empty());
    reports
}
