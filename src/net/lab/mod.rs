//! Many machines in one process, over a simulated network, with scheduled faults. One seed always
//! gives the same run. `netlab` runs a whole Bevy app on each machine, and the tests run no Bevy.

mod audit;
mod fault;
mod network;
mod punctuality;
mod schedule;

use std::time::Duration;

pub use fault::{Fault, FaultKind};
pub use network::{Conditions, Port};
pub use punctuality::Punctuality;

use super::{Failure, Identity, Match, Node, PlayerChoice, RoomSettings, TICK};
use crate::roster::Name;
use crate::sim::{TICKS_PER_SECOND, Tick};
use network::SharedNetwork;

/// The time allowed for kicking off, and for finishing after the longest possible match.
const GRACE: Duration = Duration::from_secs(120);

/// The program that runs on a lab machine.
pub trait Rig {
    /// Runs a frame, `elapsed` after the last by this machine's clock.
    fn frame(&mut self, elapsed: Duration);
    /// The machine's protocol.
    fn node(&self) -> &Node;
    /// Says goodbye.
    fn quit(&mut self);
    /// Damages the simulation's state.
    fn corrupt(&mut self);
}

/// A match to run.
#[derive(Clone, Debug)]
pub struct Experiment {
    /// How many machines kick off, with one player on each.
    pub machines: usize,
    /// The room's settings. Their seed also drives the network, the clocks and the machines' keys.
    pub settings: RoomSettings,
    /// The network.
    pub conditions: Conditions,
    /// How far a machine's clock may run fast or slow, as a fraction of true time.
    pub drift: f64,
    /// What goes wrong.
    pub faults: Vec<Fault>,
}

impl Experiment {
    /// The secret key of machine `number`.
    pub fn secret(&self, number: usize) -> [u8; 32] {
        let mut secret = [number as u8; 32];
        secret[..8].copy_from_slice(&self.settings.seed.to_le_bytes());
        secret
    }

    /// Whether no fault names machine `number`.
    pub fn spares(&self, number: usize) -> bool {
        self.faults.iter().all(|f| !f.machines.contains(&number))
    }
}

/// One machine of the lab.
pub struct LabMachine<R> {
    /// The app or bare node that runs on this machine, or that ran last if it is down.
    pub rig: R,
    /// Whether its process has ended, by a fault or by itself.
    pub is_down: bool,
    /// The true time that a tick takes by this machine's clock.
    tick_time: Duration,
    next_frame: Duration,
    /// The time from its last frame to its next, by its own clock.
    frame_elapsed: Duration,
}

/// An experiment under way.
pub struct Lab<R, B> {
    /// The machines, by number. A number is empty until a machine joins under it.
    pub machines: Vec<Option<LabMachine<R>>>,
    /// What ran on a machine before it was started again.
    earlier_runs: Vec<R>,
    experiment: Experiment,
    boot: B,
    network: SharedNetwork,
    random: fastrand::Rng,
    kicked_off_at: Option<Duration>,
    /// What has yet to happen, with its time after kick-off. The next item is last.
    schedule: Vec<(Duration, Scheduled)>,
    /// Each time that a machine came back from an absence, with the tick that the room was playing.
    returns: Vec<(usize, Tick)>,
}

enum Scheduled {
    Fault(Fault),
    Repair(Fault),
}

impl<R: Rig, B: FnMut(usize, Node, Port) -> R> Lab<R, B> {
    /// Opens the room. `boot` starts the program for the machine with the given number.
    pub fn new(experiment: Experiment, boot: B) -> Self {
        let (machines, seed) = (experiment.machines, experiment.settings.seed);
        let mut lab = Self {
            machines: Vec::new(),
            earlier_runs: Vec::new(),
            network: SharedNetwork::new(experiment.conditions, machines, seed),
            random: fastrand::Rng::with_seed(!seed),
            experiment,
            boot,
            kicked_off_at: None,
            schedule: Vec::new(),
            returns: Vec::new(),
        };
        for fault in lab.experiment.faults.clone() {
            lab.schedule_fault(fault);
        }
        let settings = RoomSettings {
            machines: Some(machines as u8),
            ..lab.experiment.settings.clone()
        };
        for number in 0..machines {
            lab.start(number, true, (number == 0).then(|| settings.clone()));
        }
        lab
    }

    /// True time since the room opened.
    pub fn now(&self) -> Duration {
        self.network.lock().now
    }

    /// True time since the first machine kicked off.
    pub fn since_kick_off(&self) -> Option<Duration> {
        Some(self.now() - self.kicked_off_at?)
    }

    /// The payload bytes that each machine has sent.
    pub fn uploaded(&self) -> Vec<u64> {
        self.network.lock().uploaded.clone()
    }

    /// The machines that have run, with their numbers.
    pub fn each(&self) -> impl Iterator<Item = (usize, &LabMachine<R>)> {
        let machines = self.machines.iter().enumerate();
        machines.filter_map(|(number, machine)| Some((number, machine.as_ref()?)))
    }

    /// The node of each machine that has run, with its number.
    pub fn nodes(&self) -> impl Iterator<Item = (usize, &Node)> {
        self.each().map(|(number, it)| (number, it.rig.node()))
    }

    /// Runs the next frame of whichever machine is due, and returns its number. Returns `None` when
    /// no machine will run again, or long after they should all have finished.
    pub fn step(&mut self) -> Option<usize> {
        let (at, number) = self.apply_faults_until_next_frame()?;
        self.network.lock().now = at;
        let ticks_a_frame = self.ticks_a_frame(number);
        let machine = self.machines[number].as_mut()?;
        let elapsed = machine.frame_elapsed;
        machine.next_frame += machine.tick_time.mul_f64(ticks_a_frame);
        machine.frame_elapsed = TICK.mul_f64(ticks_a_frame);
        machine.rig.frame(elapsed);
        let node = machine.rig.node();
        if node.current().and_then(Match::session).is_some() {
            self.kicked_off_at.get_or_insert(at);
        }
        let gave_up = matches!(node.failure(), Some(Failure::NobodyAnswers(_)));
        if gave_up && self.kicked_off_at.is_none() {
            // Under heavy loss, joining can time out. Try again, as a player would.
            self.start(number, true, None);
        } else if node.has_left() {
            self.stop(number);
        }
        Some(number)
    }

    /// Begins a network fault at once and for good, even before kick-off.
    pub fn begin(&mut self, fault: Fault) {
        self.network.lock().faults.push(fault);
    }

    /// Runs to the end.
    pub fn run(&mut self) {
        while self.step().is_some() {}
    }

    /// Returns the time of that frame, and its machine.
    fn apply_faults_until_next_frame(&mut self) -> Option<(Duration, usize)> {
        loop {
            let due = self.each().filter(|(_, machine)| !machine.is_down);
            let (at, number) = due.map(|(n, machine)| (machine.next_frame, n)).min()?;
            let Some(kick_off) = self.kicked_off_at else {
                return (at <= GRACE).then_some((at, number));
            };
            if at > kick_off + TICK * crate::sim::MAX_TICKS + GRACE {
                return None;
            }
            let Some((when, step)) = self.schedule.pop_if(|step| kick_off + step.0 <= at) else {
                return Some((at, number));
            };
            self.network.lock().now = self.now().max(kick_off + when);
            self.apply(step);
        }
    }

    /// Of two things at one time, the one that was scheduled first happens first.
    fn schedule_fault(&mut self, fault: Fault) {
        let repair =
            (fault.lasts).map(|lasts| (fault.at + lasts, Scheduled::Repair(fault.clone())));
        for (at, item) in [(fault.at, Scheduled::Fault(fault))]
            .into_iter()
            .chain(repair)
        {
            let index = self.schedule.partition_point(|&(other, _)| other > at);
            self.schedule.insert(index, (at, item));
        }
    }

    /// The length of machine `number`'s frames, in ticks. It is 1 unless a fault slows them.
    fn ticks_a_frame(&self, number: usize) -> f64 {
        let network = self.network.lock();
        let slowest = network
            .faults
            .iter()
            .filter_map(|it| it.frame_rate(number))
            .min();
        slowest.map_or(1.0, |rate| f64::from(TICKS_PER_SECOND) / f64::from(rate))
    }

    fn start(&mut self, number: usize, plays: bool, settings: Option<RoomSettings>) {
        self.stop(number);
        let secret = self.experiment.secret(number);
        let choice = PlayerChoice {
            name: Name::default().numbered(number),
            ..PlayerChoice::default()
        };
        let choices = Vec::from_iter(plays.then_some(choice));
        let node = Node::new(Identity::from_secret(secret), choices, settings);
        let speed = 1.0 + self.experiment.drift * (2.0 * self.random.f64() - 1.0);
        let machine = LabMachine {
            rig: (self.boot)(number, node, self.network.plug_in(number)),
            is_down: false,
            tick_time: TICK.div_f64(speed),
            next_frame: self.now() + TICK.mul_f64(self.random.f64()),
            frame_elapsed: TICK,
        };
        if self.machines.len() <= number {
            self.machines.resize_with(number + 1, || None);
        }
        let before = self.machines[number].replace(machine);
        self.earlier_runs.extend(before.map(|machine| machine.rig));
    }

    fn stop(&mut self, number: usize) {
        self.network.lock().unplug(number);
        if let Some(Some(machine)) = self.machines.get_mut(number) {
            machine.is_down = true;
        }
    }

    fn apply(&mut self, step: Scheduled) {
        let fault = match step {
            Scheduled::Fault(fault) => fault,
            Scheduled::Repair(fault) => {
                if matches!(fault.kind, FaultKind::Freeze | FaultKind::Partition) {
                    self.note_return(&fault.machines);
                }
                return self.network.lock().repair(&fault);
            }
        };
        if fault.kind == FaultKind::Rejoin {
            self.note_return(&fault.machines);
        }
        self.network.lock().faults.push(fault.clone());
        if let Some(period) = fault.period {
            let at = fault.at + period;
            self.schedule_fault(Fault {
                at,
                ..fault.clone()
            });
        }
        let (number, now) = (fault.machines[0], self.now());
        let machine = self.machines.get_mut(number).and_then(Option::as_mut);
        match (fault.kind, machine.filter(|s| !s.is_down), fault.lasts) {
            (FaultKind::Rejoin, ..) => self.start(number, true, None),
            (FaultKind::Spectate, ..) => self.start(number, false, None),
            (FaultKind::Crash, ..) | (FaultKind::Freeze, _, None) => self.stop(number),
            (FaultKind::Freeze, Some(machine), Some(lasts)) => {
                let longer = (now + lasts).saturating_sub(machine.next_frame);
                machine.next_frame += longer;
                machine.frame_elapsed += longer;
            }
            (FaultKind::Quit, Some(machine), _) => machine.rig.quit(),
            (FaultKind::Corrupt, Some(machine), _) => machine.rig.corrupt(),
            _ => {}
        }
    }
}
