//! The developer overlay, worked by simulated keys.

use std::time::Duration;

use KeyCode::{End, F2, F4, F8, F9, Home, PageDown};
use bevy::input::ButtonState;
use bevy::input::keyboard::Key;

use super::*;
use crate::drive::{Freeze, Lag, Recording, Solo, Wire};
use crate::replay::Replay;
use crate::sim::Trial;
use crate::trial::Records;
use crate::ui::start_trial;

impl Couch {
    pub(super) fn hit(&mut self, keys: &[KeyCode]) {
        for &key in keys {
            self.key(key, Key::Dead(None), ButtonState::Pressed);
            self.key(key, Key::Dead(None), ButtonState::Released);
        }
    }

    fn kicked_off() -> Self {
        let (mut couch, settings) = (Self::new(), RoomSettings::new(default(), 0));
        let node = Node::alone(vec![PlayerChoice::default()], settings);
        start_alone(couch.app.world_mut(), node);
        couch.wait(90);
        couch
    }

    /// Whether any piece of text on the screen is exactly this.
    pub(super) fn reads(&mut self, words: &str) -> bool {
        let world = self.app.world_mut();
        world.query::<&Text>().iter(world).any(|it| it.0 == words)
    }
}

#[test]
fn its_keys_work_only_while_it_is_open_and_closing_it_plays_on() {
    let mut couch = Couch::kicked_off();
    couch.hit(&[F8, F4]);
    let world = couch.app.world();
    assert!(!world.contains_resource::<Freeze>() && !world.contains_resource::<Lag>());

    couch.hit(&[F2, F8]);
    let paused = couch.state().tick.0;
    couch.hit(&[F9, F9]);
    couch.tap("~~", Screen::Match);
    couch.wait(30);
    assert!(couch.reads(&format!("Tick {}", paused + 2)));
    couch.hit(&[F2]);
    assert!(couch.state().tick.0 > paused + 2 && !couch.reads("state"));
}

#[test]
fn keys_turn_the_dials_and_fold_the_tree() {
    let mut couch = Couch::kicked_off();
    couch.hit(&[F2, End, F4, Home, Home, PageDown, PageDown, End]);
    let conditions = couch.app.world().resource::<Lag>().conditions;
    assert_eq!(
        (conditions.round_trip, conditions.loss),
        (Duration::from_millis(100), 0.03)
    );

    // Past the root and the tick, to the ball.
    couch.hit(&[F8, PageDown, PageDown, PageDown]);
    assert!(couch.reads("ball") && !couch.reads("velocity"));
    couch.hit(&[End]);
    assert!(couch.reads("velocity"));
    couch.hit(&[PageDown, Home]);
    assert!(couch.reads("ball") && !couch.reads("velocity"));
    couch.hit(&[F4]);
    assert!(!couch.app.world().contains_resource::<Wire>());
}

#[test]
fn in_a_room_it_neither_pauses_nor_adds_lag_and_its_tree_is_a_second_old() {
    let (mut couch, [ours, _theirs]) = (Couch::new(), Queues::pair());
    let node = Node::alone(
        vec![PlayerChoice::default()],
        RoomSettings::new(default(), 0),
    );
    start_connected(couch.app.world_mut(), node, ours);
    couch.wait(90);
    let before = couch.state().tick.0;
    couch.hit(&[F2, F8, F9, F4]);
    couch.app.init_resource::<Freeze>();
    couch.wait(4);
    assert_eq!(couch.state().tick.0, before + 20);
    assert!(couch.reads(&(before + 20 - 60).to_string()));
}

#[test]
fn it_steps_the_viewer() {
    let mut couch = Couch::watching();
    couch.hit(&[F2, F8]);
    let paused = couch.state().tick.0;
    couch.hit(&[F9, F9, F4]);
    assert!(couch.reads(&format!("Tick {}", paused + 2)));
}

#[test]
fn a_run_that_it_paused_or_stepped_is_kept_but_is_no_record() {
    let trial = Trial::Slalom;
    for (keys, is_record) in [(&[][..], true), (&[F8, F8], false), (&[F9, F8], false)] {
        let mut couch = Couch::new();
        let folder = couch.folder.path().join("replays");
        (couch.app).insert_resource(Recording::new(None, Some(folder.clone()), folder));
        let pad = couch.plug_in();
        start_trial(couch.app.world_mut(), trial, None, None);
        couch.wait(3);
        // What was done to an earlier run is not held against the next.
        couch.hit(&[F2, F9]);
        couch.tap("r", Screen::Match);
        assert!(couch.app.world().resource::<Solo>().replay().is_standard());

        couch.hit(keys);
        couch.follow_author(pad, trial, 0, usize::MAX);
        couch.wait(90);
        assert_eq!(couch.screen(), Screen::Finish);
        let records = Records::open(couch.folder.path(), trial);
        assert_eq!(records.bests().time().is_some(), is_record);
        assert_eq!(
            couch.reads("Tool-assisted: no record or medal."),
            !is_record
        );
        let kept = Replay::open(&couch.replays()[0]).unwrap();
        assert_eq!(kept.is_standard(), is_record);
    }
}
