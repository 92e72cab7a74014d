//! A seeded network in memory, with delay, jitter, loss, reordering and duplication.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use crate::net::{Channel, Incoming, PeerId, Transport};

/// The round trips that WebRTC takes to connect two machines.
const CONNECT_ROUND_TRIPS: u32 = 4;
/// The wait before a lost reliable message is sent again: SCTP's minimum timeout.
const RETRANSMISSION: Duration = Duration::from_secs(1);

/// The quality of the connection between any two machines.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    /// The time for a message to go there and back.
    pub round_trip: Duration,
    /// The round trip between the last machine and each other, if that differs.
    pub last_round_trip: Option<Duration>,
    /// Each message takes up to this much less or more than half the round trip.
    pub jitter: Duration,
    /// The share of messages that are lost, from 0 to 1.
    pub loss: f64,
    /// The share of datagrams that are held back until others have overtaken them.
    pub reordering: f64,
    /// The share of datagrams that arrive twice.
    pub duplication: f64,
}

/// One run of a machine's process.
struct Endpoint {
    machine: usize,
    is_up: bool,
    /// Messages in flight, by time of arrival and then by order of sending.
    arriving: BTreeMap<(Duration, u64), Incoming>,
    /// When the last reliable message to each endpoint arrives. None may overtake it.
    reliable_until: BTreeMap<usize, Duration>,
}

pub(super) struct Network {
    pub now: Duration,
    /// Payload bytes that each machine has sent.
    pub uploaded: Vec<u64>,
    conditions: Conditions,
    last_machine: usize,
    random: fastrand::Rng,
    endpoints: Vec<Endpoint>,
    sent: u64,
    /// Pairs of machines that cannot reach each other, once for each fault that says so.
    pub broken: Vec<[usize; 2]>,
    /// Reliable messages that wait for a broken link's repair, with their sender and receiver.
    held: VecDeque<(usize, usize, Incoming)>,
}

/// One machine's connection to the network.
#[derive(Clone)]
pub struct Port {
    network: SharedNetwork,
    endpoint: usize,
}

#[derive(Clone)]
pub(super) struct SharedNetwork(Arc<Mutex<Network>>);

impl SharedNetwork {
    pub fn new(conditions: Conditions, machines: usize, seed: u64) -> Self {
        Self(Arc::new(Mutex::new(Network {
            now: Duration::ZERO,
            uploaded: Vec::new(),
            conditions,
            last_machine: machines - 1,
            random: fastrand::Rng::with_seed(seed),
            endpoints: Vec::new(),
            sent: 0,
            broken: Vec::new(),
            held: VecDeque::new(),
        })))
    }

    pub fn lock(&self) -> MutexGuard<'_, Network> {
        self.0.lock().expect("no panic while the network is held")
    }

    /// Brings `machine` into the room under a new peer id, and connects it to everyone there.
    pub fn plug_in(&self, machine: usize) -> Port {
        let mut network = self.lock();
        let (endpoint, now) = (network.endpoints.len(), network.now);
        network.endpoints.push(Endpoint {
            machine,
            is_up: true,
            arriving: BTreeMap::new(),
            reliable_until: BTreeMap::new(),
        });
        let machines = network.uploaded.len().max(machine + 1);
        network.uploaded.resize(machines, 0);
        network.deliver(endpoint, now, Incoming::Admitted(peer_id(endpoint)));
        for other in 0..endpoint {
            if network.endpoints[other].is_up {
                for (from, to) in [(endpoint, other), (other, endpoint)] {
                    let at = now + CONNECT_ROUND_TRIPS * network.round_trip(from, to);
                    network.endpoints[from].reliable_until.insert(to, at);
                    network.send_reliably(from, to, Incoming::Connected(peer_id(from)));
                }
            }
        }
        Port {
            network: self.clone(),
            endpoint,
        }
    }
}

fn peer_id(endpoint: usize) -> PeerId {
    PeerId(endpoint as u128)
}

impl Network {
    /// Ends `machine`'s process. What it has already sent still arrives.
    pub fn unplug(&mut self, machine: usize) {
        for endpoint in self.endpoints.iter_mut().filter(|e| e.machine == machine) {
            endpoint.is_up = false;
            endpoint.arriving.clear();
        }
    }

    pub fn repair(&mut self, pairs: &[[usize; 2]]) {
        for pair in pairs {
            if let Some(at) = self.broken.iter().position(|broken| broken == pair) {
                self.broken.swap_remove(at);
            }
            for (from, to, item) in std::mem::take(&mut self.held) {
                self.send_reliably(from, to, item);
            }
        }
    }

    fn machines(&self, from: usize, to: usize) -> [usize; 2] {
        [from, to].map(|endpoint| self.endpoints[endpoint].machine)
    }

    fn is_broken(&self, from: usize, to: usize) -> bool {
        let [a, b] = self.machines(from, to);
        self.broken.contains(&[a, b]) || self.broken.contains(&[b, a])
    }

    fn round_trip(&self, from: usize, to: usize) -> Duration {
        match self.conditions.last_round_trip {
            Some(special) if self.machines(from, to).contains(&self.last_machine) => special,
            _ => self.conditions.round_trip,
        }
    }

    fn arrival(&mut self, from: usize, to: usize) -> Duration {
        let jitter = self.conditions.jitter;
        let spread = (2 * jitter).mul_f64(self.random.f64());
        self.now + (self.round_trip(from, to) / 2 + spread).saturating_sub(jitter)
    }

    fn happens(&mut self, share: f64) -> bool {
        self.random.f64() < share
    }

    fn deliver(&mut self, to: usize, at: Duration, item: Incoming) {
        self.sent += 1;
        if self.endpoints[to].is_up {
            self.endpoints[to].arriving.insert((at, self.sent), item);
        }
    }

    fn send_reliably(&mut self, from: usize, to: usize, item: Incoming) {
        if self.is_broken(from, to) {
            return self.held.push_back((from, to, item));
        }
        let mut at = self.arrival(from, to);
        while self.happens(self.conditions.loss) {
            at += RETRANSMISSION;
        }
        let until = self.endpoints[from].reliable_until.entry(to).or_default();
        *until = at.max(*until);
        let at = *until;
        self.deliver(to, at, item);
    }

    fn send_datagram(&mut self, from: usize, to: usize, item: Incoming) {
        if self.is_broken(from, to) || self.happens(self.conditions.loss) {
            return;
        }
        if self.happens(self.conditions.duplication) {
            let at = self.arrival(from, to);
            self.deliver(to, at, item.clone());
        }
        let mut at = self.arrival(from, to);
        if self.happens(self.conditions.reordering) {
            at += Duration::from_millis(self.random.u64(20..60));
        }
        self.deliver(to, at, item);
    }
}

impl Port {
    /// Two machines on a network of their own. The caller moves its clock, with `set_network`.
    pub fn pair(conditions: Conditions, seed: u64) -> [Self; 2] {
        let network = SharedNetwork::new(conditions, 2, seed);
        [0, 1].map(|machine| network.plug_in(machine))
    }

    /// Sets the whole network's clock, and its conditions from then on.
    pub fn set_network(&self, now: Duration, conditions: Conditions) {
        let mut network = self.network.lock();
        (network.now, network.conditions) = (now, conditions);
    }
}

impl Transport for Port {
    fn receive(&mut self) -> Vec<Incoming> {
        let mut network = self.network.lock();
        let now = network.now;
        let arriving = &mut network.endpoints[self.endpoint].arriving;
        let due = arriving.extract_if(..=(now, u64::MAX), |_, _| true);
        due.map(|(_, item)| item).collect()
    }

    fn send(&mut self, to: PeerId, channel: Channel, bytes: Vec<u8>) {
        let mut network = self.network.lock();
        let (from, to) = (self.endpoint, to.0 as usize);
        let machine = network.endpoints[from].machine;
        network.uploaded[machine] += bytes.len() as u64;
        let item = Incoming::Message(peer_id(from), channel, bytes);
        match channel {
            Channel::Reliable => network.send_reliably(from, to, item),
            Channel::Datagram => network.send_datagram(from, to, item),
        }
    }
}
