//! Packets to the built-in relay, from four machines that are the two ends of two links.
//!
//! An input is a list of packets. Each has a byte that picks its sender, whether it is given that
//! sender's login and whether time passes first, and then a byte for its length.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use dragback::net::PeerId;
use dragback::net::signalling::Now;
use dragback::server::hub::Hub;
use dragback::server::login::{LinkId, Login};
use dragback::server::relay::Switch;
use dragback::server::{IceServers, Limits};
use rtc_stun::attributes::{ATTR_DATA, ATTR_NONCE, ATTR_REALM, ATTR_USERNAME};
use rtc_stun::integrity::MessageIntegrity;
use rtc_stun::message::{
    BINDING_REQUEST, CLASS_REQUEST, METHOD_CHANNEL_BIND, Message, MessageType, Setter,
    TransactionId,
};
use rtc_turn::proto::channum::ChannelNumber;
use rtc_turn::proto::lifetime::Lifetime;
use rtc_turn::proto::peeraddr::PeerAddress;
use rtc_turn::proto::reqtrans::RequestedTransport;
use rtc_turn::proto::{self, PROTO_UDP};

const RELAY: Ipv4Addr = Ipv4Addr::new(198, 51, 100, 1);
const SECRET: &str = "north";
const LOGS_IN: u8 = 4;
const WAITS: u8 = 8;

pub fn run(mut input: &[u8]) {
    let metrics = Hub::new(1, IceServers::default()).metrics.relay;
    let mut switch = Switch::new(RELAY, SECRET.into(), Limits::default(), metrics.clone());
    let mut now = Now::default();
    while let [pick, length, rest @ ..] = input {
        let packet;
        (packet, input) = rest.split_at(rest.len().min((*length).into()));
        if pick & WAITS != 0 {
            now.steady += Duration::from_secs((pick >> 3).into());
            now.unix = now.steady;
        }
        let (machine, mut nonce) = (pick % 4, None);
        let from = SocketAddr::from(([203, 0, 113, machine], 5000 + u16::from(machine / 2)));
        switch.receive(
            from,
            &request(proto::allocate_request(), &[]),
            now,
            |_, bytes| {
                nonce = decode(bytes).and_then(|answer| answer.get(ATTR_NONCE).ok());
            },
        );
        let signed = nonce
            .filter(|_| pick & LOGS_IN != 0)
            .and_then(|it| log_in(packet, machine, &it));
        switch.receive(from, signed.as_deref().unwrap_or(packet), now, |to, _| {
            let is_a_machine =
                matches!(to, SocketAddr::V4(to) if to.ip().octets() < [203, 0, 113, 4]);
            assert!(
                is_a_machine && to.port() == from.port(),
                "{from} reached {to}"
            );
        });
    }
    now.steady += Duration::from_secs(60);
    switch.advance(now, |_, _| {});
    assert_eq!(metrics.allocations.get(), 0);
}

fn decode(bytes: &[u8]) -> Option<Message> {
    let mut message = Message::new();
    message.unmarshal_binary(bytes).ok().map(|()| message)
}

fn log_in(packet: &[u8], machine: u8, nonce: &[u8]) -> Option<Vec<u8>> {
    let login = Login::new(
        PeerId(machine.into()),
        LinkId((machine / 2).into()),
        Duration::ZERO,
    );
    let (mut message, name, realm) = (decode(packet)?, login.to_string(), "dragback");
    message.encode();
    message.add(ATTR_USERNAME, name.as_bytes());
    message.add(ATTR_REALM, realm.as_bytes());
    message.add(ATTR_NONCE, nonce);
    let provider = rtc_turn::crypto::default_provider().ok()?;
    let (password, crypto) = (login.password(SECRET), provider.crypto());
    let key =
        MessageIntegrity::long_term_integrity_key(name, realm.into(), password, crypto).ok()?;
    let integrity = MessageIntegrity::new_raw_integrity_with_provider(key, crypto);
    integrity.add_to(&mut message).ok().map(|()| message.raw)
}

fn request(kind: MessageType, attributes: &[&dyn Setter]) -> Vec<u8> {
    let mut message = Message::new();
    message
        .build(&[Box::new(TransactionId::new()), Box::new(kind)])
        .unwrap();
    attributes
        .iter()
        .for_each(|it| it.add_to(&mut message).unwrap());
    if kind == proto::send_indication() {
        message.add(ATTR_DATA, b"a pass");
    }
    message.raw
}

pub fn seeds() -> Vec<Vec<u8>> {
    let other = PeerAddress {
        ip: RELAY.into(),
        port: 61_000,
    };
    let channel_bind = MessageType::new(METHOD_CHANNEL_BIND, CLASS_REQUEST);
    let steps = [
        (0, request(BINDING_REQUEST, &[])),
        (
            LOGS_IN,
            request(
                proto::allocate_request(),
                &[&RequestedTransport {
                    protocol: PROTO_UDP,
                }],
            ),
        ),
        (
            LOGS_IN,
            request(proto::create_permission_request(), &[&other]),
        ),
        (0, request(proto::send_indication(), &[&other])),
        (
            LOGS_IN,
            request(channel_bind, &[&ChannelNumber(0x4000), &other]),
        ),
        (0, vec![0x40, 0, 0, 4, 1, 2, 3, 4]),
        (
            LOGS_IN | WAITS,
            request(proto::refresh_request(), &[&Lifetime(Duration::ZERO)]),
        ),
    ];
    let (mut input, mut seeds) = (Vec::new(), Vec::new());
    for (flags, packet) in steps {
        for machine in 0..4 {
            input.extend([flags | machine, packet.len() as u8].iter().chain(&packet));
        }
        seeds.push(input.clone());
    }
    seeds
}
