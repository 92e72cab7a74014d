//! A seeded network in memory, with delay, jitter, loss, reordering and duplication.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use super::Fault;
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
    /// The average number of datagrams that are lost in a row. With `None`, each loss is independent.
    pub burst: Option<f64>,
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
    /// The faults that have begun and not ended.
    pub faults: Vec<Fault>,
    /// Each sender and receiver whose last datagram was lost as part of a burst.
    in_burst: BTreeSet<(usize, usize)>,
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
            faults: Vec::new(),
            in_burst: BTreeSet::new(),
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
                    let at = now + 2 * CONNECT_ROUND_TRIPS * network.one_way(from, to);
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

    /// Ends `fault`, and sends again the reliable messages that were waiting.
    pub fn repair(&mut self, fault: &Fault) {
        if let Some(index) = self.faults.iter().position(|it| it == fault) {
            self.faults.remove(index);
        }
        for (from, to, item) in std::mem::take(&mut self.held) {
            self.send_reliably(from, to, item);
        }
    }

    fn machines(&self, from: usize, to: usize) -> [usize; 2] {
        [from, to].map(|endpoint| self.endpoints[endpoint].machine)
    }

    /// The share of messages that faults lose, on top of the network's ordinary loss.
    fn fault_loss(&self, from: usize, to: usize) -> f64 {
        let ends = self.machines(from, to);
        1.0 - self
            .faults
            .iter()
            .map(|it| 1.0 - it.loss(ends))
            .product::<f64>()
    }

    fn one_way(&self, from: usize, to: usize) -> Duration {
        let ends = self.machines(from, to);
        let usual = match self.conditions.last_round_trip {
            Some(special) if ends.contains(&self.last_machine) => special,
            _ => self.conditions.round_trip,
        };
        usual / 2
            + self
                .faults
                .iter()
                .map(|it| it.delay(ends))
                .sum::<Duration>()
    }

    /// Whether the network's ordinary loss takes the next datagram.
    fn loses_datagram(&mut self, from: usize, to: usize) -> bool {
        let Conditions { loss, burst, .. } = self.conditions;
        let Some(burst) = burst else {
            return self.happens(loss);
        };
        // Gilbert's model. A burst ends with a chance that gives it the right average length, and
        // begins with the chance that then gives the right share of loss.
        let chance = match self.in_burst.remove(&(from, to)) {
            true => 1.0 - 1.0 / burst,
            false => loss / (burst * (1.0 - loss)),
        };
        self.happens(chance) && self.in_burst.insert((from, to))
    }

    /// Whether a fault loses the next message. No random number is drawn unless it has to be, so a
    /// seed gives the same run up to its first fault.
    fn fault_loses_message(&mut self, from: usize, to: usize) -> bool {
        let share = self.fault_loss(from, to);
        share >= 1.0 || share > 0.0 && self.happens(share)
    }

    fn arrival(&mut self, from: usize, to: usize) -> Duration {
        let jitter = self.conditions.jitter;
        let spread = (2 * jitter).mul_f64(self.random.f64());
        self.now + (self.one_way(from, to) + spread).saturating_sub(jitter)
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
        if self.fault_loss(from, to) >= 1.0 {
            return self.held.push_back((from, to, item));
        }
        let mut at = self.arrival(from, to);
        while self.fault_loses_message(from, to) || self.happens(self.conditions.loss) {
            at += RETRANSMISSION;
        }
        let until = self.endpoints[from].reliable_until.entry(to).or_default();
        *until = at.max(*until);
        let at = *until;
        self.deliver(to, at, item);
    }

    fn send_datagram(&mut self, from: usize, to: usize, item: Incoming) {
        if self.fault_loses_message(from, to) || self.loses_datagram(from, to) {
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

#[cfg(test)]
mod tests {
    use super::*;

    const SENT: usize = 50_000;

    /// Whether each of many datagrams got from machine `from` to the other.
    fn arrivals(conditions: Conditions, faults: &[&str], from: usize) -> Vec<bool> {
        let mut ports = Port::pair(conditions, 1);
        let faults = faults.iter().map(|it| it.parse().unwrap());
        ports[0].network.lock().faults.extend(faults);
        let mut send = |_| {
            ports[from].send(peer_id(1 - from), Channel::Datagram, Vec::new());
            let received = ports[1 - from].receive();
            received
                .iter()
                .any(|it| matches!(it, Incoming::Message(..)))
        };
        (0..SENT).map(&mut send).collect()
    }

    fn percent_lost(arrivals: &[bool]) -> f64 {
        (100.0 * arrivals.iter().filter(|&&it| !it).count() as f64 / SENT as f64).round()
    }

    #[test]
    fn one_way_loss_spares_the_other_direction() {
        for (faults, lost) in [
            (&["lose-sent=40:0@0"][..], [40.0, 0.0]),
            (&["lose-received=100:0@0"], [0.0, 100.0]),
            (&["lose-sent=50:0@0", "lose-received=50:1@0"], [75.0, 0.0]),
        ] {
            let measured = [0, 1].map(|from| arrivals(Conditions::default(), faults, from));
            assert_eq!(measured.map(|it| percent_lost(&it)), lost, "{faults:?}");
        }
    }

    #[test]
    fn bursts_have_the_length_asked_for_and_keep_the_share_of_loss() {
        let (loss, burst) = (0.2, Some(6.0));
        let arrivals = arrivals(
            Conditions {
                loss,
                burst,
                ..Conditions::default()
            },
            &[],
            0,
        );
        let runs = arrivals.chunk_by(|a, b| a == b);
        let bursts = Vec::from_iter(runs.filter(|it| !it[0]).map(<[_]>::len));
        let average = bursts.iter().sum::<usize>() as f64 / bursts.len() as f64;
        assert!((percent_lost(&arrivals) - 20.0).abs() <= 1.0);
        assert_eq!(average.round(), 6.0);
    }

    #[test]
    fn lag_delays_both_directions_until_it_is_repaired() {
        let [port, _] = Port::pair(Conditions::default(), 1);
        let (mut network, fault) = (port.network.lock(), "lag=300:1@0".parse::<Fault>().unwrap());
        network.faults.push(fault.clone());
        assert_eq!(
            [network.arrival(0, 1), network.arrival(1, 0)],
            [Duration::from_millis(150); 2]
        );
        network.repair(&fault);
        assert_eq!(network.arrival(0, 1), Duration::ZERO);
    }
}
