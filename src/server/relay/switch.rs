//! What the relay does with each packet. It has no socket and no clock.
//!
//! `rtc-turn` speaks the protocol. An ordinary TURN server opens a port for each allocation, and
//! sends from it to wherever it is told. Here those ports are only labels: a packet is handed to an
//! allocation that has the same link in its login, or it is dropped. So the relay cannot be made to
//! send to any other host, and it works behind NAT with one open port.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rtc_shared::{TransportContext, TransportProtocol};
use rtc_stun::error_code::{CODE_ALLOC_QUOTA_REACHED, CODE_FORBIDDEN, ErrorCode};
use rtc_stun::integrity::MessageIntegrity;
use rtc_turn::crypto::{RTCCryptoProvider, default_provider};
use rtc_turn::server::{AllocationId, Authenticator, Event, Server, ServerConfig};

use crate::net::signalling::Now;
use crate::net::{Rate, RateLimiter};
use crate::server::Limits;
use crate::server::gate::Origin;
use crate::server::hub::metrics::RelayMetrics;
use crate::server::login::{LinkId, Login};

pub(super) const REALM: &str = "dragback";
/// A machine makes an allocation from each of its network interfaces.
const MAX_ALLOCATIONS_PER_LOGIN: usize = 8;
/// How many allocations an address may have for each machine that it may connect.
const ALLOCATIONS_PER_MACHINE: u32 = 4;
/// The ports that label a link's allocations.
const PORTS: Range<u16> = 61_000..61_000 + 2 * MAX_ALLOCATIONS_PER_LOGIN as u16;
/// 100 kB/s into each allocation. A match takes a tenth of that.
const BYTE_RATE: Rate = Rate {
    interval: Duration::from_micros(10),
    burst: 1 << 20,
};
/// Each packet counts for this many more bytes, so that tiny ones are limited too.
const OVERHEAD_BYTES: usize = 64;
/// For packets from an address with no allocation. Their source may be forged, and each is answered.
const STRANGER_RATE: Rate = Rate {
    interval: Duration::from_millis(10),
    burst: 500,
};
/// Addresses share this many limiters, so that forged ones cannot fill the memory.
const STRANGER_LIMITERS: usize = 1 << 14;
/// An allocation that has carried nothing for this long is closed. A connection that is in use
/// carries ten packets a second.
const IDLE_LIMIT: Duration = Duration::from_secs(40);
/// `rtc-turn` looks through every allocation when anything expires, so its clock moves in steps.
const STEP: Duration = Duration::from_millis(250);

/// The relay's state.
pub struct Switch {
    turn: Server,
    doorman: Arc<Doorman>,
    allocations: HashMap<AllocationId, Allocation>,
    by_client: HashMap<SocketAddr, AllocationId>,
    by_label: HashMap<(LinkId, u16), AllocationId>,
    per_origin: HashMap<Origin, u32>,
    max_per_origin: u32,
    strangers: (RandomState, Vec<RateLimiter>),
    metrics: RelayMetrics,
    /// The instant that steady time counts from, and the last step of it.
    epoch: Instant,
    stepped: Duration,
}

struct Allocation {
    client: SocketAddr,
    link: LinkId,
    port: u16,
    limiter: RateLimiter,
    used_at: Duration,
}

/// Answers `rtc-turn`'s questions about who may do what.
struct Doorman {
    secret: String,
    address: IpAddr,
    crypto: Arc<dyn RTCCryptoProvider>,
    /// The login in the packet that is being handled, which `rtc-turn`'s events do not name.
    login: Mutex<Option<Login>>,
}

impl Authenticator for Doorman {
    fn credential_key(&self, name: &str, realm: &str) -> Option<Vec<u8>> {
        let login = Login::read(name).filter(|login| login.to_string() == name)?;
        *self.login.lock().ok()? = Some(login);
        let (password, crypto) = (login.password(&self.secret), self.crypto.crypto());
        MessageIntegrity::long_term_integrity_key(name.into(), realm.into(), password, crypto).ok()
    }

    fn allow_peer(&self, _: &str, peer: SocketAddr) -> bool {
        peer.ip() == self.address
    }
}

impl Switch {
    /// A relay whose allocations are said to be at `address`, for logins made with `secret`.
    pub fn new(address: Ipv4Addr, secret: String, limits: Limits, metrics: RelayMetrics) -> Self {
        let crypto = default_provider().expect("ring is built in");
        let doorman = Arc::new(Doorman {
            secret,
            address: address.into(),
            crypto: crypto.clone(),
            login: Mutex::default(),
        });
        let config = ServerConfig {
            realm: REALM.into(),
            max_allocations: limits.allocations as usize,
            max_allocations_per_user: MAX_ALLOCATIONS_PER_LOGIN,
            max_replay_entries: 8 * limits.allocations as usize,
            max_channels: PORTS.len(),
            ..ServerConfig::default()
        };
        let epoch = Instant::now();
        Self {
            turn: Server::new(config, doorman.clone(), crypto, epoch).expect("no limit is zero"),
            doorman,
            allocations: HashMap::new(),
            by_client: HashMap::new(),
            by_label: HashMap::new(),
            per_origin: HashMap::new(),
            max_per_origin: limits.per_address.saturating_mul(ALLOCATIONS_PER_MACHINE),
            strangers: (
                RandomState::new(),
                vec![RateLimiter::default(); STRANGER_LIMITERS],
            ),
            metrics,
            epoch,
            stepped: Duration::ZERO,
        }
    }

    /// Handles one packet, and calls `send` with each one that results.
    pub fn receive(
        &mut self,
        from: SocketAddr,
        packet: &[u8],
        now: Now,
        mut send: impl FnMut(SocketAddr, &[u8]),
    ) {
        self.advance(now, &mut send);
        let transport = TransportContext {
            peer_addr: from,
            transport_protocol: TransportProtocol::UDP,
            ..TransportContext::default()
        };
        let instant = self.epoch + self.stepped;
        if !self.is_within_rate(from, packet, now.steady)
            || (self.turn.handle_datagram(instant, transport, packet)).is_err()
        {
            self.metrics.dropped.inc();
        }
        self.act(now, send);
    }

    /// Closes whatever has expired or is idle.
    pub fn advance(&mut self, now: Now, send: impl FnMut(SocketAddr, &[u8])) {
        if now.steady < self.stepped + STEP {
            return;
        }
        self.stepped = now.steady;
        _ = self.turn.handle_timeout(self.epoch + self.stepped);
        for (&id, allocation) in &self.allocations {
            if now.steady > allocation.used_at + IDLE_LIMIT {
                self.turn.close_allocation(id);
            }
        }
        self.act(now, send);
    }

    fn is_within_rate(&mut self, from: SocketAddr, packet: &[u8], now: Duration) -> bool {
        let id = self.by_client.get(&from);
        if let Some(allocation) = id.and_then(|id| self.allocations.get_mut(id)) {
            // The answer to a request is kept for 40 s, so a request counts for much more.
            let is_request = packet.first() == Some(&0) && packet.get(1) < Some(&0x10);
            let extra = if is_request { 8 << 10 } else { OVERHEAD_BYTES };
            let cost = (packet.len() + extra) as u32;
            return allocation.limiter.spend_since(now, cost, BYTE_RATE, now);
        }
        let (hasher, limiters) = &mut self.strangers;
        let index = hasher.hash_one(Origin::from(from.ip())) as usize % STRANGER_LIMITERS;
        limiters[index].spend(STRANGER_RATE, now)
    }

    fn act(&mut self, now: Now, mut send: impl FnMut(SocketAddr, &[u8])) {
        while let Some(event) = self.turn.poll_event() {
            match event {
                Event::SendToClient { transport, data } => send(transport.peer_addr, &data),
                Event::SendToPeer {
                    allocation_id,
                    peer,
                    data,
                } => {
                    match self.pass_on(allocation_id, peer.port(), &data, now.steady) {
                        Some(()) => self.metrics.bytes.inc_by(data.len() as u64),
                        None => self.metrics.dropped.inc(),
                    };
                }
                Event::AllocateRelay {
                    allocation_id: id,
                    client,
                    ..
                } => {
                    let label = self.allocate(id, client.peer_addr, now);
                    _ = (self.turn).complete_allocate(self.epoch + self.stepped, id, label);
                }
                Event::ReleaseRelay { allocation_id } => self.release(allocation_id),
                _ => {}
            }
        }
    }

    fn pass_on(&mut self, from: AllocationId, port: u16, data: &[u8], now: Duration) -> Option<()> {
        let sender = self.allocations.get_mut(&from)?;
        let receiver = *self.by_label.get(&(sender.link, port))?;
        sender.used_at = now;
        let source = SocketAddr::new(self.doorman.address, sender.port);
        let instant = self.epoch + self.stepped;
        (self.turn.handle_peer_data(instant, receiver, source, data)).ok()
    }

    fn allocate(
        &mut self,
        id: AllocationId,
        client: SocketAddr,
        now: Now,
    ) -> Result<SocketAddr, ErrorCode> {
        let login = self.doorman.login.lock().ok().and_then(|login| *login);
        let login = login.filter(|login| !login.has_expired(now.unix));
        let (link, origin) = (login.ok_or(CODE_FORBIDDEN)?.link, client.ip().into());
        if self.per_origin.get(&origin) >= Some(&self.max_per_origin) {
            return Err(CODE_ALLOC_QUOTA_REACHED);
        }
        let port = { PORTS }.find(|&port| !self.by_label.contains_key(&(link, port)));
        let allocation = Allocation {
            client,
            link,
            port: port.ok_or(CODE_ALLOC_QUOTA_REACHED)?,
            limiter: RateLimiter::default(),
            used_at: now.steady,
        };
        let label = SocketAddr::new(self.doorman.address, allocation.port);
        *self.per_origin.entry(origin).or_default() += 1;
        self.by_client.insert(client, id);
        self.by_label.insert((link, allocation.port), id);
        self.allocations.insert(id, allocation);
        self.metrics.allocations.inc();
        Ok(label)
    }

    fn release(&mut self, id: AllocationId) {
        let Some(allocation) = self.allocations.remove(&id) else {
            return;
        };
        self.by_client.remove(&allocation.client);
        self.by_label.remove(&(allocation.link, allocation.port));
        let origin = allocation.client.ip().into();
        if let Some(count @ 2..) = self.per_origin.remove(&origin) {
            self.per_origin.insert(origin, count - 1);
        }
        self.metrics.allocations.dec();
    }
}
