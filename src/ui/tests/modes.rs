//! Going from each mode and room to each other one.

use std::any::TypeId;
use std::collections::BTreeSet;

use super::*;
use crate::drive::{AppMode, Freeze, Lag, Queue, RoomKind, quit};
use crate::net::QuickMatch;
use crate::sim::Trial;
use crate::ui::{start_trial, watch};
use crate::view::Ghosts;

const MATCH: &[u8] = include_bytes!("../../../tests/golden/brawl.dragback");

/// A mode, and the kind of room that it is in.
type Place = (AppMode, RoomKind);

const PLACES: [Place; 9] = [
    (AppMode::Off, RoomKind::None),
    (AppMode::Title, RoomKind::None),
    (AppMode::Trial, RoomKind::None),
    (AppMode::TakeOver, RoomKind::None),
    (AppMode::Replay, RoomKind::None),
    (AppMode::Match, RoomKind::Local),
    (AppMode::Match, RoomKind::Lagged),
    (AppMode::Match, RoomKind::WarmUp),
    (AppMode::Match, RoomKind::Online),
];

impl Couch {
    fn place(&self) -> Place {
        (
            AppMode::of(self.app.world()),
            RoomKind::of(self.app.world()),
        )
    }

    /// `server` never answers, so a room or a queue on it stays as it began.
    fn go_to(&mut self, (mode, room): Place, server: &std::net::TcpListener) {
        let world = self.app.world_mut();
        // As a player must, leave the room before anything that has none.
        if room == RoomKind::None && RoomKind::of(world) != RoomKind::None {
            show_title(world);
        }
        let (choices, settings) = (
            vec![PlayerChoice::default()],
            RoomSettings::new(default(), 0),
        );
        let server = server.local_addr().unwrap().into();
        match (mode, room) {
            (AppMode::Off, _) => quit(world),
            (AppMode::Title, _) => show_title(world),
            (AppMode::Trial, _) => start_trial(world, Trial::Slalom, None, None),
            (AppMode::Replay | AppMode::TakeOver, _) => watch(world, "cup", MATCH),
            (_, RoomKind::Lagged) => Lag::start(world, choices, settings, default()),
            (_, RoomKind::WarmUp) => {
                let (options, seed) = (default(), None);
                Queue::join(world, server, QuickMatch { options, seed }, choices, None);
            }
            (_, RoomKind::Online) => {
                let room = RoomCode::random();
                start_in_room(
                    world,
                    Invite::Server { server, room },
                    choices,
                    RoomEntry::Join,
                );
            }
            _ => start_alone(world, Node::alone(choices, settings)),
        }
        self.wait(10);
        if mode == AppMode::TakeOver {
            self.tap("t!", Screen::Match);
            self.wait(10);
        }
        assert_eq!(self.place(), (mode, room));
    }

    /// Every resource in the world, so that a new one is checked without being listed here.
    fn resources(&self) -> BTreeSet<TypeId> {
        let all = self.app.world().iter_resources();
        all.filter_map(|(info, _)| info.type_id()).collect()
    }
}

#[test]
fn no_mode_or_room_leaves_anything_behind_in_any_other() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    for to in PLACES {
        let mut fresh = Couch::new();
        fresh.go_to(to, &server);
        for from in PLACES {
            let mut couch = Couch::new();
            couch
                .app
                .world_mut()
                .resource_mut::<Settings>()
                .author_ghost = true;
            couch.go_to(from, &server);
            if Freeze::is_possible(couch.app.world()) {
                couch.app.init_resource::<Freeze>();
            }
            couch.go_to(to, &server);
            assert_eq!(couch.resources(), fresh.resources(), "{from:?} to {to:?}");
            let world = couch.app.world();
            assert_eq!(couch.screen(), fresh.screen(), "{from:?} to {to:?}");
            assert_eq!(
                world.resource::<Ghosts>().is_empty(),
                to.0 != AppMode::Trial
            );
            assert_eq!(world.contains_resource::<Machine>(), to.0 == AppMode::Match);
        }
    }
}

#[test]
fn a_room_outlives_a_replay_or_a_trial_that_is_opened_from_its_lobby() {
    let mut couch = Couch::new();
    couch.tap("!", Screen::Lobby);
    let in_lobby = couch.resources();
    for mode in [AppMode::Replay, AppMode::Trial] {
        match mode {
            AppMode::Replay => watch(couch.app.world_mut(), "cup", MATCH),
            _ => start_trial(couch.app.world_mut(), Trial::Slalom, None, None),
        }
        couch.wait(3);
        assert_eq!(couch.place(), (mode, RoomKind::Local));
        crate::ui::flow::go_back(couch.app.world_mut());
        couch.wait(3);
        assert_eq!(
            (couch.screen(), couch.resources()),
            (Screen::Lobby, in_lobby.clone())
        );
    }
}

#[test]
fn the_bots_behind_the_title_start_again_and_leave_the_menu_open() {
    let mut couch = Couch::new();
    couch.tap("__!", Screen::Host);
    while !couch.state().is_over() {
        couch.wait(1);
    }
    couch.wait(3);
    assert!(couch.state().tick.0 < 5 && couch.screen() == Screen::Host);
}
