//! Replays, records and settings: keeping them, deleting them, and a disk that refuses them.

use std::fs;

use super::*;
use crate::drive::{Announcement, RETRY_INTERVAL, Recording, Solo};
use crate::replay::Replay;
use crate::sim::Trial;
use crate::trial::{Ghost, Records};
use crate::ui::{start_trial, watch};

const RUN: &[u8] = include_bytes!("../../../assets/ghosts/slalom.dragback");

impl Couch {
    fn wait_for_retry(&mut self) {
        self.wait(RETRY_INTERVAL.div_duration_f32(TICK) as u32 + 5);
    }
}

#[test]
fn what_the_disk_refuses_is_saved_once_it_can_be_even_after_the_player_has_moved_on() {
    let (mut couch, trial) = (Couch::new(), Trial::Slalom);
    let (data, pad) = (couch.folder.path().join("data"), couch.plug_in());
    let replays = data.join("replays");
    fs::write(&data, "a file is in the folder's way").unwrap();
    (couch.app.insert_resource(DataDir(data.clone()))).insert_resource(Recording::new(
        None,
        Some(replays.clone()),
        default(),
    ));

    couch.press(pad, &[A, A], Screen::Match);
    couch.wait(400);
    couch.press(pad, &[UP, A], Screen::Title);
    start_trial(couch.app.world_mut(), trial, None, None);
    couch.wait(3);
    couch.follow_author(pad, trial, 0, usize::MAX);
    couch.wait(90);
    couch.tap("~", Screen::Title);
    couch.app.world_mut().resource_mut::<Settings>().chat = false;
    couch.wait_for_retry();

    fs::remove_file(&data).unwrap();
    couch.wait_for_retry();
    let replays = crate::store::list(&replays).unwrap().into_iter();
    let ends = replays.map(|path| Replay::open(&path).unwrap().verify().unwrap());
    assert_eq!(ends.filter(|end| end.is_over()).count(), 2);
    let best = Records::open(&data, trial).bests().time();
    assert_eq!(best, Ghost::author(trial).unwrap().result().time());
    let settings = fs::read_to_string(data.join("settings.toml")).unwrap();
    assert!(settings.contains("chat = false"), "{settings}");
}

#[test]
fn a_replay_that_is_deleted_in_mid_match_is_written_again_whole() {
    let mut couch = Couch::new();
    let folder = couch.folder.path().join("replays");
    (couch.app).insert_resource(Recording::new(None, Some(folder), default()));
    couch.tap("!!", Screen::Match);
    couch.wait(30);
    fs::remove_file(&couch.replays()[0]).unwrap();
    couch.wait(400);
    let end = Replay::open(&couch.replays()[0]).unwrap().verify();
    assert_eq!(end, Ok(couch.state()));
}

#[test]
fn a_file_from_outside_can_be_kept_under_a_safe_name_and_raced() {
    let mut couch = Couch::new();
    watch(couch.app.world_mut(), "../.best run.dragback", RUN);
    couch.wait(3);
    couch.tap("~_!", Screen::Viewer);
    let kept = couch.folder.path().join("replays/____best_run.dragback");
    assert_eq!(fs::read(kept).unwrap(), RUN);
    couch.tap("~_!", Screen::Match);
    let run = couch.app.world().resource::<Solo>().replay();
    assert_eq!(run.setup().trial(), Some(&Trial::Slalom.into()));
}

#[test]
fn a_file_that_is_cut_short_says_so_and_a_whole_one_does_not() {
    for (bytes, warnings) in [(RUN, 0), (&RUN[..RUN.len() - 1], 1)] {
        let mut couch = Couch::new();
        watch(couch.app.world_mut(), "run", bytes);
        let mut news = (couch.app.world_mut()).resource_mut::<Messages<Announcement>>();
        let said = news
            .drain()
            .filter(|it| it.contains("stops before the end"));
        assert_eq!(said.count(), warnings);
    }
}

#[test]
fn several_replays_and_a_desync_report_are_deleted_at_once() {
    let mut couch = Couch::new();
    let paths = ["replays/4", "desyncs/3", "replays/2", "replays/1"];
    let paths = paths.map(|name| couch.folder.path().join(name));
    for path in &paths {
        crate::store::replace(path, RUN).unwrap();
    }
    couch.tap("^^^^!^!", Screen::SelectReplays);
    // All but the newest, and a change of mind keeps the selection.
    couch.tap("!___!^^!!", Screen::SelectReplays);
    couch.tap("_!_!", Screen::Replays);
    assert_eq!(paths.map(|it| it.exists()), [true, false, false, false]);
}
