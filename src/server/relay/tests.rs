//! What the relay carries and refuses, asked in real TURN packets.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use rtc_stun::attributes::{ATTR_DATA, ATTR_NONCE, ATTR_REALM, ATTR_USERNAME};
use rtc_stun::error_code::ErrorCodeAttribute;
use rtc_stun::integrity::MessageIntegrity;
use rtc_stun::message::{Getter, Message, MessageType, Setter, TransactionId};
use rtc_stun::xoraddr::XorMappedAddress;
use rtc_turn::proto::peeraddr::PeerAddress;
use rtc_turn::proto::relayaddr::RelayedAddress;
use rtc_turn::proto::reqtrans::RequestedTransport;
use rtc_turn::proto::{self, PROTO_UDP};

use super::switch::{REALM, Switch};
use crate::net::PeerId;
use crate::net::signalling::Now;
use crate::server::Limits;
use crate::server::hub::metrics::RelayMetrics;
use crate::server::login::{LinkId, Login};

const RELAY: Ipv4Addr = Ipv4Addr::new(198, 51, 100, 1);
const SECOND: Duration = Duration::from_secs(1);

struct Rig {
    switch: Switch,
    metrics: RelayMetrics,
    now: Now,
}

#[derive(Clone)]
struct Client {
    address: SocketAddr,
    login: Login,
    secret: &'static str,
}

fn message(kind: MessageType, attributes: &[&dyn Setter]) -> Message {
    let mut message = Message::new();
    message
        .build(&[Box::new(TransactionId::new()), Box::new(kind)])
        .unwrap();
    attributes
        .iter()
        .for_each(|it| it.add_to(&mut message).unwrap());
    message
}

fn peer(address: SocketAddr) -> PeerAddress {
    let (ip, port) = (address.ip(), address.port());
    PeerAddress { ip, port }
}

impl Rig {
    fn new(limits: Limits) -> Self {
        let metrics = RelayMetrics::default();
        Self {
            switch: Switch::new(RELAY, "north".into(), limits, metrics.clone()),
            metrics,
            now: Now::default(),
        }
    }

    fn client(&self, host: u8, port: u16, link: u64) -> Client {
        Client {
            address: ([203, 0, 113, host], port).into(),
            login: Login::new(PeerId(host.into()), LinkId(link), self.now.unix),
            secret: "north",
        }
    }

    fn exchange(&mut self, from: SocketAddr, packet: &[u8]) -> Vec<(SocketAddr, Message)> {
        let mut sent = Vec::new();
        self.switch.receive(from, packet, self.now, |to, bytes| {
            let mut message = Message::new();
            message.unmarshal_binary(bytes).unwrap();
            sent.push((to, message));
        });
        sent
    }

    /// Asks without a login and then with one, as clients do. An error is a STUN error code.
    fn ask(
        &mut self,
        client: &Client,
        kind: MessageType,
        what: &dyn Setter,
    ) -> Result<Message, u16> {
        let challenge = self.exchange(client.address, &message(kind, &[what]).raw);
        let (mut request, name) = (message(kind, &[what]), client.login.to_string());
        request.add(ATTR_USERNAME, name.as_bytes());
        request.add(ATTR_REALM, REALM.as_bytes());
        request.add(ATTR_NONCE, &challenge[0].1.get(ATTR_NONCE).unwrap());
        let provider = rtc_turn::crypto::default_provider().unwrap();
        let (password, crypto) = (client.login.password(client.secret), provider.crypto());
        let key = MessageIntegrity::long_term_integrity_key(name, REALM.into(), password, crypto);
        let integrity = MessageIntegrity::new_raw_integrity_with_provider(key.unwrap(), crypto);
        integrity.add_to(&mut request).unwrap();
        let (_, answer) = self.exchange(client.address, &request.raw).remove(0);
        let mut error = ErrorCodeAttribute::default();
        match error.get_from(&answer) {
            Ok(()) => Err(error.code.0),
            Err(_) => Ok(answer),
        }
    }

    fn allocate(&mut self, client: &Client) -> Result<SocketAddr, u16> {
        let udp = RequestedTransport {
            protocol: PROTO_UDP,
        };
        let answer = self.ask(client, proto::allocate_request(), &udp)?;
        let mut relayed = RelayedAddress::default();
        relayed.get_from(&answer).unwrap();
        let label = SocketAddr::new(relayed.ip, relayed.port);
        self.permit(client, label).map(|()| label)
    }

    fn permit(&mut self, client: &Client, to: SocketAddr) -> Result<(), u16> {
        (self.ask(client, proto::create_permission_request(), &peer(to))).map(drop)
    }

    /// Who receives a kilobyte that `client` sends to `to`.
    fn send(&mut self, client: &Client, to: SocketAddr) -> Vec<SocketAddr> {
        let mut indication = message(proto::send_indication(), &[&peer(to)]);
        indication.add(ATTR_DATA, &[7; 1000]);
        let sent = self.exchange(client.address, &indication.raw);
        for (_, message) in &sent {
            let mut source = PeerAddress::default();
            source.get_from(message).unwrap();
            assert_eq!(
                (source.ip, message.get(ATTR_DATA).unwrap()),
                (RELAY.into(), vec![7; 1000])
            );
        }
        sent.into_iter().map(|(to, _)| to).collect()
    }
}

#[test]
fn it_carries_a_links_traffic_to_its_other_end_and_to_nowhere_else() {
    let mut rig = Rig::new(Limits::default());
    let [ann, bob, eve] = [(1, 1), (2, 1), (3, 2)].map(|(host, link)| rig.client(host, 5000, link));
    let [at_ann, at_bob, _] = [&ann, &bob, &eve].map(|client| rig.allocate(client).unwrap());
    assert_eq!(rig.send(&ann, at_bob), [bob.address]);
    assert_eq!(rig.send(&bob, at_ann), [ann.address]);

    for port in (1..100).chain(60_990..61_030) {
        assert!(rig.send(&eve, (RELAY, port).into()).is_empty());
    }
    for elsewhere in [
        "203.0.113.2:5000",
        "127.0.0.1:22",
        "10.0.0.1:61001",
        "198.51.100.2:61001",
    ] {
        let elsewhere = elsewhere.parse().unwrap();
        assert_eq!(rig.permit(&ann, elsewhere), Err(403));
        assert!(rig.send(&ann, elsewhere).is_empty());
    }
}

#[test]
fn a_login_must_be_the_servers_own_and_fresh_but_a_link_in_use_outlives_it() {
    let mut rig = Rig::new(Limits::default());
    let [ann, bob, late] = [1, 2, 3].map(|host| rig.client(host, 5000, 1));
    let forger = Client {
        secret: "south",
        ..late.clone()
    };
    assert_eq!(rig.allocate(&forger), Err(401));
    let [at_ann, at_bob] = [&ann, &bob].map(|client| rig.allocate(client).unwrap());
    rig.now.unix += 3600 * SECOND;
    assert_eq!(rig.allocate(&late), Err(403));
    assert_eq!(rig.permit(&bob, at_ann), Ok(()));
    assert_eq!(rig.send(&ann, at_bob), [bob.address]);
}

#[test]
fn a_login_an_address_and_the_relay_each_have_a_quota_and_idle_links_give_theirs_back() {
    let limits = Limits {
        per_address: 3,
        allocations: 20,
        ..Limits::default()
    };
    let mut rig = Rig::new(limits);
    let granted = |rig: &mut Rig, host, link: fn(u16) -> u64| {
        let tries = (1..=30).map(|port| rig.allocate(&rig.client(host, port, link(port))));
        tries.filter(Result::is_ok).count()
    };
    assert_eq!(granted(&mut rig, 1, |_| 1), 8);
    rig.now.steady += 41 * SECOND;
    rig.switch.advance(rig.now, |_, _| {});
    assert_eq!(rig.metrics.allocations.get(), 0);
    assert_eq!(granted(&mut rig, 1, u64::from), 12);
    assert_eq!(granted(&mut rig, 2, u64::from), 8);
}

#[test]
fn a_link_carries_about_100_kb_a_second_after_its_first_megabyte() {
    let mut rig = Rig::new(Limits::default());
    let [ann, bob] = [1, 2].map(|host| rig.client(host, 5000, 1));
    let [_, at_bob] = [&ann, &bob].map(|client| rig.allocate(client).unwrap());
    let carried = |rig: &mut Rig| (0..2000).flat_map(|_| rig.send(&ann, at_bob)).count();
    assert!((900..1050).contains(&carried(&mut rig)));
    rig.now.steady += SECOND;
    assert!((85..=100).contains(&carried(&mut rig)));
}

#[test]
fn it_tells_anyone_their_address_but_cannot_be_used_to_flood_one() {
    let mut rig = Rig::new(Limits::default());
    let from = rig.client(1, 5000, 1).address;
    let request = message(rtc_stun::message::BINDING_REQUEST, &[]);
    let answers = Vec::from_iter((0..2000).flat_map(|_| rig.exchange(from, &request.raw)));
    let mut seen = XorMappedAddress::default();
    seen.get_from(&answers[0].1).unwrap();
    assert_eq!(
        (SocketAddr::new(seen.ip, seen.port), answers.len()),
        (from, 500)
    );
}
