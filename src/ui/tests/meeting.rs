//! The screens that lead into an online room and out of it.

use std::net::TcpListener;

use super::*;
use crate::drive::{JoinedRoom, RoomKind};
use crate::net::{NostrHosts, NostrInvite, RoomSecret};
use crate::ui::follow_link;

/// A host on loopback that answers nothing, and notices being called.
struct Listener(TcpListener);

impl Listener {
    fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    fn invite(&self) -> Invite {
        let relay = format!("ws://{}", self.0.local_addr().unwrap()).parse();
        Invite::Nostr(NostrInvite {
            page: None,
            hosts: NostrHosts::new(vec![relay.unwrap()], Vec::new()).unwrap(),
            secret: RoomSecret::random(),
        })
    }

    fn was_called(&self) -> bool {
        self.0.accept().is_ok()
    }
}

impl Couch {
    fn follow(&mut self, link: impl ToString) {
        let enter = |world: &mut World, invite, choices| {
            start_in_room(world, invite, choices, RoomEntry::Join);
        };
        follow_link(self.app.world_mut(), link.to_string(), enter, None);
        self.wait(3);
    }

    fn room(&self) -> RoomKind {
        RoomKind::of(self.app.world())
    }
}

#[test]
fn a_link_contacts_nobody_until_the_player_agrees_and_then_does_not_ask_again() {
    let (mut couch, relay) = (Couch::new(), Listener::new());
    couch.follow(relay.invite());
    assert_eq!(couch.screen(), Screen::Consent);
    couch.tap("~___!!", Screen::Consent);
    couch.wait(30);
    assert!(couch.room() == RoomKind::None && !relay.was_called());

    couch.tap("!", Screen::Connecting);
    while !relay.was_called() {
        couch.wait(1);
    }
    show_title(couch.app.world_mut());
    couch.follow(relay.invite());
    assert_eq!(couch.screen(), Screen::Connecting);
    assert_eq!(couch.settings_mut().internet.agreed, ["127.0.0.1"]);
}

#[test]
fn hosting_and_the_connection_test_name_the_built_in_hosts_and_ask_first() {
    let names = NostrHosts::public().names();
    for keys in ["__!!", "^^!^^!!"] {
        let mut couch = Couch::new();
        couch.tap(keys, Screen::Consent);
        let mut texts = couch.app.world_mut().query::<&Text>();
        let shown = String::from_iter(texts.iter(couch.app.world()).map(|text| text.as_str()));
        assert!(names.iter().all(|name| shown.contains(&name.to_string())));
        assert_eq!(couch.room(), RoomKind::None);
    }
}

#[test]
fn a_page_opened_by_a_cut_off_invite_says_so() {
    let mut couch = Couch::new();
    couch.follow("http://localhost/join/ABCD2-");
    assert_eq!(couch.screen(), Screen::Join);
    assert!(couch.reads(
        "That invite does not work. The invite is cut off before the end of its room code. Copy \
         the whole link and paste it again."
    ));
}

#[test]
fn the_invite_is_kept_after_failing_to_connect_and_after_leaving() {
    let (mut couch, relay) = (Couch::new(), Listener::new());
    let (invite, choices) = (relay.invite(), vec![PlayerChoice::default()]);
    couch.settings_mut().internet.agree_to(&invite.hosts());
    start_in_room(
        couch.app.world_mut(),
        invite.clone(),
        choices,
        RoomEntry::Join,
    );
    (couch.app.world_mut().resource_mut::<Machine>()).fail(Failure::Full);
    couch.wait(5);
    assert_eq!(couch.screen(), Screen::Trouble);
    couch.tap("!!", Screen::Connecting);
    couch.tap("!", Screen::Title);
    couch.tap("___!!", Screen::Connecting);
    assert_eq!(couch.app.world().resource::<JoinedRoom>().invite, invite);
}

#[test]
fn quick_match_asks_a_new_player_for_a_visible_name_and_asks_once() {
    let (mut couch, server) = (Couch::new(), Listener::new());
    (couch.settings_mut()).suggest_server(&server.0.local_addr().unwrap().into());
    couch.tap("_!!\u{3164}!", Screen::Typing);
    assert_eq!(couch.room(), RoomKind::None);
    couch.tap("~!Ann!", Screen::Match);
    let lobby = couch.app.world().resource::<Machine>().lobby();
    assert_eq!(lobby.choices()[0].name.to_string(), "Ann");
    show_title(couch.app.world_mut());
    couch.wait(3);
    couch.tap("!!", Screen::Match);
}

#[test]
fn the_lists_take_only_what_would_work_and_clearing_one_restores_it() {
    let mut couch = Couch::new();
    let loopback = "relays = ['ws://127.0.0.1:1']\nstun = ['stun:127.0.0.1']";
    couch.settings_mut().internet = toml::from_str(loopback).unwrap();
    couch.tap("^^!^^!_! ftp://x!", Screen::Typing);
    couch.tap("~! 127.0.0.2!", Screen::Internet);
    assert_eq!(couch.settings_mut().internet.hosts().relays().len(), 2);
    couch.tap("!>>>!<<<!", Screen::Internet);
    assert_eq!(couch.settings_mut().internet.relays, None);
}

/// Ann's screens and Bob's machine, in a room that kicks off by itself.
fn ann_and_bob() -> (Couch, App) {
    let mut couch = Couch::new();
    let node = |number, name: &str, settings| {
        let choice = PlayerChoice {
            name: name.parse().unwrap(),
            ..default()
        };
        Node::new(Identity::from_secret([number; 32]), vec![choice], settings)
    };
    let settings = RoomSettings {
        machines: Some(2),
        ..RoomSettings::new(couch.settings_mut().options(), 0)
    };
    let (mut other, [ours, theirs]) = (headless_app(), Queues::pair());
    start_connected(other.world_mut(), node(2, "Bob", None), theirs);
    start_connected(couch.app.world_mut(), node(1, "Ann", Some(settings)), ours);
    couch.app.insert_resource(JoinedRoom {
        invite: Listener::new().invite(),
        is_ours: true,
        title: None,
        quick: None,
        leads_to_queue: false,
    });
    (couch, other)
}

#[test]
fn a_typed_message_goes_both_ways_until_its_writer_is_muted() {
    let (mut couch, mut other) = ann_and_bob();
    let mut bob_writes = |couch: &mut Couch, text: &str, frames| {
        let line = text.parse().ok();
        let mut bob = other.world_mut().resource_mut::<Machine>();
        line.into_iter().for_each(|it| bob.write(it).unwrap());
        (0..frames).for_each(|_| (other.update(), couch.wait(1)).1);
    };
    bob_writes(&mut couch, "", 900);
    couch.tap("~^^^!", Screen::Chat);
    bob_writes(&mut couch, "<b>again?", 30);
    couch.tap("!!", Screen::Typing);
    couch.tap("yes!", Screen::Chat);
    couch.wait(3);
    assert!(couch.reads("Bob: <b>again?") && couch.reads("Ann: yes"));

    couch.tap("_!_!~", Screen::Chat);
    bob_writes(&mut couch, "boo", 600);
    assert!(!couch.reads("Bob: boo") && !couch.reads("Bob: <b>again?") && couch.reads("Ann: yes"));
}

#[test]
fn the_results_say_who_wants_a_rematch_and_who_has_left() {
    let (mut couch, mut other) = ann_and_bob();
    let mut play = |act: fn(&mut Node), frames| {
        act(&mut other.world_mut().resource_mut::<Machine>());
        (0..frames).for_each(|_| (other.update(), couch.wait(1)).1);
        let lines = ["Deciding: Ann, Bob", "Want a rematch: Bob", "Left: Bob"];
        lines.map(|line| couch.reads(line))
    };
    assert_eq!(play(|_| {}, 900), [true, false, false]);
    assert_eq!(
        play(|bob| bob.lobby_mut().set_ready(true), 30),
        [false, true, false]
    );
    assert_eq!(play(Node::leave, 30), [false, false, true]);
}

#[test]
#[cfg(feature = "server")]
fn the_public_list_says_when_a_room_is_full_and_choosing_it_watches() {
    use crate::ui::menu::Menu;
    let (mut couch, mut host) = (Couch::new(), Couch::new());
    let server = crate::server::Server::bind(([127, 0, 0, 1], 0).into(), default());
    let server = server.unwrap().spawn();
    let options = Options {
        size: 1,
        ..default()
    };
    let (settings, title) = (RoomSettings::new(options, 0), "Derby".parse().ok());
    let (invite, entry) = RoomEntry::new_room(server.address.into(), settings, title);
    start_in_room(
        host.app.world_mut(),
        invite,
        vec![default(), default()],
        entry,
    );
    couch.settings_mut().suggest_server(&server.address.into());
    couch.tap("___!^^!", Screen::Rooms);
    for frame in 1.. {
        assert!(frame < 10_000, "the room was never listed as full");
        [&mut host, &mut couch]
            .into_iter()
            .for_each(|it| it.wait(1));
        std::thread::sleep(TICK / 10);
        if couch.reads("Full. Watch") {
            break;
        } else if frame % 200 == 0 {
            // Refresh.
            couch.app.world_mut().resource_mut::<Menu>().select(0);
            couch.tap("^^^^!", Screen::Rooms);
        }
    }
    couch.app.world_mut().resource_mut::<Menu>().select(0);
    couch.tap("!", Screen::Connecting);
    assert!(
        couch
            .app
            .world()
            .resource::<Machine>()
            .lobby()
            .choices()
            .is_empty()
    );
}
